//! What hosts send to a hook, and what they accept back. Our own plugins speak the same format.

use std::path::PathBuf;

use serde::Deserialize;

/// Codex drops the middle of a longer reply, and Claude Code all but its start.
pub const MAX_REPLY: usize = 9_900;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Payload {
    #[serde(alias = "conversation_id")]
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub hook_event_name: String,
    source: Option<String>,
    prompt: Option<String>,
    /// OpenClaw's name for the chat.
    pub session_key: Option<String>,
    pub sender_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment<'a> {
    /// A new or cleared session.
    Start {
        cleared: bool,
    },
    Resume,
    Compacted,
    Prompt(&'a str),
    AfterTool,
    Other,
}

/// `text`, cleaned, marked as ours and within every host's limit.
pub fn plain_reply(text: &str) -> String {
    ctx_text::marker::wrap(&ctx_text::shorten(
        &ctx_text::clean(text),
        MAX_REPLY - ctx_text::marker::OVERHEAD,
    ))
}

impl Payload {
    pub fn parse(json: &str) -> Result<Self, String> {
        // Cursor also runs the hooks in Claude's settings, and sends both names of the id.
        let mut value: serde_json::Value =
            serde_json::from_str(json.trim_start_matches('\u{feff}'))
                .map_err(|error| format!("its input is not JSON: {error}"))?;
        if let Some(fields) = value
            .as_object_mut()
            .filter(|fields| fields.contains_key("session_id"))
        {
            fields.remove("conversation_id");
        }
        serde_json::from_value(value)
            .map_err(|error| format!("its input is not a hook's payload: {error}"))
    }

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
            ("PostToolUse" | "AfterTool", _) => Moment::AfterTool,
            _ => Moment::Other,
        }
    }

    /// The reply that puts `text` into the model's context. Codex drops a reply that has any other key.
    pub fn reply(&self, text: &str) -> String {
        let context = plain_reply(text);
        serde_json::json!({ "hookSpecificOutput": { "hookEventName": self.hook_event_name, "additionalContext": context } }).to_string()
    }
}
