//! Whether the ledger is up to date with the files that it describes.

use std::collections::HashMap;

use ctx_store::kb::coverage::State;
use ctx_store::kb::ledger::{self, FILE, Row};
use ctx_store::kb::topics::page_of;
use ctx_store::kb::{self, sources};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::{Finding, Subject};

/// The last change of a source file is looked for in this many commits.
const MAX_COMMITS: usize = 1_000;

/// Rows whose page or source file is gone, or has changed since the row was updated.
pub(crate) fn against_files(subject: &Subject) -> Vec<Finding> {
    let (rows, mut out) = (subject.ledger_rows(), subject.on(FILE));
    let map = subject.store.source_map().unwrap_or_default();
    let mut sources = HashMap::new();
    for source in &map {
        sources.entry(ledger::key(&source.name)).or_insert(source);
    }
    let changes = Changes::new(subject);
    let (last_updates, mut page_days) = (last_updates(rows), HashMap::new());
    let fix = "see what changed in a ground or ingest pass, whose closeout updates the row";
    for row in rows
        .iter()
        .filter(|row| row.state().is_some_and(|state| state < State::Skipped))
    {
        let Some(updated) = kb::date(&row.updated) else {
            continue;
        };
        for slug in row.topics() {
            // A page that several sources feed is described by the newest of their rows.
            if last_updates.get(slug) != Some(&updated) {
                continue;
            }
            let changed = *page_days
                .entry(slug)
                .or_insert_with(|| changes.page_day(slug));
            if let Some(day) = changed.filter(|day| *day > updated) {
                out.warn(
                    "ledger-stale",
                    row.line,
                    format!(
                        "{} was updated on {updated}, before its page {slug} changed on {day}",
                        row.source
                    ),
                    fix,
                );
            }
        }
        let Some(file) = sources
            .get(&row.source.to_lowercase())
            .and_then(|source| local_file(source))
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
                format!(
                    "{} was updated on {updated}, before {file} changed on {day}",
                    row.source
                ),
                fix,
            );
        }
    }
    out.findings
}

/// For each topic, the day of the newest row that feeds it.
fn last_updates(rows: &[Row]) -> HashMap<&str, Date> {
    let mut days = HashMap::new();
    for row in rows {
        let Some(updated) = kb::date(&row.updated) else {
            continue;
        };
        for slug in row.topics() {
            let newest = days.entry(slug).or_insert(updated);
            *newest = updated.max(*newest);
        }
    }
    days
}

/// The path in a locator, if it is one within the project.
fn local_file(source: &sources::Source) -> Option<&str> {
    let path = source
        .locator
        .split(['#', '@'])
        .next()?
        .trim()
        .trim_start_matches("./");
    let is_inside = std::path::Path::new(path)
        .components()
        .all(|part| matches!(part, std::path::Component::Normal(_)));
    let is_host = path.split('/').next().is_some_and(|first| {
        [".com", ".org", ".io", ".net", ".dev"]
            .iter()
            .any(|end| first.ends_with(end))
    });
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
    /// The newest commit of each file, by its path from the repository's root.
    commits: HashMap<String, LastCommit>,
}

struct LastCommit {
    at: Timestamp,
    /// Whether it changed the ledger too, and the ledger has no uncommitted edit.
    is_with_ledger: bool,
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
        let is_ledger_committed = subject.committed_text(FILE) == Some(subject.text(FILE));
        let ledger = subject.git_path(FILE);
        let mut newest = HashMap::new();
        for commit in &commits {
            let at = commit.at;
            let files = subject.repo.map_or(&[][..], |repo| commit.files(repo));
            let is_with_ledger =
                is_ledger_committed && ledger.as_ref().is_some_and(|ledger| files.contains(ledger));
            for file in files {
                newest
                    .entry(file.clone())
                    .or_insert(LastCommit { at, is_with_ledger });
            }
        }
        Self {
            subject,
            commits: newest,
        }
    }

    /// The day on which the page of `slug` last changed, or was last verified if that is later.
    fn page_day(&self, slug: &str) -> Option<Date> {
        let store = self.subject.store;
        let page = store.page(slug).ok().flatten();
        let verified = page.and_then(|page| kb::date(&page.field("Last verified")?.0));
        self.day(&store.path(&page_of(slug))).max(verified)
    }

    fn day(&self, path: &std::path::Path) -> Option<Date> {
        let subject = self.subject;
        ctx_files::check_inside(subject.store.project(), path).ok()?;
        let modified = Timestamp::try_from(path.symlink_metadata().ok()?.modified().ok()?).ok()?;
        let name = subject
            .repo
            .and_then(|repo| repo.relative(path))
            .unwrap_or_default();
        let committed = subject
            .repo
            .and_then(|repo| repo.committed_file(&name))
            .and_then(|file| subject.blob_text(file));
        let at = if committed.is_some() && committed == ctx_files::read_text(path).ok() {
            let commit = self.commits.get(&name)?;
            // Work is often committed days after it was done, together with its row.
            if commit.is_with_ledger {
                return None;
            }
            commit.at.min(modified)
        } else {
            modified
        };
        (at <= subject.now && !subject.store.is_snapshot())
            .then(|| TimeZone::UTC.to_datetime(at).date())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_page_is_described_by_the_newest_row_that_feeds_it() {
        let cells = [
            ("a, b", "2026-03-02"),
            ("a", "2026-03-04"),
            ("a", "2026-03-01"),
            ("b, c", "soon"),
        ];
        let rows = cells.map(|(topic, updated)| Row {
            topic: topic.to_owned(),
            updated: updated.to_owned(),
            ..Row::default()
        });
        assert_eq!(
            last_updates(&rows),
            HashMap::from([("a", date(2026, 3, 4)), ("b", date(2026, 3, 2))])
        );
    }
}
