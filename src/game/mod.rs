//! What a user implements, and the helpers for doing so.

mod bits;
mod by_value;
mod closures;
mod dominance;
mod general;
mod move_list;
mod payoff;
mod puzzle;
mod score;
pub(crate) mod snapshot;
mod state;
mod trail;
mod two_player;

pub use bits::Bits;
pub(crate) use by_value::{ByValueWalk, Cutoff, StepList};
pub use closures::{FnPuzzle, FnRules, Steps, cheapest_path, fewest_moves, maximize, minimize};
pub use dominance::Dominance;
pub use general::{GeneralGame, Turn};
pub use move_list::{MoveList, MoveListIter};
pub(crate) use payoff::{Parts, Scalar};
pub use payoff::{Payoff, ZeroSum};
pub use puzzle::{Aim, Puzzle};
pub use score::Score;
pub(crate) use score::Widen;
pub use state::{GameState, Keyed};
pub use trail::{Mark, Trail};
pub use two_player::{Player, TwoPlayer};
