//! The values of any partisan [`Rules`].

use grundy_core::{Budget, Key, Literal, Options, Question, Result, Rules, Side, Solution, Target, WinningMove, key};

use crate::forms::{Form, Forms, Map, SIDES};
use crate::{Components, Evaluator, Moves, Term, conclude};

/// The steps that canonical forms may take in any game: a few seconds' worth.
const FREE_STEPS: u64 = 30_000_000;
/// The further steps that they may take for each option and part that the rules list.
const STEPS_PER_ITEM: u64 = 100;

/// The values of a game's inputs, with a memo that lasts from one input to the next.
///
/// Canonical forms can explode where a search for the outcome is easy. Unless it is made
/// [`patient`](Self::patient), it therefore gives up, with [`grundy_core::ErrorKind::Limit`], once
/// simplifying has cost far more than listing the options. The count is of steps, not of time.
pub struct Values<'a> {
    game: Packed<'a>,
    evaluator: Evaluator<Packed<'a>>,
    forms: Forms,
}

struct Packed<'a> {
    rules: &'a mut dyn Rules,
    options: Options,
    allowance: u64,
}

impl Components for Packed<'_> {
    type Part = Key;
    type Class = Key;

    fn expand(&mut self, from: &Key, mover: Side, moves: &mut Moves<Key>, budget: &Budget) -> Result<bool> {
        self.options.clear();
        self.rules.expand(from, mover, &mut self.options, budget)?;
        for choice in self.options.iter() {
            let (None, Target::Parts(parts)) = (choice.points, choice.to) else { return Ok(false) };
            parts.for_each(|part| moves.part(Key::from_slice(part)));
            moves.end_option();
        }
        Ok(true)
    }

    fn classify(&mut self, part: &Key, budget: &Budget) -> Result<(Key, bool)> {
        Ok((self.rules.canonical(part, budget)?.unwrap_or_else(|| part.clone()), false))
    }

    fn note_work(&mut self, count: usize, forms: &mut Forms) {
        self.allowance = self.allowance.saturating_add(count as u64 * STEPS_PER_ITEM);
        forms.limit_steps(self.allowance);
    }
}

impl<'a> Values<'a> {
    /// An evaluator for `rules`, or `None` for misère play and scoring, which have no such values.
    pub fn new(rules: &'a mut dyn Rules, budget: &Budget) -> Option<Self> {
        let features = rules.features();
        (!features.misere && !features.scoring).then(|| Self {
            game: Packed { rules, options: Options::new(budget), allowance: FREE_STEPS },
            evaluator: Evaluator::new(budget),
            forms: Forms::new(budget),
        })
    }

    /// The same evaluator, which stops only when the budget does.
    pub fn patient(mut self) -> Self {
        self.game.allowance = u64::MAX;
        self
    }

    /// The arena that holds the values, to print or compare them.
    pub fn forms(&mut self) -> &mut Forms {
        &mut self.forms
    }

    /// The value of an input; `None` if play from it can reach `WIN` or `DRAW`, or repeat a position.
    /// `budget` is the one that this was made with, or a slice of it.
    pub fn of_input(&mut self, input: &Literal, budget: &Budget) -> Result<Option<Form>> {
        self.forms.charge_to(budget);
        let parts = self.game.rules.start(input, budget)?;
        self.of_sum(&parts, budget)
    }

    fn of_sum(&mut self, parts: &[Key], budget: &Budget) -> Result<Option<Form>> {
        let mut sum = Form::ZERO;
        for part in parts {
            let value = self.evaluator.value(&mut self.game, part.clone(), &mut self.forms, budget)?;
            let Some(value) = value else { return Ok(None) };
            sum = self.forms.sum(sum, value)?;
        }
        Ok(Some(sum))
    }

    /// The value, outcome and winning moves of a sum of inputs; `None` where [`Values::of_input`] gives it.
    pub fn solve(&mut self, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
        if question.misere {
            return Ok(None);
        }
        self.forms.charge_to(budget);
        budget.begin_stage("positions", None);
        let (mut parts, mut terms) = (Vec::new(), Vec::new());
        for input in &question.inputs {
            for part in self.game.rules.start(input, budget)? {
                let Some(term) = self.term(&part, parts.len(), budget)? else { return Ok(None) };
                terms.push(term);
                parts.push(key::unpack(&part));
            }
        }
        let spell =
            |(part, to): (usize, Vec<Key>)| WinningMove::new(part, to.iter().map(|key| key::unpack(key)).collect());
        conclude(&mut self.forms, question, parts, terms, spell).map(Some)
    }

    fn term(&mut self, part: &Key, index: usize, budget: &Budget) -> Result<Option<Term<(usize, Vec<Key>)>>> {
        let Some(value) = self.of_sum(std::slice::from_ref(part), budget)? else { return Ok(None) };
        let mut term = Term { value, options: Vec::new() };
        for side in SIDES {
            let (mut options, mut seen) = (Options::new(budget), Map::default());
            self.game.rules.expand(part, side, &mut options, budget)?;
            for choice in options.iter() {
                let Target::Parts(parts) = choice.to else { return Ok(None) };
                let parts: Vec<Key> = parts.map(Key::from_slice).collect();
                let mut sorted = parts.clone();
                sorted.sort_unstable();
                if seen.insert(sorted, ()).is_none() {
                    let Some(value) = self.of_sum(&parts, budget)? else { return Ok(None) };
                    term.options.push((side, value, (index, parts)));
                }
            }
        }
        Ok(Some(term))
    }
}

/// Solves a partisan game by its values, part by part, with each side's winning moves.
///
/// `None` means that the game has no value: it has `WIN`, `DRAW`, repeating positions, misère play or
/// scores. An error of kind [`grundy_core::ErrorKind::Limit`] may mean that its canonical forms explode
/// (see [`Values`]). In both cases a search can still find the outcome.
pub fn solve(rules: &mut dyn Rules, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
    Values::new(rules, budget).map_or(Ok(None), |mut values| values.solve(question, budget))
}
