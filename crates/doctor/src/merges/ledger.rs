//! A source that a merge has left with several rows, and ids in the ledger that have moved.

use ctx_files::table::{self, Table};
use ctx_store::kb::coverage::{Journey, State, Step};
use ctx_store::kb::ledger::{self, Row};
use ctx_store::kb::{evidence, is_nothing, records};

use super::{Damage, removal, repeated};
use crate::Subject;

const EVIDENCE: &str = "EV coverage";

/// A row, with where it stands.
struct Placed<'a> {
    row: &'a Row,
    table: &'a Table,
    line: &'a table::Row,
}

fn placed(tables: &[(Table, Vec<Row>)]) -> impl Iterator<Item = Placed<'_>> {
    tables.iter().flat_map(|(table, rows)| {
        let lines = rows.iter().zip(&table.rows);
        lines.map(move |(row, line)| Placed { row, table, line })
    })
}

pub(super) fn doubled_rows(subject: &Subject, _: &str, text: &str) -> Vec<Damage> {
    let (tables, mut damage) = (ledger::tables(text), Vec::new());
    for copies in repeated(placed(&tables), |it| ledger::key(&it.row.source)) {
        let (first, second) = (copies[0].row, copies[1].row);
        let journeys = journeys_of(subject, &first.source);
        let outranks_all = |it: &&Placed| {
            copies
                .iter()
                .all(|other| outranks(it.row, other.row, &journeys))
        };
        let kept = copies
            .iter()
            .rev()
            .filter(outranks_all)
            .max_by_key(|it| (&it.row.updated, &it.row.next_action));
        let states = if first.state == second.state {
            String::new()
        } else {
            format!(", so it is both {} and {}", first.state, second.state)
        };
        damage.push(Damage {
            name: "ledger-duplicate",
            line: second.line,
            message: format!(
                "{} already has a row on line {}{states}",
                second.source, first.line
            ),
            repair: kept
                .map(|kept| merged(kept, &copies, text))
                .ok_or("decide which state holds, and merge the rows"),
        });
    }
    damage
}

/// What the closeouts say of `source`, oldest first.
fn journeys_of(subject: &Subject, source: &str) -> Vec<Journey> {
    let mut closeouts: Vec<_> = subject
        .readable_closeouts()
        .map(|(_, closeout)| closeout)
        .collect();
    closeouts.sort_by_key(|closeout| closeout.written.at);
    let journeys = closeouts
        .iter()
        .flat_map(|it| Journey::all_in(it.coverage().unwrap_or_default()));
    journeys
        .filter(|journey| ledger::key(&journey.source) == ledger::key(source))
        .collect()
}

/// Whether `row` says all that `other` does. To skip a source on one side and work on it on the other
/// is a disagreement, which no rule settles.
fn outranks(row: &Row, other: &Row, journeys: &[Journey]) -> bool {
    let (Some(state), Some(theirs)) = (row.state(), other.state()) else {
        return row.state == other.state;
    };
    let was_reopened = |from: State| {
        let last = journeys.iter().rposition(|journey| journey.end() == from);
        let later = &journeys[last.map_or(0, |place| place + 1)..];
        from.is_finished()
            && later
                .iter()
                .any(|journey| journey.steps.contains(&Step::Reopen))
    };
    let has_moved_on = |journey: &Journey| {
        journey.steps.contains(&Step::To(theirs, None)) && journey.end() == state
    };
    match state {
        _ if state == theirs => true,
        _ if was_reopened(theirs) => true,
        _ if was_reopened(state) || !state.follows(Some(theirs)) => false,
        State::Skipped | State::Superseded => {
            theirs <= State::Admitted || journeys.iter().any(has_moved_on)
        }
        _ => true,
    }
}

/// The edits that leave only `kept`, with the evidence and the topics of all `copies`.
fn merged(kept: &Placed, copies: &[Placed], text: &str) -> Vec<super::Edit> {
    let ids = copies
        .iter()
        .flat_map(|it| records::covered_by(&it.row.evidence))
        .collect();
    let mut values = vec![(EVIDENCE, records::cell_with(&kept.row.evidence, ids, &[]))];
    let mut topics: Vec<_> = kept.row.topics().collect();
    for topic in copies.iter().flat_map(|it| it.row.topics()) {
        if !topics.contains(&topic) {
            topics.push(topic);
        }
    }
    if topics.len() > kept.row.topics().count() {
        values.push(("Topic", topics.join(", ")));
    }
    // What another pass left out is still left out, unless the source has moved on since.
    let mut residues = vec![kept.row.residue.as_str()];
    for other in copies.iter().filter(|it| it.row.state == kept.row.state) {
        if !residues.contains(&other.row.residue.as_str()) {
            residues.push(&other.row.residue);
        }
    }
    residues.retain(|residue| !is_nothing(residue));
    if !residues.is_empty() {
        values.push(("Residue", residues.join("; ")));
    }

    let others = copies.iter().filter(|it| it.row.line != kept.row.line);
    let mut edits: Vec<_> = others.map(|it| removal(it.line, text)).collect();
    edits.push((
        kept.line.range.clone(),
        kept.table.row_text(Some(kept.line), &values),
    ));
    edits
}

/// A source's row covers the evidence that comes from it, so its name tells which row an id meant.
pub(super) fn moved_ids(subject: &Subject, _: &str, text: &str) -> Vec<Damage> {
    let index = records::parse(&subject.text(evidence::FILE));
    if index.iter().all(|record| record.former_ids.is_empty()) {
        return Vec::new();
    }
    let (tables, mut damage) = (ledger::tables(text), Vec::new());
    for Placed { row, table, line } in placed(&tables) {
        let own: Vec<_> = index
            .iter()
            .filter(|record| row.is_of(&record.cell("Source")))
            .collect();
        let covered = records::covered_by(&row.evidence);
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for record in &own {
            for former in record.former_ids.iter().filter(|id| covered.contains(id)) {
                added.push(record.id);
                removed.extend(
                    own.iter()
                        .all(|other| other.id != *former)
                        .then_some(*former),
                );
            }
        }
        let cell = records::cell_with(&row.evidence, added, &removed);
        if cell != row.evidence {
            damage.push(Damage {
                name: "citation-moved",
                line: row.line,
                message: format!(
                    "the evidence of {} was renumbered after a merge, and is now {cell}",
                    row.source
                ),
                repair: Ok(vec![(
                    line.range.clone(),
                    table.row_text(Some(line), &[(EVIDENCE, cell)]),
                )]),
            });
        }
    }
    damage
}
