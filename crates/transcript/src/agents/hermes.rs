//! Hermes: every session in `state.db`. Only those of a terminal or an editor are read, since the
//! others are chats with other people.

use std::collections::HashSet;
use std::path::Path;

use ctx_step::{Agent, Status, What};
use ctx_text::json::Json;
use rusqlite::{Connection, Row};

use crate::decode::{Key, Out};
use crate::spec::{Database, Format, Launch, Spec};
use crate::todos::Merged;
use crate::tools::Tool;
use crate::{Found, Homes, Scope, Source, database};

const SUMMARY: &str = "[CONTEXT COMPACTION";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "hermes",
        name: "Hermes",
    },
    place: "`~/.hermes/state.db` (`HERMES_HOME`), without its chats on other platforms",
    session_variables: &["HERMES_SESSION_ID"],
    launch: Some(Launch {
        program: "hermes",
        resume: Some(&["--resume"]),
        prompt: None,
    }),
    find,
    format: Format {
        database: Some(Database { sessions, read }),
        ..Format::PLAIN
    },
    tools: &[
        ("terminal", Tool::Shell),
        ("clarify", Tool::Ask),
        ("delegatetask", Tool::Delegate),
    ],
    ..Spec::PLAIN
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    for folder in [
        homes.folder("HERMES_HOME", ".hermes"),
        homes.local_app_data().join("hermes"),
    ] {
        found.add_rows(&SPEC, &folder.join("state.db"));
    }
}

/// A compaction may end a session and go on in its child, which then stands for both.
fn sessions(spec: &'static Spec, db: &Connection, path: &Path) -> rusqlite::Result<Vec<Source>> {
    let query = "SELECT s.id,
            CASE WHEN p.end_reason IN ('compression', 'branched') THEN NULL ELSE p.id END,
            coalesce(s.cwd, p.cwd),
            (SELECT max(timestamp) FROM messages WHERE session_id = s.id),
            (SELECT count(*) FROM messages WHERE session_id = s.id)
        FROM sessions s LEFT JOIN sessions p ON p.id = s.parent_session_id
        WHERE coalesce(p.source, s.source) IN ('cli', 'tui', 'acp', 'desktop')
          AND NOT (s.end_reason IS 'compression'
                   AND EXISTS (SELECT 1 FROM sessions WHERE parent_session_id = s.id))";
    database::sessions(spec, db, path, query, database::time_in_seconds)
}

fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let columns = database::columns(db, "messages")?;
    let [active, compacted] = ["active", "compacted"].map(|it| database::or_null(&columns, it));
    // A row that is neither active nor compacted was rewound.
    let mut query = db.prepare(&format!(
        "WITH RECURSIVE chain(id) AS (
             SELECT ?1 UNION
             SELECT p.id FROM chain JOIN sessions s ON s.id = chain.id
             JOIN sessions p ON p.id = s.parent_session_id AND p.end_reason = 'compression')
         SELECT role, content, tool_calls, tool_call_id, timestamp,
                session_id || ({compacted} IS 1) FROM messages
         WHERE session_id IN chain AND ({active} IS NOT 0 OR {compacted} IS 1) ORDER BY id"
    ))?;
    let mut rows = query.query([out.about().id.clone()])?;
    let mut messages = Messages::default();
    while let Some(row) = rows.next()? {
        out.next_row(database::time_in_seconds(row, 4));
        messages.add(row, out);
    }
    Ok(())
}

#[derive(Default)]
struct Messages {
    first: Option<Key>,
    /// The session of the last row, and whether that row was compacted. A compaction changes one.
    part: Option<String>,
    seen: HashSet<u64>,
    /// A compaction writes the first and the last messages again, around its summary.
    is_replaying: bool,
    todos: Merged,
}

impl Messages {
    fn add(&mut self, row: &Row, out: &mut Out) {
        let cells = [0, 1, 2, 3].map(|it| database::text(row, it).unwrap_or_default());
        let key = Key::of(&cells);
        let [role, content, calls, id] = &cells;
        if content.starts_with(SUMMARY) {
            self.is_replaying = true;
            return out.summary(content);
        }
        let part = database::text(row, 5);
        let starts_part = std::mem::replace(&mut self.part, part.clone()) != part;
        self.is_replaying |= starts_part && self.first == Some(key);
        self.first.get_or_insert(key);
        self.is_replaying &= !self.seen.insert(key.number());
        match role.as_str() {
            _ if self.is_replaying => {}
            "user" if content.starts_with("[SYSTEM") || content.starts_with("[System") => {}
            "user" => out.user(content, None),
            "assistant" => {
                self.assistant(content, &Json::parse(calls, &[]).unwrap_or_default(), out);
            }
            "tool" => result(id, content, out),
            _ => {}
        }
    }

    fn assistant(&mut self, text: &str, calls: &Json, out: &mut Out) {
        let calls = calls.items();
        out.reply(text, calls.is_empty());
        for call in calls {
            let function = call.get("function").open();
            let (name, arguments) = (function.get("name").word(), function.get("arguments"));
            out.call(&call.get("id").word(), &name, &arguments);
            if name == "todo"
                && let Some(input) = Json::parse(&arguments.word(), &[])
                && input.get("todos").exists()
            {
                out.tell(What::Todos(&self.todos.apply(&input)));
            }
        }
    }
}

fn result(id: &str, content: &str, out: &mut Out) {
    let report = Json::parse(content, &[]).unwrap_or_default();
    let (code, error) = (report.get("exit_code").int(), report.get("error").string());
    // The code that a background command reports is only that of its start.
    if let Some(job) = report.get("session_id").string().filter(|_| code.is_some()) {
        out.background(id, &job, &job);
        return out.result(id, Status::Unknown, String::new);
    }
    match error {
        Some(error) if code.is_none() => out.result(id, Status::Failed, || error.clone()),
        _ => out.returned(
            id,
            code,
            report.get("output").str().as_deref().unwrap_or(content),
        ),
    }
    if out.tool_of(id) == Some(Tool::Ask) {
        out.answer(
            &report.get("question").word(),
            &report.get("user_response").text(),
        );
    }
}
