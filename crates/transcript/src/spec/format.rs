//! How an agent's sessions are stored: as lines of records, as whole documents, or in SQLite.

use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{About, Gap};
use ctx_text::json::{Eager, Json};
use rusqlite::Connection;

use super::Spec;
use crate::Source;
use crate::decode::{self, Out, Resumable};

/// A file, and how many of its bytes belong to the session.
pub(crate) type Part = (PathBuf, u64);

/// Makes a decoder: a new one, or one that goes on from a saved state.
type MakeDecoder = fn(Option<&[u8]>) -> Option<Box<dyn Resumable>>;

/// Lists the sessions in one file.
type ListSessions = fn(&Path) -> io::Result<Vec<Source>>;

/// How an agent's transcripts are read.
#[derive(Debug)]
pub(crate) struct Format {
    pub recognises: fn(&Json) -> bool,
    pub decoder: MakeDecoder,
    /// The keys that lead to what most records are read for; see [`Json::parse`].
    pub eager: Eager,
    /// The raw bytes of a compaction hold one of these.
    pub compaction_marks: &'static [&'static str],
    /// The session's id, where that is not the start of the file's name.
    pub id_in: fn(&Path) -> Option<String>,
    /// Whether the records so far have told all that discovery needs.
    pub is_identified: fn(&Out) -> bool,
    /// Adds what the records do not tell, from the path and the files beside it.
    pub look_beside: fn(&Path, &mut About),
    /// Adds what a listing would have known, for a transcript that was named by its path.
    pub complete: fn(&mut Source),
    /// Whether the file only stands in for a session that is kept in another file.
    pub is_stub: fn(&Source) -> bool,
    /// The file that this one continues. An error says why it is missing.
    pub earlier_part: fn(&Path) -> Result<Option<Part>, Gap>,
    /// The id of the session whose records a fork starts by repeating under new times.
    pub forked_from: fn(&Path) -> Option<String>,
    /// Its files lie inside the project, where a clone could bring some.
    pub is_in_project: bool,
    pub saved_outputs: Option<SavedOutputs>,
    pub document: Option<Document>,
    pub database: Option<Database>,
}

/// How the outputs are read that a host saves beside a transcript, which then holds only a preview.
#[derive(Debug)]
pub(crate) struct SavedOutputs {
    /// The folder that would hold those of a transcript.
    pub folder: fn(&Path) -> Option<PathBuf>,
    /// Whether an output that ends in this way is a preview.
    pub is_preview: fn(&str) -> bool,
    /// The output that a preview in a transcript stands for.
    pub read: fn(&Path, &str) -> Option<String>,
}

/// How the files that must be read whole are told and read. Their lines are their messages.
#[derive(Debug)]
pub(crate) struct Document {
    pub is_one: fn(&Path) -> bool,
    pub read: fn(&Source, &mut Out) -> io::Result<()>,
    /// Lists the sessions, if one file holds several.
    pub sessions: Option<ListSessions>,
    /// A number that changes with each compaction, and is 0 before the first.
    pub compaction: fn(&Path) -> u64,
}

/// How the sessions of an SQLite file are listed and read.
#[derive(Debug)]
pub(crate) struct Database {
    pub sessions: fn(&'static Spec, &Connection, &Path) -> rusqlite::Result<Vec<Source>>,
    pub read: fn(&Connection, &mut Out) -> rusqlite::Result<()>,
}

impl Format {
    /// A format with nothing special, to fill in the fields that a module does not set.
    pub(crate) const PLAIN: Self = Self {
        recognises: |_| false,
        decoder: decode::resume::<()>,
        eager: &[],
        compaction_marks: &[],
        id_in: |_| None,
        is_identified: |out| out.about().folder.is_some(),
        look_beside: |_, _| {},
        complete: |_| {},
        is_stub: |_| false,
        earlier_part: |_| Ok(None),
        forked_from: |_| None,
        is_in_project: false,
        saved_outputs: None,
        document: None,
        database: None,
    };

    /// How to read the file at `path`, if it is one of this format's documents.
    pub(crate) fn document_at(&self, path: &Path) -> Option<&Document> {
        self.document.as_ref().filter(|it| (it.is_one)(path))
    }
}

impl Document {
    /// The documents that each hold one session.
    pub(crate) const fn of(
        is_one: fn(&Path) -> bool,
        read: fn(&Source, &mut Out) -> io::Result<()>,
    ) -> Self {
        Self {
            is_one,
            read,
            sessions: None,
            compaction: |_| 0,
        }
    }
}
