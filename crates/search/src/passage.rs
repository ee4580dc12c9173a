//! A passage, and which passages the events of a session give.

use std::collections::HashSet;

use ctx_step::{Action, Call, Event, Kind, Status};
use ctx_transcript::Detail;
use jiff::Timestamp;
use serde::Serialize;

/// Who or what a passage came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A person's message, or their answer to the agent's question.
    User,
    /// An agent's reply.
    Assistant,
    /// A command, an error line or, in an exact search, any tool's arguments and output.
    Tool,
    /// Text from a cron job or another session, or a compaction's summary.
    Other,
    /// A paragraph of a note or of a record in the store.
    Note,
}

impl Role {
    /// Every role, in the order of declaration.
    pub const ALL: [Self; 5] = [
        Self::User,
        Self::Assistant,
        Self::Tool,
        Self::Other,
        Self::Note,
    ];

    /// The lowercase word that stands for the role in flags and JSON.
    pub fn name(self) -> &'static str {
        ["user", "assistant", "tool", "other", "note"][self as usize]
    }
}

/// One message, command or paragraph. Its text has not passed the redaction gate yet.
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// Who or what wrote the text.
    pub role: Role,
    /// Where the passage starts in its source, counted from 1.
    pub line: usize,
    /// When it was written, if the source says.
    pub at: Option<Timestamp>,
    /// The words as the source holds them, secrets included.
    pub text: String,
}

/// The passages of a run of `events`.
pub(crate) fn of_events(mut events: Vec<Event>, detail: Detail) -> Vec<Passage> {
    if detail == Detail::Brief {
        let mut edited = HashSet::new();
        events.retain(|event| is_first_of_its_turn(event, &mut edited));
    }
    let all = events.into_iter().flat_map(|event| passages(event, detail));
    all.flatten().collect()
}

/// False for an edit of files that its turn has `edited` already, which would only repeat a hit.
fn is_first_of_its_turn(event: &Event, edited: &mut HashSet<Vec<String>>) -> bool {
    match &event.kind {
        Kind::User { .. } => edited.clear(),
        Kind::Call(call) if call.status() == Some(Status::Ok) => {
            if let Action::Edit(paths) = &call.action {
                return edited.insert(paths.clone());
            }
        }
        _ => {}
    }
    true
}

/// The subject that git reported to a commit command.
fn commit_reported(call: &Call) -> Option<&str> {
    let output = &call.outcome.as_ref()?.output;
    ctx_shell::committed(output)
        .last()
        .map(|commit| commit.subject)
}

/// A command line, the files that an edit changed, or a message that was sent.
fn what_was_done(call: &Call) -> String {
    match &call.action {
        Action::Shell(line) => match commit_reported(call) {
            Some(subject) if !line.contains(subject) => format!("{line}\n{subject}"),
            _ => line.clone(),
        },
        // What a chat agent sends may be for a private chat, so only a channel plugin's replies count.
        Action::Send { text, .. } if call.tool.starts_with("mcp__") => text.clone(),
        Action::Edit(_) if matches!(call.status(), Some(Status::Ok | Status::Unknown)) => {
            call.describe()
        }
        _ => String::new(),
    }
}

/// A brief read gives messages, commands, edited files and error lines; a full one, everything.
fn passages(event: Event, detail: Detail) -> [Option<Passage>; 2] {
    let passage = |role, text: String| {
        (!text.is_empty()).then_some(Passage {
            role,
            line: event.line,
            at: event.at,
            text,
        })
    };
    let only = |role, text| [passage(role, text), None];
    match event.kind {
        Kind::User { text, .. } | Kind::Choice(text) => only(Role::User, text),
        Kind::Assistant { text, .. } => only(Role::Assistant, text),
        Kind::Post { text, .. } => only(Role::Other, text),
        Kind::Compaction { summary } if detail == Detail::Full => only(Role::Other, summary),
        // Our own searches would find themselves.
        Kind::Call(call)
            if call.command().is_some_and(|command| {
                command.contains("ctx search") || command.contains("ctx recall")
            }) =>
        {
            [None, None]
        }
        Kind::Call(mut call) => {
            let (input, output) = match detail {
                Detail::Full if call.input.is_empty() => (
                    call.describe(),
                    call.outcome
                        .as_mut()
                        .map(|outcome| std::mem::take(&mut outcome.output)),
                ),
                Detail::Full => (
                    std::mem::take(&mut call.input),
                    call.outcome
                        .as_mut()
                        .map(|outcome| std::mem::take(&mut outcome.output)),
                ),
                Detail::Brief => (
                    what_was_done(&call),
                    (call.status() == Some(Status::Failed))
                        .then(|| call.error_line())
                        .flatten()
                        .map(str::to_owned),
                ),
            };
            let result = call.outcome.zip(output).and_then(|(outcome, text)| {
                Some(Passage {
                    line: outcome.line,
                    at: outcome.at,
                    ..passage(Role::Tool, text)?
                })
            });
            [passage(Role::Tool, input), result]
        }
        _ => [None, None],
    }
}
