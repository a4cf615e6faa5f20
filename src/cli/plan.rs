//! One run of a search, as the user asks for it.

use std::sync::Arc;

use super::algorithm::SearchMode;
use super::flags::Flags;
use crate::parallel::ResumeOptions;
use crate::run::mode::{Plain, Threads};
use crate::run::{Limits, Settings};
use crate::search::{
    AStar, AlphaBeta, Beam, Count, Dfs, Expectimax, IdaStar, Mcts, Nrpa, Retrograde,
};

/// What the user asks of a search that is offered with
/// [`Cli::offer_search`](super::Cli::offer_search).
#[derive(Clone, Debug)]
pub struct Plan {
    /// The index of the search in `Program::searches`.
    pub(super) search: usize,
    pub(super) mode: SearchMode,
    pub(super) bound: bool,
    pub(super) depth: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) top: usize,
    /// Whether a strong move matters more than a quick proof of the value.
    pub(super) is_for_play: bool,
    pub(super) wants_stats: bool,
    pub(super) settings: Settings,
    pub(super) resume_options: ResumeOptions,
    pub(super) flags: Arc<Flags>,
}

impl Plan {
    /// The limits of `--time`, `--nodes` and `--memory`. Ctrl-C cancels them.
    pub fn limits(&self) -> Limits {
        self.settings.limits.clone()
    }

    /// The number of threads, which is at least 1.
    #[must_use]
    pub fn threads(&self) -> usize {
        self.settings.threads
    }

    /// Whether a [`flag`](super::Cli::flag) of the program's own was given.
    #[must_use]
    pub fn flag(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    /// The value of an [`option`](super::Cli::option) of the program's own.
    #[must_use]
    pub fn option(&self, name: &str) -> Option<&str> {
        self.flags.get(name)
    }

    pub(super) fn lists_lines(&self) -> bool {
        matches!(self.mode.variant, Some("top" | "each-move"))
    }

    pub(super) fn resume_options(&self) -> ResumeOptions {
        self.resume_options.clone()
    }

    pub(super) fn dfs(&self) -> Dfs {
        Dfs::new().use_bound(self.bound).with_settings(&self.settings)
    }

    pub(super) fn ida(&self) -> IdaStar {
        IdaStar::new().with_settings(&self.settings)
    }

    pub(super) fn count(&self) -> Count<Plain, Threads> {
        Count::new().with_settings(&self.settings).with_resume_options(self.resume_options())
    }

    pub(super) fn astar(&self) -> AStar {
        AStar::new().with_settings(&self.settings)
    }

    pub(super) fn beam(&self) -> Beam {
        self.width.into_iter().fold(Beam::new(), Beam::width).with_settings(&self.settings)
    }

    pub(super) fn nrpa(&self) -> Nrpa {
        Nrpa::new().with_settings(&self.settings)
    }

    pub(super) fn alpha_beta(&self) -> AlphaBeta {
        let search = AlphaBeta::new().with_settings(&self.settings);
        let search = self.depth.into_iter().fold(search, AlphaBeta::depth);
        if self.is_for_play { search.quickest().selective() } else { search }
    }

    pub(super) fn retrograde(&self) -> Retrograde {
        Retrograde::new().with_settings(&self.settings)
    }

    pub(super) fn expectimax(&self) -> Expectimax {
        Expectimax::new().depth(self.depth.unwrap_or(usize::MAX)).with_settings(&self.settings)
    }

    pub(super) fn mcts(&self) -> Mcts {
        Mcts::new().with_settings(&self.settings)
    }
}
