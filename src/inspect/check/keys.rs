//! Holds positions with equal keys to equal futures.
//!
//! Futures are compared by what they come to, and moves by their sorted scores. Neither looks at
//! the names or order of the moves, which allows mirror images.

use std::collections::HashMap;

use super::explorer::{Checkable, Explorer, Tested};
use super::fault::{FaultKind, Finding, side_by_side};
use super::future::Survey;
use super::general::{Outline, describe};
use super::size::BUDGET;
use super::view::View;
use crate::game::{GameState, Player};

/// Once this many positions, or this many moves to them, are remembered, all are forgotten.
const MOST_WITNESSES: usize = 1 << 15;
const MOST_LINKS: usize = 1 << 19;
const MOST_SUSPECTS: usize = 16;

/// What two positions have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    KeyHash(u64),
    DenseIndex(usize),
}

/// What a position shows without a search.
pub(super) struct Testimony {
    end: Option<i128>,
    turn: Option<Player>,
    /// The scores of its moves, sorted. `None` if there are too many moves to know them all.
    steps: Option<Vec<i128>>,
    outline: Option<Outline>,
}

impl Testimony {
    pub(super) fn of<M: Copy + PartialEq + std::fmt::Debug>(view: &View<M>) -> Self {
        let mut steps = view.steps.clone();
        steps.sort_unstable();
        let steps = (!view.is_cut_short()).then_some(steps);
        let outline = view.situation.as_ref().filter(|_| !view.is_cut_short()).map(Outline::of);
        Self { end: view.end, turn: view.turn, steps, outline }
    }
}

/// The position that stands for a name.
struct Witness<G> {
    /// Kept while the budget lasts, to tell a transposition from another state with the same name.
    state: Option<G>,
    /// The last link of the line to it.
    link: Option<usize>,
    testimony: Testimony,
    future: Survey,
}

/// Two lines to positions with one name.
pub(super) struct Suspect<M> {
    name: Name,
    pub(super) lines: [Vec<M>; 2],
}

pub(super) struct Witnesses<G: GameState> {
    by_name: HashMap<Name, Witness<G>>,
    /// The bytes of their states, and of their testimonies.
    bytes: (usize, usize),
    /// A move and the link before it, so that long lines share their beginnings.
    links: Vec<(G::Move, Option<usize>)>,
    /// The link of each move of the current line, as far as it has one.
    linked: Vec<usize>,
    /// Different states whose futures were seen to different horizons.
    suspects: Vec<Suspect<G::Move>>,
    suspects_met: usize,
}

impl<G: Checkable> Witnesses<G> {
    pub(super) fn new() -> Self {
        Self {
            by_name: HashMap::new(),
            bytes: (0, 0),
            links: Vec::new(),
            linked: Vec::new(),
            suspects: Vec::new(),
            suspects_met: 0,
        }
    }

    /// Holds the current position to the witnesses of its key and its dense key.
    pub(super) fn test(&mut self, explorer: &mut Explorer<G>, future: Survey) -> Tested<G> {
        let view = explorer.view();
        let names =
            [view.key.map(Name::KeyHash), view.dense_key.map(|(index, _)| Name::DenseIndex(index))];
        names.into_iter().flatten().try_for_each(|name| self.test_name(explorer, name, future))
    }

    fn test_name(&mut self, explorer: &mut Explorer<G>, name: Name, future: Survey) -> Tested<G> {
        self.forget_if_full(explorer.depth());
        let testimony = Testimony::of(explorer.view());
        let mut has_state = self.bytes.0 < BUDGET;
        if let Some(old) = self.by_name.get(&name) {
            let suspect = |links: &_| Suspect {
                name,
                lines: [line_of(links, old.link), explorer.line.clone()],
            };
            let sides = [(&old.testimony, old.future), (&testimony, future)];
            if contrast(explorer, sides).is_some() {
                suspect(&self.links).test(explorer, &sides)?;
            }
            let is_settled = old.future.complete && future.complete;
            if !is_settled && old.state.as_ref() != Some(&explorer.game) {
                // Ever fewer newcomers replace a suspect, which spreads the suspects over the run.
                self.suspects_met += 1;
                let place =
                    fastrand::Rng::with_seed(self.suspects_met as u64).usize(..self.suspects_met);
                if self.suspects.len() < MOST_SUSPECTS {
                    self.suspects.push(suspect(&self.links));
                } else if place < MOST_SUSPECTS {
                    self.suspects[place] = suspect(&self.links);
                }
            }
            explorer.seen.repeated_key =
                explorer.seen.repeated_key || line_of(&self.links, old.link) != explorer.line;
            if old.future.complete || !future.complete && old.future.horizon >= future.horizon {
                return Ok(());
            }
            has_state = old.state.is_some();
        } else {
            self.bytes.0 += explorer.state_bytes;
            self.bytes.1 += testimony.steps.as_deref().map_or(0, size_of_val);
            self.bytes.1 += testimony.outline.as_ref().map_or(0, Outline::bytes);
        }
        let state = has_state.then(|| explorer.game.clone());
        let link = self.link(explorer);
        self.by_name.insert(name, Witness { state, link, testimony, future });
        Ok(())
    }

    /// The last link of the current line.
    fn link(&mut self, explorer: &mut Explorer<G>) -> Option<usize> {
        self.linked.truncate(explorer.unchanged);
        for &mv in &explorer.line[self.linked.len()..] {
            self.links.push((mv, self.linked.last().copied()));
            self.linked.push(self.links.len() - 1);
        }
        explorer.unchanged = explorer.depth();
        self.linked.last().copied()
    }

    fn forget_if_full(&mut self, depth: usize) {
        let most_links =
            MOST_LINKS.min(BUDGET / size_of::<(G::Move, Option<usize>)>()).max(2 * depth);
        if self.by_name.len() > MOST_WITNESSES
            || self.bytes.1 > BUDGET
            || self.links.len() > most_links
        {
            self.by_name.clear();
            self.bytes = (0, 0);
            self.links.clear();
            self.linked.clear();
        }
    }

    pub(super) fn take_suspects(&mut self) -> Vec<Suspect<G::Move>> {
        std::mem::take(&mut self.suspects)
    }
}

fn line_of<M: Copy>(links: &[(M, Option<usize>)], last: Option<usize>) -> Vec<M> {
    let backwards = std::iter::successors(last, |&link| links[link].1);
    let mut line: Vec<_> = backwards.map(|link| links[link].0).collect();
    line.reverse();
    line
}

impl<M: Copy> Suspect<M> {
    pub(super) fn test<G: Checkable<Move = M>>(
        &self,
        explorer: &Explorer<G>,
        sides: &[(&Testimony, Survey); 2],
    ) -> Tested<G> {
        let Some([this, that]) = contrast(explorer, *sides) else { return Ok(()) };
        let [one, other] = self.lines.each_ref().map(|line| explorer.state_after(line));
        let advice = match (self.name, &explorer.rules.key) {
            // Only their hashes are equal.
            (Name::KeyHash(_), Some(key)) if !(key.same)(&one, &other) => return Ok(()),
            (Name::KeyHash(_), _) => None,
            (Name::DenseIndex(_), _) => Some(&(
                "equal indices of `dense_key` have different futures",
                "give positions with different keys different indices",
            )),
        };
        let (here, there) = side_by_side(&other, &one);
        Err(Finding {
            kind: FaultKind::Key,
            advice,
            moves: self.lines[1].clone(),
            detail: format!("after the first, {that}: {here}\nafter the other, {this}: {there}"),
            other: Some(("other moves to the same key", self.lines[0].clone())),
        })
    }
}

/// How two positions differ, in words for each.
fn contrast<G: Checkable>(
    explorer: &Explorer<G>,
    [(one, near), (other, far)]: [(&Testimony, Survey); 2],
) -> Option<[String; 2]> {
    Some(
        if let (Some(this), Some(that)) = (&one.outline, &other.outline)
            && this != that
        {
            [this, that].map(Outline::to_string)
        } else if near.worth.contradicts(&far.worth) {
            [(near, far), (far, near)]
                .map(|(own, other)| describe(&own.worth, &other.worth, explorer.nature.players))
        } else if one.end != other.end {
            [one, other].map(|side| {
                side.end.map_or("a play cannot stop".into(), |end| {
                    format!("a play can stop, with {end}")
                })
            })
        } else if one.turn != other.turn && one.end.is_none() {
            [one, other]
                .map(|side| format!("it is the turn of {:?}", side.turn.unwrap_or_default()))
        } else if one.turn.is_some() && (near.low > far.high || far.low > near.high) {
            [near, far].map(|future| future.value())
        } else if explorer.nature.is_puzzle() && (near.beats(&far) || far.beats(&near)) {
            [near, far].map(|future| future.plays(explorer.sign()))
        } else if one.steps != other.steps {
            [one, other].map(|side| match &side.steps {
                Some(steps) => format!("there are {} move(s), scoring {steps:?}", steps.len()),
                None => "there are thousands of moves".into(),
            })
        } else {
            return None;
        },
    )
}
