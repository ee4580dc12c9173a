//! The coverage ledger: in itself, and against the closeouts.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use aho_corasick::AhoCorasick;
use ctx_store::kb::coverage::{Journey, State, Step};
use ctx_store::kb::ledger::{self, BySource, FILE, Row};
use ctx_store::kb::topics::page_of;
use ctx_store::kb::{self};
use jiff::Timestamp;

use crate::subject::OnFile;
use crate::{Finding, Status, Subject};

const RECORD: &str = "correct the row, or record the move with `ctx kb-ingest closeout --coverage`";

pub(crate) fn rows(subject: &Subject) -> Vec<Finding> {
    if let Err(problem) = &subject.ledger {
        return vec![Finding::of(
            Status::Warning,
            "ledger-malformed",
            problem.clone(),
            "make it a readable file with that table",
        )];
    }
    let mut out = subject.on(FILE);
    let sources = LazyCell::new(|| Sources::new(subject.ledger_rows()));
    let mut verdicts = HashMap::new();
    for row @ Row { source, line, .. } in subject.ledger_rows() {
        if row.is_short {
            out.warn(
                "ledger-short-row",
                *line,
                format!("the row of {source} has fewer cells than the header"),
                "give it all seven cells",
            );
            continue;
        }
        if kb::date(&row.updated).is_none() {
            out.warn(
                "ledger-date",
                *line,
                format!(
                    "the Updated cell of {source}, `{}`, is not a date",
                    row.updated
                ),
                "write it as YYYY-MM-DD",
            );
        }
        match row.state() {
            None => out.warn(
                "ledger-unknown-state",
                *line,
                format!("{source} is in the unknown state `{}`", row.state),
                format!("choose from {}", State::names(State::all())),
            ),
            Some(State::Superseded) if !sources.has_successor(row) => {
                out.warn(
                    "successor-missing",
                    *line,
                    format!("{source} is superseded, but its row names no successor"),
                    "write `superseded by NAME` in its Residue cell",
                );
            }
            Some(state) if state.claims_page() => {
                pages(subject, row, state, &mut verdicts, &mut out);
            }
            Some(_) => {}
        }
    }
    out.findings
}

/// Finds the names of the ledger's sources in a text, all in one scan.
struct Sources<'a> {
    rows: &'a [Row],
    names: Option<AhoCorasick>,
}

impl<'a> Sources<'a> {
    fn new(rows: &'a [Row]) -> Self {
        let names = AhoCorasick::new(rows.iter().map(|row| row.source.to_lowercase())).ok();
        Self { rows, names }
    }

    /// Whether `row` says what took its place, in so many words or by naming another row's source.
    fn has_successor(&self, row: &Row) -> bool {
        let text = format!("{} {} {}", row.state, row.residue, row.next_action).to_lowercase();
        if ["by ", "successor", "→"]
            .iter()
            .any(|mark| text.contains(mark))
        {
            return true;
        }
        self.names
            .iter()
            .flat_map(|names| names.find_overlapping_iter(&text))
            .any(|found| self.rows[found.pattern().as_usize()].line != row.line)
    }
}

/// What a topic's page can support. Many sources feed one page, so it is worked out once.
enum Verdict {
    Missing,
    /// Why the page cannot make a source comprehensive.
    FallsShort(String),
    Sound,
}

impl Verdict {
    fn of(subject: &Subject, slug: &str) -> Self {
        let Ok(Some(page)) = subject.store.page(slug) else {
            return Self::Missing;
        };
        page.shortfall_against(&subject.bands)
            .map_or(Self::Sound, Self::FallsShort)
    }
}

fn pages<'a>(
    subject: &Subject,
    row: &'a Row,
    state: State,
    verdicts: &mut HashMap<&'a str, Verdict>,
    out: &mut OnFile,
) {
    let source = &row.source;
    if row.topics().next().is_none() {
        out.warn(
            "page-missing",
            row.line,
            format!("{source} is {state}, but has no topic"),
            "put the page's slug in its Topic cell",
        );
    }
    for slug in row.topics() {
        match verdicts
            .entry(slug)
            .or_insert_with(|| Verdict::of(subject, slug))
        {
            Verdict::Missing => out.warn(
                "page-missing",
                row.line,
                format!(
                    "{source} is {state}, but the page {} does not exist",
                    page_of(slug)
                ),
                "restore the page, or correct the Topic cell",
            ),
            Verdict::FallsShort(shortfall) if state == State::Comprehensive => {
                let fix = format!(
                    "mend the page, or reopen the source with `--coverage {source}=reopened`"
                );
                out.warn(
                    "comprehensive-unsupported",
                    row.line,
                    format!("{source} is comprehensive, but its page {slug} {shortfall}"),
                    fix,
                );
            }
            Verdict::FallsShort(_) | Verdict::Sound => {}
        }
    }
}

pub(crate) fn against_closeouts(subject: &Subject) -> Vec<Finding> {
    let Ok(rows) = &subject.ledger else {
        return Vec::new();
    };
    let rows = BySource::new(rows);
    let mut told: BTreeMap<String, Vec<(Timestamp, &str, Journey)>> = BTreeMap::new();
    for (_, closeout) in subject.readable_closeouts() {
        for journey in Journey::all_in(closeout.coverage().unwrap_or_default()) {
            told.entry(journey.source.to_lowercase())
                .or_default()
                .push((closeout.written.at, &closeout.name, journey));
        }
    }
    let mut out = subject.on(FILE);
    for mentions in told.values() {
        let Some((newest, name, journey)) = mentions.iter().max_by_key(|(at, ..)| *at) else {
            continue;
        };
        // The order of two passes in one second is not recorded.
        let is_last_word = |state| {
            mentions
                .iter()
                .any(|(at, _, journey)| at == newest && journey.end() == state)
        };
        // A pass on another branch may have got further, unseen by the passes after it.
        let is_further_elsewhere = |state: State| {
            let Some((reached, ..)) = mentions
                .iter()
                .filter(|(.., it)| it.end() == state)
                .max_by_key(|(at, ..)| *at)
            else {
                return false;
            };
            let mut later = mentions.iter().filter(|(at, ..)| at > reached);
            later.all(|(.., it)| state.follows(Some(it.end())) && !it.steps.contains(&Step::Reopen))
        };
        let agrees = |state| is_last_word(state) || is_further_elsewhere(state);
        let (source, end) = (&journey.source, journey.end());
        match rows
            .rows_of(source)
            .first()
            .map(|row| (row.line, row.state()))
        {
            None if !source.contains([' ', ',']) => out.warn(
                "ledger-disagrees",
                1,
                format!("{source} has no row, but {name} left it {end}"),
                RECORD,
            ),
            Some((line, Some(state))) if !agrees(state) && state.follows(Some(end)) => {
                out.warn(
                    "ledger-disagrees",
                    line,
                    format!(
                        "{source} is {state}, but the last closeout on it, {name}, left it {end}"
                    ),
                    RECORD,
                );
            }
            Some((line, Some(state))) if !agrees(state) => {
                out.warn(
                    "illegal-transition",
                    line,
                    format!("{source} is {state}, an illegal transition from {end}, where {name} left it"),
                    RECORD,
                );
            }
            _ => {}
        }
    }
    for old in subject
        .committed_text(FILE)
        .and_then(|text| ledger::parse(subject.store, &text).ok())
        .unwrap_or_default()
    {
        if told.contains_key(&old.source.to_lowercase()) {
            continue;
        }
        if let Some(row) = rows.rows_of(&old.source).first()
            && let (Some(from), Some(to)) = (old.state(), row.state())
            && !to.follows(Some(from))
        {
            out.warn(
                "illegal-transition",
                row.line,
                format!(
                    "{} is {to}, an illegal transition from {from} in the last commit",
                    row.source
                ),
                RECORD,
            );
        }
    }
    out.findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_successor_is_another_rows_source_or_is_called_one() {
        let row = |line, source: &str, residue: &str| Row {
            line,
            source: source.to_owned(),
            residue: residue.to_owned(),
            ..Row::default()
        };
        let rows = [
            row(1, "Wiki", "see WIKI-2"),
            row(2, "Wiki-2", "gone"),
            row(3, "Manual", "the manual is old"),
            row(4, "Notes", "replaced by a book"),
        ];
        let sources = Sources::new(&rows);
        assert_eq!(
            rows.each_ref().map(|row| sources.has_successor(row)),
            [true, false, false, true]
        );
    }
}
