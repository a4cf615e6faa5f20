//! Looks for mistakes in a game's rules.

mod bounds;
mod coverage;
mod dominance;
mod endgame;
mod explorer;
mod fault;
mod future;
mod general;
mod graph;
mod hints;
mod keys;
mod playouts;
mod size;
mod view;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::kind::Kind;
use super::rules::Rules;
use crate::game::GameState;
pub use coverage::Coverage;
use endgame::Surveyor;
use explorer::{Checkable, Explorer, Tested};
pub use fault::{Fault, FaultKind};
#[cfg(feature = "cli")]
pub(crate) use view::MOST_CHECKED;

/// Looks for mistakes in a game's rules, and returns `Result<`[`Coverage`]`, `[`Fault`]`>`.
///
/// It tests whichever of [`Puzzle`](crate::Puzzle), [`TwoPlayer`](crate::TwoPlayer),
/// [`GeneralGame`](crate::GeneralGame), [`Keyed`](crate::Keyed) and [`Dominance`](crate::Dominance)
/// the game has; [`FaultKind`] lists what it finds. The game, or the state of a puzzle from
/// closures, must be `Clone + PartialEq + Debug`. It explores near the start, plays seeded random
/// games and solves their endgames. It holds a bound to the best plays among the positions nearest
/// the start. All that stays within 256 MiB, and within a budget that a [`Check`] as second
/// argument can change.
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
        let (detect, rules) = $crate::__private::Detect::of(game);
        let rules = detect.dominance(detect.key(detect.general(detect.duel(detect.puzzle(rules)))));
        $crate::__private::run_check($check, game, &rules)
    }};
}

/// The budget and seed of a [`check!`](crate::check!).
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
}

impl Check {
    /// A budget of 100,000 nodes, and seed 0.
    pub const fn new() -> Self {
        Self { nodes: 100_000, seed: 0 }
    }

    /// Tests about this many moves. To find the best plays for a bound, it applies up to twice as
    /// many more.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.nodes = nodes;
        self
    }

    /// Plays other random games.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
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
pub fn run_check<G>(check: Check, game: &G, rules: &Rules<G>) -> Result<Coverage, Fault<G::Move>>
where
    G: GameState + Clone + PartialEq + Debug,
{
    let mut coverage = check_as(rules.kind(), &check, game, rules)?;
    for kind in rules.other_kinds() {
        coverage.add(check_as(kind, &check, game, rules)?);
    }
    Ok(coverage)
}

fn check_as<G: Checkable>(
    kind: &dyn Kind<G>,
    check: &Check,
    game: &G,
    rules: &Rules<G>,
) -> Result<Coverage, Fault<G::Move>> {
    let mut explorer = Explorer::new(game, rules, kind);
    let rng = &mut Rng::with_seed(check.seed);
    let finding = match catch_unwind(AssertUnwindSafe(|| explore(&mut explorer, check.nodes, rng)))
    {
        Ok(Ok(())) => return Ok(explorer.into_coverage()),
        Ok(Err(finding)) => finding,
        Err(panic) => explorer.panicked(&*panic),
    };
    Err(finding.into_fault(game, rules))
}

fn explore<G: Checkable>(explorer: &mut Explorer<G>, budget: u64, rng: &mut Rng) -> Tested<G> {
    explorer.begin()?;
    walk_lines(&mut Surveyor::new(explorer), budget, rng)?;
    if explorer.nature.is_puzzle() {
        let is_due = !explorer.coverage.whole && (explorer.seen.bound || explorer.seen.cycle);
        if is_due || explorer.rules.dominance.is_some() {
            bounds::test_on_graph(explorer, budget.saturating_mul(2))?;
        }
    }
    Ok(())
}

/// Short lines come first, so that a fault is found with a short line if it has one.
fn walk_lines<G: Checkable>(surveyor: &mut Surveyor<G>, budget: u64, rng: &mut Rng) -> Tested<G> {
    if let Some(deepest) = surveyor.solve_endgame(budget / 4)?.last() {
        let coverage = &mut surveyor.explorer.coverage;
        (coverage.depth, coverage.whole) = (deepest.horizon, deepest.complete);
        if coverage.whole {
            return Ok(());
        }
    }
    if surveyor.explorer.nature.is_puzzle() {
        playouts::scout(surveyor, surveyor.explorer.coverage.nodes + budget / 4)?;
    }
    let mut length = 16;
    while surveyor.explorer.coverage.nodes < budget - budget / 8 {
        if !playouts::play_at_random(surveyor, length, rng)? {
            length = (length * 2).min(budget as usize / 4).max(1);
        }
    }
    surveyor.settle_suspects(budget / 8)
}
