//! Othello's rules and its reader.

use gametree::cli::Playable;
use gametree::{AlphaBeta, GameState, Search, TwoPlayer, perft};
use gametree_games::othello::{Othello, PASS};

const OPENING: &str = "---------------------------OX------XO---------------------------";

#[test]
fn perft_gives_the_published_counts() {
    let counts: Vec<_> = (0..=9).map(|depth| perft(&mut Othello::new(), depth)).collect();
    assert_eq!(counts, [1, 4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288]);
}

#[test]
fn a_player_passes_and_the_winner_gets_the_empty_cells() {
    let mut game = Othello::parse(&format!("XO{} O", "-".repeat(62))).unwrap();
    assert_eq!((game.moves().to_vec(), game.result()), (vec![PASS], None));
    let verdict = AlphaBeta::new().search(&mut game).unwrap().proven().unwrap();
    assert_eq!(
        (verdict.value, game.answer(64, &[]), verdict.moves),
        (64, Some("-64".into()), vec![PASS, 2])
    );
}

#[test]
fn a_position_may_be_spelled_in_several_ways() {
    let rows: Vec<_> = (0..8).map(|row| &OPENING[8 * row..][..8]).collect();
    let spellings = [
        format!("{OPENING} X; D3:+0; C4:+0;"),
        format!("{OPENING} X; B to play"),
        format!("{OPENING};X"),
        format!("{OPENING}X"),
        format!("{}\nX", rows.join("\n")),
        format!("{} X", rows.join("\n")),
        format!("{} X", rows.join(" ")),
        format!("{OPENING} X").replace('X', "b").replace('O', "w").replace('-', "."),
    ];
    for text in spellings {
        assert_eq!(Othello::parse(&text), Ok(Othello::new()), "{text}");
    }
}

#[test]
fn a_damaged_position_is_refused_with_the_cause() {
    let damaged = [
        (format!("{} X", &OPENING[1..]), "64 sign(s)"),
        (format!("{OPENING}X X"), "66 sign(s)"),
        (format!("{OPENING} ; W won"), "X or O to move"),
        ("--------\n".repeat(7) + "--------X", "9 sign(s)"),
        (format!("{OPENING} -"), "X or O"),
        (OPENING.to_owned(), "X or O to move"),
        (format!("{} X", OPENING.replace('O', "0")), "sign 28, '0'"),
        (format!("{OPENING} X; {OPENING} O"), "130 sign(s)"),
    ];
    for (text, cause) in damaged {
        let message = Othello::parse(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
