//! Ranks passages. A passage's BM25 score is raised by its neighbours', by its session's, and by a date in the question.
//!
//! The scores are worked out here rather than by tantivy's queries, because they need the statistics of the searched
//! scope alone, of whole sessions, and of segments from two indexes at once.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use tantivy::columnar::Column;
use tantivy::postings::Postings;
use tantivy::query::{EnableScoring, PhraseQuery, Query as _, TermQuery};
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::{DocId, DocSet, SegmentReader, TERMINATED, TantivyDocument, Term};

use crate::corpus::{Corpus, Filter, Item};
use crate::index::{self, Entry, Fields, Progress, View};
use crate::passage::{Passage, Role};
use crate::{Hit, Query, Result, Results};

/// BM25's two constants. Messages are short, so length counts for less than usual.
const K1: f32 = 1.2;
const B: f32 = 0.4;
const BYTES_PER_TERM: f32 = 5.5;
/// The share that a passage gets of the scores one and two places from it. An answer follows its question, so what
/// comes before it counts for more.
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

/// The best `limit` passages for `query`. The index in `cache` is brought up to date first.
pub fn ranked(
    cache: &Path,
    corpus: &Corpus,
    query: &Query,
    filter: &Filter,
    limit: usize,
    progress: Progress,
) -> Result<Results> {
    let search = |distrust| {
        let view = index::view(cache, corpus, distrust, progress)?;
        Ok(Results {
            warnings: [view.summary.warnings.clone(), view.manifest.faults(corpus)].concat(),
            ..Ranker::new(&view, corpus, query, filter)?.results(limit)?
        })
    };
    // Damage can hide a term without any error, so "no hits" is only said of an index that is sound.
    let is_trusted = |results: &Results| !results.hits.is_empty() || !index::is_damaged(cache);
    index::survive(|| search(false))
        .and_then(Result::ok)
        .filter(is_trusted)
        .map_or_else(|| search(true), Ok)
}

struct Segment<'a> {
    reader: &'a SegmentReader,
    source: Column<u64>,
    place: Column<u64>,
    line: Column<u64>,
    role: Column<u64>,
    time: Column<u64>,
}

impl Segment<'_> {
    fn role(&self, doc: DocId) -> Role {
        self.role
            .first(doc)
            .and_then(|role| Role::ALL.get(role as usize).copied())
            .unwrap_or(Role::Other)
    }

    fn at(&self, doc: DocId) -> Option<Timestamp> {
        self.time
            .first(doc)
            .filter(|time| *time > 0)
            .and_then(|time| Timestamp::from_second(time as i64).ok())
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    segment: u32,
    doc: DocId,
    /// Its place among the searched sources.
    source: u32,
}

struct Ranker<'a> {
    query: &'a Query,
    filter: &'a Filter,
    fields: Fields,
    segments: Vec<Segment<'a>>,
    sources: Vec<(&'a Item, &'a Entry)>,
}

fn idf(total: f32, holding: f32) -> f32 {
    (1.0 + (total - holding + 0.5).max(0.0) / (holding + 0.5)).ln()
}

fn saturated(frequency: f32, relative_length: f32) -> f32 {
    frequency * (K1 + 1.0) / (frequency + K1 * (1.0 - B + B * relative_length))
}

impl<'a> Ranker<'a> {
    fn new(
        view: &'a View,
        corpus: &'a Corpus,
        query: &'a Query,
        filter: &'a Filter,
    ) -> Result<Self> {
        let segment = |reader: &'a SegmentReader| {
            let column = |name| reader.fast_fields().u64(name);
            Ok(Segment {
                reader,
                source: column("source")?,
                place: column("place")?,
                line: column("line")?,
                role: column("role")?,
                time: column("time")?,
            })
        };
        let sources = corpus
            .items
            .iter()
            .filter_map(|item| Some((item, view.manifest.entries.get(&*item.key())?)));
        let sources = sources
            .filter(|(_, entry)| filter.admits(&entry.label) && corpus.holds(&entry.label))
            .collect();
        Ok(Self {
            query,
            filter,
            fields: Fields::new().1,
            segments: view.segments.iter().map(segment).collect::<Result<_>>()?,
            sources,
        })
    }

    /// The passages that hold a term, with their BM25 scores, and the BM25 score of each source as a whole.
    fn scores(&self) -> Result<(Vec<Candidate>, Vec<f32>)> {
        let mut ids: Vec<_> = self
            .sources
            .iter()
            .enumerate()
            .map(|(n, (_, entry))| (entry.id, n))
            .collect();
        ids.sort_unstable();
        let [passages, bytes] =
            [|entry: &Entry| entry.passages, |entry: &Entry| entry.bytes].map(|count| {
                self.sources
                    .iter()
                    .map(|(_, entry)| count(entry))
                    .sum::<u64>()
                    .max(1) as f32
            });
        let (passage_length, source_bytes) = (
            bytes / passages / BYTES_PER_TERM,
            bytes / self.sources.len().max(1) as f32,
        );
        // For each passage, one more than its place among the candidates. Pages of it that stay zero are never touched.
        let mut slots: Vec<Vec<u32>> = self
            .segments
            .iter()
            .map(|segment| vec![0; segment.reader.max_doc() as usize])
            .collect();
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut whole = vec![0.0; self.sources.len()];
        let mut found = Vec::new();
        for term in &self.query.terms {
            let mut frequencies = vec![0.0_f32; self.sources.len()];
            for (n, segment) in self.segments.iter().enumerate() {
                let postings = segment
                    .reader
                    .inverted_index(self.fields.text)?
                    .read_postings(
                        &Term::from_field_text(self.fields.text, term),
                        IndexRecordOption::WithFreqs,
                    )?;
                let (Some(mut postings), lengths) = (
                    postings,
                    segment.reader.get_fieldnorms_reader(self.fields.text)?,
                ) else {
                    continue;
                };
                // Passages of one source come in runs, so its look-up is seldom repeated.
                let mut last = (u64::MAX, None);
                while postings.doc() != TERMINATED {
                    let (doc, frequency) = (postings.doc(), postings.term_freq() as f32);
                    let id = segment.source.values.get_val(doc);
                    if id != last.0 {
                        last = (
                            id,
                            ids.binary_search_by_key(&id, |(id, _)| *id)
                                .ok()
                                .map(|at| ids[at].1),
                        );
                    }
                    if let Some(source) = last.1 {
                        found.push((
                            n as u32,
                            doc,
                            source as u32,
                            saturated(frequency, lengths.fieldnorm(doc) as f32 / passage_length),
                        ));
                        frequencies[source] += frequency;
                    }
                    postings.advance();
                }
            }
            let rarity = idf(passages, found.len() as f32);
            for (segment, doc, source, weight) in found.drain(..) {
                let slot = &mut slots[segment as usize][doc as usize];
                if *slot == 0 {
                    candidates.push(Candidate {
                        score: 0.0,
                        segment,
                        doc,
                        source,
                    });
                    *slot = candidates.len() as u32;
                }
                candidates[*slot as usize - 1].score += rarity * weight;
            }
            let rarity = idf(
                self.sources.len() as f32,
                frequencies
                    .iter()
                    .filter(|frequency| **frequency > 0.0)
                    .count() as f32,
            );
            for ((score, frequency), (_, entry)) in
                whole.iter_mut().zip(frequencies).zip(&self.sources)
            {
                *score += rarity * saturated(frequency, entry.bytes as f32 / source_bytes);
            }
        }
        Ok((candidates, whole))
    }

    fn keep_phrase(
        &self,
        candidates: &mut Vec<Candidate>,
        phrase: &[(usize, String)],
    ) -> Result<()> {
        let terms: Vec<_> = phrase
            .iter()
            .map(|(position, text)| (*position, Term::from_field_text(self.fields.text, text)))
            .collect();
        let schema = Fields::new().0;
        let scoring = EnableScoring::disabled_from_schema(&schema);
        let weight = match terms.as_slice() {
            [(_, term)] => {
                TermQuery::new(term.clone(), IndexRecordOption::Basic).weight(scoring)?
            }
            _ => PhraseQuery::new_with_offset(terms).weight(scoring)?,
        };
        let mut holding = vec![Vec::new(); self.segments.len()];
        for (segment, docs) in self.segments.iter().zip(&mut holding) {
            weight.for_each_no_score(segment.reader, &mut |found| docs.extend_from_slice(found))?;
        }
        candidates.retain(|candidate| {
            holding[candidate.segment as usize]
                .binary_search(&candidate.doc)
                .is_ok()
        });
        Ok(())
    }

    fn results(&self, limit: usize) -> Result<Results> {
        let (mut candidates, whole) = self.scores()?;
        self.query
            .phrases
            .iter()
            .try_for_each(|phrase| self.keep_phrase(&mut candidates, phrase))?;
        if self.filter.role.is_some() || self.filter.since.is_some() {
            candidates.retain(|found| {
                self.filter.admits_passage(
                    self.segments[found.segment as usize].role(found.doc),
                    self.segments[found.segment as usize].at(found.doc),
                )
            });
        }
        let at = |found: &Candidate| self.segments[found.segment as usize].at(found.doc);
        let place = |found: &Candidate| {
            (
                found.source,
                self.segments[found.segment as usize]
                    .place
                    .first(found.doc)
                    .unwrap_or(0) as i64,
            )
        };
        // Among equals the newer wins.
        let best_first = |a: &Candidate, b: &Candidate| {
            b.score
                .total_cmp(&a.score)
                .then_with(|| at(b).cmp(&at(a)))
                .then_with(|| place(b).cmp(&place(a)))
        };
        let kept = CANDIDATES.max(limit.saturating_mul(2));
        if candidates.len() > kept {
            // Settling a tie reads two columns, so it is left for those that tie with the last one kept.
            let (_, last, _) =
                candidates.select_nth_unstable_by(kept, |a, b| b.score.total_cmp(&a.score));
            let least = last.score;
            candidates.retain(|found| found.score >= least);
            candidates.select_nth_unstable_by(kept, best_first);
            candidates.truncate(kept);
        }
        for found in &mut candidates {
            if self.segments[found.segment as usize].role(found.doc) == Role::Tool {
                found.score *= TOOL;
            }
        }
        let scores: HashMap<_, _> = candidates
            .iter()
            .map(|found| (place(found), found.score))
            .collect();
        let (best, best_whole) = (
            scores.values().copied().fold(0.0, f32::max),
            whole.iter().copied().fold(f32::MIN_POSITIVE, f32::max),
        );
        for found in &mut candidates {
            let (source, own) = place(found);
            let near: f32 = NEIGHBOURS
                .iter()
                .filter_map(|(offset, share)| Some(share * scores.get(&(source, own + offset))?))
                .sum();
            let is_dated = self.query.periods.iter().any(|period| {
                at(found).is_some_and(|at| {
                    at >= period.start && at.duration_since(period.end).as_hours() < 24 * DAYS_AFTER
                })
            });
            found.score += near
                + best
                    * (SESSION * whole[source as usize] / best_whole
                        + if is_dated { DATE } else { 0.0 });
            // Scores that differ only by the length of their sessions are equal.
            found.score = (found.score / best * 25.0).round();
        }
        candidates
            .sort_by_cached_key(|found| Reverse((found.score as u32, at(found), place(found))));
        let mut results = Results::default();
        for found in candidates {
            if results.hits.len() == limit {
                results.more = true;
                break;
            }
            let hit = self.hit(found)?;
            results
                .hits
                .extend((!results.hits.iter().any(|known| hit.repeats(known))).then_some(hit));
        }
        Ok(results)
    }

    fn hit(
        &self,
        Candidate {
            segment,
            doc,
            source,
            ..
        }: Candidate,
    ) -> Result<Hit> {
        let (segment, (item, entry)) = (
            &self.segments[segment as usize],
            self.sources[source as usize],
        );
        let stored: TantivyDocument = segment.reader.get_store_reader(1)?.get(doc)?;
        let text = stored
            .get_first(self.fields.text)
            .and_then(|value| value.as_str().map(str::to_owned))
            .unwrap_or_default();
        let found = self.query.matches(&text);
        Ok(Hit::new(
            item,
            &entry.label,
            Passage {
                role: segment.role(doc),
                line: segment.line.first(doc).unwrap_or(1) as usize,
                at: segment.at(doc),
                text,
            },
            &found,
        ))
    }
}
