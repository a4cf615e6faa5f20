//! Runs every case under criterion, with one group for each case.

use std::cell::OnceCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .configure_from_args();
    for case in gametree_benches::all() {
        let (mut group, digest) = (criterion.benchmark_group(case.name), OnceCell::new());
        group.sampling_mode(SamplingMode::Flat);
        for side in &case.sides {
            let mut run = None;
            group.bench_function(side.name, |bencher| {
                let run = run.get_or_insert_with(side.prepare);
                bencher.iter(|| {
                    let answers = run();
                    assert_eq!(answers, *digest.get_or_init(|| answers), "the sides disagree");
                });
            });
        }
    }
    criterion.final_summary();
}
