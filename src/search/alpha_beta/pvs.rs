//! Principal variation search (PVS): fail-soft alpha-beta that gives the first move the full window
//! and the other moves a null window. The steps are those of `walk/cutoff.rs`.

use std::hash::Hash;
use std::marker::PhantomData;
use std::mem::replace;
use std::ops::ControlFlow::{self, Break, Continue};

use super::entry::Entry;
use super::history::History;
use super::lines::{PvTable, RootLine};
use super::node::{NO_HORIZON, NO_LINE, NodeValue, Proof, PvsNode, SearchWindow, Stage};
use super::plan::{Goal, Plan, RootSearch};
use super::range::{INFINITY, ValueRange, seen_by};
use super::repetition::Path;
use super::scale::MAX_SCALED;
use super::selective::NULL_MOVE_DEPTH;
use crate::game::TwoPlayer;
use crate::parallel::{Fork, Part};
use crate::run::{Halt, Memory, SearchFault};
use crate::table::KeySource;
use crate::walk::{AfterMove, Negamax, Played};

/// `N` is the source of the keys `K` by which a repetition is found.
pub(super) struct Pvs<M, N, K> {
    plan: Plan,
    pv_move: M,
    has_searched_pv_move: bool,
    /// Whether the game has no noisy moves. If it has some, a low evaluation may be the middle of
    /// an exchange, and is no reason to give a position up.
    is_eval_quiet: bool,
    pub(super) new_best: Option<(i64, M)>,
    path: Path<K>,
    keys: PhantomData<N>,
    pv_table: PvTable<M>,
    pub(super) history: History,
    /// The answer, once the search has finished.
    pub(super) line: Option<RootLine<M>>,
    pub(super) pruned: u64,
    /// The cutoffs by a move that was not the first of its position.
    pub(super) late_cutoffs: u64,
    /// The least depth to which a value has been backed up.
    pub(super) shallowest_backup: usize,
}

impl<M: Copy + PartialEq, N, K: Eq + Hash> Pvs<M, N, K> {
    pub(super) fn new(root: &RootSearch<M, K>, history: History, memory: &Memory) -> Self {
        let is_selective = root.plan.is_selective && root.plan.is_heuristic();
        Self {
            plan: Plan { is_selective, ..root.plan },
            pv_move: root.pv_move,
            has_searched_pv_move: false,
            is_eval_quiet: false,
            new_best: None,
            path: Path::new(&root.played),
            keys: PhantomData,
            pv_table: PvTable::new(memory),
            history,
            line: None,
            pruned: 0,
            late_cutoffs: 0,
            shallowest_backup: usize::MAX,
        }
    }

    /// Whether the way to this position makes it a draw. That is only a guess, because another way
    /// to the same position may not (the graph history interaction).
    #[inline(always)]
    fn is_drawn_on_path<G: TwoPlayer>(&mut self, game: &G, depth: usize) -> bool
    where
        N: KeySource<G, Key = K>,
    {
        self.plan.is_heuristic()
            && (game.repetition_draws()
                && N::key(game).is_some_and(|key| self.path.enter(key, depth))
                || game.is_drawn_by_history())
    }

    /// Updates `new_best` after the root move `mv` has got this `value`.
    #[cold]
    fn note_root_move(&mut self, mv: M, value: i64, best: i64, best_move: Option<M>) {
        let (pv_move, scale) = (self.pv_move, self.plan.scale);
        self.has_searched_pv_move |= mv == pv_move;
        let best_move = if value > best.max(self.plan.window.0) { Some(mv) } else { best_move };
        self.new_best = best_move
            .filter(|&best_move| self.has_searched_pv_move && best_move != pv_move)
            .map(|best_move| (scale.to_points(value.max(best)), best_move));
    }
}

impl<G: TwoPlayer, N: KeySource<G>> Negamax<G> for Pvs<G::Move, N, N::Key> {
    type Window = SearchWindow;
    type Value = NodeValue;
    type Node = PvsNode<G::Move>;
    type Entry = Entry<G::Move>;

    const REORDERS: bool = true;

    fn root(&mut self, game: &G) -> Self::Node {
        let Plan { depth, scale, window: (alpha, beta), is_given_move, is_selective, .. } =
            self.plan;
        // The root is searched even if it repeats. This call only puts it on the path.
        self.is_drawn_on_path(game, 0);
        // The lower bound of the rules holds for the best move. One given move may be worth less,
        // and guesses that were all raised to the bound would leave no best move.
        let range = ValueRange::of(game);
        let low = if depth == NO_HORIZON && !is_given_move { range.low() } else { -INFINITY };
        let window = SearchWindow { alpha, beta, depth_left: depth, reduction: 0 };
        let node = PvsNode::new(game.turn(), window, ValueRange::new(low, range.high()), scale);
        let is_forcing = is_selective && game.is_forcing();
        self.is_eval_quiet = is_selective && game.noisy_moves().is_none();
        PvsNode { best_move: Some(self.pv_move), is_forcing, ..node }
    }

    fn only_root_move(&self) -> Option<G::Move> {
        self.plan.is_given_move.then_some(self.pv_move)
    }

    /// Step 1.
    #[inline(always)]
    fn enter(
        &mut self,
        game: &G,
        window: SearchWindow,
        depth: usize,
    ) -> ControlFlow<NodeValue, Self::Node> {
        let scale = self.plan.scale;
        if let Some(result) = game.result() {
            return Break(NodeValue {
                value: scale.of(result),
                line: NO_LINE,
                proof: Proof::WHOLE,
            });
        }
        let turn = game.turn();
        let mut node = PvsNode::new(turn, window.seen_by(turn), ValueRange::of(game), scale);
        if let Some(value) = node.proven_cutoff() {
            self.pruned += 1;
            return Break(value);
        }
        if self.is_drawn_on_path(game, depth) {
            return Break(node.without_line(node.guess(0, scale), Proof::NONE));
        }
        // Extensions end at twice the depth of the iteration, because threats may never end.
        node.is_forcing = self.plan.is_selective && game.is_forcing();
        if !node.is_forcing {
            node.depth_left -= window.reduction;
        } else if depth <= 2 * self.plan.depth as usize {
            node.depth_left += 1;
        }
        // In the quiescence search the mover may stand pat: keep the static evaluation.
        if node.depth_left == 0 {
            (node.best, node.proof) = (node.guess(game.evaluate(), scale), Proof::NONE);
            if node.is_cutoff() {
                return Break(node.without_line(node.best, Proof::NONE));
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
        node.read_entry(entry, self.plan.scale);
        node.proven_cutoff().or_else(|| match self.plan.goal {
            Goal::ValueAndLine => {
                let guess = node.guesses.cutoff(node.alpha, node.beta, node.depth_left)?;
                Some(node.without_line(guess, Proof::NONE))
            }
            Goal::Value => (node.low == node.high)
                .then(|| node.without_line(node.low, Proof { line: false, ..Proof::WHOLE })),
            Goal::ProvenLine => None,
        })
    }

    /// Step 4: futility pruning, and then null-move pruning. Both are only for a null window, and
    /// not for one that asks about the length of a finished game.
    #[inline(always)]
    fn prune(
        &mut self,
        game: &G,
        node: &mut Self::Node,
    ) -> ControlFlow<NodeValue, Option<G::Move>> {
        let scale = self.plan.scale;
        if !self.plan.is_selective
            || node.is_forcing
            || node.alpha != node.beta - 1
            || node.alpha != scale.clamp_eval(node.alpha, node.range, node.turn)
        {
            return Continue(None);
        }
        let eval = node.guess(game.evaluate(), scale);
        if eval >= node.beta || self.is_eval_quiet {
            node.eval_gap = (eval - node.alpha) as f32 - 0.5;
            if self.history.margins.is_futile(node.eval_gap, node.depth_left) {
                self.pruned += 1;
                return Break(node.without_line(eval, Proof::NONE));
            }
        }
        let may_pass = eval >= node.beta && node.depth_left >= NULL_MOVE_DEPTH;
        let null_move = may_pass.then(|| game.null_move()).flatten();
        if null_move.is_some() {
            node.stage = Stage::NullMove;
        }
        Continue(null_move)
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
    fn child_window(
        &self,
        game: &G,
        node: &mut Self::Node,
        mv: G::Move,
    ) -> Result<(i32, SearchWindow), Halt> {
        // Where a game gives slots, the moves without one are its best, such as captures.
        if node.stage == Stage::Reduced && !self.history.is_empty() && game.move_slot(mv).is_none()
        {
            node.stage = Stage::Scout;
        }
        let window = node.next_window();
        // The child counts only the points after this move.
        let points = if node.stage == Stage::NullMove { 0 } else { game.points(mv) };
        let gain = self.plan.scale.of_move(points);
        let after_move = |end: i64| (end - gain).clamp(-INFINITY, INFINITY);
        let (alpha, beta) = (after_move(window.alpha), after_move(window.beta));
        Ok((points, SearchWindow { alpha, beta, ..window }))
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
        if node.stage == Stage::NullMove {
            self.pv_table.discard(child.line);
            node.back_up_null_move(self.plan.scale.of_move(0) + child.value, self.plan.scale);
            return Ok(AfterMove::NextMove);
        }

        // 7a. The value of the move, for the mover.
        let (scale, (alpha, beta)) = (self.plan.scale, node.narrowed_window());
        let mut value = seen_by(node.turn, scale.of_move(points) + child.value);
        let proof = child.proof.seen_by(node.turn);
        if value.abs() > MAX_SCALED {
            return Err(Halt::Fault(SearchFault::Overflow));
        } else if proof == Proof::NONE {
            value = scale.clamp_eval(value, node.range, node.turn);
        }
        self.shallowest_backup = self.shallowest_backup.min(depth);

        // 7b. A move that beats a reduced search or a null window needs a re-search.
        if node.stage == Stage::Reduced && value > alpha && !proof.lower {
            self.pv_table.discard(child.line);
            node.stage = Stage::Scout;
            return Ok(AfterMove::ReSearch);
        } else if depth == 0 {
            self.note_root_move(mv, value, node.best, node.best_move);
        }
        let is_inside_window = alpha < value && value < beta;
        if is_inside_window && node.stage != Stage::FullWindow {
            self.pv_table.discard(child.line);
            node.stage = Stage::FullWindow;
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
        node.proof.upper &= proof.upper;
        if value > node.best {
            node.best = value;
            node.proof.lower = proof.lower;
            node.proof.line = proof.line;
            // Upper bounds do not show which move is best, so they leave the table's move.
            if value > alpha || node.best_move.is_none() {
                node.best_move = Some(mv);
            }
        }

        // 7d. Later moves get a null window. At the horizon that would save nothing. With neither
        // a table nor a horizon, the re-searches could make a deep game quadratic.
        node.searched = node.searched.saturating_add(1);
        node.stage = if node.depth_left <= 1 || !N::TRANSPOSES && node.depth_left == NO_HORIZON {
            Stage::FullWindow
        } else if self.plan.is_selective && !node.is_forcing {
            Stage::Reduced
        } else {
            Stage::Scout
        };

        // 7e. A move that causes a cutoff is tried early in other positions.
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
        if node.is_cutoff() {
            self.pruned += 1;
            self.late_cutoffs += u64::from(node.searched > 1);
        }
        if node.eval_gap != 0.0 && (node.eval_gap > 0.0) != node.is_cutoff() {
            self.history.margins.note_error(node.eval_gap, node.depth_left);
        }
        node.settle(self.plan.scale);
        let value = NodeValue { line: node.line, ..node.without_line(node.best, node.proof) };
        (value, node.to_entry(self.plan.scale))
    }

    fn finish(&mut self, root: &Self::Node) -> Result<(), Halt> {
        let PvsNode { best: scaled, mut proof, alpha, beta, .. } = *root;
        proof.line &= alpha < scaled && scaled < beta;
        let moves = match root.line {
            NO_LINE => root.best_move.into_iter().collect(),
            line => self.pv_table.to_vec(line)?,
        };
        let value = self.plan.scale.to_points(scaled);
        self.line = Some(RootLine { value, scaled, proof, moves });
        Ok(())
    }

    fn has_horizon(&self) -> bool {
        self.plan.depth != NO_HORIZON
    }
}

impl<M: Copy + PartialEq, N, K: Eq + Hash> Fork for Pvs<M, N, K> {
    fn fork(&mut self) -> Self {
        let root = RootSearch::new(self.plan, self.pv_move, &self.path.played);
        Self::new(&root, self.history.clone(), self.pv_table.memory())
    }

    fn join(&mut self, other: Self, _: Part) -> Result<(), Halt> {
        self.pruned += other.pruned;
        self.late_cutoffs += other.late_cutoffs;
        self.line = self.line.take().or(other.line);
        self.new_best = self.new_best.or(other.new_best);
        Ok(())
    }
}
