//! Walks a game one move at a time, and tests each step.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt::Debug;

use super::coverage::{Coverage, Observations};
use super::fault::{FaultKind, Finding, side_by_side};
use super::size::{BUDGET, footprint};
use super::view::View;
use super::{general, hints};
use crate::game::{GameState, Player};
use crate::inspect::kind::{Kind, Nature};
use crate::inspect::rules::Rules;

/// How far back a repetition is looked for at every move.
const RECENT: usize = 8;

/// A game that can be checked.
pub(super) trait Checkable: GameState + Clone + PartialEq + Debug {}

impl<G: GameState + Clone + PartialEq + Debug> Checkable for G {}

/// The outcome of a step of the check.
pub(super) type Tested<G, T = ()> = Result<T, Finding<<G as GameState>::Move>>;

/// A position on the current line.
#[derive(Clone, Copy)]
struct Place {
    /// The sum of the scores on the way here.
    score: i128,
    bound: Option<i128>,
    /// The least gain that a bound on the way here allows the whole play, and that bound's depth.
    tightest: Option<(i128, usize)>,
    /// How many of the last moves to it were noisy.
    noisy_moves: usize,
}

/// What an undo is held to.
struct Record<G: GameState> {
    state: G,
    view: View<G::Move>,
    bytes: usize,
}

pub(super) struct Explorer<'r, G: GameState> {
    pub(super) rules: &'r Rules<G>,
    pub(super) kind: &'r dyn Kind<G>,
    pub(super) nature: Nature,
    pub(super) start: &'r G,
    pub(super) game: G,
    pub(super) coverage: Coverage,
    pub(super) seen: Observations,
    /// The largest footprint of a state so far.
    pub(super) state_bytes: usize,
    /// A move is on the line from before its `apply` until after its `undo`, for a panic's sake.
    pub(super) line: Vec<G::Move>,
    /// How many moves of the line have stayed since this was last set.
    pub(super) unchanged: usize,
    undos: Vec<G::Undo>,
    places: Vec<Place>,
    /// The records of the last places, as many as fit the budget.
    records: VecDeque<Record<G>>,
    record_bytes: usize,
    dense_len: Option<usize>,
}

impl<'r, G: Checkable> Explorer<'r, G> {
    pub(super) fn new(start: &'r G, rules: &'r Rules<G>, kind: &'r dyn Kind<G>) -> Self {
        Self {
            rules,
            kind,
            nature: kind.nature(),
            start,
            game: start.clone(),
            coverage: Coverage::of(kind.nature(), rules.key.is_some(), rules.dominance.is_some()),
            seen: Observations::default(),
            state_bytes: kind.nature().state_bytes.max(1),
            line: Vec::new(),
            unchanged: 0,
            undos: Vec::new(),
            places: Vec::new(),
            records: VecDeque::new(),
            record_bytes: 0,
            dense_len: None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.line.len()
    }

    /// Whether the line may grow. An undo that looks like a copy of the state is charged as one.
    pub(super) fn has_room(&self) -> bool {
        let undo = self.nature.undo_bytes.unwrap_or(self.state_bytes).max(size_of::<G::Undo>());
        self.depth() <= BUDGET / (undo + size_of::<Place>() + size_of::<G::Move>())
    }

    fn look(&self) -> View<G::Move> {
        View::of(&self.game, self.rules, self.kind)
    }

    fn place(&self) -> Place {
        self.places[self.places.len() - 1]
    }

    pub(super) fn view(&self) -> &View<G::Move> {
        &self.records[self.records.len() - 1].view
    }

    /// The moves that a search would try.
    pub(super) fn moves(&self) -> &[G::Move] {
        &self.view().moves[..self.view().steps.len()]
    }

    pub(super) fn sign(&self) -> i128 {
        self.nature.sign
    }

    /// What a puzzle's estimate expects the whole play to gain.
    pub(super) fn promise(&self) -> i128 {
        (self.place().score + self.view().guess) * self.sign()
    }

    /// The state after a line that was walked before.
    pub(super) fn state_after(&self, line: &[G::Move]) -> G {
        let mut state = self.start.clone();
        for &mv in line {
            state.apply(mv);
        }
        state
    }

    pub(super) fn finding(&self, kind: FaultKind, detail: String) -> Finding<G::Move> {
        Finding { kind, advice: None, moves: self.line.clone(), detail, other: None }
    }

    pub(super) fn panicked(&self, panic: &(dyn Any + Send)) -> Finding<G::Move> {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        self.finding(FaultKind::Panic, format!("the panic says: {text}"))
    }

    pub(super) fn begin(&mut self) -> Tested<G> {
        self.arrive(0)
    }

    /// Plays one of the current moves.
    pub(super) fn enter(&mut self, mv: G::Move) -> Tested<G> {
        let step = self.kind.step(&self.game, mv);
        if self.view().turn == Some(Player::Second) {
            self.seen.second_scores[usize::from(step > 0)] |= step != 0;
        }
        self.coverage.nodes += 1;
        self.line.push(mv);
        let undo = self.game.apply(mv);
        self.undos.push(undo);
        self.arrive(self.place().score + step)
    }

    fn arrive(&mut self, score: i128) -> Tested<G> {
        let view = self.look();
        if let Some(difference) = view.difference(&self.look()) {
            return Err(
                self.finding(FaultKind::Unrepeatable, format!("{difference}\nin {:?}", self.game))
            );
        }
        if view.turn.is_some() && view.end.is_none() && view.moves.is_empty() {
            return Err(self.finding(FaultKind::Stuck, format!("in {:?}", self.game)));
        }
        self.test_chance(&view)?;
        self.test_dense_key(&view)?;
        let was_noisy = self.line.last().is_some_and(|mv| self.view().noisy.contains(mv));
        let noisy_moves = if was_noisy { self.place().noisy_moves + 1 } else { 0 };
        let cycle = self.look_for_cycle(&view, score, noisy_moves > 0);
        let is_noisy_cycle = cycle.is_some_and(|length| length <= noisy_moves);
        if let Some(detail) = hints::noisy_fault(&self.game, &view, is_noisy_cycle) {
            return Err(self.finding(FaultKind::NoisyMove, detail));
        }
        hints::observe_slots(&view.slots, &mut self.seen);
        self.observe(&view, score);

        let own = view.bound.map(|bound| ((score + bound) * self.sign(), self.depth()));
        let earlier = self.places.last().and_then(|place| place.tightest);
        let tightest = own.into_iter().chain(earlier).min_by_key(|&(allowed, _)| allowed);
        self.places.push(Place { score, bound: view.bound, tightest, noisy_moves });
        self.record(view);
        self.test_bound()
    }

    fn record(&mut self, view: View<G::Move>) {
        let bytes = self.state_bytes + view.bytes();
        self.record_bytes += bytes;
        while self.record_bytes > BUDGET && self.records.len() > 1 {
            self.record_bytes -= self.records.pop_front().map_or(0, |oldest| oldest.bytes);
        }
        self.records.push_back(Record { state: self.game.clone(), view, bytes });
    }

    /// The length of a cycle that the last move closes. Once a free one is known it looks only if
    /// it `must`.
    fn look_for_cycle(&mut self, view: &View<G::Move>, score: i128, must: bool) -> Option<usize> {
        let (landmark, mut shortest) = (self.depth() - self.depth().next_power_of_two() / 2, None);
        for back in
            (1..=RECENT).chain([landmark]).filter(|back| (1..=self.records.len()).contains(back))
        {
            let earlier = &self.records[self.records.len() - back];
            if (must || !self.seen.free_cycle)
                && earlier.view.key == view.key
                && earlier.state == self.game
            {
                self.seen.cycle = true;
                self.seen.free_cycle |=
                    (score - self.places[self.depth() - back].score) * self.sign() >= 0;
                shortest = shortest.or(Some(back));
            }
        }
        shortest
    }

    /// Notes what is odd about a position, but need not be wrong.
    fn observe(&mut self, view: &View<G::Move>, score: i128) {
        let (depth, sign, seen) = (self.depth(), self.sign(), &mut self.seen);
        if depth == 0 || depth > self.coverage.longest && depth.is_power_of_two() {
            self.state_bytes = self.state_bytes.max(footprint(&self.game));
        }
        self.coverage.longest = self.coverage.longest.max(depth);
        seen.plays_end |= view.end.is_some();
        seen.moves_after_result |= view.steps.len() < view.moves.len();
        seen.too_many_moves |= view.is_cut_short();
        seen.bound |= view.bound.is_some();
        seen.payoff_range |= view
            .situation
            .as_ref()
            .is_some_and(|at| at.range.start().is_finite() || at.range.end().is_finite());

        if let (Some(place), Some(after), None) =
            (self.places.last(), view.bound, &seen.broken_step)
            && let (Some(before), step) = (place.bound, score - place.score)
            && (step + after) * sign > before * sign
        {
            seen.broken_step = Some(format!(
                "the bound breaks the step rule: it is {before} before {:?}, which scores {step}, and {after} in {:?}. \
                 That is allowed, but is often the sign of a wrong bound",
                self.line[depth - 1],
                self.game
            ));
        }
        if view.end.is_none() {
            let (low, high) = view.value_limits();
            seen.value_range |= low.is_some() || high.is_some();
            let is_wild = low.is_some_and(|low| view.guess < low)
                || high.is_some_and(|high| view.guess > high);
            // A guess of 0 is also what a game without `evaluate` gives.
            if is_wild && view.guess != 0 && seen.wild_guess.is_none() {
                seen.wild_guess = Some(format!(
                    "`evaluate` is {}, outside the `value_range` of {:?}, in {:?}. A search cuts it to the \
                     range, so such guesses look alike: give results and guesses one scale",
                    view.guess, view.value_range, self.game
                ));
            }
        }
    }

    fn test_chance(&self, view: &View<G::Move>) -> Tested<G> {
        let is_puzzle_too = self.rules.kind().nature().is_puzzle();
        let fault = view
            .situation
            .as_ref()
            .and_then(|situation| general::fault(situation, self.nature.players, is_puzzle_too));
        let bad_prior = || {
            view.bad_prior
                .map(|(mv, prior)| (FaultKind::Prior, format!("the prior of {mv:?} is {prior}")))
        };
        fault.or_else(bad_prior).map_or(Ok(()), |(kind, detail)| {
            Err(self.finding(kind, format!("{detail}\nin {:?}", self.game)))
        })
    }

    fn test_dense_key(&mut self, view: &View<G::Move>) -> Tested<G> {
        let Some((index, len)) = view.dense_key else { return Ok(()) };
        let first = *self.dense_len.get_or_insert(len);
        if index < len && len == first {
            return Ok(());
        }
        let detail = format!(
            "`dense_key` is ({index}, {len}), and its first `len` was {first}\nin {:?}",
            self.game
        );
        let advice = Some(&(
            "a `dense_key` does not fit its array",
            "keep every index below `len`, and `len` the same for every position",
        ));
        Err(Finding { advice, ..self.finding(FaultKind::Key, detail) })
    }

    /// Holds a play that stops here to every bound on its way.
    fn test_bound(&self) -> Tested<G> {
        let place = self.place();
        let (Some(end), Some((allowed, depth))) = (self.view().end, place.tightest) else {
            return Ok(());
        };
        if (place.score + end) * self.sign() <= allowed {
            return Ok(());
        }
        let (culprit, moves) = (self.places[depth], self.line[..depth].to_vec());
        let (bound, real) = (culprit.bound.unwrap_or(0), place.score + end - culprit.score);
        let play = if depth == self.depth() { "stopping at once" } else { "a play from there" };
        let detail = format!(
            "`bound` is {bound}, but {play} adds {real}\nin {:?}",
            self.state_after(&moves)
        );
        let other =
            (depth < self.depth()).then(|| ("that play, from the start", self.line.clone()));
        Err(Finding { moves, other, ..self.finding(FaultKind::Bound, detail) })
    }

    /// Takes moves back until `depth` are left.
    pub(super) fn leave_to(&mut self, depth: usize) -> Tested<G> {
        while self.depth() > depth {
            let (Some(&mv), Some(undo)) = (self.line.last(), self.undos.pop()) else { break };
            self.places.pop();
            self.record_bytes -= self.records.pop_back().map_or(0, |left| left.bytes);
            self.game.undo(mv, undo);
            match self.records.back() {
                Some(before) => self.test_undo(before)?,
                None => self.record(self.look()),
            }
            self.line.pop();
            self.unchanged = self.unchanged.min(self.line.len());
        }
        Ok(())
    }

    fn test_undo(&self, before: &Record<G>) -> Tested<G> {
        let states = || {
            let (before, after) = side_by_side(&before.state, &self.game);
            format!("before the last move: {before}\nafter its undo:       {after}")
        };
        if self.game != before.state {
            return Err(self.finding(FaultKind::Undo, states()));
        }
        match before.view.difference(&self.look()) {
            Some(difference) => {
                Err(self.finding(FaultKind::Undo, format!("{difference}\n{}", states())))
            }
            None => Ok(()),
        }
    }

    /// Goes to the end of a line that was walked before.
    pub(super) fn go_to(&mut self, line: &[G::Move]) -> Tested<G> {
        let shared = self.line.iter().zip(line).take_while(|(here, there)| here == there).count();
        self.leave_to(shared)?;
        for &mv in &line[shared..] {
            if !self.moves().contains(&mv) {
                let detail =
                    format!("{mv:?} was among the moves the last time\nin {:?}", self.game);
                return Err(self.finding(FaultKind::Unrepeatable, detail));
            }
            self.enter(mv)?;
        }
        Ok(())
    }

    pub(super) fn into_coverage(self) -> Coverage {
        let (mut coverage, is_keyed) = (self.coverage, self.rules.key.is_some());
        coverage.notes = self.seen.notes(self.nature, is_keyed);
        coverage.untested =
            self.seen.untested(is_keyed, self.rules.dominance.is_some(), coverage.whole);
        coverage
    }
}
