//! A planned search, as a drawing of its tree.

use super::args::Args;
use super::found::AnyAnswer;
use super::plan::Plan;
use super::playable::Playable;
use super::registry::{Entry, Outcome};
use crate::game::{GameState, GeneralGame};
use crate::inspect::{Recorder, Tree, general_tree};
use crate::run::mode::General;
use crate::run::{Error, Status};
use crate::search::Search;

/// The DOT text, and how the search ended.
pub(super) type Picture = (String, Status);

pub(super) struct Planned<'p, G: GameState>(pub(super) &'p Entry<G>, pub(super) &'p Plan);

impl<G: GameState> Search<G> for Planned<'_, G> {
    type Answer = AnyAnswer<G::Move>;

    fn search(&mut self, game: &mut G) -> Outcome<G::Move> {
        self.0.run(self.1, game).ok_or(Error::Inconsistent)?
    }
}

pub(super) fn picture<G: GameState + Clone>(
    mut tree: Tree<G>,
    args: &Args,
    board: fn(&G) -> String,
) -> Picture {
    if let Some(max_nodes) = args.max_nodes {
        tree = tree.max_nodes(max_nodes);
    }
    if args.boards {
        tree = tree.labels(board);
    }
    (tree.to_string(), tree.status())
}

type Recorded<G> = Recorder<G, General>;
type Draw<G> = fn(&G, Planned<Recorded<G>>, &Args) -> Result<Picture, Error>;

/// Draws a general game. No one stand-in can have every type of payoff, so this is compiled for
/// each.
pub(super) struct GeneralPainter<G: GameState> {
    /// In the order of the game's own.
    entries: Vec<Entry<Recorded<G>>>,
    draw: Draw<G>,
}

impl<G: Playable> GeneralPainter<G> {
    pub(super) fn new(entries: Vec<Entry<Recorded<G>>>) -> Self
    where
        G: GeneralGame,
    {
        let draw: Draw<G> = |game, search, args| {
            let tree = general_tree(game, search)?.move_names(G::move_name);
            Ok(picture(tree, args, |game| anstream::adapter::strip_str(&game.draw()).to_string()))
        };
        Self { entries, draw }
    }

    pub(super) fn draw(
        &self,
        game: &G,
        plan: &Plan,
        args: &Args,
    ) -> Option<Result<Picture, Error>> {
        Some((self.draw)(game, Planned(self.entries.get(plan.search)?, plan), args))
    }
}
