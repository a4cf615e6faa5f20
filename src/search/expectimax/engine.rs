//! What [`Expectimax`] keeps from one pass to the next and from one move to the next. A single
//! search is an engine that thinks once.

use super::Expectimax;
use super::acyclic::MAX_DEPTH;
use super::mode::{ExpectimaxMode, Solvers};
use super::passes::{Passes, schedule};
use crate::game::{GeneralGame, Turn};
use crate::run::{AdviceOn, Error, Halt, Limits, Memory, Report, Settings, Stats, status_of};
use crate::search::engine::Strategy;
use crate::table::KeySource;

pub(crate) struct EngineState<G: GeneralGame, N: KeySource<G>> {
    solvers: Solvers<G, N>,
    memory: Memory,
    memory_limit: Option<usize>,
    /// A depth that is known to reach the end of every line from the current position. The table
    /// holds the proof under that depth, so a search to a greater depth would not find it.
    proven_depth: Option<u32>,
    /// The `proven_depth` before each move that was played.
    earlier_depths: Vec<Option<u32>>,
}

impl<G: GeneralGame, N: KeySource<G>> EngineState<G, N> {
    pub(super) fn new(settings: &Settings, tolerance: f64) -> Self {
        Self {
            solvers: Solvers::new(tolerance),
            memory: settings.memory(),
            memory_limit: settings.limits.memory,
            proven_depth: None,
            earlier_depths: Vec::new(),
        }
    }

    /// Searches the current position, with a horizon of `depth`.
    pub(super) fn think<M: ExpectimaxMode<G, Keys = N>>(
        &mut self,
        game: &mut G,
        settings: &Settings,
        depth: u32,
    ) -> Result<Report<AdviceOn<G>>, Error> {
        if self.memory_limit != settings.limits.memory {
            self.solvers.drop_table();
            (self.memory, self.memory_limit) = (settings.memory(), settings.limits.memory);
        }
        self.memory.reset_peak();
        let mut passes = Passes::new(settings, self.memory.clone());
        if let Some(table) = self.solvers.table() {
            table.age();
        }
        let (depth, is_solved) = (self.proven_depth.unwrap_or(depth), self.proven_depth.is_some());
        let ending = schedule(depth, is_solved, &settings.limits, &mut |depth, limits| {
            passes.limiter.set_limits(limits.clone());
            self.pass::<M>(&mut passes, game, depth)
        });
        let mut table_stats = Stats::default();
        if let Some(table) = self.solvers.table() {
            table.count_into(&mut table_stats);
        }
        passes.stats.add_except_nodes_and_time(&table_stats);
        passes.into_report(game, status_of(ending)?)
    }

    fn pass<M: ExpectimaxMode<G, Keys = N>>(
        &mut self,
        passes: &mut Passes<G>,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        loop {
            let room = self.memory.room();
            match M::pass(passes, &mut self.solvers, game, depth) {
                // The pass has dropped the table. It tries again if old entries took much room.
                Err(Halt::MemoryLimit) if self.memory.room() - room > room / 64 => {}
                Err(Halt::Solved) => {
                    self.proven_depth = Some(depth);
                    return Err(Halt::Solved);
                }
                ending => return ending,
            }
        }
    }
}

impl<G: GeneralGame, M: ExpectimaxMode<G>> Strategy<G> for Expectimax<M> {
    type State = EngineState<G, M::Keys>;

    fn think(
        &self,
        state: &mut Self::State,
        game: &mut G,
        limits: Limits,
    ) -> Result<Report<AdviceOn<G>>, Error> {
        state.think::<M>(game, &self.settings.for_call(limits), self.depth)
    }

    fn note_move(state: &mut Self::State, game: &G, _: G::Move) {
        state.earlier_depths.push(state.proven_depth);
        if let Some(depth @ 1..=MAX_DEPTH) = &mut state.proven_depth
            && matches!(game.to_move(), Turn::Player(_))
        {
            *depth -= 1;
        }
    }

    fn note_take_back(state: &mut Self::State, _: &G) {
        state.proven_depth = state.earlier_depths.pop().flatten();
    }
}
