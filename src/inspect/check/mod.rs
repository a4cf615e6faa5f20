//! Looks for mistakes in a game's rules.

mod endgame;
mod explorer;
mod findings;
mod keys;
mod view;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::rules::Rules;
use crate::game::GameState;
use explorer::{Explorer, Finding};
pub use findings::{Coverage, Fault, FaultKind};

/// The lines that the scout keeps at each level.
const SCOUTS: usize = 24;
/// The nodes for solving one endgame.
const ENDGAME_NODES: u64 = 400;

/// Looks for mistakes in a game's rules, and returns `Result<`[`Coverage`]`, `[`Fault`]`>`.
///
/// It tests whichever of [`Puzzle`](crate::Puzzle), [`TwoPlayer`](crate::TwoPlayer) and
/// [`Keyed`](crate::Keyed) the game has; [`FaultKind`] lists what it finds. The game must be
/// `Clone + PartialEq + Debug`. It explores near the start, plays seeded random games and solves
/// their endgames, within a budget that a [`Check`] as second argument can change.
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
        $crate::__private::run_check($check, game, &detect.key(detect.duel(detect.puzzle(rules))))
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

    /// Applies about this many moves.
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
    let mut explorer = Explorer::new(game, rules);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        explorer.explore(check.nodes, &mut Rng::with_seed(check.seed))
    }));
    let finding = match outcome {
        Ok(Ok(())) => return Ok(explorer.into_coverage()),
        Ok(Err(finding)) => finding,
        Err(panic) => explorer.panicked(&*panic),
    };
    Err(finding.into_fault(game, rules))
}

impl<G: GameState + Clone + PartialEq + Debug> Explorer<'_, G> {
    /// Short lines come first, so that a fault is found with a short line if it has one.
    fn explore(&mut self, budget: u64, rng: &mut Rng) -> Result<(), Finding<G::Move>> {
        self.begin()?;
        if let Some(deepest) = self.solve_endgame(budget / 4)?.last() {
            (self.coverage.depth, self.coverage.whole) = (deepest.horizon, deepest.complete);
        }
        if self.coverage.whole {
            return Ok(());
        }
        self.scout(self.coverage.nodes + budget / 4)?;
        let mut length = 16;
        while self.coverage.nodes < budget - budget / 8 {
            if !self.play_at_random(length, rng)? {
                length = (length * 2).min(budget as usize / 4).max(1);
            }
        }
        self.settle_suspects(budget / 8)
    }

    /// Plays up to `length` moves and solves the endgames. Says whether the game ran out of moves.
    fn play_at_random(&mut self, length: usize, rng: &mut Rng) -> Result<bool, Finding<G::Move>> {
        // Some games lean on the first or last move, to reach the corners that chance misses. Some
        // leave each position by its moves in turn, which sweeps a maze far faster than chance does.
        let (habit, mut exits) = (rng.u8(..8), std::collections::HashMap::new());
        while self.depth() < length && !self.moves().is_empty() {
            let last = self.moves().len() - 1;
            let index = match (habit, self.view().key) {
                (0, _) if rng.u8(..16) > 0 => 0,
                (1, _) if rng.u8(..16) > 0 => last,
                (_, Some(key)) if habit > 4 || length > 1000 => {
                    let exit = exits.entry(key).or_insert_with(|| rng.usize(..=last));
                    *exit = (*exit + 1) % (last + 1);
                    *exit
                }
                _ => rng.usize(..=last),
            };
            self.enter(self.moves()[index])?;
            self.survey(0, u64::MAX)?;
        }
        let ended = self.moves().is_empty();
        self.walk_back()?;
        Ok(ended)
    }

    /// Returns to the start, solving ever larger endgames on the way while they are small.
    fn walk_back(&mut self) -> Result<(), Finding<G::Move>> {
        self.coverage.games += 1;
        let end = self.depth();
        for back in (0..7).map(|power| 1 << power).take_while(|&back| back <= end) {
            self.leave_to(end - back)?;
            if !self.solve_endgame(ENDGAME_NODES)?.last().is_some_and(|future| future.complete) {
                break;
            }
            self.coverage.endgames += 1;
        }
        self.leave_to(0)
    }

    /// Follows a puzzle's estimate to a finished play. Random moves seldom reach a goal, and only a
    /// finished play can show that a bound is wrong.
    fn scout(&mut self, until: u64) -> Result<(), Finding<G::Move>> {
        let mut seen = std::collections::HashSet::new();
        let mut lines: Vec<Vec<G::Move>> = vec![Vec::new()];
        let mut goal = None;
        while self.rules.puzzle.is_some() && !lines.is_empty() && self.coverage.nodes < until {
            let mut ranked = Vec::new();
            for line in &lines {
                self.go_to(line)?;
                for mv in self.moves().to_vec() {
                    if self.coverage.nodes >= until {
                        break;
                    }
                    self.enter(mv)?;
                    if self.view().end.is_some() {
                        goal = Some(self.line());
                    }
                    if self.view().key.is_none_or(|key| seen.insert(key)) {
                        ranked.push((self.promise(), ranked.len(), self.line()));
                    }
                    self.leave_to(line.len())?;
                }
            }
            ranked.sort_by_key(|&(promise, ..)| std::cmp::Reverse(promise));
            ranked.truncate(SCOUTS);
            // Neighbours in the original order share the most moves.
            ranked.sort_by_key(|&(_, order, _)| order);
            lines = ranked.into_iter().map(|(.., line)| line).collect();
        }
        match goal {
            Some(goal) => self.go_to(&goal).and_then(|()| self.walk_back()),
            None => self.leave_to(0),
        }
    }
}
