//! A wrapper around a game that records what a search does with it.
//!
//! Its larger methods are not inlined. A drawing does not need the speed, and every search that can
//! be drawn is compiled again for this wrapper.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::game::{
    Aim, Dominance, GameState, GeneralGame, Keyed, Player, Puzzle, Turn, TwoPlayer, Widen,
};
use crate::inspect::rules::stable_hash;
use crate::inspect::view::View;
use crate::run::mode::General;

/// Once this many positions are recorded, only those within `SHALLOW_DEPTH` moves of the start are
/// added.
const MAX_VISITS: usize = 1 << 17;
const SHALLOW_DEPTH: usize = 3;
/// The most moves that are recorded for one position.
pub(super) const MAX_CHILDREN: usize = 256;

/// Looks at a position, and at a given number of its moves or outcomes.
pub(super) type ViewFn<G> = fn(&G, usize) -> View<<G as GameState>::Move>;

#[derive(Debug)]
pub(super) struct Visit<M> {
    pub(super) children: Vec<(M, usize)>,
    depth: usize,
    /// The score of the puzzle's move that leads to the position.
    pub(super) move_score: i128,
    /// The value of the log's clock when the search last listed the moves, or 0 if it never did.
    pub(super) expanded_at: u64,
    /// Whether the search expanded, scored or evaluated the position. If not, it was pruned.
    pub(super) examined: bool,
    pub(super) end: Option<i128>,
    pub(super) key: Option<u64>,
}

impl<M> Visit<M> {
    pub(super) fn is_expanded(&self) -> bool {
        self.expanded_at > 0
    }
}

/// The visited positions, as a tree of lines. The start is the first.
#[derive(Debug)]
pub(super) struct Log<M> {
    pub(super) visits: Vec<Visit<M>>,
    pub(super) overflowed: bool,
    /// It counts the expansions.
    clock: u64,
}

impl<M: PartialEq> Log<M> {
    pub(super) fn new() -> Self {
        let mut log = Self { visits: Vec::new(), overflowed: false, clock: 0 };
        log.add(0);
        log
    }

    fn add(&mut self, depth: usize) -> usize {
        self.visits.push(Visit {
            children: Vec::new(),
            depth,
            move_score: 0,
            expanded_at: 0,
            examined: false,
            end: None,
            key: None,
        });
        self.visits.len() - 1
    }

    pub(super) fn find(&self, parent: usize, mv: &M) -> Option<usize> {
        self.visits[parent].children.iter().find(|(known, _)| known == mv).map(|&(_, child)| child)
    }

    /// The visit that `mv` leads to. It is added if it is new.
    pub(super) fn child(&mut self, parent: usize, mv: M) -> usize {
        self.find(parent, &mv).unwrap_or_else(|| {
            let child = self.add(self.visits[parent].depth + 1);
            self.visits[parent].children.push((mv, child));
            child
        })
    }

    #[inline(never)]
    fn child_if_room(&mut self, parent: usize, mv: M) -> Option<usize> {
        let room =
            if self.visits[parent].depth < SHALLOW_DEPTH { 2 * MAX_VISITS } else { MAX_VISITS };
        if self.visits.len() < room && self.visits[parent].children.len() < MAX_CHILDREN {
            return Some(self.child(parent, mv));
        }
        let known = self.find(parent, &mv);
        self.overflowed |= known.is_none();
        known
    }
}

/// The game that [`tree`](crate::tree) hands to a search: your game, with every call recorded.
///
/// [`general_tree`](crate::general_tree) hands over a recorder whose `K` is [`General`].
#[derive(Clone, Debug)]
pub struct Recorder<G: GameState, K = ()> {
    game: G,
    /// The index of the current visit, or `None` in a part of the tree that is not recorded.
    current: Option<usize>,
    log: Rc<RefCell<Log<G::Move>>>,
    /// It is set once the search treats the game as a two-player game, which `tree` cannot know.
    two_player_view: Rc<Cell<Option<ViewFn<G>>>>,
    /// `Recorder<G>` is a `TwoPlayer` if `G` is, and so has the blanket impl of `GeneralGame`.
    /// Forwarding `GeneralGame` therefore needs a second type.
    kind: PhantomData<K>,
}

impl<G: GameState, K> Recorder<G, K> {
    pub(super) fn new(game: G) -> Self {
        let log = Rc::new(RefCell::new(Log::new()));
        Self { game, current: Some(0), log, two_player_view: Rc::default(), kind: PhantomData }
    }

    pub(super) fn finish(self) -> (G, Log<G::Move>, Option<ViewFn<G>>) {
        (self.game, self.log.replace(Log::new()), self.two_player_view.get())
    }

    fn record(&self, record: impl FnOnce(&mut Visit<G::Move>)) {
        if let Some(current) = self.current {
            record(&mut self.log.borrow_mut().visits[current]);
        }
    }

    fn record_expansion(&self) {
        self.log.borrow_mut().clock += 1;
        let now = self.log.borrow().clock;
        self.record(|visit| (visit.expanded_at, visit.examined) = (now, true));
    }

    #[inline(never)]
    fn record_move_score(&self, mv: G::Move, move_score: i128) {
        let mut log = self.log.borrow_mut();
        if let Some(child) = self.current.and_then(|current| log.child_if_room(current, mv)) {
            log.visits[child].move_score = move_score;
        }
    }
}

impl<G: GameState, K> GameState for Recorder<G, K> {
    type Move = G::Move;
    type Moves = G::Moves;
    type Undo = (Option<usize>, G::Undo);

    #[inline(never)]
    fn moves(&self) -> G::Moves {
        self.record_expansion();
        self.game.moves()
    }

    #[inline(never)]
    fn apply(&mut self, mv: G::Move) -> Self::Undo {
        let child =
            self.current.and_then(|current| self.log.borrow_mut().child_if_room(current, mv));
        (std::mem::replace(&mut self.current, child), self.game.apply(mv))
    }

    #[inline(never)]
    fn undo(&mut self, mv: G::Move, (current, undo): Self::Undo) {
        self.current = current;
        self.game.undo(mv, undo);
    }

    fn heap_bytes(&self) -> usize {
        self.game.heap_bytes()
    }

    fn prior(&self, mv: G::Move) -> f32 {
        self.game.prior(mv)
    }

    fn heap_bytes_per_move(&self, key_bytes: usize) -> Option<usize> {
        self.game.heap_bytes_per_move(key_bytes)
    }
}

impl<G: Dominance> Dominance for Recorder<G> {
    type Class = G::Class;
    type Resources = G::Resources;

    fn class(&self) -> G::Class {
        self.game.class()
    }

    fn resources(&self) -> G::Resources {
        self.game.resources()
    }

    fn dominates(a: &G::Resources, b: &G::Resources) -> bool {
        G::dominates(a, b)
    }
}

/// A search cannot jump from key to key here, because the log must see every move.
impl<G: Keyed, K> Keyed for Recorder<G, K> {
    type Key = G::Key;

    #[inline(never)]
    fn key(&self) -> G::Key {
        self.record(|visit| visit.key = Some(stable_hash(self.game.key())));
        self.game.key()
    }

    #[inline(never)]
    fn dense_key(&self) -> Option<(usize, usize)> {
        self.record(|visit| visit.key = Some(stable_hash(self.game.key())));
        self.game.dense_key()
    }
}

impl<G: Puzzle> Puzzle for Recorder<G> {
    type Score = G::Score;
    const AIM: Aim = G::AIM;
    const REFUSES_NEGATIVE_COSTS: bool = G::REFUSES_NEGATIVE_COSTS;

    fn move_score(&self, mv: G::Move) -> G::Score {
        let score = self.game.move_score(mv);
        self.record_move_score(mv, Widen::to_wide(score));
        score
    }

    #[inline(never)]
    fn end_score(&self) -> Option<G::Score> {
        let end = self.game.end_score();
        self.record(|visit| (visit.examined, visit.end) = (true, end.map(Widen::to_wide)));
        end
    }

    #[inline(never)]
    fn bound(&self) -> Option<G::Score> {
        self.game.bound()
    }

    fn bound_from(&self, mv: G::Move) -> Option<G::Score> {
        self.game.bound_from(mv)
    }

    fn estimate(&self) -> G::Score {
        self.game.estimate()
    }
}

impl<G: TwoPlayer> TwoPlayer for Recorder<G> {
    fn turn(&self) -> Player {
        self.game.turn()
    }

    fn points(&self, mv: G::Move) -> i32 {
        self.game.points(mv)
    }

    #[inline(never)]
    fn result(&self) -> Option<i32> {
        self.two_player_view.set(Some(View::of_two_player));
        let result = self.game.result();
        if let Some(result) = result {
            self.record(|visit| (visit.examined, visit.end) = (true, Some(result.into())));
        }
        result
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.game.value_range()
    }

    #[inline(never)]
    fn evaluate(&self) -> i32 {
        self.record(|visit| visit.examined = true);
        self.game.evaluate()
    }

    fn noisy_moves(&self) -> Option<G::Moves> {
        self.game.noisy_moves()
    }

    fn move_slot(&self, mv: G::Move) -> Option<u16> {
        self.game.move_slot(mv)
    }

    fn repetition_draws(&self) -> bool {
        self.game.repetition_draws()
    }

    fn is_drawn_by_history(&self) -> bool {
        self.game.is_drawn_by_history()
    }

    fn null_move(&self) -> Option<G::Move> {
        self.game.null_move()
    }

    fn is_forcing(&self) -> bool {
        self.game.is_forcing()
    }
}

impl<G: GeneralGame> GeneralGame for Recorder<G, General> {
    type Payoff = G::Payoff;

    #[inline(never)]
    fn to_move(&self) -> Turn<G::Payoff> {
        let turn = self.game.to_move();
        if let Turn::Over(_) = turn {
            self.record(|visit| (visit.examined, visit.end) = (true, Some(0)));
        }
        turn
    }

    fn outcomes(&self, each: impl FnMut(G::Move, u32)) {
        self.record_expansion();
        self.game.outcomes(each);
    }

    fn reward(&self, mv: G::Move) -> G::Payoff {
        self.game.reward(mv)
    }

    fn guess(&self) -> G::Payoff {
        self.record(|visit| visit.examined = true);
        self.game.guess()
    }

    fn payoff_range(&self) -> RangeInclusive<f64> {
        self.game.payoff_range()
    }

    fn has_draw_by_repetition(&self) -> bool {
        self.game.has_draw_by_repetition()
    }

    fn has_draw_by_history(&self) -> bool {
        self.game.has_draw_by_history()
    }
}
