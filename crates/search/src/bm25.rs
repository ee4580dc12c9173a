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
    pub sources: Vec<Option<u32>>,
}

pub(crate) struct Scores {
    /// For each passage of each part. It is 0 for one that holds no term or is not searched.
    pub passages: Vec<Vec<f32>>,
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
        passages: parts
            .iter()
            .map(|part| vec![0.0; part.rows.len()])
            .collect(),
        sources: vec![0.0; sources.len()],
    };
    // For each part, the passages that hold the term at hand, and its weight in each.
    let mut holders: Vec<Vec<(Number, f32)>> = vec![Vec::new(); parts.len()];
    for term in 0..terms {
        let mut frequencies = vec![0.0; sources.len()];
        for (part, holders) in parts.iter().zip(&mut holders) {
            part.each_holder(term, |number, source, frequency| {
                let length = f32::from(part.rows.get(number).length()) / usual_length;
                holders.push((number, saturated(frequency, length)));
                frequencies[source as usize] += frequency;
            });
        }

        let rarity = idf(passages, holders.iter().map(Vec::len).sum::<usize>() as f32);
        for (scores, holders) in scores.passages.iter_mut().zip(&mut holders) {
            for (number, weight) in holders.drain(..) {
                scores[number as usize] += rarity * weight;
            }
        }

        let holding = frequencies.iter().filter(|frequency| **frequency > 0.0);
        let rarity = idf(sources.len() as f32, holding.count() as f32);
        for (place, entry) in sources.iter().enumerate() {
            let length = entry.bytes as f32 / usual_source_bytes;
            scores.sources[place] += rarity * saturated(frequencies[place], length);
        }
    }
    scores
}
