use std::time::Duration;

use crate::cli::arguments::{GameArgs, optional_bounds};
use crate::cli::limits::Limits;
use crate::cli::output::{self, Output};
use crate::cli::problem::{self, FormatArgs};
use crate::cli::{Failure, Status};
use crate::typed::seconds;
use crate::{CheckRequest, Claim, Error, Program};

const EXAMPLES: &str = "\
Examples:
  grundy check subtract:1,2,3 --claim 'n % 4 != 0'
  grundy check wythoff --program ./solution --large 10**18
  grundy check kayles --program ./solution --heaps 3 --tests 1000";

/// Whether a formula, or your own program, agrees with the game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("subject").args(["claim", "program"]).required(true))]
pub struct Check {
    #[command(flatten)]
    game: GameArgs,
    /// A Python expression in the input's names: a bool (the mover wins), a value, or an outcome's letter
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,
    /// A program, with any arguments, that reads an input and prints its answer
    #[arg(long, value_name = "COMMAND", conflicts_with = "claim")]
    program: Option<String>,
    /// How long one run of the program may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    timeout: Duration,
    /// Try every input up to these bounds; with --heaps, also random sums within them
    #[arg(long, value_name = "N[,M]", allow_hyphen_values = true)]
    to: Option<String>,
    /// The first input [default: 0]
    #[arg(long, value_name = "N[,M]", allow_hyphen_values = true)]
    from: Option<String>,
    /// Also try inputs up to these bounds, past the reach of search, against a proved or conjectured formula
    #[arg(long, value_name = "N[,M]", allow_hyphen_values = true)]
    large: Option<String>,
    /// Try sums of K inputs. The program reads K, then the inputs; a claim calls them heaps
    #[arg(long, value_name = "K", value_parser = problem::count)]
    heaps: Option<usize>,
    /// The program reads a number of tests, at most T, then the tests, and prints a line for each
    #[arg(long, value_name = "T", value_parser = problem::count, conflicts_with = "claim")]
    tests: Option<usize>,
    /// Try this many times the usual number of inputs
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    effort: u32,
    /// Picks the random inputs
    #[arg(long, default_value = "0")]
    seed: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Check {
    pub fn run(self) -> Status {
        let claim = match &self.program {
            Some(typed) => {
                Claim::Program(Program::of(problem::command(typed)?, self.format.with(None, self.tests), self.timeout))
            }
            None if self.format.is_given() => {
                return Err(Error::input("the flags for input and output need `--program`").into());
            }
            None => Claim::Expression(self.claim.unwrap_or_default()),
        };
        let request = CheckRequest {
            from: optional_bounds("--from", self.from.as_deref())?,
            to: optional_bounds("--to", self.to.as_deref())?,
            large: optional_bounds("--large", self.large.as_deref())?,
            heaps: self.heaps,
            effort: self.effort,
            seed: self.seed,
            claim,
        };
        let work = |budget: &_| self.game.load(budget)?.check(&request, budget);
        let check =
            if self.program.is_some() { problem::run_programs(&self.limits, work) } else { self.limits.run(work) }?;
        output::warn(&check.warnings);
        let printed = self.output.print(&check);
        if check.holds { printed } else { Err(Failure::Refuted) }
    }
}
