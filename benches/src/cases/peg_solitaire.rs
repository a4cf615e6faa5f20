//! Memoized `Count` on peg solitaire, against recursion with a hash map.

use ahash::AHashMap;
use gametree::cli::Playable;
use gametree::{Count, GameState, Keyed, Puzzle};
use gametree_games::peg_solitaire::PegSolitaire;

use super::{case, each, ours};
use crate::{Case, Target};

/// The English central game: 23 million positions, up to symmetry.
fn english() -> Vec<PegSolitaire> {
    PegSolitaire::parse("  ooo\n  ooo\nooooooo\nooo+ooo\nooooooo\n  ooo\n  ooo")
        .into_iter()
        .collect()
}

/// The count fits 64 bits, which keeps an entry at 16 bytes.
fn by_hand(board: &mut PegSolitaire, memo: &mut AHashMap<u64, u64>) -> u64 {
    let key = board.key();
    if let Some(&count) = memo.get(&key) {
        return count;
    }
    let mut count = board.end_score().is_some().into();
    for jump in board.moves() {
        board.apply(jump);
        count += by_hand(board, memo);
        board.undo(jump, ());
    }
    memo.insert(key, count);
    count
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case(
            "peg solitaire: English",
            Target::AtMost(0.7),
            &[
                ("memoized Count", || ours(english(), Count::new().memoized())),
                ("ahash map", || {
                    each(english(), |board| by_hand(board, &mut AHashMap::new()).into())
                }),
            ],
        ),
        case(
            "peg solitaire: threads",
            Target::Faster(1.4),
            &[
                ("2 threads", || ours(english(), Count::new().memoized().threads(2))),
                ("1 thread", || ours(english(), Count::new().memoized())),
            ],
        ),
    ]
}
