//! Opens an agent's SQLite database in place and read-only.

use std::path::Path;
use std::time::Duration;

use ctx_step::About;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};

use crate::Source;
use crate::spec::Spec;

pub(crate) fn is_database(path: &Path) -> bool {
    let mut magic = [0; 16];
    ctx_files::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic))
        .is_ok()
        && &magic == b"SQLite format 3\0"
}

/// A copy would miss what is still in the write-ahead log, and so would `immutable`. That mode is only the fallback for
/// a read-only folder with no log, where SQLite cannot make its shared-memory file.
pub(crate) fn open(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let checked = |db: Connection| {
        db.busy_timeout(Duration::from_millis(200))?;
        db.query_row("PRAGMA schema_version", [], |_| Ok(()))
            .map(|()| db)
    };
    Connection::open_with_flags(path, flags)
        .and_then(checked)
        .or_else(|error| {
            if Path::new(&format!("{}-wal", path.display())).exists() {
                return Err(error);
            }
            let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
            Connection::open_with_flags(
                format!("file:{escaped}?immutable=1"),
                flags | OpenFlags::SQLITE_OPEN_URI,
            )
            .and_then(checked)
        })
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
