//! The searches and the tools, on seeded random games and on tiny games with one odd trait.

mod all_best;
mod best_play;
mod bounds;
mod check;
mod check_notes;
mod closures;
mod compare_and_tree;
mod counting;
mod cycles;
mod dense;
mod dominance;
mod extremes;
mod graph;
mod layers;
mod limits;
mod memory;
mod move_list;
mod nrpa;
mod pawns;
mod pinned;
mod player;
mod positions;
mod relay;
mod threads;
mod top;
mod toys;
mod two_players;
mod weights;

#[path = "../common/seeds.rs"]
mod seeds;

use gametree::Limits;

/// Room for a table of a dozen entries.
fn few_slots() -> Limits {
    Limits::new().memory(400)
}
