//! Signal's exports, which are a record to a line.

use std::io;
use std::path::{Path, PathBuf};

use ctx_text::json::Json;

use super::{Format, Scan, folder_name};
use crate::platforms::{self, signal};

/// Signal sends at most this much of a long message.
const MAX_LONG_TEXT: u64 = 128 << 10;
const REST_IS_MISSING: &str = "… [the rest of this message is not in the export]";

impl Scan<'_> {
    pub(super) fn signal(&mut self, path: &Path, format: Format) -> io::Result<()> {
        // An edit or a deletion may come long after its message.
        let mut revisions = signal::Revisions::default();
        if format == Format::SignalCli {
            self.tree
                .stream(path)?
                .records(&mut |record, _| revisions.note(record))?;
        }

        let (mut stream, mut desktop) = (self.tree.stream(path)?, signal::Desktop::default());
        let mut attachments = None;
        // signal-export does not say whether a chat is a group.
        let folder = platforms::chat(None, folder_name(path), false);
        let read = stream.records(&mut |record, line| {
            let found = match format {
                Format::SignalCli => signal::received(record, &revisions),
                Format::SignalDesktop => desktop.read(record),
                _ => signal::exported(record, self.zone).map(|message| (folder.clone(), message)),
            };
            let Some((chat, mut message)) = found.filter(|(chat, _)| self.sink.wants(chat)) else {
                return;
            };
            let rest = record
                .get("chatItem")
                .get("standardMessage")
                .get("longText");
            if rest.exists() {
                let files = attachments.get_or_insert_with(|| small_attachments(path));
                message.text = whole_text(&message.text, &rest, files).unwrap_or_else(|| {
                    self.sink.unreadable += 1;
                    format!("{}{REST_IS_MISSING}", message.text)
                });
            }
            self.sink.take(&chat, Some(message), line);
        });
        self.damaged += stream.damaged;
        read
    }
}

/// The attachments beside `main` that could hold a message's text, each with its size.
fn small_attachments(main: &Path) -> Vec<(PathBuf, u64)> {
    let walk = ignore::WalkBuilder::new(main.with_file_name("files"))
        .standard_filters(false)
        .build();
    let sized = |entry: ignore::DirEntry| {
        let size = entry.metadata().ok().filter(|it| it.is_file())?.len();
        (size <= MAX_LONG_TEXT).then(|| (entry.into_path(), size))
    };
    walk.flatten().filter_map(sized).collect()
}

/// All of a long message that begins with `start`. Its record holds that, or points to an
/// attachment, whose name is a hash; so the attachment is known by its size and its start.
fn whole_text(start: &str, long: &Json, files: &[(PathBuf, u64)]) -> Option<String> {
    if let Some(text) = long
        .string()
        .or_else(|| long.any(&["body", "text"]).string())
    {
        return Some(if text.starts_with(start) {
            text
        } else {
            format!("{start}{text}")
        });
    }
    let size = long.get("locatorInfo").get("size").int();
    let opening = &start[..start.floor_char_boundary(200)];
    let fitting = files
        .iter()
        .filter(|(_, own)| size.is_none_or(|size| size.unsigned_abs() == *own));
    let mut texts = fitting.filter_map(|(path, _)| ctx_files::read_text(path).ok());
    texts.find(|text| text.starts_with(opening))
}
