//! Writing a searched tree as Graphviz DOT.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;

use super::Tree;
use super::recorder::WIDEST;
use crate::game::{GameState, Turn};
use crate::inspect::situation::{Payoffs, Situation};
use crate::run::Status;

/// What a line has gained: a score, or the rewards of a general game.
type Earned = (i128, Payoffs);

/// A drawing in progress.
struct Drawing<'a, G: GameState> {
    tree: &'a Tree<G>,
    /// The visit that was expanded for each key.
    owners: HashMap<u64, usize>,
    best: HashSet<usize>,
    drawn: HashSet<usize>,
    /// The nodes that may still be drawn beside the best line.
    room: usize,
    cut: bool,
    /// Edges to visits that may or may not be drawn: from, to and name.
    joins: Vec<(usize, usize, String)>,
    /// Drawn visits whose moves are not, with their states and scores.
    queue: VecDeque<(usize, G, Earned)>,
}

impl<G: GameState + Clone> Drawing<'_, G> {
    fn node(
        &mut self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        game: G,
        score: Earned,
    ) -> fmt::Result {
        let visit = &self.tree.log.visits[id];
        let turn = self.tree.survey.map(|survey| survey(&game).1.turn);
        let mut text = match &turn {
            Some(Turn::Over(payoffs)) => format!("{:#}", score.1.plus(payoffs)),
            Some(_) => format!("{:#}", score.1),
            None => ((score.0 + visit.end.filter(|_| visit.children.is_empty()).unwrap_or(0))
                * self.tree.sign)
                .to_string(),
        };
        if let Some(label) = self.tree.label {
            text = format!("{}\nscore {text}\n", label(&game).trim_end());
        }
        let border = match turn {
            Some(Turn::Chance) => ", shape=ellipse",
            _ if visit.end.is_some() => ", peripheries=2",
            _ => "",
        };
        writeln!(f, "  n{id} [label={}{border}{}];", Quoted(&text), self.style(id))?;
        self.drawn.insert(id);
        self.queue.push_back((id, game, score));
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
        self.cut |= self.room == 0;
        self.room.checked_sub(1).map(|room| self.room = room).is_some()
    }

    fn moves(
        &mut self,
        f: &mut fmt::Formatter<'_>,
        id: usize,
        game: &G,
        score: &Earned,
    ) -> fmt::Result {
        let log = &self.tree.log;
        if !log.visits[id].expanded && log.visits[id].children.is_empty() {
            return Ok(());
        }
        let (moves, situation) = match self.tree.survey.map(|survey| survey(game)) {
            Some((moves, situation)) => (moves, Some(situation)),
            None => (game.moves().into_iter().take(WIDEST).collect(), None),
        };
        for (index, mv) in moves.into_iter().take(WIDEST).enumerate() {
            let odds = situation.as_ref().map_or(String::new(), |situation| odds(situation, index));
            let name = Quoted(&((self.tree.move_name)(game, mv) + &odds)).to_string();
            let Some(child) = log.find(id, &mv) else {
                // Past the end of the log, a missing move may well have been searched.
                if !log.overflowed && self.take_room() {
                    writeln!(f, "  n{id}_{index} [shape=point{DASHED}];")?;
                    writeln!(f, "  n{id} -> n{id}_{index} [label={name}{DASHED}];")?;
                }
                continue;
            };
            let (visit, best) = (&log.visits[child], self.best.contains(&child));
            if let Some(&owner) =
                visit.key.filter(|_| !visit.examined && !best).and_then(|key| self.owners.get(&key))
            {
                self.joins.push((id, owner, name));
            } else if best || self.take_room() {
                let mut next = game.clone();
                next.apply(mv);
                let earned =
                    situation.as_ref().map(|situation| score.1.plus(&situation.rewards[index]));
                self.node(f, child, next, (score.0 + visit.step, earned.unwrap_or_default()))?;
                writeln!(f, "  n{id} -> n{child} [label={name}{}];", self.style(child))?;
            }
        }
        Ok(())
    }
}

/// The odds of an outcome, as a fraction in its lowest terms.
fn odds(situation: &Situation, outcome: usize) -> String {
    if situation.turn != Turn::Chance {
        return String::new();
    }
    let (weight, total) = (u64::from(situation.weights[outcome]), situation.total_weight());
    let (mut divisor, mut rest) = (total, weight);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    format!(" ({}/{})", weight / divisor, total / divisor)
}

const DASHED: &str = ", style=dashed, color=gray50, fontcolor=gray40";

impl<G: GameState + Clone> fmt::Display for Tree<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let expanded = self.log.visits.iter().enumerate().rev().filter(|(_, visit)| visit.expanded);
        let best: HashSet<_> = self.best.iter().copied().take(self.max_nodes).collect();
        let mut drawing = Drawing {
            tree: self,
            owners: expanded.filter_map(|(id, visit)| Some((visit.key?, id))).collect(),
            room: self.max_nodes - best.len(),
            best,
            drawn: HashSet::new(),
            cut: self.log.overflowed,
            joins: Vec::new(),
            queue: VecDeque::new(),
        };
        writeln!(f, "digraph tree {{")?;
        writeln!(f, "  node [shape=box, fontname=monospace, fontsize=10, height=0.3, width=0.4];")?;
        writeln!(f, "  edge [fontname=monospace, fontsize=10];")?;
        drawing.node(f, 0, self.start.clone(), Earned::default())?;
        while let Some((id, game, score)) = drawing.queue.pop_front() {
            drawing.moves(f, id, &game, &score)?;
        }
        for (from, to, name) in drawing.joins.iter().filter(|join| drawing.drawn.contains(&join.1))
        {
            writeln!(f, "  n{from} -> n{to} [label={name}, color=\"#b45309\", arrowhead=empty];")?;
        }
        let mut notes = Vec::new();
        if drawing.cut {
            notes.push(format!(
                "the search visited more: the drawing is capped at {} nodes",
                self.max_nodes
            ));
        }
        if let Status::Stopped(limit) = self.status {
            notes.push(format!("stopped by {limit}"));
        }
        if !notes.is_empty() {
            writeln!(f, "  label={};", Quoted(&notes.join("; ")))?;
        }
        f.write_str("}")
    }
}

/// Text as a DOT string in which no character has a meaning.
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
