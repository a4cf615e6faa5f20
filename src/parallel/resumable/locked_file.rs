//! A file that one process at a time may use, and that is only ever replaced whole.
//!
//! The lock is on the file itself, so the system releases it when the process dies. A replacement
//! is locked before it is renamed into place, so the path never names an unlocked file. Only Unix
//! gets the lock: Windows would keep out readers too, and cannot rename over an open file.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use tempfile::NamedTempFile;

/// The longest chain of symbolic links that is followed, as in Linux.
const MAX_LINKS: usize = 40;
/// How often a file is opened again because it was replaced before it could be locked. There is a
/// bound, because some file systems do not give a file a steady inode number.
const MAX_REOPENS: usize = 16;

/// An open file, with its exclusive lock if the file system has locks.
struct Lock(File);

impl Lock {
    fn new(file: File) -> io::Result<Self> {
        match cfg!(unix).then(|| file.try_lock()) {
            Some(Err(TryLockError::WouldBlock)) => Err(ErrorKind::WouldBlock.into()),
            // Any other error means a file system without locks, as some clusters have.
            _ => Ok(Self(file)),
        }
    }

    /// Opens and locks the file at `path`, if there is one.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut reopens = 0;
        loop {
            // NFS gives an exclusive lock only on a file that is open for writing.
            let writable = File::options().read(true).write(true).open(path);
            let lock = match writable.or_else(|_| File::open(path)) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                file => Self::new(file?)?,
            };
            if lock.is_at(path) || reopens == MAX_REOPENS {
                return Ok(Some(lock));
            }
            reopens += 1;
        }
    }

    /// Whether `path` still names this file.
    fn is_at(&self, path: &Path) -> bool {
        matches!((self.0.metadata(), fs::metadata(path)), (Ok(held), Ok(named)) if is_same_file(&held, &named))
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child process that is just starting has a copy of the descriptor.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A path that this process has reserved. While another process has it, the methods fail with
/// [`ErrorKind::WouldBlock`].
pub(super) struct LockedFile {
    /// The path after all symbolic links, because renaming to a link would replace the link.
    path: PathBuf,
    /// `None` while there is no file.
    lock: Mutex<Option<Lock>>,
}

impl LockedFile {
    /// All users of one path in this process share one value, so that they do not lock each other
    /// out.
    pub(super) fn shared(path: &Path) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<LockedFile>>> = Mutex::new(Vec::new());
        let path = resolve(path);
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|file| file.strong_count() > 0);
        let known = in_use.iter().filter_map(Weak::upgrade).find(|file| file.path == path);
        known.unwrap_or_else(|| {
            let file = Arc::new(Self { path, lock: Mutex::default() });
            in_use.push(Arc::downgrade(&file));
            file
        })
    }

    /// Locks the file, and gives it to `read`. `None` if there is no file.
    pub(super) fn read<T>(&self, read: impl FnOnce(&File) -> T) -> io::Result<Option<T>> {
        let mut lock = self.lock();
        self.renew(&mut lock)?;
        let Some(Lock(file)) = &mut *lock else { return Ok(None) };
        file.rewind()?;
        let contents = read(file);
        lock.take_if(|_| !cfg!(unix));
        Ok(Some(contents))
    }

    /// Fails if the folder cannot take a replacement.
    pub(super) fn check_writable(&self) -> io::Result<()> {
        self.temporary_file().map(drop)
    }

    /// Replaces the file by what `write` writes, or creates it. If that fails, the old file stays.
    pub(super) fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut lock = self.lock();
        if lock.is_some() {
            self.renew(&mut lock)?;
        }
        let (file, temporary_path) = self.temporary_file()?.into_parts();
        let replacement = Lock::new(file)?;
        let mut buffer = BufWriter::new(&replacement.0);
        write(&mut buffer)?;
        match buffer.into_inner()?.sync_all() {
            // Some file systems cannot sync at all.
            Err(error)
                if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {}
            synced => synced?,
        }
        if lock.is_some() || !cfg!(unix) {
            temporary_path.persist(&self.path)?;
        } else if let Err(failure) = temporary_path.persist_noclobber(&self.path) {
            if failure.error.kind() == ErrorKind::AlreadyExists {
                // Another process has created the file since this one looked.
                return Err(ErrorKind::WouldBlock.into());
            }
            // Some file systems can only rename unconditionally.
            failure.path.persist(&self.path)?;
        }
        *lock = cfg!(unix).then_some(replacement);
        // Syncing the folder makes the new name survive a power cut. Where that is impossible, a
        // power cut at worst brings back the old file.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Lock>> {
        self.lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the file that the path names now. The user may have removed or replaced the old one.
    fn renew(&self, lock: &mut Option<Lock>) -> io::Result<()> {
        if !lock.as_ref().is_some_and(|lock| lock.is_at(&self.path)) {
            *lock = None;
            *lock = Lock::open(&self.path)?;
        }
        Ok(())
    }

    /// An empty file in the same folder. It has the mode and the owner of the file that it is to
    /// replace, as far as the system allows, or else the mode of any new file.
    fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".gametree-");
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            if let Ok(old) = fs::metadata(&self.path) {
                let file = builder.tempfile_in(folder_of(&self.path))?;
                // Only root may give a file away, but any member of a group may keep the group.
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
                let _ = file.as_file().set_permissions(old.permissions());
                return Ok(file);
            }
            // The system takes the umask off this mode.
            builder.permissions(fs::Permissions::from_mode(0o666));
        }
        builder.tempfile_in(folder_of(&self.path))
    }
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    true
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Follows symbolic links. Unlike [`fs::canonicalize`], it does not need the file to exist.
fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}
