//! `play`: a person makes the moves of a puzzle, or of one side.

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};
use std::io;

use fastrand::Rng;

use super::keys;
use super::replay::ending;
use crate::cli::console::FlushingReader;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::input::Input;
use crate::cli::instance::Instance;
use crate::cli::instances::{self, find_move};
use crate::cli::session::Session;
use crate::game::Turn;
use crate::inspect::Answer;
use crate::run::{Error, Report, Status};
use crate::walk::Mover;

/// The occurrence of a position that draws a game with `repetition_draws`, as in chess.
const DRAWING_OCCURRENCE: usize = 3;

const HELP: &str = "\
Type one of the moves in brackets, or:
  hint  shows the move that the search would make, its value and its line
  undo  takes back your last move, and all that came after it
  help  shows this list
  quit  ends the game";

struct Match<'s, 'a> {
    session: &'s Session<'a>,
    current: Instance<'a>,
    /// The person's side, unless it is a puzzle.
    side: Option<Mover>,
    dice: Rng,
    /// The position before each of the person's moves.
    history: Vec<Instance<'a>>,
}

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let Some(mut start) = instances::first(session)? else { return Ok(()) };
    start.game.start_opponent(&session.plans[0]);
    let side = match (session.args.value("side"), start.mover()) {
        (Some(player), _) | (None, Some(Mover::Player(player))) => Some(Mover::Player(player)),
        _ => session.program.info.is_general().then_some(Mover::Player(0)),
    };
    // Without a seed, each game is a new one.
    let dice = Rng::with_seed(
        session.args.value("seed").unwrap_or_else(|| RandomState::new().hash_one(0)),
    )
    .fork();
    let mut play = Match { session, current: start.duplicate(), side, dice, history: Vec::new() };
    session.console.print("Type a move, or: hint, undo, help, quit.")?;
    play.play_to_end()?;
    play.print_summary(start)
}

impl<'a> Match<'_, 'a> {
    fn play_to_end(&mut self) -> Result<(), Failure> {
        let console = self.session.console;
        let mut typed =
            Input::new(FlushingReader { source: io::stdin(), console, may_read: &|| true });
        self.show()?;
        loop {
            if self.current.mover() == Some(Mover::Chance) {
                self.roll()?;
                continue;
            }
            let names = self.current.legal_move_names();
            if names.is_empty() && self.side.is_some() || self.draw_by_rule().is_some() {
                return Ok(());
            }
            if self.current.mover() != self.side {
                let choice =
                    if let [only] = &names[..] { Some(only.clone()) } else { self.best_move()? };
                let Some(name) = choice else { return Ok(()) };
                console.print(format_args!("the search plays {name}"))?;
                self.make(0)?;
                continue;
            }
            let choices = if names.is_empty() {
                "no move is left: undo or quit".into()
            } else {
                names.join(" ")
            };
            let line = if keys::takes_arrows(&names) {
                console.prompt(&format!("[{choices}, or an arrow key] > "))?;
                keys::read(console)?
            } else {
                console.prompt(&format!("[{choices}] > "))?;
                typed.row("a move").ok().map(|row| row.text().into())
            };
            let Some(line) = line else { return console.print("") };
            let word = self.expand_abbreviation(line.trim(), &names);
            match (find_move(&names, word), word) {
                (Ok(mv), _) => {
                    self.history.push(self.current.duplicate());
                    self.make(mv)?;
                }
                (_, "quit") => return Ok(()),
                (_, "undo") => match self.history.pop() {
                    Some(before) => {
                        self.current = before;
                        self.show()?;
                    }
                    None => console.print("there is no move to take back")?,
                },
                (_, "hint") => self.print_hint()?,
                (_, "help" | "?") => console.print(HELP)?,
                (Err(why), _) => console.print(why)?,
            }
        }
    }

    /// Expands the first letter of a command or, in a general game, the prefix of a move. In a
    /// general game a letter is never a command, or `u` would mean up on one turn and undo on the
    /// next.
    fn expand_abbreviation<'t>(&self, word: &'t str, names: &'t [String]) -> &'t str {
        if find_move(names, word).is_ok() {
            return word;
        }
        let longer: Vec<_> = if self.session.program.info.is_general() {
            names.iter().map(String::as_str).filter(|name| name.starts_with(word)).collect()
        } else {
            ["quit", "undo", "hint"].into_iter().filter(|command| command[..1] == *word).collect()
        };
        if let [only] = longer[..] { only } else { word }
    }

    fn roll(&mut self) -> Result<(), Failure> {
        if self.session.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        }
        let outcome = self.current.roll(&mut self.dice);
        let outcome =
            outcome.map_err(|error| self.session.search_error(self.current.line, &error))?;
        self.session
            .console
            .print(format_args!("chance gives {}", self.current.game.move_name(outcome)))?;
        self.make(outcome)
    }

    /// Searches the current position. The best line becomes the move list.
    fn think(&mut self) -> Result<Report<AnyAnswer<usize>>, Failure> {
        self.session.console.flush()?;
        match self.current.game.think(&self.session.plans[0]) {
            // A stopped retrograde analysis has no move to offer, so the game cannot go on.
            Err(error @ Error::Stopped(_)) => {
                self.session.note_unfinished(self.current.line, error);
                Err(Failure::Stopped)
            }
            Err(error) => Err(self.session.search_error(self.current.line, &error)),
            Ok(_) if self.session.console.cancel.is_cancelled() => Err(Failure::Stopped),
            Ok(report) => Ok(report),
        }
    }

    /// The name of the best move, which is then the first in the list.
    fn best_move(&mut self) -> Result<Option<String>, Failure> {
        Ok(self.think()?.answer.line().first().map(|&mv| self.current.game.move_name(mv)))
    }

    fn print_hint(&mut self) -> Result<(), Failure> {
        let (report, console) = (self.think()?, self.session.console);
        let line = self.current.game.line_names(report.answer.line());
        let Some(name) = line.first() else {
            return console.print("the search finds no move that helps");
        };
        let (earned, info) = (&self.current.earned, self.session.program.info);
        let value = match &report.answer {
            AnyAnswer::Line(Some(value), _) if self.side.is_some() => {
                format!("value {} for you", (earned.score + value) * i128::from(self.sign()))
            }
            AnyAnswer::Line(Some(score), _) => format!("final score {}", earned.score + score),
            AnyAnswer::Advice(value, _) => {
                let whose = if info.is_zero_sum { " for the first player" } else { "" };
                format!("value {:#}{whose}", earned.payoffs.plus(value))
            }
            _ => "a solution".into(),
        };
        let proof = if report.status == Status::Proven { "proven" } else { "not proven" };
        console.print(format_args!("try {name}\n{value} ({proof}): {}", line.join(" ")))
    }

    /// The factor that turns the first player's value into the person's, in a zero-sum game.
    fn sign(&self) -> i8 {
        if self.side == Some(Mover::Player(0)) { 1 } else { -1 }
    }

    /// The cause of a draw that depends on earlier positions, and so is not in the game's `result`.
    fn draw_by_rule(&self) -> Option<&'static str> {
        let facts = self.current.game.facts(0);
        if facts.is_drawn_by_history {
            Some("a rule on the history of the game ends it")
        } else if facts.repetition_draws
            && self.current.game.repetitions() + 1 >= DRAWING_OCCURRENCE
        {
            Some("this position has occurred three times")
        } else {
            None
        }
    }

    /// Says who has won, if the game has several players and is over.
    fn verdict(&self, start: &Instance) -> Option<String> {
        let info = self.session.program.info;
        let Some(Mover::Player(side)) = self.side.filter(|_| info.players > 1) else { return None };
        let (facts, earned) = (self.current.game.facts(0), &self.current.earned);
        let by_score = |score: i128| outcome_name((score * i128::from(self.sign())).cmp(&0));
        if let Some(cause) = self.draw_by_rule() {
            // A draw adds nothing, and the points so far still count.
            return Some(format!("{cause}\n{}", by_score(earned.score)));
        }
        let end = facts.end?;
        let Some(Turn::Over(payoffs)) = facts.general.map(|general| general.turn) else {
            return Some(by_score(earned.score + end).into());
        };
        let total = earned.payoffs.plus(&payoffs);
        let payoffs: Vec<_> = total.numbers().collect();
        if info.is_zero_sum {
            // A payoff from 0 to 1 is the first player's chance of winning, so 0 is a loss.
            let is_chance = start.game.facts(0).general?.range == (0.0..=1.0);
            let lead = (payoffs[0] - if is_chance { 0.5 } else { 0.0 }) * f64::from(self.sign());
            return Some(outcome_name(lead.partial_cmp(&0.0)?).into());
        }
        let rivals = (0..payoffs.len()).filter(|&player| player != side);
        let rival = rivals.max_by(|&one, &other| payoffs[one].total_cmp(&payoffs[other]))?;
        let outcome = outcome_name(payoffs[side].partial_cmp(&payoffs[rival])?);
        Some(format!("final payoffs {total:#}\n{outcome}"))
    }

    fn make(&mut self, mv: usize) -> Result<(), Failure> {
        self.current.play(mv);
        self.show()
    }

    fn show(&self) -> Result<(), Failure> {
        // The board is shown only after the outcome has been drawn.
        if self.current.mover() == Some(Mover::Chance) {
            return Ok(());
        }
        self.session.console.draw(&format!("\n{}", self.current.game.draw()))?;
        let earned = &self.current.earned.payoffs;
        if !earned.is_zero() {
            self.session.console.print(format_args!("score {earned:#}"))?;
        }
        if self.current.earned.score != 0 {
            self.session.console.print(format_args!("score {}", self.current.earned.score))?;
        }
        Ok(())
    }

    fn print_summary(&mut self, start: Instance<'a>) -> Result<(), Failure> {
        let console = self.session.console;
        if let Some(verdict) = self.verdict(&start) {
            return console.print(verdict);
        }
        console.print(ending(self.session, &mut self.current))?;
        if self.side.is_some() {
            return Ok(());
        }
        self.current = start;
        let report = self.think()?;
        let best = if report.status == Status::Proven { "the best" } else { "the best found" };
        let names = self.current.game.line_names(report.answer.line()).join(" ");
        match report.answer {
            AnyAnswer::Line(Some(score), _) => console.print(format_args!(
                "{best} score is {}: {names}",
                score + self.current.earned.score
            )),
            AnyAnswer::Line(None, _) => console.print(format_args!("a solution: {names}")),
            _ if report.status == Status::Proven => console.print("no play ends"),
            _ => console.print("the search found no play in its time"),
        }
    }
}

/// `ordering` compares the person's payoff with the highest payoff of an opponent.
fn outcome_name(ordering: Ordering) -> &'static str {
    match ordering {
        Ordering::Less => "you lose",
        Ordering::Equal => "a draw",
        Ordering::Greater => "you win",
    }
}
