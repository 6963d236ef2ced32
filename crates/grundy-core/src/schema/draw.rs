//! Random integers, aimed at where formulas and programs break.

use fastrand::Rng;

/// The powers of two at which machine numbers overflow, lose their last digit, or do so when squared or added.
const BREAKING_BITS: [u32; 10] = [15, 16, 24, 30, 31, 32, 53, 62, 63, 64];

/// How large a random value should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// The greatest magnitude of its integers.
    pub value: i128,
    /// How many items, letters, cells or vertices it has. Of several sequences, the later ones may be shorter.
    pub length: usize,
}

/// A seeded source of random values.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The generator.
    pub random: Rng,
    /// Integers that matter to the game, such as its constants and periods. Draws fall near them and their multiples.
    pub landmarks: Vec<i128>,
    /// Whether to favour special integers and patterns. Otherwise integers and items are uniform.
    pub aims: bool,
    /// Which pattern to follow, if not a random one. The first two trees are the path and the star, and sequences
    /// have tiny items at 3, few different ones at 4, nearly equal ones at 5, and each twice at 6.
    pub pattern: Option<u8>,
    /// The last few integers of the value being drawn.
    recent: Vec<i128>,
    has_sequence: bool,
}

impl Draw {
    /// The [pattern](Draw::pattern) of a tree with two equal branches.
    pub const MIRRORED: u8 = 10;

    /// A source that aims, and has no landmarks.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            landmarks: Vec::new(),
            aims: true,
            pattern: None,
            recent: Vec::new(),
            has_sequence: false,
        }
    }

    pub(super) fn begin(&mut self) {
        self.recent.clear();
        self.has_sequence = false;
    }

    /// Whether an event of one chance in `odds` happens.
    pub fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    /// One of the first `count` patterns, or the one that was asked for.
    pub(super) fn pattern(&mut self, count: u8) -> u8 {
        self.pattern.unwrap_or_else(|| self.random.u8(..count))
    }

    /// The length of the next sequence.
    pub(super) fn length(&mut self, scale: Scale) -> usize {
        let is_later = std::mem::replace(&mut self.has_sequence, true);
        if is_later && self.aims && self.one_in(2) {
            self.random.usize(scale.length.min(1)..=scale.length)
        } else {
            scale.length
        }
    }

    /// Runs `work` without aiming.
    pub(super) fn uniformly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let aimed = std::mem::replace(&mut self.aims, false);
        let result = work(self);
        self.aims = aimed;
        result
    }

    /// An integer from `low` to `high`.
    pub(super) fn int(&mut self, low: i128, high: i128) -> i128 {
        let aimed = self.aims.then(|| self.aimed(low, high)).flatten().filter(|number| (low..=high).contains(number));
        let number = aimed.unwrap_or_else(|| self.random.i128(low..=high));
        if self.recent.len() == 8 {
            self.recent.remove(0);
        }
        self.recent.push(number);
        number
    }

    fn aimed(&mut self, low: i128, high: i128) -> Option<i128> {
        let earlier = self.random.choice(&self.recent).copied();
        let (most, nudge) = (high.max(low.saturating_neg()).max(1), [0, 0, 0, -1, 1, -2, 2][self.random.usize(..7)]);
        let magnitude = match (self.random.u8(..16), earlier) {
            (0..=3, Some(earlier)) => return earlier.checked_add(nudge),
            (4, Some(earlier)) => return Some(earlier / self.random.i128(2..=5)),
            (5..=6, Some(_)) | (0, None) => {
                let bits = self.random.u32(..=most.ilog2());
                self.random.i128(0..=1 << bits)
            }
            (7, _) => return if self.one_in(3) { low.checked_add(nudge.abs()) } else { high.checked_sub(nudge.abs()) },
            (8..=9, _) => self.smooth(most),
            (10, _) => {
                let fitting = BREAKING_BITS.partition_point(|&bits| 1 << bits <= most);
                1 << self.random.choice(&BREAKING_BITS[..fitting])?
            }
            (11..=12, _) => self.multiple_of_landmark(most)?,
            _ => return None,
        };
        (if low < 0 && self.random.bool() { -magnitude } else { magnitude }).checked_add(nudge)
    }

    /// A Fibonacci number, a square, or a power with a small factor more.
    fn smooth(&mut self, most: i128) -> i128 {
        let most = (most >> self.random.u32(..3)).max(1);
        let root = self.random.i128(2..=most.isqrt().max(2));
        let Some(&base) = [2, 2, 2, 3, 5, 7, 10, root, root].get(self.random.usize(..10)) else {
            let next = |&(low, high): &(i128, i128)| Some((high, low.checked_add(high).filter(|_| high <= most)?));
            return std::iter::successors(Some((1, 2)), next).last().map_or(1, |(low, _)| low);
        };
        let factor = if self.random.bool() { 1 } else { self.random.i128(1..=20) };
        let next = |number: &i128| number.checked_mul(base).filter(|&next| next <= most);
        std::iter::successors(Some(factor), next).last().unwrap_or(factor)
    }

    fn multiple_of_landmark(&mut self, most: i128) -> Option<i128> {
        let landmark = self.random.choice(&self.landmarks).copied().filter(|mark| (1..=most).contains(mark))?;
        Some(if self.one_in(3) { landmark } else { landmark * self.random.i128(1..=most / landmark) })
    }
}
