//! The minimax values of a two-player game, backed up from the positions that a search visited.
//!
//! A move that was not searched may be worth anything, so a cutoff leaves a bound. This needs
//! nothing from inside the search, and so it works for every search.

use std::collections::HashMap;
use std::fmt::Write;

use super::recorder::{Log, MAX_CHILDREN, ViewFn, Visit};
use crate::game::{GameState, Player};
use crate::inspect::view::View;

/// A pass carries the values across one more transposition. Bounds are true after any number.
const MAX_PASSES: usize = 64;

/// A lower and an upper bound on what is still to come, from the first player's side.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ValueBounds {
    low: i64,
    high: i64,
}

impl ValueBounds {
    const OPEN: Self = Self { low: i64::MIN, high: i64::MAX };

    fn exact(value: i64) -> Self {
        Self { low: value, high: value }
    }

    fn plus(self, points: i64) -> Self {
        let add = |end: i64| if end == i64::MIN || end == i64::MAX { end } else { end + points };
        Self { low: add(self.low), high: add(self.high) }
    }

    /// The intersection or, if there is none, the nearest end of `outer`.
    fn within(self, outer: Self) -> Self {
        let clamp = |end: i64| end.max(outer.low).min(outer.high);
        Self { low: clamp(self.low), high: clamp(self.high) }
    }

    /// Opens an end that only repeats the value range, so that a cutoff reads as one bound.
    fn without_ends_of(self, range: Self) -> Self {
        match (self.low == range.low, self.high == range.high) {
            _ if self.low == self.high => self,
            (true, false) => Self { low: i64::MIN, ..self },
            (false, true) => Self { high: i64::MAX, ..self },
            _ => self,
        }
    }

    fn describe(self) -> String {
        match (self.low, self.high) {
            (i64::MIN, i64::MAX) => "unknown".into(),
            (i64::MIN, high) => format!("≤ {high}"),
            (low, i64::MAX) => format!("≥ {low}"),
            (low, high) if low == high => format!("= {low}"),
            (low, high) => format!("{low} to {high}"),
        }
    }
}

/// What is known of one visit.
#[derive(Debug)]
struct ValuedVisit {
    /// It is `None` once the game is over.
    turn: Option<Player>,
    /// The points of each move that was searched, and the visit after it.
    searched: Vec<(i64, usize)>,
    /// The number of moves that were not searched. At the horizon only the noisy moves count.
    pruned: usize,
    /// Whether every legal move was searched.
    has_all_moves: bool,
    /// Only a position at the horizon has a static evaluation.
    evaluation: Option<i64>,
    /// Whether the line to the position makes it a draw.
    is_drawn: bool,
    /// Whether the position is on its line a second time, in a game in which that is a draw.
    repeats: bool,
    /// The result, or else the value range.
    range: ValueBounds,
    proven: ValueBounds,
    guess: ValueBounds,
}

impl ValuedVisit {
    fn new<M: Copy + PartialEq + std::fmt::Debug>(
        log: &Log<M>,
        id: usize,
        view: &View<M>,
        repeats: bool,
    ) -> Self {
        let visit = &log.visits[id];
        let (low, high) = view.value_limits();
        let range = ValueBounds {
            low: view.end.or(low).map_or(i64::MIN, |low| low as i64),
            high: view.end.or(high).map_or(i64::MAX, |high| high as i64),
        };
        let scored = view.moves.iter().zip(&view.scores);
        let searched: Vec<_> =
            scored.filter_map(|(mv, &points)| Some((points as i64, log.find(id, mv)?))).collect();
        let (is_leaf, repeats) = (!visit.is_expanded(), repeats && view.repetition_draws);
        let options = if is_leaf { view.noisy().len() } else { view.scores.len() };
        Self {
            turn: view.turn.filter(|_| view.end.is_none()),
            pruned: options.saturating_sub(searched.len()),
            has_all_moves: searched.len() == view.moves.len() && searched.len() <= MAX_CHILDREN,
            searched,
            evaluation: (is_leaf && visit.examined).then_some(view.estimate as i64),
            is_drawn: is_leaf && (view.is_drawn_by_history || repeats),
            repeats,
            range,
            proven: range,
            guess: range,
        }
    }
}

/// The values of all visits, indexed as in the log.
#[derive(Debug)]
pub(super) struct Values {
    visits: Vec<ValuedVisit>,
    /// Whether a move that is missing from the log was really not searched.
    is_complete: bool,
}

impl Values {
    /// `proven_line` has the visits of the best line, if the search has proven it.
    pub(super) fn new<G: GameState>(
        start: G,
        log: &Log<G::Move>,
        view: ViewFn<G>,
        proven_line: &[usize],
    ) -> Self {
        let mut values = Self { visits: replay(start, log, view), is_complete: !log.overflowed };
        values.prove_line(proven_line);
        // Like a table entry, the last visit that was expanded for a key speaks for the others.
        let mut order: Vec<_> = (0..log.visits.len()).collect();
        order.sort_by_key(|&id| log.visits[id].expanded_at);
        let latest: HashMap<_, _> =
            order.into_iter().filter_map(|id| Some((log.visits[id].key?, id))).collect();
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            for (id, visit) in log.visits.iter().enumerate().rev() {
                let twin = visit.key.map(|key| latest[&key]);
                let twin = twin.filter(|&twin| log.visits[twin].is_expanded());
                has_changed |= values.back_up(id, twin.unwrap_or(id));
            }
            if !has_changed {
                break;
            }
        }
        values
    }

    /// Every position on a proven line that ends or repeats has the value of that line.
    fn prove_line(&mut self, line: &[usize]) {
        let Some(last) = line.last().map(|&id| &mut self.visits[id]) else { return };
        if last.repeats {
            last.proven = ValueBounds::exact(0);
        } else if last.turn.is_some() {
            return;
        }
        for pair in line.windows(2).rev() {
            let moves = &self.visits[pair[0]].searched;
            let Some(&(points, _)) = moves.iter().find(|mv| mv.1 == pair[1]) else { return };
            self.visits[pair[0]].proven = self.visits[pair[1]].proven.plus(points);
        }
    }

    /// Updates a visit from its moves and from its `twin`, which has the same key and may be the
    /// visit itself. Returns whether anything has changed.
    fn back_up(&mut self, id: usize, twin: usize) -> bool {
        let visit = &self.visits[id];
        let Some(turn) = visit.turn else { return false };
        let best = |of: fn(&ValuedVisit) -> ValueBounds,
                    stand_pat: Option<i64>,
                    lacks_moves: bool| {
            let searched =
                visit.searched.iter().map(|&(points, next)| of(&self.visits[next]).plus(points));
            let unknown = lacks_moves.then_some(ValueBounds::OPEN);
            best_for(turn, searched.chain(stand_pat.map(ValueBounds::exact)).chain(unknown))
        };
        let proven = best(|next| next.proven, None, !visit.has_all_moves);
        let proven = proven.within(visit.proven).within(self.visits[twin].proven);
        let guess = match visit.evaluation {
            _ if visit.is_drawn => ValueBounds::exact(0),
            _ if twin != id => self.visits[twin].guess,
            Some(_) => best(|next| next.guess, visit.evaluation, visit.pruned > 0),
            None => best(|next| next.guess, None, !visit.has_all_moves),
        };
        let (guess, before) = (guess.within(proven), (visit.proven, visit.guess));
        let has_changed = (proven, guess) != before || proven != self.visits[twin].proven;
        (self.visits[id].proven, self.visits[id].guess) = (proven, guess);
        self.visits[twin].proven = proven;
        has_changed
    }

    /// The lines of a node's label. The line to the node has scored `points`.
    pub(super) fn describe(&self, id: usize, points: i128) -> String {
        let ValuedVisit { turn, searched, pruned, evaluation, range, proven, guess, .. } =
            &self.visits[id];
        let total =
            |value: &ValueBounds| value.without_ends_of(*range).plus(points as i64).describe();
        let mut text = turn.map_or(String::new(), |turn| format!("{turn:?} to move\n"));
        // Beside a guess, the value range alone says too little to be worth a line.
        if proven != range || guess == proven {
            let _ = writeln!(text, "value {}", total(proven));
        }
        if guess != proven {
            let _ = writeln!(text, "guess {}", total(guess));
        }
        let moves = searched.len() + pruned;
        if *pruned > 0 && evaluation.is_none() && self.is_complete && moves <= MAX_CHILDREN {
            let _ = writeln!(text, "pruned {pruned} of {moves} moves");
        }
        text
    }
}

/// The value of the mover's best option. With no options, nothing is known.
fn best_for(turn: Player, options: impl Iterator<Item = ValueBounds>) -> ValueBounds {
    let better = if turn == Player::First { i64::max } else { i64::min };
    options
        .reduce(|a, b| ValueBounds { low: better(a.low, b.low), high: better(a.high, b.high) })
        .unwrap_or(ValueBounds::OPEN)
}

/// Plays through the log without recursion, and asks the rules about each visit.
fn replay<G: GameState>(mut game: G, log: &Log<G::Move>, view: ViewFn<G>) -> Vec<ValuedVisit> {
    let mut visits = Vec::with_capacity(log.visits.len());
    let (mut stack, mut line) = (vec![(0, None, 0)], Vec::new());
    // The number of times that each key is on the current line.
    let mut keys_on_line = HashMap::<_, usize>::new();
    while let Some((id, mv, depth)) = stack.pop() {
        for (key, played) in line.drain(depth..).rev() {
            keys_on_line.entry(key).and_modify(|count| *count -= 1);
            if let Some((mv, undo)) = played {
                game.undo(mv, undo);
            }
        }
        let Visit { key, children, .. } = &log.visits[id];
        line.push((*key, mv.map(|mv| (mv, game.apply(mv)))));
        let count = keys_on_line.entry(*key).or_default();
        *count += 1;
        let repeats = key.is_some() && *count > 1;
        visits.push((id, ValuedVisit::new(log, id, &view(&game, MAX_CHILDREN + 1), repeats)));
        stack.extend(children.iter().map(|&(mv, child)| (child, Some(mv), depth + 1)));
    }
    visits.sort_unstable_by_key(|&(id, _)| id);
    visits.into_iter().map(|(_, visit)| visit).collect()
}
