//! `--after` against solving the position that its moves reach.

use serde_json::Value;

use crate::{TANK, out};

fn answer(line: &str, input: &str) -> i64 {
    let json: Value = serde_json::from_str(&out(&format!("{line} --json"), input)).unwrap();
    json["answer"].as_i64().unwrap()
}

#[test]
fn fifteen_may_take_the_last_move_back() {
    for search in ["ida", "astar", "beam"] {
        let after = answer(&format!("fifteen --search {search} --after 5"), "1 2 3 4 5 6 7 0 8");
        assert_eq!(after, 1 + answer("fifteen", "1 2 3 4 0 6 7 5 8"), "{search}");
    }
    let board = std::env::temp_dir().join(format!("gametree-hint-{}", std::process::id()));
    std::fs::write(&board, "1 2 3 4 5 6 7 0 8").unwrap();
    let talk = out(&format!("fifteen play {}", board.display()), "5\nhint\nquit");
    std::fs::remove_file(board).unwrap();
    assert!(talk.contains("try 5"), "{talk}");
}

#[test]
fn play_takes_a_move_with_spaces_in_it() {
    let talk = |mv| out("knapsack play", &format!("{mv}\nquit"));
    assert_eq!(talk("skip 4"), talk("skip4"));
}

#[test]
fn knapsack_goes_on_with_the_other_items() {
    let rest = answer("knapsack", "2 6\n10 5\n30 6");
    assert_eq!(answer("knapsack --after skip4_take2", "4 10\n10 5\n40 4\n30 6\n50 3"), 40 + rest);
}

#[test]
fn connect_four_takes_moves_that_a_search_would_not_try() {
    for column in 1..=7 {
        let start = "44443333521666";
        if !"34".contains(&column.to_string()) {
            let reached = answer("connect-four", &format!("{start}{column}"));
            assert_eq!(
                answer(&format!("connect-four --after {column}"), start),
                -reached,
                "{column}"
            );
        }
    }
}

#[test]
fn peg_solitaire_counts_from_a_board_that_has_lost_its_symmetry() {
    let reached = answer("peg-solitaire count", "oooo\n..oo\noooo\noooo");
    assert_eq!(answer("peg-solitaire count --after a2-c2", "oooo\noo.o\noooo\noooo"), reached);
}

#[test]
fn sudoku_takes_any_cell() {
    let grid =
        format!("{}{}", "123456789456789123789123456214365897365897214897214365", ".".repeat(27));
    let reached = format!("{}8", &grid[..80]);
    assert_eq!(answer("sudoku count --after r9c9=8", &grid), answer("sudoku count", &reached));
}

#[test]
fn othello_takes_a_transcript_without_its_forced_passes() {
    // O cannot move at first, and cannot move after c1 either.
    let board = format!("XO------{}XO------ O", "-".repeat(48));
    let spelled_out = out("othello --json --after pass_c1_pass_c8", &board);
    assert!(spelled_out.contains(r#""moves":["pass","c1","pass","c8"]"#), "{spelled_out}");
    for moves in ["c1c8", "C1_C8", "c1,c8", "1.c1_2.c8", "c1_pass_c8"] {
        let json = out(&format!("othello --json --after {moves}"), &board);
        assert_eq!(json.split("stats").next(), spelled_out.split("stats").next(), "{moves}");
    }
    for (moves, cause) in [("c1d8", "`d8` is not legal"), ("c1x", "`x` is not legal")] {
        let ran = crate::run(&format!("othello --after {moves}"), &board);
        assert!(ran.status == 1 && ran.err.contains(cause), "{ran:?}");
    }
}

/// The answers after each first move must add up to the answer for the whole game.
#[test]
fn queens_and_teen_shark_are_the_sum_of_their_branches() {
    let branches = (1..=7).map(|column| answer(&format!("queens count --after {column}"), "7"));
    assert_eq!(branches.sum::<i64>(), 40);
    let branches = [12, 15, 8].map(|fish| answer(&format!("teen-shark --after 7_{fish}"), TANK));
    assert_eq!(branches.iter().max(), Some(&33));
}
