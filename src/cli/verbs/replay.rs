//! `replay`: a line, board by board.

use fastrand::Rng;

use super::for_each;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::instance::Instance;
use crate::cli::session::Session;
use crate::game::Turn;
use crate::inspect::Answer;
use crate::run::{Report, Stats, Status};
use crate::walk::Mover;

/// A game is cut off after this many moves and outcomes, because the searches' moves may never end
/// it: in Pig, a player who never holds never scores. The longest game of 2048 is shorter.
const LONGEST_GAME: usize = 300_000;

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let (mut first, plan) = (true, &session.plans[0]);
    for_each(session, &mut |mut instance| {
        if !std::mem::take(&mut first) {
            session.console.print("")?;
        }
        if session.args.has("after") {
            let (played, _) = instance.rewind();
            return Replay::start(session, instance)?.show_line(played);
        } else if session.program.info.is_general()
            || session.program.searches[plan.search].gives_one_move
        {
            return play_out(session, instance);
        }
        let report = instance.search(plan);
        let line = instance.line;
        let report = report.map_err(|error| session.search_error(line, &error))?;
        match &report.answer {
            AnyAnswer::Line(_, moves) => {
                Replay::start(session, instance)?.show_line(moves.iter().copied())?;
            }
            _ if report.status == Status::Proven => session.console.print("no play ends")?,
            _ => session.console.print("no play was found")?,
        }
        session.note_unproven(line, report);
        Ok(())
    })
}

/// Shows one game, in which the outcomes are drawn and each move has a search of its own.
fn play_out(session: &Session, instance: Instance) -> Result<(), Failure> {
    let line = instance.line;
    let (plan, fail) = (&session.plans[0], |error| session.search_error(line, &error));
    let (mut replay, mut status) = (Replay::start(session, instance)?, Status::Proven);
    // The search uses the same seed, and must not foresee the outcomes. So the generator is forked.
    let rng = &mut Rng::with_seed(plan.settings.seed).fork();
    while replay.instance.end().is_none() && replay.shown < LONGEST_GAME {
        if session.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        } else if replay.instance.mover() == Some(Mover::Chance) {
            let outcome = replay.instance.roll(rng).map_err(fail)?;
            replay.show(outcome)?;
            continue;
        }
        let report = replay.instance.search(plan).map_err(fail)?;
        status = if status == Status::Proven { report.status } else { status };
        let Some(&best) = report.answer.line().first() else { break };
        replay.show(best)?;
    }
    let is_cut_off = replay.shown == LONGEST_GAME && replay.instance.end().is_none();
    replay.finish()?;
    session.note_unproven(line, Report::new((), status, Stats::default()));
    if is_cut_off {
        session.note_unfinished(
            line,
            format_args!("the game has not ended after {LONGEST_GAME} moves"),
        );
    }
    Ok(())
}

struct Replay<'s, 'a> {
    session: &'s Session<'s>,
    instance: Instance<'a>,
    shown: usize,
}

impl<'s, 'a> Replay<'s, 'a> {
    fn start(session: &'s Session<'s>, instance: Instance<'a>) -> Result<Self, Failure> {
        session.console.print("start")?;
        session.console.draw(&instance.game.draw())?;
        Ok(Self { session, instance, shown: 0 })
    }

    fn show_line(mut self, line: impl IntoIterator<Item = usize>) -> Result<(), Failure> {
        line.into_iter().try_for_each(|mv| self.show(mv))?;
        self.finish()
    }

    fn show(&mut self, mv: usize) -> Result<(), Failure> {
        let (console, info, instance) =
            (self.session.console, self.session.program.info, &mut self.instance);
        self.shown += 1;
        let (number, name) = (self.shown, instance.game.move_name(mv));
        if self.session.args.has("steps") {
            for (caption, drawing) in instance.game.stages(mv) {
                console.print(format_args!("\n  during move {number}: {caption}"))?;
                console.draw(&format!("  {}", drawing.trim_end().replace('\n', "\n  ")))?;
            }
        }
        let by = if instance.mover() == Some(Mover::Chance) { ", by chance" } else { "" };
        let step = instance.play(mv);
        let (score, earned) = (instance.earned.score, &instance.earned.payoffs);
        let scores = if !earned.is_zero() {
            format!("  (score {earned:#})")
        } else if info.is_puzzle() && info.is_scored || step != 0 || score != 0 {
            format!("  ({step:+}, score {score})")
        } else {
            String::new()
        };
        console.print(format_args!("\nmove {number}: {name}{by}{scores}"))?;
        console.draw(&instance.game.draw())
    }

    fn finish(mut self) -> Result<(), Failure> {
        self.session.console.print(format_args!("\n{}", ending(self.session, &mut self.instance)))
    }
}

/// Describes how the game stands after the moves that were played.
pub(super) fn ending(session: &Session, instance: &mut Instance) -> String {
    let (info, facts) = (session.program.info, instance.game.facts(0));
    let total = match (facts.end, facts.general.map(|general| general.turn)) {
        (None, _) if instance.legal_move_names().is_empty() => return "dead end".into(),
        (None, _) => return "the game goes on".into(),
        (_, Some(Turn::Over(payoffs))) => format!("{:#}", instance.earned.payoffs.plus(&payoffs)),
        _ if !info.is_scored => return "solved".into(),
        (Some(end), _) => (instance.earned.score + end).to_string(),
    };
    match info.players {
        1 => format!("final score {total}"),
        _ if info.is_zero_sum => format!("final value {total} for the first player"),
        _ => format!("final payoffs {total}"),
    }
}
