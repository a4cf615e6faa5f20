//! How many seeded cases a property test tries.

/// The first `count` seeds, or as many times that as the variable `SEEDS` says.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("SEEDS").map_or(1, |times| times.parse().unwrap())
}
