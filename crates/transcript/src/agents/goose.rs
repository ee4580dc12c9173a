//! Goose: every session in `sessions.db`. A call is stored only together with its result.

use std::path::Path;

use ctx_step::{Agent, Status};
use ctx_text::json::Json;
use rusqlite::Connection;

use crate::decode::{Out, blocks};
use crate::spec::{Checked, Database, Format, Launch, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, Source, database};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "goose",
        name: "Goose",
    },
    place: "`~/.local/share/goose/sessions/sessions.db` (`XDG_DATA_HOME`, `GOOSE_PATH_ROOT`)",
    checked: Checked::Files,
    launch: Some(Launch {
        program: "goose",
        resume: Some(&["session", "--resume", "--session-id"]),
        prompt: None,
    }),
    find,
    format: Format {
        database: Some(Database { sessions, read }),
        ..Format::PLAIN
    },
    tools: &[("texteditor", Tool::Edit), ("delegate", Tool::Delegate)],
    ..Spec::PLAIN
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let folders = match homes.variable("GOOSE_PATH_ROOT") {
        Some(root) => vec![homes.expand(root).join("data")],
        None => vec![
            homes.data().join("goose"),
            homes.application_support().join("Block/goose"),
            homes
                .folder("APPDATA", "AppData/Roaming")
                .join("Block/goose/data"),
        ],
    };
    for folder in folders {
        found.add_rows(&SPEC, &folder.join("sessions/sessions.db"));
    }
}

fn sessions(spec: &'static Spec, db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let columns = database::columns(db, "sessions")?;
    let [kind, parent] =
        ["session_type", "parent_session_id"].map(|it| database::or_null(&columns, it));
    let query = format!(
        "SELECT id, CASE {kind} WHEN 'sub_agent' THEN coalesce({parent}, '?') END, working_dir,
                (SELECT max(created_timestamp) FROM messages WHERE session_id = sessions.id),
                (SELECT count(*) FROM messages WHERE session_id = sessions.id)
         FROM sessions"
    );
    database::sessions(spec, db, path, &query, database::time_in_seconds)
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let id = out.about().id.clone();
    let query = "SELECT session_type IN ('scheduled', 'hidden') FROM sessions WHERE id = ?1";
    out.memory.is_scripted = db
        .query_row(query, [&id], |row| row.get(0))
        .unwrap_or(false);

    let columns = database::columns(db, "messages")?;
    let mut query = db.prepare(&format!(
        "SELECT role, content_json, {}, created_timestamp FROM messages
         WHERE session_id = ?1 ORDER BY id",
        database::or_null(&columns, "metadata_json")
    ))?;
    let (mut rows, mut messages) = (query.query([&id])?, Messages::default());
    while let Some(row) = rows.next()? {
        out.next_row(database::time_in_seconds(row, 3));
        let [role, content, metadata] =
            [0, 1, 2].map(|it| database::text(row, it).unwrap_or_default());
        let metadata = Json::parse(&metadata, &[]).unwrap_or_default();
        match Json::parse(&content, &[]) {
            Some(content) => messages.add(role == "user", &content, &metadata, out),
            None => out.damaged(),
        }
    }
    let title = database::title(db, "sessions", "name", &id);
    let is_placeholder = |title: &String| ["CLI Session", "New Chat"].contains(&&**title);
    if let Some(title) = title.filter(|title| !is_placeholder(title)) {
        out.set_title(&title, false);
    }
    Ok(())
}

#[derive(Default)]
struct Messages {
    /// The last text that only the model saw, which the next row may show to be a summary.
    hidden: String,
    /// The last row was a slash command, to which the host and not the model replies.
    follows_command: bool,
}

impl Messages {
    fn add(&mut self, is_users: bool, content: &Json, metadata: &Json, out: &mut Out) {
        let is_hidden_from = |key: &str| matches!(metadata.get(key), Json::Raw("false"));
        let text = content.text();
        let follows_command = std::mem::take(&mut self.follows_command);
        if is_hidden_from("userVisible") {
            if is_users {
                self.hidden = text;
            } else if announces_summary(&text) {
                out.summary(&std::mem::take(&mut self.hidden));
            }
        } else if is_users {
            for response in blocks::of_type(content, "toolResponse") {
                result(&response, out);
            }
            self.follows_command = text.starts_with('/') && is_hidden_from("agentVisible");
            if !self.follows_command {
                out.user_or_image(&text, !blocks::of_type(content, "image").is_empty());
            }
        } else if !follows_command {
            let calls = blocks::of_type(content, "toolRequest");
            out.reply(&text, calls.is_empty());
            for request in calls {
                call(&request, out);
            }
        }
    }
}

fn announces_summary(text: &str) -> bool {
    let starts = [
        "Your context was compacted",
        "The previous message contains a summary",
    ];
    starts.iter().any(|start| text.starts_with(start))
}

fn call(request: &Json, out: &mut Out) {
    let call = request.get("toolCall").get("value").open();
    let (name, input) = (call.get("name").word(), call.get("arguments").open());
    // A tool is named after its extension, and the older editor also shows files.
    let name = match name
        .strip_prefix("developer__")
        .or(name.strip_prefix("todo__"))
    {
        Some("text_editor") if input.get("command").is("view") => "read",
        own => own.unwrap_or(&name),
    };
    out.call(&request.get("id").word(), name, &input);
}

fn result(response: &Json, out: &mut Out) {
    let (id, result) = (response.get("id").word(), response.get("toolResult").open());
    let value = result.get("value").open();
    let output = match value.get("content") {
        Json::Missing => value.text() + &result.get("error").text(),
        content => content.text(),
    };
    let code = value.get("structuredContent").get("exit_code").int();
    let has_failed = value.get("isError").is_true() || result.get("status").is("error");
    let status = match code {
        Some(code) => tools::exit_status(code),
        None if output.starts_with("The user has declined") => Status::Rejected,
        // A command that was stopped has no exit code.
        None if has_failed && out.tool_of(&id) == Some(Tool::Shell) => Status::Interrupted,
        None if has_failed => Status::Failed,
        None => return out.returned(&id, None, &output),
    };
    out.result(&id, status, || output.clone());
}
