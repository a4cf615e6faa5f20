//! The searched tree, as Graphviz DOT.

mod recorder;

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;

pub use recorder::Recorder;

use super::Answer;
use crate::game::GameState;
use crate::run::{Error, Status};
use crate::search::Search;
use recorder::{Log, WIDEST};

/// Runs a search on one thread, and returns what it visited, to print as Graphviz DOT.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
#[doc = include_str!("../../doc_games/stairs_key.txt")]
/// use gametree::{Dfs, tree};
///
/// let tree = tree(&Stairs { left: 5 }, Dfs::new().memoized())?;
/// let dot = tree.labels(|stairs| format!("{} left", stairs.left)).to_string();
/// assert!(dot.starts_with("digraph") && dot.contains("5 left"));
/// # Ok::<(), gametree::Error>(())
/// ```
///
/// # Errors
///
/// The search's error.
pub fn tree<G, S>(game: &G, mut search: S) -> Result<Tree<G>, Error>
where
    G: GameState + Clone,
    S: Search<Recorder<G>, Answer: Answer<G::Move>>,
{
    let mut recorder = Recorder::new(game.clone());
    let report = search.search(&mut recorder)?;
    let (start, mut log) = recorder.finish();
    let mut best = vec![0];
    for &mv in report.answer.line() {
        best.push(log.child(best[best.len() - 1], mv));
    }
    let (status, max_nodes) = (report.status, 60);
    Ok(Tree {
        start,
        log,
        best,
        status,
        max_nodes,
        sign: 1,
        label: None,
        move_name: |_, mv| format!("{mv:?}"),
    })
}

/// A searched tree. `Display` writes it as Graphviz DOT.
///
/// A node shows the score so far, and has a double border where a play may stop. The best line is
/// bold, pruned moves are dashed, and a move that the table answered leads to the node that was
/// searched in its place.
#[derive(Debug)]
#[must_use]
pub struct Tree<G: GameState> {
    start: G,
    log: Log<G::Move>,
    /// The visits of the best line.
    best: Vec<usize>,
    status: Status,
    max_nodes: usize,
    /// -1 if the game's scores are the negatives of those to show.
    pub(crate) sign: i128,
    label: Option<fn(&G) -> String>,
    move_name: fn(&G, G::Move) -> String,
}

impl<G: GameState> Tree<G> {
    /// Whether the search was finished or stopped.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// Draws at most this many nodes, 60 by default: the best line, then those nearest the start.
    pub fn max_nodes(mut self, max_nodes: usize) -> Self {
        self.max_nodes = max_nodes.max(1);
        self
    }

    /// Writes this text, which may have several lines, into each node.
    pub fn labels(mut self, label: fn(&G) -> String) -> Self {
        self.label = Some(label);
        self
    }

    /// Names a move, given the position before it. The default is the move's `Debug` text.
    pub fn move_names(mut self, move_name: fn(&G, G::Move) -> String) -> Self {
        self.move_name = move_name;
        self
    }
}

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
    queue: VecDeque<(usize, G, i128)>,
}

impl<G: GameState + Clone> Drawing<'_, G> {
    fn node(&mut self, f: &mut fmt::Formatter<'_>, id: usize, game: G, score: i128) -> fmt::Result {
        let visit = &self.tree.log.visits[id];
        let mut text = ((score + visit.end.filter(|_| visit.children.is_empty()).unwrap_or(0))
            * self.tree.sign)
            .to_string();
        if let Some(label) = self.tree.label {
            text = format!("{}\nscore {text}\n", label(&game).trim_end());
        }
        let border = if visit.end.is_some() { ", peripheries=2" } else { "" };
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
        score: i128,
    ) -> fmt::Result {
        let log = &self.tree.log;
        if !log.visits[id].expanded && log.visits[id].children.is_empty() {
            return Ok(());
        }
        for (index, mv) in game.moves().into_iter().take(WIDEST).enumerate() {
            let name = Quoted(&(self.tree.move_name)(game, mv)).to_string();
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
                self.node(f, child, next, score + visit.step)?;
                writeln!(f, "  n{id} -> n{child} [label={name}{}];", self.style(child))?;
            }
        }
        Ok(())
    }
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
        drawing.node(f, 0, self.start.clone(), 0)?;
        while let Some((id, game, score)) = drawing.queue.pop_front() {
            drawing.moves(f, id, &game, score)?;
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
