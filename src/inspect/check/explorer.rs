//! Walks a game one move at a time, and tests each step.

use std::any::Any;
use std::fmt::Debug;

pub(super) use super::findings::Finding;
use super::findings::{Coverage, FaultKind, side_by_side};
use super::keys::Keys;
use super::view::View;
use crate::game::{GameState, Player};
use crate::inspect::rules::Rules;

/// How far back a repetition is looked for at every move.
const RECENT: usize = 8;

/// A position on the current line.
pub(super) struct Place<G: GameState> {
    state: G,
    view: View<G::Move>,
    /// The sum of the scores on the way here.
    score: i128,
    /// The least gain that a bound on the way here allows the whole play, and that bound's depth.
    tightest: Option<(i128, usize)>,
}

pub(super) struct Explorer<'r, G: GameState> {
    pub(super) rules: &'r Rules<G>,
    pub(super) game: G,
    pub(super) coverage: Coverage,
    pub(super) keys: Keys<G>,
    places: Vec<Place<G>>,
    /// A move is on the line from before its `apply` until after its `undo`, for a panic's sake.
    pub(super) line: Vec<G::Move>,
    undos: Vec<G::Undo>,
    plays_end: bool,
    cycles: bool,
    moves_after_result: bool,
    /// Whether a move of the second player had negative points, and positive ones.
    second_scores: [bool; 2],
}

impl<'r, G: GameState + Clone + PartialEq + Debug> Explorer<'r, G> {
    pub(super) fn new(game: &G, rules: &'r Rules<G>) -> Self {
        Self {
            rules,
            game: game.clone(),
            coverage: Coverage::of(rules),
            keys: Keys::new(),
            places: Vec::new(),
            line: Vec::new(),
            undos: Vec::new(),
            plays_end: false,
            cycles: false,
            moves_after_result: false,
            second_scores: [false; 2],
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.line.len()
    }

    pub(super) fn line(&self) -> Vec<G::Move> {
        self.line.clone()
    }

    fn place(&self) -> &Place<G> {
        &self.places[self.places.len() - 1]
    }

    pub(super) fn view(&self) -> &View<G::Move> {
        &self.place().view
    }

    /// The moves that a search would try.
    pub(super) fn moves(&self) -> &[G::Move] {
        &self.view().moves[..self.view().steps.len()]
    }

    pub(super) fn sign(&self) -> i128 {
        self.rules.puzzle.as_ref().map_or(1, |puzzle| puzzle.sign)
    }

    /// What a puzzle's estimate expects the whole play to gain.
    pub(super) fn promise(&self) -> i128 {
        (self.place().score + self.view().guess) * self.sign()
    }

    pub(super) fn finding(&self, kind: FaultKind, detail: String) -> Finding<G::Move> {
        Finding { kind, moves: self.line(), detail, other: None }
    }

    pub(super) fn panicked(&self, panic: &(dyn Any + Send)) -> Finding<G::Move> {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        self.finding(FaultKind::Panic, format!("the panic says: {text}"))
    }

    pub(super) fn begin(&mut self) -> Result<(), Finding<G::Move>> {
        self.arrive(0, None)
    }

    /// Plays one of the current moves.
    pub(super) fn enter(&mut self, mv: G::Move) -> Result<(), Finding<G::Move>> {
        let score = self.place().score + self.rules.step(&self.game, mv);
        if let Some(duel) =
            self.rules.duel.as_ref().filter(|duel| (duel.turn)(&self.game) == Player::Second)
        {
            let points = (duel.points)(&self.game, mv);
            self.second_scores[usize::from(points > 0)] |= points != 0;
        }
        self.coverage.nodes += 1;
        self.line.push(mv);
        let undo = self.game.apply(mv);
        self.undos.push(undo);
        self.arrive(score, self.place().tightest)
    }

    fn arrive(
        &mut self,
        score: i128,
        tightest: Option<(i128, usize)>,
    ) -> Result<(), Finding<G::Move>> {
        let view = View::of(&self.game, self.rules);
        if let Some(difference) = view.difference(&View::of(&self.game, self.rules)) {
            return Err(
                self.finding(FaultKind::Unrepeatable, format!("{difference}\nin {:?}", self.game))
            );
        }
        if view.duel.as_ref().is_some_and(|duel| duel.result.is_none()) && view.moves.is_empty() {
            return Err(self.finding(FaultKind::Stuck, format!("in {:?}", self.game)));
        }
        let own = view.bound.map(|bound| ((score + bound) * self.sign(), self.depth()));
        let tightest = own.into_iter().chain(tightest).min_by_key(|&(allowed, _)| allowed);

        let recent = self.places.iter().rev().take(RECENT);
        let landmark = self.places.get(self.depth().next_power_of_two() / 2);
        let repeats = |place: &Place<G>| place.view.key == view.key && place.state == self.game;
        self.cycles = self.cycles || recent.chain(landmark).any(repeats);
        self.plays_end |= view.end.is_some();
        self.moves_after_result |= view.steps.len() < view.moves.len();
        self.coverage.longest = self.coverage.longest.max(self.depth());

        self.places.push(Place { state: self.game.clone(), view, score, tightest });
        self.test_bound()
    }

    /// Holds a play that stops here to every bound on its way.
    fn test_bound(&self) -> Result<(), Finding<G::Move>> {
        let place = self.place();
        let (Some(end), Some((allowed, depth))) = (place.view.end, place.tightest) else {
            return Ok(());
        };
        if (place.score + end) * self.sign() <= allowed {
            return Ok(());
        }
        let culprit = &self.places[depth];
        let (bound, real) = (culprit.view.bound.unwrap_or(0), place.score + end - culprit.score);
        let play = if depth == self.depth() { "stopping at once" } else { "a play from there" };
        Err(Finding {
            kind: FaultKind::Bound,
            moves: self.line[..depth].to_vec(),
            detail: format!("`bound` is {bound}, but {play} adds {real}\nin {:?}", culprit.state),
            other: (depth < self.depth()).then(|| ("that play, from the start", self.line())),
        })
    }

    /// Takes moves back until `depth` are left.
    pub(super) fn leave_to(&mut self, depth: usize) -> Result<(), Finding<G::Move>> {
        while self.depth() > depth {
            let (Some(&mv), Some(undo)) = (self.line.last(), self.undos.pop()) else { break };
            self.places.pop();
            self.game.undo(mv, undo);
            let before = self.place();
            let states = || {
                let (before, after) = side_by_side(&before.state, &self.game);
                format!("before the last move: {before}\nafter its undo:       {after}")
            };
            if self.game != before.state {
                return Err(self.finding(FaultKind::Undo, states()));
            }
            if let Some(difference) = before.view.difference(&View::of(&self.game, self.rules)) {
                return Err(self.finding(FaultKind::Undo, format!("{difference}\n{}", states())));
            }
            self.line.pop();
            self.keys.linked.truncate(self.line.len());
        }
        Ok(())
    }

    /// Goes to the end of a line that was walked before.
    pub(super) fn go_to(&mut self, line: &[G::Move]) -> Result<(), Finding<G::Move>> {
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

    pub(super) fn into_coverage(mut self) -> Coverage {
        let scored = self.rules.puzzle.is_some() || self.rules.duel.is_some();
        let notes = [
            (
                self.cycles,
                "moves can cycle: `Dfs` and `Count` may never end, so use `IdaStar`, `AStar` or a limit",
            ),
            (
                scored && !self.plays_end,
                "no play that was tried ends: is `end_score` or `result` ever `Some`?",
            ),
            (self.moves_after_result, "moves are offered after a result; searches ignore them"),
            (
                self.rules.key.is_some() && !self.keys.repeat,
                "no key was reached by two lines, so memoizing may save nothing: is the running score in the key?",
            ),
            (
                self.second_scores == [false, true],
                "the second player's points only ever favour the first: are they missing `turn().sign()`?",
            ),
        ];
        self.coverage.notes =
            notes.iter().filter(|note| note.0).map(|note| note.1.to_owned()).collect();
        self.coverage
    }
}
