//! The workers of this process, as the rest of the relay sees them: without the game's types, so
//! that it is compiled once.

use std::mem::replace;
use std::time::Duration;

use super::findings::{Cutoffs, Findings, Portable};
use super::place::Place;
use crate::game::GameState;
use crate::parallel::task::{self, Levels, Task, Worked};
use crate::parallel::{Fork, Part};
use crate::run::{Halt, Limit, Limiter, Stats};
use crate::walk::{Frame, Shift, Visitor, Walker};

/// A rank divides only between shifts, and in a lopsided tree most subtrees are tiny. So it makes
/// this many.
const PIECES: usize = 4;

/// When a shift ends, on the clock and the count of the workers' limiter.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(super) ends_at: Duration,
    pub(super) nodes: u64,
}

pub(crate) trait LocalWorkers {
    fn limiter(&mut self) -> &mut Limiter;
    /// Works a shift. It ends as `Aborted` if the budget is spent.
    fn work(&mut self, tasks: &[Place], budget: Budget) -> Worked<Place>;
    fn findings(&mut self) -> Result<Findings, Halt>;
    fn absorb(&mut self, findings: &Findings) -> Result<(), Halt>;

    fn prunes(&self) -> bool;
    fn cutoffs(&self) -> Cutoffs;
    /// Runs `job` on a search that has found nothing yet, and then forgets that search.
    fn aside(&mut self, cutoffs: Cutoffs, job: &mut dyn FnMut(&mut dyn LocalWorkers));
    /// Adds the shallowest untried moves of the tasks to them, as tasks of their own.
    fn divide(&mut self, tasks: &mut Vec<Place>) -> Result<(), Halt>;
    fn stats(&self) -> Stats;
    fn add_stats(&mut self, stats: &Stats);
}

/// Runs tasks until the walker's shift is over.
pub(crate) type Work<'a, G, F> = &'a dyn Fn(
    &mut Walker<G, F>,
    &mut G,
    Vec<Task<<G as GameState>::Move>>,
) -> Worked<Task<<G as GameState>::Move>>;

pub(super) struct WorkersOf<'a, G: GameState, F: Frame<G>> {
    pub(super) dfs: &'a mut Walker<G, F>,
    pub(super) game: &'a mut G,
    pub(super) work: Work<'a, G, F>,
}

impl<G: GameState, F: Frame<G, Search: Portable<G>>> WorkersOf<'_, G, F> {
    fn try_work(&mut self, tasks: &[Place], budget: Budget) -> Result<Worked<Place>, Halt> {
        let Self { dfs, game, work } = self;
        let tasks = tasks.iter().map(|place| place.task(*game)).collect::<Result<_, _>>()?;
        let node_limit = dfs.limiter.node_limit();
        dfs.limiter.set_node_limit(node_limit.min(budget.nodes));
        dfs.shift = Some(Shift::until(budget.ends_at));
        let Worked { ending, open } = work(dfs, game, tasks);
        dfs.shift = None;
        dfs.limiter.set_node_limit(node_limit);
        let is_spent = ending == Err(Limit::Nodes.into()) && budget.nodes < node_limit;
        let open = match ending {
            Ok(()) | Err(Halt::Solved) => Some(Vec::new()),
            Err(Halt::SliceEnded | Halt::Aborted | Halt::Limit(_)) => open,
            Err(fault) => return Err(fault),
        };
        let places = |open: Vec<Task<_>>| open.iter().map(|task| Place::of(*game, task)).collect();
        let mut open: Option<Vec<_>> = open.map(places).transpose()?;
        if let Some(open) = &mut open {
            open.sort_unstable();
        }
        match ending {
            // Only the memory can lose a task at the end of a shift.
            _ if open.is_none() && (is_spent || ending == Err(Halt::SliceEnded)) => {
                Err(Limit::Memory.into())
            }
            _ if is_spent => Ok(Worked { ending: Err(Halt::SliceEnded), open }),
            ending => Ok(Worked { ending, open }),
        }
    }
}

impl<G: GameState, F: Frame<G, Search: Portable<G>>> LocalWorkers for WorkersOf<'_, G, F> {
    fn limiter(&mut self) -> &mut Limiter {
        &mut self.dfs.limiter
    }

    fn work(&mut self, tasks: &[Place], budget: Budget) -> Worked<Place> {
        self.try_work(tasks, budget).unwrap_or_else(|halt| Worked { ending: Err(halt), open: None })
    }

    fn findings(&mut self) -> Result<Findings, Halt> {
        Portable::findings(self.dfs, self.game)
    }

    fn absorb(&mut self, findings: &Findings) -> Result<(), Halt> {
        self.dfs.search.absorb(self.game, findings)
    }

    fn prunes(&self) -> bool {
        F::Search::PRUNES
    }

    fn cutoffs(&self) -> Cutoffs {
        self.dfs.search.cutoffs()
    }

    fn aside(&mut self, cutoffs: Cutoffs, job: &mut dyn FnMut(&mut dyn LocalWorkers)) {
        let mut fresh = self.dfs.search.fork();
        fresh.pursue(cutoffs);
        let own = replace(&mut self.dfs.search, fresh);
        job(self);
        replace(&mut self.dfs.search, own).discard();
    }

    fn divide(&mut self, tasks: &mut Vec<Place>) -> Result<(), Halt> {
        let Self { dfs, game, .. } = self;
        let Some(place) = tasks.iter_mut().min_by_key(|place| place.floor()) else { return Ok(()) };
        let (task, mut levels) = (place.task(*game)?, Levels::new(&dfs.memory));
        let begun = task::begin((&mut levels, &dfs.search), *game, &task, &dfs.limiter);
        let (mut gift, mut floor) = (Vec::new(), 0);
        let divided = begun.and_then(|_| {
            while gift.len() < PIECES && floor < levels.len() {
                gift.extend(task::divide(&mut levels, &mut floor)?);
            }
            Ok(())
        });
        let rest: Task<_> = task::line_of(levels.frames()).collect();
        levels.unwind(*game, 0);
        divided?;
        let gift: Vec<_> =
            gift.iter().map(|task| Place::of(*game, task)).collect::<Result<_, _>>()?;
        *place = Place::of(*game, &rest)?;
        tasks.extend(gift);
        Ok(())
    }

    fn stats(&self) -> Stats {
        self.dfs.stats(self.dfs.search.pruned())
    }

    fn add_stats(&mut self, stats: &Stats) {
        self.dfs.helpers.add_but_limiter(stats);
    }
}

/// Walks one whole subtree, from the position that the game is in.
pub(crate) type WalkSubtree<'a, G, F> = &'a dyn Fn(&mut Walker<G, F>, &mut G) -> Result<(), Halt>;

/// Works a shift for a search with a table. That stores only values of whole subtrees, so each gets
/// a walk of its own.
pub(crate) fn by_subtrees<G: GameState, F: Frame<G, Search: Portable<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    mut tasks: Vec<Task<G::Move>>,
    walk: WalkSubtree<'_, G, F>,
) -> Worked<Task<G::Move>> {
    tasks.reverse();
    while let Some(task) = tasks.pop() {
        let mut levels = Levels::new(&dfs.memory);
        let ending = walk_task(dfs, game, (&mut levels, &task), walk);
        let stopped_at = dfs.shift.as_mut().and_then(|shift| shift.stopped_at.take());
        let rest = stopped_at.map(|inner| task::line_of(levels.frames()).chain(inner).collect());
        levels.unwind(game, 0);
        if ending.is_err() {
            return Worked {
                ending,
                open: rest.map(|rest| tasks.into_iter().chain([rest]).collect()),
            };
        }
    }
    Worked { ending: Ok(()), open: Some(tasks) }
}

fn walk_task<G: GameState, F: Frame<G, Search: Portable<G>>>(
    dfs: &mut Walker<G, F>,
    game: &mut G,
    (levels, task): (&mut Levels<G, F::Search>, &Task<G::Move>),
    walk: WalkSubtree<'_, G, F>,
) -> Result<(), Halt> {
    let mut node = task::begin((levels, &dfs.search), game, task, &dfs.limiter)?;
    loop {
        let below = dfs.search.below(node);
        let whole = replace(&mut dfs.search, below);
        let ending = walk(dfs, game);
        let mut below = replace(&mut dfs.search, whole);
        let joined = below
            .lengthen(&mut levels.moves().rev())
            .and_then(|()| dfs.search.join(below, Part::Disjoint));
        if let (Some(shift), true) = (&mut dfs.shift, joined.is_err() || ending.is_ok()) {
            shift.stopped_at = None;
        }
        joined.and(ending)?;
        node = loop {
            let Some((_, mut frame)) = levels.take_back(game) else { return Ok(()) };
            let Some(mv) = frame.untried.as_mut().and_then(Iterator::next) else { continue };
            frame.index += 1 + std::mem::take(&mut frame.given);
            let child = dfs.search.child(game, frame.node, mv)?;
            levels.play(game, mv, frame)?;
            break child;
        };
        let counted = dfs.limiter.tick().map_err(Halt::from);
        if let Some(shift) = &mut dfs.shift
            && (counted.is_err() || dfs.limiter.checked_at() >= shift.ends_at)
        {
            shift.stopped_at = Some(Vec::new());
            return counted.and(Err(Halt::SliceEnded));
        }
    }
}
