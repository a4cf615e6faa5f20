//! Othello: the final lead in discs, or a game against the clock.

use gametree::cli::{Algorithm, Cli};
use gametree_games::othello::Othello;

fn main() -> std::process::ExitCode {
    Cli::<Othello>::keyed_two_player("othello")
        .about("Othello: the final lead in discs, or a game against the clock.")
        .offer_memoized(Algorithm::AlphaBeta)
        .offer(Algorithm::Mcts)
        .offer(Algorithm::Retrograde)
        .run()
}
