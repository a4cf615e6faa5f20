//! What the exact solver of `AlphaBeta` stores, and how it shares the nodes with deepening.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use gametree::{
    AlphaBeta, Bits, Cancel, GameState, Keyed, Limits, Player, Search, TwoPlayer, Verdict,
};
use gametree_games::othello::Othello;

use crate::two_players::side;

/// Hex on 4x4 cells, with eight bits for each row. The moves come row by row, which is a poor
/// order. The first player joins the top and the bottom.
#[derive(Clone, Copy, Debug, Default)]
struct Hex {
    stones: [u32; 2],
    /// Whether the game has `move_slot`.
    has_slots: bool,
}

impl Hex {
    const BOARD: u32 = 0x0f0f_0f0f;
    const EDGES: [(u32, u32); 2] = [(0x0f, 0x0f00_0000), (0x0101_0101, 0x0808_0808)];

    fn mover(self) -> usize {
        (self.stones[0] | self.stones[1]).count_ones() as usize % 2
    }
}

impl GameState for Hex {
    type Move = u8;
    type Moves = Bits;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        Bits::new((Self::BOARD & !(self.stones[0] | self.stones[1])).into())
    }

    fn apply(&mut self, cell: u8) -> Self {
        let before = *self;
        self.stones[before.mover()] |= 1 << cell;
        before
    }

    fn undo(&mut self, _: u8, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for Hex {
    fn turn(&self) -> Player {
        side(self.mover() as u32)
    }

    fn result(&self) -> Option<i32> {
        let last = 1 - self.mover();
        let (stones, (from, to)) = (self.stones[last], Self::EDGES[last]);
        let (mut before, mut joined) = (0, stones & from);
        while joined != before {
            before = joined;
            for step in [1, 7, 8] {
                joined |= (joined << step | joined >> step) & stones;
            }
        }
        (joined & to != 0).then(|| self.turn().other().sign())
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        -1..=1
    }

    fn move_slot(&self, cell: u8) -> Option<u16> {
        self.has_slots.then_some(cell.into())
    }
}

impl Keyed for Hex {
    type Key = [u32; 2];

    fn key(&self) -> Self::Key {
        self.stones
    }
}

/// The nodes in which `search` proves that the first player wins.
fn nodes_to_win(mut search: impl Search<Hex, Answer = Verdict<u8>>, game: Hex) -> u64 {
    let report = search.search(&mut { game }).unwrap();
    let nodes = report.stats.nodes;
    assert_eq!(report.proven().unwrap().value, 1);
    nodes
}

/// Without slots the solver alone needs nearly four million nodes, even if it stores every
/// position.
#[test]
fn an_unlimited_search_finds_a_short_win_as_a_limited_one_does() {
    for has_slots in [false, true] {
        let (game, search) = (Hex { has_slots, ..Hex::default() }, AlphaBeta::new().memoized());
        for search in [search.clone(), search.quickest()] {
            let unlimited = nodes_to_win(search.clone(), game);
            assert!(unlimited <= 1_500_000, "{unlimited}");
            for limits in [Limits::new().cancel(Cancel::new()), Limits::new().nodes(1 << 30)] {
                let limited = nodes_to_win(search.clone().limits(limits), game);
                // Without a limit, the solver has a head start.
                assert!(unlimited <= limited + (1 << 18), "{unlimited} and {limited}");
            }
        }
    }
}

/// Negamax that stores every position. It counts its moves in `nodes`.
fn mover_wins(game: Hex, known: &mut HashMap<[u32; 2], bool>, nodes: &mut u64) -> bool {
    if game.result().is_some() {
        return false;
    } else if let Some(&wins) = known.get(&game.key()) {
        return wins;
    }
    let wins = game.moves().any(|cell| {
        let mut next = game;
        next.apply(cell);
        *nodes += 1;
        !mover_wins(next, known, nodes)
    });
    known.insert(game.key(), wins);
    wins
}

#[test]
fn the_solver_stores_small_subtrees_where_they_come_again() {
    let mut game = Hex::default();
    // The search from here ends within the solver's first turn.
    for cell in [0, 1, 2] {
        game.apply(cell);
    }
    let mut by_hand = 0;
    let wins = mover_wins(game, &mut HashMap::new(), &mut by_hand);
    let report = AlphaBeta::new().memoized().search(&mut game).unwrap();
    assert_eq!(report.answer.value == game.turn().sign(), wins);
    assert_eq!(report.stats.finished_depth, 0);
    assert!(report.stats.nodes <= by_hand + by_hand / 8, "{:?} and {by_hand}", report.stats);
}

#[test]
fn the_solver_takes_few_nodes_where_no_proof_is_in_reach() {
    let (search, mut game) = (AlphaBeta::new().memoized(), Othello::new());
    for _ in 0..20 {
        game.apply(game.moves()[0]);
    }
    let think = |depth, limits| search.clone().depth(depth).engine(game).think(limits).unwrap();
    for depth in 5..10 {
        let deepening = think(depth, Limits::new()).stats.nodes;
        let limits = Limits::new().nodes(deepening + (deepening / 100).max(300));
        let report = search.clone().engine(game).think(limits).unwrap();
        assert_eq!(report.stats.finished_depth, depth);
    }

    // An engine that ponders has no budget.
    let cancel = Cancel::new();
    let limits = Limits::new().cancel(cancel.clone());
    let pondered = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(100));
            cancel.cancel();
        });
        search.clone().engine(game).think(limits).unwrap().stats
    });
    let deepening = think(pondered.finished_depth + 1, Limits::new()).stats.nodes;
    assert!(pondered.nodes <= deepening + deepening / 4 + 300, "{pondered:?} and {deepening}");
}
