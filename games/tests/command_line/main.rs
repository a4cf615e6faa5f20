//! The example binaries, run as a user runs them.

mod after;
mod bounds;
mod chance;
#[cfg(unix)]
mod checkpoint_files;
mod checkpoints;
mod mpi;
#[cfg(target_os = "linux")]
mod mpi_failures;
mod notes;
mod options;
mod own_program;
mod play;
mod retrograde;
#[cfg(target_os = "linux")]
mod slurm;
mod streams;
mod verbs;

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use gametree::cli::Playable;
use gametree_games::teen_shark::TeenShark;

const TANK: &str = TeenShark::EXAMPLE;

/// The path of each example, all built in one go.
static EXAMPLES: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let cargo = escargot::CargoBuild::new().examples();
    build("plain", if cfg!(feature = "chess") { cargo.features("chess") } else { cargo })
});

/// Cargo gives an example one path whatever its features, so each build is linked into a folder.
fn build(folder: &str, cargo: escargot::CargoBuild) -> HashMap<String, PathBuf> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let messages = cargo.current_release().exec().unwrap();
    let executable = |message: escargot::error::CargoResult<escargot::Message>| {
        let message: serde_json::Value = message.unwrap().decode_custom().unwrap();
        let built = Path::new(message["executable"].as_str()?);
        let kept = folder.join(built.file_name()?);
        fs::hard_link(built, &kept).unwrap();
        Some((message["target"]["name"].as_str()?.to_owned(), kept))
    };
    messages.filter_map(executable).collect()
}

/// Starts a command line, in which `_` stands for a space within an argument.
fn start(line: &str) -> Child {
    spawn(Command::new(&EXAMPLES[line.split(' ').next().unwrap()]), line)
}

/// Gives `command` the words of the line after the first.
fn spawn(mut command: Command, line: &str) -> Child {
    let words = line.split(' ').skip(1);
    command.args(words.map(|word| word.replace('_', " ")));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn run(line: &str, input: &str) -> Outcome {
    let mut child = start(line);
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A program that refuses its arguments reads nothing.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        finish(child)
    })
}

/// The output of a run that must end well.
fn out(line: &str, input: &str) -> String {
    let outcome = run(line, input);
    assert_eq!(outcome.status, 0, "{line}: {outcome:?}");
    outcome.out
}
