//! The coverage ledger: in itself, and against the closeouts.

use std::collections::{BTreeMap, HashMap};

use ctx_store::kb::coverage::{Journey, State};
use ctx_store::kb::ledger::{self, FILE, Row};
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
    let (mut out, mut seen) = (subject.on(FILE), HashMap::new());
    for row @ Row { source, line, .. } in subject.ledger_rows() {
        if let Some(first) = seen.insert(source.to_lowercase(), line) {
            out.warn(
                "ledger-duplicate",
                *line,
                format!("{source} already has a row on line {first}"),
                "merge the two rows",
            );
        }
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
                format!("choose from {}", State::names(State::ALL)),
            ),
            Some(State::Superseded) if !names_successor(row, subject.ledger_rows()) => {
                out.warn(
                    "successor-missing",
                    *line,
                    format!("{source} is superseded, but its row names no successor"),
                    "write `superseded by NAME` in its Residue cell",
                );
            }
            Some(state) if state.claims_page() => pages(subject, row, state, &mut out),
            Some(_) => {}
        }
    }
    out.findings
}

fn names_successor(row: &Row, rows: &[Row]) -> bool {
    let text = format!("{} {} {}", row.state, row.residue, row.next_action).to_lowercase();
    ["by ", "successor", "→"]
        .iter()
        .any(|mark| text.contains(mark))
        || rows
            .iter()
            .any(|other| other.line != row.line && text.contains(&other.source.to_lowercase()))
}

fn pages(subject: &Subject, row: &Row, state: State, out: &mut OnFile) {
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
        match subject
            .store
            .page(slug)
            .ok()
            .flatten()
            .map(|page| page.shortfall(subject.evidence_rows()))
        {
            None => out.warn(
                "page-missing",
                row.line,
                format!(
                    "{source} is {state}, but the page {} does not exist",
                    page_of(slug)
                ),
                "restore the page, or correct the Topic cell",
            ),
            Some(Some(shortfall)) if state == State::Comprehensive => {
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
            Some(_) => {}
        }
    }
}

pub(crate) fn against_closeouts(subject: &Subject) -> Vec<Finding> {
    let Ok(rows) = &subject.ledger else {
        return Vec::new();
    };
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
        let agrees = |state| {
            mentions
                .iter()
                .any(|(at, _, journey)| at == newest && journey.end() == state)
        };
        let (source, end) = (&journey.source, journey.end());
        match rows
            .iter()
            .find(|row| row.is_of(source))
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
        let new = rows
            .iter()
            .find(|row| row.is_of(&old.source))
            .filter(|_| !told.contains_key(&old.source.to_lowercase()));
        if let Some((row, (from, to))) = new
            .and_then(|row| Some((row, old.state().zip(row.state())?)))
            .filter(|(_, (from, to))| !to.follows(Some(*from)))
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
