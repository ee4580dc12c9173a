//! opencode: every session in one SQLite file. Only the `session`, `message` and `part` tables are read.

use std::path::Path;

use ctx_event::{About, Agent, Ending, Kind, Status};
use ctx_text::json::Json;
use rusqlite::Connection;

use super::{Database, Format};
use crate::builder::Builder;
use crate::database::{self, MAX_ROWS};
use crate::discover::entries;
use crate::{Found, Homes, Scope, Source, tools};

pub(super) static FORMAT: Format = Format {
    agent: Agent {
        id: "opencode",
        name: "opencode",
    },
    find,
    database: Some(Database { sessions, read }),
    ..Format::PLAIN
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let folder = homes
        .folder("XDG_DATA_HOME", ".local/share")
        .join("opencode");
    // Each release channel has a database of its own.
    let paths = match homes.variable("OPENCODE_DB") {
        Some(path) => vec![folder.join(homes.expand(path))],
        None => entries(&folder)
            .filter(|(name, _)| name.starts_with("opencode") && name.ends_with(".db"))
            .map(|(_, path)| path)
            .collect(),
    };
    for path in paths {
        found.look(&path);
        FORMAT.find_rows(&path, found);
    }
}

fn sessions(db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let mut query = db.prepare("SELECT id, parent_id, directory, time_updated, (SELECT count(*) FROM part WHERE session_id = session.id) FROM session")?;
    let rows = query.query_map([], |row| {
        let about = About {
            id: row.get(0)?,
            parent: database::text(row, 1),
            folder: database::text(row, 2).map(Into::into),
            ..About::default()
        };
        Ok(Source::row(
            &FORMAT,
            path,
            about,
            database::time(row, 3),
            row.get::<_, i64>(4)?.unsigned_abs(),
        ))
    })?;
    rows.collect()
}

fn read(db: &Connection, out: &mut Builder) -> rusqlite::Result<()> {
    let id = out.about.id.clone();
    let revert = format!(
        "SELECT {} FROM session WHERE id = ?1",
        database::or_null(&database::columns(db, "session")?, "revert")
    );
    let revert = db
        .query_row(&revert, [&id], |row| Ok(database::text(row, 0)))?
        .unwrap_or_default();
    let reverted = Json::parse(&revert, &[]).and_then(|revert| revert.get("messageID").string());
    let parts: i64 = db.query_row(
        "SELECT count(*) FROM part WHERE session_id = ?1",
        [&id],
        |row| row.get(0),
    )?;
    let skipped = (parts - MAX_ROWS).max(0);
    out.coverage.cut =
        (skipped > 0).then(|| format!("only the last {MAX_ROWS} of {parts} rows were read"));
    out.line = skipped as usize;
    let mut query = db.prepare(
        "SELECT m.id, m.data, p.data, coalesce(p.time_created, m.time_created) FROM message m LEFT JOIN part p ON p.message_id = m.id
         WHERE m.session_id = ?1 ORDER BY m.time_created, m.id, p.id LIMIT -1 OFFSET ?2",
    )?;
    let mut rows = query.query((&id, skipped))?;
    let (mut rewind, mut error) = (None, None::<(String, Ending)>);
    while let Some(row) = rows.next()? {
        let message_id = database::text(row, 0).unwrap_or_default();
        // An error ends its message, so it is added after the message's last part.
        error
            .take_if(|(id, _)| *id != message_id)
            .into_iter()
            .for_each(|(_, ending)| out.push(Kind::TurnEnd(ending)));
        if reverted.as_ref() == Some(&message_id) {
            rewind.get_or_insert(out.events.len());
        }
        (out.line, out.at) = (out.line + 1, database::time(row, 3));
        out.coverage.records += 1;
        let [message, part] =
            [1, 2].map(|column| database::text(row, column).unwrap_or_else(|| "{}".to_owned()));
        let (Some(message), Some(part)) =
            (Json::parse(&message, &[]), Json::parse(&part, &["state"]))
        else {
            out.coverage.damaged += 1;
            continue;
        };
        decode(&message, &part, out);
        error = ending(&message.get("error")).map(|ending| (message_id, ending));
    }
    error
        .into_iter()
        .for_each(|(_, ending)| out.push(Kind::TurnEnd(ending)));
    rewind.into_iter().for_each(|first| out.rewind(first));
    Ok(())
}

fn ending(error: &Json) -> Option<Ending> {
    let name = error.get("name").str()?;
    Some(if name.contains("Aborted") {
        Ending::Interrupted
    } else {
        Ending::Failed(
            error
                .get("data")
                .get("message")
                .string()
                .unwrap_or(name.into_owned()),
        )
    })
}

fn decode(message: &Json, part: &Json, out: &mut Builder) {
    match &*part.get("type").word() {
        "text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {}
        "text" if message.get("role").is("user") => _ = out.user(&part.get("text").word(), None),
        "text" if message.get("summary").is_true() => {
            if let Some(Kind::Compaction { summary }) = out.last() {
                *summary = part.get("text").text();
            }
        }
        "text" => _ = out.assistant(&part.get("text").word(), message.get("finish").is("stop")),
        "compaction" => out.push(Kind::Compaction {
            summary: String::new(),
        }),
        "tool" => {
            let (id, state) = (part.get("callID").word(), part.get("state"));
            out.call(&id, &part.get("tool").word(), &state.get("input"));
            let error = state.get("error").word();
            let status = match &*state.get("status").word() {
                "completed" => state
                    .get("metadata")
                    .get("exit")
                    .int()
                    .map_or(Status::Ok, tools::exit_status),
                "error" if error.contains("abort") => Status::Interrupted,
                "error" if error.contains("rejected") => Status::Rejected,
                "error" => Status::Failed,
                _ => return,
            };
            out.result(&id, status, || state.any(&["error", "output"]).text());
        }
        _ => {}
    }
}
