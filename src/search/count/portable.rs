//! A count that is handed on.

use super::Counter;
use super::tally::Tally;
use super::weighted::{Arithmetic, WeightedTally, Weights};
use crate::game::Puzzle;
use crate::parallel::Fork;
use crate::parallel::relay::{Findings, Portable};
use crate::run::Halt;
use crate::walk::{Frame, Walker};

impl Arithmetic {
    /// What a checkpoint calls this count.
    pub(super) fn question(self) -> String {
        let weighted = if self.has_weights { "weighted " } else { "" };
        format!(
            "{weighted}count{}",
            self.modulus.map_or(String::new(), |modulus| format!(" modulo {modulus}"))
        )
    }
}

fn counted(counter: &impl Counter) -> Findings {
    Findings { count: Some(counter.count()), ..Findings::default() }
}

impl<G: Puzzle> Portable<G> for Tally {
    fn below(&mut self, (): ()) -> Self {
        self.fork()
    }

    fn findings<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        _: &mut G,
    ) -> Result<Findings, Halt> {
        Ok(counted(&dfs.search))
    }

    fn absorb(&mut self, _: &mut G, findings: &Findings) -> Result<(), Halt> {
        self.add(findings.count.unwrap_or(0))
    }
}

impl<G: Puzzle> Portable<G> for WeightedTally {
    fn below(&mut self, root: Weights) -> Self {
        let mut below = self.fork();
        below.root = root;
        below
    }

    fn findings<F: Frame<G, Search = Self>>(
        dfs: &mut Walker<G, F>,
        _: &mut G,
    ) -> Result<Findings, Halt> {
        Ok(counted(&dfs.search))
    }

    fn absorb(&mut self, _: &mut G, findings: &Findings) -> Result<(), Halt> {
        self.add(findings.count.unwrap_or(0))
    }
}
