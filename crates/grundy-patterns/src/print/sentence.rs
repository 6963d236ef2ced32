//! Says a formula in words, where that stays short and has one reading.

use super::Dialect;
use super::expression::Writer;
use crate::formula::{
    Aggregate, Application, Expansion, Expr, Formula, List, Nest, Op, Operand, Quantity, Routine, Unary,
};

/// The longest sentence that is easier to read than the formula.
const LONGEST: usize = 260;

impl Formula {
    /// The formula as a sentence, unless it is too involved for one.
    pub fn sentence(&self) -> Option<String> {
        let mut words = Words(Writer::new(Dialect::Math, self.variables(Dialect::Math)));
        let sentence = match (self.quantity, &self.body) {
            (Quantity::Outcome, _) if self.letters => return None,
            (Quantity::Outcome, Expr::Int(wins)) => {
                format!("The mover always {}.", if *wins == 0 { "loses" } else { "wins" })
            }
            (Quantity::Outcome, Expr::If(test, then, otherwise)) => {
                let (test, then, otherwise) = (words.test(test)?, words.verdict(then)?, words.verdict(otherwise)?);
                format!("If {test}, the mover {then}. Otherwise the mover {otherwise}.")
            }
            (Quantity::Outcome, body) => format!("The mover {}.", words.verdict(body)?),
            (_, body) if !body.has_lists() => return None,
            (Quantity::Grundy, test) if test.is_test() => {
                format!("The Grundy value is 1 if {}, and 0 if not.", words.test(test)?)
            }
            (Quantity::Grundy, body) => format!("The Grundy value is {}.", words.int(body)?),
            (_, body) => format!("The score is {}.", words.int(body)?),
        };
        (sentence.chars().count() <= LONGEST && words.0.tables.is_empty() && words.0.helpers.is_empty())
            .then_some(sentence)
    }
}

struct Words(Writer);

impl Words {
    fn verdict(&mut self, body: &Expr) -> Option<String> {
        match body {
            Expr::Int(wins) => Some(if *wins == 0 { "loses" } else { "wins" }.into()),
            _ => Some(format!("wins exactly when {}", self.test(body)?)),
        }
    }

    fn test(&mut self, test: &Expr) -> Option<String> {
        let (op, a, b) = match test {
            Expr::Binary(op, a, b) if op.is_test() => (*op, &**a, &**b),
            Expr::Unary(Unary::IsPrime, a) => return Some(format!("{} is prime", self.int(a)?)),
            Expr::Unary(Unary::Not, both) if let Expr::Binary(Op::And, a, b) = &**both => {
                let either = (!(**a).clone()).with(Op::Or, !(**b).clone());
                return Some(format!("({})", self.test(&either)?));
            }
            _ if test.is_test() => return (!test.has_lists()).then(|| self.0.test(test)),
            _ => return self.test(&test.clone().with(Op::Unequal, 0)),
        };
        let is_joint = |side: &Expr| matches!(side, Expr::Binary(inner @ (Op::And | Op::Or), ..) if *inner != op);
        let verb = match (op, a, b) {
            (Op::And | Op::Or, ..) => {
                let [a, b] = [a, b].map(|side| {
                    Some(if is_joint(side) { format!("({})", self.test(side)?) } else { self.test(side)? })
                });
                return Some(format!("{} {} {}", a?, if op == Op::And { "and" } else { "or" }, b?));
            }
            (
                Op::Equal | Op::Unequal,
                Expr::Binary(by @ (Op::Mod | Op::BitAnd), number, two),
                &Expr::Int(rest @ (0 | 1)),
            ) if **two == Expr::Int(if *by == Op::Mod { 2 } else { 1 }) => {
                return Some(format!(
                    "{} is {}",
                    self.int(number)?,
                    if (rest == 0) == (op == Op::Equal) { "even" } else { "odd" }
                ));
            }
            (Op::Equal | Op::Unequal, Expr::Binary(Op::Mod, number, modulus), Expr::Int(0)) => {
                let not = if op == Op::Equal { "" } else { "not " };
                return Some(format!("{} is {not}a multiple of {}", self.int(number)?, self.int(modulus)?));
            }
            (Op::Equal | Op::Unequal, _, Expr::Unary(Unary::LowBit, same)) if **same == *a => {
                return Some(format!(
                    "{} is {}a power of two",
                    self.int(a)?,
                    if op == Op::Equal { "" } else { "not " }
                ));
            }
            (Op::Equal | Op::Unequal, Expr::Unary(Unary::LowBit, same), _) if **same == *b => {
                return self.test(&b.clone().with(op, a.clone()));
            }
            (Op::Equal, ..) => "is",
            (Op::Unequal, ..) => "is not",
            (Op::Less, ..) => "is less than",
            (Op::AtMost, ..) => "is at most",
            (Op::Greater, ..) => "exceeds",
            _ => "is at least",
        };
        Some(format!("{} {verb} {}", self.int(a)?, self.int(b)?))
    }

    fn int(&mut self, expr: &Expr) -> Option<String> {
        Some(match expr {
            _ if expr.contains(|part| matches!(part, Expr::Recur(_))) || matches!(expr, Expr::If(..)) => return None,
            Expr::Binary(Op::Valuation, a, base) => format!("the exponent of {} in {}", self.int(base)?, self.int(a)?),
            _ if !expr.has_lists() => self.0.int(expr),
            Expr::Fold(Aggregate::Len, list) if matches!(**list, List::Var(_)) => {
                format!("the length of {}", self.list(list)?)
            }
            Expr::Fold(Aggregate::Len, list) if let List::Expand(Expansion::Digits(base), number) = &**list => {
                format!("the number of digits of {} in base {base}", self.int(number)?)
            }
            Expr::Fold(aggregate, list) => format!("{} {}", fold_phrase(*aggregate), self.list(list)?),
            Expr::Count(list, value) => {
                format!("the number of times that {} occurs in {}", self.int(value)?, self.list(list)?)
            }
            Expr::At(list, index) => {
                let place = ["last but one", "last", "first", "second"].get(usize::try_from(index + 2).ok()?)?;
                format!("the {place} of {}", self.list(list)?)
            }
            Expr::Apply(application) => self.application(application)?,
            Expr::Binary(op, a, b) => {
                let [a, b] = [a, b].map(|side| {
                    Some(if matches!(**side, Expr::Binary(..)) {
                        format!("({})", self.int(side)?)
                    } else {
                        self.int(side)?
                    })
                });
                let (a, b) = (a?, b?);
                match op {
                    Op::Add => format!("{a} plus {b}"),
                    Op::Sub if a == "0" => format!("minus {b}"),
                    Op::Sub => format!("{a} less {b}"),
                    Op::Mul => format!("{a} times {b}"),
                    Op::Mod => format!("{a}, modulo {b}"),
                    Op::Min => format!("the smaller of {a} and {b}"),
                    Op::Max => format!("the larger of {a} and {b}"),
                    Op::Xor => format!("the XOR of {a} and {b}"),
                    Op::Distance => format!("the difference between {a} and {b}"),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn list(&mut self, list: &List) -> Option<String> {
        Some(match list {
            List::Var(_) | List::Of(_) => self.0.list(list),
            List::Map(inner, body) if !body.contains(|part| *part == Expr::Index) => {
                format!("{} over each {} of {}", self.0.int(body), self.0.int(&Expr::Item), self.list(inner)?)
            }
            List::Filter(inner, test) => {
                format!("those {} of {} with {}", self.0.int(&Expr::Item), self.list(inner)?, self.0.test(test))
            }
            List::Each(nest, Expr::Fold(aggregate, line)) if **line == List::Given => {
                let lines = if let Nest::Var(_) = nest {
                    format!("the rows of {}", self.nest(nest)?)
                } else {
                    self.nest(nest)?
                };
                format!("[{} each of {lines}]", fold_phrase(*aggregate))
            }
            List::Apply(application) => self.application(application)?,
            _ => return None,
        })
    }

    fn nest(&mut self, nest: &Nest) -> Option<String> {
        match nest {
            Nest::Var(at) => Some(self.0.variables[*at].clone()),
            Nest::Apply(application) => self.application(application),
        }
    }

    fn application(&mut self, application: &Application) -> Option<String> {
        let operand = |operand: &Operand| match operand {
            Operand::Int(int) => self.int(int),
            Operand::List(list) => self.list(list),
            Operand::Nest(nest) => self.nest(nest),
        };
        let operands: Vec<String> = application.operands.iter().map(operand).collect::<Option<_>>()?;
        let phrase = match (application.routine, operands[1..].join(" ").as_str()) {
            (Routine::Stride, "0 2") => "every other item of {0}",
            (Routine::Stride, "1 2") => "every other item, from the second, of {0}",
            (Routine::Stride, "1 1") => "all but the first of {0}",
            (Routine::Lines, "0 1") => "the columns of {0}",
            (Routine::Lines, "1 1") => "the antidiagonals of {0}",
            (Routine::Lines, "-1 1") => "the diagonals of {0}",
            (routine, _) => Some(routine.phrase()).filter(|phrase| !phrase.is_empty())?,
        };
        Some(operands.iter().enumerate().fold(phrase.into(), |text, (at, own)| text.replace(&format!("{{{at}}}"), own)))
    }
}

fn fold_phrase(aggregate: Aggregate) -> &'static str {
    match aggregate {
        Aggregate::Len => "the number of",
        Aggregate::Sum => "the sum of",
        Aggregate::Xor => "the XOR of",
        Aggregate::Min => "the least of",
        Aggregate::Max => "the greatest of",
        Aggregate::Spread => "the spread of",
        Aggregate::Gcd => "the greatest common divisor of",
        Aggregate::Alternating => "the alternating sum of",
        Aggregate::LeadingZeros => "the number of zeros that begin",
        Aggregate::Mex => "the mex of",
    }
}
