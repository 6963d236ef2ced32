//! The ranges within a schema, and how `--from` and `--to` narrow them.

use std::ops::RangeInclusive;

use super::Schema;
use crate::{Error, Literal, Parameter, Result};

/// The bound on a length that is given none.
pub(super) const DEFAULT_LENGTH: i64 = 3;

/// What a [`Span`] bounds. It decides what happens when too few bounds are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An integer. It repeats the last bound on one.
    Value,
    /// The length of a sequence, which is then at most 3.
    Length,
    /// A count of letters, rows, columns or vertices. It repeats the last bound on one, or is at most 3.
    Size,
    /// A count of edges, which needs no bound.
    Edges,
}

/// An inclusive range, either end of which may be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The lower bound. Without one the range starts at 0, unless `--from` is lower.
    pub least: Option<i128>,
    /// The upper bound.
    pub most: Option<i128>,
    /// What it bounds.
    pub role: Role,
}

impl Span {
    /// Integers from 0.
    pub const VALUES: Self = Self { least: None, most: None, role: Role::Value };

    pub(super) fn from(least: usize, role: Role) -> Self {
        Self { least: Some(least as i128), most: None, role }
    }

    pub(super) fn fix(&mut self, count: usize) {
        (self.least, self.most) = (Some(count as i128), Some(count as i128));
    }

    /// The least value.
    pub fn low(&self) -> i128 {
        self.least.unwrap_or(0)
    }

    /// The greatest value, or the greatest `i128`.
    pub fn high(&self) -> i128 {
        self.most.unwrap_or(i128::MAX)
    }

    /// The range, as counts.
    pub fn counts(&self) -> RangeInclusive<usize> {
        let count = |bound: i128| usize::try_from(bound.max(0)).unwrap_or(usize::MAX);
        count(self.low())..=count(self.high())
    }

    /// The count in range that is nearest to `wanted`.
    pub(super) fn nearest(&self, wanted: usize) -> usize {
        wanted.min(*self.counts().end()).max(*self.counts().start())
    }

    /// How far a count is above the least.
    pub(super) fn excess(&self, count: usize) -> u128 {
        count.saturating_sub(*self.counts().start()) as u128
    }
}

/// The parameters that so many bounds reach: one with a default needs a bound of its own.
pub fn listed(mut parameters: Vec<Parameter>, bounds: usize) -> Vec<Parameter> {
    let (mut used, mut reached) = (0, 0);
    for parameter in &parameters {
        if parameter.default.is_some() && reached > 0 && used >= bounds {
            break;
        }
        (used, reached) = (used + parameter.schema.dimensions(), reached + 1);
    }
    parameters.truncate(reached);
    parameters
}

/// Narrows the parameters' spans. The bounds go to those that the annotations leave open, if there are enough
/// of these, and otherwise to all of them in order.
pub(super) fn apply(
    parameters: &mut [Parameter],
    names: &[String],
    from: &[i64],
    to: &[i64],
    length: i64,
) -> Result<()> {
    let given = from.len().max(to.len());
    if let ([Parameter { schema: Schema::Choice(choice), .. }], 1) = (&mut *parameters, given) {
        let range = from.first().map_or(i64::MIN, |&low| low)..=to.first().map_or(i64::MAX, |&high| high);
        choice.values.retain(|value| !matches!(value, Literal::Int(number) if !range.contains(number)));
        return Ok(());
    }
    let mut spans: Vec<(&str, &mut Span)> = Vec::new();
    for Parameter { name, schema, .. } in parameters {
        spans.extend(schema.spans_mut().into_iter().map(|span| (name.as_str(), span)));
    }
    if given > spans.len() {
        return Err(Error::input(format!("too many bounds: the input ({}) takes {}", names.join(", "), spans.len())));
    }
    if given <= spans.iter().filter(|(_, span)| span.most.is_none()).count() {
        spans.retain(|(_, span)| span.most.is_none());
    }
    let (mut value, mut size) = (to.first().copied(), None);
    let lone_low = from.first().filter(|_| from.len() == 1).map(|&low| (low, spans[0].1.role));
    for (at, (name, span)) in spans.into_iter().enumerate() {
        let repeats = |&(_, role): &(i64, Role)| role == span.role && role != Role::Length;
        let low = from.get(at).copied().or(lone_low.filter(repeats).map(|(low, _)| low));
        let default = (!to.is_empty()).then_some(length);
        let own = to.get(at).copied();
        let high = match span.role {
            Role::Value => own.or(value),
            Role::Size => own.or(size).or(default),
            Role::Length => own.or(default),
            Role::Edges => own,
        };
        match span.role {
            Role::Value => value = high,
            Role::Size => size = high,
            Role::Length | Role::Edges => {}
        }
        narrow(span, name, low, high)?;
    }
    Ok(())
}

fn narrow(span: &mut Span, name: &str, low: Option<i64>, high: Option<i64>) -> Result<()> {
    span.least = span.least.max(low.map(i128::from));
    span.most = high.map(|high| span.high().min(high.into())).or(span.most);
    let (least, most) = (span.low(), span.high());
    match span.role {
        Role::Value if least > most => {
            Err(Error::input(format!("the range of `{name}` is empty: it runs from {least} to {most}")))
        }
        _ if span.role != Role::Value && (least > most || low.is_some_and(i64::is_negative)) => {
            let (what, least) =
                (if span.role == Role::Length { "length" } else { "size" }, low.map_or(least, i128::from));
            let most = span.most.map(|most| format!(" to {most}")).unwrap_or_default();
            Err(Error::input(format!("the {what} of `{name}` can't run from {least}{most}")))
        }
        _ => Ok(()),
    }
}
