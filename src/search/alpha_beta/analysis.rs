//! What a search has found out about a position, and the two ways to find out more: a pass to the
//! next horizon, and solving outright.

use super::modes::AnyRunner;
use super::ordering::History;
use super::range::{Range, seen_by};
use super::runner::{Runner, Workspace};
use super::scale::Scale;
use super::solver::Bracket;
use super::window::{Goal, NO_HORIZON, Task};
use super::{Options, Outcome};
use crate::game::TwoPlayer;
use crate::run::{Error, Halt, Report, SearchFault, Settings, Stats, Status, Verdict, status_of};

/// The position with all its moves, or with one.
struct Subject<M> {
    /// The best answer so far. It has at least a first move.
    answer: Outcome<M>,
    is_one_move: bool,
    scale: Scale,
    /// Whether the value and the move are proven, and only how quick they are is not.
    has_value: bool,
    /// What the solver has proven: of the position after the move, if there is only one.
    bracket: Option<Bracket<M>>,
}

pub(super) struct Analysis<'a, G: TwoPlayer> {
    game: &'a mut G,
    runner: Box<dyn Runner<G> + 'a>,
    /// Whether the runner's table joins transpositions.
    transposes: bool,
    /// Whether the solver may not get to finish, and so should first ask who wins.
    pub(super) asks_who_wins: bool,
    pub(super) space: Workspace,
    subjects: Vec<Subject<G::Move>>,
    scale: Scale,
}

impl<'a, G: TwoPlayer> Analysis<'a, G> {
    /// `guess_parts` says of how many parts of the memory the table of guesses gets one, beside a
    /// solver.
    pub(super) fn new(
        game: &'a mut G,
        (settings, options): (&Settings, Options),
        runner: AnyRunner<'a, G>,
        guess_parts: Option<usize>,
    ) -> Self {
        let transposes = runner.transposes();
        let (memory, has_solver) = (settings.memory(), transposes && !options.quickest);
        let guess_memory = guess_parts.filter(|_| has_solver).map(|parts| memory.split_off(parts));
        let space = Workspace {
            memory,
            guess_memory,
            limiter: settings.limiter(),
            history: History::default(),
            shallowest_reply: 0,
            stats: Stats::default(),
        };
        let scale = if options.quickest { Scale::quickest(0) } else { Scale::PLAIN };
        Self { game, runner, transposes, asks_who_wins: false, space, subjects: Vec::new(), scale }
    }

    /// Asks for the best move, unless the game is over.
    pub(super) fn ask_for_best(&mut self) -> Result<(), Error> {
        if self.game.result().is_none() {
            let first = self.game.moves().into_iter().next().ok_or(Error::Stuck)?;
            self.ask(first, false)?;
        }
        Ok(())
    }

    /// Asks for the value of `mv` or, unless it `is_one_move`, for the best one.
    pub(super) fn ask(&mut self, mv: G::Move, is_one_move: bool) -> Result<(), Error> {
        let answer = Outcome::unknown(mv);
        let subject =
            Subject { answer, is_one_move, scale: self.scale, has_value: false, bracket: None };
        Ok(self.space.memory.push(&mut self.subjects, subject)?)
    }

    pub(super) fn finished_depth(&self) -> u32 {
        self.space.limiter.finished_depth as u32
    }

    pub(super) fn is_proven(&self) -> bool {
        self.subjects.iter().all(|subject| !subject.answer.guessed)
    }

    /// Searches to `horizon`. If that is stopped, the guesses stay those of one depth.
    pub(super) fn deepen(&mut self, horizon: u32) -> Result<(), Halt> {
        let mut guesses = Vec::new();
        self.space.history.age();
        for index in 0..self.subjects.len() {
            if self.subjects[index].answer.guessed {
                match self.pass(index, horizon)? {
                    guess if guess.guessed => guesses.push((index, guess)),
                    proof => self.subjects[index].answer = proof,
                }
            }
        }
        for (index, guess) in guesses {
            let subject = &mut self.subjects[index];
            if !subject.has_value {
                subject.answer = guess;
            }
        }
        self.space.limiter.finished_depth = horizon as usize;
        Ok(())
    }

    /// Searches with no horizon. If that is stopped, the table keeps most of the work for the next
    /// try.
    pub(super) fn solve(&mut self) -> Result<(), Halt> {
        // Null windows find a value, but not the quickest way to it.
        let has_solver = self.transposes && self.scale == Scale::PLAIN;
        for index in 0..self.subjects.len() {
            while self.subjects[index].answer.guessed {
                self.subjects[index].answer =
                    if has_solver { self.close_in(index)? } else { self.pass(index, NO_HORIZON)? };
            }
        }
        Ok(())
    }

    /// Gives the memory of the table of guesses to the solver.
    pub(super) fn stop_guessing(&mut self) {
        if let Some(part) = self.space.guess_memory.take() {
            self.runner.forget_guesses(&mut self.space.stats);
            self.space.memory.reunite(&part);
        }
    }

    /// One search to `horizon` or, once that shows who wins and so who should hurry, two.
    fn pass(&mut self, index: usize, horizon: u32) -> Result<Outcome<G::Move>, Halt> {
        let goal =
            if horizon == NO_HORIZON && self.transposes { Goal::Value } else { Goal::ValueAndLine };
        let mut outcome = self.run(index, horizon, goal)?;
        if self.subjects[index].hurry(self.game, &outcome) {
            outcome = self.run(index, horizon, goal)?;
            if self.subjects[index].hurry(self.game, &outcome) {
                return Ok(Outcome { guessed: true, ..outcome });
            }
        }
        // Round a cycle, stored guesses can keep each other alive, and hide that no win is quicker.
        let range = Range::of(self.game);
        let is_decided = outcome.ends && [range.low(), range.high()].contains(&outcome.value);
        if goal == Goal::Value || outcome.guessed && is_decided && self.scale != Scale::PLAIN {
            let traced = self.run(index, horizon, Goal::LineOf(outcome.scaled))?;
            if traced.scaled == outcome.scaled && !traced.guessed {
                return Ok(traced);
            } else if goal == Goal::Value {
                return Err(Halt::Fault(SearchFault::Inconsistent));
            }
        }
        Ok(outcome)
    }

    fn run(&mut self, index: usize, horizon: u32, goal: Goal) -> Result<Outcome<G::Move>, Halt> {
        let Subject { answer, is_one_move, scale, has_value, .. } = &mut self.subjects[index];
        let task = Task {
            horizon,
            scale: *scale,
            goal,
            favourite: answer.moves[0],
            is_only: *is_one_move,
        };
        match self.runner.pass(&mut self.space, self.game, task) {
            (Ok(()), outcome) => outcome.ok_or(Halt::Aborted),
            (Err(halt), upset) => {
                let is_wanted = !*has_value
                    && !*is_one_move
                    && horizon != NO_HORIZON
                    && goal == Goal::ValueAndLine;
                if let Some(upset) = upset.filter(|_| is_wanted) {
                    *answer = Outcome { guessed: true, ..upset };
                }
                Err(halt)
            }
        }
    }

    fn close_in(&mut self, index: usize) -> Result<Outcome<G::Move>, Halt> {
        let (subject, game) = (&mut self.subjects[index], &mut *self.game);
        let mut solve = |game: &mut G| {
            let bracket = subject.bracket.get_or_insert_with(|| Bracket::new(Range::of(game)));
            bracket.asks_who_wins = self.asks_who_wins;
            self.runner.solve(&mut self.space, game, bracket)
        };
        if !subject.is_one_move {
            return solve(game);
        }
        let (mv, turn) = (subject.answer.moves[0], game.turn());
        let (points, undo) = (game.points(mv), game.apply(mv));
        let rest = match game.result() {
            Some(result) => Ok((result.into(), Vec::new())),
            None => solve(game).map(|rest| (seen_by(game.turn(), rest.value), rest.moves)),
        };
        game.undo(mv, undo);
        let (value, mut moves) = rest?;
        moves.insert(0, mv);
        Ok(Outcome::proven(seen_by(turn, value + i64::from(points)), moves))
    }

    /// The verdict on each subject, given how the search has ended.
    pub(super) fn report(
        &mut self,
        ending: Result<(), Halt>,
    ) -> Result<Report<Vec<Verdict<G::Move>>>, Error> {
        let (mut status, mut verdicts) = (status_of(ending)?, Vec::new());
        for subject in &self.subjects {
            let Outcome { value, guessed, moves, .. } = subject.best_known(self.game);
            let value = i32::try_from(seen_by(self.game.turn(), value)).or(Err(Error::Overflow))?;
            let verdict = Verdict::new(value, moves);
            // A wrong key or range often shows as a line that does not lead to its value.
            match (!guessed).then(|| verdict.replay_from(self.game, subject.is_one_move.into())) {
                Some(Err(Error::Stopped(limit))) => status = Status::Stopped(limit),
                Some(Err(_)) => return Err(Error::Inconsistent),
                _ => {}
            }
            verdicts.push(verdict);
        }
        let Workspace { memory, guess_memory, limiter, stats, .. } = &self.space;
        let finished_depth = limiter.finished_depth;
        let mut stats = Stats {
            nodes: limiter.nodes(),
            elapsed: limiter.stats().elapsed,
            depth: if status == Status::Proven { stats.depth } else { finished_depth },
            finished_depth,
            bytes: memory.peak() + guess_memory.as_ref().map_or(0, |memory| memory.peak()),
            ..*stats
        };
        self.runner.count_into(&mut stats);
        Ok(Report::new(verdicts, status, stats))
    }

    /// The report on the best move.
    pub(super) fn report_best(
        &mut self,
        ending: Result<(), Halt>,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let Report { mut answer, status, stats } = self.report(ending)?;
        let is_over = || Verdict::new(self.game.result().unwrap_or(0), Vec::new());
        Ok(Report::new(answer.pop().unwrap_or_else(is_over), status, stats))
    }
}

impl<M: Copy> Subject<M> {
    /// Says whether `outcome` shows another player to be in a hurry than the scale has it. It is
    /// then kept, in case the search in the new scale is stopped.
    fn hurry<G: TwoPlayer>(&mut self, game: &G, outcome: &Outcome<M>) -> bool {
        let (scale, is_proven) =
            (self.scale.hurrying(seen_by(game.turn(), outcome.value)), !outcome.guessed);
        if scale == self.scale || !outcome.ends && !is_proven {
            return false;
        }
        self.scale = scale;
        if is_proven || !self.has_value && !self.is_one_move {
            // Where every move is as bad, a guess knows better which of them lasts.
            self.has_value = is_proven && outcome.value > Range::of(game).low();
            self.answer = Outcome { guessed: true, ..outcome.clone() };
        }
        true
    }

    /// The answer. A guess is held to all that is proven.
    fn best_known<G: TwoPlayer<Move = M>>(&self, game: &G) -> Outcome<M> {
        let mut best = self.answer.clone();
        if !best.guessed {
            return best;
        } else if best.value == Outcome::<M>::UNKNOWN {
            best.value = seen_by(game.turn(), game.evaluate().into());
        }
        let known = self
            .bracket
            .filter(|_| !self.is_one_move)
            .unwrap_or_else(|| Bracket::new(Range::of(game)));
        if let Some(proof) = known.proof
            && (known.low >= best.value || known.low > 0 || known.low == known.high)
        {
            best.moves = vec![proof];
        }
        let floor = if self.is_one_move { i64::MIN } else { known.low };
        best.value =
            best.value.max(floor).min(known.high).clamp((-i32::MAX).into(), i32::MAX.into());
        best
    }
}
