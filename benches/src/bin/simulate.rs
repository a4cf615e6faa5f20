//! Estimates the parallel efficiency of many MPI workers, if a message takes 50 µs.
//!
//! `simulate queens|fifteen|teen-shark FILE WORKERS...` counts or solves each instance. Every task
//! is really searched, and its time is recorded. The real coordinator then gets the replies in the
//! order in which they would arrive.

use std::error::Error;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use gametree::__private::Simulation;
use gametree::cli::{Input, Playable};
use gametree::{Answer, Count, Dfs, IdaStar, Search};
use gametree_games::fifteen::Fifteen;
use gametree_games::queens::Queens;
use gametree_games::teen_shark::TeenShark;

const LATENCY: Duration = Duration::from_micros(50);

fn simulate<G: Playable, S: Search<G, Answer: Answer<G::Move>>>(
    (path, worker_counts): (&str, &[&str]),
    mut sequential: impl Search<G, Answer = S::Answer>,
    distributed: impl Fn(Arc<Simulation>) -> S,
) -> Result<(), Box<dyn Error>> {
    let mut input = Input::new(File::open(path)?);
    while let Some(mut game) = input.instance::<G>()? {
        let baseline = sequential.search(&mut game)?;
        println!(
            "{}: {:.2?} and {} nodes on one thread",
            baseline.answer.summary(),
            baseline.stats.elapsed,
            baseline.stats.nodes
        );
        for workers in worker_counts {
            let workers = workers.parse()?;
            let simulation = Arc::new(Simulation::new(workers, LATENCY));
            let parallel = distributed(Arc::clone(&simulation)).search(&mut game)?;
            assert_eq!(parallel.answer.summary(), baseline.answer.summary());
            let (time, orders) = simulation.outcome();
            let (speed_up, nodes) =
                (baseline.stats.elapsed.div_duration_f64(time), parallel.stats.nodes);
            let share = 100.0 * speed_up / workers as f64;
            println!(
                "  {workers} workers: {time:.2?}, {share:.0}% of a perfect speed-up; {nodes} nodes in {orders} orders"
            );
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["queens", path, ref worker_counts @ ..] => {
            simulate::<Queens, _>((path, worker_counts), Count::new(), |ranks| {
                Count::new().simulated(ranks)
            })
        }
        ["fifteen", path, ref worker_counts @ ..] => {
            simulate::<Fifteen, _>((path, worker_counts), IdaStar::new(), |ranks| {
                IdaStar::new().simulated(ranks)
            })
        }
        ["teen-shark", path, ref worker_counts @ ..] => {
            simulate::<TeenShark, _>((path, worker_counts), Dfs::new(), |ranks| {
                Dfs::new().simulated(ranks)
            })
        }
        _ => Err("usage: simulate queens|fifteen|teen-shark FILE WORKERS...".into()),
    }
}
