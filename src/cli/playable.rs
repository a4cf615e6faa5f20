//! What the command line needs from a game.

use std::fmt::{Debug, Display};

use super::input::{Input, InputError, Row};
use crate::game::GameState;

/// How a game is read and shown. Only `FORMAT`, `EXAMPLE` and `read` are required.
///
/// ```
#[doc = include_str!("../doc_games/stairs.txt")]
/// use gametree::cli::{Input, InputError, Playable};
///
/// impl Playable for Stairs {
///     const FORMAT: &str = "The number of stairs, one staircase a line.";
///     const EXAMPLE: &str = "7";
///
///     fn read(input: &mut Input) -> Result<Self, InputError> {
///         let row = input.row("the number of stairs")?;
///         match row.numbers("a number of stairs", 0..=1000)?[..] {
///             [left] => Ok(Stairs { left }),
///             _ => Err(row.error("too many numbers; write one a line")),
///         }
///     }
/// }
///
/// assert_eq!(Stairs::parse("12")?.left, 12);
/// # Ok::<(), InputError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read, which the command line needs",
    note = "implement `gametree::cli::Playable` for `{Self}`: `FORMAT`, `EXAMPLE` and `read`"
)]
pub trait Playable: GameState<Move: Send + Sync> + Clone + PartialEq + Debug + Send {
    /// The input format, for `--help`.
    const FORMAT: &'static str;

    /// One instance, for `--help`.
    const EXAMPLE: &'static str;

    /// The characters besides digits that the format is drawn with. They do not make a row look
    /// like a title, and a `#` among them starts no comment. The default is those of the example.
    const SYMBOLS: &'static str = Self::EXAMPLE;

    /// Whether a picture may also have `#` in it. A `#` then starts a comment only where the
    /// line does not look like a row of [`SYMBOLS`](Self::SYMBOLS).
    const MAY_DRAW_HASH: bool = false;

    /// A character besides `#` that begins a comment at the start of a word, such as `%`.
    const COMMENT_MARKER: Option<char> = None;

    /// Reads one instance. The input has at least one more row.
    ///
    /// # Errors
    ///
    /// Where and why the text is not an instance.
    fn read(input: &mut Input) -> Result<Self, InputError>;

    /// Reads a text that holds exactly one instance.
    ///
    /// # Errors
    ///
    /// Where and why it does not.
    fn parse(text: &str) -> Result<Self, InputError> {
        let mut input = Input::new(text.as_bytes());
        match (input.instance()?, input.peek()?) {
            (Some(game), None) => Ok(game),
            (_, row) => {
                Err(InputError::new(row.map_or(1, Row::line), "expected exactly one instance"))
            }
        }
    }

    /// Where `play` starts without a file. The default is the example.
    ///
    /// # Errors
    ///
    /// If the example is not an instance.
    fn opening() -> Result<Self, InputError> {
        Self::parse(Self::EXAMPLE)
    }

    /// The position, for `replay`, `play` and `tree`. It may use [`highlight`].
    fn draw(&self) -> String {
        format!("{self:?}")
    }

    /// A move as it is printed and typed, given the position before it. It has no spaces.
    fn move_name(&self, mv: Self::Move) -> String {
        format!("{mv:?}").replace(char::is_whitespace, "")
    }

    /// The names of the moves that one word of `--after` stands for, from this position. The
    /// default is the word itself.
    ///
    /// Write it if players join moves into one word, or leave out forced moves.
    fn expand_move_name(&self, word: &str) -> Vec<String> {
        vec![word.into()]
    }

    /// The moves that a person may make. Write it if `moves` leaves out pointless ones. The
    /// default is the first 65,536 of `moves`.
    fn legal_moves(&self) -> Vec<Self::Move> {
        self.moves().into_iter().take(1 << 16).collect()
    }

    /// Forgets how the position was reached. It is called after each move that a person makes.
    ///
    /// Write it if `moves` leaves out a move because of the last one, such as its reverse. That
    /// pruning is safe within a best line, but a person's move need not be part of a best line.
    fn start_afresh(&mut self) {}

    /// The stages of a move, each a caption and a drawing, for `replay --steps`.
    fn steps(&self, mv: Self::Move) -> Vec<(String, String)> {
        let _ = mv;
        Vec::new()
    }

    /// What `solve` prints for a line from this position. `None`, the default, prints the score,
    /// or the moves if the puzzle has no score.
    fn answer(&self, score: i128, moves: &[Self::Move]) -> Option<String> {
        let _ = (score, moves);
        None
    }
}

/// Marks a part of a drawing, which a terminal shows in colour unless `NO_COLOR` is set.
pub fn highlight(text: impl Display) -> String {
    format!("\x1b[1;33m{text}\x1b[0m")
}
