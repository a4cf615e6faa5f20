//! The checkpoint as a file of a Unix system: its mode, its links, its lock and its folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::checkpoints::{WorkDir, wait_until};
use crate::{EXAMPLES, Outcome, finish, spawn};

const COUNT: &str = "queens count input --checkpoint file";

fn set_mode(dir: &WorkDir, file: &str, mode: u32) {
    fs::set_permissions(dir.0.path().join(file), Permissions::from_mode(mode)).unwrap();
}

/// Runs a line as a user whom permissions bind, which they do not for root.
fn run_unprivileged(dir: &WorkDir, line: &str) -> Outcome {
    const NOBODY: u32 = 65_534;
    let mut command = Command::new(&EXAMPLES["queens"]);
    // The target folder may be closed to other users.
    let programs = WorkDir::with("");
    if dir.0.path().metadata().unwrap().uid() == 0 {
        let copy = programs.0.path().join("queens");
        assert!(Command::new("cp").arg(&EXAMPLES["queens"]).arg(&copy).status().unwrap().success());
        set_mode(&programs, ".", 0o755);
        set_mode(&programs, "queens", 0o755);
        set_mode(dir, "input", 0o644);
        command = Command::new(copy);
        command.uid(NOBODY).gid(NOBODY);
    }
    command.current_dir(&dir.0);
    finish(spawn(command, line))
}

#[test]
fn a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode() {
    let dir = WorkDir::with("9");
    let mode = || dir.0.path().join("file").metadata().unwrap().mode() & 0o777;
    let mut shell = Command::new("sh");
    shell
        .current_dir(&dir.0)
        .args(["-c", "umask 027; exec \"$0\" \"$@\""])
        .arg(&EXAMPLES["queens"]);
    assert_eq!(finish(spawn(shell, &format!("{COUNT} --nodes 99"))).status, 3);
    assert_eq!(mode(), 0o640);
    for wanted in [0o664, 0o600, 0o666] {
        set_mode(&dir, "file", wanted);
        let before = dir.read("file");
        assert_eq!(dir.run(&format!("{COUNT} --nodes 99")).status, 3);
        assert_ne!(dir.read("file"), before);
        assert_eq!(mode(), wanted);
    }
}

#[test]
fn a_save_goes_through_symbolic_links() {
    let dir = WorkDir::with("9");
    let path = |file| dir.0.path().join(file);
    fs::create_dir(path("scratch")).unwrap();
    symlink("scratch/link", path("file")).unwrap();
    symlink("target", path("scratch/link")).unwrap();
    // The links dangle in the first run.
    assert_eq!(dir.run(&format!("{COUNT} --nodes 99")).status, 3);
    assert!(dir.read("scratch/target").contains("\"is_finished\":false"));
    assert_eq!(dir.run(COUNT).out, "352\n");
    assert!(dir.read("scratch/target").contains("\"is_finished\":true"));
    assert!(path("file").is_symlink() && path("scratch/link").is_symlink());

    symlink("loop", path("loop")).unwrap();
    assert_eq!(dir.run("queens count input --checkpoint loop").status, 1);
    assert!(path("loop").is_symlink());
}

#[test]
fn a_second_process_is_refused_until_the_first_is_killed() {
    let dir = WorkDir::with("20");
    symlink("file", dir.0.path().join("link")).unwrap();
    // The first process replaces the file all the time, and the lock must hold across that.
    let mut first = dir.start(&format!("{COUNT} --checkpoint-every 1ms --time 100s"));
    wait_until(|| dir.stored_count().is_some());
    let outcomes: Vec<_> = ["file", "link"]
        .repeat(25)
        .into_iter()
        .map(|file| dir.run(&format!("queens count input --checkpoint {file} --nodes 9")))
        .collect();
    first.kill().unwrap();
    assert_eq!(first.wait().unwrap().code(), None);
    for outcome in outcomes {
        assert!(outcome.status == 1 && outcome.err.contains("another process"), "{outcome:?}");
    }
    assert_eq!(dir.run(&format!("{COUNT} --nodes 9")).status, 3);
}

#[test]
fn of_several_processes_that_create_the_file_only_one_searches() {
    for _ in 0..5 {
        let dir = WorkDir::with("20");
        let mut all = [(); 4].map(|()| dir.start(&format!("{COUNT} --time 100s")));
        wait_until(|| all.iter_mut().filter_map(|one| one.try_wait().unwrap()).count() >= 3);
        let mut statuses = all.map(|mut one| {
            one.kill().unwrap();
            one.wait().unwrap().code()
        });
        statuses.sort_unstable();
        assert_eq!(statuses, [None, Some(1), Some(1), Some(1)]);
    }
}

#[test]
fn a_folder_that_cannot_be_synced_takes_a_checkpoint() {
    let dir = WorkDir::with("8");
    // A folder must be readable to be synced.
    set_mode(&dir, ".", 0o333);
    let outcome = run_unprivileged(&dir, COUNT);
    set_mode(&dir, ".", 0o700);
    assert_eq!((outcome.status, outcome.out.as_str()), (0, "92\n"), "{outcome:?}");
    assert!(dir.read("file").contains("\"is_finished\":true"));
}

#[test]
fn a_read_only_folder_is_refused_before_the_search_unless_that_is_finished() {
    let run_read_only = |dir: &WorkDir| {
        set_mode(dir, "file", 0o444);
        set_mode(dir, ".", 0o555);
        let outcome = run_unprivileged(dir, COUNT);
        set_mode(dir, ".", 0o700);
        set_mode(dir, "file", 0o600);
        outcome
    };
    let dir = WorkDir::with("6\n9\n");
    assert_eq!(dir.run(&format!("{COUNT} --nodes 999")).status, 3);
    let outcome = run_read_only(&dir);
    assert!(
        outcome.status == 1 && outcome.out.is_empty() && outcome.err.contains("cannot be written"),
        "{outcome:?}"
    );
    assert_eq!(dir.run(COUNT).status, 0);
    let outcome = run_read_only(&dir);
    assert_eq!((outcome.status, outcome.out.as_str()), (0, "4\n352\n"), "{outcome:?}");
}
