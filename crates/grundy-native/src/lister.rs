//! The code that lists the options of a position, in a version for each form that positions take.
//!
//! A position goes to the first compact version that can read it. If none can, or if a value outgrows its compact form on
//! the way, it goes to the general version. A version is made again when a position turns up that it should read too.

use grundy_core::key::{self, Reader};
use grundy_core::{Budget, Literal, Options};
use grundy_script::Interpreter;

use crate::codegen::MachineCode;
use crate::ir::Reason;
use crate::lower::{Goal, NARROW, Plan};
use crate::program::Program;
use crate::runtime::keys;
use crate::{Cause, Entry, Tally};

/// How many shapes of position the general version is compiled for.
const MAX_SHAPES: usize = 10;

/// How many compact versions there are at most, and how often one is compiled.
const MAX_COMPACT: usize = 3;
const MAX_ATTEMPTS: usize = 10;

/// Of the positions that no compact version reads, the first few are studied, and then one in so many.
const EAGER: u64 = 16;
const STUDY_EVERY: u64 = 1024;

/// A compact version is given up once it has failed this often, if that is more than a quarter of its positions.
const TOLERATED: u64 = 64;

/// What a run needs.
pub struct Run<'a> {
    pub entry: &'a Entry,
    pub from: &'a [u64],
    pub options: &'a mut Options,
    pub interpreter: &'a Interpreter,
    pub budget: &'a Budget,
}

struct Version {
    /// A position of each shape that it was made for.
    examples: Vec<Literal>,
    program: Program,
    code: MachineCode,
    frame: Vec<u64>,
    /// How many positions it has read, and in how many a value outgrew its form.
    runs: u64,
    outgrown: u64,
}

#[derive(Default)]
pub struct Lister {
    compact: Vec<Version>,
    general: Option<Version>,
    /// Why no more general code is made.
    pub refusal: Option<Cause>,
    attempts: usize,
    /// How many positions no compact version has read.
    misfits: u64,
}

impl Lister {
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.compact.iter().chain(&self.general).map(|version| &version.program)
    }

    /// Appends what the function gives. After a failure, what was appended is unspecified.
    #[inline]
    pub fn list(&mut self, run: &mut Run, tally: &mut Tally) -> Result<(), Cause> {
        let start = run.options.words().len();
        for (at, version) in self.compact.iter_mut().enumerate() {
            match version.run(run) {
                Some(Ok(())) => {
                    tally.compact += 1;
                    return Ok(());
                }
                Some(Err(reason)) => return self.after_failure(at, reason, start, run, tally),
                None => {}
            }
        }
        self.misfits += 1;
        let is_studied = self.misfits <= EAGER || self.misfits.is_multiple_of(STUDY_EVERY);
        if is_studied && self.attempts < MAX_ATTEMPTS && self.widen(run, tally) {
            return self.list(run, tally);
        }
        self.list_in_general(run, tally)
    }

    #[cold]
    fn after_failure(
        &mut self,
        at: usize,
        reason: Reason,
        start: usize,
        run: &mut Run,
        tally: &mut Tally,
    ) -> Result<(), Cause> {
        let version = &mut self.compact[at];
        let cause = version.explain(reason, run.entry);
        if cause.text != NARROW {
            return Err(cause);
        }
        version.outgrown += 1;
        if version.outgrown >= TOLERATED && 4 * version.outgrown > version.runs {
            self.compact.remove(at);
            self.attempts = MAX_ATTEMPTS;
        }
        run.options.words_mut().truncate(start);
        self.list_in_general(run, tally)
    }

    #[inline]
    fn list_in_general(&mut self, run: &mut Run, tally: &mut Tally) -> Result<(), Cause> {
        loop {
            if let Some(version) = &mut self.general
                && let Some(outcome) = version.run(run)
            {
                return outcome.map_err(|reason| version.explain(reason, run.entry));
            }
            self.generalise(run, tally)?;
        }
    }

    /// Makes general code that also takes positions shaped like this one.
    #[cold]
    fn generalise(&mut self, run: &Run, tally: &mut Tally) -> Result<(), Cause> {
        let position = key::unpack(run.from);
        if has_big_integer(&position) {
            return Err(run.entry.cause("a position has an integer that doesn't fit 64 bits"));
        }
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let mut examples = self.general.as_ref().map_or_else(Vec::new, |version| version.examples.clone());
        examples.push(position);
        let made = if examples.len() > MAX_SHAPES {
            Err(run.entry.cause("positions come in too many shapes"))
        } else {
            Version::new(examples, &Plan::default(), run, tally)
        };
        self.general = Some(made.inspect_err(|cause| self.refusal = Some(cause.clone()))?);
        Ok(())
    }

    /// Tries to make compact code that reads this position, if possible in place of a version that doesn't.
    #[cold]
    fn widen(&mut self, run: &Run, tally: &mut Tally) -> bool {
        let position = key::unpack(run.from);
        if has_big_integer(&position) || self.refusal.is_some() {
            return false;
        }
        let plan_for = |examples: &[Literal]| Plan::new(examples, run.entry.takes.len() > 1);
        let own = plan_for(std::slice::from_ref(&position));
        let with_position = |(at, version): (usize, &Version)| {
            let examples = [&version.examples[..], std::slice::from_ref(&position)].concat();
            let plan = plan_for(&examples);
            (plan.covers(&own) && plan.covers(&version.program.lowered.plan)).then_some((at, examples, plan))
        };
        let (at, examples, plan) = match self.compact.iter().enumerate().find_map(with_position) {
            Some(wider) => wider,
            None if own.is_empty() || self.compact.len() == MAX_COMPACT => return false,
            None => (self.compact.len(), vec![position], own),
        };
        self.attempts += 1;
        match Version::new(examples, &plan, run, tally) {
            Ok(version) if version.program.lowered.plan.is_empty() => {
                self.attempts = MAX_ATTEMPTS;
                self.general.get_or_insert(version);
            }
            Ok(mut version) => {
                if version.read(run.from).is_some() {
                    self.compact.splice(at..self.compact.len().min(at + 1), [version]);
                    return true;
                }
            }
            Err(_) => self.attempts = MAX_ATTEMPTS,
        }
        false
    }
}

impl Version {
    fn new(examples: Vec<Literal>, plan: &Plan, run: &Run, tally: &mut Tally) -> Result<Self, Cause> {
        let began = run.budget.elapsed();
        let made = Program::new(run.entry, Goal::Keys { examples: &examples, plan }, run.interpreter, run.budget)
            .and_then(|program| match MachineCode::new(&program.lowered.entry, &program.lowered.others) {
                Ok(code) => Ok((program, code)),
                Err(text) => Err(run.entry.cause(text)),
            });
        tally.compile_time += run.budget.elapsed() - began;
        let (program, code) = made?;
        Ok(Self { examples, frame: vec![0; program.lowered.position.width], program, code, runs: 0, outgrown: 0 })
    }

    /// Puts a position in the frame, unless it has another shape than the code was made for.
    #[inline]
    fn read(&mut self, from: &[u64]) -> Option<()> {
        let arena = &mut self.program.context.get().arena;
        keys::read(arena, &mut Reader::new(from), &self.program.lowered.position, &mut self.frame)
    }

    #[inline]
    #[expect(unsafe_code, reason = "compiled code is entered")]
    fn run(&mut self, run: &mut Run) -> Option<Result<(), Reason>> {
        self.program.begin(run.interpreter, run.budget, run.options);
        self.read(run.from)?;
        self.runs += 1;
        self.program.context.get().open_options();
        // SAFETY: the frame holds a position of the code's layout, and the program holds all that the code points to.
        let outcome = unsafe { self.code.run(self.frame.as_mut_ptr()) };
        let context = self.program.context.get();
        context.close_options();
        context.end(run.budget);
        Some(outcome)
    }

    #[cold]
    fn explain(&mut self, reason: Reason, entry: &Entry) -> Cause {
        self.program.context.get().arena.reset();
        self.program.cause(reason).cloned().unwrap_or_else(|| entry.cause("one call takes billions of steps"))
    }
}

fn has_big_integer(position: &Literal) -> bool {
    matches!(position, Literal::Big(_)) || position.items().unwrap_or_default().iter().any(has_big_integer)
}
