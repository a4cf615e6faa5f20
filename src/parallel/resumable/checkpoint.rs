//! The file that lets a search outlive its process. `docs/scaling.md` describes the format.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::digest::Digest;
use super::locked_file::LockedFile;
use super::partial_result::PartialResult;
use super::task_path::TaskPath;
use crate::run::Error;

const FORMAT: &str = "gametree checkpoint";
const VERSION: u64 = 1;
const EVERY: Duration = Duration::from_secs(60);

/// What every version has.
#[derive(Deserialize)]
struct Heading {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a, C> {
    format: &'a str,
    version: u64,
    /// Of the text of `contents`.
    checksum: &'a str,
    contents: C,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// What the file is for, such as the game and the input.
    about: BTreeMap<String, String>,
    /// By the number of the instance.
    searches: BTreeMap<u64, Record>,
}

/// How far one search has come. The names of the fields are part of the file format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// The name of the search, with the options that change its answer.
    #[serde(rename = "question")]
    pub(super) search_name: String,
    pub(super) rules: String,
    /// Whether its answer is proven. With no open task it may still have another pass to make.
    pub(super) is_finished: bool,
    pub(super) found: PartialResult,
    pub(super) open: Vec<TaskPath>,
}

struct OpenFile {
    /// The path as the user gave it, for messages.
    path: PathBuf,
    storage: Arc<LockedFile>,
    /// Why no save can succeed, if that was clear when the file was opened.
    unwritable: Option<Error>,
    contents: Contents,
    saved_at: Instant,
    is_dirty: bool,
    /// The instance that was last begun since the file was opened.
    begun: Option<u64>,
}

/// A file in which [`Dfs`](crate::Dfs), [`Count`](crate::Count) or [`IdaStar`](crate::IdaStar)
/// keeps its progress. It needs the feature `checkpoint`.
///
/// A search that is given it goes on where the last one stopped, also one that was killed or had
/// other threads. The table is not kept. A position must always give its moves in the same order,
/// with the same `Debug` text, or the search ends in [`Error::MoveOrder`]. Rust does not
/// promise to keep the `Debug` text of derived impls or of its own types, so a program that was
/// built with another version of Rust may refuse the file.
///
/// On Unix the file is locked against other processes until the last `Checkpoint` of its path is
/// dropped. Saving keeps the file's mode, and writes through a symbolic link.
///
/// ```
#[doc = include_str!("../../doc_games/stairs.txt")]
/// use gametree::{Checkpoint, Count, Limits, Search, Status};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stairs.json");
/// let run = |limits| {
///     let checkpoint = Checkpoint::open(&path, "20 stairs")?;
///     Count::new().checkpoint(checkpoint).limits(limits).search(&mut Stairs { left: 20 })
/// };
/// assert_ne!(run(Limits::new().nodes(20_000))?.status, Status::Proven);
/// assert_eq!(run(Limits::new().nodes(20_000))?.proven()?, 10_946);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Checkpoint {
    file: Arc<Mutex<OpenFile>>,
    every: Duration,
}

fn refusal(path: &Path, cause: impl Display) -> Error {
    let path = path.display();
    Error::Checkpoint {
        message: format!("{path}: {cause}; it is left as it is, so name another file or remove it"),
    }
}

fn in_use(path: &Path) -> Error {
    let path = path.display();
    Error::Checkpoint {
        message: format!(
            "{path}: another process is using the checkpoint; wait for it to end, or name another file"
        ),
    }
}

fn write_failure(path: &Path, error: &io::Error) -> Error {
    if error.kind() == io::ErrorKind::WouldBlock {
        return in_use(path);
    }
    let path = path.display();
    Error::Checkpoint {
        message: format!(
            "{path}: the checkpoint cannot be written: {error}; any earlier one is kept"
        ),
    }
}

fn read(mut file: &File) -> Result<Contents, String> {
    let (opening, mut text) = (format!(r#"{{"format":"{FORMAT}""#), Vec::new());
    let unreadable = |error| format!("it cannot be read: {error}");
    (&mut file).take(opening.len() as u64).read_to_end(&mut text).map_err(unreadable)?;
    if text.is_empty() {
        return Err("it is empty, and so no checkpoint".into());
    } else if !opening.as_bytes().starts_with(&text) {
        return Err("it is no checkpoint, or one that was edited or reformatted".into());
    }
    file.read_to_end(&mut text).map_err(unreadable)?;
    let damage = |error: serde_json::Error| {
        if error.is_eof() {
            "the checkpoint is cut short".into()
        } else {
            format!("the checkpoint is damaged: {error}")
        }
    };
    let Heading { version } = serde_json::from_slice(&text).map_err(damage)?;
    if version > VERSION {
        return Err(format!(
            "the checkpoint has the newer format {version}, and this program reads {VERSION}"
        ));
    }
    let Envelope::<&RawValue> { checksum, contents, .. } =
        serde_json::from_slice(&text).map_err(damage)?;
    if version != VERSION || checksum != Digest::of(contents.get().as_bytes()) {
        return Err("the checkpoint is damaged: its checksum does not match".into());
    }
    serde_json::from_str(contents.get()).map_err(damage)
}

impl OpenFile {
    fn write(&self) -> io::Result<()> {
        // The text is made twice, and never held in memory: a saved line can be very long.
        let mut checksum = Digest::new();
        serde_json::to_writer(&mut checksum, &self.contents)?;
        let checksum = &checksum.to_string();
        let envelope =
            Envelope { format: FORMAT, version: VERSION, checksum, contents: &self.contents };
        self.storage.replace(|file| {
            serde_json::to_writer(&mut *file, &envelope)?;
            file.write_all(b"\n")
        })
    }
}

impl Checkpoint {
    /// Reads the file, or creates it.
    ///
    /// `instance` names the puzzle and all its parameters, such as `"queens 18"`. A search also
    /// compares a sample of the moves and scores with the file, but only this name tells every two
    /// instances apart. So the result serves one call of `search`: open the file again for the
    /// next.
    ///
    /// # Errors
    ///
    /// [`Error::Checkpoint`] if the file is for another instance, is damaged, is no checkpoint, or
    /// is in use by another process. Also if its folder cannot be written, unless its search is
    /// finished.
    pub fn open(path: impl AsRef<Path>, instance: &str) -> Result<Self, Error> {
        Self::open_for(path.as_ref(), &[("instance", instance)])
    }

    /// Saves this often; the default is a minute. A search also saves when it ends, or a limit
    /// stops it.
    pub fn every(self, every: Duration) -> Self {
        Self { every, ..self }
    }

    /// `about` must match the file. The first difference is named.
    pub(crate) fn open_for(path: &Path, about: &[(&str, &str)]) -> Result<Self, Error> {
        let storage = LockedFile::shared(path);
        let stored = match storage.read(read) {
            Ok(stored) => stored.transpose().map_err(|cause| refusal(path, cause))?,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(in_use(path)),
            Err(error) => return Err(refusal(path, format_args!("it cannot be read: {error}"))),
        };
        let is_dirty = stored.is_none();
        let contents = stored.unwrap_or_else(|| Contents {
            about: about.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
            searches: BTreeMap::new(),
        });
        for (key, value) in about {
            match contents.about.get(*key) {
                Some(theirs) if theirs == value => {}
                Some(theirs) => {
                    return Err(refusal(
                        path,
                        format_args!(
                            "the checkpoint is for another {key}: `{theirs}`, not `{value}`"
                        ),
                    ));
                }
                None => return Err(refusal(path, "the checkpoint is from another program")),
            }
        }
        // A finished search needs no save, so its answer can be read from any folder.
        let mut records = contents.searches.values();
        let is_finished = records.len() > 0 && records.all(|record| record.is_finished);
        let unwritable = match storage.check_writable() {
            Err(error) if !is_finished => return Err(write_failure(path, &error)),
            checked => checked.err().map(|error| write_failure(path, &error)),
        };
        let file = OpenFile {
            path: path.into(),
            storage,
            unwritable,
            contents,
            saved_at: Instant::now(),
            is_dirty,
            begun: None,
        };
        let checkpoint = Self { file: Arc::new(Mutex::new(file)), every: EVERY };
        checkpoint.save().map(|()| checkpoint)
    }

    fn file(&self) -> MutexGuard<'_, OpenFile> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The stored record of an instance, if any. It must be for the same search and rules as
    /// `fresh`.
    pub(super) fn load(&self, instance: u64, fresh: &Record) -> Result<Option<Record>, Error> {
        let mut file = self.file();
        if file.begun.replace(instance) == Some(instance) {
            let path = file.path.display();
            return Err(Error::Checkpoint {
                message: format!(
                    "{path}: a checkpoint serves one search; open it again to go on, or another file for another instance"
                ),
            });
        }
        match file.contents.searches.get(&instance) {
            Some(Record { search_name, .. }) if *search_name != fresh.search_name => Err(refusal(
                &file.path,
                format_args!(
                    "the checkpoint is for another search: `{search_name}`, not `{}`",
                    fresh.search_name
                ),
            )),
            Some(Record { rules, .. }) if *rules != fresh.rules => Err(refusal(
                &file.path,
                "the checkpoint is for other rules, another instance, or another order of moves, or \
                 the `Debug` text of the moves has changed, as it may with the version of Rust",
            )),
            Some(record) => Ok(Some(record.clone())),
            None => file.unwritable.clone().map_or(Ok(None), Err),
        }
    }

    /// Replaces the record of an instance. The next save writes it.
    pub(super) fn update(&self, instance: u64, record: Record) {
        let mut file = self.file();
        file.contents.searches.insert(instance, record);
        file.is_dirty = true;
    }

    pub(super) fn time_to_save(&self) -> Duration {
        self.every.saturating_sub(self.file().saved_at.elapsed())
    }

    /// Writes what is new. If that fails, the last good file stays.
    pub(crate) fn save(&self) -> Result<(), Error> {
        let mut file = self.file();
        if file.is_dirty {
            file.write().map_err(|error| write_failure(&file.path, &error))?;
        }
        (file.is_dirty, file.saved_at) = (false, Instant::now());
        Ok(())
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("path", &self.file().path)
            .field("every", &self.every)
            .finish_non_exhaustive()
    }
}
