//! One file for each command.

mod completions;
mod solve;
mod table;

use super::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Table(table::Table),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Status {
        match self {
            Self::Solve(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
