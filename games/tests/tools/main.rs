//! `check`, `compare`, `tree`, `MoveList`, and the layers of the source.

mod bounds;
mod check;
mod check_notes;
mod compare_and_tree;
mod forwarding;
mod layers;
mod move_list;

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/graph.rs"]
mod graph;
#[path = "../common/seeds.rs"]
mod seeds;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/toys.rs"]
mod toys;
