//! Ranks passages. A passage's BM25 score is raised by its neighbours', by its session's, and by a
//! date in the question.

use std::io;
use std::path::Path;

use foldhash::HashMap;
use jiff::Timestamp;

use crate::bm25::{self, Candidate, Part};
use crate::corpus::{Corpus, Filter, Item};
use crate::index::{self, Entry, Progress, Row, Trust, View};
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

/// The best `limit` passages for `query`. The index in `cache` is brought up to date first.
pub fn ranked(
    cache: &Path,
    corpus: &Corpus,
    query: &Query,
    filter: &Filter,
    limit: usize,
    progress: Progress,
) -> Result<Results> {
    let search = |trust| -> Result<Results> {
        let view = index::view(cache, corpus, trust, progress)?;
        Ok(Results {
            warnings: [view.summary.warnings.clone(), view.manifest.faults(corpus)].concat(),
            ..Ranker::new(&view, corpus, query, filter)?.results(limit)?
        })
    };
    search(Trust::AsRead).or_else(|_| search(Trust::Not))
}

/// A candidate with what settles its rank. Among equal scores the newer wins.
struct Ranked {
    found: Candidate,
    at: Option<Timestamp>,
    /// How many passages of its source come before it.
    place: i64,
}

fn best_first(a: &Ranked, b: &Ranked) -> std::cmp::Ordering {
    let age = |ranked: &Ranked| (ranked.at, ranked.found.source, ranked.place);
    let by_score = b.found.score.total_cmp(&a.found.score);
    by_score.then_with(|| age(b).cmp(&age(a)))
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
        let mut scores = bm25::score(&self.parts, &self.entries, self.query.terms.len());
        self.keep_admitted(&mut scores.passages)?;
        let mut ranked = self.best(scores.passages, CANDIDATES.max(limit.saturating_mul(2)));
        self.weigh_context(&mut ranked, &scores.sources);
        ranked.sort_unstable_by(best_first);

        let mut results = Results::default();
        for Ranked { found, .. } in ranked {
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

    fn row(&self, found: &Candidate) -> Row {
        self.parts[found.part as usize].rows.get(found.number)
    }

    /// Drops the candidates that lack a quoted phrase or fail the filter.
    fn keep_admitted(&self, candidates: &mut Vec<Candidate>) -> io::Result<()> {
        for phrase in &self.query.phrases {
            let mut holders = Vec::new();
            for part in &self.parts {
                holders.push(phrase::holders(part.segment, phrase)?);
            }
            candidates.retain(|found| {
                let holders = &holders[found.part as usize];
                holders.binary_search(&found.number).is_ok()
            });
        }
        if self.filter.role.is_some() || self.filter.since.is_some() {
            candidates.retain(|found| {
                let row = self.row(found);
                self.filter.admits_passage(row.role(), row.at())
            });
        }
        Ok(())
    }

    /// The `count` best candidates, in no order.
    fn best(&self, mut candidates: Vec<Candidate>, count: usize) -> Vec<Ranked> {
        if candidates.len() > count {
            // Ties are only settled among those that score as much as the last one kept.
            let by_score = |a: &Candidate, b: &Candidate| b.score.total_cmp(&a.score);
            let least = candidates.select_nth_unstable_by(count, by_score).1.score;
            candidates.retain(|found| found.score >= least);
        }
        let with_age = |found: Candidate| {
            let run = self.parts[found.part as usize].segment.run_of(found.number);
            Ranked {
                found,
                at: self.row(&found).at(),
                place: run.place(found.number) as i64,
            }
        };
        let mut ranked: Vec<_> = candidates.into_iter().map(with_age).collect();
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, best_first);
            ranked.truncate(count);
        }
        ranked
    }

    /// Turns each BM25 score into the final one, by the passage's role, its neighbours, the score
    /// of its source and its date.
    fn weigh_context(&self, ranked: &mut [Ranked], source_scores: &[f32]) {
        let mut own = HashMap::default();
        for Ranked { found, place, .. } in ranked.iter_mut() {
            if self.row(found).role() == Role::Tool {
                found.score *= TOOL;
            }
            own.insert((found.source, *place), found.score);
        }
        let best = own.values().copied().fold(0.0, f32::max);
        let best_source = source_scores.iter().copied().fold(0.0, f32::max);

        for Ranked { found, at, place } in ranked {
            for (offset, share) in NEIGHBOURS {
                if let Some(neighbour) = own.get(&(found.source, *place + offset)) {
                    found.score += share * neighbour;
                }
            }
            found.score += best * SESSION * source_scores[found.source as usize] / best_source;
            if at.is_some_and(|at| self.is_in_named_period(at)) {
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

    fn hit(&self, found: Candidate) -> io::Result<Hit> {
        let (part, source) = (&self.parts[found.part as usize], found.source as usize);
        let passage = part.segment.passage(&part.rows, found.number)?;
        let matches = self.query.matches(&passage.text);
        let label = &self.entries[source].label;
        Ok(Hit::new(self.items[source], label, passage, &matches))
    }
}
