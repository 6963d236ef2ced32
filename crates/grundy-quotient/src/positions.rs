//! The positions of any rules, numbered so that they can be taken as heaps.

use grundy_core::{Budget, Error, Flow, Key, Literal, Moves, Options, Reservation, Result, Rules, Ruleset, Side};
use grundy_core::{Target, Work, key};

use crate::Map;

/// About what a position costs in memory, apart from its options.
const BYTES_PER_POSITION: usize = 160;
/// The work of numbering one part of an option.
const PART: Work = Work(30);

/// Positions of an impartial game, each numbered after all that it leads to.
pub struct Positions {
    numbers: Map<Key, u64>,
    keys: Vec<Key>,
    /// The options of each position, one after another: the count of an option's parts, and then the parts.
    options: Vec<Box<[u64]>>,
    splits: bool,
    bytes: usize,
    reserved: Reservation,
}

impl Positions {
    /// No positions yet. Later budgets must share their memory with this one.
    pub fn new(budget: &Budget) -> Self {
        let (numbers, keys, options) = Default::default();
        Self { numbers, keys, options, splits: false, bytes: 0, reserved: budget.reserve_nothing() }
    }

    /// How many have a number.
    pub fn count(&self) -> u64 {
        self.keys.len() as u64
    }

    /// Whether any input or option so far has more than one part.
    pub fn splits(&self) -> bool {
        self.splits
    }

    /// The number of a position, if it has one.
    pub fn number(&self, rules: &mut dyn Rules, position: &[u64], budget: &Budget) -> Result<Option<u64>> {
        let position = rules.canonical(position, budget)?.unwrap_or_else(|| Key::from_slice(position));
        Ok(self.numbers.get(&position).copied())
    }

    /// The position with this number.
    pub fn position(&self, number: u64) -> Literal {
        key::unpack(&self.keys[number as usize])
    }

    /// Numbers all that play can reach from an input, and gives the numbers of its parts. Every call must pass the
    /// same rules. It is bad input if play can repeat a position, or end otherwise than for lack of a move.
    pub fn add(&mut self, rules: &mut dyn Rules, input: &Literal, budget: &Budget) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for part in rules.start(input, budget)? {
            let part = rules.canonical(&part, budget)?.unwrap_or(part);
            self.explore(rules, part.clone(), budget)?;
            numbers.push(self.numbers[&part]);
        }
        self.splits |= numbers.len() > 1;
        Ok(numbers)
    }

    fn explore(&mut self, rules: &mut dyn Rules, from: Key, budget: &Budget) -> Flow {
        let (mut stack, mut open, mut options) = (vec![from], Map::default(), Options::new(budget));
        while let Some(position) = stack.last().cloned() {
            if self.numbers.contains_key(&position) {
                open.remove(&position);
                stack.pop();
                continue;
            }
            open.insert(position.clone(), ());
            options.clear();
            rules.expand(&position, Side::Left, &mut options, budget)?;
            let (depth, mut numbered) = (stack.len(), Vec::new());
            for choice in options.iter() {
                let Target::Parts(parts) = choice.to else {
                    return Err(refusal("WIN or DRAW is an option of", &position));
                };
                let count = parts.count() as u64;
                self.splits |= count > 1;
                numbered.push(count);
                for part in parts {
                    let part = rules.canonical(part, budget)?.unwrap_or_else(|| Key::from_slice(part));
                    match self.numbers.get(&part) {
                        Some(&number) => numbered.push(number),
                        None if open.contains_key(&part) => return Err(refusal("play can come back to", &part)),
                        None => stack.push(part),
                    }
                }
            }
            budget.spend(PART * (numbered.len() + stack.len() - depth + 5) as u64)?;
            let bytes = self.bytes + BYTES_PER_POSITION + 2 * size_of_val(&position[..]) + size_of_val(&numbered[..]);
            self.reserved.resize((bytes + stack.len() * BYTES_PER_POSITION) as u128, budget)?;
            if stack.len() == depth {
                self.numbers.insert(position.clone(), self.count());
                self.keys.push(position);
                self.options.push(numbered.into());
                self.bytes = bytes;
            }
        }
        Ok(())
    }
}

fn refusal(cause: &str, position: &[u64]) -> Error {
    let position = grundy_core::text::shortened(key::unpack(position), 60);
    Error::input(format!("{cause} {position}"))
        .with_note("misère theory needs play that always ends, with a player who has no move")
}

impl Ruleset for Positions {
    type Position = u64;

    fn options(&self, &heap: &u64, _: Side, moves: &mut Moves<u64>) -> Flow {
        let mut rest = &self.options[heap as usize][..];
        while let Some((&count, after)) = rest.split_first() {
            let option;
            (option, rest) = after.split_at(count as usize);
            moves.to_sum(option)?;
        }
        Ok(())
    }
}
