//! What differs between kinds of game, for the tools that work on any. A new kind is one impl.

use std::ops::RangeInclusive;

#[cfg(feature = "cli")]
use super::situation::Payoffs;
use super::situation::{Situation, edges};
use crate::game::{
    Aim, GameState, GeneralGame, Parts, Player, Puzzle, Turn, TwoPlayer, Widen, snapshot,
};

/// What holds for every game of a kind and type.
#[derive(Clone, Copy)]
pub(crate) struct Nature {
    /// The trait that makes it this kind.
    pub(crate) name: &'static str,
    /// 0 for a game that has only moves.
    pub(crate) players: usize,
    /// Whether it pays in payoffs, and not in scores.
    pub(crate) is_general: bool,
    /// Whether one number tells what two players get.
    pub(crate) is_zero_sum: bool,
    /// 1 if the first or only player maximizes, and else -1.
    pub(crate) sign: i128,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line asks"))]
    pub(crate) is_scored: bool,
    /// The size of a state, and of an undo unless that looks like a copy of a state with a heap.
    pub(crate) state_bytes: usize,
    pub(crate) undo_bytes: Option<usize>,
}

impl Nature {
    pub(crate) fn is_puzzle(self) -> bool {
        self.players == 1 && !self.is_general
    }

    fn of<G: GameState>(name: &'static str, players: usize) -> Self {
        let undo_bytes = (!snapshot::is_undo::<G>()).then_some(size_of::<G::Undo>());
        Self {
            name,
            players,
            is_general: false,
            is_zero_sum: players == 2,
            sign: 1,
            is_scored: players > 0,
            state_bytes: size_of::<G>(),
            undo_bytes,
        }
    }
}

/// Scores are the game's own, widened. The defaults are those of a game that has only moves.
pub(crate) trait Kind<G: GameState>: Send + Sync {
    fn nature(&self) -> Nature;

    /// The first `most` of the moves that a search tries.
    fn moves(&self, game: &G, most: usize) -> Vec<G::Move> {
        game.moves().into_iter().take(most).collect()
    }

    /// All that a general game says of its first `most` moves.
    fn situation(&self, _game: &G, _most: usize) -> Option<Situation> {
        None
    }

    #[cfg(feature = "cli")]
    fn reward(&self, _game: &G, _mv: G::Move) -> Payoffs {
        Payoffs::default()
    }

    /// What `mv` adds.
    fn step(&self, _game: &G, _mv: G::Move) -> i128 {
        0
    }

    /// What stopping here adds, if a play may.
    fn end(&self, _game: &G) -> Option<i128> {
        None
    }

    /// Whether the game has ended, whatever moves it lists.
    fn is_over(&self, _game: &G) -> bool {
        false
    }

    /// `None` if there is only one player.
    fn turn(&self, _game: &G) -> Option<Player> {
        None
    }

    /// `None` also for the bound that means "no idea".
    fn bound(&self, _game: &G) -> Option<i128> {
        None
    }

    fn value_range(&self, _game: &G) -> RangeInclusive<i32> {
        -i32::MAX..=i32::MAX
    }

    /// A guess at what is still to come.
    fn guess(&self, _game: &G) -> i128 {
        0
    }

    /// The first `most` of the moves that are searched past a horizon.
    fn noisy_moves(&self, _game: &G, _most: usize) -> Option<Vec<G::Move>> {
        None
    }

    fn move_slot(&self, _game: &G, _mv: G::Move) -> Option<u16> {
        None
    }
}

pub(crate) struct OnlyMoves;

impl<G: GameState> Kind<G> for OnlyMoves {
    fn nature(&self) -> Nature {
        Nature::of::<G>("GameState", 0)
    }
}

pub(crate) struct AsPuzzle;

impl<G: Puzzle> Kind<G> for AsPuzzle {
    fn nature(&self) -> Nature {
        let sign = if G::AIM == Aim::Maximize { 1 } else { -1 };
        Nature { sign, is_scored: G::Score::GREATEST != 0, ..Nature::of::<G>("Puzzle", 1) }
    }

    fn step(&self, game: &G, mv: G::Move) -> i128 {
        game.move_score(mv).to_wide()
    }

    fn end(&self, game: &G) -> Option<i128> {
        game.end_score().map(Widen::to_wide)
    }

    fn bound(&self, game: &G) -> Option<i128> {
        game.bound().map(Widen::to_wide).filter(|&bound| !G::AIM.knows_nothing::<G::Score>(bound))
    }

    fn guess(&self, game: &G) -> i128 {
        game.estimate().to_wide()
    }
}

pub(crate) struct AsTwoPlayer;

impl<G: TwoPlayer> Kind<G> for AsTwoPlayer {
    fn nature(&self) -> Nature {
        Nature::of::<G>("TwoPlayer", 2)
    }

    fn step(&self, game: &G, mv: G::Move) -> i128 {
        game.points(mv).into()
    }

    fn end(&self, game: &G) -> Option<i128> {
        game.result().map(i128::from)
    }

    fn is_over(&self, game: &G) -> bool {
        game.result().is_some()
    }

    fn turn(&self, game: &G) -> Option<Player> {
        Some(game.turn())
    }

    fn value_range(&self, game: &G) -> RangeInclusive<i32> {
        game.value_range()
    }

    fn guess(&self, game: &G) -> i128 {
        if game.result().is_some() { 0 } else { game.evaluate().into() }
    }

    fn noisy_moves(&self, game: &G, most: usize) -> Option<Vec<G::Move>> {
        let noisy = game.result().is_none().then(|| game.noisy_moves())??;
        Some(noisy.into_iter().take(most).collect())
    }

    fn move_slot(&self, game: &G, mv: G::Move) -> Option<u16> {
        game.move_slot(mv)
    }
}

/// Its moves include the outcomes, and its scores are all 0.
pub(crate) struct AsGeneral;

impl<G: GeneralGame> Kind<G> for AsGeneral {
    fn nature(&self) -> Nature {
        let nature = Nature::of::<G>("GeneralGame", G::Payoff::PLAYERS);
        Nature {
            is_general: true,
            is_zero_sum: nature.is_zero_sum && G::Payoff::IS_SCALAR,
            ..nature
        }
    }

    fn moves(&self, game: &G, most: usize) -> Vec<G::Move> {
        edges(game, most).into_iter().map(|(mv, _)| mv).collect()
    }

    fn situation(&self, game: &G, most: usize) -> Option<Situation> {
        Some(Situation::of(game, most))
    }

    #[cfg(feature = "cli")]
    fn reward(&self, game: &G, mv: G::Move) -> Payoffs {
        Payoffs::of(game.reward(mv))
    }

    fn end(&self, game: &G) -> Option<i128> {
        self.is_over(game).then_some(0)
    }

    fn is_over(&self, game: &G) -> bool {
        matches!(game.to_move(), Turn::Over(_))
    }
}
