//! Whether the ledger is up to date with the files that it describes.

use ctx_store::kb::coverage::State;
use ctx_store::kb::ledger::FILE;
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
    let changes = Changes::new(subject);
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
            let fed = rows
                .iter()
                .filter(|other| other.topics().any(|own| own == slug));
            let is_newest = fed
                .filter_map(|other| kb::date(&other.updated))
                .all(|other| other <= updated);
            let verified = subject
                .store
                .page(slug)
                .ok()
                .flatten()
                .and_then(|page| kb::date(&page.field("Last verified")?.0));
            let changed = changes
                .day(&subject.store.path(&page_of(slug)))
                .max(verified);
            if let Some(day) = changed.filter(|day| is_newest && *day > updated) {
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
        Self {
            subject,
            commits,
            is_ledger_committed: subject.committed_text(FILE) == Some(subject.text(FILE)),
        }
    }

    fn day(&self, path: &std::path::Path) -> Option<Date> {
        let subject = self.subject;
        let modified = Timestamp::try_from(path.symlink_metadata().ok()?.modified().ok()?).ok()?;
        let name = subject
            .repo
            .and_then(|repo| repo.relative(path))
            .unwrap_or_default();
        let committed = subject
            .repo
            .and_then(|repo| repo.committed_file(&name))
            .and_then(|file| subject.blob_text(file));
        let at = if committed.is_some() && committed == ctx_text::file::read_text(path).ok() {
            let commit = self
                .commits
                .iter()
                .find(|commit| commit.files.contains(&name))?;
            // Work is often committed days after it was done, together with its row.
            let with_ledger = self.is_ledger_committed
                && subject
                    .git_path(FILE)
                    .is_some_and(|ledger| commit.files.contains(&ledger));
            Some(commit.at.min(modified)).filter(|_| !with_ledger)?
        } else {
            modified
        };
        (at <= subject.now && !subject.store.is_snapshot())
            .then(|| TimeZone::UTC.to_datetime(at).date())
    }
}
