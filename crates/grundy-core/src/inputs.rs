//! Lists a game's inputs, by the shapes of its parameters or by its own examples.

use crate::text::grouped;
use crate::{Budget, Error, ErrorKind, Literal, Parameter, Result, Rules, Shape};

/// The most inputs of one size that a game's `examples` may give.
const MAX_EXAMPLES: usize = 5_000_000;

/// The longest tuple that is enumerated.
const MAX_LENGTH: i64 = 1000;

/// A range of inputs, in order: the last parameter varies fastest, and shorter tuples come first.
///
/// Each integer parameter takes one bound, and each tuple two: for its items, then for its length.
/// When too few are given, the last bound on values is repeated, and tuples have up to 3 items. Parameters with
/// defaults are left out unless bounds are given for them. With `examples`, the one bound is the size.
#[derive(Clone, Debug)]
pub struct Inputs {
    parameters: Vec<Parameter>,
    /// Whether an input is a tuple of arguments, rather than the only one.
    several: bool,
    source: Listing,
}

#[derive(Clone, Debug)]
enum Listing {
    Shapes { axes: Vec<Axis>, done: bool },
    Examples { next_size: u64, last_size: u64, waiting: std::vec::IntoIter<Literal> },
}

/// The values of one parameter, and the current one.
#[derive(Clone, Debug)]
struct Axis {
    shape: Shape,
    low: i64,
    high: i64,
    shortest: usize,
    longest: usize,
    items: Vec<i64>,
}

/// The lower bounds of one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// What it holds.
    pub shape: Shape,
    /// The least value of it, or of its items.
    pub low: i64,
    /// The least number of its items.
    pub shortest: usize,
}

impl Inputs {
    /// The inputs from the bounds `from` (0 where it is too short) to the bounds `to`, inclusive.
    pub fn new(rules: &mut dyn Rules, from: &[i64], to: &[i64], budget: &Budget) -> Result<Self> {
        let mut parameters = rules.parameters();
        let several = parameters.len() != 1;
        let Some(&first) = to.first() else { return Err(Error::input("an upper bound is needed")) };
        if rules.examples(0, 0, budget)?.is_some() {
            let size = |bounds: &[i64]| match bounds {
                [] => Ok(0),
                &[size @ 0..=i64::MAX] => Ok(size.unsigned_abs()),
                _ => Err(Error::input("this game lists its own examples, so the bound is one size, from 0")),
            };
            let waiting = Vec::new().into_iter();
            let source = Listing::Examples { next_size: size(from)?, last_size: size(to)?, waiting };
            return Ok(Self { parameters, several, source });
        }
        let (mut axes, mut used) = (Vec::new(), 0);
        for parameter in &parameters {
            if parameter.default.is_some() && used >= to.len() {
                break;
            }
            let low = from.get(used).or(from.last().filter(|_| from.len() == 1)).copied().unwrap_or(0);
            let high = to.get(used).copied().or(axes.last().map(|axis: &Axis| axis.high)).unwrap_or(first);
            let lengths = match parameter.shape {
                Shape::Int => (1, 1),
                Shape::Other => return Err(shapeless(parameter)),
                _ => (from.get(used + 1).copied().unwrap_or(0), to.get(used + 1).copied().unwrap_or(3)),
            };
            axes.push(Axis::new(parameter, low, high, lengths)?);
            used += if parameter.shape == Shape::Int { 1 } else { 2 };
        }
        if to.len().max(from.len()) > used {
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            return Err(Error::input(format!("too many bounds: the input ({}) takes {used}", names.join(", "))));
        }
        parameters.truncate(axes.len());
        Ok(Self { several: parameters.len() != 1, parameters, source: Listing::Shapes { axes, done: false } })
    }

    /// The parameters that the inputs give values for.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The lower bounds of each parameter; none if the inputs come from examples.
    pub fn floors(&self) -> Vec<Floor> {
        let Listing::Shapes { axes, .. } = &self.source else { return Vec::new() };
        axes.iter().map(|&Axis { shape, low, shortest, .. }| Floor { shape, low, shortest }).collect()
    }

    /// The range of each parameter, if they are all integers.
    pub fn ranges(&self) -> Option<Vec<std::ops::RangeInclusive<i64>>> {
        let Listing::Shapes { axes, .. } = &self.source else { return None };
        axes.iter().map(|axis| (axis.shape == Shape::Int).then_some(axis.low..=axis.high)).collect()
    }

    /// The least and the greatest input, if the parameters are all integers.
    pub fn corners(&self) -> Option<(Literal, Literal)> {
        let ranges = self.ranges()?;
        let low = input_of(self.several, ranges.iter().map(|range| (*range.start()).into()));
        Some((low, input_of(self.several, ranges.iter().map(|range| (*range.end()).into()))))
    }

    /// How many inputs there are in all, valid or not, unless they come from examples. It saturates.
    pub fn count(&self) -> Option<u128> {
        let Listing::Shapes { axes, .. } = &self.source else { return None };
        Some(axes.iter().fold(1, |count, axis| count.saturating_mul(axis.count())))
    }

    /// The next input, valid or not.
    pub fn next(&mut self, rules: &mut dyn Rules, budget: &Budget) -> Result<Option<Literal>> {
        budget.check()?;
        match &mut self.source {
            Listing::Shapes { done: true, .. } => Ok(None),
            Listing::Shapes { axes, done } => {
                let input = input_of(self.several, axes.iter().map(Axis::value));
                *done = !axes.iter_mut().rev().any(Axis::advance);
                Ok(Some(input))
            }
            Listing::Examples { next_size, last_size, waiting } => {
                while waiting.len() == 0 && next_size <= last_size {
                    budget.check()?;
                    let examples = rules.examples(*next_size, MAX_EXAMPLES + 1, budget)?.unwrap_or_default();
                    if examples.len() > MAX_EXAMPLES {
                        let message = format!("size {next_size} has more than {} examples", grouped(MAX_EXAMPLES));
                        return Err(Error::new(ErrorKind::Limit, message));
                    }
                    *waiting = examples.into_iter();
                    *next_size += 1;
                }
                Ok(waiting.next())
            }
        }
    }

    /// The next valid input.
    pub fn next_valid(&mut self, rules: &mut dyn Rules, budget: &Budget) -> Result<Option<Literal>> {
        while let Some(input) = self.next(rules, budget)? {
            if rules.valid(&input, budget)? {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }
}

fn input_of(several: bool, mut arguments: impl Iterator<Item = Literal>) -> Literal {
    if several { Literal::Tuple(arguments.collect()) } else { arguments.next().expect("there is one argument") }
}

fn shapeless(parameter: &Parameter) -> Error {
    Error::input(format!("the values of `{}` can't be listed", parameter.name))
        .with_note("annotate it as `int`, `tuple[int, ...]` or `Multiset`, or define `examples(size)`")
}

impl Axis {
    fn new(parameter: &Parameter, low: i64, high: i64, (shortest, longest): (i64, i64)) -> Result<Self> {
        let name = &parameter.name;
        if low > high {
            return Err(Error::input(format!("the range of `{name}` is empty: it runs from {low} to {high}")));
        }
        if shortest < 0 || shortest > longest || longest > MAX_LENGTH {
            let message = format!("the length of `{name}` can't run from {shortest} to {longest}");
            return Err(Error::input(message).with_note(format!("lengths lie between 0 and {MAX_LENGTH}")));
        }
        let (shortest, longest) = (shortest as usize, longest as usize);
        Ok(Self { shape: parameter.shape, low, high, shortest, longest, items: vec![low; shortest] })
    }

    fn value(&self) -> Literal {
        if self.shape == Shape::Int { self.items[0].into() } else { Literal::tuple(self.items.iter().copied()) }
    }

    /// Steps to the next value, or returns false and goes back to the first.
    fn advance(&mut self) -> bool {
        if let Some(at) = self.items.iter().rposition(|&item| item < self.high) {
            self.items[at] += 1;
            let reset = if self.shape == Shape::Multiset { self.items[at] } else { self.low };
            self.items[at + 1..].fill(reset);
            return true;
        }
        let grows = self.items.len() < self.longest;
        self.items = vec![self.low; if grows { self.items.len() + 1 } else { self.shortest }];
        grows
    }

    fn count(&self) -> u128 {
        let values = u128::from(self.high.abs_diff(self.low)) + 1;
        let longer = |count: u128, length: u128| match self.shape {
            Shape::Multiset => count.checked_mul(values + length).map_or(u128::MAX, |count| count / (length + 1)),
            _ => count.saturating_mul(values),
        };
        let counts = std::iter::successors(Some((1, 0)), |&(count, length)| Some((longer(count, length), length + 1)));
        counts.take(self.longest + 1).skip(self.shortest).fold(0, |total: u128, (count, _)| total.saturating_add(count))
    }
}
