use crate::CountRequest;
use crate::cli::Status;
use crate::cli::arguments::{GameArgs, MethodArg, RangeArgs, natural};
use crate::cli::limits::Limits;
use crate::cli::output::{self, Output};

const EXAMPLES: &str = "\
Examples:
  grundy count kayles --from 1 --to 10**18
  grundy count 0.07 --from 1 --to 1000 --heaps 10**18 --mod 998244353";

/// How many inputs, or sums of them, win and lose
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Count {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    range: RangeArgs,
    /// Count sums of K inputs
    #[arg(long, value_name = "K", default_value = "1", value_parser = natural)]
    heaps: u64,
    /// Count sums that differ only in order once; with one heap, only sorted inputs
    #[arg(long)]
    unordered: bool,
    /// Count every set of different inputs as one sum, such as the placements of tokens on a graph
    #[arg(long)]
    subsets: bool,
    /// Give the counts modulo M
    #[arg(long = "mod", value_name = "M", value_parser = natural)]
    modulus: Option<u64>,
    /// Add up a Python expression over the losing inputs (with --heaps, over the tuple `heaps`)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// How the values may be reached
    #[arg(long, default_value = "auto")]
    method: MethodArg,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

impl Count {
    pub fn run(self) -> Status {
        let (from, to) = self.range.bounds()?;
        let Self { heaps, unordered, subsets, modulus, sum, .. } = self;
        let request = CountRequest { from, to, heaps, unordered, subsets, modulus, sum, method: self.method.into() };
        let count = self.limits.run(|budget| self.game.load(budget)?.count(&request, budget))?;
        output::warn(&count.warnings);
        self.output.print(&count)
    }
}
