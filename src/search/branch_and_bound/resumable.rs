//! How a search for one best play is saved and resumed.

use super::Bounds;
use super::one_best::FindBest;
use super::report::{complete_line, play_line};
use crate::game::Puzzle;
use crate::parallel::resumable::{PartialResult, PathCodec, Resumable, SearchBounds};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, SearchFault, Status};
use crate::walk::{BestLine, Frame, UndoStack, Walker};

impl<G: Puzzle> Resumable<G> for FindBest<G> {
    const PRUNES: bool = true;

    fn partial_result<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        game: &mut G,
    ) -> Result<PartialResult, Halt> {
        // The table is not stored, so a play that it promises must be found now.
        let mut stopped_by = None;
        if F::HAS_KEYS && dfs.search.incumbent.has_unfollowed_hit() {
            match complete_line(dfs, game, Status::Proven, &mut dfs.stats(0)) {
                Ok(()) | Err(Halt::Solved) => {}
                Err(halt) if halt.limit().is_some() => stopped_by = halt.limit(),
                Err(fault) => return Err(fault),
            }
        }
        let Self { incumbent, pruner, .. } = &dfs.search;
        let mut codec = PathCodec::new(game, &dfs.limiter, &dfs.memory);
        let mut result = PartialResult::default();
        if let Some(limit) = stopped_by {
            let prefix = codec.path_of_line(incumbent.table_hit_prefix.moves())?;
            result.unfollowed_hit = Some((prefix, limit));
        }
        if incumbent.play.gain != NO_PLAY {
            result.best = Some(codec.path_of_line(incumbent.play.moves())?);
        }
        result.pass =
            incumbent.pass.map(|pass| (pass.after(dfs.limiter.nodes()), pruner.best_pruned));
        Ok(result)
    }

    fn merge(&mut self, found: &PartialResult, codec: &mut PathCodec<G>) -> Result<(), Halt> {
        let Self { incumbent, pruner, .. } = self;
        if let Some((_, best_pruned)) = found.pass {
            pruner.best_pruned = pruner.best_pruned.max(best_pruned);
        }
        let Some(path) = &found.best else { return Ok(()) };

        // The line is replayed for its score, so only a real play is ever taken for the best.
        let line = codec.task_at(path)?;
        let (game, moves) = (codec.game(), line.iter().map(|branch| branch.mv));
        let mut stack = UndoStack::new(line.memory());
        let score_so_far = play_line(&mut stack, game, moves.clone(), |_| Ok(()));
        let end = game.end_score().ok_or(SearchFault::Inconsistent);
        stack.unwind(game, 0);
        let mut play = BestLine::new(line.memory());
        play.gain = gain::add::<G>(score_so_far?, end?)?;
        play.prepend(moves)?;

        // The run that found the line may have met bounds that this run never meets.
        pruner.has_met_bound = pruner.bounds != Bounds::Ignored;
        let best = incumbent.best.max(play.gain);
        incumbent.play.merge(play);
        incumbent.improve(best, 0, pruner)
    }

    fn pruned(&self) -> u64 {
        self.pruner.pruned
    }

    fn bounds(&self) -> SearchBounds {
        SearchBounds {
            best: self.incumbent.best,
            prune_threshold: self.pruner.threshold,
            ceiling: self.pruner.ceiling,
            pass: self.incumbent.pass,
        }
    }

    fn set_bounds(&mut self, bounds: SearchBounds) {
        (self.incumbent.best, self.incumbent.pass) = (bounds.best, bounds.pass);
        self.begin_pass(bounds.prune_threshold, bounds.ceiling);
    }
}
