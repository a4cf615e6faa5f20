//! Peg solitaire: one winning sequence of jumps, or the count of all.

use gametree::cli::{Algorithm, Cli};
use gametree_games::peg_solitaire::PegSolitaire;

fn main() -> std::process::ExitCode {
    Cli::<PegSolitaire>::keyed_puzzle("peg-solitaire")
        .about("Peg solitaire: one winning sequence of jumps, or the count of all.")
        .offer_memoized(Algorithm::Dfs)
        .run()
}
