//! A search that is handed on: to a later run through a checkpoint, or to other processes.
//!
//! It is worked in shifts. After each, the open tasks and what the others have come to are all that
//! there is to know.

mod checkpoint;
mod findings;
mod local;
mod place;
mod ranks;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

pub use checkpoint::Checkpoint;
use checkpoint::Record;
pub(crate) use findings::{Cutoffs, Findings, Portable};
use local::{Budget, LocalWorkers, WorkersOf};
pub(crate) use local::{Work, by_subtrees};
#[cfg(feature = "cli")]
pub(crate) use place::Digest;
pub(crate) use place::Place;
pub(crate) use ranks::Ranks;
pub use ranks::Simulation;
#[cfg(feature = "mpi")]
pub(crate) use ranks::World;

use super::task::Worked;
use crate::game::Puzzle;
use crate::run::{Error, Halt, Pass, Report, SearchFault, Status};
use crate::walk::{Frame, Walker};

/// A shift must outlast the start of its threads, however often a checkpoint is wanted.
const SHORTEST_SHIFT: Duration = Duration::from_millis(1);

/// Where a search is handed on to.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) ranks: Option<Arc<dyn Ranks>>,
    /// Its number in a batch. The end of a batch is saved by whoever runs it.
    pub(crate) instance: Option<u64>,
}

impl Reach {
    pub(crate) const NONE: Self = Self { checkpoint: None, ranks: None, instance: None };

    pub(crate) fn is_none(&self) -> bool {
        self.checkpoint.is_none() && self.ranks.is_none()
    }
}

/// A search's entry in the checkpoint, if it has one.
struct Journal<'r> {
    reach: &'r Reach,
    record: Record,
    /// Whether the next walk goes on from the record.
    is_resumed: bool,
    /// Whether the record has all that the search has found.
    is_current: bool,
    /// Why the checkpoint could not be written.
    failure: Option<Error>,
}

impl Journal<'_> {
    fn instance(&self) -> u64 {
        self.reach.instance.unwrap_or(0)
    }

    fn time_to_save(&self) -> Duration {
        self.reach.checkpoint.as_ref().map_or(Duration::MAX, Checkpoint::time_to_save)
    }

    /// Takes down how the search stands between shifts.
    fn note(&mut self, local: &mut dyn LocalWorkers, open: Vec<Place>) -> Result<(), Halt> {
        self.is_current = false;
        if self.reach.checkpoint.is_some() {
            self.record.found = local.findings()?;
            let promise = self.record.found.promise.take().map(|(place, _)| place);
            self.is_current = promise.is_none();
            self.record.open = promise.into_iter().chain(open).collect();
            self.failure = self.enter(false).err();
        }
        if self.failure.is_some() { Err(Halt::Fault(SearchFault::Inconsistent)) } else { Ok(()) }
    }

    fn enter(&self, must_save: bool) -> Result<(), Error> {
        let Some(checkpoint) = &self.reach.checkpoint else { return Ok(()) };
        checkpoint.note(self.instance(), self.record.clone());
        if must_save || checkpoint.time_to_save().is_zero() { checkpoint.save() } else { Ok(()) }
    }

    /// One pass over the tree, or the rest of the stored one.
    fn walk(&mut self, local: &mut dyn LocalWorkers) -> Result<(), Halt> {
        let ranks = self.reach.ranks.as_deref().filter(|ranks| ranks.workers() > 0);
        if ranks.is_some_and(|ranks| ranks.serve(self.instance(), local)) {
            return Err(Halt::Aborted);
        }
        let mut tasks = vec![Place::root()];
        // A stored play that meets the bound ends the search right here.
        self.is_current = true;
        if std::mem::take(&mut self.is_resumed) {
            local.absorb(&self.record.found)?;
            tasks.clone_from(&self.record.open);
        }
        self.is_current = false;
        if self.record.is_finished {
            return Err(Halt::Solved);
        } else if let Some(ranks) = ranks {
            return ranks::dispatch(ranks, local, tasks, self);
        }
        loop {
            self.is_current = false;
            let now = local.limiter().stats().elapsed;
            let ends_at = now.saturating_add(self.time_to_save().max(SHORTEST_SHIFT));
            let Worked { ending, open } = local.work(&tasks, Budget { ends_at, nodes: u64::MAX });
            // Without its open tasks, what this shift has found must not be stored.
            let Some(open) = open else { return ending };
            tasks.clone_from(&open);
            self.note(local, open)?;
            if ending != Err(Halt::SliceEnded) {
                return ending;
            }
        }
    }
}

/// Runs the walks of one search in shifts.
pub(crate) struct Relay<'r>(RefCell<Journal<'r>>);

impl<'r> Relay<'r> {
    /// `question` is what a checkpoint calls the search.
    pub(crate) fn begin<G: Puzzle>(
        reach: &'r Reach,
        question: String,
        game: &mut G,
    ) -> Result<Self, Error> {
        let mut record = Record {
            question,
            rules: String::new(),
            is_finished: false,
            found: Findings::default(),
            open: vec![Place::root()],
        };
        let mut stored = None;
        if let Some(checkpoint) = &reach.checkpoint {
            record.rules = place::rules_digest(game).map_err(Halt::into_error)?;
            stored = checkpoint.recall(reach.instance.unwrap_or(0), &record)?;
        }
        let (is_resumed, record) = (stored.is_some(), stored.unwrap_or(record));
        Ok(Self(RefCell::new(Journal {
            reach,
            record,
            is_resumed,
            is_current: false,
            failure: None,
        })))
    }

    /// The pass that an iterative search was in.
    pub(crate) fn pass(&self) -> Option<Pass> {
        self.0.borrow().record.found.pass.map(|(pass, _)| pass)
    }

    pub(crate) fn walk<G: Puzzle, F: Frame<G, Search: Portable<G>>>(
        &self,
        dfs: &mut Walker<G, F>,
        game: &mut G,
        work: Work<'_, G, F>,
    ) -> Result<(), Halt> {
        self.0.borrow_mut().walk(&mut WorkersOf { dfs, game, work })
    }

    /// Saves how the search ended.
    pub(crate) fn end<A>(self, outcome: Result<Report<A>, Error>) -> Result<Report<A>, Error> {
        self.0.into_inner().end(outcome.as_ref().ok().map(|report| report.status)).and(outcome)
    }
}

impl Journal<'_> {
    fn end(mut self, status: Option<Status>) -> Result<(), Error> {
        match (self.failure.take(), status) {
            (Some(failure), _) => Err(failure),
            (None, Some(Status::Proven)) if self.is_current && !self.record.is_finished => {
                (self.record.is_finished, self.record.open) = (true, Vec::new());
                self.enter(self.reach.instance.is_none())
            }
            (None, Some(Status::Proven)) if self.reach.instance.is_some() => Ok(()),
            (None, Some(_)) => self.reach.checkpoint.as_ref().map_or(Ok(()), Checkpoint::save),
            (None, None) => Ok(()),
        }
    }
}
