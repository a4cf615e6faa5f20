//! Plays Othello against the `minimax` crate, on the same rules, move order and evaluation.
//!
//! `duel nodes 30000` or `duel ms 5` gives each side that budget for a move. A number of games may
//! follow, and then a word that picks some of the opponent's configurations by name. Each opening
//! is played from both sides.

use std::cell::Cell;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use gametree::{AlphaBeta, GameState, Keyed, Limits, Player, TwoPlayer};
use gametree_benches::instances::othello_positions;
use gametree_games::othello::{Othello, PASS};
use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};

const OPENING_MOVES: usize = 6;

thread_local! {
    /// `minimax` has no node limit, so `Peer::apply` counts the nodes and unwinds out of the
    /// search.
    static NODES_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

struct Peer;

impl Game for Peer {
    type S = Othello;
    type M = u8;

    fn generate_moves(game: &Othello, moves: &mut Vec<u8>) -> Option<Winner> {
        moves.extend(game.moves());
        Self::get_winner(game)
    }

    fn apply(game: &mut Othello, mv: u8) -> Option<Othello> {
        let Some(left) = NODES_LEFT.get().checked_sub(1) else { resume_unwind(Box::new(())) };
        NODES_LEFT.set(left);
        let mut next = *game;
        next.apply(mv);
        Some(next)
    }

    fn get_winner(game: &Othello) -> Option<Winner> {
        game.result().map(|result| match result * game.turn().sign() {
            1.. => Winner::PlayerToMove,
            0 => Winner::Draw,
            _ => Winner::PlayerJustMoved,
        })
    }

    fn zobrist_hash(game: &Othello) -> u64 {
        ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(game.key())
    }

    fn table_index(mv: u8) -> u16 {
        mv.into()
    }

    fn max_table_index() -> u16 {
        PASS.into()
    }
}

impl Evaluator for Peer {
    type G = Self;

    fn evaluate(&self, game: &Othello) -> Evaluation {
        (game.evaluate() * game.turn().sign()) as Evaluation
    }
}

#[derive(Clone, Copy)]
enum Budget {
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    fn limits(self) -> Limits {
        match self {
            Self::Nodes(nodes) => Limits::new().nodes(nodes),
            Self::Time(time) => Limits::new().time(time),
        }
    }
}

fn their_move(peer: &mut IterativeSearch<Peer>, game: &Othello, budget: Budget) -> Option<u8> {
    match budget {
        Budget::Nodes(nodes) => {
            peer.set_max_depth(64);
            NODES_LEFT.set(nodes);
        }
        Budget::Time(time) => peer.set_timeout(time),
    }
    let choice = catch_unwind(AssertUnwindSafe(|| peer.choose_move(game)));
    NODES_LEFT.set(u64::MAX);
    choice.unwrap_or_else(|_| peer.principal_variation().first().copied())
}

/// Plays one game, and returns our half points: 2 for a win, 1 for a draw and 0 for a loss.
fn play(
    opening: Othello,
    us: Player,
    options: IterativeOptions,
    budget: Budget,
) -> Result<i32, Box<dyn Error>> {
    let mut engine = AlphaBeta::new().memoized().selective().engine(opening);
    let mut peer = IterativeSearch::new(Peer, options);
    loop {
        let game = *engine.game();
        if let Some(result) = game.result() {
            return Ok(1 + (result * us.sign()).signum());
        }
        let choice = match game.moves()[..] {
            [only] => only,
            _ if game.turn() == us => engine.think(budget.limits())?.answer.moves[0],
            _ => their_move(&mut peer, &game, budget).ok_or("minimax found no move")?,
        };
        engine.play(choice)?;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let budget = match &args[..] {
        [unit, nodes, ..] if unit == "nodes" => Budget::Nodes(nodes.parse()?),
        [unit, time, ..] if unit == "ms" => Budget::Time(Duration::from_millis(time.parse()?)),
        _ => return Err("usage: duel nodes|ms AMOUNT [GAMES [SET-UP]]".into()),
    };
    let openings =
        othello_positions(OPENING_MOVES, args.get(2).map_or(Ok(300), |games| games.parse())? / 2);
    let options = IterativeOptions::new().with_table_byte_size(4 << 20);
    let opponents = [
        ("default", options),
        ("countermoves", options.with_countermoves().with_countermove_history()),
        ("MTD(f)", options.with_mtdf()),
    ];
    for (name, options) in opponents
        .into_iter()
        .filter(|opponent| args.get(3).is_none_or(|word| opponent.0.contains(word)))
    {
        let games = openings
            .iter()
            .flat_map(|&opening| [Player::First, Player::Second].map(|us| (opening, us)));
        let half_points: i32 =
            games.map(|(opening, us)| play(opening, us, options, budget)).sum::<Result<_, _>>()?;
        let games = 2 * openings.len();
        println!(
            "minimax, {name}: we take {:.1}% of the points in {games} games",
            50.0 * f64::from(half_points) / games as f64
        );
    }
    Ok(())
}
