//! Walks a game one move at a time, and tests each step.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt::Debug;

use super::coverage::{Coverage, Observations};
use super::fault::{FaultKind, RawFault, side_by_side};
use super::general;
use super::size::{MAX_CHECKED_MOVES, STORE_BYTES, footprint, is_truncated};
use crate::game::{GameState, Player, snapshot};
use crate::inspect::rules::{GameInfo, Rules};
use crate::inspect::view::View;

/// At every move, this many earlier positions are searched for a repetition.
const RECENT_POSITIONS: usize = 8;

/// A game that can be checked.
pub(crate) trait Checkable: GameState + Clone + PartialEq + Debug {}

impl<G: GameState + Clone + PartialEq + Debug> Checkable for G {}

/// The result of one test: a value, or the fault that the test found.
pub(super) type TestResult<G, T = ()> = Result<T, RawFault<<G as GameState>::Move>>;

/// A position on the current line.
#[derive(Clone, Copy)]
struct LineEntry {
    /// The sum of the scores on the way here.
    score: i128,
    bound: Option<i128>,
    /// The lowest total gain that any bound on the line allows, and the depth of that bound.
    tightest: Option<(i128, usize)>,
    /// The number of noisy moves in a row that lead here.
    noisy_moves: usize,
}

/// A copy of a position, with which the result of `undo` is compared.
struct Snapshot<G: GameState> {
    state: G,
    view: View<G::Move>,
    bytes: usize,
}

pub(super) struct Explorer<'r, G: GameState> {
    pub(super) rules: &'r Rules<G>,

    pub(super) info: GameInfo,
    pub(super) start: &'r G,
    pub(super) game: G,
    pub(super) coverage: Coverage,
    pub(super) seen: Observations,
    /// The largest footprint of a state so far.
    pub(super) state_bytes: usize,
    /// The current line. A move is on it from before its `apply` until after its `undo`, so that
    /// the report of a panic includes the move.
    pub(super) line: Vec<G::Move>,
    /// The number of moves at the start of the line that have not changed since this field was set.
    pub(super) unchanged: usize,
    undos: Vec<G::Undo>,
    entries: Vec<LineEntry>,
    /// The snapshots of the last positions of the line, as many as fit the budget.
    snapshots: VecDeque<Snapshot<G>>,
    snapshot_bytes: usize,
    dense_len: Option<usize>,
}

impl<'r, G: Checkable> Explorer<'r, G> {
    pub(super) fn new(start: &'r G, rules: &'r Rules<G>) -> Self {
        Self {
            rules,
            info: rules.info,
            start,
            game: start.clone(),
            coverage: Coverage::of(rules.info),
            seen: Observations::default(),
            state_bytes: size_of::<G>().max(1),
            line: Vec::new(),
            unchanged: 0,
            undos: Vec::new(),
            entries: Vec::new(),
            snapshots: VecDeque::new(),
            snapshot_bytes: 0,
            dense_len: None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.line.len()
    }

    /// Whether the line may grow. An undo that looks like a copy of the state is charged as one.
    pub(super) fn has_room(&self) -> bool {
        let undo = self.info.undo_bytes.unwrap_or(self.state_bytes).max(size_of::<G::Undo>());
        self.depth() <= STORE_BYTES / (undo + size_of::<LineEntry>() + size_of::<G::Move>())
    }

    fn fresh_view(&self) -> View<G::Move> {
        self.rules.view(&self.game, MAX_CHECKED_MOVES)
    }

    fn entry(&self) -> LineEntry {
        self.entries[self.entries.len() - 1]
    }

    pub(super) fn view(&self) -> &View<G::Move> {
        &self.snapshots[self.snapshots.len() - 1].view
    }

    /// The moves that a search would try.
    pub(super) fn moves(&self) -> &[G::Move] {
        &self.view().moves[..self.view().scores.len()]
    }

    pub(super) fn sign(&self) -> i128 {
        self.info.sign
    }

    /// The gain of the whole play, according to the puzzle's estimate.
    pub(super) fn estimated_gain(&self) -> i128 {
        (self.entry().score + self.view().estimate) * self.sign()
    }

    /// The state after a line that was walked before.
    pub(super) fn state_after(&self, line: &[G::Move]) -> G {
        let mut state = self.start.clone();
        for &mv in line {
            state.apply(mv);
        }
        state
    }

    pub(super) fn raw_fault(&self, kind: FaultKind, detail: String) -> RawFault<G::Move> {
        RawFault { kind, advice: None, moves: self.line.clone(), detail, other: None }
    }

    pub(super) fn panicked(&self, panic: &(dyn Any + Send)) -> RawFault<G::Move> {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        self.raw_fault(FaultKind::Panic, format!("the panic says: {text}"))
    }

    pub(super) fn begin(&mut self) -> TestResult<G> {
        self.arrive(0)
    }

    /// Plays one of the current moves.
    pub(super) fn enter(&mut self, mv: G::Move) -> TestResult<G> {
        let move_score = (self.rules.reward)(&self.game, mv).score;
        if self.view().turn == Some(Player::Second) {
            self.seen.second_scores[usize::from(move_score > 0)] |= move_score != 0;
        }
        self.coverage.nodes += 1;
        self.line.push(mv);
        let undo = self.game.apply(mv);
        self.undos.push(undo);
        self.arrive(self.entry().score + move_score)
    }

    fn arrive(&mut self, score: i128) -> TestResult<G> {
        let view = self.fresh_view();
        if let Some(difference) = view.difference(&self.fresh_view()) {
            return Err(self
                .raw_fault(FaultKind::Unrepeatable, format!("{difference}\nin {:?}", self.game)));
        }
        if view.turn.is_some() && view.end.is_none() && view.moves.is_empty() {
            return Err(self.raw_fault(FaultKind::Stuck, format!("in {:?}", self.game)));
        }
        self.test_chance(&view)?;
        self.test_dense_key(&view)?;
        let was_noisy = self.line.last().is_some_and(|mv| self.view().noisy().contains(mv));
        let noisy_moves = if was_noisy { self.entry().noisy_moves + 1 } else { 0 };
        let cycle = self.look_for_cycle(&view, score, noisy_moves > 0);
        self.test_noisy_moves(&view, cycle.is_some_and(|length| length <= noisy_moves))?;
        self.observe(&view, score);

        let own = view.bound.map(|bound| ((score + bound) * self.sign(), self.depth()));
        let earlier = self.entries.last().and_then(|entry| entry.tightest);
        let tightest = own.into_iter().chain(earlier).min_by_key(|&(allowed, _)| allowed);
        self.entries.push(LineEntry { score, bound: view.bound, tightest, noisy_moves });
        self.push_snapshot(view);
        self.test_bound()
    }

    fn push_snapshot(&mut self, view: View<G::Move>) {
        let bytes = self.state_bytes + view.bytes();
        self.snapshot_bytes += bytes;
        while self.snapshot_bytes > STORE_BYTES && self.snapshots.len() > 1 {
            self.snapshot_bytes -= self.snapshots.pop_front().map_or(0, |oldest| oldest.bytes);
        }
        self.snapshots.push_back(Snapshot { state: snapshot::take(&self.game).0, view, bytes });
    }

    /// The length of a cycle that the last move closes. Once a cycle without cost is known, the
    /// states are compared only if `must_look` is set.
    fn look_for_cycle(
        &mut self,
        view: &View<G::Move>,
        score: i128,
        must_look: bool,
    ) -> Option<usize> {
        // As in Brent's algorithm, the position at the last power of two finds the long cycles.
        let (brent_distance, mut shortest) =
            (self.depth() - self.depth().next_power_of_two() / 2, None);
        for back in (1..=RECENT_POSITIONS)
            .chain([brent_distance])
            .filter(|back| (1..=self.snapshots.len()).contains(back))
        {
            let earlier = &self.snapshots[self.snapshots.len() - back];
            if (must_look || !self.seen.free_cycle)
                && earlier.view.key_hash == view.key_hash
                && earlier.state == self.game
            {
                self.seen.cycle = true;
                self.seen.free_cycle |=
                    (score - self.entries[self.depth() - back].score) * self.sign() >= 0;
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
        seen.moves_after_result |= view.scores.len() < view.moves.len();
        seen.too_many_moves |= is_truncated(view);
        seen.bound |= view.bound.is_some();
        // Moves may share a slot, as promotions do. It is a mistake only if all moves always do.
        let slots: Vec<_> = view.slots.iter().flatten().collect();
        if let [first, others @ ..] = &slots[..]
            && !others.is_empty()
        {
            let is_one_slot = others.iter().all(|slot| slot == first);
            seen.one_slot |= is_one_slot;
            seen.several_slots |= !is_one_slot;
        }
        seen.payoff_range |= view
            .general
            .as_ref()
            .is_some_and(|at| at.range.start().is_finite() || at.range.end().is_finite());

        if let (Some(entry), Some(after), None) =
            (self.entries.last(), view.bound, &seen.inconsistent_bound)
            && let (Some(before), move_score) = (entry.bound, score - entry.score)
            && (move_score + after) * sign > before * sign
        {
            seen.inconsistent_bound = Some(format!(
                "the bound breaks the step rule: it is {before} before {:?}, which scores {move_score}, and {after} in {:?}. \
                 That is allowed, but is often the sign of a wrong bound",
                self.line[depth - 1],
                self.game
            ));
        }
        if view.end.is_none() {
            let (low, high) = view.value_limits();
            seen.value_range |= low.is_some() || high.is_some();
            let is_outside = low.is_some_and(|low| view.estimate < low)
                || high.is_some_and(|high| view.estimate > high);
            // An evaluation of 0 is also the default of a game without `evaluate`.
            if is_outside && view.estimate != 0 && seen.evaluation_out_of_range.is_none() {
                seen.evaluation_out_of_range = Some(format!(
                    "`evaluate` is {}, outside the `value_range` of {:?}, in {:?}. A search cuts it to the \
                     range, so such guesses look alike: give results and guesses one scale",
                    view.estimate, view.value_range, self.game
                ));
            }
        }
    }

    /// Tests the outcomes, payoffs and priors of a position.
    fn test_chance(&self, view: &View<G::Move>) -> TestResult<G> {
        let fault = view.general.as_ref().and_then(|view| general::find_fault(view, self.info));
        let bad_prior = || {
            let mut priors = view.moves.iter().zip(&view.priors);
            let (mv, prior) = priors.find(|(_, prior)| !(0.0..f32::INFINITY).contains(*prior))?;
            Some((FaultKind::Prior, format!("the prior of {mv:?} is {prior}")))
        };
        fault.or_else(bad_prior).map_or(Ok(()), |(kind, detail)| {
            Err(self.raw_fault(kind, format!("{detail}\nin {:?}", self.game)))
        })
    }

    /// `is_noisy_cycle` says whether noisy moves alone have led back to this position.
    fn test_noisy_moves(&self, view: &View<G::Move>, is_noisy_cycle: bool) -> TestResult<G> {
        let (game, moves) = (&self.game, &view.moves);
        let detail = match view.noisy().iter().find(|mv| !is_truncated(view) && !moves.contains(mv))
        {
            _ if is_noisy_cycle => format!("the last moves are noisy, and lead back to {game:?}"),
            Some(mv) => format!("{mv:?} is noisy, but the moves are {moves:?}\nin {game:?}"),
            None => return Ok(()),
        };
        Err(self.raw_fault(FaultKind::NoisyMove, detail))
    }

    fn test_dense_key(&mut self, view: &View<G::Move>) -> TestResult<G> {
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
        Err(RawFault { advice, ..self.raw_fault(FaultKind::Key, detail) })
    }

    /// Tests that a play which stops here beats no bound on its line.
    fn test_bound(&self) -> TestResult<G> {
        let entry = self.entry();
        let (Some(end), Some((allowed, depth))) = (self.view().end, entry.tightest) else {
            return Ok(());
        };
        if (entry.score + end) * self.sign() <= allowed {
            return Ok(());
        }
        let (bounded, moves) = (self.entries[depth], self.line[..depth].to_vec());
        let (bound, real) = (bounded.bound.unwrap_or(0), entry.score + end - bounded.score);
        let play = if depth == self.depth() { "stopping at once" } else { "a play from there" };
        let detail = format!(
            "`bound` is {bound}, but {play} adds {real}\nin {:?}",
            self.state_after(&moves)
        );
        let other =
            (depth < self.depth()).then(|| ("that play, from the start", self.line.clone()));
        Err(RawFault { moves, other, ..self.raw_fault(FaultKind::Bound, detail) })
    }

    /// Takes moves back until `depth` are left.
    pub(super) fn leave_to(&mut self, depth: usize) -> TestResult<G> {
        while self.depth() > depth {
            let (Some(&mv), Some(undo)) = (self.line.last(), self.undos.pop()) else { break };
            self.entries.pop();
            self.snapshot_bytes -= self.snapshots.pop_back().map_or(0, |left| left.bytes);
            self.game.undo(mv, undo);
            match self.snapshots.back() {
                Some(before) => self.test_undo(before)?,
                None => self.push_snapshot(self.fresh_view()),
            }
            self.line.pop();
            self.unchanged = self.unchanged.min(self.line.len());
        }
        Ok(())
    }

    fn test_undo(&self, before: &Snapshot<G>) -> TestResult<G> {
        let states = || {
            let (before, after) = side_by_side(&before.state, &self.game);
            format!("before the last move: {before}\nafter its undo:       {after}")
        };
        if self.game != before.state {
            return Err(self.raw_fault(FaultKind::Undo, states()));
        }
        match before.view.difference(&self.fresh_view()) {
            Some(difference) => {
                Err(self.raw_fault(FaultKind::Undo, format!("{difference}\n{}", states())))
            }
            None => Ok(()),
        }
    }

    /// Goes to the end of a line that was walked before.
    pub(super) fn go_to(&mut self, line: &[G::Move]) -> TestResult<G> {
        let shared = self.line.iter().zip(line).take_while(|(here, there)| here == there).count();
        self.leave_to(shared)?;
        for &mv in &line[shared..] {
            if !self.moves().contains(&mv) {
                let detail =
                    format!("{mv:?} was among the moves the last time\nin {:?}", self.game);
                return Err(self.raw_fault(FaultKind::Unrepeatable, detail));
            }
            self.enter(mv)?;
        }
        Ok(())
    }

    pub(super) fn into_coverage(self) -> Coverage {
        let mut coverage = self.coverage;
        coverage.notes = self.seen.notes(self.info);
        coverage.untested = self.seen.untested(self.info, coverage.whole);
        coverage
    }
}
