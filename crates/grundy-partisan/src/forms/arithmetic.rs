//! Sums, negatives, multiples, ordinal sums and birthdays.

use grundy_core::{Result, Side};
use num_bigint::BigInt;
use num_traits::Signed;

use super::{Atom, Form, Forms, Map, SIDES};
use crate::Dyadic;

/// Sums of atoms are remembered too while the table is this small, and so quicker than the arithmetic.
const MAX_ATOM_SUMS: usize = 1 << 16;

impl Forms {
    /// The game with the players' roles exchanged.
    #[inline]
    pub fn negative(&mut self, form: Form) -> Result<Form> {
        match self.nodes[form.index()].negative {
            Form::UNKNOWN => self.negate(form),
            known => Ok(known),
        }
    }

    fn negate(&mut self, form: Form) -> Result<Form> {
        let negative = match self.atom(form) {
            Some(atom) => self.intern_atom(atom.negative())?,
            None => {
                let [left, right] =
                    self.deeper(|forms| forms.map_options(form, |forms, _, option| forms.negative(option)))?;
                self.intern_canonical([right, left])?
            }
        };
        self.nodes[form.index()].negative = negative;
        self.nodes[negative.index()].negative = form;
        Ok(negative)
    }

    /// The form itself for Left, and its negative for Right.
    #[inline]
    pub(crate) fn signed(&mut self, side: Side, form: Form) -> Result<Form> {
        if side == Side::Left { Ok(form) } else { self.negative(form) }
    }

    /// The disjunctive sum.
    #[inline]
    pub fn sum(&mut self, first: Form, second: Form) -> Result<Form> {
        match (first.min(second), first.max(second)) {
            (Form::ZERO, other) => Ok(other),
            (first, second) => self.sum_of_nonzero(first, second),
        }
    }

    fn sum_of_nonzero(&mut self, first: Form, second: Form) -> Result<Form> {
        if let Some(&known) = self.sums.get(&(first, second)) {
            return Ok(known);
        }
        let sum = match (self.atom(first), self.atom(second)) {
            (Some(first), Some(second)) => {
                let sum = self.intern_atom(first.plus(second)?)?;
                if self.sums.len() >= MAX_ATOM_SUMS {
                    return Ok(sum);
                }
                sum
            }
            _ => self.deeper(|forms| forms.sum_by_options(first, second))?,
        };
        self.sums.insert((first, second), sum);
        Ok(sum)
    }

    fn sum_by_options(&mut self, first: Form, second: Form) -> Result<Form> {
        if self.nodes[first.index()].negative == second {
            return Ok(Form::ZERO);
        }
        for (game, other) in [(first, second), (second, first)] {
            match self.atom(other).cloned() {
                // Adding a number moves every option and keeps the form canonical.
                Some(atom) if atom.is_number() => {
                    let options = self.map_options(game, |forms, _, option| forms.sum(option, other))?;
                    return self.intern_canonical(options);
                }
                Some(atom) if !atom.number.is_zero() => {
                    let (small, number) = (self.infinitesimal(atom.ups, atom.star)?, self.number(atom.number)?);
                    let nearby = self.sum(game, small)?;
                    return self.sum(nearby, number);
                }
                _ => {}
            }
        }
        let [mut left, mut right] = self.map_options(first, |forms, _, option| forms.sum(option, second))?;
        let [more_left, more_right] = self.map_options(second, |forms, _, option| forms.sum(first, option))?;
        left.extend(more_left);
        right.extend(more_right);
        self.game(&left, &right)
    }

    /// `first - second`.
    pub fn difference(&mut self, first: Form, second: Form) -> Result<Form> {
        let negative = self.negative(second)?;
        self.sum(first, negative)
    }

    /// The sum of `count` copies.
    pub(crate) fn multiple(&mut self, count: &BigInt, form: Form) -> Result<Form> {
        if let Some(atom) = self.atom(form) {
            let number = &atom.number * &count.clone().into();
            let star = if count.bit(0) { atom.star } else { 0 };
            return self.intern_atom(Atom { number, ups: Atom::count_of_ups(count * atom.ups)?, star });
        }
        let form = if count.is_negative() { self.negative(form)? } else { form };
        let mut total = Form::ZERO;
        for bit in (0..count.bits()).rev() {
            total = self.sum(total, total)?;
            if count.magnitude().bit(bit) {
                total = self.sum(total, form)?;
            }
        }
        Ok(total)
    }

    /// The ordinal sum `base:branch`, in which a move in the canonical form of `base` discards `branch`.
    pub fn ordinal_sum(&mut self, base: Form, branch: Form) -> Result<Form> {
        self.ordinal_sum_with(base, branch, &mut Map::default())
    }

    fn ordinal_sum_with(&mut self, base: Form, branch: Form, memo: &mut Map<Form, Form>) -> Result<Form> {
        if base == Form::ZERO || branch == Form::ZERO {
            return self.sum(base, branch);
        }
        if let Some(size) =
            self.as_nimber(base).zip(self.as_nimber(branch)).and_then(|(low, high)| low.checked_add(high))
        {
            return self.nimber(size);
        }
        if let Some(number) = self.as_number(base).zip(self.as_number(branch)).and_then(|(low, high)| joined(low, high))
        {
            return self.number(number);
        }
        self.memoized(memo, branch, |forms, memo| {
            let mut options =
                forms.map_options(branch, |forms, _, option| forms.ordinal_sum_with(base, option, memo))?;
            for side in SIDES {
                options[side as usize].extend(forms.options(base, side)?);
            }
            forms.game_of(options)
        })
    }

    /// The height of the canonical form's game tree.
    pub(crate) fn birthday(&mut self, form: Form) -> Result<BigInt> {
        self.birthday_with(form, &mut Map::default())
    }

    fn birthday_with(&mut self, form: Form, memo: &mut Map<Form, BigInt>) -> Result<BigInt> {
        if let Some(atom) = self.atom(form) {
            // Each up that is played off adds a star, and the last leaves at least a star's worth of play.
            let ups = atom.ups.unsigned_abs();
            return Ok(atom.number.birthday() + ups + (atom.star ^ (ups & 1)).max(ups.min(1)));
        }
        self.memoized(memo, form, |forms, memo| {
            let mut latest = BigInt::ZERO;
            for side in SIDES {
                for option in forms.options(form, side)? {
                    latest = latest.max(forms.birthday_with(option, memo)?);
                }
            }
            Ok(latest + 1)
        })
    }
}

/// The ordinal sum of two nonzero numbers, which joins their sign expansions. `None` if it is out of all range.
fn joined(base: &Dyadic, branch: &Dyadic) -> Option<Dyadic> {
    if *branch < Dyadic::ZERO {
        return joined(&-base, &-branch).map(|mirror| -&mirror);
    }
    if base.is_integer() && *base > Dyadic::ZERO {
        return Some(base + branch);
    }
    // With n - 1 < branch <= n, the first n signs climb to within 2^-n steps of base's Right option.
    let ceiling = -&(-branch).floor_to(0);
    let climb = u32::try_from(ceiling.numerator()).ok().filter(|&climb| u64::from(climb) <= super::MAX_NUMBER_BITS)?;
    let short = &(&Dyadic::from(1) + &(&ceiling - branch)) * &Dyadic::small(1, base.exponent() + climb);
    Some(&(base + &Dyadic::small(1, base.exponent())) - &short)
}
