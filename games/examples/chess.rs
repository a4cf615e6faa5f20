//! Chess: the best line of a position, a game in the terminal, or an engine that speaks UCI.

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use gametree::cli::{Algorithm, Cli};
use gametree_games::chess::{Chess, uci};

fn main() -> ExitCode {
    if std::env::args_os().skip(1).eq(["uci"]) {
        uci::run(io::stdin().lock(), io::stdout());
        return ExitCode::SUCCESS;
    }
    Cli::<Chess>::keyed_two_player("chess")
        .about("Chess: the best line that 3 seconds find, or a game. `chess uci` speaks UCI.")
        .offer_memoized(Algorithm::AlphaBeta)
        .selective_with_time_limit(Duration::from_secs(3))
        .run()
}
