//! Distinguishes a title from data in a format that the game does not know.

use std::collections::BTreeSet;

use super::comments::SPREADSHEET_ERRORS;
use super::row::Row;

/// The largest number of title lines above one instance.
pub(super) const MAX_TITLE_LINES: usize = 5;
/// Programs write these words for a missing value, so a row that has one is not a title.
const MISSING_VALUES: [&str; 5] = ["nan", "inf", "n/a", "na", "null"];
/// A longer run of ASCII letters and digits is a code, and not a word.
const MAX_WORD_LENGTH: usize = 30;

/// Whether a row that the game cannot read looks like a title. The game is drawn with `symbols`.
pub(super) fn is_title(row: Row, symbols: &str) -> bool {
    // Bytes that are not text may be digits or spaces in another encoding.
    let is_data = |c: char| {
        c.is_numeric()
            || c == char::REPLACEMENT_CHARACTER
            || !c.is_whitespace() && symbols.contains(c)
    };
    let letters = || row.text.chars().filter(|&c| c.is_alphabetic() && !is_data(c));
    let is_mostly_letters = letters().count() > row.text.chars().filter(|&c| is_data(c)).count();

    // A board drawn with letters repeats a few letters many times. A header such as `a,b,a,b` does
    // too, but its letters alternate.
    let distinct_letters = letters().map(|c| c.to_ascii_lowercase()).collect::<BTreeSet<_>>().len();
    let alternates =
        distinct_letters == 2 && letters().zip(letters().skip(2)).all(|(one, other)| one == other);
    let is_cells =
        letters().count() > distinct_letters + 2 && row.words().all(|word| word.len() == 1);
    let is_drawing = letters().all(|c| "xXoO".contains(c))
        || distinct_letters == 1 && row.text.contains(['-', '.', '_', '#'])
        || distinct_letters <= 4
            && !alternates
            && (letters().count() >= 4 * distinct_letters || is_cells);
    // A list of moves that names columns by letters is data too.
    let is_moves = row.text.trim().len() > 4
        && row.text.trim().bytes().all(|byte| (b'a'..=b'h').contains(&byte));
    let is_code = is_moves
        || row
            .text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|run| run.len() > MAX_WORD_LENGTH);
    let numbers = row.words().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
    let is_numbers = numbers > 2 && 2 * numbers > row.words().count();
    let is_missing = |word: &str| {
        SPREADSHEET_ERRORS.contains(&word)
            || MISSING_VALUES.iter().any(|missing| word.eq_ignore_ascii_case(missing))
    };
    is_mostly_letters && !is_drawing && !is_code && !is_numbers && !row.words().any(is_missing)
}

/// Whether two rows have three or more words, with the same lengths in both. The rows of a table
/// often do, and titles rarely do.
pub(super) fn have_same_shape(above: &str, row: Row) -> bool {
    row.words().count() > 2
        && Row { text: above, ..row }.words().map(str::len).eq(row.words().map(str::len))
}
