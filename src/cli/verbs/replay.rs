//! `replay`: a line, board by board.

use super::for_each;
use crate::cli::failure::Failure;
use crate::cli::found::Found;
use crate::cli::position::AnyPosition;
use crate::cli::session::Session;
use crate::run::Status;

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let mut first = true;
    for_each(session, &mut |mut instance| {
        if !std::mem::take(&mut first) {
            session.console.print("")?;
        }
        if session.args.after.is_some() {
            instance.position.clear_list();
            instance.position.go_back();
            return show(session, instance.position);
        }
        let report = instance.position.search(&session.plans[0]);
        let report = report.map_err(|error| session.search_error(instance.line, &error))?;
        match report.answer {
            Found::Line(..) => show(session, instance.position)?,
            _ if report.status == Status::Proven => session.console.print("no play ends")?,
            _ => session.console.print("no play was found")?,
        }
        session.note_status(instance.line, report.status);
        Ok(())
    })
}

/// Shows the listed line.
fn show(session: &Session, mut position: AnyPosition) -> Result<(), Failure> {
    let (console, nature, mut score) = (session.console, session.program.nature, 0);
    console.print("start")?;
    console.draw(&position.draw())?;
    for mv in 0..position.listed() {
        let (number, name) = (mv + 1, position.move_name(mv));
        if session.args.steps {
            for (caption, drawing) in position.stages(mv) {
                console.print(format_args!("\n  during move {number}: {caption}"))?;
                console.draw(&format!("  {}", drawing.trim_end().replace('\n', "\n  ")))?;
            }
        }
        let step = position.play(mv);
        score += step;
        let shown = if nature.players == 1 { nature.is_scored } else { step != 0 || score != 0 };
        let scores = if shown { format!("  ({step:+}, score {score})") } else { String::new() };
        console.print(format_args!("\nmove {number}: {name}{scores}"))?;
        console.draw(&position.draw())?;
    }
    console.print(format_args!("\n{}", ending(session, &mut position, score)))
}

/// How a line ends, if it stops at `position` with `score` so far.
pub(super) fn ending(session: &Session, position: &mut AnyPosition, score: i128) -> String {
    let nature = session.program.nature;
    match position.end() {
        None if position.list_legal_moves().is_empty() => "dead end".into(),
        None => "the game goes on".into(),
        Some(_) if !nature.is_scored => "solved".into(),
        Some(end) if nature.players == 1 => format!("final score {}", score + end),
        Some(end) => format!("final value {} for the first player", score + end),
    }
}
