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
fn a_square_board_is_answered_without_waiting_for_another_row() {
    let mut child = start("fifteen");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let four_by_four = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 0 14 15\n";
    for (board, moves) in [("1 2 3\n4 5 6\n7 0 8\n", "1"), (four_by_four, "2")] {
        child.stdin.as_ref().unwrap().write_all(board.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), moves);
    }
    assert_eq!(finish(child).status, 0);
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
    let outcome = finish(child);
    assert_eq!((outcome.status, outcome.err.as_str()), (0, ""));
}

#[test]
fn an_answer_does_not_wait_for_an_instance_that_is_half_sent() {
    let mut child = start("knapsack --threads 2");
    child.stdin.as_ref().unwrap().write_all(b"1 5\n7 2\n1 5\n8 2\n3 9\n1 1\n").unwrap();
    let answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(answers.take(2).collect::<Vec<_>>(), ["7", "8"]);
    assert_eq!(finish(child).status, 1);
}

#[cfg(target_os = "linux")]
fn send(signal: &str, child: &std::process::Child) {
    std::thread::sleep(std::time::Duration::from_millis(300));
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_prints_the_best_so_far_and_every_finished_answer() {
    for (signal, threads, after) in [("INT", 1, 1), ("TERM", 1, 1), ("INT", 2, 3)] {
        let mut child = start(&format!("queens count --threads {threads}"));
        child.stdin.take().unwrap().write_all(b"4\n20\n4\n5\n").unwrap();
        // The first answer comes out once the second search is under way.
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(answers.next().unwrap(), "2");
        send(signal, &child);
        let rest: Vec<_> = answers.collect();
        assert!(
            rest[0].parse::<u64>().is_ok() && rest[1..] == ["2", "10"][..after - 1],
            "{rest:?}"
        );
        let outcome = finish(child);
        assert_eq!(
            (outcome.status, outcome.err.as_str()),
            (3, "<stdin>:2: not proven: stopped by cancellation\n")
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_first_ctrl_c_ends_a_check() {
    let mut child = start("queens check --nodes 9000000000");
    child.stdin.take().unwrap().write_all(b"1\n30\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    send("INT", &child);
    assert_eq!(finish(child).status, 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_the_search() {
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", "printf '4\n30\n' | \"$0\" count > /dev/full"])
        .arg(&crate::EXAMPLES["queens"]);
    let outcome = command.output().unwrap();
    assert!(
        outcome.status.code() == Some(1)
            && String::from_utf8_lossy(&outcome.stderr).contains("cannot write")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_stays_near_its_memory_limit() {
    let mut child = start("fifteen --search astar --memory 32MiB --threads 2");
    let boards = "0 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1\n".repeat(4);
    child.stdin.as_ref().unwrap().write_all(boards.as_bytes()).unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(4).count(), 4);
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let mebibytes = peak.unwrap().trim().parse::<u64>().unwrap() >> 10;
    assert!(mebibytes < 75 && finish(child).status == 3, "{mebibytes} MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_line_stops_where_the_system_has_no_more_memory() {
    let script = "(echo 600000 600000; yes 1 1 | head -600000) | (ulimit -v $1; \"$0\")";
    let status = |kibibytes: u32| {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script]).arg(&crate::EXAMPLES["knapsack"]).arg(kibibytes.to_string());
        command.output().unwrap().status.code()
    };
    let statuses = [75_000, 85_000, 95_000, 105_000, 500_000].map(status);
    let is_orderly = statuses.iter().all(|status| matches!(status, Some(0 | 3)));
    assert!(is_orderly && statuses[0] == Some(3) && statuses[4] == Some(0), "{statuses:?}");
}
