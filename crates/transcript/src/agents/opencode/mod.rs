//! opencode: every session in one SQLite file. Only the tables of sessions and messages are read.

mod v1;
mod v2;

use std::path::{Path, PathBuf};

use ctx_step::Agent;
use ctx_text::json::Json;
use rusqlite::Connection;
use serde_json::json;

use crate::decode::Out;
use crate::discover::entries;
use crate::spec::{
    Checked, Database, Dialect, Format, Launch, Mechanism, Registry, Shows, Spec, Wiring,
};
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, Source, database};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "opencode",
        name: "opencode",
    },
    place: "`~/.local/share/opencode/` (`XDG_DATA_HOME`, `OPENCODE_DB`); version 2 from its source",
    checked: Checked::Client,
    marks: &[
        Mark::Plugin("<!-- OMO_INTERNAL"),
        Mark::Plugin("[SYSTEM DIRECTIVE: "),
    ],
    launch: Some(Launch {
        program: "opencode",
        resume: Some(&["--session"]),
        prompt: Some(&["--prompt"]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".opencode"),
        user_folder: settings_folder,
        checked: Checked::Client,
        ..WIRING
    }),
    dialect: Dialect {
        shows: Some(Shows::SystemMessage),
        ..Dialect::USUAL
    },
    registry: Some(Registry {
        project_file: "opencode.json",
        user_file: |homes| settings_folder(homes).join("opencode.json"),
        key: "mcp",
        entry: |program| json!({ "type": "local", "command": [program, "mcp"] }),
    }),
    find: |homes, _: &Scope, found| find(&SPEC, "OPENCODE_DB", homes, found),
    format: FORMAT,
    tools: TOOLS,
    ..Spec::PLAIN
};

pub(super) const WIRING: Wiring = Wiring {
    file: "plugins/ctx.js",
    mechanism: Mechanism::Plugin {
        source: |assets| assets.opencode,
    },
    ..Wiring::USUAL
};

pub(super) const FORMAT: Format = Format {
    database: Some(Database { sessions, read }),
    ..Format::PLAIN
};

pub(super) const TOOLS: &[(&str, Tool)] = &[("question", Tool::Ask), ("subagent", Tool::Delegate)];

fn settings_folder(homes: &Homes) -> PathBuf {
    match homes.variable("OPENCODE_CONFIG_DIR") {
        Some(folder) => homes.expand(folder),
        None => homes.config().join("opencode"),
    }
}

/// Adds the sessions of opencode or a fork of it, whose `variable` may name its database.
pub(super) fn find(spec: &'static Spec, variable: &str, homes: &Homes, found: &mut Found) {
    let folder = homes.data().join(spec.agent.id);
    // Each release channel has a database of its own.
    let paths = match homes.variable(variable) {
        Some(path) => vec![folder.join(homes.expand(path))],
        None => entries(&folder)
            .filter(|(name, _)| name.starts_with(spec.agent.id) && name.ends_with(".db"))
            .map(|(_, path)| path)
            .collect(),
    };
    for path in paths {
        found.add_shared(spec, &path, || {
            let db = database::open(&path)?;
            check_for_newer_tables(&db)?;
            Ok::<_, Box<dyn std::error::Error>>(sessions(spec, &db, &path)?)
        });
    }
}

/// An upgrade leaves the old tables frozen, and their last session is then not the latest.
fn check_for_newer_tables(db: &Connection) -> Result<(), String> {
    let query = "SELECT name FROM sqlite_master
        WHERE type = 'table' AND name GLOB 'session_v[0-9]*' AND name <> 'session_v2'";
    match db.query_row(query, [], |row| row.get::<_, String>(0)) {
        Ok(table) => Err(format!("ctx does not know the layout of its table {table}")),
        Err(_) => Ok(()),
    }
}

fn has_version_2(db: &Connection) -> rusqlite::Result<bool> {
    Ok(!database::columns(db, "session_v2")?.is_empty())
}

fn sessions(spec: &'static Spec, db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let list = |table: &str, rows: &str| {
        let query = format!(
            "SELECT id, parent_id, directory, time_updated,
                    (SELECT count(*) FROM {rows} WHERE session_id = {table}.id)
             FROM {table}"
        );
        database::sessions(spec, db, path, &query, database::time)
    };
    if !has_version_2(db)? {
        return list("session", "part");
    }
    let mut sessions = list("session_v2", "session_message")?;
    sessions.retain(|session| session.size > 0);
    // A database that version 2 has made has no older tables.
    let mut older = list("session", "part").unwrap_or_default();
    older.retain(|old| sessions.iter().all(|new| new.about.id != old.about.id));
    sessions.extend(older);
    Ok(sessions)
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let has_rows = || {
        let mut query = db.prepare("SELECT 1 FROM session_message WHERE session_id = ?1")?;
        query.exists([&out.about().id])
    };
    let table = if has_version_2(db)? && has_rows()? {
        v2::read(db, out)?;
        "session_v2"
    } else {
        v1::read(db, out)?;
        "session"
    };
    let title = database::title(db, table, "title", &out.about().id);
    // A session has a placeholder until the model has named it.
    if let Some(title) = title.filter(|title| !title.starts_with("New session - ")) {
        out.set_title(&title, false);
    }
    Ok(())
}

/// The id of the first message that the user has undone, from the `table` of sessions.
fn reverted_message(db: &Connection, table: &str, id: &str) -> rusqlite::Result<Option<String>> {
    let columns = database::columns(db, table)?;
    let column = database::or_null(&columns, "revert");
    let query = format!("SELECT {column} FROM {table} WHERE id = ?1");
    let revert = db.query_row(&query, [id], |row| Ok(database::text(row, 0)))?;
    Ok(revert.and_then(|revert| Json::parse(&revert, &[])?.get("messageID").string()))
}
