//! Retrograde analysis: the value of every position of a two-player game, from the ends backwards.
//!
//! A [`GraphBuilder`] numbers the positions and writes their moves into a `MoveGraph`. The graph
//! knows no game, so the analysis itself is compiled only once.

mod builder;
mod graph;
mod tablebase;

pub use graph::Ending;
pub use tablebase::Tablebase;

use std::borrow::BorrowMut;

use super::Search;
use crate::game::{Keyed, TwoPlayer};
use crate::run::mode::Memoized;
use crate::run::{Error, Halt, Limiter, Memory, Report, Settings, limit_methods, status_of};
use crate::table::{KeySource, TableStats};
use builder::GraphBuilder;

/// Solves every position of a [`TwoPlayer`] game that can be reached, and gives a [`Tablebase`].
///
/// The game must be [`Keyed`], and its positions may repeat. Play without end is worth 0, whatever
/// [`repetition_draws`](TwoPlayer::repetition_draws) says, and
/// [`is_drawn_by_history`](TwoPlayer::is_drawn_by_history) is ignored. A result may be any `i32`,
/// and a player may move twice. A move with [`points`](TwoPlayer::points) is [`Error::Points`].
///
/// Each move of each position is one node, and takes eight bytes while the search runs. A stopped
/// search gives only the positions whose [`Ending`] is final. Until it has seen every position,
/// those are only positions in which the game is over.
///
/// ```
#[doc = include_str!("../../doc_games/nim.txt")]
#[doc = include_str!("../../doc_games/nim_rules.txt")]
/// use gametree::{Retrograde, Search};
///
/// // A move takes one to three stones, and whoever takes the last one wins.
/// let mut game = Nim { stones: 9, turn: Player::First };
/// let table = Retrograde::new().solve(&mut game)?;
/// let ending = table.get(&(9, Player::First)).unwrap();
/// assert_eq!((ending.value, ending.moves), (1, Some(5)));
/// assert_eq!(table.best(&mut game), Some(1));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("retrograde analysis", "backward induction", "endgame database", "strong solution"))]
pub struct Retrograde {
    settings: Settings,
}

impl Retrograde {
    /// A search with the default limits.
    pub const fn new() -> Self {
        Self { settings: Settings::new() }
    }

    limit_methods!();

    /// Solves every position that can be reached from any of `starts`.
    ///
    /// ```
    #[doc = include_str!("../../doc_games/nim.txt")]
    #[doc = include_str!("../../doc_games/nim_rules.txt")]
    /// let starts = [Player::First, Player::Second].map(|turn| Nim { stones: 9, turn });
    /// assert_eq!(gametree::Retrograde::new().search_from(starts)?.proven()?.len(), 20);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Search::search`].
    pub fn search_from<G: TwoPlayer + Keyed>(
        &mut self,
        starts: impl IntoIterator<Item = G>,
    ) -> Result<Report<Tablebase<G::Key>>, Error> {
        self.report::<G>(starts)
    }

    fn report<G: TwoPlayer + Keyed>(
        &self,
        starts: impl IntoIterator<Item: BorrowMut<G>>,
    ) -> Result<Report<Tablebase<G::Key>>, Error> {
        let (mut limiter, memory) = (self.settings.limiter(), self.settings.memory());
        let mut builder = GraphBuilder::<G, Memoized>::new(&memory);
        let explored = starts.into_iter().enumerate().try_for_each(|(index, mut start)| {
            limiter.watch(index)?;
            builder.explore(start.borrow_mut(), &mut limiter)
        });
        let depth = builder.depth;
        let (keys, mut graph) = builder.finish();
        let status = status_of(explored.and_then(|()| graph.solve(&mut limiter)))?;
        let stats = keys.search_stats(depth, &memory, &limiter);
        Ok(Report::new(Tablebase::new(keys, graph), status, stats))
    }
}

impl Default for Retrograde {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: TwoPlayer + Keyed> Search<G> for Retrograde {
    type Answer = Tablebase<G::Key>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.report::<G>([game])
    }
}

/// Solves every position that can be reached from `game`, or none, as a part of another search.
/// The tablebase stays charged to `memory` until it is dropped.
pub(crate) fn analyse<G: TwoPlayer, N: KeySource<G>>(
    game: &mut G,
    limiter: &mut Limiter,
    memory: &Memory,
) -> Result<Tablebase<N::Key>, Halt> {
    let mut builder = GraphBuilder::<G, N>::new(memory);
    builder.explore(game, limiter)?;
    let (keys, mut graph) = builder.finish();
    graph.solve(limiter)?;
    Ok(Tablebase::new(keys, graph))
}
