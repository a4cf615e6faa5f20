//! `check`: the library's checker, run on the object-safe game.

use std::cell::{RefCell, RefMut};
use std::fmt::{self, Debug};

use crate::cli::dyn_game::{BoxedGame, Relation};
use crate::cli::erased_move::ErasedMove;
use crate::cli::failure::Failure;
use crate::cli::instance::Instance;
use crate::cli::session::Session;
use crate::game::GameState;
use crate::inspect::Check;
use crate::inspect::check::{MAX_CHECKED_MOVES, check_rules};
use crate::inspect::rules::Rules;
use crate::inspect::view::View;

pub(super) fn run(session: &Session, instance: Instance) -> Result<(), Failure> {
    let check = Check::new().seed(session.args.value("seed").unwrap_or(0));
    let check = session.args.value("nodes").into_iter().fold(check, Check::nodes);
    let mut rules = Rules::<DynGameAdapter>::new();
    rules.info = session.program.info;
    rules.view_of_kind = DynGameAdapter::view;
    rules.moves = |game, max_moves| game.view(max_moves).moves;
    rules.reward = |game, mv| game.with_listed(mv).reward(mv.index);
    rules.move_name = |game, mv| {
        if mv.is_null { "(null move)".into() } else { game.with_listed(mv).move_name(mv.index) }
    };
    rules.have_same_key = |one, other| one.compare(other, Relation::SameKey);
    rules.dominates = |one, other| one.compare(other, Relation::Dominates);
    rules.restore_from_key_of = |game, other| {
        other.0.borrow().set_operand();
        game.0.get_mut().restore_from_operand()
    };

    let game = DynGameAdapter(RefCell::new(instance.game));
    let coverage = session.console.interruptibly(|| check_rules(&check, &game, &rules))?;
    session.console.print(coverage.map_err(|fault| session.error_at(instance.line, fault))?)
}

/// Gives the object-safe game the traits that the checker needs.
struct DynGameAdapter<'a>(RefCell<BoxedGame<'a>>);

impl<'a> DynGameAdapter<'a> {
    fn view(&self, max_moves: usize) -> View<ErasedMove> {
        self.0.borrow().view(max_moves)
    }

    /// The game, with its moves listed as far as `mv`.
    fn with_listed(&self, mv: ErasedMove) -> RefMut<'_, BoxedGame<'a>> {
        let mut game = self.0.borrow_mut();
        let listed = if mv.is_null { game.list_null_move() } else { game.list_moves(mv.index + 1) };
        let is_listed = listed.contains(&mv.index);
        assert!(is_listed, "`moves` gave fewer moves than it did before in the same position");
        game
    }

    fn compare(&self, other: &Self, relation: Relation) -> bool {
        other.0.borrow().set_operand();
        self.0.borrow().compare_with_operand(relation)
    }
}

impl GameState for DynGameAdapter<'_> {
    type Move = ErasedMove;
    type Moves = Vec<ErasedMove>;
    type Undo = ();

    fn moves(&self) -> Vec<ErasedMove> {
        self.view(MAX_CHECKED_MOVES).moves
    }

    fn apply(&mut self, mv: ErasedMove) {
        self.with_listed(mv).apply(mv.index);
    }

    fn undo(&mut self, _: ErasedMove, (): ()) {
        self.0.get_mut().undo();
    }

    fn heap_bytes(&self) -> usize {
        self.0.borrow().footprint()
    }
}

impl Clone for DynGameAdapter<'_> {
    fn clone(&self) -> Self {
        Self(RefCell::new(self.0.borrow().duplicate()))
    }
}

impl PartialEq for DynGameAdapter<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other, Relation::Equal)
    }
}

impl Debug for DynGameAdapter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.borrow().fmt(f)
    }
}
