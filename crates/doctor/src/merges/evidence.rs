//! Rows of the evidence index that a merge has doubled, or has left with one id.
//!
//! If two branches each renumber one unpublished row differently, the line of a page that cites it
//! conflicts.

use ctx_repo::Introduction;
use ctx_store::kb::evidence::{FILE, Id, ids_in};
use ctx_store::kb::ledger;
use ctx_store::kb::records::{self, Record};

use super::{Damage, removal, repeated};
use crate::Subject;

const NO_TAGS: &str = "add a Tags column, in which a row can record its former id";

/// Copies of one row come first. They also share an id, and must not be renumbered for it.
pub(super) fn doubled_rows(subject: &Subject, _: &str, text: &str) -> Vec<Damage> {
    let rows = records::parse(text);
    let groups = repeated(&rows, |row| row.identity());
    let mut damage: Vec<_> = groups
        .iter()
        .filter_map(|group| copies(group, text))
        .collect();
    if damage.iter().all(|it| it.repair.is_err()) {
        damage.extend(clashes(subject, &rows, text));
    }
    damage
}

/// One claim that stands twice under one id, or under the ids that two clones have renumbered it to.
fn copies(group: &[&Record], text: &str) -> Option<Damage> {
    let shares_an_id =
        |a: &Record, b: &Record| a.all_ids().any(|id| b.all_ids().any(|other| other == id));
    let is_copy = |row: &&&Record| {
        group
            .iter()
            .filter(|other| shares_an_id(row, other))
            .count()
            > 1
    };
    let kept = group
        .iter()
        .filter(is_copy)
        .min_by_key(|row| (row.former_ids.is_empty(), row.id))?;
    let others: Vec<_> = group
        .iter()
        .filter(|row| row.row().line != kept.row().line && shares_an_id(row, kept))
        .collect();

    let repair = if others.iter().all(|row| row.says_the_same_as(kept)) {
        let renumbered = kept.renumbered(kept.id, others.iter().flat_map(|row| row.all_ids()));
        let removals = others.iter().map(|row| removal(row.row(), text));
        renumbered
            .map(|edit| removals.chain([edit]).collect())
            .ok_or(NO_TAGS)
    } else {
        Err("the two rows judge one claim differently; keep the one that holds")
    };
    let copy = others.first()?;
    Some(Damage {
        name: "evidence-duplicate",
        line: copy.row().line,
        message: format!(
            "{} is a duplicate: it is also on line {}",
            copy.id,
            kept.row().line
        ),
        repair,
    })
}

/// Different claims under one id. The one that reached the shared branch first keeps it, or else the one
/// that was made first. Otherwise every clone would renumber a shared row in its own way.
fn clashes(subject: &Subject, rows: &[Record], text: &str) -> Vec<Damage> {
    let ledger = subject.text(ledger::FILE);
    let mut highest = ids_in(text)
        .chain(ids_in(&ledger))
        .map(|(id, _)| id.0)
        .max()
        .unwrap_or(0);
    let (groups, mut damage) = (repeated(rows, |row| row.id), Vec::new());
    let published = if groups.is_empty() {
        Vec::new()
    } else {
        published_rows(subject)
    };
    for mut group in groups {
        group.sort_by_cached_key(|row| {
            let is_published = published
                .iter()
                .any(|it| it.id == row.id && it.identity() == row.identity());
            let made = introduction_of(subject, row).map_or(i64::MAX, |commit| commit.authored);
            (!is_published, made)
        });
        let first = group[0];
        for row in group
            .iter()
            .filter(|row| row.identity() != first.identity())
        {
            highest = highest.saturating_add(1);
            let renumbered = row.renumbered(Id(highest), std::iter::empty());
            damage.push(Damage {
                name: "evidence-duplicate",
                line: row.row().line,
                message: format!(
                    "{} is a duplicate: it is also on line {}, and the next free id is {}",
                    row.id,
                    first.row().line,
                    Id(highest)
                ),
                repair: renumbered.map(|edit| vec![edit]).ok_or(NO_TAGS),
            });
        }
    }
    damage
}

fn published_rows(subject: &Subject) -> Vec<Record> {
    let file = subject.repo.zip(subject.git_path(FILE));
    let bytes = file.and_then(|(repo, path)| repo.published_file(&path));
    records::parse(&ctx_files::decode(&bytes.unwrap_or_default()))
}

/// The commit that added the claim of `row`, under whatever id.
pub(super) fn introduction_of(subject: &Subject, row: &Record) -> Option<Introduction> {
    let identity = row.identity();
    let is_its_row = |other: &Record| other.identity() == identity;
    subject.introduction(FILE, |text| records::parse(text).iter().any(is_its_row))
}
