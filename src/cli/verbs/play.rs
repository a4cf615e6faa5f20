//! `play`: a person makes the moves of a puzzle, or of one side.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::time::Duration;

use fastrand::Rng;

use super::output::move_names;
use super::replay::ending;
use crate::cli::console::Patient;
use crate::cli::failure::Failure;
use crate::cli::found::AnyAnswer;
use crate::cli::input::Input;
use crate::cli::instances::{self, Instance, find_move};
use crate::cli::plan::Plan;
use crate::cli::session::Session;
use crate::inspect::Answer;
use crate::run::{Report, Status};
use crate::walk::Mover;

/// The search's time for a move, unless the user sets a limit.
const THINKING: Duration = Duration::from_secs(2);

struct Match<'s, 'a> {
    session: &'s Session<'a>,
    plan: Plan,
    now: Instance<'a>,
    /// The person's side, unless it is a puzzle.
    side: Option<Mover>,
    dice: Rng,
    /// How things stood before each of the person's moves.
    history: Vec<Instance<'a>>,
}

pub(super) fn run(session: &Session) -> Result<(), Failure> {
    let Some(start) = instances::first(session)? else { return Ok(()) };
    let mut plan = session.plans[0].clone();
    if plan.is_open_ended() && plan.depth.is_none() && plan.settings.simulations.is_none() {
        plan.settings.limits.time = Some(THINKING);
    }
    let side = match (session.args.side, start.position.mover()) {
        (Some(player), _) | (None, Some(Mover::Player(player))) => Some(Mover::Player(player)),
        _ => session.program.nature.is_general.then_some(Mover::Player(0)),
    };
    // Without a seed, each game is a new one.
    let dice =
        Rng::with_seed(session.args.seed.unwrap_or_else(|| RandomState::new().hash_one(0))).fork();
    let mut play = Match { session, plan, now: start.duplicate(), side, dice, history: Vec::new() };
    session.console.print("Type a move, or: hint, undo, quit.")?;
    play.until_the_end()?;
    play.sum_up(start)
}

impl<'a> Match<'_, 'a> {
    fn until_the_end(&mut self) -> Result<(), Failure> {
        let console = self.session.console;
        let mut typed = Input::new(Patient { source: io::stdin(), console, may_read: &|| true });
        self.show()?;
        loop {
            if self.now.position.mover() == Some(Mover::Chance) {
                self.roll()?;
                continue;
            }
            let names = self.now.position.list_legal_moves();
            if names.is_empty() && self.side.is_some() {
                return Ok(());
            }
            if self.now.position.mover() != self.side {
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
            let word = self.spell_out(row.text().trim(), &names);
            match (find_move(&names, word), word) {
                (Ok(mv), _) => {
                    self.history.push(self.now.duplicate());
                    self.make(mv)?;
                }
                (_, "quit") => return Ok(()),
                (_, "undo") => match self.history.pop() {
                    Some(before) => {
                        self.now = before;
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

    /// Spells out what is short for a command or, in a general game, for a move. There a letter is
    /// never a command, or `u` would mean up on one turn and undo on the next.
    fn spell_out<'t>(&self, word: &'t str, names: &'t [String]) -> &'t str {
        if find_move(names, word).is_ok() {
            return word;
        }
        let longer: Vec<_> = if self.session.program.nature.is_general {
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
        let outcome = self.now.position.roll(&mut self.dice);
        let outcome = outcome.map_err(|error| self.session.search_error(self.now.line, &error))?;
        self.session
            .console
            .print(format_args!("chance gives {}", self.now.position.move_name(outcome)))?;
        self.make(outcome)
    }

    /// Lists the best line from here.
    fn think(&mut self) -> Result<Report<AnyAnswer<()>>, Failure> {
        self.session.console.flush()?;
        let report = self.now.position.search(&self.plan);
        let report = report.map_err(|error| self.session.search_error(self.now.line, &error))?;
        if self.session.console.cancel.is_cancelled() { Err(Failure::Stopped) } else { Ok(report) }
    }

    /// The name of the best move, which is then the first in the list.
    fn best_move(&mut self) -> Result<Option<String>, Failure> {
        Ok(self.think()?.answer.line().first().map(|()| self.now.position.move_name(0)))
    }

    fn make(&mut self, mv: usize) -> Result<(), Failure> {
        self.now.score += self.now.position.play(mv);
        self.show()
    }

    fn show(&self) -> Result<(), Failure> {
        // The board is worth a look once chance has had its say.
        if self.now.position.mover() == Some(Mover::Chance) {
            return Ok(());
        }
        self.session.console.draw(&format!("\n{}", self.now.position.draw()))?;
        let earned = self.now.position.earned(false);
        if !earned.is_zero() {
            self.session.console.print(format_args!("score {earned:#}"))?;
        }
        if self.now.score != 0 {
            self.session.console.print(format_args!("score {}", self.now.score))?;
        }
        Ok(())
    }

    fn sum_up(&mut self, start: Instance<'a>) -> Result<(), Failure> {
        let console = self.session.console;
        console.print(ending(self.session, &mut self.now.position, self.now.score))?;
        if self.session.program.nature.is_general {
            return Ok(());
        } else if let Some(side) = self.side {
            let Some(end) = self.now.position.end() else { return Ok(()) };
            let outlook =
                (self.now.score + end).signum() * if side == Mover::Player(0) { 1 } else { -1 };
            return console.print(["you lose", "a draw", "you win"][(outlook + 1) as usize]);
        }
        self.now = start;
        let report = self.think()?;
        let best = if report.status == Status::Proven { "the best" } else { "the best found" };
        let names = move_names(&self.now.position).join(" ");
        match report.answer {
            AnyAnswer::Line(Some(score), _) => {
                console.print(format_args!("{best} score is {}: {names}", score + self.now.score))
            }
            AnyAnswer::Line(None, _) => console.print(format_args!("a solution: {names}")),
            _ if report.status == Status::Proven => console.print("no play ends"),
            _ => console.print("the search found no play in its time"),
        }
    }
}
