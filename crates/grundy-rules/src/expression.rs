//! A Python expression over the names of an input, such as a claim.

use grundy_core::text::{counted, shortened};
use grundy_core::{Budget, Error, Literal, Result, Source};
use grundy_script::{Interpreter, Value};

use crate::RuleFile;

/// A compiled expression. It belongs to one thread.
pub struct Expression {
    interpreter: Interpreter,
    function: Value,
    source: Source,
    arity: usize,
}

impl Expression {
    /// An expression over `names`. The common library functions need no import.
    pub fn new(source: Source, names: &[String], budget: &Budget) -> Result<Self> {
        RuleFile::parse(Source::new(source.name(), ""))?.expression(&[], source, names, budget)
    }

    pub(crate) fn within(interpreter: Interpreter, source: &Source, names: &[String]) -> Result<Self> {
        let function = interpreter.function(&grundy_script::parse_expression(interpreter.program(), source, names)?);
        Ok(Self { interpreter, function, source: source.clone(), arity: names.len() })
    }

    /// Its value for an input: the one argument, or the tuple of several. A whole float gives an integer.
    pub fn evaluate(&mut self, input: &Literal, budget: &Budget) -> Result<Literal> {
        self.interpreter.begin(budget)?;
        let whole = self.interpreter.value_of(input)?;
        let arguments = match &whole {
            _ if self.arity == 1 => std::slice::from_ref(&whole),
            Value::Tuple(items) if items.items().len() == self.arity => items.items(),
            _ => {
                let (input, wanted) = (shortened(input, 80), counted(self.arity, "value"));
                return Err(Error::input(format!("{} takes {wanted}, and {input} is not that", self.source.name())));
            }
        };
        match self.interpreter.call(&self.function, arguments, budget)? {
            Value::Float(value) if value.fract() == 0.0 && value.abs() < 9e15 => Ok(Literal::Int(value as i64)),
            value => value.to_literal().map_err(|error| match error.is_limit() {
                true => error,
                false => {
                    let gave = shortened(self.interpreter.text(&value).unwrap_or_default(), 80);
                    let message =
                        format!("this gives the {} {gave}, not an int, a bool or a string", value.type_name());
                    self.source.error(0..self.source.text().len(), message)
                }
            }),
        }
    }
}
