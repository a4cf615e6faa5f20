//! `AlphaBeta` on Connect Four, against a specialized solver and the `minimax` crate.

use gametree::{AlphaBeta, GameState, Keyed, Limits, TwoPlayer};
use gametree_games::connect_four::ConnectFour;
use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};

use super::{case, each, ours, proven};
use crate::instances::positions;
use crate::{Case, Run, Target};

const TABLE_BYTES: usize = 4 << 20;
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

fn middle_games() -> Vec<ConnectFour> {
    positions(16, 100)
}

fn openings() -> Vec<ConnectFour> {
    positions(9, 6)
}

/// A solver specialized for Connect Four. Its transposition table is direct-mapped, with one word
/// per entry. It finds no principal variation.
struct Specialist(Vec<u64>);

impl Specialist {
    fn run(slots: usize) -> Run {
        let mut solver = Self(vec![0; slots]);
        each(middle_games(), move |game| solver.solve(game).into())
    }

    fn mover_value_range(game: &ConnectFour) -> (i32, i32) {
        let (low, high) = game.value_range().into_inner();
        if game.turn().sign() == 1 { (low, high) } else { (-high, -low) }
    }

    fn solve(&mut self, game: &ConnectFour) -> i32 {
        self.0.fill(0);
        let (mut low, mut high) = Self::mover_value_range(game);
        while low < high {
            let middle = low + (high - low) / 2;
            let threshold = if middle <= 0 { middle.min(low / 2) } else { middle.max(high / 2) };
            match self.null_window_search(game, threshold) {
                value if value > threshold => low = value,
                value => high = value,
            }
        }
        low * game.turn().sign()
    }

    /// Returns a bound on the mover's value, which tells whether the value exceeds `threshold`.
    fn null_window_search(&mut self, game: &ConnectFour, threshold: i32) -> i32 {
        let (low, high) = Self::mover_value_range(game);
        if low > threshold {
            return low;
        } else if high <= threshold {
            return high;
        }
        let slot = (game.key().wrapping_mul(HASH_MULTIPLIER) >> 32) as usize & (self.0.len() - 1);
        if self.0[slot] >> 8 == game.key() {
            let (value, is_lower_bound) =
                (i32::from(self.0[slot] as i8 >> 1), self.0[slot] & 1 == 1);
            if is_lower_bound == (value > threshold) {
                return value;
            }
        }
        let mut best = low;
        for column in game.moves() {
            let mut next = *game;
            next.apply(column);
            best = best.max(-self.null_window_search(&next, -threshold - 1));
            if best > threshold {
                break;
            }
        }
        self.0[slot] = game.key() << 8 | u64::from((best << 1) as u8) | u64::from(best > threshold);
        best
    }
}

/// Adapts our rules to `minimax`. It reports a win or loss as soon as `value_range` shows one.
struct Peer;

impl Game for Peer {
    type S = ConnectFour;
    type M = u8;

    fn generate_moves(game: &ConnectFour, moves: &mut Vec<u8>) -> Option<Winner> {
        Self::get_winner(game).or_else(|| {
            moves.extend(game.moves());
            None
        })
    }

    fn apply(game: &mut ConnectFour, column: u8) -> Option<ConnectFour> {
        let mut next = *game;
        next.apply(column);
        Some(next)
    }

    fn get_winner(game: &ConnectFour) -> Option<Winner> {
        match Specialist::mover_value_range(game) {
            (1.., _) => Some(Winner::PlayerToMove),
            (_, ..0) => Some(Winner::PlayerJustMoved),
            (0, 0) => Some(Winner::Draw),
            _ => None,
        }
    }

    fn zobrist_hash(game: &ConnectFour) -> u64 {
        let mixed = game.key().wrapping_mul(HASH_MULTIPLIER);
        mixed ^ mixed >> 32
    }
}

impl Evaluator for Peer {
    type G = Self;

    fn evaluate(&self, game: &ConnectFour) -> Evaluation {
        Self::get_winner(game).map_or(0, |winner| winner.evaluate())
    }
}

/// `minimax` reports who wins but not how soon, so only that is compared.
fn peer(options: IterativeOptions) -> Run {
    let mut search = IterativeSearch::new(Peer, options.with_table_byte_size(TABLE_BYTES));
    search.set_max_depth(28);
    each(middle_games(), move |game| {
        search.choose_move(game);
        (i32::from(search.root_value().signum()) * game.turn().sign()).into()
    })
}

fn who_wins() -> Run {
    let mut search = AlphaBeta::new().memoized().limits(Limits::new().memory(TABLE_BYTES));
    each(middle_games(), move |game| proven(&mut search, game).signum())
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "connect four: middle games",
            Target::AtMost(1.3),
            &[
                ("memoized AlphaBeta", || ours(middle_games(), AlphaBeta::new().memoized())),
                ("specialist, 128 KiB", || Specialist::run(1 << 14)),
                ("specialist, 512 KiB", || Specialist::run(1 << 16)),
                ("specialist, 2 MiB", || Specialist::run(1 << 18)),
            ],
        ),
        case(
            "connect four: peer",
            Target::Faster(3.0),
            &[
                ("memoized AlphaBeta", who_wins),
                ("minimax", || peer(IterativeOptions::new())),
                ("minimax, double step", || {
                    peer(IterativeOptions::new().with_double_step_increment())
                }),
                ("minimax, MTD(f), double step", || {
                    peer(IterativeOptions::new().with_mtdf().with_double_step_increment())
                }),
            ],
        ),
        case(
            "connect four: threads",
            Target::Faster(1.4),
            &[
                ("2 threads", || ours(openings(), AlphaBeta::new().memoized().threads(2))),
                ("1 thread", || ours(openings(), AlphaBeta::new().memoized())),
            ],
        ),
    ]
}
