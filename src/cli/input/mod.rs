//! The input handling that all games share.

mod comments;
mod lines;
mod row;
mod titles;

use std::fmt::{self, Display};
use std::io::Read;

pub(super) use row::excerpt;
pub use row::{InputError, Row};

use super::Playable;
use super::flags::Flags;
use comments::Syntax;
use lines::Lines;
use row::is_separator;
use titles::MAX_TITLE_LINES;

const MAX_INSTANCE_BYTES: usize = 16 << 20;
const NOT_TEXT: &str = "this line is not valid text; save the file as UTF-8";

/// The kind of lines that were skipped before a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// This line had only separators, like an empty row of a spreadsheet.
    Separators(u64),
    Blank,
}

/// A row that has been read from the source, without its comment.
struct BufferedRow {
    text: String,
    line: u64,
    gap: Gap,
}

type OnNote<'a> = Box<dyn Fn(u64, &str) + 'a>;

/// The rows of a file, for [`Playable::read`].
///
/// It takes UTF-8, or UTF-16 that begins with a byte order mark or an ASCII character. It takes any
/// line ending and any Unicode space, and skips blank lines and `#` comments. A line of only spaces
/// is blank. A line may have 1 MiB, and an instance 16 MiB.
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
    current: BufferedRow,
    /// Whether the current row has been peeked at, and not yet taken.
    peeked: bool,
    /// The row after the current row, if `peek_second` has read it.
    lookahead: Option<BufferedRow>,
    syntax: Syntax,
    /// The first line of the current instance.
    start: u64,
    /// The total length of the rows of the current instance that have been taken.
    instance_bytes: usize,
    /// The number of instances read so far.
    instances: u64,
    /// Whether the first instance had a title. Only then may later instances have titles.
    allows_titles: bool,
    /// Whether the game has called `rule_out_title` for the current instance.
    starts_with_data: bool,
    /// The first line of the current instance that is not valid text.
    undecodable_line: Option<u64>,
    /// The last note. The same note is not printed twice in a row.
    last_note: String,
    pub(super) on_note: OnNote<'a>,
    pub(super) flags: Flags,
}

impl<'a> Input<'a> {
    /// Reads from `source`, a row at a time.
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            lines: Lines::new(source),
            current: BufferedRow { text: String::new(), line: 1, gap: Gap::None },
            peeked: false,
            lookahead: None,
            syntax: Syntax::default(),
            start: 1,
            instance_bytes: 0,
            instances: 0,
            allows_titles: false,
            starts_with_data: false,
            undecodable_line: None,
            last_note: String::new(),
            on_note: Box::new(|_, _| ()),
            flags: Flags::default(),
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
                self.current.line,
                format_args!("the input ends here; add {expected}"),
            ));
        }
        self.peeked = false;
        self.instance_bytes += self.current.text.len();
        if self.instance_bytes > MAX_INSTANCE_BYTES {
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
            let text = std::mem::take(&mut self.current.text);
            let Some(row) =
                self.lookahead.take().map_or_else(|| self.read_row(text), |row| Ok(Some(row)))?
            else {
                return Ok(None);
            };
            (self.current, self.peeked) = (row, true);
        }
        Ok(Some(self.current()))
    }

    /// The row after the next, without taking either.
    ///
    /// # Errors
    ///
    /// As [`peek`](Self::peek).
    pub fn peek_second(&mut self) -> Result<Option<Row<'_>>, InputError> {
        if self.peek()?.is_some() && self.lookahead.is_none() {
            self.lookahead = self.read_row(String::new())?;
        }
        Ok(self.lookahead.as_ref().map(|row| Row { text: &row.text, line: row.line }))
    }

    /// Whether more text has arrived already. If not, [`peek`](Self::peek) may wait for a person or
    /// a program that is itself waiting for the answer.
    #[must_use]
    pub fn has_buffered_input(&self) -> bool {
        self.peeked || self.lookahead.is_some() || self.lines.has_buffered_text()
    }

    /// Reads the next line that holds data. A Markdown code fence counts as a blank line.
    fn read_row(&mut self, mut text: String) -> Result<Option<BufferedRow>, InputError> {
        let mut gap = Gap::None;
        while self
            .lines
            .read(&mut text)
            .map_err(|error| InputError::new(self.lines.number.max(1), error))?
        {
            let (is_fence, line) = (text.starts_with("```"), self.lines.number);
            let is_inside_picture = self.instance_bytes > 0 && gap == Gap::None;
            let comment_start = if is_fence {
                Some(0)
            } else {
                self.syntax.comment_start(&text, is_inside_picture)
            };
            text.truncate(comment_start.unwrap_or(text.len()));
            if !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER) {
                self.undecodable_line.get_or_insert(line);
            }
            if !text.bytes().all(is_separator) {
                return Ok(Some(BufferedRow { text, line, gap }));
            } else if comment_start.is_none() || is_fence {
                let is_blank = text.bytes().all(|byte| byte == b' ');
                gap = gap.max(if is_blank { Gap::Blank } else { Gap::Separators(line) });
            }
        }
        Ok(None)
    }

    /// Tells the user how an ambiguous line was read. The command line prints the note on standard
    /// error.
    pub fn note(&mut self, line: u64, text: impl Display) {
        let text = text.to_string();
        if text != self.last_note {
            (self.on_note)(line, &text);
            self.last_note = text;
        }
    }

    /// Declares that the first row of this instance is data, although it may look like words.
    ///
    /// An error in that row is then reported, where otherwise the row might be skipped as a title.
    pub fn rule_out_title(&mut self) {
        self.starts_with_data = true;
    }

    /// Whether a [`flag`](super::Cli::flag) of the program's own is on.
    ///
    /// ```
    /// let mut input = gametree::cli::Input::new("4 5".as_bytes());
    /// input.set_flag("swapped", true);
    /// assert!(input.flag("swapped") && input.option("size").is_none());
    /// ```
    #[must_use]
    pub fn flag(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    /// The value of an [`option`](super::Cli::option) of the program's own.
    #[must_use]
    pub fn option(&self, name: &str) -> Option<&str> {
        self.flags.get(name)
    }

    /// Turns a flag on or off for the rest of the input, for example because of a header row.
    /// [`Plan`](super::Plan) still has the flags that the user gave.
    pub fn set_flag(&mut self, name: &str, on: bool) {
        self.flags.set(name, on.then_some(""));
    }

    /// Takes the next row of a picture, or gives `None` at the blank line or end of input after it.
    ///
    /// # Errors
    ///
    /// As [`row`](Self::row), and for a line of only separators, such as commas or tabs. That
    /// line may be a row of empty cells, or the end of the picture.
    pub fn picture_row(&mut self) -> Result<Option<Row<'_>>, InputError> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        match if self.instance_bytes == 0 { Gap::None } else { self.current.gap } {
            Gap::Blank => {
                // Without this note, a stray blank line would silently split one picture into two.
                if self.instances == 0 {
                    self.note(self.current.line, "after the blank line, a new picture starts here");
                }
                Ok(None)
            }
            Gap::None => self.row("a row").map(Some),
            Gap::Separators(line) => Err(InputError::new(
                line,
                "this line has only spaces or separators; remove it, or empty it to end the picture",
            )),
        }
    }

    fn current(&self) -> Row<'_> {
        Row { text: &self.current.text, line: self.current.line }
    }

    /// Reads the next instance, or `None` after the last.
    ///
    /// If the game cannot read a row that looks like words and not like data, the row is skipped as
    /// a title. A title may come before the first instance, and before later instances if the first
    /// one had a title.
    ///
    /// # Errors
    ///
    /// The error of [`Playable::read`]. An input with no instance is also an error.
    pub fn instance<G: Playable>(&mut self) -> Result<Option<G>, InputError> {
        self.syntax = Syntax {
            symbols: G::SYMBOLS,
            may_draw_hash: G::MAY_DRAW_HASH,
            comment_marker: G::COMMENT_MARKER,
        };
        let mut game = None;
        self.read_instance(&mut |input| G::read(input).map(|read| game = Some(read)))?;
        Ok(game)
    }

    fn read_instance(
        &mut self,
        read: &mut dyn FnMut(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let mut titles: Vec<(String, InputError)> = Vec::new();
        let outcome = loop {
            let Some(row) = self.peek()? else {
                let empty = || InputError::new(1, "the input is empty; --help shows the format");
                let title_error = titles.into_iter().next().map(|(_, error)| error);
                return title_error
                    .or_else(|| (self.instances == 0).then(empty))
                    .map_or(Ok(()), Err);
            };
            (self.start, self.instance_bytes, self.starts_with_data) = (row.line, 0, false);
            let Err(error) = read(self) else { break Ok(()) };
            let row = self.current();
            let may_be_title =
                !self.starts_with_data && (self.instances == 0 || self.allows_titles);
            let is_first_row = error.line() == self.start && row.line == self.start;
            if !(is_first_row
                && may_be_title
                && titles.len() < MAX_TITLE_LINES
                && titles::is_title(row, self.syntax.symbols))
            {
                let is_undecodable =
                    error.line() == row.line && row.text.contains(char::REPLACEMENT_CHARACTER);
                break Err(if is_undecodable { row.error(NOT_TEXT) } else { error });
            }
            if let Some((_, title_error)) =
                titles.last().filter(|(above, _)| titles::have_same_shape(above, row))
            {
                return Err(title_error.clone());
            }
            titles.push((row.text.into(), error));
            (self.peeked, self.instance_bytes) = (false, 0);
        };
        for (title, title_error) in titles {
            self.allows_titles = true;
            (self.on_note)(title_error.line(), &format!("skipped the title `{}`", excerpt(&title)));
        }
        outcome?;
        if self.instance_bytes == 0 {
            return Err(self.current().error("the game read nothing; its `read` must take a row"));
        }
        if let Some(line) = self.undecodable_line.take() {
            self.note(line, NOT_TEXT);
        }
        self.instances += 1;
        Ok(())
    }

    /// The first line of the last instance.
    pub(super) fn start(&self) -> u64 {
        self.start
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("line", &self.current.line).finish_non_exhaustive()
    }
}
