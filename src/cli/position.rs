//! The verbs' view of a game. They are compiled once, with this library, and not for each game.

use std::ops::Range;

use fastrand::Rng;

use super::args::Args;
use super::drawing::{GeneralPainter, Picture};
use super::input::{Input, InputError};
use super::plan::Plan;
use super::playable::Playable;
use super::registry::{Entry, Outcome};
use super::stand_in::{Concrete, Original};
use crate::game::Turn;
use crate::inspect::perft::perft_within;
use crate::inspect::rules::Rules;
use crate::inspect::situation::Payoffs;
use crate::run::{Error, Report, Stats, status_of};
use crate::walk::{Mover, draw};

/// The most outcomes of a position that are listed.
const MOST_OUTCOMES: usize = 1 << 24;

pub(super) type AnyPosition<'a> = Box<dyn Position<'a> + 'a>;

/// A position, and a list of moves. A move is named by its place in the list.
pub(super) trait Position<'a>: Send {
    fn duplicate(&self) -> AnyPosition<'a>;
    fn draw(&self) -> String;
    fn end(&self) -> Option<i128>;
    /// `None` in a puzzle, and in a general game that is over.
    fn mover(&self) -> Option<Mover>;
    /// The rewards of a general game since the position was read, and its final payoff if it is
    /// over.
    fn earned(&self, with_end: bool) -> Payoffs;
    fn has_bound(&self) -> bool;

    /// Lists the moves that a person may make, or the outcomes, and returns their names.
    fn list_legal_moves(&mut self) -> Vec<String>;
    /// Lists the outcomes, and draws one.
    fn roll(&mut self, rng: &mut Rng) -> Result<usize, Error>;
    /// Lists the line that a search finds.
    fn search(&mut self, plan: &Plan) -> Outcome<()>;
    /// Lists the moves that a search tries, and counts the lines of `depth` moves that begin with
    /// each. `depth` is at least 1.
    fn perft(&mut self, plan: &Plan, depth: usize) -> Result<Report<Vec<u64>>, Error>;
    /// Goes back to the position that was read, and puts the moves since in front of the list.
    fn go_back(&mut self);
    fn listed(&self) -> usize;
    fn clear_list(&mut self);
    /// A duplicate that lists only these of the moves.
    fn with_listed(&self, moves: Range<usize>) -> AnyPosition<'a>;

    fn move_name(&self, mv: usize) -> String;
    fn stages(&self, mv: usize) -> Vec<(String, String)>;
    /// Plays a move, and returns its score.
    fn play(&mut self, mv: usize) -> i128;
    /// The game's own words for the listed line.
    fn answer(&self, score: i128) -> Option<String>;

    /// `None` unless it is a general game.
    fn general_tree(&self, plan: &Plan, args: &Args) -> Option<Result<Picture, Error>>;
    /// What a stand-in for this position is made from.
    fn original(&self) -> Box<dyn Original<'a> + 'a>;
}

/// Where positions come from.
pub(super) trait Game: Sync {
    fn read<'a>(&'a self, input: &mut Input) -> Result<Option<AnyPosition<'a>>, InputError>;
    fn opening(&self) -> Result<AnyPosition<'_>, InputError>;
}

/// All that depends on the game's type.
pub(super) struct Typed<G: Playable> {
    pub(super) rules: Rules<G>,
    pub(super) entries: Vec<Entry<G>>,
    pub(super) painter: Option<GeneralPainter<G>>,
}

impl<G: Playable> Typed<G> {
    fn position(&self, game: G) -> AnyPosition<'_> {
        Box::new(Placed {
            typed: self,
            game,
            origin: None,
            played: Vec::new(),
            earned: Payoffs::default(),
            list: Vec::new(),
        })
    }
}

impl<G: Playable> Game for Typed<G> {
    fn read<'a>(&'a self, input: &mut Input) -> Result<Option<AnyPosition<'a>>, InputError> {
        Ok(input.instance()?.map(|game| self.position(game)))
    }

    fn opening(&self) -> Result<AnyPosition<'_>, InputError> {
        Ok(self.position(G::opening()?))
    }
}

#[derive(Clone)]
struct Placed<'a, G: Playable> {
    typed: &'a Typed<G>,
    game: G,
    /// The position that was read, once a move has been played.
    origin: Option<Box<G>>,
    played: Vec<G::Move>,
    earned: Payoffs,
    list: Vec<G::Move>,
}

impl<'a, G: Playable> Position<'a> for Placed<'a, G> {
    fn duplicate(&self) -> AnyPosition<'a> {
        Box::new(self.clone())
    }

    fn draw(&self) -> String {
        self.game.draw()
    }

    fn end(&self) -> Option<i128> {
        self.typed.rules.kind().end(&self.game)
    }

    fn mover(&self) -> Option<Mover> {
        let kind = self.typed.rules.kind();
        match kind.situation(&self.game, 0).map(|situation| situation.turn) {
            Some(Turn::Player(player)) => Some(Mover::Player(player)),
            Some(Turn::Chance) => Some(Mover::Chance),
            _ => kind.turn(&self.game).map(|player| Mover::Player(player as usize)),
        }
    }

    fn earned(&self, with_end: bool) -> Payoffs {
        match self.typed.rules.kind().situation(&self.game, 0).map(|situation| situation.turn) {
            Some(Turn::Over(payoffs)) if with_end => self.earned.plus(&payoffs),
            _ => self.earned.clone(),
        }
    }

    fn has_bound(&self) -> bool {
        self.typed.rules.kind().bound(&self.game).is_some()
    }

    fn list_legal_moves(&mut self) -> Vec<String> {
        let kind = self.typed.rules.kind();
        self.list = match self.mover() {
            _ if kind.is_over(&self.game) => Vec::new(),
            Some(Mover::Chance) => kind.moves(&self.game, MOST_OUTCOMES),
            _ => self.game.legal_moves(),
        };
        (0..self.list.len()).map(|mv| self.move_name(mv)).collect()
    }

    fn roll(&mut self, rng: &mut Rng) -> Result<usize, Error> {
        let kind = self.typed.rules.kind();
        self.list = kind.moves(&self.game, MOST_OUTCOMES);
        let situation = kind.situation(&self.game, MOST_OUTCOMES).filter(|_| !self.list.is_empty());
        Ok(draw(situation.ok_or(Error::NoOutcome)?.probabilities(), 1.0, rng))
    }

    fn search(&mut self, plan: &Plan) -> Outcome<()> {
        let outcome = self.typed.entries[plan.search].run(plan, &mut self.game);
        let Report { answer, status, stats } = outcome.ok_or(Error::Inconsistent)??;
        let found;
        // Only a plan that asks for several lines has a way to show them.
        (found, self.list) = if plan.lists_lines() { answer } else { answer.into_best() }.split();
        Ok(Report::new(found, status, stats))
    }

    fn perft(&mut self, plan: &Plan, depth: usize) -> Result<Report<Vec<u64>>, Error> {
        let (mut limiter, memory) = (plan.settings.limiter(), plan.settings.memory());
        let mut counts = Vec::new();
        self.list.clear();
        let ending = self.game.moves().into_iter().try_for_each(|mv| {
            limiter.tick()?;
            let undo = self.game.apply(mv);
            let (lines, ending) = perft_within(&mut self.game, depth - 1, &mut limiter, &memory);
            self.game.undo(mv, undo);
            memory.push(&mut self.list, mv)?;
            counts.push(lines);
            ending
        });
        Ok(Report::new(counts, status_of(ending)?, Stats { depth, ..limiter.stats() }))
    }

    fn go_back(&mut self) {
        if let Some(origin) = self.origin.take() {
            self.earned = Payoffs::default();
            self.played.append(&mut self.list);
            (self.game, self.list) = (*origin, std::mem::take(&mut self.played));
        }
    }

    fn listed(&self) -> usize {
        self.list.len()
    }

    fn with_listed(&self, moves: Range<usize>) -> AnyPosition<'a> {
        let (game, origin, played) = (self.game.clone(), self.origin.clone(), self.played.clone());
        let (earned, list) = (self.earned.clone(), self.list[moves].to_vec());
        Box::new(Self { typed: self.typed, game, origin, played, earned, list })
    }

    fn clear_list(&mut self) {
        self.list.clear();
    }

    fn move_name(&self, mv: usize) -> String {
        self.game.move_name(self.list[mv])
    }

    fn stages(&self, mv: usize) -> Vec<(String, String)> {
        self.game.steps(self.list[mv])
    }

    fn play(&mut self, mv: usize) -> i128 {
        let mv = self.list[mv];
        self.origin.get_or_insert_with(|| Box::new(self.game.clone()));
        self.played.push(mv);
        let score = self.typed.rules.kind().step(&self.game, mv);
        self.earned = self.earned.plus(&self.typed.rules.kind().reward(&self.game, mv));
        self.game.apply(mv);
        self.game.start_afresh();
        score
    }

    fn answer(&self, score: i128) -> Option<String> {
        self.game.answer(score, &self.list)
    }

    fn general_tree(&self, plan: &Plan, args: &Args) -> Option<Result<Picture, Error>> {
        self.typed.painter.as_ref()?.draw(&self.game, plan, args)
    }

    fn original(&self) -> Box<dyn Original<'a> + 'a> {
        Box::new(Concrete::new(self.game.clone(), &self.typed.rules))
    }
}
