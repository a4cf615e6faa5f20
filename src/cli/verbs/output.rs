//! Prints an answer, bare or as JSON, and its statistics.

use std::time::Duration;

use serde::{Serialize, Serializer};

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
    let Report { mut answer, status, stats } =
        outcome.map_err(|error| session.search_error(line, &error))?;
    instance.rewind_with(&mut answer);
    let (game, is_list) = (&instance.game, matches!(answer, AnyAnswer::Lines(_)));
    if session.args.has("json") {
        let mut plays: Vec<_> =
            split(answer).map(|part| JsonPlay::of(game, &part, status)).collect();
        let best = plays.first().cloned().unwrap_or_default();
        plays.retain(|play| play.answer.is_some());
        let proven = status == Status::Proven;
        print_json(session, &JsonLine { best, proven, stats, lines: is_list.then_some(plays) })?;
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
    // A slow answer is flushed at once, and quick answers wait in the buffer.
    if stats.elapsed.as_millis() > 0 {
        session.console.flush()?;
    }
    session.note_status(line, status);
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
                None if !line.is_empty() => game.line_names(line).join(" "),
                _ => answer.summary(),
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
    if *table_probes == 0 {
        return search;
    }
    let size = format_bytes(stats.table_bytes);
    format!(
        "{search}; table: {table_hits} hits in {table_probes} probes, {table_evictions} evictions, {size}"
    )
}

pub(super) fn print_json(session: &Session, value: &impl Serialize) -> Result<(), Failure> {
    session.console.print(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

#[derive(Serialize)]
struct JsonLine {
    #[serde(flatten)]
    best: JsonPlay,
    proven: bool,
    #[serde(with = "JsonStats")]
    stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<JsonPlay>>,
}

#[derive(Clone, Default, Serialize)]
struct JsonPlay {
    answer: Option<JsonAnswer>,
    moves: Vec<String>,
}

impl JsonPlay {
    fn of(game: &BoxedGame, found: &AnyAnswer<usize>, status: Status) -> Self {
        let answer = match found {
            AnyAnswer::Line(None, _) => Some(JsonAnswer::Text(text_of(game, found, status))),
            AnyAnswer::Line(..) => Some(JsonAnswer::of(text_of(game, found, status))),
            AnyAnswer::Advice(value, _) => Some(JsonAnswer::payoffs(value.numbers().collect())),
            AnyAnswer::Count(count) => Some(JsonAnswer::Count(*count)),
            _ => None,
        };
        Self { answer, moves: game.line_names(found.line()) }
    }
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum JsonAnswer {
    Score(i128),
    Count(u128),
    Payoff(f64),
    Payoffs(Vec<f64>),
    Text(String),
}

impl JsonAnswer {
    pub(super) fn payoffs(numbers: Vec<f64>) -> Self {
        if let [only] = numbers[..] { Self::Payoff(only) } else { Self::Payoffs(numbers) }
    }

    /// A number, if the text is exactly one.
    pub(super) fn of(text: String) -> Self {
        match (text.parse::<i128>(), text.parse::<u128>()) {
            (Ok(score), _) if score.to_string() == text => Self::Score(score),
            (_, Ok(count)) if count.to_string() == text => Self::Count(count),
            _ => Self::Text(text),
        }
    }
}

/// Serializes [`Stats`] without making serde a part of its API.
#[derive(Serialize)]
#[serde(remote = "Stats")]
pub(super) struct JsonStats {
    nodes: u64,
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    elapsed: Duration,
    depth: usize,
    finished_depth: usize,
    simulations: u64,
    pruned: u64,
    table_probes: u64,
    table_hits: u64,
    table_evictions: u64,
    table_bytes: usize,
    bytes: usize,
}

fn as_seconds<S: Serializer>(elapsed: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(elapsed.as_secs_f64())
}
