//! The best play, found by memoized search, by Dijkstra's algorithm and by breadth-first search.

use ahash::AHashMap;
use fastrand::Rng;
use gametree::{AStar, Dfs, maximize, minimize};
use pathfinding::prelude::{bfs, dijkstra};

use crate::cases::{case, each, proven};
use crate::{Case, Target};

fn words() -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(1);
    vec![(0..2000).map(|_| rng.u8(..20)).collect()]
}

/// The longest palindrome that deleting letters can leave.
fn palindrome(word: &[u8]) -> i128 {
    let mut game = maximize(
        (0, word.len()),
        |&(from, to), steps| match to - from {
            0 | 1 => {}
            _ if word[from] == word[to - 1] => steps.push((from + 1, to - 1), 2u32),
            _ => steps.extend([((from + 1, to), 0), ((from, to - 1), 0)]),
        },
        |&(from, to)| (to - from < 2).then_some((to - from) as u32),
    );
    proven(&mut Dfs::new().memoized(), &mut game)
}

fn by_hand(
    word: &[u8],
    (from, to): (usize, usize),
    memo: &mut AHashMap<(usize, usize), u32>,
) -> u32 {
    if let Some(&longest) = memo.get(&(from, to)) {
        return longest;
    }
    let longest = match to - from {
        len @ (0 | 1) => len as u32,
        _ if word[from] == word[to - 1] => 2 + by_hand(word, (from + 1, to - 1), memo),
        _ => by_hand(word, (from + 1, to), memo).max(by_hand(word, (from, to - 1), memo)),
    };
    memo.insert((from, to), longest);
    longest
}

const SIDE: usize = 1000;
const CORNER: (usize, usize) = (SIDE - 1, SIDE - 1);

fn terrains() -> Vec<Vec<Vec<u32>>> {
    let rng = &mut Rng::with_seed(2);
    vec![(0..SIDE).map(|_| (0..SIDE).map(|_| rng.u32(1..10)).collect()).collect()]
}

fn neighbours(
    terrain: &[Vec<u32>],
    (y, x): (usize, usize),
) -> impl Iterator<Item = ((usize, usize), u32)> {
    let near = [(y + 1, x), (y, x + 1), (y.wrapping_sub(1), x), (y, x.wrapping_sub(1))];
    near.into_iter().filter_map(|(y, x)| Some(((y, x), *terrain.get(y)?.get(x)?)))
}

fn boards() -> Vec<Vec<u8>> {
    vec![
        vec![8, 6, 7, 2, 5, 4, 3, 0, 1],
        vec![0, 8, 7, 6, 5, 4, 3, 2, 1],
        vec![5, 6, 7, 4, 0, 8, 3, 2, 1],
    ]
}

const SOLVED: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

/// The boards of the 8-puzzle that one slide can reach.
fn slides(board: &[u8]) -> Vec<Vec<u8>> {
    let blank = board.iter().position(|&tile| tile == 0).unwrap_or(0);
    let is_near =
        |cell: &usize| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1;
    let slide = |cell| {
        let mut after = board.to_vec();
        after.swap(blank, cell);
        after
    };
    (0..9).filter(is_near).map(slide).collect()
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "closures: palindrome",
            Target::AtMost(0.9),
            &[
                ("memoized Dfs", || each(words(), |word| palindrome(word))),
                ("ahash map", || {
                    each(words(), |word| {
                        by_hand(word, (0, word.len()), &mut AHashMap::new()).into()
                    })
                }),
            ],
        ),
        case(
            "closures: terrain",
            Target::AtMost(0.8),
            &[
                ("AStar", || {
                    each(terrains(), |terrain| {
                        let mut game = minimize(
                            (0, 0),
                            |&at, steps| steps.extend(neighbours(terrain, at)),
                            |&at| (at == CORNER).then_some(0),
                        );
                        proven(&mut AStar::new(), &mut game)
                    })
                }),
                ("pathfinding dijkstra", || {
                    each(terrains(), |terrain| {
                        dijkstra(&(0, 0), |&at| neighbours(terrain, at), |&at| at == CORNER)
                            .map_or(-1, |found| found.1.into())
                    })
                }),
            ],
        ),
        case(
            "closures: 8-puzzle",
            Target::AtMost(1.2),
            &[
                ("AStar", || {
                    each(boards(), |board| {
                        let mut game = minimize(
                            board.clone(),
                            |board, steps| {
                                steps.extend(slides(board).into_iter().map(|after| (after, 1u32)));
                            },
                            |board| (*board == SOLVED).then_some(0),
                        );
                        proven(&mut AStar::new(), &mut game)
                    })
                }),
                ("pathfinding bfs", || {
                    each(boards(), |board| {
                        bfs(&*board, |board| slides(board), |board| *board == SOLVED)
                            .map_or(-1, |path| path.len() as i128 - 1)
                    })
                }),
            ],
        ),
    ]
}
