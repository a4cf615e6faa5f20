//! [`AlphaBeta`] as an [`Engine`].

use super::AlphaBeta;
use super::depths::each_depth;
use super::mode::Mode;
use super::schedule::Schedule;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{Error, Limits, Report, Settings, Verdict};
use crate::search::engine::{Engine, Strategy};
use crate::table::KeySource;

/// What an engine keeps from one move to the next.
#[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
pub(crate) struct EngineState<G: TwoPlayer, M: Mode<G>> {
    searcher: Searcher<G, M>,
    /// The memory limit that the searcher was made with.
    memory: Option<usize>,
}

#[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
impl<G: TwoPlayer, M: Mode<G>> EngineState<G, M> {
    fn restart(&mut self, settings: &Settings, heeds_history: bool) {
        if settings.limits.memory != self.memory {
            let new = Searcher::new(settings, self.searcher.options, None);
            let Searcher { played, proven, .. } = std::mem::replace(&mut self.searcher, new);
            (self.searcher.played, self.searcher.proven) = (played, proven);
            self.memory = settings.limits.memory;
        }
        self.searcher.restart(settings, heeds_history);
    }

    /// Counts the current position once more or once less among those that were played.
    fn count_position(&mut self, game: &G, change: i32) {
        if game.repetition_draws()
            && let Some(key) = M::Keys::key(game)
        {
            self.searcher.played.add(key, change);
        }
    }
}

impl<M, T> AlphaBeta<M, T> {
    /// An opponent that plays `game` with this search, and always takes the
    /// [`quickest`](Self::quickest) win. See [`Engine`].
    ///
    /// It keeps its history heuristic and, if it is [`memoized`](Self::memoized), its table and the
    /// positions played, which count for [`repetition_draws`](TwoPlayer::repetition_draws).
    #[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
    pub fn engine<G: TwoPlayer>(self, game: G) -> Engine<G, Self>
    where
        (M, T): Mode<G>,
    {
        let search = self.quickest();
        let searcher = Searcher::new(&search.settings, search.options, None);
        let state = EngineState { searcher, memory: search.settings.limits.memory };
        Engine::new(game, search, state)
    }
}

#[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
impl<G: TwoPlayer, M, T> Engine<G, AlphaBeta<M, T>>
where
    (M, T): Mode<G>,
{
    /// Like [`think`](Self::think), but it only deepens, and gives a report for each depth, as
    /// [`AlphaBeta::depths`] does. It suits a protocol that shows each depth, such as UCI.
    pub fn depths(
        &mut self,
        limits: Limits,
    ) -> impl Iterator<Item = Result<Report<Verdict<G::Move>>, Error>> {
        self.state.restart(&self.search.settings.for_call(limits), true);
        each_depth::<G, (M, T)>(&mut self.state.searcher, &mut self.game)
    }
}

impl<G: TwoPlayer, M, T> Strategy<G> for AlphaBeta<M, T>
where
    (M, T): Mode<G>,
{
    type State = EngineState<G, (M, T)>;

    fn think(
        &self,
        state: &mut Self::State,
        game: &mut G,
        limits: Limits,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let settings = self.settings.for_call(limits);
        let schedule = match Schedule::new(self.options.depth, &settings.limits) {
            // An engine that ponders wants a good move more than a proof.
            Schedule::OpenEnded if settings.limits.cancel.is_some() => Schedule::Play,
            schedule => schedule,
        };
        state.restart(&settings, matches!(schedule, Schedule::Play | Schedule::Deepen));
        let searcher = &mut state.searcher;
        let outcome = searcher
            .ask_for_best_move(game)
            .and_then(|()| searcher.think(game, schedule, &settings.limits));
        searcher.report_best(game, outcome)
    }

    fn note_move(state: &mut Self::State, game: &G, mv: G::Move) {
        state.count_position(game, 1);
        state.searcher.proven =
            state.searcher.proven.take().and_then(|Verdict { value, moves, .. }| {
                let rest = value.checked_sub(game.points(mv))?;
                // The line is the quickest only for the player whom its value favours.
                let is_same_winner = rest == 0 || rest.signum() == value.signum();
                let later = moves.strip_prefix(&[mv]).filter(|_| is_same_winner)?;
                Some(Verdict::new(rest, later.to_vec()))
            });
    }

    fn note_take_back(state: &mut Self::State, game: &G) {
        state.count_position(game, -1);
        state.searcher.proven = None;
    }
}
