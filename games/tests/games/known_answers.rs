//! Published answers, and the games against brute force.

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{
    AStar, AlphaBeta, Beam, Count, Dfs, GameState, IdaStar, Keyed, Limits, Puzzle, Search,
    TwoPlayer, check, solutions,
};
use gametree_games::connect_four::ConnectFour;
use gametree_games::fifteen::Fifteen;
use gametree_games::knapsack::Knapsack;
use gametree_games::peg_solitaire::PegSolitaire;
use gametree_games::queens::Queens;
use gametree_games::sudoku::Sudoku;

use crate::seeds::seeds;
use crate::{best, for_each_game};

/// The count, which must not depend on the table.
fn count<G: Puzzle + Keyed>(game: &mut G) -> u128 {
    let plain = Count::new().search(game).unwrap().proven().unwrap();
    assert_eq!(Count::new().memoized().search(game).unwrap().proven(), Ok(plain));
    plain
}

#[test]
fn every_game_passes_check() {
    macro_rules! passes {
        ($game:ty) => {
            assert!(check!(<$game>::parse(<$game>::EXAMPLE).unwrap()).unwrap().nodes > 0);
            assert!(check!(<$game>::opening().unwrap()).unwrap().nodes > 0);
        };
    }
    for_each_game!(passes);
    let english = "  ooo\n  ooo\nooooooo\nooo+ooo\nooooooo\n  ooo\n  ooo";
    check!(PegSolitaire::parse(english).unwrap()).unwrap();
    check!(Fifteen::parse("8 6 7 2 5 4 3 0 1").unwrap()).unwrap();
}

#[test]
fn knapsacks_agree_with_trying_every_subset() {
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let items: Vec<_> = (0..rng.usize(..10)).map(|_| (rng.u32(..9), rng.u32(..9))).collect();
        let capacity = rng.u32(..30);
        let totals = |subset: u32| {
            (0..items.len())
                .filter(|item| subset >> item & 1 == 1)
                .fold((0, 0), |sum, item| (sum.0 + items[item].0, sum.1 + items[item].1))
        };
        let most = (0..1 << items.len())
            .map(totals)
            .filter(|total| total.1 <= capacity)
            .map(|total| u64::from(total.0))
            .max();
        let sack = &mut Knapsack::new(capacity.into(), &items);
        assert_eq!(best(sack), most, "seed {seed}");
        assert_eq!(Dfs::new().memoized().search(sack).unwrap().answer.map(|play| play.score), most);
        check!(sack, gametree::Check::new().nodes(2000)).unwrap();
    }
    assert_eq!(
        best(&mut Knapsack::new(u64::MAX, &[(u32::MAX, u32::MAX); 3])),
        Some(3 * u64::from(u32::MAX))
    );
}

#[test]
fn queens_match_oeis_a000170() {
    let counts: Vec<_> = (1..=10).map(|size| count(&mut Queens::new(size).unwrap())).collect();
    assert_eq!(counts, [1, 0, 0, 2, 10, 4, 40, 92, 352, 724]);
    assert_eq!((Queens::new(0), Queens::new(33)), (None, None));
}

#[test]
fn a_sudoku_is_unique_until_clues_go() {
    let mut grid = Sudoku::parse(Sudoku::EXAMPLE).unwrap();
    assert_eq!(count(&mut grid), 1);
    let play = solutions(&mut grid).next().unwrap().unwrap();
    let digits = grid.answer(0, &play.moves).unwrap();
    assert!(!digits.contains('0') && Sudoku::parse(&digits).is_ok());
    assert_eq!(solutions(&mut Sudoku::parse(&".".repeat(81)).unwrap()).take(2).count(), 2);
}

#[test]
fn peg_keys_merge_only_real_symmetries() {
    let mut solvable = 0;
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(2..=4), rng.usize(3..=4));
        let mut cells: Vec<_> =
            (0..rows * columns).map(|_| if rng.u8(..5) < 3 { 'o' } else { '.' }).collect();
        for odd in [' ', '+', '*'] {
            if rng.u8(..3) == 0 {
                cells[rng.usize(..rows * columns)] = odd;
            }
        }
        let picture: String =
            cells.chunks(columns).flat_map(|row| row.iter().chain(&['\n'])).collect();
        solvable +=
            u32::from(PegSolitaire::parse(&picture).is_ok_and(|mut board| count(&mut board) > 0));
    }
    assert!(solvable > 100, "only {solvable} boards can be won");
}

/// Peg solitaire's move list is large, so workers give its moves away from their slots.
#[test]
fn threads_share_out_a_large_move_list() {
    let board = &mut PegSolitaire::parse("o.oo\noooo\noooo\noooo").unwrap();
    let (alone, split) =
        (Count::new().search(board).unwrap(), Count::new().threads(4).search(board).unwrap());
    assert_eq!((split.answer, split.stats.nodes), (210_422, alone.stats.nodes));
}

#[test]
fn the_pyramid_needs_no_large_table() {
    let board =
        &mut PegSolitaire::parse("  ...\n  .o.\n..ooo..\n.oo*oo.\nooooooo\n  ...\n  ...").unwrap();
    for memory in [1 << 30, 256 << 10] {
        let report =
            Count::new().memoized().limits(Limits::new().memory(memory)).search(board).unwrap();
        assert_eq!(report.proven(), Ok(5_071_224));
    }
}

#[test]
fn the_hardest_eight_puzzle_takes_31_moves() {
    // One of the two deepest positions, by Reinefeld's complete solution (1993).
    let board = &mut Fifteen::parse("8 6 7\n2 5 4\n3 0 1").unwrap();
    let reports = [
        IdaStar::new().search(board),
        IdaStar::new().memoized().search(board),
        AStar::new().search(board),
        Beam::new().memoized().search(board),
    ];
    for report in reports {
        let play = report.unwrap().proven().unwrap().unwrap();
        assert_eq!((play.score, play.replay(board)), (31, Ok(())));
    }
}

#[test]
fn an_unsolvable_board_is_refused_at_once() {
    for text in ["1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "2 1 3 4 5 6 7 0 8"] {
        let report = IdaStar::new().search(&mut Fifteen::parse(text).unwrap()).unwrap();
        assert_eq!((report.stats.nodes, report.proven()), (0, Ok(None)));
    }
}

/// Minimax over every legal move, with no range.
fn plain_value(game: &ConnectFour) -> i32 {
    let sign = game.turn().sign();
    let after = |column| {
        let mut next = *game;
        next.apply(column);
        plain_value(&next) * sign
    };
    game.result().unwrap_or_else(|| game.legal_moves().into_iter().map(after).max().unwrap() * sign)
}

#[test]
fn connect_four_endgames_agree_with_minimax() {
    let endgame = |seed| {
        let (mut rng, mut game) = (Rng::with_seed(seed), ConnectFour::new());
        for _ in 0..33 {
            game.apply(rng.choice(game.moves().collect::<Vec<_>>())?);
        }
        Some(game)
    };
    for mut game in (0..).filter_map(endgame).take(200) {
        let verdict = AlphaBeta::new().memoized().search(&mut game).unwrap().proven().unwrap();
        assert_eq!(verdict.value, plain_value(&game), "{}", game.draw());
    }
}

#[test]
fn a_quicker_win_is_worth_more() {
    for (columns, value) in
        [("1212121", 18), ("121212", 18), ("1213141", 18), ("71212131", -18), ("4455", 18)]
    {
        let verdict = AlphaBeta::new().memoized().search(&mut ConnectFour::parse(columns).unwrap());
        assert_eq!(verdict.unwrap().answer.value, value, "{columns}");
    }
}
