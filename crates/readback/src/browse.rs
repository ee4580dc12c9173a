//! One session as a conversation, for `ctx session show`.

use std::path::PathBuf;

use ctx_step::{Agent, Conversation, Ending, Event, Kind, Status};
use ctx_text::{brief, clean, count};
use jiff::Timestamp;
use serde::Serialize;

use ctx_sessions::choice::{named_or_current, subagents};
use ctx_sessions::withhold::guard_private;
use ctx_sessions::{Context, Result};

/// The kinds of entry in a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// What a person, the agent or another source said.
    Message,
    /// A tool call.
    Call,
    /// A whole sub-agent, folded into one entry.
    Subagent,
    /// A compaction, reset or interruption.
    Marker,
}

/// One thing that is shown of a session.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// What it is.
    pub kind: EntryKind,
    /// For a sub-agent, its id.
    pub author: String,
    /// The message, the call, or the sub-agent's task.
    pub text: String,
    /// How a call or a sub-agent ended.
    pub detail: Option<String>,
    /// When it happened.
    pub at: Option<Timestamp>,
    /// Its line in the transcript.
    pub line: usize,
    /// The user went back to before it.
    pub rewound: bool,
}

/// A whole session, ready to be shown.
pub struct Transcript {
    /// The agent whose session it is.
    pub agent: Agent,
    /// The session's whole id.
    pub id: String,
    /// The file that holds it.
    pub path: PathBuf,
    /// The oldest first.
    pub entries: Vec<Entry>,
    /// What could not be read.
    pub gaps: Vec<String>,
}

impl Transcript {
    /// The session with this id or path, else the one that `ctx remember` picks.
    pub fn read(context: Context, name: Option<&str>) -> Result<Self> {
        let source = named_or_current(context, name)?;
        let mut conversation = source.read_whole()?;
        guard_private(&mut conversation, None, context.allow_private);

        let mut gaps: Vec<_> = conversation.coverage.cut.take().into_iter().collect();
        if conversation.coverage.damaged > 0 {
            gaps.push(format!(
                "{} skipped",
                count(conversation.coverage.damaged, "damaged line")
            ));
        }
        let mut transcript = Self {
            agent: source.agent(),
            id: source.about.id.clone(),
            path: source.path.clone(),
            entries: conversation.events.iter().filter_map(entry).collect(),
            gaps,
        };
        for child in subagents(context, &source, conversation.started()) {
            match child.read_whole() {
                Ok(child) => transcript.fold(&child),
                Err(error) => transcript.gaps.push(error.to_string()),
            }
        }
        Ok(transcript)
    }

    /// Puts a sub-agent's task and answer where it began.
    fn fold(&mut self, child: &Conversation) {
        let task = child
            .events
            .iter()
            .find_map(Event::text)
            .unwrap_or_default();
        // Older releases of Claude Code warm up sub-agents that never get a task.
        if task == "Warmup" {
            return;
        }
        let place = self
            .entries
            .iter()
            .rposition(|entry| entry.at <= child.started())
            .map_or(0, |before| before + 1);
        let line = place
            .checked_sub(1)
            .map_or(1, |before| self.entries[before].line);
        let detail = child
            .events
            .iter()
            .rev()
            .find_map(Event::reply)
            .map(|answer| format!("\"{}\"", brief(answer, 400)));
        let author = brief(ctx_step::short_id(&child.about.id), 60);
        self.entries.insert(
            place,
            Entry {
                kind: EntryKind::Subagent,
                author,
                text: brief(task, 200),
                detail,
                at: child.started(),
                line,
                rewound: false,
            },
        );
    }
}

fn entry(event: &Event) -> Option<Entry> {
    let marker = |text: &str| (EntryKind::Marker, brief(text, 200), None);
    let (kind, text, detail) = match &event.kind {
        Kind::User { text, .. } | Kind::Assistant { text, .. } | Kind::Post { text, .. } => {
            (EntryKind::Message, clean(text).into_owned(), None)
        }
        Kind::Call(call) if call.tool.is_empty() => return None,
        Kind::Call(call) => {
            let detail = match call.status() {
                Some(Status::Ok | Status::Unknown) => None,
                Some(Status::Failed) => {
                    Some(call.error_line().map_or("failed".to_owned(), |line| {
                        format!("failed: {}", brief(line, 200))
                    }))
                }
                Some(Status::Rejected) => Some("refused".to_owned()),
                Some(Status::Interrupted) => Some("interrupted".to_owned()),
                None => Some("no result".to_owned()),
            };
            (EntryKind::Call, brief(&call.describe(), 200), detail)
        }
        Kind::Choice(text) => marker(&format!("the user chose: {text}")),
        Kind::Compaction { .. } => marker("context compacted"),
        Kind::Reset => marker("context cleared"),
        Kind::TurnEnd(Ending::Interrupted) => marker("interrupted by the user"),
        Kind::TurnEnd(Ending::Failed(error)) => marker(&format!("stopped by an error: {error}")),
        Kind::TurnEnd(Ending::Finished) => return None,
    };
    Some(Entry {
        kind,
        author: event.author().to_owned(),
        text,
        detail,
        at: event.at,
        line: event.line,
        rewound: event.rewound,
    })
}
