//! Cursor: transcripts in `projects/<folder>/agent-transcripts/`, and the editor's own database.

mod editor;
mod transcript;

use std::path::{Path, PathBuf};

use ctx_step::{About, Agent};
use ctx_text::Limit;
use serde_json::{Value, json};

use crate::discover::{entries, folder_name};
use crate::spec::{
    Checked, Database, Dialect, Format, Launch, Layout, Mechanism, Registry, Spec, Wiring,
};
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, Source, decode, listing, spelling};

/// What the Build button sends, after the title of the plan.
const BUILD: &str = "Implement the plan as specified, it is attached for your reference.";
const TRANSCRIPTS: &str = "agent-transcripts";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "cursor",
        name: "Cursor",
    },
    place: "`~/.cursor/projects/` (`CURSOR_CONFIG_DIR`), and the editor's `state.vscdb`",
    checked: Checked::Files,
    marks: &[
        Mark::Notice("Briefly inform the user about the task result"),
        Mark::Notice("Perform any necessary follow-up actions"),
        Mark::Button(BUILD),
    ],
    launch: Some(Launch {
        program: "cursor-agent",
        resume: Some(&["--resume"]),
        prompt: Some(&[]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".cursor"),
        user_folder,
        file: "hooks.json",
        mechanism: Mechanism::Settings {
            events: &[
                "sessionStart",
                "beforeSubmitPrompt",
                "preCompact",
                "postToolUse",
            ],
            timeout: 10,
            layout: Layout::Flat {
                timeout_key: "timeout",
            },
        },
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        limit: Limit::Characters(10_000),
        omits_compactions: true,
        translate,
        reply: |event, text| match event {
            "UserPromptSubmit" => json!({ "continue": true, "additional_context": text }),
            _ => json!({ "additional_context": text }),
        },
        // An agent that is started in Cursor's terminal has the variable too, but not this field.
        is_borrowing: |homes, payload| {
            let is_cursors =
                homes.variable("CURSOR_VERSION").is_some() || payload["cursor_version"].is_string();
            is_cursors && payload["conversation_id"].is_string()
        },
        ..Dialect::USUAL
    },
    registry: Some(Registry {
        project_file: ".cursor/mcp.json",
        user_file: |homes| user_folder(homes).join("mcp.json"),
        key: "mcpServers",
        entry: Registry::usual_entry,
    }),
    can_resume: is_of_command_line,
    find,
    format: Format {
        recognises: |row| row.get("role").exists() && row.get("message").get("content").exists(),
        decoder: decode::resume::<transcript::Transcript>,
        is_identified: |_| true,
        look_beside,
        database: Some(Database {
            sessions: editor::all_sessions,
            read: editor::read,
        }),
        ..Format::PLAIN
    },
    tools: &[
        ("runterminalcmd", Tool::Shell),
        ("runterminalcommandv2", Tool::Shell),
        ("strreplace", Tool::Edit),
        ("searchreplace", Tool::Edit),
        ("editfilev2", Tool::Edit),
        ("delete", Tool::Edit),
        ("deletefile", Tool::Edit),
        ("readfilev2", Tool::Read),
        ("taskv2", Tool::Delegate),
        // A call may hold only the items that change, so the decoders keep the list.
        ("todowrite", Tool::Other),
    ],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("CURSOR_CONFIG_DIR", ".cursor")
}

fn translate(payload: &mut Value) {
    match payload["hook_event_name"].as_str() {
        Some("sessionStart") => payload["hook_event_name"] = "SessionStart".into(),
        Some("beforeSubmitPrompt") => payload["hook_event_name"] = "UserPromptSubmit".into(),
        Some("preCompact") => payload["hook_event_name"] = "PreCompact".into(),
        Some("postToolUse") => payload["hook_event_name"] = "PostToolUse".into(),
        _ => {}
    }
    if let Some(root) = payload["workspace_roots"][0].as_str() {
        payload["cwd"] = without_slash_before_drive(root).into();
    }
}

/// On Windows, Cursor may spell a folder as `/c:/shop`.
fn without_slash_before_drive(path: &str) -> &str {
    let rest = path.strip_prefix('/');
    rest.filter(|it| ctx_files::path::has_drive(it))
        .unwrap_or(path)
}

/// The command line keeps a store for each of its own chats, and cannot resume the editor's.
fn is_of_command_line(homes: &Homes, source: &Source) -> bool {
    let folders = [user_folder(homes), homes.config().join("cursor")];
    let mut projects = folders.iter().flat_map(|it| entries(&it.join("chats")));
    projects.any(|(_, project)| project.join(&source.about.id).is_dir())
}

/// No record names the project, so the name of its folder has to.
fn look_beside(path: &Path, about: &mut About) {
    if folder_name(path, 1).is_some_and(|name| name == "subagents") {
        about.parent = folder_name(path, 2);
    }
    if about.folder.is_none()
        && let Some(transcripts) = path.ancestors().find(|it| it.ends_with(TRANSCRIPTS))
        && let Some(name) = folder_name(transcripts, 1)
    {
        about.folder = spelling::undashed_from_top(&spelling::dashed(&name));
    }
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let before = found.sources.len();
    editor::find(homes, scope, found);
    let rows = before..found.sources.len();

    let projects = user_folder(homes).join("projects");
    if !found.look(&projects) {
        return;
    }
    let depth = if scope.subagents { 2 } else { 1 };
    for project in scope.folders_in(&projects) {
        let name = folder_name(&project, 0).map(|name| spelling::dashed(&name));
        let is_named = |root: &&PathBuf| {
            let mut variants = spelling::variants(root).into_iter();
            variants.any(|root| Some(spelling::dashed(&root)) == name)
        };
        let is_transcript = |name: &str| name.ends_with(".jsonl");
        for file in listing::below(&project.join(TRANSCRIPTS), depth, &is_transcript) {
            let mut source = Source::file(&SPEC, file);
            source.about.folder = scope.roots.iter().find(is_named).cloned();
            let is_same = |row: &&mut Source| row.about.id == source.about.id && row.size > 0;
            // The editor's own record has the results too, but may not name the project.
            match found.sources[rows.clone()].iter_mut().find(is_same) {
                Some(row) if row.about.folder.is_none() && row.window.is_none() => {
                    look_beside(&source.path, &mut source.about);
                    row.about.folder = source.about.folder;
                }
                Some(_) => {}
                None => found.sources.push(source),
            }
        }
    }
}
