//! `IdaStar` and `AStar` on the 15-puzzle, against hand-written IDA* and `pathfinding`.

use std::hash::{Hash, Hasher};

use gametree::{AStar, GameState, IdaStar, Keyed, Puzzle, Search};
use gametree_games::fifteen::{Fifteen, GoalBoard, SlidingPuzzle};

use super::{case, each, ours};
use crate::instances::{scrambled_tiles, scrambles};
use crate::{Case, Run, Target};

fn hard() -> Vec<Fifteen> {
    scrambles(60, 30)
}

fn long() -> Vec<Fifteen> {
    scrambles(76, 20)
}

/// Boards that are hard enough to pay for pattern databases.
fn hardest() -> Vec<Fifteen> {
    scrambles(300, 6)
}

/// The same boards with a new goal. Each timed run calls this, so its time includes the databases.
fn with_databases() -> Run {
    let tiles: Vec<_> = (1..16).chain([0]).collect();
    let goal = GoalBoard::new(4, &tiles).expect("the tiles are in order");
    let board = |tiles: Vec<u8>| SlidingPuzzle::new(&goal, &tiles).expect("the tiles fit the goal");
    ours(scrambled_tiles(300, 6).into_iter().map(board).collect(), IdaStar::new())
}

fn easy() -> Vec<Fifteen> {
    scrambles(44, 30)
}

/// One iteration of IDA*. It lowers `next_threshold` to the smallest f-value that it prunes.
fn iteration(
    board: &mut Fifteen,
    cost: u32,
    threshold: u32,
    next_threshold: &mut u32,
    nodes: &mut u64,
) -> bool {
    for cell in board.moves() {
        *nodes += 1;
        let undo = board.apply(cell);
        let total = cost + 1 + board.bound().unwrap_or(0);
        let found = if total > threshold {
            *next_threshold = total.min(*next_threshold);
            false
        } else {
            total == cost + 1 || iteration(board, cost + 1, threshold, next_threshold, nodes)
        };
        board.undo(cell, undo);
        if found {
            return true;
        }
    }
    false
}

/// Puts the node count into the answer, so that both sides must search the same number of nodes.
fn with_nodes(moves: u32, nodes: u64) -> i128 {
    i128::from(nodes) * 100 + i128::from(moves)
}

fn by_hand(board: &mut Fifteen) -> i128 {
    let (mut threshold, mut nodes) = (board.bound().unwrap_or(0), 0);
    loop {
        let mut next_threshold = u32::MAX;
        if iteration(board, 0, threshold, &mut next_threshold, &mut nodes) {
            return with_nodes(threshold, nodes);
        }
        threshold = next_threshold;
    }
}

fn ida_star(board: &mut Fifteen) -> i128 {
    let report = IdaStar::new().search(board).expect("the puzzle has a bound");
    with_nodes(report.answer.map_or(0, |play| play.score), report.stats.nodes)
}

/// A board for `pathfinding`, which compares and hashes only its key.
#[derive(Clone, Copy)]
struct Node(u64, Fifteen);

impl Node {
    fn new(board: Fifteen) -> Self {
        Self(board.key(), board)
    }

    fn successors(&self) -> impl Iterator<Item = (Self, u32)> + use<> {
        let board = self.1;
        board.moves().map(move |cell| {
            let mut next = board;
            next.apply(cell);
            (Self::new(next), 1)
        })
    }

    fn distance(&self) -> u32 {
        self.1.bound().unwrap_or(0)
    }

    fn is_goal(&self) -> bool {
        self.distance() == 0
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

fn cost(found: Option<(Vec<Node>, u32)>) -> i128 {
    found.map_or(-1, |(_, cost)| cost.into())
}

pub(super) fn cases() -> Vec<Case> {
    use pathfinding::prelude::{astar, idastar};
    vec![
        case(
            "fifteen: IDA*",
            Target::AtMost(1.4),
            &[("IdaStar", || each(hard(), ida_star)), ("recursion", || each(hard(), by_hand))],
        ),
        case(
            "fifteen: IDA*, peer",
            Target::Faster(6.0),
            &[
                ("IdaStar", || ours(hard(), IdaStar::new())),
                ("pathfinding idastar", || {
                    each(hard(), |board| {
                        cost(idastar(
                            &Node::new(*board),
                            Node::successors,
                            Node::distance,
                            Node::is_goal,
                        ))
                    })
                }),
            ],
        ),
        case(
            "fifteen: A*, peer",
            Target::Faster(1.0),
            &[
                ("AStar", || ours(easy(), AStar::new())),
                ("pathfinding astar", || {
                    each(easy(), |board| {
                        cost(astar(
                            &Node::new(*board),
                            Node::successors,
                            Node::distance,
                            Node::is_goal,
                        ))
                    })
                }),
            ],
        ),
        case(
            "fifteen: pattern databases",
            Target::Faster(3.0),
            &[
                ("databases", || Box::new(|| with_databases()())),
                ("Manhattan distance", || ours(hardest(), IdaStar::new())),
            ],
        ),
        case(
            "fifteen: threads",
            Target::Faster(1.7),
            &[
                ("2 threads", || ours(long(), IdaStar::new().threads(2))),
                ("1 thread", || ours(long(), IdaStar::new())),
            ],
        ),
    ]
}
