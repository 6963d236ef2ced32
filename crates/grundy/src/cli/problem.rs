//! What the commands for contest problems share: the flags of the format, and running users' programs.

use std::path::Path;

use clap::Args;

use super::limits::Limits;
use crate::{Budget, Error, Format, Result};

/// The text of a problem's input and output, apart from its counts.
#[derive(Args)]
#[command(next_help_heading = "Input and output")]
pub struct FormatArgs {
    /// The text of one test, with expressions in braces [default: the rule file's stdin(), or the arguments]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    template: Option<String>,
    /// The whole output when the mover wins [default, where it is written: First]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    wins: Option<String>,
    /// The whole output when the mover loses [default, where it is written: Second]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    loses: Option<String>,
    /// The whole output at a draw [default, where it is written: Draw]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    draws: Option<String>,
    /// The output, as a Python expression in the input's names and wins, grundy or score
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    answer: Option<String>,
}

impl FormatArgs {
    pub fn is_given(&self) -> bool {
        [&self.template, &self.wins, &self.loses, &self.draws, &self.answer].iter().any(|flag| flag.is_some())
    }

    pub fn with(self, heaps: Option<usize>, tests: Option<usize>) -> Format {
        let Self { template, wins, loses, draws, answer } = self;
        Format { template, heaps, tests, wins, loses, draws, answer }
    }
}

/// Reads a count such as `200000` or `2e5`.
pub fn count(text: &str) -> Result<usize, String> {
    let count = crate::Literal::parse(&grundy_core::Source::new("count", text)).ok().and_then(|count| count.to_int());
    count.filter(|&count| count > 0).ok_or_else(|| "expected a whole number from 1".into())
}

/// A file's path as it stands, or else a command split as a shell would split it, with nothing expanded.
pub fn command(typed: &str) -> Result<Vec<String>> {
    if Path::new(typed).is_file() {
        return Ok(vec![Path::new(".").join(typed).display().to_string()]);
    }
    // On Windows a backslash is part of a path, and no escape.
    let escaped = if cfg!(windows) { typed.replace('\\', "\\\\") } else { typed.into() };
    shlex::split(&escaped).ok_or_else(|| Error::input(format!("the command `{typed}` has an unclosed quote")))
}

/// Runs `work`, which starts programs. SIGTERM and SIGHUP first cancel it, which ends them, and then take their course.
#[cfg(unix)]
pub fn run_programs<T>(limits: &Limits, work: impl FnOnce(&Budget) -> T) -> T {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGTERM, SIGHUP]) else { return limits.run(work) };
    let (listening, (sender, caught)) = (signals.handle(), std::sync::mpsc::channel());
    let result = limits.run(|budget| {
        let running = budget.clone();
        std::thread::spawn(move || {
            for signal in signals.forever() {
                if sender.send(signal).is_ok() {
                    running.cancel();
                }
            }
        });
        work(budget)
    });
    listening.close();
    if let Ok(signal) = caught.try_recv() {
        // If this fails, the cancelled work still ends the command.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    result
}

/// Runs `work`, which starts programs.
#[cfg(not(unix))]
pub fn run_programs<T>(limits: &Limits, work: impl FnOnce(&Budget) -> T) -> T {
    limits.run(work)
}
