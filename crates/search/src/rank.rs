//! Ranks passages. A passage's BM25 score is raised by its neighbours', by its session's, and by a
//! date in the question.

use std::cmp::Ordering;
use std::io;

use foldhash::{HashMap, HashMapExt};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::bm25::{self, Part, Statistics};
use crate::corpus::{Corpus, Filter, Item};
use crate::index::{Entry, Index, Number, Progress, View};
use crate::passage::Role;
use crate::{Hit, Query, Result, Results, phrase};

/// The share that a passage gets of the scores one and two places from it. An answer follows its
/// question, so what comes before it counts for more.
const NEIGHBOURS: [(i64, f32); 4] = [(-2, 0.25), (-1, 0.45), (1, 0.3), (2, 0.2)];
/// The shares of the best passage's score that go to the best session, and to a named date.
const SESSION: f32 = 0.7;
const DATE: f32 = 0.6;
/// A command or a path has many words by chance, and counts for this share of a message.
const TOOL: f32 = 0.5;
/// People speak of a day for some days after it.
const DAYS_AFTER: i64 = 3;
/// Only this many of the best passages are ranked further.
const CANDIDATES: usize = 3_000;
/// Scores are rounded to this many steps of the best passage's, so that those which differ only
/// by the length of their sessions are equal.
const STEPS: f32 = 25.0;

/// The best `limit` passages for `query`. The index is brought up to date first.
pub fn ranked(
    index: Index,
    corpus: &Corpus,
    query: &Query,
    filter: &Filter,
    limit: usize,
    progress: Progress,
) -> Result<Results> {
    let (results, warnings) = index.read(corpus, progress, |view| {
        Ranker::new(view, corpus, query, filter)?.results(limit)
    })?;
    Ok(Results {
        warnings,
        ..results
    })
}

/// A passage that may be a hit.
struct Candidate {
    score: f32,
    /// The place of its segment among the parts.
    part: usize,
    number: Number,
    /// The place of its source among the searched ones.
    source: usize,
    /// How many passages of its source come before it.
    place: i64,
    role: Role,
    at: Option<Timestamp>,
}

/// Among equal scores the newer wins.
fn best_first(a: &Candidate, b: &Candidate) -> Ordering {
    let age = |found: &Candidate| (found.at, found.source, found.place);
    let by_score = b.score.total_cmp(&a.score);
    by_score.then_with(|| age(b).cmp(&age(a)))
}

/// A score that the `count` best all reach, and few others: that of the next best. It is above 0,
/// which is the score of no match.
fn threshold(scores: &[Vec<f32>], count: usize) -> f32 {
    let (mut best, mut least) = (Vec::new(), 0.0);
    let trim = |best: &mut Vec<f32>| {
        let least = *best.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
        best.truncate(count + 1);
        least
    };
    for &score in scores.iter().flatten() {
        if score > least {
            best.push(score);
            if best.len() / 2 > count {
                least = trim(&mut best);
            }
        }
    }
    if best.len() > count {
        trim(&mut best)
    } else {
        f32::MIN_POSITIVE
    }
}

struct Ranker<'a> {
    query: &'a Query,
    filter: &'a Filter,
    parts: Vec<Part<'a>>,
    /// The searched sources, and their entries in the same order.
    items: Vec<&'a Item>,
    entries: Vec<&'a Entry>,
}

impl<'a> Ranker<'a> {
    fn new(
        view: &'a View,
        corpus: &'a Corpus,
        query: &'a Query,
        filter: &'a Filter,
    ) -> io::Result<Self> {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for item in &corpus.items {
            if let Some(entry) = view.manifest.entries.get(&*item.key())
                && filter.admits(&entry.label)
                && corpus.holds(&entry.label)
            {
                items.push(item);
                entries.push(entry);
            }
        }
        Ok(Self {
            query,
            filter,
            parts: bm25::parts(&view.segments, &entries, &query.terms)?,
            items,
            entries,
        })
    }

    fn results(&self, limit: usize) -> io::Result<Results> {
        let statistics = Statistics::of(&self.parts, &self.entries, self.query.terms.len());
        let score = |part: &Part| self.without_unwanted(part, part.scores(&statistics));
        let scores: Vec<_> = self.parts.par_iter().map(score).collect();
        let scores = scores.into_iter().collect::<io::Result<Vec<_>>>()?;
        let mut candidates = self.best(&scores, CANDIDATES.max(limit.saturating_mul(2)));
        self.weigh_context(&mut candidates, &statistics.source_scores);
        candidates.sort_unstable_by(best_first);

        let mut results = Results::default();
        for found in &candidates {
            if results.hits.len() == limit {
                results.more = true;
                break;
            }
            let hit = self.hit(found)?;
            if !results.hits.iter().any(|known| hit.repeats(known)) {
                results.hits.push(hit);
            }
        }
        Ok(results)
    }

    /// Sets to 0 the scores of the passages that lack a quoted phrase or fail the filter.
    fn without_unwanted(&self, part: &Part, mut scores: Vec<f32>) -> io::Result<Vec<f32>> {
        for phrase in &self.query.phrases {
            let holders = phrase::holders(part.segment, phrase)?;
            for (number, score) in (0..).zip(&mut scores) {
                if *score > 0.0 && holders.binary_search(&number).is_err() {
                    *score = 0.0;
                }
            }
        }
        if self.filter.role.is_some() || self.filter.since.is_some() {
            for (number, score) in (0..).zip(&mut scores) {
                let row = part.rows.get(number);
                if *score > 0.0 && !self.filter.admits_passage(row.role(), row.at()) {
                    *score = 0.0;
                }
            }
        }
        Ok(scores)
    }

    /// The `count` best passages, in no order.
    fn best(&self, scores: &[Vec<f32>], count: usize) -> Vec<Candidate> {
        let least = threshold(scores, count);
        let mut candidates = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            for (run, source) in part.segment.runs().iter().zip(&part.sources) {
                let Some(source) = *source else { continue };
                let is_good = |number: &Number| scores[place][*number as usize] >= least;
                for number in run.numbers.clone().filter(is_good) {
                    let row = part.rows.get(number);
                    candidates.push(Candidate {
                        score: scores[place][number as usize],
                        part: place,
                        number,
                        source,
                        place: run.place(number) as i64,
                        role: row.role(),
                        at: row.at(),
                    });
                }
            }
        }
        // There are more if several have the least score.
        if candidates.len() > count {
            candidates.select_nth_unstable_by(count, best_first);
            candidates.truncate(count);
        }
        candidates
    }

    /// Turns each BM25 score into the final one, by the passage's role, its neighbours, the score
    /// of its source and its date.
    fn weigh_context(&self, candidates: &mut [Candidate], source_scores: &[f32]) {
        let mut own = HashMap::with_capacity(candidates.len());
        for found in candidates.iter_mut() {
            if found.role == Role::Tool {
                found.score *= TOOL;
            }
            own.insert((found.source, found.place), found.score);
        }
        let best = own.values().copied().fold(0.0, f32::max);
        let best_source = source_scores.iter().copied().fold(0.0, f32::max);

        for found in candidates {
            for (offset, share) in NEIGHBOURS {
                if let Some(neighbour) = own.get(&(found.source, found.place + offset)) {
                    found.score += share * neighbour;
                }
            }
            found.score += best * SESSION * source_scores[found.source] / best_source;
            if found.at.is_some_and(|at| self.is_in_named_period(at)) {
                found.score += best * DATE;
            }
            found.score = (found.score / best * STEPS).round();
        }
    }

    fn is_in_named_period(&self, at: Timestamp) -> bool {
        self.query.periods.iter().any(|period| {
            at >= period.start && at.duration_since(period.end).as_hours() < 24 * DAYS_AFTER
        })
    }

    fn hit(&self, found: &Candidate) -> io::Result<Hit> {
        let (part, source) = (&self.parts[found.part], found.source);
        let passage = part.segment.passage(&part.rows, found.number)?;
        let matches = self.query.matches(&passage.text);
        let label = &self.entries[source].label;
        Ok(Hit::new(self.items[source], label, passage, &matches))
    }
}

#[cfg(test)]
mod tests {
    use super::threshold;

    #[test]
    fn the_threshold_is_the_score_after_the_best() {
        let rising: Vec<f32> = (0..100_u8).map(f32::from).collect();
        let falling = rising.iter().rev().copied().collect();
        assert_eq!(threshold(std::slice::from_ref(&rising), 3), 96.0);
        assert_eq!(threshold(&[falling, rising], 3), 98.0);
    }

    #[test]
    fn with_few_matches_the_threshold_admits_them_all_and_nothing_else() {
        let least = threshold(&[vec![0.0, 0.01, -0.0, 2.0]], 3);
        assert!(least > 0.0 && least <= 0.01);
    }
}
