//! A play that beats the bound is never proven.

use std::cell::Cell;
use std::time::Duration;

use fastrand::Rng;
use gametree::{
    AStar, Aim, Beam, Cancel, Checkpoint, Comparison, Dfs, Error, GameState, IdaStar, Limit,
    Limits, Nrpa, Puzzle, Report, Search, Solution, Status, minimize,
};

use crate::best_play::BestPlay;
use crate::graph::{Graph, Position};
use crate::seeds::seeds;
use crate::tiny_memory;
use crate::toys::Chain;

pub type AnySearch<G> = Box<dyn Search<G, Answer = BestPlay>>;

/// Every search for one best play.
pub fn searches<const MAX: bool>(limits: &Limits) -> [AnySearch<Graph<MAX>>; 12] {
    let limits = || limits.clone();
    [
        Box::new(Dfs::new().limits(limits())),
        Box::new(Dfs::new().memoized().limits(limits())),
        Box::new(Dfs::new().threads(3).limits(limits())),
        Box::new(Dfs::new().memoized().threads(3).limits(limits())),
        Box::new(IdaStar::new().limits(limits())),
        Box::new(IdaStar::new().memoized().limits(limits())),
        Box::new(IdaStar::new().threads(3).limits(limits())),
        Box::new(AStar::new().limits(limits())),
        Box::new(Beam::new().limits(limits())),
        Box::new(Beam::new().memoized().limits(limits())),
        Box::new(Beam::new().width(2).limits(limits())),
        Box::new(Nrpa::new().simulations(20).limits(limits())),
    ]
}

/// Two roads to the goal. The bound hides the one that costs 5, and is also too high on the other,
/// which costs 6.
fn two_roads() -> Graph<false> {
    let position = |moves, end, bound| Position { bound: Some(bound), ..Position::new(moves, end) };
    Graph::new(vec![
        position(vec![(1, 1), (2, 2)], None, 0),
        position(vec![(3, 4)], None, 20),
        position(vec![(3, 4)], None, 7),
        position(vec![], Some(0), 0),
    ])
}

/// The index, the bound and the rest of a wrong bound.
fn fault_of<A>(report: Report<A>) -> Option<(usize, i128, i128)> {
    assert!(report.status != Status::WrongBound || report.stats.bound.is_none());
    match report.proven() {
        Err(Error::WrongBound { index, bound, rest, .. }) => Some((index, bound, rest)),
        _ => None,
    }
}

/// The same, found from the rules.
fn first_fault<const MAX: bool>(
    game: &Graph<MAX>,
    play: &Solution<usize, i32>,
) -> Option<(usize, i128, i128)> {
    let (mut game, mut rest) = (game.clone(), play.score);
    for index in 0..=play.moves.len() {
        if let Some(bound) = game.bound()
            && if MAX { rest > bound } else { rest < bound }
        {
            return Some((index, bound.into(), rest.into()));
        }
        if let Some(&mv) = play.moves.get(index) {
            rest -= game.move_score(mv);
            game.apply(mv);
        }
    }
    None
}

#[test]
fn a_star_keeps_its_line_and_names_the_move() {
    let game = &mut two_roads();
    let report = AStar::new().search(game).unwrap();
    assert_eq!(report.status, Status::WrongBound);
    assert_eq!((&report.answer, report.stats.nodes), (&Some(Solution::new(6, vec![1, 0])), 3));
    let error = report.proven().unwrap_err();
    let words = "before move 2 of the line, 0, `bound` is 7, but the rest of the play scores 4";
    assert!(error.to_string().contains(words) && format!("{error:?}").contains(words), "{error}");

    let all = AStar::new().all_best().search(game).unwrap();
    assert_eq!(all.answer.as_ref().map(|plays| plays.score), Some(6));
    assert_eq!(fault_of(all), Some((1, 7, 4)));
    let mut comparison = Comparison::new();
    comparison.run("astar", AStar::new(), game).unwrap();
    assert!(comparison.rows()[0].wrong_bound && !comparison.agree(), "{comparison}");
}

fn random_bounds_are_caught<const MAX: bool>() {
    let mut caught = [0; 12];
    for seed in seeds(1500) {
        let rng = &mut Rng::with_seed(seed);
        let (error, has_gaps) = (rng.i32(1..12), rng.u8(..4) == 0);
        let start = Graph::<MAX>::puzzle(rng, 16).with_bounds(rng).edited(|position| {
            let error = if rng.u8(..3) == 0 { rng.i32(-error..=error) } else { 0 };
            position.bound = position.bound.filter(|_| !has_gaps || rng.bool()).map(|b| b + error);
        });
        let limits = match rng.u8(..4) {
            0 => tiny_memory(),
            1 => Limits::new().nodes(rng.u64(..40)),
            _ => Limits::new(),
        };
        let game = &mut start.clone();
        for (number, mut search) in searches(&limits).into_iter().enumerate() {
            match search.search(game) {
                Ok(report) => {
                    let play = report.answer.as_ref();
                    let expected = play.and_then(|play| first_fault(&start, play));
                    assert_eq!(play.map_or(Ok(()), |play| play.replay(game)), Ok(()));
                    assert_eq!(fault_of(report), expected, "seed {seed}, search {number}");
                    caught[number] += usize::from(expected.is_some());
                }
                // A short `IdaStar` meets the contradiction before it has a line.
                Err(Error::Inconsistent) if (4..7).contains(&number) => caught[number] += 1,
                Err(error) => assert!(matches!(error, Error::Inconsistent | Error::MissingBound)),
            }
            assert!(*game == start, "seed {seed}, search {number}");
        }
        let top = Dfs::new().top(3).limits(limits);
        for report in [top.clone().search(game), top.memoized().search(game)].into_iter().flatten()
        {
            let expected = report.answer.iter().find_map(|play| first_fault(&start, play));
            assert_eq!(fault_of(report), expected, "seed {seed}");
        }
        if let Ok(report) = AStar::new().all_best().search(game)
            && let (Status::Proven, Some(best)) = (report.status, report.answer)
        {
            assert!(
                best.plays(game).any(|play| first_fault(&start, &play).is_none()),
                "seed {seed}"
            );
        }
        let unpruned = Dfs::new().use_bound(false).solve(game).unwrap();
        assert_eq!(unpruned.map(|play| play.score), start.bellman_ford()[0], "seed {seed}");
    }
    assert!(caught.iter().all(|&count| count >= 20), "{caught:?}");
}

#[test]
fn random_wrong_bounds_are_caught_when_maximizing() {
    random_bounds_are_caught::<true>();
}

#[test]
fn random_wrong_bounds_are_caught_when_minimizing() {
    random_bounds_are_caught::<false>();
}

#[test]
fn a_checkpoint_never_turns_a_wrong_bound_into_a_proof() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str| Checkpoint::open(folder.path().join(name), "graph").unwrap();
    // On a long line the passes of `IdaStar` take large steps, and the last one steps over the
    // fault.
    let mut bounds = (0..).map(|at| if at == 299 { 2 } else { 0 });
    let game =
        &mut Graph::<false>::chain(300, 1, 1).edited(|position| position.bound = bounds.next());
    for nodes in [1 << 20, 1 << 20, 0] {
        let search = IdaStar::new().checkpoint(open("ida")).limits(Limits::new().nodes(nodes));
        assert_eq!(fault_of(search.clone().search(game).unwrap()), Some((299, 2, 1)));
    }

    // The dearer road comes first, so that `Dfs` prunes the cheaper one.
    let game = &mut two_roads().edited(|position| position.moves.reverse());
    for nodes in [100, 100, 0] {
        let search = Dfs::new().checkpoint(open("dfs")).limits(Limits::new().nodes(nodes));
        assert_eq!(fault_of(search.clone().search(game).unwrap()), Some((1, 7, 4)));
    }
    let best = Dfs::new().use_bound(false).checkpoint(open("dfs")).solve(game).unwrap();
    assert_eq!(best.map(|play| play.score), Some(5));
}

/// One choice among costs, whose `bound_from` takes them to be sorted.
struct Choice {
    costs: [u64; 3],
    is_made: bool,
}

impl GameState for Choice {
    type Move = usize;
    type Moves = std::ops::Range<usize>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        0..if self.is_made { 0 } else { 3 }
    }

    fn apply(&mut self, _: usize) {
        self.is_made = true;
    }

    fn undo(&mut self, _: usize, (): ()) {
        self.is_made = false;
    }
}

impl Puzzle for Choice {
    type Score = u64;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, mv: usize) -> u64 {
        self.costs[mv]
    }

    fn end_score(&self) -> Option<u64> {
        self.is_made.then_some(0)
    }

    fn bound_from(&self, mv: usize) -> Option<u64> {
        // The cost 1 stands for a move without a bound.
        Some(self.costs[mv]).filter(|&cost| cost != 1)
    }
}

#[test]
fn the_bound_of_an_earlier_move_covers_the_line() {
    let search = |costs| Dfs::new().solve(&mut Choice { costs, is_made: false });
    assert_eq!(search([3, 5, 8]), Ok(Some(Solution::new(3, vec![0]))));
    assert!(matches!(search([9, 1, 8]), Err(Error::WrongBound { bound: 9, rest: 1, .. })));
    let message = search([u64::MAX - 9, 5, 8]).unwrap_err().to_string();
    let words = "move 1 of the line, 1, `bound_from(0)` or `cut_off` is 18446744073709551606, but";
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_wrong_cut_off_is_caught() {
    let game = &mut minimize(
        3_u32,
        |&left, steps| {
            if left > 0 && !steps.cut_off(2 * left) {
                // A later bound that is right must not hide the wrong one.
                steps.cut_off(0);
                steps.push(left - 1, 1_u32);
            }
        },
        |&left| (left == 0).then_some(0),
    );
    assert_eq!(fault_of(Dfs::new().search(game).unwrap()), Some((0, 6, 3)));
    assert_eq!(fault_of(Dfs::new().memoized().search(game).unwrap()), Some((0, 6, 3)));
    assert_eq!(fault_of(Dfs::new().top(2).search(game).unwrap()), Some((0, 6, 3)));
}

#[test]
fn a_bound_that_cannot_be_wrong_is_not_replayed() {
    for (bound, replayed) in [(None, 0), (Some(0_u32), 0), (Some(1), 50)] {
        let game = &mut Chain::<_, false> { bound, applied: Some(0), ..Chain::new(50, 1, 2) };
        let report = Dfs::new().search(game).unwrap();
        assert_eq!((report.stats.nodes, game.applied), (50, Some(50 + replayed)));
        assert_eq!(fault_of(report), (replayed > 0).then_some((50, 1, 0)));
    }
}

#[test]
fn a_star_calls_no_closure_again_for_an_admissible_bound() {
    let calls = Cell::new(0);
    let stairs = minimize(
        500_u32,
        |&left, steps| {
            calls.set(calls.get() + 1);
            steps.extend(left.checked_sub(1).map(|left| (left, 1_u32)));
        },
        |&left| (left == 0).then_some(0),
    );
    assert!(AStar::new().solve(&mut stairs.with_bound(|&left| left)).is_ok());
    assert_eq!(calls.get(), 500);
}

#[test]
fn a_limit_stops_a_slow_replay_and_keeps_the_line() {
    let (cancel, slow_calls) = (Cancel::new(), Cell::new(0));
    let stairs = minimize(
        5000_u32,
        |&left, steps| steps.extend(left.checked_sub(1).map(|left| (left, 1_u32))),
        |&left| (left == 0).then(|| cancel.cancel()).map(|()| 0),
    );
    let game = &mut stairs.with_bound(|&left| {
        if cancel.is_cancelled() {
            slow_calls.set(slow_calls.get() + 1);
            std::thread::sleep(Duration::from_micros(200));
        }
        left
    });
    let report = Dfs::new().limits(Limits::new().cancel(cancel.clone())).search(game).unwrap();
    assert_eq!(
        (report.status, report.stats.bound),
        (Status::Stopped(Limit::Cancelled), Some(5000))
    );
    assert_eq!((report.answer.map(|play| play.score), game.state()), (Some(5000), &5000));
    assert!(slow_calls.get() <= 256, "{} calls", slow_calls.get());
}
