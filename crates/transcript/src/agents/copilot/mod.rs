//! GitHub Copilot CLI: `session-state/<id>/events.jsonl`, with its todos in a database beside it.

pub(super) mod events;
mod plan;

use std::path::PathBuf;

use ctx_step::Agent;
use serde_json::{Value, json};

use crate::discover::{entries, folder_name};
use crate::spec::{Checked, Dialect, Format, Launch, Layout, Mechanism, Shows, Spec, Wiring};
use crate::tools::Tool;
use crate::{Found, Homes, Scope};

const EVENTS: &str = "events.jsonl";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "copilot",
        name: "Copilot CLI",
    },
    place: "`~/.copilot/session-state/` (`COPILOT_HOME`)",
    checked: Checked::Client,
    session_variables: &["COPILOT_AGENT_SESSION_ID"],
    launch: Some(Launch {
        program: "copilot",
        resume: Some(&["--resume"]),
        prompt: Some(&["--interactive"]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".github"),
        shares_project_folder: true,
        user_folder,
        file: "hooks/ctx.json",
        // VS Code runs this file too, and needs `PreCompact`. Nothing fires after a compaction.
        // With these spellings the payload names its event.
        mechanism: Mechanism::Settings {
            events: &[
                "SessionStart",
                "UserPromptSubmit",
                "PostToolUse",
                "PreCompact",
                "SessionEnd",
            ],
            timeout: 10,
            layout: Layout::Flat {
                timeout_key: "timeoutSec",
            },
        },
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        shows: Some(Shows::Progress),
        translate,
        reply: |_, text| json!({ "additionalContext": text }),
        transcript: |homes, id| Some(sessions_folder(homes).join(id).join(EVENTS)),
        // An agent that is started from Copilot's shell has the variable too, but names its transcript.
        is_borrowing: |homes, payload| {
            homes.variable("COPILOT_CLI").is_some()
                && payload["hook_event_name"].is_string()
                && payload["transcript_path"].is_null()
        },
        ..Dialect::USUAL
    },
    lends_hooks: true,
    find,
    format: Format {
        recognises: |row| events::is_event(row) && !events::is_from_editor(row),
        id_in: |path| folder_name(path, 1).filter(|_| path.ends_with(EVENTS)),
        ..events::FORMAT
    },
    tools: &[
        ("create", Tool::Edit),
        ("view", Tool::Read),
        ("exitplanmode", Tool::ProposePlan),
        ("askuser", Tool::Ask),
        ("readbash", Tool::PollJob),
        ("readpowershell", Tool::PollJob),
        ("readagent", Tool::PollJob),
        ("stopbash", Tool::StopJob),
        ("stoppowershell", Tool::StopJob),
    ],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("COPILOT_HOME", ".copilot")
}

fn sessions_folder(homes: &Homes) -> PathBuf {
    user_folder(homes).join("session-state")
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let sessions = sessions_folder(homes);
    if found.look(&sessions) {
        let folders = entries(&sessions);
        found.add_files(&SPEC, folders.map(|(_, folder)| folder.join(EVENTS)));
    }
}

/// The prompt hook also fires for the host's own notices.
fn translate(payload: &mut Value) {
    let prompt = payload["prompt"].as_str().unwrap_or_default();
    if prompt.starts_with(events::NOTICE) {
        payload["source"] = "notice".into();
    }
}
