//! Notices a compaction in what a transcript has gained, cheaply enough to do on every prompt.

use std::io::Read;
use std::path::Path;

use ctx_event::Kind;

use crate::agents::FORMATS;
use crate::{Detail, Position, Source, lines};

/// At most this much of the end is searched.
const MAX_BYTES: u64 = 8 << 20;
/// So is this much, for a transcript that has not been searched before.
const FIRST_BYTES: u64 = 512 << 10;

/// Whether the transcript at `path` records a compaction after byte `searched`, and its length now. If it has not
/// been searched before, a compaction that the conversation has moved on from does not count.
pub fn compacted_since(path: &Path, searched: Option<u64>) -> Option<(bool, u64)> {
    let length = path.metadata().ok()?.len();
    let start = searched
        .filter(|offset| *offset <= length)
        .map_or(length.saturating_sub(FIRST_BYTES), |offset| {
            offset.max(length.saturating_sub(MAX_BYTES))
        });
    let mut bytes = Vec::with_capacity((length - start) as usize + 1);
    lines::unpacked(path, start)
        .ok()?
        .0
        .take(length - start)
        .read_to_end(&mut bytes)
        .ok()?;
    // A line that is still being written is searched again next time.
    let whole = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
    let mut marks = FORMATS.iter().flat_map(|format| format.compaction_marks);
    // How many requests follow the last compaction, if there is one.
    let mut requests = None;
    if marks.any(|mark| memchr::memmem::find(&bytes[..whole], mark.as_bytes()).is_some()) {
        Source::open(path)
            .ok()?
            .first()?
            .scan(
                Position {
                    offset: start,
                    line: 0,
                },
                Detail::Brief,
                |part| {
                    for event in part.events {
                        requests = match event.kind {
                            Kind::Compaction { .. } => Some(0),
                            Kind::User { .. } => requests.map(|count| count + 1),
                            _ => requests,
                        }
                    }
                },
            )
            .ok()?;
    }
    Some((
        requests.is_some_and(|count| searched.is_some() || count <= 1),
        start + whole as u64,
    ))
}
