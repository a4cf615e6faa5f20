//! Holds positions with equal keys to equal futures.
//!
//! Futures are compared by what they come to, and moves by their sorted scores. Neither looks at
//! the names or order of the moves, which allows mirror images.

use std::collections::HashMap;
use std::fmt::Debug;

use super::endgame::Future;
use super::explorer::{Explorer, Finding};
use super::findings::{FaultKind, side_by_side};
use crate::game::{GameState, Player};

/// Once this many positions, or this many moves to them, are remembered, all are forgotten.
const MOST_WITNESSES: usize = 1 << 15;
const MOST_LINKS: usize = 1 << 21;
const MOST_SUSPECTS: usize = 16;

/// The position that stands for a key.
struct Witness<G> {
    state: G,
    /// The last link of the line to it.
    link: Option<usize>,
    end: Option<i128>,
    turn: Option<Player>,
    /// The scores of its moves, sorted.
    steps: Vec<i128>,
    future: Future,
}

pub(super) struct Keys<G: GameState> {
    witnesses: HashMap<u64, Witness<G>>,
    /// A move and the link before it, so that long lines share their beginnings.
    links: Vec<(G::Move, Option<usize>)>,
    /// The link of each move of the current line, as far as it has one.
    pub(super) linked: Vec<usize>,
    /// Lines to different states with one key, whose futures were seen to different horizons.
    suspects: Vec<[Vec<G::Move>; 2]>,
    suspects_met: usize,
    /// Whether witnesses are held outside the map, so that no link may go.
    settling: bool,
    /// Whether two lines led to one key.
    pub(super) repeat: bool,
}

impl<G: GameState> Keys<G> {
    pub(super) fn new() -> Self {
        Self {
            witnesses: HashMap::new(),
            links: Vec::new(),
            linked: Vec::new(),
            suspects: Vec::new(),
            suspects_met: 0,
            settling: false,
            repeat: false,
        }
    }

    fn line(&self, witness: &Witness<G>) -> Vec<G::Move> {
        let backwards = std::iter::successors(witness.link, |&link| self.links[link].1);
        let mut line: Vec<_> = backwards.map(|link| self.links[link].0).collect();
        line.reverse();
        line
    }

    /// Ever fewer newcomers replace a suspect, which spreads the suspects over the run.
    fn place_for_suspect(&mut self, hash: u64) -> Option<usize> {
        self.suspects_met += 1;
        let place = (hash.rotate_left(self.suspects_met as u32) as usize) % self.suspects_met;
        if self.suspects.len() < MOST_SUSPECTS {
            self.suspects.push(Default::default());
            return Some(self.suspects.len() - 1);
        }
        (place < MOST_SUSPECTS).then_some(place)
    }
}

impl<G: GameState + Clone + PartialEq + Debug> Explorer<'_, G> {
    fn witness(&mut self, future: Future) -> Witness<G> {
        for depth in self.keys.linked.len()..self.depth() {
            self.keys.links.push((self.line[depth], self.keys.linked.last().copied()));
            self.keys.linked.push(self.keys.links.len() - 1);
        }
        let view = self.view();
        let mut steps = view.steps.clone();
        steps.sort_unstable();
        let (link, turn) =
            (self.keys.linked.last().copied(), view.duel.as_ref().map(|duel| duel.turn));
        Witness { state: self.game.clone(), link, end: view.end, turn, steps, future }
    }

    pub(super) fn test_key(&mut self, future: Future) -> Result<(), Finding<G::Move>> {
        let (Some(hash), Some(key)) = (self.view().key, &self.rules.key) else { return Ok(()) };
        self.forget_if_full();
        let mut new = self.witness(future);
        if let Some(old) =
            self.keys.witnesses.remove(&hash).filter(|old| (key.same)(&old.state, &new.state))
        {
            self.keys.repeat = self.keys.repeat || self.keys.line(&old) != self.line;
            self.contrast(&old, &new)?;
            if old.state != new.state
                && !(old.future.complete && new.future.complete)
                && let Some(place) = self.keys.place_for_suspect(hash)
            {
                self.keys.suspects[place] = [self.keys.line(&old), self.line()];
            }
            if old.future.complete
                || !new.future.complete && old.future.horizon >= new.future.horizon
            {
                new = old;
            }
        }
        self.keys.witnesses.insert(hash, new);
        Ok(())
    }

    /// Keeps a long check in bounded memory.
    fn forget_if_full(&mut self) {
        let keys = &mut self.keys;
        if !keys.settling
            && (keys.witnesses.len() > MOST_WITNESSES
                || keys.links.len() > MOST_LINKS.max(2 * self.line.len()))
        {
            keys.witnesses.clear();
            keys.links.clear();
            keys.linked.clear();
        }
    }

    /// Looks equally far ahead from both positions of each suspect pair.
    pub(super) fn settle_suspects(&mut self, nodes: u64) -> Result<(), Finding<G::Move>> {
        let suspects = std::mem::take(&mut self.keys.suspects);
        self.keys.settling = true;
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
        } else if one.steps != other.steps {
            [one, other].map(|side| {
                format!("there are {} move(s), scoring {:?}", side.steps.len(), side.steps)
            })
        } else {
            return Ok(());
        };
        let (here, there) = side_by_side(&other.state, &one.state);
        Err(Finding {
            kind: FaultKind::Key,
            moves: self.keys.line(other),
            detail: format!("after the first, {that}: {here}\nafter the other, {this}: {there}"),
            other: Some(("other moves to the same key", self.keys.line(one))),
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
                "{} play(s) end{within}, the best adding {}",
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
