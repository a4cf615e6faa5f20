//! `solve` and `count`, their options and their exit statuses.

use serde_json::{Value, json};

use crate::{TANK, out, run};

#[test]
fn solve_is_the_default_and_prints_a_bare_answer() {
    for line in [
        "teen-shark",
        "teen-shark solve -",
        "teen-shark --memo --no-bound",
        "teen-shark --search beam --threads 2",
    ] {
        let outcome = run(line, TANK);
        assert_eq!(
            (outcome.status, outcome.out.as_str(), outcome.err.as_str()),
            (0, "33\n", ""),
            "{line}"
        );
    }
    assert_eq!(out("teen-shark boards/sample-1.txt", ""), "33\n");
    assert_eq!(out("queens", "3\n4"), "none\n2 4 1 3\n");
    assert_eq!(out("queens count", "3\n8"), "0\n92\n");
    assert_eq!(out("connect-four", "121212\n1212127"), "18\n18\n");
}

#[test]
fn json_has_the_line_and_the_statistics() {
    let line: Value = serde_json::from_str(&out("teen-shark --json", TANK)).unwrap();
    assert_eq!(
        (&line["answer"], &line["moves"], &line["proven"]),
        (&json!(33), &json!(["7", "15", "11"]), &json!(true))
    );
    assert!(
        ["nodes", "seconds", "table_hits", "table_bytes"]
            .iter()
            .all(|name| line["stats"][name].is_number())
    );
    assert!(out("queens --json", "3").starts_with(r#"{"answer":null,"moves":[],"proven":true"#));
    assert!(run("teen-shark --stats", TANK).err.starts_with("6 nodes in "));
}

#[test]
fn after_fixes_the_first_moves_and_counts_their_score() {
    assert_eq!(out("teen-shark --after 7_15", TANK), "33\n");
    assert_eq!(out("queens count --after 1", "8"), "4\n");
    assert_eq!(out("connect-four --after 7", "121212"), "-18\n");
    let outcome = run("teen-shark --after 7_3", TANK);
    assert_eq!(
        (outcome.status, outcome.err.as_str()),
        (1, "<stdin>:1: move 2 of --after: `3` is not legal here; the moves are: 12 15 8\n")
    );
}

#[test]
fn a_limit_gives_the_best_so_far_and_status_3() {
    for (line, input, answer) in [
        ("teen-shark --nodes 1", TANK, "unknown\n"),
        ("queens count --nodes 0", "8\n9", "0\n0\n"),
        ("queens count --time 0ms", "30", "0\n"),
        ("connect-four --depth 1", "-", "0\n"),
        (
            "fifteen --search astar --memory 1KiB",
            "0 15 14 13 12 11 10 9 8 7 6 5 4 3 1 2\n0 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1",
            "none\nunknown\n",
        ),
    ] {
        let outcome = run(line, input);
        assert_eq!((outcome.status, outcome.out.as_str()), (3, answer), "{line}");
        assert!(outcome.err.contains("not proven: stopped by the"), "{outcome:?}");
    }
}

#[test]
fn bad_usage_is_status_2() {
    for line in [
        "teen-shark --fast",
        "teen-shark --search ida",
        "teen-shark --search dfs,beam",
        "teen-shark --depth 3",
        "teen-shark --time soon",
        "teen-shark --memory lots",
        "teen-shark --steps",
        "teen-shark slove board.txt",
        "fifteen count",
        "fifteen --no-bound",
        "knapsack --search astar --no-memo",
    ] {
        let outcome = run(line, TANK);
        assert_eq!((outcome.status, outcome.out.as_str()), (2, ""), "{line}");
    }
}

#[test]
fn bad_input_is_status_1_and_keeps_earlier_answers() {
    for threads in [1, 2] {
        let outcome = run(&format!("queens count --threads {threads}"), "4\n5\n99\n6");
        assert_eq!((outcome.status, outcome.out.as_str()), (1, "2\n10\n"));
        assert!(outcome.err.starts_with("<stdin>:3: `99` is not a board size"));
    }
    let outcome = run("teen-shark missing.txt", "");
    assert!(outcome.status == 1 && outcome.err.starts_with("missing.txt: "));
}

#[test]
fn a_title_is_skipped_with_a_note() {
    let outcome = run("teen-shark", &format!("Sample 1\n{TANK}"));
    assert_eq!(
        (outcome.out.as_str(), outcome.err.as_str()),
        ("33\n", "<stdin>:1: note: skipped the title `Sample 1`\n")
    );
}

#[test]
fn a_blank_line_starts_a_new_picture_with_a_note() {
    let outcome = run("peg-solitaire count", "oo.\n...\n\n.o.\n...\n\no.o\n...");
    assert_eq!(
        (outcome.out.as_str(), outcome.err.as_str()),
        ("1\n1\n0\n", "<stdin>:4: note: after the blank line, a new picture starts here\n")
    );
}

#[test]
fn help_shows_the_format_and_an_example() {
    let help = out("teen-shark --help", "");
    assert!(
        help.contains("number direction")
            && help.contains("7 6 2 3 15 6 9 8")
            && !help.contains("--each-move")
    );
}

#[test]
fn what_could_mean_two_things_gets_a_note() {
    for (line, input, answer, note) in [
        ("knapsack", "3 9\n4 50\n5 60\n6 70", "0\n", "--weight-first"),
        ("knapsack", "weight,value,label\n2 10\n1 9\n2 1", "3\n", "--weight-first"),
        ("fifteen", "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15", "none\n", "--blank-first"),
        ("peg-solitaire count", "**.", "0\n", "each `*`"),
        ("connect-four --nodes 0", "44 33 55", "0\n", "together"),
        ("connect-four --nodes 0", ",3", "0\n", "first cell is empty"),
        ("queens count --memory 256", "4", "2\n", "256MiB"),
        ("queens count --no-bound", "4", "2\n", "--no-bound does nothing"),
    ] {
        let outcome = run(line, input);
        assert!(
            outcome.out == answer && outcome.err.contains("note: ") && outcome.err.contains(note),
            "{outcome:?}"
        );
    }
    assert!(run("queens tree --threads 2", "4").err.contains("--threads does nothing"));
    assert_eq!(out("knapsack --weight-first", "3 9\n4 50\n5 60\n6 70"), "110\n");
    assert_eq!(
        out("fifteen --blank-first", "1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15\n3 1 2 0 4 5 6 7 8"),
        "2\n1\n"
    );
}

#[test]
fn top_lists_the_best_plays_with_their_moves() {
    let sack = "2 10\n5 4\n3 4\n";
    let lines = out("knapsack --top 3", sack);
    let scores: Vec<_> = lines.lines().map(|line| line.split('\t').next().unwrap()).collect();
    assert_eq!(scores, ["8", "5", "3", ""]);
    let second = lines.lines().nth(1).unwrap().split('\t').nth(1).unwrap().replace(' ', "_");
    assert_eq!(out(&format!("knapsack --after {second}"), sack), "5\n");

    let first = second.split('_').next().unwrap();
    let json = out(&format!("knapsack --top 9 --no-memo --json --after {first}"), sack);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["answer"], &json["lines"][1]["answer"]), (&8.into(), &5.into()));
    assert_eq!(
        (json["lines"].as_array().unwrap().len(), &json["lines"][1]["moves"][0]),
        (2, &first.into())
    );

    for refused in ["--top 0", "count --top 2", "--top 2 --search beam", "--dominance"] {
        assert_eq!(run(&format!("knapsack {refused}"), sack).status, 2, "{refused}");
    }
    assert_eq!(out("knapsack --search astar --dominance", sack), "8\n");
    assert!(out("knapsack check", sack).contains("Dominance"));
}
