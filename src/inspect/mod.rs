//! Tools for a game's author: check the rules, compare searches, draw the tree.

mod answer;
pub(crate) mod check;
mod compare;
pub(crate) mod general_view;
pub(crate) mod perft;
pub(crate) mod rules;
mod tree;
pub(crate) mod view;

pub use answer::Answer;
#[cfg(feature = "cli")]
pub(crate) use answer::{summary_of, wide_score};
pub use check::{Check, Coverage, Fault, FaultKind};
pub use compare::{Comparison, ComparisonRow, compare};
#[cfg(feature = "cli")]
pub(crate) use compare::{DEFAULT_ROW_TIME, format_bytes};
pub use perft::perft;
pub use tree::{Recorder, Tree, general_tree, tree};
