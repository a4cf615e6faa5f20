//! The L game of Edward de Bono, whose key merges mirror images and colours.

use std::sync::LazyLock;

use gametree::{Bits, GameState, Keyed, Player, Retrograde, Search, Tablebase, TwoPlayer};

/// The cells of the mover's L, of the opponent's L and of the two neutral pieces, on a 4x4 board.
type Board = [u16; 3];

/// The image of a set of cells under one of the eight symmetries of the square.
fn image(cells: u16, symmetry: u8) -> u16 {
    let flip = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { 3 - line };
    let moved = |cell: u8| {
        let (row, column) = (flip(cell / 4, 1), flip(cell % 4, 2));
        1 << if symmetry & 4 == 0 { 4 * row + column } else { 4 * column + row }
    };
    Bits::new(cells.into()).map(moved).sum()
}

/// The 48 places of an L.
static PLACES: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let upright = [0, 1, 4, 5, 8, 9].map(|shift| 0x17 << shift);
    (0..8).flat_map(|symmetry| upright.map(|place| image(place, symmetry))).collect()
});

fn free_cells(taken: u16) -> impl Iterator<Item = u16> {
    Bits::new((!taken).into()).map(|cell| 1 << cell)
}

/// It is not `Clone`, which `Retrograde` does not need.
struct LGame {
    board: Board,
    turn: Player,
}

impl LGame {
    fn new_places(&self) -> impl Iterator<Item = u16> {
        let [own, other, neutral] = self.board;
        PLACES.iter().copied().filter(move |&place| place != own && place & (other | neutral) == 0)
    }
}

impl GameState for LGame {
    type Move = Board;
    type Moves = Vec<Board>;
    type Undo = Board;

    fn moves(&self) -> Vec<Board> {
        let ([_, other, neutral], mut boards) = (self.board, Vec::new());
        for place in self.new_places() {
            boards.push([other, place, neutral]);
            for from in free_cells(!neutral) {
                let targets = free_cells(place | other | neutral);
                boards.extend(targets.map(|to| [other, place, neutral ^ from ^ to]));
            }
        }
        boards
    }

    fn apply(&mut self, board: Board) -> Board {
        self.turn = self.turn.other();
        std::mem::replace(&mut self.board, board)
    }

    fn undo(&mut self, _: Board, before: Board) {
        (self.board, self.turn) = (before, self.turn.other());
    }
}

impl TwoPlayer for LGame {
    fn turn(&self) -> Player {
        self.turn
    }

    fn result(&self) -> Option<i32> {
        self.new_places().next().is_none().then(|| self.turn.other().sign())
    }
}

impl Keyed for LGame {
    type Key = Board;

    fn key(&self) -> Board {
        (0..8).map(|symmetry| self.board.map(|cells| image(cells, symmetry))).min().unwrap()
    }
}

fn all_boards() -> Vec<Board> {
    let mut boards = Vec::new();
    for &own in &*PLACES {
        for &other in PLACES.iter().filter(|&other| other & own == 0) {
            for one in free_cells(own | other) {
                let lower = free_cells(own | other).filter(|&cell| cell < one);
                boards.extend(lower.map(|cell| [own, other, one | cell]));
            }
        }
    }
    boards
}

/// The wins, losses and draws for the mover, and the longest win.
fn census(table: &Tablebase<Board>) -> ([usize; 3], Option<u32>) {
    let endings = |value| table.iter().filter(move |(_, end)| end.value * end.turn.sign() == value);
    let longest = endings(1).filter_map(|(_, ending)| ending.moves).max();
    ([1, -1, 0].map(|value| endings(value).count()), longest)
}

#[test]
fn the_l_game_has_its_known_counts_and_both_colours_play_it_perfectly() {
    let starts = all_boards().into_iter().map(|board| LGame { board, turn: Player::First });
    let table = Retrograde::new().search_from(starts).unwrap().proven().unwrap();
    assert_eq!((table.len(), census(&table)), (2296, ([1006, 29, 1261], Some(9))));

    for (&key, ending) in table.iter() {
        for (turn, symmetry) in [(Player::First, 3), (Player::Second, 6)] {
            let mut game = LGame { board: key.map(|cells| image(cells, symmetry)), turn };
            for _ in 0..ending.moves.unwrap_or(1) {
                let best = table.best(&mut game).unwrap();
                game.apply(best);
            }
            match ending.value * ending.turn.sign() * turn.sign() {
                0 => assert_eq!(table.get(&game.key()).unwrap().value, 0),
                value => assert_eq!(game.result(), Some(value)),
            }
        }
    }
}

#[test]
fn the_opening_of_the_l_game_is_a_draw() {
    let mut game = LGame { board: [0x0446, 0x6220, 0x8001], turn: Player::First };
    let table = Retrograde::new().solve(&mut game).unwrap();
    assert_eq!(table.get(&game.key()).map(|ending| (ending.value, ending.moves)), Some((0, None)));
}
