//! A search for the best play that is handed on.

use super::BranchAndBound;
use super::conclusion::{finish_line, play_line};
use crate::game::Puzzle;
use crate::parallel::Fork;
use crate::parallel::relay::{Cutoffs, Findings, Place, Portable};
use crate::run::gain::{self, NO_PLAY};
use crate::run::{Halt, SearchFault, Status};
use crate::walk::{BestLine, Frame, UndoStack, Walker};

fn place_of<G: Puzzle>(line: &BestLine<G::Move>, game: &mut G) -> Result<Place, Halt> {
    Place::of_line(game, &line.moves().collect::<Vec<_>>())
}

impl<G: Puzzle> BranchAndBound<G> {
    /// Replays a play from elsewhere, so that only a real one is ever taken for the best.
    fn take_play(&mut self, game: &mut G, place: &Place) -> Result<(), Halt> {
        let (line, mut stack) = (place.task(game)?, UndoStack::new(&self.memory));
        let so_far = play_line(&mut stack, game, line.iter().map(|branch| branch.mv), |_| Ok(()));
        let end = game.end_score();
        stack.unwind(game, 0);
        let mut play = BestLine::new(&self.memory);
        play.gain = gain::add::<G>(so_far?, end.ok_or(Halt::Fault(SearchFault::Inconsistent))?)?;
        play.prepend(line.iter().rev().map(|branch| branch.mv))?;
        self.best = self.best.max(play.gain);
        self.play.merge(play);
        self.raise_bar(self.best, 0)
    }
}

impl<G: Puzzle> Portable<G> for BranchAndBound<G> {
    const PRUNES: bool = true;

    fn below(&mut self, start: i64) -> Self {
        Self { start, best: self.best, ..self.fork() }
    }

    fn lengthen(&mut self, way: &mut dyn Iterator<Item = G::Move>) -> Result<(), Halt> {
        // Only the better of the two lines can matter, and a play needs no following.
        let (kept, dropped) = if self.lead.gain > self.play.gain {
            (&mut self.lead, &mut self.play)
        } else {
            (&mut self.play, &mut self.lead)
        };
        dropped.gain = NO_PLAY;
        if kept.gain == NO_PLAY { Ok(()) } else { Ok(kept.prepend(way)?) }
    }

    fn pruned(&self) -> u64 {
        self.pruned
    }

    fn cutoffs(&self) -> Cutoffs {
        Cutoffs { best: self.best, bar: self.bar, ceiling: self.ceiling, pass: self.pass }
    }

    fn pursue(&mut self, cutoffs: Cutoffs) {
        (self.best, self.pass) = (cutoffs.best, cutoffs.pass);
        self.aim(cutoffs.bar, cutoffs.ceiling);
    }

    fn discard(self) {}

    /// What the table promises is followed up first, as the table is not handed on.
    fn findings<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        game: &mut G,
    ) -> Result<Findings, Halt> {
        let mut promise = None;
        if F::HAS_KEYS && dfs.search.lead.gain > dfs.search.play.gain {
            let mut stats = dfs.stats(0);
            match finish_line(dfs, game, Status::Proven, &mut stats) {
                Ok(()) | Err(Halt::Solved) => {}
                Err(Halt::Limit(limit)) => {
                    promise = Some((place_of(&dfs.search.lead, game)?, limit));
                }
                Err(fault) => return Err(fault),
            }
        }
        let Self { play, pass, frontier, .. } = &dfs.search;
        let best = (play.gain != NO_PLAY).then(|| place_of(play, game)).transpose()?;
        let pass = pass.map(|pass| (pass.after(dfs.limiter.nodes()), *frontier));
        Ok(Findings { count: None, best, pass, promise })
    }

    fn absorb(&mut self, game: &mut G, findings: &Findings) -> Result<(), Halt> {
        self.frontier = self.frontier.max(findings.pass.map_or(NO_PLAY, |(_, frontier)| frontier));
        findings.best.as_ref().map_or(Ok(()), |place| self.take_play(game, place))
    }
}
