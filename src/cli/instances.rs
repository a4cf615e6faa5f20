//! The input of a session, as positions to search.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};

use super::console::{self, Patient};
use super::failure::Failure;
use super::found::AnyAnswer;
use super::input::{Input, InputError, excerpt};
use super::position::AnyPosition;
use super::session::Session;

pub(super) struct Instance<'a> {
    /// The position after the moves of `--after`.
    pub(super) position: AnyPosition<'a>,
    pub(super) line: u64,
    /// The score of those moves.
    pub(super) score: i128,
}

impl Instance<'_> {
    pub(super) fn duplicate(&self) -> Self {
        Self { position: self.position.duplicate(), ..*self }
    }

    /// Goes back to the position that was read, and makes an answer count from there.
    pub(super) fn go_back(&mut self, answer: &mut AnyAnswer<()>) {
        if let AnyAnswer::Advice(value, _) = answer {
            *value = value.plus(&self.position.earned(false));
        }
        self.position.go_back();
        if let AnyAnswer::Line(score, moves) = answer {
            *score = score.map(|score| score + self.score);
            moves.resize(self.position.listed(), ());
        }
    }
}

type Each<'a, 'f> = &'f mut dyn FnMut(Instance<'a>) -> Result<(), Failure>;

/// Gives every instance to `each`. `catch_up` is called before each wait for more input.
pub(super) fn for_each<'a>(
    session: &Session<'a>,
    catch_up: &dyn Fn() -> Result<(), Failure>,
    each: Each<'a, '_>,
) -> Result<(), Failure> {
    let failure = Cell::new(None);
    let may_read = || catch_up().map_err(|why| failure.set(Some(why))).is_ok();
    read_all(session, open(session, &may_read)?, &failure, each)
}

/// The same for input that is in memory. Notes on it are printed unless it `is_quiet`.
pub(super) fn for_each_in<'a>(
    session: &Session<'a>,
    text: &[u8],
    is_quiet: bool,
    each: Each<'a, '_>,
) -> Result<(), Failure> {
    let mut input = input_from(session, text);
    if is_quiet {
        input.on_note = Box::new(|_, _| ());
    }
    read_all(session, input, &Cell::new(None), each)
}

/// The whole input, unless it has more than `most` bytes.
pub(super) fn whole(session: &Session, most: u64) -> Result<Vec<u8>, Failure> {
    let (mut source, mut text, name) =
        (source(session)?.take(most + 1), Vec::new(), session.source_name());
    match session.console.idly(|| source.read_to_end(&mut text))? {
        Ok(length) if length as u64 <= most => Ok(text),
        Ok(_) => Err(Failure::Error(format!(
            "{name}: --checkpoint and --mpi take up to {} MiB of input; split it",
            most >> 20
        ))),
        Err(error) => Err(Failure::Error(format!("{name}: cannot read it: {error}"))),
    }
}

fn read_all<'a>(
    session: &Session<'a>,
    mut input: Input,
    failure: &Cell<Option<Failure>>,
    each: Each<'a, '_>,
) -> Result<(), Failure> {
    loop {
        let read = session.game.read(&mut input);
        failure.take().map_or(Ok(()), Err)?;
        if session.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        }
        match read.map_err(|error| refusal(session, &error))? {
            Some(position) => each(play_opening(session, position, input.start())?)?,
            None => return Ok(()),
        }
    }
}

/// The first instance of the file or, without one, the game's opening.
pub(super) fn first<'a>(session: &Session<'a>) -> Result<Option<Instance<'a>>, Failure> {
    let (read, line) = if session.file.is_some() {
        let mut input = open(session, &|| true)?;
        (session.game.read(&mut input), input.start())
    } else {
        (session.game.opening().map(Some), 1)
    };
    let position = read.map_err(|error| refusal(session, &error))?;
    position.map(|position| play_opening(session, position, line)).transpose()
}

/// Whether standard input is no terminal, and has something in it. It waits to know.
pub(super) fn is_piped(session: &Session) -> bool {
    let has_bytes = || io::stdin().lock().fill_buf().is_ok_and(|bytes| !bytes.is_empty());
    !io::stdin().is_terminal() && session.console.idly(has_bytes).unwrap_or(true)
}

fn refusal(session: &Session, error: &InputError) -> Failure {
    Failure::Error(format!("{}:{error}", session.source_name()))
}

fn source(session: &Session) -> Result<Box<dyn Read>, Failure> {
    if let Some(path) = session.file {
        let name = session.source_name();
        let missing =
            |error| Failure::Error(format!("{name}: {error}; give a verb or an existing file"));
        return Ok(Box::new(File::open(path).map_err(missing)?));
    } else if io::stdin().is_terminal() {
        console::note(
            "Reading from the terminal: type an instance, and Ctrl-D to end. --help shows the format.",
        );
    }
    Ok(Box::new(io::stdin()))
}

fn open<'s>(session: &'s Session, may_read: &'s dyn Fn() -> bool) -> Result<Input<'s>, Failure> {
    Ok(input_from(
        session,
        Patient { source: source(session)?, console: session.console, may_read },
    ))
}

fn input_from<'s>(session: &Session, source: impl Read + 's) -> Input<'s> {
    let (mut input, name) = (Input::new(source), session.source_name());
    input.flags = (*session.flags).clone();
    input.on_note =
        Box::new(move |line, text| console::note(format_args!("{name}:{line}: note: {text}")));
    input
}

/// Plays the moves of `--after`.
fn play_opening<'a>(
    session: &Session,
    position: AnyPosition<'a>,
    line: u64,
) -> Result<Instance<'a>, Failure> {
    let mut instance = Instance { position, line, score: 0 };
    for (number, name) in
        (1..).zip(session.args.after.iter().flat_map(|after| after.split_whitespace()))
    {
        let mv = find_move(&instance.position.list_legal_moves(), name).map_err(|why| {
            session.error_at(line, format_args!("move {number} of --after: {why}"))
        })?;
        instance.score += instance.position.play(mv);
    }
    Ok(instance)
}

/// The place of the move with this name, or else a message that lists them all.
pub(super) fn find_move(names: &[String], name: &str) -> Result<usize, String> {
    let exact = names.iter().position(|legal| legal == name);
    exact.or_else(|| names.iter().position(|legal| legal.eq_ignore_ascii_case(name))).ok_or_else(
        || {
            if names.is_empty() {
                format!("`{}` comes after the end of the game", excerpt(name))
            } else {
                format!("`{}` is not legal here; the moves are: {}", excerpt(name), names.join(" "))
            }
        },
    )
}
