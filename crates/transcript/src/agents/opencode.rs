//! opencode: every session in one SQLite file. Only the tables of sessions and messages are read.

use std::path::{Path, PathBuf};

use ctx_event::step::{IMAGE_ONLY, What};
use ctx_event::{About, Agent, Ending, Status};
use ctx_text::json::Json;
use rusqlite::Connection;

use crate::decode::Out;
use crate::discover::entries;
use crate::spec::{Database, Dialect, Format, Launch, Mechanism, Spec, Wiring};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, Source, database, tags};

const NEXT_START: &str = "It takes effect from the agent's next start.";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "opencode",
        name: "opencode",
    },
    session_variables: &[],
    launch: Some(Launch {
        program: "opencode",
        resume: &["--session"],
        prompt: &["--prompt"],
    }),
    wiring: Some(Wiring {
        project_folder: Some(".opencode"),
        user_folder: settings_folder,
        file: "plugins/ctx.js",
        other_project_files: &[],
        mechanism: Mechanism::Plugin {
            source: |assets| assets.opencode,
        },
        after_project_install: NEXT_START,
        after_user_install: NEXT_START,
        dialect: Dialect::USUAL,
        retention: None,
    }),
    serves_chats: false,
    find,
    format: Format {
        database: Some(Database { sessions, read }),
        ..Format::PLAIN
    },
    tools: &[("question", Tool::Ask)],
};

fn settings_folder(homes: &Homes) -> PathBuf {
    match homes.variable("OPENCODE_CONFIG_DIR") {
        Some(folder) => homes.expand(folder),
        None => homes
            .xdg_folder("XDG_CONFIG_HOME", ".config")
            .join("opencode"),
    }
}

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
        SPEC.find_rows(&path, found);
    }
}

fn sessions(db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let mut query = db.prepare(
        "SELECT id, parent_id, directory, time_updated,
                (SELECT count(*) FROM part WHERE session_id = session.id)
         FROM session",
    )?;
    let (mut rows, mut sources) = (query.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let Some(id) = database::text(row, 0) else {
            continue;
        };
        let about = About {
            id,
            parent: database::text(row, 1),
            folder: database::text(row, 2).map(Into::into),
            ..About::default()
        };
        let parts = row.get::<_, i64>(4)?.unsigned_abs();
        sources.push(Source::row(
            &SPEC,
            path,
            about,
            database::time(row, 3),
            parts,
        ));
    }
    Ok(sources)
}

/// The id of the first message that the user has undone.
fn reverted_message(db: &Connection, session: &str) -> rusqlite::Result<Option<String>> {
    let columns = database::columns(db, "session")?;
    let column = database::or_null(&columns, "revert");
    let query = format!("SELECT {column} FROM session WHERE id = ?1");
    let revert = db.query_row(&query, [session], |row| Ok(database::text(row, 0)))?;
    Ok(revert.and_then(|revert| Json::parse(&revert, &[])?.get("messageID").string()))
}

/// What is known of a message only once its last part has been read.
#[derive(Default)]
struct Message {
    id: String,
    error: Option<Ending>,
    has_image: bool,
    /// How many steps came before it.
    told_before: usize,
}

impl Message {
    fn close(self, out: &mut Out) {
        if self.has_image && out.memory.told == self.told_before {
            out.user(IMAGE_ONLY, None);
        }
        if let Some(ending) = self.error {
            out.end_turn(ending);
        }
    }
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let session = out.about().id.clone();
    let reverted = reverted_message(db, &session)?;
    let mut query = db.prepare(
        "SELECT m.id, m.data, p.data, coalesce(p.time_created, m.time_created)
         FROM message m LEFT JOIN part p ON p.message_id = m.id
         WHERE m.session_id = ?1 ORDER BY m.time_created, m.id, p.id",
    )?;
    let mut rows = query.query([&session])?;
    let (mut current, mut undone_from) = (Message::default(), None);
    while let Some(row) = rows.next()? {
        let id = database::text(row, 0).unwrap_or_default();
        if id != current.id {
            std::mem::take(&mut current).close(out);
            current.told_before = out.memory.told;
            current.id = id;
        }
        out.memory.cite.line += 1;
        out.memory.at = database::time(row, 3);
        out.memory.coverage.records += 1;
        if reverted.as_ref() == Some(&current.id) {
            undone_from.get_or_insert(out.memory.cite.line);
        }

        let [message, part] = [1, 2].map(|column| database::text(row, column));
        let message = Json::parse(message.as_deref().unwrap_or("{}"), &[]);
        let part = Json::parse(part.as_deref().unwrap_or("{}"), &["state"]);
        let (Some(message), Some(part)) = (message, part) else {
            out.memory.coverage.damaged += 1;
            continue;
        };
        decode(&message, &part, out);
        current.error = ending(&message.get("error"));
        current.has_image |= part.get("type").is("file") && message.get("role").is("user");
    }
    current.close(out);

    if let Some(line) = undone_from {
        out.memory.cite.line += 1;
        out.rewind(line);
    }
    Ok(())
}

fn ending(error: &Json) -> Option<Ending> {
    let name = error.get("name").str()?;
    if name.contains("Aborted") {
        return Some(Ending::Interrupted);
    }
    let message = error.get("data").get("message").string();
    Some(Ending::Failed(message.unwrap_or(name.into_owned())))
}

fn decode(message: &Json, part: &Json, out: &mut Out) {
    let text = || part.get("text").word();
    match &*part.get("type").word() {
        "text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {}
        "text" if message.get("role").is("user") => out.user(&text(), None),
        "text" if message.get("summary").is_true() => out.tell(What::Summary(&text())),
        "text" => out.reply(&text(), message.get("finish").is("stop")),
        "compaction" => out.tell(What::Compaction),
        "tool" => tool(part, out),
        _ => {}
    }
}

fn tool(part: &Json, out: &mut Out) {
    let (id, state) = (part.get("callID").word(), part.get("state"));
    out.call(&id, &part.get("tool").word(), &state.get("input"));

    let (error, metadata) = (state.get("error").word(), state.get("metadata").open());
    let status = match (&*state.get("status").word(), metadata.get("exit")) {
        // A time-out and Esc both leave a null.
        ("completed", Json::Raw("null")) => Status::Interrupted,
        ("completed", exit) => exit.int().map_or(Status::Ok, tools::exit_status),
        ("error", _) if error.contains("abort") => Status::Interrupted,
        ("error", _) if error.contains("rejected") => Status::Rejected,
        ("error", _) => Status::Failed,
        _ => return,
    };
    out.result(&id, status, || {
        let output = state.any(&["error", "output"]).text();
        tags::content(&output, "task_result")
            .unwrap_or(&output)
            .to_owned()
    });

    if out.tool_of(&id) == Some(Tool::Ask) {
        let questions = state.get("input").get("questions").items();
        for (asked, answer) in questions.iter().zip(metadata.get("answers").items()) {
            out.tell(What::Answer {
                question: &asked.get("question").word(),
                answer: &answer.parts().join(", "),
            });
        }
    }
}
