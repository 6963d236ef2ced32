//! A rule file's game, played by machine code wherever that can be sure of the interpreter's answer.

use std::sync::Arc;

use grundy_core::key::{self, Reader, Token, Writer};
use grundy_core::pruned::{Sink, weigh};
use grundy_core::{Budget, Choice, DenseTable, Error, ErrorKind, Features, Flow, Key, Links, Literal, Opener, Options};
use grundy_core::{Parameter, Regularity, Result, Rules, Shape, Side, Started, Target, Work, record};
use grundy_native::{Attempt, Compiled};

use crate::entry::Entry;
use crate::interpreted::Interpreted;
use crate::journal::Journal;

/// How much the interpreter may spend on a position that the time ran out in, to find a loop to blame.
const INQUEST: Work = Work::millis(50);

/// The indices of the functions; those of the sides come first.
const CANONICAL: usize = 2;
const DIFFICULTY: usize = 3;
const START: usize = 4;
const VALID: usize = 5;

/// So many calls of `start` and `valid` are interpreted, as that is sooner done than compiling them.
const FEW_INPUTS: u32 = 500;

pub(crate) struct Hybrid {
    interpreted: Interpreted,
    functions: [Option<(&'static str, Compiled)>; 6],
    /// Where the functions that return one result write it.
    image: Options,
    /// How many more inputs are interpreted; `None` for all, once one has changed the module.
    inputs_left: Option<u32>,
    /// Whether there is no `start`, and the rules take plain ints.
    takes_inputs: bool,
    /// The key of the input in hand.
    input: Vec<u64>,
    journal: Arc<Journal>,
}

impl Hybrid {
    pub fn new(interpreted: Interpreted, journal: Arc<Journal>, budget: &Budget) -> Self {
        let multisets = |entry: &Entry| entry.parameters.iter().map(|one| one.shape == Shape::Multiset).collect();
        let [left, right] = &interpreted.sides;
        let takes_ints = |entry: &&Entry| {
            let is_int = |one: &Parameter| one.shape == Shape::Int && one.default.is_none();
            [*entry, interpreted.input_entry()].iter().all(|it| it.mold.is_plain() && it.parameters.iter().all(is_int))
                && entry.parameters.len() == interpreted.input_entry().parameters.len()
                && !entry.parameters.is_empty()
        };
        let takes_inputs = interpreted.start.is_none() && takes_ints(&left);
        let entries = [
            Some(left),
            Some(right).filter(|_| left.name != right.name),
            interpreted.canonical.as_ref(),
            interpreted.difficulty.as_ref(),
            interpreted.start.as_ref().filter(takes_ints),
            interpreted.valid.as_ref().filter(takes_ints),
        ];
        let functions = std::array::from_fn(|at| {
            let entry = entries[at]?;
            let (function, span, gives_position) = (entry.function.clone(), entry.span, at >= CANONICAL);
            let (takes, gives) =
                (multisets(entry), if at == DIFFICULTY || at == VALID { vec![false] } else { multisets(left) });
            Some((
                entry.name,
                Compiled::new(grundy_native::Entry {
                    function,
                    takes,
                    gives,
                    span,
                    gives_position,
                    gives_sum: at == START,
                }),
            ))
        });
        Self {
            interpreted,
            functions,
            image: Options::new(budget),
            inputs_left: Some(FEW_INPUTS),
            takes_inputs,
            input: Vec::new(),
            journal,
        }
    }

    /// The interpreter, for work that may change the module under the machine code.
    fn interpret(&mut self) -> &mut Interpreted {
        self.functions.iter_mut().flatten().for_each(|(_, compiled)| compiled.doubt());
        &mut self.interpreted
    }

    /// Runs the machine code of `start` or `valid` on an input of ints, and says whether its result is in `image`.
    fn compiled_on(&mut self, function: usize, input: &[i64], budget: &Budget) -> Result<bool> {
        let (Some((_, compiled)), Some(0)) = (&mut self.functions[function], self.inputs_left) else {
            return Ok(false);
        };
        if input.len() != compiled.entry().takes.len() {
            return Ok(false);
        }
        self.interpreted.interpreter.begin(budget)?;
        self.input.clear();
        let mut key = Writer::new(&mut self.input);
        if input.len() > 1 {
            key.tuple(input.len());
        }
        input.iter().for_each(|&number| key.int(number));
        self.image.clear();
        Ok(compiled.list(&self.input, &mut self.image, &self.interpreted.interpreter, budget) == Attempt::Done)
    }

    /// Has the interpreter run `start` or `valid`.
    fn interpret_input<T>(&mut self, run: impl FnOnce(&mut Interpreted) -> Result<T>) -> Result<T> {
        let before = self.interpreted.interpreter.writes();
        let result = run(self.interpret());
        let interpreter = &self.interpreted.interpreter;
        let is_simple = interpreter.writes() == before && (!interpreter.has_mold() || interpreter.mold().is_plain());
        self.inputs_left = self.inputs_left.filter(|_| is_simple).map(|left| left.saturating_sub(1));
        result
    }

    /// Why the budget ended while machine code ran, with the place if `redo` finds that to be at fault.
    #[cold]
    fn inquest<T>(
        &mut self,
        stop: Error,
        budget: &Budget,
        redo: impl FnOnce(&mut Interpreted, &Budget) -> Result<T>,
    ) -> Error {
        if stop.kind() != ErrorKind::Time {
            return stop;
        }
        match redo(self.interpret(), &Budget::new(None, Some(budget.memory_left()), Some(1)).allowing(INQUEST)) {
            Err(error) if error.kind() == ErrorKind::Work => error.caused_by(stop),
            _ => stop,
        }
    }

    #[cold]
    fn stopped_at(&mut self, from: &[u64], mover: Side, budget: &Budget) -> Flow {
        let redo = |rules: &mut Interpreted, brief: &Budget| rules.expand(from, mover, &mut Options::new(brief), brief);
        budget.check().map_err(|stop| self.inquest(stop, budget, redo))
    }
}

#[warn(clippy::missing_trait_methods, reason = "a default would hide the interpreter's own method")]
impl Rules for Hybrid {
    fn features(&self) -> Features {
        self.interpreted.features()
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.interpreted.parameters()
    }

    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        self.interpreted.interpreter.begin(budget)?;
        let side = usize::from(mover == Side::Right && self.functions[1].is_some());
        let compiled = self.functions[side].as_mut().map(|function| &mut function.1);
        match compiled.map(|compiled| compiled.list(from, options, &self.interpreted.interpreter, budget)) {
            Some(Attempt::Done) => Ok(()),
            Some(Attempt::Declined) | None => self.interpret().expand(from, mover, options, budget),
            Some(Attempt::Stopped) => {
                let rules = &self.interpreted;
                options
                    .check_room()
                    .map_err(|full| rules.explain(full, &rules.sides[side], &key::unpack(from), budget))?;
                self.stopped_at(from, mover, budget)
            }
        }
    }

    fn fill(&mut self, table: &mut DenseTable, budget: &Budget) -> Flow {
        self.interpreted.interpreter.begin(budget)?;
        let [Some((_, left)), right, ..] = &mut self.functions else { return Ok(()) };
        let rules = (right.as_ref().map(|(_, right)| right.entry()), &self.interpreted.interpreter);
        if left.fill(table, rules, budget) != Attempt::Stopped {
            return Ok(());
        }
        let (cell, mut from) = (table.path.last().map_or(table.filled(), |&cell| cell as usize), Vec::new());
        table.region().write_key(cell, &mut Writer::new(&mut from));
        self.stopped_at(&from, table.region().mover(cell), budget)
    }

    fn link(&mut self, links: &mut Links, budget: &Budget) -> Flow {
        self.interpreted.interpreter.begin(budget)?;
        let [Some((_, left)), right, ..] = &mut self.functions else { return Ok(()) };
        left.link(links, (right.as_ref().map(|(_, right)| right.entry()), &self.interpreted.interpreter), budget);
        budget.check()
    }

    fn canonical(&mut self, position: &[u64], budget: &Budget) -> Result<Option<Key>> {
        let Some((_, compiled)) = &mut self.functions[CANONICAL] else { return Ok(None) };
        self.interpreted.interpreter.begin(budget)?;
        self.image.clear();
        if compiled.list(position, &mut self.image, &self.interpreted.interpreter, budget) == Attempt::Done {
            return Ok(record::split(self.image.words()).map(|(_, key, _)| Key::from_slice(key)));
        }
        budget.check().map_err(|stop| self.inquest(stop, budget, |rules, brief| rules.canonical(position, brief)))?;
        self.interpret().canonical(position, budget)
    }

    fn difficulty(&mut self, position: &[u64], budget: &Budget) -> Result<Option<u32>> {
        let Some((_, compiled)) = &mut self.functions[DIFFICULTY] else { return Ok(None) };
        self.image.clear();
        if compiled.list(position, &mut self.image, &self.interpreted.interpreter, budget) == Attempt::Done
            && let Some((_, key, _)) = record::split(self.image.words())
            && let Some(guess) = Reader::new(key).int().and_then(|guess| u32::try_from(guess).ok())
        {
            return Ok(Some(guess));
        }
        budget.check().map_err(|stop| self.inquest(stop, budget, |rules, brief| rules.difficulty(position, brief)))?;
        self.interpret().difficulty(position, budget)
    }

    fn start(&mut self, input: &Literal, budget: &Budget) -> Result<Vec<Key>> {
        if !self.has_start() {
            return self.interpreted.start(input, budget);
        }
        if let Some(point) = input.to_point()
            && let Started::Parts(parts) = self.start_quickly(&point, budget)?
        {
            return Ok(parts.map(Key::from_slice).collect());
        }
        self.interpret_input(|rules| rules.start(input, budget))
    }

    fn start_quickly(&mut self, input: &[i64], budget: &Budget) -> Result<Started<'_>> {
        if self.takes_inputs && input.len() == self.interpreted.sides[0].parameters.len() {
            return Ok(Started::Itself);
        }
        if self.interpreted.interpreter.has_mold()
            && self.compiled_on(START, input, budget)?
            && let Some(Choice { to: Target::Parts(parts), points: None }) = self.image.iter().next()
        {
            return Ok(Started::Parts(parts));
        }
        Ok(Started::Declined)
    }

    fn start_sum(&mut self, inputs: &[Literal], budget: &Budget) -> Result<Vec<Key>> {
        self.interpret().start_sum(inputs, budget)
    }

    fn play_misere(&mut self) {}

    fn warnings(&self) -> Vec<grundy_core::Warning> {
        Vec::new()
    }

    fn has_start(&self) -> bool {
        self.interpreted.has_start()
    }

    fn valid(&mut self, input: &Literal, budget: &Budget) -> Result<bool> {
        if self.interpreted.valid.is_none() {
            return Ok(true);
        }
        if let Some(point) = input.to_point()
            && self.compiled_on(VALID, &point, budget)?
            && let Some((record::LAST_PART, key, [])) = record::split(self.image.words())
        {
            match Reader::new(key).token() {
                Token::Bool(is_valid) => return Ok(is_valid),
                Token::Int(number) => return Ok(number != 0),
                _ => {}
            }
        }
        self.interpret_input(|rules| rules.valid(input, budget))
    }

    fn examples(&mut self, size: u64, limit: usize, budget: &Budget) -> Result<Option<Vec<Literal>>> {
        self.interpret().examples(size, limit, budget)
    }

    fn sample(
        &mut self,
        from: &[u64],
        mover: Side,
        limit: usize,
        seed: u64,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        self.interpret().sample(from, mover, limit, seed, options, budget)
    }

    fn options_towards(
        &mut self,
        from: &[u64],
        mover: Side,
        goal: &[Literal],
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        self.interpret().options_towards(from, mover, goal, options, budget)
    }

    fn options_by_clues(
        &mut self,
        from: &[u64],
        mover: Side,
        clues: &[i64],
        options: &mut Options,
        budget: &Budget,
    ) -> Flow {
        self.interpret().options_by_clues(from, mover, clues, options, budget)
    }

    fn weight(&mut self, position: &[u64], budget: &Budget) -> Result<u32> {
        Ok(weigh(position, self.difficulty(position, budget)?))
    }

    fn is_finite(&self) -> bool {
        false
    }

    fn feed(&mut self, _: &[u64], _: &mut Sink, _: &Budget) -> Result<bool> {
        Ok(false)
    }

    fn regularity(&mut self, budget: &Budget) -> Option<Regularity> {
        self.interpret().regularity(budget)
    }

    fn opener(&self) -> Option<Opener> {
        self.interpreted.opener()
    }
}

impl Drop for Hybrid {
    fn drop(&mut self) {
        self.functions.iter().flatten().for_each(|(name, compiled)| self.journal.add(name, compiled.tally()));
    }
}
