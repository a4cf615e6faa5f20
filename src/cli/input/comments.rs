//! Distinguishes a comment from data that contains `#`.

use super::row::Row;

pub(super) const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];
/// No row of a picture is longer than this. The limit bounds the search for the end of a row.
const MAX_PICTURE_WIDTH: usize = 256;

/// The constants of a game's `Playable` that decide what is a comment.
#[derive(Default)]
pub(super) struct Syntax {
    pub(super) symbols: &'static str,
    pub(super) may_draw_hash: bool,
    pub(super) comment_marker: Option<char>,
}

impl Syntax {
    /// Where the comment of a line starts.
    #[inline]
    pub(super) fn comment_start(&self, text: &str, is_inside_picture: bool) -> Option<usize> {
        let hash = if !text.contains('#') || self.symbols.contains('#') {
            None
        } else if self.may_draw_hash {
            start_in_picture(text, self.symbols, is_inside_picture)
        } else {
            start(text)
        };
        let Some(marker) = self.comment_marker else { return hash };
        word_starts(&text[..hash.unwrap_or(text.len())], marker).next().or(hash)
    }
}

/// The offsets at which `marker` is the first character of a word.
fn word_starts(text: &str, marker: char) -> impl DoubleEndedIterator<Item = usize> {
    let starts_word =
        |&at: &usize| text[..at].bytes().next_back().is_none_or(super::row::is_separator);
    text.match_indices(marker).map(|(at, _)| at).filter(starts_word)
}

/// Where the comment of a line starts, for a game that is not drawn with `#`.
#[inline]
fn start(text: &str) -> Option<usize> {
    let at = word_starts(text, '#').next()?;
    let rest = text[at..].trim_end();
    let is_cells = rest.matches('#').count() > 2
        && rest.contains(|c: char| c.is_ascii_digit())
        && rest.chars().all(|c| c == '#' || c.is_ascii_digit());
    (!is_cells && !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error))).then_some(at)
}

/// Where the comment of a line starts, for a game whose pictures have `symbols` and may have `#`. A
/// line of only `#` is a row if it `is_inside_picture`.
fn start_in_picture(text: &str, symbols: &str, is_inside_picture: bool) -> Option<usize> {
    let is_row = |text: &str| {
        let words = || Row { text, line: 0 }.words();
        let is_one_word = words().count() == 1;
        let is_walled =
            is_one_word && words().all(|word| word.starts_with('#') && word.ends_with('#'));
        let mut characters =
            words().flat_map(str::chars).filter(|&character| character != '#').peekable();
        match characters.peek() {
            None => is_inside_picture && text.matches('#').count() > 1,
            Some(_) if is_walled => true,
            Some(_) => {
                (is_one_word || words().all(|word| word.len() == 1))
                    && characters.all(|character| symbols.contains(character))
            }
        }
    };
    if is_row(text) {
        return None;
    }
    let mut ends = word_starts(text, '#').filter(|&at| at < MAX_PICTURE_WIDTH);
    ends.rfind(|&at| is_row(&text[..at])).or_else(|| start(text))
}
