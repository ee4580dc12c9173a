//! The cache of what is known of each session.
//!
//! The catalog only ever saves time. When its database is missing, damaged, made by other code, not
//! writable or being written by another process, the same answer is worked out in memory. It never
//! waits for a lock, and it holds only redacted text.

mod database;
mod fingerprint;
mod fold;
mod inventory;
mod trails;

use std::borrow::Cow;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Instant;

use ctx_digest::Outline;
use ctx_transcript::{Head, Result, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::catalog::database::{Column, Database, Row, Stored};
pub use crate::catalog::fingerprint::Fingerprint;
pub use crate::catalog::fold::{Fold, Folded, Progress};
pub use crate::catalog::inventory::Inventory;
use crate::threads;

/// A hash of the code that decides what the catalog holds.
pub(crate) const CODE_VERSION: &str = env!("CODE_VERSION");
/// Of the sessions that are outlined together, only the first few keep their digest. The others
/// are seldom asked for, and a digest is a hundred times the size of an outline.
const KEPT_DIGESTS: usize = 8;
/// So does every session from this size on, since folding it again would be felt.
const LARGE: u64 = 16 << 20;
/// This many sessions are folded between two writes.
const BATCH: usize = 128;

/// A cache folder, or the lack of one.
#[derive(Default)]
pub struct Catalog {
    /// Reached through [`Catalog::database`], so that no read overtakes a write.
    database: Arc<Database>,
    /// The thread that is storing the last digest.
    writer: Mutex<Option<JoinHandle<()>>>,
}

impl Drop for Catalog {
    fn drop(&mut self) {
        self.finish_writing();
    }
}

/// What choosing among sessions needs to know of one, without opening it.
#[derive(Serialize, Deserialize)]
struct Entry {
    stamp: u64,
    head: Head,
    outline: Option<Box<Outline>>,
}

/// How far a session has been folded, and what its file was like then.
#[derive(Serialize, Deserialize)]
struct Resumption {
    stamp: u64,
    fingerprint: Option<Fingerprint>,
    progress: Progress,
    /// Its digest is left out, being that of the fold which is stored beside it.
    shares_digest: bool,
}

impl Resumption {
    /// Whether the fold can go on in `source` as that is now.
    fn fits(&self, source: &Source, is_in_a_hurry: bool) -> bool {
        match self.fingerprint {
            _ if self.stamp == source.stamp() => true,
            Some(print) if is_in_a_hurry => print.seems_to_fit(source),
            Some(print) => print.still_fits(source),
            None => false,
        }
    }

    /// Its progress with the digest, which may be that of `stored`.
    fn into_progress(mut self, stored: Option<Folded>) -> Option<Progress> {
        if self.shares_digest {
            self.progress.take_digest_of(stored?);
        }
        Some(self.progress)
    }
}

/// A fold that the catalog does not hold yet.
struct Unsaved {
    /// The stamp of its source when it began.
    stamp: u64,
    progress: Option<Progress>,
    shares_digest: bool,
    /// The catalog holds an older fold, with words that the session may no longer have.
    replaces_another: bool,
}

impl Unsaved {
    /// The session's entry, with its outline and digest if it was folded whole.
    fn row(&self, source: &Source, folded: &Folded) -> Row {
        if folded.is_partial {
            return entry_row(source, None);
        }
        entry_row(source, Some(&folded.outline(source))).with(Column::Digest, &(self.stamp, folded))
    }

    /// Adds to `row` how far the fold got.
    fn with_progress(self, row: Row, source: &Source) -> Row {
        let Some(progress) = self.progress else {
            return row;
        };
        let cursor = progress.cursor();
        let resumption = Resumption {
            stamp: self.stamp,
            fingerprint: Fingerprint::of(source, cursor.offset(), cursor),
            progress,
            shares_digest: self.shares_digest,
        };
        row.with(Column::Progress, &resumption)
    }
}

/// A session that may have an outline. Its parts are boxed, because long lists of these are sorted,
/// filtered and grouped.
pub struct Listed {
    /// The session, identified.
    pub source: Box<Source>,
    /// `None` until it has been folded.
    pub outline: Option<Box<Outline>>,
}

/// What tells `source` from every other in a cache.
pub fn key(source: &Source) -> Cow<'_, str> {
    let path = source
        .path
        .to_str()
        .map_or_else(|| source.path.to_string_lossy(), Into::into);
    if source.in_database() {
        format!("{path}\n{}", source.about.id).into()
    } else {
        path
    }
}

fn folder_of(source: &Source) -> String {
    let folder = source.about.folder.as_deref().unwrap_or(Path::new(""));
    folder.to_string_lossy().into_owned()
}

fn entry_row(source: &Source, outline: Option<&Outline>) -> Row {
    let entry = Entry {
        stamp: source.stamp(),
        head: source.head(),
        outline: outline.cloned().map(Box::new),
    };
    Row::new(key(source).into(), folder_of(source), entry.stamp).with(Column::Entry, &entry)
}

impl Catalog {
    /// The catalog in `folder`, which is opened on first use. `version` tells this code from other
    /// code, whose digests may differ.
    pub fn at(folder: PathBuf, version: impl Hash) -> Self {
        Self {
            database: Arc::new(Database::at(folder, version)),
            writer: Mutex::default(),
        }
    }

    fn database(&self) -> &Arc<Database> {
        self.finish_writing();
        &self.database
    }

    fn finish_writing(&self) {
        if let Ok(mut writer) = self.writer.lock()
            && let Some(thread) = writer.take()
        {
            // What it failed to store is worked out again.
            let _ = thread.join();
        }
    }

    /// Stores a fold on another thread, while this one goes on to the readback.
    fn write_behind(&self, source: &Source, folded: &Folded, unsaved: Unsaved) {
        let row = unsaved.row(source, folded);
        let (database, source) = (Arc::clone(&self.database), source.clone());
        let Ok(mut writer) = self.writer.lock() else {
            return;
        };
        let earlier = writer.take();
        let write = move || {
            let _ = earlier.map(JoinHandle::join);
            database.write(vec![unsaved.with_progress(row, &source)]);
        };
        *writer = threads::start(write).ok();
    }

    /// Gives an outline to each of `sessions` that lacks one, in their order and until `deadline`.
    /// `progress` is told how many bytes of how many are done.
    pub fn outline(
        &self,
        sessions: &mut [Listed],
        deadline: Option<Instant>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) {
        let lacking = sessions.iter_mut().enumerate();
        let mut lacking: Vec<_> = lacking.filter(|(_, it)| it.outline.is_none()).collect();
        let total = lacking.iter().map(|(_, it)| it.source.size).sum();
        let mut done = 0;
        for batch in lacking.chunks_mut(BATCH) {
            let outline = |(place, listed): &mut (usize, &mut Listed)| {
                let keeps_digest = *place < KEPT_DIGESTS || listed.source.size >= LARGE;
                self.outline_one(listed, keeps_digest, deadline)
            };
            let rows: Vec<_> = match batch {
                [only] => outline(only).into_iter().collect(),
                _ => batch.iter_mut().par_bridge().filter_map(outline).collect(),
            };
            self.database().write(rows);
            done += batch.iter().map(|(_, it)| it.source.size).sum::<u64>();
            progress(done, total);
        }
    }

    fn outline_one(
        &self,
        listed: &mut Listed,
        keeps_digest: bool,
        deadline: Option<Instant>,
    ) -> Option<Row> {
        let source = &listed.source;
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            tracing::debug!(path = ?source.path, "no time is left to outline a session");
            return None;
        }
        let (folded, unsaved) = match self.fold(source, deadline) {
            Ok(outcome) => outcome,
            Err(error) => {
                tracing::debug!(%error, "cannot outline a session");
                listed.outline = Some(Box::new(Outline {
                    is_unreadable: true,
                    ..ctx_digest::Digest::new("").outline()
                }));
                return None;
            }
        };
        let outline = listed.outline.insert(Box::new(folded.outline(source)));
        match unsaved {
            Some(unsaved) if keeps_digest || unsaved.replaces_another => {
                let row = unsaved.row(source, &folded);
                Some(unsaved.with_progress(row, source))
            }
            _ if folded.is_partial => None,
            _ => Some(entry_row(source, Some(outline))),
        }
    }

    /// The digest of a whole session. If `deadline` comes first, it is that of the start and the
    /// end, and the next call goes on from where this one stopped.
    pub fn digest(&self, source: &Source, deadline: Option<Instant>) -> Result<Folded> {
        let (folded, unsaved) = self.fold(source, deadline)?;
        if let Some(unsaved) = unsaved {
            self.write_behind(source, &folded, unsaved);
        }
        Ok(folded)
    }

    /// Also returns what to store, unless the catalog has it all.
    fn fold(
        &self,
        source: &Source,
        deadline: Option<Instant>,
    ) -> Result<(Folded, Option<Unsaved>)> {
        let stamp = source.stamp();
        let (stale, saved) = match self.database().read_fold(&key(source), stamp) {
            Stored::Current(folded) => {
                tracing::debug!(path = ?source.path, "took a digest from the catalog");
                return Ok((folded, None));
            }
            Stored::Stale(folded, saved) => (folded, saved),
        };

        let replaces_another = stale.is_some() || saved.is_some();
        let saved = saved.filter(|it: &Resumption| it.fits(source, deadline.is_some()));
        let saved = saved.and_then(|saved| saved.into_progress(stale));
        tracing::debug!(path = ?source.path, resumes = saved.is_some(), "folding a session");
        let fold = Fold {
            deadline,
            ..Fold::of(source)
        };
        let (folded, mut progress) = fold.run(saved)?;
        let unsaved = Unsaved {
            stamp,
            shares_digest: progress
                .as_mut()
                .is_some_and(|it| it.give_up_digest_to(&folded)),
            progress,
            replaces_another,
        };
        Ok((folded, Some(unsaved)))
    }
}
