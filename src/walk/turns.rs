//! What a search asks of a general game, with each answer held to the trait's contract.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::game::{GameState, GeneralGame, Parts, Payoff, Turn};
use crate::run::{Advice, Halt, Memory, PayoffBounds, SearchFault};

/// Who picks the next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mover {
    Player(usize),
    Chance,
}

#[inline(always)]
fn finite<P: Payoff>(payoff: P) -> Result<P, Halt> {
    if payoff.is_all_finite() { Ok(payoff) } else { Err(Halt::Fault(SearchFault::NotFinite)) }
}

/// Who moves, or else the final payoff.
#[inline(always)]
pub(crate) fn mover<G: GeneralGame>(game: &G) -> Result<ControlFlow<G::Payoff, Mover>, Halt> {
    match game.to_move() {
        Turn::Player(player) if player < G::Payoff::PLAYERS => Ok(Continue(Mover::Player(player))),
        Turn::Player(_) => Err(Halt::Fault(SearchFault::NoSuchPlayer)),
        Turn::Chance => Ok(Continue(Mover::Chance)),
        Turn::Over(payoff) => finite(payoff).map(Break),
    }
}

#[inline(always)]
pub(crate) fn reward<G: GeneralGame>(game: &G, mv: G::Move) -> Result<G::Payoff, Halt> {
    finite(game.reward(mv))
}

#[inline(always)]
pub(crate) fn guess<G: GeneralGame>(game: &G) -> Result<G::Payoff, Halt> {
    Ok(PayoffBounds::within(&game.payoff_range()).clamp(finite(game.guess())?))
}

#[inline(always)]
pub(crate) fn prior<G: GameState>(game: &G, mv: G::Move) -> Result<f32, Halt> {
    Some(game.prior(mv))
        .filter(|prior| (0.0..f32::INFINITY).contains(prior))
        .ok_or(Halt::Fault(SearchFault::BadPrior))
}

/// Adds the outcomes that can happen to `edges`, each with its weight, and returns the sum of
/// those.
#[inline(always)]
pub(crate) fn list_outcomes<G: GeneralGame>(
    game: &G,
    edges: &mut Vec<(G::Move, f64)>,
    memory: &Memory,
) -> Result<f64, Halt> {
    let (mut total, mut has_room) = (0_u64, Ok(()));
    game.outcomes(|mv, weight| {
        if weight > 0 && has_room.is_ok() {
            total += u64::from(weight);
            has_room = memory.push(edges, (mv, weight.into()));
        }
    });
    has_room?;
    if total == 0 { Err(Halt::Fault(SearchFault::NoOutcome)) } else { Ok(total as f64) }
}

/// What there is to say of a position without a search: its first move, and a guess.
pub(crate) fn first_impression<G: GeneralGame>(
    game: &G,
) -> Result<Advice<G::Move, G::Payoff>, Halt> {
    Ok(match mover(game)? {
        Break(payoff) => Advice::new(payoff, None),
        Continue(Mover::Chance) => {
            Advice::new(PayoffBounds::within(&game.payoff_range()).clamp(Parts::splat(0.0)), None)
        }
        Continue(Mover::Player(_)) => Advice::new(
            guess(game)?,
            Some(game.moves().into_iter().next().ok_or(Halt::Fault(SearchFault::Stuck))?),
        ),
    })
}
