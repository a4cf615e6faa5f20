//! Prints the table of `docs/performance.md`. Arguments pick the cases whose names contain them,
//! and `--targets` adds a column with the ratio that each case aims for.
//!
//! Each side runs in a new process, so that no other side affects its peak memory. The sides
//! alternate, and the table shows the best time of each.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use gametree_benches::{Case, Target, all};

const ROUNDS: usize = 6;
/// After two rounds, a case starts no further round once it has run for this many seconds.
const MAX_CASE_SECONDS: u64 = 30;
/// A quick side repeats within its process for this many seconds.
const MIN_SIDE_SECONDS: f64 = 0.3;

#[derive(Clone, Copy)]
struct Measurement {
    digest: u128,
    seconds: f64,
    mebibytes: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (cases, mut args) = (all(), std::env::args().skip(1).collect::<Vec<_>>());
    if let [flag, case, side] = &args[..]
        && flag == "--side"
    {
        let case = cases.iter().find(|known| known.name == case).ok_or("no such case")?;
        run_in_this_process(case, side.parse()?);
        return Ok(());
    }
    let with_targets = args.extract_if(.., |arg| arg == "--targets").count() > 0;
    let (heading, rule) = if with_targets { (" Target |", "---|") } else { ("", "") };
    println!("| Case | Ours | Time | Memory | Baseline | Time | Memory | Ratio |{heading}");
    println!("|---|---|--:|--:|---|--:|--:|---|{rule}");
    for case in cases
        .iter()
        .filter(|case| args.is_empty() || args.iter().any(|arg| case.name.contains(arg)))
    {
        print_row(case, &measure(case)?, with_targets);
    }
    Ok(())
}

fn run_in_this_process(case: &Case, side: usize) {
    let (mut run, mut best, mut digest) = ((case.sides[side].prepare)(), f64::MAX, 0);
    let start = Instant::now();
    while start.elapsed().as_secs_f64() < MIN_SIDE_SECONDS {
        let lap = Instant::now();
        digest = run();
        best = best.min(lap.elapsed().as_secs_f64());
    }
    // Only Linux has this file. Elsewhere the memory shows as NaN.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{digest} {best} {}", peak.unwrap_or("NaN"));
}

fn run_in_child_process(case: &Case, side: usize) -> Result<Measurement, Box<dyn Error>> {
    let output = Command::new(std::env::current_exe()?)
        .args(["--side", case.name, &side.to_string()])
        .output()?;
    let text = String::from_utf8(output.stdout)?;
    let [digest, seconds, kibibytes] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(format!("{}: {}", case.name, String::from_utf8_lossy(&output.stderr)).into());
    };
    Ok(Measurement {
        digest: digest.parse()?,
        seconds: seconds.parse()?,
        mebibytes: kibibytes.parse::<f64>()? / 1024.0,
    })
}

fn measure(case: &Case) -> Result<Vec<Measurement>, Box<dyn Error>> {
    let mut best: Vec<Measurement> = Vec::new();
    let start = Instant::now();
    let rounds =
        (0..ROUNDS).take_while(|&round| round < 2 || start.elapsed().as_secs() < MAX_CASE_SECONDS);
    for side in rounds.flat_map(|_| 0..case.sides.len()) {
        let measure = run_in_child_process(case, side)?;
        match best.get_mut(side) {
            Some(best) => best.seconds = best.seconds.min(measure.seconds),
            None => best.push(measure),
        }
        if measure.digest != best[0].digest {
            return Err(
                format!("{}: {} gives other answers", case.name, case.sides[side].name).into()
            );
        }
    }
    Ok(best)
}

fn print_row(case: &Case, measurements: &[Measurement], with_target: bool) {
    let baseline = (1..measurements.len())
        .min_by(|&a, &b| measurements[a].seconds.total_cmp(&measurements[b].seconds))
        .unwrap_or(0);
    let (ours, theirs) = (measurements[0], measurements[baseline]);
    let (time, memory) = (ours.seconds / theirs.seconds, theirs.mebibytes / ours.mebibytes);
    let (ratio, target, met) = match case.target {
        Target::AtMost(most) => {
            (format!("{time:.2}x the time"), format!("at most {most}x"), time <= most)
        }
        Target::Faster(least) => (
            format!("{:.2}x the speed", 1.0 / time),
            format!("at least {least}x"),
            1.0 / time >= least,
        ),
        Target::Smaller(least) => {
            (format!("{memory:.0}x smaller"), format!("at least {least}x"), memory >= least)
        }
        Target::None => (format!("{time:.2}x the time"), String::new(), true),
    };
    let side = |side: usize| {
        let Measurement { seconds, mebibytes, .. } = measurements[side];
        format!("{} | {:.1} ms | {mebibytes:.0} MiB", case.sides[side].name, seconds * 1e3)
    };
    print!("| {} | {} | {} | {ratio} |", case.name, side(0), side(baseline));
    if with_target {
        print!(" {target}{} |", if met { "" } else { ", **missed**" });
    }
    println!();
}
