//! Where an agent is told to run our hook and our MCP server.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Checked;
use crate::Homes;

/// Where an agent's hook is installed.
#[derive(Debug)]
pub struct Wiring {
    /// Its folder of settings and skills in a project, if it has one there.
    pub project_folder: Option<&'static str>,
    /// Other programs use that folder too, so it is no sign of this agent.
    pub shares_project_folder: bool,
    /// Its folder of settings and skills for the user.
    pub user_folder: fn(&Homes) -> PathBuf,
    /// The file in that folder that holds the hook.
    pub file: &'static str,
    /// That file is the map of events itself, with no `hooks` key round it.
    pub is_bare: bool,
    /// Where the hook is for the user, if that is not in their folder.
    pub user_file: Option<fn(&Homes) -> PathBuf>,
    /// The folder that serves in a project whose `project_folder` is a file.
    pub spare_project_folder: Option<&'static str>,
    /// A file whose hooks for an event it runs only as long as `file` lacks that event.
    pub shadowed_file: Option<&'static str>,
    /// The other files in its project folder from which it runs hooks. We never write them.
    pub other_project_files: &'static [&'static str],
    /// What the file that holds the hook is.
    pub mechanism: Mechanism,
    /// What the user must still do after an install for the project.
    pub after_project_install: &'static str,
    /// What the user must still do after an install for all projects.
    pub after_user_install: &'static str,
    /// What it was checked against.
    pub checked: Checked,
}

impl Wiring {
    const NEXT_START: &str = "It takes effect from the agent's next start.";

    /// The wiring that most agents share, to fill in the fields that a module does not set.
    pub(crate) const USUAL: Self = Self {
        project_folder: None,
        shares_project_folder: false,
        user_folder: |homes| homes.home().to_owned(),
        file: "settings.json",
        is_bare: false,
        user_file: None,
        spare_project_folder: None,
        shadowed_file: None,
        other_project_files: &[],
        mechanism: Mechanism::Settings {
            events: &["SessionStart", "UserPromptSubmit", "SessionEnd"],
            timeout: 10,
            layout: Layout::Grouped,
        },
        after_project_install: Self::NEXT_START,
        after_user_install: Self::NEXT_START,
        checked: Checked::Source,
    };
}

/// The ways in which an agent can be made to run a hook.
#[derive(Debug)]
pub enum Mechanism {
    /// A JSON file with lists of commands by event.
    Settings {
        /// The events that we are called on.
        events: &'static [&'static str],
        /// The time-out, in the agent's own unit.
        timeout: u32,
        /// How each list is laid out.
        layout: Layout,
    },
    /// A TOML file with a `[[hooks]]` table for each event.
    Tables {
        /// The events that we are called on.
        events: &'static [&'static str],
    },
    /// A file of code that the agent loads, or runs if it starts with `#!`.
    Plugin {
        /// The text of that file.
        source: fn(&Assets) -> &'static str,
    },
    /// A package that a service loads once its settings name it.
    Gateway {
        /// The path of those settings, given the state folder.
        settings: fn(&Homes, &Path) -> PathBuf,
        /// The files of the package.
        package: fn(&Assets) -> Files,
        /// Whether the release that owns this state folder wants leave to show us the conversation.
        needs_access: fn(&Path) -> bool,
    },
}

/// How the commands of one event are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In groups, each with a `hooks` list of its own.
    Grouped,
    /// One after another, in a file that has `"version": 1`.
    Flat {
        /// The key of a command's time-out.
        timeout_key: &'static str,
    },
}

/// An agent's list of MCP servers, in JSON or, if the file's name says so, in TOML.
#[derive(Debug)]
pub struct Registry {
    /// The file in a project, from its root.
    pub project_file: &'static str,
    /// The file for all of the user's projects.
    pub user_file: fn(&Homes) -> PathBuf,
    /// The key of the table that holds the servers by name.
    pub key: &'static str,
    /// The entry of our server, given the program to run.
    pub entry: fn(&str) -> Value,
}

impl Registry {
    /// The entry that most agents take.
    pub fn usual_entry(program: &str) -> Value {
        json!({ "command": program, "args": ["mcp"] })
    }
}

/// The files of `hooks/`, as the binary embeds them. A spec picks its plugin from these, or brings
/// a text of its own.
#[derive(Debug)]
pub struct Assets {
    /// Git's pre-commit hook.
    pub pre_commit: &'static str,
    /// The script for an agent that we have no installer for.
    pub session_start: &'static str,
    /// The hook for Bash.
    pub bash: &'static str,
    /// The hook for zsh.
    pub zsh: &'static str,
    /// The hook for fish.
    pub fish: &'static str,
    /// The plugin for opencode.
    pub opencode: &'static str,
    /// The files of the package for OpenClaw.
    pub openclaw: Files,
    /// The modules with which Claude Code and pi ask for their compaction.
    pub claude_compactor: Files,
    pub pi_compactor: Files,
    /// The files of the skills.
    pub skills: Files,
}

/// The files of a folder, each as its name there and its text.
pub type Files = &'static [(&'static str, &'static str)];
