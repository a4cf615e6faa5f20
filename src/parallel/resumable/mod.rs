//! Searches that another run can resume from a checkpoint, or that several processes share.
//!
//! Such a search runs in *time slices*. Between two slices its whole state is a list of open tasks
//! and a [`PartialResult`]. Both name moves by their index, so they can be saved or sent.
//!
//! | File | Job |
//! |---|---|
//! | [`executor`] | sets the search up, and picks the workers of a slice |
//! | [`run`] | the loop over slices, which saves after each |
//! | [`local`] | one slice in this process |
//! | [`task_path`] | a task in the form that is saved or sent |
//! | [`checkpoint`] | the contents of the file |
//! | [`locked_file`] | locking and replacing the file |
//! | [`ranks`] | slices in other processes |

mod checkpoint;
mod digest;
mod executor;
mod local;
mod locked_file;
mod partial_result;
mod ranks;
mod run;
mod task_path;

pub use checkpoint::Checkpoint;
#[cfg(feature = "cli")]
pub(crate) use digest::Digest;
pub(super) use executor::{execute_memoized, execute_plain};
pub(crate) use partial_result::{PartialResult, Resumable, SearchBounds};
#[cfg(feature = "cli")]
pub(crate) use ranks::Ranks;
pub use ranks::Simulation;
#[cfg(feature = "mpi")]
pub(crate) use ranks::World;
pub(crate) use run::ResumeOptions;
pub(crate) use task_path::PathCodec;

/// The builder methods of a `$search<M, T>` that has a field `resume_options`.
macro_rules! checkpoint_methods {
    ($search:ident $(<$extra:ident>)?) => {
        /// Keeps the progress in a file, and goes on from what is there. It asks of the game what
        /// [`threads`](Self::threads) does.
        #[doc(alias("resume", "save"))]
        pub fn checkpoint(
            mut self,
            checkpoint: $crate::parallel::resumable::Checkpoint,
        ) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            self.resume_options.checkpoint = Some(checkpoint);
            self.in_mode()
        }

        #[doc(hidden)]
        pub fn simulated(
            mut self,
            ranks: std::sync::Arc<$crate::parallel::resumable::Simulation>,
        ) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            self.resume_options.ranks = Some(ranks);
            self.in_mode()
        }

        #[cfg(feature = "cli")]
        pub(crate) fn with_resume_options(self, resume_options: $crate::parallel::ResumeOptions) -> $search<M, $crate::run::mode::Threads $(, $extra)?> {
            Self { resume_options, ..self }.in_mode()
        }
    };
}

pub(crate) use checkpoint_methods;
