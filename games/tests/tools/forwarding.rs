//! `tree` hands its search a wrapper of the game, which must forward every provided method.

use std::ops::{Range, RangeInclusive};

use gametree::{
    Aim, Error, GameState, Keyed, Limiter, Limits, Player, Puzzle, Report, Search, Status,
    TwoPlayer, tree,
};

/// A game of one choice that overrides every provided method.
#[derive(Clone, Debug, PartialEq)]
struct Overriding {
    is_over: bool,
}

impl GameState for Overriding {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = ();

    fn moves(&self) -> Range<usize> {
        0..if self.is_over { 0 } else { 3 }
    }

    fn apply(&mut self, _: usize) {
        self.is_over = true;
    }

    fn undo(&mut self, _: usize, (): ()) {
        self.is_over = false;
    }

    fn prior(&self, _: usize) -> f32 {
        2.5
    }

    fn heap_bytes(&self) -> usize {
        77
    }
}

impl Keyed for Overriding {
    type Key = bool;

    fn key(&self) -> bool {
        self.is_over
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        Some((self.is_over.into(), 60))
    }
}

impl Puzzle for Overriding {
    type Score = i32;
    const AIM: Aim = Aim::Maximize;
    const REFUSES_NEGATIVE_COSTS: bool = true;

    fn move_score(&self, _: usize) -> i32 {
        1
    }

    fn end_score(&self) -> Option<i32> {
        self.is_over.then_some(0)
    }

    fn bound(&self) -> Option<i32> {
        Some(9)
    }

    fn bound_from(&self, _: usize) -> Option<i32> {
        Some(8)
    }

    fn estimate(&self) -> i32 {
        4
    }
}

impl TwoPlayer for Overriding {
    fn turn(&self) -> Player {
        Player::Second
    }

    fn points(&self, _: usize) -> i32 {
        3
    }

    fn result(&self) -> Option<i32> {
        self.is_over.then_some(0)
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        -6..=7
    }

    fn evaluate(&self) -> i32 {
        5
    }

    fn noisy_moves(&self) -> Option<Range<usize>> {
        Some(1..2)
    }

    fn move_slot(&self, _: usize) -> Option<u16> {
        Some(11)
    }

    fn repetition_draws(&self) -> bool {
        true
    }

    fn is_drawn_by_history(&self) -> bool {
        true
    }

    fn null_move(&self) -> Option<usize> {
        Some(99)
    }

    fn is_forcing(&self) -> bool {
        true
    }
}

/// A search that asserts that its game answers as `Overriding` does.
struct Inspector;

impl<G: Puzzle<Score = i32, Move = usize> + TwoPlayer + Keyed> Search<G> for Inspector {
    type Answer = u128;

    fn search(&mut self, game: &mut G) -> Result<Report<u128>, Error> {
        assert_eq!((game.heap_bytes(), game.dense_key()), (77, Some((0, 60))));
        assert_eq!((game.bound(), game.estimate(), G::REFUSES_NEGATIVE_COSTS), (Some(9), 4, true));
        assert!(game.moves().into_iter().map(|mv| game.bound_from(mv)).eq([Some(8); 3]));
        assert!(game.moves().into_iter().map(|mv| game.prior(mv)).eq([2.5; 3]));
        assert_eq!((game.points(0), game.value_range(), game.evaluate()), (3, -6..=7, 5));
        assert!(game.noisy_moves().into_iter().flatten().eq([1]));
        assert_eq!((game.move_slot(0), game.null_move()), (Some(11), Some(99)));
        assert!(game.repetition_draws() && game.is_drawn_by_history() && game.is_forcing());
        Ok(Report::new(0, Status::Proven, Limiter::new(&Limits::new()).stats()))
    }
}

#[test]
fn a_wrapper_forwards_the_methods_that_have_defaults() {
    assert_eq!(tree(&Overriding { is_over: false }, Inspector).unwrap().status(), Status::Proven);
}
