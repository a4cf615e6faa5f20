//! The verbs other than `solve` and `count`.

use serde_json::Value;

use crate::{EXAMPLES, TANK, out, run};

#[test]
fn every_verb_works_on_every_game() {
    assert_eq!(EXAMPLES.len(), 12 + usize::from(cfg!(feature = "chess")));
    for game in EXAMPLES.keys().filter(|&game| game != "stairs") {
        let help = out(&format!("{game} --help"), "");
        let example = help.split("Example:").nth(1).unwrap().split("Exit status").next().unwrap();
        for (verb, sign) in [
            ("solve", "\n"),
            ("compare --nodes 999999", "memoizing"),
            ("check", "no fault found"),
            ("replay --steps", "move 1: "),
            ("tree --boards", "digraph"),
        ] {
            let printed = out(&format!("{game} {verb}"), example);
            assert!(
                printed.contains(sign) && !printed.contains('\x1b'),
                "{game} {verb}: {printed}"
            );
        }
        assert!(out(&format!("{game} play --nodes 9999"), "hint\nquit").contains("try "), "{game}");
    }
}

#[test]
fn compare_totals_many_instances() {
    let table = out("teen-shark compare", &format!("{TANK}\n{TANK}"));
    assert!(
        table.contains("2 of 2")
            && table.contains("memoizing saves nothing here: no position repeats"),
        "{table}"
    );
    let json: Value = serde_json::from_str(&out("queens compare --json", "6")).unwrap();
    assert!(
        json["agree"] == true
            && json["rows"][1]["search"] == "count + table"
            && json["rows"][1]["answer"] == 4
    );
}

#[test]
fn compare_stops_a_long_row_and_says_so() {
    let sack = format!("40 20\n{}", "1 1\n".repeat(40));
    let table = out("knapsack compare --search dfs --no-bound --nodes 10000", &sack);
    assert!(
        table.contains("stopped by the node limit")
            && table.contains("finishes only with the table"),
        "{table}"
    );
    assert_eq!(run("queens compare --nodes 5", "8").status, 3);
}

#[test]
fn compare_runs_astar_on_a_puzzle_with_cycles() {
    let json: Value =
        serde_json::from_str(&out("stairs compare --roundabout --json", "9")).unwrap();
    let last = json["rows"].as_array().unwrap().last().unwrap();
    assert!(last["search"] == "astar" && last["answer"] == 2 && json["agree"] == true, "{json}");
    // A ring of two cells starts at its goal, and so has no cycle.
    let table = out("stairs compare --roundabout", "2\n9\n10");
    let astar = table.lines().find(|line| line.starts_with("astar")).unwrap();
    assert!(astar.contains("2 of 2") && !table.contains("try `AStar`"), "{table}");
    let outcome = run("stairs compare --roundabout --search dfs --no-bound", "9");
    assert!(outcome.status == 3 && outcome.out.contains("try `AStar`"), "{outcome:?}");
}

#[test]
fn check_tests_restore_from_key() {
    assert!(out("stairs check --roundabout --nodes 999", "9").contains("no fault found"));
    let outcome = run("stairs check --roundabout --nodes 999", "20");
    assert!(outcome.status == 1 && outcome.err.contains("`restore_from_key`"), "{outcome:?}");
}

#[test]
fn replay_shows_the_running_score() {
    let boards = out("teen-shark replay", TANK);
    assert!(
        boards.contains("move 2: 15  (+15, score 22)") && boards.ends_with("final score 33\n"),
        "{boards}"
    );
    let boards = out("teen-shark replay --steps --after 7", TANK);
    assert!(boards.contains("fish 16 moves") && !boards.contains("move 2"), "{boards}");
}

#[test]
fn a_puzzle_can_be_played_and_taken_back() {
    let talk = out("teen-shark play", "7\n99\n8\nundo\n15\n11\n");
    for part in [
        "`99` is not legal here; the moves are: 12 15 8",
        "final score 33",
        "the best score is 33: 7 15 11",
    ] {
        assert!(talk.contains(part), "{talk}");
    }
}

#[test]
fn a_person_may_take_either_side_and_make_a_losing_move() {
    let talk = out("connect-four play --depth 4 --after 1_2_1_2_1", "7\n");
    assert!(talk.contains("the search plays 1") && talk.ends_with("you lose\n"), "{talk}");
    let talk = out("connect-four play --depth 2 --side second", "quit\n");
    assert!(talk.contains("the search plays 4"), "{talk}");
}

#[test]
fn perft_counts_from_the_opening_or_from_each_instance() {
    let outcome = run("othello perft --depth 4 --stats", "");
    assert!(outcome.out == "244\n" && outcome.err.starts_with("d3: 61\n"), "{outcome:?}");
    assert_eq!(out("othello perft --depth 3 --after d3", ""), "61\n");
    assert_eq!(out("queens perft --depth 1", "4\n5\n"), "4\n5\n");
    assert_eq!(
        (run("othello perft", "").status, run("othello perft --depth 9 --nodes 50", "").status),
        (2, 3)
    );
}

#[test]
fn each_move_lists_every_legal_move_best_first() {
    assert_eq!(out("connect-four --each-move", "1212121\n"), "\n", "that game is over");
    let listing = out("connect-four --each-move", "444433335217\n");
    let rows: Vec<(i32, &str)> = listing
        .lines()
        .filter_map(|row| row.split_once('\t'))
        .map(|(value, line)| (value.parse().unwrap(), &line[..1]))
        .collect();
    assert!(rows.len() == 7 && rows.is_sorted_by_key(|row| -row.0), "{listing}");
    for (value, column) in rows {
        assert_eq!(
            out("connect-four", &format!("444433335217{column}\n")),
            format!("{}\n", -value)
        );
    }
}
