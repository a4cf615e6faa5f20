//! What [`Expectimax`] keeps from one pass to the next and from one move to the next, and the order
//! of its passes. A single search is an engine that thinks once.

use super::Expectimax;
use super::acyclic::{Acyclic, MAX_DEPTH};
use super::cyclic::Tarjan;
use super::passes::Passes;
use crate::game::{GeneralGame, Keyed, Scalar, Turn};
use crate::run::mode::{Cyclic, Memoized, Plain};
use crate::run::{
    AdviceOn, Error, Halt, Limit, Limits, Memory, Report, Settings, Stats, status_of,
};
use crate::search::Search;
use crate::search::engine::Strategy;
use crate::table::{KeySource, TableStats};

/// A solver is its table. At most one of the two exists at a time.
pub(crate) struct Solvers<G: GeneralGame, N: KeySource<G>> {
    acyclic: Option<Acyclic<G, N>>,
    cyclic: Option<Tarjan<N::Key>>,
    tolerance: f64,
}

impl<G: GeneralGame, N: KeySource<G>> Solvers<G, N> {
    fn table(&mut self) -> Option<&mut dyn TableStats> {
        match &mut self.acyclic {
            Some(solver) => Some(solver),
            None => Some(self.cyclic.as_mut()?),
        }
    }
}

/// How a mode of [`Expectimax`] searches to one depth.
pub(crate) trait Mode<G: GeneralGame> {
    type Keys: KeySource<G>;

    fn pass(
        passes: &mut Passes<G>,
        solvers: &mut Solvers<G, Self::Keys>,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        passes.search(&mut solvers.acyclic, Acyclic::new, game, depth)
    }
}

impl<G: GeneralGame> Mode<G> for Plain {
    type Keys = Self;
}

impl<G: GeneralGame + Keyed> Mode<G> for Memoized {
    type Keys = Self;
}

impl<G: GeneralGame<Payoff: Scalar> + Keyed> Mode<G> for Cyclic {
    type Keys = Memoized;

    fn pass(
        passes: &mut Passes<G>,
        Solvers { cyclic, tolerance, .. }: &mut Solvers<G, Memoized>,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        passes.search(cyclic, |memory| Tarjan::new(memory, *tolerance), game, depth)
    }
}

#[cfg(feature = "cli")]
impl<G: GeneralGame + Keyed> Mode<G> for super::CyclicIfNeeded {
    type Keys = Memoized;

    fn pass(
        passes: &mut Passes<G>,
        Solvers { acyclic, cyclic, tolerance }: &mut Solvers<G, Memoized>,
        game: &mut G,
        depth: u32,
    ) -> Result<(), Halt> {
        use crate::game::Parts;
        use crate::run::SearchFault;
        if cyclic.is_none() {
            match passes.search(acyclic, Acyclic::new, game, depth) {
                Err(Halt::Fault(SearchFault::Cycle)) if G::Payoff::IS_SCALAR => {}
                ending => return ending,
            }
        }
        passes.search(cyclic, |memory| Tarjan::new(memory, *tolerance), game, depth)
    }
}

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
            solvers: Solvers { acyclic: None, cyclic: None, tolerance },
            memory: settings.memory(),
            memory_limit: settings.limits.memory,
            proven_depth: None,
            earlier_depths: Vec::new(),
        }
    }

    /// Searches the current position, with a horizon of `depth`.
    pub(super) fn think<M: Mode<G, Keys = N>>(
        &mut self,
        game: &mut G,
        settings: &Settings,
        depth: u32,
    ) -> Result<Report<AdviceOn<G>>, Error> {
        if self.memory_limit != settings.limits.memory {
            (self.solvers.acyclic, self.solvers.cyclic) = (None, None);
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

    fn pass<M: Mode<G, Keys = N>>(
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

/// Chooses the depths to search. Any `Err` of a pass, even a proof, ends the search. `is_solved`
/// tells that an earlier search has proven the position.
fn schedule(
    depth: u32,
    is_solved: bool,
    limits: &Limits,
    pass: &mut dyn FnMut(u32, &Limits) -> Result<(), Halt>,
) -> Result<(), Halt> {
    if depth <= 1 || limits.is_open_ended() {
        // A search that can be stopped first makes sure that it has some answer.
        if depth > 1 && limits.cancel.is_some() {
            pass(1, limits)?;
        }
        return pass(depth, limits).and(Err(Limit::Depth.into()));
    }
    // Reading a proof from the table takes fewer nodes than even the shortest pass.
    if !is_solved {
        pass(1, limits)?;
    }
    // The full depth gets half of the budget. If it fails, iterative deepening gets the rest.
    let (time, nodes) = (limits.time.map(|time| time / 2), limits.nodes.map(|nodes| nodes / 2));
    match pass(depth, &Limits { time, nodes, ..limits.clone() }) {
        Err(halt) if halt.limit().is_some() => {
            let first = if is_solved { 1 } else { 2 };
            (first..=depth).try_for_each(|depth| pass(depth, limits))?;
        }
        ending => ending?,
    }
    Err(Limit::Depth.into())
}

impl<G: GeneralGame, M: Mode<G>> Strategy<G> for Expectimax<M>
where
    Self: Search<G, Answer = AdviceOn<G>>,
{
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
