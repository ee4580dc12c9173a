//! Reads sources in parallel into segments.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::passage::Detail;
use rayon::prelude::*;

use super::manifest::{self, Entry, Unread};
use super::shelf::Shelf;
use super::{Progress, View};
use crate::corpus::{Corpus, Scanned};
use crate::hit::MAX_TEXT;

/// The most of one message that is indexed. An exact search sees the rest.
const MAX_INDEXED: usize = 8 * MAX_TEXT;

/// Puts what `view` lacks of `corpus` on `shelf`, and records that in the view's manifest.
pub(super) fn catch_up(
    view: &mut View,
    corpus: &Corpus,
    shelf: &Shelf,
    progress: Progress,
) -> io::Result<()> {
    let sources = view.manifest.plan(corpus, &mut view.summary);
    let total = sources.iter().map(Unread::bytes).sum();
    let done = AtomicU64::new(0);
    let read_one = |source: &Unread| {
        let entry = read(source, shelf);
        let size = source.bytes();
        progress(done.fetch_add(size, Ordering::Relaxed) + size, total);
        entry
    };
    let entries: Vec<_> = sources.par_iter().map(read_one).collect();

    for (source, entry) in sources.iter().zip(entries) {
        match entry? {
            Ok(entry) => {
                view.summary.updated += 1;
                let key = source.item.key().into_owned();
                view.manifest.entries.insert(key, entry);
            }
            Err(warning) => view.summary.warnings.push(warning),
        }
    }
    view.summary.bytes_read = total;
    Ok(())
}

/// The source's new entry, or a warning if it cannot be read. The outer error is the index's.
fn read(Unread { item, entry }: &Unread, shelf: &Shelf) -> io::Result<Result<Entry, String>> {
    let (mut entry, mut written) = (entry.clone(), Ok(()));
    let scanned = item.scan(entry.position(), Detail::Brief, |mut passages| {
        let first_place = entry.passages;
        for passage in &mut passages {
            let clean = ctx_text::clean(&passage.text);
            passage.text = ctx_text::head_and_tail(&clean, MAX_INDEXED).into_owned();
            entry.passages += 1;
            entry.bytes += passage.text.len() as u64;
        }
        if written.is_ok() {
            written = shelf.add(entry.id, first_place, passages);
        }
    });
    written?;
    Ok(scanned.map(|Scanned { end, mut faults }| {
        // What was skipped of the part that is already indexed is still missing.
        if entry.offset > 0 && faults.is_empty() {
            faults.clone_from(&entry.faults);
        }
        Entry {
            state: manifest::state(item),
            offset: end.offset,
            line: end.line,
            fingerprint: manifest::fingerprint(item.path(), end.offset).unwrap_or_default(),
            faults,
            ..entry
        }
    }))
}
