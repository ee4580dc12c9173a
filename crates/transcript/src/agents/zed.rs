//! Zed: every thread in `threads.db`, each as one JSON document that may be compressed.

use std::io::Read;
use std::path::{Path, PathBuf};

use ctx_step::{Agent, Status, What};
use ctx_text::json::Json;
use rusqlite::{Connection, Row};

use crate::decode::Out;
use crate::spec::{Database, Format, Registry, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, Source, database, document};

const MAX_THREAD: u64 = 256 << 20;

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "zed",
        name: "Zed",
    },
    place: "`~/.local/share/zed/threads/threads.db` (`XDG_DATA_HOME`)",
    registry: Some(Registry {
        project_file: ".zed/settings.json",
        user_file: settings,
        key: "context_servers",
        entry: Registry::usual_entry,
    }),
    find,
    format: Format {
        database: Some(Database { sessions, read }),
        ..Format::PLAIN
    },
    tools: &[("terminal", Tool::Shell), ("spawnagent", Tool::Delegate)],
    ..Spec::PLAIN
};

fn settings(homes: &Homes) -> PathBuf {
    if cfg!(windows) {
        crate::editors::settings_folder(homes).join("Zed/settings.json")
    } else {
        homes.config().join("zed/settings.json")
    }
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    for folder in [
        homes.data().join("zed"),
        homes.application_support().join("Zed"),
        homes.local_app_data().join("Zed"),
    ] {
        found.add_rows(&SPEC, &folder.join("threads/threads.db"));
    }
}

fn sessions(spec: &'static Spec, db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let columns = database::columns(db, "threads")?;
    let [parent, folders] = ["parent_id", "folder_paths"].map(|it| database::or_null(&columns, it));
    let query = format!(
        "SELECT id, {parent}, substr({folders}, 1, instr({folders} || char(10), char(10)) - 1),
                updated_at, length(data)
         FROM threads"
    );
    let time = |row: &Row, column| database::text(row, column)?.parse().ok();
    let sessions = database::sessions(spec, db, path, &query, time)?;
    Ok(sessions
        .into_iter()
        .map(Source::stamped_by_itself)
        .collect())
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let query = "SELECT data_type, data FROM threads WHERE id = ?1";
    let text = db.query_row(query, [&out.about().id], |row| Ok(unpacked(row)))?;
    let thread = text.as_deref().and_then(|text| Json::parse(text, &[]));
    let thread = thread.unwrap_or_default();
    out.check_version(&thread.get("version"), &["0.2", "0.3"]);
    for message in document::messages(&thread.get("messages"), out) {
        out.next_row(None);
        if let Some(role) = message.get("role").str() {
            older_message(&role, &message, out);
        } else if message.get("User").exists() {
            let content = message.get("User").get("content").items();
            out.user_or_image(
                &words(&content),
                content.iter().any(|it| it.get("Image").exists()),
            );
        } else if message.get("Agent").exists() {
            agent(&message.get("Agent").open(), out);
        } else if message.get("Compaction").exists() {
            out.tell(What::Compaction);
            out.summary(&message.get("Compaction").get("Summary").text());
        }
    }
    Ok(())
}

fn unpacked(row: &Row) -> Option<String> {
    if database::bytes(row, 0) != b"zstd" {
        return database::text(row, 1);
    }
    let (mut text, frame) = (
        String::new(),
        zstd::Decoder::new(database::bytes(row, 1)).ok()?,
    );
    frame.take(MAX_THREAD).read_to_string(&mut text).ok()?;
    Some(text)
}

/// A mention of a file, a symbol or the like. Its address is a string, or an object with one key.
fn mentioned(uri: &Json) -> Option<String> {
    let address = uri.string().or_else(|| {
        let (_, inner) = uri.open().fields().into_iter().next()?;
        inner.any(&["abs_path", "name", "url"]).string()
    });
    Some(format!(
        "@{}",
        crate::spelling::without_file_scheme(&address?)
    ))
}

fn words(content: &[Json]) -> String {
    content
        .iter()
        .map(|block| {
            mentioned(&block.get("Mention").get("uri")).unwrap_or_else(|| block.get("Text").text())
        })
        .collect()
}

fn agent(message: &Json, out: &mut Out) {
    let content = message.get("content").items();
    let calls: Vec<_> = content
        .iter()
        .map(|it| it.get("ToolUse").open())
        .filter(Json::exists)
        .collect();
    out.reply(&words(&content), calls.is_empty());
    let results = message.get("tool_results").open();
    for call in calls {
        let id = call.get("id").word();
        out.call(
            &id,
            &call.get("name").word(),
            &call.any(&["raw_input", "input"]),
        );
        result(&id, &results.get(&id), out);
    }
}

/// A message of version 0.2.
fn older_message(role: &str, message: &Json, out: &mut Out) {
    let mut segments = message.get("segments").items();
    segments.retain(|segment| segment.get("type").is("text"));
    let text: String = segments.iter().map(|it| it.get("text").word()).collect();
    let calls = message.get("tool_uses").items();
    match role {
        "user" if !message.get("is_hidden").is_true() => out.user(&text, None),
        "assistant" => out.reply(&text, calls.is_empty()),
        _ => {}
    }
    for call in calls {
        out.call(
            &call.get("id").word(),
            &call.get("name").word(),
            &call.get("input"),
        );
    }
    for report in message.get("tool_results").items() {
        result(&report.get("tool_use_id").word(), &report, out);
    }
}

/// The terminal's first line says so if a command has failed or was stopped.
fn result(id: &str, report: &Json, out: &mut Out) {
    if !report.exists() {
        return;
    }
    let output = report.get("content").strings(3);
    let heading = output.split("```").next().unwrap_or_default();
    let is_command = out.tool_of(id) == Some(Tool::Shell);
    let was_stopped = ["timed out", "interrupted", "user stopped", "canceled"]
        .iter()
        .any(|it| heading.contains(it));
    let status = match tools::number_after(heading, "failed with exit code") {
        Some(code) if is_command => tools::exit_status(code),
        _ if is_command && was_stopped => Status::Interrupted,
        _ if report.get("is_error").is_true() && is_command => Status::Rejected,
        _ if report.get("is_error").is_true() => Status::Failed,
        _ => Status::Ok,
    };
    out.result(id, status, || output.clone());
}
