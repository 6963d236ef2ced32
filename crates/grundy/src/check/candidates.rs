//! The inputs that a claim is tried on: by size, at random, and smaller than a given one.

use fastrand::Rng;

use crate::{Literal, Parameter, Result, Shape};

/// The size of an input: its integers, and the lengths of its tuples, added up.
pub fn size(input: &Literal) -> u128 {
    match input {
        Literal::Int(number) => number.unsigned_abs().into(),
        _ => input.items().unwrap_or_default().iter().map(|item| 1 + size(item)).sum(),
    }
}

fn input_of(mut arguments: Vec<Literal>) -> Literal {
    if arguments.len() == 1 { arguments.remove(0) } else { Literal::Tuple(arguments) }
}

/// Moves an input from 0 to the lower bounds: one for all its integers, or one for each argument.
pub fn shifted(input: Literal, from: &[i64]) -> Literal {
    match (input, from) {
        (input, []) => input,
        (Literal::Int(number), [low, ..]) => (i128::from(number) + i128::from(*low)).into(),
        (Literal::Tuple(items), _) => {
            let lows = from.iter().chain(std::iter::repeat(&from[from.len() - 1]));
            Literal::tuple(items.into_iter().zip(lows).map(|(item, low)| shifted(item, &[*low])))
        }
        (input, _) => input,
    }
}

type Visit<'a, T> = &'a mut dyn FnMut(T) -> Result<bool>;

/// Visits the inputs whose arguments' sizes add up to `size`, until a visit gives false. Returns whether none did.
pub fn each_of_size(parameters: &[Parameter], size: i64, visit: Visit<Literal>) -> Result<bool> {
    each_completion(parameters, size, Vec::new(), visit)
}

fn each_completion(
    parameters: &[Parameter],
    size: i64,
    arguments: Vec<Literal>,
    visit: Visit<Literal>,
) -> Result<bool> {
    let Some((parameter, rest)) = parameters.split_first() else { return visit(input_of(arguments)) };
    for own in if rest.is_empty() { size } else { 0 }..=size {
        let mut go_on = |value| each_completion(rest, size - own, [arguments.as_slice(), &[value]].concat(), visit);
        let all = match parameter.shape {
            Shape::Int => go_on(own.into())?,
            shape => each_tuple(own, shape == Shape::Multiset, &mut Vec::new(), &mut go_on)?,
        };
        if !all {
            return Ok(false);
        }
    }
    Ok(true)
}

fn each_tuple(size: i64, sorted: bool, items: &mut Vec<i64>, visit: Visit<Literal>) -> Result<bool> {
    if size == 0 {
        return visit(Literal::tuple(items.iter().copied()));
    }
    for item in (items.last().copied().filter(|_| sorted).unwrap_or(0)..size).rev() {
        items.push(item);
        if !each_tuple(size - item - 1, sorted, items, visit)? {
            return Ok(false);
        }
        items.pop();
    }
    Ok(true)
}

/// An input with integers up to `scale`. Tuples grow longer with it, and often repeat an item.
pub fn random(parameters: &[Parameter], scale: i64, random: &mut Rng) -> Literal {
    let argument = |parameter: &Parameter| {
        if parameter.shape == Shape::Int {
            let bound = if parameters.len() > 1 && random.u8(..4) == 0 { scale.isqrt() } else { scale };
            return random.i64(0..=bound).into();
        }
        let mut items = vec![random.i64(0..=scale)];
        for _ in 0..random.u32(..=scale.ilog2() + 1) {
            items.push(if random.u8(..4) == 0 { items[random.usize(..items.len())] } else { random.i64(0..=scale) });
        }
        if parameter.shape == Shape::Multiset {
            items.sort_unstable();
        }
        Literal::tuple(items)
    };
    input_of(parameters.iter().map(argument).collect())
}

/// Inputs one step smaller: an item dropped, or an integer lowered by a halving amount, but not below `least`.
pub fn smaller(input: &Literal, parameters: &[Parameter], least: i64) -> Vec<Literal> {
    let arguments = input.items().filter(|_| parameters.len() > 1).unwrap_or(std::slice::from_ref(input));
    let mut inputs = Vec::new();
    for (at, (argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
        for mut value in smaller_values(argument, least) {
            if let (Literal::Tuple(items), Shape::Multiset) = (&mut value, parameter.shape) {
                items.sort();
            }
            inputs.push(input_of([&arguments[..at], &[value], &arguments[at + 1..]].concat()));
        }
    }
    inputs
}

fn smaller_values(value: &Literal, least: i64) -> Vec<Literal> {
    if let &Literal::Int(number) = value {
        let steps = std::iter::successors(Some(number.saturating_sub(least)), |step| Some(step / 2));
        return steps.take_while(|&step| step > 0).map(|step| (number - step).into()).collect();
    }
    let items = value.items().unwrap_or_default();
    let with = |at: usize, new: &[Literal]| Literal::Tuple([&items[..at], new, &items[at + 1..]].concat());
    let lowered =
        (0..items.len()).flat_map(|at| smaller_values(&items[at], least).into_iter().map(move |new| with(at, &[new])));
    (0..items.len()).map(|at| with(at, &[])).chain(lowered).collect()
}
