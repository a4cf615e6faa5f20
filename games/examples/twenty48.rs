//! 2048: the expected score, or a game in the terminal.

use gametree::cli::Cli;
use gametree_games::twenty48::Twenty48;

fn main() -> std::process::ExitCode {
    Cli::<Twenty48>::keyed_general("twenty48")
        .about("2048: the expected score, or a game in the terminal.")
        .run()
}
