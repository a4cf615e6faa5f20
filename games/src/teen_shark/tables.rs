//! Lookup tables for the moves of the fish and the shark, computed once for each size of tank.

use std::sync::OnceLock;

/// The change of row and column for each direction, counter-clockwise from up.
const STEPS: [(isize, isize); 8] =
    [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];
const POSES: usize = 64 * 8;

/// A cell and a direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pose(u16);

impl Pose {
    pub(super) const NOWHERE: Self = Self(u16::MAX);

    #[inline]
    pub(super) fn new(cell: usize, direction: usize) -> Self {
        Self((cell * 8 + direction) as u16)
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0) % POSES
    }

    #[inline]
    pub(super) fn cell(self) -> usize {
        self.index() / 8
    }

    pub(super) fn direction(self) -> usize {
        self.index() % 8
    }

    /// The same direction, in the cell of `other`.
    #[inline]
    pub(super) fn moved_to(self, other: Self) -> Self {
        Self(other.0 & !7 | self.0 & 7)
    }

    #[inline]
    pub(super) fn bits(self) -> u16 {
        self.0
    }

    /// The pose one cell ahead, if that cell is inside the tank.
    fn forward(self, side: usize) -> Option<Self> {
        let (down, right) = STEPS[self.direction()];
        let row = (self.cell() / 8).checked_add_signed(down).filter(|&row| row < side)?;
        let column = (self.cell() % 8).checked_add_signed(right).filter(|&column| column < side)?;
        Some(Self::new(row * 8 + column, self.direction()))
    }
}

/// The tables for one size of tank. A lookup is about twice as fast as turning a fish in a loop.
pub(super) struct MoveTables {
    pub(super) side: usize,
    /// The pose of a fish after its move, indexed by the shark's cell and the fish's pose.
    steps: [[Pose; POSES]; 64],
    /// The cells straight ahead of the shark, indexed by its pose.
    rays: [u64; POSES],
}

impl MoveTables {
    pub(super) fn for_side(side: usize) -> &'static Self {
        static ALL: [OnceLock<Box<MoveTables>>; 9] = [const { OnceLock::new() }; 9];
        ALL[side].get_or_init(|| Self::new(side))
    }

    #[allow(clippy::large_stack_arrays, reason = "built once, and an inline array saves a load")]
    fn new(side: usize) -> Box<Self> {
        let mut tables =
            Box::new(Self { side, steps: [[Pose::NOWHERE; POSES]; 64], rays: [0; POSES] });
        let cells = || (0..64).filter(move |cell| cell / 8 < side && cell % 8 < side);
        for pose in cells().flat_map(|cell| (0..8).map(move |direction| Pose::new(cell, direction)))
        {
            let ray = std::iter::successors(pose.forward(side), |pose| pose.forward(side));
            tables.rays[pose.index()] = ray.fold(0, |cells, pose| cells | 1 << pose.cell());
            for shark in cells() {
                let turns =
                    (0..8).map(|turn| Pose::new(pose.cell(), (pose.direction() + turn) % 8));
                let free =
                    turns.filter_map(|turned| turned.forward(side)).find(|to| to.cell() != shark);
                tables.steps[shark][pose.index()] = free.unwrap_or(pose);
            }
        }
        tables
    }

    #[inline]
    pub(super) fn step(&self, shark: Pose, fish: Pose) -> Pose {
        self.steps[shark.cell()][fish.index()]
    }

    #[inline]
    pub(super) fn ahead(&self, shark: Pose) -> u64 {
        self.rays[shark.index()]
    }
}

impl PartialEq for MoveTables {
    fn eq(&self, other: &Self) -> bool {
        self.side == other.side
    }
}
