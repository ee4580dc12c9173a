//! The evidence index, and whatever cites it.

use std::collections::{HashMap, HashSet};

use ctx_store::closeout::WAITING;
use ctx_store::kb::evidence::{self, Band, FILE};
use ctx_store::kb::{is_nothing, records, sources};
use rayon::prelude::*;

use crate::{Finding, Status, Subject};

pub(crate) fn rows(subject: &Subject) -> Vec<Finding> {
    if let Err(problem) = &subject.evidence {
        return vec![Finding::of(
            Status::Warning,
            "evidence-malformed",
            problem.clone(),
            "make it a readable file with that table",
        )];
    }
    let mut out = subject.on(FILE);
    let map = subject.store.source_map().unwrap_or_default();
    let dated: HashSet<_> = map
        .iter()
        .filter(|known| known.is_dated)
        .map(|known| known.name.to_ascii_lowercase())
        .collect();
    for row @ evidence::Row {
        spelling,
        line,
        source,
        ..
    } in subject.evidence_rows()
    {
        match row.id {
            None => out.warn(
                "evidence-id",
                *line,
                format!("`{spelling}` is not an evidence id"),
                "write EV- and at least three digits",
            ),
            Some(id) if id.to_string() != *spelling => out.warn(
                "evidence-id",
                *line,
                format!("`{spelling}` is not spelled as an id"),
                format!("write {id}"),
            ),
            Some(_) => {}
        }
        if row.is_short {
            out.warn(
                "evidence-short-row",
                *line,
                format!("the row of {spelling} has fewer cells than the header"),
                "give it every cell, even if empty",
            );
        } else if row.confidence.parse::<Band>().is_err() {
            out.warn(
                "band-unknown",
                *line,
                format!("{spelling} has the unknown confidence `{}`", row.confidence),
                format!("choose {}", Band::CHOICES),
            );
        }
        if is_nothing(&row.occurred) && dated.contains(&source.to_ascii_lowercase()) {
            out.warn(
                "evidence-undated",
                *line,
                format!("{spelling} has no Occurred date, though {source} is a dated source"),
                "fill in when it happened",
            );
        }
    }
    out.findings
}

pub(crate) fn citations(subject: &Subject) -> Vec<Finding> {
    let Ok(rows) = &subject.evidence else {
        return Vec::new();
    };
    let mut known: HashSet<_> = rows.iter().filter_map(|row| row.id).collect();
    // A closeout is never edited, so it goes on citing the id that a row had before a merge.
    known.extend(
        records::parse(&subject.text(FILE))
            .into_iter()
            .flat_map(|row| row.former_ids),
    );
    let names = [subject.store.walk("kb"), subject.store.walk(WAITING)].concat();
    let check = |name: &String| {
        let (mut out, text, mut seen) = (subject.on(name), subject.text(name), HashSet::new());
        for (id, spelling, line) in
            evidence::citations(&text).filter(|(_, spelling, _)| seen.insert(*spelling))
        {
            if !known.contains(&id) {
                out.warn(
                    "citation-unresolved",
                    line,
                    format!("{spelling} is cited, but is not in the evidence index"),
                    "correct the id, or add the row with `ctx kb evidence`",
                );
            } else if id.to_string() != spelling && !name.starts_with(WAITING) {
                out.warn(
                    "evidence-id",
                    line,
                    format!("`{spelling}` is not spelled as an id"),
                    format!("write {id}"),
                );
            }
        }
        out.findings
    };
    names
        .par_iter()
        .filter(|name| name.ends_with(".md") && *name != FILE)
        .flat_map(check)
        .collect()
}

pub(crate) fn numbered(subject: &Subject) -> Vec<Finding> {
    let check = |kind: (&str, &str)| {
        let (mut out, mut seen) = (subject.on(kind.0), HashMap::new());
        for (id, line) in subject.store.numbered(kind).unwrap_or_default() {
            if let Some(first) = seen.insert(id.clone(), line) {
                out.warn(
                    "id-duplicate",
                    line,
                    format!("{id} is a duplicate: it is also on line {first}"),
                    "give the newer entry the highest id plus one",
                );
            }
        }
        out.findings
    };
    [
        sources::QUESTIONS,
        sources::CONTRADICTIONS,
        sources::DECISIONS,
    ]
    .into_iter()
    .flat_map(check)
    .collect()
}
