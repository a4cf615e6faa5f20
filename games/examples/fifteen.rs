//! The 15-puzzle and its kin from 2x2 to 5x5: the fewest moves to the goal.

use gametree::cli::{Algorithm, Cli};
use gametree_games::fifteen::SlidingPuzzle;

fn main() -> std::process::ExitCode {
    Cli::<SlidingPuzzle>::keyed_puzzle("fifteen")
        .about("The 15-puzzle and its kin from 2x2 to 5x5: the fewest moves to the goal.")
        .offer(Algorithm::IdaStar)
        .offer_memoized(Algorithm::AStar)
        .offer_memoized(Algorithm::Beam)
        .flag("blank-first", "Aim for the goal that has the blank before the tiles")
        .option("goal", "TILES", "Aim for this board, as in \"1 2 3/8 0 4/7 6 5\", or for `spiral`")
        .run()
}
