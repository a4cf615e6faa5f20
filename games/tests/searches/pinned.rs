//! The answer, line and node count of every search on a few fixed instances.
//!
//! A count here is a signature: it moves only on purpose, with the reason in the commit.

use std::fmt::{Debug, Write};

use fastrand::Rng;
use gametree::cli::Playable;
use gametree::{
    AStar, AlphaBeta, Answer, Beam, Bidirectional, Count, Dfs, DistanceMap, Distances, Expectimax,
    GameState, IdaStar, Keyed, Limits, Mcts, Nrpa, Puzzle, Report, Retrograde, Search, Tablebase,
    TwoPlayer, fewest_moves, solutions,
};
use gametree_games::connect_four::ConnectFour;
use gametree_games::fifteen::Fifteen;
use gametree_games::knapsack::Knapsack;
use gametree_games::peg_solitaire::PegSolitaire;
use gametree_games::pig::Pig;
use gametree_games::queens::Queens;
use gametree_games::teen_shark::TeenShark;
use gametree_games::twenty48::Twenty48;

use crate::cyclic::cyclic_game;
use crate::graph::Graph;

#[derive(Default)]
struct Log(String);

impl Log {
    fn title(&mut self, title: &str) {
        writeln!(self.0, "{title}").unwrap();
    }

    fn run<G: GameState, S>(&mut self, name: &str, mut search: S, game: &mut G)
    where
        S: Search<G, Answer: Answer<G::Move>>,
    {
        let report = search.search(game).unwrap();
        let (answer, line) = (report.answer.summary(), report.answer.line());
        let (status, nodes) = (report.status, report.stats.nodes);
        writeln!(self.0, "  {name}: {answer}, {status:?}, {nodes} nodes, {line:?}").unwrap();
    }

    /// For a search that answers with a table of positions, and has no line.
    fn table<A>(&mut self, name: &str, report: &Report<A>, len: fn(&A) -> usize) {
        let (positions, status, nodes) = (len(&report.answer), report.status, report.stats.nodes);
        writeln!(self.0, "  {name}: {positions} positions, {status:?}, {nodes} nodes").unwrap();
    }

    fn acyclic<G: Puzzle + Keyed>(&mut self, game: &mut G) {
        self.run("dfs", Dfs::new(), game);
        self.run("dfs, table", Dfs::new().memoized(), game);
        self.run("dfs, no bound", Dfs::new().use_bound(false), game);
        self.run("dfs, no bound, table", Dfs::new().use_bound(false).memoized(), game);
        self.run("dfs, 40 nodes", Dfs::new().memoized().limits(Limits::new().nodes(40)), game);
        self.run("count", Count::new(), game);
        self.run("count, table", Count::new().memoized(), game);
        self.run("beam of 3", Beam::new().width(3), game);
        let mut list = solutions(game);
        let third = list.nth(2).map(|play| play.unwrap().moves);
        writeln!(self.0, "  third play: {} nodes, {third:?}", list.stats().nodes).unwrap();
    }

    fn bounded<G: Puzzle + Keyed + Clone>(&mut self, game: &mut G) {
        self.run("ida", IdaStar::new(), game);
        self.run("ida, table", IdaStar::new().memoized(), game);
        self.run("astar", AStar::new(), game);
        self.run("beam, table", Beam::new().memoized(), game);
    }

    fn two_player<G: TwoPlayer + Keyed + Debug>(&mut self, game: &mut G) {
        self.run("alpha-beta", AlphaBeta::new(), game);
        self.run("alpha-beta, table", AlphaBeta::new().memoized(), game);
        self.run("depth 6", AlphaBeta::new().depth(6), game);
        self.run("depth 6, table", AlphaBeta::new().depth(6).memoized(), game);
        self.run("300 nodes", AlphaBeta::new().memoized().limits(Limits::new().nodes(300)), game);
    }
}

#[test]
fn answers_lines_and_node_counts_stay() {
    let mut log = Log::default();
    log.title("teen shark");
    let tank = &mut TeenShark::parse(TeenShark::EXAMPLE).unwrap();
    log.acyclic(tank);
    log.bounded(tank);

    log.title("knapsack");
    let items: Vec<_> = (1..=16).map(|item| (item * 37 % 23 + 20, item * 37 % 23 + 10)).collect();
    let sack = &mut Knapsack::new(150, &items);
    log.acyclic(sack);
    log.run("nrpa", Nrpa::new().simulations(100), sack);
    log.bounded(sack);

    log.title("queens");
    log.acyclic(&mut Queens::new(8).unwrap());
    log.title("peg solitaire");
    log.acyclic(&mut PegSolitaire::parse("o.oo\noooo\noooo\noooo").unwrap());
    log.title("fifteen");
    log.bounded(&mut Fifteen::new(&[8, 6, 7, 2, 5, 4, 3, 0, 1]).unwrap());
    log.title("pancakes");
    let flips = |&stack: &[u8; 6]| {
        (2..=6).map(move |top| {
            let mut after = stack;
            after[..top].reverse();
            after
        })
    };
    let sorted = fewest_moves([1, 2, 3, 4, 5, 6], flips, |stack| stack.is_sorted());
    let stack = &mut sorted.at([5, 3, 6, 1, 4, 2]);
    log.run("bidirectional", Bidirectional::to(sorted), stack);

    log.title("random puzzle");
    let graph = &mut Graph::<false>::puzzle(&mut Rng::with_seed(3), 40);
    log.acyclic(graph);
    log.title("random maze");
    let maze = &mut Graph::<true>::maze(&mut Rng::with_seed(1), 30, 1);
    log.bounded(maze);
    log.table("distances", &Distances::new().search(maze).unwrap(), DistanceMap::len);

    log.title("connect four");
    log.two_player(&mut ConnectFour::parse("5554224333234511764415115").unwrap());
    log.title("random duel");
    log.two_player(&mut Graph::<true>::two_player(&mut Rng::with_seed(7), 60));
    log.title("random duel with cycles");
    let duel = cyclic_game(&mut Rng::with_seed(7), 200);
    let starts = (0..duel.positions.len()).map(|at| duel.moved_to(at));
    log.table("retrograde", &Retrograde::new().search_from(starts).unwrap(), Tablebase::len);

    log.title("2048");
    let board = &mut Twenty48::parse("2 4 0\n0 2 0\n0 0 8").unwrap();
    log.run("expectimax", Expectimax::new().depth(3), board);
    log.run("expectimax, table", Expectimax::new().depth(3).memoized(), board);
    log.run("mcts", Mcts::new().simulations(100), board);
    log.title("pig");
    log.run("cycles", Expectimax::new().memoized().cycles(1e-9), &mut Pig::parse("8").unwrap());

    let pinned = include_str!("pinned.txt");
    assert!(log.0.lines().eq(pinned.lines()), "the searches now give:\n{}", log.0);
}
