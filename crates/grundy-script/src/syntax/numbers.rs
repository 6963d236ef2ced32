//! The whole numbers that a file writes, however it spells them.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py, Operator};

/// The numbers in these statements, in order and without their signs.
pub(super) fn written(statements: &[py::Stmt]) -> Vec<i128> {
    let mut numbers = Numbers(Vec::new());
    numbers.visit_body(statements);
    numbers.0
}

struct Numbers(Vec<i128>);

impl<'a> Visitor<'a> for Numbers {
    fn visit_expr(&mut self, expression: &'a py::Expr) {
        let number = fold(expression).and_then(i128::checked_abs);
        self.0.extend(number);
        // The parts of `10**6` and `1 << 20` are only spelling.
        let is_power = expression.as_bin_op_expr().is_some_and(|it| matches!(it.op, Operator::Pow | Operator::LShift));
        if number.is_none() || !is_power {
            visitor::walk_expr(self, expression);
        }
    }
}

/// The value of arithmetic on literals, if it is whole and fits.
fn fold(expression: &py::Expr) -> Option<i128> {
    match expression {
        py::Expr::NumberLiteral(literal) => match &literal.value {
            py::Number::Int(int) => int.as_u64().map(i128::from),
            py::Number::Float(float) => (float.fract() == 0.0 && *float < 1e38).then_some(*float as i128),
            py::Number::Complex { .. } => None,
        },
        py::Expr::BinOp(py::ExprBinOp { left, op, right, .. }) => {
            let (left, right) = (fold(left)?, fold(right)?);
            let power = |base: i128| base.checked_pow(right.try_into().ok()?);
            match op {
                Operator::Add => left.checked_add(right),
                Operator::Sub => left.checked_sub(right),
                Operator::Mult => left.checked_mul(right),
                Operator::FloorDiv if right > 0 => Some(left.div_euclid(right)),
                Operator::Pow => power(left),
                Operator::LShift => left.checked_mul(power(2)?),
                _ => None,
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::written;

    fn numbers(text: &str) -> Vec<i128> {
        written(ruff_python_parser::parse_module(text).unwrap().suite())
    }

    #[test]
    fn every_spelling_gives_the_number() {
        for text in ["n<100000", "n != 1e5", "n ^ 0x186a0", "f(-100_000)", "n > 10 **5", "n == 3125<<5"] {
            assert_eq!(numbers(text), [100_000], "{text}");
        }
        assert_eq!(numbers("n == 2 * 10**5 + 7"), [200_007, 200_000, 2, 100_000, 7]);
    }

    #[test]
    fn text_fractions_and_overflow_give_none() {
        assert_eq!(numbers("'''Take 5.'''\nx = 2.5, 1e300, 4j, '7'  # or 6"), []);
        assert_eq!(numbers("10**100, 9 // 0"), [10, 100, 9, 0]);
    }
}
