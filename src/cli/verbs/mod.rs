//! What each verb does.

mod batch;
mod check;
mod compare;
mod json;
mod keys;
#[cfg(feature = "mpi")]
mod mpi;
mod output;
mod perft;
mod play;
mod replay;
mod resumable;

use super::args::Verb;
use super::dyn_game::TreeStyle;
use super::failure::Failure;
use super::instance::Instance;
use super::instances;
use super::session::Session;
use crate::run::{Report, Stats};

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    match session.verb {
        #[cfg(feature = "mpi")]
        _ if session.args.has("mpi") => mpi::run(session),
        _ if session.args.has("checkpoint") => {
            resumable::run(session, &resumable::input(session)?, None)
        }
        Verb::Solve | Verb::Count if session.plans[0].threads() > 1 => batch::run(session),
        Verb::Solve | Verb::Count => for_each(session, &mut |instance| solve(session, instance)),
        Verb::Compare => compare::run(session),
        Verb::Check => for_each(session, &mut |instance| check::run(session, instance)),
        Verb::Replay => replay::run(session),
        Verb::Tree => for_each(session, &mut |instance| draw_tree(session, &instance)),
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
    let outcome = instance.search(&session.plans[0]);
    output::print(session, instance, outcome)
}

fn draw_tree(session: &Session, instance: &Instance) -> Result<(), Failure> {
    let args = session.args;
    let style = TreeStyle { max_nodes: args.value("max-nodes"), has_boards: args.has("boards") };
    let tree = instance.game.tree(&session.plans[0], style);
    let (dot, status) = tree.map_err(|error| session.search_error(instance.line, &error))?;
    session.console.print(dot)?;
    session.note_unproven(instance.line, Report::new((), status, Stats::default()));
    Ok(())
}
