//! What programs that were written against the first release rely on.

use gametree::cli::*;
use gametree::*;
use gametree_games::knapsack::*;
use gametree_games::*;

#[test]
fn glob_imports_of_both_crates_do_not_collide() {
    let sack = &mut Knapsack::parse("1 5\n7 2").unwrap();
    let taken: Vec<Choice> = Dfs::new().search(sack).unwrap().answer.unwrap().moves;
    assert_eq!((taken.len(), Bits::new(6).count()), (1, 2));
}

#[test]
fn a_command_line_may_cross_a_panic() {
    let cli = Cli::<queens::Queens>::puzzle("queens");
    assert!(std::panic::catch_unwind(|| format!("{cli:?}")).unwrap().contains("queens"));
}
