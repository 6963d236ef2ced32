//! Proving that all large heaps have the same moves, by running `moves` on an unknown heap.
//!
//! The heap is `cycle * t + residue` for an unknown large `t`, and is run once for each residue. Each
//! comparison is decided as for all large `t`, and raises the least `t` that the result covers. A loop whose
//! length grows with the heap is run once for an unknown turn. Anything else gives up, which proves nothing.

mod evaluate;
mod line;
mod run;

use std::cell::RefCell;
use std::rc::Rc;

use grundy_core::{Budget, Regularity};
use num_integer::Integer;

use crate::{Interpreter, Value};
use line::Line;

/// The longest cycle of moves that is tried.
const MAX_CYCLE: i128 = 5040;
/// The most expressions that are evaluated, over all residues.
const MAX_STEPS: u32 = 1_000_000;
/// The deepest nesting of expressions and calls.
const MAX_DEPTH: u32 = 60;

/// What is known of a value.
#[derive(Clone)]
enum Term {
    /// The same for every heap.
    Known(Value),
    /// An integer that is not.
    Line(Line),
    Sum(Vec<Term>),
    List(Rc<RefCell<Vec<Term>>>),
    /// A range with a step of 1.
    Range(Line, Line),
    /// The options that the turns of a long loop give, which are known to be regular.
    Options,
}

/// Why the run stopped.
enum Stop {
    /// The cycle must be this many times as long.
    Refine(i128),
    Unknown,
}

type Step<T> = Result<T, Stop>;

/// A run for one residue.
struct Analysis<'a> {
    interpreter: &'a Interpreter,
    heap: Line,
    /// The least `t` for which every decision so far holds.
    least: i128,
    /// The first and the last index of the unknown turn, while a long loop is open.
    turn: Option<(Line, Line)>,
    /// The largest fixed heap or bound on a part, and the most that a move takes.
    largest: i128,
    reach: i128,
    splits: bool,
    steps: u32,
    depth: u32,
}

impl Interpreter {
    /// The regularity of a function from one heap to its options, if it can be proved.
    pub fn regularity(&self, moves: &Value, budget: &Budget) -> Option<Regularity> {
        if self.program().globals.iter().any(|global| global.rebound_by_function) {
            return None;
        }
        self.begin(budget).ok()?;
        let mut cycle = 1;
        loop {
            match self.within_steps(MAX_STEPS.into(), || self.regularity_in(moves, cycle)).0 {
                Ok(regularity) => return Some(regularity),
                Err(Stop::Refine(times)) if times <= MAX_CYCLE / cycle => cycle *= times,
                Err(_) => return None,
            }
        }
    }

    fn regularity_in(&self, moves: &Value, cycle: i128) -> Step<Regularity> {
        let heap = Line { slope: cycle, ..Line::default() };
        let mut run = Analysis {
            interpreter: self,
            heap,
            least: 0,
            turn: None,
            largest: 0,
            reach: 0,
            splits: false,
            steps: 0,
            depth: 0,
        };
        for offset in 0..cycle {
            run.heap.offset = offset;
            let options = run.call(moves, vec![Term::Line(run.heap)], true)?;
            if !matches!(options, Term::Known(Value::None)) {
                run.items(&options)?.iter().try_for_each(|option| run.option(option))?;
            }
        }
        let narrow = |number: i128| u64::try_from(number).map_err(|_| Stop::Unknown);
        let from = run.least.saturating_mul(cycle).max(run.largest + 1).max(run.reach);
        Ok(Regularity { from: narrow(from)?, cycle: narrow(cycle)?, reach: narrow(run.reach)?, splits: run.splits })
    }
}

fn require(holds: bool) -> Step<()> {
    holds.then_some(()).ok_or(Stop::Unknown)
}

impl Analysis<'_> {
    /// Checks that an option has one of the forms that [`Regularity`] allows.
    fn option(&mut self, option: &Term) -> Step<()> {
        let parts = match option {
            Term::Options => return Ok(()),
            Term::Sum(parts) => parts.iter().map(Line::of_heap).collect::<Step<Vec<_>>>()?,
            _ => vec![Line::of_heap(option)?],
        };
        self.splits |= parts.len() > 1;
        let (fixed, varying): (Vec<Line>, Vec<Line>) = parts.iter().partition(|part| part.is_fixed());
        fixed.iter().try_for_each(|part| self.bound(part.offset))?;
        match varying[..] {
            [] => Ok(()),
            [rest] => self.taken(rest).and_then(|taken| require(taken > 0)),
            [a, b] if fixed.is_empty() => self.split(a, b),
            _ => Err(Stop::Unknown),
        }
    }

    /// Records a fixed heap, or the least size of a part.
    fn bound(&mut self, heap: i128) -> Step<()> {
        self.largest = self.largest.max(heap);
        require(heap >= 0)
    }

    /// Records how many tokens are gone when `rest` are left.
    fn taken(&mut self, rest: Line) -> Step<i128> {
        let taken = self.heap.minus(rest)?;
        self.reach = self.reach.max(taken.offset);
        require(taken.is_fixed() && taken.offset >= 0).map(|()| taken.offset)
    }

    /// Checks that the turns give every split of `a + b` into parts that are not too small.
    fn split(&mut self, a: Line, b: Line) -> Step<()> {
        let ((first, last), total) = (self.turn.ok_or(Stop::Unknown)?, a.plus(b)?);
        let (taken, rising) = (self.taken(total)?, if a.per_turn == 1 { a } else { b });
        require(rising.per_turn == 1)?;
        let ends = [rising.at(first)?, total.minus(rising.at(last)?)?];
        let [small, far] = if ends[0].is_fixed() { ends } else { [ends[1], ends[0]] };
        require(small.is_fixed() && small.offset + taken > 0)?;
        self.bound(small.offset)?;
        if far.is_fixed() {
            return require(far.offset + taken > 0).and_then(|()| self.bound(far.offset));
        }
        // The turns stop near the middle. They must reach it, and any past it repeat earlier ones.
        let past_middle = total.minus(far.times(2)?)?;
        require(past_middle.is_fixed() && past_middle.offset >= -1)?;
        self.sign(far.minus(small)?).and_then(|sign| require(sign.is_gt()))
    }

    /// The sign of a number for all large heaps, and all turns.
    fn sign(&mut self, line: Line) -> Step<std::cmp::Ordering> {
        if line.per_turn != 0 {
            let (first, last) = self.turn.ok_or(Stop::Unknown)?;
            let sign = self.sign(line.at(first)?)?;
            return require(sign == self.sign(line.at(last)?)?).map(|()| sign);
        }
        if line.slope == 0 {
            return Ok(line.offset.cmp(&0));
        }
        self.least = self.least.max(Integer::div_floor(&-line.offset, &line.slope) + 1);
        Ok(line.slope.cmp(&0))
    }
}
