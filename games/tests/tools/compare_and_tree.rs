//! `compare` and `tree`.

use fastrand::Rng;
use gametree::{
    AStar, AlphaBeta, Answer, Comparison, Count, Dfs, Limits, Search, compare, fewest_moves, tree,
};

use crate::graph::Graph;
use crate::seeds::seeds;
use crate::toys::{Chain, HugeTree};
use crate::wrapper::Newtype;

#[test]
fn compare_shows_what_the_table_saves() {
    let comparison =
        compare(&mut Chain::<i32> { bound: Some(99), ..Chain::new(18, 2, 1) }).unwrap();
    let rows: Vec<_> = comparison
        .rows()
        .iter()
        .map(|row| (row.name.as_str(), row.answer.as_str(), row.stats.nodes))
        .collect();
    assert_eq!(rows[..2], [("dfs", "18", (2 << 18) - 2), ("dfs + table", "18", 36)]);
    assert!(comparison.agree() && rows.len() == 4 && comparison.verdict().contains("fewer nodes"));

    let line = compare(&mut Chain::<i32>::new(9, 1, 1)).unwrap();
    assert_eq!(line.verdict(), "memoizing saves nothing here: no position repeats");
}

#[test]
fn only_proven_answers_must_agree() {
    let (mut comparison, game) = (Comparison::new(), &mut Chain::<i32>::new(9, 2, 1));
    comparison.run("whole", Count::new(), game).unwrap();
    comparison.run("short", Count::new().limits(Limits::new().nodes(20)), game).unwrap();
    assert!(comparison.agree() && comparison.to_string().contains("stopped by the node limit"));
    let mut totals = comparison.clone();
    comparison.run("other", Count::new(), &mut Chain::<i32>::new(8, 2, 1)).unwrap();
    totals.merge(comparison);
    assert!(!totals.agree() && totals.verdict().contains("DISAGREE"));
    assert_eq!((totals.rows()[1].stopped, totals.rows()[1].stats.nodes), (2, 40));
}

#[test]
fn a_list_is_summed_up_by_all_its_values_and_its_first_line() {
    let game = &mut Chain::<i32>::new(3, 2, 1);
    let plays = Dfs::new().top(2).search(game).unwrap().answer;
    assert_eq!((plays.summary().as_str(), plays.line()), ("3 3", &plays[0].moves[..]));
    let verdicts = AlphaBeta::new().each_move().search(game).unwrap().answer;
    let values = format!("{} {}", verdicts[0].value, verdicts[1].value);
    assert_eq!((verdicts.summary(), verdicts.line()), (values, &verdicts[0].moves[..]));
    let none = Dfs::new().top(0).search(game).unwrap().answer;
    assert_eq!((none.summary().as_str(), none.line()), ("none", &[][..]));
}

#[test]
fn a_cycle_ends_only_its_row() {
    let (mut comparison, game) = (
        Comparison::new(),
        &mut Chain::<i32> { wrap: true, bound: Some(0), ..Chain::new(3, 1, 0) },
    );
    comparison.run("dfs", Dfs::new().memoized(), game).unwrap();
    comparison.run("astar", AStar::new(), game).unwrap();
    assert!(
        comparison.to_string().contains("caught in a cycle")
            && comparison.verdict() == "fastest: astar"
    );
}

fn edges(dot: &str, style: &str) -> usize {
    dot.lines().filter(|line| line.contains("->") && line.contains(style)).count()
}

#[test]
fn a_tree_marks_the_best_line_joins_and_pruned_moves() {
    let dot = tree(&Chain::<i32>::new(3, 2, 1), Dfs::new().memoized()).unwrap().to_string();
    assert_eq!(
        (edges(&dot, ""), edges(&dot, "bold"), edges(&dot, "arrowhead=empty")),
        (6, 3, 3),
        "{dot}"
    );
    let dot = tree(&Chain::<i32>::new(2, 2, 0), AlphaBeta::new()).unwrap().to_string();
    assert_eq!((edges(&dot, "bold"), edges(&dot, "dashed")), (2, 1), "{dot}");
}

#[test]
fn a_tree_is_capped_with_a_note() {
    let search = Dfs::new().limits(Limits::new().nodes(500_000));
    let dot = tree(&HugeTree::default(), search).unwrap().max_nodes(40).to_string();
    assert_eq!(edges(&dot, ""), 39);
    assert!(dot.contains("capped at 40 nodes; stopped by the node limit"));
}

#[test]
fn a_label_stays_text() {
    let searched = tree(&Chain::<i32>::new(1, 1, 1), Dfs::new()).unwrap();
    let dot = searched.move_names(|_, _| "\"]; x -> y \\N &lt;\u{7}".into()).to_string();
    assert!(dot.contains(r#"[label="\"]; x -> y \\N &amp;lt; ""#), "{dot}");
}

#[test]
fn a_puzzle_without_a_score_is_counted() {
    let comparison = compare(&mut Chain::<()>::new(18, 2, ())).unwrap();
    assert_eq!(comparison.rows()[1].answer, (1 << 18).to_string());
    assert!(comparison.verdict().starts_with("memoizing pays: count"), "{comparison}");
}

#[test]
fn a_small_cycle_is_compared_in_no_memory_and_agrees_on_nothing() {
    let comparison = compare(&mut Chain::<i32> { wrap: true, ..Chain::new(4, 2, 0) }).unwrap();
    assert!(comparison.rows().iter().all(|row| row.cycle && row.stats.bytes == 0));
    assert!(!comparison.agree() && !Comparison::new().agree());
}

#[test]
fn a_table_without_memory_is_no_evidence() {
    let (mut comparison, dfs) = (Comparison::new(), Dfs::new().limits(Limits::new().memory(0)));
    comparison
        .run_pair("dfs", dfs.clone(), dfs.memoized(), &mut Chain::<i32>::new(9, 2, 1))
        .unwrap();
    assert!(comparison.verdict().contains("too little memory"), "{comparison}");
}

#[test]
fn a_label_stays_within_the_limit_of_graphviz() {
    let searched = tree(&Chain::<i32>::new(1, 1, 1), Dfs::new()).unwrap();
    assert!(
        searched.labels(|_| "&".repeat(50_000)).to_string().lines().all(|line| line.len() < 16_384)
    );
}

#[test]
fn a_label_may_borrow_and_stays_text() {
    let names = ["start".to_owned(), "\"]; x -> y".to_owned()];
    let game = fewest_moves(0, |&at| [at + 1], |&at| at == 1);
    let searched = tree(&game, Dfs::new()).unwrap().labels_with(|at| names[*at.state()].clone());
    let dot = searched.max_nodes(9).to_string();
    assert!(dot.contains(r#"n1 [label="\"]; x -> y\lscore 1\l""#), "{dot}");
}

#[test]
fn a_tree_shows_the_states() {
    let game = fewest_moves("a", |_| ["b"], |&at| at == "b");
    let dot = tree(&game, Dfs::new()).unwrap().state_labels().to_string();
    assert!(dot.contains(r#"n1 [label="\"b\"\lscore 1\l""#), "{dot}");
}

#[test]
fn a_puzzle_with_cycles_gets_astar_without_clone() {
    let mut compared = 0;
    for seed in seeds(200) {
        let maze = Graph::<false>::maze(&mut Rng::with_seed(seed), 12, 1);
        let mut unique = Newtype(maze.clone());
        let comparison = compare(&mut unique).unwrap();
        assert_eq!(unique.0, maze, "seed {seed}");
        let row = comparison.rows().iter().find(|row| row.name == "astar");
        assert_eq!(row.is_some(), comparison.rows().iter().any(|row| row.cycle), "seed {seed}");
        if let Some(row) = row {
            let direct = AStar::new().search(&mut maze.clone()).unwrap();
            let expected = (direct.answer.summary(), direct.stats.nodes);
            assert_eq!((row.answer.clone(), row.stats.nodes), expected, "seed {seed}");
            assert!(comparison.agree(), "{comparison}");
            compared += 1;
        }
    }
    assert!(compared > 50, "only {compared} mazes have cycles");
}

#[test]
fn closures_with_cycles_get_astar_and_are_restored() {
    let mut ring = fewest_moves(2, |&at| [(at + 3) % 9, (at + 1) % 9], |&at| at == 7);
    let comparison = compare(&mut ring).unwrap();
    let last = comparison.rows().last().unwrap();
    assert_eq!((last.name.as_str(), last.answer.as_str(), *ring.state()), ("astar", "3", 2));
    assert_eq!(comparison.verdict(), "fastest: astar");

    let mut overestimated = ring.with_bound(|&at| if at == 7 { 0 } else { 4 });
    let comparison = compare(&mut overestimated).unwrap();
    assert!(comparison.rows().last().unwrap().wrong_bound, "{comparison}");
    assert_eq!(*overestimated.state(), 2);
}

#[test]
fn a_play_that_beats_the_bound_ends_only_its_row() {
    let mut chain = Chain::<i32, false>::new(3, 1, 1);
    let mut stairs = fewest_moves(3_u32, |&left| left.checked_sub(1), |&left| left == 0)
        .with_bound(|&left| if left == 1 { 2 } else { 0 });
    let comparison = compare(&mut stairs).unwrap();
    let wrong: Vec<_> = comparison.rows().iter().map(|row| row.wrong_bound).collect();
    assert_eq!(wrong, [false, false, true, true]);
    assert!(comparison.rows().iter().all(|row| row.answer == "3") && !comparison.agree());
    assert!(comparison.to_string().contains("  beats the bound\n"), "{comparison}");
    assert!(comparison.verdict().contains("the bound is WRONG"), "{comparison}");

    let mut totals = compare(&mut chain).unwrap();
    totals.merge(comparison);
    assert!(totals.to_string().contains("0 of 1") && !totals.agree(), "{totals}");
}
