//! The nearest numbers below and above a game, which settle most comparisons at a glance.

use std::cmp::Ordering;

use super::Atom;
use crate::Dyadic;

/// Bounds count in ticks of `2^-TICK_BITS`.
const TICK_BITS: u32 = 11;
/// Up to this many ticks, and one more, are exact in an `f32`.
const MAX_TICKS: i128 = 1 << 23;

/// The greatest whole number of ticks that is at most a game, and the least that is at least it.
///
/// They are known when every number within the game is an even number of ticks, at most [`MAX_TICKS`].
/// Otherwise both are NaN, which fails every test below without a branch of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: f32,
    high: f32,
}

impl Bounds {
    const UNKNOWN: Self = Self { low: f32::NAN, high: f32::NAN };

    pub fn of_atom(atom: &Atom) -> Self {
        let ticks = atom.number.scaled(TICK_BITS).filter(|ticks| ticks % 2 == 0 && ticks.abs() <= MAX_TICKS);
        let Some(ticks) = ticks.map(|ticks| ticks as f32) else { return Self::UNKNOWN };
        let step = |inside: fn(Ordering) -> bool| if atom.lean().is_some_and(inside) { 0.0 } else { 1.0 };
        Self { low: ticks - step(Ordering::is_ge), high: ticks + step(Ordering::is_le) }
    }

    /// The bounds of a game with these options, unless it is a number.
    ///
    /// By number avoidance, such a game is at most x exactly when no Left option is at least x.
    #[inline]
    pub fn of_options(left: impl Iterator<Item = Self>, right: impl Iterator<Item = Self>) -> Self {
        let (mut high, mut low, mut known) = (f32::NEG_INFINITY, f32::INFINITY, true);
        for option in left {
            known &= option.are_known();
            high = if option.low > high { option.low } else { high };
        }
        for option in right {
            known &= option.are_known();
            low = if option.high < low { option.high } else { low };
        }
        if known { Self { low: low - 1.0, high: high + 1.0 } } else { Self::UNKNOWN }
    }

    #[inline]
    pub fn are_known(self) -> bool {
        !self.low.is_nan()
    }

    /// The game's value if it is a number, for known bounds from [`Bounds::of_options`].
    ///
    /// The bounds have then crossed, and the ticks between them are those that fit between the options.
    #[inline]
    pub fn number_between(self) -> Option<Dyadic> {
        if self.high > self.low {
            return None;
        }
        // An infinite end saturates, and is never the end nearer to zero.
        let (first, last) = (i64::from(self.high as i32), i64::from(self.low as i32));
        let ticks = match (first, last) {
            (1.., _) => simplest_positive(first, last),
            (_, ..0) => -simplest_positive(-last, -first),
            _ => 0,
        };
        Some(Dyadic::small(ticks.into(), TICK_BITS))
    }

    /// Whether this game is at most the other, if the bounds can tell.
    #[inline]
    pub fn at_most(self, other: Self) -> Option<bool> {
        if (self.high > other.high) | (self.low > other.low) {
            Some(false)
        } else {
            (self.high <= other.low).then_some(true)
        }
    }
}

/// The simplest count of ticks in `first..=last`: the least integer, or else the roundest.
fn simplest_positive(first: i64, last: i64) -> i64 {
    let shift = ((first - 1) ^ last).ilog2().min(TICK_BITS);
    (((first - 1) >> shift) + 1) << shift
}
