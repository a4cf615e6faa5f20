//! Measures how well `Expectimax`, `Mcts` and `Nrpa` play. All runs are seeded, so every figure
//! repeats exactly.
//!
//! `strength uct [SIMULATIONS]`, `strength proofs`, `strength 2048`, or
//! `strength samegame FILE PLAYOUTS`.

use std::error::Error;

use fastrand::Rng;
use gametree::cli::Input;
use gametree::{
    Advice, AlphaBeta, Expectimax, GameState, GeneralGame, Mcts, Nrpa, Player, Search, Status,
    Turn, TwoPlayer,
};
use gametree_benches::monte_carlo::{PlainFour, Uct};
use gametree_games::samegame::SameGame;
use gametree_games::twenty48::{Move, Twenty48};

type AnyResult<T = ()> = Result<T, Box<dyn Error>>;

const GAMES: u64 = 200;

/// Plays one game from the empty board, and returns our half points: 2, 1 or 0.
fn duel(seed: u64, exploration: f32, simulations: u64) -> AnyResult<i32> {
    let (mut game, mut opponent) = (PlainFour::default(), Uct::new(exploration, seed));
    let us = if seed.is_multiple_of(2) { Player::First } else { Player::Second };
    let mut seeds = Rng::with_seed(!seed);
    loop {
        if let Some(result) = game.result() {
            return Ok(1 + result * us.sign());
        }
        let choice = if game.turn() == us {
            Mcts::new().seed(seeds.u64(..)).simulations(simulations).search(&mut game)?.answer.best
        } else {
            opponent.choose(&game, simulations)
        };
        game.apply(choice.ok_or("a side found no move")?);
    }
}

fn against_uct(simulations: u64) -> AnyResult {
    for exploration in [0.5, 0.7, 1.0, std::f32::consts::SQRT_2] {
        let half_points: i32 =
            (0..GAMES).map(|seed| duel(seed, exploration, simulations)).sum::<AnyResult<_>>()?;
        let share = 50.0 * f64::from(half_points) / GAMES as f64;
        println!(
            "UCT with a constant of {exploration:.2}: we take {share:.1}% of the points in {GAMES} games"
        );
    }
    Ok(())
}

fn proofs() -> AnyResult {
    let after_random_moves = |seed| {
        let (mut game, mut rng) = (PlainFour::default(), Rng::with_seed(seed));
        for _ in 0..26 {
            game.apply(rng.choice(game.moves().to_vec())?);
            game.result().is_none().then_some(())?;
        }
        Some(game)
    };
    let value = |game: &mut PlainFour| {
        AnyResult::Ok(f64::from(AlphaBeta::new().search(game)?.proven()?.value))
    };
    let (mut proven, mut wrong) = (0, 0);
    for mut game in (0..).filter_map(after_random_moves).take(GAMES as usize) {
        let report = Mcts::new().simulations(100_000).search(&mut game)?;
        if let (Status::Proven, Some(best)) = (report.status, report.answer.best) {
            let before = value(&mut game)?;
            game.apply(best);
            proven += 1;
            wrong += u32::from(
                [before, value(&mut game)?]
                    .iter()
                    .any(|value| (value - report.answer.value.0).abs() > 0.0),
            );
        }
    }
    println!(
        "{proven} of {GAMES} positions of 26 stones are proven, and {wrong} of those are wrong"
    );
    Ok(())
}

fn play_2048(
    name: &str,
    mut search: impl Search<Twenty48, Answer = Advice<Move, f64>>,
) -> AnyResult {
    let mut total = 0.0;
    for seed in 0..20 {
        let (mut game, mut rng) = (Twenty48::new(), Rng::with_seed(seed));
        loop {
            let mut weighted_outcomes = Vec::new();
            let choice = if game.to_move() == Turn::Chance {
                game.outcomes(|mv, weight| weighted_outcomes.extend((0..weight).map(|_| mv)));
                rng.choice(weighted_outcomes)
            } else {
                search.search(&mut game)?.answer.best
            };
            let Some(mv) = choice else { break };
            total += game.reward(mv);
            game.apply(mv);
        }
    }
    println!("2048, {name}: a mean of {:.0} in 20 games", total / 20.0);
    Ok(())
}

fn samegame(path: &str, playouts: u64) -> AnyResult {
    let (mut input, mut total) = (Input::new(std::fs::File::open(path)?), 0);
    while let Some(mut board) = input.instance::<SameGame>()? {
        total +=
            Nrpa::new().simulations(playouts).search(&mut board)?.answer.ok_or("no play")?.score;
    }
    println!("SameGame, {playouts} playouts a board: a total of {total}");
    Ok(())
}

fn main() -> AnyResult {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["uct"] => against_uct(2000),
        ["uct", simulations] => against_uct(simulations.parse()?),
        ["proofs"] => proofs(),
        ["2048"] => {
            play_2048("30 simulations a move", Mcts::new().simulations(30))?;
            play_2048("depth 3", Expectimax::new().memoized().depth(3))
        }
        ["samegame", path, playouts] => samegame(path, playouts.parse()?),
        _ => {
            Err("usage: strength uct [SIMULATIONS] | proofs | 2048 | samegame FILE PLAYOUTS".into())
        }
    }
}
