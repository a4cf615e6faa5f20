//! Every search against brute force on seeded random games, and against the promises it makes.

mod best_play;
mod counting;
mod cycles;
mod extremes;
mod graph;
mod limits;
mod threads;
mod toys;
mod two_players;

use gametree::Limits;

/// Room for a table of one bucket.
fn few_slots() -> Limits {
    Limits::new().memory(400)
}
