use std::io::Write;

use clap::CommandFactory;

use crate::cli::{Cli, Status, output};

/// Print a script that completes grundy's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy completions bash > ~/.local/share/bash-completion/completions/grundy")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Status {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grundy", &mut script);
        output::with_stdout(|out| out.write_all(&script))
    }
}
