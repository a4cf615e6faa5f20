//! The code of `docs/guide.md`, which the last test holds to this file.

#[rustfmt::skip]
mod cellar {
use gametree::{Aim, Dfs, GameState, MoveList, Puzzle, Search};

#[derive(Clone, Debug, PartialEq)]
struct Shelf { prices: Vec<u32>, left: usize, right: usize }

#[derive(Clone, Copy, Debug, PartialEq)]
enum End { Left, Right }

impl Shelf {
    fn new(prices: Vec<u32>) -> Self { Shelf { left: 0, right: prices.len(), prices } }
    fn year(&self) -> u32 { (1 + self.prices.len() - (self.right - self.left)) as u32 }
    fn price(&self, end: End) -> u32 {
        self.prices[if end == End::Left { self.left } else { self.right - 1 }]
    }
}

impl GameState for Shelf {
    type Move = End;
    type Moves = MoveList<End, 2>;
    type Undo = ();

    fn moves(&self) -> Self::Moves {
        [End::Left, End::Right].into_iter().take(self.right - self.left).collect()
    }
    fn apply(&mut self, end: End) {
        if end == End::Left { self.left += 1 } else { self.right -= 1 }
    }
    fn undo(&mut self, end: End, (): ()) {
        if end == End::Left { self.left -= 1 } else { self.right += 1 }
    }
}

impl Puzzle for Shelf {
    type Score = u32;
    const AIM: Aim = Aim::Maximize;

    fn move_score(&self, end: End) -> u32 { self.price(end) * self.year() }
    fn end_score(&self) -> Option<u32> { (self.left == self.right).then_some(0) }
    fn bound(&self) -> Option<u32> {
        let last_year = self.prices.len() as u32;
        Some(self.prices[self.left..self.right].iter().sum::<u32>() * last_year)
    }
}

fn solve() -> Result<(), gametree::Error> {
    let best = Dfs::new().search(&mut Shelf::new(vec![2, 3, 5, 1, 4]))?.proven()?;
    println!("{best:?}");
    assert_eq!(best.map(|play| play.score), Some(50));
    Ok(())
}

#[test]
fn the_rules_are_sound() {
    gametree::check!(Shelf::new(vec![2, 3, 5, 1, 4, 9, 2, 6])).unwrap();
}

impl gametree::Keyed for Shelf {
    type Key = (usize, usize);
    fn key(&self) -> Self::Key { (self.left, self.right) }
}

fn compare() -> Result<(), gametree::Error> {
    let mut shelf = Shelf::new((1..=22).map(|bottle| bottle * 7 % 10).collect());
    println!("{}", gametree::compare(&mut shelf)?);
    Ok(())
}

use gametree::cli::{Cli, Input, InputError, Playable};

impl Playable for Shelf {
    const FORMAT: &str = "The prices from left to right, one shelf a line.";
    const EXAMPLE: &str = "2 3 5 1 4";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        Ok(Shelf::new(input.row("the prices")?.numbers("a price", 0..=1000)?))
    }
}

#[allow(dead_code, reason = "it would read the arguments of the test")]
fn main() -> std::process::ExitCode {
    Cli::<Shelf>::keyed_puzzle("cellar").run()
}

use gametree::{AlphaBeta, Player, TwoPlayer};

impl TwoPlayer for Shelf {
    fn turn(&self) -> Player {
        if self.year() % 2 == 1 { Player::First } else { Player::Second }
    }
    fn points(&self, end: End) -> i32 { self.price(end) as i32 * self.turn().sign() }
    fn result(&self) -> Option<i32> { (self.left == self.right).then_some(0) }
}

#[test]
fn the_first_heir_gets_more() -> Result<(), gametree::Error> {
    let verdict = AlphaBeta::new().memoized().search(&mut Shelf::new(vec![3, 9, 1, 2]))?.proven()?;
    assert_eq!((verdict.value, verdict.moves[0]), (7, End::Right));
    Ok(())
}

#[test]
fn the_mains_run() {
    assert_eq!((solve(), compare()), (Ok(()), Ok(())));
    assert_eq!(Shelf::parse(Shelf::EXAMPLE), Ok(Shelf::new(vec![2, 3, 5, 1, 4])));
}
}

/// A block may leave out lines that a later step adds, and each `main` has its own name here.
#[test]
fn the_guide_has_no_other_code() {
    let guide =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/guide.md")).unwrap();
    let here = include_str!("guide.rs")
        .replace("fn solve()", "fn main()")
        .replace("fn compare()", "fn main()");
    let blocks: Vec<_> =
        guide.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() >= 7);
    for block in blocks {
        let mut lines = here.lines().map(str::trim);
        for line in block.lines().map(str::trim).filter(|line| !line.is_empty()) {
            assert!(lines.any(|known| known == line), "the guide's `{line}` is not compiled");
        }
    }
}
