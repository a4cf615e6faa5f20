//! What each verb does.

mod batch;
mod compare;
#[cfg(feature = "mpi")]
mod mpi;
mod output;
mod perft;
mod play;
mod relayed;
mod replay;
mod tree;

use super::args::Verb;
use super::failure::Failure;
use super::instances::{self, Instance};
use super::session::Session;
use super::stand_in::StandIn;
use crate::inspect::Check;
use crate::inspect::check::run_check;

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    match session.verb {
        #[cfg(feature = "mpi")]
        _ if session.args.mpi => mpi::run(session),
        _ if session.args.checkpoint.is_some() => {
            relayed::run(session, &relayed::input(session)?, None)
        }
        Verb::Solve | Verb::Count if session.plans[0].threads() > 1 => batch::run(session),
        Verb::Solve | Verb::Count => for_each(session, &mut |instance| solve(session, instance)),
        Verb::Compare => compare::run(session),
        Verb::Check => for_each(session, &mut |instance| check(session, &instance)),
        Verb::Replay => replay::run(session),
        Verb::Tree => for_each(session, &mut |instance| tree::draw(session, &instance)),
        Verb::Perft => perft::run(session),
        Verb::Play => play::run(session),
    }
}

fn for_each<'a>(
    session: &Session<'a>,
    each: &mut dyn FnMut(Instance<'a>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    instances::for_each(session, &|| Ok(()), each)
}

fn solve(session: &Session, mut instance: Instance) -> Result<(), Failure> {
    let outcome = instance.position.search(&session.plans[0]);
    output::print(session, instance, outcome)
}

fn check(session: &Session, instance: &Instance) -> Result<(), Failure> {
    let check = Check::new().seed(session.args.seed.unwrap_or(0));
    let check = session.args.nodes.map_or(check.clone(), |nodes| check.nodes(nodes));
    let game = StandIn::for_check(instance.position.original(), session.program.nature);
    let rules = game.rules(session.program.is_keyed(), session.program.takes("dominance"));
    let coverage = session.console.idly(|| run_check(check, &game, &rules))?;
    session.console.print(coverage.map_err(|fault| session.error_at(instance.line, fault))?)
}
