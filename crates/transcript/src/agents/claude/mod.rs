//! Claude Code, from 1.0 on: a tree of rows in `projects/<folder>/<session>.jsonl`.

mod beside;
mod driver;
mod jobs;
mod prompts;
mod results;
mod rows;
mod standing;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use ctx_step::Agent;
use ctx_text::Limit;
use ctx_text::json::Json;
use rayon::prelude::*;

use crate::discover::Folders;
use crate::spec::{
    Checked, Dialect, Format, Launch, Registry, Retention, SavedOutputs, Shows, Spec, Wiring,
};
use crate::tools::Tool;
use crate::{Found, Homes, Scope, decode, listing};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "claude",
        name: "Claude Code",
    },
    session_variables: &["CLAUDE_CODE_SESSION_ID"],
    launch: Some(Launch {
        program: "claude",
        resume: Some(&["--resume"]),
        prompt: Some(&[]),
    }),
    place: "`~/.claude/projects/` (`CLAUDE_CONFIG_DIR`)",
    checked: Checked::Client,
    wiring: Some(Wiring {
        project_folder: Some(".claude"),
        user_folder: Homes::claude,
        other_project_files: &["settings.local.json"],
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        shows: Some(Shows::SystemMessage),
        is_scripted: |homes| homes.variable("CLAUDE_CODE_ENTRYPOINT") == Some(driver::SCRIPTED),
        limit: Limit::Characters(10_000),
        own_variable: Some("CLAUDE_CODE_ENTRYPOINT"),
        ..Dialect::USUAL
    },
    lends_hooks: true,
    registry: Some(Registry {
        project_file: ".mcp.json",
        user_file: |homes| homes.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json"),
        key: "mcpServers",
        entry: Registry::usual_entry,
    }),
    retention: Some(Retention {
        days: 30,
        file: |homes| homes.claude().join("settings.json"),
        key: "cleanupPeriodDays",
    }),
    find,
    format: Format {
        recognises,
        decoder: decode::resume::<rows::Rows>,
        eager: &[&["message", "toolUseResult"], &["content"], &["*"]],
        compaction_marks: &["\"compact_boundary\""],
        look_beside: beside::follow_move,
        saved_outputs: Some(SavedOutputs {
            folder: beside::saved_outputs,
            is_preview: beside::is_preview,
            read: beside::saved_output,
        }),
        ..Format::PLAIN
    },
    tools: &[
        ("notebookedit", Tool::Edit),
        ("taskcreate", Tool::AddTodo),
        ("taskupdate", Tool::ChangeTodo),
        ("askuserquestion", Tool::Ask),
        ("exitplanmode", Tool::ProposePlan),
        ("tasklist", Tool::ListTodos),
        ("taskoutput", Tool::PollJob),
        ("bashoutput", Tool::PollJob),
        ("taskstop", Tool::StopJob),
        ("killshell", Tool::StopJob),
        ("killbash", Tool::StopJob),
        ("crondelete", Tool::StopJob),
        ("croncreate", Tool::Timer),
        ("schedulewakeup", Tool::Timer),
        ("monitor", Tool::Monitor),
        ("workflow", Tool::Workflow),
        ("sendmessage", Tool::WakeAgent),
        ("teamdelete", Tool::StopTeam),
    ],
    ..Spec::PLAIN
};

fn recognises(row: &Json) -> bool {
    let kind = row.get("type");
    let is_turn = (kind.is("user") || kind.is("assistant")) && row.get("message").exists();
    let has_own_keys = row
        .any(&["sessionId", "uuid", "leafUuid", "snapshot"])
        .exists();
    // Qwen Code has the same chain of rows, with other messages in it.
    let is_qwens = row.any(&["provenance", "systemPayload"]).exists()
        || row.get("message").get("parts").exists();
    (is_turn || (kind.exists() && has_own_keys)) && !is_qwens
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let projects = homes.claude().join("projects");
    if !found.look(&projects) {
        return;
    }

    let Folders {
        own: mut folders,
        near,
    } = scope.own_and_near_folders_in(&projects);
    if let Some(name) = homes.variable("CLAUDE_CODE_PROJECT_DIR_NAME")
        && !folders.iter().any(|folder| folder.ends_with(name))
    {
        folders.push(projects.join(name));
    }

    // A workflow's agents are in `<session>/subagents/workflows/<run>/`, beside its journal.
    let depth = if scope.subagents { 4 } else { 0 };
    let is_transcript = |name: &str| {
        let is_wanted = if name.starts_with("agent-") {
            scope.subagents
        } else {
            scope.may_name(name)
        };
        is_wanted && name.ends_with(".jsonl") && name != "journal.jsonl"
    };
    let list = |folder: &PathBuf| listing::below(folder, depth, &is_transcript);
    let listed: Vec<_> = if folders.len() > 2 {
        folders.par_iter().map(list).collect()
    } else {
        folders.iter().map(list).collect()
    };

    let mut own = Vec::new();
    for (folder, files) in folders.iter().zip(listed) {
        if files.is_empty() {
            found.check(folder);
        }
        own.extend(found.newest_of(files, found.enough));
    }
    found.add(&SPEC, own);
    for source in &mut found.sources {
        source.is_filed_in_scope = true;
    }
    for folder in near.iter().filter(|it| !folders.contains(it)) {
        let mut files = found.newest_of(list(folder), None);
        files.truncate(found.enough.unwrap_or(usize::MAX));
        found.add(&SPEC, files);
    }
}
