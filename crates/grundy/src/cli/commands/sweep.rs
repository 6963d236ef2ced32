use std::io::{self, Write};
use std::path::PathBuf;

use grundy_core::text::{counted, grouped};

use crate::cli::arguments::{self, SideArg, natural};
use crate::cli::limits::{Limits, supervise};
use crate::cli::{Status, inputs};
use crate::sweep::{self, Ask, Axis, Family, Format, Games, Results};
use crate::{Budget, Error, Result};

const AFTER_HELP: &str = "\
--time is for each game, and the games that run together share --memory.

Examples:
  grundy sweep '0.???' --to 20000 -o octal.jsonl
  grundy sweep examples/stripes.py --set A=1..20 --set B=1..20 --input 1000 -o stripes.csv
  grundy sweep subtract:1,A,B --set A=2..9 --set B=10..30 --format csv";

/// One question about a whole family of games
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Sweep {
    /// A game; a code in which each ? is any octal digit; or a set with parameters, such as subtract:1,A,B
    #[arg(value_name = "FAMILY", value_hint = clap::ValueHint::FilePath)]
    family: String,
    /// Give a parameter each of these values: 1..20, or 1,4,9..12
    #[arg(long = "set", value_name = "NAME=VALUES")]
    settings: Vec<String>,
    /// The question [default: solve if there is an --input, else period]
    #[arg(long, value_name = "QUESTION")]
    ask: Option<Question>,
    /// For period: the last heap to look at
    #[arg(long, value_name = "N", value_parser = natural)]
    to: Option<u64>,
    /// For solve: the input; several make a sum
    #[arg(long = "input", value_name = "INPUT", allow_negative_numbers = true)]
    inputs: Vec<String>,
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
    format: Option<Format>,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Question {
    Period,
    Guess,
    Solve,
}

impl Sweep {
    pub fn run(self) -> Status {
        let budget = Budget::new(None, self.limits.memory, self.limits.threads.map(usize::from));
        let sweep = self.sweep()?;
        let format = self.format.or(self.json.then_some(Format::Jsonl));
        let mut results = match &self.output {
            Some(path) => Results::in_file(&sweep, format.unwrap_or(Format::of(path)), path)?.0,
            None => Results::on_stream(&sweep, format.unwrap_or(Format::Jsonl), Box::new(io::stdout()))?,
        };
        let ended = supervise(&budget, |budget| sweep.run(&mut results, self.limits.time, budget))?;
        let Some(path) = &self.output else { return Ok(ended?) };
        let tally = results.tally();
        let (rows, games) = (grouped(tally.rows), counted(sweep.family.size(), "game"));
        let mut summary = format!("{} has rows for {rows} of {games}", path.display());
        for (count, words) in [(tally.earlier, "from earlier runs"), (tally.unanswered, "without an answer")] {
            summary += &if count > 0 { format!(", {} {words}", grouped(count)) } else { String::new() };
        }
        ended.map_err(|error| error.with_note(&summary).with_note("the same command goes on from there"))?;
        // The rows are safe, whether or not standard error is open.
        let _ = writeln!(io::stderr(), "{summary}");
        Ok(())
    }

    fn sweep(&self) -> Result<sweep::Sweep> {
        let games = Games::load(&self.family)?;
        let inputs = match &games {
            Games::One(game) => inputs::typed(game, &self.inputs)?,
            Games::Codes(_) => self.inputs.iter().map(|input| input.parse()).collect::<Result<_>>()?,
        };
        let ask = match (self.ask, self.to, inputs.is_empty()) {
            (None | Some(Question::Period), to, true) => Ask::Period { to },
            (Some(Question::Guess), None, true) => Ask::Guess,
            (None | Some(Question::Solve), None, false) => Ask::Solve(inputs),
            _ => return Err(Error::input("solve needs `--input`, which only it takes; only period takes `--to`")),
        };
        let axis = |setting: &String| arguments::setting(setting).and_then(|(name, text)| Axis::parse(name, text));
        let family = Family::new(games, self.settings.iter().map(axis).collect::<Result<_>>()?)?;
        Ok(sweep::Sweep { family, ask, misere: self.misere, first: self.first.map(Into::into) })
    }
}
