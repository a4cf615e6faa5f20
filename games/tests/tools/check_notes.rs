//! What `check` says of a game in which it finds no fault.

use fastrand::Rng;
use gametree::{Aim, Check, Count, FaultKind, GameState, Keyed, Puzzle, Search, check, minimize};

use crate::check::{check_puzzle, check_two_player};
use crate::graph::Graph;
use crate::toys::Chain;

#[test]
fn oddities_are_noted() {
    let notes =
        check_puzzle(&Chain::<i32> { wrap: true, ..Chain::new(3, 2, 0) }, Check::new()).join("\n");
    assert!(notes.contains("cycle") && notes.contains("no play"), "{notes}");
    let notes =
        check_puzzle(&crate::toys::HugeTree::default(), Check::new().nodes(20_000)).join("\n");
    assert!(notes.contains("running score"), "{notes}");
    let games = (0..50).map(|seed| Graph::<true>::two_player(&mut Rng::with_seed(seed), 30));
    assert!(
        games
            .flat_map(|game| check_two_player(&game, Check::new().nodes(999)))
            .any(|note| note.contains("after a result"))
    );
}

fn says(remarks: &[String], words: &str) -> bool {
    remarks.iter().any(|remark| remark.contains(words))
}

#[test]
fn only_a_cycle_that_costs_something_gets_ida_star() {
    for cost in [0, 1] {
        let ring = Chain::<i32, false> { wrap: true, bound: Some(0), ..Chain::new(40, 2, cost) };
        let coverage = check!(ring, Check::new().nodes(5000)).unwrap();
        assert!(says(&coverage.notes, "cycle"), "{coverage}");
        assert_eq!(says(&coverage.notes, "IdaStar"), cost > 0, "{coverage}");
        assert!(says(&coverage.notes, "the bound is untested"), "{coverage}");
    }
}

#[test]
fn it_says_how_far_a_bound_was_tested() {
    let chain = Chain::<i32, false> { bound: Some(0), ..Chain::new(40, 2, 1) };
    let coverage = check!(chain, Check::new().nodes(5000)).unwrap();
    assert!(coverage.positions == 41 && coverage.untested.is_empty(), "{coverage}");
    let coverage = check!(Chain { length: 9000, ..chain }, Check::new().nodes(5000)).unwrap();
    assert!(coverage.to_string().contains("not tested: the bound"), "{coverage}");

    let mazes = (0..20).map(|seed| Graph::<false>::maze(&mut Rng::with_seed(seed), 12, 1));
    assert!(
        mazes
            .map(|maze| check_puzzle(&maze, Check::new().nodes(999)))
            .any(|notes| says(&notes, "step rule"))
    );
}

#[test]
fn an_evaluation_that_outweighs_a_win_or_takes_the_movers_side_is_noted() {
    for (win, is_from_mover) in [(1000, false), (1, false), (1000, true)] {
        let mut numbers = 0..;
        let game = Graph::<true>::chain(300, 2, 0).edited(|position| {
            let side = if is_from_mover { position.turn.sign() } else { 1 };
            position.evaluation = (numbers.next().unwrap() - 150) * side;
            position.end = position.end.map(|_| win);
        });
        let notes = check_two_player(&game, Check::new().nodes(5000));
        assert_eq!(says(&notes, "a win is worth only"), win == 1, "{notes:?}");
        assert_eq!(says(&notes, "changes sides"), is_from_mover, "{notes:?}");
    }
}

#[test]
fn an_evaluation_outside_the_range_is_noted() {
    let games = (0..20).map(|seed| Graph::<true>::two_player(&mut Rng::with_seed(seed), 30));
    assert!(
        games
            .map(|game| check_two_player(&game, Check::new().nodes(999)))
            .any(|notes| says(&notes, "`evaluate` is"))
    );
}

/// Pick a side, which the key leaves out, and then one of 5000 numbers, in that side's order.
#[derive(Clone, Debug, PartialEq)]
struct Mirror(Vec<u32>);

impl GameState for Mirror {
    type Move = u32;
    type Moves = std::ops::Range<u32>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        0..[2, 5000, 0][self.0.len()]
    }

    fn apply(&mut self, mv: u32) {
        self.0.push(mv);
    }

    fn undo(&mut self, _: u32, (): ()) {
        self.0.pop();
    }
}

impl Keyed for Mirror {
    type Key = usize;

    fn key(&self) -> usize {
        self.0.len()
    }
}

impl Puzzle for Mirror {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, mv: u32) -> u32 {
        self.0.first().map_or(0, |&side| if side == 0 { mv } else { 4999 - mv })
    }

    fn end_score(&self) -> Option<u32> {
        (self.0.len() == 2).then_some(0)
    }
}

#[test]
fn mirror_images_with_thousands_of_moves_raise_no_alarm() {
    let coverage = check!(Mirror(Vec::new()), Check::new().nodes(40_000)).unwrap();
    assert!(says(&coverage.untested, "4096"), "{coverage}");
}

#[test]
fn a_long_line_is_abridged_in_the_message_and_whole_in_the_fault() {
    let mut corridor = gametree::minimize(
        0_u32,
        |&at, steps| steps.extend((at < 900).then_some((at + 1, 0_u32))),
        |&at| (at == 900).then_some(0),
    )
    .with_bound(|&at| u32::from(at == 899));
    let fault = check!(&mut corridor).unwrap_err();
    assert!(fault.moves.len() == 899 && fault.to_string().contains("… 699 more …"), "{fault}");
}

#[test]
fn a_strict_check_fails_on_whatever_is_untested() {
    let (lenient, strict) = (|| Check::new().nodes(999), || Check::new().nodes(999).strict());
    let chain = Chain::<i64, false> { bound: Some(0), ..Chain::new(40, 2, 1) };
    assert_eq!(check!(chain, strict()).unwrap(), check!(chain, lenient()).unwrap());

    for (game, untested) in [
        (Chain { wrap: true, ..chain }, "the bound"),
        (Chain { wrap: true, bound: None, ..chain }, "the end of a play"),
        (Chain { length: 9000, stops_anywhere: true, ..chain }, "the bound against best play"),
        (Chain { width: 1, ..chain }, "that equal keys have equal futures"),
    ] {
        assert!(says(&check!(game, lenient()).unwrap().untested, untested), "{game:?}");
        let fault = check!(game, strict()).unwrap_err();
        assert_eq!((fault.kind, &fault.moves[..]), (FaultKind::Untested, &[][..]));
        assert!(fault.to_string().contains(&format!("not tested: {untested}")), "{fault}");
    }
    let wrong = Chain { bound: Some(1), ..chain };
    assert_eq!(check!(wrong, strict()).unwrap_err().kind, FaultKind::Bound);
}

#[test]
fn a_key_that_is_the_whole_state_needs_no_transposition() {
    let line = minimize(
        0,
        |&at, steps| steps.extend((at < 5).then_some((at + 1, 1_u32))),
        |&at| (at == 5).then_some(0),
    );
    assert!(check!(line, Check::new().strict()).is_ok());
    let fault = check!(line.with_key(|&at| at + 1), Check::new().strict()).unwrap_err();
    assert_eq!(fault.kind, FaultKind::Untested);
}

#[test]
fn plays_that_go_on_past_an_end_are_noted_and_are_no_fault() {
    let flips = |least_flips: u32| {
        minimize(
            0,
            |&flips, steps| steps.extend((0..2).filter(|_| flips < 4).map(|_| (flips + 1, 1_u32))),
            move |&flips| (flips >= least_flips).then_some(0),
        )
    };
    let strict = || Check::new().strict();
    assert_eq!(Count::new().solve(&mut flips(3)), Ok(24));
    assert!(says(&check!(flips(3), strict()).unwrap().notes, "`stop_at_end`"));
    assert_eq!(Count::new().solve(&mut flips(3).stop_at_end()), Ok(8));
    assert_eq!(check!(flips(3).stop_at_end(), strict()).unwrap().notes, [""; 0]);
    for stops_last_or_anywhere in [flips(4), flips(0)] {
        assert_eq!(check!(stops_last_or_anywhere, strict()).unwrap().notes, [""; 0]);
    }
}

#[test]
fn a_fault_shows_the_states_where_moves_are_only_indices() {
    let jumps = |goal: u32| {
        let next = move |&n: &u32| [n + 1, n * 3].into_iter().filter(move |&n| n <= goal);
        gametree::fewest_moves(2, next, move |&n| n == goal)
    };
    let text = check!(jumps(21).with_bound(|&n| 2 * u32::from(n == 7))).unwrap_err().to_string();
    for part in ["moves: 1 0\n    states: 2 → 6 → 7\n", "1 0 1\n    states: 2 → 6 → 7 → 21\n"]
    {
        assert!(text.contains(part), "{text}");
    }

    let panics_at_3 = |&n: &u32| [Some(n + 1).filter(|_| n < 3).expect("planted")];
    let text = check!(gametree::fewest_moves(0, panics_at_3, |_| false)).unwrap_err().to_string();
    assert!(text.contains("states: 0 → 1 → 2 → 3\n"), "{text}");

    let long = gametree::fewest_moves(
        (0, "x".repeat(999)),
        |(n, x)| [(n + 1, x.clone())],
        |at| at.0 == 50,
    );
    let text = check!(long.with_bound(|at| 2 * u32::from(at.0 == 49))).unwrap_err().to_string();
    assert!(text.contains("x… … 34 more … (42, ") && text.len() < 9000, "{text}");
}
