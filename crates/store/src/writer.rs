//! The lock, and the few ways in which a file may change.

use std::fs;
use std::io::ErrorKind;
use std::time::Duration;

use ctx_files as file;
use ctx_files::Encoding;
use ctx_files::{Access, Lock, PATIENCE};

use crate::{Problem, Store, names};

/// The right to change a store. Read the clock after taking it, so that records are stamped in the order of writing.
pub struct Writer<'a> {
    pub(crate) store: &'a Store,
    _lock: Lock,
}

impl Store {
    /// Waits for other writers. The lock ends with the process, however it dies.
    pub fn lock(&self) -> Result<Writer<'_>, Problem> {
        self.lock_within(PATIENCE)
    }

    /// Takes the lock, unless another writer holds it for longer than `patience`.
    pub fn lock_within(&self, patience: Duration) -> Result<Writer<'_>, Problem> {
        self.ignored_folder("state")?;
        let path = self.checked("state/lock")?;
        let lock = Lock::file(&path, patience).map_err(|error| match error.kind() {
            ErrorKind::TimedOut => Problem::new(&path, error),
            _ => Problem::new(&path, format!("cannot lock: {error}")),
        })?;
        let writer = Writer {
            store: self,
            _lock: lock,
        };
        // A ledger that cannot be written must not keep a handover from being written; `doctor` reports it.
        let _ = writer.finish_closeout();
        Ok(writer)
    }

    /// Makes a folder that tells git to ignore it, so that it needs no `ctx init`.
    pub(crate) fn ignored_folder(&self, folder: &str) -> Result<(), Problem> {
        let path = self.checked(&format!("{folder}/.gitignore"))?;
        if path.exists() {
            return Ok(());
        }
        match file::create_with(&path, b"*\n", Access::Shared) {
            Err(error) if !path.exists() => Err(cannot_write(self, folder, &error)),
            _ => Ok(()),
        }
    }
}

fn cannot_write(store: &Store, name: &str, error: &std::io::Error) -> Problem {
    Problem::new(store.path(name), format!("cannot write: {error}"))
}

impl Writer<'_> {
    /// The locked store, for reading what is about to be changed.
    pub fn store(&self) -> &Store {
        self.store
    }

    /// Creates a file that must not exist yet.
    pub fn create(&self, name: &str, text: &str) -> Result<(), Problem> {
        if text.len() as u64 > file::MAX_DOCUMENT {
            return Err(Problem::new(
                self.store.path(name),
                "would be larger than the limit of 16 MiB",
            ));
        }
        file::create_with(&self.store.checked(name)?, text.as_bytes(), Access::Shared)
            .map_err(|error| cannot_write(self.store, name, &error))
    }

    /// Why the record `name` is not written: its own parser finds `fault` in it.
    pub(crate) fn would_be_unreadable(&self, name: &str, fault: &ctx_files::Fault) -> Problem {
        let cause = format!("was not written, since it could not be read back ({fault})");
        Problem::new(self.store.path(name), cause)
    }

    /// Rewrites a file that is not a record. `change` gets its text with the line ends that it has (empty if it is
    /// missing) and the line end to use; the encoding is kept, or the edit is refused.
    pub fn edit<E: From<Problem>>(
        &self,
        name: &str,
        change: impl FnOnce(&str, &str) -> Result<String, E>,
    ) -> Result<(), E> {
        let found = self.store.bytes(name)?;
        let bytes = found.as_deref().unwrap_or_default();
        let (old, _) = Encoding::read(bytes);
        let new = if old.contains('\r') && !old.contains('\n') {
            change(&old.replace('\r', "\n"), "\n")?.replace('\n', "\r")
        } else {
            change(&old, if old.contains("\r\n") { "\r\n" } else { "\n" })?
        };
        if new != old {
            let path = self.store.checked(name)?;
            Encoding::rewrite(bytes, &new)
                .and_then(|new| file::rewrite(&path, found.as_deref(), &new, Access::Shared))
                .map_err(|error| cannot_write(self.store, name, &error))?;
        }
        Ok(())
    }

    /// Adds `text` at the end of a file, which starts with `header` if it is new.
    pub fn append(&self, name: &str, header: &str, text: &str) -> Result<(), Problem> {
        self.edit(name, |old, newline| {
            Ok(crate::notes::appended(old, header, text, newline))
        })
    }

    /// Moves a file or folder into `folder`, under a name that is free there. Returns that name.
    pub fn move_into(
        &self,
        from: &str,
        folder: &str,
        name: &str,
        suffix: &str,
    ) -> Result<String, Problem> {
        let name = names::free(self.store, folder, name, suffix);
        let (source, target) = (
            self.store.checked(from)?,
            self.store.checked(&format!("{folder}/{name}"))?,
        );
        fs::create_dir_all(self.store.path(folder))
            .and_then(|()| fs::rename(source, target))
            .map_err(|error| cannot_write(self.store, folder, &error))?;
        Ok(name)
    }

    /// Deletes a file. One that is already gone is no error.
    pub fn remove(&self, name: &str) -> Result<(), Problem> {
        file::optional(fs::remove_file(self.store.checked(name)?))
            .map(drop)
            .map_err(|error| cannot_write(self.store, name, &error))
    }

    /// Makes the renames in `folder` survive a power cut.
    pub(crate) fn sync(&self, folder: &str) -> Result<(), Problem> {
        file::sync_parent(&self.store.path(folder).join("any"))
            .map_err(|error| cannot_write(self.store, folder, &error))
    }
}
