//! Finds a literal text, in any letter case, without an index.
//!
//! Files are first searched as raw bytes, and only those that may hold the text are decoded.

use std::cmp::Reverse;
use std::io::Read;

use ctx_transcript::{Detail, Position};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder, bytes};

use crate::corpus::{Corpus, Filter, Item, Passage};
use crate::{Error, Hit, Result, Results};

/// Small enough to stay in the processor's cache between the read and the search.
const CHUNK: usize = 128 << 10;
/// Only this many characters of the text are looked for in raw bytes. Each can take [`WIDEST`] bytes there.
const RAW_CHARS: usize = 48;
const WIDEST: usize = 16;

/// A pattern for the start of `text` as any JSON encoder may have escaped it, once or twice.
fn raw_pattern(text: &str) -> String {
    let escaped = |c: char| {
        c.encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!(r"\\{{1,2}}u{unit:04x}"))
            .collect::<String>()
    };
    let one = |c: char| match c {
        '"' | '/' => format!(r"(?:\\{{0,3}}{c}|{})", escaped(c)),
        '\\' => r"\\{1,4}".to_owned(),
        '\t' => r"\\{1,2}t".to_owned(),
        '<' | '>' | '&' | '\'' => format!("(?:{c}|{})", escaped(c)),
        _ if c.is_ascii() => regex::escape(&c.to_string()),
        _ => {
            let cases = [c]
                .into_iter()
                .chain(c.to_lowercase())
                .chain(c.to_uppercase());
            format!(
                "(?:{})",
                cases
                    .flat_map(|c| [c.to_string(), escaped(c)])
                    .collect::<Vec<_>>()
                    .join("|")
            )
        }
    };
    // The marks of what was redacted, and line ends, are not in the file as they are in the text.
    let parts = text.split(ctx_text::secrets::REDACTED).flat_map(str::lines);
    parts
        .max_by_key(|part| part.len())
        .unwrap_or_default()
        .chars()
        .take(RAW_CHARS)
        .map(one)
        .collect()
}

fn may_hold(item: &Item, raw: &bytes::Regex, buffer: &mut Vec<u8>) -> bool {
    let Item::Session(source) = item else {
        return true;
    };
    let Some(mut input) = source.raw().ok().filter(|_| !source.in_database()) else {
        return true;
    };
    buffer.resize(CHUNK, 0);
    let mut kept = 0;
    loop {
        let end = match input.read(&mut buffer[kept..]) {
            Ok(0) => return false,
            Ok(read) => kept + read,
            Err(_) => return true,
        };
        if raw.is_match(&buffer[..end]) {
            return true;
        }
        kept = end.min(RAW_CHARS * WIDEST);
        buffer.copy_within(end - kept..end, 0);
    }
}

fn newest_first(hits: &mut Vec<Hit>, limit: usize) {
    hits.sort_by_key(|hit| Reverse((hit.at, hit.line)));
    hits.dedup_by(|next, kept| next.repeats(kept));
    hits.truncate(limit);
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
        let scanned = item.scan(Position::default(), Detail::Full, |passages| {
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
        warnings = scanned?.faults;
    }
    Ok(Results {
        hits,
        warnings,
        ..Results::default()
    })
}

/// The newest `limit` passages that hold `text`.
pub fn exact(corpus: &Corpus, text: &str, filter: &Filter, limit: usize) -> Result<Results> {
    let too_long = |_| Error::Query("the text is too long to search for");
    if text.trim().is_empty() {
        return Err(Error::Query("there is nothing to search for"));
    }
    let decoded = RegexBuilder::new(&regex::escape(text))
        .case_insensitive(true)
        .build()
        .map_err(too_long)?;
    let raw = bytes::RegexBuilder::new(&raw_pattern(text))
        .case_insensitive(true)
        .unicode(false)
        .build()
        .map_err(too_long)?;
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
        let search = |(raw, buffer): &mut (bytes::Regex, Vec<u8>), item: &&Item| {
            may_hold(item, raw, buffer).then(|| hits_in(item, corpus, filter, &decoded, wanted))
        };
        for found in now
            .par_iter()
            .map_init(|| (raw.clone(), Vec::new()), search)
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
