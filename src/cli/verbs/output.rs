//! Prints an answer, bare or as JSON, and its statistics.

use std::fmt::Display;

use super::json;
use crate::cli::dyn_game::BoxedGame;
use crate::cli::failure::Failure;
use crate::cli::found::{AnyAnswer, Outcome};
use crate::cli::instance::Instance;
use crate::cli::session::Session;
use crate::inspect::{Answer, format_bytes};
use crate::run::{Report, Stats, Status};

pub(super) fn print(
    session: &Session,
    mut instance: Instance,
    outcome: Outcome<usize>,
) -> Result<(), Failure> {
    let line = instance.line;
    let mut report = outcome.map_err(|error| session.search_error(line, &error))?;
    let mut note = None;
    if let AnyAnswer::WithNote(answer, text) = report.answer {
        (report.answer, note) = (*answer, Some(text));
    }
    instance.rewind_with(&mut report);
    let answer = std::mem::replace(&mut report.answer, AnyAnswer::Nothing);
    let Report { status, stats, .. } = report;
    let (game, is_list) = (&instance.game, matches!(answer, AnyAnswer::Lines(_)));
    if session.args.has("json") {
        session.console.print(json_of(game, answer, status, &stats))?;
    } else if is_list {
        // A game that is over has a value, and no move to list.
        let is_over = |part: &AnyAnswer<usize>| {
            session.args.has("each-move") && *part == AnyAnswer::Nothing && status == Status::Proven
        };
        for part in split(answer).filter(|part| !is_over(part)) {
            let text = text_of(game, &part, status);
            session.console.print(match part {
                AnyAnswer::Line(Some(_), line) => {
                    format!("{text}\t{}", game.line_names(&line).join(" "))
                }
                _ => text,
            })?;
        }
        session.console.print("")?;
    } else {
        session.console.print(text_of(game, &answer, status))?;
    }
    if session.args.has("stats") {
        session.console.note(stats_text(&stats));
    }
    if let Some(note) = note {
        session.console.note(note);
    }
    // A slow answer is flushed at once, and quick answers wait in the buffer.
    if stats.elapsed.as_millis() > 0 {
        session.console.flush()?;
    }
    session.note_unproven(line, report);
    Ok(())
}

/// Makes each line of an answer an answer of its own. There is at least one.
fn split(answer: AnyAnswer<usize>) -> impl Iterator<Item = AnyAnswer<usize>> {
    let parts = match answer {
        AnyAnswer::Lines(lines) if !lines.is_empty() => {
            lines.into_iter().map(|(score, moves)| AnyAnswer::Line(score, moves)).collect()
        }
        answer => vec![answer.into_best()],
    };
    parts.into_iter()
}

fn text_of(game: &BoxedGame, answer: &AnyAnswer<usize>, status: Status) -> String {
    match answer {
        AnyAnswer::Nothing if status != Status::Proven => "unknown".into(),
        AnyAnswer::Line(score, line) => {
            game.answer(score.unwrap_or(0), line).unwrap_or_else(|| match score {
                Some(score) => score.to_string(),
                None if !line.is_empty() => game.line_names(line).join(" "),
                None => answer.summary(),
            })
        }
        _ => answer.summary(),
    }
}

fn stats_text(stats: &Stats) -> String {
    let Stats { nodes, elapsed, depth, pruned, table_probes, table_hits, table_evictions, .. } =
        stats;
    let search = format!("{nodes} nodes in {elapsed:.1?}, depth {depth}, {pruned} pruned");
    let search = match stats.simulations {
        0 => search,
        simulations => format!("{search}, {simulations} simulations"),
    };
    let search = match stats.bound {
        None => search,
        Some(bound) => format!("{search}, no play beats {bound}"),
    };
    if *table_probes == 0 {
        return search;
    }
    let size = format_bytes(stats.table_bytes);
    format!(
        "{search}; table: {table_hits} hits in {table_probes} probes, {table_evictions} evictions, {size}"
    )
}

fn json_of(game: &BoxedGame, answer: AnyAnswer<usize>, status: Status, stats: &Stats) -> String {
    let is_list = matches!(answer, AnyAnswer::Lines(_));
    let answer_and_moves = |part: AnyAnswer<usize>| {
        let answer = match &part {
            AnyAnswer::Line(None, _) => json::encode(text_of(game, &part, status).as_str()),
            AnyAnswer::Line(..) => json::integer_or_string(&text_of(game, &part, status)),
            AnyAnswer::Advice(value, _) => json::payoffs(&value.numbers().collect::<Vec<_>>()),
            AnyAnswer::Count(count) => count.to_string(),
            _ => json::NULL.into(),
        };
        (answer, json::encode(&game.line_names(part.line())))
    };
    let plays: Vec<_> = split(answer).map(answer_and_moves).collect();
    let line =
        |(answer, moves): &(String, String)| json::object(&[("answer", answer), ("moves", moves)]);
    let lines: Vec<_> =
        plays.iter().filter(|play| is_list && play.0 != json::NULL).map(line).collect();
    let fields: [(_, &dyn Display); 5] = [
        ("answer", &plays[0].0),
        ("moves", &plays[0].1),
        ("proven", &(status == Status::Proven)),
        ("stats", &json::stats(stats)),
        ("lines", &json::array(&lines)),
    ];
    // Only an answer with several lines has the last field.
    json::object(&fields[..if is_list { 5 } else { 4 }])
}
