//! How an agent talks to a hook. The usual way is Claude Code's.

use std::path::PathBuf;

use ctx_text::Limit;
use serde_json::{Value, json};

use crate::Homes;

/// What the hook must know of a host.
#[derive(Debug)]
pub struct Dialect {
    /// Rewrites its payload into the usual one.
    pub translate: fn(&mut Value),
    /// The reply that puts a text into the model's context, given the event's usual name.
    pub reply: fn(&str, &str) -> Value,
    /// The most of a reply that reaches the model whole.
    pub limit: Limit,
    /// For a host whose hooks others run too: a variable that it sets itself. Without that
    /// variable the caller may be a host that counts the limit in bytes.
    pub own_variable: Option<&'static str>,
    /// How it shows the person a line, if it can.
    pub shows: Option<Shows>,
    /// What becomes of a text that is given at the start of a session.
    pub starts: Starts,
    /// It reports a compaction before it writes that compaction to the transcript.
    pub announces_compaction_early: bool,
    /// The transcript that it names holds no compaction, so only `PreCompact` tells of one.
    pub omits_compactions: bool,
    /// The id of the session, if a translated payload has another in its place.
    pub session: fn(&Homes, &Value) -> Option<String>,
    /// Whether the environment is that of a run with nobody at the terminal.
    pub is_scripted: fn(&Homes) -> bool,
    /// The transcript of the session with this id, if the payload names none.
    pub transcript: fn(&Homes, &str) -> Option<PathBuf>,
    /// Whether it is this agent that sends a payload to the hook of another, whose file it runs.
    pub is_borrowing: fn(&Homes, &Value) -> bool,
}

/// How a hook has its host show the person a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    /// As the `systemMessage` of its reply.
    SystemMessage,
    /// As a line of progress before its reply.
    Progress,
}

/// What a host does with the text that a hook gives at the start of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    /// It reaches the model.
    Heard,
    /// It reaches the model, except after a resume or a clear.
    HeardIfNew,
    /// It never reaches the model.
    Dropped,
    /// We are not called then, so the first event that we see stands for the start.
    Unreported,
}

impl Dialect {
    /// The dialect of a host with no quirks, and of our own plugins.
    pub const USUAL: Self = Self {
        translate: |_| {},
        // Codex drops a reply that has any other key.
        reply: |event, text| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } }),
        // Codex drops the middle of a longer reply.
        limit: Limit::Bytes(10_000),
        own_variable: None,
        shows: None,
        starts: Starts::Heard,
        announces_compaction_early: true,
        omits_compactions: false,
        session: |_, _| None,
        is_scripted: |_| false,
        transcript: |_, _| None,
        is_borrowing: |_, _| false,
    };
}
