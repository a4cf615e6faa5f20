//! `play`: a person makes the moves of a puzzle, or of one side.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::time::Duration;

use fastrand::Rng;

use super::replay::ending;
use crate::cli::console::FlushingReader;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::input::Input;
use crate::cli::instance::Instance;
use crate::cli::instances::{self, find_move};
use crate::cli::plan::Plan;
use crate::cli::session::Session;
use crate::inspect::Answer;
use crate::run::{Report, Status};
use crate::walk::Mover;

/// The search's time for a move, unless the user sets a limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);

struct Match<'s, 'a> {
    session: &'s Session<'a>,
    plan: Plan,
    current: Instance<'a>,
    /// The person's side, unless it is a puzzle.
    side: Option<Mover>,
    dice: Rng,
    /// The position before each of the person's moves.
    history: Vec<Instance<'a>>,
}

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let Some(start) = instances::first(session)? else { return Ok(()) };
    let mut plan = session.plans[0].clone();
    if plan.settings.limits.is_open_ended()
        && plan.depth.is_none()
        && plan.settings.simulations.is_none()
    {
        plan.settings.limits.time = Some(DEFAULT_MOVE_TIME);
    }
    let side = match (session.args.value("side"), start.mover()) {
        (Some(player), _) | (None, Some(Mover::Player(player))) => Some(Mover::Player(player)),
        _ => session.program.info.is_general().then_some(Mover::Player(0)),
    };
    // Without a seed, each game is a new one.
    let dice = Rng::with_seed(
        session.args.value("seed").unwrap_or_else(|| RandomState::new().hash_one(0)),
    )
    .fork();
    let mut play =
        Match { session, plan, current: start.duplicate(), side, dice, history: Vec::new() };
    session.console.print("Type a move, or: hint, undo, quit.")?;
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
            if names.is_empty() && self.side.is_some() {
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
            console.prompt(&format!("[{choices}] > "))?;
            let Ok(row) = typed.row("a move") else { return console.print("") };
            let word = self.expand_abbreviation(row.text().trim(), &names);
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
                (_, "hint") => match self.best_move()? {
                    Some(name) => console.print(format_args!("try {name}"))?,
                    None => console.print("the search finds no move that helps")?,
                },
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
        let report = self.current.search(&self.plan);
        let report =
            report.map_err(|error| self.session.search_error(self.current.line, &error))?;
        if self.session.console.cancel.is_cancelled() { Err(Failure::Stopped) } else { Ok(report) }
    }

    /// The name of the best move, which is then the first in the list.
    fn best_move(&mut self) -> Result<Option<String>, Failure> {
        Ok(self.think()?.answer.line().first().map(|&mv| self.current.game.move_name(mv)))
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
        console.print(ending(self.session, &mut self.current))?;
        if self.session.program.info.is_general() {
            return Ok(());
        } else if let Some(side) = self.side {
            let Some(end) = self.current.end() else { return Ok(()) };
            let result_sign = (self.current.earned.score + end).signum()
                * if side == Mover::Player(0) { 1 } else { -1 };
            return console.print(["you lose", "a draw", "you win"][(result_sign + 1) as usize]);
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
