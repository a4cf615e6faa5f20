//! `replay`: a line, board by board.

use crate::cli::plan::Found;
use crate::cli::session::{Instance, Session};
use crate::cli::{Failure, Playable};
use crate::run::Status;

pub(super) fn run<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    let mut solver = (session.cli.solver)(&session.plans[0]);
    let mut first = true;
    while let Some(mut instance) = session.next()? {
        if !std::mem::take(&mut first) {
            session.console.print("")?;
        }
        if instance.opening.is_some() {
            show(session, &instance, instance.origin().1)?;
            continue;
        }
        let report = solver
            .search(&mut instance.game)
            .map_err(|error| session.search_error(instance.line, &error))?;
        match &report.answer {
            Found::Line(_, moves) => show(session, &instance, moves)?,
            _ if report.status == Status::Proven => session.console.print("no play ends")?,
            _ => session.console.print("no play was found")?,
        }
        session.note_status(instance.line, report.status);
    }
    Ok(())
}

fn show<G: Playable>(
    session: &Session<G>,
    instance: &Instance<G>,
    moves: &[G::Move],
) -> Result<(), Failure> {
    let (console, rules) = (session.console, &session.cli.rules);
    let (mut game, mut score) = (instance.origin().0.clone(), 0);
    console.print("start")?;
    console.draw(&game.draw())?;
    for (number, &mv) in (1..).zip(moves) {
        let (name, step) = (game.move_name(mv), rules.step(&game, mv));
        if session.args.steps {
            for (caption, drawing) in game.steps(mv) {
                console.print(format_args!("\n  during move {number}: {caption}"))?;
                console.draw(&format!("  {}", drawing.trim_end().replace('\n', "\n  ")))?;
            }
        }
        score += step;
        game.apply(mv);
        let shown = rules.puzzle.as_ref().map_or(step != 0 || score != 0, |puzzle| puzzle.scored);
        let scores = if shown { format!("  ({step:+}, score {score})") } else { String::new() };
        console.print(format_args!("\nmove {number}: {name}{scores}"))?;
        console.draw(&game.draw())?;
    }
    console.print(format_args!("\n{}", ending(session, &game, score)))
}

/// How a line ends, if it stops at `game` with `score` so far.
pub(super) fn ending<G: Playable>(session: &Session<G>, game: &G, score: i128) -> String {
    match (session.cli.rules.end(game), &session.cli.rules.puzzle) {
        (None, _) if session.legal_moves(game).is_empty() => "dead end".into(),
        (None, _) => "the game goes on".into(),
        (Some(_), Some(puzzle)) if !puzzle.scored => "solved".into(),
        (Some(end), Some(_)) => format!("final score {}", score + end),
        (Some(end), None) => format!("final value {} for the first player", score + end),
    }
}
