//! The searches at their limits of time, memory, depth and width.

#[cfg(target_os = "linux")]
mod address_space;
mod declared_heap;
mod deep_checkpoints;
mod deep_closures;
mod extremes;
mod large_frames;
mod memory;
mod stopping;

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../common/toys.rs"]
mod toys;
