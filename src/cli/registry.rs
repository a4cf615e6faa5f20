//! Every search of the command line, and the options that each takes.

use std::borrow::Cow;

use super::found::{AnyAnswer, Found};
use super::plan::Plan;
use super::playable::Playable;
use crate::game::{GameState, ZeroSum};
use crate::run::{Advice, Error, Report, Verdict};
use crate::search::Search;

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
}

impl Algorithm {
    pub(super) fn spec(self) -> Spec {
        let spec = |name: &'static str, options: &[_]| Spec {
            options: options.to_vec(),
            ..Spec::named(name.into())
        };
        match self {
            Self::Dfs => spec("dfs", &[&["no-bound"][..], &RELAYING].concat()),
            Self::IdaStar => Spec { needs_bound: true, ..spec("ida", &RELAYING) },
            Self::AStar => Spec { needs_bound: true, ends_on_cycles: true, ..spec("astar", &[]) },
            Self::Beam => spec("beam", &["width"]),
            Self::AlphaBeta => spec("alpha-beta", &["depth"]),
            Self::Expectimax => Spec { advises: true, ..spec("expectimax", &["depth"]) },
            Self::Mcts => Spec { advises: true, ..spec("mcts", &SAMPLING) },
        }
    }
}

/// The options of the searches that can be handed on.
pub(super) const RELAYING: [&str; 2] = ["checkpoint", "mpi"];
/// The options of the Monte Carlo searches.
const SAMPLING: [&str; 2] = ["seed", "simulations"];

/// `Nrpa` is no [`Algorithm`], as it asks more of a game than [`Cli::offer`](super::Cli::offer)
/// can.
pub(super) fn nrpa_spec() -> Spec {
    Spec { options: SAMPLING.to_vec(), ..Spec::named("nrpa".into()) }
}

/// The name of the entry behind `count`. A game has it if it offers `Dfs`, whose plays must end
/// too.
pub(super) const COUNT: &str = "count";

/// The entries that a game's traits allow. Its `$threads` and `$memoized` are the methods of those
/// names, if it allows them: they change a search's type, so they cannot be values.
macro_rules! entries {
    (puzzle $threads:tt $memoized:tt) => {
        [
            entries!(@entry Algorithm::Dfs.spec(), $threads $memoized |plan| entries!(@relayed $threads plan, crate::Dfs::new().use_bound(plan.bound))),
            entries!(@entry Algorithm::IdaStar.spec(), $threads $memoized |plan| entries!(@relayed $threads plan, crate::IdaStar::new())),
            entries!(@keyed Algorithm::AStar.spec(), $memoized |plan| crate::AStar::new()),
            entries!(@entry Algorithm::Beam.spec(), [] $memoized |plan| plan.beam()),
        ]
    };
    (top [$($memoized:ident)?]) => {
        Variant {
            option: "top",
            plain: entries!(@run [] |plan| crate::Dfs::new().use_bound(plan.bound).top(plan.top.unwrap_or(1))),
            memoized: None $(.or(entries!(@run [] |plan| {
                crate::Dfs::new().use_bound(plan.bound).$memoized().top(plan.top.unwrap_or(1))
            })))?,
        }
    };
    (count $threads:tt $memoized:tt) => {
        entries!(
            @entry Spec { options: crate::cli::registry::RELAYING.to_vec(), ..Spec::named(COUNT.into()) },
            $threads $memoized |plan| entries!(@relayed $threads plan, crate::Count::new())
        )
    };
    (two_player $threads:tt $memoized:tt) => {
        [
            entries!(@entry Algorithm::AlphaBeta.spec(), $threads $memoized |plan| plan.alpha_beta()),
            Entry::new(Algorithm::Mcts.spec(), entries!(@rounded $threads), None),
        ]
    };
    (general $threads:tt [$($memoized:ident)?]) => {
        [
            Entry::new(
                Algorithm::Expectimax.spec(),
                entries!(@run [] |plan| plan.expectimax()),
                None $(.or(entries!(@run [] |plan| plan.expectimax().$memoized().cycles_if_any(1e-9))))?,
            ),
            entries!(@entry Algorithm::Mcts.spec(), $threads [] |plan| crate::Mcts::new()),
        ]
    };
    (nrpa $threads:tt) => {
        entries!(@entry crate::cli::registry::nrpa_spec(), $threads [] |plan| crate::Nrpa::new())
    };
    (@relayed [] $plan:ident, $search:expr) => {
        $search
    };
    (@relayed [threads] $plan:ident, $search:expr) => {
        $search.with_reach($plan.reach.clone())
    };
    (@rounded [$($threads:ident)?]) => {
        Some(runner(|plan: &Plan| {
            crate::cli::registry::Rounded(crate::Mcts::new().with_settings(&plan.settings)$(.$threads(plan.threads()))?)
        }))
    };
    (each_move [$($memoized:ident)?]) => {
        Variant {
            option: "each-move",
            plain: entries!(@each_move),
            memoized: None $(.or(entries!(@each_move $memoized)))?,
        }
    };
    (@each_move $($memoized:ident)?) => {
        Some(legal_move_runner(|plan, game, moves| {
            let search = plan.alpha_beta().with_settings(&plan.settings)$(.$memoized())?;
            search.threads(plan.threads()).each_move().search_among(game, moves)
        }))
    };
    (@entry $spec:expr, $threads:tt [$($memoized:ident)?] |$plan:ident| $search:expr) => {
        Entry::new($spec, entries!(@run $threads |$plan| $search), None $(.or(entries!(@run $threads |$plan| $search.$memoized())))?)
    };
    (@keyed $spec:expr, [] |$plan:ident| $search:expr) => {
        Entry::new($spec, None, None)
    };
    (@keyed $spec:expr, [memoized] |$plan:ident| $search:expr) => {
        Entry::new($spec, None, entries!(@run [] |$plan| $search))
    };
    (@run [$($threads:ident)?] |$plan:ident| $search:expr) => {
        Some(runner(|$plan: &Plan| $search.with_settings(&$plan.settings)$(.$threads($plan.threads()))?))
    };
}

pub(super) use entries;

/// What the command line knows of a search, whatever the game.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Spec {
    pub(super) name: Cow<'static, str>,
    /// The options that it takes and some others do not.
    pub(super) options: Vec<&'static str>,
    pub(super) needs_bound: bool,
    pub(super) ends_on_cycles: bool,
    /// Whether it gives one move, and not a line.
    pub(super) advises: bool,
    /// Whether it is the program's own, which runs on the program's game alone.
    pub(super) is_own: bool,
    /// Whether it runs without a table, and with one, on this game.
    pub(super) plain: bool,
    pub(super) memoized: bool,
}

impl Spec {
    pub(super) fn named(name: Cow<'static, str>) -> Self {
        Self {
            name,
            options: Vec::new(),
            needs_bound: false,
            ends_on_cycles: false,
            advises: false,
            is_own: false,
            plain: true,
            memoized: false,
        }
    }
}

pub(super) type Outcome<M> = Result<Report<AnyAnswer<M>>, Error>;
type Runner<G> = Box<dyn Fn(&Plan, &mut G) -> Outcome<<G as GameState>::Move> + Send + Sync>;

pub(super) fn runner<G, S>(build: impl Fn(&Plan) -> S + Send + Sync + 'static) -> Runner<G>
where
    G: GameState,
    S: Search<G, Answer: Into<Found<G::Move>>>,
{
    Box::new(move |plan, game| {
        let Report { answer, status, stats } = build(plan).search(game)?;
        Ok(Report::new(answer.into().0, status, stats))
    })
}

/// Gives the advice on a two-player game in that game's own whole values.
pub(super) struct Rounded<S>(pub(super) S);

impl<G: GameState, S: Search<G, Answer = Advice<G::Move, ZeroSum>>> Search<G> for Rounded<S> {
    type Answer = Found<G::Move>;

    fn search(&mut self, game: &mut G) -> Result<Report<Self::Answer>, Error> {
        let Report { answer, status, stats } = self.0.search(game)?;
        Ok(Report::new(
            Found(AnyAnswer::Line(
                Some(answer.value.0.round() as i128),
                Vec::from_iter(answer.best),
            )),
            status,
            stats,
        ))
    }
}

type Verdicts<M> = Result<Report<Vec<Verdict<M>>>, Error>;

/// For a search of every move that a person may make.
pub(super) fn legal_move_runner<G: Playable>(
    search: impl Fn(&Plan, &mut G, Vec<G::Move>) -> Verdicts<G::Move> + Send + Sync + 'static,
) -> Runner<G> {
    Box::new(move |plan, game| {
        let moves = game.legal_moves();
        let Report { answer, status, stats } = search(plan, game, moves)?;
        Ok(Report::new(Found::from(answer).0, status, stats))
    })
}

/// What runs a search when an option is given that changes its type.
pub(super) struct Variant<G: GameState> {
    pub(super) option: &'static str,
    pub(super) plain: Option<Runner<G>>,
    /// `None` if the table makes no difference to it.
    pub(super) memoized: Option<Runner<G>>,
}

/// A search for games of one type.
pub(super) struct Entry<G: GameState> {
    pub(super) spec: Spec,
    plain: Option<Runner<G>>,
    memoized: Option<Runner<G>>,
    variants: Vec<Variant<G>>,
}

impl<G: GameState> Entry<G> {
    pub(super) fn new(spec: Spec, plain: Option<Runner<G>>, memoized: Option<Runner<G>>) -> Self {
        let spec = Spec { plain: plain.is_some(), memoized: memoized.is_some(), ..spec };
        Self { spec, plain, memoized, variants: Vec::new() }
    }

    pub(super) fn add(&mut self, variant: Variant<G>) {
        self.spec.options.push(variant.option);
        self.variants.push(variant);
    }

    /// `None` if the game's traits do not allow the plan.
    pub(super) fn run(&self, plan: &Plan, game: &mut G) -> Option<Outcome<G::Move>> {
        let runner = match self.variants.iter().find(|variant| plan.variant == Some(variant.option))
        {
            Some(Variant { memoized, .. }) if plan.memo && memoized.is_some() => memoized,
            Some(variant) => &variant.plain,
            None if plan.memo => &self.memoized,
            None => &self.plain,
        };
        runner.as_ref().map(|run| run(plan, game))
    }
}
