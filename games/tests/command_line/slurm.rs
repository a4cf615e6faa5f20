//! The batch script of `docs/scaling.md`, with shell functions in the place of Slurm's commands.

use std::process::Command;

use crate::checkpoints::{WorkDir, hard_knapsack, send_signal, wait_until};
use crate::{EXAMPLES, Outcome, finish, spawn};

/// `srun` leaves out its own options, and runs the rest in one process without MPI.
const SLURM: &str = r#"
SLURM_JOB_ID=7 SLURM_CPUS_PER_TASK=1
srun() {
    while [ "$1" != ./queens ]; do shift; done
    for word in "${@:2}"; do [ "$word" = --mpi ] || words+=("$word"); done
    exec "$GAME" "${words[@]}" --no-memo --time 30s --memory 64KiB
}
scancel() { kill "-${1#--signal=}" $!; }
scontrol() { echo "$@"; }
"#;

/// Runs the script with `game` in the place of `queens`. `warn` sends the warning that the job's
/// time is nearly over.
fn run_job(game: &str, input: &str, warn: bool) -> Outcome {
    let page = include_str!("../../../docs/scaling.md");
    let script = page.split("```").find_map(|block| block.strip_prefix("sh\n#!/bin/bash")).unwrap();
    let dir = WorkDir::with("");
    dir.write("sizes.txt", input);
    dir.write("job", &format!("{SLURM}{script}"));
    let mut bash = Command::new("bash");
    bash.current_dir(&dir.0).env("GAME", &EXAMPLES[game]);
    let job = spawn(bash, "bash job");
    if warn {
        assert!(script.contains("--signal=B:USR1@"));
        wait_until(|| !dir.read("queens.json").is_empty());
        send_signal("USR1", job.id());
    }
    finish(job)
}

#[test]
fn a_job_returns_to_the_queue_only_when_its_time_is_over() {
    let outcome = run_job("queens", "20", true);
    assert_eq!(outcome.out, "requeue 7\n", "{outcome:?}");
    assert!(!outcome.err.contains("limit"), "{outcome:?}");
    for (game, input, status, err) in [
        ("queens", "8", 0, ""),
        ("knapsack", &hard_knapsack(20_000), 3, "memory limit"),
        ("queens", "99", 1, "sizes.txt:1"),
    ] {
        let outcome = run_job(game, input, false);
        assert_eq!((outcome.status, outcome.out.as_str()), (status, ""), "{outcome:?}");
        assert!(outcome.err.contains(err), "{outcome:?}");
    }
}
