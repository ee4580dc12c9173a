//! One session on disk, and whose it is.

use std::path::{Path, PathBuf};

use ctx_event::{About, Agent, Conversation};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::agents::{FORMATS, Format};
use crate::builder::{Builder, Detail};
use crate::lines::{self, Lines};
use crate::listing::Listed;
use crate::{Error, Result, database};

/// A file says whose and where it is within this many bytes.
const HEAD: u64 = 4 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub modified: Timestamp,
    /// Bytes of a file, or rows of a session in a database.
    pub size: u64,
    /// What its name or index tells; complete once it is identified.
    pub about: About,
    pub(crate) format: &'static Format,
    pub(crate) in_database: bool,
    identified: bool,
    recognised: bool,
}

impl Source {
    pub(crate) fn file(
        format: &'static Format,
        Listed {
            path,
            modified,
            size,
        }: Listed,
    ) -> Self {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_str()
            .unwrap_or_default();
        let about = About {
            id: name.split('.').next().unwrap_or(name).to_owned(),
            ..About::default()
        };
        Self {
            path,
            modified,
            size,
            about,
            format,
            in_database: false,
            identified: false,
            recognised: false,
        }
    }

    pub(crate) fn files(format: &'static Format, paths: Vec<PathBuf>) -> Vec<Self> {
        let listed: Vec<_> = paths
            .into_par_iter()
            .with_min_len(256)
            .map(Listed::at)
            .collect();
        listed
            .into_iter()
            .flatten()
            .map(|listed| Self::file(format, listed))
            .collect()
    }

    pub(crate) fn row(
        format: &'static Format,
        path: &Path,
        about: About,
        modified: Option<Timestamp>,
        size: u64,
    ) -> Self {
        Self {
            path: path.to_owned(),
            modified: modified.unwrap_or_default(),
            size,
            about,
            format,
            in_database: true,
            identified: true,
            recognised: true,
        }
    }

    /// The sessions in the file at `path`, newest first. Its content tells its format.
    pub fn open(path: &Path) -> Result<Vec<Self>> {
        ctx_text::file::open(path).map_err(|error| Error::new(path, error))?;
        let path = std::path::absolute(path).map_err(|error| Error::new(path, error))?;
        if !database::is_database(&path) {
            let listed =
                Listed::at(path.clone()).ok_or_else(|| Error::new(&path, "cannot be read"))?;
            let mut source = Self::file(FORMATS[0], listed).identified()?;
            (source.format.complete)(&mut source);
            return Ok(vec![source]);
        }
        let db = database::open(&path).map_err(|error| Error::new(&path, error))?;
        let listed = FORMATS
            .iter()
            .filter_map(|format| (format.database.as_ref()?.sessions)(&db, &path).ok())
            .find(|sessions| !sessions.is_empty());
        let mut sessions = listed.ok_or_else(|| {
            Error::new(
                &path,
                "this database holds no sessions in a layout that ctx knows",
            )
        })?;
        sessions.sort_by_key(|source| std::cmp::Reverse(source.modified));
        Ok(sessions)
    }

    pub fn agent(&self) -> Agent {
        self.format.agent
    }

    /// Whether it is one of many sessions in a database, rather than a file of its own.
    pub fn in_database(&self) -> bool {
        self.in_database
    }

    /// Whether an identified source has a record in a known format.
    pub fn is_recognised(&self) -> bool {
        self.recognised
    }

    /// Whether what was `read` of it suggests damage or an unknown format. A session that was opened and closed holds
    /// only bookkeeping; a long or broken one should hold messages.
    pub fn is_unreadable(&self, read: &Conversation) -> bool {
        let is_unknown = self.size > 0 && read.about.folder.is_none() && !self.recognised;
        read.events.is_empty()
            && (read.coverage.damaged > 0 || read.coverage.records > 40 || is_unknown)
    }

    /// Whether it only ever grows at its end, so that reading can go on from a byte offset.
    pub fn is_appended_to(&self) -> bool {
        !self.in_database
            && self
                .path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
    }

    /// Whether it is a session's own transcript, rather than an archive or checkpoint of one.
    pub fn is_current(&self) -> bool {
        self.in_database
            || (self.is_appended_to() && !self.path.to_string_lossy().contains(".checkpoint."))
    }

    /// Whether an identified source is a chat agent's and not known to be a group's. A cron job or a sub-agent may
    /// have worked for a direct chat.
    pub fn may_be_private(&self) -> bool {
        let is_group = |chat: &ctx_event::Chat| chat.kind == ctx_event::ChatKind::Group;
        let serves_group = self
            .about
            .parent
            .as_deref()
            .is_some_and(|key| is_group(&crate::openclaw::chat_of(key)));
        self.about
            .chat
            .as_ref()
            .map_or(self.agent().id == "openclaw", |chat| {
                !is_group(chat) && !serves_group
            })
    }

    pub(crate) fn failed(&self, cause: impl ToString) -> Error {
        Error::new(&self.path, cause)
    }

    /// Reads just enough of the start to know its format, id, folder and parent.
    pub fn identified(mut self) -> Result<Self> {
        if self.identified {
            return Ok(self);
        }
        let mut lines = Lines::open(&self.path, 0, 8 << 10).map_err(|error| self.failed(error))?;
        let mut builder = Builder::new(self.about.clone(), Detail::Brief);
        let mut decoder = None;
        while lines.offset < HEAD && !(decoder.is_some() && (self.format.is_identified)(&builder)) {
            let Ok(Some(line)) = lines.next() else { break };
            lines::records(line.bytes, &[], &mut |record| {
                let mut formats = std::iter::once(self.format).chain(FORMATS);
                if let Some(format) =
                    formats.find(|format| decoder.is_none() && (format.recognises)(record))
                {
                    (self.format, decoder) = (format, Some((format.decoder)()));
                }
                decoder
                    .iter_mut()
                    .for_each(|decoder| decoder.record(record, &mut builder));
            });
        }
        Ok(Self {
            about: builder.about,
            identified: true,
            recognised: decoder.is_some(),
            ..self
        })
    }

    /// Whether `other` is a sub-agent that this session started.
    pub fn is_parent_of(&self, other: &Self) -> bool {
        let key = self.about.chat.as_ref().and_then(|chat| chat.key.as_ref());
        other
            .about
            .parent
            .as_ref()
            .is_some_and(|parent| *parent == self.about.id || Some(parent) == key)
    }
}
