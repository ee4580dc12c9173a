//! One agent, as data and a decoder. This module is internal and offers no stable interface.
//!
//! Everything that differs between agents is a field of [`Spec`], so no other code asks which
//! agent it is dealing with.

use std::path::{Path, PathBuf};

use ctx_event::Agent;
use ctx_text::json::Json;
use rusqlite::Connection;

pub use crate::agents::SPECS;
use crate::decode::{self, Out, Resumable};
use crate::tools::Tool;
use crate::{Found, Homes, Scope, Source};

/// All that `ctx` knows of one agent.
#[derive(Debug)]
pub struct Spec {
    /// Its id and name.
    pub agent: Agent,
    /// The variables in which its shell names the current session.
    pub session_variables: &'static [&'static str],
    /// How to start it, if it is a program that people run in a terminal.
    pub launch: Option<Launch>,
    /// How it runs our hook, if it can.
    pub wiring: Option<Wiring>,
    /// Its sessions are chats, which count as private unless they are known to be a group's.
    pub serves_chats: bool,
    pub(crate) find: fn(&Homes, &Scope, &mut Found),
    pub(crate) format: Format,
    /// Its names for tools, beside those that all agents share.
    pub(crate) tools: &'static [(&'static str, Tool)],
}

/// The spec of the agent with this id.
pub fn named(id: &str) -> Option<&'static Spec> {
    SPECS.iter().copied().find(|spec| spec.agent.id == id)
}

/// An agent's command line.
#[derive(Debug)]
pub struct Launch {
    /// The name of its program.
    pub program: &'static str,
    /// The arguments before a session's id that resume that session.
    pub resume: &'static [&'static str],
    /// The arguments before a text that open an interactive session with it as the first prompt.
    pub prompt: &'static [&'static str],
}

/// Where an agent's hook is installed, and how the agent talks to it.
#[derive(Debug)]
pub struct Wiring {
    /// Its folder of settings and skills in a project, if it has one there.
    pub project_folder: Option<&'static str>,
    /// Its folder of settings and skills for the user.
    pub user_folder: fn(&Homes) -> PathBuf,
    /// The file in that folder that holds the hook.
    pub file: &'static str,
    /// The other files in its project folder from which it runs hooks. We never write them.
    pub other_project_files: &'static [&'static str],
    /// What the file that holds the hook is.
    pub mechanism: Mechanism,
    /// What the user must still do after an install for the project.
    pub after_project_install: &'static str,
    /// What the user must still do after an install for all projects.
    pub after_user_install: &'static str,
    /// How its hook events differ from the usual ones.
    pub dialect: Dialect,
    /// When it deletes old transcripts, if it does.
    pub retention: Option<Retention>,
}

/// How long an agent keeps its transcripts, and the setting that changes that.
#[derive(Debug)]
pub struct Retention {
    /// How many days it keeps them, unless the user has chosen otherwise.
    pub days: i64,
    /// The settings file, in the user's folder.
    pub file: &'static str,
    /// The key in that file.
    pub key: &'static str,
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
    /// The files of the skills.
    pub skills: Files,
}

/// The files of a folder, each as its name there and its text.
pub type Files = &'static [(&'static str, &'static str)];

/// The ways in which an agent can be made to run a hook.
#[derive(Debug)]
pub enum Mechanism {
    /// A JSON file with lists of commands by event.
    Settings {
        /// The events that we are called on.
        events: &'static [&'static str],
        /// The time-out, in the agent's own unit.
        timeout: u32,
    },
    /// A JavaScript file that the agent loads from its plugin folder.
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

/// What the hook policy must know of a host.
#[derive(Debug)]
pub struct Dialect {
    /// Text that a hook prints on a resume or a clear never reaches the model.
    pub drops_text_on_restart: bool,
    /// It reports a compaction before it writes that compaction to the transcript.
    pub announces_compaction_early: bool,
    /// Whether the environment is that of a run with nobody at the terminal.
    pub is_scripted: fn(&Homes) -> bool,
}

impl Dialect {
    /// The dialect of a host with no quirks, and of our own plugins.
    pub const USUAL: Self = Self {
        drops_text_on_restart: false,
        announces_compaction_early: true,
        is_scripted: |_| false,
    };
}

/// A file, and how many of its bytes belong to the session.
pub(crate) type Part = (PathBuf, u64);

/// Makes a decoder: a new one, or one that goes on from a saved state.
type MakeDecoder = fn(Option<&[u8]>) -> Option<Box<dyn Resumable>>;

/// How an agent's transcripts are read.
#[derive(Debug)]
pub(crate) struct Format {
    pub recognises: fn(&Json) -> bool,
    pub decoder: MakeDecoder,
    /// The keys that lead to what most records are read for; see [`Json::parse`].
    pub eager: &'static [&'static str],
    /// The raw bytes of a compaction hold one of these.
    pub compaction_marks: &'static [&'static str],
    /// Whether the records so far have told all that discovery needs.
    pub is_identified: fn(&Out) -> bool,
    /// Adds what the files beside a transcript know, when it was named by its path.
    pub complete: fn(&mut Source),
    /// Whether the file only stands in for a session that is kept in another file.
    pub is_stub: fn(&Source) -> bool,
    /// The file that this one continues. An error says why it is missing.
    pub earlier_part: fn(&Path) -> Result<Option<Part>, String>,
    pub database: Option<Database>,
}

/// How the sessions of an SQLite file are listed and read.
#[derive(Debug)]
pub(crate) struct Database {
    pub sessions: fn(&Connection, &Path) -> rusqlite::Result<Vec<Source>>,
    pub read: fn(&Connection, &mut Out) -> rusqlite::Result<()>,
}

impl Format {
    /// A format with nothing special, to fill in the fields that a module does not set.
    pub const PLAIN: Self = Self {
        recognises: |_| false,
        decoder: decode::resume::<()>,
        eager: &[],
        compaction_marks: &[],
        is_identified: |out| out.about().folder.is_some(),
        complete: |_| {},
        is_stub: |_| false,
        earlier_part: |_| Ok(None),
        database: None,
    };
}

impl Spec {
    /// Adds the sessions of the database at `path`, if there is one.
    pub(crate) fn find_rows(&self, path: &Path, found: &mut Found) {
        let Some(rows) = &self.format.database else {
            return;
        };
        if !path.is_file() {
            return;
        }
        match crate::database::open(path).and_then(|db| (rows.sessions)(&db, path)) {
            Ok(sessions) => found.sources.extend(sessions),
            Err(error) => {
                let cause = format!("cannot list its sessions: {error}");
                found.problems.push(crate::Error::new(path, cause));
            }
        }
    }
}
