//! Colours. Hues come from Okabe and Ito's set for colour-blind readers, and values differ in lightness.

use std::fmt;

use grundy_core::Outcome;

/// An sRGB colour. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub(crate) [u8; 3]);

const fn hex(rgb: u32) -> Colour {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Colour([red, green, blue])
}

pub(crate) const PAPER: Colour = hex(0xffffff);
pub(crate) const INK: Colour = hex(0x1b2430);
pub(crate) const MUTED: Colour = hex(0x5d6877);
pub(crate) const FAINT: Colour = hex(0xb4bcc8);
pub(crate) const RULE: Colour = hex(0xe6e9ee);
pub(crate) const WASH: Colour = hex(0xf3f4f7);
pub(crate) const VERMILION: Colour = hex(0xd55e00);
pub(crate) const BLUE: Colour = hex(0x0072b2);
pub(crate) const PALE_SKY: Colour = hex(0xcfe7f6);
const YELLOW: Colour = hex(0xf0e442);
const PLUM: Colour = hex(0x40163a);

const RAMP: [Colour; 5] = [hex(0xeef7f6), hex(0xb5dfe3), hex(0x6bb6dc), hex(0x2f7fbb), hex(0x16366f)];

/// Few enough shades that a large heat map has long runs of each.
const SHADES: f64 = 48.0;

impl Colour {
    /// The colour `share` of the way from this one to `other`.
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        Self([0, 1, 2].map(|at| (f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share).round() as u8))
    }

    /// The colour of text that can be read on this one.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue > 135.0 { INK } else { PAPER }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The shades of a range of numbers, from pale to dark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramp {
    /// The number with the palest shade.
    pub low: i128,
    /// The number with the darkest.
    pub high: i128,
}

impl Ramp {
    /// The range that holds `number` as well as `ramp`.
    pub fn including(ramp: Option<Self>, number: i128) -> Self {
        let Self { low, high } = ramp.unwrap_or(Self { low: number, high: number });
        Self { low: low.min(number), high: high.max(number) }
    }

    /// How far along the range a number is, from 0 to 1.
    pub(crate) fn share(self, number: f64) -> f64 {
        let span = self.high as f64 - self.low as f64;
        // A short range stays in the paler shades, among which the losing positions stand out.
        ((number - self.low as f64 + 0.5) / (span + 0.5).max(2.5)).clamp(0.0, 1.0)
    }

    /// The shade of a number.
    pub fn colour(self, number: f64) -> Colour {
        let along = (self.share(number) * SHADES).round() / SHADES * (RAMP.len() - 1) as f64;
        let before = (along as usize).min(RAMP.len() - 2);
        RAMP[before].towards(RAMP[before + 1], along - before as f64)
    }
}

/// The colour of an outcome. Only the mover's loss is warm and strong.
pub fn outcome_colour(outcome: Outcome) -> Colour {
    match outcome {
        Outcome::Next => PALE_SKY,
        Outcome::Previous => VERMILION,
        Outcome::Draw => YELLOW,
        Outcome::Left => BLUE,
        Outcome::Right => PLUM,
    }
}

/// An outcome as a legend gives it.
pub fn outcome_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Next => "the mover wins",
        Outcome::Previous => "the mover loses",
        Outcome::Draw => "draw",
        Outcome::Left => "Left wins",
        Outcome::Right => "Right wins",
    }
}

/// Every outcome, in the order of legends.
pub(crate) const OUTCOMES: [Outcome; 5] =
    [Outcome::Previous, Outcome::Next, Outcome::Draw, Outcome::Left, Outcome::Right];
