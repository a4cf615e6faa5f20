//! From the options to the searches that they ask for, or why they make no sense.

use std::sync::Arc;

use super::args::{Args, Verb};
use super::console::Console;
use super::flags::Flags;
use super::plan::Plan;
use super::program::{Offer, Program};
use crate::parallel::Reach;
use crate::run::{Limits, Settings, workers};

pub(super) fn plans(
    program: &Program,
    (args, flags): (&Args, &Arc<Flags>),
    verb: Verb,
    console: &Arc<Console>,
) -> Result<Vec<Plan>, String> {
    if let Some(option) = args.idle_option(verb) {
        let remedy = if verb == Verb::Check && option == "--time" { "; give --nodes" } else { "" };
        return Err(format!("{option} does nothing for `{}`{remedy}", verb.name()));
    }
    let mut settings = Settings::new();
    let (memory, cancel) = (args.memory.map(|size| size.bytes), Some(console.cancel.clone()));
    settings.limits = Limits { time: args.time, nodes: args.nodes, memory, cancel };
    settings.threads = workers(args.threads);
    (settings.seed, settings.simulations) = (args.seed.unwrap_or(0), args.simulations);
    let watched = Arc::clone(console);
    settings.report_to(move |progress| watched.progress(progress));

    let plan = |offer: Offer| Plan {
        search: offer.search,
        memo: program.spec(offer).memoized && (args.memo || offer.memo && !args.no_memo),
        bound: !args.no_bound,
        depth: args.depth,
        width: args.width.map(usize::from),
        top: args.top.map(usize::from),
        variant: args.variants().into_iter().find_map(|(option, given)| given.then_some(option)),
        quickest: verb == Verb::Play,
        settings: settings.clone(),
        reach: Reach::NONE,
        flags: Arc::clone(flags),
    };
    Ok(choose(program, args, verb)?.into_iter().map(plan).collect())
}

fn choose(program: &Program, args: &Args, verb: Verb) -> Result<Vec<Offer>, String> {
    let (mut chosen, compares) = (program.offers.clone(), verb == Verb::Compare);
    if !args.search.is_empty() {
        chosen.retain(|&offer| args.search.iter().any(|name| *name == program.spec(offer).name));
    } else if !compares {
        chosen.truncate(1);
    } else {
        let default = chosen[0].search;
        chosen.retain(|&offer| {
            offer.search == default || !program.is_on_request(program.spec(offer))
        });
    }
    if !compares && chosen.len() > 1 {
        return Err("only `compare` takes several searches".into());
    }
    let would_count = compares && !program.nature.is_scored && args.search.is_empty();
    let counts = verb == Verb::Count || args.count || would_count && program.counting().is_some();
    if counts {
        let counting = program.counting().ok_or("this game's plays cannot be counted")?;
        if !args.search.is_empty() && !args.search.iter().any(|name| name == "dfs") {
            return Err("counting is always depth-first; leave out --search".into());
        }
        chosen = vec![counting];
    }

    let specs = || chosen.iter().map(|&offer| program.spec(offer));
    let draws = verb == Verb::Check
        || program.nature.is_general && matches!(verb, Verb::Replay | Verb::Play);
    let given = [
        ("seed", args.seed.is_some() && !draws),
        ("simulations", args.simulations.is_some()),
        ("no-bound", args.no_bound && !counts),
        ("width", args.width.is_some()),
        ("checkpoint", args.checkpoint.is_some()),
        ("mpi", args.mpi),
        ("depth", args.depth.is_some() && verb != Verb::Perft),
    ];
    for (option, _) in given.into_iter().chain(args.variants()).filter(|option| option.1) {
        if !specs().any(|spec| spec.options.contains(&option)) {
            return Err(match program.offered().find(|spec| spec.options.contains(&option)) {
                Some(spec) => format!("--{option} is for --search {}", spec.name),
                None => format!("no search of this game takes --{option}"),
            });
        }
    }
    if args.top.is_some() && (args.mpi || args.checkpoint.is_some()) {
        Err("--top takes neither --checkpoint nor --mpi".into())
    } else if args.mpi && !cfg!(feature = "mpi") {
        Err("this program was built without MPI; install an MPI library and libclang, and build it with the feature `mpi` of gametree, as in `cargo build --release --features gametree/mpi`".into())
    } else if verb == Verb::Perft && program.nature.is_general {
        Err("`perft` is for puzzles and two-player games, as it cannot follow chance".into())
    } else if verb == Verb::Perft && args.depth.is_none() {
        Err("`perft` needs --depth N".into())
    } else if args.side.is_some() && program.nature.players < 2 {
        Err("--side is for games of two players or more".into())
    } else if args.side.is_some_and(|side| side >= program.nature.players) {
        Err(format!("--side must be from 1 to {}", program.nature.players))
    } else if let Some(spec) = specs().find(|spec| verb == Verb::Tree && spec.is_own) {
        Err(format!("`tree` cannot draw {}; give another --search", spec.name))
    } else if args.memo && !program.is_keyed() {
        Err("--memo needs a key, and this game has none".into())
    } else if let Some(spec) = specs().find(|spec| args.memo && !spec.memoized) {
        Err(format!("{} has no table; leave out --memo", spec.name))
    } else if let Some(spec) = specs().find(|spec| args.no_memo && !spec.plain && !args.dominance) {
        Err(format!("{} always uses the table; leave out --no-memo", spec.name))
    } else {
        Ok(chosen)
    }
}
