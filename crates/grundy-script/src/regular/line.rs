//! Integers that are linear in the heap and in the turn of a loop.

use num_integer::Integer;

use super::{Step, Stop, Term, require};
use crate::Value;

/// `slope * t + per_turn * turn + offset`. Each coefficient fits 63 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub slope: i128,
    pub per_turn: i128,
    pub offset: i128,
}

impl Line {
    pub fn fixed(offset: i128) -> Self {
        Self { offset, ..Self::default() }
    }

    pub fn of(term: &Term) -> Step<Self> {
        match term {
            Term::Line(line) => Ok(*line),
            Term::Known(value) => Self::fixed(value.as_int().ok_or(Stop::Unknown)?.into()).checked(),
            _ => Err(Stop::Unknown),
        }
    }

    /// As [`Line::of`], but a bool is no heap.
    pub fn of_heap(term: &Term) -> Step<Self> {
        require(!matches!(term, Term::Known(Value::Bool(_)))).and_then(|()| Self::of(term))
    }

    pub fn term(self) -> Term {
        if self.is_fixed() { Term::Known(self.offset.into()) } else { Term::Line(self) }
    }

    pub fn is_fixed(self) -> bool {
        self.slope == 0 && self.per_turn == 0
    }

    fn checked(self) -> Step<Self> {
        require((self.slope.abs() | self.per_turn.abs() | self.offset.abs()) < 1 << 62).map(|()| self)
    }

    pub fn plus(self, other: Self) -> Step<Self> {
        Self {
            slope: self.slope + other.slope,
            per_turn: self.per_turn + other.per_turn,
            offset: self.offset + other.offset,
        }
        .checked()
    }

    pub fn minus(self, other: Self) -> Step<Self> {
        self.plus(other.times(-1)?)
    }

    pub fn times(self, factor: i128) -> Step<Self> {
        Self { slope: self.slope * factor, per_turn: self.per_turn * factor, offset: self.offset * factor }.checked()
    }

    /// Its value in this turn.
    pub fn at(self, turn: Self) -> Step<Self> {
        Self { per_turn: 0, ..self }.plus(turn.times(self.per_turn)?)
    }

    /// Python's `divmod` by a fixed number.
    pub fn divided(self, by: i128) -> Step<(Self, Self)> {
        require(by > 0 && self.per_turn == 0)?;
        if self.slope % by != 0 {
            return Err(Stop::Refine(by / by.gcd(&self.slope)));
        }
        let (offset, rest) = self.offset.div_mod_floor(&by);
        Ok((Self { slope: self.slope / by, per_turn: 0, offset }, Self::fixed(rest)))
    }
}
