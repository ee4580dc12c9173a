//! The format of a segment, and how one is read. A segment holds some passages and the terms in
//! them, and never changes once it is written.

use std::collections::hash_map::Entry;
use std::io;
use std::ops::Range;
use std::sync::Mutex;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Number;
use super::block::{self, Block, Storage};
use super::postings::{List, Postings};
use crate::passage::{Byline, Passage, Role};

/// A segment keeps up to this many pages of texts unpacked, since hits often lie near each other.
const MOST_UNPACKED: usize = 64;

/// The table of contents of a segment.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub runs: Vec<Run>,
    /// One [`Row`] for each passage.
    pub rows: Option<Block>,
    /// Pages of [`Text`]s, compressed with zstd, each under the number of its first.
    pub texts: Vec<(Number, Block)>,
    /// Pages of sorted terms with their [`Lists`], each under its first term.
    pub dictionary: Vec<(String, Block)>,
}

/// Where the occurrences of one term are.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Lists {
    pub gaps: Block,
    pub positions: Block,
}

/// Passages that follow each other both in a segment and in their source.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub numbers: Range<Number>,
    /// The id of the source's entry in the manifest.
    pub source: u64,
    /// How many passages of the source come before the run.
    pub first_place: u64,
}

impl Run {
    /// How many passages of the source come before the one with this number.
    pub(crate) fn place(&self, number: Number) -> u64 {
        self.first_place + u64::from(number - self.numbers.start)
    }
}

/// What only a hit needs of a passage.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Text {
    pub line: usize,
    pub text: String,
    pub author: Option<Byline>,
}

/// What ranking needs of a passage, in a form that needs no decoding: five bytes for its time in
/// seconds, which is 0 if unknown, two for its length and one for its role and whether it is a message.
#[derive(Clone, Copy)]
pub(crate) struct Row(pub(super) [u8; 8]);

impl Row {
    const MESSAGE: u8 = 0x80;

    pub(super) fn new(passage: &Passage, terms: usize) -> Self {
        let seconds = passage.at.map_or(0, |at| at.as_second().max(0));
        let length = u16::try_from(terms).unwrap_or(u16::MAX);
        let mut bytes = seconds.to_le_bytes();
        bytes[5..7].copy_from_slice(&length.to_le_bytes());
        bytes[7] = passage.role as u8;
        if passage.author.is_some() {
            bytes[7] |= Self::MESSAGE;
        }
        Self(bytes)
    }

    pub(crate) fn at(self) -> Option<Timestamp> {
        let mut bytes = self.0;
        bytes[5..].fill(0);
        match i64::from_le_bytes(bytes) {
            0 => None,
            seconds => Timestamp::from_second(seconds).ok(),
        }
    }

    /// How many terms the passage has.
    pub(crate) fn length(self) -> u16 {
        u16::from_le_bytes([self.0[5], self.0[6]])
    }

    pub(crate) fn is_message(self) -> bool {
        self.0[7] & Self::MESSAGE != 0
    }

    pub(crate) fn role(self) -> Role {
        let known = Role::ALL.get(usize::from(self.0[7] & !Self::MESSAGE));
        known.copied().unwrap_or(Role::Other)
    }
}

/// The rows of all passages of a segment.
pub(crate) struct Rows(Vec<u8>);

impl Rows {
    pub(crate) fn len(&self) -> usize {
        self.0.len() / size_of::<Row>()
    }

    pub(crate) fn get(&self, number: Number) -> Row {
        Row(self.0.as_chunks().0[number as usize])
    }

    fn passage(&self, number: Number, Text { line, text, author }: Text) -> Passage {
        let row = self.get(number);
        Passage {
            role: row.role(),
            line,
            at: row.at(),
            text,
            author,
        }
    }
}

/// A segment that is open for reading.
pub(crate) struct Segment {
    storage: Storage,
    contents: Contents,
    /// The pages that were unpacked lately, each under the number of its first text.
    unpacked: Mutex<HashMap<Number, Vec<Text>>>,
}

impl Segment {
    pub(super) fn open(storage: Storage, contents: Block) -> io::Result<Self> {
        let contents = block::decode(&storage.read(contents)?)?;
        Ok(Self {
            storage,
            contents,
            unpacked: Mutex::default(),
        })
    }

    /// Together they cover every passage, in order.
    pub(crate) fn runs(&self) -> &[Run] {
        &self.contents.runs
    }

    /// The run that holds the passage with this number.
    pub(crate) fn run_of(&self, number: Number) -> &Run {
        let runs = self.runs();
        &runs[runs.partition_point(|run| run.numbers.end <= number)]
    }

    pub(crate) fn rows(&self) -> io::Result<Rows> {
        let block = self.contents.rows.ok_or_else(block::damaged)?;
        self.storage.read(block).map(Rows)
    }

    /// They are empty if no passage holds `term`.
    pub(crate) fn postings(&self, term: &str) -> io::Result<Postings> {
        match self.look_up(term)? {
            Some(lists) => self.read_postings(lists),
            None => Ok(Postings::default()),
        }
    }

    /// The passage and the position of each occurrence of `term`, in ascending order.
    pub(crate) fn occurrences(&self, term: &str) -> io::Result<Vec<(Number, u32)>> {
        let Some(lists) = self.look_up(term)? else {
            return Ok(Vec::new());
        };
        let postings = self.read_postings(lists)?;
        let positions = List(self.storage.read(lists.positions)?);
        Ok(postings.passages().zip(positions.numbers()).collect())
    }

    fn read_postings(&self, lists: Lists) -> io::Result<Postings> {
        let gaps = List(self.storage.read(lists.gaps)?);
        Ok(Postings { gaps })
    }

    fn look_up(&self, term: &str) -> io::Result<Option<Lists>> {
        let pages = &self.contents.dictionary;
        let pages = &pages[..pages.partition_point(|(first, _)| first.as_str() <= term)];
        let Some((_, page)) = pages.last() else {
            return Ok(None);
        };
        let page = self.storage.read(*page)?;
        let terms: Vec<(&str, Lists)> = block::decode(&page)?;
        let found = terms.iter().find(|(known, _)| *known == term);
        Ok(found.map(|(_, lists)| *lists))
    }

    pub(crate) fn passage(&self, rows: &Rows, number: Number) -> io::Result<Passage> {
        let pages = &self.contents.texts;
        let pages = &pages[..pages.partition_point(|(first, _)| *first <= number)];
        let (first, page) = pages.last().ok_or_else(block::damaged)?;
        let mut unpacked = self.unpacked.lock().map_err(|_| block::damaged())?;
        if unpacked.len() == MOST_UNPACKED {
            unpacked.clear();
        }
        let texts = match unpacked.entry(*first) {
            Entry::Occupied(texts) => texts.into_mut(),
            Entry::Vacant(slot) => slot.insert(self.texts(*page)?),
        };
        let text = texts.get((number - first) as usize).cloned();
        Ok(rows.passage(number, text.ok_or_else(block::damaged)?))
    }

    /// Hands over every passage with its number, in order.
    pub(super) fn scan(
        &self,
        each: &mut dyn FnMut(Number, Passage) -> io::Result<()>,
    ) -> io::Result<()> {
        let rows = self.rows()?;
        for (first, page) in &self.contents.texts {
            for (number, text) in (*first..).zip(self.texts(*page)?) {
                each(number, rows.passage(number, text))?;
            }
        }
        Ok(())
    }

    /// Whether `block` still has the bytes that were written.
    pub(super) fn is_sound(&self, block: Block) -> bool {
        self.storage.read(block).is_ok()
    }

    fn texts(&self, page: Block) -> io::Result<Vec<Text>> {
        let packed = self.storage.read(page)?;
        block::decode(&zstd::decode_all(packed.as_slice())?)
    }
}
