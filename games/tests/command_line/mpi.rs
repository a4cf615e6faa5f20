//! `--mpi`. The ignored tests need Open MPI.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;

use crate::checkpoints::{WorkDir, hard_knapsack};
use crate::{Outcome, build, finish, spawn};

static WITH_MPI: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    // These jobs are short, so optimizing their programs would take longer than running them.
    let cargo = escargot::CargoBuild::new()
        .features("mpi")
        .args(["--config", "profile.dev.package.gametree.opt-level=0"])
        .args(["--config", "profile.dev.package.gametree-games.opt-level=0"]);
    build(
        "mpi",
        ["queens", "knapsack", "stairs"].into_iter().fold(cargo, escargot::CargoBuild::example),
    )
});

pub fn start(dir: &WorkDir, ranks: usize, line: &str) -> Child {
    start_with(dir, &[], ranks, line)
}

/// `options` are for `mpirun`.
pub fn start_with(dir: &WorkDir, options: &[&str], ranks: usize, line: &str) -> Child {
    let mut mpirun = Command::new("mpirun");
    mpirun
        .current_dir(&dir.0)
        .envs([("OMPI_MCA_btl", "self,vader"), ("OMPI_MCA_oob_tcp_if_include", "lo")]);
    // Jobs that start together race to make a shared folder of Open MPI's.
    mpirun.env("TMPDIR", dir.0.path());
    mpirun.args(options).args([
        "--oversubscribe",
        "--allow-run-as-root",
        "--timeout",
        "100",
        "-n",
        &ranks.to_string(),
    ]);
    mpirun.arg(&WITH_MPI[line.split(' ').next().unwrap()]);
    spawn(mpirun, &format!("{line} --mpi"))
}

pub fn mpirun(dir: &WorkDir, ranks: usize, line: &str) -> Outcome {
    let mut child = start(dir, ranks, line);
    let _ = child.stdin.take().unwrap().write_all(dir.read("input").as_bytes());
    finish(child)
}

#[cfg(not(feature = "mpi"))]
#[test]
fn without_the_feature_it_says_how_to_get_it() {
    let outcome = crate::run("queens count --mpi", "8");
    assert!(outcome.status == 2 && outcome.err.contains("feature `mpi`"), "{outcome:?}");
}

#[test]
#[ignore = "it needs MPI"]
fn one_two_and_five_ranks_agree_with_one_thread() {
    let (queens, knapsack) = (WorkDir::with("4\n10\n8\n"), WorkDir::with(&hard_knapsack(15)));
    for (ranks, options) in [
        (1, "--no-memo"),
        (2, "--memo --threads 2"),
        (5, "--no-memo"),
        (5, "--memo"),
        (3, "--no-memo --threads 2"),
    ] {
        let outcome = mpirun(&queens, ranks, &format!("queens count {options}"));
        assert_eq!(
            (outcome.status, outcome.out.as_str()),
            (0, "2\n724\n92\n"),
            "{ranks} {options}: {outcome:?}"
        );
    }
    let best = mpirun(&knapsack, 1, "knapsack input").out;
    for (ranks, options) in [(2, "--no-memo"), (5, "--memo"), (5, "--search ida")] {
        let outcome = mpirun(&knapsack, ranks, &format!("knapsack input --json {options}"));
        assert!(
            outcome.status == 0 && outcome.out.contains(&format!("\"answer\":{},", best.trim())),
            "{outcome:?}"
        );
    }
}

#[test]
#[ignore = "it needs MPI"]
fn the_statistics_count_what_the_workers_pruned() {
    let dir = WorkDir::with(include_str!("../../boards/knapsack-24.txt"));
    let pruned = |ranks| {
        let outcome = mpirun(&dir, ranks, "knapsack input --json --no-memo");
        serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap()["stats"]["pruned"].as_u64()
    };
    assert!(pruned(1) > Some(0));
    assert!(pruned(2) > Some(0));
}

#[test]
#[ignore = "it needs MPI"]
fn limits_errors_and_panics_end_every_rank() {
    for (input, line, status, out, err) in [
        ("6\n20\n", "queens count --time 300ms", 3, "4\n", "the time limit"),
        ("6\n20\n", "queens count --nodes 9999", 3, "4\n", "the node limit"),
        ("6\n99\n", "queens count", 1, "4\n", "<stdin>:2:"),
        ("6\n", "queens count missing", 1, "", "missing:"),
        ("4\n15\n", "stairs", 101, "2\n", "unlucky"),
    ] {
        let outcome = mpirun(&WorkDir::with(input), 3, line);
        assert!(outcome.status == status && outcome.out.starts_with(out), "{line}: {outcome:?}");
        // Each worker may panic before the job ends. Only one rank reports anything else.
        let (told, most) = (outcome.err.matches(err).count(), if status == 101 { 2 } else { 1 });
        assert!((1..=most).contains(&told), "{line}: {outcome:?}");
    }
}

#[test]
#[ignore = "it needs MPI"]
fn a_panic_keeps_the_earlier_answers() {
    for ranks in [1, 2] {
        let outcome = mpirun(&WorkDir::with("2\n4\n13\n"), ranks, "stairs");
        // When a worker aborts the job, rank 0 may still print its best answer to the last
        // instance.
        assert!(outcome.status == 101 && outcome.out.starts_with("1\n2\n"), "{outcome:?}");
    }
}

#[test]
#[ignore = "it needs MPI"]
fn a_rank_that_is_alone_in_a_job_of_several_is_refused() {
    let dir = WorkDir::with("8");
    for (variables, is_refused) in [
        (&[("SLURM_NTASKS", "4")][..], true),
        (&[("SLURM_NTASKS", "4"), ("SLURM_STEP_NUM_TASKS", "2")], true),
        (&[("PMI_SIZE", "4")], true),
        (&[("SLURM_NTASKS", "4"), ("SLURM_STEP_NUM_TASKS", "1")], false),
        (&[("SLURM_NTASKS", "1")], false),
        (&[], false),
    ] {
        let mut command = Command::new(&WITH_MPI["queens"]);
        command.current_dir(&dir.0).envs(variables.iter().copied()).env("TMPDIR", dir.0.path());
        command.envs([("OMPI_MCA_btl", "self"), ("OMPI_MCA_ess_singleton_isolated", "1")]);
        let outcome = finish(spawn(command, "queens count input --mpi"));
        let expected = if is_refused { (1, "") } else { (0, "92\n") };
        assert_eq!((outcome.status, outcome.out.as_str()), expected, "{variables:?}: {outcome:?}");
        assert_eq!(outcome.err.contains("MPI sees only this process"), is_refused);
    }
    let one_of_four = start_with(&dir, &["-x", "SLURM_NTASKS=4"], 1, "queens count input");
    assert_eq!(finish(one_of_four).out, "92\n");
}
