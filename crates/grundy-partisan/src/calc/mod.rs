//! The calculator: expressions over partisan values, with variables.

mod calculation;
mod functions;
mod machine;
mod parse;
mod reading;
mod scan;

use std::collections::BTreeMap;
use std::ops::Range;

use grundy_core::{Budget, Error, Result, Source};

pub use self::calculation::{Calculation, Relation};
use self::machine::{Machine, Operand};
use self::parse::{Ending, Statement, Step};
use crate::forms::Forms;
use crate::loopy::Arena;
use crate::{AnyValue, Value};

/// The variable that holds the last value.
const LAST: &str = "_";

/// Gives the value of a position, as it is typed, of the game that has a name.
pub type Games = fn(&str, &str, &Budget) -> Result<AnyValue>;

/// Works out expressions, and keeps their variables from one to the next.
#[derive(Clone, Debug, Default)]
pub struct Calculator {
    variables: BTreeMap<String, Held>,
    games: Option<Games>,
}

/// What a variable holds.
#[derive(Clone, Debug)]
enum Held {
    Value(AnyValue),
    Set(Vec<AnyValue>),
}

enum Answer {
    Operand(Operand),
    Comparison { holds: bool, relation: Relation },
}

impl Calculator {
    /// A calculator without variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that takes positions such as `domineering("2x3")` too.
    #[doc(hidden)]
    pub fn with_games(games: Games) -> Self {
        Self { games: Some(games), ..Self::default() }
    }

    /// Runs statements separated by `;`, and answers the last. `name = ...` sets a variable; `_` is the last value.
    pub fn evaluate(&mut self, text: &str, budget: &Budget) -> Result<Calculation> {
        self.evaluate_span(&Source::new("expression", text), 0..text.len(), budget)
    }

    /// The same for one line of a longer text.
    #[doc(hidden)]
    pub fn evaluate_span(&mut self, source: &Source, span: Range<usize>, budget: &Budget) -> Result<Calculation> {
        let arena = &mut Arena::new(Forms::new(budget));
        let (answer, warnings) = self.run(source, span, arena)?;
        let mut calculation = match answer {
            Answer::Comparison { holds, relation } => {
                Calculation { holds: Some(holds), relation: Some(relation), ..Calculation::default() }
            }
            Answer::Operand(Operand::Set(set)) => {
                let values = set.into_iter().map(|value| arena.print(value)).collect::<Result<_>>()?;
                Calculation { values: Some(values), ..Calculation::default() }
            }
            Answer::Operand(operand) => match (operand.value()?, operand.value()?.as_short()) {
                (_, Some(form)) => Calculation::of_short(&mut arena.forms, form)?,
                (value, None) => Calculation::of_loopy(arena, value)?,
            },
        };
        calculation.warnings.splice(..0, warnings);
        Ok(calculation)
    }

    /// The value of the last statement, which is not printed, and the warnings about the text.
    #[doc(hidden)]
    pub fn value_of(&mut self, text: &str, budget: &Budget) -> Result<(AnyValue, Vec<String>)> {
        self.value_in(text, Forms::new(budget))
    }

    pub(crate) fn value_in(&mut self, text: &str, forms: Forms) -> Result<(AnyValue, Vec<String>)> {
        let source = Source::new("expression", text);
        match (self.run(&source, 0..text.len(), &mut Arena::new(forms))?, self.variables.get(LAST)) {
            ((Answer::Operand(_), warnings), Some(Held::Value(value))) => Ok((value.clone(), warnings)),
            ((Answer::Operand(_), _), _) => Err(source.error(0..text.len(), "a set is not one value")),
            ((Answer::Comparison { .. }, _), _) => Err(source.error(0..text.len(), "a comparison has no value")),
        }
    }

    /// Whether that part of a text holds only space and comments.
    #[doc(hidden)]
    pub fn is_blank(source: &Source, span: Range<usize>) -> bool {
        let mut scan = scan::Scanner { source, at: span.start, end: span.end };
        scan.skip_space();
        scan.peek().is_none()
    }

    /// Sets a variable.
    pub fn set(&mut self, name: &str, value: Value) {
        self.set_any(name, value.into());
    }

    /// The same for a value that may be loopy.
    #[doc(hidden)]
    pub fn set_any(&mut self, name: &str, value: AnyValue) {
        self.variables.insert(name.into(), Held::Value(value));
    }

    /// The last value that was worked out, the variable `_`, if it is a short game.
    pub fn last(&self) -> Option<&Value> {
        self.variables.get(LAST)?.as_short()
    }

    /// The variables that hold short games, in the order of their names.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.variables.iter().filter_map(|(name, held)| Some((name.as_str(), held.as_short()?)))
    }

    /// The names of all variables, in order.
    #[doc(hidden)]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    /// How each function is called, such as `Cool(G, t)`.
    #[doc(hidden)]
    pub fn functions() -> impl Iterator<Item = String> {
        functions::FUNCTIONS.iter().map(functions::Function::usage)
    }

    fn run(&mut self, source: &Source, span: Range<usize>, arena: &mut Arena) -> Result<(Answer, Vec<String>)> {
        let (statements, warnings) = parse::parse(source, span)?;
        let mut answer = None;
        for Statement { steps, ending, span } in statements {
            let mut stack = self.perform(steps, source, arena)?;
            let value = |operand: &Operand| operand.value().map_err(|error| error.at(source, span.clone()));
            if let Ending::Compare(claimed) = ending {
                let relation = Relation::of(arena.compare(value(&stack[0])?, value(&stack[1])?)?);
                answer = Some(Answer::Comparison { holds: claimed.contains(&relation), relation });
                continue;
            }
            let held = match &stack[0] {
                Operand::Set(set) => Held::Set(set.iter().map(|&value| arena.export(value)).collect::<Result<_>>()?),
                operand => Held::Value(arena.export(value(operand)?)?),
            };
            if let Ending::Assign(name) = ending {
                self.variables.insert(name, held.clone());
            }
            self.variables.insert(LAST.into(), held);
            answer = Some(Answer::Operand(stack.remove(0)));
        }
        Ok((answer.expect("there is a statement"), warnings))
    }

    /// The operands that some steps leave.
    fn perform(&self, steps: Vec<Step>, source: &Source, arena: &mut Arena) -> Result<Vec<Operand>> {
        let mut machine = Machine::new(self, arena);
        for Step { action, span } in steps {
            let located = |error: Error| {
                if error.is_limit() || error.location().is_some() { error } else { error.at(source, span) }
            };
            machine.perform(action).map_err(located)?;
        }
        Ok(machine.stack)
    }

    /// What one expression stands for.
    fn operand_of(&self, text: &str, arena: &mut Arena) -> Result<Operand> {
        let source = Source::new("expression", text);
        let statement = parse::parse(&source, 0..text.len())?.0.remove(0);
        Ok(self.perform(statement.steps, &source, arena)?.remove(0))
    }
}

impl Held {
    fn as_short(&self) -> Option<&Value> {
        if let Self::Value(value) = self { value.as_short() } else { None }
    }
}
