//! Bidirectional breadth-first search, for a puzzle whose moves all cost 1 and whose keys restore
//! its positions.
//!
//! The closed set numbers the positions in the order in which they are generated, and a side always
//! generates a whole layer. So a frontier is a range of numbers, and needs no open list. The first
//! meeting is on a shortest play, so each position belongs to one side only.

use std::ops::Range;

use super::trees::{BACKWARD, FORWARD, SearchTrees};
use crate::game::{Keyed, Puzzle};
use crate::run::gain::BestPlay;
use crate::run::{Error, Halt, Report, SearchFault, Settings, status_of};
use crate::search::expander::Expander;

/// The number of a position's parent, times two, plus the side that has reached the position.
type SideLink = u32;

/// The parent of the start and of the goal. No position has so large a number.
const NO_PARENT: u32 = u32::MAX / 2;

fn link(parent: u32, side: usize) -> SideLink {
    parent * 2 + side as u32
}

/// Searches between the start and the goal, which are the `ends`. `game` is a clone to play on.
pub(super) fn search<G: Puzzle + Keyed + Clone>(
    settings: &Settings,
    ends: [&G; 2],
    game: &mut G,
    mut expander: impl Expander<G>,
) -> Result<Report<BestPlay<G>>, Error> {
    let mut trees = SearchTrees::new(settings);
    let found = find_meeting(&mut trees, ends, game, &mut expander);
    let (status, second_link) = (status_of(found.map(drop))?, found.ok().flatten());
    trees.report(status, ends, &mut expander, |side, number| {
        let second_link = second_link.filter(|_| trees.meeting == Some(number));
        let mut links = trees.closed.value(number).into_iter().chain(second_link);
        let parent = links.find(|link| *link as usize % 2 == side)? / 2;
        (parent != NO_PARENT).then_some((parent, 1))
    })
}

/// Records the first meeting in `trees`. Returns the link from the side that arrived second.
fn find_meeting<G: Puzzle + Keyed + Clone>(
    trees: &mut SearchTrees<G, SideLink>,
    ends: [&G; 2],
    game: &mut G,
    expander: &mut impl Expander<G>,
) -> Result<Option<SideLink>, Halt> {
    let SearchTrees { closed, limiter, radii, .. } = trees;
    for side in [FORWARD, BACKWARD] {
        let root = link(NO_PARENT, side);
        if let (number, Some(_)) = closed.insert(ends[side], root, |_| false, limiter)? {
            (trees.meeting, trees.best_cost) = (Some(number), 0);
            return Ok(Some(root));
        }
    }
    let (mut layers, mut len): ([Range<u32>; 2], u32) = ([0..1, 1..2], 2);
    // For each side, the first number of the layer before its frontier.
    let mut previous_layers = [0; 2];

    // The forward search goes on after the backward search has run out, because a one-way move may
    // lead into the goal's part of the graph.
    while !layers[FORWARD].is_empty() {
        let is_backward = (1..layers[FORWARD].len()).contains(&layers[BACKWARD].len());
        let (side, first_child) = (if is_backward { BACKWARD } else { FORWARD }, len);
        trees.deepest = if is_backward { trees.deepest } else { radii[FORWARD] as usize };
        for parent in layers[side].clone() {
            limiter.watch(parent as usize)?;
            closed.restore(parent, game);
            let grandparent = closed.value(parent).map_or(NO_PARENT, |link| link / 2);
            let is_end = grandparent == NO_PARENT;
            let (mut is_reversible, mut meeting) = (is_end, None);
            expander.find_child(game, is_backward && is_end, limiter, |child, _, limiter| {
                match closed.insert(child, link(parent, side), |_| false, limiter)? {
                    (_, None) => len += 1,
                    // The lowest number is nearest to the other end.
                    (number, Some(old)) if old as usize % 2 != side => {
                        meeting = Some(number.min(meeting.unwrap_or(number)));
                    }
                    // The reverse of this move would have reached `parent` in an earlier layer.
                    (number, _) if number < previous_layers[side] => {
                        return Err(SearchFault::OneWayMove.into());
                    }
                    (number, _) => is_reversible |= number == grandparent,
                }
                Ok(false)
            })?;
            if !is_reversible {
                return Err(SearchFault::OneWayMove.into());
            } else if meeting.is_some() {
                (trees.meeting, trees.best_cost) = (meeting, radii[0] + 1 + radii[1]);
                return Ok(Some(link(parent, side)));
            }
        }
        radii[side] += i128::from(len > first_child);
        (previous_layers[side], layers[side]) = (layers[side].start, first_child..len);
    }
    Ok(None)
}
