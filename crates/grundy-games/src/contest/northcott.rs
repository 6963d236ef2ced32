//! Northcott's game: slide your piece along its row without reaching or passing the other piece.

use grundy_core::{Budget, Error, Literal, Outcome, Question, Result, Side, Solution, Source, WinningMove};
use serde::Serialize;

use crate::answer::Answer;
use crate::contest::input;
use crate::input::literals::{fields, pairs, word, word_setting};
use crate::moves::{self, Counting};
use crate::size::Size;
use crate::theorem::{Theorem, covers, listed};
use crate::{Entry, Judge, Settings, sides};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(pairs),
    solve: Some(answer),
    judge: Some(Judge { format: "tests up to the end, each `n m` and n rows `black white`", run: judge }),
    ..Entry::new("northcott", "Slide pieces along rows, towards or away from each other", "4,5 1,3 1,2", RULES)
};

const RULES: &str = include_str!("northcott.py");

const THEOREM: Theorem = Theorem {
    name: "the reduction to Nim on the gaps",
    statement: "The game is Nim on the gaps between the pieces: a retreat is undone by advancing as far.",
};

/// A slide of the mover's piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The index of the row.
    pub row: usize,
    /// The column to slide to, from 1.
    pub to: u64,
    /// Whether it narrows the gap. A retreat keeps the win, but retreats alone can go on for ever.
    pub advances: bool,
}

/// Solves a board in O(n). Each row holds the columns, from 1 to `width`, of the mover's piece and then the
/// opponent's. It lists every winning move, those that advance first; a won board always has one of those.
/// Fails if a piece is off the board or two share a cell.
pub fn solve(rows: &[(u64, u64)], width: u64) -> Result<Answer<Move>> {
    if let Some(row) = rows.iter().find(|&&(own, other)| own == other || own.min(other) < 1 || own.max(other) > width) {
        return Err(Error::input(format!("the row {row:?} must hold two different columns from 1 to {width}")));
    }
    let total = u64::xor_of(rows.iter().copied().map(gap));
    let slides = rows.iter().enumerate().filter(|_| total != 0).filter_map(|(row, &(own, other))| {
        let wanted = gap((own, other)) ^ total;
        let to = if own < other { (other - 1).checked_sub(wanted)? } else { (other + 1).checked_add(wanted)? };
        (1..=width).contains(&to).then_some(Move { row, to, advances: wanted < gap((own, other)) })
    });
    let moves = slides.clone().filter(|slide| slide.advances).chain(slides.filter(|slide| !slide.advances));
    Ok(Answer::new(Outcome::for_mover(total != 0), moves, usize::MAX))
}

fn gap((own, other): (u64, u64)) -> u64 {
    own.abs_diff(other) - 1
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let width = word_setting(settings, "WIDTH", 8)?;
    let read = |input| {
        let [black, white] = fields(input, "the columns of a row's black and white pieces, such as 4,7")?;
        Ok((word(black, "a column")?, word(white, "a column")?))
    };
    let rows: Vec<(u64, u64)> = question.inputs.iter().map(read).collect::<Result<_>>()?;
    let black = solve(&rows, width).map_err(|error| error.with_note("--set WIDTH=N gives the rows N cells"))?;
    if !covers(question) {
        return Ok(None);
    }
    let white = solve(&rows.iter().map(|&(black, white)| (white, black)).collect::<Vec<_>>(), width)?;
    let wins = |_| black.outcome == Outcome::Next;
    let mut solution = sides::solution(&THEOREM, question, wins, || {
        let gaps = rows.iter().copied().map(gap);
        vec![format!("The gaps give {} = {}.", listed(gaps.clone(), " ^ "), u64::xor_of(gaps))]
    });
    let winning = sides::starters(question).into_iter().flat_map(|side| {
        let answer = if side == Side::Left { &black } else { &white };
        answer.winning_moves.iter().map(move |&slide| (side, slide))
    });
    moves::list(&mut solution, winning, Counting::Cheap, question, budget, |(side, Move { row, to, advances })| {
        let (black, white) = rows[row];
        let (piece, after) = if side == Side::Left { ("black", [to, white]) } else { ("white", [black, to]) };
        let words = format!("{} the {piece} piece to column {to}", if advances { "advance" } else { "retreat" });
        WinningMove::new(row, vec![Literal::tuple(after)]).by(side).described(words)
    })?;
    Ok(Some(solution))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    input::judge(source, budget, |input, output| {
        while !input.is_finished() {
            let (rows, width) = (input.count("the number of rows", 0)?, input.number("the number of columns")?);
            let mut total = 0;
            for _ in 0..rows {
                let black = input.within("the black piece's column", 1..=width)?;
                let white = input.within("the white piece's column", 1..=width)?;
                if black == white {
                    return Err(input.error("the two pieces of a row can't share a cell"));
                }
                total ^= gap((black, white));
            }
            output.push_str(if total == 0 { "BAD LUCK!\n" } else { "I WIN!\n" });
        }
        Ok(())
    })
}
