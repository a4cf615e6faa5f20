//! Reads the input of a session as instances to search.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};

use super::console::{self, FlushingReader};
use super::dyn_game::BoxedGame;
use super::failure::Failure;

use super::input::{Input, InputError, excerpt};

use super::instance::Instance;
use super::session::Session;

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

/// Does the same for input that is in memory. Notes on the input are printed unless `is_quiet` is
/// set.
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

/// Reads the whole input, or fails if it has more than `max_bytes` bytes.
pub(super) fn read_whole(session: &Session, max_bytes: u64) -> Result<Vec<u8>, Failure> {
    let (mut source, mut text, name) =
        (source(session)?.take(max_bytes + 1), Vec::new(), session.source_name());
    match session.console.interruptibly(|| source.read_to_end(&mut text))? {
        Ok(length) if length as u64 <= max_bytes => Ok(text),
        Ok(_) => Err(Failure::Error(format!(
            "{name}: --checkpoint and --mpi take up to {} MiB of input; split it",
            max_bytes >> 20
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
        let read = session.source.read(&mut input);
        failure.take().map_or(Ok(()), Err)?;
        if session.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        }
        match read.map_err(|error| input_failure(session, &error))? {
            Some(game) => each(play_first_moves(session, game, input.start())?)?,
            None => return Ok(()),
        }
    }
}

/// The first instance of the file or, without one, the game's opening.
pub(super) fn first<'a>(session: &Session<'a>) -> Result<Option<Instance<'a>>, Failure> {
    let (read, line) = if session.file.is_some() {
        let mut input = open(session, &|| true)?;
        (session.source.read(&mut input), input.start())
    } else {
        (session.source.opening().map(Some), 1)
    };
    let game = read.map_err(|error| input_failure(session, &error))?;
    game.map(|game| play_first_moves(session, game, line)).transpose()
}

/// Whether standard input is a pipe or file with something in it. This blocks until that is known.
pub(super) fn is_piped(session: &Session) -> bool {
    let has_bytes = || io::stdin().lock().fill_buf().is_ok_and(|bytes| !bytes.is_empty());
    !io::stdin().is_terminal() && session.console.interruptibly(has_bytes).unwrap_or(true)
}

fn input_failure(session: &Session, error: &InputError) -> Failure {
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
        FlushingReader { source: source(session)?, console: session.console, may_read },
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
fn play_first_moves<'a>(
    session: &Session,
    game: BoxedGame<'a>,
    line: u64,
) -> Result<Instance<'a>, Failure> {
    let mut instance = Instance::new(game, line);
    let mut number = 0;
    for word in session.args.first_moves() {
        for name in instance.game.expand_move_name(word) {
            number += 1;
            let mv = find_move(&instance.legal_move_names(), &name).map_err(|why| {
                session.error_at(line, format_args!("move {number} of --after: {why}"))
            })?;
            instance.play(mv);
        }
    }
    Ok(instance)
}

/// The index of the move with this name, or else a message that lists all moves.
pub(super) fn find_move(names: &[String], name: &str) -> Result<usize, String> {
    let exact = names.iter().position(|legal| legal == name);
    // The default name of a move is its `Debug` text without the spaces.
    let unspaced = name.replace(char::is_whitespace, "");
    exact
        .or_else(|| {
            names.iter().position(|legal| {
                [name, &unspaced].iter().any(|typed| legal.eq_ignore_ascii_case(typed))
            })
        })
        .ok_or_else(|| {
            if names.is_empty() {
                format!("`{}` comes after the end of the game", excerpt(name))
            } else {
                format!("`{}` is not legal here; the moves are: {}", excerpt(name), names.join(" "))
            }
        })
}
