//! Scores passages, and whole sources, by BM25 with the statistics of the searched sources alone.

use std::io;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::index::{Entry, Postings, Rows, Run, Segment};

/// BM25's two constants. Messages are short, so length counts for less than usual.
const K1: f32 = 1.2;
const B: f32 = 0.4;
const BYTES_PER_TERM: f32 = 5.5;

/// A segment that has both a searched source and a term of the query.
pub(crate) struct Part<'a> {
    pub segment: &'a Segment,
    pub rows: Rows,
    /// For each run, the place of its source among the searched ones, if it is one.
    pub sources: Vec<Option<usize>>,
    /// What the segment has of each of the query's terms.
    terms: Vec<Term>,
}

/// What one part has of one term, in its searched sources.
struct Term {
    postings: Postings,
    /// How many passages hold it.
    holders: usize,
    /// How often it occurs in each run.
    frequencies: Vec<u32>,
}

/// The parts of the index that a search of `sources` for `terms` has to read.
pub(crate) fn parts<'a>(
    segments: &'a [Segment],
    sources: &[&Entry],
    terms: &[String],
) -> io::Result<Vec<Part<'a>>> {
    let places: HashMap<u64, usize> = sources.iter().map(|entry| entry.id).zip(0..).collect();
    let read = |segment| Part::read(segment, &places, terms).transpose();
    let parts: Vec<_> = segments.par_iter().map(read).collect();
    parts.into_iter().flatten().collect()
}

impl<'a> Part<'a> {
    fn read(
        segment: &'a Segment,
        places: &HashMap<u64, usize>,
        terms: &[String],
    ) -> io::Result<Option<Self>> {
        let runs = segment.runs();
        let place = |run: &Run| places.get(&run.source).copied();
        let sources: Vec<_> = runs.iter().map(place).collect();
        if sources.iter().all(Option::is_none) {
            return Ok(None);
        }

        let mut counted = Vec::new();
        for term in terms {
            let postings = segment.postings(term)?;
            let (mut holders, mut frequencies, mut run) = (0, vec![0; runs.len()], 0);
            for (number, frequency) in postings.frequencies() {
                while runs[run].numbers.end <= number {
                    run += 1;
                }
                holders += usize::from(sources[run].is_some());
                frequencies[run] += frequency;
            }
            counted.push(Term {
                postings,
                holders,
                frequencies,
            });
        }
        if counted.iter().all(|term| term.holders == 0) {
            return Ok(None);
        }
        Ok(Some(Self {
            segment,
            rows: segment.rows()?,
            sources,
            terms: counted,
        }))
    }

    /// The score of each passage. It is 0 for one that holds no term or is not searched.
    pub(crate) fn scores(&self, statistics: &Statistics) -> Vec<f32> {
        // -0 equals 0, but makes `vec!` write the memory. Fresh memory that is only zeroed would cost
        // two page faults: one when `+=` reads it, and one when it writes.
        let mut scores = vec![-0.0; self.rows.len()];
        for (term, rarity) in self.terms.iter().zip(&statistics.rarities) {
            for (number, frequency) in term.postings.frequencies() {
                let length = f32::from(self.rows.get(number).length()) / statistics.usual_length;
                scores[number as usize] += rarity * saturated(frequency as f32, length);
            }
        }
        for (run, source) in self.segment.runs().iter().zip(&self.sources) {
            if source.is_none() {
                scores[run.numbers.start as usize..run.numbers.end as usize].fill(0.0);
            }
        }
        scores
    }
}

fn idf(total: f32, holding: f32) -> f32 {
    (1.0 + (total - holding + 0.5).max(0.0) / (holding + 0.5)).ln()
}

fn saturated(frequency: f32, relative_length: f32) -> f32 {
    frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B + B * relative_length))
}

/// What is known of the query's terms over all searched sources.
pub(crate) struct Statistics {
    /// How many terms a passage has on average.
    usual_length: f32,
    /// How rare each term is among passages.
    rarities: Vec<f32>,
    /// The score of each source, as if it were one text.
    pub source_scores: Vec<f32>,
}

impl Statistics {
    /// Counts over `parts`, which were read for a query with this many `terms`.
    pub(crate) fn of(parts: &[Part], sources: &[&Entry], terms: usize) -> Self {
        let total =
            |count: fn(&&Entry) -> u64| sources.iter().map(count).sum::<u64>().max(1) as f32;
        let (passages, bytes) = (total(|entry| entry.passages), total(|entry| entry.bytes));
        let usual_bytes = bytes / sources.len().max(1) as f32;

        let (mut rarities, mut source_scores) = (Vec::new(), vec![0.0; sources.len()]);
        for term in 0..terms {
            let (mut holders, mut frequencies) = (0, vec![0; sources.len()]);
            for part in parts {
                holders += part.terms[term].holders;
                for (source, frequency) in part.sources.iter().zip(&part.terms[term].frequencies) {
                    if let Some(source) = source {
                        frequencies[*source] += frequency;
                    }
                }
            }
            rarities.push(idf(passages, holders as f32));

            let holding = frequencies.iter().filter(|frequency| **frequency > 0);
            let rarity = idf(sources.len() as f32, holding.count() as f32);
            for (place, entry) in sources.iter().enumerate() {
                let length = entry.bytes as f32 / usual_bytes;
                source_scores[place] += rarity * saturated(frequencies[place] as f32, length);
            }
        }
        Self {
            usual_length: bytes / passages / BYTES_PER_TERM,
            rarities,
            source_scores,
        }
    }
}
