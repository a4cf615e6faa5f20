//! The searched tree, as Graphviz DOT.

mod dot;
mod recorder;
mod values;

pub use recorder::Recorder;

use std::fmt::Debug;

use super::Answer;
use super::view::View;
use crate::game::{GameState, GeneralGame};
use crate::run::mode::General;
use crate::run::{Error, Status};
use crate::search::Search;
use recorder::{Log, ViewFn};
use values::Values;

/// Runs a search on one thread, and returns what it visited, to print as Graphviz DOT. For a game
/// with chance or many players, use [`general_tree`]. For a puzzle from closures, add
/// [`state_labels`](Tree::state_labels).
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{Dfs, tree};
///
/// let tree = tree(&Stairs { left: 5 }, Dfs::new().memoized())?;
/// let dot = tree.labels(|stairs| format!("{} left", stairs.left)).to_string();
/// assert!(dot.starts_with("digraph") && dot.contains("5 left"));
/// # Ok::<(), gametree::Error>(())
/// ```
///
/// # Errors
///
/// The search's error.
#[doc(alias = "graphviz", alias = "dot")]
pub fn tree<G, S>(game: &G, search: S) -> Result<Tree<G>, Error>
where
    G: GameState + Clone,
    S: Search<Recorder<G>, Answer: Answer<G::Move>>,
{
    record(game, search, None)
}

/// [`tree`] for a [`GeneralGame`]. Chance positions are ellipses, and their edges show the odds.
///
/// ```
#[doc = include_str!("../../doc_games/dice.txt")]
/// use gametree::{Expectimax, general_tree};
///
/// let tree = general_tree(&Dice { rolls: 1, face: 4 }, Expectimax::new())?;
/// assert!(tree.to_string().contains("Face(6) (1/6)"));
/// # Ok::<(), gametree::Error>(())
/// ```
///
/// # Errors
///
/// The search's error.
pub fn general_tree<G, S>(game: &G, search: S) -> Result<Tree<G>, Error>
where
    G: GeneralGame + Clone,
    S: Search<Recorder<G, General>, Answer: Answer<G::Move>>,
{
    record(game, search, Some(View::of_general))
}

fn record<G: GameState + Clone, K>(
    game: &G,
    mut search: impl Search<Recorder<G, K>, Answer: Answer<G::Move>>,
    general_view: Option<ViewFn<G>>,
) -> Result<Tree<G>, Error> {
    let mut recorder = Recorder::new(game.clone());
    let report = search.search(&mut recorder)?;
    let (start, mut log, two_player_view) = recorder.finish();
    let mut best = vec![0];
    for &mv in report.answer.line() {
        best.push(log.child(best[best.len() - 1], mv));
    }
    let (status, max_nodes) = (report.status, 60);
    let proven_line = if status == Status::Proven { &best[..] } else { &[] };
    let values = two_player_view.map(|view| Values::new(start.clone(), &log, view, proven_line));
    Ok(Tree {
        start,
        log,
        best,
        status,
        max_nodes,
        view: general_view.or(two_player_view),
        values,
        label: None,
        move_name: |_, mv| format!("{mv:?}"),
    })
}

/// A searched tree. `Display` writes it as Graphviz DOT.
///
/// A node shows the score so far, and has a double border where a play may stop. The best line is
/// bold, pruned moves are dashed, and a move that the table answered leads to the node that was
/// searched in its place. `L` is the function that labels the nodes.
///
/// In a two-player game a node shows the player to move, and how many moves a cutoff has pruned.
/// It also shows what the searched positions prove, such as `value = 1` or `value ≥ 0`. A line such
/// as `guess ≤ 3` rests on `evaluate` or on a repetition, and proves nothing. Both are from the
/// first player's side, and include the points so far.
#[derive(Debug)]
#[must_use]
pub struct Tree<G: GameState, L = fn(&G) -> String> {
    start: G,
    log: Log<G::Move>,
    /// The indices in `log` of the visits on the best line.
    best: Vec<usize>,
    status: Status,
    max_nodes: usize,
    /// It is `None` for a puzzle.
    view: Option<ViewFn<G>>,
    /// Only a two-player game has them.
    values: Option<Values>,
    label: Option<L>,
    move_name: fn(&G, G::Move) -> String,
}

impl<G: GameState, L> Tree<G, L> {
    /// Whether the search was finished or stopped.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// Draws at most this many nodes, 60 by default: the best line, then those nearest the start.
    pub fn max_nodes(mut self, max_nodes: usize) -> Self {
        self.max_nodes = max_nodes.max(1);
        self
    }

    /// Writes this text, which may have several lines, into each node.
    pub fn labels(self, label: fn(&G) -> String) -> Tree<G> {
        self.labels_with(label)
    }

    /// Like [`labels`](Self::labels), for a closure that borrows or owns something.
    ///
    /// ```
    /// use gametree::{AStar, fewest_moves, tree};
    ///
    /// let towns = ["Ayr", "Bath", "Cork"];
    /// let trip = fewest_moves(0, |&town| [(town + 1) % 3], |&town| town == 2);
    /// let tree = tree(&trip, AStar::new())?.labels_with(|trip| towns[*trip.state()].into());
    /// assert!(tree.to_string().contains("Bath"));
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "node label")]
    pub fn labels_with<F: Fn(&G) -> String>(self, label: F) -> Tree<G, F> {
        let Self { start, log, best, status, max_nodes, view, values, move_name, .. } = self;
        Tree { start, log, best, status, max_nodes, view, values, label: Some(label), move_name }
    }

    /// Writes the `Debug` text of the state into each node. A puzzle from closures needs this or
    /// other labels, because its moves are only indices.
    ///
    /// ```
    /// use gametree::{AStar, fewest_moves, tree};
    ///
    /// let walk = fewest_moves((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)], |&at| at == (1, 1));
    /// assert!(tree(&walk, AStar::new())?.state_labels().to_string().contains("(0, 1)"));
    /// # Ok::<(), gametree::Error>(())
    /// ```
    pub fn state_labels(self) -> Tree<G>
    where
        G: Debug,
    {
        self.labels(|game| format!("{game:?}"))
    }

    /// Names a move, given the position before it. The default is the move's `Debug` text.
    pub fn move_names(mut self, move_name: fn(&G, G::Move) -> String) -> Self {
        self.move_name = move_name;
        self
    }
}
