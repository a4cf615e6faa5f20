//! The shipped games: known answers, their readers, and their rules under `check`.

mod chance;
#[cfg(feature = "chess")]
mod chess;
mod drawings;
mod known_answers;
mod othello;
mod othello_records;
mod readers;
mod released;
mod samegame;
mod sliding_puzzle;
mod teen_shark;
#[cfg(feature = "chess")]
mod uci;

#[path = "../common/seeds.rs"]
mod seeds;

use gametree::{Dfs, Puzzle, Search};

fn best<G: Puzzle>(game: &mut G) -> Option<G::Score> {
    Dfs::new().search(game).unwrap().proven().unwrap().map(|play| play.score)
}

/// Calls a macro once for each game.
macro_rules! for_each_game {
    ($action:ident) => {
        $action!(gametree_games::teen_shark::TeenShark);
        $action!(gametree_games::knapsack::Knapsack);
        $action!(gametree_games::queens::Queens);
        $action!(gametree_games::sudoku::Sudoku);
        $action!(gametree_games::peg_solitaire::PegSolitaire);
        $action!(gametree_games::fifteen::Fifteen);
        $action!(gametree_games::fifteen::SlidingPuzzle);
        $action!(gametree_games::connect_four::ConnectFour);
        $action!(gametree_games::othello::Othello);
        $action!(gametree_games::pig::Pig);
        $action!(gametree_games::twenty48::Twenty48);
        $action!(gametree_games::samegame::SameGame);
        #[cfg(feature = "chess")]
        $action!(gametree_games::chess::Chess);
    };
}

pub(crate) use for_each_game;
