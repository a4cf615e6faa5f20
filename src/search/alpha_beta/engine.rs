//! [`AlphaBeta`] as an [`Engine`].

use super::AlphaBeta;
use super::depths::each_depth;
use super::lines::RootLine;
use super::mode::Mode;
use super::range::seen_by;
use super::schedule::Schedule;
use super::searcher::Searcher;
use crate::game::TwoPlayer;
use crate::run::{Error, Limits, Report, Settings, Status, Verdict};
use crate::search::engine::{Engine, Strategy};
use crate::table::KeySource;

/// What an engine keeps from one move to the next.
#[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
pub(crate) struct Knowledge<G: TwoPlayer, M: Mode<G>> {
    searcher: Searcher<G, M>,
    /// The memory limit that the searcher was made with.
    memory: Option<usize>,
    /// The rest of the last proven verdict, while the game follows its line. The table alone may
    /// lose a proof, and needs a search to give the line again.
    proven: Option<Verdict<G::Move>>,
}

#[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
impl<G: TwoPlayer, M: Mode<G>> Knowledge<G, M> {
    fn restart(&mut self, settings: &Settings) {
        if settings.limits.memory != self.memory {
            let played = self.searcher.played.clone();
            self.searcher = Searcher::new(settings, self.searcher.options, None);
            (self.searcher.played, self.memory) = (played, settings.limits.memory);
        }
        self.searcher.restart(settings);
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
    /// It keeps its table, its killer and history heuristics, and the positions played, which count
    /// for [`repetition_draws`](TwoPlayer::repetition_draws).
    #[expect(private_bounds, reason = "`Mode` only lists what each mode needs of a game")]
    pub fn engine<G: TwoPlayer>(self, game: G) -> Engine<G, Self>
    where
        (M, T): Mode<G>,
    {
        let search = self.quickest();
        let searcher = Searcher::new(&search.settings, search.options, None);
        let knowledge = Knowledge { searcher, memory: search.settings.limits.memory, proven: None };
        Engine::new(game, search, knowledge)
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
        self.knowledge.restart(&self.search.settings.for_call(limits));
        each_depth::<G, (M, T)>(&mut self.knowledge.searcher, &mut self.game)
    }
}

impl<G: TwoPlayer, M, T> Strategy<G> for AlphaBeta<M, T>
where
    (M, T): Mode<G>,
{
    type Knowledge = Knowledge<G, (M, T)>;

    fn think(
        &self,
        knowledge: &mut Self::Knowledge,
        game: &mut G,
        limits: Limits,
    ) -> Result<Report<Verdict<G::Move>>, Error> {
        let settings = self.settings.for_call(limits);
        knowledge.restart(&settings);
        let Knowledge { searcher, proven, .. } = knowledge;
        let schedule = match Schedule::new(self.options.depth, &settings.limits) {
            // An engine that ponders wants a good move more than a proof.
            Schedule::OpenEnded if settings.limits.cancel.is_some() => Schedule::Play,
            schedule => schedule,
        };
        let outcome = searcher.ask_for_best_move(game).and_then(|()| {
            if let (Some(verdict), Some(root)) = (proven.take(), searcher.root_moves.first_mut()) {
                let value = seen_by(game.turn(), verdict.value.into());
                root.line = RootLine::proven(value, verdict.moves);
            }
            searcher.think(game, schedule, &settings.limits)
        });
        let report = searcher.report_best(game, outcome)?;
        // The line of a draw by repetition has no end, and its rest would not repeat.
        let is_endless = game.repetition_draws() && report.answer.value == 0;
        *proven = (report.status == Status::Proven && !is_endless).then(|| report.answer.clone());
        Ok(report)
    }

    fn note_move(knowledge: &mut Self::Knowledge, game: &G, mv: G::Move) {
        knowledge.count_position(game, 1);
        knowledge.proven = knowledge.proven.take().and_then(|Verdict { value, moves, .. }| {
            let rest = value.checked_sub(game.points(mv))?;
            // The line is the quickest only for the player whom its value favours.
            let is_same_winner = rest == 0 || rest.signum() == value.signum();
            let later = moves.strip_prefix(&[mv]).filter(|_| is_same_winner)?;
            Some(Verdict::new(rest, later.to_vec()))
        });
    }

    fn note_take_back(knowledge: &mut Self::Knowledge, game: &G) {
        knowledge.count_position(game, -1);
        knowledge.proven = None;
    }
}
