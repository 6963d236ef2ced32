//! The register machine that runs compiled functions.

mod call;
mod code;
mod execute;
mod frame;
mod iterator;
mod sample;

pub(crate) use call::Arguments;
pub(crate) use code::{Code, Guard, Op, Operand, Register, Site};
pub(crate) use frame::Frame;
pub use frame::Generator;
pub(crate) use iterator::Iter;
pub use iterator::SharedIter;
pub use sample::Picks;
pub(crate) use sample::{Sampler, Turn, is_immutable};
