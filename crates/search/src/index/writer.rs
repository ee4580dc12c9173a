//! Reads sources in parallel into segments.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use ctx_sessions::catalog::Fingerprint;
use ctx_transcript::Source;
use rayon::prelude::*;

use super::manifest::{Entry, State, Unread};
use super::shelf::Shelf;
use super::{Progress, Trust, View, block};
use crate::corpus::{Corpus, Item, skipped_lines};
use crate::fold::{self, Detail};
use crate::hit::MAX_TEXT;
use crate::passage::Passage;

/// The most of one message that is indexed. An exact search sees the rest.
const MAX_INDEXED: usize = 8 * MAX_TEXT;

/// Puts what `view` lacks of `corpus` on `shelf`, and records that in the view's manifest.
pub(super) fn catch_up(
    view: &mut View,
    corpus: &Corpus,
    trust: Trust,
    shelf: &Shelf,
    progress: Progress,
) -> io::Result<()> {
    let sources = view.manifest.plan(corpus, trust, &mut view.summary);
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
    let mut writer = Writer {
        entry: entry.clone(),
        shelf,
        written: Ok(()),
    };
    writer.entry.state = Some(State::of(item));
    let faults = match item {
        Item::Session(source) => writer.add_session(source),
        _ => item.scan(Detail::Brief, |passages| writer.add(passages)),
    };
    writer.written?;
    Ok(faults.map(|faults| Entry {
        faults,
        ..writer.entry
    }))
}

/// Adds the passages of one source to the index.
struct Writer<'a> {
    entry: Entry,
    shelf: &'a Shelf<'a>,
    /// The first failure to write.
    written: io::Result<()>,
}

fn redact(passage: &mut Passage) {
    let clean = ctx_text::clean(&passage.text);
    passage.text = ctx_text::head_and_tail(&clean, MAX_INDEXED).into_owned();
    if let Some(author) = &mut passage.author {
        author.name = ctx_text::brief(&author.name, 200);
    }
}

/// What tells a redacted passage from the others that have not settled.
fn identity(passage: &Passage) -> u64 {
    fold::hash(&passage.text) ^ passage.line as u64
}

impl Writer<'_> {
    /// Adds those of `passages` that were not indexed before they settled.
    fn add(&mut self, mut passages: Vec<Passage>) {
        let entry = &mut self.entry;
        let first_place = entry.passages;
        passages.retain_mut(|passage| {
            redact(passage);
            if let Some(place) = entry.early.iter().position(|it| *it == identity(passage)) {
                entry.early.swap_remove(place);
                return false;
            }
            entry.passages += 1;
            entry.bytes += passage.text.len() as u64;
            true
        });
        if self.written.is_ok() {
            self.written = self.shelf.add(entry.id, first_place, passages);
        }
    }

    /// Adds what `source` has gained. Returns what could not be read of it.
    fn add_session(&mut self, source: &Source) -> Result<Vec<String>, String> {
        let saved = self.entry.progress.take();
        let saved = saved.and_then(|bytes| block::decode(&bytes).ok());
        let known = self.entry.settled;
        let folded = fold::fold(source, Detail::Brief, known, saved, &mut |it| self.add(it));
        let mut folded = folded.map_err(|error| error.to_string())?;

        let mut early = Vec::new();
        for passage in &mut folded.unsettled {
            redact(passage);
            early.push(identity(passage));
        }
        self.add(folded.unsettled);

        let entry = &mut self.entry;
        entry.early = early;
        entry.settled = folded.settled;
        entry.rewinds = folded.rewinds;
        if let Some(progress) = folded.progress {
            let cursor = progress.cursor();
            let length = cursor.offset().max(source.size);
            entry.fingerprint = Fingerprint::of(source, length, cursor);
            entry.progress = block::encode(&progress).ok();
        }
        Ok(skipped_lines(source, folded.damaged))
    }
}
