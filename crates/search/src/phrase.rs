//! Finds the passages that hold a quoted phrase.

use std::io;

use crate::index::{Number, Segment};

/// The passages of `segment`, in order, that have each term of `phrase` at its distance from the
/// first.
pub(crate) fn holders(segment: &Segment, phrase: &[(usize, String)]) -> io::Result<Vec<Number>> {
    let Some(((first_position, first), rest)) = phrase.split_first() else {
        return Ok(Vec::new());
    };
    let mut starts = segment.occurrences(first)?;
    for (position, term) in rest {
        let distance = (position - first_position) as u32;
        let mut occurrences = segment.occurrences(term)?.into_iter().peekable();
        starts.retain(|(passage, start)| {
            let wanted = (*passage, start + distance);
            while occurrences.next_if(|found| *found < wanted).is_some() {}
            occurrences.peek() == Some(&wanted)
        });
    }
    Ok(starts.into_iter().map(|(passage, _)| passage).collect())
}
