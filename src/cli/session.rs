//! One run of the command line: its options as plans, and its input as instances.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::sync::Arc;

use super::args::{Args, Verb};
use super::console::{self, Console, Patient};
use super::input::excerpt;
use super::plan::{Found, Plan};
use super::{Algorithm, Cli, Failure, Input, Playable};
use crate::game::GameState;
use crate::run::{Error, Limits, Status};

pub(super) struct Session<'a, G: Playable> {
    pub(super) cli: &'a Cli<G>,
    pub(super) args: Args,
    pub(super) verb: Verb,
    pub(super) console: &'a Arc<Console>,
    /// One for each search that the verb runs.
    pub(super) plans: Vec<Plan>,
    /// `None` for `play` without a file, whose standard input holds the moves.
    pub(super) input: Option<Input<'static>>,
    /// Whether a limit stopped some search.
    stopped: bool,
}

/// A position to search.
pub(super) struct Instance<G: Playable> {
    pub(super) game: G,
    pub(super) line: u64,
    pub(super) opening: Option<Box<Opening<G>>>,
}

/// With `--after`: the position as it was read, the moves, and their score.
type Opening<G> = (G, Vec<<G as GameState>::Move>, i128);

impl<G: Playable> Instance<G> {
    /// The position as it was read, the moves of `--after`, and their score.
    pub(super) fn origin(&self) -> (&G, &[G::Move], i128) {
        self.opening
            .as_deref()
            .map_or((&self.game, &[], 0), |(start, moves, score)| (start, moves, *score))
    }

    /// Makes an answer count from the position as it was read.
    pub(super) fn prepend_opening(&self, answer: &mut Found<G::Move>) {
        if let (Some(opening), Found::Line(score, moves)) = (&self.opening, answer) {
            moves.splice(..0, opening.1.iter().copied());
            *score = score.map(|score| score + opening.2);
        }
    }
}

impl<'a, G: Playable> Session<'a, G> {
    pub(super) fn start(
        cli: &'a Cli<G>,
        args: Args,
        console: &'a Arc<Console>,
    ) -> Result<Self, Failure> {
        let (verb, file) = args.verb_and_file().map_err(Failure::Usage)?;
        let plans = plans(cli, &args, verb, console).map_err(Failure::Usage)?;
        let source = |mut input: Input<'static>, name: String| {
            input.name = name;
            input.on_note =
                |name, line, text| console::note(format_args!("{name}:{line}: note: {text}"));
            Some(input)
        };
        let input = match file.filter(|file| *file != "-") {
            Some(path) => {
                let name = path.display().to_string();
                let file = File::open(path).map_err(|error| {
                    Failure::Error(format!("{name}: {error}; give a verb or an existing file"))
                })?;
                source(Input::new(Patient(file, Arc::clone(console))), name)
            }
            None if verb == Verb::Play => None,
            None => {
                if io::stdin().is_terminal() {
                    console.note("Reading from the terminal: type an instance, and Ctrl-D to end. --help shows the format.");
                }
                source(Input::new(Patient(io::stdin(), Arc::clone(console))), "<stdin>".into())
            }
        };
        Ok(Self { cli, args, verb, console, plans, input, stopped: false })
    }

    fn source_name(&self) -> &str {
        self.input.as_ref().map_or("<opening>", |input| &input.name)
    }

    pub(super) fn error_at(&self, line: u64, message: impl Display) -> Failure {
        Failure::Error(format!("{}:{line}: {message}", self.source_name()))
    }

    pub(super) fn search_error(&self, line: u64, error: &Error) -> Failure {
        let suited = self.cli.offers.iter().find(|(algorithm, _)| *algorithm == Algorithm::AStar);
        match (error, suited) {
            (Error::Cycle, Some(_)) => self.error_at(line, "the search is caught in a cycle of moves; try --search astar, which `Cli::offer` can make the default"),
            _ => self.error_at(line, error),
        }
    }

    /// The next instance, after the moves of `--after`.
    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<Instance<G>>, Failure> {
        if self.console.cancel.is_cancelled() {
            return Err(Failure::Stopped);
        }
        let (read, line) = match &mut self.input {
            Some(input) => (input.instance(), input.start()),
            None => (G::opening().map(Some), 1),
        };
        let Some(game) =
            read.map_err(|error| Failure::Error(format!("{}:{error}", self.source_name())))?
        else {
            return Ok(None);
        };
        let Some(after) = &self.args.after else {
            return Ok(Some(Instance { game, line, opening: None }));
        };
        let (mut here, mut moves, mut score) = (game.clone(), Vec::new(), 0);
        for name in after.split_whitespace() {
            let mv = self.find_move(&here, name).map_err(|why| {
                self.error_at(line, format_args!("move {} of --after: {why}", moves.len() + 1))
            })?;
            score += self.cli.rules.step(&here, mv);
            here.apply(mv);
            moves.push(mv);
        }
        Ok(Some(Instance { game: here, line, opening: Some(Box::new((game, moves, score))) }))
    }

    pub(super) fn legal_moves(&self, game: &G) -> Vec<G::Move> {
        if self.cli.rules.is_over(game) { Vec::new() } else { game.legal_moves() }
    }

    /// The legal move of this name, or else a message that lists them.
    pub(super) fn find_move(&self, game: &G, name: &str) -> Result<G::Move, String> {
        let moves = self.legal_moves(game);
        let names: Vec<_> = moves.iter().map(|&mv| game.move_name(mv)).collect();
        let exact = names.iter().position(|legal| legal == name);
        match exact.or_else(|| names.iter().position(|legal| legal.eq_ignore_ascii_case(name))) {
            Some(index) => Ok(moves[index]),
            None if moves.is_empty() => {
                Err(format!("`{}` comes after the end of the game", excerpt(name)))
            }
            None => Err(format!(
                "`{}` is not legal here; the moves are: {}",
                excerpt(name),
                names.join(" ")
            )),
        }
    }

    /// Says so if the answer for the instance at `line` is not proven.
    pub(super) fn note_status(&mut self, line: u64, status: Status) {
        if let Status::Stopped(limit) = status {
            self.stopped = true;
            self.console.note(format_args!(
                "{}:{line}: not proven: stopped by {limit}",
                self.source_name()
            ));
        }
    }

    pub(super) fn finish(&self) -> Result<(), Failure> {
        if self.stopped { Err(Failure::Stopped) } else { Ok(()) }
    }
}

/// The searches that the options ask for, or why they make no sense.
fn plans<G: Playable>(
    cli: &Cli<G>,
    args: &Args,
    verb: Verb,
    console: &Arc<Console>,
) -> Result<Vec<Plan>, String> {
    if let Some(option) = args.idle_option(verb) {
        return Err(format!("{option} does nothing for `{}`", verb.name()));
    }
    let unscored = cli.rules.puzzle.as_ref().is_some_and(|puzzle| !puzzle.scored);
    let compares = verb == Verb::Compare;
    let counts = verb == Verb::Count
        || args.count
        || compares && unscored && args.search.is_empty() && cli.counting().is_some();
    let mut chosen: Vec<_> =
        cli.offers.iter().map(|&(algorithm, memo)| (Some(algorithm), memo)).collect();
    if !args.search.is_empty() {
        chosen.retain(|(algorithm, _)| {
            args.search.iter().any(|name| Some(name.as_str()) == algorithm.map(Algorithm::name))
        });
    } else if !compares {
        chosen.truncate(1);
    }
    let has = |wanted| chosen.iter().any(|&(algorithm, _)| algorithm == Some(wanted));
    let mistakes = [
        (!compares && chosen.len() > 1, "only `compare` takes several searches"),
        (counts && cli.counting().is_none(), "this game's plays cannot be counted"),
        (
            counts && !args.search.is_empty() && !has(Algorithm::Dfs),
            "counting is always depth-first; leave out --search",
        ),
        (args.memo && cli.rules.key.is_none(), "--memo needs a key, and this game has none"),
        (args.no_memo && has(Algorithm::AStar), "astar always uses the table; leave out --no-memo"),
        (args.no_bound && !counts && !has(Algorithm::Dfs), "--no-bound is for --search dfs"),
        (args.width.is_some() && (counts || !has(Algorithm::Beam)), "--width is for --search beam"),
        (args.depth.is_some() && !has(Algorithm::AlphaBeta), "--depth is for two-player games"),
        (args.side.is_some() && !has(Algorithm::AlphaBeta), "--side is for two-player games"),
    ];
    if let Some((_, mistake)) = mistakes.iter().find(|(made, _)| *made) {
        return Err((*mistake).into());
    }
    if counts {
        chosen = vec![(None, cli.counting() == Some(true))];
    }
    let (memory, cancel) = (args.memory, Some(console.cancel.clone()));
    let watched = Arc::clone(console);
    let plan = Plan {
        algorithm: None,
        memo: false,
        bound: !args.no_bound,
        threads: crate::run::workers(args.threads),
        depth: args.depth,
        width: args.width.map(usize::from),
        limits: Limits { time: args.time, nodes: args.nodes, memory, cancel },
        watcher: Arc::new(move |progress| watched.progress(progress)),
    };
    let with = |(algorithm, memo): (_, bool)| Plan {
        algorithm,
        memo: args.memo || memo && !args.no_memo,
        ..plan.clone()
    };
    Ok(chosen.into_iter().map(with).collect())
}
