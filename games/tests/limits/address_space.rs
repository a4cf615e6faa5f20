//! When the system has less memory than the limit allows, a search stops and does not abort.

use std::process::Command;
use std::time::Duration;

use gametree::{Checkpoint, Count, Dfs, Limit, Limits, Search, Status};

use crate::toys::Chain;

const CHILD: &str = "GAMETREE_TEST_HAS_LITTLE_MEMORY";

#[test]
fn searches_stop_when_the_system_refuses_memory() {
    if std::env::var_os(CHILD).is_none() {
        let script = "ulimit -v 200000 && exec \"$0\" searches_stop_when_the_system_refuses_memory";
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(std::env::current_exe().unwrap());
        let child = shell.env(CHILD, "1").env("MALLOC_ARENA_MAX", "1").output().unwrap();
        assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
        return;
    }
    let (limits, stopped) = (Limits::new().memory(usize::MAX), Status::Stopped(Limit::Memory));
    let mut top = Dfs::new().limits(limits.clone()).top(100_000_000);
    assert_eq!(top.search(&mut Chain::<u64>::new(4, 1000, 1)).unwrap().status, stopped);

    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::open(folder.path().join("file"), "chain").unwrap();
    let mut count = Count::new().checkpoint(checkpoint.every(Duration::ZERO)).limits(limits);
    assert_eq!(count.search(&mut Chain::<u64>::new(u32::MAX, 2, 0)).unwrap().status, stopped);
}
