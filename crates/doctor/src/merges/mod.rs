//! What a merge gets wrong without a conflict, and how it is mended.
//!
//! Each finder reads one file and yields its [`Damage`]. The check reports that, and `--fix` applies
//! the edits that come with it, so the two cannot disagree.

mod citations;
mod entries;
mod evidence;
mod ledger;
mod lists;

use std::ops::Range;

use ctx_files::document::is_conflict_marker;
use ctx_repo::{Introduction, Repo};
use ctx_store::entries::Kind;
use ctx_store::{Problem, Store, Writer, add, kb, merging, tasks};
use jiff::Timestamp;

use crate::{Finding, Status, Subject};

const FIX: &str = "run `ctx doctor --fix`";
/// Mending one fault can bring out another, as a third copy of an entry does.
const MAX_ROUNDS: usize = 4;

/// Some bytes of a file, and what takes their place.
type Edit = (Range<usize>, String);

/// One fault that a merge has left in a file.
struct Damage {
    name: &'static str,
    line: usize,
    message: String,
    /// The edits that mend it, or else what a person has to decide.
    repair: Result<Vec<Edit>, &'static str>,
}

/// Finds the damage in the text of the file with this name.
type Finder = fn(&Subject, &str, &str) -> Vec<Damage>;

/// The files that are searched for each kind of damage.
type Searches = Vec<(String, Finder)>;

fn of_knowledge(store: &Store) -> Searches {
    let mut searches: Searches = vec![
        (tasks::FILE.to_owned(), lists::tasks),
        (add::CONVENTIONS.to_owned(), lists::doubled_items),
        (kb::FINDINGS.to_owned(), lists::doubled_items),
    ];
    for kind in [Kind::Decision, Kind::Learning] {
        for file in store.entry_files(kind, &mut Vec::new()) {
            searches.push((file.clone(), entries::interleaved));
            searches.push((file, entries::doubled));
        }
    }
    searches
}

fn of_ledger(_: &Store) -> Searches {
    let file = || kb::ledger::FILE.to_owned();
    vec![(file(), ledger::doubled_rows), (file(), ledger::moved_ids)]
}

fn of_index(_: &Store) -> Searches {
    vec![(kb::evidence::FILE.to_owned(), evidence::doubled_rows)]
}

/// Citations can only have moved once a row has been renumbered.
fn of_pages(store: &Store) -> Searches {
    let index = store
        .text(kb::evidence::FILE)
        .ok()
        .flatten()
        .unwrap_or_default();
    let rows = kb::records::parse(&index);
    if store.is_snapshot() || rows.iter().all(|row| row.former_ids.is_empty()) {
        return Vec::new();
    }
    let is_page = |name: &String| {
        name.ends_with(".md") && ![kb::evidence::FILE, kb::ledger::FILE].contains(&name.as_str())
    };
    let knowledge =
        [Kind::Decision, Kind::Learning].map(|kind| store.entry_files(kind, &mut Vec::new()));
    let lists = [tasks::FILE, add::CONVENTIONS].map(str::to_owned);
    let pages = store.walk("kb").into_iter().filter(is_page);
    let pages = pages
        .chain(knowledge.concat())
        .chain(lists.into_iter().filter(|it| store.exists(it)));
    pages
        .map(|name| (name, citations::moved as Finder))
        .collect()
}

/// A file that is still in conflict is reported as such, and left to whoever resolves it.
fn damage_in(subject: &Subject, name: &str, text: &str, finder: Finder) -> Vec<Damage> {
    if text.lines().any(is_conflict_marker) {
        return Vec::new();
    }
    finder(subject, name, text)
}

fn findings(subject: &Subject, searches: Searches) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, finder) in searches {
        for damage in damage_in(subject, &name, &subject.text(&name), finder) {
            let fix = damage.repair.err().unwrap_or(FIX);
            let finding = Finding::new(Status::Warning, damage.name, damage.message, fix);
            findings.push(finding.at(subject.store.path(&name), damage.line));
        }
    }
    findings
}

pub(crate) fn knowledge(subject: &Subject) -> Vec<Finding> {
    findings(subject, of_knowledge(subject.store))
}

pub(crate) fn ledger(subject: &Subject) -> Vec<Finding> {
    findings(subject, of_ledger(subject.store))
}

pub(crate) fn evidence(subject: &Subject) -> Vec<Finding> {
    findings(
        subject,
        [of_index(subject.store), of_pages(subject.store)].concat(),
    )
}

/// A store that git shares with a remote, and that has no rules for merging.
pub(crate) fn missing_rules(subject: &Subject) -> Vec<Finding> {
    let is_shared = subject
        .repo
        .is_some_and(|repo| repo.remote_name().is_some());
    let store = subject.store;
    if !is_shared
        || store.is_snapshot()
        || !store.exists(tasks::FILE)
        || store.exists(merging::ATTRIBUTES)
    {
        return Vec::new();
    }
    let message =
        "git has no rules for merging these files, so additions on two branches will conflict";
    vec![
        Finding::new(Status::Info, "merge-rules-missing", message, FIX)
            .at(store.path(merging::ATTRIBUTES), 1),
    ]
}

/// Mends the damage of merges that is among `findings` and is not ambiguous. Returns what it did, or
/// failed to do.
pub fn mend_merges(
    store: &Store,
    repo: Option<&Repo>,
    findings: &[Finding],
    now: Timestamp,
) -> Vec<Result<String, Problem>> {
    if findings
        .iter()
        .all(|finding| finding.fix.as_deref() != Some(FIX))
    {
        return Vec::new();
    }
    let writer = match store.lock() {
        Ok(writer) => writer,
        Err(problem) => return vec![Err(problem)],
    };
    let (subject, mut done) = (Subject::new(store, repo, now), Vec::new());
    if findings
        .iter()
        .any(|finding| finding.name == "merge-rules-missing")
    {
        done.push(
            writer
                .allow_merges()
                .map(|()| "added the rules for merging".to_owned()),
        );
    }
    // The index comes first, because citations follow the former ids that it records.
    for searches in [of_index, of_ledger, of_pages, of_knowledge] {
        for (name, finder) in searches(store) {
            match mend(&writer, &subject, &name, finder) {
                Ok(mended) => done.extend(mended.into_iter().map(Ok)),
                Err(problem) => done.push(Err(problem)),
            }
        }
    }
    done
}

fn mend(
    writer: &Writer,
    subject: &Subject,
    name: &str,
    finder: Finder,
) -> Result<Vec<String>, Problem> {
    let mut mended = Vec::new();
    writer.edit(name, |old, _| {
        let mut text = old.to_owned();
        for _ in 0..MAX_ROUNDS {
            let mut edits = Vec::new();
            for damage in damage_in(subject, name, &text, finder) {
                if let Ok(repair) = damage.repair {
                    edits.extend(repair);
                    mended.push(ctx_text::inline(format_args!("{name}: {}", damage.message)));
                }
            }
            if edits.is_empty() {
                break;
            }
            text = ctx_text::spliced(&text, edits);
        }
        Ok::<_, Problem>(text)
    })?;
    Ok(mended)
}

/// The edit that removes the line of a table's row.
fn removal(row: &ctx_files::table::Row, text: &str) -> Edit {
    let rest = text[row.range.end..]
        .split_inclusive('\n')
        .next()
        .unwrap_or_default();
    (row.range.start..row.range.end + rest.len(), String::new())
}

/// The items that share their key with another, in groups, all in the order of `items`.
fn repeated<T, K: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), std::collections::HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

impl Subject<'_> {
    /// The commit from which on the text of the file `name` has been as `holds` wants it.
    fn introduction(&self, name: &str, holds: impl Fn(&str) -> bool) -> Option<Introduction> {
        self.repo?.introduction(&self.git_path(name)?, &|bytes| {
            holds(&ctx_files::decode(bytes))
        })
    }

    fn text_in(&self, commit: &Introduction, name: &str) -> Option<String> {
        Some(ctx_files::decode(
            &self.repo?.file_in(commit, &self.git_path(name)?)?,
        ))
    }
}
