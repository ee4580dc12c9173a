//! The coverage ledger: in itself, and against the closeouts and the files that it describes.

use std::collections::{BTreeMap, HashMap};

use ctx_store::kb::coverage::{Journey, State};
use ctx_store::kb::ledger::{self, FILE, Row};
use ctx_store::kb::topics::page_of;
use ctx_store::kb::{self, sources};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::subject::OnFile;
use crate::{Finding, Status, Subject};

const RECORD: &str = "correct the row, or record the move with `ctx kb-ingest closeout --coverage`";
/// The last change of a source file is looked for in this many commits.
const MAX_COMMITS: usize = 1_000;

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
                format!("the Updated cell of {source}, `{}`, is not a date", row.updated),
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
    ["by ", "successor", "→"].iter().any(|mark| text.contains(mark))
        || rows.iter().any(|other| other.line != row.line && text.contains(&other.source.to_lowercase()))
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
        match subject.store.page(slug).ok().flatten().map(|page| page.shortfall(subject.evidence_rows())) {
            None => out.warn(
                "page-missing",
                row.line,
                format!("{source} is {state}, but the page {} does not exist", page_of(slug)),
                "restore the page, or correct the Topic cell",
            ),
            Some(Some(shortfall)) if state == State::Comprehensive => {
                let fix = format!("mend the page, or reopen the source with `--coverage {source}=reopened`");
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
    let Ok(rows) = &subject.ledger else { return Vec::new() };
    let mut told: BTreeMap<String, Vec<(Timestamp, &str, Journey)>> = BTreeMap::new();
    for (_, closeout) in subject.readable_closeouts() {
        for journey in Journey::all_in(closeout.coverage().unwrap_or_default()) {
            told.entry(journey.source.to_lowercase()).or_default().push((closeout.written.at, &closeout.name, journey));
        }
    }
    let mut out = subject.on(FILE);
    for mentions in told.values() {
        let Some((newest, name, journey)) = mentions.iter().max_by_key(|(at, ..)| *at) else { continue };
        // The order of two passes in one second is not recorded.
        let agrees = |state| mentions.iter().any(|(at, _, journey)| at == newest && journey.end() == state);
        let (source, end) = (&journey.source, journey.end());
        match rows.iter().find(|row| row.is_of(source)).map(|row| (row.line, row.state())) {
            None if !source.contains([' ', ',']) => {
                out.warn("ledger-disagrees", 1, format!("{source} has no row, but {name} left it {end}"), RECORD)
            }
            Some((line, Some(state))) if !agrees(state) && state.follows(Some(end)) => {
                out.warn(
                    "ledger-disagrees",
                    line,
                    format!("{source} is {state}, but the last closeout on it, {name}, left it {end}"),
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
    for old in
        subject.committed_text(FILE).and_then(|text| ledger::parse(subject.store, &text).ok()).unwrap_or_default()
    {
        let new =
            rows.iter().find(|row| row.is_of(&old.source)).filter(|_| !told.contains_key(&old.source.to_lowercase()));
        if let Some((row, (from, to))) = new
            .and_then(|row| Some((row, old.state().zip(row.state())?)))
            .filter(|(_, (from, to))| !to.follows(Some(*from)))
        {
            out.warn(
                "illegal-transition",
                row.line,
                format!("{} is {to}, an illegal transition from {from} in the last commit", row.source),
                RECORD,
            );
        }
    }
    out.findings
}

/// Rows whose page or source file is gone, or has changed since the row was updated.
pub(crate) fn against_files(subject: &Subject) -> Vec<Finding> {
    let (rows, mut out) = (subject.ledger_rows(), subject.on(FILE));
    let map = subject.store.source_map().unwrap_or_default();
    let changes = Changes::new(subject);
    let fix = "see what changed in a ground or ingest pass, whose closeout updates the row";
    for row in rows.iter().filter(|row| row.state().is_some_and(|state| state < State::Skipped)) {
        let Some(updated) = kb::date(&row.updated) else { continue };
        for slug in row.topics() {
            // A page that several sources feed is described by the newest of their rows.
            let fed = rows.iter().filter(|other| other.topics().any(|own| own == slug));
            let is_newest = fed.filter_map(|other| kb::date(&other.updated)).all(|other| other <= updated);
            let verified =
                subject.store.page(slug).ok().flatten().and_then(|page| kb::date(&page.field("Last verified")?.0));
            let changed = changes.day(&subject.store.path(&page_of(slug))).max(verified);
            if let Some(day) = changed.filter(|day| is_newest && *day > updated) {
                out.warn(
                    "ledger-stale",
                    row.line,
                    format!("{} was updated on {updated}, before its page {slug} changed on {day}", row.source),
                    fix,
                );
            }
        }
        let Some(file) = map
            .iter()
            .find(|source| row.is_of(&source.name))
            .and_then(local_file)
            .filter(|_| !subject.store.is_snapshot())
        else {
            continue;
        };
        let path = subject.store.project().join(file);
        if path.symlink_metadata().is_err() && !subject.store.exists(file) {
            out.warn(
                "source-missing",
                row.line,
                format!("the file of {}, {file}, does not exist", row.source),
                "correct its locator in kb/source-map.md, or mark the source superseded",
            );
        } else if let Some(day) = changes.day(&path).filter(|day| *day > updated) {
            out.warn(
                "ledger-stale",
                row.line,
                format!("{} was updated on {updated}, before {file} changed on {day}", row.source),
                fix,
            );
        }
    }
    out.findings
}

/// The path in a locator, if it is one within the project.
fn local_file(source: &sources::Source) -> Option<&str> {
    let path = source.locator.split(['#', '@']).next()?.trim().trim_start_matches("./");
    let is_inside = std::path::Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_)));
    let is_host = path
        .split('/')
        .next()
        .is_some_and(|first| [".com", ".org", ".io", ".net", ".dev"].iter().any(|end| first.ends_with(end)));
    (is_inside
        && !source.is_remote
        && !is_host
        && path.contains(['/', '.'])
        && !path.contains([':', '~', '*', ' '])
        && !kb::is_nothing(path))
    .then_some(path)
}

/// When files changed. A checkout resets their times, so for a file that is as it was committed, git is asked.
struct Changes<'a> {
    subject: &'a Subject<'a>,
    commits: Vec<ctx_repo::Commit>,
    is_ledger_committed: bool,
}

impl<'a> Changes<'a> {
    fn new(subject: &'a Subject<'a>) -> Self {
        let oldest = subject
            .ledger_rows()
            .iter()
            .filter_map(|row| ctx_text::time::parse(&row.updated).ok())
            .map(|written| written.at)
            .min();
        let commits = subject
            .repo
            .zip(oldest)
            .and_then(|(repo, oldest)| repo.commits_after(oldest, MAX_COMMITS).ok())
            .unwrap_or_default();
        Self { subject, commits, is_ledger_committed: subject.committed_text(FILE) == Some(subject.text(FILE)) }
    }

    fn day(&self, path: &std::path::Path) -> Option<Date> {
        let subject = self.subject;
        let modified = Timestamp::try_from(path.symlink_metadata().ok()?.modified().ok()?).ok()?;
        let name = subject.repo.and_then(|repo| repo.relative(path)).unwrap_or_default();
        let committed =
            subject.repo.and_then(|repo| repo.committed_file(&name)).and_then(|file| subject.blob_text(file));
        let at = if committed.is_some() && committed == ctx_text::file::read_text(path).ok() {
            let commit = self.commits.iter().find(|commit| commit.files.contains(&name))?;
            // Work is often committed days after it was done, together with its row.
            let with_ledger =
                self.is_ledger_committed && subject.git_path(FILE).is_some_and(|ledger| commit.files.contains(&ledger));
            Some(commit.at.min(modified)).filter(|_| !with_ledger)?
        } else {
            modified
        };
        (at <= subject.now && !subject.store.is_snapshot()).then(|| TimeZone::UTC.to_datetime(at).date())
    }
}
