//! What is searched: sessions, notes and chat exports, each as a series of passages.

use std::path::{Path, PathBuf};

use ctx_channel::Export;
use ctx_step::{Chat, Speaker};
use ctx_transcript::{Scope, Source};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::NoteFile;
use crate::fold::{self, Detail};
use crate::passage::{Passage, Role};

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
            Self::Session(source) => ctx_sessions::catalog::key(source),
            Self::Export { export, private } => format!(
                "{}\n{}{EXPORT_KEY}",
                export.path.display(),
                if *private { "private" } else { "open" }
            )
            .into(),
            Self::Note(note) => note.path.to_string_lossy(),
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

    /// Hands over its passages, a slice at a time. Returns what could not be read of it.
    pub(crate) fn scan(
        &self,
        detail: Detail,
        mut each: impl FnMut(Vec<Passage>),
    ) -> Result<Vec<String>, String> {
        match self {
            Self::Note(note) => {
                let passages = note.passages();
                each(passages.map_err(|error| format!("{}: {error}", note.path.display()))?);
                Ok(Vec::new())
            }
            Self::Export { export, private } => scan_export(export, *private, each),
            Self::Session(source) => {
                let folded = fold::fold(source, detail, 0, None, &mut each);
                let folded = folded.map_err(|error| error.to_string())?;
                each(folded.unsettled);
                Ok(skipped_lines(source, folded.damaged))
            }
        }
    }
}

/// The warning for the `damaged` lines of `source`, if there are any.
pub(crate) fn skipped_lines(source: &Source, damaged: usize) -> Vec<String> {
    if damaged == 0 {
        return Vec::new();
    }
    let path = source.path.display();
    let lines = ctx_text::count(damaged, "line");
    vec![format!(
        "{path}: skipped {lines} that cannot be read: damaged, or over 32 MiB"
    )]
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
            slice.push(Passage::new(role, message.line, Some(message.at), text));
            if bytes > SLICE {
                each(std::mem::take(&mut slice));
                bytes = 0;
            }
        },
    );
    each(slice);
    read.map_err(|error| error.to_string())
}

/// The sources that one search covers.
#[derive(Debug, Default)]
pub struct Corpus {
    /// Sessions that may be in `scope`, and notes that are.
    pub items: Vec<Item>,
    /// The project folders that a session must have worked in. With none, every session counts.
    pub scope: Scope,
    /// Only some sessions are listed, so a source that is missing from `items` may still exist.
    pub is_selection: bool,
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
