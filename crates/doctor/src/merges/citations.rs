//! Citations in pages whose row has been renumbered since they were written.
//!
//! A line means what its ids meant in the commit that added it. That also holds for a page that is
//! merged long after the renumbering.

use ctx_repo::Introduction;
use ctx_store::kb::evidence::{FILE, Id, ids_in};
use ctx_store::kb::records::{self, Record};
use ctx_text::markdown::live_lines;

use super::Damage;
use super::evidence::introduction_of;
use crate::Subject;

const UNSURE: &str = "`ctx kb show` with that id prints both rows; cite the right one, and commit the line to settle it";
const MIXED_RANGE: &str = "only a part of this range was renumbered; list the rows that it meant";

pub(super) fn moved(subject: &Subject, name: &str, text: &str) -> Vec<Damage> {
    let (rows, mut damage) = (records::parse(&subject.text(FILE)), Vec::new());
    let was_given_up = |id: &Id| rows.iter().any(|row| row.former_ids.contains(id));
    for line in live_lines(text) {
        let cited: Vec<_> = ids_in(line.text)
            .filter(|(id, _)| was_given_up(id))
            .collect();
        if cited.is_empty() {
            continue;
        }
        let written = subject.introduction(name, |text| {
            text.lines().any(|own| own.trim_end() == line.text)
        });
        for (id, spelling) in cited {
            let start = spelling.as_ptr().addr() - text.as_ptr().addr();
            let (message, repair) = match meaning(subject, id, written.as_ref(), &rows) {
                Some(now) if now == id => continue,
                Some(now)
                    if other_end(line.text, spelling).is_some_and(|end| !was_given_up(&end)) =>
                {
                    (
                        format!("the row that {id} meant here is now {now}"),
                        Err(MIXED_RANGE),
                    )
                }
                Some(now) => (
                    format!("the row that {id} meant here is now {now}"),
                    Ok(vec![(start..start + spelling.len(), now.to_string())]),
                ),
                None => (
                    format!("{id} was the id of two rows when this line was written"),
                    Err(UNSURE),
                ),
            };
            damage.push(Damage {
                name: "citation-moved",
                line: line.number,
                message,
                repair,
            });
        }
    }
    damage
}

/// The id at the other end of the range that `spelling`, a part of `line`, begins or ends.
fn other_end(line: &str, spelling: &str) -> Option<Id> {
    let start_of = |part: &str| part.as_ptr().addr() - line.as_ptr().addr();
    let is_joined = |first: &str, second: &str| {
        let between = line.get(start_of(first) + first.len()..start_of(second));
        between.is_some_and(|it| ["..", "...", "…", "–", "-", "to"].contains(&it.trim()))
    };
    let mut others = ids_in(line);
    let end = others.find(|(_, other)| is_joined(other, spelling) || is_joined(spelling, other));
    end.map(|(id, _)| id)
}

/// The present id of the row that `id` meant in a line that was `written` in that commit, or is not
/// committed yet. `None` if that cannot be told.
fn meaning(
    subject: &Subject,
    id: Id,
    written: Option<&Introduction>,
    rows: &[Record],
) -> Option<Id> {
    let candidates: Vec<_> = rows
        .iter()
        .filter(|row| row.all_ids().any(|own| own == id))
        .collect();
    let holder = candidates
        .iter()
        .find(|row| row.id == id)
        .or(candidates.first())?
        .id;
    let Some(written) = written else {
        // After `git merge --squash`, one side's rows and lines are all that is not committed.
        let mut new = candidates
            .iter()
            .filter(|row| introduction_of(subject, row).is_none());
        return match (new.next(), new.next()) {
            (Some(only), None) => Some(only.id),
            // Until the renumbering is committed, the line may be older than it.
            _ => {
                let records_it = |text: &str| {
                    records::parse(text)
                        .iter()
                        .any(|row| row.former_ids.contains(&id))
                };
                let is_settled =
                    subject.repo.is_none() || subject.introduction(FILE, records_it).is_some();
                is_settled.then_some(holder)
            }
        };
    };

    let then = records::parse(&subject.text_in(written, FILE).unwrap_or_default());
    let had_id = |row: &&Record| {
        then.iter()
            .any(|old| old.id == id && old.identity() == row.identity())
    };
    let meant: Vec<_> = candidates.iter().copied().filter(had_id).collect();
    match meant[..] {
        [] => Some(holder),
        [only] => Some(only.id),
        _ => brought_with(subject, written, &meant),
    }
}

/// A rebase or a squash puts one side's commits on top of the other's. A line that was written before
/// that happened belongs to the row that came last.
fn brought_with(subject: &Subject, written: &Introduction, rows: &[&Record]) -> Option<Id> {
    let came_last = |row: &&&Record| {
        let Some(commit) = introduction_of(subject, row) else {
            return false;
        };
        let then = records::parse(&subject.text_in(&commit, FILE).unwrap_or_default());
        let is_there = |other: &&Record| then.iter().any(|old| old.identity() == other.identity());
        rows.iter().all(is_there) && (commit == *written || written.authored <= commit.committed)
    };
    let mut last = rows.iter().filter(came_last);
    let row = last.next()?;
    last.next().is_none().then_some(row.id)
}
