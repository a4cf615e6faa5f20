//! Twelve games on [`gametree`], each with an example binary of the same name. Chess needs the
//! feature `chess`.
//!
//! Every game can be read from text with [`Playable::parse`](gametree::cli::Playable::parse).
//!
//! ```
//! use gametree::cli::Playable;
//! use gametree::{Dfs, Search};
//! use gametree_games::teen_shark::TeenShark;
//!
//! let mut tank = TeenShark::parse(TeenShark::EXAMPLE)?;
//! let best = Dfs::new().search(&mut tank)?.proven()?;
//! assert_eq!(best.map(|play| play.score), Some(33));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "chess")]
pub mod chess;
pub mod connect_four;
pub mod fifteen;
mod grid;
pub mod knapsack;
pub mod othello;
pub mod peg_solitaire;
pub mod pig;
pub mod queens;
pub mod samegame;
pub mod sudoku;
pub mod teen_shark;
pub mod twenty48;

pub use gametree::Bits;
