//! Sessions kept in SQLite. The schema changes often, so columns are probed for.

use std::io::Read;
use std::path::Path;

use ctx_step::{About, ChatKind};
use ctx_text::json::Json;
use rusqlite::{Connection, Row};

use super::records::Records;
use super::{SPEC, keys};
use crate::decode::{Decoder, Out};
use crate::{Source, database, lines};

/// OpenClaw compresses records of up to 4 MiB.
const MAX_RECORD: u64 = 32 << 20;

fn record_columns(db: &Connection) -> rusqlite::Result<String> {
    Ok(format!(
        "event_json, {}",
        database::or_null(&database::columns(db, "transcript_events")?, "event_zstd")
    ))
}

fn record(row: &Row, first_column: usize) -> Vec<u8> {
    let mut bytes = database::bytes(row, first_column).to_vec();
    if bytes.is_empty()
        && zstd::Decoder::new(database::bytes(row, first_column + 1))
            .and_then(|frame| frame.take(MAX_RECORD).read_to_end(&mut bytes))
            .is_err()
    {
        return b"damaged".to_vec();
    }
    bytes
}

pub(super) fn sessions(db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    // Some releases have the database file but still keep their sessions beside it.
    if database::columns(db, "transcript_events")?.is_empty() {
        return Ok(Vec::new());
    }
    let has_nodes = database::columns(db, "session_nodes")?
        .iter()
        .any(|column| column == "entry_json");
    let entry = if has_nodes {
        "(SELECT entry_json FROM session_nodes n WHERE n.session_key = w.session_key)"
    } else {
        "NULL"
    };
    let mut query = db.prepare(&format!(
        "SELECT w.session_id, w.session_key, {entry}, max(e.created_at), count(*) FROM session_windows w
         JOIN transcript_events e ON e.session_id = w.session_id GROUP BY w.session_id"
    ))?;
    let mut header = db.prepare(&format!(
        "SELECT {} FROM transcript_events WHERE session_id = ?1 ORDER BY seq LIMIT 1",
        record_columns(db)?
    ))?;
    let rows = query.query_map([], |row| {
        let (id, key): (String, String) = (row.get(0)?, row.get(1)?);
        let entry = database::text(row, 2).unwrap_or_default();
        let entry = Json::parse(&entry, &[]).unwrap_or_default();
        let chat = keys::chat_of_entry(&key, &entry);
        let first = header.query_row([&id], |row| Ok(record(row, 0)))?;
        let folder = Json::parse(&String::from_utf8_lossy(&first), &[])
            .and_then(|header| header.get("cwd").string())
            .map(Into::into);
        let parent = (chat.kind == ChatKind::Subagent).then(|| entry.get("spawnedBy").text());
        Ok(Source::row(
            &SPEC,
            path,
            About {
                id,
                folder,
                branch: None,
                parent,
                chat: Some(chat),
            },
            database::time(row, 3),
            row.get::<_, i64>(4)?.unsigned_abs(),
        ))
    })?;
    // One bad row hides no other session.
    Ok(rows.flatten().collect())
}

pub(super) fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let mut query = db.prepare(&format!(
        "SELECT {} FROM transcript_events WHERE session_id = ?1 ORDER BY seq",
        record_columns(db)?
    ))?;
    let mut rows = query.query([out.about().id.clone()])?;
    let mut decoder = Records::default();
    while let Some(row) = rows.next()? {
        out.next_row(None);
        let is_whole = lines::records(&record(row, 0), SPEC.format.eager, &mut |record| {
            decoder.record(record, out);
        });
        out.memory.coverage.damaged += usize::from(!is_whole);
    }
    Ok(())
}
