//! `tree`: the searched tree, as Graphviz DOT.

use crate::cli::failure::Failure;
use crate::cli::found::Found;
use crate::cli::instances::Instance;
use crate::cli::plan::Plan;
use crate::cli::registry::{Algorithm, Entry, Outcome, entries, runner};
use crate::cli::session::Session;
use crate::cli::stand_in::{Label, StandIn};
use crate::inspect::{Recorder, tree};
use crate::run::Error;
use crate::search::Search;

type Recorded<'a> = Recorder<StandIn<'a>>;

struct Planned<'p, 'a>(&'p Entry<Recorded<'a>>, Plan);

impl<'a> Search<Recorded<'a>> for Planned<'_, 'a> {
    type Answer = Found<Label>;

    fn search(&mut self, game: &mut Recorded<'a>) -> Outcome<Label> {
        self.0.run(&self.1, game).ok_or(Error::Inconsistent)?
    }
}

pub(super) fn draw(session: &Session, instance: &Instance) -> Result<(), Failure> {
    let (mut plan, nature) = (session.plans[0].clone(), session.program.nature);
    let (spec, fail) = (&session.program.searches[plan.search], |error| {
        session.search_error(instance.line, &error)
    });
    if spec.needs_bound && nature.is_scored && !instance.position.has_bound() {
        return Err(fail(Error::MissingBound));
    }
    plan.bound |= !nature.is_scored;
    let mut entries =
        entries!(puzzle [] [memoized]).into_iter().chain(entries!(two_player [] [memoized]));
    let entry = entries
        .find(|entry| entry.spec.name == spec.name)
        .ok_or_else(|| fail(Error::Inconsistent))?;

    let searched =
        tree(&StandIn::for_search(instance.position.original(), nature), Planned(&entry, plan))
            .map_err(fail)?;
    let mut tree = searched.move_names(StandIn::move_name);
    tree.sign = nature.sign;
    if let Some(max_nodes) = session.args.max_nodes {
        tree = tree.max_nodes(max_nodes);
    }
    if session.args.boards {
        tree = tree.labels(StandIn::draw);
    }
    session.console.print(&tree)?;
    session.note_status(instance.line, tree.status());
    Ok(())
}
