//! `check!` tests the bound of a puzzle whose goal random moves do not reach.

use std::sync::LazyLock;

use fastrand::Rng;
use gametree::{Check, Coverage, FaultKind, check, fewest_moves, minimize};

/// The pieces of a 2x2x2 cube, each with its orientation, without the corner that stays in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cube([(u8, u8); 7]);

const SOLVED: Cube = Cube([(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0)]);

impl Cube {
    /// A quarter turn moves four corners round a cycle. Two of the three faces also twist them.
    fn turn(self, face: usize) -> Self {
        let (cycle, mut turned) = ([[0, 1, 2, 3], [0, 3, 6, 4], [1, 0, 4, 5]][face], self);
        for step in 0..4 {
            let (piece, orientation) = self.0[cycle[step]];
            let twist = if face == 0 { 0 } else { [1, 2, 1, 2][step] };
            turned.0[cycle[(step + 1) % 4]] = (piece, (orientation + twist) % 3);
        }
        turned
    }

    fn neighbours(&self) -> Vec<Self> {
        let turns = |face| std::iter::successors(Some(*self), move |cube| Some(cube.turn(face)));
        (0..3).flat_map(|face| turns(face).skip(1).take(3)).collect()
    }

    fn scrambled(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        (0..99).fold(SOLVED, |cube, _| cube.neighbours()[rng.usize(..9)])
    }

    fn unsolved(&self) -> u32 {
        self.0.iter().zip(SOLVED.0).filter(|&(&corner, home)| corner != home).count() as u32
    }

    fn misplaced(&self) -> u32 {
        self.0.iter().zip(0..).filter(|&(corner, place)| corner.0 != place).count() as u32
    }

    fn twisted(&self) -> u32 {
        self.0.iter().filter(|corner| corner.1 != 0).count() as u32
    }
}

type Bound = fn(&Cube) -> u32;

fn check_cube(seed: u64, bound: Bound) -> Result<Coverage, FaultKind> {
    let game = fewest_moves(Cube::scrambled(seed), Cube::neighbours, |cube| *cube == SOLVED);
    check!(game.with_bound(bound)).map_err(|fault| fault.kind)
}

#[test]
fn wrong_bounds_of_a_scrambled_cube_are_found() {
    static THREE_TURNS_AWAY: LazyLock<Cube> = LazyLock::new(|| SOLVED.turn(0).turn(1).turn(2));
    let bounds: [Bound; 5] = [
        Cube::unsolved,
        |cube| cube.unsolved().div_ceil(3),
        |cube| cube.misplaced().div_ceil(4) + cube.twisted().div_ceil(4),
        // This one leads away from the goal.
        |cube| if *cube == SOLVED { 0 } else { 8 - cube.unsolved() },
        // This one is wrong in a single position, which the play that is found need not pass.
        |cube| if *cube == *THREE_TURNS_AWAY { 4 } else { cube.unsolved().div_ceil(4) },
    ];
    for (seed, bound) in (0..).zip(bounds) {
        assert_eq!(check_cube(seed, bound), Err(FaultKind::Bound), "bound {seed}");
    }
}

#[test]
fn an_admissible_bound_of_the_cube_is_tested_on_a_play() {
    let coverage = check_cube(9, |cube| cube.unsolved().div_ceil(4)).unwrap();
    assert!(!coverage.to_string().contains("no play"), "{coverage}");
    assert!(coverage.untested[0].contains("against best play"), "{coverage}");
}

/// A combination lock of 60 digits, where a wrong digit leads into a large dead end. The bound is
/// lowest in the dead ends. No move can be taken back.
fn check_lock(bound_at_55: u32, panics: bool) -> Result<Coverage, gametree::Fault<usize>> {
    let game = minimize(
        (0, 0),
        |&(digits, errors): &(u32, u32), steps| {
            assert!(!panics || (digits, errors) != (58, 0), "planted");
            for digit in (0..6).filter(|_| digits < 60) {
                let error = u32::from(errors > 0 || digit != digits * digits % 5) * (digit + 1);
                steps.push((digits + 1, (errors * 7 + error) % 1_000_003), 1_u32);
            }
            // A short cut, which is listed last.
            steps.extend(((digits, errors) == (55, 0)).then_some(((57, 0), 1)));
        },
        |&state| (state == (60, 0)).then_some(0),
    );
    let bound = |&state: &(u32, u32)| match state {
        (55, 0) => bound_at_55,
        (digits, errors) => u32::from(digits < 60 && errors == 0),
    };
    check!(game.with_bound(bound), Check::new().nodes(5000))
}

#[test]
fn a_bound_that_misleads_the_search_is_still_tested() {
    assert!(!check_lock(4, false).unwrap().to_string().contains("no play"));
    let fault = check_lock(5, false).unwrap_err();
    assert_eq!((fault.kind, fault.moves.len()), (FaultKind::Bound, 55));
    let fault = check_lock(4, true).unwrap_err();
    assert!(fault.kind == FaultKind::Panic && fault.moves.len() >= 57, "{fault}");
}
