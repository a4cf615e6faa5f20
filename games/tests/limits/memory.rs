//! What the searches and `check` really allocate.

use std::ops::Range;

use allocation_counter::measure;
use gametree::{
    AStar, Aim, AlphaBeta, Beam, Check, Count, Dfs, Error, Expectimax, GameState, GeneralGame,
    IdaStar, Keyed, Limit, Limits, Mark, Player, Puzzle, Retrograde, Search, Status, Trail, Turn,
    TwoPlayer, check, solutions,
};

use crate::toys::{Chain, HugeTree};

const LIMIT: usize = 4 << 20;

fn peak_of(work: impl FnOnce()) -> usize {
    measure(work).bytes_max as usize
}

/// Piles of counters that never repeat, with a key and an undo that own as much heap as the state.
#[derive(Clone, Debug, PartialEq)]
struct Piles {
    piles: Vec<Vec<u32>>,
    left: u32,
}

impl Piles {
    fn new(left: u32) -> Self {
        Self { piles: vec![vec![0; 6]; 12], left }
    }
}

impl GameState for Piles {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = Self;

    fn moves(&self) -> Range<usize> {
        0..if self.left > 0 { 72 } else { 0 }
    }

    fn apply(&mut self, mv: usize) -> Self {
        let before = self.clone();
        self.piles[mv / 6][mv % 6] += self.left % 1000 + 1;
        self.left -= 1;
        before
    }

    fn undo(&mut self, _: usize, before: Self) {
        *self = before;
    }
}

impl Keyed for Piles {
    type Key = Vec<Vec<u32>>;

    fn key(&self) -> Self::Key {
        self.piles.clone()
    }
}

impl Puzzle for Piles {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: usize) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        None
    }

    fn bound(&self) -> Option<u32> {
        Some(0)
    }
}

impl TwoPlayer for Piles {
    fn turn(&self) -> Player {
        Player::First
    }

    fn result(&self) -> Option<i32> {
        (self.left == 0).then_some(1)
    }
}

/// The limit that stopped a search, which must have used its memory and not much more.
fn limit_reached(mut search: impl Search<Piles>, left: u32) -> Status {
    let mut status = Status::Proven;
    let peak = peak_of(|| status = search.search(&mut Piles::new(left)).unwrap().status);
    assert!((LIMIT / 4..LIMIT * 3 / 2).contains(&peak), "{peak} bytes");
    status
}

#[test]
fn the_heap_of_keys_and_states_is_counted() {
    let limits = || Limits::new().memory(LIMIT).nodes(60_000);
    let (nodes, memory) = (Status::Stopped(Limit::Nodes), Status::Stopped(Limit::Memory));
    assert_eq!(limit_reached(Count::new().memoized().limits(limits()), 9), nodes);
    assert_eq!(limit_reached(Beam::new().memoized().limits(limits()), 9), nodes);
    assert_eq!(limit_reached(AStar::new().limits(limits()), 9), memory);
    assert_eq!(limit_reached(Retrograde::new().limits(limits()), 9), memory);
    let long_line = Beam::new().width(1).memoized().limits(Limits::new().memory(LIMIT));
    assert_eq!(limit_reached(long_line, 1 << 14), memory);
    assert_eq!(limit_reached(Count::new().memoized().limits(limits()), 1 << 20), memory);

    let shared = Count::new().memoized().threads(2).limits(limits()).search(&mut Piles::new(9));
    let stats = shared.unwrap().stats;
    assert!(
        stats.table_probes - stats.table_evictions < 10_000 && stats.bytes <= LIMIT,
        "{stats:?}"
    );
}

/// Lights Out on a `Trail`. With `can_reset`, one more move rewinds the trail to the start.
#[derive(Clone, Debug, PartialEq)]
struct Lights {
    cells: Trail<bool>,
    start: Mark,
    can_reset: bool,
}

impl Lights {
    fn new(side: usize) -> Self {
        let cells = Trail::from(vec![true; side * side]);
        Self { start: cells.mark(), cells, can_reset: false }
    }

    fn press(&mut self, cell: usize) {
        let side = self.cells.len().isqrt();
        for near in 0..side * side {
            if (near / side).abs_diff(cell / side) + (near % side).abs_diff(cell % side) <= 1 {
                self.cells.set(near, !self.cells[near]);
            }
        }
    }
}

impl GameState for Lights {
    type Move = usize;
    type Moves = Range<usize>;
    type Undo = (Mark, Option<Box<Self>>);

    fn moves(&self) -> Range<usize> {
        0..self.cells.len() + usize::from(self.can_reset)
    }

    fn apply(&mut self, cell: usize) -> Self::Undo {
        let before =
            (self.cells.mark(), (cell == self.cells.len()).then(|| Box::new(self.clone())));
        if before.1.is_some() {
            self.cells.rewind(self.start);
        } else {
            self.press(cell);
        }
        before
    }

    fn undo(&mut self, _: usize, before: Self::Undo) {
        match before {
            (_, Some(copy)) => *self = *copy,
            (mark, None) => self.cells.rewind(mark),
        }
    }
}

impl Keyed for Lights {
    type Key = u32;

    fn key(&self) -> u32 {
        self.cells.iter().fold(0, |key, &light| key << 1 | u32::from(light))
    }
}

impl Puzzle for Lights {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: usize) -> u32 {
        1
    }

    fn end_score(&self) -> Option<u32> {
        self.cells.iter().all(|&light| !light).then_some(0)
    }

    fn bound(&self) -> Option<u32> {
        Some(0)
    }
}

#[test]
fn a_star_copies_no_journal() {
    let mut game = Lights::new(5);
    (0..10_000).for_each(|_| game.press(0));
    let mut search = AStar::new().limits(Limits::new().memory(LIMIT));
    let peak = peak_of(|| assert!(search.search(&mut game).unwrap().stats.nodes > 20_000));
    assert!(peak < LIMIT * 3 / 2, "{peak} bytes");
}

#[test]
fn a_star_keeps_the_journal_for_a_game_that_needs_it() {
    let mut game = Lights { can_reset: true, ..Lights::new(3) };
    game.cells = Trail::from(vec![false; 9]);
    (0..3).for_each(|step| game.press(4 * step));
    let best = AStar::new().search(&mut game).unwrap().proven().unwrap().unwrap();
    assert_eq!(best.moves, [9], "rewinding to the start puts out every light");
}

/// A game whose state holds its own history.
#[derive(Clone, Debug, PartialEq)]
struct GrowingState(Vec<u64>);

impl GameState for GrowingState {
    type Move = u64;
    type Moves = Range<u64>;
    type Undo = Self;

    fn moves(&self) -> Range<u64> {
        0..2
    }

    fn apply(&mut self, mv: u64) -> Self {
        std::mem::replace(self, Self([&self.0[..], &[mv; 4]].concat()))
    }

    fn undo(&mut self, _: u64, before: Self) {
        *self = before;
    }
}

/// An endless line of large states, which declare their heap.
#[derive(Clone)]
struct LargeState(Vec<u8>);

impl GameState for LargeState {
    type Move = u8;
    type Moves = Range<u8>;
    type Undo = Self;

    fn moves(&self) -> Range<u8> {
        0..1
    }

    fn apply(&mut self, _: u8) -> Self {
        self.clone()
    }

    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }

    fn heap_bytes(&self) -> usize {
        self.0.len()
    }
}

impl Puzzle for LargeState {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: u8) {}

    fn end_score(&self) -> Option<()> {
        None
    }
}

impl GeneralGame for LargeState {
    type Payoff = f64;

    fn to_move(&self) -> Turn<f64> {
        Turn::Player(0)
    }
}

#[test]
fn the_declared_heap_of_undos_is_counted() {
    let (game, limits) =
        (&mut LargeState(vec![1; 100_000]), || Limits::new().memory(LIMIT).nodes(1000));
    let peak = peak_of(|| {
        let full = Error::Stopped(Limit::Memory);
        assert_eq!(Count::new().limits(limits()).search(game).unwrap().proven(), Err(full.clone()));
        assert_eq!(Beam::new().limits(limits()).search(game).unwrap().proven(), Err(full.clone()));
        assert_eq!(
            Expectimax::new().limits(Limits::new().memory(LIMIT)).search(game).unwrap().proven(),
            Err(full.clone())
        );
        assert_eq!(solutions(game).limits(limits()).next(), Some(Err(full)));
    });
    assert!(peak < LIMIT * 3 / 2, "{peak} bytes");
}

#[test]
fn check_stays_in_bounded_memory() {
    let wide = Chain::<u64>::new(u32::MAX, 4000, 1);
    let peaks = [
        peak_of(|| drop(check!(Lights::new(5)).unwrap())),
        peak_of(|| drop(check!(GrowingState(Vec::new())).unwrap())),
        peak_of(|| drop(check!(wide, Check::new().nodes(30_000)).unwrap())),
    ];
    assert!(peaks.iter().all(|&peak| peak < 160 << 20), "{peaks:?}");
}

fn allocations(mut search: impl Search<HugeTree>) -> u64 {
    let mut nodes = 0;
    let usage = measure(|| nodes = search.search(&mut HugeTree::default()).unwrap().stats.nodes);
    assert!(nodes > 150_000);
    usage.count_total
}

#[test]
fn no_search_allocates_for_each_node() {
    let limits = || Limits::new().nodes(200_000);
    let counts = [
        allocations(Dfs::new().threads(1).limits(limits())),
        allocations(Dfs::new().memoized().threads(1).limits(limits())),
        allocations(Count::new().threads(2).limits(limits())),
        allocations(IdaStar::new().memoized().threads(1).limits(limits())),
        allocations(AlphaBeta::new().memoized().threads(1).limits(limits())),
        allocations(AStar::new().limits(limits())),
        allocations(Beam::new().memoized().limits(limits())),
    ];
    assert!(counts.iter().all(|&count| count < 1000), "{counts:?}");
    // On a slow machine each of its 300 or so passes lasts long enough to start a thread.
    let count = allocations(IdaStar::new().memoized().threads(2).limits(limits()));
    assert!(count < 10_000, "{count}");
}
