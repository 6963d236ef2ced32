//! From any options to the canonical form: dominated options go, and reversible ones are bypassed.

use std::ops::Bound;

use grundy_core::{Flow, Result, Side};

use super::{Atom, Bounds, Form, Forms, List, SIDES, sign};
use crate::Dyadic;

/// From this many options on, it pays to test for a mex before comparing them in pairs.
const MANY_OPTIONS: usize = 24;

/// A game that is being simplified, and is known not to be a number.
struct Draft {
    options: [List; 2],
    bounds: Bounds,
}

impl Forms {
    /// The canonical form of `{left | right}`.
    pub fn game(&mut self, left: &[Form], right: &[Form]) -> Result<Form> {
        let bounds = self.bounds_between(left, right);
        let number = if bounds.are_known() { bounds.number_between() } else { self.number_between(left, right)? };
        if let Some(number) = number {
            return self.number(number);
        }
        if let Some(atom) = (left.len() >= MANY_OPTIONS).then(|| self.mex(left, right)).flatten() {
            return self.intern_atom(atom);
        }
        let options = [self.undominated(left, Side::Left)?, self.undominated(right, Side::Right)?];
        if let Some(known) = self.recall(&options[0], &options[1]) {
            return Ok(known);
        }
        let draft = Draft { options, bounds };
        self.begin_round();
        let [left, right] = [self.bypassed(&draft, Side::Left)?, self.bypassed(&draft, Side::Right)?];
        let form = match self
            .mex(&left, &right)
            .map_or_else(|| self.multiple_of_up(&left, &right), |atom| Ok(Some(atom)))?
        {
            Some(atom) => self.intern_atom(atom)?,
            None if left == draft.options[0] && right == draft.options[1] => return self.remember(&left, &right, None),
            None => self.intern_canonical([left, right])?,
        };
        self.remember(&draft.options[0], &draft.options[1], Some(form))
    }

    pub(crate) fn game_of(&mut self, [left, right]: [List; 2]) -> Result<Form> {
        self.game(&left, &right)
    }

    /// The simplest number that no Left option is at least and no Right option is at most.
    fn number_between(&mut self, left: &[Form], right: &[Form]) -> Result<Option<Dyadic>> {
        Ok(Dyadic::simplest((self.end_of_gap(left, Side::Left)?, self.end_of_gap(right, Side::Right)?)))
    }

    fn end_of_gap(&mut self, options: &[Form], side: Side) -> Result<Bound<Dyadic>> {
        let Some(stop) = self.best_stop(options, side)? else { return Ok(Bound::Unbounded) };
        let number = self.stop(stop, side)?;
        for &option in options {
            if self.as_good(side, option, stop)? {
                return Ok(Bound::Excluded(number));
            }
        }
        Ok(Bound::Included(number))
    }

    /// The options that no other one matches or beats, sorted.
    #[inline]
    fn undominated(&mut self, options: &[Form], side: Side) -> Result<List> {
        let mut best = List::new();
        for &option in options {
            self.admit(&mut best, option, side)?;
        }
        best.sort_unstable();
        Ok(best)
    }

    /// Adds `option` to the antichain `best` unless it is dominated, and drops what it dominates.
    #[inline]
    fn admit(&mut self, best: &mut List, option: Form, side: Side) -> Flow {
        if best.len() >= MANY_OPTIONS {
            self.step()?;
        }
        for &other in best.iter() {
            if self.as_good(side, other, option)? {
                return Ok(());
            }
        }
        for at in (0..best.len()).rev() {
            if self.as_good(side, option, best[at])? {
                best.swap_remove(at);
            }
        }
        best.push(option);
        Ok(())
    }

    /// The canonical options of the draft for `side`, sorted.
    fn bypassed(&mut self, draft: &Draft, side: Side) -> Result<List> {
        let (mut kept, mut waiting) = (List::new(), List::new());
        for &option in &draft.options[side as usize] {
            match self.reversing_reply(draft, option, side)? {
                Some(reply) => waiting.extend(self.wanted_options(reply, side)?.map(|at| self.pool[at])),
                None => kept.push(option),
            }
        }
        let mut seen = hashbrown::HashSet::<Form, foldhash::fast::FixedState>::default();
        while let Some(option) = waiting.pop() {
            if !seen.insert(option) {
                continue;
            }
            match self.reversing_reply(draft, option, side)? {
                Some(reply) => waiting.extend(self.wanted_options(reply, side)?.map(|at| self.pool[at])),
                None => self.admit(&mut kept, option, side)?,
            }
        }
        kept.sort_unstable();
        Ok(kept)
    }

    /// A reply to `side`'s move to `option` that leaves the opponent at least as well off as in the draft.
    ///
    /// Moves in numbers are ignored here and by the caller: as the draft is no number, a number that
    /// could be reversed, or that a bypass would bring in, is dominated anyway.
    fn reversing_reply(&mut self, draft: &Draft, option: Form, side: Side) -> Result<Option<Form>> {
        for at in self.wanted_options(option, side.opponent())? {
            let reply = self.pool[at];
            if self.draft_as_good(draft, side, reply)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Forgets the verdicts on the previous draft.
    fn begin_round(&mut self) {
        if self.round == u32::MAX >> 1 {
            self.verdicts.fill([0; 2]);
            self.round = 0;
        }
        self.round += 1;
    }

    /// Whether `side` likes the draft at least as much as `other`.
    fn draft_as_good(&mut self, draft: &Draft, side: Side, other: Form) -> Result<bool> {
        let bounds = self.bounds[other.index()];
        let glance = if side == Side::Left { bounds.at_most(draft.bounds) } else { draft.bounds.at_most(bounds) };
        if let Some(answer) = glance {
            return Ok(answer);
        }
        let verdict = self.verdicts[other.index()][side as usize];
        if verdict >> 1 == self.round {
            return Ok(verdict & 1 == 1);
        }
        let answer = self.deeper(|forms| {
            for &option in &draft.options[side.opponent() as usize] {
                if forms.as_good(side, other, option)? {
                    return Ok(false);
                }
            }
            for at in forms.wanted_options(other, side)? {
                if forms.draft_as_good(draft, side.opponent(), forms.pool[at])? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.verdicts[other.index()][side as usize] = self.round << 1 | u32::from(answer);
        Ok(answer)
    }

    /// The game `x + *n`, if every option is x plus a nimber and n is the mex of both sides.
    fn mex(&self, left: &[Form], right: &[Form]) -> Option<Atom> {
        let base = self.atom(*left.first()?)?;
        let mex = |options: &[Form]| {
            let stars = options.iter().map(|&option| {
                let atom = self.atom(option).filter(|atom| atom.ups == 0 && atom.number == base.number)?;
                Some(grundy_core::Nimber(atom.star))
            });
            Some(grundy_core::Nimber::mex(stars.collect::<Option<Vec<_>>>()?).0)
        };
        let star = mex(left).filter(|&star| star > 0)?;
        (mex(right)? == star).then(|| base.with(0, star))
    }

    /// The atom with ups or downs that has these canonical options, if there is one.
    fn multiple_of_up(&self, left: &[Form], right: &[Form]) -> Result<Option<Atom>> {
        for side in SIDES {
            let (own, other) = if side == Side::Left { (left, right) } else { (right, left) };
            let [reply] = *other else { continue };
            let Some(smaller) = self.atom(reply) else { continue };
            let is = |option: Form, star| self.atom(option) == Some(&smaller.with(0, star));
            let matches = match *own {
                [only] => is(only, 0) && !smaller.is_number() && smaller.ups.signum() != -sign(side),
                [first, second] => {
                    smaller.is_number() && (is(first, 0) && is(second, 1) || is(first, 1) && is(second, 0))
                }
                _ => false,
            };
            if matches {
                let ups = Atom::count_of_ups(i128::from(smaller.ups) + i128::from(sign(side)))?;
                return Ok(Some(smaller.with(ups, smaller.star ^ 1)));
            }
        }
        Ok(None)
    }
}
