//! The searcher: what lasts from one walk of the tree to the next. It has two ways to learn more
//! about the root: [`deepen`](Searcher::deepen) and [`solve`](Searcher::solve).

use super::history::History;
use super::lines::RootLine;
use super::mode::{KeyOf, Mode};
use super::node::{NO_HORIZON, Proof};
use super::plan::{Goal, Plan, RootSearch};
use super::range::{INFINITY, ValueRange, seen_by};
use super::repetition::PlayedPositions;
use super::root_move::RootMove;
use super::runner::{Run, Workspace};
use super::scale::Scale;
use super::selective::FULL_WIDTH_DEPTH;
use super::solver::Bracket;
use crate::game::TwoPlayer;
use crate::run::{
    ChargedVec, Error, Halt, Memory, Report, SearchFault, Settings, Stats, Status, Verdict,
    status_of,
};
use crate::search::retrograde::Tablebase;
use crate::table::{KeySource, TableStats};

const FULL_WINDOW: (i64, i64) = (-INFINITY, INFINITY);

/// What the user has chosen, beside the mode and the limits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub(super) depth: Option<u32>,
    pub(super) quickest: bool,
    pub(super) selective: bool,
}

/// Owns the transposition tables and the move history. The game is lent to each call.
pub(super) struct Searcher<G: TwoPlayer, M: Mode<G>> {
    pub(super) options: Options,
    /// The iterations up to this depth are not selective.
    full_width_depth: u32,
    threads: usize,
    pvs: M::Pvs,
    /// The budget of the table of `pvs`, while that table must leave room for the solver's.
    pvs_memory: Option<Memory>,
    /// `None` where principal variation search must solve the game instead.
    solver: Option<M::Solver>,
    pub(super) played: PlayedPositions<KeyOf<G, M>>,
    /// What retrograde analysis has found. An engine keeps it while it has the current position.
    pub(super) tablebase: Option<Tablebase<KeyOf<G, M>>>,
    /// Whether a proof that the positions played contradict is left aside, because a limit ends the
    /// search and a good move matters more.
    heeds_history: bool,
    /// The last proven verdict, for an engine whose game follows its line. The table alone may lose
    /// a proof, and needs a search to give the line again.
    pub(super) proven: Option<Verdict<G::Move>>,
    /// The scale in which the search of each root move starts.
    scale: Scale,
    /// Whether the solver may not get to finish, and so should first find out who wins.
    pub(super) asks_who_wins: bool,
    /// The statistics of the tables that have been dropped.
    dropped_tables: Stats,
    pub(super) workspace: Workspace,
    pub(super) root_moves: ChargedVec<RootMove<G::Move>>,
}

impl<G: TwoPlayer, M: Mode<G>> Searcher<G, M> {
    /// If there is a solver, the table of principal variation search gets one of `memory_parts`
    /// equal parts of the budget.
    pub(super) fn new(settings: &Settings, options: Options, memory_parts: Option<usize>) -> Self {
        let (threads, memory) = (settings.threads, settings.memory());
        // Null windows find a value, but not the quickest way to it.
        let solver = M::solver(threads, &memory).filter(|_| !options.quickest);
        let pvs_memory = solver.as_ref().and(memory_parts).map(|parts| memory.split_off(parts));
        Self {
            options,
            full_width_depth: FULL_WIDTH_DEPTH,
            threads,
            pvs: M::pvs(threads, pvs_memory.as_ref().unwrap_or(&memory)),
            pvs_memory,
            solver,
            played: PlayedPositions::new(),
            tablebase: None,
            heeds_history: false,
            proven: None,
            scale: if options.quickest { Scale::QUICKEST } else { Scale::ANY_LENGTH },
            asks_who_wins: false,
            dropped_tables: Stats::default(),
            root_moves: ChargedVec::new(&memory),
            workspace: Workspace {
                memory,
                limiter: settings.limiter(),
                history: History::default(),
                shallowest_backup: 0,
                late_cutoff_rate: 0.0,
                stats: Stats::default(),
            },
        }
    }

    /// Begins another search of an engine. The table and the history stay, and age.
    pub(super) fn restart(&mut self, settings: &Settings, heeds_history: bool) {
        self.heeds_history = heeds_history;
        // The table's guesses and lengths hold in one scale, so it stays while the winner does.
        let won = self.root_moves.first().filter(|root_move| root_move.line.has_proven_winner());
        self.scale = won.map_or(Scale::QUICKEST, |root_move| root_move.scale);
        if !self.root_moves.is_empty() {
            self.full_width_depth = 0;
        }
        self.root_moves.clear();
        // Without keys, threads share a table by the path from the root, which may have moved.
        if !M::Keys::TRANSPOSES {
            self.drop_table();
        }
        self.pvs.age();
        self.dropped_tables = Stats::default();
        self.workspace.history.forget_killers();
        self.workspace.memory.reset_peak();
        (self.workspace.limiter, self.workspace.stats) = (settings.limiter(), Stats::default());
    }

    /// Asks for one verdict, on the best of all the moves. An engine may know it already.
    pub(super) fn ask_for_best_move(&mut self, game: &mut G) -> Result<(), Halt> {
        let first = std::iter::once_with(|| game.moves().into_iter().next()).flatten();
        self.add_root_moves(game, first, false)?;
        if let Some(verdict) = self.proven.take().filter(|_| !self.root_moves.is_empty()) {
            self.take_proof(game, 0, verdict);
        }
        self.read_tablebase(game);
        Ok(())
    }

    /// Gives a root move a proven verdict, unless the positions played speak against it.
    pub(super) fn take_proof(&mut self, game: &mut G, index: usize, verdict: Verdict<G::Move>) {
        let line = RootLine::proven(seen_by(game.turn(), verdict.value.into()), verdict.moves);
        if !self.is_contradicted(game, &line) {
            self.root_moves[index].line = line;
        }
    }

    fn is_contradicted(&self, game: &mut G, line: &RootLine<G::Move>) -> bool {
        self.heeds_history && self.played.contradict::<G, M::Keys>(game, line)
    }

    /// Gives each root move its verdict from the tablebase, or drops a tablebase that has none.
    pub(super) fn read_tablebase(&mut self, game: &mut G) {
        for index in 0..self.root_moves.len() {
            let Some(tablebase) = &self.tablebase else { return };
            match self.root_moves[index].look_up::<G, M::Keys>(tablebase, game) {
                Some(verdict) => self.take_proof(game, index, verdict),
                None => self.tablebase = None,
            }
        }
    }

    /// Adds a [`RootMove`] for each of `moves`, unless the game is over.
    pub(super) fn add_root_moves(
        &mut self,
        game: &G,
        moves: impl IntoIterator<Item = G::Move>,
        is_given_move: bool,
    ) -> Result<(), Halt> {
        if game.result().is_some() {
            return Ok(());
        }
        for mv in moves {
            self.root_moves.push(RootMove::new(mv, is_given_move, self.scale))?;
        }
        if self.root_moves.is_empty() { Err(Halt::Fault(SearchFault::Stuck)) } else { Ok(()) }
    }

    pub(super) fn finished_depth(&self) -> u32 {
        self.workspace.limiter.finished_depth as u32
    }

    pub(super) fn is_proven(&self) -> bool {
        self.root_moves.iter().all(|root_move| !root_move.line.is_guess())
    }

    /// One iteration of iterative deepening. New guesses are kept only if the iteration finishes,
    /// so that the guesses for all root moves come from one depth.
    pub(super) fn deepen(&mut self, game: &mut G, depth: u32) -> Result<(), Halt> {
        let mut guesses = Vec::new();
        // The iterations of a selective search grow slowly, so the earlier ones still count.
        if depth == 1 || !self.options.selective {
            self.workspace.history.age();
        }
        for index in 0..self.root_moves.len() {
            if self.root_moves[index].line.is_guess() {
                let line = self.search_root_move(game, index, depth)?;
                if !line.is_guess() {
                    self.root_moves[index].line = line;
                } else if self.root_moves[index].accepts(&line) {
                    guesses.push((index, line));
                }
            }
        }
        for (index, line) in guesses {
            self.root_moves[index].line = line;
        }
        self.workspace.limiter.finished_depth = depth as usize;
        Ok(())
    }

    /// Searches with no horizon. If that is stopped, the table keeps most of the work for the next
    /// call.
    pub(super) fn solve(&mut self, game: &mut G) -> Result<(), Halt> {
        for index in 0..self.root_moves.len() {
            while self.root_moves[index].line.is_guess() {
                match self.solve_root_move(game, index) {
                    // The solver's table holds 32-bit values. The other table holds 64-bit values.
                    Err(Halt::Fault(SearchFault::Overflow)) if self.solver.is_some() => {
                        self.solver.take().inspect(|old| old.count_into(&mut self.dropped_tables));
                        self.unite_memory();
                    }
                    line => self.root_moves[index].line = line?,
                }
            }
        }
        Ok(())
    }

    /// Ends the division of the memory between two tables. That empties the table of `pvs`.
    pub(super) fn unite_memory(&mut self) {
        if self.pvs_memory.is_some() {
            self.drop_table();
        }
    }

    /// Frees the table of `pvs`. The next one may use the whole budget.
    pub(super) fn drop_table(&mut self) {
        self.pvs.count_into(&mut self.dropped_tables);
        self.pvs = M::pvs(self.threads, &self.workspace.memory);
        self.pvs_memory.take().inspect(|part| self.workspace.memory.reunite(part));
    }

    /// Principal variation search of one root move. It walks the tree up to three times.
    fn search_root_move(
        &mut self,
        game: &mut G,
        index: usize,
        depth: u32,
    ) -> Result<RootLine<G::Move>, Halt> {
        let is_solving = depth == NO_HORIZON && M::Keys::TRANSPOSES;
        let goal = if is_solving { Goal::Value } else { Goal::ValueAndLine };
        let mut line = self.run_pvs(game, index, depth, goal, FULL_WINDOW)?;

        // For the quickest win, search again once the winner is known.
        if self.root_moves[index].prefer_shorter_win(game, &line) {
            line = self.run_pvs(game, index, depth, goal, FULL_WINDOW)?;
            if self.root_moves[index].prefer_shorter_win(game, &line) {
                line.proof.line = false;
                return Ok(line);
            }
        }

        let RootLine { value, scaled, .. } = line;
        if is_solving {
            let whole =
                self.run_pvs(game, index, depth, Goal::ProvenLine, (scaled - 1, scaled + 1))?;
            let is_confirmed = whole.scaled == scaled && !whole.is_guess();
            return if is_confirmed { Ok(whole) } else { Err(SearchFault::Inconsistent.into()) };
        }

        // A win is within the horizon, and only a guess says that none is quicker. Deepening may
        // never prove that, because a repetition is a guess and stored guesses support each other.
        let (range, root_move) = (ValueRange::of(game), &mut self.root_moves[index]);
        if line.is_guess()
            && line.has_proven_winner()
            && [range.low(), range.high()].contains(&value)
            && root_move.scale.counts_moves()
            && root_move.scale.length_of(scaled) <= depth.into()
        {
            if !root_move.is_given_move && root_move.accepts(&line) {
                root_move.line = line.clone();
            }
            let window = if value > 0 { (scaled - 1, INFINITY) } else { (-INFINITY, scaled + 1) };
            let whole = self.run_pvs(game, index, depth, Goal::ProvenLine, window)?;
            if !whole.is_guess() && !self.is_contradicted(game, &whole) {
                return Ok(whole);
            }
        }
        Ok(line)
    }

    /// One walk. If a stopped iteration has found a better move, the root move takes it.
    fn run_pvs(
        &mut self,
        game: &mut G,
        index: usize,
        depth: u32,
        goal: Goal,
        window: (i64, i64),
    ) -> Result<RootLine<G::Move>, Halt> {
        let RootMove { ref mut line, is_given_move, scale, is_value_proven, .. } =
            self.root_moves[index];
        let is_selective = self.options.selective && depth > self.full_width_depth;
        let plan = Plan { depth, scale, goal, window, is_given_move, is_selective };
        let mut root = RootSearch::new(plan, line.moves[0], &self.played);
        let mut found = self.pvs.run(game, &mut root, &mut self.workspace);
        // Nothing is a guess without a horizon. If wrong rules spoil the line, its replay fails.
        if let (Ok(line), NO_HORIZON) = (&mut found, depth) {
            line.proof = Proof::WHOLE;
        }
        let is_iteration = depth != NO_HORIZON && goal == Goal::ValueAndLine;
        if let Some((value, mv)) = root.new_best
            && found.is_err()
            && is_iteration
            && !is_value_proven
        {
            *line = RootLine::guess(value, mv);
        }
        found
    }

    /// Searches one root move with no horizon, by the solver if there is one.
    fn solve_root_move(&mut self, game: &mut G, index: usize) -> Result<RootLine<G::Move>, Halt> {
        let Some(solver) = &mut self.solver else {
            return self.search_root_move(game, index, NO_HORIZON);
        };
        let RootMove { line, is_given_move, bracket, .. } = &mut self.root_moves[index];
        let mut solve = |game: &mut G| {
            let bracket = bracket.get_or_insert_with(|| Bracket::new(ValueRange::of(game)));
            bracket.asks_who_wins = self.asks_who_wins;
            solver.run(game, bracket, &mut self.workspace)
        };
        if !*is_given_move {
            return solve(game);
        }
        // For a given move, solve the position after it.
        let (mv, turn) = (line.moves[0], game.turn());
        let (points, undo) = (game.points(mv), game.apply(mv));
        let rest = match game.result() {
            Some(result) => Ok((result.into(), Vec::new())),
            None => solve(game).map(|rest| (seen_by(game.turn(), rest.value), rest.moves)),
        };
        game.undo(mv, undo);
        let (value, mut moves) = rest?;
        moves.insert(0, mv);
        Ok(RootLine::proven(seen_by(turn, value + i64::from(points)), moves))
    }

    /// The verdict on each root move, for a search that has ended with `outcome`.
    pub(super) fn report(
        &self,
        game: &mut G,
        outcome: Result<(), Halt>,
    ) -> Result<Report<Vec<Verdict<G::Move>>>, Error> {
        let (mut status, mut verdicts) = (status_of(outcome)?, Vec::new());
        for root_move in self.root_moves.iter() {
            let verdict = root_move.verdict(game)?;
            // A wrong key or range often shows as a proven line that does not lead to its value.
            if !root_move.line.is_guess() {
                match verdict.replay_from(game, root_move.is_given_move.into()) {
                    Ok(()) => {}
                    Err(Error::Stopped(limit)) => status = Status::Stopped(limit),
                    Err(_) => return Err(Error::Inconsistent),
                }
            }
            verdicts.push(verdict);
        }
        let mut stats = self.stats();
        if status != Status::Proven {
            stats.depth = stats.finished_depth;
        }
        Ok(Report::new(verdicts, status, stats))
    }

    /// The report after [`ask_for_best_move`](Self::ask_for_best_move). A game that is over has no
    /// root move, and its verdict is its result.
    pub(super) fn report_best(
        &mut self,
        game: &mut G,
        outcome: Result<(), Halt>,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let Report { mut answer, status, stats, .. } = self.report(game, outcome)?;
        let game_over = || Verdict::new(game.result().unwrap_or(0), Vec::new());
        let verdict = answer.pop().unwrap_or_else(game_over);
        // The line of a draw by repetition has no end, and its rest would not repeat.
        let is_endless = game.repetition_draws() && verdict.value == 0;
        self.proven = (status == Status::Proven && !is_endless).then(|| verdict.clone());
        Ok(Report::new(verdict, status, stats))
    }

    pub(super) fn stats(&self) -> Stats {
        let Workspace { memory, limiter, stats: walks, .. } = &self.workspace;
        let mut stats = self.dropped_tables;
        self.pvs.count_into(&mut stats);
        self.solver.iter().for_each(|solver| solver.count_into(&mut stats));
        stats.add_except_nodes_and_time(walks);
        stats.add(&limiter.stats());
        Stats {
            depth: walks.depth,
            finished_depth: limiter.finished_depth,
            bytes: memory.peak() + self.pvs_memory.as_ref().map_or(0, Memory::peak),
            ..stats
        }
    }
}
