//! Builds one segment in memory.

use std::io;

use foldhash::HashMap;
use zstd::bulk::Compressor;

use super::Number;
use super::block::{self, Block};
use super::postings::Occurrences;
use super::segment::{Contents, Lists, Row, Run, Text};
use crate::passage::Passage;
use crate::tokens;

/// A segment is full at this weight, which bounds the memory of each thread that builds one.
const FULL: usize = 16 << 20;
/// What a passage and a new word weigh, beside the bytes of their text.
const PASSAGE_WEIGHT: usize = 16;
const WORD_WEIGHT: usize = 120;
/// Showing a hit unpacks about this many bytes of text.
const TEXT_PAGE: usize = 16 << 10;
/// Looking a term up reads this many.
const DICTIONARY_PAGE: usize = 128;
const ZSTD_LEVEL: i32 = 1;

/// A finished segment.
pub(super) struct Built {
    pub bytes: Vec<u8>,
    pub contents: Block,
    /// A measure of how long it took to build.
    pub weight: usize,
}

#[derive(Default)]
pub(super) struct Builder {
    output: Vec<u8>,
    contents: Contents,
    weight: usize,
    rows: Vec<[u8; 8]>,
    vocabulary: Vocabulary,
    /// The texts that are not yet in `output`, and their bytes.
    page: Vec<Text>,
    page_bytes: usize,
    /// Kept from page to page, so that its tables are set up once.
    compressor: Option<Compressor<'static>>,
}

#[derive(Default)]
struct Vocabulary {
    occurrences: Vec<Occurrences>,
    /// Where each term is in `occurrences`.
    terms: HashMap<String, usize>,
    /// The same for each word, so that it is stemmed only once.
    words: HashMap<String, usize>,
}

impl Vocabulary {
    fn occurrences_of(&mut self, word: &str) -> &mut Occurrences {
        if let Some(&slot) = self.words.get(word) {
            return &mut self.occurrences[slot];
        }
        let unused = self.occurrences.len();
        let slot = *self.terms.entry(tokens::term(word)).or_insert(unused);
        if slot == unused {
            self.occurrences.push(Occurrences::default());
        }
        self.words.insert(word.to_owned(), slot);
        &mut self.occurrences[slot]
    }

    /// Adds the postings and the dictionary to `output`, and returns the dictionary's pages.
    fn write(self, output: &mut Vec<u8>) -> io::Result<Vec<(String, Block)>> {
        let mut terms: Vec<&String> = self.terms.keys().collect();
        terms.sort_unstable();
        let mut pages = Vec::new();
        for terms in terms.chunks(DICTIONARY_PAGE) {
            let mut page = Vec::new();
            for &term in terms {
                let found = &self.occurrences[self.terms[term]];
                let lists = Lists {
                    gaps: Block::append(output, &found.postings.gaps.0),
                    positions: Block::append(output, &found.positions.0),
                };
                page.push((term, lists));
            }
            let page = Block::append(output, &block::encode(&page)?);
            pages.push((terms[0].clone(), page));
        }
        Ok(pages)
    }
}

impl Builder {
    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight() >= FULL
    }

    fn weight(&self) -> usize {
        self.weight + self.vocabulary.words.len() * WORD_WEIGHT
    }

    /// Adds the passage that has `place` others before it in `source`. Its text has been cleaned.
    pub(super) fn add(&mut self, source: u64, place: u64, passage: Passage) -> io::Result<()> {
        let number = self.rows.len() as Number;
        match self.contents.runs.last_mut() {
            Some(run) if run.source == source && run.place(number) == place => run.numbers.end += 1,
            _ => self.contents.runs.push(Run {
                numbers: number..number + 1,
                source,
                first_place: place,
            }),
        }

        let (tokens, mut word) = (tokens::of(&passage.text), String::new());
        for token in &tokens {
            token.spell(&passage.text, &mut word);
            let occurrences = self.vocabulary.occurrences_of(&word);
            occurrences.add(number, token.position)?;
        }
        self.rows.push(Row::new(&passage, tokens.len()).0);

        self.weight += PASSAGE_WEIGHT + passage.text.len();
        self.page_bytes += passage.text.len();
        self.page.push(Text {
            line: passage.line,
            text: passage.text,
            author: passage.author,
        });
        if self.page_bytes >= TEXT_PAGE {
            self.write_page()?;
        }
        Ok(())
    }

    fn write_page(&mut self) -> io::Result<()> {
        let first = (self.rows.len() - self.page.len()) as Number;
        let compressor = match &mut self.compressor {
            Some(compressor) => compressor,
            none => none.insert(Compressor::new(ZSTD_LEVEL)?),
        };
        let packed = compressor.compress(&block::encode(&self.page)?)?;
        let page = Block::append(&mut self.output, &packed);
        self.contents.texts.push((first, page));
        self.page.clear();
        self.page_bytes = 0;
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<Built> {
        if !self.page.is_empty() {
            self.write_page()?;
        }
        let weight = self.weight();
        let mut bytes = self.output;
        let contents = Contents {
            rows: Some(Block::append(&mut bytes, self.rows.as_flattened())),
            dictionary: self.vocabulary.write(&mut bytes)?,
            ..self.contents
        };
        Ok(Built {
            contents: Block::append(&mut bytes, &block::encode(&contents)?),
            bytes,
            weight,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::block::Storage;
    use super::super::segment::Segment;
    use super::*;
    use crate::passage::Role;

    fn passage(n: usize) -> Passage {
        Passage {
            role: Role::ALL[n % 5],
            line: 3 * n + 1,
            at: (n > 0).then(|| jiff::Timestamp::from_second(n as i64 * 60_000_000).unwrap()),
            text: format!("Moorings at berth{n}, where the tide is high"),
            author: n.is_multiple_of(2).then(Default::default),
        }
    }

    #[test]
    fn every_passage_and_term_is_found_across_pages() {
        const PASSAGES: usize = 2_000;
        let mut builder = Builder::default();
        for n in 0..PASSAGES {
            let (source, place) = (n / 700, 10 + n % 700);
            builder
                .add(source as u64, place as u64, passage(n))
                .unwrap();
        }
        let built = builder.finish().unwrap();
        let segment = Segment::open(Storage::Memory(built.bytes), built.contents).unwrap();
        let rows = segment.rows().unwrap();
        let occurrences = |term: &str| segment.occurrences(term).unwrap();

        for n in 0..PASSAGES {
            let number = n as Number;
            assert_eq!(occurrences(&format!("berth{n}")), [(number, 2)]);
            let (read, run) = (segment.passage(&rows, number), segment.run_of(number));
            assert_eq!(format!("{:?}", read.unwrap()), format!("{:?}", passage(n)));
            assert_eq!(
                (run.source as usize, run.place(number) as usize),
                (n / 700, 10 + n % 700)
            );
            assert_eq!(rows.get(number).length(), 8);
        }
        assert_eq!(occurrences("moor").len(), PASSAGES);
        for absent in ["aaa", "berth", "zzz"] {
            assert_eq!(occurrences(absent), []);
        }
    }
}
