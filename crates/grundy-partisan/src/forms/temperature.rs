//! Thermographs, cooling and heating.

use std::cmp::Ordering;
use std::rc::Rc;

use grundy_core::{Error, Result};

use super::{Form, Forms, List, Map, SIDES};
use crate::thermograph::Walls;
use crate::{Dyadic, Thermograph};

/// The walls found so far, all from the same lowest temperature.
struct Chart {
    /// From -1, where only integers are frozen; otherwise from 0, where every number is.
    below_zero: bool,
    walls: Map<Form, Rc<Walls>>,
}

impl Chart {
    fn new(below_zero: bool) -> Self {
        Self { below_zero, walls: Map::default() }
    }
}

impl Forms {
    /// The thermograph, from temperature -1 up.
    pub(crate) fn thermograph(&mut self, form: Form) -> Result<Thermograph> {
        Ok(self.walls(form, &mut Chart::new(true))?.thermograph())
    }

    /// The mean and the temperature.
    pub(crate) fn mean_and_temperature(&mut self, form: Form) -> Result<(Dyadic, Dyadic)> {
        if let Some(number) = self.as_number(form) {
            return Ok((number.clone(), Dyadic::small(-1, number.exponent())));
        }
        let walls = self.walls(form, &mut Chart::new(false))?;
        Ok((walls.mast.clone(), walls.temperature.clone()))
    }

    fn walls(&mut self, form: Form, chart: &mut Chart) -> Result<Rc<Walls>> {
        if let Some(known) = chart.walls.get(&form) {
            return Ok(known.clone());
        }
        let walls = Rc::new(self.deeper(|forms| forms.walls_from_options(form, chart))?);
        chart.walls.insert(form, walls.clone());
        Ok(walls)
    }

    fn walls_from_options(&mut self, mut form: Form, chart: &mut Chart) -> Result<Walls> {
        if let Some(atom) = self.atom(form) {
            if !chart.below_zero || self.as_integer(form).is_some() {
                return Ok(Walls::frozen(atom.number.clone(), (-i64::from(chart.below_zero)).into()));
            }
            // The walls depend only on how the atom compares with its number.
            let (ups, star) = atom.lean().map_or((0, 1), |lean| (lean as i64, 0));
            form = self.intern_atom(atom.with(ups, star))?;
        }
        let mut options = [Vec::new(), Vec::new()];
        for side in SIDES {
            for option in self.options(form, side)? {
                options[side as usize].push(self.walls(option, chart)?);
            }
        }
        Ok(Walls::from_options(&options))
    }

    /// The game cooled by `tax`, which must be above -1.
    pub(crate) fn cool(&mut self, form: Form, tax: &Dyadic) -> Result<Form> {
        if *tax <= (-1).into() {
            return Err(Error::input("a game can only be cooled by a number above -1"));
        }
        if tax.is_zero() {
            return Ok(form);
        }
        let (mut chart, tax) = (Chart::new(*tax < Dyadic::ZERO), self.number(tax.clone())?);
        self.cool_with(form, tax, &mut chart, &mut Map::default())
    }

    fn cool_with(&mut self, form: Form, tax: Form, chart: &mut Chart, memo: &mut Map<Form, Form>) -> Result<Form> {
        let walls = self.walls(form, chart)?;
        if self.as_number(tax).cmp(&Some(&walls.temperature)) == Ordering::Greater {
            return self.number(walls.mast.clone());
        }
        self.memoized(memo, form, |forms, memo| {
            let options = forms.map_options(form, |forms, side, option| {
                let (cooled, tax) = (forms.cool_with(option, tax, chart, memo)?, forms.signed(side, tax)?);
                forms.difference(cooled, tax)
            })?;
            forms.game_of(options)
        })
    }

    /// The game cooled by its own temperature; a number stays as it is.
    pub(crate) fn freeze(&mut self, form: Form) -> Result<Form> {
        let temperature = self.mean_and_temperature(form)?.1;
        self.cool(form, &temperature.max(Dyadic::ZERO))
    }

    /// The game heated by `bonus`: each move before a number earns it.
    pub(crate) fn heat(&mut self, form: Form, bonus: Form) -> Result<Form> {
        let keep_numbers = |forms: &mut Self, form| Ok(forms.as_number(form).map(|_| form));
        self.reward_moves(form, &[bonus], &keep_numbers, &mut Map::default())
    }

    /// The game in which integers count in `unit`s, and each move before an integer earns one of the `bonuses`.
    pub(crate) fn overheat(&mut self, form: Form, unit: Form, bonuses: &[Form]) -> Result<Form> {
        let scale_integers = |forms: &mut Self, form| {
            let count = forms.as_integer(form).map(Dyadic::numerator);
            count.map(|count| forms.multiple(&count, unit)).transpose()
        };
        self.reward_moves(form, bonuses, &scale_integers, &mut Map::default())
    }

    /// Adds a bonus to every move, down to the positions that `leaf` gives a value.
    fn reward_moves(
        &mut self,
        form: Form,
        bonuses: &[Form],
        leaf: &dyn Fn(&mut Self, Form) -> Result<Option<Form>>,
        memo: &mut Map<Form, Form>,
    ) -> Result<Form> {
        self.memoized(memo, form, |forms, memo| {
            if let Some(value) = leaf(forms, form)? {
                return Ok(value);
            }
            let mut options = [List::new(), List::new()];
            for side in SIDES {
                for option in forms.options(form, side)? {
                    let option = forms.reward_moves(option, bonuses, leaf, memo)?;
                    for &bonus in bonuses {
                        let bonus = forms.signed(side, bonus)?;
                        options[side as usize].push(forms.sum(option, bonus)?);
                    }
                }
            }
            forms.game_of(options)
        })
    }
}
