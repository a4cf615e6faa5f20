//! `tree`: the searched tree, as Graphviz DOT.

use crate::cli::drawing::{Picture, Planned, picture};
use crate::cli::failure::Failure;
use crate::cli::instances::Instance;
use crate::cli::plan::Plan;
use crate::cli::registry::{Algorithm, Entry, entries, runner};
use crate::cli::session::Session;
use crate::cli::stand_in::StandIn;
use crate::inspect::tree;
use crate::run::Error;

pub(super) fn draw(session: &Session, instance: &Instance) -> Result<(), Failure> {
    let drawn = instance.position.general_tree(&session.plans[0], session.args);
    let drawn = drawn.unwrap_or_else(|| draw_stand_in(session, instance));
    let (dot, status) = drawn.map_err(|error| session.search_error(instance.line, &error))?;
    session.console.print(dot)?;
    session.note_status(instance.line, status);
    Ok(())
}

fn draw_stand_in(session: &Session, instance: &Instance) -> Result<Picture, Error> {
    let (mut plan, nature) = (session.plans[0].clone(), session.program.nature);
    let spec = &session.program.searches[plan.search];
    if spec.needs_bound && nature.is_scored && !instance.position.has_bound() {
        return Err(Error::MissingBound);
    }
    plan.bound |= !nature.is_scored;
    let entries = entries!(puzzle [] [memoized]).into_iter().chain([entries!(nrpa [])]);
    let mut entries = entries.chain(entries!(two_player [] [memoized]));
    let entry = entries.find(|entry| entry.spec.name == spec.name).ok_or(Error::Inconsistent)?;

    let game = StandIn::for_search(instance.position.original(), nature);
    let mut tree = tree(&game, Planned(&entry, &plan))?.move_names(StandIn::move_name);
    tree.sign = nature.sign;
    Ok(picture(tree, session.args, StandIn::draw))
}
