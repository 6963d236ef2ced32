//! The loops that compute Grundy sequences, one for each kind of code.
//!
//! A kernel's state is only a cache of the values so far: it catches up with values that it didn't
//! compute itself, such as those of a checkpoint.

mod general;
mod nimber_sets;
mod octal;
mod partitions;
mod take;
mod tally;

use grundy_core::{Budget, Flow};

pub(crate) use self::octal::{Octal, Vectors};
use crate::Code;
use crate::values::Cell;

pub(crate) enum Kernel {
    Take(take::Take),
    Octal(Box<Octal>),
    General(general::General),
}

impl Kernel {
    pub fn for_code(code: &Code, budget: &Budget) -> Self {
        if code.is_octal() {
            Self::Octal(Box::new(Octal::new(code, Vectors::widest(), budget)))
        } else if code.splits() {
            Self::General(general::General::new(code, budget))
        } else {
            Self::Take(take::Take::new(code, budget))
        }
    }

    /// Appends values until there are `end` of them, or the next one doesn't fit `T`.
    pub fn extend<T: Cell>(&mut self, values: &mut Vec<T>, end: usize, budget: &Budget) -> Flow {
        match self {
            Self::Take(kernel) => kernel.extend(values, end, budget),
            Self::Octal(kernel) => kernel.extend(values, end, budget),
            Self::General(kernel) => kernel.extend(values, end, budget),
        }
    }
}
