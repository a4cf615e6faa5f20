//! One run of a search, as the user asks for it.

use std::sync::Arc;

use super::flags::Flags;
use crate::parallel::Reach;
use crate::run::{Limits, Settings};
use crate::search::{AlphaBeta, Beam, Expectimax};

/// What the user asks of a search that is offered with
/// [`Cli::offer_search`](super::Cli::offer_search).
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its place among the game's searches.
    pub(super) search: usize,
    pub(super) memo: bool,
    pub(super) bound: bool,
    pub(super) depth: Option<usize>,
    pub(super) width: Option<usize>,
    pub(super) top: Option<usize>,
    /// The option that is given, of those that pick a variant of a search.
    pub(super) variant: Option<&'static str>,
    pub(super) quickest: bool,
    pub(super) settings: Settings,
    pub(super) reach: Reach,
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
        matches!(self.variant, Some("top" | "each-move"))
    }

    pub(super) fn alpha_beta(&self) -> AlphaBeta {
        let search = self.depth.map_or(AlphaBeta::new(), |depth| AlphaBeta::new().depth(depth));
        if self.quickest { search.quickest() } else { search }
    }

    pub(super) fn expectimax(&self) -> Expectimax {
        Expectimax::new().depth(self.depth.unwrap_or(usize::MAX))
    }

    pub(super) fn beam(&self) -> Beam {
        self.width.map_or(Beam::new(), |width| Beam::new().width(width))
    }

    /// Whether the user has set no limit of time or nodes.
    pub(super) fn is_open_ended(&self) -> bool {
        self.settings.limits.is_open_ended()
    }
}
