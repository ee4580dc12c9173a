//! The knowledge base: the coverage ledger, evidence, topic pages, and the books of a pass.

pub mod catalogue;
mod closing;
pub mod coverage;
pub mod evidence;
pub mod ledger;
pub mod passes;
pub mod records;
pub mod sources;
mod summary;
pub mod topics;

pub use closing::Closed;
use ctx_files::document::is_conflict_marker;
use ctx_files::table::{self, Table};
use ctx_text::markdown::live_lines;
pub use summary::Summary;

use crate::{Problem, Store, Writer};

/// The file, from `.context/`, in which findings are parked for a later pass.
pub const FINDINGS: &str = "ingest/findings.md";

impl Writer<'_> {
    /// Parks a finding for a later pass.
    pub fn add_finding(&self, text: &str, at: jiff::Timestamp) -> crate::Result<()> {
        let text = crate::add::line("the note", text)?;
        self.allow_merges()?;
        Ok(self.append(
            FINDINGS,
            "# Findings\n\n",
            &format!("- [{}] {text}\n", ctx_text::time::whole_second(at)),
        )?)
    }
}

/// A file that is a table, perhaps in parts and with prose around it.
struct Sheet {
    file: &'static str,
    title: &'static str,
    columns: &'static [&'static str],
    /// The columns that tell its table from any other.
    keys: &'static [&'static str],
}

impl Sheet {
    /// The tables in `text`. A file with rows but no header that we know is a problem, not an empty sheet.
    fn tables(&self, store: &Store, text: &str) -> Result<Vec<Table>, Problem> {
        let tables = Table::all(text, self.keys);
        match live_lines(text).find(|line| tables.is_empty() && line.text.starts_with('|')) {
            Some(line) => Err(self.problem(
                store,
                line.number,
                format!(
                    "the table lacks the header `| {} |`",
                    self.columns.join(" | ")
                ),
            )),
            None => Ok(tables),
        }
    }

    /// `text` with its first table, which is added if there is none. Refuses a file in the middle of a merge.
    fn for_editing(
        &self,
        store: &Store,
        text: &str,
        newline: &str,
    ) -> Result<(String, Table), Problem> {
        if let Some(line) = live_lines(text).find(|line| is_conflict_marker(line.text)) {
            return Err(self.problem(store, line.number, "has a merge conflict; resolve it first"));
        }
        let text = match self.tables(store, text)?.into_iter().next() {
            Some(table) => return Ok((text.to_owned(), table)),
            None => crate::notes::appended(
                text,
                &format!("# {}\n", self.title),
                &format!("\n{}", table::header(self.columns)),
                newline,
            ),
        };
        let table = Table::find(&text, self.keys)
            .ok_or_else(|| self.problem(store, 1, "a table cannot be added to it"))?;
        Ok((text, table))
    }

    fn problem(&self, store: &Store, line: usize, cause: impl Into<String>) -> Problem {
        Problem::at(store.path(self.file), ctx_files::Fault::new(line, cause))
    }
}

/// Whether a cell says that there is nothing.
pub fn is_nothing(text: &str) -> bool {
    ["", "none", "n/a", "na", "-", "—", "–"]
        .iter()
        .any(|nothing| {
            text.trim_matches(['`', ' ', '.'])
                .eq_ignore_ascii_case(nothing)
        })
}

/// The day of a date cell.
pub fn date(text: &str) -> Option<jiff::civil::Date> {
    ctx_text::time::parse(text)
        .ok()
        .map(|written| written.offset.to_datetime(written.at).date())
}
