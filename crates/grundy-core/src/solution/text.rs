//! A solution as people read it.

use std::fmt::{self, Display, Formatter};

use super::{Solution, WinningMove};
use crate::Outcome;
use crate::text::{counted, grouped, shortened};

/// The widest that a position is printed; the JSON has it whole.
const WIDTH: usize = 100;
/// The same for a partisan value.
const VALUE_WIDTH: usize = 2000;

/// The most winning moves that are printed, unless all are asked for.
const MOVES_SHOWN: usize = 24;

/// The alternate form, `{:#}`, prints every move that is listed. Warnings are left to the caller, which may want
/// them on another stream.
impl Display for Solution {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} ({}).", self.headline(), self.outcome)?;
        if let Some(grundy) = &self.grundy {
            writeln!(out, "Grundy value: {grundy}")?;
        }
        if let Some(value) = &self.value {
            writeln!(out, "Value: {}", shortened(value, VALUE_WIDTH))?;
            if value.len() > VALUE_WIDTH {
                writeln!(out, "  (of {}; the JSON has it whole)", counted(value.len(), "character"))?;
            }
        }
        if let Some(score) = &self.score {
            writeln!(out, "Score: {score} (the starter's total less the opponent's)")?;
        }
        self.write_moves(out)?;
        if !self.explanation.is_empty() {
            writeln!(out, "\n{}\n", self.explanation.join("\n"))?;
        }
        writeln!(out, "Evidence: {}.", self.evidence)
    }
}

impl Solution {
    /// Who wins, in words.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        match (self.outcome, self.first) {
            (Outcome::Next, None) => "The first player wins".into(),
            (Outcome::Previous, None) => "The second player wins".into(),
            (Outcome::Next, Some(first)) => format!("{first}, moving first, wins"),
            (Outcome::Previous, Some(first)) => format!("{first}, moving first, loses"),
            (Outcome::Draw, Some(first)) => format!("{first}, moving first, draws"),
            (Outcome::Draw, None) if self.winning_moves.is_empty() => "Best play can end in a draw".into(),
            (Outcome::Draw, None) => "One side wins by starting, and the other draws".into(),
            (Outcome::Left, _) => "Left wins, whoever starts".into(),
            (Outcome::Right, _) => "Right wins, whoever starts".into(),
        }
    }

    fn write_moves(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let listed = self.winning_moves.len();
        let shown = if out.alternate() { listed } else { listed.min(MOVES_SHOWN) };
        let known = self.winning_move_count.or(self.winning_moves_complete.then_some(listed as u64));
        let moves = counted(known.unwrap_or(listed as u64), "winning move");
        match (listed, known) {
            (0, _) if self.winning_moves_complete => {}
            (0, _) => writeln!(out, "No winning move was worked out.")?,
            (_, Some(count)) if count == shown as u64 => writeln!(out, "{moves}:")?,
            (_, Some(_)) => writeln!(out, "{moves}; the first {} (--all-moves lists them all):", grouped(shown))?,
            (_, None) if shown == listed => writeln!(out, "At least {moves}:")?,
            (_, None) => writeln!(out, "At least {moves}; the first {shown} (--all-moves lists them all):")?,
        }
        self.winning_moves[..shown].iter().try_for_each(|found| writeln!(out, "  {}", self.describe(found)))
    }

    fn describe(&self, found: &WinningMove) -> String {
        let side = found.side.map(|side| format!("{side}: ")).unwrap_or_default();
        let part = if self.parts.len() > 1 { format!("part {}: ", found.part) } else { String::new() };
        let from = self.parts.get(found.part).map(|from| format!("{from} ")).unwrap_or_default();
        let to = found.to.to_string();
        match &found.description {
            Some(words) if from.len() + to.len() > WIDTH => format!("{side}{part}{words}"),
            Some(words) => format!("{side}{part}{from}-> {to}  ({words})"),
            None if from.len() + to.len() > WIDTH => format!("{side}{part}-> {}", shortened(to, 10 * WIDTH)),
            None => format!("{side}{part}{from}-> {to}"),
        }
    }
}
