//! The benchmarks. Each case compares gametree with one or more baselines on the same rules.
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
    /// The name that the table shows.
    pub name: &'static str,
    /// Builds the instances. This step is not timed.
    pub prepare: fn() -> Run,
}

/// The ratio that a case aims for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// Our time divided by the baseline's time is at most this.
    AtMost(f64),
    /// The baseline's time divided by our time is at least this.
    Faster(f64),
    /// The baseline's memory divided by our memory is at least this.
    Smaller(f64),
    /// The ratio is only reported.
    None,
}

/// The same work, done by gametree and by its baselines.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name, which starts with its group.
    pub name: &'static str,
    /// Our side, and then the baselines. The table shows the fastest baseline.
    pub sides: Vec<Side>,
    /// The ratio that the case aims for, which `speed --targets` shows.
    pub target: Target,
}
