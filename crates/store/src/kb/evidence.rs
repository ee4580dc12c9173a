//! The evidence index: numbered claims, each with its source and confidence.

use std::collections::{HashMap, HashSet};

use ctx_files::table::Table;
use ctx_text::Complaint;
use ctx_text::markdown::{live_lines, same_title};
use jiff::civil::Date;

use super::Sheet;
use crate::{Error, Problem, Result, Store, Writer, meaningful};

/// The file, from `.context/`, that holds the evidence index.
pub const FILE: &str = "kb/evidence-index.md";
pub(super) const COLUMNS: [&str; 9] = [
    "ID",
    "Claim",
    "Source",
    "Locator",
    "sha",
    "Confidence",
    "Tags",
    "Occurred",
    "Extracted",
];
const SHEET: Sheet = Sheet {
    file: FILE,
    title: "Evidence index",
    columns: &COLUMNS,
    keys: &["ID", "Claim"],
};

/// The number by which pages cite a claim. It is shown as `EV-007`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "EV-{:03}", self.0)
    }
}

/// Each id in `text`, and how it is spelled there.
pub fn ids_in(text: &str) -> impl Iterator<Item = (Id, &str)> {
    text.match_indices('-').filter_map(move |(dash, _)| {
        let start = dash.checked_sub(2).filter(|start| {
            text.get(*start..dash)
                .is_some_and(|mark| mark.eq_ignore_ascii_case("ev"))
        })?;
        let end = text[dash + 1..]
            .find(|c: char| !c.is_ascii_digit())
            .map_or(text.len(), |length| dash + 1 + length);
        let stands_alone = !text[..start].ends_with(char::is_alphanumeric);
        Some((
            Id(text[dash + 1..end].parse().ok().filter(|_| stands_alone)?),
            &text[start..end],
        ))
    })
}

/// The ids that `text` cites outside code and comments, with their spelling and line.
pub fn citations(text: &str) -> impl Iterator<Item = (Id, &str, usize)> {
    live_lines(text)
        .flat_map(|line| ids_in(line.text).map(move |(id, spelling)| (id, spelling, line.number)))
}

/// `EV-001..EV-003, EV-007`.
pub(super) fn ranges(mut ids: Vec<Id>) -> String {
    ids.sort_unstable();
    ids.dedup();
    let run = |run: &[Id]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    };
    ids.chunk_by(|a, b| b.0 - a.0 == 1)
        .map(run)
        .collect::<Vec<_>>()
        .join(", ")
}

/// The ids that a ledger's `cell` lists, singly or in ranges.
pub(super) fn listed_in(cell: &str) -> HashSet<Id> {
    const MAX_RANGE: usize = 100_000;
    let mut listed = HashSet::new();
    for part in cell.split([',', ';']) {
        match ids_in(part).map(|(id, _)| id.0).collect::<Vec<_>>()[..] {
            [first, last] if part.contains("..") => {
                listed.extend((first..=last).take(MAX_RANGE).map(Id));
            }
            ref each => listed.extend(each.iter().copied().map(Id)),
        }
    }
    listed
}

/// Whether a ledger's `cell` holds nothing but ids, so that it can be written anew.
pub(super) fn is_only_ids(cell: &str) -> bool {
    super::is_nothing(cell)
        || cell
            .chars()
            .all(|c| c.is_ascii_digit() || "EV-., ".contains(c))
}

/// A ledger's `cell`, so that it covers `ids` too. Whatever else was typed into it stays.
pub(super) fn covering(cell: &str, mut ids: Vec<Id>) -> String {
    let listed = listed_in(cell);
    ids.retain(|id| !listed.contains(id));
    if ids.is_empty() {
        cell.to_owned()
    } else if is_only_ids(cell) {
        ranges(listed.into_iter().chain(ids).collect())
    } else {
        format!("{cell}, {}", ranges(ids))
    }
}

/// How well a claim is supported, weakest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Band {
    /// A guess, which no source states.
    Speculative,
    /// Too weakly supported for a page that makes a source comprehensive.
    Low,
    /// The weakest band that a comprehensive source's page may cite.
    Medium,
    /// The best supported, which a page of any confidence may cite.
    High,
}

impl Band {
    /// The bands in words, for a message that offers them as choices.
    pub const CHOICES: &str = "high, medium, low or speculative";

    /// Every band, the weakest first.
    fn all() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter()
    }

    /// How the band is spelled in the index and on a page.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl std::str::FromStr for Band {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.split(['(', ',', ';']).next().unwrap_or(text);
        let band = Self::all().find(|band| same_title(band.name(), word));
        band.ok_or_else(|| {
            Error::Refused(
                Complaint::new(format!("`{text}` is not a confidence band"))
                    .hint(format!("choose {}", Self::CHOICES)),
            )
        })
    }
}

/// The cells of one row of the evidence index that checks need.
#[derive(Clone, Debug)]
pub struct Row {
    /// The id in its first cell, if that holds one.
    pub id: Option<Id>,
    /// The id as it is written, which may be no id.
    pub spelling: String,
    /// The band as it is written, which may be no known band.
    pub confidence: String,
    /// The name of the source that the claim comes from.
    pub source: String,
    /// When the thing claimed happened, as it is written.
    pub occurred: String,
    /// The row's line in the file, counted from 1.
    pub line: usize,
    /// Whether it has fewer cells than the header.
    pub is_short: bool,
}

/// The confidence of each id, for checking many pages against one evidence index.
pub struct Bands(HashMap<Id, Band>);

impl Bands {
    /// Leaves out rows with no readable id or band. An id that is used twice gets its weaker band.
    pub fn new(rows: &[Row]) -> Self {
        let mut bands = HashMap::new();
        for row in rows {
            if let (Some(id), Ok(band)) = (row.id, row.confidence.parse::<Band>()) {
                let weakest = bands.entry(id).or_insert(band);
                *weakest = band.min(*weakest);
            }
        }
        Self(bands)
    }

    /// The weakest evidence that `text` cites, with the lowest id among equals.
    pub fn weakest_cited_by(&self, text: &str) -> Option<(Band, Id)> {
        citations(text)
            .filter_map(|(id, ..)| Some((*self.0.get(&id)?, id)))
            .min()
    }
}

fn rows(table: &Table) -> Vec<Row> {
    let [id, source, confidence, occurred] =
        ["ID", "Source", "Confidence", "Occurred"].map(|title| table.column(title));
    let row = |row: &ctx_files::table::Row| Row {
        id: ids_in(&row.name(id)).next().map(|(id, _)| id),
        spelling: row.name(id),
        confidence: row.name(confidence),
        source: row.name(source),
        occurred: row.name(occurred),
        line: row.line,
        is_short: row.width() < table.header.width(),
    };
    table.rows.iter().map(row).collect()
}

impl Store {
    /// The rows of every table in the evidence index. A missing file has none.
    pub fn evidence(&self) -> Result<Vec<Row>, Problem> {
        Ok(SHEET
            .tables(self, &self.text(FILE)?.unwrap_or_default())?
            .iter()
            .flat_map(rows)
            .collect())
    }
}

/// A row about to be added.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What is claimed.
    pub text: String,
    /// The name of the source that says so.
    pub source: String,
    /// Where in the source it says so, such as a page or a range of lines.
    pub locator: String,
    /// The commit, for a source in the repository.
    pub sha: String,
    /// How well the source supports the claim.
    pub confidence: Band,
    /// Free labels for finding the row again.
    pub tags: Vec<String>,
    /// When the thing claimed happened, for a source that is dated.
    pub occurred: Option<Date>,
}

impl Writer<'_> {
    /// Adds a row under the next free id. In an evidence-only pass it is tagged so.
    pub fn add_evidence(&self, claim: &Claim, today: Date) -> Result<Id> {
        let mut tags = claim.tags.clone();
        let only = crate::pass::EVIDENCE_ONLY;
        let is_running = |pass: &super::passes::Begun| {
            jiff::tz::TimeZone::UTC
                .to_datetime(pass.at)
                .date()
                .tomorrow()
                .is_ok_and(|day| today <= day)
        };
        if self
            .store
            .open_passes()?
            .last()
            .is_some_and(|pass| pass.pass_mode == only && is_running(pass))
            && !tags.iter().any(|tag| tag == only)
        {
            tags.push(only.to_owned());
        }
        let (text, source) = (
            meaningful("the claim", &claim.text, &[])?,
            meaningful("--source", &claim.source, &[])?,
        );
        let mut id = Id(0);
        self.edit(FILE, |old, newline| {
            let (old, table) = SHEET.for_editing(self.store, old, newline)?;
            // A row that is commented out, or in a second table, still owns its id.
            let first_cells = old.lines().filter_map(|line| {
                line.split('|')
                    .find(|cell| cell.contains(char::is_alphanumeric))
                    .filter(|_| line.contains('|'))
            });
            let taken = first_cells
                .filter_map(|cell| Some(ids_in(cell).next()?.0))
                .chain(rows(&table).into_iter().filter_map(|row| row.id));
            // So does a deleted row that the ledger still cites.
            let ledger = self.store.ledger().unwrap_or_default();
            let taken = taken.chain(
                ledger
                    .iter()
                    .flat_map(|row| ids_in(&row.evidence))
                    .map(|(id, _)| id),
            );
            let taken = taken.chain(
                super::records::parse(&old)
                    .into_iter()
                    .flat_map(|row| row.former_ids),
            );
            id = Id(taken
                .max()
                .map_or(Some(1), |highest| highest.0.checked_add(1))
                .ok_or_else(|| Error::Refused("no evidence id is left".into()))?);
            let cells = [
                id.to_string(),
                text,
                source,
                claim.locator.clone(),
                claim.sha.clone(),
                claim.confidence.name().to_owned(),
                tags.join(", "),
                claim
                    .occurred
                    .map(|day| day.to_string())
                    .unwrap_or_default(),
                today.to_string(),
            ];
            let values: Vec<_> = COLUMNS
                .into_iter()
                .zip(cells.map(|cell| ctx_text::clean(&cell).into_owned()))
                .collect();
            if let Some((title, _)) = values
                .iter()
                .find(|(title, value)| !value.is_empty() && table.column(title).is_none())
            {
                return Err(SHEET
                    .problem(
                        self.store,
                        table.header.line,
                        format!("the table has no `{title}` column; add it"),
                    )
                    .into());
            }
            Ok::<_, Error>(table.set(&old, None, &values, newline))
        })?;
        self.allow_merges()?;
        Ok(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_gains_only_the_ids_that_it_lacks() {
        let ids = || (1..=5_001).map(Id).collect();
        assert_eq!(covering("EV-001..EV-5000", ids()), "EV-001..EV-5001");
        assert_eq!(
            covering("see EV-001..EV-5000", ids()),
            "see EV-001..EV-5000, EV-5001"
        );
    }

    #[test]
    fn an_id_that_is_used_twice_has_its_weaker_band() {
        let text = "| ID | Claim | Confidence |\n| EV-001 | a | high |\n| EV-002 | b | low |\n\
                    | EV-002 | c | high |\n| EV-003 | d | speculative |\n";
        let bands = Bands::new(&rows(&Table::find(text, SHEET.keys).unwrap()));
        assert_eq!(
            bands.weakest_cited_by("EV-001, EV-002, EV-009"),
            Some((Band::Low, Id(2)))
        );
        assert_eq!(bands.weakest_cited_by("EV-009"), None);
    }
}
