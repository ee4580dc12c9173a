//! Opens an agent's SQLite database in place and read-only.

use std::path::Path;
use std::time::Duration;

use ctx_step::About;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};

use crate::Source;
use crate::spec::Spec;

pub(crate) fn is_database(path: &Path) -> bool {
    let mut magic = [0; 16];
    ctx_files::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic))
        .is_ok()
        && &magic == b"SQLite format 3\0"
}

/// Opens the database so that no file appears beside it, and its owner's lock is respected. Even a
/// reader makes SQLite create a missing write-ahead log and its index, and leaves them behind.
pub(crate) fn open(path: &Path) -> rusqlite::Result<Connection> {
    // The log lies beside the file that a link leads to.
    let path = &std::fs::read_link(path).map_or(path.to_owned(), |to| path.with_file_name(to));
    if !has_beside(path, "-wal") {
        // Whoever has such a database open has its log, so nobody holds a lock on this one.
        let options = if uses_a_log(path) { "immutable=1" } else { "" };
        return checked(connect(path, options)?);
    }
    if has_beside(path, "-shm") {
        return checked(connect(path, "")?);
    }
    // As a sole user, SQLite makes no index. It first asks for the lock, and then fails to become
    // one, since it may only read.
    let probe = connect(path, "")?;
    probe.query_row("PRAGMA locking_mode = EXCLUSIVE", [], |_| Ok(()))?;
    match checked(probe).err() {
        Some(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Err(error),
        _ => with_index_in_memory(path),
    }
}

fn has_beside(path: &Path, suffix: &str) -> bool {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    Path::new(&name).exists()
}

/// Whether the header says that changes go through a write-ahead log.
fn uses_a_log(path: &Path) -> bool {
    const WRITE_AHEAD: u8 = 2;
    let mut header = [0; 20];
    let read = ctx_files::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut header));
    read.is_ok() && header[19] == WRITE_AHEAD
}

/// Reads a log that its dead owner left with no index. SQLite keeps the index in memory only for
/// a sole user, and a reader can be that only where no lock is really taken.
fn with_index_in_memory(path: &Path) -> rusqlite::Result<Connection> {
    let system = if cfg!(windows) { "win32" } else { "unix" };
    let db = connect(path, &format!("vfs={system}-none"))?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.query_row("PRAGMA locking_mode = EXCLUSIVE", [], |_| Ok(()))?;
    checked(db)
}

fn connect(path: &Path, options: &str) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_NO_MUTEX
        | OpenFlags::SQLITE_OPEN_URI;
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let db = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags)?;
    db.busy_timeout(Duration::from_millis(200))?;
    Ok(db)
}

/// SQLite looks at a file only when it is first asked something.
fn checked(db: Connection) -> rusqlite::Result<Connection> {
    db.query_row("PRAGMA schema_version", [], |_| Ok(()))?;
    Ok(db)
}

/// The columns of `table`; none if there is no such table.
pub(crate) fn columns(db: &Connection, table: &str) -> rusqlite::Result<Vec<String>> {
    db.prepare("SELECT name FROM pragma_table_info(?1)")?
        .query_map([table], |row| row.get(0))?
        .collect()
}

/// `column` if the table has it, else `NULL`, for schemas that differ between releases.
pub(crate) fn or_null<'a>(columns: &[String], column: &'a str) -> &'a str {
    if columns.iter().any(|name| name == column) {
        column
    } else {
        "NULL"
    }
}

/// The bytes of a text or blob cell; empty for any other.
pub(crate) fn bytes<'a>(row: &'a Row, column: usize) -> &'a [u8] {
    match row.get_ref(column) {
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => bytes,
        _ => &[],
    }
}

pub(crate) fn text(row: &Row, column: usize) -> Option<String> {
    Some(String::from_utf8_lossy(bytes(row, column)).into_owned()).filter(|text| !text.is_empty())
}

/// A cell that holds milliseconds.
pub(crate) fn time(row: &Row, column: usize) -> Option<jiff::Timestamp> {
    jiff::Timestamp::from_millisecond(row.get(column).ok()?).ok()
}

/// A cell that holds seconds, whole or not.
pub(crate) fn time_in_seconds(row: &Row, column: usize) -> Option<jiff::Timestamp> {
    let seconds: f64 = row.get(column).ok()?;
    jiff::Timestamp::from_millisecond((seconds * 1000.0) as i64).ok()
}

/// A cell that holds a count or a flag; 0 for any other.
pub(crate) fn count(row: &Row, column: usize) -> u64 {
    row.get::<_, i64>(column).map_or(0, i64::unsigned_abs)
}

/// The sessions that `query` lists, by id, parent, folder, time and size. `time` reads the fourth
/// cell. A row with no id is passed over.
pub(crate) fn sessions(
    spec: &'static Spec,
    db: &Connection,
    path: &Path,
    query: &str,
    time: fn(&Row, usize) -> Option<jiff::Timestamp>,
) -> rusqlite::Result<Vec<Source>> {
    let mut query = db.prepare(query)?;
    let (mut rows, mut sources) = (query.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let Some(id) = text(row, 0) else { continue };
        let about = About {
            id,
            parent: text(row, 1),
            folder: text(row, 2).map(Into::into),
            ..About::default()
        };
        sources.push(Source::row(spec, path, about, time(row, 3), count(row, 4)));
    }
    Ok(sources)
}

/// The title in `column` of the row of the session `id`. A host may have had no such column.
pub(crate) fn title(db: &Connection, table: &str, column: &str, id: &str) -> Option<String> {
    let query = format!("SELECT {column} FROM {table} WHERE id = ?1");
    db.query_row(&query, [id], |row| Ok(text(row, 0))).ok()?
}
