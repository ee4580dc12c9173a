//! Whole rows of the evidence index, for showing and for renumbering them.
//!
//! A row that is renumbered after a merge gets a tag such as `was:EV-007`. Closeouts are never
//! edited, so their citations reach the row through that tag.

use std::ops::Range;
use std::rc::Rc;

use ctx_files::table::{self, Table};

use super::evidence::{self, COLUMNS, Id, ids_in};

const FORMER_ID: &str = "was:";

/// One row that has an id.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its id.
    pub id: Id,
    /// The ids that it had before a merge.
    pub former_ids: Vec<Id>,
    /// Its other tags.
    pub tags: Vec<String>,
    table: Rc<Table>,
    place: usize,
}

/// The rows of the evidence index `text` that have an id.
pub fn parse(text: &str) -> Vec<Record> {
    let mut records = Vec::new();
    for table in Table::all(text, &COLUMNS[..2]).into_iter().map(Rc::new) {
        let (id_column, tags_column) = (table.column("ID"), table.column("Tags"));
        for (place, row) in table.rows.iter().enumerate() {
            let Some(id) = ids_in(&row.name(id_column)).next().map(|(id, _)| id) else {
                continue;
            };
            let tags = row.text(tags_column);
            let tags = tags
                .split(',')
                .map(str::trim)
                .filter(|tag| !super::is_nothing(tag));
            let (former, tags): (Vec<_>, Vec<_>) = tags.partition(|tag| tag.starts_with(FORMER_ID));
            records.push(Record {
                id,
                former_ids: former
                    .iter()
                    .flat_map(|tag| ids_in(tag))
                    .map(|(id, _)| id)
                    .collect(),
                tags: tags.into_iter().map(str::to_owned).collect(),
                table: Rc::clone(&table),
                place,
            });
        }
    }
    records
}

impl Record {
    /// Its line in the file.
    pub fn row(&self) -> &table::Row {
        &self.table.rows[self.place]
    }

    /// The text in the column `title`.
    pub fn cell(&self, title: &str) -> String {
        self.row().text(self.table.column(title))
    }

    /// What stays the same when it is renumbered or reassessed: its claim, and where that comes from.
    pub fn identity(&self) -> [String; 3] {
        ["Claim", "Source", "Locator"].map(|title| self.cell(title))
    }

    /// Whether the two rows differ in nothing but their ids.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let mut columns = COLUMNS
            .iter()
            .filter(|title| !["ID", "Tags"].contains(title));
        self.tags == other.tags && columns.all(|title| self.cell(title) == other.cell(title))
    }

    /// Its id and its former ones.
    pub fn all_ids(&self) -> impl Iterator<Item = Id> {
        self.former_ids.iter().copied().chain([self.id])
    }

    /// The edit that gives it `id`, and records `former` beside the ids that it has had. `None` if the
    /// table has no column to record them in.
    pub fn renumbered(
        &self,
        id: Id,
        former: impl Iterator<Item = Id>,
    ) -> Option<(Range<usize>, String)> {
        let mut former: Vec<_> = self
            .all_ids()
            .chain(former)
            .filter(|own| *own != id)
            .collect();
        former.sort_unstable();
        former.dedup();
        if !former.is_empty() {
            self.table.column("Tags")?;
        }
        let mut tags = self.tags.clone();
        tags.extend(former.iter().map(|id| format!("{FORMER_ID}{id}")));
        let values = [("ID", id.to_string()), ("Tags", tags.join(", "))];
        let changed = if former.is_empty() {
            &values[..1]
        } else {
            &values
        };
        Some((
            self.row().range.clone(),
            self.table.row_text(Some(self.row()), changed),
        ))
    }
}

/// The ids that a ledger's `cell` lists.
pub fn covered_by(cell: &str) -> Vec<Id> {
    evidence::listed_in(cell).into_iter().collect()
}

/// A ledger's `cell` with `added`, and without `removed` unless it has words of somebody's own.
pub fn cell_with(cell: &str, added: Vec<Id>, removed: &[Id]) -> String {
    if removed.is_empty() || !evidence::is_only_ids(cell) {
        return evidence::covering(cell, added);
    }
    let mut ids = covered_by(cell);
    ids.retain(|id| !removed.contains(id));
    ids.extend(added);
    evidence::ranges(ids)
}
