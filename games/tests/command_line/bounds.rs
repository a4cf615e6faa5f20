//! What `tests/programs/ring.rs` says about a wrong bound, a stopped search and an endless line.

use crate::checkpoints::WorkDir;
use crate::{out, run};

#[test]
fn a_wrong_bound_is_not_proven() {
    assert_eq!(out("stairs --ring", "5 1"), "5\n");
    for options in ["", " --search astar", " --search beam", " --top 2", " --after 0", " replay"] {
        let ran = run(&format!("stairs --ring{options}"), "5 2");
        let words = "before move 4 of the line, 0, `bound` is 4, but the rest of the play scores 2";
        assert!(ran.status == 3 && ran.out.contains('5') && ran.err.contains(words), "{ran:?}");
    }
    assert!(run("stairs --ring --json", "5 2").out.contains(r#""proven":false"#));
    assert_eq!(
        [run("stairs --ring compare", "5 2").status, run("stairs --ring tree", "5 2").status],
        [1, 3]
    );

    let dir = WorkDir::with("5 2");
    for _ in 0..2 {
        let ran = dir.run("stairs --ring input --checkpoint file");
        assert!(ran.status == 3 && ran.err.contains("the bound is wrong"), "{ran:?}");
    }
    assert_eq!(dir.run("stairs --ring input --checkpoint file --no-bound").status, 0);
}

#[test]
fn a_stopped_search_shows_its_bound() {
    for after in ["", " --after 0_0"] {
        let ran =
            run(&format!("stairs --ring --search astar --nodes 13 --json --stats{after}"), "8 1");
        assert!(ran.out.ends_with(",\"bound\":8}}\n"), "{ran:?}");
        assert!(ran.status == 3 && ran.err.contains("no play beats 8"), "{ran:?}");
    }
    assert!(!out("stairs --ring --json", "8 1").contains("bound"));
}

#[test]
fn only_a_deep_line_that_fills_the_memory_suggests_a_cycle() {
    let ran = run("stairs --ring --no-memo --memory 1MiB", "9 0");
    let words = "a cycle is likely, so try `AStar`, which is --search astar";
    assert!(ran.status == 3 && ran.err.contains(words), "{ran:?}");

    let ran = run("stairs --ring --no-memo --top 100000 --memory 64KiB", "8 0");
    assert!(ran.err.contains("the memory limit") && !ran.err.contains("AStar"), "{ran:?}");
}
