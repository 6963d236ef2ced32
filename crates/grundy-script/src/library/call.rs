//! Matching the arguments of a library function.

use crate::ast::Name;
use crate::fault::{Eval, Fault, fault};
use crate::value::Value;
use crate::vm::Arguments;

/// A call of the library function `name`.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub name: &'a str,
    pub positional: &'a [Value],
    pub keywords: &'a [(Name, Value)],
}

/// The argument, unless it was left out or is `None`.
pub(super) fn given(argument: Option<&Value>) -> Option<&Value> {
    argument.filter(|value| !value.is_none())
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(name: &'a str, Arguments { positional, keywords }: Arguments<'a>) -> Self {
        Self { name, positional, keywords }
    }

    #[cold]
    pub fn miscounted(self) -> Fault {
        fault!(TypeError, "{}() can't take {} positional arguments", self.name, self.positional.len())
    }

    /// Any number of arguments, by position only.
    #[inline]
    pub fn unnamed(self) -> Eval<&'a [Value]> {
        self.named([]).map(|[]| self.positional)
    }

    /// Exactly `N` arguments, by position only.
    #[inline]
    pub fn exactly<const N: usize>(self) -> Eval<&'a [Value; N]> {
        self.unnamed()?.try_into().map_err(|_| self.miscounted())
    }

    #[inline]
    pub fn one(self) -> Eval<&'a Value> {
        self.exactly().map(|[only]| only)
    }

    /// Checks that there are no arguments.
    #[inline]
    pub fn none(self) -> Eval<()> {
        self.exactly().map(|[]| ())
    }

    /// The keyword arguments with these names, which must be the only ones.
    #[inline]
    pub fn named<const N: usize>(self, names: [&str; N]) -> Eval<[Option<&'a Value>; N]> {
        let mut found = [None; N];
        self.place_keywords(&names, &mut found).map(|()| found)
    }

    /// Required and optional arguments, by position or by name.
    #[inline]
    pub fn bind<const R: usize, const O: usize>(
        self,
        required: [&str; R],
        optional: [&str; O],
    ) -> Eval<([&'a Value; R], [Option<&'a Value>; O])> {
        let mut found = [None; 8];
        self.place_all(&required, &optional, &mut found[..R + O])?;
        Ok((std::array::from_fn(|at| found[at].unwrap_or(&Value::None)), std::array::from_fn(|at| found[R + at])))
    }

    fn place_all(self, required: &[&str], optional: &[&str], found: &mut [Option<&'a Value>]) -> Eval<()> {
        if self.positional.len() > found.len() {
            return Err(self.miscounted());
        }
        found.iter_mut().zip(self.positional).for_each(|(place, argument)| *place = Some(argument));
        if !self.keywords.is_empty() {
            self.place_keywords(&[required, optional].concat(), found)?;
        }
        match required.iter().zip(found).find(|(_, place)| place.is_none()) {
            Some((name, _)) => Err(fault!(TypeError, "{}() missing required argument '{name}'", self.name)),
            None => Ok(()),
        }
    }

    fn place_keywords(self, names: &[&str], found: &mut [Option<&'a Value>]) -> Eval<()> {
        for (keyword, value) in self.keywords {
            match names.iter().position(|name| **name == **keyword) {
                Some(at) if found[at].replace(value).is_none() => {}
                _ => return Err(fault!(TypeError, "{}() got an unexpected keyword argument '{keyword}'", self.name)),
            }
        }
        Ok(())
    }
}
