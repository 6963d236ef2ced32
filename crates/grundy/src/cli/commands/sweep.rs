use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy_core::text::{counted, grouped};

use crate::cli::arguments::{self, MethodArg, SideArg, natural};
use crate::cli::limits::{Limits, supervise};
use crate::cli::{Status, inputs, output};
use crate::sweep::{self, Allowance, Ask, Axis, Family, Format, Games, Results, Tally};
use crate::typed::seconds;
use crate::{Budget, Error, Result};

const AFTER_HELP: &str = "\
--time is for each game, and the games that run together share --memory.

Examples:
  grundy sweep '0.???' --to 20000 -o octal.jsonl
  grundy sweep examples/stripes.py --set A=1..20 --set B=1..20 --input 1000 -o stripes.csv
  grundy sweep subtract:A,B,A+B --set A=1..50 --set B=1..50 --where 'A < B' -o sums.csv";

/// One question about a whole family of games
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Sweep {
    /// A game; a code in which each ? is any octal digit; or a set with parameters, such as subtract:A,B,A+B
    #[arg(value_name = "FAMILY", value_hint = clap::ValueHint::FilePath)]
    family: String,
    /// Give a parameter each of these values: 1..20, or 1,4,9..12
    #[arg(long = "set", value_name = "NAME=VALUES")]
    settings: Vec<String>,
    /// Keep only the games for which this Python expression in the parameters is true
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filters: Vec<String>,
    /// Leave out a set that earlier values of the parameters give too
    #[arg(long)]
    distinct: bool,
    /// The question [default: solve if there is an --input, else period]
    #[arg(long, value_name = "QUESTION")]
    ask: Option<Question>,
    /// For period: the last heap to look at
    #[arg(long, value_name = "N", value_parser = natural)]
    to: Option<u64>,
    /// For solve: the input; several make a sum
    #[arg(long = "input", value_name = "INPUT", allow_negative_numbers = true)]
    inputs: Vec<String>,
    /// For solve: how the answer may be reached
    #[arg(long, default_value = "auto", requires = "inputs")]
    method: MethodArg,
    /// A player with no move wins
    #[arg(long)]
    misere: bool,
    /// In a partisan game, ask only about this starter
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    first: Option<SideArg>,
    /// Add the rows to this file, skipping the games that it has already
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to write the rows [default: csv if FILE ends in .csv, else jsonl]
    #[arg(long)]
    format: Option<FormatArg>,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    /// Stop the whole sweep after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    total_time: Option<Duration>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Question {
    Period,
    Guess,
    Solve,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatArg {
    /// A JSON object on each line, with every key of the question's report
    Jsonl,
    /// A header, then the main columns
    Csv,
}

impl Sweep {
    pub fn run(self) -> Status {
        let budget = Budget::new(self.total_time, self.limits.memory, self.limits.threads.map(usize::from));
        supervise(&budget, |budget| self.run_under(budget))
    }

    fn run_under(&self, budget: &Budget) -> Status {
        let (sweep, workers) = self.sweep(budget)?;
        let format = match (self.format, &self.output) {
            (Some(FormatArg::Csv), _) => Format::Csv,
            (None, Some(path)) if !self.json => Format::of(path),
            _ => Format::Jsonl,
        };
        let Some(path) = &self.output else {
            let mut results = Results::on_stream(&sweep, format, Box::new(io::stdout()))?;
            return Ok(sweep.run(&mut results, workers, budget)??);
        };
        output::spare(path, [&self.family])?;
        let mut results = Results::in_file(&sweep, format, path, |_, _| {}, budget)?;
        let ended = sweep.run(&mut results, workers, budget)?;
        let size = sweep.family.size().or(ended.is_ok().then_some(results.tally().rows));
        let summary = summary(path, results.tally(), size);
        match ended {
            Err(error) if error.is_limit() => {
                Err(error.with_note(summary).with_note("the same command goes on from there").into())
            }
            Err(error) => Err(error.with_note(summary).into()),
            Ok(()) => {
                output::remark(format_args!("{summary}\n"));
                Ok(())
            }
        }
    }

    /// The sweep, and how many of its games run together.
    fn sweep(&self, budget: &Budget) -> Result<(sweep::Sweep, usize)> {
        let games = Games::load(&self.family)?;
        let inputs = match &games {
            Games::One(game) => inputs::typed(game, &self.inputs)?,
            Games::Codes(_) => self.inputs.iter().map(|input| input.parse()).collect::<Result<_>>()?,
        };
        let ask = match (self.ask, self.to, inputs.is_empty()) {
            (None | Some(Question::Period), to, true) => Ask::Period { to },
            (Some(Question::Guess), None, true) => Ask::Guess,
            (None | Some(Question::Solve), None, false) => Ask::Solve(inputs, self.method.into()),
            (Some(Question::Solve), _, true) => return Err(Error::input("`--ask solve` needs `--input`")),
            (None | Some(Question::Solve | Question::Guess), Some(_), _) => {
                return Err(Error::input("`--to` is only for a sweep of periods"));
            }
            _ => return Err(Error::input("`--input` is only for `--ask solve`")),
        };
        let axis = |setting: &String| arguments::setting(setting).and_then(|(name, text)| Axis::parse(name, text));
        let family = Family::new(games, self.settings.iter().map(axis).collect::<Result<_>>()?)?;
        let family = family.selecting(&self.filters, self.distinct)?;
        let workers = family.combinations().min(budget.threads() as u64) as usize;
        let (memory, threads) = (budget.memory_left() / workers, budget.threads() / workers);
        let allowance = Allowance { time: self.limits.time, memory, threads };
        Ok((sweep::Sweep { family, ask, misere: self.misere, first: self.first.map(Into::into), allowance }, workers))
    }
}

fn summary(path: &Path, tally: Tally, size: Option<u64>) -> String {
    let games = size
        .map_or(counted(tally.rows, "game"), |size| format!("{} of {}", grouped(tally.rows), counted(size, "game")));
    let counts =
        [(tally.earlier, "from earlier runs"), (tally.retried, "tried again"), (tally.unanswered, "without an answer")];
    let counts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!(", {} {words}", grouped(count)));
    format!("{} has rows for {games}{}", path.display(), counts.collect::<String>())
}
