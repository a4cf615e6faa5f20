//! `check!` and `general_tree` on general games.

use fastrand::Rng;
use gametree::{
    Advice, Aim, Error, Expectimax, FaultKind, GameState, GeneralGame, Limiter, Limits, Puzzle,
    Report, Search, Status, Turn, ZeroSum, check, general_tree,
};

use crate::seeds::seeds;
use crate::stochastic::{Payoffs, Position, StochasticGraph, TestPayoff};

fn passes_check<P: TestPayoff>() {
    for seed in seeds(8) {
        let rng = &mut Rng::with_seed(seed);
        let game = if P::PLAYER_COUNT < 3 && rng.bool() {
            StochasticGraph::<P>::cyclic(rng, 9)
        } else {
            StochasticGraph::acyclic(rng, 12)
        };
        check!(game.with_ranges(rng, 1.0)).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
}

#[test]
fn check_finds_no_fault_in_sound_rules() {
    passes_check::<f64>();
    passes_check::<ZeroSum>();
    passes_check::<Payoffs>();
}

fn coin() -> StochasticGraph<f64> {
    let positions = vec![
        Position::new(Turn::Player(0), &[1]),
        Position::new(Turn::Chance, &[2, 3]),
        Position::over(0.0),
        Position::over(8.0),
    ];
    StochasticGraph::new(positions).edited(|positions| {
        (positions[0].guess, positions[0].range, positions[1].edges[0].weight) =
            ([5.0; 4], 1.0..=9.0, 3);
        (positions[0].edges[0].prior, positions[0].edges[0].reward) = (2.5, [0.5; 4]);
    })
}

/// Its puzzle would end where the dice begin.
impl Puzzle for StochasticGraph<[f64; 1]> {
    type Score = ();
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, _: usize) {}

    fn end_score(&self) -> Option<()> {
        self.moves().is_empty().then_some(())
    }
}

impl TestPayoff for [f64; 1] {
    const PLAYER_COUNT: usize = 1;
    fn of(payoffs: Payoffs) -> Self {
        [payoffs[0]]
    }
    fn payoffs(self) -> Payoffs {
        [self[0]; 4]
    }
}

#[test]
fn a_game_with_chance_is_no_puzzle() {
    let fault = check!(StochasticGraph::<[f64; 1]>::new(coin().positions.to_vec())).unwrap_err();
    assert!(fault.kind == FaultKind::Chance && fault.to_string().contains("Puzzle"), "{fault}");
}

#[test]
fn a_tree_shows_the_odds() {
    let dot = general_tree(&coin(), Expectimax::new()).unwrap().to_string();
    assert!(dot.contains("0 (3/4)") && dot.contains("1 (1/4)") && dot.contains("8.5"), "{dot}");
}

/// A search that asserts that its game answers as `coin` does in every provided method.
struct Inspector;

impl<G: GeneralGame<Move = usize, Payoff = f64>> Search<G> for Inspector {
    type Answer = Advice<usize, f64>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        assert_eq!(
            (game.prior(0), game.reward(0), game.guess(), game.payoff_range()),
            (2.5, 0.5, 5.0, 1.0..=9.0)
        );
        let (undo, mut outcomes) = (game.apply(0), Vec::new());
        game.outcomes(|mv, weight| outcomes.push((mv, weight)));
        game.undo(0, undo);
        assert_eq!(outcomes, [(0, 3), (1, 1)]);
        Ok(Report::new(
            Advice::new(2.5, Some(0)),
            Status::Proven,
            Limiter::new(&Limits::new()).stats(),
        ))
    }
}

#[test]
fn a_wrapper_forwards_the_methods_that_have_defaults() {
    assert_eq!(general_tree(&coin(), Inspector).unwrap().status(), Status::Proven);
}
