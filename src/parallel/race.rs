//! Workers that each walk the whole tree, and share it out through one table.
//!
//! A worker puts off a move that another is busy with, and mostly finds it in the table when it
//! comes back (the ABDADA scheme). The first to finish has the answer.

use super::Fork;
use super::workers::{StopSignal, Workers};
use crate::game::GameState;
use crate::run::Halt;
use crate::table::BusyFlags;
use crate::walk::{Frame, Walker};

/// Subtrees shorter than this are not marked as busy, and may be walked twice.
const STRIDE: u64 = 256;

/// `new_memo` makes each helper's way into the table, to which `busy` belongs.
pub(crate) fn race<G, F>(
    leader: &mut Walker<G, F>,
    game: &mut G,
    threads: usize,
    busy: &BusyFlags,
    new_memo: &(impl Fn() -> F::Memo + Sync),
) -> Result<(), Halt>
where
    G: GameState + Clone + Send,
    F: Frame<G, Search: Fork + Send>,
{
    let stop = StopSignal::new(&|| ());
    let on_poll = |walker: &mut Walker<G, F>| {
        walker.search.sync();
        stop.check()
    };
    let outcome = Workers { count: threads, stride: STRIDE, overlap: true, stop: &stop }.run(
        leader,
        game,
        new_memo,
        |leader, game, start_helpers| {
            let mut on_poll = |leader: &mut _| on_poll(leader).and_then(|()| start_helpers(leader));
            leader.drive(game, &F::start, Some(&mut on_poll))
        },
        &|helper, game| helper.drive(game, &F::start, Some(&mut |helper| on_poll(helper))),
    );
    busy.clear();
    outcome
}
