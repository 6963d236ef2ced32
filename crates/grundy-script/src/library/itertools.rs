//! `itertools`, less the [combinatorics](super::combinatorics) and what is [written in Python](super::shared).

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::call::{Call, given};
use crate::fault::{Eval, fault};
use crate::value::Value;
use crate::vm::Iter;
use crate::{Builtin, Interpreter};

impl Interpreter {
    pub(super) fn itertools(&self, builtin: Builtin, call: Call) -> Eval {
        match builtin {
            Builtin::Groupby => call.bind(["iterable"], ["key"]).and_then(|([items], [key])| self.groups(items, key)),
            Builtin::Islice => self.islice(call),
            Builtin::Tee => call
                .bind(["iterable"], ["n"])
                .and_then(|([items], [n])| self.tee(items, n.map_or(Ok(2), Value::to_count)?)),
            Builtin::ZipLongest => self.zip_longest(call),
            _ => self.combinatorics(builtin, call),
        }
    }

    /// An iterator of what `change` makes of each item.
    pub(super) fn mapped(&self, items: &Value, mut change: impl FnMut(&Self, Value) -> Eval + 'static) -> Eval {
        let mut items = self.iterate(items)?;
        Ok(Value::iterator(move |this| items.next(this)?.map(|item| change(this, item)).transpose()))
    }

    pub(super) fn filtered(&self, test: &Value, items: &Value) -> Eval {
        let (test, mut items) = (test.clone(), self.iterate(items)?);
        Ok(Value::iterator(move |this| {
            while let Some(item) = items.next(this)? {
                if this.apply_key(Some(&test), &item)?.is_true() {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        }))
    }

    fn islice(&self, call: Call) -> Eval {
        let bound = |bound: Option<&Value>, default| match given(bound).map(Value::as_int) {
            None => Ok(default),
            Some(Some(bound @ 0..)) => Ok(bound as u64),
            _ => Err(fault!(ValueError, "the bounds of islice() must be None or integers from 0")),
        };
        let (items, start, stop, step) = match call.bind(["iterable", "stop"], ["", ""])? {
            ([items, stop], [None, _]) => (items, None, Some(stop), None),
            ([items, start], [stop, step]) => (items, Some(start), stop, step),
        };
        let (mut wanted, stop, step) = (bound(start, 0)?, bound(stop, u64::MAX)?, bound(step, 1)?);
        if step == 0 {
            return Err(fault!(ValueError, "the step of islice() must be positive"));
        }
        let (mut items, mut taken) = (self.iterate(items)?, 0);
        Ok(Value::iterator(move |this| {
            while taken < wanted && items.next(this)?.is_some() {
                taken += 1;
            }
            if taken < wanted || taken >= stop {
                return Ok(None);
            }
            (taken, wanted) = (taken + 1, wanted.saturating_add(step).min(stop));
            items.next(this)
        }))
    }

    /// `heapq.merge`.
    pub(super) fn merge(&self, call: Call) -> Eval {
        let [key, reverse] = call.named(["key", "reverse"])?;
        let (key, reverse) = (key.cloned(), reverse.is_some_and(Value::is_true));
        let mut sources: Vec<_> = self.iterate_each(call.positional)?.into_iter().map(|items| (items, None)).collect();
        Ok(Value::iterator(move |this| {
            let mut best: Option<&mut Option<(Value, Value)>> = None;
            for (items, head) in &mut sources {
                if head.is_none()
                    && let Some(item) = items.next(this)?
                {
                    *head = Some((this.apply_key(key.as_ref(), &item)?, item));
                }
                let wins = match (&*head, best.as_deref()) {
                    (Some((own, _)), Some(Some((other, _)))) => {
                        if reverse {
                            this.less(other, own)?
                        } else {
                            this.less(own, other)?
                        }
                    }
                    _ => head.is_some(),
                };
                if wins {
                    best = Some(head);
                }
            }
            Ok(best.and_then(Option::take).map(|head| head.1))
        }))
    }

    fn zip_longest(&self, call: Call) -> Eval {
        let fill = call.named(["fillvalue"])?[0].cloned().unwrap_or(Value::None);
        let mut all = self.iterate_each(call.positional)?;
        Ok(Value::iterator(move |this| {
            let row = all.iter_mut().map(|items| items.next(this)).collect::<Eval<Vec<_>>>()?;
            Ok(row
                .iter()
                .any(Option::is_some)
                .then(|| Value::tuple(row.into_iter().map(|item| item.unwrap_or(fill.clone())))))
        }))
    }

    fn tee(&self, items: &Value, count: usize) -> Eval {
        self.meter.fits(count as u128 * 256)?;
        let shared = Rc::new(RefCell::new((self.iterate(items)?, vec![VecDeque::new(); count])));
        Ok(Value::tuple((0..count).map(|own| {
            let shared = shared.clone();
            Value::iterator(move |this| {
                let (items, queues) =
                    &mut *shared.try_borrow_mut().map_err(|_| fault!(RuntimeError, "cannot re-enter tee"))?;
                if queues[own].is_empty()
                    && let Some(item) = items.next(this)?
                {
                    queues.iter_mut().for_each(|queue| queue.push_back(item.clone()));
                }
                Ok(queues[own].pop_front())
            })
        })))
    }

    fn groups(&self, items: &Value, key: Option<&Value>) -> Eval {
        let state = Grouping { items: self.iterate(items)?, key: key.cloned(), ahead: None, open: None, groups: 0 };
        let state = Rc::new(RefCell::new(state));
        let busy = |_| fault!(RuntimeError, "cannot re-enter groupby");
        Ok(Value::iterator(move |this| {
            let mut grouping = state.try_borrow_mut().map_err(busy)?;
            while grouping.next_in_group(this)?.is_some() {}
            (grouping.groups, grouping.open) =
                (grouping.groups + 1, grouping.ahead.as_ref().map(|ahead| ahead.0.clone()));
            let (state, own) = (state.clone(), grouping.groups);
            let group = Value::iterator(move |this| {
                let mut grouping = state.try_borrow_mut().map_err(busy)?;
                if grouping.groups == own { grouping.next_in_group(this) } else { Ok(None) }
            });
            Ok(grouping.open.clone().map(|key| Value::tuple([key, group])))
        }))
    }
}

/// What `groupby` shares with its groups.
struct Grouping {
    items: Iter,
    key: Option<Value>,
    /// The key and the item that were read but not given out.
    ahead: Option<(Value, Value)>,
    /// The key of the present group.
    open: Option<Value>,
    groups: u64,
}

impl Grouping {
    fn next_in_group(&mut self, interpreter: &Interpreter) -> Eval<Option<Value>> {
        if self.ahead.is_none()
            && let Some(item) = self.items.next(interpreter)?
        {
            self.ahead = Some((interpreter.apply_key(self.key.as_ref(), &item)?, item));
        }
        match (&self.open, &self.ahead) {
            (Some(open), Some((key, _))) if open.same_or_equal(key, &interpreter.meter)? => {
                Ok(self.ahead.take().map(|ahead| ahead.1))
            }
            _ => Ok(None),
        }
    }
}
