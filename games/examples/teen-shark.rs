//! Teen shark (Baekjoon 19236): the largest sum of fish that the shark can eat.

use gametree::cli::{Algorithm, Cli};
use gametree_games::teen_shark::TeenShark;

fn main() -> std::process::ExitCode {
    Cli::<TeenShark>::keyed_puzzle("teen-shark")
        .about("Teen shark (Baekjoon 19236): the largest sum of fish that the shark can eat.")
        .offer(Algorithm::Dfs)
        .offer(Algorithm::Beam)
        .run()
}
