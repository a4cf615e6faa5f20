//! Writes states and lines of moves briefly, for the messages of a check.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::size::{STORE_BYTES, footprint};
use crate::game::{GameState, snapshot};
use crate::inspect::rules::Rules;

/// Cycles are not removed from longer lines, because that takes quadratic time.
const MAX_SHORTENED_LENGTH: usize = 4096;
/// How much of a long line a message shows.
const MOVES_AT_EACH_END: usize = 100;
const STATES_AT_EACH_END: usize = 8;

/// Two states as `Debug` prints them, without the long stretches that they have in common.
pub(super) fn side_by_side<G: fmt::Debug>(one: &G, other: &G) -> (String, String) {
    const CONTEXT: usize = 60;
    let [one, other] = [one, other].map(|state| format!("{state:?}").chars().collect::<Vec<_>>());
    let head = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let tail = one[head..]
        .iter()
        .rev()
        .zip(other[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (head, tail) = (head.saturating_sub(CONTEXT), tail.saturating_sub(CONTEXT));
    let dots = |cut: usize| if cut > 0 { "…" } else { "" };
    let shown = |text: &[char]| {
        format!("{}{}{}", dots(head), String::from_iter(&text[head..text.len() - tail]), dots(tail))
    };
    (shown(&one), shown(&other))
}

/// Returns a line, without its cycles if `shorten` is set, and the names of its moves. The last
/// move may panic, so it is not played.
pub(super) fn name_moves<G>(
    start: &G,
    rules: &Rules<G>,
    line: &[G::Move],
    shorten: bool,
) -> (Vec<G::Move>, String)
where
    G: GameState + Clone + PartialEq + fmt::Debug,
{
    let Some((&last, way)) = line.split_last() else {
        return (Vec::new(), "(none)".into());
    };
    let named = catch_unwind(AssertUnwindSafe(|| {
        let (mut game, mut steps, mut states) = (start.clone(), Vec::new(), Vec::new());
        let mut shorten = shorten && line.len() <= MAX_SHORTENED_LENGTH;
        for (index, &mv) in way.iter().enumerate() {
            shorten &=
                !(index + 1).is_power_of_two() || footprint(&game) * states.len() <= STORE_BYTES;
            steps.push((mv, (rules.move_name)(&game, mv)));
            states.extend(shorten.then(|| snapshot::take(&game).0));
            game.apply(mv);
            if shorten && let Some(earlier) = states.iter().position(|state| *state == game) {
                steps.truncate(earlier);
                states.truncate(earlier);
            }
        }
        steps.into_iter().chain([(last, (rules.move_name)(&game, last))]).unzip()
    }));
    let (moves, names): (_, Vec<_>) =
        named.unwrap_or_else(|_| line.iter().map(|&mv| (mv, format!("{mv:?}"))).unzip());
    (moves, abridge(&names, MOVES_AT_EACH_END, " "))
}

/// The states of a line whose moves are only indices into the list of moves, as those of a puzzle
/// from closures are. Such moves tell the reader nothing. A panic ends the list early.
pub(super) fn states_along<G>(start: &G, rules: &Rules<G>, line: &[G::Move]) -> Option<String>
where
    G: GameState + Clone + fmt::Debug,
{
    let (mut states, mut are_indices) = (Vec::new(), !line.is_empty());
    let _ = catch_unwind(AssertUnwindSafe(|| {
        let mut game = start.clone();
        states.push(brief(&game));
        for (played, &mv) in line.iter().enumerate() {
            let index = (rules.move_name)(&game, mv).parse::<u16>().map(usize::from);
            are_indices =
                index.is_ok_and(|index| (rules.moves)(&game, index + 1).get(index) == Some(&mv));
            if !are_indices {
                return;
            }
            game.apply(mv);
            let is_shown = played.min(line.len() - played) <= STATES_AT_EACH_END;
            states.push(if is_shown { brief(&game) } else { String::new() });
        }
    }));
    are_indices.then(|| format!("  states: {}", abridge(&states, STATES_AT_EACH_END, " → ")))
}

/// The start of a state's `Debug` text.
pub(super) fn brief(state: &dyn fmt::Debug) -> String {
    const CHARACTERS: usize = 200;
    let text = format!("{state:?}");
    if text.chars().count() > CHARACTERS { format!("{text:.CHARACTERS$}…") } else { text }
}

/// Joins `items`, and leaves out the middle of a list with more than `ends` items at each end.
fn abridge(items: &[String], ends: usize, separator: &str) -> String {
    match items.len().saturating_sub(2 * ends) {
        0 => items.join(separator),
        cut => {
            let (head, tail) = (items[..ends].join(separator), items[ends + cut..].join(separator));
            format!("{head} … {cut} more … {tail}")
        }
    }
}
