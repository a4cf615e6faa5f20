//! The searches and the tools, on seeded random games and on tiny games with one odd trait.

mod best_play;
mod check;
mod compare_and_tree;
mod counting;
mod cycles;
mod extremes;
mod graph;
mod limits;
mod pinned;
mod threads;
mod toys;
mod two_players;

use gametree::Limits;

/// Room for a table of one bucket.
fn few_slots() -> Limits {
    Limits::new().memory(400)
}
