//! `check`, `compare`, `tree`, `MoveList`, and the layers of the source.

mod bound_from;
mod bounds;
mod check;
mod check_notes;
mod compare_and_tree;
mod far_goals;
mod forwarding;
mod layers;
mod move_list;
mod repetition;
mod restore_from_key;
mod tree_values;

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/graph.rs"]
mod graph;
#[path = "../common/seeds.rs"]
mod seeds;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/toys.rs"]
mod toys;
#[path = "../common/wrapper.rs"]
mod wrapper;
