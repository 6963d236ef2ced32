//! Thermographs: the stops of a game as it is cooled.

use std::fmt;
use std::rc::Rc;

use serde::Serialize;

use crate::Dyadic;

/// The stops of a game at every temperature from -1 up.
///
/// Each wall runs straight from corner to corner. Both end at the foot of the mast, which is vertical.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Thermograph {
    /// The corners of the Left stop's wall, from temperature -1 to the foot of the mast.
    pub left: Vec<Corner>,
    /// The corners of the Right stop's wall, likewise.
    pub right: Vec<Corner>,
    /// The foot of the mast: the game's temperature and mean.
    pub mast: Corner,
}

/// A point of a [`Thermograph`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Corner {
    /// Its height.
    pub temperature: Dyadic,
    /// The stop at that temperature.
    pub value: Dyadic,
}

/// Each wall's corners on one line, from the bottom up.
impl fmt::Display for Thermograph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        [("Left", &self.left), ("Right", &self.right)].into_iter().try_for_each(|(side, wall)| {
            let corners: Vec<_> =
                wall.iter().map(|corner| format!("{} at {}", corner.value, corner.temperature)).collect();
            writeln!(out, "{side} wall: {}", corners.join(", "))
        })
    }
}

/// A piece of a wall, which holds from `start` until the next piece starts.
#[derive(Clone, Debug)]
struct Piece {
    start: Dyadic,
    /// Its value at temperature 0.
    intercept: Dyadic,
    /// Its slope is -1 rather than 0.
    falls: bool,
}

impl Piece {
    fn at(&self, temperature: &Dyadic) -> Dyadic {
        if self.falls { &self.intercept - temperature } else { self.intercept.clone() }
    }

    fn from(&self, start: &Dyadic) -> Self {
        Self { start: start.clone(), ..self.clone() }
    }
}

/// What a side gets by starting, in its own favour, so that Right's wall is negated and both fall.
type Wall = Vec<Piece>;

/// A thermograph in the form that the next one is computed from.
pub(crate) struct Walls {
    sides: [Wall; 2],
    pub mast: Dyadic,
    pub temperature: Dyadic,
}

impl Walls {
    /// A bare mast that starts at `lowest`.
    pub fn frozen(mast: Dyadic, lowest: Dyadic) -> Self {
        Self::under_mast([Wall::new(), Wall::new()], mast, lowest)
    }

    /// The walls of a game from those of its options. Each side must have one.
    pub fn from_options(options: &[Vec<Rc<Self>>; 2]) -> Self {
        let scaffolds = [0, 1].map(|side| {
            let taxed = options[side].iter().map(|option| taxed(&option.sides[1 - side]));
            taxed.reduce(|best, next| upper_envelope(&best, &next)).expect("both sides have an option")
        });
        // The scaffolds meet where their sum, which never rises, reaches zero.
        let meeting = stretches(&scaffolds[0], &scaffolds[1]).find_map(|(start, end, left, right)| {
            let gap = &left.at(start) + &right.at(start);
            let meeting = match (left.falls, right.falls) {
                _ if gap <= Dyadic::ZERO => start.clone(),
                (true, true) => start + &gap.half(),
                (false, false) => return None,
                _ => start + &gap,
            };
            end.is_none_or(|end| meeting <= *end).then(|| (left.at(&meeting), meeting))
        });
        let (mast, temperature) = meeting.expect("both scaffolds fall in the end");
        Self::under_mast(scaffolds, mast, temperature)
    }

    fn under_mast(mut sides: [Wall; 2], mast: Dyadic, temperature: Dyadic) -> Self {
        for (wall, intercept) in sides.iter_mut().zip([mast.clone(), -&mast]) {
            wall.retain(|piece| piece.start < temperature);
            extend(wall, Piece { start: temperature.clone(), intercept, falls: false });
        }
        Self { sides, mast, temperature }
    }

    pub fn thermograph(&self) -> Thermograph {
        let mast = Corner { temperature: self.temperature.clone(), value: self.mast.clone() };
        let [left, right] = [0, 1].map(|side| {
            let corners = self.sides[side].iter().filter(|piece| piece.start < self.temperature).map(|piece| {
                let value = piece.at(&piece.start);
                Corner { temperature: piece.start.clone(), value: if side == 0 { value } else { -&value } }
            });
            corners.chain([mast.clone()]).collect()
        });
        Thermograph { left, right, mast }
    }
}

/// What the mover gets by paying the tax and leaving the opponent to start with this wall.
fn taxed(wall: &Wall) -> Wall {
    wall.iter()
        .map(|piece| Piece { start: piece.start.clone(), intercept: -&piece.intercept, falls: !piece.falls })
        .collect()
}

/// Appends a piece unless it only continues the last one.
fn extend(wall: &mut Wall, piece: Piece) {
    if wall.last().is_none_or(|last| last.falls != piece.falls) {
        wall.push(piece);
    }
}

/// The ranges of temperature, as start and end, over which both walls are straight.
fn stretches<'a>(
    mut first: &'a [Piece],
    mut second: &'a [Piece],
) -> impl Iterator<Item = (&'a Dyadic, Option<&'a Dyadic>, &'a Piece, &'a Piece)> {
    std::iter::from_fn(move || {
        let (one, other) = (first.first()?, second.first()?);
        let ends = [first.get(1), second.get(1)].map(|next| next.map(|piece| &piece.start));
        let end = ends.into_iter().flatten().min();
        first = &first[usize::from(ends[0] == end)..];
        second = &second[usize::from(ends[1] == end)..];
        Some(((&one.start).max(&other.start), end, one, other))
    })
}

fn upper_envelope(first: &Wall, second: &Wall) -> Wall {
    let mut envelope = Wall::new();
    for (start, end, one, other) in stretches(first, second) {
        let first_leads = (one.at(start), !one.falls) >= (other.at(start), !other.falls);
        let (high, low) = if first_leads { (one, other) } else { (other, one) };
        extend(&mut envelope, high.from(start));
        let crossing = &high.intercept - &low.intercept;
        if high.falls && !low.falls && end.is_none_or(|end| crossing < *end) {
            extend(&mut envelope, low.from(&crossing));
        }
    }
    envelope
}
