//! The values of any partisan [`Rules`].

use grundy_core::{Budget, Key, Literal, Options, Question, Result, Rules, Solution, Target};
use grundy_core::{WinningMove, key};

use crate::forms::{Form, Forms, Map, SIDES};
use crate::{Evaluator, Part, Sums, Term, Value, conclude};

/// The steps that canonical forms may take in any game: a few seconds' worth.
const FREE_STEPS: u64 = 30_000_000;
/// The further steps that they may take for each word of options that the rules list.
const STEPS_PER_WORD: u64 = 50;

/// The values of a game's inputs under normal play, with a memo that lasts from one input to the next.
/// Every call must pass the same rules, and a budget that shares its memory with the first. A call that ran out of
/// work keeps what it found, so the next goes on from there.
///
/// Canonical forms can explode where a search for the outcome is easy. Unless it is `patient`, it therefore
/// gives up, with [`grundy_core::ErrorKind::Limit`], once simplifying has cost far more than listing the
/// options. The count is of steps, not of time.
pub struct Values {
    evaluator: Evaluator<Key, Key>,
    forms: Forms,
    options: Options,
    /// The values that were handed out, so that equal ones are shared.
    exported: Map<Form, Value>,
}

/// A move: the number of a part, and the parts that it becomes.
type Choice = (usize, Vec<Key>);

fn classified(rules: &mut dyn Rules, part: &[u64], budget: &Budget) -> Result<Part<Key, Key>> {
    let class = rules.canonical(part, budget)?.unwrap_or_else(|| Key::from_slice(part));
    Ok(Part { position: Key::from_slice(part), class, negated: false })
}

impl Values {
    /// An evaluator that takes its memory from `budget`.
    pub fn new(patient: bool, budget: &Budget) -> Self {
        let mut forms = Forms::new(budget);
        if !patient {
            forms.limit_steps(FREE_STEPS);
        }
        Self { evaluator: Evaluator::new(budget), forms, options: Options::new(budget), exported: Map::default() }
    }

    /// The value of a sum of inputs; `None` if play can reach `WIN` or `DRAW`, or repeat a position.
    pub fn of_inputs(&mut self, rules: &mut dyn Rules, inputs: &[Literal], budget: &Budget) -> Result<Option<Value>> {
        self.forms.charge_to(budget);
        let parts = rules.start_sum(inputs, budget)?;
        let Some(form) = self.of_sum(rules, &parts, budget)? else { return Ok(None) };
        self.forms.allow_steps(STEPS_PER_WORD);
        if !self.exported.contains_key(&form) {
            self.exported.insert(form, self.forms.export(form)?);
        }
        Ok(Some(self.exported[&form].clone()))
    }

    fn of_sum(&mut self, rules: &mut dyn Rules, parts: &[Key], budget: &Budget) -> Result<Option<Form>> {
        let parts = parts.iter().map(|part| classified(rules, part, budget)).collect::<Result<Vec<_>>>()?;
        let list = |from: &Key, mover, sums: &mut Sums<Key, Key>, forms: &mut Forms| {
            self.options.clear();
            rules.expand(from, mover, &mut self.options, budget)?;
            forms.allow_steps(self.options.words().len() as u64 * STEPS_PER_WORD);
            for choice in self.options.iter() {
                let (None, Target::Parts(parts)) = (choice.points, choice.to) else { return Ok(false) };
                for part in parts {
                    sums.part(classified(rules, part, budget)?);
                }
                sums.end_option(0);
            }
            Ok(true)
        };
        self.evaluator.value(parts, list, &mut self.forms, budget)
    }

    /// The value, outcome and winning moves of a sum of inputs; `None` where [`Values::of_inputs`] gives it.
    pub fn solve(&mut self, rules: &mut dyn Rules, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
        self.forms.charge_to(budget);
        let (mut parts, mut terms) = (Vec::new(), Vec::new());
        for part in rules.start_sum(&question.inputs, budget)? {
            let Some(term) = self.term(rules, &part, parts.len(), budget)? else { return Ok(None) };
            terms.push(term);
            parts.push(key::unpack(&part));
        }
        let spell = |(part, to): Choice| WinningMove::new(part, to.iter().map(|key| key::unpack(key)).collect());
        conclude(&mut self.forms, question, parts, terms, spell).map(Some)
    }

    fn term(
        &mut self,
        rules: &mut dyn Rules,
        part: &Key,
        index: usize,
        budget: &Budget,
    ) -> Result<Option<Term<Choice>>> {
        let Some(value) = self.of_sum(rules, std::slice::from_ref(part), budget)? else { return Ok(None) };
        let mut term = Term { value, options: Vec::new() };
        for side in SIDES {
            let (mut options, mut seen) = (Options::new(budget), Map::default());
            rules.expand(part, side, &mut options, budget)?;
            self.forms.allow_steps(options.words().len() as u64 * STEPS_PER_WORD);
            for choice in options.iter() {
                let Target::Parts(parts) = choice.to else { return Ok(None) };
                let parts: Vec<Key> = parts.map(Key::from_slice).collect();
                let mut sorted = parts.clone();
                sorted.sort_unstable();
                if seen.insert(sorted, ()).is_none() {
                    let Some(value) = self.of_sum(rules, &parts, budget)? else { return Ok(None) };
                    term.options.push((side, value, (index, parts)));
                }
            }
        }
        Ok(Some(term))
    }
}
