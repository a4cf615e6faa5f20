//! Arrow keys, for a game whose moves are directions.

use std::io::{self, IsTerminal};

use ::console::{Key, Term};

use crate::cli::console::Console;
use crate::cli::failure::Failure;

const ARROWS: [(Key, &str); 4] = [
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];
const CTRL_D: char = '\u{4}';

/// Whether a person sits at a terminal, and each of the moves has the name of an arrow key.
pub(super) fn takes_arrows(names: &[String]) -> bool {
    let is_arrow = |name: &String| ARROWS.iter().any(|arrow| name.eq_ignore_ascii_case(arrow.1));
    !names.is_empty()
        && names.iter().all(is_arrow)
        && io::stdin().is_terminal()
        && Term::stdout().is_term()
}

/// Reads an arrow key, or a line that ends with Enter. It gives `None` at the end of the input.
///
/// The terminal is in raw mode only while it waits for one key. A signal must not end the program
/// during that wait, so it is not `interruptibly`. The signal ends the wait instead, as `CtrlC`.
pub(super) fn read(console: &Console) -> Result<Option<String>, Failure> {
    let mut line = String::new();
    loop {
        console.flush()?;
        let is_cancelled = console.cancel.is_cancelled();
        match if is_cancelled { Ok(Key::CtrlC) } else { Term::stdout().read_key_raw() } {
            Ok(Key::CtrlC) => return console.print("").and(Err(Failure::Stopped)),
            Ok(Key::Char(CTRL_D)) | Err(_) => return Ok(None),
            Ok(Key::Enter) if !line.trim().is_empty() => break,
            Ok(Key::Backspace) if line.pop().is_some() => console.prompt("\u{8} \u{8}")?,
            Ok(Key::Char(typed)) if !typed.is_control() => {
                line.push(typed);
                console.prompt(&typed.to_string())?;
            }
            Ok(key) => {
                if let Some(&(_, name)) = ARROWS.iter().find(|arrow| arrow.0 == key) {
                    console.prompt(&("\u{8} \u{8}".repeat(line.chars().count()) + name))?;
                    line = name.into();
                    break;
                }
            }
        }
    }
    console.print("")?;
    Ok(Some(line))
}
