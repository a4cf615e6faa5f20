//! The tables against a `HashMap`. CI runs these with the portable fallbacks too.

use std::collections::HashMap;
use std::hash::Hash;

use fastrand::Rng;

use super::{
    KeySource, SharedTable, Table, TableHandle, TableStats, TranspositionTable, TwoPlayerTable,
};
use crate::run::{Limiter, Limits, Memory, Stats};

/// Makes a key its own game, so that the tests need no rules.
struct Identity;

impl<K: Eq + Hash + Clone> KeySource<K> for Identity {
    const TRANSPOSES: bool = true;
    type Key = K;

    fn key(key: &K) -> Option<K> {
        Some(key.clone())
    }
}

fn local<K: Eq + Hash, V: Copy>(memory: &Memory) -> TwoPlayerTable<Identity, K, V> {
    TwoPlayerTable::new(memory)
}

fn shared<K: Eq + Hash, V: Copy>(memory: &Memory) -> TableHandle<Identity, K, V> {
    TableHandle::new(&SharedTable::new(memory))
}

fn get<K, V>(table: &mut impl TranspositionTable<K, V>, key: &K) -> Option<V> {
    table.probe(key, &mut Limiter::new(&Limits::new())).unwrap().0
}

/// Stores a value whose subtree has this many nodes, and returns the earlier value.
fn put<K, V>(
    table: &mut impl TranspositionTable<K, V>,
    key: &K,
    value: V,
    nodes: u64,
) -> Option<V> {
    let limiter = &mut Limiter::new(&Limits::new());
    let (earlier, ticket) = table.probe(key, limiter).unwrap();
    (0..nodes).for_each(|_| limiter.tick().unwrap());
    table.store(key, ticket, value, limiter).unwrap();
    earlier
}

fn stats(table: &impl TableStats) -> Stats {
    let mut stats = Stats::default();
    table.count_into(&mut stats);
    stats
}

fn forgets_nothing(mut table: impl TranspositionTable<u64, u64>) {
    let (mut map, mut rng) = (HashMap::new(), Rng::with_seed(0));
    for value in 0..600_000 {
        let key = rng.u64(..400_000) << 40;
        table.prefetch(&key);
        assert_eq!(put(&mut table, &key, value, 1), map.insert(key, value));
    }
    let stats = stats(&table);
    assert!(stats.table_bytes > 4 << 20 && stats.table_evictions == 0, "{stats:?}");
}

#[test]
fn with_room_a_table_forgets_nothing_as_it_grows() {
    let memory = Memory::new(Some(1 << 30));
    forgets_nothing(local(&memory));
    forgets_nothing(shared(&memory));
    assert_eq!(memory.room(), 1 << 30, "a dropped table gives its memory back");
}

fn keeps_the_costly(mut table: impl TranspositionTable<String, u32>, memory: &Memory) {
    for value in 0..50_000 {
        put(&mut table, &value.to_string(), value, if value < 50 { 1000 } else { 1 });
    }
    assert!((0..50).all(|value| get(&mut table, &value.to_string()) == Some(value)));
    let stats = stats(&table);
    assert!(stats.table_evictions > 45_000 && memory.peak() <= 100_000, "{stats:?}");
    assert_eq!(stats.table_bytes, 100_000 - memory.room());
}

#[test]
fn when_full_a_table_keeps_the_costly_entries() {
    let memory = Memory::new(Some(100_000));
    keeps_the_costly(local(&memory), &memory);
    keeps_the_costly(shared(&memory), &memory);
}

#[derive(Clone, PartialEq, Eq)]
struct Weak(u32);

impl Hash for Weak {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

fn never_confuses(mut table: impl TranspositionTable<Weak, u32>) {
    assert!((0..2000).all(|value| put(&mut table, &Weak(value), value, 1).is_none()));
    assert!(
        (0..2000).all(|value| get(&mut table, &Weak(value)).is_none_or(|found| found == value))
    );
}

#[test]
fn keys_that_all_hash_alike_are_never_confused() {
    let memory = Memory::new(Some(1 << 30));
    never_confuses(local(&memory));
    never_confuses(shared(&memory));
    assert!(memory.peak() < 1 << 20);
}

/// The slots that a lookup of a stored key reads, on average.
fn probes_per_key<K: Eq + Hash>(key: impl Fn(u64) -> K) -> f64 {
    const KEYS: u64 = 130_000;
    let memory = Memory::new(Some(1 << 30));
    let mut table = Table::new(&memory);
    let limiter = &mut Limiter::new(&Limits::new());
    let mut probe = |number| table.probe(key(number), number, limiter).unwrap().0;
    assert!((0..KEYS).all(|number| probe(number).is_none()));
    assert!((0..KEYS).all(|number| probe(number) == Some(number)));
    (0..KEYS).map(|number| table.probe_length(&key(number))).sum::<usize>() as f64 / KEYS as f64
}

#[test]
fn no_shape_of_key_crowds_the_index() {
    let spread_bits = |n: u64| (0..20).fold(0_u64, |set, bit| set | (n >> bit & 1) << (3 * bit));
    let shapes = [
        ("counter", probes_per_key(|n| n)),
        ("row and column", probes_per_key(|n| (n / 400, n % 400))),
        ("column and row", probes_per_key(|n| (n % 400, n / 400))),
        ("last field of two values", probes_per_key(|n| (n as u32 / 2, n % 2 == 0))),
        ("last fields that never change", probes_per_key(|n| (n, 7_u8, 0_usize))),
        ("diagonal", probes_per_key(|n| (n, n))),
        ("multiples of 2^4", probes_per_key(|n| n << 4)),
        ("multiples of 2^16", probes_per_key(|n| ((n % 300) << 16, (n / 300) << 16))),
        ("multiples of 2^100", probes_per_key(|n| u128::from(n) << 100)),
        ("negative", probes_per_key(|n| (-(n as i32) / 300, -(n as i64) % 300))),
        ("bit set", probes_per_key(spread_bits)),
        ("bit set and place", probes_per_key(|n| (spread_bits(n / 18), n % 18))),
        ("bytes", probes_per_key(u64::to_be_bytes)),
        ("string", probes_per_key(|n| n.to_string())),
        ("vec", probes_per_key(|n| vec![n % 50, n / 50 % 50, n / 2500])),
        ("vec of pairs", probes_per_key(|n| vec![(n / 64, n % 4), (n / 4 % 4, n / 16 % 4)])),
    ];
    // At half load, a perfect hash reads 1.5.
    assert!(shapes.iter().all(|&(_, probes)| probes < 1.8), "{shapes:?}");
}

#[test]
fn threads_may_miss_an_entry_but_never_misread_one() {
    let memory = Memory::new(Some(1 << 30));
    let table = SharedTable::<u64, u64>::new(&memory);
    let keys = 0..400_000;
    std::thread::scope(|scope| {
        for part in 0..4 {
            let (table, keys) = (&table, keys.clone());
            scope.spawn(move || {
                let mut handle = TableHandle::<Identity, _, _>::new(table);
                for key in keys.skip(part).step_by(4) {
                    put(&mut handle, &key, !key, 1);
                }
            });
        }
    });
    let mut handle = TableHandle::<Identity, _, _>::new(&table);
    let found = keys.filter_map(|key| get(&mut handle, &key).map(|value| assert_eq!(value, !key)));
    assert!(found.count() > 200_000);
}
