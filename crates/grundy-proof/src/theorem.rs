//! What has been proved about a game, and what follows for sums of its positions.

use std::rc::Rc;

use grundy_core::{Budget, Destination, Literal, Outcome, Result, WinningMove};

use crate::automata::{Automata, Number, out_of_reach};
use crate::checker::{Truth, many};
use crate::single::{Aim, Single, parts_in};
use crate::translate::{Arrangement, Gathering, Model};

/// Unless all moves are asked for, the list is cut once its positions hold about this many heaps.
const MOST_ITEMS: usize = 1 << 20;

/// The value or the outcome of every position that valid inputs lead to, proved from the rules.
#[derive(Clone)]
pub struct Theorem {
    pub(crate) model: Rc<Model>,
    pub(crate) basis: Basis,
    /// On how many positions its moves were held against the interpreter's.
    pub(crate) audited: usize,
}

#[derive(Clone)]
pub(crate) enum Basis {
    /// An induction over positions of a fixed shape, or over single heaps that add up by XOR.
    Single(Single),
    /// An induction over any number of heaps.
    Many(Rc<many::Proof>),
}

/// A heap, or a whole position of fixed shape, with its part of a sum and its place in that part.
struct Piece<'a> {
    position: &'a Literal,
    part: usize,
    place: usize,
}

impl Theorem {
    /// Whether it gives Grundy values, and so serves sums.
    pub fn has_values(&self) -> bool {
        match &self.basis {
            Basis::Single(single) => single.has_values(),
            Basis::Many(proof) => proof.has_values,
        }
    }

    pub(crate) fn automata<'a>(&self, budget: &'a Budget) -> Automata<'a> {
        match &self.basis {
            Basis::Single(single) => single.automata(budget),
            Basis::Many(proof) => Automata { numeration: proof.arena.numeration, budget },
        }
    }

    /// How a move leaves the heaps, if one position holds any number of them.
    pub(crate) fn arrangement(&self) -> Option<Arrangement> {
        self.model.heaps.as_ref().and_then(|heaps: &Gathering| heaps.arrangement)
    }

    fn pieces<'a>(&self, parts: &'a [Literal]) -> Option<Vec<Piece<'a>>> {
        let mut pieces = Vec::new();
        for (part, position) in parts.iter().enumerate() {
            let positions = match (position, self.arrangement()) {
                (Literal::Tuple(heaps), Some(_)) => &heaps[..],
                (_, Some(_)) => return None,
                (_, None) => std::slice::from_ref(position),
            };
            pieces.extend(positions.iter().enumerate().map(|(place, position)| Piece { position, part, place }));
        }
        // Folds are of one position's heaps, unless the heaps are the parts.
        let are_mixed = matches!(self.basis, Basis::Many(_)) && self.arrangement().is_some() && parts.len() != 1;
        (!are_mixed).then_some(pieces)
    }

    /// What a sum of positions is worth, if the theorem says. A sum that offers `WIN` has no value.
    pub fn truth(&self, parts: &[Literal], budget: &Budget) -> Result<Option<Truth>> {
        let Some(pieces) = self.pieces(parts) else { return Ok(None) };
        let single = match &self.basis {
            Basis::Single(single) => single,
            Basis::Many(proof) => {
                let Some(heaps) = naturals(&pieces) else { return Ok(None) };
                let automata = self.automata(budget);
                let folds = heaps
                    .iter()
                    .try_fold(proof.folds.nothing(), |rest, heap| proof.folds.add(automata, &rest, heap))?;
                return proof.truth(automata, &folds);
            }
        };
        let truths =
            pieces.iter().map(|piece| single.truth(piece.position, budget)).collect::<Result<Option<Vec<_>>>>()?;
        Ok(match truths {
            Some(truths) if single.has_values() => {
                let total = truths.into_iter().try_fold(Number::ZERO, |total, truth| Some(total ^ truth.value?));
                Some(total.map_or(Truth::of_outcome(Outcome::Next), Truth::of_value))
            }
            Some(mut truths) if truths.len() == 1 => truths.pop(),
            _ => None,
        })
    }

    /// At most `limit` distinct winning moves in a sum that the theorem covers, and whether they are all.
    /// If play can go round, the first makes progress.
    pub fn winning_moves(&self, parts: &[Literal], limit: usize, budget: &Budget) -> Result<(Vec<WinningMove>, bool)> {
        if self.arrangement() == Some(Arrangement::Unknown) {
            return Ok((Vec::new(), false));
        }
        self.moves(parts, true, limit, budget)
    }

    /// The winning moves, or all moves.
    pub(crate) fn moves(
        &self,
        parts: &[Literal],
        only_winning: bool,
        limit: usize,
        budget: &Budget,
    ) -> Result<(Vec<WinningMove>, bool)> {
        let uncovered = || out_of_reach("the proof doesn't cover this position");
        let pieces = self.pieces(parts).ok_or_else(uncovered)?;
        let mut options = match &self.basis {
            Basis::Single(single) => single_options(single, &pieces, only_winning, budget)?,
            Basis::Many(proof) => {
                self.heap_options(proof, naturals(&pieces).ok_or_else(uncovered)?, only_winning, budget)?
            }
        };
        let (mut moves, mut seen, mut is_all) = (Vec::new(), foldhash::HashSet::default(), true);
        let longest = parts.iter().map(|part| part.items().map_or(0, <[_]>::len)).fold(1, usize::max);
        let limit = if limit == usize::MAX { limit } else { limit.min(MOST_ITEMS.div_ceil(longest)) };
        for (at, piece) in pieces.iter().enumerate() {
            if moves.len() > limit {
                break;
            }
            // A sum may come in both orders.
            let (found, found_all) = options(at, limit.saturating_add(1).saturating_mul(2))?;
            is_all &= found_all;
            for to in found {
                budget.spend(grundy_core::Work(50) * parts[piece.part].items().map_or(0, <[_]>::len) as u64)?;
                let to = self.placed(&parts[piece.part], piece.place, to);
                let mut unordered = to.parts().to_vec();
                unordered.sort();
                if !only_winning || seen.insert((piece.part, std::mem::discriminant(&to), unordered)) {
                    moves.push(WinningMove::towards(piece.part, to));
                }
            }
        }
        is_all &= moves.len() <= limit;
        moves.truncate(limit);
        Ok((moves, is_all))
    }

    /// What a part becomes when its piece at `place` goes `to` somewhere.
    fn placed(&self, part: &Literal, place: usize, to: Destination) -> Destination {
        let (Some(arrangement), Some(heaps), Destination::Parts(new)) = (self.arrangement(), part.items(), &to) else {
            return to;
        };
        let mut heaps = [&heaps[..place], new, &heaps[place + 1..]].concat();
        match arrangement {
            Arrangement::InPlace => {}
            Arrangement::Descending => heaps.sort_by(|a, b| b.cmp(a)),
            Arrangement::Ascending | Arrangement::Unknown => heaps.sort(),
        }
        Destination::Parts(vec![Literal::Tuple(heaps)])
    }

    fn heap_options<'a>(
        &'a self,
        proof: &'a many::Proof,
        heaps: Vec<Number>,
        only_winning: bool,
        budget: &'a Budget,
    ) -> Result<Options<'a>> {
        let (automata, folds) = (self.automata(budget), &proof.folds);
        let mut later = vec![folds.nothing()];
        for heap in heaps.iter().rev() {
            later.push(folds.add(automata, &later[later.len() - 1], heap)?);
        }
        let mut earlier = folds.nothing();
        Ok(Box::new(move |at, limit| {
            let rest = folds.join(automata, &earlier, &later[heaps.len() - 1 - at])?;
            earlier = folds.add(automata, &earlier, &heaps[at])?;
            let offers_win = automata.contains(&proof.arena.wins, &[(0, heaps[at].clone())].into())?;
            let mut found = Vec::from_iter(offers_win.then_some(Destination::Win));
            for kind in &proof.arena.moves {
                let set = proof.moves(automata, kind, &heaps[at], &rest, only_winning.then_some(&Number::ZERO))?;
                found.extend(
                    parts_in(automata, &self.model.position, &set, kind, limit)?.into_iter().map(Destination::Parts),
                );
            }
            let is_all = found.len() < limit;
            Ok((found, is_all))
        }))
    }

    /// The range of each number of the inputs between two corners of a box, if they all have the theorem's layout.
    fn ranges(&self, low: &Literal, high: &Literal) -> Option<Vec<[Number; 2]>> {
        let is_plain = self.model.heaps.is_none() && self.model.input.has_only_numbers();
        let (low, high) = (self.model.input.encode(low)?, self.model.input.encode(high)?);
        is_plain.then(|| low.into_values().zip(high.into_values()).map(Into::into).collect())
    }

    /// Whether it covers the valid inputs between two corners of a box.
    pub fn spans(&self, low: &Literal, high: &Literal) -> bool {
        self.ranges(low, high).is_some()
    }

    /// How many of those have each worth; by Grundy value if `most_values` says how many different ones there may be.
    /// Gives `None` if they can't be counted.
    pub fn tally(
        &self,
        low: &Literal,
        high: &Literal,
        most_values: Option<usize>,
        budget: &Budget,
    ) -> Result<Option<Vec<(Truth, Number)>>> {
        match (&self.basis, self.ranges(low, high)) {
            (Basis::Single(single), Some(ranges)) => single.tally(&ranges, most_values, budget),
            _ => Ok(None),
        }
    }
}

/// Lists at most so many options of each piece in turn, and says whether they are all.
type Options<'a> = Box<dyn FnMut(usize, usize) -> Result<(Vec<Destination>, bool)> + 'a>;

fn single_options<'a>(
    single: &'a Single,
    pieces: &'a [Piece],
    only_winning: bool,
    budget: &'a Budget,
) -> Result<Options<'a>> {
    let value = |piece: &Piece| Ok(single.truth(piece.position, budget)?.and_then(|truth| truth.value));
    let values: Vec<Option<Number>> = pieces.iter().map(value).collect::<Result<_>>()?;
    let total = values.iter().flatten().fold(Number::ZERO, |total, value| total ^ value);
    let valueless = values.iter().filter(|value| value.is_none()).count();
    Ok(Box::new(move |at, limit| {
        // While another piece offers `WIN`, only `WIN` wins.
        let aim = match (&values[at], valueless) {
            _ if !only_winning => Aim::Any,
            _ if !single.has_values() => Aim::Loss,
            (Some(own), 0) => Aim::Value(&total ^ own),
            (None, 1) => Aim::Value(total.clone()),
            (None, _) => return Ok((vec![Destination::Win], true)),
            (Some(_), _) => return Ok((Vec::new(), true)),
        };
        single.options(pieces[at].position, &aim, limit, budget)
    }))
}

fn naturals(pieces: &[Piece]) -> Option<Vec<Number>> {
    pieces.iter().map(|piece| piece.position.to_big().filter(|heap| *heap >= Number::ZERO)).collect()
}
