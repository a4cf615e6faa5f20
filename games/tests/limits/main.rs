//! The searches at their limits of time, memory, depth and width.

mod extremes;
mod large_frames;
mod memory;
mod stopping;

#[path = "../common/seeds.rs"]
mod seeds;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/toys.rs"]
mod toys;
