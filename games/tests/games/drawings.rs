//! A game reads the positions that it draws.

use std::any::type_name;

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{GameState, GeneralGame, Keyed, Turn};
use gametree_games::connect_four::ConnectFour;
use gametree_games::othello::Othello;
use gametree_games::peg_solitaire::PegSolitaire;
use gametree_games::pig::Pig;
use gametree_games::samegame::SameGame;
use gametree_games::teen_shark::TeenShark;
use gametree_games::twenty48::Twenty48;

use crate::for_each_game;
use crate::readers::{assert_refuses, read_all};
use crate::seeds::seeds;

/// These games draw only what the next move needs, which is not a whole position.
const PARTIAL_DRAWINGS: [&str; 2] = ["Knapsack", "Queens"];

/// Plays random games from `start`, and reads each position back. `next_moves` may include
/// outcomes.
fn assert_reads_its_drawings<G: Playable + Keyed>(start: &G, next_moves: fn(&G) -> Vec<G::Move>) {
    let is_partial = PARTIAL_DRAWINGS.iter().any(|name| type_name::<G>().ends_with(name));
    for seed in seeds(10) {
        let (mut game, mut rng) = (start.clone(), Rng::with_seed(seed));
        for _ in 0..80 {
            let drawing = game.draw();
            if is_partial {
                assert!(G::parse(&drawing).is_err(), "{drawing}");
            } else {
                let read = G::parse(&drawing).unwrap_or_else(|error| panic!("{drawing}{error}"));
                assert_eq!(read.draw(), drawing);
                // A drawing shows neither a pending outcome nor whose turn it is after the end.
                if !legal_moves(&game).is_empty() {
                    assert!(read.key() == game.key(), "{drawing}");
                    assert!(read.moves().into_iter().eq(game.moves()), "{drawing}");
                }
                let captioned = format!("start\n{drawing}\n\nmove 1: x  (+0, score 0)\n{drawing}");
                assert_eq!(read_all(captioned.as_bytes()), Ok(vec![read; 2]), "{captioned}");
            }
            let Some(mv) = rng.choice(next_moves(&game)) else { break };
            game.apply(mv);
            game.start_afresh();
        }
    }
}

/// The moves of a player. There are none at a chance node, or after the end of the game.
fn legal_moves<G: Playable>(game: &G) -> Vec<G::Move> {
    if game.moves().into_iter().next().is_some() { game.legal_moves() } else { Vec::new() }
}

fn moves_or_outcomes<G: Playable + GeneralGame>(game: &G) -> Vec<G::Move> {
    let mut moves = legal_moves(game);
    if matches!(game.to_move(), Turn::Chance) {
        game.outcomes(|outcome, _| moves.push(outcome));
    }
    moves
}

#[test]
fn every_game_reads_what_it_draws() {
    macro_rules! reads_its_drawings {
        ($game:ty) => {
            assert_reads_its_drawings(&<$game>::parse(<$game>::EXAMPLE).unwrap(), legal_moves);
        };
    }
    for_each_game!(reads_its_drawings);
    assert_reads_its_drawings(&Pig::new(20), moves_or_outcomes);
    assert_reads_its_drawings(&Twenty48::parse("2 0 0\n0 0 4").unwrap(), moves_or_outcomes);
    assert_reads_its_drawings(&Othello::new(), legal_moves);
    assert_reads_its_drawings(&ConnectFour::new(), legal_moves);
    for board in ["oo.o", "o\no\n.", "oo.\n###\n.oo", "o#o#."] {
        assert_reads_its_drawings(&PegSolitaire::parse(board).unwrap(), legal_moves);
    }
    for board in ["00\n11".into(), "0011223344556677\n".repeat(16)] {
        assert_reads_its_drawings(&SameGame::parse(&board).unwrap(), legal_moves);
    }
}

#[test]
fn a_drawing_of_connect_four_is_the_whole_state() {
    for columns in ["-", "4453", "1212121", "44443333521"] {
        let game = ConnectFour::parse(columns).unwrap();
        assert_eq!(ConnectFour::parse(&game.draw()), Ok(game));
    }
}

#[test]
fn a_tank_in_progress_scores_the_fish_that_are_still_eaten() {
    let mut tank = TeenShark::parse(TeenShark::EXAMPLE).unwrap();
    tank.apply(0);
    assert_eq!(crate::best(&mut TeenShark::parse(&tank.draw()).unwrap()), Some(33 - 7));
}

#[test]
fn a_drawing_of_an_impossible_position_is_refused() {
    let four = |bottom: &str| {
        let empty = ".......\n".repeat(6 - bottom.lines().count());
        format!("1 2 3 4 5 6 7\n{empty}{bottom}")
    };
    assert_refuses::<ConnectFour>(&[
        (&four("O......"), "1: the players cannot have taken turns"),
        (&four("X......\n......."), "1: a stone is above an empty cell"),
        (&four("OOO....\nXXXXO.."), "1: the player to move already has four"),
        (&four("X....."), "7: this row has 6 cell(s)"),
        (&four("X....R."), "7: 'R' is not a cell"),
    ]);
    let opening = Othello::new().draw();
    assert_refuses::<Othello>(&[
        (&opening.replace("X 2,", "X 3,"), "10: the board has 2 X and 2 O"),
        (&opening.replace("; X to move", ""), "10: the side to move is missing"),
        (&opening.replace("\n3 ", "\n4 "), "4: sign 1, '4'"),
    ]);
    assert_refuses::<PegSolitaire>(&[(
        "  a b c\n1 o o .\n3 o o .",
        "3: this row does not start with 2",
    )]);
    assert_refuses::<Pig>(&[(
        "first 12, second 0, of 10; first has rolled 0\n5",
        "1: `12` is not a score",
    )]);
}
