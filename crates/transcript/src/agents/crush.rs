//! Crush: every session of a project in `.crush/crush.db`, in the project itself.

use std::path::{Path, PathBuf};

use ctx_step::{Agent, Ending, Status};
use ctx_text::json::Json;
use rusqlite::Connection;
use serde_json::json;

use crate::decode::Out;
use crate::spec::{Database, Format, Launch, Registry, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, Source, database, document};

const DATABASE: &str = "crush.db";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "crush",
        name: "Crush",
    },
    place: "`.crush/crush.db` in the project, or where its `projects.json` says (`CRUSH_GLOBAL_DATA`)",
    launch: Some(Launch {
        program: "crush",
        resume: Some(&["--session"]),
        prompt: None,
    }),
    registry: Some(Registry {
        project_file: ".crush.json",
        user_file: |homes| homes.config().join("crush/crush.json"),
        key: "mcp",
        entry: |program| json!({ "type": "stdio", "command": program, "args": ["mcp"] }),
    }),
    find,
    format: Format {
        is_in_project: true,
        database: Some(Database {
            sessions: |_, db, path| sessions(db, path, path.ancestors().nth(2)),
            read,
        }),
        ..Format::PLAIN
    },
    tools: &[("view", Tool::Read), ("todos", Tool::Todos)],
    ..Spec::PLAIN
};

/// The projects that Crush has been used in, each with the folder of its data.
fn listed_projects(homes: &Homes) -> Vec<(PathBuf, PathBuf)> {
    let folders = match homes.variable("CRUSH_GLOBAL_DATA") {
        Some(folder) => vec![homes.expand(folder)],
        None => vec![
            homes.data().join("crush"),
            homes.local_app_data().join("crush"),
        ],
    };
    let project = |entry: &Json| {
        let root = PathBuf::from(entry.get("path").string()?);
        let data = root.join(entry.get("data_dir").string()?);
        Some((root, data))
    };
    let projects = |list: &Json| {
        Some(
            list.get("projects")
                .items()
                .iter()
                .filter_map(project)
                .collect(),
        )
    };
    let mut files = folders.iter().map(|folder| folder.join("projects.json"));
    files
        .find_map(|file| document::peek(&file, projects))
        .unwrap_or_default()
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let mut projects = listed_projects(homes);
    projects.retain(|(root, _)| scope.may_hold(Some(root)));
    projects.extend(
        scope
            .roots
            .iter()
            .map(|root| (root.clone(), root.join(".crush"))),
    );
    projects.sort_by(|a, b| a.1.cmp(&b.1));
    projects.dedup_by(|a, b| a.1 == b.1);
    for (root, data) in projects {
        let path = data.join(DATABASE);
        found.add_shared(&SPEC, &path, || {
            sessions(&database::open(&path)?, &path, Some(&root))
        });
    }
}

fn sessions(db: &Connection, path: &Path, project: Option<&Path>) -> rusqlite::Result<Vec<Source>> {
    let query = "SELECT id, parent_session_id, NULL, updated_at,
            (SELECT count(parts) FROM messages WHERE session_id = sessions.id)
        FROM sessions";
    let mut sessions = database::sessions(&SPEC, db, path, query, database::time_in_seconds)?;
    for session in &mut sessions {
        session.about.folder = project.map(Path::to_owned);
    }
    Ok(sessions)
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let columns = database::columns(db, "messages")?;
    let mut query = db.prepare(&format!(
        "SELECT role, parts, created_at,
                {} OR id IN (SELECT summary_message_id FROM sessions WHERE id = ?1)
         FROM messages WHERE session_id = ?1 ORDER BY created_at, rowid",
        database::or_null(&columns, "is_summary_message")
    ))?;
    let mut rows = query.query([out.about().id.clone()])?;
    while let Some(row) = rows.next()? {
        out.next_row(database::time_in_seconds(row, 2));
        let [role, parts] = [0, 1].map(|it| database::text(row, it).unwrap_or_default());
        let Some(parts) = Json::parse(&parts, &[]) else {
            out.damaged();
            continue;
        };
        let is_summary = database::count(row, 3) > 0;
        for part in parts.items() {
            let (kind, data) = (part.get("type").word(), part.get("data").open());
            match (&*kind, role.as_str()) {
                ("text", _) if is_summary => out.summary(&data.get("text").word()),
                _ if is_summary || data.get("hidden").is_true() => {}
                ("text", "user") => out.user(&data.get("text").word(), None),
                ("text", "assistant") => out.reply(&data.get("text").word(), false),
                ("tool_call", _) => out.call(
                    &data.get("id").word(),
                    &data.get("name").word(),
                    &data.get("input"),
                ),
                ("tool_result", _) => result(&data, out),
                ("finish", "assistant") => finish(&data, out),
                _ => {}
            }
        }
    }
    let title = database::title(db, "sessions", "title", &out.about().id);
    let is_placeholder = |title: &String| ["New Session", "Untitled Session"].contains(&&**title);
    if let Some(title) = title.filter(|title| !is_placeholder(title)) {
        out.set_title(&title, false);
    }
    Ok(())
}

fn result(data: &Json, out: &mut Out) {
    let (id, content) = (data.get("tool_call_id").word(), data.get("content").word());
    let output = content
        .rsplit_once("<cwd>")
        .map_or(&*content, |(output, _)| output)
        .trim_end();
    let last_line = output.lines().next_back().unwrap_or_default();
    let status = match (data.get("is_error").is_true(), out.tool_of(&id)) {
        (true, Some(Tool::Shell)) => Status::Rejected,
        (true, _) => Status::Failed,
        (_, Some(Tool::Shell)) if last_line.contains("aborted before completion") => {
            Status::Interrupted
        }
        (_, Some(Tool::Shell)) if output.contains("ackground shell") => Status::Unknown,
        // Only a command that has failed gets this line.
        (_, Some(Tool::Shell)) => {
            tools::number_after(last_line, "Exit code").map_or(Status::Ok, tools::exit_status)
        }
        _ => Status::Ok,
    };
    out.result(&id, status, || output.to_owned());
}

fn finish(data: &Json, out: &mut Out) {
    match &*data.get("reason").word() {
        "end_turn" => out.end_turn(Ending::Finished),
        "canceled" | "permission_denied" => out.end_turn(Ending::Interrupted),
        "error" => out.end_turn(Ending::Failed(data.get("message").text())),
        _ => {}
    }
}
