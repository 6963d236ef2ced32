//! Asks a claim of any kind about one input.

use grundy_core::text::shortened;
use grundy_rules::Expression;

use super::program::Runner;
use super::{Claim, ClaimFunction};
use crate::{Budget, Error, Game, Literal, Parameter, Result};

/// What a claim said about one input.
pub struct Answer {
    pub claimed: Option<Literal>,
    /// How a program failed to answer.
    pub fault: Option<String>,
    /// What a program read.
    pub stdin: Option<String>,
}

pub enum Claimant {
    Expression(Box<Expression>),
    Program(Box<Runner>),
    Function(ClaimFunction),
}

impl Claimant {
    pub fn new(game: &Game, claim: &Claim, parameters: &[Parameter], budget: &Budget) -> Result<Self> {
        Ok(match claim {
            Claim::Expression(text) => {
                Self::Expression(Box::new(game.expression("--claim", text, parameters, budget)?))
            }
            Claim::Program(program) => Self::Program(Box::new(Runner::new(game, program, parameters, budget)?)),
            Claim::Function(function) => Self::Function(function.clone()),
        })
    }

    pub fn ask(&mut self, input: &Literal, budget: &Budget) -> Result<Answer> {
        let claimed = match self {
            Self::Expression(expression) => expression.evaluate(input, budget)?,
            Self::Function(function) => function(input)?,
            Self::Program(runner) => return runner.ask(input, budget),
        };
        Ok(Answer { claimed: Some(claimed), fault: None, stdin: None })
    }
}

/// The claim with its letter in upper case, or an error if it is of no kind that can be claimed.
pub fn normalised(claimed: Literal) -> Result<Literal> {
    match claimed {
        Literal::Bool(_) | Literal::Int(_) | Literal::Big(_) => Ok(claimed),
        Literal::Str(letter) if letter.len() == 1 && "NPDLRnpdlr".contains(&letter) => Ok(letter.to_uppercase().into()),
        other => Err(Error::input(format!("the claim gave {}", shortened(other, 80)))
            .with_note("a claim gives a bool (the mover wins), an int (the value), or one of 'N', 'P', 'D', 'L', 'R'")),
    }
}
