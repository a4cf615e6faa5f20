//! The library's imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&str; 8] = ["cli", "inspect", "search", "parallel", "walk", "table", "run", "game"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The names that follow `prefix` in a file's code.
fn names_after(prefix: &str, file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    code.flat_map(|line| line.split(prefix).skip(1).map(name)).collect()
}

fn library() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../src")
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    for (rank, layer) in LAYERS.iter().enumerate().skip(1) {
        for file in sources(&library().join(layer)) {
            // What `check!` expands to is compiled in the user's crate.
            let is_expansion = |name: &str| ["check", "Check", "__private"].contains(&name);
            for name in names_after("crate::", &file).iter().filter(|name| !is_expansion(name)) {
                assert!(
                    LAYERS[rank..].contains(&name.as_str()),
                    "{} uses crate::{name}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_files_of_a_folder_form_no_import_cycle() {
    let imports = |file: &PathBuf| {
        let sibling = |name: &String| file.with_file_name(format!("{name}.rs"));
        (file.clone(), names_after("super::", file).iter().map(sibling).collect())
    };
    let mut files: BTreeMap<_, BTreeSet<_>> = sources(&library()).iter().map(imports).collect();
    assert!(files.len() > 50);
    while let Some(leaf) =
        files.iter().find(|(_, used)| used.iter().all(|file| !files.contains_key(file)))
    {
        files.remove(&leaf.0.clone());
    }
    assert!(files.is_empty(), "{:#?}", files.keys());
}
