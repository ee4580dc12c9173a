//! The passes that have begun and have no closeout yet. They belong to one checkout, so git does not track them.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ledger::Update;
use super::topics::page_of;
use crate::closeout::{ARCHIVE, WAITING};
use crate::matching::{self, Named};
use crate::pass::Report;
use crate::{Origin, Problem, Result, Store, Writer};

/// The file, from `.context/`, that records the open passes.
pub const FILE: &str = "state/passes.toml";

/// A pass that has begun, with what it declared at its start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Begun {
    /// When the pass began.
    pub at: Timestamp,
    /// The branch on which it began.
    pub branch: String,
    /// The name of its mode, such as `ingest`.
    pub mode: String,
    /// The kind of pass within that mode, such as `triage`.
    pub pass_mode: String,
    /// The slug of the page that it set out to work on.
    pub topic: Option<String>,
    /// The sources that count as not ingested if it never closes.
    pub inputs: Vec<String>,
    /// Why it is not of the default kind.
    pub reason: Option<String>,
    /// Its own definition of done, if it gave one.
    pub done_when: Option<String>,
    /// It has a closeout, which left out the sources that are still in `inputs`.
    #[serde(default)]
    pub closed: bool,
    /// The checksum that the page of `topic` had at the start, if it existed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
}

fn checksum(store: &Store, topic: Option<&str>) -> Option<u32> {
    let text = store.text(&page_of(topic?)).ok()??;
    Some(crc32fast::hash(text.as_bytes()))
}

/// Whether the page of `report` exists and is as the pass found it. Without a record of the pass's
/// start, a page counts as untouched if it `is_as_committed`.
pub(super) fn is_page_untouched(
    store: &Store,
    report: &Report,
    begun: Option<&Begun>,
    is_as_committed: &dyn Fn(&Path) -> bool,
) -> bool {
    let Some(topic) = &report.topic else {
        return false;
    };
    let now = checksum(store, Some(topic));
    match begun.filter(|begun| begun.topic == report.topic) {
        _ if now.is_none() => false,
        Some(begun) => begun.page == now,
        None => is_as_committed(&store.path(&page_of(topic))),
    }
}

/// A closeout that names neither a source nor the topic of a pass is only taken for its own within this time.
const LONGEST_PASS: jiff::SignedDuration = jiff::SignedDuration::from_hours(24);

impl Begun {
    /// One sentence, with the time as `when`.
    pub fn describe(&self, when: &str) -> String {
        let topic = self
            .topic
            .as_ref()
            .map(|topic| format!(" on {topic}"))
            .unwrap_or_default();
        let inputs = if self.inputs.is_empty() {
            "whatever it read".to_owned()
        } else {
            self.inputs.join(", ")
        };
        let fate = match self.closed {
            true => "has a closeout that leaves out some of its sources",
            false => "has no closeout. Unless it is still running, it died",
        };
        ctx_text::inline(format_args!(
            "The {} pass{topic} that began {when} {fate}. Not ingested: {inputs}",
            self.pass_mode
        ))
    }

    /// `report`, with what this pass declared at its start and the report does not repeat.
    pub(super) fn complete(&self, report: &Report) -> Report {
        let mut report = report.clone();
        if sources(&report).next().is_none() {
            report.inputs.clone_from(&self.inputs);
        }
        if report.pass_mode.is_none() || report.pass_mode().is_ok_and(|mode| mode == self.pass_mode)
        {
            report.pass_mode = Some(self.pass_mode.clone());
            report.reason = report.reason.or(self.reason.clone());
            report.done_when = report.done_when.or(self.done_when.clone());
        }
        Report {
            topic: report.topic.or(self.topic.clone()),
            ..report
        }
    }
}

impl Named for Begun {
    fn name(&self) -> String {
        let words: Vec<_> = self
            .topic
            .iter()
            .chain(&self.inputs)
            .map(String::as_str)
            .collect();
        words.join(" ")
    }

    fn with_details(&self) -> String {
        format!(
            "{} ({} pass, begun at {})",
            self.name(),
            self.pass_mode,
            self.at
        )
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Books {
    /// Oldest first.
    pub begun: Vec<Begun>,
    pub closing: Option<Closing>,
}

/// A closeout that is being written, with what must follow once it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Closing {
    pub closeout: String,
    pub updates: Vec<Update>,
    /// The passes that stay open.
    pub begun: Vec<Begun>,
}

impl Closing {
    pub(super) fn is_committed(&self, store: &Store) -> bool {
        [WAITING, ARCHIVE]
            .iter()
            .any(|folder| store.exists(&format!("{folder}/{}", self.closeout)))
    }

    /// Like [`Closing::is_committed`], but a read that fails is not taken for a missing closeout.
    pub(super) fn try_is_committed(&self, store: &Store) -> Result<bool, Problem> {
        for folder in [WAITING, ARCHIVE] {
            if store
                .bytes(&format!("{folder}/{}", self.closeout))?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn sources(report: &Report) -> impl Iterator<Item = &String> {
    report
        .inputs
        .iter()
        .chain(report.coverage.iter().map(|journey| &journey.source))
}

fn names(report: &Report, input: &str) -> bool {
    sources(report).any(|source| source.eq_ignore_ascii_case(input))
}

/// The place of the newest pass that `report` could be the closeout of.
pub(super) fn own(begun: &[Begun], report: &Report, now: Timestamp) -> Option<usize> {
    let newest = |fits: &dyn Fn(&Begun) -> bool| {
        begun
            .iter()
            .rposition(|pass| pass.mode == report.mode.name() && !pass.closed && fits(pass))
    };
    let same_work = |pass: &Begun| {
        pass.inputs.iter().any(|input| names(report, input))
            || (pass.topic.is_some() && pass.topic == report.topic)
    };
    let no_other_work = |pass: &Begun| {
        (sources(report).next().is_none() || pass.inputs.is_empty())
            && (pass.topic.is_none() || report.topic.is_none())
            && now.duration_since(pass.at) < LONGEST_PASS
    };
    newest(&same_work).or_else(|| newest(&no_other_work))
}

/// What is still open of `begun` after the closeout of the pass at `own`: every source that it does not name.
pub(super) fn still_open(begun: Vec<Begun>, own: Option<usize>, report: &Report) -> Vec<Begun> {
    let rest = |(n, mut pass): (usize, Begun)| {
        let had_inputs = !pass.inputs.is_empty();
        if pass.mode == report.mode.name() {
            pass.inputs.retain(|input| !names(report, input));
        }
        pass.closed |= own == Some(n);
        (!pass.inputs.is_empty() || !(had_inputs || pass.closed)).then_some(pass)
    };
    begun.into_iter().enumerate().filter_map(rest).collect()
}

impl Store {
    pub(super) fn books(&self) -> Result<Books, Problem> {
        let text = self.text(FILE)?.unwrap_or_default();
        toml::from_str(&text).map_err(|error| {
            let line = ctx_files::line_of(&text, error.span().map_or(0, |span| span.start));
            Problem::at(
                self.path(FILE),
                ctx_files::Fault::new(
                    line,
                    format!("{}; mend it, or move it aside", error.message()),
                ),
            )
        })
    }

    /// Oldest first.
    pub fn open_passes(&self) -> Result<Vec<Begun>, Problem> {
        let books = self.books()?;
        Ok(books
            .closing
            .filter(|closing| closing.is_committed(self))
            .map_or(books.begun, |closing| closing.begun))
    }
}

impl Writer<'_> {
    pub(super) fn save_books(&self, books: &Books) -> Result<(), Problem> {
        if books.begun.is_empty() && books.closing.is_none() {
            return self.remove(FILE);
        }
        self.edit(FILE, |_, _| {
            toml::to_string(books).map_err(|error| Problem::new(self.store.path(FILE), error))
        })
    }

    /// Records that the pass of `report` has begun. Beginning the same work again replaces the earlier record.
    pub fn begin_pass(&self, report: &Report, origin: &Origin) -> Result<Begun> {
        let line = |text: &String| ctx_text::brief(text, 500);
        let pass = Begun {
            at: origin.at,
            branch: origin.branch.clone(),
            mode: report.mode.name().to_owned(),
            pass_mode: report.pass_mode()?.to_owned(),
            topic: report.topic.as_ref().map(line),
            inputs: report.inputs.iter().map(line).collect(),
            reason: report.reason.as_ref().map(line),
            done_when: report.done_when.as_ref().map(line),
            closed: false,
            page: checksum(self.store, report.topic.as_deref()),
        };
        self.finish_closeout()?;
        let mut books = self.store.books()?;
        books.begun.retain(|old| {
            old.mode != pass.mode || !old.inputs.iter().all(|input| pass.inputs.contains(input))
        });
        books.begun.push(pass.clone());
        self.save_books(&books)?;
        Ok(pass)
    }

    /// Gives up the one open pass that `words` name, so that it is no longer reported. What it has
    /// written stays, and its sources keep their state.
    pub fn abort_pass(&self, words: &str) -> Result<Begun> {
        self.finish_closeout()?;
        let pass = matching::only(self.store.open_passes()?, words, "open pass")?;
        self.forget_passes(std::slice::from_ref(&pass))?;
        Ok(pass)
    }

    /// Forgets `passes`, which a handover has taken over.
    pub(crate) fn forget_passes(&self, passes: &[Begun]) -> Result<(), Problem> {
        if passes.is_empty() {
            return Ok(());
        }
        let mut books = self.store.books()?;
        books.begun.retain(|pass| !passes.contains(pass));
        self.save_books(&books)
    }
}
