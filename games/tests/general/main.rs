//! Games with chance or many players, and the Monte Carlo searches.

mod bad_rules;
mod engine;
mod exact;
mod rounding;
mod sampling;
mod stochastic;
mod tools;

#[path = "../common/seeds.rs"]
mod seeds;

use gametree::Limits;

/// Room for a table of a dozen entries.
fn tiny_memory() -> Limits {
    Limits::new().memory(400)
}
