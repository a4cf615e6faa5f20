//! Turns the options into plans for searches, or explains why they do not fit together.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::algorithm::SearchMode;
use super::args::{Args, Size, Verb};
use super::console::Console;
use super::flags::Flags;
use super::plan::Plan;
use super::program::{Offer, Program};
use crate::parallel::ResumeOptions;
use crate::run::{Limits, Settings, workers};

/// The options that select a variant of a search.
const VARIANTS: [&str; 3] = ["top", "dominance", "each-move"];
/// The search's time for a move in `play`, unless the user sets a limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);

/// Makes one plan for each search that the verb runs.
pub(super) fn plans(
    program: &Program,
    (args, flags): (&Args, &Arc<Flags>),
    verb: Verb,
    console: &Arc<Console>,
) -> Result<Vec<Plan>, String> {
    if let Some(option) = args.unused_option(verb) {
        let remedy = if verb == Verb::Check && option == "time" { "; give --nodes" } else { "" };
        return Err(format!("--{option} does nothing for `{}`{remedy}", verb.name()));
    }
    let offers = choose(program, args, verb)?;
    let mut settings = Settings::new();
    let (memory, cancel) =
        (args.value("memory").map(|size: Size| size.bytes), Some(console.cancel.clone()));
    settings.limits =
        Limits { time: args.value("time"), nodes: args.value("nodes"), memory, cancel };
    settings.threads = workers(args.value("threads").unwrap_or(1));
    (settings.seed, settings.simulations) =
        (args.value("seed").unwrap_or(0), args.value("simulations"));
    let default_time = match verb {
        // An unfinished tablebase has no move to offer.
        Verb::Play if offers.iter().any(|&offer| program.spec(offer).builds_tablebase) => None,
        Verb::Play => Some(DEFAULT_MOVE_TIME),
        Verb::Solve | Verb::Replay | Verb::Tree => program.default_time,
        _ => None,
    };
    if settings.limits.is_open_ended() && !args.has("depth") && settings.simulations.is_none() {
        settings.limits.time = default_time;
    }
    let watched = Arc::clone(console);
    settings.report_to(move |progress| watched.progress(progress));

    let plan = |offer: Offer| Plan {
        search: offer.search,
        mode: SearchMode {
            memo: program.spec(offer).memoized
                && (args.has("memo") || offer.memo && !args.has("no-memo")),
            variant: VARIANTS.into_iter().find(|option| args.has(option)),
        },
        bound: !args.has("no-bound"),
        depth: args.value("depth"),
        width: args.value("width").map(NonZeroUsize::get),
        top: args.value("top").map_or(1, NonZeroUsize::get),
        is_for_play: default_time.is_some(),
        wants_stats: args.has("stats"),
        settings: settings.clone(),
        resume_options: ResumeOptions::NONE,
        flags: Arc::clone(flags),
    };
    Ok(offers.into_iter().map(plan).collect())
}

fn choose(program: &Program, args: &Args, verb: Verb) -> Result<Vec<Offer>, String> {
    let (mut chosen, compares) = (program.offers.clone(), verb == Verb::Compare);
    if args.has("search") {
        chosen.retain(|&offer| args.names_search(&program.spec(offer).name));
    } else if !compares {
        chosen.truncate(1);
    } else {
        let default = chosen[0].search;
        chosen.retain(|&offer| {
            let spec = program.spec(offer);
            offer.search == default || !(program.is_on_request(spec) || spec.builds_tablebase)
        });
    }
    if !compares && chosen.len() > 1 {
        return Err("only `compare` takes several searches".into());
    }
    let would_count = compares && !program.info.is_scored && !args.has("search");
    let counts =
        verb == Verb::Count || args.has("count") || would_count && program.counting().is_some();
    if counts {
        let counting = program.counting().ok_or("this game's plays cannot be counted")?;
        if args.has("search") && !args.names_search("dfs") {
            return Err("counting is always depth-first; leave out --search".into());
        }
        chosen = vec![counting];
    }

    let specs = || chosen.iter().map(|&offer| program.spec(offer));
    let verb_uses_seed = verb == Verb::Check
        || program.info.is_general() && matches!(verb, Verb::Replay | Verb::Play);
    let is_for_search = |option: &&str| match *option {
        "seed" => !verb_uses_seed,
        "no-bound" => !counts,
        "depth" => verb != Verb::Perft,
        _ => true,
    };
    let options = ["seed", "simulations", "no-bound", "width", "checkpoint", "mpi", "depth"];
    for option in options.into_iter().chain(VARIANTS).filter(|o| args.has(o) && is_for_search(o)) {
        if !specs().any(|spec| spec.takes(option)) {
            return Err(match program.offered().find(|spec| spec.takes(option)) {
                Some(spec) => format!("--{option} is for --search {}", spec.name),
                None => format!("no search of this game takes --{option}"),
            });
        }
    }
    if args.has("top") && (args.has("mpi") || args.has("checkpoint")) {
        Err("--top takes neither --checkpoint nor --mpi".into())
    } else if args.has("mpi") && !cfg!(feature = "mpi") {
        Err("this program was built without MPI; install an MPI library and libclang, and build it with the feature `mpi` of gametree, as in `cargo build --release --features gametree/mpi`".into())
    } else if verb == Verb::Perft && program.info.is_general() {
        Err("`perft` is for puzzles and two-player games, as it cannot follow chance".into())
    } else if verb == Verb::Perft && !args.has("depth") {
        Err("`perft` needs --depth N".into())
    } else if args.has("side") && program.info.players < 2 {
        Err("--side is for games of two players or more".into())
    } else if args.value("side").is_some_and(|side: usize| side >= program.info.players) {
        Err(format!("--side must be from 1 to {}", program.info.players))
    } else if let Some(spec) =
        specs().find(|spec| verb == Verb::Tree && (spec.is_custom || spec.builds_tablebase))
    {
        Err(format!("`tree` cannot draw {}; give another --search", spec.name))
    } else if args.has("memo") && !program.info.is_keyed {
        Err("--memo needs a key, and this game has none".into())
    } else if let Some(spec) = specs().find(|spec| args.has("memo") && !spec.memoized) {
        Err(format!("{} has no table; leave out --memo", spec.name))
    } else if let Some(spec) =
        specs().find(|spec| args.has("no-memo") && !spec.plain && !args.has("dominance"))
    {
        Err(format!("{} always uses the table; leave out --no-memo", spec.name))
    } else {
        Ok(chosen)
    }
}
