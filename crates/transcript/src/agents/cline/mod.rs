//! Cline: one document of messages for each session, or before version 3 a folder for each task.

mod messages;
pub(super) mod tasks;
mod xml;

use std::path::{Path, PathBuf};

use ctx_step::{About, Agent};
use ctx_text::json::Json;
use serde_json::{Value, json};

use crate::discover::{entries, folder_name};
use crate::spec::{Checked, Dialect, Document, Format, Launch, Mechanism, Spec, Starts, Wiring};
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, document, listing};

const MESSAGES: &str = ".messages.json";
/// On Windows, the editor extension runs only PowerShell scripts.
const HOOK: &str = if cfg!(windows) {
    "hooks/PostToolUse.ps1"
} else {
    "hooks/PostToolUse"
};
const SCRIPT: &str = if cfg!(windows) {
    include_str!("hook.ps1")
} else {
    include_str!("hook.sh")
};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "cline",
        name: "Cline",
    },
    place: "`~/.cline/data/` (`CLINE_DIR`, `CLINE_DATA_DIR`, `CLINE_SESSION_DATA_DIR`), and its \
        tasks in an editor",
    checked: Checked::Files,
    marks: &[
        Mark::Button("[TASK RESUMPTION] Please continue where you left off."),
        Mark::Button("The user approved switching to act mode."),
    ],
    launch: Some(Launch {
        program: "cline",
        resume: Some(&["--id"]),
        prompt: None,
    }),
    can_resume: |_, source| is_session(&source.path),
    // Only what a tool's hook says reaches the model.
    wiring: Some(Wiring {
        project_folder: Some(".clinerules"),
        user_folder,
        spare_project_folder: Some(".cline"),
        file: HOOK,
        // The editor extension reads no other folder of the user's.
        user_file: Some(|homes| {
            let name = HOOK.trim_start_matches("hooks/");
            homes.home().join("Documents/Cline/Hooks").join(name)
        }),
        mechanism: Mechanism::Plugin { source: |_| SCRIPT },
        checked: Checked::Files,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        translate,
        session: session_in_editor,
        reply: |_, text| json!({ "contextModification": text }),
        starts: Starts::Unreported,
        transcript: |homes, id| {
            Some(
                sessions_folder(homes)
                    .join(id)
                    .join(format!("{id}{MESSAGES}")),
            )
        },
        ..Dialect::USUAL
    },
    find,
    format: Format {
        id_in: tasks::id_in,
        look_beside,
        document: Some(Document {
            compaction: messages::compaction_number,
            ..Document::of(
                |path| is_session(path) || is_own_task(path),
                |source, out| {
                    if is_session(&source.path) {
                        messages::read(source, out)
                    } else {
                        tasks::read(source, out)
                    }
                },
            )
        }),
        ..Format::PLAIN
    },
    tools: &[("editor", Tool::Edit), ("spawnagent", Tool::Delegate)],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("CLINE_DIR", ".cline")
}

fn data_folder(homes: &Homes) -> PathBuf {
    let chosen = homes.variable("CLINE_DATA_DIR");
    chosen.map_or_else(|| user_folder(homes).join("data"), |it| homes.expand(it))
}

fn sessions_folder(homes: &Homes) -> PathBuf {
    let chosen = homes.variable("CLINE_SESSION_DATA_DIR");
    chosen.map_or_else(
        || data_folder(homes).join("sessions"),
        |it| homes.expand(it),
    )
}

fn is_session(path: &Path) -> bool {
    path.to_string_lossy().ends_with(MESSAGES)
}

/// Roo Code's tasks look the same, and have this file beside them.
fn is_own_task(path: &Path) -> bool {
    let is_roos = || path.with_file_name("history_item.json").exists();
    tasks::is_task(path) && !tasks::is_task_of(super::roo::EXTENSION, path) && !is_roos()
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let sessions = sessions_folder(homes);
    if found.look(&sessions) {
        if scope.subagents {
            let files = listing::below(&sessions, 1, &|name| name.ends_with(MESSAGES));
            found.add(&SPEC, files);
        } else {
            let own_file = |(id, folder): (String, PathBuf)| folder.join(id + MESSAGES);
            found.add_files(&SPEC, entries(&sessions).map(own_file));
        }
    }
    tasks::find_in(&SPEC, &data_folder(homes), found);
    tasks::find_in_editors(&SPEC, "saoudrizwan.claude-dev", homes, found);
}

fn look_beside(path: &Path, about: &mut About) {
    let Some(id) = folder_name(path, 1).filter(|_| is_session(path)) else {
        return tasks::look_beside(path, about);
    };
    let manifest = path.with_file_name(format!("{id}.json"));
    about.folder = document::peek(&manifest, |it| it.get("cwd").string().map(PathBuf::from));
    about.parent = Some(id).filter(|id| *id != about.id && manifest.exists());
}

/// Every agent has an `agent_id` here, and only a sub-agent has a parent.
fn translate(payload: &mut Value) {
    let session = &payload["sessionContext"]["rootSessionId"];
    *payload = json!({
        "hook_event_name": "PostToolUse",
        "session_id": if session.is_null() { &payload["taskId"] } else { session },
        "cwd": payload["workspaceRoots"][0],
        "agent_id": payload["parent_agent_id"],
    });
}

/// The editor extension sends only an id that no file holds. The session that has just used a tool
/// is the last one that it wrote for this folder.
fn session_in_editor(homes: &Homes, payload: &Value) -> Option<String> {
    if !payload["session_id"].as_str()?.starts_with("conv_") {
        return None;
    }
    let folder = payload["cwd"].as_str()?;
    let files = listing::below(&sessions_folder(homes), 1, &|name| name.ends_with(".json"));
    let mut ids = files.iter().filter_map(|it| folder_name(&it.path, 1));
    ids.find(|id| {
        let manifest = sessions_folder(homes).join(id).join(format!("{id}.json"));
        let is_it = |it: &Json| Some(it.get("cwd").word() == folder && !it.get("source").is("cli"));
        document::peek(&manifest, is_it) == Some(true)
    })
}
