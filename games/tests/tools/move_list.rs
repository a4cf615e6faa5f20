//! `MoveList` against a `Vec`, in each of its forms.

use std::fmt::Debug;
use std::rc::Rc;

use fastrand::Rng;
use gametree::MoveList;

use crate::seeds::seeds;

fn acts_like_a_vec<M: Clone + Debug + PartialEq, const N: usize>(new_move: impl Fn(u8) -> M) {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let mut some = || (0..rng.usize(..N + 3)).map(|_| new_move(rng.u8(..))).collect::<Vec<_>>();
        let (mut model, more) = (some(), some());
        let mut list: MoveList<M, N> = model.iter().cloned().collect();
        if seed % 2 == 0 {
            list.extend(more.clone());
            model.extend(more);
        }
        list.reverse();
        model.reverse();
        assert!(*list == *model && list == list.clone(), "seed {seed}");

        let (mut list, mut model) = (list.into_iter(), model.into_iter());
        for _ in 0..rng.usize(..3 * N + 6) {
            assert_eq!(list.len(), model.len(), "seed {seed}");
            if rng.bool() {
                assert_eq!(list.next(), model.next(), "seed {seed}");
            } else {
                assert_eq!(list.next_back(), model.next_back(), "seed {seed}");
            }
        }
    }
}

#[test]
fn lists_of_any_size_act_like_a_vec() {
    acts_like_a_vec::<u8, 0>(|byte| byte);
    acts_like_a_vec::<bool, 2>(|byte| byte > 127);
    acts_like_a_vec::<u64, 4>(u64::from);
    acts_like_a_vec::<u128, 3>(u128::from);
    acts_like_a_vec::<u8, 9>(|byte| byte);
}

#[test]
fn every_move_is_dropped() {
    let shared = Rc::new(());
    acts_like_a_vec::<_, 3>(|_| Rc::clone(&shared));
    acts_like_a_vec::<_, 5>(|byte| (byte, Rc::clone(&shared)));
    assert_eq!(Rc::strong_count(&shared), 1);
}

#[test]
fn a_list_within_its_size_does_not_allocate() {
    let usage = allocation_counter::measure(|| {
        let (short, long) = (MoveList::from([1, 2, 3]), (0..20).collect::<MoveList<u32, 20>>());
        assert_eq!(short.into_iter().chain(long).sum::<u32>(), 196);
    });
    assert_eq!(usage.count_total, 0);
}
