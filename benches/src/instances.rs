//! Seeded instances.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{GameState, TwoPlayer};
use gametree_games::connect_four::ConnectFour;
use gametree_games::fifteen::Fifteen;
use gametree_games::othello::Othello;
use gametree_games::samegame::SameGame;
use gametree_games::teen_shark::TeenShark;

/// The `(number, direction)` of each fish of a random tank.
#[must_use]
pub fn fish(side: u8, seed: u64) -> Vec<(u8, u8)> {
    let mut rng = Rng::with_seed(seed);
    let mut fish: Vec<_> = (1..=side * side).map(|number| (number, rng.u8(1..=8))).collect();
    rng.shuffle(&mut fish);
    fish
}

/// Random tanks, from seed 0 on.
#[must_use]
pub fn tanks(side: u8, count: u64) -> Vec<TeenShark> {
    (0..count).filter_map(|seed| TeenShark::new(&fish(side, seed)).ok()).collect()
}

/// A capacity, and items whose value is their weight plus `bonus`. Such strongly correlated
/// knapsacks are hard for the fractional (Dantzig) bound.
#[must_use]
pub fn items(count: usize, heaviest: u32, bonus: u32, seed: u64) -> (u64, Vec<(u32, u32)>) {
    let mut rng = Rng::with_seed(seed);
    let items: Vec<_> =
        (0..count).map(|_| rng.u32(1..=heaviest)).map(|weight| (weight + bonus, weight)).collect();
    (items.iter().map(|item| u64::from(item.1)).sum::<u64>() / 2, items)
}

/// 15-puzzles that are `moves` random moves from the goal.
pub(crate) fn scrambles(moves: usize, count: u64) -> Vec<Fifteen> {
    scrambled_tiles(moves, count).iter().filter_map(|tiles| Fifteen::new(tiles)).collect()
}

/// The tiles of the boards that [`scrambles`] gives.
pub(crate) fn scrambled_tiles(moves: usize, count: u64) -> Vec<Vec<u8>> {
    let scramble = |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut tiles: Vec<u8> = (1..16).chain([0]).collect();
        let (mut blank, mut last) = (15usize, 15);
        for _ in 0..moves {
            let is_neighbour =
                |cell: &usize| (cell / 4).abs_diff(blank / 4) + (cell % 4).abs_diff(blank % 4) == 1;
            let next = rng.choice(
                (0..16).filter(is_neighbour).filter(|&cell| cell != last).collect::<Vec<_>>(),
            )?;
            tiles.swap(blank, next);
            (blank, last) = (next, blank);
        }
        Some(tiles)
    };
    (0..count).filter_map(scramble).collect()
}

/// Undecided Connect Four positions after `stones` random moves that do not lose at once.
pub(crate) fn positions(stones: usize, count: usize) -> Vec<ConnectFour> {
    let position = |seed| {
        let (mut rng, mut game) = (Rng::with_seed(seed), ConnectFour::new());
        for _ in 0..stones {
            game.apply(rng.choice(game.moves().collect::<Vec<_>>())?);
        }
        (game.value_range().count() > 1).then_some(game)
    };
    (0..).filter_map(position).take(count).collect()
}

/// Unfinished Othello positions, each after `moves` random moves.
#[must_use]
pub fn othello_positions(moves: usize, count: usize) -> Vec<Othello> {
    let after_random_moves = |seed| {
        let (mut game, mut rng) = (Othello::new(), Rng::with_seed(seed));
        for _ in 0..moves {
            game.apply(rng.choice(game.moves().to_vec())?);
        }
        game.result().is_none().then_some(game)
    };
    (0..).filter_map(after_random_moves).take(count).collect()
}

/// Boards of 15x15 in five colours.
pub(crate) fn samegame_boards(count: u64) -> Vec<SameGame> {
    let board = |seed| {
        let mut rng = Rng::with_seed(seed);
        let cell = |index| if index % 16 == 15 { '\n' } else { rng.digit(5) };
        SameGame::parse(&(0..15 * 16).map(cell).collect::<String>()).ok()
    };
    (0..count).filter_map(board).collect()
}
