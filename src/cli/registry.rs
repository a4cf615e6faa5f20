//! The searches that each kind of game gets. Every `add` and `recorded_by` compiles one search for
//! the game. An engine shares the code of its search.

use std::hash::Hash;

use super::Cli;
use super::algorithm::{Algorithm, SearchMode, Spec};
use super::found::Found;
use super::opponent::from_engine;
use super::plan::Plan;
use super::playable::Playable;
use super::runner::{NewOpponent, Record, Runner};
use super::tablebase;
use crate::game::{Dominance, GeneralGame, Keyed, Puzzle, TwoPlayer};
use crate::inspect::{general_tree, tree};
use crate::run::{Error, Report, Verdict};
use crate::search::Search;

const PUZZLE_SEARCHES: [Algorithm; 4] =
    [Algorithm::Dfs, Algorithm::IdaStar, Algorithm::AStar, Algorithm::Beam];
/// The precision to which `Expectimax` solves a game with cycles.
const TOLERANCE: f64 = 1e-9;
const PLAIN: SearchMode = SearchMode::PLAIN;
const MEMOIZED: SearchMode = SearchMode::MEMOIZED;

impl<G: Playable> Cli<G> {
    fn add<A: Into<Found<G::Move>>>(
        mut self,
        search: &Spec,
        mode: SearchMode,
        run: impl Fn(&Plan, &mut G) -> Result<Report<A>, Error> + Send + Sync + 'static,
    ) -> Self {
        self.runners.push(Runner::new(self.program.register(search, mode), mode, run));
        self
    }

    /// Lets the verb `tree` draw the search that was added last.
    fn recorded_by(mut self, record: Record<G>) -> Self {
        if let Some(runner) = self.runners.last_mut() {
            runner.record = Some(record);
        }
        self
    }

    /// Lets the search that was added last keep what it learns between the moves of `play`.
    fn played_by(mut self, new_opponent: NewOpponent<G>) -> Self {
        if let Some(runner) = self.runners.last_mut() {
            runner.new_opponent = Some(new_opponent);
        }
        self
    }

    pub(super) fn add_puzzle_searches(mut self) -> Self
    where
        G: Puzzle,
    {
        let [dfs, ida, astar, beam] = PUZZLE_SEARCHES.map(Algorithm::spec);
        // This fixes their order in `--help` and in `compare`.
        self.program.searches = vec![dfs.clone(), ida.clone(), astar, beam.clone()];
        self.add(&dfs, PLAIN, |plan, game| {
            plan.dfs().with_resume_options(plan.resume_options()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.dfs()))
        .add(&dfs, PLAIN.with("top"), |plan, game| plan.dfs().top(plan.top).search(game))
        .add(&ida, PLAIN, |plan, game| {
            plan.ida().with_resume_options(plan.resume_options()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.ida()))
        .add(&beam, PLAIN, |plan, game| plan.beam().search(game))
        .recorded_by(|plan, game| tree(game, plan.beam()))
        .add(&Spec::count(), PLAIN, |plan, game| plan.count().search(game))
    }

    pub(super) fn add_keyed_puzzle_searches(self) -> Self
    where
        G: Puzzle + Keyed<Key: Send + Sync>,
    {
        let [dfs, ida, astar, beam] = &PUZZLE_SEARCHES.map(Algorithm::spec);
        self.add(dfs, MEMOIZED, |plan, game| {
            plan.dfs().memoized().with_resume_options(plan.resume_options()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.dfs().memoized()))
        .add(dfs, MEMOIZED.with("top"), |plan, game| {
            plan.dfs().memoized().top(plan.top).search(game)
        })
        .add(ida, MEMOIZED, |plan, game| {
            plan.ida().memoized().with_resume_options(plan.resume_options()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.ida().memoized()))
        .add(astar, MEMOIZED, |plan, game| plan.astar().search(game))
        .recorded_by(|plan, game| tree(game, plan.astar()))
        .add(beam, MEMOIZED, |plan, game| plan.beam().memoized().search(game))
        .recorded_by(|plan, game| tree(game, plan.beam().memoized()))
        .add(&Spec::count(), MEMOIZED, |plan, game| plan.count().memoized().search(game))
    }

    pub(super) fn add_dominance_searches(self) -> Self
    where
        G: Puzzle + Dominance,
    {
        let (astar, beam) = (&Algorithm::AStar.spec(), &Algorithm::Beam.spec());
        self.add(astar, PLAIN.with("dominance"), |plan, game| plan.astar().dominance().search(game))
            .add(beam, PLAIN.with("dominance"), |plan, game| plan.beam().dominance().search(game))
    }

    pub(super) fn add_nrpa(self) -> Self
    where
        G: Puzzle<Move: Hash>,
    {
        self.add(&Spec::nrpa(), PLAIN, |plan, game| {
            plan.nrpa().threads(plan.threads()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.nrpa()))
    }

    pub(super) fn add_two_player_searches(self) -> Self
    where
        G: TwoPlayer,
    {
        let (alpha_beta, mcts) = (&Algorithm::AlphaBeta.spec(), &Algorithm::Mcts.spec());
        self.add(alpha_beta, PLAIN, |plan, game| {
            plan.alpha_beta().threads(plan.threads()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.alpha_beta()))
        .played_by(|plan, start| {
            from_engine(plan.alpha_beta().threads(plan.threads()).engine(start.game))
        })
        .add(alpha_beta, PLAIN.with("each-move"), |plan, game| {
            let search = plan.alpha_beta().threads(plan.threads());
            search.each_move().search_among(game, game.legal_moves())
        })
        .add(mcts, PLAIN, |plan, game| {
            // A two-player game has whole values, so the estimate is rounded.
            let Report { answer, status, stats, .. } =
                plan.mcts().threads(plan.threads()).search(game)?;
            let verdict = Verdict::new(answer.value.0.round() as i32, Vec::from_iter(answer.best));
            Ok(Report::new(verdict, status, stats))
        })
        .recorded_by(|plan, game| tree(game, plan.mcts()))
    }

    pub(super) fn add_keyed_two_player_searches(self) -> Self
    where
        G: TwoPlayer + Keyed<Key: Send + Sync>,
    {
        let alpha_beta = &Algorithm::AlphaBeta.spec();
        self.add(alpha_beta, MEMOIZED, |plan, game| {
            plan.alpha_beta().memoized().threads(plan.threads()).search(game)
        })
        .recorded_by(|plan, game| tree(game, plan.alpha_beta().memoized()))
        .played_by(|plan, start| {
            from_engine(plan.alpha_beta().memoized().threads(plan.threads()).engine(start.game))
        })
        .add(alpha_beta, MEMOIZED.with("each-move"), |plan, game| {
            let search = plan.alpha_beta().memoized().threads(plan.threads());
            search.each_move().search_among(game, game.legal_moves())
        })
        .add(&Algorithm::Retrograde.spec(), MEMOIZED, |plan, game| tablebase::solve(plan, game))
        .played_by(|plan, _| tablebase::opponent(plan))
    }

    pub(super) fn add_general_searches(self) -> Self
    where
        G: GeneralGame,
    {
        let (expectimax, mcts) = (&Algorithm::Expectimax.spec(), &Algorithm::Mcts.spec());
        self.add(expectimax, PLAIN, |plan, game| plan.expectimax().search(game))
            .recorded_by(|plan, game| general_tree(game, plan.expectimax()))
            .add(mcts, PLAIN, |plan, game| plan.mcts().threads(plan.threads()).search(game))
            .recorded_by(|plan, game| general_tree(game, plan.mcts()))
    }

    pub(super) fn add_keyed_general_searches(self) -> Self
    where
        G: GeneralGame + Keyed,
    {
        let search = |plan: &Plan| plan.expectimax().memoized().cycles_if_any(TOLERANCE);
        self.add(&Algorithm::Expectimax.spec(), MEMOIZED, move |plan, game| {
            search(plan).search(game)
        })
        .recorded_by(|plan, game| {
            general_tree(game, plan.expectimax().memoized().cycles_if_any(TOLERANCE))
        })
        .played_by(|plan, start| {
            from_engine(plan.expectimax().memoized().cycles_if_any(TOLERANCE).engine(start.game))
        })
    }

    pub(super) fn add_custom_search<S: Search<G, Answer: Into<Found<G::Move>>>>(
        self,
        name: &str,
        build: impl Fn(&Plan) -> S + Send + Sync + 'static,
    ) -> Self {
        let spec = Spec { is_custom: true, ..Spec::new(name, &[]) };
        self.add(&spec, PLAIN, move |plan, game| build(plan).search(game))
    }
}
