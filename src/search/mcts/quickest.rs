//! The search for the quickest win, after the tree has proven a win.
//!
//! The tree keeps the first proof that it finds, which may be a detour. Each later search may find
//! another detour, so a player who follows them can go round for ever. Iterative deepening finds
//! the true distance to the end, which falls with each move.

use std::ops::ControlFlow::{self, Break, Continue};

use super::tree::{ROOT, SearchTree, TreeOf};
use crate::game::{GeneralGame, Parts, Payoff};
use crate::parallel::Sampler;
use crate::run::{ChargedVec, Halt, PayoffBounds};
use crate::walk::{Mover, Playout, turns};

/// The deepest iteration. The search recurses, so this also bounds its use of the call stack.
const MAX_DEPTH: u8 = 64;
/// The search may use as many nodes as the proof did, or this many if that is more.
const LEAST_NODES: u64 = 1 << 18;

/// The player who wants a game of this value to end: the only player, or the opponent whom the
/// value favours. With a number for each player, a tie must go to the first move instead.
pub(super) fn winner<P: Payoff>(value: P) -> Option<usize> {
    let is_winner = |&player: &usize| P::PLAYERS == 1 || value.seen_by(player) > 0.0;
    (0..P::PLAYERS).filter(|_| P::IS_SCALAR).find(is_winner)
}

/// A win for either side that the tree has proven.
#[derive(Clone, Copy)]
pub(super) struct Win {
    /// The player at the root, and the least that this player gets.
    player: usize,
    least: f64,
    winner: usize,
    /// The least that the winner gets.
    target: f64,
}

impl Win {
    /// Without a payoff range the value is seldom proven, so any win of the mover counts then.
    #[inline]
    pub(super) fn of<M: Copy, P: Payoff>(tree: &SearchTree<M, P>) -> Option<Self> {
        let Mover::Player(player) = tree.root_mover else { return None };
        let bounds = tree.nodes[ROOT].bounds;
        let (least, most) = bounds.seen_by(player);
        let winner = match bounds.value() {
            Some(value) => winner(value)?,
            None if P::IS_SCALAR && P::PLAYERS == 2 && least > 0.0 && most.is_infinite() => player,
            None => return None,
        };
        Some(Self { player, least, winner, target: bounds.seen_by(winner).0 })
    }
}

/// In a proven loss, the index of the slowest move that may lose by no more than the value, but is
/// not yet proven to. Only such a proof lets the move be played.
pub(super) fn unproven_defence<M: Copy, P: Payoff>(tree: &SearchTree<M, P>) -> Option<usize> {
    let loss = Win::of(tree).filter(|win| win.player != win.winner)?;
    let is_unproven = |&child: &usize| {
        let (least, most) = tree.nodes[child].bounds.seen_by(loss.player);
        least < loss.least && loss.least <= most
    };
    let unproven = tree.nodes[ROOT].children().filter(is_unproven);
    unproven.max_by_key(|&child| tree.nodes[child].distance_to(loss.winner, loss.target))
}

/// Lowers the distances of the root's moves, until the quickest win or the slowest loss is known.
/// It uses no more nodes than the simulations that are left would.
#[cold]
pub(super) fn find_quickest<G: GeneralGame>(
    tree: &mut TreeOf<G>,
    Sampler { playout, stats, quota, .. }: &mut Sampler<G>,
    game: &mut G,
) -> Result<(), Halt> {
    let Some(Win { player, least, winner, target }) = Win::of(tree) else { return Ok(()) };
    let nodes = playout.limiter.nodes();
    let nodes_left = nodes.div_ceil(stats.simulations).saturating_mul(*quota - stats.simulations);
    let mut search = WinSearch {
        winner,
        nodes_left: nodes_left.min(nodes.max(LEAST_NODES)),
        has_met_horizon: true,
        moves: ChargedVec::new(playout.memory),
        playout,
    };
    // A win that the search finds is a proof. A loss must be proven to be no worse than the value.
    let is_candidate = |&child: &usize| {
        let (sure, possible) = tree.nodes[child].bounds.seen_by(player);
        least <= if player == winner { possible } else { sure }
    };
    let mut candidates: Vec<_> = tree.nodes[ROOT].children().filter(is_candidate).collect();
    for depth in 0..MAX_DEPTH {
        let may_find_more = std::mem::take(&mut search.has_met_horizon) && search.nodes_left > 0;
        if candidates.len() <= 1 || !may_find_more {
            break;
        }
        for &child in &candidates {
            let node = &mut tree.nodes[child];
            if node.distance_to(winner, target) > depth {
                let wins = search.wins_after(game, node.mv, target, depth);
                search.playout.take_back(game);
                if !wins? {
                    continue;
                }
                node.bounds = node.bounds.with_least(winner, target);
                node.distances[winner] = depth;
            }
            if player == winner {
                return tree.tighten_root();
            }
        }
        candidates.retain(|&child| tree.nodes[child].distance_to(winner, target) > depth);
    }
    Ok(())
}

/// A depth-limited AND/OR search: whether `winner` can end the game with at least some payoff.
struct WinSearch<'p, 'w, G: GeneralGame> {
    winner: usize,
    /// Once no node is left, each position counts as not won, which ends the search soon.
    nodes_left: u64,
    /// Whether the depth has cut off a line, so that a deeper search may find more.
    has_met_horizon: bool,
    /// The moves of all positions of the current line.
    moves: ChargedVec<(G::Move, f64)>,
    playout: &'p mut Playout<'w, G>,
}

impl<G: GeneralGame> WinSearch<'_, '_, G> {
    /// Whether the winner gets `target` within `depth` moves after `mv`, which stays applied.
    fn wins_after(
        &mut self,
        game: &mut G,
        mv: G::Move,
        target: f64,
        depth: u8,
    ) -> Result<bool, Halt> {
        let first = self.moves.len();
        let (mover, target) = match self.enter(game, mv, target, depth)? {
            Break(wins) => return Ok(wins),
            Continue(open) => open,
        };
        // The winner needs one move that wins. Anyone else needs one move that does not.
        let (is_winner, mut has_found) = (mover == Mover::Player(self.winner), false);
        for index in first..self.moves.len() {
            has_found = self.wins_after(game, self.moves[index].0, target, depth - 1)? == is_winner;
            self.take_back(game);
            if has_found {
                break;
            }
        }
        self.moves.truncate(first);
        Ok(has_found == is_winner)
    }

    /// Applies `mv`, and breaks with the answer if it is clear. Otherwise it lists the moves, and
    /// gives the mover and the rest of the target. It is not inlined, to keep large states and
    /// lists out of the recursion's frames.
    #[inline(never)]
    fn enter(
        &mut self,
        game: &mut G,
        mv: G::Move,
        target: f64,
        depth: u8,
    ) -> Result<ControlFlow<bool, (Mover, f64)>, Halt> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        let target = target - turns::reward(game, mv)?.seen_by(self.winner);
        self.playout.play(game, mv)?;
        let mover = match turns::mover(game)? {
            Break(payoff) => return Ok(Break(payoff.seen_by(self.winner) >= target)),
            Continue(mover) => mover,
        };
        let most = PayoffBounds::<G::Payoff>::within(&game.payoff_range()).seen_by(self.winner).1;
        let is_hopeless = most < target || game.has_draw_by_history() || self.nodes_left == 0;
        if is_hopeless || depth == 0 {
            self.has_met_horizon |= !is_hopeless;
            return Ok(Break(false));
        }
        turns::list_edges(game, mover, &mut self.moves, self.playout.limiter, |_| Ok(1.0))?;
        Ok(Continue((mover, target)))
    }

    #[inline(never)]
    fn take_back(&mut self, game: &mut G) {
        self.playout.take_back_last(game);
    }
}
