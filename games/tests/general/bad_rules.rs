//! Rules that break the contract are errors, which `check!` explains.

use gametree::{Error, Expectimax, FaultKind, Limits, Mcts, Search, Turn, ZeroSum, check};

use crate::stochastic::{Payoffs, Position, StochasticGraph, TestPayoff};

/// A player picks one of two rolls of a die, and a second player then picks an end.
fn sound<P: TestPayoff>() -> StochasticGraph<P> {
    StochasticGraph::new(vec![
        Position::new(Turn::Player(0), &[1, 1]),
        Position::new(Turn::Chance, &[2, 4]),
        Position::new(Turn::Player(P::PLAYER_COUNT - 1), &[3, 4]),
        Position::over(1.0),
        Position::over(2.0),
    ])
}

type Flaw = (fn(&mut [Position]), Error, FaultKind);

const FLAWS: [Flaw; 8] = [
    (|positions| positions[1].edges.clear(), Error::NoOutcome, FaultKind::Chance),
    (
        |positions| positions[1].edges.iter_mut().for_each(|edge| edge.weight = 0),
        Error::NoOutcome,
        FaultKind::Chance,
    ),
    (|positions| positions[3] = Position::over(f64::NAN), Error::NotFinite, FaultKind::Payoff),
    (
        |positions| positions[3] = Position::over(f64::NEG_INFINITY),
        Error::NotFinite,
        FaultKind::Payoff,
    ),
    (|positions| positions[2].edges[0].reward = [f64::NAN; 4], Error::NotFinite, FaultKind::Payoff),
    (
        |positions| positions[1].edges[0].reward = [f64::INFINITY; 4],
        Error::NotFinite,
        FaultKind::Payoff,
    ),
    (|positions| positions[2].turn = Turn::Player(4), Error::NoSuchPlayer, FaultKind::Payoff),
    (|positions| positions[2].edges.clear(), Error::Stuck, FaultKind::Stuck),
];

fn refuses_flaws<P: TestPayoff>() {
    for (flaw, error, _) in FLAWS {
        let game = &mut sound::<P>().edited(flaw);
        for report in [
            Expectimax::new().search(game),
            Expectimax::new().memoized().search(game),
            Mcts::new().search(game),
            Mcts::new().threads(2).search(game),
        ] {
            assert_eq!((report.err(), game.at), (Some(error.clone()), 0));
        }
    }
}

#[test]
fn every_search_refuses_bad_rules() {
    refuses_flaws::<f64>();
    refuses_flaws::<ZeroSum>();
    refuses_flaws::<Payoffs>();
    for (flaw, error, _) in FLAWS {
        let game = &mut sound::<f64>().edited(flaw);
        assert_eq!(Expectimax::new().memoized().cycles(1e-9).search(game).err(), Some(error));
    }
}

#[test]
fn check_names_each_flaw() {
    let fault = |flaw| check!(sound::<Payoffs>().edited(flaw)).err().map(|fault| fault.kind);
    for (flaw, _, kind) in FLAWS {
        assert_eq!(fault(flaw), Some(kind));
    }
    assert_eq!(fault(|_| ()), None);
    assert_eq!(fault(|positions| positions[2].edges[1].prior = -1.0), Some(FaultKind::Prior));
    assert_eq!(fault(|positions| positions[2].guess = [f64::NAN; 4]), Some(FaultKind::Payoff));
    assert_eq!(fault(|positions| positions[2].range = 0.0..=1.5), Some(FaultKind::ValueRange));
}

#[test]
fn a_bad_prior_or_guess_is_an_error_where_it_is_asked() {
    for prior in [-1.0, f32::NAN, f32::INFINITY] {
        let game = &mut sound::<f64>().edited(|positions| positions[2].edges[1].prior = prior);
        assert_eq!(Mcts::new().search(game).err(), Some(Error::BadPrior));
        assert!(Expectimax::new().search(game).is_ok());
    }
    let game = &mut sound::<f64>().edited(|positions| positions[2].guess = [f64::NAN; 4]);
    assert_eq!(Expectimax::new().depth(1).search(game).err(), Some(Error::NotFinite));
    assert_eq!(Mcts::new().playout_depth(0).search(game).err(), Some(Error::NotFinite));
    assert!(Expectimax::new().search(game).is_ok());
}

#[test]
fn payoffs_too_large_to_add_are_an_error() {
    let game = &mut sound::<f64>().edited(|positions| {
        positions
            .iter_mut()
            .flat_map(|position| &mut position.edges)
            .for_each(|edge| edge.reward = [f64::MAX; 4]);
    });
    assert_eq!(Expectimax::new().search(game).err(), Some(Error::Overflow));
    assert_eq!(Expectimax::new().memoized().cycles(1e-9).search(game).err(), Some(Error::Overflow));
    assert_eq!(Mcts::new().search(game).err(), Some(Error::Overflow));
}

#[test]
fn an_endless_game_is_an_error() {
    let game = &mut StochasticGraph::<f64>::new(vec![
        Position::new(Turn::Player(0), &[1, 1]),
        Position::new(Turn::Chance, &[0]),
    ]);
    assert_eq!(Mcts::new().search(game).err(), Some(Error::EndlessPlayout));
    assert_eq!(
        Mcts::new().limits(Limits::new().memory(8 << 20)).search(game).err(),
        Some(Error::EndlessPlayout)
    );
    assert_eq!(Expectimax::new().memoized().search(game).err(), Some(Error::Cycle));
    assert_eq!(
        Expectimax::new().memoized().cycles(1e-9).search(game).err(),
        Some(Error::OpenRange)
    );
    assert!(Mcts::new().playout_depth(9).simulations(50).search(game).is_ok() && game.at == 0);
}

#[test]
fn a_free_wait_is_an_error() {
    let game = &mut StochasticGraph::<f64>::new(vec![
        Position::new(Turn::Player(0), &[0, 1]),
        Position::over(0.5),
    ])
    .edited(|positions| positions[0].range = 0.0..=1.0);
    assert_eq!(
        Expectimax::new().memoized().cycles(1e-9).search(game).err(),
        Some(Error::NoConvergence)
    );
}
