//! Copilot Chat in VS Code: `chatSessions/<id>.jsonl` in each window's storage, which is a log of
//! edits to one document, or in older releases that document.

mod edit_log;
mod requests;

use std::collections::HashMap;
use std::path::Path;

use ctx_step::Agent;
use jiff::SignedDuration;
use serde_json::json;

use super::copilot::events;
use crate::discover::folder_name;
use crate::editors::Window;
use crate::spec::{Checked, Dialect, Document, Format, Registry, Spec};
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, Source, editors, listing};

const EDITORS: &[&str] = &["Code", "Code - Insiders", "VSCodium"];
const CHATS: &str = "chatSessions";
const CHATS_WITH_NO_FOLDER: &str = "emptyWindowChatSessions";
/// While hooks are set, a second and poorer transcript is written below this folder.
const EXTENSION: &str = "GitHub.copilot-chat";
/// That one is read only if it is this much newer, as when the editor died in mid turn.
const LAG: SignedDuration = SignedDuration::from_mins(2);

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "copilot-chat",
        name: "Copilot Chat",
    },
    place: "VS Code's `User/workspaceStorage/`, and that of its remote server",
    checked: Checked::Files,
    marks: &[Mark::Command("/compact")],
    dialect: Dialect {
        omits_compactions: true,
        is_borrowing: |_, payload| {
            let transcript = payload["transcript_path"].as_str();
            transcript.is_some_and(|path| path.contains(EXTENSION))
        },
        ..Dialect::USUAL
    },
    registry: Some(Registry {
        project_file: ".vscode/mcp.json",
        user_file: |homes| editors::settings_folder(homes).join("Code/User/mcp.json"),
        key: "servers",
        entry: |program| json!({ "type": "stdio", "command": program, "args": ["mcp"] }),
    }),
    find,
    format: Format {
        recognises: events::is_event,
        is_identified: |_| true,
        complete,
        is_stub: |source| !is_chat(&source.path),
        document: Some(Document::of(is_chat, requests::read)),
        ..events::FORMAT
    },
    tools: &[
        ("runinterminal", Tool::Shell),
        ("replacestringinfile", Tool::Edit),
        ("multireplacestringinfile", Tool::Edit),
        ("inserteditintofile", Tool::Edit),
        ("editnotebookfile", Tool::Edit),
        ("managetodolist", Tool::Todos),
        ("runsubagent", Tool::Delegate),
    ],
    ..Spec::PLAIN
};

fn is_chat(path: &Path) -> bool {
    folder_name(path, 1).is_some_and(|name| name == CHATS || name == CHATS_WITH_NO_FOLDER)
}

fn complete(source: &mut Source) {
    let levels = if is_chat(&source.path) { 2 } else { 3 };
    if let Some(storage) = source.path.ancestors().nth(levels) {
        source.set_window(&Window::at(storage.to_owned()).folders);
    }
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    for user in editors::user_folders(homes, EDITORS) {
        found.look(&user.join("workspaceStorage"));
        for window in editors::windows(&user).filter(|it| it.folders.is_empty() || it.is_in(scope))
        {
            let storage = &window.storage;
            let mut sessions = sessions_in(&storage.join(CHATS));
            for (id, other) in sessions_in(&storage.join(EXTENSION).join("transcripts")) {
                let is_behind = |chat: &Source| other.modified.duration_since(chat.modified) > LAG;
                if sessions.get(&id).is_none_or(is_behind) {
                    sessions.insert(id, other);
                }
            }
            for mut source in sessions.into_values() {
                source.set_window(&window.folders);
                found.sources.push(source);
            }
        }
        if scope.roots.is_empty() {
            let folder = user.join("globalStorage").join(CHATS_WITH_NO_FOLDER);
            found.sources.extend(sessions_in(&folder).into_values());
        }
    }
}

/// The newest file of each session in `folder`, by its id.
fn sessions_in(folder: &Path) -> HashMap<String, Source> {
    let is_session = |name: &str| name.ends_with(".json") || name.ends_with(".jsonl");
    let oldest_first = listing::below(folder, 0, &is_session).into_iter().rev();
    let sources = oldest_first.map(|file| Source::file(&SPEC, file));
    sources.map(|it| (it.about.id.clone(), it)).collect()
}
