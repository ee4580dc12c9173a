//! The source-coverage ledger: one row per source.

use ctx_text::table::Table;
use serde::{Deserialize, Serialize};

use super::Sheet;
use super::coverage::State;
use crate::{Problem, Store};

pub const FILE: &str = "kb/source-coverage.md";
const COLUMNS: [&str; 7] = [
    "Source",
    "Topic",
    "State",
    "EV coverage",
    "Residue",
    "Next action",
    "Updated",
];
const SHEET: Sheet = Sheet {
    file: FILE,
    title: "Source coverage",
    columns: &COLUMNS,
    keys: &["Source", "State"],
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub source: String,
    pub topic: String,
    /// As it is written, which may be no known state.
    pub state: String,
    pub evidence: String,
    pub residue: String,
    pub next_action: String,
    pub updated: String,
    pub line: usize,
    /// It has fewer cells than the header.
    #[serde(skip)]
    pub is_short: bool,
}

impl Row {
    pub fn state(&self) -> Option<State> {
        State::parse(&self.state)
    }

    pub fn is_of(&self, source: &str) -> bool {
        self.source.to_lowercase() == source.trim_matches(['`', '*', ' ']).to_lowercase()
    }

    /// The topics that it feeds.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        self.topic
            .split(',')
            .map(|slug| slug.trim_matches(['`', ' ', '/']))
            .filter(|slug| !super::is_nothing(slug))
    }
}

/// A row as a pass leaves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Update {
    /// The state that the pass found, so that doing it again cannot undo a later edit.
    pub from: Option<State>,
    pub row: Row,
}

fn rows(table: &Table) -> Vec<Row> {
    let [
        source,
        topic,
        state,
        evidence,
        residue,
        next_action,
        updated,
    ] = COLUMNS.map(|title| table.column(title));
    let row = |row: &ctx_text::table::Row| Row {
        source: row.name(source),
        topic: row.name(topic),
        state: row.name(state),
        evidence: row.text(evidence),
        residue: row.text(residue),
        next_action: row.text(next_action),
        updated: row.name(updated),
        line: row.line,
        is_short: row.width() < table.header.width(),
    };
    table.rows.iter().map(row).collect()
}

/// The rows of the ledger `text`.
pub fn parse(store: &Store, text: &str) -> Result<Vec<Row>, Problem> {
    Ok(SHEET.tables(store, text)?.iter().flat_map(rows).collect())
}

/// The ledger `text` with `updates` made. Cells that they do not change keep their bytes.
pub(super) fn updated(
    store: &Store,
    text: &str,
    updates: &[Update],
    newline: &str,
) -> Result<String, Problem> {
    updates
        .iter()
        .try_fold(text.to_owned(), |text, Update { from, row }| {
            let (text, first) = SHEET.for_editing(store, &text, newline)?;
            let holds_it = |table: &Table| rows(table).iter().any(|old| old.is_of(&row.source));
            let table = SHEET
                .tables(store, &text)?
                .into_iter()
                .find(holds_it)
                .unwrap_or(first);
            let old = rows(&table)
                .into_iter()
                .zip(&table.rows)
                .find(|(old, _)| old.is_of(&row.source));
            if old.as_ref().and_then(|(old, _)| old.state()) != *from {
                return Ok(text);
            }
            if let Some((_, place)) = old
                .as_ref()
                .filter(|(_, place)| place.width() > table.header.width())
            {
                return Err(SHEET.problem(
                    store,
                    place.line,
                    "this row has more cells than the header; write a `|` within a cell as `\\|`",
                ));
            }
            let cells = |row: &Row| {
                [
                    &row.source,
                    &row.topic,
                    &row.state,
                    &row.evidence,
                    &row.residue,
                    &row.next_action,
                    &row.updated,
                ]
                .map(String::clone)
            };
            let before = old.as_ref().map(|(old, _)| cells(old)).unwrap_or_default();
            let values: Vec<_> = COLUMNS
                .into_iter()
                .zip(cells(row))
                .zip(before)
                .filter(|((_, new), old)| new != old)
                .map(|(value, _)| value)
                .collect();
            Ok(table.set(&text, old.map(|(_, place)| place), &values, newline))
        })
}

impl Store {
    /// The ledger's rows, as they will be once a closeout that was cut off is finished.
    pub fn ledger(&self) -> Result<Vec<Row>, Problem> {
        let text = self.text(FILE)?.unwrap_or_default();
        let pending = self
            .books()
            .ok()
            .and_then(|books| books.closing)
            .filter(|closing| closing.is_committed(self));
        parse(
            self,
            &pending
                .and_then(|closing| updated(self, &text, &closing.updates, "\n").ok())
                .unwrap_or(text),
        )
    }
}
