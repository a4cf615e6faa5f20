//! Solving a game whose positions repeat.
//!
//! A depth-first search cannot prove a draw by repetition, because the value of a repeated position
//! depends on the line that led there. So in such a game retrograde analysis takes the place of the
//! solver. It gets turns between the iterations of deepening, which proves short wins far sooner.

use super::lines::RootLine;
use super::mode::Mode;
use super::range::seen_by;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{DeepeningSchedule, Halt, Limit, SearchFault, Stats, Verdict};
use crate::search::retrograde::analyse;
use crate::table::KeySource;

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
        // The nodes of the turns so far, or `None` if there are to be no more.
        let mut spent = (!self.read_tablebase(game, is_limited)).then_some(0_u64);
        let mut steps = DeepeningSchedule::new();
        while !self.is_proven() {
            let outcome = self.next_iteration(game, &mut steps).and_then(|()| {
                let Some(before) = spent.filter(|_| !self.is_proven()) else { return Ok(()) };
                let (stats, turn) = (self.stats(), FIRST_TURN.max(before.saturating_mul(2)));
                if before + turn > share_of_analysis(stats.nodes - before, &stats, is_limited) {
                    return Ok(());
                }
                spent = None;
                match self.analyse_within(game, turn, is_limited) {
                    Err(Halt::NodeLimit) => spent = Some(before + turn),
                    // A player still needs a move if the game cannot be solved.
                    Err(Halt::MemoryLimit | Halt::Fault(SearchFault::Points)) if is_limited => {}
                    outcome => outcome?,
                }
                Ok(())
            });
            if outcome == Err(Halt::MemoryLimit) {
                // The analysis may fit in the memory alone.
                self.drop_table();
                return match self.analyse_within(game, u64::MAX, false) {
                    Err(Halt::Fault(SearchFault::Points)) => outcome,
                    alone => alone,
                };
            }
            outcome?;
        }
        Ok(())
    }

    /// Tries to make a tablebase in at most `nodes` nodes, and takes its verdicts.
    fn analyse_within(&mut self, game: &mut G, nodes: u64, is_limited: bool) -> Result<(), Halt> {
        self.tablebase = None;
        let (limiter, memory) = (&mut self.workspace.limiter, &self.workspace.memory);
        let node_limit = limiter.node_limit();
        limiter.set_node_limit(node_limit.min(limiter.nodes().saturating_add(nodes)));
        let tablebase = analyse::<G, M::Keys>(game, limiter, memory);
        limiter.set_node_limit(node_limit);
        self.tablebase = Some(tablebase?);
        if self.read_tablebase(game, is_limited) { Ok(()) } else { Err(Limit::Memory.into()) }
    }

    /// Gives each root move its line from the tablebase, and returns whether that has all of them.
    /// With `heeds_history`, a verdict that the positions played contradict is left to deepening.
    fn read_tablebase(&mut self, game: &mut G, heeds_history: bool) -> bool {
        let Some(tablebase) = &self.tablebase else { return false };
        for index in 0..self.root_moves.len() {
            let root_move = &self.root_moves[index];
            let verdict = if root_move.is_given_move {
                let mv = root_move.line.moves[0];
                let rest = after(game, mv, |game| tablebase.verdict::<G, M::Keys>(game));
                rest.map(|rest| Verdict::new(rest.value, [vec![mv], rest.moves].concat()))
            } else {
                tablebase.verdict::<G, M::Keys>(game)
            };
            let Some(Verdict { value, moves, .. }) = verdict else { return false };
            let value = seen_by(game.turn(), value.into());
            if !heeds_history || !self.history_contradicts(game, value, moves[0]) {
                self.root_moves[index].line = RootLine::proven(value, moves);
            }
        }
        true
    }

    /// Whether the winning move `best` goes back to a position that was played, or a mover who
    /// loses can draw in that way.
    fn history_contradicts(&self, game: &mut G, own_value: i64, best: G::Move) -> bool {
        let was_played =
            |game: &mut G| M::Keys::key(game).is_some_and(|key| self.played.contains(&key));
        match own_value {
            0 => false,
            1.. => after(game, best, was_played),
            _ => game.moves().into_iter().any(|mv| after(game, mv, was_played)),
        }
    }
}

/// Looks at the position after `mv`.
fn after<G: TwoPlayer, T>(game: &mut G, mv: G::Move, look: impl FnOnce(&mut G) -> T) -> T {
    let undo = game.apply(mv);
    let seen = look(game);
    game.undo(mv, undo);
    seen
}
