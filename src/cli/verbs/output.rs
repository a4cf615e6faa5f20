//! Printing an answer, bare or as JSON, and its statistics.

use serde_json::{Value, json};

use crate::cli::plan::Found;
use crate::cli::session::{Instance, Session};
use crate::cli::{Failure, Playable};
use crate::inspect::{Answer, bytes};
use crate::run::{Error, Report, Stats, Status};

pub(super) type Outcome<M> = Result<Report<Found<M>>, Error>;

pub(super) fn print<G: Playable>(
    session: &mut Session<G>,
    instance: &Instance<G>,
    outcome: Outcome<G::Move>,
) -> Result<(), Failure> {
    let Report { mut answer, status, stats } =
        outcome.map_err(|error| session.search_error(instance.line, &error))?;
    instance.prepend_opening(&mut answer);
    let start = instance.origin().0;
    let text = text_of(start, &answer, status);
    if session.args.json {
        let answer_json = match answer {
            Found::Nothing => Value::Null.to_string(),
            Found::Line(None, _) => json!(text).to_string(),
            _ => number_or_text(&text),
        };
        let (moves, proven) = (json!(move_names(start, answer.line())), status == Status::Proven);
        let stats = stats_json(&stats);
        session.console.print(format_args!(
            r#"{{"answer":{answer_json},"moves":{moves},"proven":{proven},"stats":{stats}}}"#
        ))?;
    } else {
        session.console.print(text)?;
    }
    if session.args.stats {
        session.console.note(stats_text(&stats));
    }
    // Slow answers come out one by one, and quick ones by the buffer.
    if stats.elapsed.as_millis() > 0 {
        session.console.flush()?;
    }
    session.note_status(instance.line, status);
    Ok(())
}

fn text_of<G: Playable>(start: &G, answer: &Found<G::Move>, status: Status) -> String {
    match answer {
        Found::Nothing if status != Status::Proven => "unknown".into(),
        Found::Line(score, moves) => {
            start.answer(score.unwrap_or(0), moves).unwrap_or_else(|| match score {
                None if !moves.is_empty() => move_names(start, moves).join(" "),
                _ => answer.summary(),
            })
        }
        _ => answer.summary(),
    }
}

pub(super) fn move_names<G: Playable>(start: &G, moves: &[G::Move]) -> Vec<String> {
    let mut game = start.clone();
    let name_and_play = |&mv| {
        let name = game.move_name(mv);
        game.apply(mv);
        name
    };
    moves.iter().map(name_and_play).collect()
}

/// JSON for an answer. A count may have 128 bits, which is more than a `Value` holds.
pub(super) fn number_or_text(text: &str) -> String {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_number = digits.parse::<u128>().is_ok_and(|number| number.to_string() == digits);
    if is_number { text.into() } else { json!(text).to_string() }
}

pub(super) fn stats_json(stats: &Stats) -> String {
    let Stats {
        nodes,
        depth,
        pruned,
        table_probes,
        table_hits,
        table_evictions,
        table_bytes,
        bytes,
        ..
    } = stats;
    let seconds = stats.elapsed.as_secs_f64();
    format!(
        r#"{{"nodes":{nodes},"seconds":{seconds},"depth":{depth},"pruned":{pruned},"table_probes":{table_probes},"table_hits":{table_hits},"table_evictions":{table_evictions},"table_bytes":{table_bytes},"bytes":{bytes}}}"#
    )
}

fn stats_text(stats: &Stats) -> String {
    let Stats { nodes, elapsed, depth, pruned, table_probes, table_hits, table_evictions, .. } =
        stats;
    let search = format!("{nodes} nodes in {elapsed:.1?}, depth {depth}, {pruned} pruned");
    if *table_probes == 0 {
        return search;
    }
    let size = bytes(stats.table_bytes);
    format!(
        "{search}; table: {table_hits} hits in {table_probes} probes, {table_evictions} evictions, {size}"
    )
}
