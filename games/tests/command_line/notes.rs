//! An answer that rests on one reading of ambiguous input comes with a note that names the reading.

use crate::run;

fn assert_notes(line: &str, input: &str, answer: &str, note: &str) {
    let ran = run(line, input);
    assert_eq!((ran.status, ran.out.trim()), (0, answer), "{ran:?}");
    assert!(ran.err.contains(note), "{ran:?}");
}

#[test]
fn fifteen_names_the_goal_that_a_board_cannot_reach() {
    let goal =
        ":1: note: no moves reach the goal, which has the tiles in order, row by row, and the";
    assert_notes(
        "fifteen",
        "2 1 3 4 5 6 7 8 0",
        "none",
        &format!("{goal} blank last; for any other goal, give --goal\n"),
    );
    assert_notes(
        "fifteen --blank-first",
        "0 2 1 3 4 5 6 7 8",
        "none",
        &format!("{goal} blank first; for any other goal, give --goal\n"),
    );
    assert_notes("fifteen", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "none", "give --blank-first");
    assert_notes("fifteen", "1 0 3 8 2 4 7 6 5", "none", "spiral goal, so try --goal spiral");
    assert_eq!(run("fifteen", "1 2 3 4 5 6 7 0 8").err, "");
}

#[test]
fn fifteen_takes_any_goal_that_fits_the_board() {
    for goal in ["spiral", "1,2,3,8,0,4,7,6,5", "1,2,3/8,x,4/7,6,5"] {
        let ran = run(&format!("fifteen --goal {goal}"), "2 8 3\n1 6 4\n7 0 5");
        assert_eq!((ran.out.as_str(), ran.err.as_str()), ("5\n", ""), "{goal}");
    }
    let spirals = "1 2\n0 3\n\n1 2\n0 3\n5 4\n\n1 2 3 4\n10 11 0 5\n9 8 7 6\n\n\
        1 2 3 4 5 16 17 18 19 6 15 24 0 20 7 14 23 22 21 8 13 12 11 10 9";
    assert_eq!(run("fifteen --goal spiral", spirals).out, "0\n0\n0\n0\n");
    assert_notes("fifteen --goal spiral", "1 2 3 4 5 6 7 8 0", "none", "that --goal gives");
    for goal in ["1,2,3,0", "1,2/3,4/5,0", "1,2,3,4,5,5", "snake", "spiral --blank-first"] {
        let ran = run(&format!("fifteen --goal {goal}"), "1 2 3\n4 5 0");
        assert!(ran.status == 1 && ran.err.contains(":1: --goal"), "{ran:?}");
    }
}

#[test]
fn fifteen_notes_a_board_that_goes_on_after_a_gap() {
    assert_notes(
        "fifteen",
        "1 2 3\n4 5 0\n\n7 8 6",
        "1",
        ":4: note: this row is taken to continue",
    );
}

#[test]
fn fifteen_notes_a_solvable_board_near_the_spiral() {
    let ran = run("fifteen --nodes 1", "1 2 3 4\n12 13 14 5\n11 15 0 6\n10 9 8 7");
    assert!(ran.err.contains("note: the goal has") && ran.err.contains("spiral goal"), "{ran:?}");
}

#[test]
fn knapsack_names_the_columns_if_the_capacity_is_last() {
    let text = "2\n1 7 3\n2 2 4\n4";
    assert_notes("knapsack", text, "7", "`number value weight`");
    assert_notes("knapsack --weight-first", text, "4", "capacity is read from the line after");
}

#[test]
fn samegame_notes_a_first_row_that_may_be_a_title() {
    assert_notes("samegame", "ONE\nRRR\nRRR", "13", "if it is a title");
}

#[test]
fn othello_notes_a_line_that_may_continue_a_game() {
    let ran = run("othello perft --depth 0", "f5d6c3\nd3");
    assert!(
        ran.out.lines().count() == 2
            && ran.err.contains(":2: note: this line is read as a new game"),
        "{ran:?}"
    );
}
