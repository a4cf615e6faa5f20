//! Writes a searched tree as Graphviz DOT.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;

use super::Tree;
use super::recorder::MAX_CHILDREN;
use crate::game::{GameState, Turn};
use crate::inspect::general_view::{GeneralView, Reward};
use crate::inspect::view::first_moves;
use crate::run::Status;

/// The odds of an outcome are computed from at most this many outcomes.
const MAX_OUTCOMES: usize = 1 << 16;

/// A drawing in progress.
struct Drawing<'a, G: GameState, L> {
    tree: &'a Tree<G, L>,
    /// The visit that was expanded for each key.
    expanded_by_key: HashMap<u64, usize>,
    best: HashSet<usize>,
    drawn: HashSet<usize>,
    /// The number of nodes that may still be drawn beside the best line.
    room: usize,
    is_capped: bool,
    /// The edges for transpositions, as source, target and name. The target may never be drawn.
    transpositions: Vec<(usize, usize, String)>,
    /// The drawn visits whose moves are still to draw, each with its state and the sum of its
    /// rewards.
    queue: VecDeque<(usize, G, Reward)>,
}

impl<G: GameState + Clone, L: Fn(&G) -> String> Drawing<'_, G, L> {
    fn node(
        &mut self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        game: G,
        earned: Reward,
    ) -> fmt::Result {
        let visit = &self.tree.log.visits[id];
        let turn = self.tree.view.and_then(|view| Some(view(&game, 0).facts.general?.turn));
        let mut text = match &turn {
            Some(Turn::Over(payoffs)) => format!("{:#}", earned.payoffs.plus(payoffs)),
            Some(_) => format!("{:#}", earned.payoffs),
            None => (earned.score + visit.end.filter(|_| visit.children.is_empty()).unwrap_or(0))
                .to_string(),
        };
        if let Some(values) = &self.tree.values {
            text = values.describe(id, earned.score);
        } else if self.tree.label.is_some() {
            text = format!("score {text}\n");
        }
        if let Some(label) = &self.tree.label {
            text = format!("{}\n{text}", label(&game).trim_end());
        }
        let border = match turn {
            Some(Turn::Chance) => ", shape=ellipse",
            _ if visit.end.is_some() => ", peripheries=2",
            _ => "",
        };
        writeln!(f, "  n{id} [label={}{border}{}];", Quoted(&text), self.style(id))?;
        self.drawn.insert(id);
        self.queue.push_back((id, game, earned));
        Ok(())
    }

    fn style(&self, id: usize) -> &'static str {
        match self.best.contains(&id) {
            true => ", style=bold, penwidth=2.5, color=\"#0b5cad\"",
            false if self.tree.log.visits[id].examined => "",
            false => DASHED,
        }
    }

    fn take_room(&mut self) -> bool {
        self.is_capped |= self.room == 0;
        self.room.checked_sub(1).map(|room| self.room = room).is_some()
    }

    fn moves(
        &mut self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        game: &G,
        earned: &Reward,
    ) -> fmt::Result {
        let log = &self.tree.log;
        if !log.visits[id].is_expanded() && log.visits[id].children.is_empty() {
            return Ok(());
        }
        let (mut moves, null_move, points, general) =
            match self.tree.view.map(|view| view(game, MAX_OUTCOMES)) {
                Some(view) => (view.moves, view.null_move, view.facts.scores, view.facts.general),
                None => (first_moves(game, MAX_CHILDREN), None, Vec::new(), None),
            };
        moves.truncate(MAX_CHILDREN);
        let null_move = null_move.filter(|mv| log.find(id, mv).is_some() && !moves.contains(mv));
        for (index, mv) in moves.into_iter().chain(null_move).enumerate() {
            let is_null = Some(mv) == null_move;
            let odds = general.as_ref().map_or(String::new(), |general| odds(general, index));
            let name = if is_null { "(null move)".into() } else { (self.tree.move_name)(game, mv) };
            let name = Quoted(&(name + &odds)).to_string();
            let Some(child) = log.find(id, &mv) else {
                // Once the log has overflowed, a move that is missing from it may still have been
                // searched.
                if !log.overflowed && self.take_room() {
                    writeln!(f, "  n{id}_{index} [shape=point{DASHED}];")?;
                    writeln!(f, "  n{id} -> n{id}_{index} [label={name}{DASHED}];")?;
                }
                continue;
            };
            let (visit, best) = (&log.visits[child], self.best.contains(&child));
            if let Some(&target) = visit
                .key
                .filter(|_| !visit.examined && !best)
                .and_then(|key| self.expanded_by_key.get(&key))
            {
                self.transpositions.push((id, target, name));
            } else if best || self.take_room() {
                let mut next = game.clone();
                next.apply(mv);
                let payoffs = general.as_ref().map(|general| general.rewards[index].clone());
                let score = points.get(index).filter(|_| !is_null).unwrap_or(&visit.move_score);
                let reward = Reward { score: *score, payoffs: payoffs.unwrap_or_default() };
                self.node(f, child, next, earned.plus(&reward))?;
                writeln!(f, "  n{id} -> n{child} [label={name}{}];", self.style(child))?;
            }
        }
        Ok(())
    }
}

/// The odds of an outcome, as a fraction in its lowest terms.
fn odds(general: &GeneralView, outcome: usize) -> String {
    if general.turn != Turn::Chance {
        return String::new();
    }
    let (weight, total) = (u64::from(general.weights[outcome]), general.total_weight());
    let (mut divisor, mut rest) = (total, weight);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    format!(" ({}/{})", weight / divisor, total / divisor)
}

const DASHED: &str = ", style=dashed, color=gray50, fontcolor=gray40";

impl<G: GameState + Clone, L: Fn(&G) -> String> fmt::Display for Tree<G, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let expanded =
            self.log.visits.iter().enumerate().rev().filter(|(_, visit)| visit.is_expanded());
        let best: HashSet<_> = self.best.iter().copied().take(self.max_nodes).collect();
        let mut drawing = Drawing {
            tree: self,
            expanded_by_key: expanded.filter_map(|(id, visit)| Some((visit.key?, id))).collect(),
            room: self.max_nodes - best.len(),
            best,
            drawn: HashSet::new(),
            is_capped: self.log.overflowed,
            transpositions: Vec::new(),
            queue: VecDeque::new(),
        };
        writeln!(f, "digraph tree {{")?;
        writeln!(f, "  node [shape=box, fontname=monospace, fontsize=10, height=0.3, width=0.4];")?;
        writeln!(f, "  edge [fontname=monospace, fontsize=10];")?;
        drawing.node(f, 0, self.start.clone(), Reward::default())?;
        while let Some((id, game, earned)) = drawing.queue.pop_front() {
            drawing.moves(f, id, &game, &earned)?;
        }
        for (from, to, name) in
            drawing.transpositions.iter().filter(|join| drawing.drawn.contains(&join.1))
        {
            writeln!(f, "  n{from} -> n{to} [label={name}, color=\"#b45309\", arrowhead=empty];")?;
        }
        let mut notes = Vec::new();
        if drawing.is_capped {
            notes.push(format!(
                "the search visited more: the drawing is capped at {} nodes",
                self.max_nodes
            ));
        }
        match self.status {
            Status::Proven => {}
            Status::Stopped(limit) => notes.push(format!("stopped by {limit}")),
            Status::WrongBound => notes.push("the best line beats the bound".into()),
        }
        if !notes.is_empty() {
            writeln!(f, "  label={};", Quoted(&notes.join("; ")))?;
        }
        f.write_str("}")
    }
}

/// Prints text as a DOT string, with every special character escaped.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        // Graphviz refuses a string of more than 16 KiB, and a character takes up to five bytes.
        let mut characters = self.0.chars();
        for character in characters.by_ref().take(3200) {
            match character {
                '"' | '\\' => write!(f, "\\{character}"),
                '&' => f.write_str("&amp;"),
                '\n' => f.write_str("\\l"),
                _ if character.is_control() => f.write_str(" "),
                _ => write!(f, "{character}"),
            }?;
        }
        f.write_str(if characters.next().is_some() { "…\"" } else { "\"" })
    }
}
