//! What each verb does.

mod batch;
mod compare;
mod output;
mod play;
mod replay;
mod solve;

use super::args::Verb;
use super::session::Session;
use super::{Failure, Playable};
use crate::inspect::check::run_check;
use crate::inspect::{Check, tree};

pub(super) fn run<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    match session.verb {
        Verb::Solve | Verb::Count => solve::run(session),
        Verb::Compare => compare::run(session),
        Verb::Check => check(session),
        Verb::Replay => replay::run(session),
        Verb::Tree => draw_tree(session),
        Verb::Play => play::run(session),
    }?;
    session.finish()
}

fn check<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    let check = Check::new().seed(session.args.seed.unwrap_or(0));
    let check = session.args.nodes.map_or(check.clone(), |nodes| check.nodes(nodes));
    while let Some(instance) = session.next()? {
        let coverage = run_check(check.clone(), &instance.game, &session.cli.rules);
        session.console.print(coverage.map_err(|fault| session.error_at(instance.line, fault))?)?;
        session.console.flush()?;
    }
    Ok(())
}

fn draw_tree<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    while let Some(instance) = session.next()? {
        let searched = tree(&instance.game, (session.cli.recorder)(&session.plans[0]));
        let mut tree = searched
            .map_err(|error| session.search_error(instance.line, &error))?
            .move_names(G::move_name);
        if let Some(max_nodes) = session.args.max_nodes {
            tree = tree.max_nodes(max_nodes);
        }
        if session.args.boards {
            tree = tree.labels(|game| anstream::adapter::strip_str(&game.draw()).to_string());
        }
        session.console.print(&tree)?;
        session.note_status(instance.line, tree.status());
    }
    Ok(())
}
