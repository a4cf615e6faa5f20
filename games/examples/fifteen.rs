//! The 8- and 15-puzzle: the fewest moves to the goal.

use gametree::cli::{Algorithm, Cli};
use gametree_games::fifteen::Fifteen;

fn main() -> std::process::ExitCode {
    Cli::<Fifteen>::keyed_puzzle("fifteen")
        .about("The 8- and 15-puzzle: the fewest moves to the goal.")
        .offer(Algorithm::IdaStar)
        .offer_memoized(Algorithm::AStar)
        .offer_memoized(Algorithm::Beam)
        .flag("blank-first", "Aim for the goal that has the blank before the tiles")
        .run()
}
