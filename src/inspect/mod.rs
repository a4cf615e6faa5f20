//! Tools for a game's author: check the rules, compare searches, draw the tree.

mod answer;
pub(crate) mod check;
mod compare;
pub(crate) mod kind;
pub(crate) mod perft;
pub(crate) mod rules;
pub(crate) mod situation;
mod tree;

pub use answer::Answer;
#[cfg(feature = "cli")]
pub(crate) use answer::{scored, summary_of};
pub use check::{Check, Coverage, Fault, FaultKind};
pub use compare::{Comparison, ComparisonRow, compare};
#[cfg(feature = "cli")]
pub(crate) use compare::{PATIENCE, bytes};
pub use perft::perft;
pub use tree::{Recorder, Tree, general_tree, tree};
