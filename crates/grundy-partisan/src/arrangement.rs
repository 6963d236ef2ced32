//! An order of options that depends only on their values, so that equal games print and store alike.

use std::cmp::Ordering;

use grundy_core::{Flow, Side};

use crate::forms::{Form, Forms, List, Map};

struct Arranged {
    /// The longest way down to an atom.
    height: u32,
    options: [List; 2],
}

/// The sorted options of forms other than atoms: atoms first, then the shallower, then by their own options.
#[derive(Default)]
pub(crate) struct Arrangement(Map<Form, Arranged>);

impl Arrangement {
    /// Sorts the options of `form` and of all that lies below it.
    pub fn add(&mut self, forms: &mut Forms, form: Form) -> Flow {
        if forms.atom(form).is_some() || self.0.contains_key(&form) {
            return Ok(());
        }
        let mut options = forms
            .deeper(|forms| forms.map_options(form, |forms, _, option| self.add(forms, option).map(|()| option)))?;
        for list in &mut options {
            list.sort_by(|&first, &second| self.order(forms, first, second));
        }
        let height = options.iter().flatten().map(|&option| self.height(option)).max().unwrap_or_default() + 1;
        self.0.insert(form, Arranged { height, options });
        Ok(())
    }

    /// The options of a form that was added; none for an atom.
    pub fn options(&self, form: Form, side: Side) -> &[Form] {
        self.0.get(&form).map_or(&[], |arranged| &arranged.options[side as usize])
    }

    fn height(&self, form: Form) -> u32 {
        self.0.get(&form).map_or(0, |arranged| arranged.height)
    }

    fn order(&self, forms: &Forms, mut first: Form, mut second: Form) -> Ordering {
        loop {
            if let (Some(first), Some(second)) = (forms.atom(first), forms.atom(second)) {
                let [first, second] = [first, second].map(|atom| (&atom.number, atom.ups.abs(), atom.star, -atom.ups));
                return first.cmp(&second);
            }
            let outline =
                |form| (self.height(form), self.options(form, Side::Left).len(), self.options(form, Side::Right).len());
            if outline(first) != outline(second) {
                return outline(first).cmp(&outline(second));
            }
            let all = |form| self.options(form, Side::Left).iter().chain(self.options(form, Side::Right)).copied();
            let Some(differing) = all(first).zip(all(second)).find(|(one, other)| one != other) else {
                return Ordering::Equal;
            };
            (first, second) = differing;
        }
    }
}
