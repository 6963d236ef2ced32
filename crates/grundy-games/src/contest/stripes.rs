//! Stripes: cover a run of free cells, of one of a few lengths. It is the code with a 7 in the place of each length.

use grundy_core::text::grouped;
use grundy_core::{Budget, Destination, Error, Nimber, Question, Result, Source};
use grundy_heaps::{Code, HeapValues};

use crate::answer::{Answer, HeapMove};
use crate::contest::input;
use crate::input::literals::{spread, word_setting};
use crate::size::narrow;
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(spread),
    code: Some(|settings| digits(&lengths(settings).ok()?)),
    // The code answers; this only refuses lengths that make no sense.
    solve: Some(|_, settings, _| lengths(settings).map(|_| None)),
    judge: Some(Judge { format: "three lengths, m, and m rows", run: judge }),
    ..Entry::new("stripes", "Cover A, B or C neighbouring cells of a row", "12 --set A=2 --set B=3 --set C=7", RULES)
};

const RULES: &str = include_str!("stripes.py");

/// The longest stripe that a code can spell.
const MAX_LENGTH: u64 = 100_000;

/// Solves a sum of `rows` when a stripe has one of these `lengths`. A move is given as the runs that it leaves.
///
/// It takes O(p²) at worst for rows of up to p cells, and less once a period is proved. Fails if a length is 0,
/// or fits a row and passes 100,000; and if a row is out of reach of both a table and a proved period.
pub fn solve(rows: &[u64], lengths: &[u64], budget: &Budget) -> Result<Answer<HeapMove>> {
    let question = Question { inputs: rows.iter().map(|&row| row.into()).collect(), ..Question::default() };
    let (code, longest) = (code(rows, lengths)?, rows.iter().copied().fold(0, u64::max));
    let solution = HeapValues::up_to(&code, &longest.into(), budget)?.solve(&code, &question, budget)?;
    let moves = solution.winning_moves.iter().map(|found| {
        let runs = if let Destination::Parts(runs) = &found.to { runs.as_slice() } else { &[] };
        let to = if runs.is_empty() { vec![0] } else { runs.iter().filter_map(|run| run.to_int()).collect() };
        HeapMove { heap: found.part, to }
    });
    Ok(Answer {
        outcome: solution.outcome,
        grundy: solution.grundy.as_ref().map(|value| Nimber(narrow(value))),
        winning_moves: moves.collect(),
        winning_moves_complete: solution.winning_moves_complete,
    })
}

fn check_lengths(lengths: &[u64]) -> Result<()> {
    if lengths.contains(&0) { Err(Error::input("a stripe must cover at least 1 cell")) } else { Ok(()) }
}

fn lengths(settings: &Settings) -> Result<[u64; 3]> {
    let lengths = [word_setting(settings, "A", 1)?, word_setting(settings, "B", 5)?, word_setting(settings, "C", 1)?];
    check_lengths(&lengths).map(|()| lengths)
}

/// The code for these positive lengths, unless one is too long.
fn digits(lengths: &[u64]) -> Option<String> {
    let longest = lengths.iter().copied().fold(1, u64::max);
    let places = (1..=longest).map(|place| if lengths.contains(&place) { '7' } else { '0' });
    (longest <= MAX_LENGTH).then(|| "0.".chars().chain(places).collect())
}

/// The code for the lengths that fit some row.
fn code(rows: &[u64], lengths: &[u64]) -> Result<Code> {
    check_lengths(lengths)?;
    let longest = rows.iter().max();
    let fitting: Vec<u64> = lengths.iter().copied().filter(|length| Some(length) <= longest).collect();
    let too_long = || Error::input(format!("a stripe may cover at most {} cells", grouped(MAX_LENGTH)));
    Code::parse(&Source::new("code", &digits(&fitting).ok_or_else(too_long)?))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    input::judge(source, budget, |input, output| {
        let lengths: Vec<u64> =
            (0..3).map(|_| input.within("the length of a stripe", 1..=u64::MAX)).collect::<Result<_>>()?;
        let count = input.count("the number of rows", 0)?;
        let rows: Vec<u64> = (0..count).map(|_| input.number("the length of a row")).collect::<Result<_>>()?;
        input.end()?;
        let code = code(&rows, &lengths).map_err(|error| error.at(source, 0..0))?;
        let values = HeapValues::up_to(&code, &rows.iter().copied().fold(0, u64::max).into(), budget)?;
        output.extend(rows.iter().map(|&row| if values.value(row) == 0 { "2\n" } else { "1\n" }));
        Ok(())
    })
}
