//! A long line of large undos fits a small stack. Frames are largest without optimization, so
//! `.ci/run` also runs these tests unoptimized.

use gametree::{Aim, AlphaBeta, Count, Dfs, GameState, Keyed, Player, Puzzle, Search, TwoPlayer};

struct LargeUndo<const UNDO: usize>(u32);

impl<const UNDO: usize> GameState for LargeUndo<UNDO> {
    type Move = u32;
    type Moves = std::ops::Range<u32>;
    type Undo = [u8; UNDO];

    fn moves(&self) -> Self::Moves {
        0..self.0.min(1)
    }

    fn apply(&mut self, _: u32) -> [u8; UNDO] {
        self.0 -= 1;
        [0; UNDO]
    }

    fn undo(&mut self, _: u32, _: [u8; UNDO]) {
        self.0 += 1;
    }
}

impl<const UNDO: usize> Keyed for LargeUndo<UNDO> {
    type Key = u32;

    fn key(&self) -> u32 {
        self.0
    }
}

impl<const UNDO: usize> Puzzle for LargeUndo<UNDO> {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: u32) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        (self.0 == 0).then_some(0)
    }
}

impl<const UNDO: usize> TwoPlayer for LargeUndo<UNDO> {
    fn turn(&self) -> Player {
        Player::First
    }

    fn result(&self) -> Option<i32> {
        (self.0 == 0).then_some(1)
    }
}

fn descend<const UNDO: usize>(depth: u32) {
    let game = &mut LargeUndo::<UNDO>(depth);
    assert_eq!(Dfs::new().search(game).unwrap().answer.unwrap().score, depth);
    assert_eq!(Count::new().memoized().search(game).unwrap().proven(), Ok(1));
    assert_eq!(AlphaBeta::new().search(game).unwrap().proven().unwrap().value, 1);
}

#[test]
fn a_deep_game_with_a_large_undo_needs_little_stack() {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    let descents = || (descend::<256>(1_000_000), descend::<8192>(10_000));
    thread.spawn(descents).unwrap().join().unwrap();
}

#[test]
fn a_search_takes_less_stack_when_little_is_left() {
    let thread = std::thread::Builder::new().stack_size(48 << 10);
    thread.spawn(|| descend::<0>(100_000)).unwrap().join().unwrap();
}

/// A line whose rules search another line at every 500th step, nested `.1` levels deep.
struct Nested(LargeUndo<0>, u32);

impl GameState for Nested {
    type Move = u32;
    type Moves = std::ops::Range<u32>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        if self.1 > 0 && self.0.0 % 500 == 250 {
            let inner = &mut Nested(LargeUndo(1500), self.1 - 1);
            assert_eq!(gametree::perft(inner, 1500), 1);
        }
        self.0.moves()
    }

    fn apply(&mut self, mv: u32) {
        self.0.apply(mv);
    }

    fn undo(&mut self, mv: u32, (): ()) {
        self.0.undo(mv, []);
    }
}

#[test]
fn nested_searches_share_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let search = || gametree::perft(&mut Nested(LargeUndo(1500), 4), 1500);
    assert_eq!(thread.spawn(search).unwrap().join().unwrap(), 1);
}
