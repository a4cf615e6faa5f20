//! `--search retrograde`, on a game that repeats.

use serde_json::{Value, json};

use crate::{out, run};

const RETROGRADE: &str = "--standoff --search retrograde";

#[test]
fn it_gives_the_value_and_a_line_that_stops_where_it_repeats() {
    assert_eq!(out(&format!("stairs {RETROGRADE}"), "0\n2\n3\n5\n"), "-1\n1\n0\n0\n");
    let text = out(&format!("stairs {RETROGRADE} --json --stats --after 2"), "5");
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&report["moves"], &report["proven"]), (&json!(["2", "0", "0"]), &json!(true)));
}

#[test]
fn stats_count_the_endings_of_a_whole_table() {
    let counts = "\n10 positions: 4 wins, 2 losses and 4 draws for the mover\n";
    let ran = run(&format!("stairs {RETROGRADE} --stats"), "5");
    assert!(ran.out == "0\n" && ran.err.ends_with(counts), "{ran:?}");
    let ran = run(&format!("stairs {RETROGRADE} --stats --nodes 3"), "5");
    assert_eq!((ran.status, ran.out.as_str()), (3, "unknown\n"));
    assert!(!ran.err.contains("positions"), "{ran:?}");
}

#[test]
fn play_holds_the_draw_punishes_a_mistake_and_analyses_once() {
    let ran = run(&format!("stairs play {RETROGRADE}"), "2\nhint\n0\n1\n");
    let replies: Vec<_> =
        ran.out.split("the search plays ").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(replies, ["0", "0", "2"], "{ran:?}");
    assert!(ran.out.contains("try 0") && ran.out.ends_with("you lose\n"), "{ran:?}");
    assert_eq!(ran.err, "analysing\n");
}

#[test]
fn play_says_that_a_limit_left_it_without_a_table() {
    let ran = run(&format!("stairs play {RETROGRADE} --nodes 1"), "1\n");
    assert!(ran.status == 3 && ran.err.contains("the node limit"), "{ran:?}");
}

#[test]
fn compare_runs_it_only_on_request_and_tree_refuses_it() {
    assert!(!out("stairs compare --standoff", "2").contains("retrograde"));
    let rows = out("stairs compare --standoff --search alpha-beta,retrograde", "2");
    assert!(rows.contains("retrograde"), "{rows}");
    let ran = run(&format!("stairs tree {RETROGRADE}"), "2");
    assert!(ran.status == 2 && ran.err.contains("cannot draw retrograde"), "{ran:?}");
}

#[test]
fn it_agrees_with_alpha_beta_on_connect_four() {
    let positions = "2252576253462244111563365343671351441\n7422341735647741166133573473242566\n";
    assert_eq!(out("connect-four --search retrograde", positions), out("connect-four", positions));
}
