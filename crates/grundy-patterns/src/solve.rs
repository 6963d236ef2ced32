//! Answers a question from a pattern, with the winning moves that can be found.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use grundy_core::key::LONG;
use grundy_core::text::shortened;
use grundy_core::{
    Budget, Choice, Destination, Error, ErrorKind, Flow, Key, Literal, Options, Outcome, Question, Result, Side,
    Solution, Target, WinningMove, Work, key, nim_sum_lines,
};

use crate::formula::{Evaluator, Formula, Quantity, Reached, WINS_AT_ONCE};
use crate::guess::Pattern;
use crate::subject::step::{ENDS, Step, add_values};
use crate::subject::{Subject, Wish};

/// The most options of one part that are looked through, unless all moves are asked for.
const MOST_OPTIONS: usize = 100_000;

/// The most destinations, for each way to change a position, that the rules are asked about.
const MOST_GOALS: usize = 40;

/// How many options of a long position are valued before more are listed.
const FIRST_OF_LONG: usize = 8;

/// The work for finding moves, unless all are asked for.
const WORK_FOR_MOVES: Work = Work::millis(2000);

/// The winning moves found so far.
#[derive(Default)]
struct Moves {
    /// How many options may be looked through.
    most_options: usize,
    found: Vec<WinningMove>,
    /// Every option of every part was listed and valued.
    complete: bool,
    /// A position whose options show that the formula is wrong.
    contradiction: Option<Literal>,
}

/// The options of one part.
struct Listing {
    worths: Vec<i128>,
    winning: Vec<Destination>,
    /// Whether every option was listed and valued.
    all: bool,
}

impl Listing {
    /// Whether one of the `options` that were valued wins, or the formula could value none of them.
    fn ends_the_search(&self, options: &Options) -> bool {
        !self.winning.is_empty() || self.worths.is_empty() && !options.words().is_empty()
    }
}

/// Whether the formula says that no move grants the wish.
fn is_hopeless(formula: &Formula, wish: Wish) -> bool {
    match formula.quantity {
        Quantity::Grundy => wish.worth == wish.own && wish.own != WINS_AT_ONCE,
        _ => wish.step.standing(wish.own, wish.step.mover) <= Some(0),
    }
}

impl Subject {
    /// The value that a pattern gives an input, or `None` if the input is not valid.
    pub fn value(&mut self, pattern: &Pattern, input: &Literal, budget: &Budget) -> Result<Option<i128>> {
        if !self.solver.rules().valid(input, budget)? {
            return Ok(None);
        }
        let input = &self.without_defaults(input);
        let Some(arguments) = self.arguments(input, budget)?.filter(|_| self.covers(input)) else {
            let message = format!("the pattern does not cover the input {}", shortened(input, 80));
            let note = match pattern.formula.signature.conditions.as_slice() {
                [] => {
                    "it takes inputs like those that `table` lists, below 2^127, with any defaults as they are".into()
                }
                conditions => format!("it holds only where {}", conditions.join(", and ")),
            };
            return Err(Error::new(ErrorKind::Limit, message).with_note(note));
        };
        pattern.formula.value(&arguments, &mut Evaluator::patient(budget), budget).map(Some)
    }

    /// Answers a question. Several inputs need a formula for the Grundy value.
    pub fn solve(&mut self, pattern: &Pattern, question: &Question, budget: &Budget) -> Result<Solution> {
        let (formula, mut values) = (&pattern.formula, Vec::new());
        for input in &question.inputs {
            let message = || format!("the pattern is for valid inputs, and `valid` rejects {}", shortened(input, 80));
            values.push(self.value(pattern, input, budget)?.ok_or_else(|| Error::new(ErrorKind::Limit, message()))?);
        }
        let total = values.iter().copied().reduce(add_values).unwrap_or(0);
        let mut solution = Solution::new(formula.outcome(total), pattern.evidence_of_use());
        solution.grundy = total.try_into().ok().filter(|_| formula.quantity == Quantity::Grundy);
        solution.score = (formula.quantity == Quantity::Score).then(|| total.into());
        let features = self.solver.features();
        solution.first = self.solver.first().or((features.partisan && features.scoring).then_some(Side::Left));
        solution.parts = question.inputs.clone();
        let is_long = total != 0 && question.inputs.iter().any(|input| key::pack(input).len() > LONG);
        let (mut moves, work) = (
            Moves::default(),
            if question.all_moves { Work::UNLIMITED } else { WORK_FOR_MOVES * if is_long { 4 } else { 1 } },
        );
        self.within(work, budget, |subject, slice| {
            let parts = subject.solver.start(&question.inputs)?;
            solution.parts = parts.iter().map(|part| key::unpack(part)).collect();
            moves.most_options = if question.all_moves { usize::MAX } else { MOST_OPTIONS };
            let reached = if subject.induces_graphs(formula, slice)? { Reached::Induced } else { formula.reached };
            subject.find_moves(&Formula { reached, ..formula.clone() }, &parts, total, &mut moves, slice)
        })?;
        if let Some(position) = moves.contradiction {
            let message = format!("the pattern ({}) fails at {}", formula.summary, shortened(position, 80));
            return Err(Error::new(ErrorKind::Limit, message).with_note("try `--method search`"));
        }
        solution.set_moves(moves.found, moves.complete || solution.outcome == Outcome::Previous, question.move_limit());
        if question.explain {
            solution.explanation = explanation(formula, &question.inputs, &values);
        }
        Ok(solution)
    }

    /// Finds the moves that win a sum of parts whose value is `total`.
    fn find_moves(
        &mut self,
        formula: &Formula,
        parts: &[Key],
        total: i128,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Flow {
        let (steps, grundy) = (Step::all(self, formula.quantity), formula.quantity == Quantity::Grundy);
        if steps.is_empty() || parts.len() > 1 && !grundy {
            return Ok(());
        }
        // Where one part offers a win at once, a move elsewhere may win too, but the values don't say.
        let mut complete = !(grundy && total == WINS_AT_ONCE);
        for step in steps {
            let mut by_part = HashMap::default();
            for (index, part) in parts.iter().enumerate() {
                let own = (parts.len() == 1).then_some(total);
                let own = own.or_else(|| self.value_of(formula, part, &mut Evaluator::for_size(part.len()), budget));
                let Some(own) = own else { return Ok(()) };
                let listing = match by_part.entry(part) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let most = moves.most_options.div_ceil(parts.len().min(100));
                        let worth = if grundy { add_values(own, total) } else { 1 };
                        new.insert(self.listing(formula, part, Wish { step, own, worth, most }, budget)?)
                    }
                };
                if step.allows(own, &listing.worths, listing.all) == Some(false) {
                    moves.contradiction = Some(key::unpack(part));
                }
                complete &= listing.all;
                let made = listing.winning.iter().map(|to| WinningMove::towards(index, to.clone()));
                moves.found.extend(made.map(|made| if self.is_sided() { made.by(step.mover) } else { made }));
            }
        }
        moves.complete = complete;
        Ok(())
    }

    /// Values the options of a part, and keeps those that win. Of more than `wish.most`, it values a sample
    /// and those that the formula points to.
    fn listing(&mut self, formula: &Formula, part: &[u64], wish: Wish, budget: &Budget) -> Result<Listing> {
        if part.len() > LONG && wish.most < usize::MAX {
            return self.long_listing(formula, part, wish, budget);
        }
        let (mut options, mut listed) = (Options::new(budget), Options::new(budget));
        let all = self.solver.rules().sample(part, wish.step.mover, wish.most, 0, &mut listed, budget)?;
        if !all && part.len() <= LONG {
            self.options_worth(formula, part, Wish { most: MOST_GOALS, ..wish }, &mut options, budget)?;
        }
        let listing = self.valued(formula, options.iter().chain(listed.iter()), (all, usize::MAX), wish, budget);
        if all || !listing.winning.is_empty() {
            return Ok(listing);
        }
        Ok(Listing { winning: self.winning_by_clues(formula, part, wish, budget)?, ..listing })
    }

    /// One winning option from those that the rules make from the formula's clues, or none.
    fn winning_by_clues(
        &mut self,
        formula: &Formula,
        part: &[u64],
        wish: Wish,
        budget: &Budget,
    ) -> Result<Vec<Destination>> {
        if is_hopeless(formula, wish) || !self.follows_clues(wish.step.mover, budget)? {
            return Ok(Vec::new());
        }
        for clues in self.clues(formula, part, wish, budget) {
            let mut options = Options::new(budget);
            self.solver.rules().options_by_clues(part, wish.step.mover, &clues, &mut options, budget)?;
            let listing = self.valued(formula, options.iter(), (false, 1), wish, budget);
            if listing.ends_the_search(&options) {
                return Ok(listing.winning);
            }
        }
        Ok(Vec::new())
    }

    /// Seeks one winning option of a long part, where each is costly: in a small sample, which also tests the formula,
    /// then by clues, and then in ever larger samples.
    fn long_listing(&mut self, formula: &Formula, part: &[u64], wish: Wish, budget: &Budget) -> Result<Listing> {
        let mut most = FIRST_OF_LONG;
        loop {
            let mut options = Options::new(budget);
            let all = self.solver.rules().sample(part, wish.step.mover, most, 0, &mut options, budget)?;
            let mut listing =
                self.valued(formula, options.iter(), (all, if all { usize::MAX } else { 1 }), wish, budget);
            if all || is_hopeless(formula, wish) || listing.ends_the_search(&options) {
                return Ok(listing);
            }
            if most == FIRST_OF_LONG {
                listing.winning = self.winning_by_clues(formula, part, wish, budget)?;
            }
            if most >= wish.most || !listing.winning.is_empty() || budget.check().is_err() {
                return Ok(listing);
            }
            most *= 4;
        }
    }

    /// Values `options`, which may be `all` that there are, until `enough` of them win.
    fn valued<'a>(
        &mut self,
        formula: &Formula,
        options: impl Iterator<Item = Choice<'a>>,
        (all, enough): (bool, usize),
        wish: Wish,
        budget: &Budget,
    ) -> Listing {
        let (step, mut seen) = (wish.step, HashSet::default());
        let wins = |worth: i128| match formula.quantity {
            Quantity::Grundy => worth == ENDS || worth == wish.worth && worth != wish.own && worth >= 0,
            _ => worth > 0,
        };
        let mut listing = Listing { worths: Vec::new(), winning: Vec::new(), all };
        for choice in options {
            if budget.check().is_err() || listing.winning.len() >= enough {
                return Listing { all: false, ..listing };
            }
            let worth =
                step.worth(choice, |part| self.value_of(formula, part, &mut Evaluator::for_size(part.len()), budget));
            listing.all &= worth.is_some();
            listing.worths.extend(worth);
            if worth.is_some_and(wins) && seen.insert(unordered(choice.to)) {
                listing.winning.push(destination(choice.to));
            }
        }
        listing
    }
}

fn destination(to: Target) -> Destination {
    match to {
        Target::Win => Destination::Win,
        Target::Draw => Destination::Draw,
        Target::Parts(parts) => Destination::Parts(parts.map(key::unpack).collect()),
    }
}

fn unordered(to: Target) -> Destination {
    let mut destination = destination(to);
    if let Destination::Parts(parts) = &mut destination {
        parts.sort();
    }
    destination
}

fn explanation(formula: &Formula, inputs: &[Literal], values: &[i128]) -> Vec<String> {
    let mut lines = vec![format!("The pattern gives {}:", formula.meaning())];
    lines.extend(formula.mathematics().lines().map(|line| format!("  {line}")));
    let parts: Option<Vec<_>> =
        inputs.iter().zip(values).map(|(input, &value)| Some((input.clone(), value.try_into().ok()?))).collect();
    lines.extend(parts.filter(|_| formula.quantity == Quantity::Grundy).iter().flat_map(|parts| nim_sum_lines(parts)));
    lines
}
