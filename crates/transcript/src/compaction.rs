//! Notices a compaction in what a transcript has gained, cheaply enough to do on every prompt.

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
    let (marked, end) = first_marked_line(path, start)?;
    let is_compacted = marked
        .and_then(|offset| requests_after_compaction(path, offset))
        .is_some_and(|requests| searched.is_some() || requests <= 1);
    Some((is_compacted, end))
}

/// Where the first line after byte `start` begins that may record a compaction, and where the
/// last whole line ends. A line that is still being written is searched again next time.
fn first_marked_line(path: &Path, start: u64) -> Option<(Option<u64>, u64)> {
    let marks = SPECS.iter().flat_map(|spec| spec.format.compaction_marks);
    let marks: Vec<_> = marks.map(memchr::memmem::Finder::new).collect();
    let mut lines = Lines::open(path, start, 32 << 10).ok()?;
    let mut marked = None;
    let mut end = start;
    while let Some(line) = lines.next().ok()?
        && line.ended
    {
        if marked.is_none() && marks.iter().any(|mark| mark.find(line.bytes).is_some()) {
            marked = Some(end);
        }
        end = lines.offset;
    }
    Some((marked, end))
}

/// How many requests follow the last compaction after byte `offset`, if there is one.
fn requests_after_compaction(path: &Path, offset: u64) -> Option<usize> {
    let source = Source::open(path).ok()?.into_iter().next()?;
    let mut reader = Reader::new(&source).ok()?;
    reader.jump(Position { offset, line: 0 });

    let mut requests = None;
    let mut count = |step: ctx_step::Step| match step.what {
        What::Compaction => requests = Some(0),
        What::Request { .. } => requests = requests.map(|count| count + 1),
        _ => {}
    };
    while reader.advance(u64::MAX, &mut count).ok()? {}
    reader.finish(&mut count);
    requests
}
