//! The passes that have begun and have no closeout yet. They belong to one checkout, so git does not track them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::closing::Closing;
use crate::pass::Report;
use crate::{Origin, Problem, Result, Store, Writer};

pub const FILE: &str = "state/passes.toml";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Begun {
    pub at: Timestamp,
    pub branch: String,
    pub mode: String,
    pub pass_mode: String,
    pub topic: Option<String>,
    /// The sources that count as not ingested if it never closes.
    pub inputs: Vec<String>,
    pub reason: Option<String>,
    pub done_when: Option<String>,
}

impl Begun {
    /// One sentence, with the time as `when`.
    pub fn describe(&self, when: &str) -> String {
        let topic = self.topic.as_ref().map(|topic| format!(" on {topic}")).unwrap_or_default();
        let inputs = if self.inputs.is_empty() { "whatever it read".to_owned() } else { self.inputs.join(", ") };
        format!(
            "The {} pass{topic} that began {when} has no closeout. Unless it is still running, it died. Not ingested: {inputs}",
            self.pass_mode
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

/// What is still open of `begun` after a closeout that names `sources`. It ends the newest pass that it could be the
/// closeout of, and takes its sources off the others.
pub(super) fn still_open(mut begun: Vec<Begun>, report: &Report, sources: &[&str]) -> Vec<Begun> {
    let is_named = |input: &String| sources.iter().any(|source| source.eq_ignore_ascii_case(input));
    let same_mode = |pass: &Begun| pass.mode == report.mode.name();
    let same_work =
        |pass: &Begun| pass.inputs.iter().any(is_named) || (pass.topic.is_some() && pass.topic == report.topic);
    let own = begun.iter().rposition(|pass| same_mode(pass) && same_work(pass));
    let own = own.or(begun.iter().rposition(|pass| same_mode(pass) && (sources.is_empty() || pass.inputs.is_empty())));
    own.into_iter().for_each(|n| drop(begun.remove(n)));
    begun.retain_mut(|pass| {
        let had_inputs = !pass.inputs.is_empty();
        let is_same = same_mode(pass);
        pass.inputs.retain(|input| !is_same || !is_named(input));
        !had_inputs || !pass.inputs.is_empty()
    });
    begun
}

impl Store {
    pub(super) fn books(&self) -> Result<Books, Problem> {
        let text = self.text(FILE)?.unwrap_or_default();
        toml::from_str(&text).map_err(|error| {
            let line = ctx_text::line_of(&text, error.span().map_or(0, |span| span.start));
            Problem::at(
                self.path(FILE),
                ctx_text::Fault::new(line, format!("{}; mend it, or move it aside", error.message())),
            )
        })
    }

    /// Oldest first.
    pub fn open_passes(&self) -> Result<Vec<Begun>, Problem> {
        let books = self.books()?;
        Ok(books.closing.filter(|closing| closing.is_committed(self)).map_or(books.begun, |closing| closing.begun))
    }
}

impl Writer<'_> {
    pub(super) fn save_books(&self, books: &Books) -> Result<(), Problem> {
        if books.begun.is_empty() && books.closing.is_none() {
            return self.remove(FILE);
        }
        self.edit(FILE, |_, _| toml::to_string(books).map_err(|error| Problem::new(self.store.path(FILE), error)))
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
        };
        self.finish_closeout()?;
        let mut books = self.store.books()?;
        books.begun.retain(|old| old.mode != pass.mode || !old.inputs.iter().all(|input| pass.inputs.contains(input)));
        books.begun.push(pass.clone());
        self.save_books(&books)?;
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
