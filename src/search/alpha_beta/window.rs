//! One pass of principal variation search, which is fail-soft alpha-beta, up to a horizon.

use std::mem::replace;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Outcome;
use super::entry::{Bound, Entry, Guess};
use super::lines::{EMPTY, Lines};
use super::node::{Node, Reply, window_for};
use super::ordering::History;
use super::range::{INFINITY, Range, seen_by};
use super::scale::{LARGEST, Scale};
use crate::game::TwoPlayer;
use crate::parallel::{Fork, Part};
use crate::run::{Halt, Memory, SearchFault};
use crate::walk::{Minimax, Played};

/// The moves left where there is no horizon.
pub(super) const NO_HORIZON: u32 = u32::MAX >> 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    ValueAndLine,
    /// Exact entries may answer, and cut the line short. Walking it again after each better move
    /// would make a deep game quadratic.
    Value,
    /// The line of this scaled value, if it is the true one. No stored guess answers.
    LineOf(i64),
}

/// What a pass is to find out.
#[derive(Clone, Copy)]
pub(super) struct Task<M> {
    pub(super) horizon: u32,
    pub(super) scale: Scale,
    pub(super) goal: Goal,
    /// The move to try first at the root, and whether it is the only one to try.
    pub(super) favourite: M,
    pub(super) is_only: bool,
}

/// A window from the first player's side, and the moves left to the horizon.
#[derive(Clone, Copy)]
pub(super) struct Question {
    window: (i64, i64),
    left: u32,
}

pub(super) struct Window<M> {
    task: Task<M>,
    /// Whether moves are scouted. Without a table or a horizon, searching twice can be quadratic.
    scouts: bool,
    /// The root's value and line. If the pass is stopped, a move that has beaten the favourite.
    pub(super) outcome: Option<Outcome<M>>,
    has_searched_favourite: bool,
    is_finished: bool,
    pub(super) history: History,
    pub(super) pruned: u64,
    pub(super) shallowest_reply: usize,
    pub(super) lines: Lines<M>,
}

impl<M: Copy + PartialEq> Window<M> {
    pub(super) fn new(task: Task<M>, transposes: bool, history: History, memory: &Memory) -> Self {
        Self {
            task,
            scouts: transposes || task.horizon != NO_HORIZON,
            outcome: None,
            has_searched_favourite: false,
            is_finished: false,
            history,
            pruned: 0,
            shallowest_reply: usize::MAX,
            lines: Lines::new(memory),
        }
    }

    /// Hears of the best move of the root so far, after `searched`.
    #[cold]
    fn note_leader(&mut self, searched: M, leader: Option<M>, scaled: i64) {
        self.has_searched_favourite |= searched == self.task.favourite;
        let upset = leader.filter(|&mv| self.has_searched_favourite && mv != self.task.favourite);
        let value = self.task.scale.round(scaled);
        self.outcome =
            upset.map(|mv| Outcome { value, scaled, guessed: true, ends: false, moves: vec![mv] });
    }
}

impl<G: TwoPlayer> Minimax<G> for Window<G::Move> {
    type Question = Question;
    type Value = Reply;
    type Node = Node<G::Move>;
    type Entry = Entry<G::Move>;

    const ORDERS: bool = true;

    /// The root has no floor, so that it always has a best move, and one move may be worth less.
    fn root(&mut self, game: &G) -> Self::Node {
        let (Task { horizon, scale, goal, favourite, is_only }, range) =
            (self.task, Range::of(game));
        let floor = if horizon == NO_HORIZON && !is_only { range.low() } else { -INFINITY };
        let range = Range::new(floor, range.high());
        let window = if let Goal::LineOf(value) = goal {
            (value - 1, value + 1)
        } else {
            (-INFINITY, INFINITY)
        };
        let root = Node::new(game.turn(), window, horizon, range, scale);
        Node { best_move: Some(favourite), ..root }
    }

    fn only_move(&self) -> Option<G::Move> {
        self.task.is_only.then_some(self.task.favourite)
    }

    #[inline(always)]
    fn question(&self, node: &Self::Node, points: i32) -> Question {
        let (alpha, beta) = node.window();
        let (alpha, beta) =
            window_for(node.turn, (alpha, if node.scouts { alpha + 1 } else { beta }));
        let step = self.task.scale.step(points);
        let after = |end: i64| (end - step).clamp(-INFINITY, INFINITY);
        let left = node.left - u32::from(node.left != NO_HORIZON && node.left != 0);
        Question { window: (after(alpha), after(beta)), left }
    }

    #[inline(always)]
    fn open(
        &mut self,
        game: &G,
        Question { window, left }: Question,
    ) -> ControlFlow<Reply, Self::Node> {
        let scale = self.task.scale;
        if let Some(result) = game.result() {
            return Break(Reply {
                value: scale.of(result),
                line: EMPTY,
                guessed: false,
                ends: true,
            });
        }
        let turn = game.turn();
        let mut node = Node::new(turn, window_for(turn, window), left, Range::of(game), scale);
        if let Some(reply) = node.proof() {
            self.pruned += 1;
            return Break(reply);
        }
        if left == 0 {
            let guess = node.tame(seen_by(turn, scale.guess(game.evaluate())), scale);
            (node.best, node.guessed) = (guess, true);
            if node.is_cut() {
                return Break(node.bare(guess, true));
            }
        }
        Continue(node)
    }

    #[inline(always)]
    fn is_past_horizon(node: &Self::Node) -> bool {
        node.left == 0
    }

    #[inline(always)]
    fn recall(&self, node: &mut Self::Node, entry: Self::Entry) -> Option<Reply> {
        let (mut proven, scale) = (entry.proven, self.task.scale);
        if entry.scale == scale {
            node.guesses = entry.guesses;
        } else {
            let range = Range::new(entry.scale.round(proven.0), entry.scale.round(proven.1));
            proven = scale.bounds(range, node.turn);
        }
        (node.low, node.high) = (node.low.max(proven.0), node.high.min(proven.1));
        node.best_move = entry.best_move;
        node.proof().or_else(|| match self.task.goal {
            Goal::ValueAndLine => {
                Some(node.bare(node.guesses.answer((node.alpha, node.beta), node.left)?, true))
            }
            Goal::Value => (node.low == node.high).then(|| node.bare(node.low, false)),
            Goal::LineOf(_) => None,
        })
    }

    #[inline(always)]
    fn has_hints(&self, node: &Self::Node) -> bool {
        node.best_move.is_some() || !self.history.is_empty()
    }

    #[inline(always)]
    fn order(&mut self, game: &G, node: &Self::Node, depth: usize, moves: &mut [G::Move]) {
        self.history.sort(game, depth, moves);
        if let Some(place) = moves.iter().position(|&mv| Some(mv) == node.best_move) {
            moves[..=place].rotate_right(1);
        }
    }

    #[inline(always)]
    fn combine(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        Played { mv, points, depth }: Played<G::Move>,
        reply: Reply,
    ) -> Result<bool, Halt> {
        self.shallowest_reply = self.shallowest_reply.min(depth);
        let (scale, (alpha, beta)) = (self.task.scale, node.window());
        let mut value = seen_by(node.turn, scale.step(points) + reply.value);
        if value.abs() > LARGEST {
            return Err(Halt::Fault(SearchFault::Overflow));
        } else if reply.guessed {
            value = node.tame(value, scale);
        }
        if depth == 0 {
            let leader = if value > node.best { Some(mv) } else { node.best_move };
            self.note_leader(mv, leader, value.max(node.best));
        }
        let is_exact = alpha < value && value < beta;
        if is_exact && !node.scouts {
            self.lines.discard(node.line);
            node.line = self.lines.prepend(mv, reply.line)?;
        } else {
            self.lines.discard(reply.line);
            if is_exact {
                node.scouts = false;
                return Ok(true);
            } else if value >= beta {
                self.lines.discard(replace(&mut node.line, EMPTY));
            }
        }
        if value > node.best {
            (node.best, node.best_move, node.ends) = (value, Some(mv), reply.ends);
        }
        // A cutoff rests on its one move. Any other value rests on them all.
        node.guessed = reply.guessed || node.guessed && !node.is_cut();
        // A move to the horizon gets its value at no more cost than a bound.
        node.scouts = self.scouts && node.left > 1;
        if node.is_cut()
            && node.left > 0
            && let Some(slot) = game.move_slot(mv)
        {
            self.history.note_cut(slot, node.turn, depth, node.left);
        }
        Ok(false)
    }

    #[inline(always)]
    fn has_value(node: &Self::Node) -> bool {
        node.best != -INFINITY
    }

    #[inline(always)]
    fn is_cut(node: &Self::Node) -> bool {
        node.is_cut()
    }

    #[inline(always)]
    fn close(&mut self, node: &mut Self::Node) -> (Reply, Self::Entry) {
        self.pruned += u64::from(node.is_cut());
        node.best = node.best.max(node.low).min(node.high);
        let bound = match node.best {
            best if best >= node.beta => Bound::AtLeast,
            best if best <= node.alpha => Bound::AtMost,
            _ => Bound::Exactly,
        };
        let mut proven = (node.low, node.high);
        match bound {
            _ if node.guessed => {
                let left = node.left.min(u16::MAX.into()) as u16;
                node.guesses.add(Guess { value: node.best, left, bound });
            }
            Bound::AtLeast => proven.0 = node.best,
            Bound::AtMost => proven.1 = node.best,
            Bound::Exactly => proven = (node.best, node.best),
        }
        (
            Reply { line: node.line, ends: node.ends, ..node.bare(node.best, node.guessed) },
            Entry {
                proven,
                guesses: node.guesses,
                scale: self.task.scale,
                best_move: node.best_move,
            },
        )
    }

    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt> {
        let moves = match root.line {
            EMPTY => root.best_move.into_iter().collect(),
            line => self.lines.to_vec(line)?,
        };
        let value = self.task.scale.round(root.best);
        self.outcome = Some(Outcome {
            value,
            scaled: root.best,
            guessed: root.guessed,
            ends: root.ends,
            moves,
        });
        self.is_finished = true;
        Ok(())
    }

    fn is_trapped(&self) -> bool {
        self.task.horizon == NO_HORIZON
    }
}

impl<M: Copy + PartialEq> Fork for Window<M> {
    fn fork(&mut self) -> Self {
        Self::new(self.task, self.scouts, self.history.clone(), &self.lines.memory)
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        if !self.is_finished && (other.is_finished || self.outcome.is_none()) {
            (self.outcome, self.is_finished) = (other.outcome, other.is_finished);
        }
        other.lines.free();
        Ok(())
    }
}
