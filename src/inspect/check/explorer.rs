//! Walks a game one move at a time, and tests each step.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt::Debug;

use super::bound_claim::BoundClaim;
use super::coverage::Coverage;
use super::fault::{FaultKind, RawFault};
use super::observations::Observations;
use super::position::PositionTest;
use super::size::{MAX_CHECKED_MOVES, STORE_BYTES, footprint};
use super::text::side_by_side;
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
    /// The bound on the line that allows the least.
    tightest: Option<BoundClaim>,
    /// The number of noisy moves in a row that lead here.
    noisy_moves: usize,
    /// The number of moves since the start or the last null move. Only these can form a cycle.
    real_moves: usize,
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
    /// Whether the game has `restore_from_key`.
    restores: bool,
    /// The shortest line so far after which a play may stop.
    pub(super) shortest_play: Option<Vec<G::Move>>,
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
            restores: false,
            shortest_play: None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.line.len()
    }

    /// The longest line that fits the memory. An undo that looks like a copy of the state is
    /// charged as one.
    pub(super) fn max_depth(&self) -> usize {
        let undo = self.info.undo_bytes.unwrap_or(self.state_bytes).max(size_of::<G::Undo>());
        STORE_BYTES / (undo + size_of::<LineEntry>() + size_of::<G::Move>())
    }

    /// Whether the line may grow.
    pub(super) fn has_room(&self) -> bool {
        self.depth() <= self.max_depth()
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
        self.restores = (self.rules.restore_from_key_of)(&mut self.start.clone(), self.start);
        self.seen.key_is_whole_state = self.restores;
        self.seen.repetition_draws = self.fresh_view().repetition_draws;
        self.arrive(0, None)
    }

    /// The null move, unless the last move was one too.
    pub(super) fn null_move(&self) -> Option<G::Move> {
        self.view().null_move.filter(|_| self.depth() == 0 || self.entry().real_moves > 0)
    }

    /// Plays one of the current moves, or the null move.
    pub(super) fn enter(&mut self, mv: G::Move) -> TestResult<G> {
        let is_null = self.view().null_move == Some(mv);
        let move_score = if is_null { 0 } else { (self.rules.reward)(&self.game, mv).score };
        if self.view().turn == Some(Player::Second) {
            self.seen.second_scores[usize::from(move_score > 0)] |= move_score != 0;
        }
        // The `bound_from` of a move also holds for every later move.
        let (view, LineEntry { score, mut tightest, .. }) = (self.view(), self.entry());
        for (index, (&listed, bound)) in view.moves.iter().zip(&view.bounds_from).enumerate() {
            tightest = self.tighten(tightest, bound.map(|bound| score + bound), Some(index));
            if listed == mv {
                break;
            }
        }
        self.coverage.nodes += 1;
        self.line.push(mv);
        let undo = self.game.apply(mv);
        self.undos.push(undo);
        self.arrive(score + move_score, tightest)
    }

    /// Adds a bound of the current position, which allows the whole play this `total` score.
    fn tighten(
        &self,
        tightest: Option<BoundClaim>,
        total: Option<i128>,
        from_move: Option<usize>,
    ) -> Option<BoundClaim> {
        let (sign, depth) = (self.sign(), self.depth());
        let new = total.map(|total| BoundClaim { gain: total * sign, depth, from_move });
        // Of equal bounds the later one is kept, because the play from it is shorter.
        new.into_iter().chain(tightest).min_by_key(|claim| claim.gain)
    }

    fn arrive(&mut self, score: i128, tightest: Option<BoundClaim>) -> TestResult<G> {
        let view = self.fresh_view();
        let is_real = self.line.last().is_some_and(|&mv| self.view().null_move != Some(mv));
        let real_moves = if is_real { self.entry().real_moves + 1 } else { 0 };
        self.test_position(&view, is_real)
            .map_err(|fault| RawFault { moves: self.line.clone(), ..fault })?;
        let was_noisy = self.line.last().is_some_and(|mv| self.view().noisy().contains(mv));
        let noisy_moves = if was_noisy { self.entry().noisy_moves + 1 } else { 0 };
        let cycle = self.look_for_cycle(&view, score, real_moves, noisy_moves > 0);
        if cycle.is_some_and(|length| length <= noisy_moves) {
            let detail = format!("the last moves are noisy, and lead back to {:?}", self.game);
            return Err(self.raw_fault(FaultKind::NoisyMove, detail));
        }
        self.observe(&view, score);

        let tightest = self.tighten(tightest, view.bound.map(|bound| score + bound), None);
        self.entries.push(LineEntry {
            score,
            bound: view.bound,
            tightest,
            noisy_moves,
            real_moves,
        });
        self.push_snapshot(view);
        self.test_bound()
    }

    fn test_position(&mut self, view: &View<G::Move>, follows_real_move: bool) -> TestResult<G> {
        let position =
            PositionTest { rules: self.rules, start: self.start, game: &self.game, view };
        if !follows_real_move && let Some(before) = self.snapshots.back() {
            position.test_null_move(&before.state, &before.view)?;
        }
        position.test_view()?;
        position.test_repetition_draws(self.seen.repetition_draws)?;
        position.test_dense_key(&mut self.dense_len)?;
        if self.restores {
            self.seen.key_is_whole_state &= position.test_restore_from_key()?;
        }
        Ok(())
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
        real_moves: usize,
        must_look: bool,
    ) -> Option<usize> {
        // As in Brent's algorithm, the position at the last power of two finds the long cycles.
        let (brent_distance, mut shortest) =
            (self.depth() - self.depth().next_power_of_two() / 2, None);
        for back in (1..=RECENT_POSITIONS)
            .chain([brent_distance])
            .filter(|back| (1..=self.snapshots.len().min(real_moves)).contains(back))
        {
            let earlier = &self.snapshots[self.snapshots.len() - back];
            if !must_look && self.seen.free_cycle || earlier.view.key_hash != view.key_hash {
                continue;
            }
            // A two-player game may hold a clock or its history, so that only its key comes again.
            self.seen.cycle |=
                view.turn.is_some() && (self.rules.have_same_key)(&earlier.state, &self.game);
            if earlier.state == self.game {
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
        seen.observe(&self.game, view);
        if view.end.is_some() && self.shortest_play.as_ref().is_none_or(|play| depth < play.len()) {
            self.shortest_play = Some(self.line.clone());
        }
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
    }

    /// Tests that a play which stops here beats no bound on its line.
    fn test_bound(&self) -> TestResult<G> {
        let entry = self.entry();
        let (Some(end), Some(claim)) = (self.view().end, entry.tightest) else { return Ok(()) };
        if (entry.score + end) * self.sign() <= claim.gain {
            return Ok(());
        }
        let state = self.state_after(&self.line[..claim.depth]);
        let before = self.entries[claim.depth].score;
        Err(claim.fault(self.rules, &state, &self.line, before, entry.score + end))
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
            if !self.moves().contains(&mv) && self.null_move() != Some(mv) {
                let detail =
                    format!("{mv:?} was among the moves the last time\nin {:?}", self.game);
                return Err(self.raw_fault(FaultKind::Unrepeatable, detail));
            }
            self.enter(mv)?;
        }
        Ok(())
    }

    /// Plays each move after `line`. A quicker search has met an end or a panic there.
    pub(super) fn try_each_move_after(&mut self, line: &[G::Move]) -> TestResult<G> {
        self.go_to(line)?;
        for mv in self.moves().to_vec() {
            self.enter(mv)?;
            self.leave_to(line.len())?;
        }
        self.leave_to(0)
    }

    pub(super) fn into_coverage(self) -> Coverage {
        let mut coverage = self.coverage;
        coverage.notes = self.seen.notes(self.info);
        coverage.untested = self.seen.untested(self.info, coverage.whole);
        coverage
    }
}
