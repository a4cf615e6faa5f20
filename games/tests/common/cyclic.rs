//! Random two-player games whose positions repeat, and their solution by value iteration.

use fastrand::Rng;
use gametree::Player;

use crate::graph::{Graph, Position};

/// A game of at most `size` positions whose moves lead anywhere, with extra turns and mirror
/// images. It has no points, and its `repetition_draws` is true. The results are wins and losses,
/// or a few values, or many. Half of the games have a value range.
pub fn cyclic_game(rng: &mut Rng, size: usize) -> Graph<true> {
    let size = rng.usize(size.div_ceil(2)..=size);
    let largest = *rng.choice(&[1, 1, 3, 1000]).unwrap();
    let (end_rarity, most_moves, has_range) = (rng.u8(3..12), rng.usize(2..=4), rng.bool());
    // Short moves make long lines and many small cycles. Long moves make one large component.
    let (back, ahead) = *rng.choice(&[(1, 4), (3, 3), (size, size)]).unwrap();
    let position = |from: usize| {
        let targets = from.saturating_sub(back)..size.min(from + ahead + 1);
        let moves = (0..rng.usize(1..=most_moves)).map(|_| (rng.usize(targets.clone()), 0));
        let moves = moves.collect();
        let end = (from > 0 && rng.u8(..end_rarity) == 0).then(|| rng.i32(-largest..=largest));
        Position {
            turn: if rng.bool() { Player::First } else { Player::Second },
            evaluation: rng.i32(-9..=9),
            range: if has_range { -largest..=largest } else { -i32::MAX..=i32::MAX },
            ..Position::new(moves, end)
        }
    };
    let mut game = Graph::with_mirror_images((0..size).map(position).collect());
    game.repetition_draws = true;
    game
}

/// The value of each position from the first player's side, if endless play is worth 0. With it
/// come the moves to the end, or `None` for a value of 0.
pub fn value_iteration(game: &Graph<true>) -> Vec<(i32, Option<u32>)> {
    let positions = &*game.positions;
    let for_mover =
        |position: &Position, value: i32| i64::from(value) * i64::from(position.turn.sign());
    // Round n gives the values of the game that is drawn after n moves.
    let values = fixed_point(vec![0; positions.len()], |values, at| {
        let position = &positions[at];
        let onward = position.moves.iter().map(|&(to, _)| values[to]);
        position.end.or_else(|| onward.max_by_key(|&value| for_mover(position, value))).unwrap()
    });
    // The distances fall from `u32::MAX`, which stands for a line that never ends.
    let distances = fixed_point(vec![u32::MAX; positions.len()], |distances, at| {
        let position = &positions[at];
        let keeping = position.moves.iter().filter(|&&(to, _)| values[to] == values[at]);
        let onward = keeping.map(|&(to, _)| distances[to].saturating_add(1));
        match position.end {
            Some(_) => 0,
            None if for_mover(position, values[at]) > 0 => onward.min().unwrap(),
            None => onward.max().unwrap(),
        }
    });
    let ending = |(value, distance)| (value, (value != 0).then_some(distance));
    values.into_iter().zip(distances).map(ending).collect()
}

/// Updates all items at once, until none changes.
fn fixed_point<T: PartialEq>(mut items: Vec<T>, update: impl Fn(&[T], usize) -> T) -> Vec<T> {
    loop {
        let next: Vec<T> = (0..items.len()).map(|at| update(&items, at)).collect();
        if next == items {
            return items;
        }
        items = next;
    }
}
