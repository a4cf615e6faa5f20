//! Writes JSON text. `serde_json` encodes the strings and floats.
//!
//! A `serde_json::Value` cannot be used, because it sorts the fields and has no 128-bit integers.

use std::fmt::{Display, Write};

use serde::Serialize;

use crate::run::Stats;

pub(super) const NULL: &str = "null";

/// Encodes a string, a float, or a list of either. That cannot fail.
pub(super) fn encode(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// An object with these fields in this order. Each value is JSON text already.
pub(super) fn object(fields: &[(&str, &dyn Display)]) -> String {
    let mut text = String::with_capacity(256);
    text.push('{');
    for (index, (name, value)) in fields.iter().enumerate() {
        text.extend([if index == 0 { "\"" } else { ",\"" }, name, "\":"]);
        let _ = write!(text, "{value}");
    }
    text + "}"
}

pub(super) fn array(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

/// One number, or a list with a number for each player.
pub(super) fn payoffs(numbers: &[f64]) -> String {
    if let [only] = numbers { encode(only) } else { encode(numbers) }
}

/// A number if the text is exactly an integer, and otherwise a string.
pub(super) fn integer_or_string(text: &str) -> String {
    let signed = text.parse::<i128>().map(|number| number.to_string());
    let number = signed.or_else(|_| text.parse::<u128>().map(|number| number.to_string()));
    number.ok().filter(|number| number == text).unwrap_or_else(|| encode(text))
}

pub(super) fn stats(stats: &Stats) -> String {
    let fields: [(_, &dyn Display); 12] = [
        ("nodes", &stats.nodes),
        ("seconds", &encode(&stats.elapsed.as_secs_f64())),
        ("depth", &stats.depth),
        ("finished_depth", &stats.finished_depth),
        ("simulations", &stats.simulations),
        ("pruned", &stats.pruned),
        ("table_probes", &stats.table_probes),
        ("table_hits", &stats.table_hits),
        ("table_evictions", &stats.table_evictions),
        ("table_bytes", &stats.table_bytes),
        ("bytes", &stats.bytes),
        ("bound", &stats.bound.unwrap_or(0)),
    ];
    // Only a search that knows a bound has the last field.
    object(&fields[..if stats.bound.is_some() { 12 } else { 11 }])
}
