//! What principal variation search passes down to a position, holds there, and returns.

use super::entry::{Bound, Entry, Guess, Guesses};
use super::range::{INFINITY, ValueRange, seen_by};
use super::scale::Scale;
use super::selective::{NULL_CUTOFF_REDUCTION, late_move_reduction, null_move_reduction};
use crate::game::Player;

/// The depth that is left in a search without a horizon. Moves do not reduce it.
pub(super) const NO_HORIZON: u32 = u32::MAX >> 1;

/// The index in a `PvTable` of the line without moves.
pub(super) const NO_LINE: u32 = u32::MAX;

/// The arguments of a call. A value strictly between `alpha` and `beta` is exact, and has a line.
#[derive(Clone, Copy)]
pub(super) struct SearchWindow {
    pub(super) alpha: i64,
    pub(super) beta: i64,
    /// The number of moves to the horizon.
    pub(super) depth_left: u32,
    /// The moves by which a selective search brings the horizon nearer, unless the position is
    /// forcing.
    pub(super) reduction: u32,
}

impl SearchWindow {
    /// Turns the window from the first player's side to the side of `turn`, or back.
    #[inline(always)]
    pub(super) fn seen_by(self, turn: Player) -> Self {
        if turn == Player::First {
            self
        } else {
            Self { alpha: -self.beta, beta: -self.alpha, ..self }
        }
    }
}

/// Which claims about a value hold without any guess.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Proof {
    /// The true value is at least this value.
    pub(super) lower: bool,
    /// The true value is at most this value.
    pub(super) upper: bool,
    /// The value is exact, and its line is best play to the end of the game.
    pub(super) line: bool,
}

impl Proof {
    pub(super) const NONE: Self = Self { lower: false, upper: false, line: false };
    pub(super) const WHOLE: Self = Self { lower: true, upper: true, line: true };
    pub(super) const LOWER: Self = Self { lower: true, ..Self::NONE };
    pub(super) const UPPER: Self = Self { upper: true, ..Self::NONE };

    /// Turns the claims from the first player's side to the side of `turn`, or back.
    #[inline(always)]
    pub(super) fn seen_by(self, turn: Player) -> Self {
        if turn == Player::First {
            self
        } else {
            Self { lower: self.upper, upper: self.lower, ..self }
        }
    }
}

/// What a call returns: a scaled value from the first player's side, with its line if it is exact.
#[derive(Clone, Copy)]
pub(super) struct NodeValue {
    pub(super) value: i64,
    pub(super) line: u32,
    pub(super) proof: Proof,
}

/// How the next move of a position is searched. A move that beats alpha is searched again in the
/// next way of this list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// It is the null move, which comes before the real moves.
    NullMove,
    /// With a null window and a late move reduction.
    Reduced,
    /// With a null window, which asks only whether it beats the best move so far.
    Scout,
    FullWindow,
}

/// The local variables of a call. Values are scaled, are from the side of the player to move, and
/// count only the points still to come.
#[derive(Clone, Copy)]
pub(super) struct PvsNode<M> {
    pub(super) alpha: i64,
    pub(super) beta: i64,
    pub(super) depth_left: u32,
    pub(super) turn: Player,
    /// The range that the rules promise.
    pub(super) range: ValueRange,
    /// The bounds that the range and the table prove.
    pub(super) low: i64,
    pub(super) high: i64,
    /// The guesses of the table entry, which are stored again with the new value.
    pub(super) guesses: Guesses,
    /// The best value so far, and its line.
    pub(super) best: i64,
    pub(super) line: u32,
    /// `lower` and `line` come from the best move, and `upper` from all the moves so far.
    pub(super) proof: Proof,
    /// The move of `best` or, until a move beats alpha, the move to try first.
    pub(super) best_move: Option<M>,
    pub(super) stage: Stage,
    /// The number of moves that have been searched, up to 255.
    pub(super) searched: u8,
    /// Whether the search is selective and the mover must answer a threat.
    pub(super) is_forcing: bool,
    /// How far the evaluation is above the null window, or 0 if futility pruning has not asked.
    pub(super) eval_gap: f32,
}

impl<M: Copy> PvsNode<M> {
    /// `window` is from the side of `turn`.
    #[inline(always)]
    pub(super) fn new(turn: Player, window: SearchWindow, range: ValueRange, scale: Scale) -> Self {
        let (low, high) = scale.bounds(range, turn);
        Self {
            alpha: window.alpha,
            beta: window.beta,
            depth_left: window.depth_left,
            turn,
            range,
            low,
            high,
            guesses: Guesses::NONE,
            best: -INFINITY,
            line: NO_LINE,
            proof: Proof::UPPER,
            best_move: None,
            stage: Stage::FullWindow,
            searched: 0,
            is_forcing: false,
            eval_gap: 0.0,
        }
    }

    /// Takes over what the table knows about the position.
    #[inline(always)]
    pub(super) fn read_entry(&mut self, entry: Entry<M>, scale: Scale) {
        let (mut low, mut high) = entry.proven;
        if entry.scale == scale {
            self.guesses = entry.guesses;
        } else {
            // An entry from before the winner was known is still true in whole points.
            let range = ValueRange::new(entry.scale.to_points(low), entry.scale.to_points(high));
            (low, high) = scale.bounds(range, self.turn);
        }
        (self.low, self.high) = (self.low.max(low), self.high.min(high));
        self.best_move = entry.best_move;
    }

    /// The table entry of a settled node. What is not proven about its value is stored as a guess.
    #[inline(always)]
    pub(super) fn to_entry(self, scale: Scale) -> Entry<M> {
        let Self { best, proof, mut guesses, best_move, .. } = self;
        let bound = match best {
            _ if best >= self.beta => Bound::Lower,
            _ if best <= self.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        if bound != Bound::Upper && !proof.lower || bound != Bound::Lower && !proof.upper {
            let depth_left = self.depth_left.min(u16::MAX.into()) as u16;
            guesses.add(Guess { value: best, depth_left, bound });
        }
        let low = if proof.lower { best } else { self.low };
        let high = if proof.upper { best } else { self.high };
        Entry { proven: (low, high), guesses, scale, best_move }
    }

    /// Alpha and beta for the next move. They stay one sub-point outside the proven bounds, so that
    /// a value equal to a bound is still exact and gets its line.
    #[inline(always)]
    pub(super) fn narrowed_window(&self) -> (i64, i64) {
        (self.alpha.max(self.low - 1).max(self.best), self.beta.min(self.high + 1))
    }

    /// The window for the next move in its stage, from the first player's side. A move that gets no
    /// reduction goes on to the next stage at once.
    #[inline(always)]
    pub(super) fn next_window(&mut self) -> SearchWindow {
        let (alpha, beta) = self.narrowed_window();
        let depth_left =
            self.depth_left - u32::from(self.depth_left != NO_HORIZON && self.depth_left != 0);
        let reduction = match self.stage {
            Stage::NullMove => null_move_reduction(self.depth_left),
            Stage::Reduced => late_move_reduction(self.depth_left, self.searched, alpha < beta - 1),
            Stage::Scout | Stage::FullWindow => 0,
        };
        if self.stage == Stage::Reduced && reduction == 0 {
            self.stage = Stage::Scout;
        }
        let beta = if self.stage == Stage::FullWindow { beta } else { alpha + 1 };
        SearchWindow { alpha, beta, depth_left, reduction }.seen_by(self.turn)
    }

    #[inline(always)]
    pub(super) fn is_cutoff(&self) -> bool {
        self.best >= self.beta.min(self.high)
    }

    /// The value to return if a proven bound lies outside the window.
    #[inline(always)]
    pub(super) fn proven_cutoff(&self) -> Option<NodeValue> {
        match (self.low >= self.beta, self.high <= self.alpha) {
            (true, _) => Some(self.without_line(self.low, Proof::LOWER)),
            (_, true) => Some(self.without_line(self.high, Proof::UPPER)),
            _ => None,
        }
    }

    /// Takes the value of the null move. If the mover reaches beta even by passing, a real move is
    /// very likely to.
    #[inline(always)]
    pub(super) fn back_up_null_move(&mut self, child: i64, scale: Scale) {
        self.stage = Stage::FullWindow;
        let value = scale.clamp_eval(seen_by(self.turn, child), self.range, self.turn);
        if value >= self.beta && self.depth_left > NULL_CUTOFF_REDUCTION {
            self.depth_left -= NULL_CUTOFF_REDUCTION;
        } else if value >= self.beta {
            (self.best, self.proof) = (value, Proof::NONE);
        }
    }

    /// After the last move: brings the value within the proven bounds, and completes its proof.
    #[inline(always)]
    pub(super) fn settle(&mut self, scale: Scale) {
        if self.is_cutoff() {
            // The other moves were not searched, so only a proven bound can limit them.
            self.proof.upper = self.proof.lower && self.best >= self.high;
        }
        if !self.proof.lower && self.best <= self.low || !self.proof.upper && self.best >= self.high
        {
            // A proven bound has replaced a guess. The parent must know that if the bound tells the
            // length of a win. In any other scale it would stop looking for a line that shows it.
            self.proof.lower |= self.best <= self.low && scale.counts_moves();
            self.proof.upper |= self.best >= self.high && scale.counts_moves();
            self.proof.line = false;
        }
        self.proof.line &= self.proof.upper;
        self.best = self.best.max(self.low).min(self.high);
    }

    /// `value` and `proof` are from the mover's side.
    #[inline(always)]
    pub(super) fn without_line(&self, value: i64, proof: Proof) -> NodeValue {
        let (value, proof) = (seen_by(self.turn, value), proof.seen_by(self.turn));
        NodeValue { value, line: NO_LINE, proof }
    }

    /// A heuristic value from the first player's side, as a scaled value for the mover.
    #[inline(always)]
    pub(super) fn guess(&self, eval: i32, scale: Scale) -> i64 {
        scale.clamp_eval(seen_by(self.turn, scale.of_eval(eval)), self.range, self.turn)
    }
}
