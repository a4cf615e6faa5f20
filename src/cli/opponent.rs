//! A search that keeps what it has learned from one move of `play` to the next.

use std::marker::PhantomData;

use super::found::{Found, Outcome};
use super::playable::Playable;
use crate::game::{GameState, GeneralGame};
use crate::run::Limits;
use crate::search::{Engine, Strategy};

/// Searches a position, given the moves that have led to it from the start of the game. Between two
/// calls, moves may have been played and taken back.
pub(super) type Opponent<'a, G> =
    Box<dyn FnMut(&mut G, &[<G as GameState>::Move]) -> Outcome<<G as GameState>::Move> + 'a>;

/// The position that was read, before the moves of `--after`.
pub(super) struct Start<'a, G> {
    pub(super) game: G,
    /// A game need not be `'static`. This field tells the compiler that it outlives its opponent.
    lifetime: PhantomData<&'a G>,
}

impl<G> Start<'_, G> {
    pub(super) fn new(game: G) -> Self {
        Self { game, lifetime: PhantomData }
    }
}

/// The opponent that takes `engine` through the moves of the game, and lets it think.
pub(super) fn from_engine<'a, G, S>(mut engine: Engine<G, S>) -> Opponent<'a, G>
where
    G: Playable + GeneralGame + 'a,
    S: Strategy<G, Answer: Into<Found<G::Move>>> + 'a,
{
    // Each move that the engine has followed, and the position before it.
    let mut followed: Vec<(G::Move, G)> = Vec::new();
    Box::new(move |_, played| {
        let common = followed.iter().zip(played).take_while(|(old, new)| old.0 == **new).count();
        for (_, before) in followed.drain(common..).rev() {
            engine.take_back_unchecked(before);
        }
        for &mv in &played[common..] {
            let mut after = engine.game().clone();
            after.apply(mv);
            after.start_afresh();
            followed.push((mv, engine.play_unchecked(mv, after)));
        }
        Ok(engine.think(Limits::new())?.map(|answer| answer.into().0))
    })
}
