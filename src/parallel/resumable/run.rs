//! The loop over time slices, which keeps a search's record in the checkpoint up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Record};
use super::digest::rules_digest;
use super::local::{LocalWorkers, SEARCH_PER_OVERHEAD, SliceBudget};
use super::partial_result::PartialResult;
use super::ranks::{Dispatcher, Ranks};
use super::task_path::TaskPath;
use crate::game::Puzzle;
use crate::parallel::task::TaskOutcome;
use crate::run::{Error, Halt, Pass, SearchFault, Status};

/// A slice must outlast the start of its threads, however often a checkpoint is wanted.
const SHORTEST_SLICE: Duration = Duration::from_millis(1);

/// Where a search's work goes beyond this run of this process: to a file, to other ranks, or both.
#[derive(Clone, Debug)]
pub(crate) struct ResumeOptions {
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) ranks: Option<Arc<dyn Ranks>>,
    /// The search's number in a batch of instances. Whoever runs the batch saves at its end.
    pub(crate) instance: Option<u64>,
}

impl ResumeOptions {
    pub(crate) const NONE: Self = Self { checkpoint: None, ranks: None, instance: None };

    pub(crate) fn is_resumable(&self) -> bool {
        self.checkpoint.is_some() || self.ranks.is_some()
    }
}

/// One call of a resumable search: [`open`](Self::open), a [`walk`](Self::walk) for each pass, and
/// [`finish`](Self::finish).
pub(super) struct ResumableRun<'a> {
    resume_options: &'a ResumeOptions,
    /// The state of the search after the last slice.
    record: Record,
    /// Whether the next walk goes on from a record that an earlier run stored.
    is_resumed: bool,
    /// Whether the record holds everything that the search has found.
    is_record_current: bool,
    /// The cause that goes with [`SearchFault::NotSaved`].
    save_error: Option<Error>,
}

impl<'a> ResumableRun<'a> {
    /// Loads the record of the search called `name`, or starts one whose task is the whole tree.
    pub(super) fn open<G: Puzzle>(
        resume_options: &'a ResumeOptions,
        name: String,
        game: &mut G,
    ) -> Result<Self, Error> {
        let mut fresh = Record {
            search_name: name,
            rules: String::new(),
            is_finished: false,
            found: PartialResult::default(),
            open: vec![TaskPath::root()],
        };
        let mut stored = None;
        if let Some(checkpoint) = &resume_options.checkpoint {
            fresh.rules = rules_digest(game)?;
            stored = checkpoint.load(resume_options.instance.unwrap_or(0), &fresh)?;
        }
        let (is_resumed, record) = (stored.is_some(), stored.unwrap_or(fresh));
        Ok(Self { resume_options, record, is_resumed, is_record_current: false, save_error: None })
    }

    /// The pass in which an earlier run of `IdaStar` stopped.
    pub(super) fn stored_pass(&self) -> Option<Pass> {
        self.record.found.pass.map(|(pass, _)| pass)
    }

    /// Makes one pass over the tree, or the rest of the stored pass.
    pub(super) fn walk(&mut self, local: &mut dyn LocalWorkers) -> Result<(), Halt> {
        let ranks = self.resume_options.ranks.as_deref().filter(|ranks| ranks.workers() > 0);
        if ranks.is_some_and(|ranks| ranks.serve(self.instance(), local)) {
            // This process is a worker rank. Rank 0 has the answer.
            return Err(Halt::Aborted);
        }
        let mut tasks = vec![TaskPath::root()];
        if std::mem::take(&mut self.is_resumed) {
            // Merging ends the search if the stored play meets the bound, and the record is then
            // its final state.
            self.is_record_current = true;
            local.merge(&self.record.found)?;
            tasks.clone_from(&self.record.open);
        }
        self.is_record_current = false;
        match ranks {
            _ if self.record.is_finished => Err(Halt::Solved),
            Some(ranks) => self.search_on_ranks(local, tasks, ranks),
            None => self.search_here(local, tasks),
        }
    }

    fn search_here(
        &mut self,
        local: &mut dyn LocalWorkers,
        mut tasks: Vec<TaskPath>,
    ) -> Result<(), Halt> {
        let mut overhead_since = local.limiter().stats().elapsed;
        loop {
            let length = self.time_to_save().max(SHORTEST_SLICE);
            let ends_at = local.limiter().stats().elapsed.saturating_add(length);
            let budget = SliceBudget { overhead_since, ends_at, nodes: u64::MAX };
            let TaskOutcome { ending, open } = local.search_slice(&tasks, budget);
            overhead_since = local.limiter().stats().elapsed;
            // What a slice has found must not be stored without the tasks that it has left.
            let Some(open) = open else { return ending };
            tasks = open;
            self.update_record(local, tasks.clone())?;
            if ending != Err(Halt::SliceEnded) {
                return ending;
            }
            self.is_record_current = false;
        }
    }

    fn search_on_ranks(
        &mut self,
        local: &mut dyn LocalWorkers,
        tasks: Vec<TaskPath>,
        ranks: &dyn Ranks,
    ) -> Result<(), Halt> {
        let mut dispatcher = Dispatcher::new(ranks, self.instance(), tasks);
        let mut earliest_save = Instant::now();
        let ending = dispatcher.run(local, &mut |dispatcher, local| {
            let now = Instant::now();
            if now >= earliest_save && self.time_to_save().is_zero() {
                self.update_record(local, dispatcher.open_tasks())?;
                // Workers wait while rank 0 saves, so slow saves must be rare.
                earliest_save = Instant::now() + now.elapsed() * SEARCH_PER_OVERHEAD;
            }
            Ok(())
        });
        let open = match ending {
            Ok(()) | Err(Halt::Solved) => Vec::new(),
            Err(halt) if halt.limit().is_some() => dispatcher.open_tasks(),
            Err(_) => return ending,
        };
        if !dispatcher.has_given_up() {
            return self.update_record(local, open).and(ending);
        }
        // The wait for a silent worker has used up the time that the limit leaves for saving.
        let unlimited = local.limiter().restarted(None);
        let limiter = std::mem::replace(local.limiter(), unlimited);
        let updated = self.update_record(local, open);
        *local.limiter() = limiter;
        updated.and(ending)
    }

    /// Writes the state between two slices into the record, and saves it if that is due.
    fn update_record(
        &mut self,
        local: &mut dyn LocalWorkers,
        open: Vec<TaskPath>,
    ) -> Result<(), Halt> {
        self.is_record_current = false;
        if self.resume_options.checkpoint.is_none() {
            return Ok(());
        }
        self.record.found = local.partial_result()?;
        let unfollowed = self.record.found.unfollowed_hit.take().map(|(path, _)| path);
        self.is_record_current = unfollowed.is_none();
        self.record.open = unfollowed.into_iter().chain(open).collect();
        self.store_record(false).map_err(|error| {
            self.save_error = Some(error);
            SearchFault::NotSaved.into()
        })
    }

    fn store_record(&self, must_save: bool) -> Result<(), Error> {
        let Some(checkpoint) = &self.resume_options.checkpoint else { return Ok(()) };
        checkpoint.update(self.instance(), self.record.clone());
        if must_save || checkpoint.time_to_save().is_zero() { checkpoint.save() } else { Ok(()) }
    }

    /// Saves how the search ended. `status` is `None` if it ended in an error.
    pub(super) fn finish(mut self, status: Option<Status>) -> Result<(), Error> {
        let is_in_batch = self.resume_options.instance.is_some();
        match (self.save_error.take(), status) {
            (Some(error), _) => Err(error),
            (None, Some(Status::Proven)) if self.is_record_current && !self.record.is_finished => {
                (self.record.is_finished, self.record.open) = (true, Vec::new());
                self.store_record(!is_in_batch)
            }
            // What the wrong bound has pruned is lost, so a later run must search the whole tree.
            (None, Some(Status::WrongBound)) => {
                (self.record.is_finished, self.record.open) = (false, vec![TaskPath::root()]);
                self.record.found.pass = None;
                self.store_record(true)
            }
            (None, Some(Status::Proven)) if is_in_batch => Ok(()),
            (None, Some(_)) => {
                self.resume_options.checkpoint.as_ref().map_or(Ok(()), Checkpoint::save)
            }
            (None, None) => Ok(()),
        }
    }

    fn instance(&self) -> u64 {
        self.resume_options.instance.unwrap_or(0)
    }

    fn time_to_save(&self) -> Duration {
        self.resume_options.checkpoint.as_ref().map_or(Duration::MAX, Checkpoint::time_to_save)
    }
}
