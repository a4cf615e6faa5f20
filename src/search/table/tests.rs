//! The table against a `HashMap`. CI runs these with the portable fallbacks too.

use std::collections::HashMap;

use fastrand::Rng;

use super::{Hashed, Local, Memory, Shared, Table};
use crate::{Limit, Stats};

#[test]
fn with_room_it_forgets_nothing_through_its_splits() {
    let memory = Memory::new(1 << 30);
    let table = Table::<u64, u64, Local>::new(&memory);
    let (mut view, mut map, mut rng) = (table.view(), HashMap::new(), Rng::with_seed(0));
    for value in 0..600_000 {
        let key = rng.u64(..400_000) << 40;
        view.prefetch(Hashed::new(key).hash);
        assert_eq!(view.get(&Hashed::new(key)), map.insert(key, value));
        view.put(Hashed::new(key), value, 1);
    }
    let mut stats = Stats::default();
    view.count_into(&mut stats);
    assert!(view.is_large() && stats.table_evictions == 0);
}

#[test]
fn when_full_it_keeps_the_costly_entries() {
    let memory = Memory::new(100_000);
    let table = Table::<String, u32, Local>::new(&memory);
    let mut view = table.view();
    for value in 0..50_000 {
        view.put(Hashed::new(value.to_string()), value, if value < 50 { 1000 } else { 1 });
    }
    assert!((0..50).all(|value| view.get(&Hashed::new(value.to_string())) == Some(value)));
    let mut stats = Stats::default();
    view.count_into(&mut stats);
    assert!(stats.table_evictions > 40_000 && stats.bytes <= 100_000, "{stats:?}");
    assert_eq!(memory.take(100_000), Err(Limit::Memory));
}

#[test]
fn keys_that_all_hash_alike_are_never_confused() {
    #[derive(PartialEq, Eq)]
    struct Weak(u32);
    impl std::hash::Hash for Weak {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    let memory = Memory::new(1 << 30);
    let table = Table::<Weak, u32, Local>::new(&memory);
    let mut view = table.view();
    (0..2000).for_each(|value| view.put(Hashed::new(Weak(value)), value, 1));
    assert!(
        (0..2000)
            .all(|value| view.get(&Hashed::new(Weak(value))).is_none_or(|found| found == value))
    );
    assert!(memory.peak() < 1 << 20);
}

#[test]
fn threads_may_miss_an_entry_but_never_misread_one() {
    let memory = Memory::new(1 << 30);
    let table = Table::<u64, u64, Shared>::new(&memory);
    let keys = 0..400_000;
    std::thread::scope(|scope| {
        for part in 0..4 {
            let (table, keys) = (&table, keys.clone());
            scope.spawn(move || {
                let mut view = table.view();
                keys.skip(part).step_by(4).for_each(|key| view.put(Hashed::new(key), !key, 1));
            });
        }
    });
    let mut view = table.view();
    let found =
        keys.filter_map(|key| view.get(&Hashed::new(key)).map(|value| assert_eq!(value, !key)));
    assert!(found.count() > 200_000);
}
