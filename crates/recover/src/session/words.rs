//! Picks the user's earlier words that still matter: rules, corrections, the opening request and the latest ones.

use ctx_event::{Event, Kind};
use ctx_intent::Force;
use serde::Serialize;

use super::{Quote, Turn};

/// A message up to this long is quoted whole; of a longer one, single sentences are.
const WHOLE: usize = 220;
const OPENING: usize = 420;
/// Past this length most of a message is pasted, and only its two ends are surely the user's.
const PASTED: usize = 1_500;
const MAX_EXCERPTS: usize = 16;
/// Only this many messages from each end of a session are examined, and this many sentences of each.
const MAX_MESSAGES: usize = 150;
const MAX_SENTENCES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Rule,
    Correction,
    Request,
    /// Options picked from the agent's question; not the user's own wording.
    Choice,
}

#[derive(Debug, Serialize)]
pub(crate) struct Excerpt {
    #[serde(flatten)]
    pub quote: Quote,
    pub kind: Role,
    /// 0 for the excerpt that matters most.
    #[serde(skip)]
    pub rank: usize,
    /// The place of its message among the events.
    #[serde(skip)]
    pub message: usize,
}

impl Excerpt {
    pub fn is_choice(&self) -> bool {
        self.kind == Role::Choice
    }
}

struct Candidate {
    score: i32,
    order: (usize, usize),
    text: String,
    role: Role,
}

/// Logs, code and tables have few letters, or start like no sentence.
fn is_prose(sentence: &str) -> bool {
    let letters: usize = sentence
        .chars()
        .filter(|c| c.is_alphabetic() || *c == ' ')
        .map(char::len_utf8)
        .sum();
    let is_log = [
        "Error", "error:", "warning:", "at ", "npm ", "//", "$ ", ">", "⎿", "|",
    ]
    .iter()
    .any(|start| sentence.starts_with(start));
    letters * 10 >= sentence.len() * 7 && !is_log && !sentence.ends_with([';', '{'])
}

fn weight(sentence: &str) -> Option<(i32, Role)> {
    let asks = sentence.ends_with(['?', '？']);
    Some(match ctx_intent::force(sentence)? {
        Force::Rule => (if asks { 50 } else { 60 }, Role::Rule),
        Force::Correction => (if asks { 20 } else { 40 }, Role::Correction),
        Force::Wish => (if asks { 12 } else { 25 }, Role::Request),
    })
}

/// The first of `sentences`; if it only leads in ("I want you to:", "No, that's wrong."), also what it leads to.
fn with_sequel(sentences: &[&str]) -> String {
    let leads_in = sentences[0].ends_with(':') || sentences[0].len() < 30;
    ctx_text::shorten(
        &sentences[..if leads_in { sentences.len().min(8) } else { 1 }].join(" "),
        if leads_in { WHOLE } else { usize::MAX },
    )
    .into_owned()
}

/// A long sentence is cut to the clauses that carry its rule.
fn core(sentence: &str) -> String {
    let commas = sentence.match_indices(", ").map(|(at, _)| at + 2);
    let has_force = |from: &usize| {
        ctx_intent::force(&ctx_text::shorten(&sentence[*from..], WHOLE / 2))
            >= ctx_intent::force(sentence)
    };
    let start = std::iter::once(0)
        .chain(commas)
        .find(has_force)
        .filter(|_| sentence.len() > WHOLE)
        .unwrap_or(0);
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        ctx_text::brief(&sentence[start..], WHOLE)
    )
}

/// `bonus` is what the message is worth for its place in the session, whatever it says.
fn candidates(place: usize, text: &str, bonus: i32, room: usize) -> Vec<Candidate> {
    let text = ctx_text::clean(text);
    let sentences: Vec<_> = text
        .split("```")
        .step_by(2)
        .flat_map(ctx_text::sentences)
        .collect();
    let is_edge = |n: usize| n < 3 || n + 2 >= sentences.len();
    let weighed = sentences
        .iter()
        .enumerate()
        .filter(|(n, sentence)| (*n < MAX_SENTENCES || is_edge(*n)) && is_prose(sentence));
    let mut weighed: Vec<_> = weighed
        .filter_map(|(n, sentence)| {
            let (score, role) = weight(sentence)?;
            Some((
                score
                    - if text.len() > PASTED && !is_edge(n) && room < OPENING {
                        35
                    } else {
                        0
                    },
                n,
                role,
            ))
        })
        .collect();
    weighed.sort_by_key(|(score, n, _)| (-score, *n));
    let room = if text.len() <= room + room / 4 {
        text.len().max(room)
    } else {
        room
    };
    let start = ctx_text::brief(&text, room);
    let (inside, beyond): (Vec<_>, Vec<_>) = weighed.into_iter().partition(|(_, n, _)| {
        (bonus > 0 || text.len() <= room) && start.contains(&ctx_text::one_line(sentences[*n]))
    });
    let (score, role) = inside
        .first()
        .map_or((0, Role::Request), |(score, _, role)| (*score, *role));
    let whole = Candidate {
        score: score.max(bonus).max(10) + bonus / 10,
        order: (place, 0),
        text: start,
        role,
    };
    let single = beyond
        .into_iter()
        .filter(|(score, ..)| *score >= 25)
        .take(4)
        .zip(0..)
        .map(|((score, n, role), rank)| Candidate {
            score: score - 4 * rank,
            order: (place, n + 1),
            text: core(&with_sequel(&sentences[n..])),
            role,
        });
    let mut found: Vec<Candidate> = Vec::new();
    for candidate in single {
        let start = &candidate.text[..candidate.text.floor_char_boundary(40)];
        if !found.iter().any(|earlier| earlier.text.contains(start)) {
            found.push(candidate);
        }
    }
    if bonus > 0 || found.is_empty() {
        found.push(whole);
    }
    found
}

/// In the order in which they were said.
pub(super) fn excerpts(events: &[&Event], turn: &Turn) -> Vec<Excerpt> {
    let said = events
        .iter()
        .enumerate()
        .filter(|(place, _)| !turn.quoted.contains(place))
        .filter_map(|(place, event)| Some((place, event.request()?)));
    let mut said: Vec<_> = said.collect();
    said.drain(
        said.len().min(MAX_MESSAGES)
            ..said
                .len()
                .saturating_sub(MAX_MESSAGES)
                .max(said.len().min(MAX_MESSAGES)),
    );
    // A lone word, such as a command's name, tells nothing later on.
    said.retain(|(_, text)| {
        (text.contains(char::is_whitespace) || !text.is_ascii()) && ctx_intent::is_substantive(text)
    });
    let compacted = events
        .iter()
        .rposition(|event| matches!(event.kind, Kind::Compaction { .. }))
        .unwrap_or(0);
    let mut all = Vec::new();
    for (n, (place, text)) in said.iter().enumerate() {
        let (bonus, room) = match said.len() - n {
            _ if n == 0 => (52, OPENING),
            1 => (48, WHOLE),
            2 => (36, WHOLE),
            3 | 4 => (22, WHOLE),
            _ => (0, WHOLE),
        };
        // What was said before a compaction is what the agent has lost.
        all.extend(
            candidates(*place, text, bonus, room)
                .into_iter()
                .map(|found| Candidate {
                    score: found.score + 3 * i32::from(*place < compacted),
                    ..found
                }),
        );
    }
    for (place, event) in events.iter().enumerate() {
        if let Kind::Choice(text) = &event.kind {
            all.push(Candidate {
                score: 45,
                order: (place, 0),
                text: ctx_text::brief(text, WHOLE),
                role: Role::Choice,
            });
        }
    }
    all.sort_by_key(|found| std::cmp::Reverse((found.score, found.order.0)));
    let mut seen: std::collections::HashSet<_> = turn
        .last_request
        .iter()
        .map(|request| ctx_text::one_line(&request.text))
        .collect();
    // Plain requests from the middle of a session are kept only while there is little else.
    let kept = all
        .into_iter()
        .filter(|found| seen.insert(found.text.clone()))
        .enumerate()
        .take_while(|(rank, found)| {
            *rank
                < if found.score >= 25 {
                    MAX_EXCERPTS
                } else {
                    MAX_EXCERPTS / 2
                }
        });
    let mut kept: Vec<_> = kept.collect();
    kept.sort_by_key(|(_, found)| found.order);
    let excerpt = |(rank, found): (usize, Candidate)| Excerpt {
        quote: Quote {
            text: found.text,
            at: events[found.order.0].at,
        },
        kind: found.role,
        rank,
        message: found.order.0,
    };
    kept.into_iter().map(excerpt).collect()
}
