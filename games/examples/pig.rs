//! Pig: the first player's chance of winning.

use gametree::cli::Cli;
use gametree_games::pig::Pig;

fn main() -> std::process::ExitCode {
    Cli::<Pig>::keyed_general("pig").about("Pig: the first player's chance of winning.").run()
}
