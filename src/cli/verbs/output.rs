//! Printing an answer, bare or as JSON, and its statistics.

use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::found::Found;
use crate::cli::instances::Instance;
use crate::cli::position::AnyPosition;
use crate::cli::registry::Outcome;
use crate::cli::session::Session;
use crate::inspect::{Answer, bytes};
use crate::run::{Report, Stats, Status};

pub(super) fn print(
    session: &Session,
    mut instance: Instance,
    outcome: Outcome<()>,
) -> Result<(), Failure> {
    let Report { mut answer, status, stats } =
        outcome.map_err(|error| session.search_error(instance.line, &error))?;
    instance.go_back(&mut answer);
    let text = text_of(&instance.position, &answer, status);
    if session.args.json {
        let (moves, answer) = match answer {
            Found::Nothing => (Vec::new(), None),
            Found::Line(None, _) => (move_names(&instance.position), Some(JsonAnswer::Text(text))),
            Found::Line(..) => (move_names(&instance.position), Some(JsonAnswer::of(text))),
            Found::Count(count) => (Vec::new(), Some(JsonAnswer::Count(count))),
        };
        print_json(
            session,
            &JsonLine {
                answer,
                moves,
                proven: status == Status::Proven,
                stats: JsonStats::of(&stats),
            },
        )?;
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

fn text_of(start: &AnyPosition, answer: &Found<()>, status: Status) -> String {
    match answer {
        Found::Nothing if status != Status::Proven => "unknown".into(),
        Found::Line(score, moves) => {
            start.answer(score.unwrap_or(0)).unwrap_or_else(|| match score {
                None if !moves.is_empty() => move_names(start).join(" "),
                _ => answer.summary(),
            })
        }
        _ => answer.summary(),
    }
}

/// The names of the listed line.
pub(super) fn move_names(start: &AnyPosition) -> Vec<String> {
    let mut position = start.duplicate();
    let name_and_play = |mv| {
        let name = position.move_name(mv);
        position.play(mv);
        name
    };
    (0..start.listed()).map(name_and_play).collect()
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

pub(super) fn print_json(session: &Session, value: &impl Serialize) -> Result<(), Failure> {
    session.console.print(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

#[derive(Serialize)]
struct JsonLine {
    answer: Option<JsonAnswer>,
    moves: Vec<String>,
    proven: bool,
    stats: JsonStats,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum JsonAnswer {
    Score(i128),
    Count(u128),
    Text(String),
}

impl JsonAnswer {
    /// A number, if the text is exactly one.
    pub(super) fn of(text: String) -> Self {
        match (text.parse::<i128>(), text.parse::<u128>()) {
            (Ok(score), _) if score.to_string() == text => Self::Score(score),
            (_, Ok(count)) if count.to_string() == text => Self::Count(count),
            _ => Self::Text(text),
        }
    }
}

#[derive(Serialize)]
pub(super) struct JsonStats {
    nodes: u64,
    seconds: f64,
    depth: usize,
    pruned: u64,
    table_probes: u64,
    table_hits: u64,
    table_evictions: u64,
    table_bytes: usize,
    bytes: usize,
}

impl JsonStats {
    pub(super) fn of(stats: &Stats) -> Self {
        let Stats {
            nodes,
            elapsed,
            depth,
            pruned,
            table_probes,
            table_hits,
            table_evictions,
            table_bytes,
            bytes,
        } = *stats;
        let seconds = elapsed.as_secs_f64();
        Self {
            nodes,
            seconds,
            depth,
            pruned,
            table_probes,
            table_hits,
            table_evictions,
            table_bytes,
            bytes,
        }
    }
}
