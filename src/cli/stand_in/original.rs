//! The game behind a stand-in. This is all of it that is compiled for each game.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug};
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::cli::playable::Playable;
use crate::game::Player;
use crate::inspect::rules::Rules;
use crate::inspect::situation::Situation;

/// A game's iterator may be endless.
const MOST_MOVES: usize = 1 << 16;

/// How one position may stand to another.
#[derive(Clone, Copy)]
pub(in crate::cli) enum Relation {
    Equals,
    SharesKey,
    Dominates,
}

/// A move is its place in the position's list. Scores are the game's own.
pub(in crate::cli) trait Original<'a>: Debug {
    /// A copy that is only played forwards.
    fn duplicate(&self) -> Box<dyn Original<'a> + 'a>;
    fn list_moves(&self, most: usize, each: &mut dyn FnMut(&dyn Debug));
    fn apply(&mut self, mv: usize);
    fn undo(&mut self);

    fn step(&self, mv: usize) -> i128;
    fn prior(&self, mv: usize) -> f32;
    fn situation(&self, most: usize) -> Option<Situation>;
    fn end(&self) -> Option<i128>;
    fn is_over(&self) -> bool;
    fn turn(&self) -> Option<Player>;
    fn bound(&self) -> Option<i128>;
    fn value_range(&self) -> RangeInclusive<i32>;
    fn guess(&self) -> i128;
    /// Shows `each` the noisy moves, with their places if they have any. Says whether there is a
    /// list.
    fn list_noisy_moves(
        &self,
        most: usize,
        each: &mut dyn FnMut(Option<usize>, &dyn Debug),
    ) -> bool;
    fn move_slot(&self, mv: usize) -> Option<u16>;
    fn key_hash(&self) -> u64;
    fn dense_key(&self) -> Option<(usize, usize)>;
    fn class_hash(&self) -> u64;
    fn heap_bytes(&self) -> usize;
    fn draw(&self) -> String;
    fn move_name(&self, mv: usize) -> String;

    /// Two originals cannot see each other's types. So one puts itself forward, and the other
    /// then says whether it [`matches`](Self::matches) that one.
    fn put_forward(&self);
    fn matches(&self, relation: Relation) -> bool;
}

pub(in crate::cli) struct Concrete<'a, G: Playable> {
    game: Rc<RefCell<G>>,
    /// The moves of this position, as far as they have been listed.
    moves: RefCell<Vec<G::Move>>,
    undos: Vec<(G::Move, G::Undo)>,
    rules: &'a Rules<G>,
    /// Shared by all duplicates.
    forward: Rc<Cell<Option<Rc<RefCell<G>>>>>,
}

impl<'a, G: Playable> Concrete<'a, G> {
    pub(in crate::cli) fn new(game: G, rules: &'a Rules<G>) -> Self {
        let (game, moves) = (Rc::new(RefCell::new(game)), RefCell::default());
        Self { game, moves, undos: Vec::new(), rules, forward: Rc::default() }
    }

    fn nth(&self, mv: usize) -> G::Move {
        if self.moves.borrow().len() <= mv {
            self.list_moves(mv + 1, &mut |_| ());
        }
        let listed = self.moves.borrow().get(mv).copied();
        listed.expect("`moves` gave fewer moves than it did before in the same position")
    }
}

impl<G: Playable> Debug for Concrete<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.borrow().fmt(f)
    }
}

impl<'a, G: Playable> Original<'a> for Concrete<'a, G> {
    fn duplicate(&self) -> Box<dyn Original<'a> + 'a> {
        Box::new(Self {
            forward: Rc::clone(&self.forward),
            ..Self::new(self.game.borrow().clone(), self.rules)
        })
    }

    fn list_moves(&self, most: usize, each: &mut dyn FnMut(&dyn Debug)) {
        let mut moves = self.moves.borrow_mut();
        moves.clear();
        for mv in self.rules.kind().moves(&self.game.borrow(), most.min(MOST_MOVES)) {
            each(&mv);
            moves.push(mv);
        }
    }

    fn apply(&mut self, mv: usize) {
        let mv = self.nth(mv);
        self.moves.get_mut().clear();
        self.undos.push((mv, self.game.borrow_mut().apply(mv)));
    }

    fn undo(&mut self) {
        self.moves.get_mut().clear();
        if let Some((mv, undo)) = self.undos.pop() {
            self.game.borrow_mut().undo(mv, undo);
        }
    }

    fn step(&self, mv: usize) -> i128 {
        self.rules.kind().step(&self.game.borrow(), self.nth(mv))
    }

    fn prior(&self, mv: usize) -> f32 {
        self.game.borrow().prior(self.nth(mv))
    }

    fn situation(&self, most: usize) -> Option<Situation> {
        self.rules.kind().situation(&self.game.borrow(), most)
    }

    fn end(&self) -> Option<i128> {
        self.rules.kind().end(&self.game.borrow())
    }

    fn is_over(&self) -> bool {
        self.rules.kind().is_over(&self.game.borrow())
    }

    fn turn(&self) -> Option<Player> {
        self.rules.kind().turn(&self.game.borrow())
    }

    fn bound(&self) -> Option<i128> {
        self.rules.kind().bound(&self.game.borrow())
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        self.rules.kind().value_range(&self.game.borrow())
    }

    fn guess(&self) -> i128 {
        self.rules.kind().guess(&self.game.borrow())
    }

    fn list_noisy_moves(
        &self,
        most: usize,
        each: &mut dyn FnMut(Option<usize>, &dyn Debug),
    ) -> bool {
        let Some(noisy) = self.rules.kind().noisy_moves(&self.game.borrow(), most.min(MOST_MOVES))
        else {
            return false;
        };
        self.list_moves(most, &mut |_| ());
        for mv in noisy {
            each(self.moves.borrow().iter().position(|&listed| listed == mv), &mv);
        }
        true
    }

    fn move_slot(&self, mv: usize) -> Option<u16> {
        self.rules.kind().move_slot(&self.game.borrow(), self.nth(mv))
    }

    fn key_hash(&self) -> u64 {
        self.rules.key.as_ref().map_or(0, |key| (key.hash)(&self.game.borrow()))
    }

    fn dense_key(&self) -> Option<(usize, usize)> {
        (self.rules.key.as_ref()?.dense)(&self.game.borrow())
    }

    fn class_hash(&self) -> u64 {
        self.rules.dominance.as_ref().map_or(0, |rules| (rules.class)(&self.game.borrow()))
    }

    fn heap_bytes(&self) -> usize {
        self.game.borrow().heap_bytes()
    }

    fn draw(&self) -> String {
        self.game.borrow().draw()
    }

    fn move_name(&self, mv: usize) -> String {
        self.game.borrow().move_name(self.nth(mv))
    }

    fn put_forward(&self) {
        self.forward.set(Some(Rc::clone(&self.game)));
    }

    fn matches(&self, relation: Relation) -> bool {
        let holds = match (relation, &self.rules.key, &self.rules.dominance) {
            (Relation::SharesKey, Some(key), _) => key.same,
            (Relation::Dominates, _, Some(dominance)) => dominance.dominates,
            _ => G::eq,
        };
        self.forward.take().is_some_and(|other| holds(&self.game.borrow(), &other.borrow()))
    }
}
