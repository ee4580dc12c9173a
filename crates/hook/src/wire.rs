//! What hosts send to a hook, and what they accept back. Our own plugins speak the same format.

use std::path::PathBuf;

use ctx_readback::Told;
use ctx_transcript::Homes;
use ctx_transcript::spec::{Dialect, SPECS, Shows, Spec};
use serde::Deserialize;
use serde_json::{Value, json};

/// A reply stays this far below its host's limit, since some hosts add words of their own.
const MARGIN: usize = 100;

/// What a host sends with an event. Fields that we do not use are ignored.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Payload {
    /// The host's id for the session.
    #[serde(alias = "conversation_id")]
    pub session_id: Option<String>,
    /// The session's transcript, which may not exist yet.
    pub transcript_path: Option<PathBuf>,
    /// The folder that the agent works in.
    pub cwd: Option<PathBuf>,
    /// The host's name for the event.
    pub hook_event_name: String,
    source: Option<String>,
    prompt: Option<String>,
    /// Why the session ends.
    reason: Option<String>,
    /// Set in the events of a sub-agent.
    agent_id: Option<String>,
    /// OpenClaw's name for the chat.
    pub session_key: Option<String>,
    /// The platform's id for whoever wrote the prompt, in a chat.
    pub sender_id: Option<String>,
}

/// What an event means, whatever its host calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment<'a> {
    /// A new or cleared session.
    Start {
        /// The user cleared the session before it.
        cleared: bool,
    },
    /// An earlier session is opened again.
    Resume,
    /// The context is about to be compacted.
    Compacting,
    /// The context has been compacted.
    Compacted,
    /// The user has sent this prompt.
    Prompt(&'a str),
    /// A tool has returned.
    AfterTool,
    /// Any other event.
    Other,
}

/// `text`, cleaned, marked as ours and within the limit of a host with this `dialect`.
pub fn plain_reply(dialect: &Dialect, text: &str) -> String {
    let room = dialect.limit.most() - MARGIN - ctx_text::marker::OVERHEAD;
    ctx_text::marker::wrap(&dialect.limit.with(room).cut(&ctx_text::clean(text)))
}

impl Payload {
    /// Reads a host's JSON. The error says what is wrong with it.
    pub fn parse(json: &str) -> Result<Self, String> {
        Self::of_value(value_of(json)?)
    }

    /// Reads what is sent to the hook of `named`, and says which agent really sends it: some run
    /// the hook files of others.
    pub fn from_agent(
        json: &str,
        named: &'static Spec,
        homes: &Homes,
    ) -> Result<(Self, &'static Spec), String> {
        let mut value = value_of(json)?;
        let is_borrowing =
            |spec: &&Spec| named.lends_hooks && (spec.dialect.is_borrowing)(homes, &value);
        let sender = SPECS.iter().copied().find(is_borrowing).unwrap_or(named);
        if value.is_object() {
            (sender.dialect.translate)(&mut value);
            if let Some(id) = (sender.dialect.session)(homes, &value) {
                value["session_id"] = id.into();
            }
        }
        let mut payload = Self::of_value(value)?;
        if payload.transcript_path.is_none()
            && let Some(id) = payload
                .session_id
                .as_deref()
                .filter(|id| !id.contains(['/', '\\']))
        {
            payload.transcript_path = (sender.dialect.transcript)(homes, id);
        }
        Ok((payload, sender))
    }

    fn of_value(mut value: Value) -> Result<Self, String> {
        // Cursor sends both names of the id.
        if let Some(fields) = value.as_object_mut()
            && fields.contains_key("session_id")
        {
            fields.remove("conversation_id");
        }
        serde_json::from_value(value)
            .map_err(|error| format!("its input is not a hook's payload: {error}"))
    }

    /// What the event means.
    pub fn moment(&self) -> Moment<'_> {
        match (self.hook_event_name.as_str(), self.source.as_deref()) {
            ("SessionStart", Some("compact")) => Moment::Compacted,
            ("SessionStart", Some("resume" | "fork")) => Moment::Resume,
            ("SessionStart", source) => Moment::Start {
                cleared: source == Some("clear"),
            },
            ("UserPromptSubmit" | "BeforeAgent", _) => {
                Moment::Prompt(self.prompt.as_deref().unwrap_or_default())
            }
            ("PreCompact", _) => Moment::Compacting,
            ("PostToolUse" | "AfterTool", _) => Moment::AfterTool,
            _ => Moment::Other,
        }
    }

    /// Whether the event is a sub-agent's, although it may name the parent's session.
    pub(crate) fn is_from_subagent(&self) -> bool {
        self.agent_id.as_ref().is_some_and(|id| !id.is_empty())
    }

    /// Whether the prompt comes from a schedule or a loop, and not from a person. Claude Code's
    /// editor and desktop app send what a person types through the SDK.
    pub fn is_scheduled(&self) -> bool {
        let is_prompt = matches!(self.moment(), Moment::Prompt(_));
        is_prompt
            && self
                .source
                .as_deref()
                .is_some_and(|source| !matches!(source, "user" | "sdk"))
    }

    /// Whether the session ends.
    pub(crate) fn is_end(&self) -> bool {
        self.hook_event_name == "SessionEnd"
    }

    /// Whether it ends because its terminal goes on to another session.
    pub fn has_successor(&self) -> bool {
        matches!(self.reason.as_deref(), Some("clear" | "resume"))
    }

    /// The reply that puts `told` into the context of a host with this `dialect`.
    pub fn reply(&self, dialect: &Dialect, told: &Told) -> String {
        let mut reply = (dialect.reply)(&self.hook_event_name, &plain_reply(dialect, &told.text));
        match (dialect.shows, &told.notice) {
            (Some(Shows::SystemMessage), Some(notice)) => reply["systemMessage"] = json!(notice),
            (Some(Shows::Progress), Some(notice)) => {
                return format!(
                    "{}\n{reply}",
                    json!({ "type": "progress", "message": notice })
                );
            }
            _ => {}
        }
        reply.to_string()
    }
}

fn value_of(json: &str) -> Result<Value, String> {
    let json = ctx_text::json::without_lone_surrogates(json.trim_start_matches('\u{feff}'));
    serde_json::from_str(&json).map_err(|error| format!("its input is not JSON: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codex_and_qwen_are_known_when_they_run_the_plugins_hook() {
        let claude = SPECS.iter().find(|it| it.agent.id == "claude").unwrap();
        let homes = Homes::new("/h".into(), []);
        for (transcript, agent) in [
            (
                "/h/.codex/sessions/rollout-2026-03-04T09-00-00-a1.jsonl",
                "codex",
            ),
            ("/h/.qwen/projects/ferry/chats/a1.jsonl", "qwen"),
            ("/h/.claude/projects/ferry/a1.jsonl", "claude"),
        ] {
            let json = json!({ "hook_event_name": "SessionStart", "transcript_path": transcript });
            let (_, sender) = Payload::from_agent(&json.to_string(), claude, &homes).unwrap();
            assert_eq!(sender.agent.id, agent);
        }
    }
}
