//! The verb `play`: its commands, and how a game ends.

use crate::out;

#[test]
fn help_lists_the_commands() {
    let talk = out("connect-four play --depth 1", "help\nquit\n");
    assert!(["  hint ", "  undo ", "  quit "].iter().all(|line| talk.contains(line)), "{talk}");
}

#[test]
fn a_hint_has_the_value_and_the_line() {
    let talk = out("teen-shark play", "7\nhint\nquit\n");
    assert!(talk.contains("try 15\nfinal score 33 (proven): 15 11\n"), "{talk}");
    let talk = out("connect-four play --depth 4 --after 7_1_2_1_2_1_3", "hint\n1\n");
    assert!(talk.contains("try 1\nvalue 18 for you (proven): 1\n"), "{talk}");
    assert!(talk.ends_with("you win\n") && !talk.contains("final value"), "{talk}");
}

#[test]
fn the_engine_follows_a_move_that_is_taken_back() {
    let talk = out("connect-four play --depth 4 --after 1_2_1_2_7_2", "2\nundo\n7\n");
    assert!(talk.contains("the search plays 2") && talk.ends_with("you lose\n"), "{talk}");
}

#[cfg(feature = "chess")]
mod chess {
    use crate::{out, run};

    fn play(fen: &str, options: &str, typed: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("position");
        std::fs::write(&file, fen).unwrap();
        out(&format!("chess play {} {options}", file.display()), typed)
    }

    #[test]
    fn the_third_occurrence_draws_and_the_moves_of_after_count() {
        let command = "chess play --depth 1 --after Nf3_Nf6_Ng1_Ng8_Nf3_Nf6_Ng1";
        let talk = out(command, "f6g8\n");
        assert!(talk.ends_with("this position has occurred three times\na draw\n"), "{talk}");
        let talk = out("chess play --depth 1 --after Nf3_Nf6_Ng1", "f6g8\nquit\n");
        assert!(talk.ends_with("the game goes on\n"), "{talk}");
    }

    #[test]
    fn a_losing_engine_repeats_a_position_of_after() {
        let after = "--depth 3 --side second --after Kh1_Qb7_Kg1_Qa7_Kh1_Qb7";
        let talk = play("k7/q7/8/8/8/8/5PPP/6K1 w", after, "quit\n");
        assert!(talk.contains("the search plays h1g1"), "{talk}");
    }

    #[test]
    fn fifty_moves_draw_unless_the_last_one_mates() {
        let fen = "k7/8/1K6/8/8/8/8/7R w - - 99 80";
        assert!(play(fen, "--depth 1", "h1h2\n").ends_with("a draw\n"));
        assert!(play(fen, "--depth 1", "h1h8\n").ends_with("you win\n"));
    }

    #[test]
    fn solve_ends_without_a_limit() {
        assert_eq!(out("chess", "k7/8/1K6/8/8/8/8/7R w"), "mate 1 pv h1h8\n");
        let outcome = run("chess", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
        assert!(outcome.status == 3 && outcome.out.starts_with("cp "), "{outcome:?}");
    }
}
