//! N queens: one placement, or the count of all.

use gametree::cli::{Algorithm, Cli};
use gametree_games::queens::Queens;

fn main() -> std::process::ExitCode {
    Cli::<Queens>::keyed_puzzle("queens")
        .about("N queens: one placement, or the count of all.")
        .offer(Algorithm::Dfs)
        .run()
}
