//! Locks by which writers take turns. Each ends with its process, however that dies.

use ctx_text::Complaint;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// The longest that a command waits for another writer.
pub const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(2);

/// A lock, which is held until this is dropped.
#[derive(Debug)]
#[must_use]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Locks the file at `path`, which is made if it is missing. Fails with `TimedOut` if another
    /// writer holds it for longer than `patience`.
    pub fn file(path: &Path, patience: Duration) -> io::Result<Self> {
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut options = File::options();
        let file = options.create(true).append(true).read(true).open(path)?;
        Self::take(file, patience)
    }

    /// Locks a folder in which we keep no file of our own. `None` where that cannot be done, as on
    /// Windows and some network drives, so the writer must also use [`super::rewrite`].
    pub fn folder(path: &Path, patience: Duration) -> io::Result<Option<Self>> {
        if !path.is_dir() {
            return Ok(None);
        }
        match File::open(path).and_then(|folder| Self::take(folder, patience)) {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(error),
            taken => Ok(taken.ok()),
        }
    }

    fn take(file: File, patience: Duration) -> io::Result<Self> {
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                    std::thread::sleep(PAUSE);
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::new(
                        io::ErrorKind::TimedOut,
                        Complaint::new("another ctx is still writing")
                            .hint("try again when it has ended"),
                    ));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_held_is_given_up_on() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let held = Lock::file(&path, Duration::ZERO).unwrap();
        let refused = Lock::file(&path, PAUSE).unwrap_err();
        assert_eq!(refused.kind(), io::ErrorKind::TimedOut);
        drop(held);
        assert!(Lock::file(&path, PATIENCE).is_ok());
    }

    #[test]
    #[cfg(unix)]
    fn so_is_a_folder_that_is_held() {
        let folder = tempfile::tempdir().unwrap();
        let _held = Lock::folder(folder.path(), Duration::ZERO).unwrap();
        let refused = Lock::folder(folder.path(), PAUSE).unwrap_err();
        assert_eq!(refused.kind(), io::ErrorKind::TimedOut);
    }
}
