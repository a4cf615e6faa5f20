//! `AlphaBeta` as a player: under limits, for each root move, depth by depth, and for the quickest
//! win.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use gametree::{
    AlphaBeta, Cancel, FaultKind, GameState, Keyed, Limit, Limits, Player, Report, Search, Status,
    TwoPlayer, Verdict, check, perft,
};

use crate::graph::{Graph, minimax};
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::HugeTree;
use crate::two_players::{FnGame, side, tic_tac_toe};

fn after<G: TwoPlayer + Clone>(game: &G, mv: G::Move) -> G {
    let mut next = game.clone();
    next.apply(mv);
    next
}

/// The value of `mv`, looking `depth` moves ahead in all.
fn move_value<G: TwoPlayer + Clone>(game: &G, mv: G::Move, depth: usize) -> i32 {
    game.points(mv) + minimax(&after(game, mv), depth - 1)
}

/// Minimax that prefers shorter wins and longer losses. It returns the value, and the length of the
/// game times `-winner`. The first player maximizes both.
fn quickest_minimax<G: TwoPlayer + Clone>(game: &G, winner: i32) -> (i32, i32) {
    if let Some(result) = game.result() {
        return (result, 0);
    }
    let all = game.moves().into_iter().map(|mv| {
        let (value, length) = quickest_minimax(&after(game, mv), winner);
        (value + game.points(mv), length - winner)
    });
    if game.turn() == Player::First { all.max() } else { all.min() }.unwrap()
}

fn is_quickest<G: TwoPlayer + Clone>(
    game: &G,
    verdict: &Verdict<G::Move>,
    is_one_move: bool,
) -> bool {
    let winner = verdict.value.signum();
    let best = match verdict.moves.first().filter(|_| is_one_move) {
        Some(&mv) => {
            let (value, length) = quickest_minimax(&after(game, mv), winner);
            (value + game.points(mv), length - winner)
        }
        None => quickest_minimax(game, winner),
    };
    best == (verdict.value, -winner * verdict.moves.len() as i32)
}

/// A random game. Every thirtieth is large and slow, so that threads share it.
fn random_game(rng: &mut Rng, seed: u64) -> Graph<true> {
    let is_slow = seed.is_multiple_of(30);
    let mut game = if seed.is_multiple_of(2) {
        Graph::layered_two_player(rng, if is_slow { 33 } else { 20 })
    } else {
        Graph::two_player(rng, 16)
    };
    game.slow = is_slow;
    game
}

fn random_limits(rng: &mut Rng) -> Limits {
    rng.choice([Limits::new(), tiny_memory(), Limits::new().nodes(1 << 30)]).unwrap()
}

#[test]
fn quickest_agrees_with_minimax() {
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut random_game(rng, seed);
        let search =
            AlphaBeta::new().quickest().limits(random_limits(rng)).threads(rng.usize(1..3));
        let search = if rng.bool() { search.depth(30) } else { search };
        for report in [search.clone().search(game), search.memoized().search(game)] {
            let verdict = report.and_then(Report::proven).unwrap();
            assert!(
                verdict.replay(game).is_ok() && is_quickest(game, &verdict, false),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn tic_tac_toe_takes_every_win_at_once_and_blocks_when_lost() {
    let (mut stack, mut seen) = (vec![FnGame { at: 0, rules: tic_tac_toe }], HashSet::new());
    while let Some(mut game) = stack.pop() {
        if game.result().is_none() && seen.insert(game.key()) {
            let verdict = AlphaBeta::new().memoized().quickest().search(&mut game).unwrap().answer;
            let is_too_early_for_brute_force = game.at.count_ones() < 3;
            assert!(
                is_too_early_for_brute_force || is_quickest(&game, &verdict, false),
                "{:o}",
                game.at
            );
            stack.extend(game.moves().into_iter().map(|mv| after(&game, mv)));
        }
    }
    assert_eq!(seen.len(), 4520);
    assert_eq!(perft(&mut FnGame { at: 0, rules: tic_tac_toe }, 5), 15_120);
}

#[test]
fn each_move_agrees_with_minimax() {
    for seed in seeds(3000) {
        let rng = &mut Rng::with_seed(seed);
        let (game, wants_quickest) = (&mut random_game(rng, seed), rng.bool());
        let depth = if seed % 4 == 0 { rng.usize(1..6) } else { usize::MAX };
        let mut search =
            AlphaBeta::new().threads(rng.usize(1..3)).each_move().limits(random_limits(rng));
        search = if depth < usize::MAX { search.depth(depth) } else { search };
        search = if wants_quickest { search.quickest() } else { search };
        let (sign, range) = (game.turn().sign(), game.value_range());
        for report in
            [search.clone().search(game), search.memoized().search(game)].map(Result::unwrap)
        {
            let moves: HashSet<_> = report.answer.iter().map(|verdict| verdict.moves[0]).collect();
            assert_eq!(moves.len(), if game.result().is_some() { 0 } else { game.moves().len() });
            assert!(report.answer.is_sorted_by_key(|verdict| -verdict.value * sign), "seed {seed}");
            assert!(report.status == Status::Proven || depth < usize::MAX, "seed {seed}");
            for verdict in &report.answer {
                let best = if sign == 1 { *range.end() } else { -range.start() };
                let expected = (move_value(game, verdict.moves[0], depth) * sign).min(best) * sign;
                assert_eq!(verdict.value, expected, "seed {seed}");
                if report.status == Status::Proven {
                    assert!(
                        verdict.replay(game).is_ok()
                            && (!wants_quickest || is_quickest(game, verdict, true)),
                        "seed {seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn depths_agree_with_minimax() {
    for seed in seeds(6000).step_by(2) {
        let rng = &mut Rng::with_seed(seed);
        let (start, search) = (
            random_game(rng, seed),
            AlphaBeta::new().limits(random_limits(rng)).threads(rng.usize(1..3)),
        );
        let game = &mut start.clone();
        let plain: Vec<_> = search.depths(game).map(Result::unwrap).collect();
        for reports in [plain, search.memoized().depths(game).map(Result::unwrap).collect()] {
            for (depth, report) in (1..).zip(&reports) {
                let status = if depth == reports.len() {
                    Status::Proven
                } else {
                    Status::Stopped(Limit::Depth)
                };
                assert_eq!(
                    (report.answer.value, report.status),
                    (minimax(game, depth), status),
                    "seed {seed}"
                );
                assert!(report.stats.finished_depth == depth || game.result().is_some());
            }
            assert_eq!(reports[reports.len() - 1].answer.value, minimax(game, usize::MAX));
        }
        assert_eq!(*game, start);
    }
}

#[test]
fn a_deeper_heuristic_value_is_never_taken_for_a_proof() {
    for seed in seeds(5000) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut Graph::<true>::two_player(rng, 18);
        let last = AlphaBeta::new()
            .memoized()
            .limits(random_limits(rng))
            .depths(game)
            .last()
            .unwrap()
            .unwrap();
        assert!(last.stats.finished_depth <= 18, "seed {seed}");
        assert_eq!(last.proven().unwrap().value, minimax(game, usize::MAX), "seed {seed}");
    }
}

#[test]
fn a_stopped_search_has_the_move_of_its_depth_or_a_better_one() {
    let mut better_moves = 0;
    for seed in seeds(8000).step_by(2) {
        let rng = &mut Rng::with_seed(seed);
        let game = &mut Graph::<true>::layered_two_player(rng, 24);
        let report = AlphaBeta::new()
            .memoized()
            .limits(Limits::new().nodes(rng.u64(..80)))
            .search(game)
            .unwrap();
        let (depth, sign) = (report.stats.finished_depth, game.turn().sign());
        if report.status == Status::Proven || depth == 0 {
            continue;
        }
        let finished = AlphaBeta::new().memoized().depth(depth).search(game).unwrap().answer;
        assert_eq!((report.stats.depth, finished.value), (depth, minimax(game, depth)));
        if report.answer != finished {
            let [new, old] = [&report.answer, &finished]
                .map(|verdict| move_value(game, verdict.moves[0], depth + 1) * sign);
            // The solver's move wins, is the best, or is sure to get the heuristic value.
            let enough = (finished.value * sign).min(1).min(minimax(game, usize::MAX) * sign);
            let is_proven = move_value(game, report.answer.moves[0], usize::MAX) * sign >= enough;
            assert!(new >= old || is_proven, "seed {seed}");
            better_moves += usize::from(new > old);
        }
    }
    assert!(better_moves > 10, "{better_moves}");
}

#[test]
fn iterative_deepening_gets_the_node_limit_whatever_the_depth_limit() {
    for nodes in [100, 3000, 200_000] {
        let search = AlphaBeta::new().memoized().limits(Limits::new().nodes(nodes));
        let depth = |mut search: AlphaBeta<_>| {
            search.search(&mut HugeTree::default()).unwrap().stats.finished_depth
        };
        let capped = depth(search.clone().depth(1000));
        assert_eq!(depth(search.clone().depth(capped + 1)), capped);
        assert!(depth(search.limits(Limits::new().nodes(nodes + nodes / 8))) >= capped);
    }
}

#[test]
fn progress_reports_the_finished_depth() {
    let (depths, cancel) = (Arc::new(Mutex::new(Vec::new())), Cancel::new());
    let (seen, stop) = (Arc::clone(&depths), cancel.clone());
    let limits = Limits::new().time(Duration::from_secs(600)).cancel(cancel);
    let mut search = AlphaBeta::new().limits(limits).progress(move |progress| {
        seen.lock().unwrap().push(progress.finished_depth);
        stop.cancel();
    });
    let report = search.search(&mut HugeTree::default()).unwrap();
    assert!((1..=report.stats.finished_depth).contains(&depths.lock().unwrap()[0]));
}

/// An endless game of 40 moves a position, in which the last move from the start wins. Every
/// evaluation claims a win. Its key owns heap memory.
#[derive(Clone, Debug, PartialEq)]
struct Mate {
    line: Vec<u8>,
    /// What `noisy_moves` lists.
    noisy: Option<std::ops::Range<u8>>,
}

impl GameState for Mate {
    type Move = u8;
    type Moves = std::ops::Range<u8>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        0..40
    }

    /// Move 7 passes.
    fn apply(&mut self, mv: u8) {
        self.line.extend((mv != 7).then_some(mv));
    }

    fn undo(&mut self, mv: u8, (): ()) {
        self.line.pop_if(|_| mv != 7);
    }
}

impl Keyed for Mate {
    type Key = Vec<u8>;

    fn key(&self) -> Vec<u8> {
        self.line.clone()
    }
}

impl TwoPlayer for Mate {
    fn turn(&self) -> Player {
        side(self.line.len() as u32)
    }

    fn result(&self) -> Option<i32> {
        (self.line == [39]).then_some(1)
    }

    fn value_range(&self) -> std::ops::RangeInclusive<i32> {
        -1..=1
    }

    fn evaluate(&self) -> i32 {
        5
    }

    fn noisy_moves(&self) -> Option<Self::Moves> {
        self.noisy.clone()
    }
}

#[test]
fn a_mate_in_one_is_proven_at_once_under_any_limit() {
    let none = Limits::new;
    for limits in [
        none().nodes(4_000_000),
        none().time(Duration::from_secs(60)),
        none().memory(1 << 20),
        none().cancel(Cancel::new()),
    ] {
        let (search, game) =
            (AlphaBeta::new().limits(limits), &mut Mate { line: Vec::new(), noisy: None });
        let reports = [
            search.clone().search(game),
            search.clone().memoized().search(game),
            search.memoized().quickest().search(game),
        ];
        for report in reports.map(Result::unwrap) {
            assert!(report.stats.nodes <= 100, "{report:?}");
            assert_eq!(report.proven(), Ok(Verdict::new(1, vec![39])));
        }
    }
}

#[test]
fn check_holds_noisy_moves_to_be_legal_and_to_run_out() {
    let check = |noisy| {
        check!(Mate { line: Vec::new(), noisy: Some(noisy) }, gametree::Check::new().nodes(3000))
    };
    assert!(check(0..0).is_ok());
    for (noisy, cause) in [(39..41, "40 is noisy"), (7..8, "lead back")] {
        let fault = check(noisy).unwrap_err();
        assert!(fault.kind == FaultKind::NoisyMove && fault.to_string().contains(cause), "{fault}");
    }
}

/// Take one to three stones, and win with the last. A position is twice the stones, plus the turn.
fn nim(stones: u32) -> FnGame {
    let rules = |at: u32| {
        let moves = (1..=3.min(at / 2)).map(|take| ((at - 2 * take) ^ 1, 0)).collect();
        (side(at), (at < 2).then(|| -side(at).sign()), moves)
    };
    FnGame { at: 2 * stones, rules }
}

#[test]
fn a_deep_and_narrow_game_is_solved_under_a_limit_and_for_the_quickest_win() {
    let search = AlphaBeta::new().memoized().limits(Limits::new().nodes(1_000_000));
    for mut search in [search.clone(), search.quickest()] {
        let verdict = search.search(&mut nim(10_001)).unwrap().proven().unwrap();
        assert_eq!((verdict.value, verdict.moves.len()), (1, 5001));
    }
}

#[test]
fn a_stopped_search_keeps_a_good_move_that_is_listed_late() {
    let rules = |at: u32| match at {
        0 => (
            Player::First,
            None,
            (1..=100).map(|to| (to, if to == 90 { 50 } else { to as i32 - 100 })).collect(),
        ),
        _ => (side(1), None, vec![(at + 100, 0)]),
    };
    for nodes in 110..400 {
        let mut search = AlphaBeta::new().memoized().limits(Limits::new().nodes(nodes)).depth(9);
        assert_eq!(search.search(&mut FnGame { at: 0, rules }).unwrap().answer.moves[0], (90, 50));
    }
}

#[test]
fn the_quickest_win_is_proven_among_cycles() {
    let to: [&[usize]; 7] = [&[1, 4], &[2, 6], &[0, 4, 5], &[1, 2], &[0, 3], &[], &[0, 3, 4]];
    let mut game = Graph::<true>::two_player(&mut Rng::with_seed(0), 14);
    for (at, position) in Arc::make_mut(&mut game.positions).iter_mut().enumerate().take(7) {
        position.moves = to[at].iter().map(|&to| (to, 0)).collect();
        (position.end, position.range) = ((at == 5).then_some(100), -100..=100);
        position.turn = side((at % 3 == 0).into());
    }
    let report = AlphaBeta::new().memoized().quickest().depth(5).search(&mut game).unwrap();
    assert_eq!(report.proven().map(|verdict| (verdict.value, verdict.moves.len())), Ok((100, 5)));
}
