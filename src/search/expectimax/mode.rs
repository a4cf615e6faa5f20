//! The solver that each mode of [`Expectimax`](super::Expectimax) uses.

use super::acyclic::Acyclic;
use super::cyclic::Tarjan;
use super::passes::Passes;
use crate::game::{GeneralGame, Keyed, Scalar};
use crate::run::Halt;
use crate::run::mode::{Cyclic, Memoized, Plain};
use crate::table::{KeySource, TableStats};

/// A solver is its table. At most one of the two exists at a time.
pub(crate) struct Solvers<G: GeneralGame, N: KeySource<G>> {
    acyclic: Option<Acyclic<G, N>>,
    cyclic: Option<Tarjan<N::Key>>,
    tolerance: f64,
}

impl<G: GeneralGame, N: KeySource<G>> Solvers<G, N> {
    pub(super) fn new(tolerance: f64) -> Self {
        Self { acyclic: None, cyclic: None, tolerance }
    }

    pub(super) fn drop_table(&mut self) {
        (self.acyclic, self.cyclic) = (None, None);
    }

    pub(super) fn table(&mut self) -> Option<&mut dyn TableStats> {
        match &mut self.acyclic {
            Some(solver) => Some(solver),
            None => Some(self.cyclic.as_mut()?),
        }
    }
}

/// How a mode of [`Expectimax`](super::Expectimax) searches to one depth.
pub(crate) trait ExpectimaxMode<G: GeneralGame> {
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

impl<G: GeneralGame> ExpectimaxMode<G> for Plain {
    type Keys = Self;
}

impl<G: GeneralGame + Keyed> ExpectimaxMode<G> for Memoized {
    type Keys = Self;
}

impl<G: GeneralGame<Payoff: Scalar> + Keyed> ExpectimaxMode<G> for Cyclic {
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

/// Marks a search that switches to `cycles` when it meets a cycle, if the payoff allows that. As a
/// field of the memoized search, it would compile value iteration for games that never use it.
#[cfg(feature = "cli")]
pub(crate) struct CyclicIfNeeded;

#[cfg(feature = "cli")]
impl<G: GeneralGame + Keyed> ExpectimaxMode<G> for CyclicIfNeeded {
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
