//! Threads that each search the whole tree, and share their results through one table.
//!
//! A worker defers a move that another is busy with, and mostly finds it in the table when it comes
//! back to it. This is the ABDADA scheme. The first worker to finish has the answer.

use super::Fork;
use super::workers::{StopSignal, Workers};
use crate::game::GameState;
use crate::run::Halt;
use crate::table::BusyFlags;
use crate::walk::{Frame, OnPoll, Walker};

/// The most nodes between two polls of a worker. A subtree that is smaller than this may never be
/// flagged as busy, and so be searched twice.
const STRIDE: u64 = 256;

/// Races through the whole tree. `new_memo` makes each helper's handle on the table, to which
/// `busy` belongs.
pub(crate) fn race<G, F>(
    leader: &mut Walker<G, F>,
    game: &mut G,
    threads: usize,
    busy: &BusyFlags,
    new_memo: &(dyn Fn() -> F::Memo + Sync),
) -> Result<(), Halt>
where
    G: GameState + Clone + Send,
    F: Frame<G, Search: Fork + Send>,
{
    race_with(leader, game, threads, busy, new_memo, &|walker, game, on_poll| {
        walker.drive(game, &F::start, Some(on_poll))
    })
}

/// One worker's search, which must call its last argument at each poll.
type PolledWalk<'a, W, G> = &'a (dyn Fn(&mut W, &mut G, OnPoll<W>) -> Result<(), Halt> + Sync);

/// Like [`race`], but each worker runs `walk`.
pub(super) fn race_with<G, F>(
    leader: &mut Walker<G, F>,
    game: &mut G,
    threads: usize,
    busy: &BusyFlags,
    new_memo: &(dyn Fn() -> F::Memo + Sync),
    walk: PolledWalk<'_, Walker<G, F>, G>,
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
            walk(leader, game, &mut |leader| on_poll(leader).and_then(|()| start_helpers(leader)))
        },
        &|helper, game| walk(helper, game, &mut |helper| on_poll(helper)),
    );
    busy.clear();
    outcome
}
