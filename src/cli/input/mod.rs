//! Reading instances: what all games share.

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
use lines::Lines;
use row::is_separator;
use titles::LONGEST_TITLE;

const LARGEST_INSTANCE: usize = 16 << 20;
const NOT_TEXT: &str = "this line is not valid text; save the file as UTF-8";

/// The lines skipped before a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// This line had only spaces or separators.
    Padding(u64),
    Blank,
}

/// A row without its comment.
struct Fetched {
    text: String,
    line: u64,
    gap: Gap,
}

type OnNote<'a> = Box<dyn Fn(u64, &str) + 'a>;

/// The rows of a file, for [`Playable::read`].
///
/// It takes UTF-8, or UTF-16 that begins with a byte order mark or an ASCII character. It takes any
/// line end and any Unicode space, and skips blank lines and `#`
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
    current: Fetched,
    /// Whether the current row is yet to be taken.
    peeked: bool,
    /// The row after it, if that has been looked at.
    following: Option<Fetched>,
    symbols: &'static str,
    may_draw_hash: bool,
    /// The first line of the current instance, and its bytes so far.
    start: u64,
    size: usize,
    instances: u64,
    /// Whether the first instance had a title, so that later ones may.
    titled: bool,
    /// The first row of the instance that is not valid text.
    garbled: Option<u64>,
    /// The last note, which is not given twice running.
    noted: String,
    pub(super) on_note: OnNote<'a>,
    pub(super) flags: Flags,
}

impl<'a> Input<'a> {
    /// Reads from `source`, a row at a time.
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            lines: Lines::new(source),
            current: Fetched { text: String::new(), line: 1, gap: Gap::None },
            peeked: false,
            following: None,
            symbols: "",
            may_draw_hash: false,
            start: 1,
            size: 0,
            instances: 0,
            titled: false,
            garbled: None,
            noted: String::new(),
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
        self.size += self.current.text.len();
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
            let text = std::mem::take(&mut self.current.text);
            let Some(row) =
                self.following.take().map_or_else(|| self.fetch(text), |row| Ok(Some(row)))?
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
        if self.peek()?.is_some() && self.following.is_none() {
            self.following = self.fetch(String::new())?;
        }
        Ok(self.following.as_ref().map(|row| Row { text: &row.text, line: row.line }))
    }

    /// Reads on to a line that holds something. The fence round a Markdown block counts as a blank
    /// line.
    fn fetch(&mut self, mut text: String) -> Result<Option<Fetched>, InputError> {
        let mut gap = Gap::None;
        while self
            .lines
            .read(&mut text)
            .map_err(|error| InputError::new(self.lines.number.max(1), error))?
        {
            let (is_fence, line) = (text.starts_with("```"), self.lines.number);
            let comment = if is_fence { Some(0) } else { self.comment(&text, gap) };
            text.truncate(comment.unwrap_or(text.len()));
            if !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER) {
                self.garbled.get_or_insert(line);
            }
            if !text.bytes().all(is_separator) {
                return Ok(Some(Fetched { text, line, gap }));
            } else if comment.is_none() || is_fence {
                gap = gap.max(if text.is_empty() { Gap::Blank } else { Gap::Padding(line) });
            }
        }
        Ok(None)
    }

    /// Tells the user how a doubtful line was read. The command line prints it on standard error.
    pub fn note(&mut self, line: u64, text: impl Display) {
        let text = text.to_string();
        if text != self.noted {
            (self.on_note)(line, &text);
            self.noted = text;
        }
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

    /// Turns a flag on or off for the rest of the input, as a header row may. [`Plan`](super::Plan)
    /// still tells what the user gave.
    pub fn set_flag(&mut self, name: &str, on: bool) {
        self.flags.set(name, on.then_some(""));
    }

    /// Takes the next row of a picture, or gives `None` at the blank line or end of input after it.
    ///
    /// # Errors
    ///
    /// As [`row`](Self::row), and for a line of only spaces, which may or may not end the picture.
    pub fn picture_row(&mut self) -> Result<Option<Row<'_>>, InputError> {
        match (self.peek()?.is_some(), if self.size == 0 { Gap::None } else { self.current.gap }) {
            (false, _) => Ok(None),
            (_, Gap::Blank) => {
                // A stray blank line would else turn one picture into two without a word.
                if self.instances == 0 {
                    self.note(self.current.line, "after the blank line, a new picture starts here");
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

    /// Where a line's comment starts.
    #[inline]
    fn comment(&self, text: &str, gap: Gap) -> Option<usize> {
        if !text.contains('#') || self.symbols.contains('#') {
            None
        } else if self.may_draw_hash {
            comments::start_in_picture(text, self.symbols, self.size > 0 && gap == Gap::None)
        } else {
            comments::start(text)
        }
    }

    fn current(&self) -> Row<'_> {
        Row { text: &self.current.text, line: self.current.line }
    }

    /// Reads the next instance, or `None` after the last.
    ///
    /// A row that the game refuses is skipped as a title if it reads like words and not like data,
    /// and stands above the first instance, or above a later one when the first had a title too.
    ///
    /// # Errors
    ///
    /// The game's error. An input with no instance at all is one too.
    pub fn instance<G: Playable>(&mut self) -> Result<Option<G>, InputError> {
        (self.symbols, self.may_draw_hash) = (G::SYMBOLS, G::MAY_DRAW_HASH);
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
                let refusal = titles.into_iter().next().map(|(_, error)| error);
                return refusal.or_else(|| (self.instances == 0).then(empty)).map_or(Ok(()), Err);
            };
            (self.start, self.size) = (row.line, 0);
            let Err(error) = read(self) else { break Ok(()) };
            let (row, may_be_title) = (self.current(), self.instances == 0 || self.titled);
            let is_first_row = error.line() == self.start && row.line == self.start;
            if !(is_first_row
                && may_be_title
                && titles.len() < LONGEST_TITLE
                && titles::is_title(row, self.symbols))
            {
                let is_garbled =
                    error.line() == row.line && row.text.contains(char::REPLACEMENT_CHARACTER);
                break Err(if is_garbled { row.error(NOT_TEXT) } else { error });
            }
            if let Some((_, refusal)) =
                titles.last().filter(|(above, _)| titles::have_one_shape(above, row))
            {
                return Err(refusal.clone());
            }
            titles.push((row.text.into(), error));
            (self.peeked, self.size) = (false, 0);
        };
        for (title, refusal) in titles {
            self.titled = true;
            (self.on_note)(refusal.line(), &format!("skipped the title `{}`", excerpt(&title)));
        }
        outcome?;
        if self.size == 0 {
            return Err(self.current().error("the game read nothing; its `read` must take a row"));
        }
        if let Some(line) = self.garbled.take() {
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
