//! Reading instances: what all games share.

mod lines;
mod row;

use std::fmt::{self, Display};
use std::io::Read;

pub(super) use row::excerpt;
pub use row::{InputError, Row};

use super::Playable;
use lines::Lines;
use row::is_separator;

const LARGEST_INSTANCE: usize = 16 << 20;
const LONGEST_TITLE: u32 = 5;
/// What programs write for a missing value, which must not pass for a title or a comment.
const MISSING: [&str; 5] = ["nan", "inf", "n/a", "na", "null"];
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

/// The lines skipped before a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// This line had only spaces or separators.
    Padding(u64),
    Blank,
}

/// The rows of a file, for [`Playable::read`].
///
/// It takes UTF-8 and UTF-16, any line end and any Unicode space, and skips blank lines and `#`
/// comments. A line may have 1 MiB, and an instance 16 MiB.
///
/// ```
/// use gametree::cli::Input;
///
/// let mut input = Input::new("# sizes\r\n4, 5\r\n".as_bytes());
/// assert_eq!(input.row("the sizes")?.numbers("a size", 1..=9)?, [4, 5]);
/// assert!(input.peek()?.is_none());
/// # Ok::<(), gametree::cli::InputError>(())
/// ```
pub struct Input<'a> {
    lines: Lines<'a>,
    /// The current row, without its comment.
    text: String,
    line: u64,
    gap: Gap,
    /// Whether the current row is yet to be taken.
    peeked: bool,
    symbols: &'static str,
    /// The first line of the current instance, and its bytes so far.
    start: u64,
    size: usize,
    instances: u64,
    /// Whether the first instance had a title, so that later ones may.
    titled: bool,
    /// Is given the name, the line and the text of each note.
    pub(super) on_note: fn(&str, u64, fmt::Arguments),
    pub(super) name: String,
}

impl<'a> Input<'a> {
    /// Reads from `source`, a row at a time.
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            lines: Lines::new(source),
            text: String::new(),
            line: 1,
            gap: Gap::None,
            peeked: false,
            symbols: "",
            start: 1,
            size: 0,
            instances: 0,
            titled: false,
            on_note: |_, _, _| (),
            name: String::new(),
        }
    }

    /// Takes the next row. `expected` says what it should hold, as in "row 3 of the board".
    ///
    /// # Errors
    ///
    /// If the input has ended, cannot be read, or is past its limits.
    #[inline]
    pub fn row(&mut self, expected: impl Display) -> Result<Row<'_>, InputError> {
        if self.peek()?.is_none() {
            return Err(InputError::new(
                self.line,
                format_args!("the input ends here; add {expected}"),
            ));
        }
        self.peeked = false;
        self.size += self.text.len();
        if self.size > LARGEST_INSTANCE {
            return Err(self
                .current()
                .error("the instance is larger than 16 MiB; check that this is the right file"));
        }
        Ok(self.current())
    }

    /// The next row, if there is one, without taking it.
    ///
    /// # Errors
    ///
    /// If the input cannot be read, or a line is past its limit.
    pub fn peek(&mut self) -> Result<Option<Row<'_>>, InputError> {
        if !self.peeked {
            self.gap = Gap::None;
        }
        while !self.peeked {
            if !self
                .lines
                .read(&mut self.text)
                .map_err(|error| InputError::new(self.lines.number.max(1), error))?
            {
                return Ok(None);
            }
            let comment = self.comment();
            self.text.truncate(comment.unwrap_or(self.text.len()));
            self.peeked = !self.text.bytes().all(is_separator);
            if !self.peeked && comment.is_none() {
                let gap =
                    if self.text.is_empty() { Gap::Blank } else { Gap::Padding(self.lines.number) };
                self.gap = self.gap.max(gap);
            }
        }
        self.line = self.lines.number;
        Ok(Some(self.current()))
    }

    /// Takes the next row of a picture, or gives `None` at the blank line or end of input after it.
    ///
    /// # Errors
    ///
    /// As [`row`](Self::row), and for a line of only spaces, which may or may not end the picture.
    pub fn picture_row(&mut self) -> Result<Option<Row<'_>>, InputError> {
        match (self.peek()?.is_some(), if self.size == 0 { Gap::None } else { self.gap }) {
            (false, _) => Ok(None),
            (_, Gap::Blank) => {
                // A stray blank line would else turn one picture into two without a word.
                if self.instances == 0 {
                    (self.on_note)(
                        &self.name,
                        self.line,
                        format_args!("after the blank line, a new picture starts here"),
                    );
                }
                Ok(None)
            }
            (_, Gap::None) => self.row("a row").map(Some),
            (_, Gap::Padding(line)) => Err(InputError::new(
                line,
                "this line has only spaces or separators; remove it, or empty it to end the picture",
            )),
        }
    }

    /// Where the current line's comment starts. The fence round a Markdown block counts as one.
    #[inline]
    fn comment(&self) -> Option<usize> {
        if self.text.starts_with("```") {
            return Some(0);
        }
        let at = self.text.find('#').filter(|_| !self.symbols.contains('#'))?;
        let (before, comment) = self.text.split_at(at);
        let is_value = SPREADSHEET_ERRORS.iter().any(|error| comment.starts_with(error));
        (before.bytes().next_back().is_none_or(is_separator) && !is_value).then_some(at)
    }

    fn current(&self) -> Row<'_> {
        Row { text: &self.text, line: self.line }
    }

    /// Reads the next instance, or `None` after the last.
    ///
    /// A row that the game refuses is skipped as a title if it is mostly letters, and stands above
    /// the first instance, or above a later one when the first had a title too.
    ///
    /// # Errors
    ///
    /// The game's error. An input with no instance at all is one too.
    pub fn instance<G: Playable>(&mut self) -> Result<Option<G>, InputError> {
        self.symbols = G::SYMBOLS;
        let (mut titles, mut refusal) = (0, None);
        while let Some(row) = self.peek()? {
            (self.start, self.size) = (row.line, 0);
            match G::read(self) {
                Ok(_) if self.size == 0 => {
                    return Err(self
                        .current()
                        .error("the game read nothing; its `read` must take a row"));
                }
                Ok(game) => {
                    self.instances += 1;
                    return Ok(Some(game));
                }
                Err(error)
                    if titles < LONGEST_TITLE
                        && error.line() == self.start
                        && self.is_at_title() =>
                {
                    (self.on_note)(
                        &self.name,
                        self.line,
                        format_args!("skipped the title `{}`", excerpt(&self.text)),
                    );
                    (self.titled, self.peeked, titles) = (true, false, titles + 1);
                    refusal = refusal.or(Some(error));
                }
                Err(error) => return Err(error),
            }
        }
        match refusal {
            Some(error) => Err(error),
            None if self.instances == 0 => {
                Err(InputError::new(1, "the input is empty; --help shows the format"))
            }
            None => Ok(None),
        }
    }

    fn is_at_title(&self) -> bool {
        let is_data = |c: &char| c.is_numeric() || !c.is_whitespace() && self.symbols.contains(*c);
        let is_letter =
            |c: &char| (c.is_alphabetic() || *c == char::REPLACEMENT_CHARACTER) && !is_data(c);
        let wordy =
            self.text.chars().filter(is_letter).count() > self.text.chars().filter(is_data).count();
        let is_missing = |word: &str| {
            SPREADSHEET_ERRORS.contains(&word)
                || MISSING.iter().any(|missing| word.eq_ignore_ascii_case(missing))
        };
        wordy
            && !self.current().words().any(is_missing)
            && self.line == self.start
            && (self.instances == 0 || self.titled)
    }

    /// The first line of the last instance.
    pub(super) fn start(&self) -> u64 {
        self.start
    }

    /// Whether more can be read without waiting.
    pub(super) fn is_ready(&self) -> bool {
        self.peeked || self.lines.is_ready()
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("line", &self.line).finish_non_exhaustive()
    }
}
