//! A rule file's game, played by the interpreter.

use grundy_core::key;
use grundy_core::text::shortened;
use grundy_core::{Budget, Error, Features, Flow, Key, Literal, Options, Parameter, Regularity, Result, Rules, Side};
use grundy_script::ast::Program;
use grundy_script::{Interpreter, Value, suggestion};

use crate::defaults;
use crate::entry::Entry;
use crate::option::Packer;

/// A rule file that has run, and the functions that it offers. Its clones share the module.
#[derive(Clone)]
pub(crate) struct Interpreted {
    pub interpreter: Interpreter,
    /// The moves of Left and of Right, which in an impartial game are one function.
    pub sides: [Entry; 2],
    pub canonical: Option<Entry>,
    pub difficulty: Option<Entry>,
    pub start: Option<Entry>,
    pub valid: Option<Entry>,
    pub examples: Option<Entry>,
    features: Features,
}

fn sides(interpreter: &Interpreter) -> Result<[Entry; 2]> {
    if let Some(moves) = Entry::find(interpreter, "moves")? {
        return Ok([moves.clone(), moves]);
    }
    match (Entry::optional(interpreter, "left")?, Entry::optional(interpreter, "right")?) {
        (Some(left), Some(right)) if left.parameters.len() == right.parameters.len() => Ok([left, right]),
        (Some(_), Some(right)) => Err(right.locate(Error::input("`left` and `right` must take the same parameters"))),
        (Some(only), None) | (None, Some(only)) => {
            Err(only.locate(Error::input("a partisan game needs both `left` and `right`")))
        }
        (None, None) => Err(no_moves(interpreter.program())),
    }
}

fn no_moves(program: &Program) -> Error {
    let source = &program.module.source;
    let error = Error::input(format!("{} defines no function `moves`", source.name()));
    let is_near = |name: &str| {
        !suggestion(name, ["moves"].into_iter()).is_empty() || name.contains("_moves") || name == "options"
    };
    let near =
        program.globals.iter().find_map(|global| Some((&global.name, global.bound_at?)).filter(|it| is_near(it.0)));
    match (near, grundy_script::moves_from_search(program)) {
        (Some((name, span)), _) => error.at(source, span.into()).with_note(format!("rename `{name}` to `moves`")),
        (None, Some((span, moves))) => {
            let name = &source.text()[std::ops::Range::from(span)];
            let import = if moves.contains("yield Sum(") { "from grundy import Sum\n\n" } else { "" };
            error.at(source, span.into()).with_note(format!(
                "grundy does the search that `{name}` does, and needs only the positions that it goes on to; \
                 add lines like these:\n\n{import}{moves}"
            ))
        }
        (None, None) => {
            error.with_note("`def moves(n):` yields the options; a partisan game has `left` and `right` instead")
        }
    }
}

impl Interpreted {
    pub fn new(interpreter: Interpreter) -> Result<Self> {
        let mut sides = sides(&interpreter)?;
        if defaults::are_left_out(&interpreter, &sides) {
            sides.iter_mut().for_each(Entry::drop_defaults);
        }
        let features = Features {
            partisan: sides[0].name == "left",
            misere: interpreter.named("MISERE").is_some_and(|value| value.is_true()),
            scoring: interpreter.program().mentions_score,
        };
        let [canonical, difficulty, start, valid, examples] =
            ["canonical", "difficulty", "start", "valid", "examples"].map(|name| Entry::optional(&interpreter, name));
        if let Ok(None) = start {
            interpreter.fix_mold(|| Ok(sides[0].mold.clone()))?;
        }
        Ok(Self {
            interpreter,
            sides,
            canonical: canonical?,
            difficulty: difficulty?,
            start: start?,
            valid: valid?,
            examples: examples?,
            features,
        })
    }

    pub fn packer(&self) -> Packer<'_> {
        Packer { interpreter: &self.interpreter, entry: &self.sides[0], scoring: self.features.scoring }
    }

    /// The function whose parameters are those of an input.
    pub fn input_entry(&self) -> &Entry {
        self.start.as_ref().unwrap_or(&self.sides[0])
    }

    /// The input with its defaults, and with its multisets sorted.
    fn input(&self, input: &Literal) -> Result<Value> {
        let entry = self.input_entry();
        entry.normal(&self.interpreter, &self.interpreter.unpack_input(&entry.complete(input)?, &entry.mold)?)
    }

    /// Says what `entry` was given when it failed. If the search used up the budget, no line is to blame.
    #[cold]
    pub fn explain(&self, error: Error, entry: &Entry, given: &Literal, budget: &Budget) -> Error {
        match budget.check() {
            Err(stop) if stop.kind() == error.kind() && !self.interpreter.ran_long() => stop,
            _ => {
                entry.locate(error).with_note(format!("in `{}`, at the position {}", entry.name, shortened(given, 200)))
            }
        }
    }

    /// Visits what `entry` yields or returns.
    #[inline]
    fn visit(&self, entry: &Entry, given: &Value, budget: &Budget, visit: impl FnMut(Value) -> Result<bool>) -> Flow {
        match entry.call(&self.interpreter, given, budget)? {
            Value::None => Ok(()),
            lone @ (Value::Int(_)
            | Value::Bool(_)
            | Value::Big(_)
            | Value::Sum(_)
            | Value::Score(_)
            | Value::Win
            | Value::Draw)
                if lone.is_true() =>
            {
                let error = Error::input(format!("`{}` returned one value of type '{}'", entry.name, lone.type_name()));
                Err(error.with_note("`yield` each item, or return a list of them"))
            }
            Value::Int(0) | Value::Bool(false) => Ok(()),
            items => self.interpreter.for_each(&items, visit),
        }
    }

    pub fn side(&self, mover: Side) -> &Entry {
        &self.sides[usize::from(mover == Side::Right)]
    }

    /// Visits the options of a position until `visit` returns false.
    #[inline]
    pub fn list(&self, from: &[u64], mover: Side, budget: &Budget, visit: impl FnMut(Value) -> Result<bool>) -> Flow {
        let listed =
            self.unpack(from, budget).and_then(|position| self.visit(self.side(mover), &position, budget, visit));
        listed.map_err(|error| self.explain(error, self.side(mover), &key::unpack(from), budget))
    }

    pub fn unpack(&self, key: &[u64], budget: &Budget) -> Result<Value> {
        self.interpreter.begin(budget)?;
        self.interpreter.unpack_position(key, self.interpreter.mold())
    }
}

impl Rules for Interpreted {
    fn features(&self) -> Features {
        self.features
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.input_entry().parameters.clone()
    }

    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        self.list(from, mover, budget, |option| self.packer().push(&option, options).map(|()| true))
    }

    fn start(&mut self, input: &Literal, budget: &Budget) -> Result<Vec<Key>> {
        self.interpreter.begin(budget)?;
        let given = self.input(input)?;
        let Some(start) = &self.start else { return self.packer().keys(&given) };
        let keys = start.call(&self.interpreter, &given, budget).and_then(|position| {
            self.interpreter.fix_mold(|| self.packer().mold(&position))?;
            self.packer().keys(&position)
        });
        keys.map_err(|error| self.explain(error, start, input, budget))
    }

    fn has_start(&self) -> bool {
        self.start.is_some()
    }

    fn valid(&mut self, input: &Literal, budget: &Budget) -> Result<bool> {
        let Some(valid) = &self.valid else { return Ok(true) };
        self.interpreter.begin(budget)?;
        let verdict = valid.call(&self.interpreter, &self.input(input)?, budget);
        verdict.map(|verdict| verdict.is_true()).map_err(|error| self.explain(error, valid, input, budget))
    }

    fn examples(&mut self, size: u64, limit: usize, budget: &Budget) -> Result<Option<Vec<Literal>>> {
        let Some(examples) = &self.examples else { return Ok(None) };
        self.interpreter.begin(budget)?;
        let mut inputs = Vec::new();
        let take = |input: Value| {
            let literal = |value: &Value| self.interpreter.literal_of(value, &self.input_entry().mold);
            inputs.push(literal(&self.input(&literal(&input)?)?)?);
            Ok(inputs.len() < limit)
        };
        let visited = self.visit(examples, &size.into(), budget, take);
        visited.map_err(|error| examples.locate(error).with_note(format!("in `examples({size})`")))?;
        inputs.truncate(limit);
        Ok(Some(inputs))
    }

    fn canonical(&mut self, position: &[u64], budget: &Budget) -> Result<Option<Key>> {
        let Some(canonical) = &self.canonical else { return Ok(None) };
        let image =
            self.unpack(position, budget).and_then(|position| canonical.call(&self.interpreter, &position, budget));
        let image = image.and_then(|image| self.packer().key(&image));
        image.map(Some).map_err(|error| self.explain(error, canonical, &key::unpack(position), budget))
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
        self.first_and_random(from, mover, limit, seed, options, budget)
    }

    fn options_towards(
        &mut self,
        from: &[u64],
        mover: Side,
        goal: &[Literal],
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        self.near(from, mover, goal, options, budget).map(|()| false)
    }

    fn options_by_clues(
        &mut self,
        from: &[u64],
        mover: Side,
        clues: &[i64],
        options: &mut Options,
        budget: &Budget,
    ) -> Flow {
        self.by_clues(from, mover, clues, options, budget)
    }

    fn regularity(&mut self, budget: &Budget) -> Option<Regularity> {
        let Features { partisan, scoring, .. } = self.features;
        let is_plain = !partisan && !scoring && self.start.is_none() && self.sides[0].parameters.len() == 1;
        is_plain.then(|| self.interpreter.regularity(&self.sides[0].function, budget))?
    }

    fn difficulty(&mut self, position: &[u64], budget: &Budget) -> Result<Option<u32>> {
        let Some(difficulty) = &self.difficulty else { return Ok(None) };
        let guess =
            self.unpack(position, budget).and_then(|position| difficulty.call(&self.interpreter, &position, budget));
        let guess = guess.and_then(|guess| {
            let misfit = || Error::input("`difficulty` must return an integer from 0 to 2**32 - 1");
            guess.as_int().and_then(|guess| u32::try_from(guess).ok()).ok_or_else(misfit)
        });
        guess.map(Some).map_err(|error| self.explain(error, difficulty, &key::unpack(position), budget))
    }
}
