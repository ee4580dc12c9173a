//! Memory notes: the Markdown files in `.context/memory/` or in an agent's workspace.

use std::path::{Path, PathBuf};

use ctx_files as file;
use ctx_files::Encoding;
use ctx_text::Inert;
use jiff::civil::Date;

use crate::{Problem, Store, Writer};

/// The folder of notes, both in `.context/` and in an agent's workspace.
pub const FOLDER: &str = "memory";

/// A memory note that has been read.
#[derive(Clone, Debug)]
pub struct Note {
    /// Where the note is on disk.
    pub path: PathBuf,
    /// The whole note, not yet redacted.
    pub text: String,
}

/// `old` with `text` at its end, or `header` and `text` if it is empty.
pub(crate) fn appended(old: &str, header: &str, text: &str, newline: &str) -> String {
    let start = if old.is_empty() {
        header
    } else if old.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!("{old}{}", format!("{start}{text}").replace('\n', newline))
}

/// Whether `old` already holds the section `text`, under a heading that differs at most in its time.
fn has_section(old: &str, text: &str) -> bool {
    let timeless = text
        .trim()
        .strip_prefix("## ")
        .and_then(|rest| rest.split_once(' '));
    let Some((_, section)) = timeless.filter(|(time, _)| time.contains(':')) else {
        return false;
    };
    let old = old.replace("\r\n", "\n");
    old.split("\n## ")
        .any(|known| known.trim_end().ends_with(section))
}

/// The notes that say what is going on: the active context, today's and yesterday's.
pub fn current_names(today: Date) -> Vec<String> {
    let days = [Some(today), today.yesterday().ok()].into_iter().flatten();
    std::iter::once("active_context.md".to_owned())
        .chain(days.map(|day| format!("{day}.md")))
        .collect()
}

/// The current notes of an agent's workspace.
pub fn current_in(workspace: &Path, today: Date) -> Vec<Note> {
    let paths = current_names(today)
        .into_iter()
        .map(|name| workspace.join(FOLDER).join(name));
    paths
        .filter_map(|path| {
            Some(Note {
                text: file::read_text(&path).ok()?,
                path,
            })
        })
        .collect()
}

/// Appends `text` to the day's note in an agent's workspace, unless it is there already.
pub fn save_in(workspace: &Path, day: Date, text: Inert) -> Result<PathBuf, Problem> {
    let text = &text.into_stored();
    let path = workspace.join(FOLDER).join(format!("{day}.md"));
    let save = || {
        let _lock = file::Lock::folder(workspace, file::PATIENCE)?;
        let found = file::optional(file::read(&path, file::MAX_DOCUMENT))?;
        let bytes = found.as_deref().unwrap_or_default();
        let (old, _) = Encoding::read(bytes);
        if has_section(&old, text) {
            return Ok(());
        }
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let new = appended(&old, &format!("# {day}\n"), text, newline);
        let new = Encoding::rewrite(bytes, &new)?;
        file::rewrite(&path, found.as_deref(), &new, file::Access::Shared)
    };
    save().map_err(|error| Problem::new(&path, format!("cannot write: {error}")))?;
    Ok(path)
}

impl Store {
    /// The current notes in `.context/memory/`.
    pub fn current_notes(&self, today: Date) -> Vec<Note> {
        let names = current_names(today)
            .into_iter()
            .map(|name| format!("{FOLDER}/{name}"));
        names
            .filter_map(|name| {
                Some(Note {
                    text: self.text(&name).ok()??,
                    path: self.path(&name),
                })
            })
            .collect()
    }
}

impl Writer<'_> {
    /// Appends `text` to the day's note, in a folder that git ignores, unless it is there already.
    pub fn save_note(&self, day: Date, text: Inert) -> Result<PathBuf, Problem> {
        let text = &text.into_stored();
        let name = format!("{FOLDER}/{day}.md");
        self.store.ignored_folder(FOLDER)?;
        if !self
            .store
            .text(&name)?
            .is_some_and(|old| has_section(&old, text))
        {
            self.append(&name, &format!("# {day}\n"), text)?;
        }
        Ok(self.store.path(&name))
    }
}
