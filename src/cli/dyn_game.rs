//! The object-safe game on which the verbs work, so that they are compiled once, with this library.

use std::fmt::Debug;
use std::ops::Range;

use super::erased_move::ErasedMove;
use super::found::Outcome;
use super::input::{Input, InputError};
use super::plan::Plan;
use crate::inspect::general_view::Reward;
use crate::inspect::view::{Facts, View};
use crate::run::{Error, Report, Status};

pub(super) type BoxedGame<'a> = Box<dyn DynGame<'a> + 'a>;

/// Runs a search. The moves of its answer become the move list of the game.
pub(super) type Searcher<'g> = Box<dyn FnMut(&Plan) -> Outcome<usize> + Send + 'g>;

/// How two positions are compared.
#[derive(Clone, Copy)]
pub(super) enum Relation {
    Equal,
    SameKey,
    Dominates,
}

/// A position of any game, with a list of moves. A move is passed as its index in that list.
///
/// What the game traits say about a position arrives as [`Facts`], so this trait does not repeat
/// their methods.
pub(super) trait DynGame<'a>: Debug {
    /// A copy that cannot `undo` the moves before it.
    fn duplicate(&self) -> BoxedGame<'a>;
    fn facts(&self, max_moves: usize) -> Facts;
    fn view(&self, max_moves: usize) -> View<ErasedMove>;
    fn footprint(&self) -> usize;
    fn draw(&self) -> String;

    /// Lists the first moves that a search tries, or the first outcomes.
    fn list_moves(&mut self, max_moves: usize) -> Range<usize>;
    /// Lists only the null move, if there is one.
    fn list_null_move(&mut self) -> Range<usize>;
    /// Lists the moves that a person may make.
    fn list_legal_moves(&mut self) -> Range<usize>;
    /// Goes back to the position that was read, and appends the played moves to the list.
    fn rewind(&mut self) -> Range<usize>;
    /// How often this position has occurred before, since the position that was read.
    fn repetitions(&self) -> usize;

    fn move_name(&self, mv: usize) -> String;
    fn line_names(&self, line: &[usize]) -> Vec<String>;
    fn expand_move_name(&self, word: &str) -> Vec<String>;
    /// Calls [`Playable::steps`].
    fn stages(&self, mv: usize) -> Vec<(String, String)>;
    /// Calls [`Playable::answer`].
    fn answer(&self, score: i128, line: &[usize]) -> Option<String>;
    fn reward(&self, mv: usize) -> Reward;
    /// Makes a move as a person does. Only `rewind` takes it back.
    fn play(&mut self, mv: usize);
    /// Makes a move as a search does, and clears the list.
    fn apply(&mut self, mv: usize);
    fn undo(&mut self);

    /// Two trait objects cannot see each other's type, and a game need not be `'static` as `Any`
    /// requires. So one position stores a copy of itself as the second operand of the next
    /// comparison.
    fn set_operand(&self);
    fn compare_with_operand(&self, relation: Relation) -> bool;
    /// Calls `restore_from_key` with the key of the operand.
    fn restore_from_operand(&mut self) -> bool;

    /// A game's `Undo` need not be `Send`, so only this part of the game can go to another thread.
    fn searcher(&mut self) -> Searcher<'_>;
    /// Makes the opponent for `think`, if the search has one. Later duplicates share it.
    fn start_opponent(&mut self, plan: &Plan);
    /// Searches as `searcher` does, but with the opponent if there is one.
    fn think(&mut self, plan: &Plan) -> Outcome<usize>;
    /// Lists the moves that a search tries, and counts the lines of `depth` moves that begin with
    /// each. `depth` is at least 1.
    fn perft(&mut self, plan: &Plan, depth: usize) -> Result<Report<Vec<u64>>, Error>;
    /// Runs a search, and returns its tree as DOT text and its status.
    fn tree(&self, plan: &Plan, style: TreeStyle) -> Result<(String, Status), Error>;
}

#[derive(Clone, Copy)]
pub(super) struct TreeStyle {
    pub(super) max_nodes: Option<usize>,
    pub(super) has_boards: bool,
}

/// Makes the positions of a game.
pub(super) trait GameSource {
    fn read<'a>(&'a self, input: &mut Input) -> Result<Option<BoxedGame<'a>>, InputError>;
    fn opening(&self) -> Result<BoxedGame<'_>, InputError>;
}
