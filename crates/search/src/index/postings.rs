//! Where one term occurs in a segment.
//!
//! Each occurrence is stored as two numbers. Its gap is the number of its passage less that of the
//! occurrence before, and so 0 within one passage. Its position counts the words before it in its
//! passage. The two are kept in separate lists, because only a search for a phrase reads positions.

use std::io;

use serde::Deserialize;

use super::Number;

/// Numbers in as few bytes as each needs.
#[derive(Default)]
pub(crate) struct List(pub(super) Vec<u8>);

impl List {
    fn push(&mut self, number: u32) -> io::Result<()> {
        postcard::to_io(&number, &mut self.0).map_err(io::Error::other)?;
        Ok(())
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> {
        let mut input = postcard::Deserializer::from_bytes(&self.0);
        std::iter::from_fn(move || u32::deserialize(&mut input).ok())
    }
}

/// The passages in which a term occurs.
#[derive(Default)]
pub(crate) struct Postings {
    pub(super) gaps: List,
}

impl Postings {
    /// The passage of each occurrence, in ascending order.
    pub(crate) fn passages(&self) -> impl Iterator<Item = Number> {
        let mut passage = 0;
        self.gaps.numbers().map(move |gap| {
            passage += gap;
            passage
        })
    }

    /// Each passage that holds the term, and how often it does.
    pub(crate) fn frequencies(&self) -> impl Iterator<Item = (Number, u32)> {
        let mut passages = self.passages().peekable();
        std::iter::from_fn(move || {
            let (passage, mut frequency) = (passages.next()?, 1);
            while passages.next_if_eq(&passage).is_some() {
                frequency += 1;
            }
            Some((passage, frequency))
        })
    }
}

/// The occurrences of a term in a segment that is being built.
#[derive(Default)]
pub(super) struct Occurrences {
    pub postings: Postings,
    pub positions: List,
    last: Number,
}

impl Occurrences {
    /// Passages must be added in order.
    pub(super) fn add(&mut self, passage: Number, position: usize) -> io::Result<()> {
        self.postings.gaps.push(passage - self.last)?;
        self.last = passage;
        self.positions.push(position as u32)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn occurrences_come_back_as_they_were_added() {
        let added = [(0, 0), (0, 300), (7, 2), (70_000, 1), (70_000, 5)];
        let mut term = super::Occurrences::default();
        for (passage, position) in added {
            term.add(passage, position as usize).unwrap();
        }
        let read = term.postings.passages().zip(term.positions.numbers());
        assert_eq!(read.collect::<Vec<_>>(), added);
        assert_eq!(
            term.postings.frequencies().collect::<Vec<_>>(),
            [(0, 2), (7, 1), (70_000, 2)]
        );
    }
}
