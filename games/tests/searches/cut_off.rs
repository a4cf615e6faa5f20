//! Pruning the rest of a list of moves, with `Steps::cut_off` and `Puzzle::bound_from`.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::Arc;

use fastrand::Rng;
use gametree::{
    Aim, Dfs, FnPuzzle, FnRules, IdaStar, Keyed, Limits, Puzzle, Search, Status, Steps, maximize,
    minimize,
};

use crate::best_play::{BestPlay, assert_finds};
use crate::graph::{Graph, Position, all_plays};
use crate::newtype::Newtype;
use crate::resumable::{resume_until_proven, run_with};
use crate::seeds::seeds;
use crate::{boxed, tiny_memory};

/// A random graph, in which most moves have an admissible bound on themselves and the later moves.
struct BoundedGraph {
    positions: Arc<Vec<Position>>,
    bounds_from: Vec<Vec<Option<i32>>>,
}

impl BoundedGraph {
    fn random<const MAX: bool>(rng: &mut Rng, size: usize) -> Arc<Self> {
        // Small scores make many ties.
        let divisor = rng.i32(1..6);
        let graph = Graph::<MAX>::puzzle(rng, size)
            .edited(|at| at.moves.iter_mut().for_each(|(_, score)| *score /= divisor))
            .with_bounds(rng);
        let (to_go, sign, looseness) =
            (graph.bellman_ford(), if MAX { 1 } else { -1 }, rng.i32(0..4));
        let mut bound_of = |moves: &[(usize, i32)]| {
            let gains = moves.iter().filter_map(|&(to, score)| Some((score + to_go[to]?) * sign));
            let gain = gains.max().unwrap_or_else(|| rng.i32(-9..9)) + rng.i32(0..=looseness);
            (rng.u8(..4) > 0).then_some(gain * sign)
        };
        // The last bound of a position covers no move.
        let bounds_from = (graph.positions.iter())
            .map(|at| (0..=at.moves.len()).map(|first| bound_of(&at.moves[first..])).collect())
            .collect();
        Arc::new(Self { positions: graph.positions, bounds_from })
    }

    /// It goes on pushing after a cut, and such pushes must be ignored.
    fn push_steps(&self, at: usize, steps: &mut Steps<usize, i32>) {
        for (index, bound) in self.bounds_from[at].iter().enumerate() {
            bound.map(|bound| steps.cut_off(bound));
            steps.extend(self.positions[at].moves.get(index).copied());
        }
    }
}

macro_rules! puzzle_on {
    ($aim:ident, $graph:expr) => {{
        let [one, two, three] = [(); 3].map(|()| Arc::clone(&$graph));
        $aim(0, move |&at, steps| one.push_steps(at, steps), move |&at| two.positions[at].end)
            .with_bound(move |&at| three.positions[at].bound.unwrap())
    }};
}

trait Rules: FnRules<usize, i32, Key = usize> + Send + Sync {}

impl<R: FnRules<usize, i32, Key = usize> + Send + Sync> Rules for R {}

fn minimizing(seed: u64, size: usize) -> FnPuzzle<usize, i32, impl Rules> {
    let graph = BoundedGraph::random::<false>(&mut Rng::with_seed(seed), size);
    puzzle_on!(minimize, graph)
}

/// The newtype reaches the bounds only through `bound_from`, as a game that plays in place does.
fn maximizing_in_place(seed: u64, size: usize) -> Newtype<FnPuzzle<usize, i32, impl Rules>> {
    let graph = BoundedGraph::random::<true>(&mut Rng::with_seed(seed), size);
    Newtype(puzzle_on!(maximize, graph))
}

trait Game:
    Puzzle<Move = usize, Score = i32> + Keyed<Key = usize> + Clone + PartialEq + Debug + Send
{
}

impl<G> Game for G where
    G: Puzzle<Move = usize, Score = i32> + Keyed<Key = usize> + Clone + PartialEq + Debug + Send
{
}

/// Every play, best first, and in move order among equals.
fn ranked_plays<G: Game>(game: &G) -> Vec<(i32, Vec<usize>)> {
    let mut plays = all_plays(game);
    plays.sort_by_key(|play| if G::AIM == Aim::Maximize { -play.0 } else { play.0 });
    plays
}

fn agrees_with_brute_force(mut game: impl Game, seed: u64) {
    let (plays, game) = (ranked_plays(&game), &mut game);
    let pair = |play: BestPlay| play.map(|play| (play.score, play.moves));
    for memory in [Limits::new(), tiny_memory()] {
        let memoized = Dfs::new().memoized().limits(memory.clone()).search(game).unwrap();
        assert_eq!(pair(memoized.proven().unwrap()).as_ref(), plays.first(), "seed {seed}");
        let best = plays.first().map(|play| play.0);
        assert_finds(IdaStar::new().memoized().limits(memory), game, best, seed);
    }
    // These reuse the puzzle, in which earlier searches have left lists that were cut.
    let plain = Dfs::new().search(game).unwrap();
    assert_eq!(pair(plain.proven().unwrap()).as_ref(), plays.first(), "seed {seed}");
    assert_finds(IdaStar::new(), game, plays.first().map(|play| play.0), seed);
    for top in [Dfs::new().top(4).search(game), Dfs::new().memoized().top(4).search(game)] {
        let top = top.unwrap().proven().unwrap();
        assert!(top.iter().map(|play| play.score).eq(plays.iter().take(4).map(|play| play.0)));
        assert!(top.iter().all(|play| play.replay(game).is_ok()), "seed {seed}");
    }
    let stopped =
        Dfs::new().memoized().limits(Limits::new().nodes(seed % 20)).search(game).unwrap();
    assert!(stopped.answer.is_none_or(|play| play.replay(game).is_ok()), "seed {seed}");
    assert_eq!(ranked_plays(game), plays, "seed {seed}");
}

#[test]
fn one_thread_agrees_with_brute_force() {
    for seed in seeds(2000) {
        agrees_with_brute_force(minimizing(seed, 14), seed);
        agrees_with_brute_force(maximizing_in_place(seed, 14), seed);
    }
}

fn shares_and_resumes(mut game: impl Game, plan: (u64, u64, bool)) {
    let (game, seed) = (&mut game, plan.0);
    let unpruned = Dfs::new().memoized().use_bound(false).search(game).unwrap();
    let best = unpruned.proven().unwrap().map(|play| play.score);
    assert_finds(Dfs::new().threads(3), game, best, seed);
    assert_finds(IdaStar::new().memoized().threads(3), game, best, seed);
    let by_dfs = resume_until_proven(plan, |setup| run_with!(Dfs::new(), setup, game));
    let by_ida = resume_until_proven(plan, |setup| run_with!(IdaStar::new(), setup, game));
    for play in [by_dfs, by_ida] {
        assert_eq!(play.as_ref().map(|play| play.score), best, "seed {seed}");
        assert!(play.is_none_or(|play| play.replay(game).is_ok()), "seed {seed}");
    }
}

#[test]
fn threads_and_checkpoints_agree_with_a_search_without_bounds() {
    for seed in seeds(150) {
        let (size, nodes) = if seed % 3 == 0 { (150, 3000) } else { (14, 9) };
        shares_and_resumes(minimizing(seed, size), (seed, nodes, true));
        shares_and_resumes(maximizing_in_place(seed, size), (seed, nodes, true));
    }
}

#[test]
fn searching_by_value_takes_the_same_nodes_as_in_place() {
    for seed in seeds(500) {
        let Newtype(mut game) = maximizing_in_place(seed, 20);
        let by_value = Dfs::new().search(&mut game).unwrap();
        let in_place = Dfs::new().search(&mut Newtype(game)).unwrap();
        assert_eq!(by_value.answer, in_place.answer, "seed {seed}");
        assert_eq!(by_value.stats.nodes, in_place.stats.nodes, "seed {seed}");
    }
}

#[test]
fn each_search_that_prunes_cuts_the_list_short() {
    const SHORTEST_RULERS: [u32; 6] = [0, 1, 3, 6, 11, 17];
    let cuts = Cell::new(0);
    let mut ruler = boxed::minimize(
        (6, 0_u32, 0_u64, 0_u64),
        |&(left, length, back, used), steps| {
            for gap in (1..63 - length).take_while(|_| left > 0) {
                if steps.cut_off(gap + SHORTEST_RULERS[left - 1]) {
                    cuts.set(cuts.get() + 1);
                    break;
                }
                let back = (back | 1) << gap;
                if back & used == 0 {
                    steps.push((left - 1, length + gap, back, used | back), gap);
                }
            }
        },
        |ruler| (ruler.0 == 0).then_some(0),
    );
    let searches: [&mut dyn Search<_, Answer = _>; 3] =
        [&mut Dfs::new(), &mut Dfs::new().memoized(), &mut IdaStar::new()];
    for search in searches {
        let report = search.search(&mut ruler).unwrap();
        assert_eq!((report.status, report.answer.unwrap().score), (Status::Proven, 25));
        assert!(cuts.take() > 100 && report.stats.nodes < 100_000, "{:?}", report.stats);
    }
    assert_eq!(Dfs::new().top(2).search(&mut ruler).unwrap().answer[1].score, 25);
    assert!(cuts.take() > 100);
    let mut unpruned = Dfs::new().use_bound(false).limits(Limits::new().nodes(5000));
    assert!(unpruned.search(&mut ruler).is_ok() && cuts.take() == 0);
}
