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
    assert_notes("fifteen", "2 1 3 4 5 6 7 8 0", "none", &format!("{goal} blank last\n"));
    assert_notes(
        "fifteen --blank-first",
        "0 2 1 3 4 5 6 7 8",
        "none",
        &format!("{goal} blank first\n"),
    );
    assert_notes("fifteen", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "none", "give --blank-first");
    assert_notes("fifteen", "1 0 3 8 2 4 7 6 5", "none", "spiral goal");
    assert_eq!(run("fifteen", "1 2 3 4 5 6 7 0 8").err, "");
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
