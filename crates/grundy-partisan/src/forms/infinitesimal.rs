//! Weighing infinitesimals, and ignoring them: atomic weights and reduced canonical forms.

use std::cmp::Ordering;

use grundy_core::{Result, Side};

use super::{Form, Forms, List, Map, SIDES, sign};
use crate::Dyadic;

impl Forms {
    /// How many ups the game is worth beside a remote star; `None` if it has no such weight.
    pub(crate) fn atomic_weight(&mut self, form: Form) -> Result<Option<Form>> {
        if self.stop_form(form, Side::Left)? != Form::ZERO || self.stop_form(form, Side::Right)? != Form::ZERO {
            return Ok(None);
        }
        let (remote, all_small) = self.survey(form, &mut Map::default())?;
        let star = self.nimber(remote)?;
        let weight = self.weigh(form, star, &mut Map::default())?;
        if all_small {
            return Ok(Some(weight));
        }
        // The calculus is proved only for all-small games, so test the definition: ↓★ < G - w·↑ < ↑★.
        let up = self.infinitesimal(1, 0)?;
        let ups = self.norton_product(weight, up)?;
        let error = self.difference(form, ups)?;
        let remote = self.survey(error, &mut Map::default())?.0;
        let (below, above) = (self.infinitesimal(-1, remote)?, self.infinitesimal(1, remote)?);
        Ok((self.at_most(below, error)? && self.at_most(error, above)?).then_some(weight))
    }

    /// The size of a nimber that is remote for the game, and whether the game is all-small.
    fn survey(&mut self, form: Form, memo: &mut Map<Form, (u64, bool)>) -> Result<(u64, bool)> {
        if let Some(atom) = self.atom(form) {
            return Ok(((atom.star | 1).saturating_add(1), atom.number.is_zero()));
        }
        self.memoized(memo, form, |forms, memo| {
            let (mut remote, mut all_small) = (0, true);
            for side in SIDES {
                for option in forms.options(form, side)? {
                    let found = forms.survey(option, memo)?;
                    (remote, all_small) = (remote.max(found.0), all_small && found.1);
                }
            }
            Ok((remote, all_small))
        })
    }

    /// The atomic weight calculus.
    fn weigh(&mut self, form: Form, remote_star: Form, memo: &mut Map<Form, Form>) -> Result<Form> {
        if let Some(atom) = self.atom(form) {
            return self.number(atom.ups);
        }
        self.memoized(memo, form, |forms, memo| {
            let options = forms.map_options(form, |forms, side, option| {
                let (weight, two) = (forms.weigh(option, remote_star, memo)?, forms.number(2 * sign(side))?);
                forms.difference(weight, two)
            })?;
            let weight = forms.game(&options[0], &options[1])?;
            if forms.as_integer(weight).is_none() {
                return Ok(weight);
            }
            match forms.compare(form, remote_star)? {
                Some(Ordering::Greater) => forms.last_integer_before(&options[1], Side::Right),
                Some(Ordering::Less) => forms.last_integer_before(&options[0], Side::Left),
                _ => Ok(Form::ZERO),
            }
        })
    }

    /// The integer worst for `side` that none of its `options` is as good as.
    fn last_integer_before(&mut self, options: &[Form], side: Side) -> Result<Form> {
        let stop = self.best_stop(options, side)?.expect("a game that is no number has options for both sides");
        let floor = self.stop(stop, side)?.floor_to(0);
        let mut integer = &floor - &Dyadic::from(sign(side));
        loop {
            let candidate = self.number(integer.clone())?;
            if !self.any(options, |forms, option| forms.as_good(side, option, candidate))? {
                return Ok(candidate);
            }
            integer = &integer + &sign(side).into();
        }
    }

    fn any(&mut self, options: &[Form], mut test: impl FnMut(&mut Self, Form) -> Result<bool>) -> Result<bool> {
        for &option in options {
            if test(self, option)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The simplest game that differs from this one by an infinitesimal (Grossman and Siegel).
    pub(crate) fn reduced(&mut self, form: Form) -> Result<Form> {
        self.reduced_with(form, &mut Map::default())
    }

    fn reduced_with(&mut self, form: Form, memo: &mut Map<Form, Form>) -> Result<Form> {
        let stop = self.stop_form(form, Side::Left)?;
        if stop == self.stop_form(form, Side::Right)? {
            return Ok(stop);
        }
        self.memoized(memo, form, |forms, memo| {
            let [left, right] = forms.map_options(form, |forms, _, option| forms.reduced_with(option, memo))?;
            let options = [forms.essential(form, left, Side::Left)?, forms.essential(form, right, Side::Right)?];
            forms.game_of(options)
        })
    }

    /// The reduced options of a hot `form`, without those dominated or reversible up to an infinitesimal.
    fn essential(&mut self, form: Form, mut waiting: List, side: Side) -> Result<List> {
        let mut kept = List::new();
        'options: while let Some(option) = waiting.pop() {
            self.step()?;
            if self.any(&kept, |forms, other| forms.nearly_as_good(side, other, option))? {
                continue;
            }
            for at in self.wanted_options(option, side.opponent())? {
                let reply = self.pool[at];
                if self.nearly_as_good(side, form, reply)? {
                    waiting.extend(self.wanted_options(reply, side)?.map(|at| self.pool[at]));
                    continue 'options;
                }
            }
            for at in (0..kept.len()).rev() {
                if self.nearly_as_good(side, option, kept[at])? {
                    kept.swap_remove(at);
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }

    fn nearly_as_good(&mut self, side: Side, first: Form, second: Form) -> Result<bool> {
        let gain = self.difference(first, second)?;
        let stop = self.stop_form(gain, side.opponent())?;
        self.as_good(side, stop, Form::ZERO)
    }
}
