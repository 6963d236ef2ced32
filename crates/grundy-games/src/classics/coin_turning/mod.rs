//! Coin turning in two dimensions (Turning Corners): turn over the four corners of a rectangle, whose corner
//! with the largest coordinates must go from heads to tails.

mod field;

use grundy_core::{Budget, Error, Literal, Nimber, Question, Result, Solution};
use serde::Serialize;

use crate::answer::{Answer, MOVE_LIMIT};
use crate::input::literals::{fields, pairs, word};
use crate::moves::Counting;
use crate::sum::{self, Part};
use crate::theorem::Theorem;
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(pairs),
    solve: Some(answer),
    ..Entry::new("coin-turning", "Turn the coins at a rectangle's corners: nim multiplication", "2,3 4,4", RULES)
};

const RULES: &str = include_str!("rules.py");

const THEOREM: Theorem = Theorem {
    name: "the definition of nim multiplication",
    statement: "Each head is a game of its own, and one at (x, y) is worth the nim product of x and y.",
};

/// A head with a coordinate this small has all its winning moves listed, at one division for each smaller one.
const LISTED_SIDE: u64 = 256;

/// A rectangle whose corners are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The index of the head at its largest corner.
    pub head: usize,
    /// The opposite corner.
    pub corner: (u64, u64),
}

/// The nim product, under which the nimbers below 2⁶⁴ are a field. It takes at most 256 look-ups.
pub fn nim_product(a: Nimber, b: Nimber) -> Nimber {
    Nimber(field::product(a.0, b.0))
}

/// Solves the board with `heads` at these coordinates, counted from 0, in O(n) nim products. Of the winning
/// moves at a head with both coordinates above 256, at most one is listed.
pub fn solve(heads: &[(u64, u64)]) -> Result<Answer<Move>> {
    let heads: Vec<Head> = heads.iter().map(|&(x, y)| Head { x, y, patience: None }).collect();
    let total = sum::value(&heads);
    let moves = sum::winning_moves(&heads, total).map(|(head, corner)| Move { head, corner });
    let mut answer = Answer::of_value(Nimber(total), moves, MOVE_LIMIT);
    answer.winning_moves_complete &= total == 0 || heads.iter().all(Head::lists_all);
    Ok(answer)
}

struct Head<'a> {
    x: u64,
    y: u64,
    /// The budget for listing every move, if the question asks for that.
    patience: Option<&'a Budget>,
}

impl Head<'_> {
    /// One corner that lowers the value by `change`. Some bit of x times some bit of y supplies its top bit.
    fn lowering_corner(&self, change: u64) -> Option<(u64, u64)> {
        let has_top = |value: u64| value >> change.ilog2() & 1 == 1;
        if !has_top(self.value()) {
            return None;
        }
        let bit_of =
            |of: u64, times: u64| (0..64).find(|bit| of >> bit & 1 == 1 && has_top(field::product(1 << bit, times)));
        let i = bit_of(self.x, self.y)?;
        let (u, v) = field::factors(change, i, bit_of(self.y, 1 << i)?)?;
        Some((self.x ^ u, self.y ^ v))
    }
}

impl Part for Head<'_> {
    type Value = u64;
    type Move = (u64, u64);
    const COUNTING: Counting = Counting::Costly;

    fn value(&self) -> u64 {
        field::product(self.x, self.y)
    }

    /// The corner (a, b) changes the value by (x + a)(y + b), so either coordinate gives the other.
    fn moves_to(&self, value: u64) -> impl Iterator<Item = (u64, u64)> {
        let (change, short, long) = (value ^ self.value(), self.x.min(self.y), self.x.max(self.y));
        let tried = (0..if self.lists_all() { short } else { 0 })
            .take_while(|_| self.patience.is_none_or(|budget| budget.check().is_ok()));
        let corners = tried.filter_map(move |near| {
            let far = long ^ field::quotient(change, short ^ near);
            (far < long).then_some(if self.x == short { (near, far) } else { (far, near) })
        });
        corners.chain(if self.lists_all() { None } else { self.lowering_corner(change) })
    }

    fn lists_all(&self) -> bool {
        self.patience.is_some() || self.x.min(self.y) <= LISTED_SIDE
    }

    fn show(&self, (a, b): (u64, u64)) -> (Vec<Literal>, String) {
        let Self { x, y, .. } = *self;
        ([[a, b], [a, y], [x, b]].map(Literal::tuple).into(), format!("turn the corners from ({a}, {b}) to ({x}, {y})"))
    }

    fn explain(&self) -> String {
        format!("The nim product of {} and {} is {}.", self.x, self.y, self.value())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    if question.misere {
        return Err(Error::input(
            "coin-turning treats each head as a game of its own, which holds only in normal play",
        ));
    }
    sum::solve(&THEOREM, question, budget, |input| {
        let [x, y] = fields(input, "the coordinates of a head, such as 2,3")?;
        Ok(Head {
            x: word(x, "a coordinate")?,
            y: word(y, "a coordinate")?,
            patience: question.all_moves.then_some(budget),
        })
    })
}
