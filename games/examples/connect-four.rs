//! Connect Four: the exact score of a position.

use gametree::cli::{Algorithm, Cli};
use gametree_games::connect_four::ConnectFour;

fn main() -> std::process::ExitCode {
    Cli::<ConnectFour>::keyed_two_player("connect-four")
        .about("Connect Four: the exact score of a position.")
        .offer_memoized(Algorithm::AlphaBeta)
        .offer(Algorithm::Mcts)
        .offer(Algorithm::Retrograde)
        .run()
}
