//! A program with a search and flags of its own: `tests/programs/stairs.rs`.

use std::process::Command;

use crate::checkpoints::WorkDir;
use crate::{EXAMPLES, finish, out, run, spawn};

#[test]
fn a_program_offers_its_own_search() {
    assert_eq!(run("stairs --search first", "9").out, "9\n");
    assert_eq!(run("stairs --search first --stride 2 --after 1", "9").out, "5\n");
    let table = out("stairs compare", "9");
    assert!(table.contains("dfs") && table.contains("first"), "{table}");
    assert!(out("stairs --help", "").contains("[possible values: dfs, first]"));
    for line in
        ["stairs tree --search first", "stairs --search first --width 3", "stairs --search beam"]
    {
        assert_eq!(run(line, "9").status, 2, "{line}");
    }
}

#[test]
fn its_flags_reach_its_reader_and_take_the_name_of_a_built_in_one() {
    assert_eq!(out("stairs", "6") + &out("stairs --steps", "6"), "3\n6\n");
    assert!(out("stairs --help", "").contains("--stride <N>"));
}

#[test]
fn a_panic_keeps_the_earlier_answers() {
    for threads in [1, 2] {
        let outcome = run(&format!("stairs --threads {threads}"), "2\n4\n13\n6");
        assert_eq!((outcome.status, outcome.out.as_str()), (101, "1\n2\n"), "{outcome:?}");
    }
}

#[test]
fn check_names_the_moves_to_a_fault() {
    assert!(out("stairs check", "9").contains("covering every line"));
    for (stairs, words) in [("99", ["moves: 1\n", "Stairs(98)"]), ("15", ["moves: 2\n", "unlucky"])]
    {
        let outcome = run("stairs check", stairs);
        assert!(
            outcome.status == 1 && words.iter().all(|words| outcome.err.contains(words)),
            "{outcome:?}"
        );
    }
}

#[test]
fn no_name_of_a_flag_clashes() {
    let dir = WorkDir::with("6");
    for flags in [
        "help",
        "--help,help,gametree-help",
        "gametree-time,time",
        "time,gametree-time,gametree-gametree-time",
        "version,h,WORDS,,-,a=b",
        "checkpoint,no-memo,search,threads",
    ] {
        let run = |line: &str| {
            let mut command = Command::new(&EXAMPLES["stairs"]);
            command.current_dir(&dir.0).env("STAIRS_FLAGS", flags);
            finish(spawn(command, line))
        };
        let first = flags.split(',').next().unwrap().trim_start_matches('-');
        let outcome = run(&format!("stairs input --{first}"));
        assert_eq!((outcome.status, outcome.out.as_str()), (0, "3\n"), "{flags}: {outcome:?}");
        assert!(run("stairs -h").out.contains("A further flag"), "{flags}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn signals_are_caught_only_while_the_command_line_runs() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    use crate::checkpoints::send_signal;

    let dir = WorkDir::with("2\n12\n");
    let mut command = Command::new(&EXAMPLES["stairs"]);
    command.current_dir(&dir.0).env("STAIRS_RUNS", "2");
    let mut child = spawn(command, "stairs count input");
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.take(6).collect::<Vec<_>>(), ["2", "233", "done"].repeat(2));
    send_signal("TERM", child.id());
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}
