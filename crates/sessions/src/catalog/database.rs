//! The SQLite file behind the catalog. Any failure of it reads as "not cached".

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, ffi};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FILE: &str = "catalog.sqlite";

/// Entries are read by the thousand, so the large values are kept apart from them.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS sources (key TEXT PRIMARY KEY, folder TEXT NOT NULL, entry BLOB);
    CREATE INDEX IF NOT EXISTS sources_by_folder ON sources (folder, key);
    CREATE TABLE IF NOT EXISTS folds (key TEXT PRIMARY KEY, digest BLOB, progress BLOB);
    CREATE TABLE IF NOT EXISTS trails (key TEXT PRIMARY KEY, stamp INTEGER, trail BLOB);";

/// The sources whose folder starts with a root.
const BELOW: &str = "folder >= ?1 AND folder < ?1 || char(1114111)";

/// The values that a [`Row`] can have.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Entry,
    Digest,
    Progress,
}

/// The values that are read for many sources at once.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Entry,
    Trail,
}

/// What is held of a source's fold.
pub(super) enum Stored<Digest, Progress> {
    Current(Digest),
    /// The source has changed since, or was never folded to its end.
    Stale(Option<Digest>, Option<Progress>),
}

/// What is to be stored for one source.
pub(crate) struct Row {
    key: String,
    folder: String,
    stamp: u64,
    values: [Option<Vec<u8>>; 3],
}

impl Row {
    pub(super) fn new(key: String, folder: String, stamp: u64) -> Self {
        let values = Default::default();
        Self {
            key,
            folder,
            stamp,
            values,
        }
    }

    pub(super) fn with(mut self, column: Column, value: &impl Serialize) -> Self {
        self.values[column as usize] = seal(&self.key, value);
        self
    }
}

fn checksum(key: &str, bytes: &[u8]) -> [u8; 8] {
    let hasher = foldhash::quality::FixedState::default();
    hasher.hash_one((key, bytes)).to_le_bytes()
}

/// SQLite does not notice damage inside a value, so each has a checksum.
fn seal(key: &str, value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).ok()?;
    bytes.extend(checksum(key, &bytes));
    Some(bytes)
}

fn unseal<T: DeserializeOwned>(key: &str, sealed: &[u8]) -> Option<T> {
    let (bytes, sum) = sealed.split_last_chunk()?;
    if *sum != checksum(key, bytes) {
        tracing::debug!(key, "a value in the catalog is damaged");
        return None;
    }
    postcard::from_bytes(bytes).ok()
}

#[derive(Default)]
pub(crate) struct Database {
    /// `None` if nothing is to be cached.
    path: Option<PathBuf>,
    version: i32,
    connection: Mutex<Option<Connection>>,
}

impl Database {
    pub(super) fn at(folder: PathBuf, version: impl Hash) -> Self {
        Self {
            path: Some(folder.join(FILE)),
            // Version 0 is that of a new file.
            version: foldhash::quality::FixedState::default().hash_one(version) as i32 | 1,
            connection: Mutex::new(None),
        }
    }

    /// Runs `work` on the database. Only a writer creates one.
    fn with<T>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let path = self.path.as_deref()?;
        let mut slot = self.connection.lock().ok()?;
        if slot.is_none() {
            *slot = self.open(path, writes);
        }
        match work(slot.as_mut()?) {
            Ok(value) => Some(value),
            Err(error) => {
                tracing::debug!(%error, "the catalog is passed over");
                if is_damage(&error) {
                    *slot = None;
                    remove(path);
                }
                None
            }
        }
    }

    fn open(&self, path: &Path, creates: bool) -> Option<Connection> {
        for _ in 0..2 {
            if creates {
                create_private(path).ok()?;
            }
            if !path.is_file() {
                return None;
            }
            match self.connect(path, creates) {
                Ok(Some(connection)) => return Some(connection),
                Err(error) if !is_damage(&error) => {
                    tracing::debug!(%error, "the catalog cannot be opened");
                    return None;
                }
                _ if creates => remove(path),
                _ => return None,
            }
        }
        None
    }

    /// `None` if the file was made by other code.
    fn connect(&self, path: &Path, creates: bool) -> rusqlite::Result<Option<Connection>> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(Duration::ZERO)?;
        let version: i32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        if version != self.version && !(version == 0 && creates) {
            return Ok(None);
        }
        // A cache need not survive a power cut, but must not keep the text of a deleted row.
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")?;
        // The page cache is small, since few pages are read twice and fresh memory is slow. Changed
        // pages stay in it regardless, so that readers are shut out only during a commit.
        connection.execute_batch("PRAGMA cache_size = 16; PRAGMA cache_spill = OFF")?;
        if version == 0 {
            let version = self.version;
            connection.execute_batch(&format!(
                "BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {version}; COMMIT"
            ))?;
        }
        Ok(Some(connection))
    }

    /// The value of this `kind` for each key.
    pub(super) fn read<T: DeserializeOwned>(&self, kind: Kind, keys: &[String]) -> Vec<Option<T>> {
        let query = match kind {
            Kind::Entry => "SELECT entry FROM sources WHERE key = ?1",
            Kind::Trail => "SELECT trail FROM trails WHERE key = ?1",
        };
        let read = |connection: &mut Connection| {
            let snapshot = connection.transaction()?;
            let mut query = snapshot.prepare(query)?;
            let mut values = Vec::with_capacity(keys.len());
            for key in keys {
                let value = query.query_row([key], |row| {
                    Ok(row
                        .get_ref(0)?
                        .as_blob()
                        .ok()
                        .and_then(|blob| unseal(key, blob)))
                });
                values.push(value.optional()?.flatten());
            }
            Ok(values)
        };
        let values = if keys.is_empty() {
            None
        } else {
            self.with(false, read)
        };
        values.unwrap_or_else(|| keys.iter().map(|_| None).collect())
    }

    /// The fold of `key`, whose source now has `stamp`. Its digest and its progress depend on each
    /// other, so they are read at once, with no other process's write between them.
    pub(super) fn read_fold<D: DeserializeOwned, P: DeserializeOwned>(
        &self,
        key: &str,
        stamp: u64,
    ) -> Stored<D, P> {
        const QUERY: &str = "SELECT digest, progress FROM folds WHERE key = ?1";
        let values = |row: &rusqlite::Row| {
            let sealed = |place: usize| row.get_ref(place).ok()?.as_blob().ok();
            Ok(
                match sealed(0).and_then(|blob| unseal::<(u64, D)>(key, blob)) {
                    Some((known, digest)) if known == stamp => Stored::Current(digest),
                    stale => Stored::Stale(
                        stale.map(|(_, digest)| digest),
                        sealed(1).and_then(|blob| unseal(key, blob)),
                    ),
                },
            )
        };
        let read = |db: &mut Connection| db.query_row(QUERY, [key], values).optional();
        let stored = self.with(false, read).flatten();
        stored.unwrap_or(Stored::Stale(None, None))
    }

    pub(super) fn write(&self, rows: Vec<Row>) {
        if rows.is_empty() {
            return;
        }
        self.with(true, |connection| {
            let change = connection.transaction()?;
            {
                let mut source = change.prepare("REPLACE INTO sources VALUES (?1, ?2, ?3)")?;
                let mut fold = change.prepare("REPLACE INTO folds VALUES (?1, ?2, ?3)")?;
                // The trail of a session that has changed is of no use, and may quote what it no longer says.
                let mut trail =
                    change.prepare("DELETE FROM trails WHERE key = ?1 AND stamp != ?2")?;
                for row in rows {
                    trail.execute((&row.key, row.stamp.cast_signed()))?;
                    let [entry, digest, progress] = row.values;
                    source.execute((&row.key, &row.folder, entry))?;
                    if digest.is_some() || progress.is_some() {
                        fold.execute((&row.key, digest, progress))?;
                    }
                }
            }
            change.commit()
        });
    }

    /// Stores each trail under its key. The session's folder is noted too, by which it is found
    /// once the session is deleted.
    pub(super) fn write_trails(&self, trails: &[(String, String, (u64, impl Serialize))]) {
        self.with(true, |connection| {
            let change = connection.transaction()?;
            for (key, folder, trail) in trails {
                change.execute(
                    "INSERT OR IGNORE INTO sources VALUES (?1, ?2, NULL)",
                    (key, folder),
                )?;
                change.execute(
                    "REPLACE INTO trails VALUES (?1, ?2, ?3)",
                    (key, trail.0.cast_signed(), seal(key, trail)),
                )?;
            }
            change.commit()
        });
    }

    /// The keys of the sources below `roots`.
    pub(super) fn keys_below(&self, roots: &[PathBuf]) -> Vec<String> {
        self.select_below("key", BELOW, roots, |row| row.get(0))
    }

    /// The keys of up to `most` sources below each of `roots`, or with no roots of all, each with
    /// its entry if that can be read. One pass costs a third of looking each up.
    pub(super) fn entries_below<T: DeserializeOwned>(
        &self,
        roots: &[PathBuf],
        most: usize,
    ) -> Vec<(String, Option<T>)> {
        // By way of their row ids, the rows are read in the order in which they are stored.
        let in_order = format!("rowid IN (SELECT rowid FROM sources WHERE {BELOW} LIMIT {most})");
        self.select_below("key, entry", &in_order, roots, |row| {
            let key: String = row.get(0)?;
            let sealed = row.get_ref(1)?.as_blob().ok();
            let entry = sealed.and_then(|sealed| unseal(&key, sealed));
            Ok((key, entry))
        })
    }

    /// Selects from the sources that meet `condition` for one of `roots`; from all, if there are none.
    fn select_below<T>(
        &self,
        columns: &str,
        condition: &str,
        roots: &[PathBuf],
        value: impl Fn(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Vec<T> {
        let read = |connection: &mut Connection| {
            let all = format!("SELECT {columns} FROM sources");
            if roots.is_empty() {
                return connection.prepare(&all)?.query_map([], &value)?.collect();
            }
            let mut query = connection.prepare(&format!("{all} WHERE {condition}"))?;
            let mut values = Vec::new();
            for root in roots {
                for found in query.query_map([root.to_string_lossy()], &value)? {
                    values.push(found?);
                }
            }
            Ok(values)
        };
        // The keys of a damaged file or of one that other code made cannot be read, and it may still hold
        // the text of a deleted session. Opening it as a writer replaces it.
        let exists = self.path.as_deref().is_some_and(Path::is_file);
        self.with(exists, read).unwrap_or_default()
    }

    pub(super) fn remove(&self, keys: &[String]) {
        if keys.is_empty() {
            return;
        }
        self.with(true, |connection| {
            let change = connection.transaction()?;
            for key in keys {
                tracing::debug!(key, "forgetting a deleted session");
                change.execute("DELETE FROM sources WHERE key = ?1", [key])?;
                change.execute("DELETE FROM folds WHERE key = ?1", [key])?;
                change.execute("DELETE FROM trails WHERE key = ?1", [key])?;
            }
            change.commit()
        });
    }
}

/// Whether the file is to blame, rather than another process or the folder that it is in.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::*;
    // A damaged header can mark the file as read-only. A read-only folder has a code of its own.
    if error
        .sqlite_error()
        .is_some_and(|error| error.extended_code.get() == ffi::SQLITE_READONLY)
    {
        return true;
    }
    !matches!(
        error.sqlite_error_code(),
        Some(DatabaseBusy | DatabaseLocked | ReadOnly | CannotOpen | DiskFull | SystemIoFailure)
    )
}

fn remove(path: &Path) {
    tracing::debug!(
        ?path,
        "removing a catalog that is damaged or was made by other code"
    );
    // Whoever cannot remove it works without it.
    let _ = std::fs::remove_file(path.with_extension("sqlite-journal"));
    let _ = std::fs::remove_file(path);
}

/// Makes the file, if it is missing, so that only its owner can read it.
fn create_private(path: &Path) -> std::io::Result<()> {
    ctx_files::create_private_folder(&path.with_file_name(""))?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
