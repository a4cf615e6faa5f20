//! `replay`: a line, board by board.

use fastrand::Rng;

use super::for_each;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::instances::Instance;
use crate::cli::position::AnyPosition;
use crate::cli::session::Session;
use crate::run::Status;
use crate::walk::Mover;

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let (mut first, plan) = (true, &session.plans[0]);
    for_each(session, &mut |mut instance| {
        if !std::mem::take(&mut first) {
            session.console.print("")?;
        }
        if session.args.after.is_some() {
            instance.position.clear_list();
            instance.position.go_back();
            return Replay::start(session, instance.position)?.show_listed();
        } else if session.program.nature.is_general || session.program.searches[plan.search].advises
        {
            return play_out(session, instance);
        }
        let report = instance.position.search(plan);
        let report = report.map_err(|error| session.search_error(instance.line, &error))?;
        match report.answer {
            AnyAnswer::Line(..) => Replay::start(session, instance.position)?.show_listed()?,
            _ if report.status == Status::Proven => session.console.print("no play ends")?,
            _ => session.console.print("no play was found")?,
        }
        session.note_status(instance.line, report.status);
        Ok(())
    })
}

/// Shows one game, in which the outcomes are drawn and each move has a search of its own.
fn play_out(session: &Session, Instance { position, line, .. }: Instance) -> Result<(), Failure> {
    let (plan, fail) = (&session.plans[0], |error| session.search_error(line, &error));
    let (mut replay, mut status) = (Replay::start(session, position)?, Status::Proven);
    // The search draws from the seed itself, and must not see the same numbers.
    let rng = &mut Rng::with_seed(plan.settings.seed).fork();
    while replay.position.end().is_none() {
        if session.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        } else if replay.position.mover() == Some(Mover::Chance) {
            let outcome = replay.position.roll(rng).map_err(fail)?;
            replay.show(outcome)?;
            continue;
        }
        let report = replay.position.search(plan).map_err(fail)?;
        status = if status == Status::Proven { report.status } else { status };
        if replay.position.listed() == 0 {
            break;
        }
        replay.show(0)?;
    }
    replay.finish()?;
    session.note_status(line, status);
    Ok(())
}

struct Replay<'s, 'a> {
    session: &'s Session<'s>,
    position: AnyPosition<'a>,
    shown: usize,
    score: i128,
}

impl<'s, 'a> Replay<'s, 'a> {
    fn start(session: &'s Session<'s>, position: AnyPosition<'a>) -> Result<Self, Failure> {
        session.console.print("start")?;
        session.console.draw(&position.draw())?;
        Ok(Self { session, position, shown: 0, score: 0 })
    }

    fn show_listed(mut self) -> Result<(), Failure> {
        (0..self.position.listed()).try_for_each(|mv| self.show(mv))?;
        self.finish()
    }

    fn show(&mut self, mv: usize) -> Result<(), Failure> {
        let (console, nature, position) =
            (self.session.console, self.session.program.nature, &mut self.position);
        self.shown += 1;
        let (number, name) = (self.shown, position.move_name(mv));
        if self.session.args.steps {
            for (caption, drawing) in position.stages(mv) {
                console.print(format_args!("\n  during move {number}: {caption}"))?;
                console.draw(&format!("  {}", drawing.trim_end().replace('\n', "\n  ")))?;
            }
        }
        let by = if position.mover() == Some(Mover::Chance) { ", by chance" } else { "" };
        let step = position.play(mv);
        self.score += step;
        let (score, earned) = (self.score, position.earned(false));
        let scores = if !earned.is_zero() {
            format!("  (score {earned:#})")
        } else if nature.is_puzzle() && nature.is_scored || step != 0 || score != 0 {
            format!("  ({step:+}, score {score})")
        } else {
            String::new()
        };
        console.print(format_args!("\nmove {number}: {name}{by}{scores}"))?;
        console.draw(&position.draw())
    }

    fn finish(mut self) -> Result<(), Failure> {
        self.session
            .console
            .print(format_args!("\n{}", ending(self.session, &mut self.position, self.score)))
    }
}

/// How a line ends, if it stops at `position` with `score` so far.
pub(super) fn ending(session: &Session, position: &mut AnyPosition, score: i128) -> String {
    let nature = session.program.nature;
    let total = match position.end() {
        None if position.list_legal_moves().is_empty() => return "dead end".into(),
        None => return "the game goes on".into(),
        Some(_) if nature.is_general => format!("{:#}", position.earned(true)),
        Some(_) if !nature.is_scored => return "solved".into(),
        Some(end) => (score + end).to_string(),
    };
    match nature.players {
        1 => format!("final score {total}"),
        _ if nature.is_zero_sum => format!("final value {total} for the first player"),
        _ => format!("final payoffs {total}"),
    }
}
