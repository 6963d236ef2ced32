//! The misère quotient of a game on one heap, and the period of its pretending function.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_core::{
    Budget, Error, Evidence, Flow, Key, Literal, Options, Regularity, Reservation, Result, Rules, Shape,
};
use grundy_core::{Moves, Ruleset, Side, Target, Work, key};
use grundy_quotient::{Builder, Element, Monoid, Positions};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::period::{plain_period, repeat};
use crate::{Code, Period};

/// The work of looking for a period, for each heap.
const LOOK: Work = Work(20);

/// A rule file's heaps up to this size have all their winning moves listed.
const MOST_LISTED: u64 = 1 << 14;

impl Ruleset for Code {
    type Position = u64;

    fn options(&self, &heap: &u64, _: Side, moves: &mut Moves<u64>) -> Flow {
        let listed = self.for_each_option(heap, |option: &[u64]| moves.to_sum(option).map_or_else(Break, Continue));
        listed.break_value().map_or(Ok(()), Err)
    }
}

enum Source {
    Code(Code),
    Rules { rules: Box<dyn Rules>, positions: Positions, regularity: Option<Regularity> },
}

/// The quotient of heaps 0, 1, 2, ..., as far as it has been taken. An error leaves it at the last whole heap.
pub struct HeapQuotient {
    source: Source,
    /// It may be part of the way through the positions that the next heap leads to.
    builder: Builder,
    monoid: Arc<Monoid>,
    /// The class of each position that the heaps so far lead to, by its number.
    positions: Vec<Element>,
    /// For each heap, where its parts start and end in `parts`; `None` if it isn't a valid input.
    ends: Vec<Option<(usize, usize)>>,
    parts: Vec<u64>,
    period: Option<Period>,
    /// How many heaps there are at the next look for a period.
    next_look: u64,
    reserved: Reservation,
}

impl HeapQuotient {
    /// For a code. Later budgets must share their memory with this one.
    pub fn of_code(code: &Code, budget: &Budget) -> Result<Self> {
        Self::new(Source::Code(code.clone()), budget)
    }

    /// Whether some rules are impartial, keep no score, and take one integer.
    pub fn suits(rules: &dyn Rules) -> bool {
        let (features, parameters) = (rules.features(), rules.parameters());
        let has_defaults = parameters.iter().skip(1).all(|other| other.default.is_some());
        let takes_heap = parameters.first().is_some_and(|heap| heap.shape == Shape::Int);
        takes_heap && has_defaults && !features.partisan && !features.scoring
    }

    /// For rules that it [suits](Self::suits).
    pub fn of_rules(mut rules: Box<dyn Rules>, budget: &Budget) -> Result<Self> {
        rules.play_misere();
        let regularity = rules.regularity(budget);
        budget.check()?;
        Self::new(Source::Rules { rules, positions: Positions::new(budget), regularity }, budget)
    }

    fn new(source: Source, budget: &Budget) -> Result<Self> {
        let (builder, reserved) = (Builder::new(budget)?, budget.reserve_nothing());
        let (monoid, (positions, ends, parts)) = (builder.monoid().clone(), Default::default());
        Ok(Self { source, builder, monoid, positions, ends, parts, period: None, next_look: 4, reserved })
    }

    /// How many heaps, from 0, it has taken in.
    pub fn heaps(&self) -> u64 {
        self.ends.len() as u64
    }

    /// The quotient of those heaps, which under a [period](Self::period) is that of all.
    pub fn monoid(&self) -> &Arc<Monoid> {
        &self.monoid
    }

    /// Whether a move can leave several parts, as far as the heaps so far show.
    pub fn splits(&self) -> bool {
        match &self.source {
            Source::Code(code) => code.splits(),
            Source::Rules { positions, regularity, .. } => regularity.map_or(positions.splits(), |rule| rule.splits),
        }
    }

    /// The least period of the pretending function, once it is proved for all heaps.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The grounds for the classes.
    pub fn evidence(&self) -> Evidence {
        let theorem = "a verified misère quotient and the periodicity theorem of Plambeck and Siegel";
        self.period.map_or(Evidence::Searched, |period| Evidence::proved(format!("{theorem} ({period})")))
    }

    /// The class of each position that the heaps lead to, with the smaller ones first. They generate the monoid.
    pub fn position_classes(&self) -> &[Element] {
        &self.positions
    }

    /// The position at that place in the list.
    pub fn position(&self, number: usize) -> Literal {
        match &self.source {
            Source::Code(_) => (number as u64).into(),
            Source::Rules { positions, .. } => positions.position(number as u64),
        }
    }

    /// The class of a heap, if it is a valid input and is covered.
    pub fn class(&self, heap: u64) -> Option<Element> {
        let heap = self.period.map_or(heap, |period| period.first_like(heap));
        let (start, end) = (*self.ends.get(usize::try_from(heap).ok()?)?)?;
        Some(self.monoid.product(self.parts[start..end].iter().map(|&part| self.positions[part as usize])))
    }

    /// The same for a heap of any size.
    pub fn class_of_big(&self, heap: &BigUint) -> Option<Element> {
        let in_phase = |period: Period| ((heap - period.preperiod) % period.period + period.preperiod).to_u64();
        self.class(heap.to_u64().or_else(|| in_phase(self.period?))?)
    }

    /// How many of `heaps`, which are covered, are in each class.
    pub fn census(&self, heaps: RangeInclusive<u64>) -> Vec<u128> {
        let period = self.period.unwrap_or(Period { period: 1, preperiod: self.heaps(), saltus: 0 });
        let mut census = vec![0; self.monoid.order()];
        for (heap, times) in period.classes(heaps) {
            self.class(heap).into_iter().for_each(|class| census[class.index()] += times);
        }
        census
    }

    /// Goes on until the heaps up to `last` are covered, or all are.
    pub fn extend_to(&mut self, last: u64, budget: &Budget) -> Flow {
        budget.begin_stage("heaps", None);
        while self.period.is_none() && self.heaps() <= last {
            budget.report(self.heaps());
            self.add_heap(budget)?;
            if self.heaps() >= self.next_look {
                self.look_for_period(budget)?;
            }
        }
        Ok(())
    }

    fn add_heap(&mut self, budget: &Budget) -> Flow {
        let bytes = size_of_val(&self.ends[..]) + size_of_val(&self.parts[..]) + size_of_val(&self.positions[..]);
        self.reserved.resize(2 * bytes as u128, budget)?;
        let heap = self.heaps();
        let parts = match &mut self.source {
            Source::Code(code) => self.builder.add_heap(code, budget).map(|()| vec![heap])?,
            Source::Rules { rules, positions, regularity } => {
                if regularity.is_none() && !rules.valid(&heap.into(), budget)? {
                    self.ends.push(None);
                    return budget.spend(LOOK);
                }
                let parts = positions.add(rules.as_mut(), &heap.into(), budget)?;
                while (self.builder.classes().len() as u64) < positions.count() {
                    self.builder.add_heap(positions, budget)?;
                }
                parts
            }
        };
        if !Arc::ptr_eq(&self.monoid, self.builder.monoid()) {
            (self.monoid, self.positions) = (self.builder.monoid().clone(), Vec::new());
        }
        self.positions.extend_from_slice(&self.builder.classes()[self.positions.len()..]);
        self.ends.push(Some((self.parts.len(), self.parts.len() + parts.len())));
        self.parts.extend(parts);
        Ok(())
    }

    /// Sees whether the heaps so far prove a period. [`Self::extend_to`] looks only now and then.
    ///
    /// A heap whose options have the same classes as an earlier one's has its class too, and leaves the quotient as
    /// it is. So Guy and Smith's argument applies to classes as it does to Grundy values.
    pub fn look_for_period(&mut self, budget: &Budget) -> Flow {
        if self.period.is_some() {
            return Ok(());
        }
        budget.spend(LOOK * self.heaps())?;
        let term = |heap: usize| self.class(heap as u64).map_or(-1, |class| class.index() as i128);
        let needed = |period: Period| match &self.source {
            Source::Code(code) => repeat::heaps_to_prove(code, period).map(u128::from),
            Source::Rules { regularity, .. } => {
                regularity.map(|rule| rule.heaps_needed(period.preperiod, period.period))
            }
        };
        let period = plain_period(self.ends.len(), term, budget)?;
        self.period = period.filter(|&period| needed(period).is_some_and(|needed| needed <= self.heaps().into()));
        self.next_look = self.heaps() + self.heaps() / 16 + 1;
        Ok(())
    }
}

/// What listing the winning moves needs.
impl HeapQuotient {
    pub(crate) fn code(&self) -> Option<&Code> {
        if let Source::Code(code) = &self.source { Some(code) } else { None }
    }

    fn regular_period(&self) -> Option<(Regularity, Period)> {
        if let Source::Rules { regularity, .. } = self.source { regularity.zip(self.period) } else { None }
    }

    /// The least heap of a rule file that has kept the period, and has the moves of all larger ones.
    pub(crate) fn settled(&self) -> u64 {
        self.regular_period().map_or(0, |(regularity, period)| period.preperiod.max(regularity.from))
    }

    /// A heap whose options pair off with those of the covered `heap`, and what it lacks. Heaps that are small enough
    /// to have all their options listed stand for themselves.
    pub(crate) fn stand_in(&self, heap: &BigUint) -> (u64, BigUint) {
        let shortened = self.regular_period().and_then(|(regularity, period)| {
            let shift = period.period.lcm(&regularity.cycle);
            let least = (2 * (self.settled() + shift) + regularity.reach).max(MOST_LISTED);
            (*heap > least.into()).then(|| (heap - least) % shift + least)
        });
        let small = shortened.as_ref().unwrap_or(heap);
        (small.to_u64().expect("a covered heap is in the table, or has a period"), heap - small)
    }

    /// The parts of a covered heap of a rule file, with their classes.
    pub(crate) fn parts_of(&mut self, heap: u64, budget: &Budget) -> Result<Vec<(Key, Element)>> {
        let Source::Rules { rules, .. } = &mut self.source else { return Ok(Vec::new()) };
        let parts = rules.start(&heap.into(), budget)?;
        parts.into_iter().map(|part| self.class_of_part(&part, budget).map(|class| (part, class))).collect()
    }

    /// The options of one of those parts, with their classes.
    pub(crate) fn options_of(&mut self, part: &Key, budget: &Budget) -> Result<Vec<(Vec<Literal>, Element)>> {
        let Source::Rules { rules, .. } = &mut self.source else { return Ok(Vec::new()) };
        let (mut options, mut classified) = (Options::new(budget), Vec::new());
        rules.expand(part, Side::Left, &mut options, budget)?;
        for choice in options.iter() {
            let Target::Parts(parts) = choice.to else { continue };
            let classes = parts.map(|part| self.class_of_part(part, budget)).collect::<Result<Vec<_>>>()?;
            classified.push((parts.map(key::unpack).collect(), self.monoid.product(classes)));
        }
        Ok(classified)
    }

    fn class_of_part(&mut self, part: &[u64], budget: &Budget) -> Result<Element> {
        let class = match &mut self.source {
            Source::Rules { rules, positions, regularity: None } => positions
                .number(rules.as_mut(), part, budget)?
                .and_then(|number| self.positions.get(number as usize).copied()),
            _ => key::unpack(part).to_int().and_then(|heap| self.class(heap)),
        };
        class.ok_or_else(|| Error::input("the rules give other options for a position than they did before"))
    }
}
