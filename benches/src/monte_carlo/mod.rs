//! What the cases and the `strength` program share about Monte Carlo tree search.

mod plain_four;
mod uct;

pub use plain_four::PlainFour;
pub use uct::Uct;
