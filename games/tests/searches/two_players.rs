//! `AlphaBeta` against plain minimax, and on games with extra turns, passes and cycles.

use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;
use gametree::{
    AlphaBeta, Error, GameState, Keyed, Limit, Limits, Player, Search, Status, TwoPlayer, Verdict,
};

use crate::graph::{Graph, minimax};
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::HugeTree;

/// Asserts that a search proves `value` with a line that replays, and restores the game.
pub fn assert_solves<G>(
    mut search: impl Search<G, Answer = Verdict<G::Move>> + Debug,
    game: &G,
    value: i32,
    seed: u64,
) where
    G: TwoPlayer + Clone + PartialEq,
{
    let mut played = game.clone();
    let verdict = search.search(&mut played).and_then(gametree::Report::proven);
    let verdict = verdict.unwrap_or_else(|error| panic!("seed {seed}, {search:?}: {error}"));
    assert_eq!(
        (verdict.value, verdict.replay(&mut played)),
        (value, Ok(())),
        "seed {seed}, {search:?}"
    );
    assert!(played == *game, "seed {seed}, {search:?}");
}

fn assert_all_solve<G: TwoPlayer + Keyed + Clone + PartialEq>(game: &G, value: i32, seed: u64) {
    assert_solves(AlphaBeta::new(), game, value, seed);
    assert_solves(AlphaBeta::new().memoized(), game, value, seed);
    assert_solves(AlphaBeta::new().memoized().limits(tiny_memory()), game, value, seed);
    assert_solves(AlphaBeta::new().memoized().depth(1000), game, value, seed);
}

#[test]
fn full_depth_agrees_with_minimax() {
    for seed in seeds(5000) {
        let game = Graph::<true>::two_player(&mut Rng::with_seed(seed), 18);
        let value = minimax(&game, usize::MAX);
        assert_all_solve(&game, value, seed);

        // Every move of the principal variation is a best move.
        let (mut here, mut left) = (game.clone(), value);
        for mv in AlphaBeta::new().memoized().search(&mut here).unwrap().answer.moves {
            left -= here.points(mv);
            here.apply(mv);
            assert_eq!(minimax(&here, usize::MAX), left, "seed {seed}");
        }
    }
}

/// These games are too large for minimax, and large enough that the solver drops cheap positions
/// from its table.
#[test]
fn large_games_agree_with_backward_induction() {
    let mut longest = 0;
    for seed in seeds(200) {
        let mut game = Graph::<true>::two_player(&mut Rng::with_seed(seed), 1500);
        let positions = std::sync::Arc::make_mut(&mut game.positions);
        let mut values = vec![0; positions.len()];
        for (at, position) in positions.iter_mut().enumerate().rev() {
            position.range = -i32::MAX..=i32::MAX;
            if at + 9 < values.len() {
                position.end = None;
                position.moves.push((at + 1 + at % 9, 0));
            }
            let sign = position.turn.sign();
            let onward = position.moves.iter().map(|&(to, points)| (points + values[to]) * sign);
            values[at] = position.end.unwrap_or_else(|| onward.max().unwrap() * sign);
        }
        assert_solves(
            AlphaBeta::new().memoized().threads(1 + seed as usize % 2),
            &game,
            values[0],
            seed,
        );
        longest =
            longest.max(AlphaBeta::new().memoized().search(&mut game).unwrap().stats.table_probes);
    }
    assert!(longest > 10_000);
}

#[test]
fn limited_depth_agrees_with_minimax() {
    for seed in seeds(5000) {
        let rng = &mut Rng::with_seed(seed);
        let (game, depth) = (&mut Graph::<true>::layered_two_player(rng, 24), rng.usize(1..8));
        let reports = [
            AlphaBeta::new().depth(depth).search(game),
            AlphaBeta::new().depth(depth).memoized().search(game),
            AlphaBeta::new().depth(depth).memoized().limits(tiny_memory()).search(game),
        ];
        for report in reports.map(Result::unwrap) {
            assert_eq!(report.answer.value, minimax(game, depth), "seed {seed}");
            if report.status == Status::Proven {
                assert_eq!(report.answer.value, minimax(game, usize::MAX), "seed {seed}");
            } else {
                assert_eq!(
                    (report.status, report.stats.depth),
                    (Status::Stopped(Limit::Depth), depth)
                );
                assert!(game.moves().contains(&report.answer.moves[0]), "seed {seed}");
            }
        }
    }
}

/// Without a table it does not matter that a position is met at several depths.
#[test]
fn a_depth_limited_value_without_a_table_agrees_with_minimax() {
    for seed in seeds(5000) {
        let rng = &mut Rng::with_seed(seed);
        let (game, depth) = (&mut Graph::<true>::two_player(rng, 18), rng.usize(..8));
        let report = AlphaBeta::new().depth(depth).search(game).unwrap();
        assert_eq!(report.answer.value, minimax(game, depth), "seed {seed}");
        assert!(report.status == Status::Proven || report.stats.depth == depth, "seed {seed}");
    }
}

/// A game given by a function from a position to its turn, its result and its moves.
#[derive(Clone, Copy)]
pub struct FnGame {
    pub at: u32,
    pub rules: fn(u32) -> Expansion,
}

/// The turn, the result and the moves of a position. A move is the next position and its points.
pub type Expansion = (Player, Option<i32>, Vec<(u32, i32)>);

impl PartialEq for FnGame {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl GameState for FnGame {
    type Move = (u32, i32);
    type Moves = Vec<(u32, i32)>;
    type Undo = u32;

    fn moves(&self) -> Self::Moves {
        (self.rules)(self.at).2
    }

    fn apply(&mut self, (to, _): Self::Move) -> u32 {
        std::mem::replace(&mut self.at, to)
    }

    fn undo(&mut self, _: Self::Move, at: u32) {
        self.at = at;
    }
}

impl Keyed for FnGame {
    type Key = u32;

    /// Unique, and not mixed at all.
    fn key(&self) -> u32 {
        self.at
    }
}

impl TwoPlayer for FnGame {
    fn turn(&self) -> Player {
        (self.rules)(self.at).0
    }

    fn points(&self, (_, points): Self::Move) -> i32 {
        points
    }

    fn result(&self) -> Option<i32> {
        (self.rules)(self.at).1
    }

    fn evaluate(&self) -> i32 {
        1
    }
}

pub fn side(bit: u32) -> Player {
    if bit & 1 == 0 { Player::First } else { Player::Second }
}

#[test]
fn dots_and_boxes_lets_a_player_move_twice() {
    // Two boxes: seven edges above the bit for the turn, of which edge 3 is shared.
    fn rules(at: u32) -> Expansion {
        let boxes = |at: u32| {
            [0b1_1110, 0b1111_0000].iter().filter(|&&edges| at & edges == edges).count() as i32
        };
        let draw = |next: u32| match boxes(next) - boxes(at) {
            0 => (next ^ 1, 0),
            won => (next, won * side(at).sign()),
        };
        let moves: Vec<_> =
            (1..8).filter(|edge| at >> edge & 1 == 0).map(|edge| draw(at | 1 << edge)).collect();
        (side(at), moves.is_empty().then_some(0), moves)
    }
    for at in (0..256).step_by(2) {
        let game = FnGame { at, rules };
        assert_all_solve(&game, minimax(&game, usize::MAX), at.into());
    }
    // The middle edge closes the left box, and the same player then closes the right one.
    assert_all_solve(&FnGame { at: 0b0110_1110, rules }, 2, 0);
}

#[test]
fn a_forced_pass_is_a_move() {
    let rules = |at| match at {
        0 => (Player::First, None, vec![(1, 0)]),
        1 => (Player::Second, None, vec![(2, 0), (3, 0)]),
        _ => (Player::First, Some(at as i32), vec![]),
    };
    assert_all_solve(&FnGame { at: 0, rules }, 2, 0);
}

#[test]
fn the_last_mover_can_lose() {
    fn rules(at: u32) -> Expansion {
        let moves = (1..=3.min(at / 2)).map(|take| ((at - 2 * take) ^ 1, 0)).collect();
        (side(at), (at < 2).then(|| side(at).sign()), moves)
    }
    for stones in 1..14 {
        assert_all_solve(
            &FnGame { at: stones * 2, rules },
            if stones % 4 == 1 { -1 } else { 1 },
            0,
        );
    }
    let far = FnGame { at: 1002 * 2, rules };
    assert_solves(AlphaBeta::new().memoized(), &far, 1, 0);
    assert!(AlphaBeta::new().memoized().search(&mut { far }).unwrap().answer.moves.len() > 300);
}

pub fn tic_tac_toe(at: u32) -> Expansion {
    let (crosses, noughts) = (at & 0o777, at >> 9);
    let lines = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421];
    let won = |marks: u32| lines.iter().any(|line| marks & line == *line);
    let free = (0..9).filter(|cell| (crosses | noughts) >> cell & 1 == 0);
    let moves: Vec<_> = free.map(|cell| (at | 1 << (cell + at.count_ones() % 2 * 9), 0)).collect();
    let value = i32::from(won(crosses)) - i32::from(won(noughts));
    (side(at.count_ones()), (value != 0 || moves.is_empty()).then_some(value), moves)
}

#[test]
fn tic_tac_toe_is_a_draw() {
    assert_all_solve(&FnGame { at: 0, rules: tic_tac_toe }, 0, 0);
}

#[test]
fn a_time_limit_leaves_a_whole_state_and_a_legal_move() {
    let (mut game, limits) = (HugeTree::default(), Limits::new().time(Duration::from_millis(20)));
    let report = AlphaBeta::new().memoized().limits(limits).search(&mut game).unwrap();
    assert_eq!((report.status, &game), (Status::Stopped(Limit::Time), &HugeTree::default()));
    assert!(game.moves().contains(&report.answer.moves[0]));
}

#[test]
fn a_cycle_is_never_proven_and_never_hangs() {
    let game = &mut Graph::<true>::ring(4, 2);
    assert_eq!(AlphaBeta::new().memoized().search(game), Err(Error::Cycle));
    for limits in [Limits::new().nodes(50_000), Limits::new().time(Duration::from_millis(10))] {
        assert_ne!(
            AlphaBeta::new().limits(limits.clone()).search(game).unwrap().status,
            Status::Proven
        );
        assert_ne!(
            AlphaBeta::new().memoized().limits(limits).search(game).unwrap().status,
            Status::Proven
        );
    }
    let report = AlphaBeta::new().limits(Limits::new().memory(1 << 20)).search(game).unwrap();
    assert_eq!(
        (report.status, report.answer.moves.is_empty()),
        (Status::Stopped(Limit::Memory), false)
    );
}

#[test]
fn no_move_and_no_result_is_an_error() {
    let rules = |at| (Player::First, None, if at == 0 { vec![(1, 0)] } else { vec![] });
    for at in [0, 1] {
        assert_eq!(AlphaBeta::new().search(&mut FnGame { at, rules }).err(), Some(Error::Stuck));
    }
}
