//! Reads sources in parallel into an index.

use std::sync::atomic::{AtomicU64, Ordering};

use ctx_transcript::Detail;
use rayon::prelude::*;
use tantivy::index::SegmentMeta;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, MergeCandidate, MergePolicy};
use tantivy::{Index, IndexWriter, Term};

use super::manifest::{self, Entry, Work};
use super::{Fields, Progress, View};
use crate::Result;
use crate::corpus::{Item, Scanned};
use crate::hit::MAX_TEXT;
use crate::passage::Passage;

const MEMORY_PER_THREAD: usize = 40 << 20;
/// A segment with this many passages is large.
const LARGE: u32 = 50_000;
/// Below this many bytes of transcripts, one indexing thread is enough.
const SMALL: u64 = 50 << 20;
/// The most of one message that is indexed. An exact search sees the rest.
const MAX_INDEXED: usize = 8 * MAX_TEXT;

/// Merging takes as much memory as its segments have bytes, so large ones are left apart. Any segment is rewritten once
/// a tenth of it is deleted, so that a deleted transcript leaves the disk too.
#[derive(Debug)]
struct Merges;

impl MergePolicy for Merges {
    fn compute_merge_candidates(&self, segments: &[SegmentMeta]) -> Vec<MergeCandidate> {
        let is_due = |segment: &&SegmentMeta| {
            segment.max_doc() < LARGE || segment.num_deleted_docs() > segment.max_doc() / 10
        };
        let mut policy = LogMergePolicy::default();
        policy.set_del_docs_ratio_before_merge(0.1);
        policy
            .compute_merge_candidates(&segments.iter().filter(is_due).cloned().collect::<Vec<_>>())
    }
}

/// Does `work` and commits it, with the manifest of `view` brought up to date.
pub(super) fn write(
    index: &Index,
    folder: Option<&std::path::Path>,
    work: Work,
    view: &mut View,
    progress: Progress,
) -> Result<()> {
    let fields = Fields::new().1;
    let unread = |(item, entry): &(Item, Entry)| item.size().saturating_sub(entry.offset);
    let total: u64 = work.reads.iter().map(unread).sum();
    let threads = if total < SMALL {
        1
    } else {
        rayon::current_num_threads().min(3)
    };
    let options = IndexWriterOptions::builder()
        .num_worker_threads(threads)
        .num_merge_threads(1)
        .memory_budget_per_thread(MEMORY_PER_THREAD)
        .build();
    let mut writer: IndexWriter = index.writer_with_options(options)?;
    writer.set_merge_policy(Box::new(Merges));
    for id in &work.orphans {
        writer.delete_term(Term::from_field_u64(fields.source, *id));
    }

    let done = AtomicU64::new(0);
    let read = |job: (Item, Entry)| {
        let (size, (item, mut entry)) = (unread(&job), job);
        let mut written = Ok(());
        let end = item.scan(entry.position(), Detail::Brief, |passages| {
            for passage in passages {
                let passage = Passage {
                    text: ctx_text::head_and_tail(&ctx_text::clean(&passage.text), MAX_INDEXED)
                        .into_owned(),
                    ..passage
                };
                written = written.clone().and_then(|()| {
                    writer
                        .add_document(fields.document(entry.id, entry.passages, &passage))
                        .map(drop)
                });
                (entry.passages, entry.bytes) =
                    (entry.passages + 1, entry.bytes + passage.text.len() as u64);
            }
        });
        progress(done.fetch_add(size, Ordering::Relaxed) + size, total);
        let entry = end.map(|Scanned { end, mut faults }| {
            // What was skipped of the part that is already indexed is still missing.
            if entry.offset > 0 && faults.is_empty() {
                faults.clone_from(&entry.faults);
            }
            let fingerprint = manifest::fingerprint(item.path(), end.offset).unwrap_or_default();
            Entry {
                state: manifest::state(&item),
                offset: end.offset,
                line: end.line,
                fingerprint,
                faults,
                ..entry
            }
        });
        written.map(|()| (item.key().into_owned(), entry))
    };
    for (key, entry) in work
        .reads
        .into_par_iter()
        .map(read)
        .collect::<tantivy::Result<Vec<_>>>()?
    {
        view.summary.updated += usize::from(entry.is_ok());
        entry.map_or_else(
            |warning| view.summary.warnings.push(warning),
            |entry| drop(view.manifest.entries.insert(key, entry)),
        );
    }
    view.summary.bytes_read = total;
    let mut commit = writer.prepare_commit()?;
    if let Some(folder) = folder {
        commit.set_payload(&view.manifest.save(folder)?);
    }
    commit.commit()?;
    Ok(writer.wait_merging_threads()?)
}
