//! Looks for mistakes in a game's rules.

mod bound_claim;
mod bounds;
mod brute_force;
mod coverage;
mod detect;
mod dominance;
mod evaluation;
mod explorer;
mod fault;
mod general;
mod goal_search;
mod graph;
mod keys;
mod observations;
mod playouts;
mod position;
mod reversibility;
mod size;
mod subtree_value;
mod text;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::rules::Rules;
use crate::game::GameState;
use brute_force::BruteForce;
pub use coverage::Coverage;
pub use detect::{AsGame, Detect, Lacks};
use explorer::{Checkable, Explorer, TestResult};
pub use fault::{Fault, FaultKind};
#[cfg(feature = "cli")]
pub(crate) use size::{MAX_CHECKED_MOVES, footprint};

/// A state without a key is hashed by printing it, so each time this many bytes cost as much as a
/// move.
const BYTES_PER_MOVE: usize = 2048;

/// Looks for mistakes in a game's rules, and returns `Result<`[`Coverage`]`, `[`Fault`]`>`.
///
/// It tests whichever of [`Puzzle`](crate::Puzzle), [`TwoPlayer`](crate::TwoPlayer),
/// [`GeneralGame`](crate::GeneralGame), [`Keyed`](crate::Keyed) and [`Dominance`](crate::Dominance)
/// the game has; [`FaultKind`] lists what it finds. The game, or the state of a puzzle from
/// closures, must be `Clone + PartialEq + Debug`. It explores near the start, plays seeded random
/// games and solves their endgames. It holds a bound to the best plays among the positions nearest
/// the start. If no play ends there, it searches for an end, and does the same around that end. All
/// that stays within 256 MiB, and within a budget that a [`Check`] as second argument can change.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// # impl gametree::Keyed for Stairs {
/// #     type Key = u32;
/// #     fn key(&self) -> u32 { self.left / 2 }
/// # }
/// // The key of this `Stairs` is `self.left / 2`, which merges different positions.
/// let fault = gametree::check!(Stairs { left: 30 }).unwrap_err();
/// assert_eq!(fault.kind, gametree::FaultKind::Key);
/// println!("{fault}");
/// ```
#[doc(alias = "validate", alias = "fuzz")]
#[macro_export]
macro_rules! check {
    ($game:expr $(,)?) => {
        $crate::check!($game, $crate::Check::new())
    };
    ($game:expr, $check:expr $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::__private::{AsGame as _, Lacks as _};
        let game = &$game;
        let game = game.gametree_game();
        let traits = $crate::__private::Detect::of(game).puzzle().two_player().general();
        $crate::__private::run_check($check, game, &traits.keyed().dominance())
    }};
}

/// The budget, seed and strictness of a [`check!`](crate::check!).
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// use gametree::{Check, check};
///
/// let coverage = check!(Stairs { left: 30 }, Check::new().nodes(5000).seed(7)).unwrap();
/// assert!(coverage.games > 0);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    nodes: u64,
    seed: u64,
    is_strict: bool,
}

impl Check {
    /// A budget of 100,000 nodes, and seed 0.
    pub const fn new() -> Self {
        Self { nodes: 100_000, seed: 0, is_strict: false }
    }

    /// Tests about this many moves. To find the best plays for a bound, it applies up to four times
    /// as many more. If random moves reach no end of a puzzle, a search for one gets four times
    /// as many, or 32 times if the puzzle has a bound other than 0.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.nodes = nodes;
        self
    }

    /// Plays other random games.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Makes whatever could not be tested a fault, of the kind [`FaultKind::Untested`]. That is
    /// everything in [`Coverage::untested`]. The [`notes`](Coverage::notes) stay notes, because
    /// correct rules may have them.
    ///
    /// A bound counts as tested only if it was compared with the best play of every position. So
    /// give a strict check a small instance.
    ///
    /// ```
    /// use gametree::{Check, FaultKind, check, minimize};
    ///
    /// let ring = |goal| {
    ///     minimize(0, |&n, steps| steps.push((n + 1) % 9, 1u32), move |&n| (n == goal).then_some(0))
    /// };
    /// assert!(check!(ring(5), Check::new().nodes(999).strict()).is_ok());
    /// // No play reaches 10, so there is no play to test the bound against.
    /// let fault = check!(ring(10), Check::new().nodes(999).strict()).unwrap_err();
    /// assert_eq!(fault.kind, FaultKind::Untested);
    /// ```
    #[doc(alias = "deny warnings", alias = "pedantic")]
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self
    }
}

impl Default for Check {
    fn default() -> Self {
        Self::new()
    }
}

/// The body of `check!`.
///
/// # Errors
///
/// The first fault found.
#[allow(clippy::needless_pass_by_value, reason = "the macro is given a builder")]
pub fn run_check<G>(check: Check, game: &G, traits: &Detect<G>) -> Result<Coverage, Fault<G::Move>>
where
    G: GameState + Clone + PartialEq + Debug,
{
    let mut coverage = check_rules(&check, game, &traits.0[0])?;
    for rules in &traits.0[1..] {
        coverage.add(check_rules(&check, game, rules)?);
    }
    if check.is_strict && !coverage.untested.is_empty() {
        return Err(Fault::untested(&coverage));
    }
    Ok(coverage)
}

/// Checks a game as one kind of game.
pub(crate) fn check_rules<G: Checkable>(
    check: &Check,
    game: &G,
    rules: &Rules<G>,
) -> Result<Coverage, Fault<G::Move>> {
    let mut explorer = Explorer::new(game, rules);
    let rng = &mut Rng::with_seed(check.seed);
    let raw_fault =
        match catch_unwind(AssertUnwindSafe(|| explore(&mut explorer, check.nodes, rng))) {
            Ok(Ok(())) => return Ok(explorer.into_coverage()),
            Ok(Err(raw_fault)) => raw_fault,
            Err(panic) => explorer.panicked(&*panic),
        };
    Err(raw_fault.into_fault(game, rules))
}

fn explore<G: Checkable>(explorer: &mut Explorer<G>, budget: u64, rng: &mut Rng) -> TestResult<G> {
    explorer.begin()?;
    walk_lines(&mut BruteForce::new(explorer), budget, rng)?;
    if explorer.info.is_puzzle() {
        search_for_plays(explorer, budget)?;
        if explorer.info.is_keyed {
            reversibility::observe(explorer, usize::try_from(budget / 4).unwrap_or(usize::MAX));
        }
    }
    Ok(())
}

/// Searches a puzzle without testing each move, which is far quicker, and tests the plays found.
fn search_for_plays<G: Checkable>(explorer: &mut Explorer<G>, budget: u64) -> TestResult<G> {
    let cost = 1 + if explorer.info.is_keyed { 0 } else { explorer.state_bytes / BYTES_PER_MOVE };
    let moves =
        |factor| usize::try_from(budget.saturating_mul(factor)).unwrap_or(usize::MAX) / cost;
    let mut is_end_far = !explorer.coverage.whole;
    if is_end_far && (explorer.seen.bound || explorer.seen.cycle) || explorer.info.has_dominance {
        is_end_far = bounds::test_near_start(explorer, moves(2))?;
    }
    if is_end_far && explorer.shortest_play.is_none() {
        // A long search pays only if its play could expose a bound, and a bound of 0 is seldom
        // wrong.
        goal_search::find_play(explorer, moves(if explorer.seen.nonzero_bound { 32 } else { 4 }))?;
    }
    match explorer.shortest_play.take() {
        Some(play) if is_end_far && explorer.seen.bound => {
            bounds::test_near_end(explorer, &play, moves(2))
        }
        _ => Ok(()),
    }
}

/// Short lines come first, so that a fault is found with a short line if it has one.
fn walk_lines<G: Checkable>(
    brute_force: &mut BruteForce<G>,
    budget: u64,
    rng: &mut Rng,
) -> TestResult<G> {
    if let Some(deepest) = brute_force.solve_endgame(budget / 4)?.last() {
        let coverage = &mut brute_force.explorer.coverage;
        (coverage.depth, coverage.whole) = (deepest.horizon, deepest.complete);
        if coverage.whole {
            return Ok(());
        }
    }
    if brute_force.explorer.info.is_puzzle() {
        playouts::beam_search(brute_force, brute_force.explorer.coverage.nodes + budget / 4)?;
    }
    let mut length = 16;
    while brute_force.explorer.coverage.nodes < budget - budget / 8 {
        if !playouts::play_at_random(brute_force, length, budget, rng)? {
            length = (length * 2).min(budget as usize / 4).max(1);
        }
    }
    brute_force.compare_same_key_pairs(budget / 8, budget / 4)
}
