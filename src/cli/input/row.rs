//! One line of data.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// An error in the input, with its line. It prints as `line: cause; remedy`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    line: u64,
    message: Box<str>,
}

impl InputError {
    /// An error on a line, counted from 1. A good message gives the cause, then the remedy.
    #[cold]
    pub fn new(line: u64, message: impl Display) -> Self {
        Self { line, message: message.to_string().into() }
    }

    /// The line, counted from 1.
    #[must_use]
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}

impl std::error::Error for InputError {}

/// Whether a byte ends a cell of a spreadsheet or a Markdown table.
#[inline]
fn is_field_delimiter(byte: u8) -> bool {
    matches!(byte, b'\t' | b',' | b';' | b'|')
}

/// Whether a byte ends a word: a cell delimiter, or a character that programs put around values.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    is_field_delimiter(byte) || matches!(byte, b' ' | b'"' | b'[' | b']')
}

/// A line that holds data, without its comment.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub(super) text: &'a str,
    pub(super) line: u64,
}

impl<'a> Row<'a> {
    /// The text, with its leading spaces, for a format that is a picture.
    #[must_use]
    pub fn text(self) -> &'a str {
        self.text
    }

    /// The number of the line, counted from 1.
    #[must_use]
    pub fn line(self) -> u64 {
        self.line
    }

    /// The words between spaces, tabs, commas, semicolons, bars, quotes and square brackets.
    #[inline]
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let mut rest = self.text;
        std::iter::from_fn(move || {
            rest = &rest[rest.bytes().position(|byte| !is_separator(byte))?..];
            let word;
            (word, rest) = rest.split_at(rest.bytes().position(is_separator).unwrap_or(rest.len()));
            Some(word)
        })
    }

    /// The fields of a spreadsheet row: the texts between tabs, commas, semicolons and bars.
    ///
    /// Unlike [`words`](Self::words), this keeps empty fields, so a format can tell in which column
    /// a value is. Each field keeps its spaces and quotes, and a quote does not protect a comma.
    ///
    /// ```
    /// let mut input = gametree::cli::Input::new("2,, 4 8".as_bytes());
    /// let row = input.row("the tiles")?;
    /// assert!(row.fields().eq(["2", "", " 4 8"]));
    /// assert!(row.words().eq(["2", "4", "8"]));
    /// # Ok::<(), gametree::cli::InputError>(())
    /// ```
    #[doc(alias = "cells", alias = "csv")]
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        self.text.split(|character| u8::try_from(character).is_ok_and(is_field_delimiter))
    }

    /// Reads `word` as a whole number in `range`. `what` names it in the error, as in "a weight".
    ///
    /// # Errors
    ///
    /// If it is not a number, or is out of range.
    #[inline]
    pub fn number<T>(
        self,
        word: &str,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: std::str::FromStr + PartialOrd + Display,
    {
        // Spreadsheets write 7 as 7.0, but 7.000 may be seven thousand.
        match word.strip_suffix(".0").unwrap_or(word).parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.not_a_number(word, what, range.start(), range.end())),
        }
    }

    /// Reads every word as [`number`](Self::number) does.
    ///
    /// # Errors
    ///
    /// For the first word that is not a number in `range`.
    pub fn numbers<T>(self, what: &str, range: RangeInclusive<T>) -> Result<Vec<T>, InputError>
    where
        T: std::str::FromStr + PartialOrd + Display + Clone,
    {
        self.words().map(|word| self.number(word, what, range.clone())).collect()
    }

    #[cold]
    fn not_a_number(
        self,
        word: &str,
        what: &str,
        min: &dyn Display,
        max: &dyn Display,
    ) -> InputError {
        self.error(format_args!(
            "`{}` is not {what}; write a whole number from {min} to {max}",
            excerpt(word)
        ))
    }

    /// An error on this line. A good message gives the cause, then the remedy.
    pub fn error(self, message: impl Display) -> InputError {
        InputError::new(self.line, message)
    }
}

/// The first 40 characters of a user's text, without control characters, for use in a message.
pub(in crate::cli) fn excerpt(text: &str) -> String {
    let safe = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = safe.clone().take(40).collect();
    shown.extend(safe.skip(40).take(1).map(|_| '…'));
    shown
}
