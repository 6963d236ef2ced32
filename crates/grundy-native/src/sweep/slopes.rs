//! Code that runs once, and finds out for how many more *rounds* it would go the same way.
//!
//! With each value goes its *slope*: how much it changes from round to round. The slopes tell for how long every
//! test will come out the same. Those rounds follow the same path and pass the same checks, so the cells that they
//! mark are evenly spaced. A round is a turn of a loop, or a whole cell of the table.

use hashbrown::HashMap;

use crate::ir::{Atom, Binary, Builder, Inst, Op, Test, Unary, Var};

/// With these limits, no value within ±2^61 overflows in the rounds that are skipped.
pub const MAX_ROUNDS: i64 = 1 << 27;
const MAX_SLOPE: i64 = 1 << 33;
const MAX_VALUE: i64 = 1 << 61;

pub struct Slopes {
    pub code: Builder,
    /// The slope of a variable that is not here is 0.
    pub known: HashMap<Var, Atom>,
    /// How many rounds after this one are certain to go the same way.
    pub rounds: Var,
}

impl Slopes {
    pub fn new(mut code: Builder) -> Self {
        Self { rounds: code.var(), known: HashMap::new(), code }
    }

    pub fn of(&self, atom: Atom) -> Atom {
        let slope = atom.var().and_then(|var| self.known.get(&var)).map_or(Atom::ZERO, |&slope| slope);
        let (low, high) = self.code.bounds(slope);
        if low == high { low.into() } else { slope }
    }

    pub fn modest(&self, slope: Atom) -> Option<Atom> {
        let (low, high) = self.code.bounds(slope);
        (-MAX_SLOPE <= low && high <= MAX_SLOPE).then_some(slope)
    }

    /// Appends an assignment, and gives the slope of its value unless that doesn't move in step.
    pub fn assign(&mut self, var: Var, op: &Op) -> Option<Atom> {
        let slope = self.of_result(op).and_then(|slope| self.modest(slope))?;
        self.code.push(Inst::Let(var, op.clone()));
        if matches!(op, Op::Checked(..)) && slope != Atom::ZERO {
            self.hold_small(var.into());
        }
        Some(slope)
    }

    fn of_result(&mut self, op: &Op) -> Option<Atom> {
        let slopes: Vec<Atom> = op.operands().into_iter().map(|operand| self.of(operand)).collect();
        Some(match (op, slopes.as_slice()) {
            _ if slopes.iter().all(|&slope| slope == Atom::ZERO) => Atom::ZERO,
            (Op::Copy(_), &[slope]) => self.code.copy(slope),
            (&(Op::Binary(op, a, b) | Op::Checked(op, a, b, _)), &[of_a, of_b]) => match op {
                Binary::Add | Binary::Subtract => self.code.binary(op, of_a, of_b),
                Binary::Multiply if of_b == Atom::ZERO => self.code.multiply(of_a, b),
                Binary::Multiply if of_a == Atom::ZERO => self.code.multiply(a, of_b),
                Binary::Min | Binary::Max => {
                    self.hold_order(a, b);
                    let in_order = self.code.test(Test::LessEqual, a, b);
                    if op == Binary::Min {
                        self.code.select(in_order, of_a, of_b)
                    } else {
                        self.code.select(in_order, of_b, of_a)
                    }
                }
                _ => return None,
            },
            (&Op::Unary(Unary::Root, number), _) => {
                let root = self.code.unary(Unary::Root, number);
                let (square, twice) = (self.code.multiply(root, root), self.code.add(root, root));
                let last = self.code.add(square, twice);
                self.hold_order(square, number);
                self.hold_order(number, last);
                Atom::ZERO
            }
            (&Op::Select(condition, ..), &[_, then, otherwise]) => {
                self.hold_equal(condition, Atom::ZERO);
                self.code.select(condition, then, otherwise)
            }
            (&Op::Test(test, a, b), _) => {
                match test {
                    Test::Equal | Test::NotEqual => self.hold_equal(a, b),
                    Test::Less => self.hold_order(b, a),
                    Test::LessEqual => self.hold_order(a, b),
                    Test::Below => {
                        [(Atom::ZERO, a), (Atom::ZERO, b), (b, a)].into_iter().for_each(|(a, b)| self.hold_order(a, b))
                    }
                    _ => return None,
                }
                Atom::ZERO
            }
            _ => return None,
        })
    }

    fn limit(&mut self, applies: Atom, rounds: Atom) {
        if applies != Atom::ZERO {
            let most = self.code.select(applies, rounds, MAX_ROUNDS);
            let fewer = self.code.binary(Binary::Min, self.rounds, most);
            self.code.set(self.rounds, fewer);
        }
    }

    /// Skips no rounds if `value` is so large that it could overflow in them.
    fn hold_small(&mut self, value: Atom) {
        let shifted = self.code.add(value, MAX_VALUE);
        let is_small = self.code.test(Test::Below, shifted, 2 * MAX_VALUE);
        let is_large = self.code.not(is_small);
        self.limit(is_large, Atom::ZERO);
    }

    /// Skips only rounds in which `a == b` comes out as it does now.
    pub fn hold_equal(&mut self, a: Atom, b: Atom) {
        self.hold_order(a, b);
        self.hold_order(b, a);
    }

    /// Skips only rounds in which `a <= b` comes out as it does now.
    fn hold_order(&mut self, a: Atom, b: Atom) {
        let (of_a, of_b) = (self.of(a), self.of(b));
        if of_a == Atom::ZERO && of_b == Atom::ZERO {
            return;
        }
        self.hold_small(a);
        self.hold_small(b);
        let code = &mut self.code;
        // A negative gap is mirrored, so that the outcome changes when the gap falls below 0.
        let (gap, slope) = (code.subtract(b, a), code.subtract(of_b, of_a));
        let sign = code.binary(Binary::ShiftRight, gap, 63);
        let (gap, opposite) = (code.binary(Binary::Xor, gap, sign), code.subtract(0, slope));
        let (gap, fall) = (code.assume(gap, 0, i64::MAX), code.select(sign, slope, opposite));
        let speed = code.binary(Binary::Max, slope, opposite);
        let speed = code.binary(Binary::Max, speed, 1);
        let (falls, rounds) = (code.test(Test::Less, 0, fall), code.binary(Binary::Divide, gap, speed));
        self.limit(falls, rounds);
    }
}
