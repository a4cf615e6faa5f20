//! `check!` tests `bound_from`, and `cut_off` through it.

use gametree::{Check, Fault, FaultKind, check, maximize, minimize};

/// Three rounds, in each of which one of `costs` is paid. `promise` gives the bound for an index.
fn pay(costs: [u32; 3], promise: impl Fn(usize) -> Option<u32>) -> Option<Fault<usize>> {
    let game = minimize(
        3,
        |&left, steps| {
            for (index, cost) in costs.into_iter().enumerate().filter(|_| left > 0) {
                if let Some(bound) = promise(index) {
                    steps.cut_off(bound + left - 1);
                }
                steps.push(left - 1, cost);
            }
        },
        |&left| (left == 0).then_some(0),
    );
    check!(game, Check::new().strict()).err()
}

#[test]
fn a_bound_from_must_hold_for_its_move_and_all_later_ones() {
    let (sorted, unsorted) = ([1, 2, 3], [1, 3, 2]);
    assert_eq!(pay(sorted, |index| Some(sorted[index])), None);
    assert_eq!(pay(unsorted, |index| (index == 1).then_some(2)), None);
    let too_high = pay(sorted, |index| Some(sorted[index] + 1)).unwrap();
    assert_eq!(too_high.kind, FaultKind::Bound);

    // Each bound holds for its own move, but the last move is cheaper than the one before it.
    let fault = pay(unsorted, |index| Some(unsorted[index])).unwrap();
    assert_eq!((fault.kind, &fault.moves[..]), (FaultKind::Bound, &[0, 0][..]));
    let text = fault.to_string();
    assert!(
        text.contains("`bound_from(1)` or `cut_off` is 3, but a play from there adds 2"),
        "{text}"
    );
}

#[test]
fn a_bound_from_is_held_to_the_best_play_which_random_moves_miss() {
    // One of the 4^40 plays earns a prize of 50, but no point on the way. The best play of all
    // starts with move 0, of which nothing is promised.
    let game = |promise: i32| {
        maximize(
            (0, true),
            move |&(round, is_perfect): &(u32, bool), steps| {
                for guess in (0..4).filter(|_| round < 40) {
                    if round == 0 && guess == 1 {
                        steps.cut_off(promise);
                    }
                    let is_right = guess == (round * round + 3) % 7 % 4;
                    let decoy = if round == 0 && guess == 0 { 100 } else { 0 };
                    steps.push((round + 1, is_perfect && is_right), decoy + i32::from(!is_right));
                }
            },
            |&(round, is_perfect)| (round == 40).then_some(if is_perfect { 50 } else { 0 }),
        )
    };
    assert!(check!(game(50), Check::new().nodes(5000).strict()).is_ok());
    assert_eq!(check!(game(49), Check::new().nodes(5000)).unwrap_err().kind, FaultKind::Bound);
}
