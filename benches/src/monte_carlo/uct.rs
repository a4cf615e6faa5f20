//! A hand-written UCT search, specialized for Connect Four.

use fastrand::Rng;
use gametree::GameState;

use super::PlainFour;

/// A tree node. `wins` counts for the player who made the move. The children of a node are
/// consecutive in `Uct::nodes`.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    wins: f32,
    visits: f32,
    first_child: u32,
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

    /// Searches, and returns the most visited column.
    pub fn choose(&mut self, game: &PlainFour, simulations: u64) -> Option<u8> {
        self.nodes.clear();
        self.nodes.push(Node::default());
        (0..simulations).for_each(|_| self.simulate(*game));
        let moves = &self.nodes[1..=usize::from(self.nodes[0].count)];
        moves.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).map(|node| node.column)
    }

    fn simulate(&mut self, mut game: PlainFour) {
        let mut node_index = 0;
        self.path.clear();
        self.path.push(0);
        while (node_index == 0 || self.nodes[node_index].visits > 0.0)
            && !game.is_won()
            && !game.is_full()
        {
            if self.nodes[node_index].count == 0 {
                let first_child = self.nodes.len();
                self.nodes.extend(game.columns().map(|column| Node { column, ..Node::default() }));
                (self.nodes[node_index].first_child, self.nodes[node_index].count) =
                    (first_child as u32, (self.nodes.len() - first_child) as u8);
            }
            node_index = self.select(self.nodes[node_index]);
            game.apply(self.nodes[node_index].column);
            self.path.push(node_index);
        }
        let mut wins = self.play_out(game);
        for &node_index in self.path.iter().rev() {
            self.nodes[node_index].visits += 1.0;
            self.nodes[node_index].wins += wins;
            wins = 1.0 - wins;
        }
    }

    fn select(&self, parent: Node) -> usize {
        let exploration_term = self.exploration * self.exploration * parent.visits.ln();
        let (first_child, mut best) = (parent.first_child as usize, (0, -1.0));
        for (index, child) in
            self.nodes[first_child..first_child + usize::from(parent.count)].iter().enumerate()
        {
            if child.visits == 0.0 {
                return first_child + index;
            }
            let score = child.wins / child.visits + (exploration_term / child.visits).sqrt();
            if score > best.1 {
                best = (index, score);
            }
        }
        first_child + best.0
    }

    /// Plays randomly to the end, and returns the payoff of the player who moved last in `game`.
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
