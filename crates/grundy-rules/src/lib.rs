//! Rule files as games, and Python expressions over their inputs.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy).

mod defaults;
mod entry;
mod excerpt;
mod expression;
mod guarded;
mod hybrid;
mod interpreted;
mod journal;
mod option;
mod sample;

use std::sync::Arc;

use grundy_core::{Budget, Error, Literal, Opener, Result, Rules, Source};
use grundy_script::ast::Program;
use grundy_script::{Interpreter, suggestion};

pub use excerpt::{Excerpt, Wanted};
pub use expression::Expression;
use guarded::{Family, Guarded};
use hybrid::Hybrid;
use interpreted::Interpreted;
use journal::Journal;

/// The values that replace a file's constants, by name.
type Settings = [(String, Literal)];

/// A parsed rule file. It is cheap to clone, and any thread can use it.
#[derive(Clone, Debug)]
pub struct RuleFile {
    program: Arc<Program>,
    /// What the compiler has done for all working copies; none if they are only to be interpreted.
    journal: Option<Arc<Journal>>,
}

impl RuleFile {
    /// Parses the text, without running any of it.
    pub fn parse(source: Source) -> Result<Self> {
        grundy_script::parse(source).map(|program| Self { program, journal: Some(Arc::default()) })
    }

    /// The same file, never compiled: the slow twin of the compiled rules.
    #[must_use]
    pub fn interpreted(&self) -> Self {
        Self { program: self.program.clone(), journal: None }
    }

    /// How much of the work of the working copies that have been dropped was done in machine code, and what
    /// sent the rest to the interpreter; a line for each fact.
    pub fn compilation(&self) -> Vec<String> {
        self.journal.as_ref().map(|journal| journal.lines(self.source())).unwrap_or_default()
    }

    /// The line that sent those working copies to the interpreter, if they spent long there.
    pub fn slowdown(&self) -> Option<String> {
        self.journal.as_ref()?.slowdown(self.source())
    }

    /// The text that was parsed.
    pub fn source(&self) -> &Source {
        &self.program.module.source
    }

    /// The file's docstring.
    pub fn docstring(&self) -> Option<&str> {
        self.program.docstring.as_deref()
    }

    /// The whole numbers that the file writes, in order and without their signs.
    pub fn numbers(&self) -> Result<Vec<i128>> {
        grundy_script::written_numbers(&self.program)
    }

    /// Whether the file binds this name at its top level.
    pub fn defines(&self, name: &str) -> bool {
        self.program.globals.iter().any(|global| *global.name == *name && global.bound_at.is_some())
    }

    /// Runs the file, for a working copy of its rules on this thread.
    pub fn open(&self, settings: &Settings, budget: &Budget) -> Result<Box<dyn Rules>> {
        self.open_within(Arc::default(), settings, budget)
    }

    fn open_within(&self, family: Arc<Family>, settings: &Settings, budget: &Budget) -> Result<Box<dyn Rules>> {
        let interpreted = Interpreted::new(self.run(settings, budget)?)?;
        let player: Box<dyn Rules> = match &self.journal {
            Some(journal) => Box::new(Hybrid::new(interpreted.clone(), journal.clone(), budget)),
            None => Box::new(interpreted.clone()),
        };
        let (file, settings, shared) = (self.clone(), settings.to_vec(), family.clone());
        let opener: Opener = Arc::new(move |budget| file.open_within(shared.clone(), &settings, budget));
        Ok(Box::new(Guarded::new(interpreted, player, family, opener)))
    }

    /// A way to [open](RuleFile::open) the file on any thread.
    pub fn opener(&self, settings: &Settings) -> Opener {
        let (file, settings) = (self.clone(), settings.to_vec());
        Arc::new(move |budget| file.open(&settings, budget))
    }

    /// Runs the file, for its upper-case constants and their values, in the order written.
    pub fn parameters(&self, settings: &Settings, budget: &Budget) -> Result<Vec<(String, Literal)>> {
        self.run(settings, budget).map(|interpreter| constants(&interpreter))
    }

    /// An expression over the `names` of an input, which may use the file's names too.
    pub fn expression(
        &self,
        settings: &Settings,
        source: Source,
        names: &[String],
        budget: &Budget,
    ) -> Result<Expression> {
        Expression::within(self.run(settings, budget)?, &source, names)
    }

    fn run(&self, settings: &Settings, budget: &Budget) -> Result<Interpreter> {
        if let Some((name, _)) = settings.iter().find(|(name, _)| !self.defines(name)) {
            return Err(self.no_parameter(name, &Interpreter::run(self.program.clone(), &[], budget)?));
        }
        let interpreter = Interpreter::run(self.program.clone(), settings, budget)?;
        match settings.iter().find(|(name, _)| interpreter.named(name).is_none()) {
            Some((name, _)) => Err(self.no_parameter(name, &interpreter)),
            None => Ok(interpreter),
        }
    }

    fn no_parameter(&self, name: &str, interpreter: &Interpreter) -> Error {
        let constants = constants(interpreter);
        let names: Vec<&str> = constants.iter().map(|constant| constant.0.as_str()).collect();
        let (file, near) = (self.source().name(), suggestion(name, names.iter().copied()));
        Error::input(format!("{file} has no parameter `{name}`{near}")).with_note(match names.join(", ") {
            names if names.is_empty() => {
                "a parameter is an upper-case constant at the top level, and it has none".into()
            }
            names => format!("its parameters are: {names}"),
        })
    }
}

/// The upper-case globals whose values can be written as inputs.
fn constants(interpreter: &Interpreter) -> Vec<(String, Literal)> {
    let is_upper = |name: &str| name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    let upper = (0..).zip(&interpreter.program().globals).filter(|(_, global)| is_upper(&global.name));
    upper
        .filter_map(|(slot, global)| Some((global.name.to_string(), interpreter.global(slot)?.to_literal().ok()?)))
        .collect()
}
