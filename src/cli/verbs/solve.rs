//! `solve` and `count`: one answer a line.

use super::batch;
use super::output::print;
use crate::cli::session::Session;
use crate::cli::{Failure, Playable};

pub(super) fn run<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    let mut solver = (session.cli.solver)(&session.plans[0]);
    if session.plans[0].threads > 1 {
        return batch::run(session, &mut solver);
    }
    while let Some(mut instance) = session.next()? {
        let outcome = solver.search(&mut instance.game);
        print(session, &instance, outcome)?;
    }
    Ok(())
}
