//! Factory Droid: `sessions/<folder>/<id>.jsonl`, with messages in Anthropic's blocks.

use std::path::PathBuf;

use ctx_step::{Agent, Ending, Status};
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::{self, Decoder, Out, blocks};
use crate::spec::{Checked, Format, Launch, Spec, Wiring};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, listing, tags};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "droid",
        name: "Factory Droid",
    },
    place: "`~/.factory/sessions/` (`FACTORY_HOME_OVERRIDE`)",
    checked: Checked::Files,
    launch: Some(Launch {
        program: "droid",
        resume: Some(&["--resume"]),
        prompt: Some(&[]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".factory"),
        user_folder,
        file: "hooks.json",
        is_bare: true,
        shadowed_file: Some("settings.json"),
        ..Wiring::USUAL
    }),
    find,
    format: Format {
        recognises: |row| row.get("type").is("session_start") || row.get("type").is("message"),
        decoder: decode::resume::<Rows>,
        eager: &[&["message"], &["content"], &["*"]],
        compaction_marks: &["\"compaction_state\""],
        ..Format::PLAIN
    },
    tools: &[("execute", Tool::Shell), ("create", Tool::Edit)],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("FACTORY_HOME_OVERRIDE", "").join(".factory")
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let sessions = user_folder(homes).join("sessions");
    if found.look(&sessions) {
        for project in scope.folders_in(&sessions) {
            let files = listing::below(&project, 0, &|name| name.ends_with(".jsonl"));
            found.add(&SPEC, files);
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Rows;

impl Decoder for Rows {
    fn record(&mut self, row: &Json, out: &mut Out) {
        out.set_time(&row.get("timestamp"));
        match &*row.get("type").word() {
            "session_start" => {
                out.check_version(&row.get("version"), &["1", "2"]);
                out.memory.about.parent = row.get("callingSessionId").string();
                out.set_folder(&row.get("cwd").word());
            }
            "message" => message(row, out),
            "todo_state" => {
                let state = row.get("todos").open();
                let inner = state.get("todos");
                out.todos(if inner.exists() { &inner } else { &state });
            }
            "compaction_state" => out.summary(&row.get("summaryText").word()),
            "agent_turn_outcome" => match &*row.get("reason").word() {
                "completed" => out.end_turn(Ending::Finished),
                "cancelled" => out.end_turn(Ending::Interrupted),
                _ => {}
            },
            _ => {}
        }
    }
}

fn is_interruption(text: &str) -> bool {
    let text = text.trim_start_matches("Error: ");
    let starts = [
        "Request cancelled by user",
        "Request interrupted by user",
        "Tool execution cancelled",
    ];
    starts.iter().any(|start| text.starts_with(start))
}

fn message(row: &Json, out: &mut Out) {
    let message = row.get("message");
    let content = message.get("content");
    if message.get("role").is("assistant") {
        return blocks::assistant(&content, out);
    }
    for block in blocks::of_type(&content, "tool_result") {
        result(&block, out);
    }
    if [row, &message]
        .iter()
        .any(|it| it.get("visibility").exists() && !it.get("visibility").is("both"))
    {
        return;
    }
    // The blocks after the user's own are attached files.
    let parts = content.parts().into_iter();
    let mut texts =
        parts.map(|it| tags::without_blocks(&it, &["system-reminder", "system-notification"]));
    match texts.find(|text| !text.is_empty()).unwrap_or_default() {
        text if is_interruption(&text) => out.end_turn(Ending::Interrupted),
        text => blocks::request(&content, &text, out),
    }
}

fn result(block: &Json, out: &mut Out) {
    let (id, output) = (block.get("tool_use_id").word(), block.get("content").text());
    let first_line = output.lines().next().unwrap_or_default();
    let code = tools::number_at_end(&output, "[Process exited with code")
        .or_else(|| tools::number_after(first_line, "Command failed (exit code:"));
    if is_interruption(&output) {
        out.result(&id, Status::Interrupted, String::new);
    } else if block.get("is_error").is_true() {
        out.result(&id, Status::Failed, || output.clone());
    } else {
        out.returned(&id, code, &output);
    }
}
