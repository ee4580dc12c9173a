//! OpenClaw and its forerunner Clawdbot, which both write the records of pi.
//!
//! Sessions are JSON Lines beside a `sessions.json` index, or rows in SQLite. The same database holds credentials and
//! the settings hold bot tokens: only the session tables and the workspace path are ever read.

mod cache;
mod envelope;
mod files;
mod keys;
mod posts;
pub(super) mod records;
mod rows;

use std::path::{Path, PathBuf};

pub use cache::{Cached, cached};
use ctx_step::Agent;
pub use envelope::{Envelope, open as open_envelope};
pub use keys::chat_of;
pub use posts::{Post, posts};

use crate::discover::entries;
use crate::spec::{Checked, Database, Format, Mechanism, Retention, Spec, Wiring};
use crate::tools::Tool;
use crate::{Found, Homes, Scope, document};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "openclaw",
        name: "OpenClaw",
    },
    place: "`~/.openclaw/`, `~/.clawdbot/` and their profiles (`OPENCLAW_STATE_DIR`, \
        `OPENCLAW_HOME`, `OPENCLAW_PROFILE`)",
    checked: Checked::Files,
    wiring: Some(Wiring {
        user_folder: main_state_folder,
        file: "ctx-plugin/index.js",
        mechanism: Mechanism::Gateway {
            settings: settings_path,
            package: |assets| assets.openclaw,
            // Only the releases that keep sessions in SQLite know the key.
            needs_access: |state| state.join("state/openclaw.sqlite").exists(),
        },
        after_project_install: AFTER_INSTALL,
        after_user_install: AFTER_INSTALL,
        checked: Checked::Files,
        ..Wiring::USUAL
    }),
    retention: Some(Retention {
        days: 30,
        file: |homes| settings_path(homes, &main_state_folder(homes)),
        key: "pruneAfter",
    }),
    serves_chats: true,
    find,
    format: Format {
        // An archive names its channel only in the envelope of a message.
        is_identified: |out| {
            let about = out.about();
            about.folder.is_some() && (about.chat.is_some() || out.memory.told >= 8)
        },
        complete: files::complete,
        database: Some(Database {
            sessions: |_, db, path| rows::sessions(db, path),
            read: rows::read,
        }),
        ..records::FORMAT
    },
    tools: &[
        ("sessionsspawn", Tool::Delegate),
        ("message", Tool::Send),
        ("sessionssend", Tool::Send),
    ],
    ..Spec::PLAIN
};

const AFTER_INSTALL: &str = "Restart the gateway. After an upgrade of OpenClaw, install again: \
    newer releases need one more permission.";

/// The first state folder that exists, else where a new one would be.
fn main_state_folder(homes: &Homes) -> PathBuf {
    let existing = state_folders(homes).into_iter().next();
    existing.unwrap_or_else(|| homes.folder("OPENCLAW_HOME", "").join(".openclaw"))
}

/// The state folders that exist: the one that a variable names, else the default one and those of profiles.
pub(crate) fn state_folders(homes: &Homes) -> Vec<PathBuf> {
    if let Some(folder) = homes
        .variable("OPENCLAW_STATE_DIR")
        .or(homes.variable("CLAWDBOT_STATE_DIR"))
    {
        return vec![homes.expand(folder)];
    }
    let profile = homes
        .variable("OPENCLAW_PROFILE")
        .or(homes.variable("CLAWDBOT_PROFILE"))
        .filter(|profile| *profile != "default");
    let is_state = |name: &str| {
        let rest = name
            .strip_prefix(".openclaw")
            .or_else(|| name.strip_prefix(".clawdbot"));
        rest.is_some_and(|rest| {
            profile.map_or(rest.is_empty() || rest.starts_with('-'), |profile| {
                rest.strip_prefix('-') == Some(profile)
            })
        })
    };
    let found = entries(&homes.folder("OPENCLAW_HOME", ""))
        .filter(|(name, path)| is_state(name) && path.is_dir());
    let mut folders: Vec<_> = found.map(|(_, path)| path).collect();
    folders.sort_by_key(|folder| {
        (
            !folder.to_string_lossy().contains(".openclaw"),
            folder.clone(),
        )
    });
    // An upgrade leaves the old name as a link to the new folder.
    let mut seen = std::collections::HashSet::new();
    folders.retain(|folder| seen.insert(ctx_files::path::real(folder).ok()));
    folders
}

/// The agents' workspaces that exist, the main one first.
pub fn workspaces(homes: &Homes) -> Vec<PathBuf> {
    let mut all: Vec<_> = homes
        .variable("OPENCLAW_WORKSPACE_DIR")
        .map(|folder| homes.expand(folder))
        .into_iter()
        .collect();
    for state in state_folders(homes) {
        let name = state
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let profile = name.find('-').map_or("", |dash| &name[dash..]);
        all.extend(configured_workspace(homes, &state));
        all.extend([
            state.join("workspace"),
            state
                .with_file_name(".openclaw")
                .join(format!("workspace{profile}")),
            state.with_file_name(format!("clawd{profile}")),
        ]);
    }
    let mut seen = std::collections::HashSet::new();
    all.retain(|folder| folder.is_dir() && seen.insert(folder.clone()));
    all
}

/// The path of the settings of a state folder.
pub(crate) fn settings_path(homes: &Homes, state: &Path) -> PathBuf {
    let old = state.join("clawdbot.json");
    let own = Some(state.join("openclaw.json"))
        .filter(|new| new.exists() || !old.exists())
        .unwrap_or(old);
    homes
        .variable("OPENCLAW_CONFIG_PATH")
        .map_or(own, |path| homes.expand(path))
}

fn configured_workspace(homes: &Homes, state: &Path) -> Option<PathBuf> {
    let settings = document::settings(&settings_path(homes, state));
    let agents = [&settings["agents"]["defaults"], &settings["agent"]];
    let folder = agents
        .iter()
        .find_map(|agent| agent["workspace"].as_str())?;
    Some(homes.expand(folder))
}

/// The folders to which the settings move agents' databases.
fn moved_agent_folders(homes: &Homes, state: &Path) -> Vec<PathBuf> {
    let settings = document::settings(&settings_path(homes, state));
    let named = settings["agents"]["entries"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values());
    let listed = settings["agents"]["list"].as_array().into_iter().flatten();
    let folders = named
        .chain(listed)
        .filter_map(|agent| agent["agentDir"].as_str());
    let folders = folders.chain(homes.variable("OPENCLAW_AGENT_DIR"));
    folders
        .map(|folder| state.join(homes.expand(folder)))
        .collect()
}

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    for state in state_folders(homes) {
        let mut folders = moved_agent_folders(homes, &state);
        for (_, agent) in entries(&state.join("agents")) {
            found.look(&agent);
            files::find(&agent, found);
            folders.push(agent.join("agent"));
        }
        folders.sort();
        folders.dedup();
        for folder in folders {
            found.add_rows(&SPEC, &folder.join("openclaw-agent.sqlite"));
        }
    }
}

/// Lists the sessions of the chat agents alone.
pub fn sessions(homes: &Homes) -> Found {
    let mut found = Found::default();
    find(homes, &Scope::default(), &mut found);
    found
        .sources
        .sort_by_key(|source| std::cmp::Reverse(source.modified));
    found
}
