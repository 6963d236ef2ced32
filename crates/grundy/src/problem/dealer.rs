//! Random cases with the outcome that is asked for.

use std::ops::RangeInclusive;

use grundy_core::Work;
use grundy_core::schema::{Draw, Role, Scale};

use super::losing::{Losers, integers};
use super::sums::Sums;
use super::{Referee, Space};
use crate::{Literal, Outcome, Result};

/// A case with more items than this is drawn only a few times over.
const SHORT: usize = 200;

/// How many cases are drawn in search of a valid one, and how many valid ones in search of an outcome: if they are
/// long, and if they are short.
const DRAWS: [usize; 2] = [30, 300];
const TRIES: [usize; 2] = [8, 30];

/// What the search for one case of a given outcome may cost, besides [`PER_ITEM`] for each item of each attempt.
const PATIENCE: Work = Work::millis(250);

/// What drawing, valuing and writing a case costs for each of its items.
const PER_ITEM: Work = Work(300);

/// Where signed and unsigned integers overflow, where their sums and products do, and where doubles stop being exact.
const BREAKING_POINTS: [i128; 6] = [1 << 31, 1 << 32, (1 << 53) + 1, (1 << 30) + 1, 46_341, 1 << 62];

/// How many of the largest landmarks are visited one by one.
const LANDMARKS_VISITED: usize = 12;

/// A case, with what the mover gets.
#[derive(Clone)]
pub struct Case {
    pub input: Literal,
    pub outcome: Outcome,
}

/// What a case should be like.
#[derive(Clone)]
pub struct Aim {
    pub scale: Scale,
    /// Some of its integers should lie here.
    pub window: Option<RangeInclusive<i128>>,
    /// Which of the schema's patterns it should follow, such as a path or a star.
    pub pattern: Option<u8>,
    /// Whether it should be uniformly random, with nothing special about it.
    pub is_plain: bool,
}

impl Aim {
    pub fn at(scale: Scale) -> Self {
        Self { scale, window: None, pattern: None, is_plain: false }
    }

    fn around(mark: i128, width: i128, length: usize) -> Self {
        let window = mark.saturating_sub(width)..=mark.saturating_add(width);
        Self { window: Some(window), ..Self::at(Scale { value: mark.saturating_abs().saturating_add(width), length }) }
    }
}

/// A way to turn a case into a losing one.
#[derive(Clone, Copy)]
enum Tactic {
    Balance,
    Nudge,
    Breed,
    Move,
}

/// How a tactic has fared.
#[derive(Clone, Copy, Default)]
struct Record {
    offered: u32,
    tried: u32,
    hits: u32,
}

/// Deals the cases of one space. The same seed gives the same cases.
pub struct Dealer {
    pub space: Space,
    pub draw: Draw,
    losers: Losers,
    sums: Sums,
    records: [Record; 4],
    /// How many cases have had each of the outcomes `N`, `P` and `D`.
    dealt: [u64; 3],
}

const OUTCOMES: [Outcome; 3] = [Outcome::Next, Outcome::Previous, Outcome::Draw];

impl Dealer {
    pub fn new(space: Space, seed: u64) -> Self {
        let (losers, sums, records, dealt) = Default::default();
        Self { space, draw: Draw::new(seed), losers, sums, records, dealt }
    }

    /// Counts a case that has been used.
    pub fn count(&mut self, outcome: Outcome) {
        self.dealt[OUTCOMES.iter().position(|&own| own == outcome).unwrap_or(0)] += 1;
    }

    /// The outcome that has been used least. A draw is asked for only once one has been seen.
    pub fn scarcest(&self) -> Outcome {
        let possible = (0..3).filter(|&at| at < 2 || self.dealt[at] > 0);
        OUTCOMES[possible.min_by_key(|&at| self.dealt[at]).unwrap_or(0)]
    }

    /// The places where programs break, the likeliest first: the bounds, the extreme shapes, overflows and landmarks.
    pub fn edges(&self, top: Scale) -> Vec<Aim> {
        let (spans, short) = (self.space.schema.spans(), top.length.min(6));
        let values = || spans.iter().filter(|span| span.role == Role::Value);
        let shape = |pattern| Aim { pattern: Some(pattern), ..Aim::at(top) };
        let is_graph = self.space.input().graph().is_some();
        let mut edges =
            Vec::from_iter(values().map(|span| Aim::around(span.high().min(top.value), 0, top.length)).take(1));
        edges.extend([0, 1].map(shape).into_iter().filter(|_| is_graph));
        let fits = |mark: &i128| values().any(|span| span.low() < *mark && *mark < span.high().min(top.value));
        let points = || BREAKING_POINTS.into_iter().filter(fits);
        edges.extend(points().take(3).map(|point| Aim::around(point, 0, short)));
        edges.extend([5, 3, 6, 4, 2].map(shape).into_iter().filter(|_| top.length > short));
        let landmarks = self.draw.landmarks.iter().rev().copied().filter(fits).take(LANDMARKS_VISITED);
        for mark in landmarks.chain(points()).chain(values().map(|span| span.high().min(top.value))) {
            edges.extend([0, -1, 1].map(|step| Aim::around(mark.saturating_add(step), 0, short)));
            edges.push(Aim::around(mark, 40, short));
        }
        edges.extend(values().filter(|span| span.low() < 0).map(|span| Aim::around(span.low(), 0, short)));
        edges
    }

    /// A valid case, of the outcome `wanted` if one is found soon. `None` if there is none within reach.
    pub fn deal(&mut self, referee: &mut Referee, aim: &Aim, wanted: Option<Outcome>) -> Result<Option<Case>> {
        let (is_short, budget) = (self.length(aim) <= SHORT, referee.budget.clone());
        let (mut spare, mut tries, mut limit) = (None, 0, Work::UNLIMITED);
        for _ in 0..DRAWS[usize::from(is_short)] {
            let Some(input) = self.sample(referee, aim, tries > 0)? else { continue };
            let Some(outcome) = referee.outcome(&input)? else { break };
            if outcome == Outcome::Previous {
                self.losers.add(&input);
            }
            if wanted.is_none_or(|wanted| wanted == outcome) {
                return Ok(Some(Case { input, outcome }));
            }
            // The first answer may have had to wait for a proof, which says nothing of the others.
            limit = limit.min(budget.spent() + PATIENCE + PER_ITEM * (20 * self.length(aim) as u64));
            tries += 1;
            let is_time_for_tactics = wanted == Some(Outcome::Previous) && (!is_short || tries % 6 == 0);
            if is_time_for_tactics && let Some(input) = self.made_losing(referee, &input, aim)? {
                return Ok(Some(Case { input, outcome: Outcome::Previous }));
            }
            spare.get_or_insert(Case { input, outcome });
            if tries == TRIES[usize::from(is_short)] || budget.spent() > limit {
                break;
            }
        }
        Ok(spare)
    }

    /// About how many items a case will have: its lower bounds may ask for more than the aim does.
    fn length(&self, aim: &Aim) -> usize {
        if self.space.is_listed {
            return aim.scale.length;
        }
        let lengths = self.space.schema.spans().into_iter().filter(|span| span.role != Role::Value);
        lengths.map(|span| *span.counts().start()).fold(aim.scale.length, usize::max)
    }

    /// One attempt at a valid case. A later one may be an item short, as the outcome may hang on the parity.
    fn sample(&mut self, referee: &mut Referee, aim: &Aim, is_later: bool) -> Result<Option<Literal>> {
        referee.budget.spend(PER_ITEM * (100 + self.length(aim) as u64))?;
        let (mut schema, mut scale) = (self.space.schema.clone(), aim.scale);
        scale.length -= usize::from(is_later && scale.length > 1 && self.draw.random.bool());
        if let Some(window) = &aim.window {
            let mut spans = schema.spans_mut();
            spans.retain(|span| {
                span.role == Role::Value && span.low() <= *window.end() && *window.start() <= span.high()
            });
            self.draw.random.shuffle(&mut spans);
            for span in spans.into_iter().take(self.draw.random.usize(1..=3)) {
                (span.least, span.most) = (Some(span.low().max(*window.start())), Some(span.high().min(*window.end())));
            }
        }
        // A long case that is plainly random seldom loses, and one made of two equal halves often does.
        let is_mirrored = is_later
            && aim.pattern.is_none()
            && scale.length > SHORT
            && schema.graph().is_some()
            && self.draw.random.bool();
        (self.draw.aims, self.draw.pattern) =
            (!aim.is_plain || is_mirrored, aim.pattern.or(is_mirrored.then_some(Draw::MIRRORED)));
        let drawn = schema.draw(scale, &mut self.draw);
        (self.draw.aims, self.draw.pattern) = (true, None);
        let Some(drawn) = drawn else { return Ok(None) };
        let case = if self.draw.one_in(4) { drawn } else { self.relabelled(&drawn).unwrap_or(drawn) };
        Ok(referee.is_valid(&case)?.then_some(case))
    }

    /// The case with other numbers for its vertices, if it has any.
    pub fn relabelled(&mut self, case: &Literal) -> Option<Literal> {
        let schema = if self.space.is_listed { &self.space.written } else { self.space.input() };
        schema.graph()?;
        match case.items().filter(|_| self.space.is_sum) {
            Some(inputs) => inputs
                .iter()
                .map(|input| schema.relabelled(input, &mut self.draw))
                .collect::<Option<_>>()
                .map(Literal::Tuple),
            None => schema.relabelled(case, &mut self.draw),
        }
    }

    /// A case like this one that the mover loses. A tactic that keeps failing is tried ever more rarely.
    fn made_losing(&mut self, referee: &mut Referee, case: &Literal, aim: &Aim) -> Result<Option<Literal>> {
        for tactic in [Tactic::Balance, Tactic::Nudge, Tactic::Breed, Tactic::Move] {
            let record = &mut self.records[tactic as usize];
            record.offered += 1;
            if record.tried > 2 + 4 * record.hits && !record.offered.is_power_of_two() {
                continue;
            }
            record.tried += 1;
            let made = match tactic {
                Tactic::Balance => self.balanced(referee, case)?,
                Tactic::Nudge => self.nudged(referee, case, if self.length(aim) <= SHORT { 12 } else { 1 })?,
                Tactic::Breed => self.bred(referee, case, aim)?,
                Tactic::Move => referee.after_winning_move(case)?,
            };
            if let Some(made) = made
                && self.is_losing(referee, &made)?
            {
                self.records[tactic as usize].hits += 1;
                self.losers.add(&made);
                return Ok(Some(made));
            }
        }
        Ok(None)
    }

    fn is_losing(&self, referee: &mut Referee, case: &Literal) -> Result<bool> {
        Ok(self.space.schema.admits(case)
            && referee.is_valid(case)?
            && referee.outcome(case)? == Some(Outcome::Previous))
    }

    fn nudged(&mut self, referee: &mut Referee, case: &Literal, tries: usize) -> Result<Option<Literal>> {
        for _ in 0..tries {
            if let Some(near) = self.space.schema.nearby(case, &mut self.draw)
                && self.is_losing(referee, &near)?
            {
                return Ok(Some(near));
            }
        }
        Ok(None)
    }

    fn bred(&mut self, referee: &mut Referee, case: &Literal, aim: &Aim) -> Result<Option<Literal>> {
        if integers(case).is_none() || self.space.schema.spans().iter().any(|span| span.role != Role::Value) {
            return Ok(None);
        }
        self.losers.breed(referee, &self.space.schema, aim.scale.value, &mut self.draw)
    }

    /// The case with one or two items changed so that their Grundy values have the XOR 0, if it is like a sum.
    pub fn balanced(&mut self, referee: &mut Referee, case: &Literal) -> Result<Option<Literal>> {
        self.sums.balanced(referee, &self.space, case, &[], &mut self.draw)
    }

    /// Whether the cases are sums, or a sequence whose items seem to be one.
    pub fn deals_sums(&mut self, referee: &mut Referee) -> Result<bool> {
        self.sums.applies(referee, &self.space, &mut self.draw)
    }

    /// The items of such sums, from the smallest.
    pub fn items(&self) -> impl Iterator<Item = Literal> + use<> {
        super::sums::sequence(&self.space.schema).map(|(_, sum)| sum.item.by_size()).into_iter().flatten()
    }

    /// A sum of the XOR 0 that holds these items, so that one wrong Grundy value among them changes the winner.
    pub fn sum_with(&mut self, referee: &mut Referee, items: &[Literal]) -> Result<Option<Case>> {
        for _ in 0..4 {
            let aim = Aim {
                is_plain: true,
                ..Aim::at(Scale { value: 12, length: items.len() + self.draw.random.usize(1..=3) })
            };
            if let Some(frame) = self.sample(referee, &aim, false)?
                && let Some(input) = self.sums.balanced(referee, &self.space, &frame, items, &mut self.draw)?
                && self.is_losing(referee, &input)?
            {
                return Ok(Some(Case { input, outcome: Outcome::Previous }));
            }
        }
        Ok(None)
    }
}
