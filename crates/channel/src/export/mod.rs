//! Chat exports, read in place and as a stream.

mod documents;
mod format;
mod select;
mod signal;
mod stream;
mod tree;
mod workspace;

use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{Chat, Message};
use ctx_text::Complaint;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::format::Content;
pub use self::format::Format;
use self::tree::Tree;
use self::workspace::Workspace;
use crate::{Error, Result};

/// A file, folder or ZIP of chats.
#[derive(Clone, Debug)]
pub struct Export {
    /// Where the export is on disk, with links resolved.
    pub path: PathBuf,
    /// Of its newest file.
    pub modified: Timestamp,
    /// The bytes that its files take on disk.
    pub size: u64,
    /// For the times that it writes without one.
    zone: TimeZone,
}

/// Hands the messages of the wanted chats on.
struct Sink<'a> {
    wanted: &'a mut dyn FnMut(&Chat) -> bool,
    each: &'a mut dyn FnMut(&Chat, Message),
    is_one_file: bool,
    last_line: usize,
    /// How many messages of those chats held nothing that could be read.
    unreadable: usize,
}

impl Sink<'_> {
    fn wants(&mut self, chat: &Chat) -> bool {
        (self.wanted)(chat)
    }

    /// Takes what was read of a record that somebody wrote.
    fn take(&mut self, chat: &Chat, message: Option<Message>, line: usize) {
        let Some(message) = message else {
            self.unreadable += 1;
            return;
        };
        self.last_line = (self.last_line + 1).max(if self.is_one_file { line } else { 0 });
        (self.each)(
            chat,
            Message {
                line: self.last_line,
                ..message
            },
        );
    }
}

/// One pass over an export.
struct Scan<'a> {
    tree: Tree,
    sink: Sink<'a>,
    zone: &'a TimeZone,
    workspace: Workspace,
    damaged: usize,
}

/// Does `work` on one file of an export, for which a panic is then a failure to read it.
fn contain<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    ctx_files::contain(work).map_err(io::Error::other)?
}

fn folder_name(path: &Path) -> Option<String> {
    Some(path.parent()?.file_name()?.to_string_lossy().into_owned())
}

impl Scan<'_> {
    fn file(&mut self, path: &Path) -> io::Result<()> {
        let content = format::identify(self.tree.text(path)?)?;
        match content {
            Content::Chat(Format::Slack) => self.slack_day(path),
            Content::Chat(format @ (Format::Discord | Format::Telegram)) => {
                self.document(path, format)
            }
            Content::Chat(format) => self.signal(path, format),
            Content::Unsupported(_) | Content::Other => Ok(()),
        }
    }
}

impl Export {
    /// Looks at the sizes and times of its files, and opens none.
    pub fn at(path: &Path, zone: &TimeZone) -> Result<Self> {
        let failed = |error: io::Error| Error::Export {
            path: path.to_owned(),
            cause: error.into(),
        };
        if path
            .metadata()
            .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        {
            return Err(failed(io::Error::other(
                Complaint::new("not a regular file")
                    .hint("an export is read twice, so save it first"),
            )));
        }
        let path = ctx_files::path::real(path).map_err(failed)?;
        let files = tree::on_disk(&path).map_err(failed)?;
        let times = files
            .iter()
            .filter_map(|(_, metadata)| metadata.modified().ok()?.try_into().ok());
        let size = files.iter().map(|(_, metadata)| metadata.len()).sum();
        Ok(Self {
            path,
            modified: times.max().unwrap_or_default(),
            size,
            zone: zone.clone(),
        })
    }

    fn failed(&self, cause: impl Into<Complaint>) -> Error {
        Error::Export {
            path: self.path.clone(),
            cause: cause.into(),
        }
    }

    /// The format of its first chat; if it has none, what to export instead.
    pub fn format(&self) -> Result<Format> {
        let mut tree = Tree::open(&self.path).map_err(|error| self.failed(error))?;
        let mut cause = Complaint::new("it is no chat export in a format that ctx reads")
            .hint(format::EXPORT_AS.to_string());
        for path in std::mem::take(&mut tree.paths) {
            match contain(|| tree.text(&path).and_then(format::identify)) {
                Ok(Content::Chat(format)) => return Ok(format),
                Ok(Content::Unsupported(what)) => {
                    cause =
                        Complaint::new(format!("it is {what}")).hint(format::EXPORT_AS.to_string());
                }
                Ok(Content::Other) => {}
                Err(error) => cause = error.into(),
            }
        }
        Err(self.failed(cause))
    }

    /// Calls `each` with every message of the chats that are `wanted`, in the order of the files. Returns what could
    /// not be read.
    pub fn scan(
        &self,
        wanted: &mut dyn FnMut(&Chat) -> bool,
        each: &mut dyn FnMut(&Chat, Message),
    ) -> Result<Vec<String>> {
        let mut tree = Tree::open(&self.path).map_err(|error| self.failed(error))?;
        let paths = std::mem::take(&mut tree.paths);
        let sink = Sink {
            wanted,
            each,
            is_one_file: paths.len() == 1,
            last_line: 0,
            unreadable: 0,
        };
        let mut scan = Scan {
            tree,
            sink,
            zone: &self.zone,
            workspace: Workspace::default(),
            damaged: 0,
        };
        let unread = |path: &PathBuf| {
            Some(format!(
                "{} was not read whole: {}",
                path.display(),
                contain(|| scan.file(path)).err()?
            ))
        };
        let mut faults: Vec<_> = paths.iter().filter_map(unread).collect();
        let more = faults.drain(faults.len().min(3)..).count();
        faults.extend((more > 0).then(|| format!("nor were {more} more files")));
        let damaged = ctx_text::count(scan.damaged, "record");
        faults.extend(
            (scan.damaged > 0).then(|| format!("skipped {damaged}, damaged or larger than 4 MiB")),
        );
        if scan.sink.unreadable > 0 {
            let messages = ctx_text::count(scan.sink.unreadable, "message");
            faults.push(format!("{messages} could not be read, or not whole"));
        }
        Ok(faults)
    }
}
