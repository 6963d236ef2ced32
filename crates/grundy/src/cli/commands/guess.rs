use std::io::{self, IsTerminal};
use std::path::Path;

use grundy_core::text;

use crate::cli::Status;
use crate::cli::arguments::PlayArgs;
use crate::cli::inputs::Stdin;
use crate::cli::limits::Limits;
use crate::cli::output::{self, Output};
use crate::{Budget, Error, Game, GuessRequest, Language, Layout, Result, Sequence};

const EXAMPLES: &str = "\
Examples:
  grundy guess examples/stripes.py
  grundy guess wythoff --lang cpp --code > f.cpp
  grundy guess tree.py --feature 'diameter(edges)'
  echo 0,1,0,2,0,1,0,3,0,1,0,2,0,1,0,4 | grundy guess - --offset 1";

/// The pattern of a game or a sequence, as a formula
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Guess {
    /// A rule file, a name from `grundy list` or a code; or a sequence: a b-file, a CSV file, or - for standard input [default: -]
    #[arg(value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    game: Option<String>,
    #[command(flatten)]
    play: PlayArgs,
    /// The language of the code
    #[arg(long = "lang", value_name = "LANGUAGE", default_value = "python", ignore_case = true)]
    language: LanguageArg,
    /// A Python expression in the input's parameters to build on; it may call the rule file's functions
    #[arg(long = "feature", value_name = "EXPR", allow_hyphen_values = true)]
    features: Vec<String>,
    /// Print only the code, and the rest on standard error
    #[arg(long, conflicts_with = "json")]
    code: bool,
    /// The column of a sequence's terms, by heading or by number from 1
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The index of the first term of a sequence that has no indices [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LanguageArg {
    #[value(alias = "py")]
    Python,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
}

impl Guess {
    pub fn run(self) -> Status {
        let language = match self.language {
            LanguageArg::Python => Language::Python,
            LanguageArg::Cpp => Language::Cpp,
            LanguageArg::Rust => Language::Rust,
        };
        let request = GuessRequest { language, features: self.features.clone() };
        let guess = self.limits.run(|budget| match self.sequence(budget)? {
            Some(sequence) => sequence.guess(&request, budget),
            None => {
                self.play.apply(Game::load(self.game.as_deref().unwrap_or_default())?, budget)?.guess(&request, budget)
            }
        })?;
        output::warn(&guess.warnings);
        if !self.code {
            return self.output.print(&guess);
        }
        output::remark(
            guess.grounds.as_ref().map_or_else(|| guess.to_string(), |grounds| format!("Evidence: {grounds}.\n")),
        );
        output::print(guess.formula.unwrap_or_default())
    }

    /// The sequence that the argument names, or `None` if it names a game.
    fn sequence(&self, budget: &Budget) -> Result<Option<Sequence>> {
        let mut layout = Layout::default();
        (layout.column, layout.offset) = (self.column.clone(), self.offset);
        let sequence = match self.game.as_deref() {
            None if io::stdin().is_terminal() => {
                return Err(Error::input("name a game, or give a sequence on standard input"));
            }
            None | Some("-") => Sequence::read_within("standard input", Stdin::new(budget), &layout, budget)?,
            Some(name) if holds_data(name) => Sequence::from_file_within(Path::new(name), &layout, budget)?,
            Some(_) if layout.column.is_none() && layout.offset.is_none() => return Ok(None),
            Some(_) => return Err(Error::input("`--column` and `--offset` are for a sequence, and this is a game")),
        };
        if self.play.is_given() {
            return Err(Error::input("`--set`, `--misere` and `--first` need a game, and this is a bare sequence"));
        }
        Ok(Some(sequence))
    }
}

/// Whether `name` is a file of data: not a game's name, and not Python by its extension or its text.
fn holds_data(name: &str) -> bool {
    let path = Path::new(name);
    if !path.exists() || name.to_lowercase().ends_with(".py") || Game::named(name).is_ok() {
        return false;
    }
    // A pipe can only be read once, and a file too large for rules can only be data.
    let is_rules = |source: grundy_core::Source| source.text().lines().any(|line| line.starts_with("def "));
    !path.is_file() || !text::read_file(path, 4 << 20).is_ok_and(is_rules)
}
