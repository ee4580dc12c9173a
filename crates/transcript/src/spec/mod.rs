//! One agent, as data and a decoder.
//!
//! Everything that differs between agents is a field of [`Spec`], so no other code asks which
//! agent it is dealing with.

mod dialect;
mod format;
mod wiring;

use std::path::PathBuf;

use ctx_step::Agent;

pub use self::dialect::{Dialect, Shows, Starts};
pub(crate) use self::format::{Database, Document, Format, Part, SavedOutputs};
pub use self::wiring::{Assets, Files, Layout, Mechanism, Registry, Wiring};
pub use crate::agents::SPECS;
use crate::tools::Tool;
use crate::voice::Mark;
use crate::{Found, Homes, Scope, Source};

/// All that `ctx` knows of one agent.
#[derive(Debug)]
pub struct Spec {
    /// Its id and name.
    pub agent: Agent,
    /// Where it keeps its sessions and what moves them, in Markdown for the manual.
    pub place: &'static str,
    /// What its decoder was checked against.
    pub checked: Checked,
    /// The variables in which its shell names the current session.
    pub session_variables: &'static [&'static str],
    /// How to start it, if it is a program that people run in a terminal.
    pub launch: Option<Launch>,
    /// Where our hook is installed, if it can take context from one.
    pub wiring: Option<Wiring>,
    /// How it talks to a hook.
    pub dialect: Dialect,
    /// Other agents run the hooks in its settings too.
    pub lends_hooks: bool,
    /// Where it lists its MCP servers, if we can edit that list.
    pub registry: Option<Registry>,
    /// When it deletes old transcripts, if it does.
    pub retention: Option<Retention>,
    /// Its sessions are chats, which count as private unless they are known to be a group's.
    pub serves_chats: bool,
    /// Whether its resume command takes this session. An editor's may be unknown to it.
    pub(crate) can_resume: fn(&Homes, &Source) -> bool,
    pub(crate) find: fn(&Homes, &Scope, &mut Found),
    pub(crate) format: Format,
    /// Its names for tools, beside those that all agents share.
    pub(crate) tools: &'static [(&'static str, Tool)],
    /// How it marks the messages in the user's seat that no person typed.
    pub(crate) marks: &'static [Mark],
}

impl Spec {
    /// An agent with nothing special, to fill in the fields that a module does not set.
    pub(crate) const PLAIN: Self = Self {
        agent: Agent { id: "", name: "" },
        place: "",
        checked: Checked::Source,
        session_variables: &[],
        launch: None,
        wiring: None,
        dialect: Dialect::USUAL,
        lends_hooks: false,
        registry: None,
        retention: None,
        serves_chats: false,
        can_resume: |_, _| true,
        find: |_, _, _| {},
        format: Format::PLAIN,
        tools: &[],
        marks: &[],
    };

    /// The program and the arguments before a session's id that resume that session.
    pub fn resume_command(&self) -> Option<(&'static str, &'static [&'static str])> {
        let launch = self.launch.as_ref()?;
        Some((launch.program, launch.resume?))
    }

    /// The program and the arguments before a text that start a session with that prompt.
    pub fn prompt_command(&self) -> Option<(&'static str, &'static [&'static str])> {
        let launch = self.launch.as_ref()?;
        Some((launch.program, launch.prompt?))
    }
}

/// The spec of the agent with this id.
pub fn named(id: &str) -> Option<&'static Spec> {
    SPECS.iter().copied().find(|spec| spec.agent.id == id)
}

/// What a part of a spec was checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checked {
    /// The agent itself was run with it.
    Client,
    /// Files or payloads that the agent wrote.
    Files,
    /// Only the agent's source code or documentation.
    Source,
}

/// An agent's command line.
#[derive(Debug)]
pub struct Launch {
    /// The name of its program.
    pub program: &'static str,
    /// The arguments before a session's id that resume that session.
    pub resume: Option<&'static [&'static str]>,
    /// The arguments before a text that open an interactive session with it as the first prompt.
    pub prompt: Option<&'static [&'static str]>,
}

/// How long an agent keeps its transcripts, and the setting that changes that.
#[derive(Debug)]
pub struct Retention {
    /// How many days it keeps them, unless the user has chosen otherwise.
    pub days: i64,
    /// The user's settings file.
    pub file: fn(&Homes) -> PathBuf,
    /// The key in that file.
    pub key: &'static str,
}
