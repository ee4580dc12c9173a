//! One module per agent. A new agent is a module with a [`Format`], and a line in [`FORMATS`].

mod claude;
mod codex;
mod gemini;
pub mod openclaw;
mod opencode;

use std::path::{Path, PathBuf};

use ctx_event::Agent;
use ctx_text::json::Json;
use rusqlite::Connection;

use crate::builder::Builder;
use crate::{Found, Homes, Scope, Source};

pub(crate) static FORMATS: [&Format; 6] = [
    &claude::FORMAT,
    &codex::FORMAT,
    &gemini::FORMAT,
    &opencode::FORMAT,
    &openclaw::FORMAT,
    &openclaw::PI,
];

/// The ids of the agents whose transcripts can be read.
pub fn agent_ids() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.agent.id)
}

/// Turns records into events. It may be started at any record of a file.
pub(crate) trait Decoder {
    fn record(&mut self, record: &Json, out: &mut Builder);
}

/// A file, and how many of its bytes belong to the conversation.
type Part = (PathBuf, u64);

#[derive(Debug)]
pub(crate) struct Format {
    pub agent: Agent,
    pub find: fn(&Homes, &Scope, &mut Found),
    pub recognises: fn(&Json) -> bool,
    pub decoder: fn() -> Box<dyn Decoder>,
    /// The keys that lead to what most records are read for; see [`Json::parse`].
    pub eager: &'static [&'static str],
    /// The raw bytes of a compaction have one of these.
    pub compaction_marks: &'static [&'static str],
    /// Whether the records so far have told all that discovery needs.
    pub is_identified: fn(&Builder) -> bool,
    /// Adds what the files beside a transcript know, when it was named by its path.
    pub complete: fn(&mut Source),
    /// The file that this one continues; an error says why it is missing.
    pub earlier_part: fn(&Path) -> Result<Option<Part>, String>,
    pub database: Option<Database>,
}

#[derive(Debug)]
pub(crate) struct Database {
    pub sessions: fn(&Connection, &Path) -> rusqlite::Result<Vec<Source>>,
    pub read: fn(&Connection, &mut Builder) -> rusqlite::Result<()>,
}

impl Decoder for () {
    fn record(&mut self, _: &Json, _: &mut Builder) {}
}

impl Format {
    /// A format with nothing special, to fill in the fields that a module does not set.
    const PLAIN: Self = Self {
        agent: Agent { id: "", name: "" },
        find: |_, _, _| {},
        recognises: |_| false,
        decoder: || Box::new(()),
        eager: &[],
        compaction_marks: &[],
        is_identified: |builder| builder.about.folder.is_some(),
        complete: |_| {},
        earlier_part: |_| Ok(None),
        database: None,
    };

    /// Adds the sessions of the database at `path`.
    fn find_rows(&self, path: &Path, found: &mut Found) {
        let Some(rows) = self.database.as_ref().filter(|_| path.is_file()) else {
            return;
        };
        match crate::database::open(path).and_then(|db| (rows.sessions)(&db, path)) {
            Ok(sessions) => found.sources.extend(sessions),
            Err(error) => found.problems.push(crate::Error::new(
                path,
                format!("cannot list its sessions: {error}"),
            )),
        }
    }
}

/// Removes every `<tag>…</tag>` block of the given tags.
fn without_tags(text: &str, tags: &[&str]) -> String {
    let mut text = text.to_owned();
    for tag in tags {
        if !text.contains('<') {
            break;
        }
        let close = format!("</{tag}>");
        // A tag that is only mentioned is not a block.
        if text.contains(&close) || text.trim_start().starts_with(&format!("<{tag}>")) {
            text = ctx_text::marker::remove_blocks(&text, &format!("<{tag}>"), &close).into_owned();
        }
    }
    text.trim().to_owned()
}

/// The text between the first `<tag>` and `</tag>`.
fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(
        text.split_once(&format!("<{tag}>"))?
            .1
            .split_once(&format!("</{tag}>"))?
            .0
            .trim(),
    )
}
