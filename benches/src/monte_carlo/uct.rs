//! UCT for Connect Four alone, written by hand.

use fastrand::Rng;
use gametree::GameState;

use super::PlainFour;

/// Its wins are those of the player who made the move. Its children lie side by side.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    wins: f32,
    visits: f32,
    first: u32,
    count: u8,
    column: u8,
}

/// A search that copies the board, and keeps its lists from one move to the next.
#[derive(Debug)]
pub struct Uct {
    exploration: f32,
    rng: Rng,
    nodes: Vec<Node>,
    path: Vec<usize>,
}

impl Uct {
    /// `exploration` is the constant of UCB1 for payoffs from 0 to 1. The textbook has √2.
    #[must_use]
    pub fn new(exploration: f32, seed: u64) -> Self {
        Self { exploration, rng: Rng::with_seed(seed), nodes: Vec::new(), path: Vec::new() }
    }

    /// The most visited column.
    pub fn choose(&mut self, game: &PlainFour, simulations: u64) -> Option<u8> {
        self.nodes.clear();
        self.nodes.push(Node::default());
        (0..simulations).for_each(|_| self.simulate(*game));
        let moves = &self.nodes[1..=usize::from(self.nodes[0].count)];
        moves.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).map(|node| node.column)
    }

    fn simulate(&mut self, mut game: PlainFour) {
        let mut at = 0;
        self.path.clear();
        self.path.push(0);
        while (at == 0 || self.nodes[at].visits > 0.0) && !game.is_won() && !game.is_full() {
            if self.nodes[at].count == 0 {
                let first = self.nodes.len();
                self.nodes.extend(game.columns().map(|column| Node { column, ..Node::default() }));
                (self.nodes[at].first, self.nodes[at].count) =
                    (first as u32, (self.nodes.len() - first) as u8);
            }
            at = self.select(self.nodes[at]);
            game.apply(self.nodes[at].column);
            self.path.push(at);
        }
        let mut wins = self.play_out(game);
        for &at in self.path.iter().rev() {
            self.nodes[at].visits += 1.0;
            self.nodes[at].wins += wins;
            wins = 1.0 - wins;
        }
    }

    fn select(&self, parent: Node) -> usize {
        let doubt = self.exploration * self.exploration * parent.visits.ln();
        let (first, mut best) = (parent.first as usize, (0, -1.0));
        for (index, child) in
            self.nodes[first..first + usize::from(parent.count)].iter().enumerate()
        {
            if child.visits == 0.0 {
                return first + index;
            }
            let score = child.wins / child.visits + (doubt / child.visits).sqrt();
            if score > best.1 {
                best = (index, score);
            }
        }
        first + best.0
    }

    /// What the player who moved last gets.
    fn play_out(&mut self, mut game: PlainFour) -> f32 {
        let mut wins = 1.0;
        while !game.is_won() {
            if game.is_full() {
                return 0.5;
            }
            let (mut columns, mut count) = ([0; 7], 0);
            for column in game.columns() {
                columns[count] = column;
                count += 1;
            }
            game.apply(columns[self.rng.usize(..count)]);
            wins = 1.0 - wins;
        }
        wins
    }
}
