//! A search for the best play from start to report, with a line that is whole.

use super::{Best, Bounds};
use crate::game::Puzzle;
use crate::search::gain::{self, BestPlay};
use crate::search::halt::{Halt, status_of};
use crate::search::mode::Memo;
use crate::search::settings::Settings;
use crate::search::stack::Stack;
use crate::search::table::{Lock, Table};
use crate::search::walk::Walker;
use crate::search::{Error, Report, Status};

/// The nodes that finishing a line may take after a limit: about a millisecond.
const GRACE: u64 = 10_000;

impl<G: Puzzle, M: Memo<G>> Best<G, M> {
    /// Sets a search up, lets it make its `passes`, and reports.
    #[inline]
    pub(crate) fn search<L: Lock>(
        settings: &Settings,
        bounds: Bounds,
        game: &mut G,
        passes: impl FnOnce(&mut Walker<G, Self, M, L>, &mut G, &mut Self) -> Result<(), Halt>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let memory = settings.memory();
        let table = Table::new(&memory);
        let (mut walker, mut best) = (Walker::new(&table, settings.limiter()), Self::new(bounds));
        let outcome = passes(&mut walker, game, &mut best);
        best.conclude(&mut walker, game, outcome)
    }

    #[inline]
    fn conclude<L: Lock>(
        mut self,
        walker: &mut Walker<G, Self, M, L>,
        game: &mut G,
        outcome: Result<(), Halt>,
    ) -> Result<Report<BestPlay<G>>, Error> {
        let mut status = status_of(outcome)?;
        let mut stats = walker.stats(self.pruned);
        if M::ON && self.lead.gain > self.whole.gain {
            // With every entry still there, following the lead only retraces searched nodes.
            let grace = GRACE + if stats.table_evictions == 0 { stats.nodes } else { 0 };
            let grace = walker.limiter.grace(grace);
            let limiter = std::mem::replace(&mut walker.limiter, grace);
            let mut followed = self.follow_lead(walker, game);
            walker.limiter = limiter;
            if matches!(followed, Err(Halt::Limit(_))) && status == Status::Proven {
                followed = self.follow_lead(walker, game);
                stats = walker.stats(self.pruned);
            }
            if let (Status::Proven, stopped) = (status, status_of(followed)?) {
                status = stopped;
            }
            stats.elapsed = walker.limiter.stats().elapsed;
        }
        Ok(Report::new(gain::solution::<G>(self.whole.gain, self.whole.moves)?, status, stats))
    }

    /// Searches on from the end of the lead for the play that the table promised. Moves are never
    /// read from the table, as an entry may be a mirror image's.
    fn follow_lead<L: Lock>(
        &mut self,
        walker: &mut Walker<G, Self, M, L>,
        game: &mut G,
    ) -> Result<(), Halt> {
        let mut follower = Self { following: true, ..Self::new(self.bounds) };
        follower.aim(self.lead.gain - 1, self.lead.gain);
        let mut approach = Stack::new();
        walker.prefix.clone_from(&self.lead.moves);
        let outcome = (|| {
            for &mv in &self.lead.moves {
                follower.start = gain::add::<G>(follower.start, game.move_score(mv))?;
                approach.play(game, mv, (), walker.memory)?;
            }
            walker.walk(game, &mut follower, &mut |_, _| Ok(()))
        })();
        approach.unwind(game, 0);
        approach.free(walker.memory);
        if follower.whole.gain > self.whole.gain {
            self.whole = follower.whole;
        }
        outcome.and(Err(Halt::Inconsistent))
    }
}
