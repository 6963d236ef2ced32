use std::io::Write;

use crate::cli::Status;
use crate::cli::output::{self, Output};
use crate::games::{self, Listing};

/// The built-in games
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grundy list\n  grundy list --examples")]
pub struct List {
    /// Give a command to try for each game
    #[arg(long)]
    examples: bool,
    #[command(flatten)]
    output: Output,
}

impl List {
    pub fn run(self) -> Status {
        let games: Vec<Listing> = games::list().collect();
        if self.output.json {
            return output::print_json(&games);
        }
        let width = games.iter().map(|game| game.name.len()).max().unwrap_or(0);
        output::with_stdout(|out| {
            if self.examples {
                return games.iter().try_for_each(|game| writeln!(out, "grundy solve {} {}", game.name, game.example));
            }
            for (heading, judged) in
                [("Contest games, which `grundy judge` also takes:", true), ("Other games:", false)]
            {
                writeln!(out, "{heading}")?;
                for game in games.iter().filter(|game| game.contest_format.is_some() == judged) {
                    writeln!(out, "  {:width$}  {}", game.name, game.summary)?;
                }
                writeln!(out)?;
            }
            writeln!(out, "`grundy show NAME` prints a game's rules, and `grundy list --examples` a command for each.")
        })
    }
}
