//! `solve` and `count` as a resumable run: with a checkpoint, or as rank 0 of an MPI job.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output::print;
use crate::cli::failure::Failure;
use crate::cli::instances;
use crate::cli::session::Session;
use crate::parallel::ResumeOptions;
use crate::parallel::resumable::{Checkpoint, Digest, Ranks};
use crate::run::Error;

const MAX_INPUT_BYTES: u64 = 256 << 20;

/// Reads the whole input first, because a checkpoint belongs to one input and every rank needs a
/// copy.
pub(super) fn input(session: &Session) -> Result<Vec<u8>, Failure> {
    instances::read_whole(session, MAX_INPUT_BYTES)
}

fn open(session: &Session, path: &Path, text: &[u8]) -> Result<Checkpoint, Error> {
    let after = session.args.first_moves().collect::<Vec<_>>().join(" ");
    let mut options: Vec<_> = session
        .flags
        .words()
        .chain((!after.is_empty()).then(|| format!("--after {after}")))
        .collect();
    options.sort_unstable();
    let search = &session.program.searches[session.plans[0].search].name;
    let question = [session.verb.name()].into_iter().chain(options).collect::<Vec<_>>().join(" ");
    let input = format!("{} bytes, digest {}", text.len(), Digest::of(text));
    let about = [
        ("game", &*session.program.name),
        ("question", &question),
        ("search", search),
        ("input", &input),
    ];
    let checkpoint = Checkpoint::open_for(path, &about)?;
    Ok(session.args.value("checkpoint-every").into_iter().fold(checkpoint, Checkpoint::every))
}

pub(super) fn run(
    session: &Session,
    text: &[u8],
    ranks: Option<Arc<dyn Ranks>>,
) -> Result<(), Failure> {
    let failure = |error: Error| Failure::Error(error.to_string());
    let checkpoint =
        session.args.value("checkpoint").map(|path: PathBuf| open(session, &path, text));
    let (mut plan, mut numbers) = (session.plans[0].clone(), 0..);
    plan.resume_options = ResumeOptions {
        checkpoint: checkpoint.transpose().map_err(failure)?,
        ranks,
        instance: None,
    };
    let answered = instances::for_each_in(session, text, false, &mut |mut instance| {
        plan.resume_options.instance = numbers.next();
        match instance.search(&plan) {
            Err(error @ Error::Checkpoint { .. }) => Err(failure(error)),
            // Any rank can abort an MPI job at any moment, which would lose a buffered answer.
            outcome if plan.resume_options.ranks.is_some() => {
                print(session, instance, outcome).and_then(|()| session.console.flush())
            }
            outcome => print(session, instance, outcome),
        }
    });
    let saved = plan
        .resume_options
        .checkpoint
        .map_or(Ok(()), |checkpoint| checkpoint.save().map_err(failure));
    if let Err(Failure::Error(_)) = answered { answered } else { saved.and(answered) }
}
