//! Scores passages, and whole sources, by BM25 with the statistics of the searched sources alone.

use std::io;

use foldhash::HashMap;

use crate::index::{Entry, Number, Postings, Rows, Segment};

/// BM25's two constants. Messages are short, so length counts for less than usual.
const K1: f32 = 1.2;
const B: f32 = 0.4;
const BYTES_PER_TERM: f32 = 5.5;

/// A segment that has both a searched source and a term of the query.
pub(crate) struct Part<'a> {
    pub segment: &'a Segment,
    pub rows: Rows,
    /// For each of the query's terms.
    postings: Vec<Postings>,
    /// For each run, the place of its source among the searched ones, if it is one.
    sources: Vec<Option<u32>>,
}

/// A passage that holds a term.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub score: f32,
    /// The place of its segment among the parts.
    pub part: u32,
    pub number: Number,
    /// The place of its source among the searched ones.
    pub source: u32,
}

pub(crate) struct Scores {
    pub passages: Vec<Candidate>,
    /// For each searched source, as if it were one text.
    pub sources: Vec<f32>,
}

/// The parts of the index that a search of `sources` for `terms` has to read.
pub(crate) fn parts<'a>(
    segments: &'a [Segment],
    sources: &[&Entry],
    terms: &[String],
) -> io::Result<Vec<Part<'a>>> {
    let places: HashMap<u64, u32> = sources.iter().map(|entry| entry.id).zip(0..).collect();
    let mut parts = Vec::new();
    for segment in segments {
        let runs = segment.runs().iter();
        let sources: Vec<_> = runs.map(|run| places.get(&run.source).copied()).collect();
        if sources.iter().all(Option::is_none) {
            continue;
        }
        let postings = terms.iter().map(|term| segment.postings(term));
        let postings = postings.collect::<io::Result<Vec<_>>>()?;
        if postings.iter().all(Postings::is_empty) {
            continue;
        }
        parts.push(Part {
            segment,
            rows: segment.rows()?,
            postings,
            sources,
        });
    }
    Ok(parts)
}

impl Part<'_> {
    /// Hands over each searched passage that holds a term: its number, its source, and how often
    /// it holds the term.
    fn each_holder(&self, term: usize, mut each: impl FnMut(Number, u32, f32)) {
        let (runs, mut run) = (self.segment.runs(), 0);
        for (number, frequency) in self.postings[term].frequencies() {
            while runs[run].numbers.end <= number {
                run += 1;
            }
            if let Some(source) = self.sources[run] {
                each(number, source, frequency as f32);
            }
        }
    }
}

fn idf(total: f32, holding: f32) -> f32 {
    (1.0 + (total - holding + 0.5).max(0.0) / (holding + 0.5)).ln()
}

fn saturated(frequency: f32, relative_length: f32) -> f32 {
    frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B + B * relative_length))
}

/// Scores what `parts` hold of a query with this many `terms`.
pub(crate) fn score(parts: &[Part], sources: &[&Entry], terms: usize) -> Scores {
    let total = |count: fn(&&Entry) -> u64| sources.iter().map(count).sum::<u64>().max(1) as f32;
    let (passages, bytes) = (total(|entry| entry.passages), total(|entry| entry.bytes));
    let usual_length = bytes / passages / BYTES_PER_TERM;
    let usual_source_bytes = bytes / sources.len().max(1) as f32;

    let mut scores = Scores {
        passages: Vec::new(),
        sources: vec![0.0; sources.len()],
    };
    // For each passage, one more than its place among the candidates, or 0 if it is not one.
    let mut slots: Vec<Vec<u32>> = parts.iter().map(|part| vec![0; part.rows.len()]).collect();
    for term in 0..terms {
        let (mut holders, mut frequencies) = (0_u32, vec![0.0; sources.len()]);
        for part in parts {
            part.each_holder(term, |_, source, frequency| {
                holders += 1;
                frequencies[source as usize] += frequency;
            });
        }

        let rarity = idf(passages, holders as f32);
        for (place, part) in parts.iter().enumerate() {
            part.each_holder(term, |number, source, frequency| {
                let slot = &mut slots[place][number as usize];
                if *slot == 0 {
                    scores.passages.push(Candidate {
                        score: 0.0,
                        part: place as u32,
                        number,
                        source,
                    });
                    *slot = scores.passages.len() as u32;
                }
                let length = f32::from(part.rows.get(number).length()) / usual_length;
                scores.passages[*slot as usize - 1].score += rarity * saturated(frequency, length);
            });
        }

        let holders = frequencies.iter().filter(|frequency| **frequency > 0.0);
        let rarity = idf(sources.len() as f32, holders.count() as f32);
        for (place, entry) in sources.iter().enumerate() {
            let length = entry.bytes as f32 / usual_source_bytes;
            scores.sources[place] += rarity * saturated(frequencies[place], length);
        }
    }
    scores
}
