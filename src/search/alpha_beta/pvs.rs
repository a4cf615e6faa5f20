//! Principal variation search (PVS): fail-soft alpha-beta that gives the first move the full window
//! and the other moves a null window. The steps are those of `walk/cutoff.rs`.

use std::mem::replace;
use std::ops::ControlFlow::{self, Break, Continue};

use super::entry::{Bound, Entry, Guess};
use super::history::History;
use super::lines::{NO_LINE, PvTable, RootLine};
use super::node::{NO_HORIZON, NodeValue, PvsNode, SearchWindow};
use super::range::{INFINITY, ValueRange, seen_by};
use super::scale::{MAX_SCALED, Scale};
use crate::game::TwoPlayer;
use crate::parallel::{Fork, Part};
use crate::run::{Halt, Memory, SearchFault};
use crate::walk::{AfterMove, Negamax, Played};

/// What a search is for. That decides which table entries may end a line early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Only a bound outside the window causes a table cutoff, so the line is complete.
    ValueAndLine,
    /// An exact proven value causes a table cutoff too. To walk its line again after each better
    /// move would make a deep game quadratic.
    Value,
    /// The line of this scaled value, if that is the true value. Stored guesses are ignored.
    LineOf(i64),
}

/// One search from the root, such as one iteration of iterative deepening.
#[derive(Clone, Copy)]
pub(super) struct RootSearch<M> {
    pub(super) depth: u32,
    pub(super) scale: Scale,
    pub(super) goal: Goal,
    /// The best move of the search before, which is tried first.
    pub(super) pv_move: M,
    /// Whether the other moves of the root are left out.
    pub(super) is_given_move: bool,
    /// Set by the search: a move that has beaten `pv_move`, and its value in points. It is of use
    /// when the search is stopped.
    pub(super) new_best: Option<(i64, M)>,
}

pub(super) struct Pvs<M> {
    pub(super) root: RootSearch<M>,
    /// Whether null windows are used. With neither a table nor a horizon, re-searches could make a
    /// deep game quadratic.
    scouts: bool,
    has_searched_pv_move: bool,
    pv_table: PvTable<M>,
    pub(super) history: History,
    /// The answer, once the search has finished.
    pub(super) line: Option<RootLine<M>>,
    pub(super) pruned: u64,
    /// The least depth to which a value has been backed up.
    pub(super) shallowest_backup: usize,
}

impl<M: Copy + PartialEq> Pvs<M> {
    pub(super) fn new(
        root: RootSearch<M>,
        scouts: bool,
        history: History,
        memory: &Memory,
    ) -> Self {
        Self {
            root,
            scouts,
            has_searched_pv_move: false,
            pv_table: PvTable::new(memory),
            history,
            line: None,
            pruned: 0,
            shallowest_backup: usize::MAX,
        }
    }

    /// Updates `new_best` after the root move `mv` has got this `value`.
    #[cold]
    fn note_root_move(&mut self, mv: M, value: i64, best: i64, best_move: Option<M>) {
        let RootSearch { pv_move, scale, .. } = self.root;
        self.has_searched_pv_move |= mv == pv_move;
        let best_move = if value > best { Some(mv) } else { best_move };
        self.root.new_best = best_move
            .filter(|&best_move| self.has_searched_pv_move && best_move != pv_move)
            .map(|best_move| (scale.to_points(value.max(best)), best_move));
    }
}

impl<G: TwoPlayer> Negamax<G> for Pvs<G::Move> {
    type Window = SearchWindow;
    type Value = NodeValue;
    type Node = PvsNode<G::Move>;
    type Entry = Entry<G::Move>;

    const REORDERS: bool = true;

    fn root(&mut self, game: &G) -> Self::Node {
        let RootSearch { depth, scale, goal, pv_move, is_given_move, .. } = self.root;
        // The lower bound of the rules holds for the best move. One given move may be worth less,
        // and guesses that were all raised to the bound would leave no best move.
        let range = ValueRange::of(game);
        let low = if depth == NO_HORIZON && !is_given_move { range.low() } else { -INFINITY };
        let (alpha, beta) = match goal {
            Goal::LineOf(value) => (value - 1, value + 1),
            Goal::ValueAndLine | Goal::Value => (-INFINITY, INFINITY),
        };
        let window = SearchWindow { alpha, beta, depth_left: depth };
        let node = PvsNode::new(game.turn(), window, ValueRange::new(low, range.high()), scale);
        PvsNode { best_move: Some(pv_move), ..node }
    }

    fn only_root_move(&self) -> Option<G::Move> {
        self.root.is_given_move.then_some(self.root.pv_move)
    }

    /// Step 1.
    #[inline(always)]
    fn enter(&mut self, game: &G, window: SearchWindow) -> ControlFlow<NodeValue, Self::Node> {
        let scale = self.root.scale;
        if let Some(result) = game.result() {
            let value = scale.of(result);
            return Break(NodeValue { value, line: NO_LINE, is_guess: false, reaches_end: true });
        }
        let turn = game.turn();
        let mut node = PvsNode::new(turn, window.seen_by(turn), ValueRange::of(game), scale);
        if let Some(value) = node.proven_cutoff() {
            self.pruned += 1;
            return Break(value);
        }
        // In the quiescence search the mover may stand pat: keep the static evaluation.
        if window.depth_left == 0 {
            let eval = seen_by(turn, scale.of_eval(game.evaluate()));
            (node.best, node.is_guess) = (scale.clamp_eval(eval, node.range, turn), true);
            if node.is_cutoff() {
                return Break(node.without_line(node.best, true));
            }
        }
        Continue(node)
    }

    /// Step 2.
    #[inline(always)]
    fn is_quiescence(node: &Self::Node) -> bool {
        node.depth_left == 0
    }

    /// Step 3.
    #[inline(always)]
    fn use_entry(&self, node: &mut Self::Node, entry: Self::Entry) -> Option<NodeValue> {
        let ((mut low, mut high), scale) = (entry.proven, self.root.scale);
        if entry.scale == scale {
            node.guesses = entry.guesses;
        } else {
            // An entry from before the winner was known is still true in whole points.
            let range = ValueRange::new(entry.scale.to_points(low), entry.scale.to_points(high));
            (low, high) = scale.bounds(range, node.turn);
        }
        (node.low, node.high) = (node.low.max(low), node.high.min(high));
        node.best_move = entry.best_move;
        node.proven_cutoff().or_else(|| match self.root.goal {
            Goal::ValueAndLine => {
                let guess = node.guesses.cutoff(node.alpha, node.beta, node.depth_left)?;
                Some(node.without_line(guess, true))
            }
            Goal::Value => (node.low == node.high).then(|| node.without_line(node.low, false)),
            Goal::LineOf(_) => None,
        })
    }

    #[inline(always)]
    fn can_order(&self, node: &Self::Node) -> bool {
        node.best_move.is_some() || !self.history.is_empty()
    }

    /// Step 4: the table's best move, then the killer moves, then the others by their history.
    #[inline(always)]
    fn order_moves(&mut self, game: &G, node: &Self::Node, depth: usize, moves: &mut [G::Move]) {
        self.history.sort(game, depth, moves);
        if let Some(index) = moves.iter().position(|&mv| Some(mv) == node.best_move) {
            moves[..=index].rotate_right(1);
        }
    }

    /// Step 5.
    #[inline(always)]
    fn is_cutoff(node: &Self::Node) -> bool {
        node.is_cutoff()
    }

    /// Step 6.
    #[inline(always)]
    fn child_window(&self, node: &Self::Node, points: i32) -> Result<SearchWindow, Halt> {
        let (alpha, beta) = node.narrowed_window();
        let beta = if node.is_scouting { alpha + 1 } else { beta };
        let depth_left =
            node.depth_left - u32::from(node.depth_left != NO_HORIZON && node.depth_left != 0);
        let window = SearchWindow { alpha, beta, depth_left }.seen_by(node.turn);
        // The child counts only the points after this move.
        let gain = self.root.scale.of_move(points);
        let after_move = |end: i64| (end - gain).clamp(-INFINITY, INFINITY);
        Ok(SearchWindow {
            alpha: after_move(window.alpha),
            beta: after_move(window.beta),
            ..window
        })
    }

    /// Step 7.
    #[inline(always)]
    fn back_up(
        &mut self,
        game: &G,
        node: &mut Self::Node,
        Played { mv, points, depth }: Played<G::Move>,
        child: NodeValue,
    ) -> Result<AfterMove, Halt> {
        // 7a. The value of the move, for the mover.
        let (scale, (alpha, beta)) = (self.root.scale, node.narrowed_window());
        let mut value = seen_by(node.turn, scale.of_move(points) + child.value);
        if value.abs() > MAX_SCALED {
            return Err(Halt::Fault(SearchFault::Overflow));
        } else if child.is_guess {
            value = scale.clamp_eval(value, node.range, node.turn);
        }
        self.shallowest_backup = self.shallowest_backup.min(depth);
        if depth == 0 {
            self.note_root_move(mv, value, node.best, node.best_move);
        }

        // 7b. A move that beats its null window has only a lower bound, so it needs a re-search.
        let is_inside_window = alpha < value && value < beta;
        if is_inside_window && node.is_scouting {
            self.pv_table.discard(child.line);
            node.is_scouting = false;
            return Ok(AfterMove::ReSearch);
        }

        // 7c. An exact value starts a new principal variation, and a node that fails high has none.
        if is_inside_window {
            self.pv_table.discard(node.line);
            node.line = self.pv_table.prepend(mv, child.line)?;
        } else {
            self.pv_table.discard(child.line);
            if value >= beta {
                self.pv_table.discard(replace(&mut node.line, NO_LINE));
            }
        }
        if value > node.best {
            (node.best, node.best_move, node.reaches_end) = (value, Some(mv), child.reaches_end);
        }
        // A cutoff depends on this move alone. Any other value depends on all the moves.
        node.is_guess = child.is_guess || node.is_guess && !node.is_cutoff();
        // At the horizon an exact value costs no more than a bound, so a null window saves nothing.
        node.is_scouting = self.scouts && node.depth_left > 1;

        // 7d. A move that causes a cutoff is tried early in other positions.
        if node.is_cutoff()
            && node.depth_left > 0
            && let Some(slot) = game.move_slot(mv)
        {
            self.history.note_cutoff(slot, node.turn, depth, node.depth_left);
        }
        Ok(AfterMove::NextMove)
    }

    #[inline(always)]
    fn has_value(node: &Self::Node) -> bool {
        node.best != -INFINITY
    }

    /// Step 8.
    #[inline(always)]
    fn leave(&mut self, node: &mut Self::Node) -> (NodeValue, Self::Entry) {
        self.pruned += u64::from(node.is_cutoff());
        node.best = node.best.max(node.low).min(node.high);
        let bound = match node.best {
            best if best >= node.beta => Bound::Lower,
            best if best <= node.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        let mut proven = (node.low, node.high);
        match bound {
            _ if node.is_guess => {
                let depth_left = node.depth_left.min(u16::MAX.into()) as u16;
                node.guesses.add(Guess { value: node.best, depth_left, bound });
            }
            Bound::Lower => proven.0 = node.best,
            Bound::Upper => proven.1 = node.best,
            Bound::Exact => proven = (node.best, node.best),
        }
        let PvsNode { turn, best, line, is_guess, reaches_end, guesses, best_move, .. } = *node;
        (
            NodeValue { value: seen_by(turn, best), line, is_guess, reaches_end },
            Entry { proven, guesses, scale: self.root.scale, best_move },
        )
    }

    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt> {
        let PvsNode { best: scaled, is_guess, reaches_end, .. } = *root;
        let moves = match root.line {
            NO_LINE => root.best_move.into_iter().collect(),
            line => self.pv_table.to_vec(line)?,
        };
        let value = self.root.scale.to_points(scaled);
        self.line = Some(RootLine { value, scaled, is_guess, reaches_end, moves });
        Ok(())
    }

    fn has_horizon(&self) -> bool {
        self.root.depth != NO_HORIZON
    }
}

impl<M: Copy + PartialEq> Fork for Pvs<M> {
    fn fork(&mut self) -> Self {
        let root = RootSearch { new_best: None, ..self.root };
        Self::new(root, self.scouts, self.history.clone(), self.pv_table.memory())
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.line = self.line.take().or(other.line);
        self.root.new_best = self.root.new_best.or(other.root.new_best);
        Ok(())
    }
}
