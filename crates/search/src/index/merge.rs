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

/// Takes the segments that are due out of `view`, and puts their passages on `shelf`, except
/// those of sources that are gone or were rewritten, whose words must leave the disk too.
pub(super) fn reshelve(view: &mut View, shelf: &Shelf) -> io::Result<()> {
    let entries = view.manifest.entries.values();
    let live: HashSet<u64> = entries.map(|entry| entry.id).collect();
    let files = std::mem::take(&mut view.manifest.files);
    let small = files.iter().filter(|file| file.weight < SMALL).count();

    for (file, segment) in files.into_iter().zip(std::mem::take(&mut view.segments)) {
        let is_crowded = small > MOST_SMALL && file.weight < SMALL;
        let has_dead = segment.runs().iter().any(|it| !live.contains(&it.source));
        if is_crowded || has_dead {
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
