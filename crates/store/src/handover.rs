//! The file format of a handover.

use std::fmt::Write;

use ctx_files::Fault;
use ctx_files::document::Document;
use ctx_files::fields::quote;
use ctx_text::markdown::{self, same_title};
use ctx_text::{Inert, time};
use jiff::Timestamp;

use crate::closeout::{Closeout, Digest};
use crate::{Error, Origin, Result, meaningful};

/// The folder, from `.context/`, that holds the handovers.
pub const FOLDER: &str = "handovers";

/// The start of the line that ends the summary of a drafted handover, and names its session.
pub const DRAFTED_FROM: &str = "Drafted from ";
const SUMMARY: &str = "Summary";
const NEXT: &str = "Next session";
const HIGHLIGHTS: &str = "Highlights";
const QUESTIONS: &str = "Open questions";
const FOLDED: &str = "Folded closeouts";

/// Only these split a handover, since its texts may have headings of their own.
fn is_section(_level: usize, title: &str) -> bool {
    [SUMMARY, NEXT, HIGHLIGHTS, QUESTIONS, FOLDED]
        .iter()
        .any(|known| same_title(known, title))
}

/// What one session tells the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Texts {
    /// A few words that name the work. The file's name is made from them.
    pub title: String,
    /// What the session did.
    pub summary: String,
    /// What the next session should do first.
    pub next: String,
    /// Findings worth keeping. It may be empty.
    pub highlights: String,
    /// What is still undecided. It may be empty.
    pub open_questions: String,
}

/// The texts that the author of a handover has typed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    /// See [`Texts::title`].
    pub title: &'a str,
    /// See [`Texts::summary`].
    pub summary: Option<&'a str>,
    /// See [`Texts::next`].
    pub next: Option<&'a str>,
    /// See [`Texts::highlights`].
    pub highlights: Option<&'a str>,
    /// See [`Texts::open_questions`].
    pub open_questions: Option<&'a str>,
}

/// The texts that were drafted from a transcript.
#[derive(Debug, Default)]
pub struct Drafted {
    /// See [`Texts::summary`].
    pub summary: Inert,
    /// See [`Texts::next`].
    pub next: Inert,
    /// See [`Texts::highlights`].
    pub highlights: Inert,
    /// The list of open work that ends `next`. It leads the summary if the next step is given.
    pub pending: Inert,
}

impl Texts {
    /// The texts as they will be stored: those that are `given`, cleaned, and for the rest those
    /// that were `drafted`. Refuses a blank title, and a placeholder as summary or next step.
    pub fn new(given: Given, drafted: Drafted, placeholders: &[String]) -> Result<Self> {
        let title = cleaned(given.title);
        if title.is_empty() {
            return Err(Error::Refused("the title is empty".into()));
        }
        let highlights = match given.highlights {
            Some(text) => cleaned(text),
            None => drafted.highlights.into_stored(),
        };
        let mut summary = required("--summary", given.summary, drafted.summary, placeholders)?;
        let pending = drafted.pending.into_stored();
        if given.next.is_some() && given.summary.is_none() && !pending.is_empty() {
            summary = format!("{pending}\n{summary}");
        }
        Ok(Self {
            title,
            summary,
            next: required("--next", given.next, drafted.next, placeholders)?,
            highlights,
            open_questions: cleaned(given.open_questions.unwrap_or_default()),
        })
    }
}

fn cleaned(text: &str) -> String {
    ctx_text::clean(text).trim().to_owned()
}

fn required(
    label: &str,
    given: Option<&str>,
    drafted: Inert,
    placeholders: &[String],
) -> Result<String> {
    let drafted = drafted.into_stored();
    if given.is_none() && !drafted.is_empty() {
        return Ok(drafted);
    }
    meaningful(label, given.unwrap_or_default(), placeholders)
}

/// What a session left for the next one, as read from its file.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Handover {
    /// The name of its file in `handovers/`.
    pub name: String,
    /// The commit that was checked out when it was written.
    pub sha: Option<String>,
    /// The branch that it was written on. A handover without one counts on every branch.
    pub branch: Option<String>,
    /// When it was written, by its `generated-at` field.
    #[serde(rename = "generated_at")]
    pub at: Timestamp,
    /// Its place among the handovers of the same second, from 1.
    #[serde(skip)]
    pub sequence: u32,
    /// Which session it came from.
    #[serde(skip)]
    pub provenance: Provenance,
    /// False for a checkpoint written with `--no-fold`, which is no cursor.
    pub fold: bool,
    /// Its title and the sections that its author wrote.
    #[serde(flatten)]
    pub texts: Texts,
    /// The closeouts that it folded.
    pub folded: Vec<Listing>,
    /// Closeouts that it passed over as malformed.
    pub skipped: Vec<String>,
}

/// A closeout as a handover lists it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Listing {
    /// The name that the closeout's file had when it was folded.
    pub name: String,
    #[serde(skip)]
    pub(crate) at: Option<Timestamp>,
    /// The Go `ctx` records none.
    #[serde(skip)]
    pub(crate) digest: Option<Digest>,
}

impl Handover {
    /// Reads `text` as the file `name`. Of the front matter, only `generated-at` is required.
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        let Document {
            fields,
            body,
            body_line,
        } = Document::parse(text)?;
        fields.required("generated-at")?;
        let sections = ctx_files::document::sections(body, body_line, is_section);
        // The Go `ctx` stores texts verbatim, so a title can come twice.
        let section = |title| {
            let texts: Vec<_> = sections
                .iter()
                .filter(|section| same_title(&section.title, title))
                .map(|section| section.text.as_str())
                .collect();
            texts.join("\n\n")
        };
        Ok(Self {
            name: name.to_owned(),
            sha: fields.text("sha")?,
            branch: fields.text("branch")?,
            at: fields
                .value("generated-at", time::parse)?
                .map_or(Timestamp::MIN, |written| written.at),
            sequence: fields.value("sequence", str::parse)?.unwrap_or(1),
            // A handover is still of use if these two cannot be read.
            provenance: Provenance {
                session: fields.text("session").unwrap_or_default(),
                is_automatic: fields.flag("automatic") == Ok(Some(true)),
            },
            fold: fields.flag("fold")?.unwrap_or(true),
            skipped: fields.list("skipped")?,
            folded: listings(&section(FOLDED)),
            texts: Texts {
                title: fields.text("title")?.unwrap_or_else(|| name.to_owned()),
                summary: section(SUMMARY),
                next: section(NEXT),
                highlights: section(HIGHLIGHTS),
                open_questions: section(QUESTIONS),
            },
        })
    }

    /// Later handovers sort later.
    pub(crate) fn order(&self) -> (Timestamp, u32, &str) {
        (self.at, self.sequence, &self.name)
    }
}

fn listings(text: &str) -> Vec<Listing> {
    let mut found: Vec<Listing> = Vec::new();
    for line in text.lines() {
        let Some(item) = markdown::list_item(line) else {
            continue;
        };
        if let (Some(digest), Some(last)) = (item.strip_prefix("sha256: "), found.last_mut()) {
            last.digest = digest.parse().ok();
        } else if let Some((name, rest)) = item.rsplit_once("`:").filter(|_| item.starts_with('`'))
        {
            let at = rest
                .split_once("generated-at=")
                .and_then(|(_, at)| time::parse(at).ok())
                .map(|written| written.at);
            found.push(Listing {
                name: name.trim_matches(['`', ' ']).to_owned(),
                at,
                digest: None,
            });
        }
    }
    found
}

/// Which session a handover came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The id of the session that it was written in or drafted from.
    pub session: Option<String>,
    /// A hook wrote it, so it closes nothing.
    pub is_automatic: bool,
}

/// A handover about to be written.
pub(crate) struct Draft<'a> {
    pub texts: &'a Texts,
    pub origin: &'a Origin,
    pub provenance: &'a Provenance,
    pub sequence: u32,
    pub fold: bool,
    pub folded: &'a [Closeout],
    pub skipped: Vec<String>,
}

impl Draft<'_> {
    pub(crate) fn render(&self) -> String {
        let Self { texts, origin, .. } = self;
        let mut out = format!(
            "---\nsha: {}\nbranch: {}\ngenerated-at: {}\ntitle: {}\n",
            quote(&origin.sha),
            quote(&origin.branch),
            origin.at,
            quote(&texts.title)
        );
        if !self.fold {
            out.push_str("fold: false\n");
        }
        if let Some(session) = &self.provenance.session {
            // Some viewers render front matter as text, and the id comes from a transcript.
            let session = Inert::new(&ctx_text::brief(session, 200)).into_stored();
            let _ = writeln!(out, "session: {}", quote(&session));
        }
        if self.provenance.is_automatic {
            out.push_str("automatic: true\n");
        }
        if self.sequence > 1 {
            let _ = writeln!(out, "sequence: {}", self.sequence);
        }
        if !self.skipped.is_empty() {
            let _ = writeln!(
                out,
                "skipped: [{}]",
                self.skipped
                    .iter()
                    .map(|name| quote(name))
                    .collect::<Vec<_>>()
                    .join(", ")
            );
        }
        out.push_str("---\n");
        let folded: Vec<_> = self.folded.iter().map(listing).collect();
        let sections = [
            (SUMMARY, &texts.summary),
            (NEXT, &texts.next),
            (HIGHLIGHTS, &texts.highlights),
            (QUESTIONS, &texts.open_questions),
            (FOLDED, &folded.join("\n")),
        ];
        for (title, text) in sections.into_iter().filter(|(_, text)| !text.is_empty()) {
            let _ = write!(
                out,
                "\n## {title}\n\n{}\n",
                ctx_files::document::embed(text, is_section)
            );
        }
        out
    }
}

fn listing(closeout: &Closeout) -> String {
    let pass_mode = closeout
        .pass_mode
        .as_ref()
        .map(|mode| format!(", pass-mode={}", ctx_text::brief(mode, 40)))
        .unwrap_or_default();
    let name = markdown::code(&ctx_text::brief(&closeout.name, 255));
    let mut out = format!(
        "- {name}: mode={}{pass_mode}, generated-at={}",
        ctx_text::brief(&closeout.mode, 40),
        closeout.written
    );
    let details = [
        ("Result", closeout.result()),
        ("Changed", closeout.summary()),
        ("Next pass hint", closeout.hint()),
    ];
    for (label, text) in details
        .into_iter()
        .filter_map(|(label, text)| Some((label, text?)))
    {
        let _ = write!(out, "\n  - {label}: {}", ctx_text::brief(text, 1_000));
    }
    let _ = write!(out, "\n  - sha256: {}", closeout.digest);
    out
}
