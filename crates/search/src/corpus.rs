//! What is searched: sessions, notes and chat exports, each as a series of passages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctx_channel::Export;
use ctx_event::{Action, Call, Chat, Event, Kind, Speaker, Status};
use ctx_transcript::{Detail, Position, Scope, Source};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::NoteFile;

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

/// One source that a search reads.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every item is a session")]
pub enum Item {
    /// An agent's transcript, in a file or a database.
    Session(Source),
    /// A Markdown note or record.
    Note(NoteFile),
    /// The private chats of an export, or the others.
    Export {
        /// The file, folder or archive that holds the chats.
        export: Export,
        /// Whether this item stands for the private chats rather than the open ones.
        private: bool,
    },
}

/// Ends the key of an export.
pub(crate) const EXPORT_KEY: &str = " chats of an export";

/// What a hit's reader, and the filters, need to know of the item that it is in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Label {
    pub agent: Option<String>,
    pub session: Option<String>,
    /// The session that this one was forked from, however indirectly, or else its own id.
    pub family: Option<String>,
    pub folder: Option<PathBuf>,
    pub channel: Option<String>,
    pub private: bool,
}

impl Item {
    /// Where the source is on disk. Sessions in one database share a path.
    pub fn path(&self) -> &Path {
        match self {
            Self::Session(source) => &source.path,
            Self::Note(note) => &note.path,
            Self::Export { export, .. } => &export.path,
        }
    }

    pub(crate) fn modified(&self) -> Timestamp {
        match self {
            Self::Session(source) => source.modified,
            Self::Note(note) => note.modified,
            Self::Export { export, .. } => export.modified,
        }
    }

    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Session(source) => source.size,
            Self::Note(note) => note.size,
            Self::Export { export, .. } => export.size,
        }
    }

    /// Tells it from every other item.
    pub(crate) fn key(&self) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Session(source) if source.in_database() => {
                format!("{}\n{}", source.path.display(), source.about.id).into()
            }
            Self::Export { export, private } => format!(
                "{}\n{}{EXPORT_KEY}",
                export.path.display(),
                if *private { "private" } else { "open" }
            )
            .into(),
            _ => self
                .path()
                .to_str()
                .map_or_else(|| self.path().to_string_lossy(), Into::into),
        }
    }

    /// Reads the head of a transcript, to know whose it is.
    pub(crate) fn identified(&self) -> Result<(Self, Label), String> {
        match self {
            Self::Note(note) => Ok((
                self.clone(),
                Label {
                    private: note.private,
                    ..Label::default()
                },
            )),
            Self::Export { export, private } => {
                let channel = Some(
                    export
                        .format()
                        .map_err(|error| error.to_string())?
                        .name()
                        .to_owned(),
                );
                Ok((
                    self.clone(),
                    Label {
                        channel,
                        private: *private,
                        ..Label::default()
                    },
                ))
            }
            Self::Session(source) => {
                let source = source
                    .clone()
                    .identified()
                    .map_err(|error| error.to_string())?;
                let label = Label {
                    agent: Some(source.agent().id.to_owned()),
                    session: Some(ctx_text::brief(&source.about.id, 200)),
                    family: Some(
                        source
                            .forked_from()
                            .unwrap_or_else(|| source.about.id.clone()),
                    ),
                    folder: source.about.folder.clone(),
                    channel: source
                        .about
                        .chat
                        .as_ref()
                        .map(|chat| ctx_text::brief(&chat.label(), 200)),
                    private: source.may_be_private(),
                };
                Ok((Self::Session(source), label))
            }
        }
    }

    /// The chat that a passage of an export names.
    pub(crate) fn chat_of<'a>(&self, passage: &'a str) -> Option<&'a str> {
        passage
            .split_once("] ")
            .filter(|_| matches!(self, Self::Export { .. }))
            .map(|(chat, _)| chat)
    }

    /// Hands over the passages from `start` on, a slice at a time.
    pub(crate) fn scan(
        &self,
        start: Position,
        detail: Detail,
        mut each: impl FnMut(Vec<Passage>),
    ) -> Result<Scanned, String> {
        match self {
            Self::Note(note) => {
                each(
                    note.passages()
                        .map_err(|error| format!("{}: {error}", note.path.display()))?,
                );
                Ok(Scanned::default())
            }
            Self::Export { export, private } => Ok(Scanned {
                faults: scan_export(export, *private, each)?,
                ..Scanned::default()
            }),
            Self::Session(source) => {
                let mut damaged = 0;
                let end = source.scan(start, detail, |part| {
                    damaged += part.coverage.damaged;
                    let mut edited = HashSet::new();
                    let is_new = |event: &Event| is_first_of_its_turn(event, &mut edited);
                    let mut events = part.events;
                    if detail == Detail::Brief {
                        events.retain(is_new);
                    }
                    let events = events.into_iter();
                    let passages = events.flat_map(|event| passages(event, detail));
                    each(passages.flatten().collect());
                });
                let (path, lines) = (source.path.display(), ctx_text::count(damaged, "line"));
                let skipped =
                    format!("{path}: skipped {lines} that cannot be read: damaged, or over 32 MiB");
                Ok(Scanned {
                    end: end.map_err(|error| error.to_string())?,
                    faults: Vec::from_iter((damaged > 0).then_some(skipped)),
                })
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Scanned {
    /// Where to go on from once more is written.
    pub end: Position,
    /// What could not be read of it.
    pub faults: Vec<String>,
}

/// A passage names its chat and author, since one export holds many.
fn scan_export(
    export: &Export,
    private: bool,
    mut each: impl FnMut(Vec<Passage>),
) -> Result<Vec<String>, String> {
    const SLICE: usize = 1 << 20;
    let (mut slice, mut bytes) = (Vec::new(), 0);
    let read = export.scan(
        &mut |chat: &Chat| chat.is_private() == private,
        &mut |chat, message| {
            let role = match message.speaker {
                Speaker::Person => Role::User,
                Speaker::Agent => Role::Assistant,
                Speaker::Integration => Role::Other,
            };
            let text = format!(
                "[{}] {}: {}",
                chat.name.as_deref().unwrap_or("chat"),
                message.author,
                message.text
            );
            bytes += text.len();
            slice.push(Passage {
                role,
                line: message.line,
                at: Some(message.at),
                text,
            });
            if bytes > SLICE {
                each(std::mem::take(&mut slice));
                bytes = 0;
            }
        },
    );
    each(slice);
    read.map_err(|error| error.to_string())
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

/// The sources that one search covers.
#[derive(Debug, Default)]
pub struct Corpus {
    /// Sessions that may be in `scope`, and notes that are.
    pub items: Vec<Item>,
    /// The project folders that a session must have worked in. With none, every session counts.
    pub scope: Scope,
}

/// Limits on which passages may be hits.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Leaves out passages written before this time. Undated ones stay.
    pub since: Option<Timestamp>,
    /// Keeps only the sessions of the agent with this id.
    pub agent: Option<String>,
    /// Keeps only the passages with this role.
    pub role: Option<Role>,
    /// Whether direct and private chats, and private notes, are searched too.
    pub allow_private: bool,
}

impl Corpus {
    /// Whether [`Filter::allow_private`] could change what a search finds.
    pub fn may_hold_private_chats(&self) -> bool {
        self.items.iter().any(|item| match item {
            Item::Session(source) => source.may_be_private(),
            Item::Note(note) => note.private,
            Item::Export { .. } => true,
        })
    }

    pub(crate) fn holds(&self, label: &Label) -> bool {
        label.agent.is_none()
            || self.scope.roots.is_empty()
            || label
                .folder
                .as_deref()
                .is_some_and(|folder| self.scope.root_of(folder).is_some())
    }
}

impl Filter {
    pub(crate) fn admits(&self, label: &Label) -> bool {
        (self.allow_private || !label.private)
            && (self.agent.is_none() || self.agent == label.agent)
    }

    pub(crate) fn admits_passage(&self, role: Role, at: Option<Timestamp>) -> bool {
        self.role.is_none_or(|wanted| wanted == role)
            && self.since.zip(at).is_none_or(|(since, at)| at >= since)
    }
}
