//! What the command line knows about each search, whatever the game.

/// A search that a command line can offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// [`Dfs`](crate::Dfs), as `--search dfs`. A game that offers it also gets `count`.
    Dfs,
    /// [`IdaStar`](crate::IdaStar), as `--search ida`.
    IdaStar,
    /// [`AStar`](crate::AStar), as `--search astar`.
    AStar,
    /// [`Beam`](crate::Beam), as `--search beam`.
    Beam,
    /// [`AlphaBeta`](crate::AlphaBeta), as `--search alpha-beta`.
    AlphaBeta,
    /// [`Expectimax`](crate::Expectimax), as `--search expectimax`, for a general game. With the
    /// table it also solves [cycles](crate::Expectimax::cycles), to within 10⁻⁹, where the payoff
    /// allows that.
    Expectimax,
    /// [`Mcts`](crate::Mcts), as `--search mcts`. A two-player game has it only if it offers it;
    /// its value is then rounded, and `compare` runs it only on request.
    Mcts,
    /// [`Retrograde`](crate::Retrograde), as `--search retrograde`, for a two-player game with a
    /// key. `compare` runs it only on request, or if it is the default.
    Retrograde,
}

impl Algorithm {
    pub(super) fn spec(self) -> Spec {
        match self {
            Self::Dfs => Spec::new("dfs", &["no-bound", "checkpoint", "mpi"]),
            Self::IdaStar => Spec { needs_bound: true, ..Spec::new("ida", &["checkpoint", "mpi"]) },
            Self::AStar => {
                Spec { needs_bound: true, handles_cycles: true, ..Spec::new("astar", &[]) }
            }
            Self::Beam => Spec::new("beam", &["width"]),
            Self::AlphaBeta => Spec::new("alpha-beta", &["depth"]),
            Self::Expectimax => {
                Spec { gives_one_move: true, ..Spec::new("expectimax", &["depth"]) }
            }
            Self::Mcts => {
                Spec { gives_one_move: true, ..Spec::new("mcts", &["seed", "simulations"]) }
            }
            Self::Retrograde => Spec { builds_tablebase: true, ..Spec::new("retrograde", &[]) },
        }
    }
}

/// The name of the search behind the verb `count`. A game has that verb if it offers `Dfs`, because
/// both need every play to end.
pub(super) const COUNT: &str = "count";

/// The description of a search.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Spec {
    pub(super) name: String,
    /// The options that it takes, of those that only some searches take.
    pub(super) options: Vec<&'static str>,
    pub(super) needs_bound: bool,
    pub(super) handles_cycles: bool,
    /// Whether its answer is one move, and not a line.
    pub(super) gives_one_move: bool,
    /// Whether it solves every position at once, and so has no tree to draw.
    pub(super) builds_tablebase: bool,
    /// Whether it comes from [`Cli::offer_search`](super::Cli::offer_search).
    pub(super) is_custom: bool,
    /// Whether it can run on this game without a transposition table.
    pub(super) plain: bool,
    /// Whether it can run on this game with a transposition table.
    pub(super) memoized: bool,
}

impl Spec {
    pub(super) fn new(name: &str, options: &[&'static str]) -> Self {
        Self { name: name.into(), options: options.to_vec(), ..Self::default() }
    }

    pub(super) fn count() -> Self {
        Self::new(COUNT, &["checkpoint", "mpi"])
    }

    /// `Nrpa` is not an [`Algorithm`], because it needs a trait bound that `Cli::offer` lacks.
    pub(super) fn nrpa() -> Self {
        Self::new("nrpa", &["seed", "simulations"])
    }

    pub(super) fn takes(&self, option: &str) -> bool {
        self.options.contains(&option)
    }
}

/// The choices that change the type of a search, so that each needs code of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchMode {
    pub(super) memo: bool,
    /// The option that selects a variant: `top`, `dominance` or `each-move`.
    pub(super) variant: Option<&'static str>,
}

impl SearchMode {
    pub(super) const PLAIN: Self = Self { memo: false, variant: None };
    pub(super) const MEMOIZED: Self = Self { memo: true, variant: None };

    pub(super) const fn with(self, variant: &'static str) -> Self {
        Self { variant: Some(variant), ..self }
    }
}
