//! The Universal Chess Interface (UCI), through which a chess program plays against [`Chess`].
//!
//! The calling thread reads the commands, and answers those that cannot wait. Another thread owns
//! the engine, and carries out the others in order.

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use cozy_chess::Move;
use gametree::cli::Playable;
use gametree::mode::Memoized;
use gametree::{AlphaBeta, Cancel, Engine, GameState, Limits, Player, TwoPlayer};

use super::{Chess, NULL_MOVE, fen};

const COMMANDS: &str =
    "uci debug isready setoption register ucinewgame position go stop ponderhit quit";
const DEFAULT_HASH_MIB: usize = 256;
const MAX_HASH_MIB: usize = 1 << 20;
/// A search of a blocked position would otherwise deepen for ever at no cost.
const MAX_DEPTH: u64 = 200;
/// The number of moves for which a clock must last, if the client does not say.
const DEFAULT_MOVES_TO_GO: u64 = 30;
/// The milliseconds that a move may take to reach the client's clock.
const MOVE_OVERHEAD: u64 = 100;
/// The clock keeps enough for this many moves as long as the current one, if so many are to come.
const RESERVE_MOVES: u64 = 10;

/// A command for the engine's thread.
struct Command {
    words: Vec<String>,
    received: Instant,
    stop: Cancel,
}

impl Command {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|known| known == word)
    }

    fn words_after(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str).skip_while(move |&word| word != name).skip(1)
    }

    /// A negative number counts as 0, because a client may send a clock that has run out.
    fn number(&self, name: &'static str) -> Option<u64> {
        Some(self.words_after(name).next()?.parse::<i64>().ok()?.max(0) as u64)
    }

    /// Whether `bestmove` must wait for `stop`.
    fn is_infinite(&self) -> bool {
        self.has("infinite") || self.has("ponder")
    }

    fn has_limit(&self) -> bool {
        let limits = ["wtime", "btime", "movetime", "nodes", "depth"];
        !self.is_infinite() && limits.into_iter().any(|limit| self.number(limit).is_some())
    }

    /// The most time that the clock allows for this move.
    fn clock_time(&self, mover: Player) -> Option<Duration> {
        let (clock, increment) =
            if mover == Player::First { ("wtime", "winc") } else { ("btime", "binc") };
        let left = self.number(clock)?.saturating_sub(MOVE_OVERHEAD);
        let moves =
            self.number("movestogo").filter(|&moves| moves > 0).unwrap_or(DEFAULT_MOVES_TO_GO);
        let share = left / moves + self.number(increment).unwrap_or(0);
        // Without this limit, an increment would drain the clock until any delay loses the game.
        let most = left / (moves + 1).min(RESERVE_MOVES);
        Some(Duration::from_millis(share.saturating_mul(2).min(most)))
    }
}

/// Speaks UCI until `quit` or the end of `input`. At the end of `input`, a search that has a limit
/// still finishes.
///
/// ```
/// let commands = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w\ngo depth 9\n";
/// let mut replies = Vec::new();
/// gametree_games::chess::uci::run(commands.as_bytes(), &mut replies);
/// assert!(replies.ends_with(b"bestmove a1a6\n"));
/// ```
pub fn run(input: impl BufRead, output: impl Write + Send) {
    let output = Mutex::new(output);
    // A client that no longer listens also closes the input, so a failed write needs no handling.
    let say = &|line: &dyn Display| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        let _: io::Result<()> = writeln!(output, "{line}").and_then(|()| output.flush());
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let worker = scope.spawn(move || {
            let mut session = Session::new(say);
            for command in receiver {
                session.carry_out(&command);
            }
        });
        let stop = |searches: &mut Cancel| {
            std::mem::take(searches).cancel();
            worker.thread().unpark();
        };
        let (mut limited, mut unlimited) = (Cancel::new(), Cancel::new());
        for line in input.split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let is_command = |word: &str| COMMANDS.split(' ').any(|command| command == word);
            let words = line.split_whitespace().skip_while(|word| !is_command(word));
            let (words, received) = (words.map(String::from).collect(), Instant::now());
            let mut command = Command { words, received, stop: unlimited.clone() };
            match command.words.first().map_or("", String::as_str) {
                "uci" => say(&format_args!(
                    "id name gametree {}\nid author the gametree developers\n\
                     option name Hash type spin default {DEFAULT_HASH_MIB} min 1 max {MAX_HASH_MIB}\n\
                     uciok",
                    env!("CARGO_PKG_VERSION")
                )),
                "isready" => say(&"readyok"),
                name @ ("stop" | "ponderhit" | "quit") => {
                    stop(&mut limited);
                    stop(&mut unlimited);
                    if name == "quit" {
                        break;
                    }
                }
                _ => {
                    if command.has_limit() {
                        command.stop = limited.clone();
                    }
                    let _ = sender.send(command);
                }
            }
        }
        stop(&mut unlimited);
    });
}

/// The engine, and the game that it has followed.
struct Session<'a> {
    engine: Engine<Chess, AlphaBeta<Memoized>>,
    start: Chess,
    played: Vec<Move>,
    hash_mib: usize,
    say: &'a dyn Fn(&dyn Display),
}

impl<'a> Session<'a> {
    fn new(say: &'a dyn Fn(&dyn Display)) -> Self {
        let (start, played) = (Chess::default(), Vec::new());
        Self { engine: Self::engine(&start), start, played, hash_mib: DEFAULT_HASH_MIB, say }
    }

    fn engine(start: &Chess) -> Engine<Chess, AlphaBeta<Memoized>> {
        AlphaBeta::new().memoized().selective().engine(start.clone())
    }

    fn start_game(&mut self, start: Chess) {
        (self.engine, self.start, self.played) = (Self::engine(&start), start, Vec::new());
    }

    fn carry_out(&mut self, command: &Command) {
        match command.words.first().map_or("", String::as_str) {
            "ucinewgame" => self.start_game(Chess::default()),
            "setoption"
                if command.words_after("name").any(|name| name.eq_ignore_ascii_case("hash")) =>
            {
                let mib = command.number("value").map_or(self.hash_mib, |mib| mib as usize);
                self.hash_mib = mib.clamp(1, MAX_HASH_MIB);
            }
            "position" => {
                if let Err(cause) = self.set_position(command) {
                    (self.say)(&format_args!("info string {cause}"));
                }
            }
            "go" => self.go(command),
            _ => {}
        }
    }

    /// A game from the same start keeps the engine, and so its table. A wrong FEN changes nothing,
    /// and an illegal move ends the list of moves.
    fn set_position(&mut self, command: &Command) -> Result<(), String> {
        let start = if command.has("startpos") {
            Chess::default()
        } else {
            let fields = command.words_after("fen").take_while(|&word| word != "moves");
            fen::read(&fields.collect::<Vec<_>>())?
        };
        if start != self.start {
            self.start_game(start.clone());
        }
        let (mut game, mut moves) = (start, Vec::new());
        let outcome = command.words_after("moves").try_for_each(|name| {
            let mv = fen::read_move(&game, name)?;
            moves.push(mv);
            game.apply(mv);
            Ok(())
        });
        while !moves.starts_with(&self.played) {
            self.engine.take_back();
            self.played.pop();
        }
        let new_moves = &moves[self.played.len()..];
        if new_moves.iter().all(|&mv| self.engine.play(mv).is_ok()) {
            self.played = moves;
        } else {
            // A client may play on without mating material, where the engine's game is over.
            self.start_game(game);
        }
        outcome
    }

    fn go(&mut self, command: &Command) {
        let (game, say) = (self.engine.game().clone(), self.say);
        let number = |name| command.number(name).filter(|_| !command.is_infinite());
        let clock_time = command.clock_time(game.turn()).filter(|_| !command.is_infinite());
        let time =
            number("movetime").map(Duration::from_millis).into_iter().chain(clock_time).min();
        let mut limits = Limits::new()
            .memory(self.hash_mib.saturating_mul(1 << 20))
            .cancel(command.stop.clone());
        if let Some(time) = time {
            limits = limits.time(time.saturating_sub(command.received.elapsed()));
        }
        if let Some(nodes) = number("nodes") {
            limits = limits.nodes(nodes);
        }
        let max_depth = number("depth").unwrap_or(MAX_DEPTH) as usize;

        let mut best = game.moves().first().copied().unwrap_or(NULL_MOVE);
        for report in self.engine.depths(limits) {
            let report = match report {
                Ok(report) => report,
                Err(error) => {
                    say(&format_args!("info string {error}"));
                    break;
                }
            };
            let (depth, elapsed) = (report.stats.finished_depth, command.received.elapsed());
            best = report.answer.moves.first().copied().unwrap_or(best);
            say(&format_args!(
                "info depth {depth} nodes {} time {} score {}",
                report.stats.nodes,
                elapsed.as_millis(),
                game.describe(report.answer.value, &report.answer.moves)
            ));
            // The next depth takes about as long as all before it, and is of little use unfinished.
            if depth >= max_depth || clock_time.is_some_and(|time| elapsed > time / 3) {
                break;
            }
        }
        while command.is_infinite() && !command.stop.is_cancelled() {
            thread::park();
        }
        say(&format_args!("bestmove {}", game.move_name(best)));
    }
}
