//! Chess: published counts, the key, the reader, and positions that test an engine.

use std::collections::HashMap;

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{AlphaBeta, GameState, Keyed, Limits, Report, TwoPlayer, Verdict, check, perft};
use gametree_games::chess::Chess;

use crate::readers::{assert_refuses, read_all};
use crate::seeds::seeds;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

fn position(fen: &str) -> Chess {
    Chess::parse(fen).unwrap()
}

/// The name of the first move, and the report.
fn think(fen: &str, nodes: u64) -> (String, Report<Verdict<<Chess as GameState>::Move>>) {
    let mut engine = AlphaBeta::new().memoized().selective().engine(position(fen));
    let report = engine.think(Limits::new().nodes(nodes)).unwrap();
    (engine.game().move_name(report.answer.moves[0]), report)
}

#[test]
fn perft_matches_the_published_counts() {
    for (mut game, counts) in [
        (Chess::default(), [20, 400, 8_902, 197_281]),
        (position(KIWIPETE), [48, 2_039, 97_862, 4_085_603]),
    ] {
        assert_eq!([1, 2, 3, 4].map(|depth| perft(&mut game, depth)), counts);
    }
}

#[test]
fn check_passes_with_castling_promotion_and_en_passant() {
    check!(position(KIWIPETE)).unwrap();
    check!(position("4k3/1P4p1/8/3pP2P/8/8/6p1/4K3 w - d6")).unwrap();
}

#[test]
fn the_key_holds_the_whole_position_and_no_clock() {
    let start = "r3k2r/8/8/3pP3/8/8/8/R3K2R";
    let rights = ["w KQkq d6", "w KQkq -", "b KQkq -", "w Qkq -", "w Kkq -", "w KQq -", "w KQk -"];
    let keys = rights.map(|rights| position(&format!("{start} {rights}")).key());
    assert!((0..keys.len()).all(|index| !keys[..index].contains(&keys[index])));
    assert_eq!(position(&format!("{start} w KQkq - 7 30")).key(), keys[1]);
    // The pawn on e5 is pinned, so there is no capture en passant.
    let pinned = |square| position(&format!("k3r3/8/8/3pP3/8/8/8/4K3 w - {square}")).key();
    assert_eq!(pinned("d6"), pinned("-"));

    let mut seen = HashMap::new();
    for seed in seeds(20) {
        let (mut game, mut rng) = (position(KIWIPETE), Rng::with_seed(seed));
        for _ in 0..200 {
            let drawing = game.draw();
            let fields = drawing.lines().last().unwrap().split(' ').take(3).collect::<String>();
            assert_eq!(*seen.entry(game.key()).or_insert(fields.clone()), fields);
            let Some(&mv) = rng.choice(game.moves().iter()) else { break };
            game.apply(mv);
        }
    }
}

#[test]
fn castling_has_the_name_that_uci_gives_it() {
    let game = position(KIWIPETE);
    let names: Vec<_> = game.moves().into_iter().map(|mv| game.move_name(mv)).collect();
    let has = |name: &str| names.iter().any(|legal| legal == name);
    assert!(has("e1g1") && has("e1c1") && !has("e1h1") && !has("e1a1"));
}

#[test]
fn a_game_ends_in_mate_stalemate_or_bare_material() {
    for (fen, result) in [
        ("k6R/8/1K6/8/8/8/8/8 b", Some(Chess::MATE)),
        ("K6r/8/1k6/8/8/8/8/8 w", Some(-Chess::MATE)),
        ("k7/2Q5/1K6/8/8/8/8/8 b", Some(0)),
        ("k7/8/1K6/8/8/8/8/7N b", Some(0)),
        ("k7/8/1K6/8/8/8/7P/8 b - - 100 90", None),
    ] {
        assert_eq!(position(fen).result(), result, "{fen}");
    }
}

#[test]
fn the_forms_in_which_positions_are_saved() {
    let fen = "r3k3/8/8/8/8/8/8/4K2R b Kq -";
    for form in [
        format!("{fen} 0 1"),
        format!("{fen} 0 0"),
        format!("{fen} bm Ra1+; id \"test 1/2\"; c0 \"a/b/c/d/e\";"),
        format!("{fen} c0 \"two moves win\";"),
        format!("{fen} ;D1 16 ;D2 200"),
        format!("[Event \"Club\"]\n[FEN \"{fen} 0 1\"]"),
        format!("id,fen,value\n7,{fen},120"),
        format!("\"{fen}\"\t35"),
        format!("position fen {fen}"),
        format!("1. {fen} % a comment"),
        fen.replace(' ', ","),
        fen.replace(' ', "  ").replace('-', "–"),
        fen.replace(" b Kq -", "/ B Kq"),
        fen.replace('-', "0 1"),
    ] {
        assert_eq!(read_all(form.as_bytes()), Ok(vec![position(fen)]), "{form}");
    }
    assert_eq!(position(&format!("{fen} bm Ra1; hmvc 12;")), position(&format!("{fen} 12 1")));
    assert!(position(&format!("{fen} 130 99")).is_drawn_by_history());
    let castled = position("2kr4/8/8/8/8/8/8/5RK1 b - - 2 2");
    assert_eq!(position(&format!("position fen {fen} moves e8c8 e1g1")), castled);
}

#[test]
fn a_wrong_position_is_refused_with_its_cause() {
    assert_refuses::<Chess>(&[
        ("k7/8/8/8/8/8/K7 w", "1: the board has 7 rank(s)"),
        ("k7/8/8/8/7/8/8/K7 w", "1: rank 4, `7`, has 7 square(s)"),
        ("k7/8/8/8/8/8/8/K6T w", "1: rank 1 has 'T'"),
        ("k7/8/8/8/8/8/8/K7", "1: the side to move is missing"),
        ("k7/8/8/8/8/8/8/K7 w KQkq -", "1: `KQkq` is not the castling rights"),
        ("k7/8/8/8/8/8/8/1K5R w K -", "1: `K` is not the castling rights"),
        ("k7/8/8/8/8/8/8/K7 w - e6", "1: `e6` is not the en passant square"),
        ("8/8/8/8/8/8/8/K7 w", "1: no game has this position"),
        ("8/8/8/8/8/8/8/Kk6 w", "1: no game has this position"),
        ("k6R/8/8/8/8/8/8/K7 w", "1: no game has this position"),
        ("k7/8/8/8/8/8/8/K7 w - - moves a1a3", "1: `a1a3` is not legal"),
        ("k7/8/8/8/8/8/8/K7 w\n1. e4 e5", "2: this line has no position"),
    ]);
}

#[test]
fn a_selective_engine_proves_morphys_mate_by_zugzwang() {
    let (name, report) = think("kbK5/pp6/1P6/8/8/8/8/R7 w", 200_000);
    let verdict = report.proven().unwrap();
    assert_eq!((name.as_str(), verdict.value, verdict.moves.len()), ("a1a6", Chess::MATE, 3));
}

#[test]
fn the_table_finds_the_corresponding_squares_of_a_pawn_ending() {
    assert_eq!(think("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", 3_000_000).0, "a1b1");
}

#[test]
fn extensions_find_a_mate_in_five() {
    let fen = "3q1rk1/p4pp1/2pb3p/3p4/6Pr/1PNQ4/P1PB1PP1/4RRK1 b";
    assert_eq!(think(fen, 200_000).0, "d6h2");
}
