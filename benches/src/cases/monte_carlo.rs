//! The speed of Monte Carlo simulations. The answers are estimates that differ between the sides,
//! so the digest is the number of simulations.

use gametree::{GameState, Mcts, Nrpa, Search};
use minimax::{Game, MCTSOptions, MonteCarloTreeSearch, Strategy, Winner};

use super::{case, each};
use crate::instances::samegame_boards;
use crate::monte_carlo::{PlainFour, Uct};
use crate::{Case, Run, Target};

const SIMULATIONS: u64 = 50_000;

/// The empty board, and the seven after one move.
fn openings() -> Vec<PlainFour> {
    let after = |column| {
        let mut game = PlainFour::default();
        game.apply(column);
        game
    };
    (0..7).map(after).chain([PlainFour::default()]).collect()
}

fn simulate<G: GameState + 'static>(games: Vec<G>, mut search: impl Search<G> + 'static) -> Run {
    each(games, move |game| {
        search.search(game).expect("the rules are sound").stats.simulations.into()
    })
}

fn ours() -> Run {
    simulate(openings(), Mcts::new().simulations(SIMULATIONS))
}

/// The hand-written UCT, with the exploration constant at which it plays best.
fn by_hand() -> Run {
    let mut uct = Uct::new(0.5, 0);
    each(openings(), move |game| uct.choose(game, SIMULATIONS).map_or(0, |_| SIMULATIONS.into()))
}

struct Peer;

impl Game for Peer {
    type S = PlainFour;
    type M = u8;

    fn generate_moves(game: &PlainFour, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(game).or_else(|| {
            moves.extend(game.columns());
            None
        })
    }

    fn apply(game: &mut PlainFour, column: u8) -> Option<PlainFour> {
        let mut next = *game;
        next.apply(column);
        Some(next)
    }

    fn get_winner(game: &PlainFour) -> Option<Winner> {
        if game.is_won() {
            Some(Winner::PlayerJustMoved)
        } else {
            game.is_full().then_some(Winner::Draw)
        }
    }
}

fn peer(rollouts_before_expanding: u32) -> Run {
    let options = MCTSOptions::default().with_rollouts_before_expanding(rollouts_before_expanding);
    let mut search = MonteCarloTreeSearch::<Peer>::new(options.with_num_threads(1));
    search.set_max_rollouts(SIMULATIONS as u32);
    each(openings(), move |game| search.choose_move(game).map_or(0, |_| SIMULATIONS.into()))
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case("mcts: plain connect four", Target::Faster(0.65), &[("Mcts", ours), ("UCT", by_hand)]),
        case(
            "mcts: peer",
            Target::Faster(3.0),
            &[("Mcts", ours), ("minimax", || peer(0)), ("minimax, expanding late", || peer(1))],
        ),
        case(
            "mcts: threads",
            Target::Faster(1.7),
            &[
                ("2 threads", || {
                    simulate(openings(), Mcts::new().simulations(SIMULATIONS).threads(2))
                }),
                ("1 thread", ours),
            ],
        ),
        case(
            "nrpa: threads",
            Target::Faster(1.7),
            &[
                ("2 threads", || simulate(samegame_boards(1), Nrpa::new().threads(2))),
                ("1 thread", || simulate(samegame_boards(1), Nrpa::new())),
            ],
        ),
    ]
}
