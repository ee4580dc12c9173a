//! Notices a compaction in what a transcript has gained, cheaply enough to do on every prompt.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;

use ctx_step::What;

use crate::lines::Lines;
use crate::reader::Reader;
use crate::spec::SPECS;
use crate::{Position, Source};

/// At most this much of the end is searched.
const MAX_BYTES: u64 = 8 << 20;
/// So is this much, for a transcript that has not been searched before.
const FIRST_BYTES: u64 = 512 << 10;

/// Whether the transcript at `path` records a compaction after byte `searched`, and how far it has
/// now been searched. If it has not been searched before, a compaction that the conversation has
/// moved on from does not count.
pub fn compacted_since(path: &Path, searched: Option<u64>) -> Option<(bool, u64)> {
    if let Some(document) = SPECS.iter().find_map(|spec| spec.format.document_at(path)) {
        let latest = (document.compaction)(path);
        return Some((
            latest != 0 && searched.is_some_and(|it| it != latest),
            latest,
        ));
    }
    let length = path.metadata().ok()?.len();
    let start = match searched {
        Some(offset) if offset <= length => offset.max(length.saturating_sub(MAX_BYTES)),
        _ => length.saturating_sub(FIRST_BYTES),
    };
    let (marked, end) = marked_lines(path, start)?;
    let most_requests = searched.map_or(1, |_| usize::MAX);
    let is_compacted = marked
        .and_then(|marked| is_compaction_fresh(path, &marked, most_requests))
        .unwrap_or(false);
    Some((is_compacted, end))
}

/// The bytes from the first to the last line after `start` that may record a compaction, and where
/// the last whole line ends. A line that is still being written is searched again next time.
fn marked_lines(path: &Path, start: u64) -> Option<(Option<Range<u64>>, u64)> {
    let marks = SPECS.iter().flat_map(|spec| spec.format.compaction_marks);
    let marks: Vec<_> = marks.map(memchr::memmem::Finder::new).collect();
    let mut lines = Lines::open(path, start, 32 << 10).ok()?;
    let mut marked: Option<Range<u64>> = None;
    let mut end = start;
    while let Some(line) = lines.next().ok()?
        && line.ended
    {
        if marks.iter().any(|mark| mark.find(line.bytes).is_some()) {
            marked = Some(marked.map_or(end, |it| it.start)..lines.offset);
        }
        end = lines.offset;
    }
    Some((marked, end))
}

/// Whether the `marked` lines record a compaction that at most `most_requests` have followed.
fn is_compaction_fresh(path: &Path, marked: &Range<u64>, most_requests: usize) -> Option<bool> {
    const PIECE: u64 = 8 << 10;
    let source = Source::open(path).ok()?.into_iter().next()?;
    let mut reader = Reader::new(&source).ok()?;
    reader.jump(Position {
        offset: marked.start,
        line: 0,
    });
    let requests = Cell::new(None);
    let mut count = |step: ctx_step::Step| match step.what {
        What::Compaction => requests.set(Some(0)),
        What::Request { .. } => requests.set(requests.get().map(|count| count + 1)),
        _ => {}
    };
    let mut bytes = marked.end - marked.start;
    while reader.advance(bytes, &mut count).ok()? {
        // No later line is a compaction, so the count can only grow.
        if requests.get() > Some(most_requests) {
            return Some(false);
        }
        bytes = PIECE;
    }
    reader.finish(&mut count);
    Some(requests.get()? <= most_requests)
}
