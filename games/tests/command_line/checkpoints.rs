//! `--checkpoint`, with real processes that are stopped and killed.

use std::process::Command;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value;
use tempfile::TempDir;

use crate::{EXAMPLES, Outcome, finish, spawn};

/// A folder that holds the file `input`, and in which programs run.
pub struct WorkDir(pub TempDir);

/// Items that are each worth their weight, which is even, so that the bound is no help.
pub fn hard_knapsack(items: u32) -> String {
    let rows: Vec<_> =
        (1..=items).map(|item| format!("{0} {0}", 1000 + item * item % 211 * 2)).collect();
    format!("{items} {}\n{}\n", items * 600 + 1, rows.join("\n"))
}

#[cfg(unix)]
pub fn send_signal(signal: &str, process: u32) {
    let kill = format!("kill -{signal} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "the wait is in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl WorkDir {
    pub fn with(input: &str) -> Self {
        let dir = Self(tempfile::tempdir().unwrap());
        dir.write("input", input);
        dir
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::write(self.0.path().join(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap_or_default()
    }

    /// The record of the first instance in the checkpoint `file`, or null.
    pub fn stored_record(&self) -> Value {
        let file: Value = serde_json::from_str(&self.read("file")).unwrap_or_default();
        file["contents"]["searches"]["0"].clone()
    }

    pub fn stored_count(&self) -> Option<u64> {
        self.stored_record()["found"]["count"].as_u64()
    }

    pub fn start(&self, line: &str) -> std::process::Child {
        let mut command = Command::new(&EXAMPLES[line.split(' ').next().unwrap()]);
        command.current_dir(&self.0);
        spawn(command, line)
    }

    pub fn run(&self, line: &str) -> Outcome {
        finish(self.start(line))
    }

    /// Kills the program at random moments until it ends by itself, and returns what it then
    /// printed.
    #[cfg(unix)]
    fn run_despite_kills(&self, line: &str, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        for kills in 0..2000 {
            let mut child = self.start(&format!(
                "{line} input --checkpoint file --checkpoint-every 5ms --threads {}",
                rng.u8(1..=3)
            ));
            std::thread::sleep(Duration::from_millis(rng.u64(..30 + kills)));
            match rng.choice(["INT", "TERM", "KILL", "KILL"]).unwrap() {
                "KILL" => child.kill().unwrap(),
                signal => send_signal(signal, child.id()),
            }
            let output = child.wait_with_output().unwrap();
            if output.status.success() {
                assert!(kills > 2, "{line} ends too soon to show anything");
                return String::from_utf8(output.stdout).unwrap();
            }
            assert!(matches!(output.status.code(), None | Some(3)), "{output:?}");
        }
        panic!("{line} makes no progress");
    }

    /// Asserts that the play in `json` has `score`, and that `replay` of its moves agrees.
    pub fn assert_replays(&self, game: &str, json: &str, score: &str) {
        let json: Value = serde_json::from_str(json).unwrap();
        let moves: Vec<_> =
            json["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        let boards = self.run(&format!("{game} replay input --after {}", moves.join("_"))).out;
        assert_eq!(json["answer"].to_string(), score.trim());
        assert!(boards.ends_with(&format!("final score {score}")), "{boards}");
    }
}

#[cfg(unix)]
#[test]
fn a_batch_that_is_killed_again_and_again_gives_the_known_counts() {
    for (seed, memo) in [(1, "--no-memo"), (2, "--memo")] {
        let dir = WorkDir::with(if seed == 1 { "8\n14\n6\n13\n" } else { "8\n13\n6\n12\n" });
        let counts = if seed == 1 { "92\n365596\n4\n73712\n" } else { "92\n73712\n4\n14200\n" };
        assert_eq!(dir.run_despite_kills(&format!("queens count {memo}"), seed), counts);
        let again = dir.run("queens count input --checkpoint file --nodes 0");
        assert_eq!((again.status, again.out.as_str()), (0, counts));
    }
}

#[cfg(unix)]
#[test]
fn a_search_that_is_killed_again_and_again_finds_the_best_play() {
    let dir = WorkDir::with(&hard_knapsack(25));
    dir.assert_replays(
        "knapsack",
        &dir.run_despite_kills("knapsack solve --no-memo --json", 3),
        &dir.run("knapsack input").out,
    );
    // The second of Korf's hundred.
    let dir = WorkDir::with("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6");
    let json: Value =
        serde_json::from_str(&dir.run_despite_kills("fifteen solve --blank-first --json", 4))
            .unwrap();
    assert!(json["answer"] == 55 && json["moves"].as_array().unwrap().len() == 55, "{json}");
}

#[test]
fn a_limit_holds_for_each_run() {
    let dir = WorkDir::with("9\n8\n");
    let runs =
        std::iter::repeat_with(|| dir.run("queens count input --checkpoint file --nodes 1000"));
    let stopped = runs.take_while(|outcome| outcome.status == 3).take(99).count();
    assert_eq!(
        (stopped, dir.run("queens count input --checkpoint file").out.as_str()),
        (8, "352\n92\n")
    );
}

#[test]
fn a_file_for_anything_else_is_refused_and_kept() {
    let dir = WorkDir::with("8");
    assert_eq!(dir.run("queens count input --checkpoint file --nodes 99").status, 3);
    dir.write("other", "9");
    let good = dir.read("file");
    for (line, text, cause) in [
        ("stairs count input", good.clone(), "another game: `queens`"),
        ("queens solve input", good.clone(), "another question: `count`"),
        ("queens count input --after 1", good.clone(), "not `count --after 1`"),
        ("queens count other", good.clone(), "another input"),
        ("queens count input", good[..good.len() / 2].into(), "cut short"),
        ("queens count input", good.replace("\"count\":", "\"count\":1"), "damaged"),
        ("queens count input", good.replace("\"version\":1", "\"version\":2"), "newer format 2"),
        ("queens count input", "8\n".into(), "no checkpoint"),
        ("queens count input", String::new(), "empty"),
    ] {
        dir.write("file", &text);
        let outcome = dir.run(&format!("{line} --checkpoint file"));
        assert!(
            outcome.status == 1 && outcome.out.is_empty() && outcome.err.contains(cause),
            "{line}: {outcome:?}"
        );
        assert_eq!(dir.read("file"), text);
    }
    assert!(
        dir.run("queens count input --checkpoint missing/file").err.contains("cannot be written")
    );
    for line in [
        "queens check --checkpoint x",
        "queens --checkpoint-every 1s",
        "queens --top 2 --checkpoint x",
        "fifteen --search astar --checkpoint x",
        "othello --checkpoint x",
    ] {
        assert_eq!(dir.run(line).status, 2, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_is_reported_and_the_last_one_stays() {
    let dir = WorkDir::with("9");
    assert_eq!(dir.run("queens count input --checkpoint file --nodes 99").status, 3);
    let (good, mut shell) = (dir.read("file"), Command::new("sh"));
    shell
        .current_dir(&dir.0)
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\""])
        .arg(&EXAMPLES["queens"]);
    let outcome = finish(spawn(shell, "queens count input --checkpoint file"));
    assert!(
        outcome.status == 1 && outcome.out == "352\n" && outcome.err.contains("cannot be written"),
        "{outcome:?}"
    );
    assert_eq!((dir.read("file"), dir.0.path().read_dir().unwrap().count()), (good, 2));
}

/// Users have such files, so these samples never change.
#[test]
fn files_of_format_1_still_resume() {
    for (line, input, sample, answers) in [
        ("queens count", "6\n9\n8\n", include_str!("format-1/queens.json"), "4\n352\n92\n"),
        (
            "knapsack solve --no-memo",
            &hard_knapsack(14),
            include_str!("format-1/knapsack.json"),
            "8400\n",
        ),
        ("fifteen solve", "8 6 7 2 5 4 3 0 1\n", include_str!("format-1/fifteen.json"), "31\n"),
    ] {
        let dir = WorkDir::with(input);
        dir.write("file", sample);
        let (resumed, uninterrupted) = (
            dir.run(&format!("{line} input --checkpoint file")),
            dir.run(&format!("{line} input")),
        );
        assert_eq!(
            (resumed.status, resumed.out.as_str(), uninterrupted.out.as_str()),
            (0, answers, answers),
            "{resumed:?}"
        );
    }
}
