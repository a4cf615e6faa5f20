//! The formats in which Othello players keep their games.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{GameState, Player, TwoPlayer};
use gametree_games::othello::{Othello, PASS};

use crate::readers::{assert_refuses, read_all};

const OPENING: &str = "-------- -------- -------- ---O*--- ---*O--- -------- -------- --------";

/// The position after a random game, and each move's player and name. A pass is never last.
fn random_game(seed: u64, length: usize) -> (Othello, Vec<(Player, String)>) {
    let (mut game, mut rng, mut moves) = (Othello::new(), Rng::with_seed(seed), Vec::new());
    while let Some(mv) = rng.choice(game.moves().to_vec()) {
        moves.push((game.turn(), game.move_name(mv)));
        game.apply(mv);
        if moves.len() >= length && mv != PASS {
            break;
        }
    }
    (game, moves)
}

fn record(moves: &str) -> String {
    format!("(;GM[Othello]PB[anna]PW[ben]TY[8]RE[+2.000]BO[8 {OPENING} *]{moves};)")
}

#[test]
fn transcripts_and_records_give_the_position_after_their_moves() {
    let mut passes = 0;
    for seed in 0..40 {
        let (game, moves) = random_game(seed, 30 + seed as usize);
        let names: Vec<_> = moves.iter().map(|(_, name)| name.as_str()).collect();
        let cells: Vec<_> = names.iter().copied().filter(|&name| name != "pass").collect();
        passes += names.len() - cells.len();
        let numbered =
            (1..).zip(cells.chunks(2)).map(|(n, pair)| format!("{n}. {} ", pair.join(" ")));
        let properties = moves.iter().map(|(player, name)| {
            let colour = if *player == Player::First { 'B' } else { 'W' };
            format!("{colour}[{}/-1.50/0.01]", name.replace("pass", "PA"))
        });
        let properties: Vec<_> = properties.collect();
        let without_passes = properties.iter().filter(|property| !property.contains("PA"));
        let texts = [
            cells.concat(),
            cells.concat().to_uppercase(),
            cells.concat() + " 33-31",
            cells.concat() + "; d3 is best",
            cells.join(";"),
            names.join(" "),
            names.concat().replace("pass", "--"),
            numbered.collect(),
            cells.chunks(20).map(<[_]>::concat).collect::<Vec<_>>().join("\n"),
            record(&properties.concat()),
            format!("1 {}", record(&properties.join("\n"))),
            record(&without_passes.cloned().collect::<String>()),
        ];
        for text in texts {
            assert_eq!(Othello::parse(&text), Ok(game), "{text}");
        }
    }
    assert!(passes > 0);
}

#[test]
fn each_line_that_can_start_a_game_is_a_game() {
    let games = read_all::<Othello>("f5d6c3 Tiger\nf5f6 Diagonal".as_bytes()).unwrap();
    assert_eq!(games, ["f5d6c3", "f5f6"].map(|moves| Othello::parse(moves).unwrap()));
}

#[test]
fn boards_may_have_labels_comments_and_a_side_by_name() {
    let cells = OPENING.replace(' ', "");
    let row = |(number, row): (u8, &str)| format!("{number} {} {number}\n", row.replace("", " "));
    let rows: String = (1..).zip(OPENING.split(' ')).map(row).collect();
    let letters = "   A B C D E F G H";
    let names: String =
        (1..=8).flat_map(|row| ('a'..='h').map(move |c| format!("{c}{row},"))).collect();
    for text in [
        format!("[8 {OPENING} *]"),
        format!("{letters}\n{rows}{letters}\n\n* to move"),
        format!("%\n% 60 empty\n{cells} X % 0\n%"),
        format!("{cells} Black"),
        format!("{cells};BLACK"),
        format!("{cells}\nblack to move"),
        format!("White wins\n{cells} X White"),
        format!("F5 D6 openings\n{cells} X"),
        format!("{names}side\n{cells} X"),
    ] {
        assert_eq!(Othello::parse(&text), Ok(Othello::new()), "{text}");
    }
    assert_eq!(Othello::parse(&format!("{cells} White")).unwrap().turn(), Player::Second);
}

#[test]
fn a_damaged_game_is_refused_and_not_skipped_as_a_title() {
    let then_another = |text: &str| format!("{text}\nf5d6");
    for (text, message) in [
        ("f5d6a1".into(), "1: move 3, a1, is not legal; the moves are: c3 c4 c5 c6 c7"),
        ("f5 d6 pass c3".into(), "1: move 3, pass, is not legal"),
        ("f5d6cc3".into(), "1: \"cc3\" is not a move"),
        ("f5 d6 i3 d3".into(), "1: \"i3\" is not a move"),
        ("f5d6\nc3a1".into(), "2: move 4, a1, is not legal"),
        ("e6f4e3f6g5d6e7f5c5a1".into(), "1: a1 comes after the end of the game"),
        (record("B[a1]"), "1: move 1, a1, is not legal"),
        (record("B[f5]B[d6]"), "1: the move d6 is out of turn"),
        (record("B[f9]"), "1: \"f9\" is not a move"),
        (record("b[f5]"), "1: a value in brackets has no name"),
        (record("").replace("Othello", "Chess"), "1: `GM` names another game"),
        (record("").replace("TY[8]", "TY[8a]"), "1: `TY` says that the fewest discs win"),
        (record("").replace("BO[8", "BO[10"), "1: `BO` is not a board of 8x8"),
        (record("").replace(";)", ""), "2: the input ends here; add `;)`"),
        (record("").repeat(2), "1: a second record starts"),
    ] {
        assert_refuses::<Othello>(&[(&then_another(&text), message)]);
    }
}
