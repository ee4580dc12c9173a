//! Keeps the segments few, and free of what was deleted, by indexing their passages again.

use std::collections::HashSet;
use std::io;

use super::View;
use super::segment::Segment;
use super::shelf::Shelf;

/// A segment below this weight takes a moment to build again. A heavier one is left apart.
const SMALL: usize = 2 << 20;
/// Each update adds a segment, so the small ones are merged when there are more than this many.
const MOST_SMALL: usize = 8;

/// How much of the text that no source holds any more is erased. No search finds such dead
/// passages, but they stay on the disk until their segment is rewritten.
#[derive(Clone, Copy)]
pub(super) enum Erasure {
    /// All of it, so that the words of a deleted transcript leave the disk too.
    Complete,
    /// Only where a tenth of a segment is dead. Some agents rewrite their session at every turn,
    /// and a search must not wait for a whole segment each time.
    WhereWorthwhile,
}

impl Erasure {
    fn is_due(self, segment: &Segment, live: &HashSet<u64>) -> bool {
        let (mut all, mut dead) = (0, 0);
        for run in segment.runs() {
            all += run.numbers.len();
            if !live.contains(&run.source) {
                dead += run.numbers.len();
            }
        }
        match self {
            Self::Complete => dead > 0,
            Self::WhereWorthwhile => dead * 10 > all,
        }
    }
}

/// Takes the segments that are due out of `view`, and puts their passages on `shelf`, except
/// those of sources that are gone or were rewritten.
pub(super) fn reshelve(view: &mut View, shelf: &Shelf, erasure: Erasure) -> io::Result<()> {
    let entries = view.manifest.entries.values();
    let live: HashSet<u64> = entries.map(|entry| entry.id).collect();
    let files = std::mem::take(&mut view.manifest.files);
    let small = files.iter().filter(|file| file.weight < SMALL).count();

    for (file, segment) in files.into_iter().zip(std::mem::take(&mut view.segments)) {
        let is_crowded = small > MOST_SMALL && file.weight < SMALL;
        if is_crowded || erasure.is_due(&segment, &live) {
            copy(&segment, &live, shelf)?;
        } else {
            view.manifest.files.push(file);
            view.segments.push(segment);
        }
    }
    Ok(())
}

fn copy(segment: &Segment, live: &HashSet<u64>, shelf: &Shelf) -> io::Result<()> {
    segment.scan(&mut |number, passage| {
        let run = segment.run_of(number);
        if live.contains(&run.source) {
            shelf.add(run.source, run.place(number), vec![passage])?;
        }
        Ok(())
    })
}
