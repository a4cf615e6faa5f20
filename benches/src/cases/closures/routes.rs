//! The best play, three ways: memoized, by Dijkstra's algorithm, and breadth first.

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
    known: &mut AHashMap<(usize, usize), u32>,
) -> u32 {
    if let Some(&longest) = known.get(&(from, to)) {
        return longest;
    }
    let longest = match to - from {
        len @ (0 | 1) => len as u32,
        _ if word[from] == word[to - 1] => 2 + by_hand(word, (from + 1, to - 1), known),
        _ => by_hand(word, (from + 1, to), known).max(by_hand(word, (from, to - 1), known)),
    };
    known.insert((from, to), longest);
    longest
}

const SIDE: usize = 1000;
const CORNER: (usize, usize) = (SIDE - 1, SIDE - 1);

fn terrains() -> Vec<Vec<Vec<u32>>> {
    let rng = &mut Rng::with_seed(2);
    vec![(0..SIDE).map(|_| (0..SIDE).map(|_| rng.u32(1..10)).collect()).collect()]
}

fn hikes(
    terrain: &[Vec<u32>],
    (y, x): (usize, usize),
) -> impl Iterator<Item = ((usize, usize), u32)> {
    let near = [(y + 1, x), (y, x + 1), (y.wrapping_sub(1), x), (y, x.wrapping_sub(1))];
    near.into_iter().filter_map(|(y, x)| Some(((y, x), *terrain.get(y)?.get(x)?)))
}

fn trays() -> Vec<Vec<u8>> {
    vec![
        vec![8, 6, 7, 2, 5, 4, 3, 0, 1],
        vec![0, 8, 7, 6, 5, 4, 3, 2, 1],
        vec![5, 6, 7, 4, 0, 8, 3, 2, 1],
    ]
}

const SOLVED: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

/// The 8-puzzle's trays after one slide.
fn slides(tray: &[u8]) -> Vec<Vec<u8>> {
    let gap = tray.iter().position(|&tile| tile == 0).unwrap_or(0);
    let is_near = |cell: &usize| (cell / 3).abs_diff(gap / 3) + (cell % 3).abs_diff(gap % 3) == 1;
    let slide = |cell| {
        let mut after = tray.to_vec();
        after.swap(gap, cell);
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
                            |&at, steps| steps.extend(hikes(terrain, at)),
                            |&at| (at == CORNER).then_some(0),
                        );
                        proven(&mut AStar::new(), &mut game)
                    })
                }),
                ("pathfinding dijkstra", || {
                    each(terrains(), |terrain| {
                        dijkstra(&(0, 0), |&at| hikes(terrain, at), |&at| at == CORNER)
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
                    each(trays(), |tray| {
                        let mut game = minimize(
                            tray.clone(),
                            |tray, steps| {
                                steps.extend(slides(tray).into_iter().map(|after| (after, 1u32)));
                            },
                            |tray| (*tray == SOLVED).then_some(0),
                        );
                        proven(&mut AStar::new(), &mut game)
                    })
                }),
                ("pathfinding bfs", || {
                    each(trays(), |tray| {
                        bfs(&*tray, |tray| slides(tray), |tray| *tray == SOLVED)
                            .map_or(-1, |path| path.len() as i128 - 1)
                    })
                }),
            ],
        ),
    ]
}
