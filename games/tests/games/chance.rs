//! Pig and 2048.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{Expectimax, GameState, GeneralGame, Search, Turn};
use gametree_games::pig::Pig;
use gametree_games::twenty48::{Move, Side, Twenty48};

#[test]
fn pig_has_the_known_chances() {
    // To 2, whoever first rolls no 1 wins.
    for (goal, chance, tolerance) in
        [(2, 6.0 / 7.0, 1e-9), (10, 0.709_424, 1e-6), (20, 0.615_559, 1e-6)]
    {
        let report = Expectimax::new().memoized().cycles(1e-9).search(&mut Pig::new(goal));
        let value = report.unwrap().proven().unwrap().value.0;
        assert!((value - chance).abs() < tolerance, "{goal}: {value}");
    }
}

#[test]
fn small_boards_of_2048_have_the_known_scores() {
    for (board, score) in
        [("0 0\n0 0", 66.964_149), ("0 0 0\n0 0 0", 480.258_272), ("0 0\n0 0\n0 0", 480.258_272)]
    {
        let report = Expectimax::new().memoized().search(&mut Twenty48::parse(board).unwrap());
        let value = report.unwrap().proven().unwrap().value;
        assert!((value - score).abs() < 1e-6, "{board}: {value}");
    }
}

#[test]
fn a_tile_merges_once_in_a_slide() {
    let game = &mut Twenty48::parse("2 2 2 2\n2 2 4 0\n4 0 4 4").unwrap();
    assert_eq!(game.reward(Move::Slide(Side::Right)).to_string(), "20");
    game.apply(Move::Slide(Side::Right));
    assert_eq!(game.to_move(), Turn::Chance);
    game.apply(Move::Tile(0, 0, 1));
    assert_eq!(*game, Twenty48::parse("2 0 4 4\n0 0 4 4\n0 0 4 8").unwrap());
}

#[test]
fn a_slide_is_legal_if_it_changes_the_board() {
    let rng = &mut Rng::with_seed(0);
    for _ in 0..500 {
        let row = |()| [(); 3].map(|()| rng.choice(["0", "2", "4", "8", "16"]).unwrap()).join(" ");
        let game = Twenty48::parse(&[(); 2].map(row).join("\n")).unwrap();
        for mv in [Side::Left, Side::Right, Side::Up, Side::Down].map(Move::Slide) {
            let mut after = game;
            after.apply(mv);
            assert_eq!(game.moves().contains(&mv), after.draw() != game.draw());
        }
    }
}

#[test]
fn an_empty_cell_is_never_passed_over() {
    for board in [
        "| 2 | 4 |   |\n|   | 2 | 4 |",
        "| 2 | 4 | |\n| 2 | 4 | |",
        "2,,4\n2,4,",
        "\t2\t4\n2\t4\t",
        "|2|4|\n|-|-|\n|4|2|",
    ] {
        assert!(Twenty48::parse(board).unwrap_err().to_string().contains("in each"), "{board}");
    }
    assert_eq!(Twenty48::parse("| 2 | 0 |\n| - | 4 |"), Twenty48::parse(Twenty48::EXAMPLE));
}
