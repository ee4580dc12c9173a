//! Where one term occurs in a segment.
//!
//! Each occurrence is stored as two numbers: how many passages lie between it and the occurrence
//! before, and its position among the words of its passage.

use std::io;

use super::Number;

/// The occurrences of a term, in the order of their passages.
#[derive(Default)]
pub(crate) struct Postings {
    bytes: Vec<u8>,
    /// The passage that the last occurrence was added for.
    last: Number,
}

impl Postings {
    pub(super) fn stored(bytes: Vec<u8>) -> Self {
        Self { bytes, last: 0 }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Passages must be added in order.
    pub(super) fn add(&mut self, passage: Number, position: usize) -> io::Result<()> {
        let occurrence = (passage - self.last, position);
        postcard::to_io(&occurrence, &mut self.bytes).map_err(io::Error::other)?;
        self.last = passage;
        Ok(())
    }

    /// The passage and the position of each occurrence, in ascending order.
    pub fn occurrences(&self) -> impl Iterator<Item = (Number, usize)> {
        let (mut rest, mut passage) = (self.bytes.as_slice(), 0);
        std::iter::from_fn(move || {
            let ((gap, position), after) =
                postcard::take_from_bytes::<(Number, usize)>(rest).ok()?;
            rest = after;
            passage += gap;
            Some((passage, position))
        })
    }

    /// Each passage that holds the term, and how often it does.
    pub fn frequencies(&self) -> impl Iterator<Item = (Number, u32)> {
        let mut occurrences = self.occurrences().peekable();
        std::iter::from_fn(move || {
            let (passage, _) = occurrences.next()?;
            let mut frequency = 1;
            while occurrences.next_if(|(next, _)| *next == passage).is_some() {
                frequency += 1;
            }
            Some((passage, frequency))
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn occurrences_come_back_as_they_were_added() {
        let added = [(0, 0), (0, 300), (7, 2), (70_000, 1), (70_000, 5)];
        let mut postings = super::Postings::default();
        for (passage, position) in added {
            postings.add(passage, position).unwrap();
        }
        assert_eq!(postings.occurrences().collect::<Vec<_>>(), added);
        assert_eq!(
            postings.frequencies().collect::<Vec<_>>(),
            [(0, 2), (7, 1), (70_000, 2)]
        );
    }
}
