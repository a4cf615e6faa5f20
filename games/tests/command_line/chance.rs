//! Games with chance, and the Monte Carlo searches.

use serde_json::Value;

use crate::{out, run};

#[test]
fn a_value_has_six_decimals_and_json_has_them_all() {
    assert_eq!(out("pig", "2\n10\n"), "0.857143\n0.709424\n");
    let json: Value = serde_json::from_str(&out("pig --json", "2")).unwrap();
    assert!((json["answer"].as_f64().unwrap() - 6.0 / 7.0).abs() < 1e-9, "{json}");
    assert!(json["proven"] == true && json["moves"][0] == "roll", "{json}");
}

#[test]
fn after_takes_outcomes_and_counts_rewards() {
    assert_eq!(out("pig --after roll_1", "2"), "0.142857\n");
    assert_eq!(out("twenty48 --after left_r1c2=2", "8 8\n4 32"), "16.000000\n");
    assert!(run("pig --after roll_7", "2").err.contains("1 2 3 4 5 6"));
}

#[test]
fn an_estimate_is_not_proven_and_its_seed_repeats_it() {
    let board = "01210\n12021\n00112\n21200\n11022";
    for (line, input) in [
        ("pig --search mcts", "20"),
        ("samegame --search nrpa", board),
        ("connect-four --search mcts", "44"),
    ] {
        let json = |seed: u8| {
            let outcome = run(&format!("{line} --simulations 30 --json --seed {seed}"), input);
            let json: Value = serde_json::from_str(&outcome.out).unwrap();
            assert!(
                outcome.status == 3
                    && json["proven"] == false
                    && json["stats"]["simulations"] == 30,
                "{outcome:?}"
            );
            ["answer", "moves"].map(|field| json[field].to_string()).join(" ")
                + &json["stats"]["nodes"].to_string()
        };
        assert!(json(1) == json(1) && json(1) != json(2), "{line}");
    }
    assert_eq!(run("connect-four --simulations 9", "44").status, 2);
}

#[test]
fn mcts_proves_an_endgame_of_a_two_player_game() {
    let position = "2252576253462244111563365343671351441";
    assert_eq!(out("connect-four --search mcts", position), out("connect-four", position));
}

#[test]
fn a_game_of_chance_can_be_played_and_taken_back() {
    let talk = out("twenty48 play --seed 1 --depth 1", "l\nundo\nup\nquit\n");
    assert_eq!(talk.matches("chance gives").count(), 4, "{talk}");
    let talk = out("pig play --seed 1 --depth 2", &"roll\n".repeat(999));
    assert!(talk.contains("the search plays hold") && talk.ends_with("you lose\n"), "{talk}");
}

#[test]
fn a_tree_shows_the_odds() {
    assert!(out("twenty48 tree", "2 0\n0 4").contains("=2 (9/20)"));
}

#[test]
fn empty_cells_beside_a_board_get_a_note() {
    assert!(run("twenty48", "2,4,,\n4,8,,\n,,,\n,,,").err.contains(":1: note: empty cells"));
}

#[test]
fn a_replay_ends_even_if_the_moves_of_the_search_never_end_the_game() {
    let outcome = run("pig replay --nodes 1", "999");
    assert!(
        outcome.status == 3 && outcome.out.ends_with("\nthe game goes on\n"),
        "{}",
        outcome.err
    );
    assert!(outcome.err.contains("has not ended after 300000 moves"), "{}", outcome.err);
}
