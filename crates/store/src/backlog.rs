//! Sorts the waiting closeouts by what the next handover will do with them.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use crate::closeout::{ARCHIVE, Closeout, Digest, SUFFIX, WAITING};
use crate::handover::Handover;
use crate::{History, Problem, Store, names};

/// An unlisted copy in the archive is looked for among this many names on each side of where it would sort.
const NEIGHBOURS: usize = 32;

/// The closeouts in `ingest/closeouts/`, each list oldest first.
#[derive(Debug, Default)]
pub struct Backlog {
    /// The next handover folds these.
    pub unfolded: Vec<Closeout>,
    /// Older than their cursor and listed nowhere.
    pub stranded: Vec<Closeout>,
    /// Listed by a handover whose writer died before it moved them.
    pub interrupted: Vec<Closeout>,
    /// The same text as a closeout that is archived, or in one of the lists above.
    pub copies: Vec<Closeout>,
    /// Files that are named as closeouts but cannot be read as one. A handover skips them.
    pub malformed: Vec<Problem>,
    /// The digests found in the archive.
    pub(crate) archived: HashSet<Digest>,
}

impl Backlog {
    /// Reads the waiting closeouts and sorts them by what the handovers in `history` say of them.
    pub fn read(history: &History, now: Timestamp) -> Result<Self, Problem> {
        let store = history.store;
        let mut backlog = Self::default();
        let mut waiting = Vec::new();
        for name in store.list(WAITING, SUFFIX)? {
            match Closeout::read(store, WAITING, &name) {
                Ok(closeout) => waiting.push(closeout),
                Err(problem) => backlog.malformed.push(problem),
            }
        }
        waiting.sort_by_key(|closeout| closeout.written.at);
        let (Some(oldest), Some(newest)) = (waiting.first(), waiting.last()) else {
            return Ok(backlog);
        };

        // Whatever lists, skips or strands a closeout was written after it, unless the closeout is dated in the future.
        let handovers = if newest.written.at > now {
            history.all()
        } else {
            history.since(oldest.written.at)
        };
        let record = Record::new(&handovers, now);
        backlog.archived = archived_near(store, &waiting)?;
        backlog.archived.extend(
            waiting
                .iter()
                .filter(|closeout| is_archived_redacted(store, &closeout.name))
                .map(|closeout| closeout.digest),
        );
        let mut seen = backlog.archived.clone();
        for closeout in waiting {
            let list = if !seen.insert(closeout.digest) {
                &mut backlog.copies
            } else if record.lists(store, &closeout) {
                &mut backlog.interrupted
            } else if record.has_passed(&closeout) {
                &mut backlog.stranded
            } else {
                &mut backlog.unfolded
            };
            list.push(closeout);
        }
        Ok(backlog)
    }
}

/// What the handovers say about closeouts.
#[derive(Default)]
struct Record<'a> {
    digests: HashSet<Digest>,
    /// The name and second of each listing that has no digest.
    undigested: HashSet<(&'a str, Option<i64>)>,
    skipped: HashSet<&'a str>,
    /// The cursor of each branch, in seconds. A handover that names no branch is a cursor on all of them.
    cursors: HashMap<Option<&'a str>, i64>,
}

impl<'a> Record<'a> {
    fn new(handovers: &[&'a Handover], now: Timestamp) -> Self {
        let mut record = Self::default();
        for handover in handovers {
            for listing in &handover.folded {
                match listing.digest {
                    Some(digest) => record.digests.insert(digest),
                    None => record
                        .undigested
                        .insert((&listing.name, listing.at.map(|at| at.as_second()))),
                };
            }
            record
                .skipped
                .extend(handover.skipped.iter().map(String::as_str));
            if handover.fold && handover.at <= now {
                let cursor = record
                    .cursors
                    .entry(handover.branch.as_deref())
                    .or_insert(i64::MIN);
                *cursor = handover.at.as_second().max(*cursor);
            }
        }
        record
    }

    /// A listing by name means another closeout if the archive already has a file of that name.
    fn lists(&self, store: &Store, closeout: &Closeout) -> bool {
        let by_name = [Some(closeout.written.at.as_second()), None]
            .iter()
            .any(|at| self.undigested.contains(&(&closeout.name, *at)));
        self.digests.contains(&closeout.digest)
            || (by_name && !store.exists(&format!("{ARCHIVE}/{}", closeout.name)))
    }

    fn has_passed(&self, closeout: &Closeout) -> bool {
        let cursor = [Some(closeout.branch.as_str()), None]
            .iter()
            .filter_map(|branch| self.cursors.get(branch))
            .max();
        cursor.is_some_and(|cursor| closeout.written.at.as_second() < *cursor)
            && !self.skipped.contains(closeout.name.as_str())
    }
}

/// Whether the archive holds the waiting closeout `name` with a secret taken out.
fn is_archived_redacted(store: &Store, name: &str) -> bool {
    let text = |folder: &str| store.text(&format!("{folder}/{name}")).ok().flatten();
    text(ARCHIVE).is_some_and(|archived| {
        text(WAITING).is_some_and(|waiting| ctx_text::secrets::is_redaction_of(&waiting, &archived))
    })
}

/// The digests of the archived files that could be copies of `waiting`: those named near their names or times, and
/// those with no stamp. Reading the whole archive would make every readback as slow as the project is old.
fn archived_near(store: &Store, waiting: &[Closeout]) -> Result<HashSet<Digest>, Problem> {
    let archive = store.list(ARCHIVE, ".md")?;
    let mut near: BTreeSet<_> = (0..archive.len())
        .filter(|n| names::stamp_of(&archive[*n]).is_none())
        .collect();
    for key in waiting
        .iter()
        .flat_map(|closeout| [closeout.name.clone(), names::stamp(closeout.written.at)])
    {
        let place = archive.partition_point(|name| *name < key);
        near.extend(place.saturating_sub(NEIGHBOURS)..archive.len().min(place + NEIGHBOURS));
    }
    let texts = near.into_iter().filter_map(|n| {
        store
            .text(&format!("{ARCHIVE}/{}", archive[n]))
            .ok()
            .flatten()
    });
    Ok(texts.map(|text| Digest::of(&text)).collect())
}
