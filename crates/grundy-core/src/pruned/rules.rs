//! The pruned search of positions whose keys are their literals, as the race starts it.

use super::Memory;
use super::lister::{Host, Lister, sums};
use super::root::{Piece, Sum, solve_by};
use super::search::{Patience, Search, Tuning};
use crate::{Budget, Key, Options, Question, Result, Solution, WinningMove, key};

/// Solves a sum of positions in normal impartial play, or gives `None` if the full search should:
/// because the game is [unsuited](super::Stop::Unsuited), or because pruning turns out to save little.
/// It goes on from `memory`, and leaves there what it has found.
pub fn solve_rules(
    host: &mut dyn Host,
    parts: &[Key],
    question: &Question,
    memory: &mut Option<Memory>,
    budget: &Budget,
) -> Result<Option<Solution>> {
    solve_tuned(host, parts, question, (Tuning::new(budget), Patience::WhilePruning), memory, budget)
}

pub(super) fn solve_tuned(
    host: &mut dyn Host,
    parts: &[Key],
    question: &Question,
    (tuning, patience): (Tuning, Patience),
    memory: &mut Option<Memory>,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let mut game = Lister::new(host, budget);
    let (mut pieces, mut destinations) = (Vec::new(), Vec::new());
    let (mut reservation, mut bytes) = (budget.reserve_nothing(), 0);
    for part in parts {
        if !game.list(part, budget)? {
            return Ok(None);
        }
        // Each option is held twice, in vectors that take up to 16 words for a word of its records.
        bytes += game.options.words().len() as u128 * 128;
        reservation.resize(bytes, budget)?;
        let options = distinct_options(&game.options);
        let mut sum = |parts: &[Key]| -> Result<Sum> {
            let canonical = |part: &Key| Ok(game.host.rules().canonical(part, budget)?.unwrap_or_else(|| part.clone()));
            Ok(Sum { parts: parts.iter().map(canonical).collect::<Result<_>>()?, heap: 0 })
        };
        pieces.push(Piece {
            label: key::unpack(part),
            position: sum(std::slice::from_ref(part))?,
            options: options.iter().map(|option| sum(option)).collect::<Result<_>>()?,
        });
        destinations.push(options);
    }
    let name = |part: usize, option: usize| {
        WinningMove::new(part, destinations[part][option].iter().map(|part| key::unpack(part)).collect())
    };
    let labels = pieces.iter().map(|piece| piece.label.clone()).collect();
    let kept = memory.take().map_or_else(|| Memory::new(tuning.table_bytes, budget), Ok)?;
    let memory = memory.insert(kept);
    memory.set_budget(budget);
    let solution = solve_by(Search::new(game, memory, tuning, patience, budget), &pieces, &name, question)?;
    Ok(solution.map(|solution| Solution { parts: labels, ..solution }))
}

/// The options in the rules' order, without those that repeat an earlier one's parts in any order.
fn distinct_options(options: &Options) -> Vec<Vec<Key>> {
    let mut listed = hashbrown::HashSet::new();
    let mut distinct: Vec<Vec<Key>> = sums(options).map(|parts| parts.map(Key::from_slice).collect()).collect();
    distinct.retain(|parts| {
        let mut sorted = parts.clone();
        sorted.sort_unstable();
        listed.insert(sorted)
    });
    distinct
}
