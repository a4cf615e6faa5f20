//! The answers of the searches, on seeded random games and on small hand-written ones.

mod all_best;
mod best_play;
mod bidirectional;
mod boxed;
mod builders;
mod closures;
mod counting;
mod cut_off;
mod cycles;
mod dense;
mod distances;
mod dominance;
mod engine;
mod l_game;
mod mcts;
mod newtype;
mod nrpa;
mod pawns;
mod pinned;
mod player;
mod positions;
mod repetition;
mod resumable;
mod retrograde;
mod short_forms;
mod solver;
mod stopped_bound;
mod threads;
mod top;
mod trail;
mod two_player_extremes;
mod two_players;
mod weights;
mod wrong_bounds;

#[path = "../common/cyclic.rs"]
mod cyclic;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/graph.rs"]
mod graph;
#[path = "../common/seeds.rs"]
mod seeds;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/toys.rs"]
mod toys;

use gametree::Limits;

/// Room for a table of a dozen entries.
fn tiny_memory() -> Limits {
    Limits::new().memory(400)
}
#[path = "../common/wrapper.rs"]
mod wrapper;
