//! Pipes, threads and signals.

use std::io::{BufRead, BufReader, Write};

use crate::{finish, out, start};

#[test]
fn an_answer_comes_before_the_next_instance_is_sent() {
    for line in ["queens count", "queens count --threads 2"] {
        let mut child = start(line);
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (size, count) in [("6\n", "4"), ("8\r\n\n", "92")] {
            child.stdin.as_ref().unwrap().write_all(size.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), count);
        }
        assert_eq!(finish(child).status, 0);
    }
}

#[test]
fn threads_keep_the_answers_in_order() {
    let sizes = "9\n1\n6\n2\n7\n".repeat(300) + "13\n4\n";
    assert_eq!(
        out("queens count --threads 3", &sizes),
        "352\n1\n4\n0\n40\n".repeat(300) + "73712\n2\n"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start("queens count");
    drop(child.stdout.take());
    let _ = child.stdin.take().unwrap().write_all("4\n".repeat(100_000).as_bytes());
    let ran = finish(child);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    let mut child = start("queens count");
    child.stdin.take().unwrap().write_all(b"4\n20\n4\n").unwrap();
    // The first answer comes out once the second search is under way.
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(answers.next().unwrap(), "2");
    std::thread::sleep(std::time::Duration::from_millis(200));
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let rest: Vec<_> = answers.collect();
    assert!(rest.len() == 1 && rest[0].parse::<u64>().is_ok(), "{rest:?}");
    let ran = finish(child);
    assert_eq!(
        (ran.status, ran.err.as_str()),
        (3, "<stdin>:2: not proven: stopped by cancellation\n")
    );
}
