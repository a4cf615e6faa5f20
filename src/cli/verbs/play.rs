//! `play`: a person makes the moves of a puzzle, or of one side.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::output::move_names;
use super::replay::ending;
use crate::cli::args::Side;
use crate::cli::console::Patient;
use crate::cli::plan::{Found, Solver};
use crate::cli::session::Session;
use crate::cli::{Failure, Input, Playable};
use crate::game::Player;
use crate::inspect::Answer;
use crate::run::{Report, Status};

/// The search's time for a move, unless the user sets a limit.
const THINKING: Duration = Duration::from_secs(2);

struct Match<'s, 'a, G: Playable> {
    session: &'s Session<'a, G>,
    solver: Solver<G>,
    line: u64,
    game: G,
    score: i128,
    /// The person's side in a two-player game.
    side: Option<Player>,
    /// The position and score before each of the person's moves.
    history: Vec<(G, i128)>,
}

pub(super) fn run<G: Playable>(session: &mut Session<G>) -> Result<(), Failure> {
    let Some(instance) = session.next()? else { return Ok(()) };
    let mut plan = session.plans[0].clone();
    if plan.limits.time.is_none() && plan.limits.nodes.is_none() && plan.depth.is_none() {
        plan.limits.time = Some(THINKING);
    }
    let side = session.cli.rules.duel.as_ref().map(|duel| match session.args.side {
        Some(Side::First) => Player::First,
        Some(Side::Second) => Player::Second,
        None => (duel.turn)(&instance.game),
    });
    let (start, score) = (instance.game.clone(), instance.origin().2);
    let solver = (session.cli.solver)(&plan);
    let mut play = Match {
        session,
        solver,
        line: instance.line,
        game: start,
        score,
        side,
        history: Vec::new(),
    };
    session.console.print("Type a move, or: hint, undo, quit.")?;
    play.until_the_end()?;
    play.sum_up(&instance.game, score)
}

impl<G: Playable> Match<'_, '_, G> {
    fn until_the_end(&mut self) -> Result<(), Failure> {
        let (console, rules) = (self.session.console, &self.session.cli.rules);
        let mut typed = Input::new(Patient(io::stdin(), Arc::clone(console)));
        self.show()?;
        loop {
            let moves = self.session.legal_moves(&self.game);
            if moves.is_empty() && self.side.is_some() {
                return Ok(());
            }
            if rules.duel.as_ref().is_some_and(|duel| Some((duel.turn)(&self.game)) != self.side) {
                let Some(&mv) = self.think(self.game.clone())?.answer.line().first() else {
                    return Ok(());
                };
                console.print(format_args!("the search plays {}", self.game.move_name(mv)))?;
                self.make(mv)?;
                continue;
            }
            let names: Vec<_> = moves.iter().map(|&mv| self.game.move_name(mv)).collect();
            let choices = if moves.is_empty() {
                "no move is left: undo or quit".into()
            } else {
                names.join(" ")
            };
            console.prompt(&format!("[{choices}] > "))?;
            let Ok(row) = typed.row("a move") else { return console.print("") };
            match (self.session.find_move(&self.game, row.text().trim()), row.text().trim()) {
                (Ok(mv), _) => {
                    self.history.push((self.game.clone(), self.score));
                    self.make(mv)?;
                }
                (_, "quit" | "q") => return Ok(()),
                (_, "undo" | "u") => match self.history.pop() {
                    Some(before) => {
                        (self.game, self.score) = before;
                        self.show()?;
                    }
                    None => console.print("there is no move to take back")?,
                },
                (_, "hint" | "h") => match self.think(self.game.clone())?.answer.line().first() {
                    Some(&mv) => console.print(format_args!("try {}", self.game.move_name(mv)))?,
                    None => console.print("the search finds no move that helps")?,
                },
                (Err(why), _) => console.print(why)?,
            }
        }
    }

    fn think(&mut self, mut game: G) -> Result<Report<Found<G::Move>>, Failure> {
        let report = self
            .solver
            .search(&mut game)
            .map_err(|error| self.session.search_error(self.line, &error))?;
        if self.session.console.cancel.is_cancelled() { Err(Failure::Stopped) } else { Ok(report) }
    }

    fn make(&mut self, mv: G::Move) -> Result<(), Failure> {
        self.score += self.session.cli.rules.step(&self.game, mv);
        self.game.apply(mv);
        self.show()
    }

    fn show(&self) -> Result<(), Failure> {
        self.session.console.draw(&format!("\n{}", self.game.draw()))?;
        if self.score != 0 {
            self.session.console.print(format_args!("score {}", self.score))?;
        }
        Ok(())
    }

    fn sum_up(&mut self, start: &G, opening_score: i128) -> Result<(), Failure> {
        let console = self.session.console;
        console.print(ending(self.session, &self.game, self.score))?;
        if let Some(side) = self.side {
            let Some(end) = self.session.cli.rules.end(&self.game) else { return Ok(()) };
            let outlook = ((self.score + end) * i128::from(side.sign())).signum();
            return console.print(["you lose", "a draw", "you win"][(outlook + 1) as usize]);
        }
        let report = self.think(start.clone())?;
        let best = if report.status == Status::Proven { "the best" } else { "the best found" };
        match &report.answer {
            Found::Line(score, moves) => {
                let names = move_names(start, moves).join(" ");
                match score {
                    Some(score) => console
                        .print(format_args!("{best} score is {}: {names}", score + opening_score)),
                    None => console.print(format_args!("a solution: {names}")),
                }
            }
            _ if report.status == Status::Proven => console.print("no play ends"),
            _ => console.print("the search found no play in its time"),
        }
    }
}
