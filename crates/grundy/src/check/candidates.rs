//! The inputs that a claim is tried on: by size, at random, and smaller than a given one.

use fastrand::Rng;
use grundy_core::{Floor, Inputs};

use crate::{Literal, Result, Shape};

/// The size of an input: its integers, and the lengths of its tuples, added up.
pub fn size(input: &Literal) -> u128 {
    match input {
        Literal::Int(number) => number.unsigned_abs().into(),
        _ => input.items().unwrap_or_default().iter().map(|item| 1 + size(item)).sum(),
    }
}

type Visit<'a, T> = &'a mut dyn FnMut(T) -> Result<bool>;

/// All the inputs from some lower bounds on.
#[derive(Clone)]
pub struct Space(Vec<Floor>);

impl Space {
    pub fn of(inputs: &Inputs) -> Self {
        Self(inputs.floors())
    }

    pub fn is_one_input(&self) -> bool {
        self.0.is_empty()
    }

    /// Visits the inputs that are larger than the least by `size`, until a visit gives false. Returns whether none did.
    pub fn each_of_size(&self, size: i64, visit: Visit<Literal>) -> Result<bool> {
        each_completion(&self.0, size, Vec::new(), visit)
    }

    /// An input with integers up to `scale` above their bounds. Tuples grow longer with it, and often repeat an item.
    pub fn random(&self, scale: i64, random: &mut Rng) -> Literal {
        let argument = |floor: &Floor| {
            if floor.shape == Shape::Int {
                let bound = if self.0.len() > 1 && random.u8(..4) == 0 { scale.isqrt() } else { scale };
                return raised(random.i64(0..=bound), floor);
            }
            let mut items = vec![random.i64(0..=scale)];
            for _ in 1..floor.shortest.max(1) + random.usize(..=scale.ilog2() as usize + 1) {
                let repeats = random.u8(..4) == 0;
                items.push(if repeats { items[random.usize(..items.len())] } else { random.i64(0..=scale) });
            }
            if floor.shape == Shape::Multiset {
                items.sort_unstable();
            }
            Literal::tuple(items.into_iter().map(|item| raised(item, floor)))
        };
        input_of(self.0.iter().map(argument).collect())
    }

    /// Inputs one step smaller: an item dropped, or an integer lowered by a halving amount.
    pub fn smaller(&self, input: &Literal) -> Vec<Literal> {
        let arguments = input.items().filter(|_| self.0.len() > 1).unwrap_or(std::slice::from_ref(input));
        let mut inputs = Vec::new();
        for (at, (argument, floor)) in arguments.iter().zip(&self.0).enumerate() {
            for mut value in smaller_values(argument, floor) {
                if let (Literal::Tuple(items), Shape::Multiset) = (&mut value, floor.shape) {
                    items.sort();
                }
                inputs.push(input_of([&arguments[..at], &[value], &arguments[at + 1..]].concat()));
            }
        }
        inputs
    }
}

fn input_of(mut arguments: Vec<Literal>) -> Literal {
    if arguments.len() == 1 { arguments.remove(0) } else { Literal::Tuple(arguments) }
}

fn raised(number: i64, floor: &Floor) -> Literal {
    (i128::from(number) + i128::from(floor.low)).into()
}

fn each_completion(floors: &[Floor], size: i64, arguments: Vec<Literal>, visit: Visit<Literal>) -> Result<bool> {
    let Some((floor, rest)) = floors.split_first() else { return visit(input_of(arguments)) };
    for own in if rest.is_empty() { size } else { 0 }..=size {
        let mut go_on = |value| each_completion(rest, size - own, [arguments.as_slice(), &[value]].concat(), visit);
        let all = match floor.shape {
            Shape::Int => go_on(raised(own, floor))?,
            _ => each_tuple(own, floor, &mut Vec::new(), &mut go_on)?,
        };
        if !all {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An item takes its value from `size`, and one more if the tuple could do without it.
fn each_tuple(size: i64, floor: &Floor, items: &mut Vec<i64>, visit: Visit<Literal>) -> Result<bool> {
    let is_long_enough = items.len() >= floor.shortest;
    if size == 0 && is_long_enough {
        return visit(Literal::tuple(items.iter().map(|&item| raised(item, floor))));
    }
    let size = size - i64::from(is_long_enough);
    for item in (items.last().copied().filter(|_| floor.shape == Shape::Multiset).unwrap_or(0)..=size).rev() {
        items.push(item);
        if !each_tuple(size - item, floor, items, visit)? {
            return Ok(false);
        }
        items.pop();
    }
    Ok(true)
}

fn smaller_values(value: &Literal, floor: &Floor) -> Vec<Literal> {
    if let &Literal::Int(number) = value {
        let steps = std::iter::successors(Some(number.saturating_sub(floor.low)), |step| Some(step / 2));
        return steps.take_while(|&step| step > 0).map(|step| (number - step).into()).collect();
    }
    let items = value.items().unwrap_or_default();
    let with = |at: usize, new: &[Literal]| Literal::Tuple([&items[..at], new, &items[at + 1..]].concat());
    let lowered =
        (0..items.len()).flat_map(|at| smaller_values(&items[at], floor).into_iter().map(move |new| with(at, &[new])));
    (0..items.len()).filter(|_| items.len() > floor.shortest).map(|at| with(at, &[])).chain(lowered).collect()
}
