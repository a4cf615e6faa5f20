//! A `Trail` and its clones.

use fastrand::Rng;
use gametree::{Mark, Trail};

use crate::seeds::seeds;

#[test]
fn each_clone_rewinds_as_far_as_its_original() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        // Each trail comes with the cells that it should hold, now and at each of its marks.
        let mut trails = vec![(Trail::from(vec![0; 5]), [0; 5], Vec::<(Mark, [u8; 5])>::new())];
        for _ in 0..200 {
            let chosen = rng.usize(..trails.len());
            let (trail, cells, marks) = &mut trails[chosen];
            match rng.u8(..8) {
                0 | 1 => marks.push((trail.mark(), *cells)),
                2 if !marks.is_empty() => {
                    let (mark, then) = marks.drain(rng.usize(..marks.len())..).next().unwrap();
                    trail.rewind(mark);
                    *cells = then;
                }
                3 => {
                    let clone = trails[chosen].clone();
                    trails.truncate(2);
                    trails.push(clone);
                }
                _ => {
                    let (index, value) = (rng.usize(..5), rng.u8(..));
                    trail.set(index, value);
                    cells[index] = value;
                }
            }
            assert!(trails.iter().all(|(trail, cells, _)| **trail == *cells), "seed {seed}");
        }
    }
}

#[test]
fn trails_whose_cells_borrow_for_different_lifetimes_compare() {
    fn are_equal(one: &Trail<&'static str>, other: &Trail<&str>) -> bool {
        one == other
    }
    let text = String::from("cell");
    assert!(are_equal(&vec!["cell"].into(), &vec![text.as_str()].into()));
}
