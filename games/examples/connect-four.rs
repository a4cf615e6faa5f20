//! Connect Four: the exact score of a position.

use gametree::cli::Cli;
use gametree_games::connect_four::ConnectFour;

fn main() -> std::process::ExitCode {
    Cli::<ConnectFour>::keyed_two_player("connect-four")
        .about("Connect Four: the exact score of a position.")
        .run()
}
