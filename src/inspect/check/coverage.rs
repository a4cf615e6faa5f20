//! The report of a check that found no fault.

use std::fmt;

use crate::inspect::rules::GameInfo;

/// What a check covered without finding a fault. It is no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The moves applied.
    pub nodes: u64,
    /// Every line of up to this many moves was walked.
    pub depth: usize,
    /// Whether that was every line from this start.
    pub whole: bool,
    /// The games played out.
    pub games: u64,
    /// The endgames solved.
    pub endgames: u64,
    /// The most moves in one line.
    pub longest: usize,
    /// The positions near the start, or near an end, that were searched for the best play, to test
    /// a bound.
    pub positions: usize,
    /// What is odd but need not be wrong, in words.
    pub notes: Vec<String>,
    /// What could not be tested, in words.
    pub untested: Vec<String>,
    /// Whether each move near the start can be taken back by a move with the same score, as
    /// [`Bidirectional`](crate::Bidirectional) needs. One end may have no moves, as the goal often
    /// does. It is `None` unless the game is a [`Keyed`](crate::Keyed) puzzle with a move to test.
    ///
    /// ```
    /// use gametree::{check, fewest_moves};
    ///
    /// let ring = |steps: [u8; 2]| fewest_moves(0, move |&n| steps.map(|by| (n + by) % 9), |&n| n == 5);
    /// assert_eq!(check!(ring([1, 8])).unwrap().is_reversible, Some(true));
    /// assert_eq!(check!(ring([1, 2])).unwrap().is_reversible, Some(false));
    /// ```
    #[doc(alias("undirected", "invertible"))]
    pub is_reversible: Option<bool>,
    /// The first move that cannot be taken back, and its position, in words.
    pub(super) one_way_move: Option<String>,
    traits: Vec<String>,
}

impl Coverage {
    pub(super) fn of(info: GameInfo) -> Self {
        let mut traits = vec!["GameState".into(), format!("{:?}", info.kind)];
        traits.dedup();
        traits.extend(info.is_keyed.then(|| "Keyed".into()));
        traits.extend(info.has_dominance.then(|| "Dominance".into()));
        Self {
            nodes: 0,
            depth: 0,
            whole: false,
            games: 0,
            endgames: 0,
            longest: 0,
            positions: 0,
            notes: Vec::new(),
            untested: Vec::new(),
            is_reversible: None,
            one_way_move: None,
            traits,
        }
    }

    /// Adds the coverage of the same game, checked as another kind of game.
    pub(super) fn add(&mut self, other: Self) {
        fn unite<T: PartialEq>(all: &mut Vec<T>, mut more: Vec<T>) {
            more.retain(|item| !all.contains(item));
            all.extend(more);
        }
        self.nodes += other.nodes;
        self.games += other.games;
        self.endgames += other.endgames;
        self.whole &= other.whole;
        (self.depth, self.longest) = (self.depth.min(other.depth), self.longest.max(other.longest));
        unite(&mut self.traits, other.traits);
        unite(&mut self.notes, other.notes);
        unite(&mut self.untested, other.untested);
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "no fault found in {} (not a proof): {} moves, ",
            self.traits.join(", "),
            self.nodes
        )?;
        if self.whole {
            write!(f, "covering every line from this start")?;
        } else {
            let Self { depth, games, longest, endgames, .. } = self;
            write!(
                f,
                "covering every line to depth {depth}, {games} games of up to {longest} moves and {endgames} endgames"
            )?;
        }
        if self.positions > 0 {
            write!(f, ", and the best plays among {} positions", self.positions)?;
        }
        if let Some(mv) = &self.one_way_move {
            write!(
                f,
                "\n  not reversible (only `Bidirectional` minds): no move with the same score takes back {mv}"
            )?;
        } else if self.is_reversible == Some(true) {
            write!(f, "\n  reversible: each move tested can be taken back with the same score")?;
        }
        self.untested.iter().try_for_each(|what| write!(f, "\n  not tested: {what}"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))
    }
}
