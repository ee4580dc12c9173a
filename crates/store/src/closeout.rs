//! Reads a closeout: the record of one editorial pass.

use ctx_files::Fault;
use ctx_files::document::{Document, Section};
use ctx_text::markdown::{self, same_title};
use ctx_text::time::{self, Written};

use crate::{Problem, Store};

/// The folder, from `.context/`, in which closeouts wait for a handover to fold them.
pub const WAITING: &str = "ingest/closeouts";
/// The folder, from `.context/`, to which folded closeouts are moved.
pub const ARCHIVE: &str = "archive/closeouts";
/// How a file's name must end for it to count as a closeout.
pub const SUFFIX: &str = "-closeout.md";

/// The identity of a closeout: the first 128 bits of the SHA-256 of its text, with LF line ends and none at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(u128);

impl Digest {
    /// `text` is as [`ctx_files::decode`] gives it.
    pub fn of(text: &str) -> Self {
        ctx_text::sha256(text.trim_end_matches('\n'))[..32]
            .parse()
            .expect("a hash is hexadecimal")
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl std::str::FromStr for Digest {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

/// The record of one editorial pass, as read from its file.
#[derive(Clone, Debug)]
pub struct Closeout {
    /// The name of its file, without the folder.
    pub name: String,
    /// The branch on which the pass ran.
    pub branch: String,
    /// Kept as text: any mode is accepted on reading.
    pub mode: String,
    /// The kind of pass within its mode, such as `triage`, in lower case.
    pub pass_mode: Option<String>,
    /// When it was written, by its `generated-at` field.
    pub written: Written,
    /// Identifies its text, so that a copy is known under any name.
    pub digest: Digest,
    /// Its body, split at the headings, in the file's order.
    pub sections: Vec<Section>,
}

/// Sections of any mode. They count at any heading level; other titles only at the top two.
const KNOWN: [&str; 18] = [
    "Inputs",
    "Pass-mode",
    "Topic(s) touched",
    "What changed",
    "New questions",
    "New contradictions",
    "Confidence drift",
    "Source-coverage updates",
    "Overflow",
    "Adjacency pre-flight",
    "Next pass hint",
    "Question",
    "Answer",
    "Citations",
    "Gaps",
    "Refresh outcomes",
    "Ledger updates",
    "Flags",
];

pub(crate) fn is_section(level: usize, title: &str) -> bool {
    level <= 2 || KNOWN.iter().any(|known| same_title(known, title))
}

impl Closeout {
    /// Reads `text` as the file `name`. The front matter needs `sha`, `branch`, `mode` and
    /// `generated-at`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        let Document {
            fields,
            body,
            body_line,
        } = Document::parse(text)?;
        let [sha, branch, mode, at] =
            ["sha", "branch", "mode", "generated-at"].map(|key| fields.required(key));
        sha?;
        Ok(Self {
            name: name.to_owned(),
            branch: branch?,
            mode: mode?.to_lowercase(),
            pass_mode: fields.text("pass-mode")?.map(|mode| mode.to_lowercase()),
            written: time::parse(&at?).map_err(|error| {
                Fault::new(
                    fields.line("generated-at"),
                    format!("`generated-at`: {error}"),
                )
            })?,
            digest: Digest::of(text),
            sections: ctx_files::document::sections(body, body_line, is_section),
        })
    }

    /// Reads the closeout `name` in `folder`, which is [`WAITING`] or [`ARCHIVE`].
    pub fn read(store: &Store, folder: &str, name: &str) -> Result<Self, Problem> {
        store.parse(&format!("{folder}/{name}"), |text| Self::parse(name, text))
    }

    /// The first section with this title, ignoring case and punctuation.
    pub fn section(&self, title: &str) -> Option<&Section> {
        self.sections
            .iter()
            .find(|section| same_title(&section.title, title))
    }

    /// The first of `titles` that says something.
    fn text(&self, titles: &[&str]) -> Option<&str> {
        let mut texts = titles
            .iter()
            .filter_map(|title| self.section(title))
            .map(|section| section.text.as_str());
        texts.find(|text| !text.is_empty() && !same_title(text, "none"))
    }

    /// The declared outcome, such as `topic-page: produced [retries]`.
    pub fn result(&self) -> Option<&str> {
        markdown::label_value(self.text(&["Pass-mode"])?, &["Result"])
    }

    /// What the pass changed or found.
    pub fn summary(&self) -> Option<&str> {
        self.text(&["What changed", "Answer", "Refresh outcomes", "Summary"])
    }

    /// The text that tells how the pass moved its sources in the ledger, if it moved any.
    pub fn coverage(&self) -> Option<&str> {
        self.text(&["Source-coverage updates", "Ledger updates"])
    }

    /// What the pass advises the next one to do, unless that is nothing.
    pub fn hint(&self) -> Option<&str> {
        self.text(&["Next pass hint"])
    }
}
