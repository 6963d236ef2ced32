use crate::cli::{Status, output};
use crate::{Error, Game};

/// The rule file of a built-in game, to copy and change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy show lasker > mine.py\n  grundy table mine.py --to 20")]
pub struct Show {
    /// A name from `grundy list`
    name: String,
}

impl Show {
    pub fn run(self) -> Status {
        let listing = Game::named(&self.name)?.listing();
        let unlisted = || Error::input(format!("only the games in `grundy list` have a rule file, not {}", self.name));
        output::print(listing.ok_or_else(unlisted)?.rules)
    }
}
