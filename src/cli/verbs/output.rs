//! Printing an answer, bare or as JSON, and its statistics.

use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::instances::Instance;
use crate::cli::position::AnyPosition;
use crate::cli::registry::Outcome;
use crate::cli::session::Session;
use crate::inspect::{Answer, bytes};
use crate::run::{Report, Stats, Status};

pub(super) fn print(
    session: &Session,
    instance: Instance,
    outcome: Outcome<()>,
) -> Result<(), Failure> {
    let line = instance.line;
    let Report { answer, status, stats } =
        outcome.map_err(|error| session.search_error(line, &error))?;
    let is_list = matches!(answer, AnyAnswer::Lines(_));
    let mut answers = take_apart(instance, answer);
    if session.args.json {
        let mut plays: Vec<_> =
            answers.map(|(start, answer)| JsonPlay::of(&start, &answer, status)).collect();
        let best = plays.first().cloned().unwrap_or_default();
        plays.retain(|play| play.answer.is_some());
        let (proven, stats) = (status == Status::Proven, JsonStats::of(&stats));
        print_json(session, &JsonLine { best, proven, stats, lines: is_list.then_some(plays) })?;
    } else if is_list {
        // A game that is over has a value, and no move to list.
        let is_over = |answer: &AnyAnswer<()>| {
            session.args.each_move && *answer == AnyAnswer::Nothing && status == Status::Proven
        };
        for (start, answer) in answers.filter(|(_, answer)| !is_over(answer)) {
            let text = text_of(&start, &answer, status);
            session.console.print(match answer {
                AnyAnswer::Line(Some(_), _) => format!("{text}\t{}", move_names(&start).join(" ")),
                _ => text,
            })?;
        }
        session.console.print("")?;
    } else {
        answers.try_for_each(|(start, answer)| {
            session.console.print(text_of(&start, &answer, status))
        })?;
    }
    if session.args.stats {
        session.console.note(stats_text(&stats));
    }
    // Slow answers come out one by one, and quick ones by the buffer.
    if stats.elapsed.as_millis() > 0 {
        session.console.flush()?;
    }
    session.note_status(line, status);
    Ok(())
}

/// Each line of an answer as an answer of its own, from the position that was read. There is at
/// least one.
fn take_apart(
    instance: Instance<'_>,
    answer: AnyAnswer<()>,
) -> impl Iterator<Item = (AnyPosition<'_>, AnyAnswer<()>)> {
    let (mut whole, mut parts) = (None, Vec::new());
    match answer {
        AnyAnswer::Lines(lines) if !lines.is_empty() => {
            let mut end = 0;
            for (score, moves) in lines {
                end += moves.len();
                let position = instance.position.with_listed(end - moves.len()..end);
                parts.push((Instance { position, ..instance }, AnyAnswer::Line(score, moves)));
            }
        }
        answer => whole = Some((instance, answer.into_best())),
    }
    whole.into_iter().chain(parts).map(|(mut instance, mut answer)| {
        instance.go_back(&mut answer);
        (instance.position, answer)
    })
}

fn text_of(start: &AnyPosition, answer: &AnyAnswer<()>, status: Status) -> String {
    match answer {
        AnyAnswer::Nothing if status != Status::Proven => "unknown".into(),
        AnyAnswer::Line(score, moves) => {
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
    let search = match stats.simulations {
        0 => search,
        simulations => format!("{search}, {simulations} simulations"),
    };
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
    #[serde(flatten)]
    best: JsonPlay,
    proven: bool,
    stats: JsonStats,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<JsonPlay>>,
}

#[derive(Clone, Default, Serialize)]
struct JsonPlay {
    answer: Option<JsonAnswer>,
    moves: Vec<String>,
}

impl JsonPlay {
    fn of(start: &AnyPosition, found: &AnyAnswer<()>, status: Status) -> Self {
        let text = || text_of(start, found, status);
        let (answer, moves) = match *found {
            AnyAnswer::Line(None, _) => (Some(JsonAnswer::Text(text())), move_names(start)),
            AnyAnswer::Line(..) => (Some(JsonAnswer::of(text())), move_names(start)),
            AnyAnswer::Advice(ref value, _) => {
                (Some(JsonAnswer::payoffs(value.numbers().collect())), move_names(start))
            }
            AnyAnswer::Count(count) => (Some(JsonAnswer::Count(count)), Vec::new()),
            _ => (None, Vec::new()),
        };
        Self { answer, moves }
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

#[derive(Serialize)]
pub(super) struct JsonStats {
    nodes: u64,
    seconds: f64,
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

impl JsonStats {
    pub(super) fn of(stats: &Stats) -> Self {
        let Stats {
            nodes,
            elapsed,
            depth,
            finished_depth,
            simulations,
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
            finished_depth,
            simulations,
            pruned,
            table_probes,
            table_hits,
            table_evictions,
            table_bytes,
            bytes,
        }
    }
}
