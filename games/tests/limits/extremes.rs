//! Very deep games and very large numbers.

use std::cell::Cell;
use std::ops::Range;

use gametree::{
    AStar, Aim, AlphaBeta, Beam, Count, Dfs, Error, GameState, IdaStar, Keyed, Limit, Limits,
    Puzzle, Retrograde, Score, Search, Solution, Status, solutions,
};

use crate::toys::Chain;

const MILLION: u32 = 1_000_000;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// The score that `search` proves, after a replay of its line.
fn proven_score<S: Score, const MAX: bool>(
    search: &mut dyn Search<Chain<S, MAX>, Answer = Option<Solution<u32, S>>>,
    game: &mut Chain<S, MAX>,
) -> Result<S, Error> {
    let play = search.search(game)?.proven()?.unwrap();
    play.replay(game).map(|()| play.score)
}

/// The scores from the searches that need no bound.
fn scores<S: Score, const MAX: bool>(game: &mut Chain<S, MAX>) -> Vec<Result<S, Error>> {
    vec![
        proven_score(&mut Dfs::new(), game),
        proven_score(&mut Dfs::new().memoized(), game),
        proven_score(&mut Dfs::new().threads(2), game),
        proven_score(&mut Beam::new(), game),
    ]
}

/// The scores from those searches, and from the two that need a bound.
fn bounded_scores<S: Score, const MAX: bool>(game: &mut Chain<S, MAX>) -> Vec<Result<S, Error>> {
    let mut scores = scores(game);
    scores.push(proven_score(&mut IdaStar::new(), game));
    scores.push(proven_score(&mut AStar::new(), game));
    scores
}

#[test]
fn a_million_moves_that_each_improve_the_best() {
    on_a_small_stack(|| {
        let game = &mut Chain::<u64> { stops_anywhere: true, ..Chain::new(MILLION, 1, 1) };
        assert_eq!(scores(game), vec![Ok(MILLION.into()); 4]);
        assert_eq!(Count::new().search(game).unwrap().answer, u128::from(MILLION) + 1);
        assert_eq!(Count::new().memoized().search(game).unwrap().answer, u128::from(MILLION) + 1);
    });
}

#[test]
fn a_tablebase_of_a_million_moves() {
    on_a_small_stack(|| {
        let game = &mut Chain::<i32>::new(MILLION, 1, 0);
        let ending = Retrograde::new().solve(game).unwrap().get(&game.key()).unwrap();
        assert_eq!((ending.value, ending.moves), (1, Some(MILLION)));
    });
}

#[test]
fn a_million_moves_to_the_goal() {
    on_a_small_stack(|| {
        let game = &mut Chain::<u64, false> { bound: Some(0), ..Chain::new(MILLION, 1, 1) };
        assert_eq!(bounded_scores(game), vec![Ok(MILLION.into()); 6]);
        assert_eq!(solutions(game).count(), 1);
    });
}

#[test]
fn a_win_a_million_moves_away() {
    on_a_small_stack(|| {
        for bound in [None, Some(1)] {
            let game = &mut Chain { bound, ..Chain::new(MILLION, 1, 0) };
            let reports = [
                AlphaBeta::new().search(game),
                AlphaBeta::new().memoized().search(game),
                AlphaBeta::new().depth(usize::MAX).search(game),
            ];
            for report in reports {
                let verdict = report.unwrap().proven().unwrap();
                assert_eq!((verdict.value, verdict.moves.len()), (1, MILLION as usize));
            }
        }
    });
}

#[test]
fn an_answer_that_does_not_fit_is_an_error() {
    assert_eq!(scores(&mut Chain::<u8>::new(3, 2, 85)), vec![Ok(255); 4]);
    assert_eq!(scores(&mut Chain::<u8>::new(4, 2, 64)), vec![Err(Error::Overflow); 4]);
    assert_eq!(scores(&mut Chain::<i64>::new(3, 2, i64::MAX / 2)), vec![Err(Error::Overflow); 4]);
    assert_eq!(scores(&mut Chain::<i64>::new(3, 2, i64::MIN / 2)), vec![Err(Error::Overflow); 4]);
    assert_eq!(
        scores(&mut Chain::<u64, false>::new(3, 2, u64::MAX / 2)),
        vec![Err(Error::Overflow); 4]
    );
    assert_eq!(AlphaBeta::new().search(&mut Chain::new(3, 2, i32::MAX)), Err(Error::Overflow));
    assert_eq!(
        AlphaBeta::new().memoized().search(&mut Chain::new(3, 2, i32::MIN)),
        Err(Error::Overflow)
    );
}

#[test]
fn unsigned_sums_use_all_64_bits() {
    assert_eq!(scores(&mut Chain::<u64>::new(3, 2, 1 << 62)), vec![Ok(3 << 62); 4]);
    assert_eq!(scores(&mut Chain::<u64, false>::new(3, 2, 1 << 62)), vec![Ok(3 << 62); 4]);
}

#[test]
fn a_bound_of_max_is_fine() {
    assert_eq!(
        bounded_scores(&mut Chain::<u64> { bound: Some(u64::MAX), ..Chain::new(4, 2, 7) }),
        vec![Ok(28); 6]
    );
    assert_eq!(
        bounded_scores(&mut Chain::<i64> { bound: Some(i64::MAX), ..Chain::new(4, 2, -7) }),
        vec![Ok(-28); 6]
    );
    assert_eq!(
        bounded_scores(&mut Chain::<i8, false> { bound: Some(i8::MIN), ..Chain::new(4, 2, 7) }),
        vec![Ok(28); 6]
    );
}

/// A long corridor, then a choice between the goal and a room whose two moves lead back into it.
struct Corridor(u32);

impl Corridor {
    const GOAL: u32 = 2001;
    const ROOM: u32 = 2002;
}

impl GameState for Corridor {
    type Move = u32;
    type Moves = Vec<u32>;
    type Undo = u32;

    fn moves(&self) -> Vec<u32> {
        match self.0 {
            Self::GOAL => vec![],
            Self::ROOM => vec![Self::ROOM; 2],
            2000 => vec![Self::ROOM, Self::GOAL],
            at => vec![at + 1],
        }
    }

    fn apply(&mut self, to: u32) -> u32 {
        std::mem::replace(&mut self.0, to)
    }

    fn undo(&mut self, _: u32, from: u32) {
        self.0 = from;
    }
}

impl Puzzle for Corridor {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: u32) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        (self.0 == Self::GOAL).then_some(0)
    }

    fn bound(&self) -> Option<u32> {
        Some(0)
    }
}

#[test]
fn a_threshold_that_grows_along_a_corridor_does_not_overshoot_into_a_cycle() {
    let report = IdaStar::new().limits(Limits::new().nodes(1_000_000)).search(&mut Corridor(0));
    assert_eq!(report.unwrap().proven().unwrap().unwrap().score, 2001);
}

#[test]
fn a_long_line_is_traced_when_the_stack_leaves_the_table_no_room() {
    for memory in [5_600_000, 8 << 20] {
        let mut search =
            AlphaBeta::new().memoized().limits(Limits::new().memory(memory).nodes(4_000_000));
        let verdict = search.search(&mut Chain::new(40_000, 1, 1)).unwrap().proven();
        assert_eq!(verdict.map(|verdict| verdict.value), Ok(40_001));
    }
}

/// A long path. Each step has a second move that scores less, and after the `open` first levels
/// that is a dead end. The two first moves are equally good. It counts the calls of `apply`.
#[derive(Clone)]
struct Comb {
    left: u32,
    length: u32,
    open: u32,
    is_dead: bool,
    applied: Cell<u64>,
}

impl Comb {
    fn new(length: u32, open: u32) -> Self {
        Self { left: length, length, open, is_dead: false, applied: Cell::new(0) }
    }
}

impl GameState for Comb {
    type Move = u32;
    type Moves = Range<u32>;
    type Undo = ();

    fn moves(&self) -> Range<u32> {
        0..if self.left > 0 && !self.is_dead { 2 } else { 0 }
    }

    fn apply(&mut self, mv: u32) {
        self.applied.set(self.applied.get() + 1);
        self.is_dead = mv == 0 && self.length - self.left >= self.open;
        self.left -= 1;
    }

    fn undo(&mut self, _: u32, (): ()) {
        (self.left, self.is_dead) = (self.left + 1, false);
    }
}

impl Keyed for Comb {
    type Key = (u32, bool);

    fn key(&self) -> Self::Key {
        (self.left, self.is_dead)
    }
}

impl Puzzle for Comb {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: u32) -> u32 {
        if self.left == self.length { 1 } else { mv }
    }

    fn end_score(&self) -> Option<u32> {
        (self.left == 0).then_some(0)
    }

    fn bound(&self) -> Option<u32> {
        Some(self.left)
    }
}

#[test]
fn a_deep_game_that_branches_takes_linear_time() {
    on_a_small_stack(|| {
        let game = &mut Comb::new(MILLION, 0);
        assert_eq!(Dfs::new().search(game).unwrap().answer.unwrap().score, MILLION);
        assert_eq!(Count::new().memoized().search(game).unwrap().proven(), Ok(2));
        let split = Count::new().threads(2).search(game).unwrap();
        assert_eq!((split.answer, split.stats.depth), (2, MILLION as usize - 1));
        assert!(game.applied.get() < 12 * u64::from(MILLION), "{:?}", game.applied);
    });
}

#[test]
fn a_beam_finds_a_greedy_play_in_linear_time() {
    for length in [10_000, 20_000, 300_000] {
        let game = &mut Comb::new(length, length);
        assert_eq!(Beam::new().search(game).unwrap().proven().unwrap().unwrap().score, length);
        assert!(game.applied.get() < 30 * u64::from(length), "{:?}", game.applied);
    }
}

#[test]
fn a_first_play_that_is_too_poor_to_fit_is_no_overflow() {
    let game = &mut Chain::<u8, false>::new(30, 2, 100);
    let limits = || Limits::new().nodes(1000);
    let reports =
        [Dfs::new().limits(limits()).search(game), Beam::new().limits(limits()).search(game)];
    for report in reports.map(Result::unwrap) {
        assert_eq!((report.answer, report.status), (None, Status::Stopped(Limit::Nodes)));
    }
}
