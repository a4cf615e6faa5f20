//! `perft`: the number of lines of a given length.

use super::output::print;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::instance::Instance;
use crate::cli::instances;
use crate::cli::session::Session;
use crate::run::{Report, Stats, Status};

/// Without a file it starts from the opening, unless instances are piped in.
pub(super) fn run(session: &Session) -> Result<(), Failure> {
    if session.file.is_some() || instances::is_piped(session) {
        return super::for_each(session, &mut |instance| count(session, instance));
    }
    instances::first(session)?.map_or(Ok(()), |opening| count(session, opening))
}

fn count(session: &Session, mut instance: Instance) -> Result<(), Failure> {
    let plan = &session.plans[0];
    let Report { answer: counts, status, stats, .. } = match plan.depth {
        Some(depth @ 1..) => instance
            .game
            .perft(plan, depth)
            .map_err(|error| session.search_error(instance.line, &error))?,
        _ => {
            return print(
                session,
                instance,
                Ok(Report::new(AnyAnswer::Count(1), Status::Proven, Stats::default())),
            );
        }
    };
    if session.args.has("stats") {
        for (mv, lines) in counts.iter().enumerate() {
            session.console.note(format_args!("{}: {lines}", instance.game.move_name(mv)));
        }
    }
    let total = AnyAnswer::Count(counts.into_iter().map(u128::from).sum());
    print(session, instance, Ok(Report::new(total, status, stats)))
}
