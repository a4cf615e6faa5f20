//! `SameGame`: the best score, or a good one on a large board.

use gametree::cli::{Algorithm, Cli};
use gametree_games::samegame::SameGame;

fn main() -> std::process::ExitCode {
    Cli::<SameGame>::keyed_puzzle("samegame")
        .about("SameGame: the best score, or a good one on a large board.")
        .offer_memoized(Algorithm::Dfs)
        .offer_nrpa()
        .run()
}
