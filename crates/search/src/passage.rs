//! A passage, and which passages the steps of a session give.

use std::collections::{HashMap, HashSet};

use ctx_digest::{Judged, Tracker};
use ctx_step::Action;
use ctx_step::step::{Call, Lazy, Step, What};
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

/// How much of a session becomes passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Messages, commands, edited files and error lines.
    Brief,
    /// Every tool's arguments and output too.
    Full,
}

/// A call whose result may still come.
struct Waiting {
    action: Action,
    description: String,
    /// The place of its passage in the list, unless that has been handed over.
    place: Option<usize>,
}

/// Folds steps into passages.
pub(crate) struct Passages {
    detail: Detail,
    list: Vec<Passage>,
    tracker: Tracker,
    waiting: HashMap<String, Waiting>,
    /// The files that this turn has edited. Another edit of them would only repeat a hit.
    edited: HashSet<Vec<String>>,
}

impl Passages {
    pub(crate) fn new(detail: Detail) -> Self {
        Self {
            detail,
            list: Vec::new(),
            tracker: Tracker::default(),
            waiting: HashMap::new(),
            edited: HashSet::new(),
        }
    }

    /// Hands over the passages so far.
    pub(crate) fn take(&mut self) -> Vec<Passage> {
        for call in self.waiting.values_mut() {
            call.place = None;
        }
        self.list.retain(|passage| !passage.text.is_empty());
        std::mem::take(&mut self.list)
    }

    pub(crate) fn add(&mut self, step: Step) {
        let judged = match self.detail {
            Detail::Brief => self.tracker.follow(&step),
            Detail::Full => None,
        };
        let (role, text) = match step.what {
            What::Request { text, .. } => {
                self.edited.clear();
                (Role::User, text.to_owned())
            }
            What::Answer { question, answer } => (Role::User, format!("{question} → {answer}")),
            What::Reply { text, .. } => (Role::Assistant, text.to_owned()),
            What::Post { text, .. } | What::Plan { text, .. } => (Role::Other, text.to_owned()),
            What::Summary(text) if self.detail == Detail::Full => (Role::Other, text.to_owned()),
            What::Call(call) => (Role::Tool, self.call(&call)),
            What::Result { call, output, .. } | What::Ended { call, output } => {
                (Role::Tool, self.result(call, judged, output))
            }
            _ => return,
        };
        self.list.push(Passage {
            role,
            line: step.cite.line,
            at: step.at,
            text,
        });
    }

    fn call(&mut self, call: &Call) -> String {
        let is_restated = !call.id.is_empty() && self.waiting.contains_key(call.id);
        if is_restated {
            return String::new();
        }
        let waiting = Waiting {
            action: call.action.clone(),
            description: call.describe(),
            place: Some(self.list.len()),
        };
        self.waiting.insert(call.id.to_owned(), waiting);
        match (self.detail, call.action) {
            _ if is_our_search(call.action) => String::new(),
            (Detail::Full, _) => {
                let input = call.input.read();
                if input.is_empty() {
                    call.describe()
                } else {
                    input
                }
            }
            (_, Action::Shell(line)) => line.clone(),
            // What a chat agent sends may be for a private chat, so only a channel plugin's replies count.
            (_, Action::Send { text, .. }) if call.tool.starts_with("mcp__") => text.clone(),
            _ => String::new(),
        }
    }

    fn result(&mut self, id: &str, judged: Option<Judged>, output: Lazy) -> String {
        let call = self.waiting.remove(id);
        if call
            .as_ref()
            .is_some_and(|call| is_our_search(&call.action))
        {
            return String::new();
        }
        if self.detail == Detail::Full {
            return output.read();
        }
        let Some(judged) = judged else {
            return String::new();
        };
        if let Some(Waiting {
            action,
            description,
            place: Some(place),
        }) = call
        {
            let text = &mut self.list[place].text;
            match action {
                Action::Edit(paths)
                    if !judged.edited.is_empty() && self.edited.insert(paths.clone()) =>
                {
                    *text = description
                }
                Action::Shell(line) if line.contains("git commit") => add_subject(text, output),
                _ => {}
            }
        }
        judged.error.map(String::from).unwrap_or_default()
    }
}

/// Our own searches would find themselves.
fn is_our_search(action: &Action) -> bool {
    matches!(action, Action::Shell(line) if line.contains("ctx search") || line.contains("ctx recall"))
}

/// Adds the subject that git reported to a commit `command` that does not hold it.
fn add_subject(command: &mut String, output: Lazy) {
    let output = output.read();
    if let Some(commit) = ctx_shell::committed(&output).last()
        && !command.contains(commit.subject)
    {
        command.push('\n');
        command.push_str(commit.subject);
    }
}
