//! The best score with which each position is reached: single-source shortest paths.

mod buckets;
mod dense_table;
mod dijkstra;
mod graph;
mod map;

pub use map::DistanceMap;

use super::Search;
use super::expander::Traversal;
use crate::game::{Aim, Keyed, Puzzle, Widen};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Error, Halt, Limiter, Memory, Report, SearchFault, Settings, Stats, Status};
use crate::run::{limit_methods, status_of};
use crate::table::{ClosedSet, TableStats};
use buckets::Buckets;
use dense_table::DenseDistanceTable;
use dijkstra::Dijkstra;
use graph::GraphDistances;

/// Finds the best score with which each position of a [`Puzzle`] is reached from the current one.
///
/// It needs a [`Keyed`] game that is `Clone`. A distance is a sum of move scores, so
/// [`end_score`](Puzzle::end_score) and [`bound`](Puzzle::bound) play no part. But a puzzle from
/// [`fewest_moves`](crate::fewest_moves) or [`cheapest_path`](crate::cheapest_path) has no move
/// from a goal. To reach every position, give it the goal test `|_| false`.
///
/// If the puzzle minimizes costs that are not negative, this is Dijkstra's algorithm. Any other
/// puzzle takes linear time if it has no cycle, and rounds of Bellman-Ford if it has. A cycle that
/// improves the score is [`Error::Cycle`].
///
/// A stopped search gives only distances that are final. If a better line could still turn up, that
/// is just the start's. So it is when maximizing, and with a signed score type, unless a
/// [`radius`](Self::radius) or [`cheapest_path`](crate::cheapest_path) rules out negative costs.
///
/// A game whose moves rewind a [`Trail`](crate::Trail) to an earlier position gives
/// [`Error::Inconsistent`].
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{Distances, Search};
///
/// let strides = Distances::new().solve(&mut Stairs { left: 9 })?;
/// assert_eq!((strides.len(), strides.get(&0), strides.get(&10)), (10, Some(5), None));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("dijkstra", "dijkstra_all", "bfs", "bellman-ford", "single-source shortest paths"))]
pub struct Distances {
    settings: Settings,
    radius: Option<u64>,
}

impl Distances {
    /// A search with the default limits.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), radius: None }
    }

    /// Finds only the positions whose distance is at most `radius`, so the game may be endless.
    ///
    /// The puzzle must minimize, and no cost may be negative. The search gives [`Error::Radius`] if
    /// it sees otherwise, but it never looks at a position outside the radius.
    ///
    /// ```
    /// use gametree::{Distances, Search, fewest_moves};
    ///
    /// let mut line = fewest_moves(0i64, |&at| [at - 1, at + 1], |_| false);
    /// assert_eq!(Distances::new().radius(3).solve(&mut line)?.len(), 7);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias("cutoff", "max_distance"))]
    pub fn radius(mut self, radius: u64) -> Self {
        self.radius = Some(radius);
        self
    }

    /// Gives the distances as one byte for each [`dense_key`](Keyed::dense_key). See
    /// [`DenseDistances`].
    #[doc(alias("pattern database", "pruning table"))]
    pub fn dense(self) -> DenseDistances {
        DenseDistances { settings: self.settings, radius: self.radius }
    }

    limit_methods!();
}

impl Default for Distances {
    fn default() -> Self {
        Self::new()
    }
}

/// The search of [`Distances::dense`]. Its answer has the distance of each
/// [`dense_key`](Keyed::dense_key), or 255 if no position with that index is reached.
///
/// Run from the goal of a smaller puzzle, it builds a pattern database. A puzzle from closures then
/// needs the goal test `|_| false`, or it has no first move. When it minimizes costs that are not
/// negative, it keeps only the table and the positions that wait to be expanded. These take the
/// least memory if the game has [`restore_from_key`](Keyed::restore_from_key). Any other puzzle
/// needs as much memory as [`Distances`] does.
///
/// A distance outside 0 to 254 is [`Error::DistanceRange`]. A stopped search has 255 for each
/// distance that is not final, as [`Distances`] describes. The table counts towards the memory
/// limit, and is empty if the search stops before it is made. `stats.depth` is the greatest
/// distance expanded.
///
/// ```
/// use gametree::{Distances, Search, fewest_moves};
///
/// let mut dial = fewest_moves(0, |&at| [(at + 2) % 8, (at + 6) % 8], |_| false)
///     .with_dense_key(8, |&at| at);
/// assert_eq!(Distances::new().dense().solve(&mut dial)?, [0, 255, 1, 255, 2, 255, 1, 255]);
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("pattern database", "pruning table", "0-1 bfs"))]
pub struct DenseDistances {
    settings: Settings,
    radius: Option<u64>,
}

impl DenseDistances {
    /// Does what [`Distances::radius`] does. The positions outside the radius get 255.
    pub fn radius(mut self, radius: u64) -> Self {
        self.radius = Some(radius);
        self
    }

    limit_methods!();
}

impl<G: Puzzle + Keyed + Clone> Search<G> for Distances {
    type Answer = DistanceMap<G::Key, G::Score>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let mut run = DistanceRun::new::<G>(&self.settings, self.radius)?;
        if G::AIM == Aim::Minimize {
            let mut dijkstra = Dijkstra::new(self.radius, &run.memory, &mut run.limiter);
            let outcome = dijkstra.traverse(game, game.clone());
            let Dijkstra { closed, settled, depth, .. } = dijkstra;
            if let Some(status) = run.status_unless_negative::<G>(outcome)? {
                let stats = run.stats(depth, &closed);
                let worst = run.knows_final::<G>(status).then_some(settled);
                return Ok(Report::new(map_of::<G>(closed, worst)?, status, stats));
            }
        }
        let mut graph = GraphDistances::new(|_: &G| Ok(()), &run.memory, &mut run.limiter);
        let status = status_of(graph.traverse(game, game.clone()))?;
        let GraphDistances { closed, depth, .. } = graph;
        let stats = run.stats(depth, &closed);
        let worst = (status == Status::Proven).then_some(NO_PLAY);
        Ok(Report::new(map_of::<G>(closed, worst)?, status, stats))
    }
}

/// The positions whose gain is `worst` or more. With `None` it is only the start.
fn map_of<G: Puzzle + Keyed>(
    closed: ClosedSet<G::Key, i64>,
    worst: Option<i64>,
) -> Result<DistanceMap<G::Key, G::Score>, Error> {
    let mut entries = closed.into_entries();
    if let Some(worst) = worst {
        entries.retain(|&(_, gain)| gain >= worst);
    } else {
        entries.truncate(1);
        if let Some((_, start)) = entries.first_mut() {
            *start = gain::start::<G>();
        }
    }
    DistanceMap::new::<G>(entries)
}

impl<G: Puzzle + Keyed + Clone> Search<G> for DenseDistances {
    type Answer = Vec<u8>;

    fn search(&mut self, game: &mut G) -> Result<Report<Vec<u8>>, Error> {
        let mut run = DistanceRun::new::<G>(&self.settings, self.radius)?;
        let (start, len) = game.dense_key().ok_or(Error::MissingDenseKey)?;
        if start >= len {
            return Err(Error::DenseKey);
        }
        let mut table = match DenseDistanceTable::new(len, &run.memory, &run.limiter) {
            Ok(table) => table,
            Err(limit) => {
                return Ok(Report::new(Vec::new(), Status::Stopped(limit), run.stats(0, &())));
            }
        };
        let (mut status, mut depth, mut farthest_final) = (None, 0, None);
        if G::AIM == Aim::Minimize {
            let mut buckets = Buckets::new(&mut table, self.radius, &mut run.limiter);
            let outcome = buckets.traverse(game, game.clone());
            if outcome.is_ok() && buckets.exceeds_range() {
                return Err(Error::DistanceRange);
            }
            depth = buckets.distance;
            status = run.status_unless_negative::<G>(outcome)?;
            farthest_final = status.filter(|&status| run.knows_final::<G>(status)).map(|_| depth);
        }
        if status != Some(Status::Proven) {
            table.forget_beyond(farthest_final);
            table.cells[start] = 0;
        }
        let status = match status {
            Some(status) => status,
            None => table.fill_from_graph(game, &mut run.limiter)?,
        };
        let stats = Stats { table_bytes: len, ..run.stats(depth.into(), &()) };
        Ok(Report::new(table.cells, status, stats))
    }
}

/// What one call of `search` keeps, also when a negative cost makes it change its algorithm.
struct DistanceRun {
    has_radius: bool,
    memory: Memory,
    limiter: Limiter,
}

impl DistanceRun {
    fn new<G: Puzzle>(settings: &Settings, radius: Option<u64>) -> Result<Self, Error> {
        if radius.is_some() && G::AIM == Aim::Maximize {
            return Err(Error::Radius);
        }
        Ok(Self {
            has_radius: radius.is_some(),
            memory: settings.memory(),
            limiter: settings.limiter(),
        })
    }

    /// The status of a search that expands the nearest position first. `None` means that it has met
    /// a negative cost, and that a [`GraphDistances`] must start again.
    fn status_unless_negative<G: Puzzle>(
        &self,
        outcome: Result<(), Halt>,
    ) -> Result<Option<Status>, Error> {
        match outcome {
            Err(Halt::Fault(SearchFault::NegativeCost)) if !G::REFUSES_NEGATIVE_COSTS => {
                if self.has_radius { Err(Error::Radius) } else { Ok(None) }
            }
            _ => status_of(outcome).map(Some),
        }
    }

    /// Whether such a search knows that the distances which it has settled are final. A negative
    /// cost that it has not reached could still lower any of them.
    fn knows_final<G: Puzzle>(&self, status: Status) -> bool {
        status == Status::Proven
            || G::Score::LEAST == 0
            || G::REFUSES_NEGATIVE_COSTS
            || self.has_radius
    }

    fn stats(&self, depth: usize, table: &impl TableStats) -> Stats {
        table.search_stats(depth, &self.memory, &self.limiter)
    }
}
