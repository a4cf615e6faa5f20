//! Sudoku: the filled grid, or the count of solutions.

use gametree::cli::{Algorithm, Cli};
use gametree_games::sudoku::Sudoku;

fn main() -> std::process::ExitCode {
    Cli::<Sudoku>::keyed_puzzle("sudoku")
        .about("Sudoku: the filled grid, or the count of solutions.")
        .offer(Algorithm::Dfs)
        .run()
}
