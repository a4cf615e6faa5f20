//! Workers that each walk the whole tree, and share it out through one table.
//!
//! A worker puts off a move that another is busy with, and mostly finds it in the table when it
//! comes back (the ABDADA scheme). The first to finish has the answer.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Bell, Crew};
use crate::game::GameState;
use crate::search::halt::Halt;
use crate::search::mode::{Memo, Mode, WalkerOf};
use crate::search::table::Shared;
use crate::search::walk::{Busy, Visitor, Walker};

/// Subtrees shorter than this are not marked as busy, and may be walked twice.
const STRIDE: u64 = 256;

pub(crate) struct Race<M>(pub(crate) usize, pub(crate) PhantomData<M>);

impl<G, V, M> Mode<G, V> for Race<M>
where
    G: GameState + Clone + Send,
    V: Visitor<G, Entry: Send> + Send,
    M: Memo<G, Key: Send>,
{
    type Memo = M;
    type Lock = Shared;

    fn run(
        &self,
        walker: &mut WalkerOf<G, V, Self>,
        game: &mut G,
        visitor: &mut V,
    ) -> Result<(), Halt> {
        let bell = Bell::new(&|| ());
        let table = walker.table.table();
        let busy = Arc::clone(walker.ancestors.busy.get_or_insert_with(|| Arc::new(Busy::new())));
        let duty = |walker: &mut WalkerOf<G, V, Self>, visitor: &mut V| {
            walker.ancestors.mark_busy();
            visitor.sync();
            bell.listen()
        };
        Crew { workers: self.0, stride: STRIDE, overlapping: true, bell: &bell }.run(
            walker,
            game,
            visitor,
            |walker, game, visitor, hire| {
                walker.walk(game, visitor, &mut |walker, visitor| {
                    duty(walker, visitor).and_then(|()| hire(walker, visitor))
                })
            },
            |worker, limiter, game, visitor| {
                let mut walker = Walker::new(table, limiter);
                walker.worker = worker;
                walker.ancestors.busy = Some(Arc::clone(&busy));
                (
                    walker.walk(game, visitor, &mut |walker, visitor| duty(walker, visitor)),
                    walker.retire(),
                )
            },
        )
    }
}
