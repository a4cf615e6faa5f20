//! MPI jobs in which a rank dies or stalls. The tests need Open MPI.

use std::process::Child;

use crate::checkpoints::{WorkDir, hard_knapsack, send_signal, wait_until};
use crate::finish;
use crate::mpi::{mpirun, start, start_with};

const COUNT: &str = "queens count input --checkpoint file --checkpoint-every 20ms";
/// With this option `mpirun` leaves the other ranks running when one dies, as `srun` does.
const RUN_ON: &[&str] = &["--enable-recovery"];

/// The process of a rank. `mpirun` starts the ranks in order.
fn process_of(job: &Child, rank: usize) -> u32 {
    let ranks = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", job.id())).unwrap();
    ranks.split_whitespace().nth(rank).unwrap().parse().unwrap()
}

#[test]
#[ignore = "it needs MPI"]
fn killing_a_rank_loses_only_the_work_since_the_last_checkpoint() {
    let dir = WorkDir::with("14");
    let stored = || dir.stored_count().unwrap_or(0);
    for (ranks, victim) in [(4, 2), (3, 0)] {
        let (before, job) = (stored(), start(&dir, ranks, COUNT));
        wait_until(|| stored() >= before + 5000);
        send_signal("KILL", process_of(&job, victim));
        assert_ne!(finish(job).status, 0);
        let so_far = mpirun(&dir, 1, &format!("{COUNT} --nodes 0")).out;
        assert!(so_far.trim().parse::<u64>().unwrap() >= before + 5000, "{so_far}");
    }
    assert_eq!(mpirun(&dir, 2, COUNT).out, "365596\n");
}

#[test]
#[ignore = "it needs MPI"]
fn after_a_worker_dies_the_time_limit_and_sigterm_still_save_and_end_the_job() {
    for (limit, cause) in [(" --time 2s", "the time limit"), ("", "cancellation")] {
        let dir = WorkDir::with("13");
        let job = start_with(&dir, RUN_ON, 3, &format!("{COUNT}{limit}"));
        wait_until(|| dir.stored_count() > Some(0));
        let coordinator = process_of(&job, 0);
        send_signal("KILL", process_of(&job, 2));
        if limit.is_empty() {
            send_signal("TERM", coordinator);
        }
        let outcome = finish(job);
        assert!(outcome.err.contains(&format!("stopped by {cause}")), "{outcome:?}");
        assert!(outcome.err.contains("no answer from rank 2,"), "{outcome:?}");
        assert!(!outcome.err.contains("time limit for job"), "{outcome:?}");
        assert_eq!(outcome.out.trim().parse().ok(), dir.stored_count(), "{outcome:?}");
        assert_eq!(dir.run(COUNT).out, "73712\n");
    }
}

/// A message with a long line is too large for MPI to send without its receiver. Saving such a line
/// also looks at the clock.
#[test]
#[ignore = "it needs MPI"]
fn a_deep_search_is_saved_after_a_worker_dies() {
    let dir = WorkDir::with(&hard_knapsack(3000));
    let line = "knapsack input --no-memo --checkpoint file --checkpoint-every";
    // The second job saves only when it ends.
    for every in ["20ms", "100s"] {
        let _ = std::fs::remove_file(dir.0.path().join("file"));
        let job = start_with(&dir, RUN_ON, 3, &format!("{line} {every} --time 3s"));
        wait_until(|| !dir.read("file").is_empty());
        if every == "20ms" {
            wait_until(|| !dir.stored_record()["found"]["best"].is_null());
        }
        send_signal("KILL", process_of(&job, 1));
        let outcome = finish(job);
        assert!(outcome.err.contains("no answer from rank 1,"), "{outcome:?}");
        assert!(outcome.out.trim().parse::<u64>().is_ok(), "{outcome:?}");
        assert_eq!(dir.run(&format!("{line} 1s --nodes 0")).out, outcome.out);
    }
}

/// While rank 0 is stopped, the workers end their slices and begin to send long replies.
#[test]
#[ignore = "it needs MPI"]
fn a_worker_that_dies_while_it_replies_does_not_block_rank_0() {
    let dir = WorkDir::with(&hard_knapsack(3000));
    let line = "knapsack input --no-memo --checkpoint file --checkpoint-every 20ms";
    let job = start_with(&dir, RUN_ON, 3, line);
    wait_until(|| !dir.read("file").is_empty());
    wait_until(|| !dir.stored_record()["found"]["best"].is_null());
    let [coordinator, workers @ ..] = [0, 1, 2].map(|rank| process_of(&job, rank));
    send_signal("STOP", coordinator);
    std::thread::sleep(std::time::Duration::from_secs(2));
    for worker in workers {
        send_signal("KILL", worker);
    }
    send_signal("CONT", coordinator);
    std::thread::sleep(std::time::Duration::from_millis(200));
    send_signal("TERM", coordinator);
    let outcome = finish(job);
    assert!(outcome.err.contains("no answer from rank 1, 2,"), "{outcome:?}");
    assert_eq!(dir.run(&format!("{line} --nodes 0")).out, outcome.out);
}

#[test]
#[ignore = "it needs MPI"]
fn a_late_reply_does_not_count_for_a_later_instance() {
    let dir = WorkDir::with("20\n8\n9\n");
    let mut job = start(&dir, 2, &format!("{COUNT} --time 2s"));
    wait_until(|| dir.stored_count().is_some());
    let worker = process_of(&job, 1);
    send_signal("STOP", worker);
    // Rank 0 prints the first answer when it gives up on the worker.
    std::io::Read::read_exact(job.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    send_signal("CONT", worker);
    let outcome = finish(job);
    assert!(outcome.status == 3 && outcome.out.ends_with("\n92\n352\n"), "{outcome:?}");
    assert!(!outcome.err.contains("no answer"), "{outcome:?}");
}
