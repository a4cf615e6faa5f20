//! `solve` and `count` as one rank of an MPI job.

use std::sync::Arc;

use super::resumable;
use crate::cli::failure::Failure;
use crate::cli::instances;
use crate::cli::session::Session;
use crate::parallel::Distribution;
use crate::parallel::resumable::World;
use crate::run::{Halt, Limit, SearchFault};

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let taken = || Failure::Error("--mpi starts MPI, which this program has done already".into());
    let world = Arc::new(World::join().ok_or_else(taken)?);
    if world.is_worker() {
        work(session, &world, &world.share(Vec::new()));
        return Ok(());
    }
    let (text, read) = resumable::input(session)
        .map_or_else(|failure| (Vec::new(), Err(failure)), |text| (text, Ok(())));
    let text = world.share(text);
    let outcome = read.and_then(|()| resumable::run(session, &text, Some(world.clone())));
    // Once a rank has ended, `mpirun` may end the others.
    outcome.and(session.console.flush())
}

/// Searches each instance that rank 0 sends tasks for. Rank 0 reports any error.
fn work(session: &Session, world: &Arc<World>, text: &[u8]) {
    let (mut plan, mut numbers) = (session.plans[0].clone(), 0..);
    plan.settings.report_to(|_| ());
    let _ = instances::for_each_in(session, text, true, &mut |mut instance| {
        let (number, wanted) = (numbers.next(), world.next_instance().ok_or(Failure::Stopped)?);
        if number == Some(wanted) {
            plan.distribution =
                Distribution { checkpoint: None, ranks: Some(world.clone()), instance: number };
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
