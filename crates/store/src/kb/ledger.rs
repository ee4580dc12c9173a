//! The source-coverage ledger: one row per source.

use std::collections::{HashMap, HashSet};

use ctx_files::table::Table;
use serde::{Deserialize, Serialize};

use super::Sheet;
use super::coverage::State;
use crate::{Problem, Store};

/// The file, from `.context/`, that holds the ledger.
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

/// What the ledger says of one source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The source's name, without the markup or link around it.
    pub source: String,
    /// The slugs of the pages that it feeds, with commas between them.
    pub topic: String,
    /// As it is written, which may be no known state.
    pub state: String,
    /// The ids of its evidence, such as `EV-001..EV-003`.
    pub evidence: String,
    /// What was left out of it, or why it was skipped or superseded.
    pub residue: String,
    /// What the next pass should do with it.
    pub next_action: String,
    /// The day of the last pass on it, as it is written.
    pub updated: String,
    /// The row's line in the file, counted from 1.
    pub line: usize,
    /// It has fewer cells than the header.
    #[serde(skip)]
    pub is_short: bool,
}

impl Row {
    /// The state in its State cell, if that is a known one.
    pub fn state(&self) -> Option<State> {
        State::parse(&self.state)
    }

    /// Whether it is the row of `source`, ignoring letter case and markup around that name.
    pub fn is_of(&self, source: &str) -> bool {
        self.source.to_lowercase() == key(source)
    }

    fn cells(&self) -> [&String; 7] {
        [
            &self.source,
            &self.topic,
            &self.state,
            &self.evidence,
            &self.residue,
            &self.next_action,
            &self.updated,
        ]
    }

    /// The column and text of each cell that differs from that of `old`.
    fn changes_from(&self, old: &Self) -> Vec<(&'static str, String)> {
        COLUMNS
            .into_iter()
            .zip(self.cells().into_iter().zip(old.cells()))
            .filter(|(_, (new, old))| new != old)
            .map(|(column, (new, _))| (column, new.clone()))
            .collect()
    }

    /// The topics that it feeds.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        self.topic
            .split(',')
            .map(|slug| slug.trim_matches(['`', ' ', '/']))
            .filter(|slug| !super::is_nothing(slug))
    }
}

/// The name of a source without the letter case and markup in which its mentions differ.
pub fn key(source: &str) -> String {
    source.trim_matches(['`', '*', ' ']).to_lowercase()
}

/// Finds the rows of a source without a pass over the ledger for each.
pub struct BySource<'a>(HashMap<String, Vec<&'a Row>>);

impl<'a> BySource<'a> {
    /// Groups `rows` by their source, in any letter case.
    pub fn new(rows: &'a [Row]) -> Self {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for row in rows {
            groups
                .entry(row.source.to_lowercase())
                .or_default()
                .push(row);
        }
        Self(groups)
    }

    /// The rows for which [`Row::is_of`] holds, in the ledger's order. A sound ledger has at most one.
    pub fn rows_of(&self, source: &str) -> &[&'a Row] {
        self.0.get(&key(source)).map_or(&[], Vec::as_slice)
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
    let row = |row: &ctx_files::table::Row| Row {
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

/// Like [`parse`], with the table and the line of each row, for editing it.
pub fn tables(text: &str) -> Vec<(Table, Vec<Row>)> {
    let tables = Table::all(text, SHEET.keys).into_iter();
    tables
        .map(|table| {
            let rows = rows(&table);
            (table, rows)
        })
        .collect()
}

/// The ledger `text` with `updates` made. Cells that they do not change keep their bytes.
pub(super) fn updated(
    store: &Store,
    text: &str,
    updates: &[Update],
    newline: &str,
) -> Result<String, Problem> {
    let (mut text, mut rest) = (text.to_owned(), updates);
    while !rest.is_empty() {
        // A second update of one source must see what the first one wrote.
        let mut sources = HashSet::new();
        let distinct = rest
            .iter()
            .take_while(|update| sources.insert(key(&update.row.source)));
        let (batch, later) = rest.split_at(distinct.count());
        text = updated_at_once(store, &text, batch, newline)?;
        rest = later;
    }
    Ok(text)
}

/// Makes `updates`, which are each of another source, in one pass over the ledger.
fn updated_at_once(
    store: &Store,
    text: &str,
    updates: &[Update],
    newline: &str,
) -> Result<String, Problem> {
    let (text, first) = SHEET.for_editing(store, text, newline)?;
    let tables = SHEET.tables(store, &text)?;
    let mut known = HashMap::new();
    for table in &tables {
        for (row, place) in rows(table).into_iter().zip(&table.rows) {
            known
                .entry(row.source.to_lowercase())
                .or_insert((table, place, row));
        }
    }

    let (mut edits, mut added) = (Vec::new(), String::new());
    for Update { from, row } in updates {
        let found = known.get(&key(&row.source));
        if found.and_then(|(.., old)| old.state()) != *from {
            continue;
        }
        let Some((table, place, old)) = found else {
            added.push_str(&first.row_text(None, &row.changes_from(&Row::default())));
            added.push_str(newline);
            continue;
        };
        if place.width() > table.header.width() {
            return Err(SHEET.problem(
                store,
                place.line,
                "this row has more cells than the header; write a `|` within a cell as `\\|`",
            ));
        }
        let line = table.row_text(Some(place), &row.changes_from(old));
        edits.push((place.range.clone(), line));
    }

    if !added.is_empty() && !text[..first.end].ends_with('\n') {
        added.insert_str(0, newline);
    }
    edits.push((first.end..first.end, added));
    Ok(ctx_text::spliced(&text, edits))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn update(source: &str, from: Option<State>, to: State) -> Update {
        let row = Row {
            source: source.to_owned(),
            state: to.to_string(),
            ..Row::default()
        };
        Update { from, row }
    }

    #[test]
    fn many_updates_land_in_their_own_rows() {
        let store = Store::snapshot(std::path::Path::new("project"), Default::default());
        let head = "| Source | State |\n|---|---|\n";
        let text = format!("{head}| A | admitted |\n| B | admitted |\n\n{head}| C | admitted |");
        let admitted = Some(State::Admitted);
        let updates = [
            update("C", admitted, State::Skipped),
            update("N", None, State::Admitted),
            update("A", admitted, State::Skipped),
            update("B", Some(State::Discovered), State::Skipped),
            update("M", None, State::Discovered),
            update("N", admitted, State::Skipped),
        ];
        assert_eq!(
            updated(&store, &text, &updates, "\n").unwrap(),
            format!(
                "{head}| A | skipped |\n| B | admitted |\n| N | skipped |\n| M | discovered |\n\n\
                 {head}| C | skipped |"
            )
        );
    }

    #[test]
    fn a_source_is_found_in_any_case_and_markup() {
        let rows = ["Wiki", "Other", "WIKI"].map(|name| update(name, None, State::Admitted).row);
        let by_source = BySource::new(&rows);
        assert_eq!(by_source.rows_of("`wiki`"), [&rows[0], &rows[2]]);
        assert!(by_source.rows_of("wik").is_empty());
    }
}
