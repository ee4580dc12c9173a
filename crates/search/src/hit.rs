//! What a search gives back.

use std::ops::Range;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use crate::corpus::{Corpus, Item, Label};
use crate::fold::Detail;
use crate::passage::{Passage, Role};

/// A longer passage, which is usually a tool's output, is cut to the part around its match.
pub(crate) const MAX_TEXT: usize = 16_000;
const SNIPPET: usize = 280;
const PASSAGE: usize = 1_500;

/// A passage that matched, with where it came from. Its text is already redacted.
#[derive(Debug, Serialize)]
pub struct Hit {
    /// The file that holds the passage.
    pub path: String,
    /// From 1; in a database, the row within its session.
    pub line: usize,
    /// The whole passage, or about 16 KB around the match if it is longer.
    pub text: String,
    /// One short line around the densest group of matches.
    pub snippet: String,
    /// Enough around the same matches to answer a question.
    #[serde(skip)]
    pub passage: String,
    /// The words of the snippet that matched.
    pub matches: Vec<String>,
    /// Who or what wrote the passage.
    pub role: Role,
    /// When the passage was written, if its source says.
    pub at: Option<Timestamp>,
    /// The id of the agent, for a hit in a transcript.
    pub agent: Option<String>,
    /// The id of the session, for a hit in a transcript.
    pub session: Option<String>,
    /// The chat that the session served, or the platform of an export.
    pub channel: Option<String>,
    /// The passages just before this one. Empty until [`add_context`] fills it.
    pub before: Vec<Passage>,
    /// The passages just after this one. Empty until [`add_context`] fills it.
    pub after: Vec<Passage>,
    #[serde(skip)]
    key: String,
    #[serde(skip)]
    family: Option<String>,
}

/// The hits of one search, and what the search could not cover.
#[derive(Debug, Default, Serialize)]
pub struct Results {
    /// The best first in a ranked search, and the newest first in an exact one.
    pub hits: Vec<Hit>,
    /// There may be more than the limit allowed.
    pub more: bool,
    /// There may be private chats, and they were not searched.
    pub private_withheld: bool,
    /// One message for each source, or part of one, that could not be read.
    pub warnings: Vec<String>,
}

/// About `size` bytes of `text` around `found`, with an ellipsis at each cut.
fn around(text: &str, found: &Range<usize>, size: usize) -> String {
    if text.len() <= size {
        return text.to_owned();
    }
    let start =
        text.ceil_char_boundary(found.start.saturating_sub(size / 3).min(text.len() - size));
    let start = text[start..found.start.max(start)]
        .find(char::is_whitespace)
        .filter(|_| start > 0)
        .map_or(start, |space| start + space);
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        ctx_text::shorten(text[start..].trim_start(), size.max(found.len() + size / 2))
    )
}

impl Hit {
    /// The text of `passage` has been cleaned, and `found` are the matches in it.
    pub(crate) fn new(
        item: &Item,
        label: &Label,
        passage: Passage,
        found: &[Range<usize>],
    ) -> Self {
        let density = |start: &&Range<usize>| {
            let near = found
                .iter()
                .filter(|other| (start.start..start.start + SNIPPET / 2).contains(&other.start));
            (
                near.map(|other| &passage.text[other.clone()])
                    .collect::<std::collections::HashSet<_>>()
                    .len(),
                usize::MAX - start.start,
            )
        };
        let best = found
            .iter()
            .take(200)
            .max_by_key(density)
            .cloned()
            .unwrap_or(0..0);
        let snippet = ctx_text::one_line(&around(&passage.text, &best, SNIPPET));
        let mut matches: Vec<_> = found
            .iter()
            .take(200)
            .map(|range| ctx_text::one_line(&passage.text[range.clone()]))
            .filter(|word| snippet.contains(word))
            .collect();
        matches.sort();
        matches.dedup();
        Self {
            path: item.path().display().to_string(),
            line: passage.line,
            text: around(&passage.text, &best, MAX_TEXT),
            snippet,
            passage: around(&passage.text, &best, PASSAGE),
            matches,
            role: passage.role,
            at: passage.at,
            agent: label.agent.clone(),
            session: label.session.clone(),
            channel: label.channel.clone(),
            before: Vec::new(),
            after: Vec::new(),
            key: item.key().into_owned(),
            family: label.family.clone(),
        }
    }

    /// A hit that was found by other means than its words.
    pub fn at(item: &Item, passage: Passage) -> Self {
        let label = item
            .identified()
            .map(|(_, label)| label)
            .unwrap_or_default();
        let text = ctx_text::clean(&passage.text).into_owned();
        Self::new(item, &label, Passage { text, ..passage }, &[])
    }

    /// Checkpoints, forks and resumed sessions hold copies of a message.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        let is_same_time =
            self.at == other.at && (self.at.is_some() || self.session == other.session);
        // Some forks stamp their copies with new times.
        let is_forked =
            self.family.is_some() && self.family == other.family && self.session != other.session;
        self.text == other.text && self.role != Role::Note && (is_same_time || is_forked)
    }
}

/// Gives each hit the `count` messages or paragraphs on each side of it.
pub fn add_context(corpus: &Corpus, hits: &mut [Hit], count: usize) {
    hits.par_iter_mut().filter(|_| count > 0).for_each(|hit| {
        let Some(Ok((item, _))) = corpus
            .items
            .iter()
            .find(|item| item.key() == hit.key)
            .map(Item::identified)
        else {
            return;
        };
        // A file that has gone since the search has no context to give.
        let _ = item.scan(Detail::Brief, |passages| {
            for passage in passages
                .into_iter()
                .filter(|passage| passage.role != Role::Tool)
            {
                if item.chat_of(&passage.text) != item.chat_of(&hit.text) {
                    continue;
                }
                match passage.line.cmp(&hit.line) {
                    std::cmp::Ordering::Less => hit.before.push(passage),
                    std::cmp::Ordering::Greater if hit.after.len() < count => {
                        hit.after.push(passage);
                    }
                    _ => {}
                }
            }
            hit.before.drain(..hit.before.len().saturating_sub(count));
        });
        for passage in hit.before.iter_mut().chain(&mut hit.after) {
            passage.text = ctx_text::brief(&passage.text, 2_000);
        }
    });
}
