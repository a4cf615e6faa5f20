//! The exact value of a general game, or its value to a horizon.

mod acyclic;
mod component;
mod cyclic;

use std::marker::PhantomData;
use std::ops::ControlFlow::Continue;

use super::Search;
use crate::game::{GeneralGame, Keyed, Parts, Scalar};
use crate::run::mode::{Cyclic, Memoized, Plain};
use crate::run::{
    Advice, AdviceOn, Error, Halt, Limit, Limiter, Limits, Memory, MoveValue, Report, SearchFault,
    Settings, Stats, limit_methods, prefers, status_of,
};
use crate::table::TableStats;
use crate::walk::{Backup, GeneralWalk, Mover, TO_THE_END, turns};
use acyclic::Acyclic;
use cyclic::Components;

/// Finds the value of a [`GeneralGame`] by trying every move and every outcome.
///
/// A chance position is worth the average of its outcomes, and a player picks what is best for
/// themselves: expectimax for one, expectiminimax for two opponents, max^n for more. Among equal
/// moves the first is taken, which in max^n may decide what the others get.
///
/// Under a limit of time or nodes the whole search gets half of it. If that is too little, the
/// other half goes to depth 2, 3 and so on, and the answer is that of the last finished depth.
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
pub struct Expectimax<M = Plain> {
    settings: Settings,
    depth: u32,
    tolerance: f64,
    mode: PhantomData<M>,
}

impl Expectimax {
    /// A search without a table or a horizon.
    pub const fn new() -> Self {
        Self { settings: Settings::new(), depth: TO_THE_END, tolerance: 0.0, mode: PhantomData }
    }

    /// Remembers positions in a table, for the length of one search. The game must be [`Keyed`].
    /// A position that recurs is then [`Error::Cycle`], unless you add [`cycles`](Self::cycles).
    pub fn memoized(self) -> Expectimax<Memoized> {
        self.in_mode(0.0)
    }
}

impl Expectimax<Memoized> {
    /// Solves a game whose positions recur, to within `tolerance` or else to rounding.
    ///
    /// The payoff must be `f64` or [`ZeroSum`](crate::ZeroSum), and the
    /// [`payoff_range`](GeneralGame::payoff_range) finite. In each set of positions that lead to
    /// one another, it raises a lower bound and lowers an upper one until they meet; each such
    /// update counts as a node. If they never meet, as with a free "wait" move, that is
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
    pub fn cycles(self, tolerance: f64) -> Expectimax<Cyclic> {
        self.in_mode(tolerance)
    }

    /// For the command line, which cannot know whether positions recur.
    #[cfg(feature = "cli")]
    pub(crate) fn cycles_if_any(self, tolerance: f64) -> Expectimax<CyclicIfNeeded> {
        self.in_mode(tolerance)
    }
}

impl Default for Expectimax {
    fn default() -> Self {
        Self::new()
    }
}

/// What the passes of one search share.
struct Run<G: GeneralGame> {
    limiter: Limiter,
    stats: Stats,
    /// That of the last finished pass.
    advice: AdviceOn<G>,
}

/// Searches to a horizon, and ends with `Solved` if it made no guess.
type ToHorizon<'a, G> = &'a dyn Fn(&mut Run<G>, &mut G, u32, &Memory) -> Result<(), Halt>;

impl<M> Expectimax<M> {
    limit_methods!();

    /// Looks this many players' moves ahead; outcomes do not count. Where a player would move next,
    /// it takes the game's [`guess`](GeneralGame::guess).
    pub fn depth(mut self, depth: usize) -> Self {
        self.depth = u32::try_from(depth).unwrap_or(TO_THE_END);
        self
    }

    fn in_mode<N>(self, tolerance: f64) -> Expectimax<N> {
        Expectimax { settings: self.settings, depth: self.depth, tolerance, mode: PhantomData }
    }

    fn solve<G: GeneralGame>(
        &self,
        game: &mut G,
        pass: ToHorizon<G>,
    ) -> Result<Report<AdviceOn<G>>, Error> {
        let advice = Advice::new(Parts::splat(0.0), None);
        let mut run = Run { limiter: self.settings.limiter(), stats: Stats::default(), advice };
        let (memory, mut has_advice) = (self.settings.memory(), false);
        let ending = self.schedule(&mut |left, limits| {
            run.limiter.set_limits(limits.clone());
            let ending = pass(&mut run, game, left, &memory);
            if matches!(ending, Ok(()) | Err(Halt::Solved)) {
                has_advice = true;
                run.limiter.finished_depth =
                    if left == TO_THE_END { run.limiter.finished_depth } else { left as usize };
            }
            ending
        });
        let status = status_of(ending)?;
        if !has_advice {
            run.advice = turns::first_impression(game).map_err(Halt::into_error)?;
        }
        let finished_depth = run.limiter.finished_depth;
        let mut stats = Stats { finished_depth, bytes: memory.peak(), ..run.limiter.stats() };
        stats.add_but_limiter(&run.stats);
        Ok(Report::new(run.advice, status, stats))
    }

    fn schedule(&self, pass: &mut dyn FnMut(u32, &Limits) -> Result<(), Halt>) -> Result<(), Halt> {
        let limits = &self.settings.limits;
        if self.depth > 1 && (limits.cancel.is_some() || !limits.is_open_ended()) {
            pass(1, limits)?;
        }
        if self.depth <= 1 || limits.is_open_ended() {
            return pass(self.depth, limits).and(Err(Limit::Depth.into()));
        }
        let (time, nodes) = (limits.time.map(|time| time / 2), limits.nodes.map(|nodes| nodes / 2));
        match pass(self.depth, &Limits { time, nodes, ..limits.clone() }) {
            Err(Halt::Limit(_)) => (2..=self.depth).try_for_each(|left| pass(left, limits))?,
            ending => ending?,
        }
        Err(Limit::Depth.into())
    }
}

/// A way to find the values, and to read them once a walk has ended.
trait Solver<G: GeneralGame>: Backup<G> + TableStats {
    fn payoff(&self, value: Self::Value) -> G::Payoff;

    /// Whether a value was held to a range that it left, which only a guess can excuse.
    fn has_left_range(&self) -> bool {
        false
    }

    /// Which of the player's moves to make, if `best` is the first of the best.
    fn pick(
        &self,
        _player: usize,
        _moves: &[(G::Payoff, Self::Value)],
        best: usize,
        _limiter: &mut Limiter,
    ) -> Result<usize, Limit> {
        Ok(best)
    }
}

impl<G: GeneralGame> Run<G> {
    fn pass<S: Solver<G>>(
        &mut self,
        solver: S,
        game: &mut G,
        left: u32,
        memory: &Memory,
    ) -> Result<(), Halt> {
        let mut walk = GeneralWalk::new(solver, &mut self.limiter, memory);
        let value = walk.walk(game, left);
        let mut stats = Stats { depth: walk.deepest, ..Stats::default() };
        walk.backup.count_into(&mut stats);
        self.stats.add_but_limiter(&stats);
        memory.give_back_all();

        let (solver, value) = (&walk.backup, value?);
        self.advice = match turns::mover(game)? {
            Continue(Mover::Player(_)) if left == 0 => turns::first_impression(game)?,
            Continue(Mover::Player(player)) => {
                let worth = |&(_, reward, after): &(_, G::Payoff, _)| {
                    (reward.plus(solver.payoff(after)), after)
                };
                let moves: Vec<_> = walk.first_moves.iter().map(worth).collect();
                let gain = |mv: usize| moves[mv].0.seen_by(player);
                let best = (1..moves.len()).fold(0, |best, mv| {
                    if prefers::<G::Payoff>(gain(mv), gain(best)) { mv } else { best }
                });
                let choices = walk.first_moves.iter().zip(&moves);
                let choices = choices.map(|(&(mv, ..), &(value, _))| MoveValue::new(mv, value));
                let best = solver.pick(player, &moves, best, walk.limiter)?;
                Advice {
                    value: solver.payoff(value),
                    ..Advice::among(choices.collect(), best, player)
                }
            }
            _ => Advice::new(solver.payoff(value), None),
        };
        if walk.has_guessed {
            Ok(())
        } else {
            Err(if solver.has_left_range() {
                Halt::Fault(SearchFault::Inconsistent)
            } else {
                Halt::Solved
            })
        }
    }
}

impl<G: GeneralGame> Search<G> for Expectimax {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &|run, game, left, memory| {
            run.pass(Acyclic::<G, Plain>::new(memory), game, left, memory)
        })
    }
}

impl<G: GeneralGame + Keyed> Search<G> for Expectimax<Memoized> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &|run, game, left, memory| {
            run.pass(Acyclic::<G, Memoized>::new(memory), game, left, memory)
        })
    }
}

impl<G: GeneralGame<Payoff: Scalar> + Keyed> Search<G> for Expectimax<Cyclic> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &|run, game, left, memory| {
            run.pass(Components::new(self.tolerance, left, memory), game, left, memory)
        })
    }
}

/// Marks a search that turns to `cycles` once it is caught in one, if the payoff allows that.
#[cfg(feature = "cli")]
pub(crate) struct CyclicIfNeeded;

#[cfg(feature = "cli")]
impl<G: GeneralGame + Keyed> Search<G> for Expectimax<CyclicIfNeeded> {
    type Answer = Advice<G::Move, G::Payoff>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        self.solve(game, &|run, game, left, memory| match run.pass(
            Acyclic::<G, Memoized>::new(memory),
            game,
            left,
            memory,
        ) {
            Err(Halt::Fault(SearchFault::Cycle)) if G::Payoff::IS_SCALAR => {
                run.pass(Components::new(self.tolerance, left, memory), game, left, memory)
            }
            ending => ending,
        })
    }
}
