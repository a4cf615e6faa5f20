//! What `Mcts` estimates: the odds, the seed, the limits and the threads.

use std::time::Duration;

use gametree::cli::Playable;
use gametree::{GameState, GeneralGame, Limit, Limits, Mcts, Search, Status, Turn};
use gametree_games::twenty48::Twenty48;

use crate::stochastic::{Payoffs, Position, StochasticGraph};
use crate::tiny_memory;

const WEIGHTS: [u32; 5] = [1, 0, 2, 9, 4];

/// A die whose four possible faces each pay one player, rolled after `prefix` forced moves. A long
/// tail of forced moves keeps the value from being proven.
fn loaded_die(prefix: usize) -> StochasticGraph<Payoffs> {
    let step = |at: usize| Position::new(Turn::Player(0), &[at + 1]);
    let mut die = Position::new(Turn::Chance, &[prefix + 1; 5]);
    for ((edge, weight), player) in die.edges.iter_mut().zip(WEIGHTS).zip([0, 0, 1, 2, 3]) {
        (edge.weight, edge.reward[player]) = (weight, 1.0);
    }
    let tail = [Position::new(Turn::Chance, &[prefix + 1, prefix + 2]), Position::over(0.0)];
    StochasticGraph::new((0..prefix).map(step).chain([die]).chain(tail).collect())
}

#[test]
fn outcomes_are_drawn_by_their_weights_in_the_tree_and_in_playouts() {
    let draws = 40_000;
    // With so little memory the tree never reaches a die that lies 300 moves in.
    for (prefix, limits) in [(0, Limits::new()), (300, tiny_memory())] {
        let search = &mut Mcts::new().seed(1).simulations(draws).limits(limits);
        let report = search.search(&mut loaded_die(prefix)).unwrap();
        assert_eq!(
            (report.status, report.stats.simulations),
            (Status::Stopped(Limit::Simulations), draws)
        );
        let deviation =
            |(share, weight): (f64, f64)| (share - weight / 16.0).powi(2) / (weight / 16.0);
        let chi_squared = draws as f64
            * report.answer.value.into_iter().zip([1.0, 2.0, 9.0, 4.0]).map(deviation).sum::<f64>();
        // Three degrees of freedom pass 16.27 once in a thousand times.
        assert!(chi_squared < 16.27, "{prefix}: {:?}", report.answer.value);
    }
}

#[test]
fn playouts_follow_the_prior() {
    let step = |at: usize| Position::new(Turn::Player(0), &[at + 1]);
    let mut fork = Position::new(Turn::Player(0), &[301, 302, 303]);
    fork.edges.iter_mut().zip([0.0, 1.0, 3.0]).for_each(|(edge, prior)| edge.prior = prior);
    let ends = [fork, Position::over(1e9), Position::over(0.0), Position::over(1.0)];
    let game = &mut StochasticGraph::<f64>::new((0..300).map(step).chain(ends).collect());
    let value = Mcts::new().limits(tiny_memory()).search(game).unwrap().answer.value;
    assert!((value - 0.75).abs() < 0.02, "{value}");
}

fn board() -> Twenty48 {
    Twenty48::parse("2 4 0\n0 2 0\n0 0 8").unwrap()
}

#[test]
fn a_seed_repeats_a_run() {
    let run = |seed| Mcts::new().seed(seed).simulations(200).search(&mut board()).unwrap().answer;
    assert!(run(5) == run(5) && run(5) != run(6));
}

#[test]
fn every_simulation_is_counted_once_whatever_the_threads() {
    for (threads, simulations) in [(1, 101), (2, 101), (7, 101), (7, 3), (2, 0)] {
        let report =
            Mcts::new().simulations(simulations).threads(threads).search(&mut board()).unwrap();
        let visits: u64 = report.answer.choices.iter().map(|choice| choice.visits).sum();
        assert_eq!((visits, report.stats.simulations), (simulations, simulations));
        assert!(
            report.answer.best.is_some() && report.status == Status::Stopped(Limit::Simulations)
        );
    }
}

#[test]
fn a_limit_stops_it_with_a_move() {
    for (limits, limit) in [
        (Limits::new().nodes(0), Limit::Nodes),
        (Limits::new().nodes(5000), Limit::Nodes),
        (Limits::new().time(Duration::from_millis(5)), Limit::Time),
    ] {
        let (game, search) = (&mut board(), Mcts::new().limits(limits));
        for report in
            [search.clone().search(game).unwrap(), search.threads(2).search(game).unwrap()]
        {
            assert_eq!((report.status, *game), (Status::Stopped(limit), board()));
            assert!(
                report.answer.best.is_some()
                    && (limit == Limit::Time || report.stats.nodes <= 5000)
            );
        }
    }
}

#[test]
fn a_full_tree_stops_growing_and_the_simulations_go_on() {
    let bytes = 1 << 20;
    let mut search =
        Mcts::new().simulations(60_000).playout_depth(2).limits(Limits::new().memory(bytes));
    let mut report = None;
    let heap = allocation_counter::measure(|| report = search.search(&mut board()).ok());
    let report = report.unwrap();
    assert_eq!(
        (report.status, report.stats.simulations),
        (Status::Stopped(Limit::Simulations), 60_000)
    );
    // The counter holds both copies of a list that grows.
    assert!(heap.bytes_max < 2 * bytes as u64 && (bytes / 2..=bytes).contains(&report.stats.bytes));
    let report = search.threads(3).search(&mut board()).unwrap();
    assert!(
        report.stats.simulations == 60_000 && report.stats.bytes <= bytes,
        "{:?}",
        report.stats
    );
}

/// After two moves, the moves have no end.
struct EndlessMoves(u8);

impl GameState for EndlessMoves {
    type Move = u64;
    type Moves = std::ops::Range<u64>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        0..if self.0 < 2 { 1 } else { u64::MAX }
    }

    fn apply(&mut self, _: u64) {
        self.0 += 1;
    }

    fn undo(&mut self, _: u64, (): ()) {
        self.0 -= 1;
    }
}

impl GeneralGame for EndlessMoves {
    type Payoff = f64;

    fn to_move(&self) -> Turn<f64> {
        Turn::Player(0)
    }
}

#[test]
fn a_limit_stops_a_playout_among_endless_moves() {
    let limits = Limits::new().time(Duration::from_millis(5));
    assert_eq!(
        Mcts::new().limits(limits).search(&mut EndlessMoves(0)).unwrap().status,
        Status::Stopped(Limit::Time)
    );
}

#[test]
fn a_single_player_takes_the_quickest_end_unless_a_slower_one_pays_more() {
    for (late_payoff, best) in [(1e-13, 1), (2e-13, 0)] {
        let game = &mut StochasticGraph::<f64>::new(vec![
            Position::new(Turn::Player(0), &[1, 4]),
            Position::new(Turn::Player(0), &[2]),
            Position::new(Turn::Player(0), &[3]),
            Position::over(late_payoff),
            Position::new(Turn::Chance, &[5, 5]),
            Position::over(1e-13),
        ]);
        assert_eq!(Mcts::new().solve(game).unwrap().best, Some(best));
    }
}
