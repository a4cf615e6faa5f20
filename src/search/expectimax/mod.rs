//! The exact value of a general game, or its value to a horizon.

mod acyclic;
mod component;
mod cyclic;
mod engine;
mod equation;
mod mode;
mod passes;

use std::marker::PhantomData;

use super::{Engine, Search};
use crate::game::GeneralGame;
use crate::run::mode::{Cyclic, Memoized, Plain};
use crate::run::{Advice, Error, Report, Settings, limit_methods};
use crate::walk::NO_HORIZON;
use acyclic::MAX_DEPTH;
use engine::EngineState;
use mode::ExpectimaxMode;

/// Finds the value of a [`GeneralGame`] by trying every move and every outcome.
///
/// A chance position is worth the average of its outcomes, and a player picks what is best for
/// themselves: expectimax for one, expectiminimax for two opponents, max^n for more. Among equal
/// moves the first is taken, which in max^n may decide what the others get.
///
/// Under a limit of time or nodes the whole search gets half of it. If that is too little, the
/// other half goes to iterative deepening, and the answer comes from the last finished depth.
///
/// It ignores the draws by repetition and by history of a [`TwoPlayer`](crate::TwoPlayer) game. A
/// value that depends on endless play is an error, so give such a game to
/// [`Retrograde`](crate::Retrograde).
///
/// ```
#[doc = include_str!("../../doc_games/dice.txt")]
/// use gametree::{Expectimax, Search};
///
/// // Roll a die up to 50 times, and score the last face.
/// let advice = Expectimax::new().memoized().search(&mut Dice { rolls: 50, face: 5 })?.proven()?;
/// assert_eq!((advice.best, advice.choices[1].value), (Some(Move::Again), 5.0));
/// # Ok::<(), gametree::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "expectiminimax", alias = "maxn", alias = "backward induction")]
pub struct Expectimax<M = Plain> {
    settings: Settings,
    depth: u32,
    tolerance: f64,
    mode: PhantomData<M>,
}

impl Expectimax {
    /// A search without a table or a horizon.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), depth: NO_HORIZON, tolerance: 0.0, mode: PhantomData }
    }
}

impl Default for Expectimax {
    fn default() -> Self {
        Self::new()
    }
}

/// A mode of [`Expectimax`], and the mode that [`memoized`](Expectimax::memoized) turns it into.
pub trait Memoizable {
    type Memoized;
}

impl Memoizable for Plain {
    type Memoized = Memoized;
}

impl Memoizable for Cyclic {
    type Memoized = Self;
}

impl<M> Expectimax<M> {
    limit_methods!();

    /// Looks this many players' moves ahead; outcomes do not count. Where a player would move next,
    /// it takes the game's [`guess`](GeneralGame::guess).
    #[doc(alias = "horizon", alias = "ply")]
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = match u32::try_from(depth) {
            Ok(NO_HORIZON) | Err(_) => NO_HORIZON,
            Ok(depth) => depth.min(MAX_DEPTH),
        };
        self
    }

    /// Remembers positions in a transposition table, for the length of one search or the life of an
    /// [`engine`](Self::engine). The game must be [`Keyed`](crate::Keyed). A position that recurs
    /// is [`Error::Cycle`], unless you add [`cycles`](Self::cycles).
    #[doc(alias = "transposition table")]
    pub fn memoized(self) -> Expectimax<M::Memoized>
    where
        M: Memoizable,
    {
        self.in_mode()
    }

    /// Solves a game whose positions recur, to within `tolerance`, or to within rounding if that is
    /// more. It implies [`memoized`](Self::memoized).
    ///
    /// The payoff must be `f64` or [`ZeroSum`](crate::ZeroSum), and the
    /// [`payoff_range`](GeneralGame::payoff_range) finite. In each strongly connected component,
    /// value iteration raises a lower bound and lowers an upper bound until they meet. Each update
    /// counts as a node. If the bounds never meet, as with a free "wait" move, that is
    /// [`Error::NoConvergence`]. It keeps every position, so a full table stops it.
    ///
    /// ```
    /// use gametree::{Expectimax, GameState, GeneralGame, Keyed, Search, Turn};
    ///
    /// /// Counts the rolls until a six.
    /// struct Wait { face: u8 }
    ///
    /// impl GameState for Wait {
    ///     type Move = u8;
    ///     type Moves = [u8; 0];
    ///     type Undo = u8;
    ///     fn moves(&self) -> [u8; 0] { [] }
    ///     fn apply(&mut self, face: u8) -> u8 { std::mem::replace(&mut self.face, face) }
    ///     fn undo(&mut self, _: u8, before: u8) { self.face = before }
    /// }
    ///
    /// impl GeneralGame for Wait {
    ///     type Payoff = f64;
    ///     fn to_move(&self) -> Turn<f64> { if self.face == 6 { Turn::Over(0.0) } else { Turn::Chance } }
    ///     fn outcomes(&self, mut each: impl FnMut(u8, u32)) { (1..=6).for_each(|face| each(face, 1)) }
    ///     fn reward(&self, _: u8) -> f64 { 1.0 }
    ///     fn payoff_range(&self) -> std::ops::RangeInclusive<f64> { 0.0..=1000.0 }
    /// }
    ///
    /// impl Keyed for Wait {
    ///     type Key = bool;
    ///     fn key(&self) -> bool { self.face == 6 }
    /// }
    ///
    /// let rolls = Expectimax::new().memoized().cycles(1e-9).search(&mut Wait { face: 1 })?.proven()?;
    /// assert!((rolls.value - 6.0).abs() < 1e-9);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "value iteration", alias = "Markov decision process", alias = "MDP")]
    pub fn cycles(self, tolerance: f64) -> Expectimax<Cyclic> {
        Self { tolerance, ..self }.in_mode()
    }

    /// For the command line, which cannot know whether positions recur.
    #[cfg(feature = "cli")]
    pub(crate) fn cycles_if_any(self, tolerance: f64) -> Expectimax<mode::CyclicIfNeeded> {
        self.cycles(tolerance).in_mode()
    }

    fn in_mode<N>(self) -> Expectimax<N> {
        let Self { settings, depth, tolerance, .. } = self;
        Expectimax { settings, depth, tolerance, mode: PhantomData }
    }

    /// A player of `game` that keeps its table from move to move. See [`Engine`].
    ///
    /// Once it has solved a position, it reads the later moves from the table. A
    /// [`think`](Engine::think) that a limit stops keeps what it has finished, so the next one goes
    /// on from there. With [`cycles`](Self::cycles), each `think` lists the positions on a cycle
    /// with the current position again, to choose a move that makes progress.
    ///
    /// ```
    #[doc = include_str!("../../doc_games/dice.txt")]
    /// use gametree::{Expectimax, Limits};
    ///
    /// let mut engine = Expectimax::new().memoized().engine(Dice { rolls: 50, face: 5 });
    /// assert_eq!(engine.think(Limits::new())?.proven()?.best, Some(Move::Again));
    /// engine.play(Move::Again)?;
    /// engine.play(Move::Face(2))?;
    /// // The table holds the value of both moves.
    /// assert_eq!(engine.think(Limits::new())?.stats.nodes, 2);
    /// # Ok::<(), gametree::Error>(())
    /// ```
    #[doc(alias = "policy")]
    #[expect(private_bounds, reason = "`ExpectimaxMode` only lists what each mode needs of a game")]
    pub fn engine<G: GeneralGame>(self, game: G) -> Engine<G, Self>
    where
        M: ExpectimaxMode<G>,
    {
        let state = EngineState::new(&self.settings, self.tolerance);
        Engine::new(game, self, state)
    }
}

/// A [`memoized`](Expectimax::memoized) search needs a [`Keyed`](crate::Keyed) game. One with
/// [`cycles`](Expectimax::cycles) also needs a payoff that is one number.
impl<G: GeneralGame, M: ExpectimaxMode<G>> Search<G> for Expectimax<M> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let mut state = EngineState::new(&self.settings, self.tolerance);
        state.think::<M>(game, &self.settings, self.depth)
    }
}
