//! The calls that a search makes to a general game. Each checks the game's answer against the
//! contract of the trait.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::game::{GameState, GeneralGame, Parts, Payoff, Turn};
use crate::run::{Advice, AdviceOn, ChargedVec, Halt, Limiter, PayoffBounds, SearchFault};

/// Who picks the next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mover {
    Player(usize),
    Chance,
}

#[inline(always)]
fn finite<P: Payoff>(payoff: P) -> Result<P, Halt> {
    if payoff.is_all_finite() { Ok(payoff) } else { Err(SearchFault::NotFinite.into()) }
}

/// Who is to move, or the final payoff if the game is over.
#[inline(always)]
pub(crate) fn mover<G: GeneralGame>(game: &G) -> Result<ControlFlow<G::Payoff, Mover>, Halt> {
    match game.to_move() {
        Turn::Player(player) if player < G::Payoff::PLAYERS => Ok(Continue(Mover::Player(player))),
        Turn::Player(_) => Err(SearchFault::NoSuchPlayer.into()),
        Turn::Chance => Ok(Continue(Mover::Chance)),
        Turn::Over(payoff) => finite(payoff).map(Break),
    }
}

#[inline(always)]
pub(crate) fn reward<G: GeneralGame>(game: &G, mv: G::Move) -> Result<G::Payoff, Halt> {
    finite(game.reward(mv))
}

/// The static evaluation, clamped to the payoff range.
#[inline(always)]
pub(crate) fn guess<G: GeneralGame>(game: &G) -> Result<G::Payoff, Halt> {
    Ok(PayoffBounds::within(&game.payoff_range()).clamp(finite(game.guess())?))
}

#[inline(always)]
pub(crate) fn prior<G: GameState>(game: &G, mv: G::Move) -> Result<f32, Halt> {
    let prior = game.prior(mv);
    if (0.0..f32::INFINITY).contains(&prior) {
        Ok(prior)
    } else {
        Err(SearchFault::BadPrior.into())
    }
}

/// Appends the moves of a player, or the possible outcomes of chance, to `edges`. Each comes with
/// its weight, which for a player's move is `weight_of(mv)`. Returns the sum of the weights.
#[inline(always)]
pub(crate) fn list_edges<G: GeneralGame>(
    game: &G,
    mover: Mover,
    edges: &mut ChargedVec<(G::Move, f64)>,
    limiter: &Limiter,
    weight_of: impl Fn(G::Move) -> Result<f32, Halt>,
) -> Result<f64, Halt> {
    if mover == Mover::Chance {
        return list_outcomes(game, edges);
    }
    let (first, mut total) = (edges.len(), 0.0);
    for (index, mv) in game.moves().into_iter().enumerate() {
        limiter.watch(index)?;
        let weight = weight_of(mv)?.into();
        total += weight;
        edges.push((mv, weight))?;
    }
    if edges.len() == first { Err(SearchFault::Stuck.into()) } else { Ok(total) }
}

#[inline(always)]
fn list_outcomes<G: GeneralGame>(
    game: &G,
    edges: &mut ChargedVec<(G::Move, f64)>,
) -> Result<f64, Halt> {
    let (mut total, mut has_room) = (0_u64, Ok(()));
    game.outcomes(|mv, weight| {
        if weight > 0 && has_room.is_ok() {
            total += u64::from(weight);
            has_room = edges.push((mv, weight.into()));
        }
    });
    has_room?;
    if total == 0 { Err(SearchFault::NoOutcome.into()) } else { Ok(total as f64) }
}

/// The advice that needs no search: the first move, and the static evaluation.
pub(crate) fn static_advice<G: GeneralGame>(game: &G) -> Result<AdviceOn<G>, Halt> {
    Ok(match mover(game)? {
        Break(payoff) => Advice::new(payoff, None),
        Continue(Mover::Chance) => {
            Advice::new(PayoffBounds::within(&game.payoff_range()).clamp(Parts::splat(0.0)), None)
        }
        Continue(Mover::Player(_)) => {
            let first = game.moves().into_iter().next().ok_or(SearchFault::Stuck);
            Advice::new(guess(game)?, Some(first?))
        }
    })
}
