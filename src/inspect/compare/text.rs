//! Prints a comparison as a table with a verdict.

use std::fmt;

use super::{ASTAR, Comparison, ComparisonRow};

impl Comparison {
    /// One line on whether memoizing pays, and which search is fastest.
    #[must_use]
    pub fn verdict(&self) -> String {
        if self.disagree {
            return "the proven answers DISAGREE, so a key, bound or undo is wrong: run `check`"
                .into();
        }
        if let Some(fault) = self.fault() {
            return format!("{fault}, so the bound is WRONG: run `check`");
        }
        let finished = self.rows.iter().filter(|row| row.stopped == 0);
        let Some(fastest) = finished.min_by_key(|row| row.stats.elapsed) else {
            return if self.has_cycle() && self.rows.iter().all(|row| row.name != ASTAR) {
                "the moves cycle: try `AStar` or `IdaStar`"
            } else {
                "no search finished within its limits"
            }
            .into();
        };
        let mut pairs = self.pairs.iter().map(|&plain| (&self.rows[plain], &self.rows[plain + 1]));
        match pairs
            .find(|(plain, memoized)| !memoized.cycle && plain.stopped * memoized.stopped == 0)
        {
            Some((plain, memoized)) if self.rows.len() == 2 => memoizing_verdict(plain, memoized),
            Some((plain, memoized)) => {
                format!("{}; fastest: {}", memoizing_verdict(plain, memoized), fastest.name)
            }
            None => format!("fastest: {}", fastest.name),
        }
    }

    fn fields(&self, row: &ComparisonRow) -> [String; 7] {
        let (stats, instances) = (&row.stats, row.instances);
        let answer = match row.answer.as_str() {
            _ if self.extra_instances > 0 => format!("{} of {instances}", instances - row.stopped),
            "none" if row.stopped > 0 => "unknown".into(),
            answer => answer.into(),
        };
        let hits = 100.0 * stats.table_hits as f64 / stats.table_probes as f64;
        let if_probed = |text: String| if stats.table_probes > 0 { text } else { "-".into() };
        [
            row.name.clone(),
            answer,
            stats.nodes.to_string(),
            format!("{:.1?}", stats.elapsed),
            if_probed(format!("{hits:.1}%")),
            if_probed(format_bytes(stats.table_bytes)),
            match row.limit {
                _ if row.wrong_bound => "beats the bound".into(),
                _ if row.cycle => "caught in a cycle".into(),
                Some(limit) => format!("stopped by {limit}"),
                None => String::new(),
            },
        ]
    }
}

/// Says whether memoizing pays, from the plain and the memoized row of one search.
fn memoizing_verdict(plain: &ComparisonRow, memoized: &ComparisonRow) -> String {
    let (name, without, with) = (&plain.name, &plain.stats, &memoized.stats);
    let fewer = without.nodes as f64 / with.nodes.max(1) as f64;
    let faster = without.elapsed.as_secs_f64() / with.elapsed.as_secs_f64().max(1e-9);
    let lacks_memory = with.table_evictions > 0 || with.table_bytes == 0 && with.table_probes > 1;
    if lacks_memory && (with.table_hits == 0 || plain.stopped == 0 && fewer < 1.05) {
        "the table has too little memory to tell whether memoizing pays".into()
    } else if with.table_hits == 0 {
        "memoizing saves nothing here: no position repeats".into()
    } else if plain.stopped > 0 {
        format!("memoizing pays: {name} finishes only with the table")
    } else if memoized.stopped > 0 {
        format!("memoizing does not pay here: {name} finishes only without the table")
    } else if fewer < 1.05 {
        "memoizing saves next to nothing here: positions seldom repeat".into()
    } else if faster > 1.0 {
        format!("memoizing pays: {name} needs {fewer:.1}x fewer nodes and is {faster:.1}x faster")
    } else {
        format!(
            "memoizing does not pay here: {name} needs {fewer:.1}x fewer nodes but is {:.1}x slower",
            1.0 / faster
        )
    }
}

/// Prints a size in the largest unit that it fills.
pub(crate) fn format_bytes(bytes: usize) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(3);
    match ["B", "KiB", "MiB", "GiB"][power as usize] {
        "B" => format!("{bytes} B"),
        unit => format!("{:.1} {unit}", bytes as f64 / f64::from(1 << (10 * power))),
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answer = if self.extra_instances > 0 { "proven" } else { "answer" };
        let mut lines =
            vec![["search", answer, "nodes", "time", "hits", "table", ""].map(String::from)];
        lines.extend(self.rows.iter().map(|row| self.fields(row)));
        let width = |column: usize| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        };
        for line in &lines {
            write!(f, "{:<1$}", line[0], width(0))?;
            (1..6).try_for_each(|column| write!(f, "  {:>1$}", line[column], width(column)))?;
            writeln!(f, "{}{}", if line[6].is_empty() { "" } else { "  " }, line[6])?;
        }
        f.write_str(&self.verdict())
    }
}
