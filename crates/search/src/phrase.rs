//! Finds the passages that hold a quoted phrase.

use std::io;

use crate::index::{Number, Segment};

/// The passages of `segment`, in order, that have each term of `phrase` at its distance from the
/// first.
pub(crate) fn holders(segment: &Segment, phrase: &[(usize, String)]) -> io::Result<Vec<Number>> {
    let Some(((first_position, first), rest)) = phrase.split_first() else {
        return Ok(Vec::new());
    };
    let mut starts: Vec<_> = segment.postings(first)?.occurrences().collect();
    for (position, term) in rest {
        let postings = segment.postings(term)?;
        let mut occurrences = postings.occurrences().peekable();
        starts.retain(|(passage, start)| {
            let wanted = (*passage, start + position - first_position);
            while occurrences.next_if(|found| *found < wanted).is_some() {}
            occurrences.peek() == Some(&wanted)
        });
    }
    Ok(starts.into_iter().map(|(passage, _)| passage).collect())
}
