//! Splits a Markdown note into passages.

use std::path::PathBuf;

use ctx_text::markdown;
use jiff::Timestamp;

use crate::{Passage, Role};

/// A Markdown file to search, which has not been read yet.
#[derive(Clone, Debug)]
pub struct NoteFile {
    /// Where the note is on disk.
    pub path: PathBuf,
    /// When the file was last written. It dates the passages unless the file's name does.
    pub modified: Timestamp,
    /// The file's length in bytes, which helps the index notice an edit.
    pub size: u64,
    /// It may quote a private chat.
    pub private: bool,
}

impl NoteFile {
    /// `None` unless `path` is a regular file. A link is not followed.
    pub fn new(path: PathBuf, private: bool) -> Option<Self> {
        let metadata = path
            .symlink_metadata()
            .ok()
            .filter(std::fs::Metadata::is_file)?;
        Some(Self {
            modified: metadata.modified().ok()?.try_into().ok()?,
            size: metadata.len(),
            path,
            private,
        })
    }

    /// Its paragraphs and list items. A heading goes with what follows it, and front matter and comments are left out.
    pub fn passages(&self) -> std::io::Result<Vec<Passage>> {
        let text = ctx_files::read_text(&self.path)?;
        let text = ctx_files::document::without_conflict_markers(&text).into_owned();
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let at = [16, 10]
            .iter()
            .find_map(|length| ctx_text::time::parse(name.get(..*length)?).ok())
            .map(|written| written.at);
        // A daily note is written all through its day.
        let at = at
            .filter(|day| {
                self.modified.duration_since(*day).as_hours() >= 36 || self.modified < *day
            })
            .unwrap_or(self.modified);
        let document = ctx_files::document::Document::parse(&text).ok();
        let (body, first) = document.as_ref().map_or((text.as_str(), 1), |document| {
            (document.body, document.body_line)
        });
        let title = document.as_ref().and_then(|document| {
            Some((
                document.fields.line("title"),
                document.fields.text("title").ok()??,
            ))
        });
        let passage = |line, text| Passage::new(Role::Note, line, Some(at), text);
        let mut passages: Vec<_> = title
            .map(|(line, text)| passage(line, text))
            .into_iter()
            .collect();
        let (mut is_open, mut in_comment, mut in_key, mut only_heading) =
            (false, false, false, false);
        for (line, text) in (first..).zip(body.lines()) {
            in_comment |= text.trim_start().starts_with("<!--");
            // A private key is only recognised whole, so it must not be split.
            in_key = (in_key || text.contains("-----BEGIN ")) && !text.contains("-----END ");
            let is_heading = markdown::heading(text).is_some();
            let starts_anew = is_heading
                || (!only_heading
                    && (text.starts_with('|')
                        || (!text.starts_with(' ') && markdown::list_item(text).is_some())));
            match passages.last_mut() {
                _ if in_comment => in_comment = !text.contains("-->"),
                _ if text.trim().is_empty() => is_open &= only_heading || in_key,
                Some(last) if is_open && !starts_anew => {
                    last.line = if std::mem::take(&mut only_heading) {
                        line
                    } else {
                        last.line
                    };
                    last.text.extend(["\n", text]);
                }
                _ => {
                    passages.push(passage(line, text.to_owned()));
                    (is_open, only_heading) = (true, is_heading);
                }
            }
        }
        Ok(passages)
    }
}
