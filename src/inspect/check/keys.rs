//! Tests that positions with equal keys have equal futures.
//!
//! Futures are compared by their values, and moves by their sorted scores. The names and the order
//! of the moves play no part, so mirror images may share a key.

use std::collections::HashMap;

use super::explorer::{Checkable, Explorer, TestResult};
use super::fault::{FaultKind, RawFault};
use super::general::{GeneralSummary, describe};
use super::size::{STORE_BYTES, is_truncated};
use super::subtree_value::SubtreeValue;
use super::text::side_by_side;
use crate::game::{GameState, Player, snapshot};
use crate::inspect::view::View;

/// The table is cleared once it has this many positions, or this many moves that lead to them.
const MAX_KEYS: usize = 1 << 15;
const MAX_LINKS: usize = 1 << 19;
const MAX_PAIRS: usize = 16;

/// A key as the check sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum KeyId {
    KeyHash(u64),
    DenseIndex(usize),
}

/// What can be compared between two positions without a search.
pub(super) struct PositionSummary {
    end: Option<i128>,
    turn: Option<Player>,
    is_forcing: bool,
    has_null_move: bool,
    /// The scores of its moves, sorted. `None` if there are too many moves to know them all.
    scores: Option<Vec<i128>>,
    general: Option<GeneralSummary>,
}

impl PositionSummary {
    pub(super) fn of<M>(view: &View<M>) -> Self {
        let mut scores = view.scores.clone();
        scores.sort_unstable();
        let scores = (!is_truncated(view)).then_some(scores);
        let general = view.general.as_ref().filter(|_| !is_truncated(view)).map(GeneralSummary::of);
        let (is_forcing, has_null_move) = (view.is_forcing, view.null_move.is_some());
        Self { end: view.end, turn: view.turn, is_forcing, has_null_move, scores, general }
    }
}

/// The position with which later positions of the same key are compared.
struct Representative<G> {
    /// It is kept while the budget lasts, to tell a transposition from another state with the same
    /// key.
    state: Option<G>,
    /// The last link of the line to it.
    link: Option<usize>,
    summary: PositionSummary,
    to_go: SubtreeValue,
}

/// Two lines that lead to positions with the same key.
pub(super) struct SameKeyPair<M> {
    id: KeyId,
    pub(super) lines: [Vec<M>; 2],
}

pub(super) struct KeyTable<G: GameState> {
    by_key: HashMap<KeyId, Representative<G>>,
    /// The bytes of the stored states, and the bytes of the summaries.
    bytes: (usize, usize),
    /// Each link is a move and the index of the link before it, so that lines share their prefixes.
    links: Vec<(G::Move, Option<usize>)>,
    /// The link of each move of the current line, as far as it has one.
    linked: Vec<usize>,
    /// A sample of the pairs of different states whose searches did not reach the end of the game.
    pairs: Vec<SameKeyPair<G::Move>>,
    pairs_seen: usize,
}

impl<G: Checkable> KeyTable<G> {
    pub(super) fn new() -> Self {
        Self {
            by_key: HashMap::new(),
            bytes: (0, 0),
            links: Vec::new(),
            linked: Vec::new(),
            pairs: Vec::new(),
            pairs_seen: 0,
        }
    }

    /// Compares the current position with the representatives of its key and of its dense key.
    pub(super) fn test(
        &mut self,
        explorer: &mut Explorer<G>,
        to_go: SubtreeValue,
    ) -> TestResult<G> {
        let view = explorer.view();
        let ids = [
            view.key_hash.map(KeyId::KeyHash),
            view.dense_key.map(|(index, _)| KeyId::DenseIndex(index)),
        ];
        ids.into_iter().flatten().try_for_each(|id| self.test_key(explorer, id, to_go))
    }

    fn test_key(
        &mut self,
        explorer: &mut Explorer<G>,
        id: KeyId,
        to_go: SubtreeValue,
    ) -> TestResult<G> {
        self.clear_if_full(explorer.depth());
        let summary = PositionSummary::of(explorer.view());
        let mut has_state = self.bytes.0 < STORE_BYTES;
        if let Some(old) = self.by_key.get(&id) {
            let pair = |links: &_| SameKeyPair {
                id,
                lines: [line_of(links, old.link), explorer.line.clone()],
            };
            let sides = [(&old.summary, old.to_go), (&summary, to_go)];
            if describe_difference(explorer, sides).is_some() {
                pair(&self.links).test(explorer, &sides)?;
            }
            let is_settled = old.to_go.complete && to_go.complete;
            if !is_settled && old.state.as_ref() != Some(&explorer.game) {
                // Reservoir sampling spreads the pairs over the whole run.
                self.pairs_seen += 1;
                let slot =
                    fastrand::Rng::with_seed(self.pairs_seen as u64).usize(..self.pairs_seen);
                if self.pairs.len() < MAX_PAIRS {
                    self.pairs.push(pair(&self.links));
                } else if slot < MAX_PAIRS {
                    self.pairs[slot] = pair(&self.links);
                }
            }
            explorer.seen.repeated_key =
                explorer.seen.repeated_key || line_of(&self.links, old.link) != explorer.line;
            if old.to_go.complete || !to_go.complete && old.to_go.horizon >= to_go.horizon {
                return Ok(());
            }
            has_state = old.state.is_some();
        } else {
            self.bytes.0 += explorer.state_bytes;
            self.bytes.1 += summary.scores.as_deref().map_or(0, size_of_val);
            self.bytes.1 += summary.general.as_ref().map_or(0, GeneralSummary::bytes);
        }
        let state = has_state.then(|| snapshot::take(&explorer.game).0);
        let link = self.link(explorer);
        self.by_key.insert(id, Representative { state, link, summary, to_go });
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

    fn clear_if_full(&mut self, depth: usize) {
        let max_links =
            MAX_LINKS.min(STORE_BYTES / size_of::<(G::Move, Option<usize>)>()).max(2 * depth);
        if self.by_key.len() > MAX_KEYS
            || self.bytes.1 > STORE_BYTES
            || self.links.len() > max_links
        {
            self.by_key.clear();
            self.bytes = (0, 0);
            self.links.clear();
            self.linked.clear();
        }
    }

    pub(super) fn take_pairs(&mut self) -> Vec<SameKeyPair<G::Move>> {
        std::mem::take(&mut self.pairs)
    }
}

fn line_of<M: Copy>(links: &[(M, Option<usize>)], last: Option<usize>) -> Vec<M> {
    let backwards = std::iter::successors(last, |&link| links[link].1);
    let mut line: Vec<_> = backwards.map(|link| links[link].0).collect();
    line.reverse();
    line
}

impl<M: Copy + PartialEq> SameKeyPair<M> {
    /// The number of moves that it takes to visit both positions. A common prefix is played once.
    pub(super) fn moves_to_replay(&self) -> usize {
        let [one, other] = &self.lines;
        one.len() + other.len() - one.iter().zip(other).take_while(|(a, b)| a == b).count()
    }

    pub(super) fn test<G: Checkable<Move = M>>(
        &self,
        explorer: &Explorer<G>,
        sides: &[(&PositionSummary, SubtreeValue); 2],
    ) -> TestResult<G> {
        let Some([this, that]) = describe_difference(explorer, *sides) else { return Ok(()) };
        let [one, other] = self.lines.each_ref().map(|line| explorer.state_after(line));
        let advice = match self.id {
            // The keys differ, and only their hashes collide.
            KeyId::KeyHash(_) if !(explorer.rules.have_same_key)(&one, &other) => return Ok(()),
            KeyId::KeyHash(_) => sides[0].0.turn.and(Some(&(
                "equal keys have different futures",
                "put what tells these states apart into the key, such as the turn or the moves left; but if `result` reads the earlier positions or a clock, use `repetition_draws` or `is_drawn_by_history` instead",
            ))),
            KeyId::DenseIndex(_) => Some(&(
                "equal indices of `dense_key` have different futures",
                "give positions with different keys different indices",
            )),
        };
        let (here, there) = side_by_side(&other, &one);
        Err(RawFault {
            kind: FaultKind::Key,
            advice,
            moves: self.lines[1].clone(),
            detail: format!("after the first, {that}: {here}\nafter the other, {this}: {there}"),
            other: Some(("other moves to the same key", self.lines[0].clone())),
        })
    }
}

/// Describes how two positions differ, with one text for each.
fn describe_difference<G: Checkable>(
    explorer: &Explorer<G>,
    [(one, one_value), (other, other_value)]: [(&PositionSummary, SubtreeValue); 2],
) -> Option<[String; 2]> {
    Some(
        if let (Some(this), Some(that)) = (&one.general, &other.general)
            && this != that
        {
            [this, that].map(GeneralSummary::to_string)
        } else if one_value.payoff_bounds.contradicts(&other_value.payoff_bounds) {
            [(one_value, other_value), (other_value, one_value)].map(|(own, other)| {
                describe(&own.payoff_bounds, &other.payoff_bounds, explorer.info.players)
            })
        } else if one.end != other.end {
            [one, other].map(|side| {
                side.end.map_or("a play cannot stop".into(), |end| {
                    format!("a play can stop, with {end}")
                })
            })
        } else if one.turn != other.turn && one.end.is_none() {
            [one, other]
                .map(|side| format!("it is the turn of {:?}", side.turn.unwrap_or_default()))
        } else if one.turn.is_some()
            && (one_value.low > other_value.high || other_value.low > one_value.high)
        {
            [one_value, other_value].map(|to_go| to_go.value())
        } else if explorer.info.is_puzzle()
            && (one_value.beats(&other_value) || other_value.beats(&one_value))
        {
            [one_value, other_value].map(|to_go| to_go.plays(explorer.sign()))
        } else if one.scores != other.scores {
            [one, other].map(|side| match &side.scores {
                Some(scores) => format!("there are {} move(s), scoring {scores:?}", scores.len()),
                None => "there are thousands of moves".into(),
            })
        } else if one.is_forcing != other.is_forcing {
            [one, other].map(|side| format!("`is_forcing` is {}", side.is_forcing))
        } else if one.has_null_move != other.has_null_move {
            [one, other].map(|side| {
                format!("there is {} `null_move`", if side.has_null_move { "a" } else { "no" })
            })
        } else {
            return None;
        },
    )
}
