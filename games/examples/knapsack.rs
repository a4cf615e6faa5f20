//! The 0/1 knapsack: the most value that fits.

use gametree::cli::Cli;
use gametree_games::knapsack::Knapsack;

fn main() -> std::process::ExitCode {
    Cli::<Knapsack>::keyed_puzzle("knapsack")
        .about("The 0/1 knapsack: the most value that fits.")
        .dominance()
        .flag("weight-first", "Read the rows of items as `weight value`")
        .run()
}
