//! Holds positions with equal keys to equal futures.
//!
//! Futures are compared by what they come to, never move by move, which allows mirror images.

use std::collections::HashMap;
use std::fmt::Debug;

use super::endgame::Future;
use super::explorer::{Explorer, Finding};
use super::findings::FaultKind;
use crate::game::{GameState, Player};

/// Once the remembered lines have this many moves in all, they are forgotten.
const MOST_REMEMBERED: usize = 1 << 19;
/// What a remembered state counts as, in moves.
const STATE_WEIGHT: usize = 16;
const MOST_SUSPECTS: usize = 16;

/// The position that stands for a key.
struct Witness<G: GameState> {
    state: G,
    line: Vec<G::Move>,
    end: Option<i128>,
    turn: Option<Player>,
    moves: usize,
    future: Future,
}

pub(super) struct Keys<G: GameState> {
    witnesses: HashMap<u64, Witness<G>>,
    remembered: usize,
    /// Lines to different states with one key, whose futures were seen to different horizons.
    suspects: Vec<[Vec<G::Move>; 2]>,
    suspects_met: usize,
    /// Whether two lines led to one key.
    pub(super) repeat: bool,
    /// Whether two positions with one key had different numbers of moves.
    pub(super) uneven: bool,
}

impl<G: GameState> Keys<G> {
    pub(super) fn new() -> Self {
        Self {
            witnesses: HashMap::new(),
            remembered: 0,
            suspects: Vec::new(),
            suspects_met: 0,
            repeat: false,
            uneven: false,
        }
    }
}

impl<G: GameState + Clone + PartialEq + Debug> Explorer<'_, G> {
    fn witness(&self, future: Future) -> Witness<G> {
        let view = self.view();
        let turn = view.duel.as_ref().map(|duel| duel.turn);
        Witness {
            state: self.game.clone(),
            line: self.line(),
            end: view.end,
            turn,
            moves: self.moves().len(),
            future,
        }
    }

    pub(super) fn test_key(&mut self, future: Future) -> Result<(), Finding<G::Move>> {
        let (Some(hash), Some(key)) = (self.view().key, &self.rules.key) else { return Ok(()) };
        let new = self.witness(future);
        if let Some(old) =
            self.keys.witnesses.get(&hash).filter(|old| (key.same)(&old.state, &new.state))
        {
            self.keys.repeat |= old.line != new.line;
            self.contrast(old, &new)?;
            if old.state != new.state {
                self.keys.uneven |= old.moves != new.moves;
                if !(old.future.complete && new.future.complete) {
                    // Ever fewer newcomers replace a suspect, which spreads them over the run.
                    self.keys.suspects_met += 1;
                    let (met, pair) =
                        (self.keys.suspects_met, || [old.line.clone(), new.line.clone()]);
                    if self.keys.suspects.len() < MOST_SUSPECTS {
                        self.keys.suspects.push(pair());
                    } else if hash as usize % met < MOST_SUSPECTS {
                        self.keys.suspects[hash as usize % met] = pair();
                    }
                }
            }
            if old.future.complete
                || !new.future.complete && old.future.horizon >= new.future.horizon
            {
                return Ok(());
            }
        }
        self.keys.remembered += STATE_WEIGHT + new.line.len();
        if self.keys.remembered > MOST_REMEMBERED {
            self.keys.witnesses.clear();
            self.keys.remembered = 0;
        }
        self.keys.witnesses.insert(hash, new);
        Ok(())
    }

    /// Looks equally far ahead from both positions of each suspect pair.
    pub(super) fn settle_suspects(&mut self, nodes: u64) -> Result<(), Finding<G::Move>> {
        let suspects = std::mem::take(&mut self.keys.suspects);
        let share = nodes / (2 * suspects.len().max(1) as u64);
        for pair in &suspects {
            let mut sides = Vec::new();
            for line in pair {
                self.go_to(line)?;
                let futures = self.solve_endgame(share)?;
                sides.push(
                    futures.into_iter().map(|future| self.witness(future)).collect::<Vec<_>>(),
                );
            }
            sides[0]
                .iter()
                .zip(&sides[1])
                .try_for_each(|(one, other)| self.contrast(one, other))?;
        }
        self.leave_to(0)
    }

    fn contrast(&self, one: &Witness<G>, other: &Witness<G>) -> Result<(), Finding<G::Move>> {
        let (near, far) = (&one.future, &other.future);
        let beats = |near: &Future, far: &Future| {
            sees_all_of(far, near) && (near.plays > far.plays || near.best > far.best)
        };
        let [this, that] = if one.end != other.end {
            [one, other].map(|side| {
                side.end.map_or("a play cannot stop".into(), |end| {
                    format!("a play can stop, with {end}")
                })
            })
        } else if one.turn != other.turn && one.end.is_none() {
            [one, other]
                .map(|side| format!("it is the turn of {:?}", side.turn.unwrap_or_default()))
        } else if self.rules.duel.is_some() && (near.low > far.high || far.low > near.high) {
            [near, far].map(Future::value)
        } else if self.rules.puzzle.is_some() && (beats(near, far) || beats(far, near)) {
            [near, far].map(|future| self.plays_of(future))
        } else {
            return Ok(());
        };
        Err(Finding {
            kind: FaultKind::Key,
            moves: other.line.clone(),
            detail: format!("here {that}: {:?}\nthere {this}: {:?}", other.state, one.state),
            other: Some(("same key after", one.line.clone())),
        })
    }

    fn plays_of(&self, future: &Future) -> String {
        let within = if future.complete {
            String::new()
        } else {
            format!(" within {} moves", future.horizon)
        };
        match future.best {
            Some(best) => format!(
                "the plays{within} number {} and the best adds {}",
                future.plays,
                best * self.sign()
            ),
            None => format!("no play ends{within}"),
        }
    }
}

fn sees_all_of(far: &Future, near: &Future) -> bool {
    far.complete || far.horizon >= near.horizon
}
