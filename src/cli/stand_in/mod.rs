//! One game type that stands in for any, so that `check` and `tree` are compiled once, with this
//! library. It is slower, which they can afford.

mod original;
mod searchable;

use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use arrayvec::ArrayString;

pub(super) use original::{Concrete, Original};

use crate::game::{GameState, Player};
use crate::inspect::kind::{Kind, Nature};
use crate::inspect::rules::{DominanceRules, KeyRules, Rules};
use crate::inspect::situation::Situation;
use crate::parallel::relay::Digest;
use original::Relation;

pub(super) struct StandIn<'a> {
    original: Box<dyn Original<'a> + 'a>,
    nature: Nature,
    /// How many of a position's moves are listed.
    most_moves: usize,
    /// The least that a copy is taken to own.
    least_bytes: usize,
}

/// A move's place in its list, the start of how it prints, and a digest of all of that.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(usize, ArrayString<36>, u64);

impl Label {
    /// The place of a noisy move that is not among the moves.
    const UNLISTED: usize = usize::MAX;

    fn new(place: usize, mv: &dyn Debug) -> Self {
        let mut text = ArrayString::new();
        let _ = write!(text, "{mv:?}");
        Self(place, text, Digest::of_item(mv))
    }
}

/// A move keeps its text from one position to the next, but not its place.
impl Hash for Label {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.2.hash(hasher);
    }
}

impl Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl<'a> StandIn<'a> {
    pub(super) fn for_check(original: Box<dyn Original<'a> + 'a>, nature: Nature) -> Self {
        Self { original, nature, most_moves: crate::inspect::check::MOST_CHECKED, least_bytes: 0 }
    }

    pub(super) fn for_search(original: Box<dyn Original<'a> + 'a>, nature: Nature) -> Self {
        Self { original, nature, most_moves: usize::MAX, least_bytes: 256 + nature.state_bytes }
    }

    pub(super) fn rules(&self, is_keyed: bool, has_dominance: bool) -> Rules<Self> {
        let key = KeyRules {
            hash: |game: &Self| game.original.key_hash(),
            same: |one, other| one.matches(other, Relation::SharesKey),
            dense: |game| game.original.dense_key(),
        };
        let mut rules =
            Rules::of(Box::new(AsOriginal(self.nature)), is_keyed.then_some(key), Self::move_name);
        rules.dominance = has_dominance.then_some(DominanceRules {
            class: |game: &Self| game.original.class_hash(),
            dominates: |one, other| one.matches(other, Relation::Dominates),
        });
        rules
    }

    fn matches(&self, other: &Self, relation: Relation) -> bool {
        other.original.put_forward();
        self.original.matches(relation)
    }

    fn noisy_labels(&self) -> Option<Vec<Label>> {
        let mut labels = Vec::new();
        let each = &mut |place: Option<usize>, mv: &dyn Debug| {
            labels.push(Label::new(place.unwrap_or(Label::UNLISTED), mv));
        };
        self.original.list_noisy_moves(self.most_moves, each).then_some(labels)
    }

    pub(super) fn draw(&self) -> String {
        anstream::adapter::strip_str(&self.original.draw()).to_string()
    }

    pub(super) fn move_name(&self, mv: Label) -> String {
        self.original.move_name(mv.0)
    }
}

impl Clone for StandIn<'_> {
    fn clone(&self) -> Self {
        Self { original: self.original.duplicate(), ..*self }
    }
}

impl PartialEq for StandIn<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other, Relation::Equals)
    }
}

impl Debug for StandIn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.original.fmt(f)
    }
}

impl GameState for StandIn<'_> {
    type Move = Label;
    type Moves = Vec<Label>;
    /// About as large as what it stands for, so that a long line meets the memory limit.
    type Undo = [u64; 32];

    fn moves(&self) -> Vec<Label> {
        let mut labels = Vec::new();
        self.original
            .list_moves(self.most_moves, &mut |mv| labels.push(Label::new(labels.len(), mv)));
        labels
    }

    fn apply(&mut self, mv: Label) -> Self::Undo {
        self.original.apply(mv.0);
        [0; 32]
    }

    fn undo(&mut self, _: Label, _: Self::Undo) {
        self.original.undo();
    }

    fn heap_bytes(&self) -> usize {
        self.least_bytes + self.original.heap_bytes()
    }

    fn prior(&self, mv: Label) -> f32 {
        self.original.prior(mv.0)
    }
}

struct AsOriginal(Nature);

impl Kind<StandIn<'_>> for AsOriginal {
    fn nature(&self) -> Nature {
        self.0
    }

    fn situation(&self, game: &StandIn, most: usize) -> Option<Situation> {
        game.original.situation(most)
    }

    fn step(&self, game: &StandIn, mv: Label) -> i128 {
        game.original.step(mv.0)
    }

    fn end(&self, game: &StandIn) -> Option<i128> {
        game.original.end()
    }

    fn is_over(&self, game: &StandIn) -> bool {
        game.original.is_over()
    }

    fn turn(&self, game: &StandIn) -> Option<Player> {
        game.original.turn()
    }

    fn bound(&self, game: &StandIn) -> Option<i128> {
        game.original.bound()
    }

    fn value_range(&self, game: &StandIn) -> RangeInclusive<i32> {
        game.original.value_range()
    }

    fn guess(&self, game: &StandIn) -> i128 {
        game.original.guess()
    }

    fn noisy_moves(&self, game: &StandIn, _: usize) -> Option<Vec<Label>> {
        game.noisy_labels()
    }

    fn move_slot(&self, game: &StandIn, mv: Label) -> Option<u16> {
        game.original.move_slot(mv.0)
    }
}
