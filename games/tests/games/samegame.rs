//! `SameGame` against its rules, written as plainly as can be.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{Dfs, Nrpa, Search};
use gametree_games::samegame::SameGame;

/// Columns, each from the bottom up.
type Board = Vec<Vec<u8>>;

fn group(board: &Board, start: (usize, usize)) -> Vec<(usize, usize)> {
    let colour = |(column, height): (usize, usize)| board.get(column)?.get(height);
    let (mut cells, mut next) = (vec![start], 0);
    while let Some(&(x, y)) = cells.get(next) {
        for cell in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
            if colour(cell) == colour(start) && !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        next += 1;
    }
    cells
}

fn best(board: &Board) -> i32 {
    let worth = |cells: usize| (cells as i32 - 2).pow(2);
    let cells =
        board.iter().enumerate().flat_map(|(x, column)| (0..column.len()).map(move |y| (x, y)));
    let groups = cells.map(|cell| group(board, cell));
    let after = |mut cells: Vec<(usize, usize)>| {
        let mut rest = board.clone();
        cells.sort_unstable();
        for &(x, y) in cells.iter().rev() {
            rest[x].remove(y);
        }
        rest.retain(|column| !column.is_empty());
        worth(cells.len()) + best(&rest)
    };
    let moves = groups.filter(|cells| cells.len() > 1 && cells.iter().min() == cells.first());
    moves.map(after).max().unwrap_or_else(|| {
        let counts =
            (0..10).map(|colour| board.iter().flatten().filter(|&&cell| cell == colour).count());
        if board.is_empty() {
            1000
        } else {
            -counts.filter(|&count| count > 0).map(worth).sum::<i32>()
        }
    })
}

#[test]
fn small_boards_agree_with_brute_force() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (columns, rows) = rng.choice([(2, 2), (4, 4), (5, 3), (2, 7), (7, 2)]).unwrap();
        let board: Board =
            (0..columns).map(|_| (0..rows).map(|_| rng.u8(7..10)).collect()).collect();
        let row =
            |y: usize| board.iter().map(|column| column[y].to_string()).collect::<String>() + "\n";
        let game = &mut SameGame::parse(&(0..rows).rev().map(row).collect::<String>()).unwrap();
        let exact = Dfs::new().memoized().search(game).unwrap().proven().unwrap().unwrap().score;
        assert_eq!(exact, best(&board), "seed {seed}");
        assert!(Nrpa::new().simulations(50).search(game).unwrap().answer.unwrap().score <= exact);
    }
}

#[test]
fn the_largest_board_is_cleared_to_its_edges() {
    let ring =
        |y| if y % 15 == 0 { "1".repeat(16) } else { format!("1{}1", "2".repeat(14)) } + "\n";
    let game = &mut SameGame::parse(&(0..16).map(ring).collect::<String>()).unwrap();
    assert_eq!(crate::best(game), Some(58 * 58 + 194 * 194 + 1000));
}
