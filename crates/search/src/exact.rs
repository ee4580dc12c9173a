//! Finds a literal text, in any letter case, without an index.
//!
//! Files are first searched as raw bytes, and only those that may hold the text are decoded.

use std::cmp::Reverse;

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use crate::corpus::{Corpus, Filter, Item};
use crate::fold::Detail;
use crate::passage::Passage;
use crate::sieve::Sieve;
use crate::{Error, Hit, Result, Results};

fn newest_first(hits: &mut Vec<Hit>, limit: usize) {
    hits.sort_by_key(|hit| Reverse((hit.at, hit.line)));
    for hit in std::mem::take(hits) {
        if hits.len() < limit && !hits.iter().any(|kept| hit.repeats(kept)) {
            hits.push(hit);
        }
    }
}

fn hits_in(
    item: &Item,
    corpus: &Corpus,
    filter: &Filter,
    text: &Regex,
    limit: usize,
) -> std::result::Result<Results, String> {
    let (item, label) = item.identified()?;
    let (mut hits, mut warnings) = (Vec::new(), Vec::new());
    if corpus.holds(&label) && filter.admits(&label) {
        let scanned = item.scan(Detail::Full, |passages| {
            let may_match = |passage: &Passage| {
                text.is_match(&passage.text)
                    || passage.text.contains('\x1b')
                    || text.as_str().contains("REDACTED")
            };
            let candidates = passages.into_iter().rev().filter(|passage| {
                filter.admits_passage(passage.role, passage.at) && may_match(passage)
            });
            // The match is made again on the cleaned text, or a search could confirm a secret piece by piece.
            let found = candidates.filter_map(|passage| {
                let passage = Passage {
                    text: ctx_text::clean(&passage.text).into_owned(),
                    ..passage
                };
                let found: Vec<_> = text
                    .find_iter(&passage.text)
                    .take(20)
                    .map(|found| found.range())
                    .collect();
                (!found.is_empty()).then(|| Hit::new(&item, &label, passage, &found))
            });
            hits.extend(found.take(limit));
            newest_first(&mut hits, limit);
        });
        warnings = scanned?;
    }
    Ok(Results {
        hits,
        warnings,
        ..Results::default()
    })
}

/// The newest `limit` passages that hold `text`.
pub fn exact(corpus: &Corpus, text: &str, filter: &Filter, limit: usize) -> Result<Results> {
    const TOO_LONG: &str = "the text is too long to search for";
    if text.trim().is_empty() {
        return Err(Error::Query("there is nothing to search for"));
    }
    let decoded = RegexBuilder::new(&regex::escape(text))
        .case_insensitive(true)
        .build()
        .map_err(|_| Error::Query(TOO_LONG))?;
    let sieve = Sieve::new(text).ok_or(Error::Query(TOO_LONG))?;
    let mut items: Vec<_> = corpus
        .items
        .iter()
        .filter(|item| filter.since.is_none_or(|since| item.modified() >= since))
        .collect();
    items.sort_by_key(|item| Reverse(item.modified()));
    let (mut results, mut rest, mut batch) = (Results::default(), items.as_slice(), 16);
    let wanted = limit.saturating_add(1);
    // No file holds anything newer than its last write, so a common text need not be looked for in old ones.
    while rest.first().is_some_and(|next| {
        results
            .hits
            .get(limit)
            .is_none_or(|last| last.at <= Some(next.modified()))
    }) {
        let (now, later) = rest.split_at(batch.min(rest.len()));
        let search = |sieve: &mut Sieve, item: &&Item| {
            let has_more = matches!(item, Item::Session(source) if source.has_saved_outputs());
            (has_more || sieve.may_hold(item))
                .then(|| hits_in(item, corpus, filter, &decoded, wanted))
        };
        for found in now
            .par_iter()
            .map_init(|| sieve.clone(), search)
            .flatten()
            .collect::<Vec<_>>()
        {
            let found = found.unwrap_or_else(|warning| Results {
                warnings: vec![warning],
                ..Results::default()
            });
            results.hits.extend(found.hits);
            results.warnings.extend(found.warnings);
        }
        newest_first(&mut results.hits, wanted);
        (rest, batch) = (
            later,
            if results.hits.is_empty() {
                batch * 4
            } else {
                batch
            },
        );
    }
    results.more = results.hits.len() > limit;
    results.hits.truncate(limit);
    Ok(results)
}
