//! A* where every move costs 1 and the heuristic is 0: breadth-first search.
//!
//! The closed set numbers the positions in the order in which they are generated, and that is the
//! order in which to expand them. So the closed set is also the queue. The first line to a position
//! is a shortest one, so the search compares no gains, and it is over at its first goal.

use crate::game::{ByValueWalk, Cutoff, Keyed, Puzzle, StepList};
use crate::run::gain::{self, BestPlay, NO_PLAY};
use crate::run::{Error, Limit, Limiter, Report, Settings, Status};
use crate::table::{ClosedSet, TableStats};
use crate::walk::line_from;

/// The number of a position's parent, and the index of the move from there.
type ParentLink = (u32, u32);

/// The search of a game that has [`Keyed::restore_from_key`]. It gives `None` unless the game
/// is [unweighted](StepList::IS_UNWEIGHTED).
pub(super) struct BreadthFirst<'a>(pub(super) &'a Settings);

impl<G: Puzzle + Keyed> ByValueWalk<G> for BreadthFirst<'_> {
    type Output = Option<Result<Report<BestPlay<G>>, Error>>;

    const RESTORES_START: bool = false;

    #[inline]
    fn run<L: StepList<G>>(&mut self, game: &mut G) -> Self::Output {
        if !L::IS_UNWEIGHTED {
            return None;
        }
        let (memory, mut limiter) = (self.0.memory(), self.0.limiter());
        let (mut closed, mut depth) = (ClosedSet::new(&memory), 0);
        let goal = find_goal::<G, L>(game, &mut closed, &mut depth, &mut limiter);
        let parent = |number| {
            let (parent, index) = closed.value(number).filter(|_| number > 0)?;
            Some((L::move_at(index as usize), parent))
        };
        let moves = goal.and_then(|goal| goal.map(|goal| line_from(goal, parent)).transpose());

        let mut stats = closed.search_stats(depth, &memory, &limiter);
        let (gain, moves, status) = match moves {
            Ok(Some(moves)) => (gain::start::<G>() - moves.len() as i64, moves, Status::Proven),
            Ok(None) => (NO_PLAY, Vec::new(), Status::Proven),
            Err(limit) => {
                stats.bound = Some(depth as i128);
                (NO_PLAY, Vec::new(), Status::Stopped(limit))
            }
        };
        let best = gain::solution::<G>(gain, moves, status);
        Some(best.map(|best| Report::new(best, status, stats)))
    }
}

/// Returns the number of the nearest goal. `depth` follows the layer that is being expanded.
fn find_goal<G: Puzzle + Keyed, L: StepList<G>>(
    game: &mut G,
    closed: &mut ClosedSet<G::Key, ParentLink>,
    depth: &mut usize,
    limiter: &mut Limiter,
) -> Result<Option<u32>, Limit> {
    closed.insert(game, (0, 0), |_| false, limiter)?;
    if game.end_score().is_some() {
        return Ok(Some(0));
    }
    let (mut steps, mut parent, mut newest, mut last_of_layer) = (L::new(), 0, 0, 0);
    while parent <= newest {
        if parent > last_of_layer {
            (*depth, last_of_layer) = (*depth + 1, newest);
        }
        limiter.watch(parent as usize)?;
        closed.restore(parent, game);
        steps.truncate(0);
        steps.expand(game, Cutoff::NONE);
        for index in 0..steps.len() {
            limiter.tick()?;
            steps.jump(index, game);
            let link = (parent, index as u32);
            if let (number, None) = closed.insert(game, link, |_| false, limiter)? {
                newest = number;
                if game.end_score().is_some() {
                    return Ok(Some(number));
                }
            }
        }
        parent += 1;
    }
    Ok(None)
}
