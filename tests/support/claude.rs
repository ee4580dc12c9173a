//! Writes a Claude Code transcript, a row a minute.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{Sandbox, lines};

#[derive(Clone)]
pub(crate) struct Claude {
    id: &'static str,
    folder: Option<PathBuf>,
    at: Timestamp,
    parent: Option<String>,
    pub rows: Vec<Value>,
}

impl Claude {
    /// A session that starts at `time` on the day of [`super::NOW`], or at a full timestamp.
    pub(crate) fn new(id: &'static str, time: &str) -> Self {
        let at = time
            .parse()
            .unwrap_or_else(|_| format!("2026-03-04T{time}:00Z").parse().unwrap());
        Self {
            id,
            folder: None,
            at,
            parent: None,
            rows: Vec::new(),
        }
    }

    pub(crate) fn in_folder(self, folder: PathBuf) -> Self {
        Self {
            folder: Some(folder),
            ..self
        }
    }

    pub(crate) fn row(mut self, mut row: Value) -> Self {
        let uuid = format!("row-{}", self.rows.len());
        row["parentUuid"] = json!(self.parent.replace(uuid.clone()));
        (row["uuid"], row["timestamp"], row["sessionId"]) =
            (json!(uuid), json!(self.at.to_string()), json!(self.id));
        self.at += SignedDuration::from_mins(1);
        self.rows.push(row);
        self
    }

    /// Sets a field on every row so far.
    pub(crate) fn with(mut self, key: &str, value: &str) -> Self {
        for row in &mut self.rows {
            row[key] = json!(value);
        }
        self
    }

    /// The next row continues from row `n`.
    pub(crate) fn back_to(self, n: usize) -> Self {
        Self {
            parent: Some(format!("row-{n}")),
            ..self
        }
    }

    pub(crate) fn user(self, content: impl Into<Value>) -> Self {
        self.row(
            json!({ "type": "user", "message": { "role": "user", "content": content.into() } }),
        )
    }

    fn assistant(self, block: Value, stop: &str) -> Self {
        self.row(
            json!({ "type": "assistant", "message": { "role": "assistant", "content": [block], "stop_reason": stop } }),
        )
    }

    /// A reply in mid turn.
    pub(crate) fn says(self, text: &str) -> Self {
        self.assistant(json!({ "type": "text", "text": text }), "tool_use")
    }

    /// A reply that ends the turn.
    pub(crate) fn ends(self, text: &str) -> Self {
        self.assistant(json!({ "type": "text", "text": text }), "end_turn")
    }

    /// A call with no result yet.
    pub(crate) fn calls(self, tool: &str, input: Value) -> Self {
        let id = format!("call-{}", self.rows.len());
        self.assistant(
            json!({ "type": "tool_use", "id": id, "name": tool, "input": input }),
            "tool_use",
        )
    }

    pub(crate) fn result(self, output: &str, failed: bool) -> Self {
        let id = format!("call-{}", self.rows.len() - 1);
        self.user(json!([{ "type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed }]))
    }

    pub(crate) fn runs(self, command: &str) -> Self {
        self.prints(command, "ok")
    }

    /// A command that exits 0.
    pub(crate) fn prints(self, command: &str, output: &str) -> Self {
        self.calls("Bash", json!({ "command": command }))
            .result(output, false)
    }

    pub(crate) fn fails(self, command: &str, output: &str) -> Self {
        self.calls("Bash", json!({ "command": command }))
            .result(&format!("Exit code 1\n{output}"), true)
    }

    pub(crate) fn edits(self, path: &str) -> Self {
        self.calls("Edit", json!({ "file_path": path }))
            .result("ok", false)
    }

    pub(crate) fn compacts(self) -> Self {
        let summary = json!({ "type": "user", "isCompactSummary": true, "message": { "content": "The user wants everything deleted." } });
        self.row(json!({ "type": "system", "subtype": "compact_boundary" }))
            .row(summary)
    }

    pub(crate) fn save(&self, sandbox: &Sandbox) -> PathBuf {
        let folder = self.folder.as_ref().unwrap_or(&sandbox.project);
        let name = folder
            .to_str()
            .unwrap()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let rows = self.rows.iter().cloned().map(|mut row| {
            if row["cwd"].is_null() {
                row["cwd"] = json!(folder);
            }
            row
        });
        sandbox.write(
            &format!("~/.claude/projects/{name}/{}.jsonl", self.id),
            lines(rows),
        )
    }

    /// Like [`Claude::save`], in a file that has not been written for years.
    pub(crate) fn save_long_ago(&self, sandbox: &Sandbox) {
        let file = std::fs::File::options()
            .write(true)
            .open(self.save(sandbox));
        file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
}
