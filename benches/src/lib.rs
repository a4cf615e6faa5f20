//! The benchmarks, as cases that set gametree against a rival on the same rules.
//!
//! `cargo run --release -p gametree-benches` prints their table, and
//! `cargo bench -p gametree-benches` runs them under criterion.

mod cases;
pub mod instances;
pub mod monte_carlo;

pub use cases::all;

/// A run that is ready to be timed. It returns a digest of its answers.
pub type Run = Box<dyn FnMut() -> u128>;

/// One way to do a case's work.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// What it is.
    pub name: &'static str,
    /// Builds the instances, which is not timed.
    pub prepare: fn() -> Run,
}

/// The ratio that a case aims for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// Our time over the rival's is at most this.
    AtMost(f64),
    /// The rival's time over ours is at least this.
    Faster(f64),
    /// The rival's memory over ours is at least this.
    Smaller(f64),
    /// The ratio is only reported.
    None,
}

/// The same work, done by gametree and by its rivals.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name, which starts with its group.
    pub name: &'static str,
    /// Ours, then the rivals. The fastest rival counts.
    pub sides: Vec<Side>,
    /// What it aims for.
    pub target: Target,
}
