//! The reasoning behind a searched answer: Nim heaps, their XOR, and a line of best play.

use super::Solver;
use super::mex::PartValue;
use super::walker::uncapped;
use crate::solution::PARTS_SHOWN;
use crate::text::shortened;
use crate::{Destination, Key, Outcome, Result, Side, Worth, key, nim_sum_lines};

/// The most moves of a line that are shown.
const LINE_LENGTH: usize = 20;

impl Solver {
    pub(super) fn explain(&mut self, parts: &[Key], verdict: &Worth) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        if verdict.grundy().is_some() {
            let mut values = Vec::new();
            for part in parts {
                if let PartValue::Value(value) = uncapped(self.part_value(part))? {
                    values.push((key::unpack(part), value.into()));
                }
            }
            lines = nim_sum_lines(&values);
        } else if let Some(reason) = self.why_no_value(parts) {
            lines.push(reason.into());
        }
        for &starter in self.starters() {
            let who = if self.features.partisan { format!(" with {starter} starting") } else { String::new() };
            lines.push(format!("A line of best play{who}:"));
            lines.extend(self.line_of_play(parts, starter)?.into_iter().map(|line| format!("  {line}")));
        }
        Ok(lines)
    }

    fn why_no_value(&self, parts: &[Key]) -> Option<&'static str> {
        let has = |worth| parts.iter().any(|part| self.known_value(part) == Some(worth));
        Some(match self.features {
            features if features.scoring => "Moves score points, so the whole game was searched for the best total.",
            features if features.misere => {
                "Misère sums are not the XOR of their parts, so the game was searched whole."
            }
            _ if has(PartValue::OffersWin) => "A part offers WIN, so it has no Grundy value.",
            _ if self.repeats => {
                "Positions repeat, so the game was solved backwards from its ends; endless play is a draw."
            }
            _ if has(PartValue::Undefined) => "Play can repeat or end in a draw, so there is no Grundy value.",
            _ => return None,
        })
    }

    /// The opening of a game between two perfect players, one line of text a move, and how it ends.
    pub fn line_of_play(&mut self, parts: &[Key], starter: Side) -> Result<Vec<String>> {
        let names = match (self.features.partisan, starter) {
            (false, _) => ["First", "Second"],
            (true, Side::Left) => ["Left", "Right"],
            (true, Side::Right) => ["Right", "Left"],
        };
        let verdict = uncapped(self.verdict_for(parts, starter, super::Want::Outcome))?;
        let result = match (verdict.outcome(), verdict.score()) {
            (Outcome::Draw, _) => "it is a draw".into(),
            (outcome, Some(score)) => {
                format!("{} wins by {}", names[usize::from(outcome != Outcome::Next)], score.unsigned_abs())
            }
            (outcome, None) => format!("{} wins", names[usize::from(outcome != Outcome::Next)]),
        };
        let (mut parts, mut mover, mut lines, mut is_small) = (parts.to_vec(), starter, Vec::new(), true);
        for turn in 0..LINE_LENGTH {
            let name = names[turn % 2];
            let Some(chosen) = self.next_move(&parts, mover, &mut is_small)? else {
                lines.push(format!("{name} has no move: {result}."));
                return Ok(lines);
            };
            let (from, to) = (shortened(key::unpack(&parts[chosen.part]), 40), shortened(chosen.destination(), 60));
            let points = chosen.points.map(|points| format!(", scoring {points}")).unwrap_or_default();
            let mut line = format!("{:>2}. {name:<6}  {from} -> {to}{points}", turn + 1);
            let Some(after) = chosen.apply(&parts) else {
                lines.extend([line, format!("That ends the game: {result}.")]);
                return Ok(lines);
            };
            if parts.len() > 1 {
                line += &format!(", leaving {}", shortened(self.in_play(&after)?, 60));
            }
            lines.push(line);
            (parts, mover) = (after, mover.opponent());
        }
        lines.push(format!("... and so on: {result}."));
        Ok(lines)
    }

    /// The first few of the parts in which someone can still move.
    fn in_play(&mut self, parts: &[Key]) -> Result<Destination> {
        let mut live = Vec::new();
        for part in parts {
            let alone = std::slice::from_ref(part);
            if !self.moves(alone, Side::Left)?.is_empty() || !self.moves(alone, Side::Right)?.is_empty() {
                live.push(key::unpack(part));
            }
            if live.len() == PARTS_SHOWN {
                break;
            }
        }
        Ok(Destination::Parts(live))
    }
}
