//! Square roots that are taken through floats, as in `int(n ** 0.5)`, but give what `math.isqrt` does.

use super::Lower;
use crate::ir::{Atom, Helper, Op, Unary, helper};
use crate::runtime::numbers;

/// Up to here a root is further from the next whole number than the error of a float can take it.
const LARGEST: i64 = 1 << 48;

pub const HALF: Atom = Atom::Const(0.5_f64.to_bits() as i64);
pub const FLOAT_POWER: Helper = helper!(pure numbers::float_power(_, _));

impl Lower<'_> {
    /// The int that a float was just made from, if that is known to lie between 0 and [`LARGEST`].
    pub(super) fn small_natural(&self, bits: Atom) -> Option<Atom> {
        let &Op::Unary(Unary::ToFloat, number) = self.code.definition(bits)? else { return None };
        let (low, high) = self.code.bounds(number);
        (low >= 0 && high <= LARGEST).then_some(number)
    }

    /// The whole part of a float that was just made as the root of a small natural number.
    pub(super) fn whole_root(&mut self, bits: Atom) -> Option<Atom> {
        let square = match *self.code.definition(bits)? {
            Op::Unary(Unary::FloatRoot, square) => square,
            Op::Call(helper, ref operands) if helper.address == FLOAT_POWER.address && operands[1] == HALF => {
                operands[0]
            }
            _ => return None,
        };
        let number = self.small_natural(square)?;
        Some(self.code.unary(Unary::Root, number))
    }
}
