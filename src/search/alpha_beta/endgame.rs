//! Solving a game whose positions repeat.
//!
//! A depth-first search cannot prove a draw by repetition, because the value of a repeated position
//! depends on the line that led there. So in such a game retrograde analysis takes the place of the
//! solver. It gets turns between the iterations of deepening, which proves short wins far sooner.

use super::mode::Mode;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{DeepeningSchedule, Halt, SearchFault, Stats};
use crate::search::retrograde::analyse;

/// The nodes of the first turn. A stopped analysis loses its work, so each later turn is twice as
/// long as all earlier turns together.
const FIRST_TURN: u64 = 512;
/// Deepening looks close to having seen every position once its table has this many hits for each
/// miss.
const HITS_PER_MISS: u64 = 4;

/// The nodes that the analysis may have in all, after `deepening` nodes with these statistics.
fn share_of_analysis(deepening: u64, stats: &Stats, is_limited: bool) -> u64 {
    let is_small = stats.table_hits / HITS_PER_MISS >= stats.table_probes - stats.table_hits;
    match (is_small, is_limited) {
        (true, true) => deepening,
        (true, false) => deepening.saturating_mul(16),
        (false, true) => deepening / 64,
        (false, false) => deepening / 8,
    }
}

impl<G: TwoPlayer, M: Mode<G>> Searcher<G, M> {
    /// Like `think`, for a game with keys and `repetition_draws`. If `is_limited`, the search ends
    /// at a limit and a good move matters more than a proof.
    pub(super) fn think_with_repetition(
        &mut self,
        game: &mut G,
        is_limited: bool,
    ) -> Result<(), Halt> {
        // The nodes of the turns so far, or `None` once the analysis has ended for good.
        let mut spent = self.tablebase.is_none().then_some(0);
        let mut steps = DeepeningSchedule::new();
        while !self.is_proven() {
            let outcome = self.next_iteration(game, &mut steps).and_then(|()| match spent {
                Some(nodes) => self.give_turn(game, nodes, is_limited).map(|now| spent = now),
                None => Ok(()),
            });
            if outcome == Err(Halt::MemoryLimit) {
                // The analysis may fit in the memory alone.
                self.drop_table();
                return match self.analyse_within(game, u64::MAX) {
                    Ok(()) if !self.is_proven() => outcome,
                    Err(Halt::Fault(SearchFault::Points)) => outcome,
                    alone => alone,
                };
            }
            outcome?;
        }
        Ok(())
    }

    /// Runs the analysis if a turn is due after turns of `spent` nodes. Returns the nodes of all
    /// the turns, or `None` if there are to be no more.
    fn give_turn(
        &mut self,
        game: &mut G,
        spent: u64,
        is_limited: bool,
    ) -> Result<Option<u64>, Halt> {
        let (stats, turn) = (self.stats(), FIRST_TURN.max(spent.saturating_mul(2)));
        if self.is_proven()
            || spent + turn
                > share_of_analysis(stats.nodes.saturating_sub(spent), &stats, is_limited)
        {
            return Ok(Some(spent));
        }
        match self.analyse_within(game, turn) {
            Err(Halt::NodeLimit) => Ok(Some(spent + turn)),
            // A player still needs a move if the game cannot be solved.
            Err(Halt::MemoryLimit | Halt::Fault(SearchFault::Points)) if is_limited => Ok(None),
            outcome => outcome.map(|()| None),
        }
    }

    /// Tries to make a tablebase in at most `nodes` nodes, and takes its verdicts.
    fn analyse_within(&mut self, game: &mut G, nodes: u64) -> Result<(), Halt> {
        self.tablebase = None;
        let (limiter, memory) = (&mut self.workspace.limiter, &self.workspace.memory);
        let node_limit = limiter.node_limit();
        limiter.set_node_limit(node_limit.min(limiter.nodes().saturating_add(nodes)));
        let tablebase = analyse::<G, M::Keys>(game, limiter, memory);
        limiter.set_node_limit(node_limit);
        self.tablebase = Some(tablebase?);
        self.read_tablebase(game);
        // The tablebase has every position, so only a lack of memory for the line can drop it.
        if self.tablebase.is_some() { Ok(()) } else { Err(Halt::MemoryLimit) }
    }
}
