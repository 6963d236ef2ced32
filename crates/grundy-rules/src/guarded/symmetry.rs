//! Holding `canonical` and `Multiset` against plain search, on the first small positions.

use std::collections::{HashSet, VecDeque};

use grundy_core::text::shortened;
use grundy_core::{Budget, Error, Flow, Key, Literal, Options, Result, Rules, Shape, Side, Solver, Target};
use grundy_core::{Want, Warning, Work, Worth, key};

use super::stage::Stage;
use crate::interpreted::Interpreted;

/// What is spent below the inputs, and again where the search first reaches the end of a game.
const ALLOWANCE: Work = Work::millis(2);
/// How many of the positions before that end are kept.
const RECENT: usize = 32;

pub(super) struct SymmetryCheck {
    /// What may still be spent below inputs.
    left: Work,
    /// The positions expanded last, until one has had no option.
    recent: Option<VecDeque<Key>>,
    has_sorted_an_input: bool,
}

/// Two positions that are taken for one, and what each is worth.
type Difference = [(Literal, Worth); 2];

fn has_multiset(rules: &Interpreted) -> bool {
    rules.sides[0].parameters.iter().any(|parameter| parameter.shape == Shape::Multiset)
}

impl SymmetryCheck {
    pub fn new(rules: &Interpreted) -> Self {
        let is_needed = rules.canonical.is_some() || has_multiset(rules);
        let left = if is_needed { ALLOWANCE } else { Work(0) };
        Self { left, recent: is_needed.then(VecDeque::new), has_sorted_an_input: false }
    }

    pub fn started(&mut self, stage: &Stage, inputs: &[Literal], parts: &[Key], budget: &Budget) -> Flow {
        if self.left == Work(0) {
            return Ok(());
        }
        let is_unsorted = |input: &Literal| {
            input.items().is_some_and(|it| it.iter().all(|it| it.items().is_none()) && !it.is_sorted())
        };
        self.has_sorted_an_input |=
            stage.rules.sides[0].parameters.len() == 1 && stage.rules.start.is_none() && inputs.iter().any(is_unsorted);
        self.left = self.left - self.hold(stage, parts, self.left, budget)?.max(ALLOWANCE / 50);
        Ok(())
    }

    #[inline]
    pub fn expanded(&mut self, stage: &Stage, position: &[u64], is_end: bool, budget: &Budget) -> Flow {
        let Some(recent) = self.recent.as_mut().filter(|_| stage.is_in_first_setting()) else { return Ok(()) };
        recent.truncate(RECENT - 1);
        recent.push_front(position.into());
        if is_end {
            let roots = Vec::from(recent.clone());
            self.hold(stage, &roots, ALLOWANCE, budget)?;
            self.recent = None;
        }
        Ok(())
    }

    /// Checks the positions below `roots`, for as long as `work` lasts. Returns the work spent.
    fn hold(&self, stage: &Stage, roots: &[Key], work: Work, budget: &Budget) -> Result<Work> {
        let (rules, misere, mut spent) = (&stage.rules, stage.family.is_misere(), Work(0));
        let mut sorting = rules.clone();
        sorting.canonical = None;
        let mut first_difference =
            |plain: &Interpreted, image: &mut dyn FnMut(&Key, &Budget) -> Result<Option<Key>>| {
                let allowance = budget.allowing(work);
                // Whatever else goes wrong, the search itself reports if it gets there.
                let found =
                    rules.interpreter.silently(|| difference(plain, image, roots, misere, &allowance)).ok().flatten();
                spent = spent.max(allowance.spent());
                budget.check().map(|()| found)
            };
        if let Some(canonical) = &rules.canonical
            && let Some(pair) =
                first_difference(&sorting, &mut |position, budget| rules.clone().canonical(position, budget))?
        {
            let error = canonical.locate(Error::input(format!("`canonical` changes the value: {}", described(&pair))));
            return Err(
                error.with_note("it may only give a position that is the same game, as by a symmetry of the rules")
            );
        }
        let mut unsorted = sorting.clone();
        let parameters = unsorted.sides.iter_mut().flat_map(|side| &mut side.parameters);
        parameters.filter(|it| it.shape == Shape::Multiset).for_each(|parameter| parameter.shape = Shape::Tuple);
        let mut sorted =
            |position: &Key, budget: &Budget| sorting.packer().key(&sorting.unpack(position, budget)?).map(Some);
        if has_multiset(rules)
            && let Some(pair) = first_difference(&unsorted, &mut sorted)?
        {
            self.order_matters(stage, pair)?;
        }
        Ok(spent)
    }

    /// Rules may count on a `Multiset` to arrive sorted. If they show no sign of it, the annotation is a mistake.
    fn order_matters(&self, stage: &Stage, pair: Difference) -> Flow {
        if !grundy_script::relies_on_order(stage.rules.interpreter.program()) {
            let error = Error::input(format!("the order of this Multiset matters: {}", described(&pair)));
            let advice = "annotate it as `tuple[int, ...]`; if the rules need it sorted, sort each option";
            return Err(stage.rules.sides[0].locate(error).with_note(advice));
        }
        let [(unsorted, _), (sorted, _)] = pair;
        if self.has_sorted_an_input {
            stage.family.warn(Warning::OrderMatters(unsorted, sorted));
        }
        Ok(())
    }
}

/// The first position, going up from the ends of play, that `plain` values otherwise than its image.
fn difference(
    plain: &Interpreted,
    image: &mut dyn FnMut(&Key, &Budget) -> Result<Option<Key>>,
    roots: &[Key],
    misere: bool,
    budget: &Budget,
) -> Result<Option<Difference>> {
    let mut solver = Solver::with_play(Box::new(plain.clone()), misere, None, budget);
    let (mut seen, mut options) = (HashSet::new(), Options::new(budget));
    let mut stack: Vec<_> = roots.iter().rev().map(|root| (root.clone(), false)).collect();
    while let Some((position, is_expanded)) = stack.pop() {
        if is_expanded {
            let Some(image) = image(&position, budget)?.filter(|image| *image != position) else { continue };
            let mut valued =
                |key: Key| solver.verdict_of(std::slice::from_ref(&key), Want::Value).map(|it| (key::unpack(&key), it));
            let pair = [valued(position)?, valued(image)?];
            if differ(&pair[0].1, &pair[1].1) {
                return Ok(Some(pair));
            }
        } else if seen.insert(position.clone()) {
            options.clear();
            let movers = &[Side::Left, Side::Right][..1 + usize::from(solver.features().partisan)];
            movers.iter().try_for_each(|&mover| solver.rules().expand(&position, mover, &mut options, budget))?;
            stack.push((position, true));
            for choice in options.iter() {
                if let Target::Parts(parts) = choice.to {
                    stack.extend(parts.map(|part| (Key::from(part), false)));
                }
            }
        }
    }
    Ok(None)
}

fn differ(one: &Worth, other: &Worth) -> bool {
    one.outcome() != other.outcome() || one.number().zip(other.number()).is_some_and(|(a, b)| a != b)
}

fn described(pair: &Difference) -> String {
    let [one, other] = pair.each_ref().map(|(position, verdict)| {
        let worth = match verdict {
            Worth::Score(score) => format!("the score {score}"),
            Worth::Grundy(grundy) => format!("the Grundy value {grundy}"),
            _ => format!("the outcome {verdict}"),
        };
        format!("{} has {worth}", shortened(position, 80))
    });
    format!("{one}, but {other}")
}
