//! `solve` and `count` as one rank of an MPI job.

use std::sync::Arc;

use super::resumable;
use crate::cli::failure::Failure;
use crate::cli::instances;
use crate::cli::session::Session;
use crate::parallel::ResumeOptions;
use crate::parallel::resumable::{Ranks, World};
use crate::run::{Halt, Limit, SearchFault};

/// The variables in which launchers give the number of processes: Open MPI's `mpirun`, MPICH's,
/// `srun`, and a Slurm allocation. An earlier launcher may run inside a later one, so the first
/// variable that is set counts.
const PROCESS_COUNTS: [&str; 4] =
    ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"];

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let taken = || Failure::Error("--mpi starts MPI, which this program has done already".into());
    let world = Arc::new(World::join().ok_or_else(taken)?);
    if world.is_worker() {
        work(session, &world, &world.share(Vec::new()));
        return Ok(());
    } else if world.workers() == 0 {
        check_started_alone()?;
    }
    // Once a rank has ended, `mpirun` may end the others, so the output is flushed first.
    let outcome = coordinate(session, &world).and(session.console.flush());
    let silent_ranks = world.dismiss_workers();
    if silent_ranks.is_empty() {
        return outcome;
    }
    let failure = outcome.and_then(|()| session.check_proven()).err();
    if let Some(Failure::Error(message)) = &failure {
        session.console.note(message);
    }
    let ranks: Vec<_> = silent_ranks.iter().map(ToString::to_string).collect();
    session
        .console
        .note(format_args!("no answer from rank {}, so the job is aborted", ranks.join(", ")));
    world.abort(failure.map_or(0, |failure| failure.status().into()))
}

/// If MPI cannot talk to the launcher, each process becomes rank 0 of 1 and does the whole search.
fn check_started_alone() -> Result<(), Failure> {
    let count = |name| Some((name, std::env::var(name).ok()?.parse::<u64>().ok()?));
    match PROCESS_COUNTS.into_iter().find_map(count) {
        Some((name, count @ 2..)) => Err(Failure::Error(format!(
            "MPI sees only this process, but {name} is {count}; start the job with \
             `srun --mpi=pmix` or with the `mpirun` of the MPI that it was built with, or leave out \
             --mpi to search in one process"
        ))),
        _ => Ok(()),
    }
}

/// Reads the input, shares it, and prints the answers.
fn coordinate(session: &Session, world: &Arc<World>) -> Result<(), Failure> {
    let (text, read) = resumable::input(session)
        .map_or_else(|failure| (Vec::new(), Err(failure)), |text| (text, Ok(())));
    // The broadcast never ends if a worker has died, so a signal must be able to end the program.
    let text = session.console.interruptibly(|| world.share(text))?;
    read.and_then(|()| resumable::run(session, &text, Some(world.clone())))
}

/// Searches each instance that rank 0 sends tasks for. Rank 0 reports any error.
fn work(session: &Session, world: &Arc<World>, text: &[u8]) {
    let (mut plan, mut numbers) = (session.plans[0].clone(), 0..);
    plan.settings.report_to(|_| ());
    let _ = instances::for_each_in(session, text, true, &mut |mut instance| {
        let (number, wanted) = (numbers.next(), world.next_instance().ok_or(Failure::Stopped)?);
        if number == Some(wanted) {
            plan.resume_options =
                ResumeOptions { checkpoint: None, ranks: Some(world.clone()), instance: number };
            let _ = instance.search(&plan);
        }
        Ok(())
    });
    let is_cancelled = session.console.cancel.is_cancelled();
    world.refuse_all(if is_cancelled {
        Limit::Cancelled.into()
    } else {
        Halt::Fault(SearchFault::Inconsistent)
    });
}
