//! Tells a title from data in a form that the game does not know.

use std::collections::BTreeSet;

use super::comments::SPREADSHEET_ERRORS;
use super::row::Row;

/// The most titles above one instance.
pub(super) const LONGEST_TITLE: usize = 5;
/// What programs write for a missing value, which must not pass for a title.
const MISSING: [&str; 5] = ["nan", "inf", "n/a", "na", "null"];
/// A longer run of ASCII letters and digits is no word of any language.
const LONGEST_WORD: usize = 30;

/// `symbols` are what the game is drawn with.
pub(super) fn is_title(row: Row, symbols: &str) -> bool {
    // Bytes that are not text may be digits or spaces in another encoding.
    let is_data = |c: char| {
        c.is_numeric()
            || c == char::REPLACEMENT_CHARACTER
            || !c.is_whitespace() && symbols.contains(c)
    };
    let letters = || row.text.chars().filter(|&c| c.is_alphabetic() && !is_data(c));
    let is_wordy = letters().count() > row.text.chars().filter(|&c| is_data(c)).count();

    // A board drawn with letters uses a few of them many times, but not in turn as a header does.
    let kinds = letters().map(|c| c.to_ascii_lowercase()).collect::<BTreeSet<_>>().len();
    let alternates =
        kinds == 2 && letters().zip(letters().skip(2)).all(|(one, other)| one == other);
    let is_cells = letters().count() > kinds + 2 && row.words().all(|word| word.len() == 1);
    let is_drawing = letters().all(|c| "xXoO".contains(c))
        || kinds == 1 && row.text.contains(['-', '.', '_', '#'])
        || kinds <= 4 && !alternates && (letters().count() >= 4 * kinds || is_cells);
    // So does a list of moves that names columns by letters.
    let is_moves = row.text.trim().len() > 4
        && row.text.trim().bytes().all(|byte| (b'a'..=b'h').contains(&byte));
    let is_code = is_moves
        || row.text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() > LONGEST_WORD);
    let numbers = row.words().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
    let is_numbers = numbers > 2 && 2 * numbers > row.words().count();
    let is_missing = |word: &str| {
        SPREADSHEET_ERRORS.contains(&word)
            || MISSING.iter().any(|missing| word.eq_ignore_ascii_case(missing))
    };
    is_wordy && !is_drawing && !is_code && !is_numbers && !row.words().any(is_missing)
}

/// Whether two rows have three or more words of the same lengths, as the rows of a table do and
/// titles do not.
pub(super) fn have_one_shape(above: &str, row: Row) -> bool {
    row.words().count() > 2
        && Row { text: above, ..row }.words().map(str::len).eq(row.words().map(str::len))
}
