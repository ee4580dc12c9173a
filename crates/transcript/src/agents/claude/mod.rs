//! Claude Code, from 1.0 on: a tree of rows in `projects/<folder>/<session>.jsonl`.

mod prompts;
mod results;
mod rows;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use ctx_event::Agent;
use ctx_text::json::Json;
use rayon::prelude::*;

use crate::discover::entries;
use crate::spec::{Dialect, Format, Launch, Mechanism, Retention, Spec, Wiring};
use crate::tools::Tool;
use crate::{Found, Homes, Scope, Source, decode, listing};

const NEXT_START: &str = "It takes effect from the agent's next start.";
/// The entry point of `claude -p`. Editors that use the SDK have others, and a person at the keys.
const SCRIPTED: &str = "sdk-cli";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "claude",
        name: "Claude Code",
    },
    session_variables: &["CLAUDE_CODE_SESSION_ID"],
    launch: Some(Launch {
        program: "claude",
        resume: &["--resume"],
        prompt: &[],
    }),
    wiring: Some(Wiring {
        project_folder: Some(".claude"),
        user_folder: Homes::claude,
        file: "settings.json",
        other_project_files: &["settings.local.json"],
        mechanism: Mechanism::Settings {
            events: &["SessionStart", "UserPromptSubmit", "SessionEnd"],
            timeout: 10,
        },
        after_project_install: NEXT_START,
        after_user_install: NEXT_START,
        dialect: Dialect {
            is_scripted: |homes| homes.variable("CLAUDE_CODE_ENTRYPOINT") == Some(SCRIPTED),
            ..Dialect::USUAL
        },
        retention: Some(Retention {
            days: 30,
            file: "settings.json",
            key: "cleanupPeriodDays",
        }),
    }),
    serves_chats: false,
    find,
    format: Format {
        recognises,
        decoder: decode::resume::<rows::Rows>,
        eager: &["message", "content", "*"],
        compaction_marks: &["\"compact_boundary\""],
        ..Format::PLAIN
    },
    tools: &[
        ("notebookedit", Tool::Edit),
        ("taskcreate", Tool::AddTodo),
        ("taskupdate", Tool::ChangeTodo),
        ("askuserquestion", Tool::Ask),
        ("exitplanmode", Tool::ProposePlan),
        ("taskoutput", Tool::PollJob),
        ("bashoutput", Tool::PollJob),
        ("taskstop", Tool::StopJob),
        ("killshell", Tool::StopJob),
        ("killbash", Tool::StopJob),
    ],
};

fn recognises(row: &Json) -> bool {
    let kind = row.get("type");
    let is_turn = (kind.is("user") || kind.is("assistant")) && row.get("message").exists();
    let has_own_keys = row
        .any(&["sessionId", "uuid", "leafUuid", "snapshot"])
        .exists();
    is_turn || (kind.exists() && has_own_keys)
}

/// Claude Code cuts longer folder names and adds a hash.
const MAX_FOLDER_NAME: usize = 200;

/// It replaces UTF-16 units, so a character beyond them gives two dashes.
fn folder_name(project: &Path) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    };
    let path = project.to_string_lossy();
    path.encode_utf16()
        .map(spell)
        .take(MAX_FOLDER_NAME)
        .collect()
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let projects = homes.claude().join("projects");
    if !found.look(&projects) {
        return;
    }

    // A session started in a subfolder has a longer name.
    let starts: Vec<_> = scope.roots.iter().map(|root| folder_name(root)).collect();
    let is_wanted = |name: &str| {
        starts.is_empty()
            || starts.iter().any(|start| name.starts_with(start))
            || homes.variable("CLAUDE_CODE_PROJECT_DIR_NAME") == Some(name)
    };
    let folders: Vec<PathBuf> = entries(&projects)
        .filter(|(name, _)| is_wanted(name))
        .map(|(_, folder)| folder)
        .collect();

    let depth = if scope.subagents { 2 } else { 0 };
    let is_transcript =
        |name: &str| name.ends_with(".jsonl") && (scope.subagents || !name.starts_with("agent-"));
    let list = |folder: &PathBuf| listing::below(folder, depth, &is_transcript);
    let listed: Vec<_> = if folders.len() > 2 {
        folders.par_iter().map(list).collect()
    } else {
        folders.iter().map(list).collect()
    };

    let enough = found.enough.unwrap_or(usize::MAX);
    found
        .sources
        .reserve(listed.iter().map(|files| files.len().min(enough)).sum());
    for (folder, files) in folders.iter().zip(listed) {
        if files.is_empty() {
            found.check(folder);
        }
        for file in files.into_iter().take(enough) {
            let mut source = Source::file(&SPEC, file);
            source.is_filed_in_scope = true;
            found.sources.push(source);
        }
    }
}
