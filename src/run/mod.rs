//! What every run of a search is given, and gives back.

mod advice;
mod answer;
mod charge;
mod deepening;
mod error;
pub(crate) mod gain;
mod halt;
mod heap;
mod limiter;
mod limits;
mod memory;
pub mod mode;
mod options;
mod payoff_bounds;
mod report;
mod settings;
pub(crate) mod system;

pub(crate) use advice::AdviceOn;
pub use advice::{Advice, MoveValue};
pub(crate) use answer::fold_line;
pub use answer::{Solution, Verdict};
pub(crate) use charge::{Charge, ChargedVec, FREE_BYTES, MOST_ITEMS, try_collect};
pub(crate) use deepening::{DeepeningSchedule, Pass};
pub use error::Error;
pub(crate) use error::SearchFault;
pub(crate) use halt::{Halt, status_of};
pub use limiter::Limiter;
pub use limits::{Cancel, Limit, Limits};
pub(crate) use memory::Memory;
pub(crate) use options::{limit_methods, mode_methods, sampling_methods};
pub(crate) use payoff_bounds::{PayoffBounds, ROUNDING, SecurityLevel, exceeds, prefers};
pub use report::{Progress, Report, Stats, Status};
pub(crate) use settings::{Settings, workers};
