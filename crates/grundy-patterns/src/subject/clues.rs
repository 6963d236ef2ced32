//! Says where in a long position a winning move is likely to be, so that the rules need only make a few options.

use foldhash::HashSet;
use grundy_core::schema::Scale;
use grundy_core::{Budget, Key, Literal, Options, Result, Side, Target, Work, key};

use super::descent::branch_to_cut;
use super::{Subject, Wish};
use crate::formula::library::graphs::{centre, degrees, depths};
use crate::formula::{Evaluator, Formula, Kind, Quantity, Value, join_input, split_input};

/// How many changes of a list are tried on the formula for each kind of part, an item or a gap, and the work of a word.
const CHANGES: usize = 12;
const WORD: Work = Work(100);

/// How many different items are valued alone, and how many options of one are looked through.
const ITEMS_ALONE: usize = 500;
const OPTIONS_ALONE: usize = 20_000;

/// How many small inputs are drawn to test the options made from clues, and how many of them must give some.
const TRIALS: usize = 60;
const PASSES: usize = 10;

/// Numbers for [`grundy_core::Rules::options_by_clues`].
type Clues = Vec<i128>;

impl Subject {
    /// Sets of clues to a move that grants the wish, the most promising first.
    pub(crate) fn clues(&mut self, formula: &Formula, from: &[u64], wish: Wish, budget: &Budget) -> Vec<Vec<i64>> {
        let input = self.input_of(from, budget).unwrap_or_else(|| key::unpack(from));
        let Ok(Some(arguments)) = self.arguments(&input, budget) else { return Vec::new() };
        let parts = split_input(&input, self.signature.parameters.len()).unwrap_or_default();
        let (mut called_for, mut landmarks) = (Vec::new(), Vec::new());
        if let Some(network) = &self.signature.network {
            let graph = arguments[network.at].nest().unwrap_or_default();
            let branch = branch_to_cut(&formula.body, &arguments, wish.worth, budget);
            let name = |(vertex, other): (usize, usize)| {
                edge_clues(&parts[network.at], vertex as i128 + network.first, other as i128 + network.first)
            };
            called_for.extend(branch.filter(|_| formula.quantity == Quantity::Grundy).map(name));
            landmarks.extend(notable_edges(graph).map(name));
        }
        for (at, part) in parts.iter().enumerate() {
            let is_graph = self.signature.network.as_ref().is_some_and(|network| network.at == at);
            let Some(Value::List(numbers)) = Kind::of([part].into_iter()).read(part).filter(|_| !is_graph) else {
                continue;
            };
            if formula.quantity == Quantity::Grundy && part.items().is_some() {
                let list = Listed { parts, at, numbers: &numbers };
                let found = self.lowered_item(formula, list, wish, budget);
                let found = found.or_else(|| self.move_in_one_item(formula, list, wish, budget));
                called_for
                    .extend(found.iter().flat_map(|clues| [clues.clone(), shifted(clues, -1), shifted(clues, 1)]));
            }
            landmarks.extend(notable_items(&numbers));
        }
        let mut sets = HashSet::default();
        let narrowed = |clues: Clues| {
            let mut seen = HashSet::default();
            Vec::from_iter(clues.into_iter().filter_map(|clue| i64::try_from(clue).ok()).filter(|&it| seen.insert(it)))
        };
        called_for.into_iter().chain(landmarks).map(narrowed).filter(|clues| sets.insert(clues.clone())).collect()
    }

    /// The lowering of an item that an XOR of items, or of the gaps between them, calls for.
    fn lowered_item(&mut self, formula: &Formula, list: Listed, wish: Wish, budget: &Budget) -> Option<Clues> {
        let numbers = list.numbers;
        let gap =
            |place: usize| numbers[place].saturating_sub(place.checked_sub(1).map_or(0, |before| numbers[before]));
        let kinds: [&dyn Fn(usize) -> i128; 3] = [&|place| numbers[place], &|place| gap(place).saturating_sub(1), &gap];
        let changes = kinds.map(|size| {
            let change = |place: usize| {
                let left = size(place) ^ wish.own ^ wish.worth;
                (0..size(place)).contains(&left).then(|| (place, size(place) - left))
            };
            Vec::from_iter((0..numbers.len()).filter_map(change).take(CHANGES))
        });
        let mut in_turns = (0..CHANGES).flat_map(|turn| changes.iter().filter_map(move |kind| kind.get(turn)));
        let &(place, amount) = in_turns.find(|&&(place, amount)| {
            let mut lowered = numbers.to_vec();
            lowered[place] -= amount;
            self.value_with(formula, list, &lowered, budget) == Some(wish.worth)
        })?;
        Some(vec![place as i128, amount, numbers[place] - amount, numbers[place]])
    }

    /// Where a list is the sum of its items: the move that the rules make in a suitable item, when it stands alone.
    fn move_in_one_item(&mut self, formula: &Formula, list: Listed, wish: Wish, budget: &Budget) -> Option<Clues> {
        let mut seen = HashSet::default();
        let mut items = list.numbers.iter().enumerate().filter(|&(_, &item)| seen.insert(item)).take(ITEMS_ALONE);
        let (place, item, own) = items.find_map(|(place, &item)| {
            let own = self.value_with(formula, list, &[item], budget)?;
            (0..own).contains(&(own ^ wish.own ^ wish.worth)).then_some((place, item, own))
        })?;
        let [alone] = <[Key; 1]>::try_from(self.solver.start(&[list.with(&[item])]).ok()?).ok()?;
        let (wish, mut options) = (Wish { own, worth: own ^ wish.own ^ wish.worth, ..wish }, Options::new(budget));
        self.options_worth(formula, &alone, Wish { most: 1, ..wish }, &mut options, budget).ok()?;
        self.solver.rules().sample(&alone, wish.step.mover, OPTIONS_ALONE, 0, &mut options, budget).ok()?;
        let mut evaluator = Evaluator::quick();
        let mut value = |part: &[u64]| self.value_of(formula, part, &mut evaluator, budget);
        let choice = options.iter().find(|&choice| wish.step.worth(choice, &mut value) == Some(wish.worth))?;
        let Target::Parts(parts) = choice.to else { return None };
        let left = Vec::from_iter(parts.flat_map(|part| integers(&key::unpack(part))));
        let taken = left.iter().fold(item, |rest, part| rest.saturating_sub(*part));
        Some([place as i128, taken].into_iter().chain(left).chain([item]).collect())
    }

    fn value_with(&mut self, formula: &Formula, list: Listed, numbers: &[i128], budget: &Budget) -> Option<i128> {
        budget.spend(WORD * numbers.len() as u64).ok()?;
        formula
            .value(&self.arguments(&list.with(numbers), budget).ok()??, &mut Evaluator::for_size(numbers.len()), budget)
            .ok()
    }

    /// Whether the rules make options from clues, and on small inputs only true ones.
    pub(crate) fn follows_clues(&mut self, mover: Side, budget: &Budget) -> Result<bool> {
        let (mut draw, mut passes) = (self.draw(23), 0);
        for length in (2..12).cycle().take(TRIALS) {
            let Some(input) = self.domain.draw(Scale { value: 9, length }, &mut draw) else { continue };
            match self.clued_options_are_true(&input, mover, length as i64, budget) {
                Ok(Some(false)) => return Ok(false),
                Ok(Some(true)) => passes += 1,
                Ok(None) | Err(_) => budget.check()?,
            }
        }
        Ok(passes >= PASSES)
    }

    /// Tries each place up to `last` as the first clue. `None` if that gives no option.
    fn clued_options_are_true(
        &mut self,
        input: &Literal,
        mover: Side,
        last: i64,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let (rules, mut all, mut clued) = (self.solver.rules(), Options::new(budget), Options::new(budget));
        for part in if rules.valid(input, budget)? { rules.start(input, budget)? } else { Vec::new() } {
            if !rules.sample(&part, mover, OPTIONS_ALONE, 0, &mut all, budget)? {
                return Ok(None);
            }
            for place in 0..=last {
                rules.options_by_clues(&part, mover, &[place, 1, place + 2], &mut clued, budget)?;
            }
        }
        let true_ones: HashSet<&[u64]> = all.records().collect();
        Ok((!clued.words().is_empty()).then(|| clued.records().all(|option| true_ones.contains(option))))
    }
}

/// One argument of an input, which is a tuple or a set of integers.
#[derive(Clone, Copy)]
struct Listed<'a> {
    parts: &'a [Literal],
    at: usize,
    numbers: &'a [i128],
}

impl Listed<'_> {
    /// The input with other numbers in this argument.
    fn with(self, numbers: &[i128]) -> Literal {
        let part = |(at, part): (usize, &Literal)| match part {
            _ if at != self.at => part.clone(),
            Literal::Set(_) => Literal::set(numbers.iter().copied()),
            _ => Literal::tuple(numbers.iter().copied()),
        };
        join_input(self.parts.iter().enumerate().map(part).collect())
    }
}

/// The clues to a place and some amounts, for loops that count the amounts from another start.
fn shifted(clues: &[i128], shift: i128) -> Clues {
    clues[..1].iter().copied().chain(clues[1..].iter().map(|amount| amount.saturating_add(shift))).collect()
}

fn integers(value: &Literal) -> Vec<i128> {
    value.items().map_or_else(|| Vec::from_iter(value.to_int()), |items| items.iter().flat_map(integers).collect())
}

/// A vertex, the place among `edges` of its edge to the `other`, and that vertex.
fn edge_clues(edges: &Literal, vertex: i128, other: i128) -> Clues {
    let joins = |edge: &Literal| [[vertex, other], [other, vertex]].iter().any(|ends| integers(edge) == ends);
    let place = edges.items().and_then(|edges| edges.iter().position(joins));
    [Some(vertex), place.map(|place| place as i128), Some(other)].into_iter().flatten().collect()
}

/// An edge at the vertex farthest from the first, at a leaf nearest to it, at the centre and at the busiest vertex.
fn notable_edges(graph: &[Vec<i128>]) -> impl Iterator<Item = (usize, usize)> {
    let (depths, degrees, all) = (depths(graph, 0), degrees(graph), 0..graph.len());
    let vertices = [
        all.clone().max_by_key(|&vertex| depths[vertex]),
        all.clone().filter(|&vertex| degrees[vertex] == 1).min_by_key(|&vertex| depths[vertex]),
        Some(centre(graph) as usize),
        all.max_by_key(|&vertex| degrees[vertex]),
    ];
    vertices.into_iter().flatten().filter_map(|vertex| Some((vertex, *graph[vertex].first()? as usize)))
}

/// Taking all, all but one, or one of the least item, the greatest, the first and the last.
fn notable_items(numbers: &[i128]) -> impl Iterator<Item = Clues> {
    let (all, size) = (0..numbers.len(), |&place: &usize| numbers[place]);
    let places = [all.clone().min_by_key(size), all.clone().max_by_key(size), all.clone().next(), all.last()];
    let clues = |place: usize| vec![place as i128, numbers[place], numbers[place].saturating_sub(1), 1, 0];
    places.into_iter().flatten().map(clues)
}
