//! One game type whose rules are data, random instances of it, and brute-force solvers.
//!
//! Every search is compiled again for each game type, so a test uses `Graph` unless the type of the
//! game is what it tests.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use gametree::{Aim, GameState, Keyed, Player, Puzzle, TwoPlayer};

const NULL_MOVE: usize = usize::MAX;

/// What the rules say about one position.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct Position {
    /// The position that each move leads to, and the score of the move.
    pub moves: Vec<(usize, i32)>,
    pub end: Option<i32>,
    pub bound: Option<i32>,
    pub turn: Player,
    pub range: RangeInclusive<i32>,
    /// The static evaluation, which is also the estimate of a puzzle.
    pub evaluation: i32,
    /// Whether quiescence search has a move to try here.
    pub is_noisy: bool,
    /// Whether the moves have slots for the history heuristic.
    pub has_slots: bool,
    pub dense_key: Option<(usize, usize)>,
    /// The position that the null move leads to.
    pub null_move: Option<usize>,
    pub is_forcing: bool,
    pub is_drawn_by_history: bool,
}

impl Position {
    /// A position with the first player to move, which gives a search no hints.
    pub fn new(moves: Vec<(usize, i32)>, end: Option<i32>) -> Self {
        Self {
            moves,
            end,
            bound: None,
            turn: Player::First,
            range: -i32::MAX..=i32::MAX,
            evaluation: 0,
            is_noisy: false,
            has_slots: false,
            dense_key: None,
            null_move: None,
            is_forcing: false,
            is_drawn_by_history: false,
        }
    }
}

/// A game on a graph, which starts at position 0. As a puzzle it maximizes if `MAX` is true.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent options")]
pub struct Graph<const MAX: bool> {
    pub positions: Arc<Vec<Position>>,
    pub at: usize,
    /// Whether every position has a mirror image, which shares its key and numbers its moves in
    /// reverse.
    has_mirror_images: bool,
    mirrored: bool,
    pub repetition_draws: bool,
    /// Makes `apply` spin and yield, so that even a small game is shared out to threads.
    pub slow: bool,
    /// The number of calls after which `apply` panics.
    pub panics_after: Option<u64>,
    /// If present, it counts the calls of `moves` for each position.
    pub expansions: Option<Arc<[AtomicU64]>>,
}

impl<const MAX: bool> PartialEq for Graph<MAX> {
    fn eq(&self, other: &Self) -> bool {
        (self.at, self.mirrored) == (other.at, other.mirrored)
            && Arc::ptr_eq(&self.positions, &other.positions)
    }
}

impl<const MAX: bool> Graph<MAX> {
    fn here(&self) -> &Position {
        &self.positions[self.at]
    }

    fn edge(&self, mv: usize) -> (usize, i32) {
        let moves = &self.here().moves;
        moves[if self.mirrored { moves.len() - 1 - mv } else { mv }]
    }

    pub fn new(positions: Vec<Position>) -> Self {
        Self {
            positions: Arc::new(positions),
            at: 0,
            has_mirror_images: false,
            mirrored: false,
            repetition_draws: false,
            slow: false,
            panics_after: None,
            expansions: None,
        }
    }

    pub fn with_mirror_images(positions: Vec<Position>) -> Self {
        Self { has_mirror_images: true, ..Self::new(positions) }
    }

    /// A line of `length` steps, each of which can be taken in `width` ways for `score`. A play
    /// stops at the end, and two players alternate.
    pub fn chain(length: usize, width: usize, score: i32) -> Self {
        let step = |at: usize| Position {
            turn: if at.is_multiple_of(2) { Player::First } else { Player::Second },
            ..Position::new(vec![(at + 1, score); width], None)
        };
        Self::new((0..length).map(step).chain([Position::new(Vec::new(), Some(0))]).collect())
    }

    /// A chain of free moves whose last step leads back to the start, so that no play ends.
    pub fn ring(length: usize, width: usize) -> Self {
        Self::chain(length, width, 0).edited(|position| {
            position.bound = Some(0);
            position.moves.iter_mut().for_each(|(to, _)| *to %= length);
        })
    }

    /// Applies `edit` to every position, in order.
    pub fn edited(mut self, edit: impl FnMut(&mut Position)) -> Self {
        Arc::make_mut(&mut self.positions).iter_mut().for_each(edit);
        self
    }

    pub fn moved_to(&self, at: usize) -> Self {
        Self { at, ..self.clone() }
    }

    /// A puzzle without cycles, with negative scores, dead ends, and often a loose bound.
    pub fn puzzle(rng: &mut Rng, size: usize) -> Self {
        let bounded = rng.u8(..4) > 0;
        let game = Self::with_mirror_images(acyclic_positions(rng, size));
        if bounded { game.with_bounds(rng) } else { game }
    }

    /// A puzzle whose moves lead anywhere. Scores of either sign come from a potential, so that no
    /// cycle pays, and each move then costs at least `least_cost`.
    pub fn maze(rng: &mut Rng, size: usize, least_cost: i32) -> Self {
        let mut positions = acyclic_positions(rng, size);
        let potentials: Vec<i32> = positions.iter().map(|_| rng.i32(-5..=5)).collect();
        for (from, position) in positions.iter_mut().enumerate() {
            for (to, score) in &mut position.moves {
                *to = rng.usize(..potentials.len());
                let cost = rng.i32(least_cost..=6) + potentials[*to] - potentials[from];
                *score = if MAX { -cost } else { cost };
            }
        }
        Self::with_mirror_images(positions).with_bounds(rng)
    }

    /// Gives every position an admissible bound. The slack is random, so the bounds are not
    /// consistent.
    pub fn with_bounds(mut self, rng: &mut Rng) -> Self {
        let (values_to_go, looseness) = (self.bellman_ford(), rng.i32(0..8));
        for (position, to_go) in Arc::make_mut(&mut self.positions).iter_mut().zip(values_to_go) {
            let slack = rng.i32(0..=looseness) * if MAX { 1 } else { -1 };
            position.bound = Some(to_go.map_or_else(|| rng.i32(-9..9), |to_go| to_go + slack));
        }
        self
    }

    /// The best value to go from every position.
    pub fn bellman_ford(&self) -> Vec<Option<i32>> {
        let mut values_to_go: Vec<_> = self.positions.iter().map(|position| position.end).collect();
        for _ in 0..values_to_go.len() {
            for (from, position) in self.positions.iter().enumerate() {
                let onward = position
                    .moves
                    .iter()
                    .filter_map(|&(to, score)| Some(score + values_to_go[to]?));
                let all = onward.chain(values_to_go[from]);
                values_to_go[from] = if MAX { all.max() } else { all.min() };
            }
        }
        values_to_go
    }

    /// A two-player game with noisy moves and slots, in which each position occurs at one depth
    /// only. A transposition table then changes no depth-limited value.
    pub fn layered_two_player(rng: &mut Rng, size: usize) -> Self {
        let mut positions = acyclic_positions(rng, size);
        let size = positions.len();
        for (from, position) in positions.iter_mut().enumerate() {
            let layer = from.div_ceil(3) * 3 + 1;
            position.moves.truncate(if layer < size { 4 } else { 0 });
            position
                .moves
                .iter_mut()
                .for_each(|(to, _)| *to = rng.usize(layer..size.min(layer + 3)));
            (position.is_noisy, position.has_slots) = (rng.bool(), rng.bool());
        }
        Self::with_two_player_rules(positions, rng)
    }

    /// A two-player game without cycles, with points and extra turns, and often a value range.
    pub fn two_player(rng: &mut Rng, size: usize) -> Self {
        Self::with_two_player_rules(acyclic_positions(rng, size), rng)
    }

    fn with_two_player_rules(mut positions: Vec<Position>, rng: &mut Rng) -> Self {
        let (with_points, looseness) =
            (rng.bool(), rng.choice([None, None, Some(0), Some(1), Some(6)]).flatten());
        let mut values = vec![0; positions.len()];
        for (at, position) in positions.iter_mut().enumerate().rev() {
            if !with_points {
                position.moves.iter_mut().for_each(|(_, points)| *points = 0);
            }
            position.end =
                (position.moves.is_empty() || rng.u8(..20) == 0).then(|| rng.i32(-3..=3));
            let sign = position.turn.sign();
            let onward = position.moves.iter().map(|&(to, points)| (points + values[to]) * sign);
            values[at] = position.end.unwrap_or_else(|| onward.max().unwrap() * sign);
            if let Some(most) = looseness {
                position.range = values[at] - rng.i32(0..=most)..=values[at] + rng.i32(0..=most);
            }
        }
        Self::with_mirror_images(positions)
    }
}

fn acyclic_positions(rng: &mut Rng, size: usize) -> Vec<Position> {
    let (size, end_rarity) = (rng.usize(size.div_ceil(2)..=size), rng.u8(1..8));
    let position = |from: usize| {
        let count =
            if from + 1 == size { 0 } else { *rng.choice(&[0, 1, 2, 2, 3, 3, 3, 4]).unwrap() };
        let moves = (0..count)
            .map(|_| (rng.usize(from + 1..size.min(from + 5)), rng.i32(-9..=9)))
            .collect();
        let end = (rng.u8(..end_rarity) == 0).then(|| rng.i32(-9..=9));
        Position {
            turn: if rng.bool() { Player::First } else { Player::Second },
            evaluation: rng.i32(-9..=9),
            ..Position::new(moves, end)
        }
    };
    (0..size).map(position).collect()
}

impl<const MAX: bool> GameState for Graph<MAX> {
    type Move = usize;
    type Moves = std::ops::Range<usize>;
    type Undo = (usize, bool);

    fn moves(&self) -> Self::Moves {
        if let Some(expansions) = &self.expansions {
            expansions[self.at].fetch_add(1, Relaxed);
        }
        0..self.here().moves.len()
    }

    fn apply(&mut self, mv: usize) -> Self::Undo {
        if let Some(left) = &mut self.panics_after {
            *left = left.checked_sub(1).expect("a planted panic");
        }
        if self.slow {
            std::hint::black_box((0..300).map(std::hint::black_box).sum::<u64>());
        }
        if self.slow && self.at.is_multiple_of(8) {
            std::thread::yield_now();
        }
        let (before, (to, score)) = match self.here().null_move {
            Some(to) if mv == NULL_MOVE => ((self.at, self.mirrored), (to, 1)),
            _ => ((self.at, self.mirrored), self.edge(mv)),
        };
        (self.at, self.mirrored) = (to, self.mirrored ^ (self.has_mirror_images && score % 2 == 0));
        before
    }

    fn undo(&mut self, _: usize, before: Self::Undo) {
        (self.at, self.mirrored) = before;
    }
}

impl<const MAX: bool> Keyed for Graph<MAX> {
    type Key = u64;

    /// The first 65,536 keys differ only in their high bits, which a poor hash would ignore.
    fn key(&self) -> u64 {
        (self.at as u64).rotate_right(16)
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        self.here().dense_key
    }
}

impl<const MAX: bool> Puzzle for Graph<MAX> {
    type Score = i32;
    const AIM: Aim = if MAX { Aim::Maximize } else { Aim::Minimize };

    fn move_score(&self, mv: usize) -> i32 {
        self.edge(mv).1
    }

    fn end_score(&self) -> Option<i32> {
        self.here().end
    }

    fn bound(&self) -> Option<i32> {
        self.here().bound
    }

    fn estimate(&self) -> i32 {
        self.here().evaluation
    }
}

impl<const MAX: bool> TwoPlayer for Graph<MAX> {
    fn turn(&self) -> Player {
        self.here().turn
    }

    fn points(&self, mv: usize) -> i32 {
        self.edge(mv).1
    }

    fn result(&self) -> Option<i32> {
        self.here().end
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.here().range.clone()
    }

    fn evaluate(&self) -> i32 {
        self.here().evaluation
    }

    fn repetition_draws(&self) -> bool {
        self.repetition_draws
    }

    fn is_drawn_by_history(&self) -> bool {
        self.here().is_drawn_by_history
    }

    fn null_move(&self) -> Option<usize> {
        self.here().null_move.map(|_| NULL_MOVE)
    }

    fn is_forcing(&self) -> bool {
        self.here().is_forcing
    }

    /// The first move, or the last in a mirror image.
    fn noisy_moves(&self) -> Option<Self::Moves> {
        let first = if self.mirrored { self.moves().end.saturating_sub(1) } else { 0 };
        self.here().is_noisy.then(|| first..self.moves().end.min(first + 1))
    }

    fn move_slot(&self, mv: usize) -> Option<u16> {
        (self.here().has_slots && mv != 1).then(|| self.edge(mv).0 as u16 % 5)
    }
}

/// Every play, in move order, with its score.
pub fn all_plays<G: Puzzle<Score = i32> + Clone>(game: &G) -> Vec<(i32, Vec<G::Move>)> {
    let mut plays: Vec<_> = game.end_score().map(|end| (end, Vec::new())).into_iter().collect();
    for mv in game.moves() {
        let mut next = game.clone();
        next.apply(mv);
        for (score, mut moves) in all_plays(&next) {
            moves.insert(0, mv);
            plays.push((game.move_score(mv) + score, moves));
        }
    }
    plays
}

/// The value, looking `depth` moves ahead. An evaluation is clamped to the value range.
pub fn minimax<G: TwoPlayer + Clone>(game: &G, depth: usize) -> i32 {
    if let Some(result) = game.result() {
        return result;
    }
    let sign = game.turn().sign();
    let after = |mv| {
        let mut next = game.clone();
        next.apply(mv);
        (game.points(mv) + minimax(&next, depth.saturating_sub(1))) * sign
    };
    let value = if depth == 0 {
        game.noisy_moves().into_iter().flatten().map(after).fold(game.evaluate() * sign, i32::max)
            * sign
    } else {
        game.moves().into_iter().map(after).max().unwrap() * sign
    };
    value.clamp(*game.value_range().start(), *game.value_range().end())
}
