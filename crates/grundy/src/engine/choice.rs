//! The one place where a method is chosen. Only counted work steers it.

use grundy_core::{Want, Work};

use super::context::Context;
use super::oracle::{Oracle, Role};
use super::reach;
use super::turns::{LAST_PROOF, Turns};
use crate::{Budget, Error, ErrorKind, Literal, Method, Result};

/// What an attempt at a proof gets when a pattern is asked for, proved or not.
const QUICK_PROOF: Work = Work::millis(1250);

/// Puts one question to an oracle, which may decline it.
pub type Ask<'a, T> = dyn FnMut(&mut dyn Oracle, &mut Context, &Budget) -> Result<Option<T>> + 'a;

/// One question, on its way to the oracle that answers it.
pub struct Choice<'a, T> {
    pub oracles: &'a mut [Box<dyn Oracle>],
    pub context: &'a mut Context,
    pub budget: &'a Budget,
    pub want: Want,
    /// The largest inputs in the question, from which the reach of search is judged.
    pub largest: &'a [Literal],
    pub ask: &'a mut Ask<'a, T>,
}

/// How one oracle's turn ended.
enum Attempt<T> {
    Done(T),
    Declined,
    OutOfWork,
    /// It reached a limit that another oracle may not.
    Failed(Error),
}

impl<T> Choice<'_, T> {
    pub fn answer(mut self) -> Result<T> {
        let method = self.context.method;
        for at in self.in_roles(&[Role::Direct]) {
            match self.turn(at, Work::UNLIMITED, "it covers the question")? {
                Attempt::Done(answer) => return Ok(answer),
                Attempt::Failed(error) if method != Method::Pattern => return Err(self.advised(error)),
                _ => {}
            }
        }
        match method {
            Method::Auto => self.contest(self.in_roles(&[Role::Rival, Role::Search, Role::Proof])),
            Method::Search => self.contest(self.in_roles(&[Role::Rival, Role::Search])),
            Method::Pattern => self.pattern(),
        }
    }

    fn in_roles(&self, roles: &[Role]) -> Vec<usize> {
        let mut chosen = Vec::from_iter((0..self.oracles.len()).filter(|&at| roles.contains(&self.role(at))));
        chosen.sort_by_key(|&at| self.role(at));
        chosen
    }

    fn role(&self, at: usize) -> Role {
        self.oracles[at].role(self.want)
    }

    /// Answers from a proved pattern if one is quickly found, and else from one that may be unproved.
    fn pattern(&mut self) -> Result<T> {
        for at in self.in_roles(&[Role::Proof, Role::Conjecture]) {
            let allowance = if self.role(at) == Role::Proof { QUICK_PROOF } else { Work::UNLIMITED };
            match self.turn(at, allowance, "a pattern was asked for")? {
                Attempt::Done(answer) => return Ok(answer),
                Attempt::Failed(error) => return Err(error),
                Attempt::Declined | Attempt::OutOfWork => {}
            }
        }
        Err(Error::new(ErrorKind::Limit, "no pattern answers this question"))
    }

    /// Gives the oracles of `field` ever longer turns, until one answers or all have dropped out.
    fn contest(&mut self, mut field: Vec<usize>) -> Result<T> {
        // The reach of search is judged after its first turn, and only by default.
        let (mut turns, mut failure) = (Turns::new((self.context.method != Method::Auto).then_some(false)), None);
        while !field.is_empty() {
            for at in field.clone() {
                let (role, roles) = (self.role(at), Vec::from_iter(field.iter().map(|&at| self.role(at))));
                let Some((allowance, reason)) = turns.of(role, &roles) else { continue };
                // A proof may have left the forecast of a table of its own.
                self.context.take_forecast();
                let drops_out = match self.turn(at, allowance, reason)? {
                    Attempt::Done(answer) => return Ok(answer),
                    Attempt::Declined => true,
                    Attempt::Failed(error) => {
                        failure = Some(error);
                        true
                    }
                    Attempt::OutOfWork if role == Role::Search => {
                        turns.note_search(self.oracles[at].work_ahead(self.context));
                        let drops_out = turns.is_far == Some(true);
                        if turns.is_far.is_none() {
                            turns.is_far = Some(reach::is_far(self.context, self.largest, self.budget)?);
                        }
                        drops_out
                    }
                    Attempt::OutOfWork => role == Role::Proof && allowance == LAST_PROOF,
                };
                field.retain(|&other| other != at || !drops_out);
            }
            turns.next_round();
        }
        Err(self.advised(failure.unwrap_or_else(|| self.out_of_reach())))
    }

    fn turn(&mut self, at: usize, allowance: Work, reason: &'static str) -> Result<Attempt<T>> {
        let (role, oracle) = (self.role(at), &mut *self.oracles[at]);
        let mut ask = |budget: &Budget| (self.ask)(oracle, self.context, budget);
        let result = match allowance {
            Work::UNLIMITED => ask(self.budget).map(Some),
            _ => self.budget.attempt(allowance, ask),
        };
        match result {
            Ok(Some(Some(answer))) => {
                self.context.game.note_choice(self.oracles[at].name(), reason);
                Ok(Attempt::Done(answer))
            }
            Ok(Some(None)) => Ok(Attempt::Declined),
            Ok(None) if role == Role::Proof && self.role(at) == Role::Direct => self.turn(at, Work::UNLIMITED, reason),
            Ok(None) => Ok(Attempt::OutOfWork),
            Err(error) if self.budget.check().is_err() && role == Role::Search => Err(self.advised(error)),
            Err(error) if self.budget.check().is_err() => Err(error),
            Err(_) if self.role(at) == Role::Proof => Ok(Attempt::Declined),
            Err(error) if error.is_limit() => {
                if role == Role::Search && error.kind() == ErrorKind::Memory {
                    self.context.forget_search();
                }
                Ok(Attempt::Failed(error))
            }
            Err(error) => Err(error),
        }
    }

    fn out_of_reach(&self) -> Error {
        if self.context.method == Method::Search {
            return Error::new(ErrorKind::Limit, "there are far too many inputs to search them all");
        }
        Error::new(ErrorKind::Limit, "this is out of the reach of search, and no theorem or proved pattern covers it")
            .with_note("`--method search` searches all the same, however long that takes")
    }

    /// Tells a user who got no answer by default what else there is.
    fn advised(&self, error: Error) -> Error {
        let is_final = self.context.method != Method::Auto || !error.is_limit() || error.kind() == ErrorKind::Cancelled;
        if is_final { error } else { error.with_pattern_advice() }
    }
}
