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

#[allow(dead_code)]
fn with_its_own() -> std::process::ExitCode {
    Cli::<Shelf>::keyed_puzzle("cellar")
        .flag("greedy", "Keep one line in `quick`, not a hundred")
        .offer_memoized(gametree::cli::Algorithm::Dfs)
        .offer_search("quick", |plan| {
            let width = if plan.flag("greedy") { 1 } else { 100 };
            gametree::Beam::new().width(width).limits(plan.limits())
        })
        .run()
}

use gametree::{AlphaBeta, Player, TwoPlayer};

impl TwoPlayer for Shelf {
    fn turn(&self) -> Player {
        if self.year() % 2 == 1 { Player::First } else { Player::Second }
    }
    fn points(&self, end: End) -> i32 { self.price(end) as i32 * self.turn().sign() }
    fn result(&self) -> Option<i32> { (self.left == self.right).then_some(0) }
    fn evaluate(&self) -> i32 {
        self.price(End::Left).max(self.price(End::Right)) as i32 * self.turn().sign() / 2
    }
}

fn reply(shelf: Shelf, their_move: End) -> Result<Option<End>, gametree::Error> {
    let mut engine = AlphaBeta::new().memoized().selective().engine(shelf);
    engine.play(their_move)?;
    let report = engine.think(gametree::Limits::new().time(std::time::Duration::from_millis(50)))?;
    println!("looked {} moves ahead", report.stats.finished_depth);
    Ok(report.answer.moves.first().copied())
}

#[test]
fn the_opponent_replies_until_the_game_is_over() {
    assert!(matches!(reply(Shelf::new((0..5000).map(|bottle| bottle * 7 % 10).collect()), End::Left), Ok(Some(_))));
    assert_eq!(reply(Shelf::new(vec![4]), End::Left), Ok(None));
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

#[rustfmt::skip]
mod maze {
use gametree::cli::{Algorithm, Cli, Input, InputError, Playable};
use gametree::{Aim, GameState, Keyed, MoveList, Puzzle};

#[derive(Clone, Debug, PartialEq)]
struct Maze { rows: Vec<Vec<char>>, at: (usize, usize) }

impl GameState for Maze {
    type Move = (usize, usize);
    type Moves = MoveList<(usize, usize), 4>;
    type Undo = (usize, usize);

    fn moves(&self) -> Self::Moves {
        let (y, x) = self.at;
        let cell = |y: usize, x: usize| self.rows.get(y)?.get(x);
        let near = [(y.wrapping_sub(1), x), (y, x.wrapping_sub(1)), (y, x + 1), (y + 1, x)];
        near.into_iter().filter(|&(y, x)| cell(y, x).is_some_and(|&c| c != '#')).collect()
    }
    fn apply(&mut self, to: Self::Move) -> Self::Undo { std::mem::replace(&mut self.at, to) }
    fn undo(&mut self, _: Self::Move, from: Self::Undo) { self.at = from }
}

impl Puzzle for Maze {
    type Score = u32;
    const AIM: Aim = Aim::Minimize;

    fn move_score(&self, _: Self::Move) -> u32 { 1 }
    fn end_score(&self) -> Option<u32> { (self.rows[self.at.0][self.at.1] == '>').then_some(0) }
    fn bound(&self) -> Option<u32> { Some(0) }
}

impl Keyed for Maze {
    type Key = (usize, usize);
    fn key(&self) -> Self::Key { self.at }
}

impl Playable for Maze {
    const FORMAT: &str = "A picture: start at the top left, avoid # and reach >.";
    const EXAMPLE: &str = ".#>\n.#.\n...";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let mut rows = Vec::new();
        while let Some(row) = input.picture_row()? {
            if !row.text().chars().all(|c| ".#>".contains(c)) {
                return Err(row.error("this is no row of a maze; draw with . # and >"));
            }
            rows.push(row.text().chars().collect());
        }
        Ok(Maze { rows, at: (0, 0) })
    }
    fn draw(&self) -> String { format!("at {:?}", self.at) }
    fn move_name(&self, (y, x): Self::Move) -> String { format!("{y},{x}") }
}

#[allow(dead_code, reason = "it would read the arguments of the test")]
fn main() -> std::process::ExitCode {
    Cli::<Maze>::keyed_puzzle("maze").offer(Algorithm::AStar).offer_memoized(Algorithm::IdaStar).run()
}

#[test]
fn walls_are_no_comments() {
    use gametree::Search;
    let mut maze = Maze::parse(".#>\n.#.\n...\n###").unwrap();
    assert_eq!((maze.rows.len(), gametree::AStar::new().search(&mut maze).unwrap().answer.unwrap().score), (4, 6));
}
}

#[rustfmt::skip]
mod pot {
use gametree::{Expectimax, GameState, GeneralGame, Keyed, Mcts, MoveList, Search, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pot { coins: u8, player: usize, is_tossing: bool }

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act { Take, Toss, Heads, Tails }

impl Pot {
    fn taken(&self, act: Act) -> u8 {
        match act { Act::Take => 1, Act::Toss => 0, Act::Heads | Act::Tails => self.coins.min(3) }
    }
}

impl GameState for Pot {
    type Move = Act;
    type Moves = MoveList<Act, 2>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        [Act::Take, Act::Toss].into_iter().filter(|_| self.coins > 0 && !self.is_tossing).collect()
    }
    fn apply(&mut self, act: Act) -> Self {
        let is_tossing = act == Act::Toss;
        let player = if is_tossing { self.player } else { (self.player + 1) % 3 };
        std::mem::replace(self, Pot { coins: self.coins - self.taken(act), player, is_tossing })
    }
    fn undo(&mut self, _: Act, before: Self) { *self = before }
}

impl GeneralGame for Pot {
    type Payoff = [f64; 3];

    fn to_move(&self) -> Turn<[f64; 3]> {
        match self {
            Pot { coins: 0, .. } => Turn::Over([0.0; 3]),
            Pot { is_tossing: true, .. } => Turn::Chance,
            _ => Turn::Player(self.player),
        }
    }
    fn outcomes(&self, mut each: impl FnMut(Act, u32)) {
        each(Act::Heads, 1);
        each(Act::Tails, 1);
    }
    fn reward(&self, act: Act) -> [f64; 3] {
        let mut gains = [0.0; 3];
        gains[(self.player + usize::from(act == Act::Tails)) % 3] = self.taken(act).into();
        gains
    }
}

impl Keyed for Pot {
    type Key = Self;
    fn key(&self) -> Self { *self }
}

#[test]
fn the_first_of_three_tosses() -> Result<(), Box<dyn std::error::Error>> {
    let mut pot = Pot { coins: 3, player: 0, is_tossing: false };
    gametree::check!(pot)?;
    let advice = Expectimax::new().memoized().search(&mut pot)?.proven()?;
    assert_eq!((advice.best, advice.value), (Some(Act::Toss), [1.5, 1.5, 0.0]));

    let report = Mcts::new().simulations(5000).search(&mut Pot { coins: 200, ..pot })?;
    println!("try {:?}, for about {:.1?}", report.answer.best, report.answer.value);
    Ok(())
}
}

#[rustfmt::skip]
mod tapatan {
use gametree::{AlphaBeta, GameState, Keyed, MoveList, Player, Retrograde, Search, TwoPlayer};

/// Each player's stones, with one bit for each of the nine points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Tapatan { stones: [u16; 2], turn: Player }

const ROWS: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

fn are_neighbours(a: u8, b: u8) -> bool {
    a == 4 || b == 4 || (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3) == 1
}

impl GameState for Tapatan {
    /// The point that a stone leaves, unless it is new, and the point to which it goes.
    type Move = (Option<u8>, u8);
    type Moves = MoveList<Self::Move, 9>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        let own = self.stones[self.turn as usize];
        let free = (0..9).filter(|to| (self.stones[0] | self.stones[1]) >> to & 1 == 0);
        if own.count_ones() < 3 { return free.map(|to| (None, to)).collect() }
        let sources = |to| (0..9).filter(move |&from| own >> from & 1 == 1 && are_neighbours(from, to));
        free.flat_map(|to| sources(to).map(move |from| (Some(from), to))).collect()
    }
    fn apply(&mut self, (from, to): Self::Move) -> Self {
        let before = *self;
        self.stones[self.turn as usize] ^= from.map_or(0, |from| 1 << from) | 1 << to;
        self.turn = self.turn.other();
        before
    }
    fn undo(&mut self, _: Self::Move, before: Self) { *self = before }
}

impl TwoPlayer for Tapatan {
    fn turn(&self) -> Player { self.turn }
    fn result(&self) -> Option<i32> {
        let last = self.turn.other();
        ROWS.contains(&self.stones[last as usize]).then_some(last.sign())
    }
    fn repetition_draws(&self) -> bool { true }
}

impl Keyed for Tapatan {
    type Key = Self;
    fn key(&self) -> Self { *self }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Tapatan::default();
    gametree::check!(game)?;

    let table = Retrograde::new().solve(&mut game)?;
    let opening = table.get(&game.key()).ok_or("the table has its start")?;
    assert_eq!((opening.value, opening.moves), (1, Some(9)));
    assert_eq!(table.best(&mut game), Some((None, 4)));

    // A first stone in the corner gives the win away.
    game.apply((None, 0));
    assert_eq!(AlphaBeta::new().memoized().solve(&mut game)?.value, 0);
    Ok(())
}

#[test]
fn the_main_runs() {
    main().unwrap();
}
}

/// A block may leave out lines that a later step adds, and each `main` has its own name here.
#[test]
fn the_guide_has_no_other_code() {
    let guide =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/guide.md")).unwrap();
    let here = include_str!("guide.rs")
        .replace("fn solve()", "fn main()")
        .replace("fn with_its_own()", "fn main()")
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
