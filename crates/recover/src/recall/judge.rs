//! Decides whether a stretch of conversation answers a message, by the key terms that they share.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::PathBuf;

use ctx_search::Matcher;
use jiff::Timestamp;

use super::Hit;

pub(super) const MAX_HITS: usize = 5;
/// The most of one message in a hit.
const MAX_MESSAGE: usize = 700;
/// A term that more messages hold than this is too common to carry a half answer.
const RARE: usize = 4;
/// An answer has every word of a subject of up to this many.
const SHORT_SUBJECT: u32 = 3;
/// However long a message is, an answer needs no more of its terms.
const MAX_NEEDED: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Request,
    Reply,
    /// From a cron job or another session.
    Post,
    /// The message that a thread hangs from, or that a reply quotes.
    Parent,
    Note,
}

#[derive(Clone, Debug)]
pub(super) struct Message {
    pub part: Part,
    pub author: String,
    pub text: String,
    pub at: Option<Timestamp>,
    pub path: PathBuf,
    pub line: usize,
    pub in_context: bool,
}

/// Messages that follow one another in one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretch {
    pub source: String,
    pub messages: Vec<Message>,
}

/// The most terms that `text` holds within a few sentences. A long report has many words by chance.
fn terms_together(matcher: &mut Matcher, text: &str) -> u32 {
    const SENTENCES: usize = 5;
    let all = matcher.terms_in(text);
    if text.len() <= MAX_MESSAGE || all.count_ones() < 2 {
        return all;
    }
    let held: Vec<_> = ctx_text::sentences(text)
        .map(|it| matcher.terms_in(it))
        .collect();
    let together = held
        .windows(SENTENCES)
        .map(|near| near.iter().fold(0, |all, terms| all | terms));
    together
        .max_by_key(|terms| terms.count_ones())
        .unwrap_or(all)
}

/// The part of a long `text` that has most of the terms.
fn excerpt(text: &str, matcher: Option<&mut Matcher>) -> String {
    let text = ctx_text::clean(text);
    let best = matcher
        .filter(|_| text.len() > MAX_MESSAGE)
        .and_then(|matcher| {
            ctx_text::sentences(&text)
                .min_by_key(|sentence| Reverse(matcher.terms_in(sentence).count_ones()))
        });
    match best
        .and_then(|sentence| text.find(sentence))
        .filter(|start| *start > MAX_MESSAGE / 2)
    {
        Some(start) => format!("…{}", ctx_text::brief(&text[start..], MAX_MESSAGE)),
        None => ctx_text::one_line(&ctx_text::head_and_tail(&text, MAX_MESSAGE)),
    }
}

impl Stretch {
    /// The message at `place` with what belongs to it: a request brings its reply, and a reply its request.
    pub fn exchange(&self, place: usize) -> Vec<usize> {
        let part = |place: usize| self.messages.get(place).map(|message| message.part);
        match self.messages[place].part {
            Part::Request | Part::Post => {
                let replies: Range<usize> = place + 1
                    ..(place + 1..)
                        .find(|next| part(*next) != Some(Part::Reply))
                        .unwrap_or(place + 1);
                // In a chat between people, the answer is the next message.
                let answer = replies
                    .clone()
                    .next_back()
                    .or(Some(place + 1).filter(|next| {
                        part(*next) == Some(Part::Request)
                            && self.messages[*next].author != self.messages[place].author
                    }));
                let mut all: Vec<_> = [Some(place), replies.clone().next(), answer]
                    .into_iter()
                    .flatten()
                    .collect();
                all.dedup();
                all
            }
            Part::Reply => (0..place)
                .rev()
                .find(|before| part(*before) != Some(Part::Reply))
                .into_iter()
                .chain([place])
                .collect(),
            Part::Parent | Part::Note => vec![place],
        }
    }

    pub fn hit(&self, centre: usize, places: &[usize], mut matcher: Option<&mut Matcher>) -> Hit {
        let mut line = |message: &Message| {
            let text = excerpt(&message.text, matcher.as_deref_mut());
            if message.part == Part::Note {
                text
            } else {
                format!("{}: {text}", ctx_text::brief(&message.author, 60))
            }
        };
        let own = &self.messages[centre];
        Hit {
            text: places
                .iter()
                .map(|place| line(&self.messages[*place]))
                .collect::<Vec<_>>()
                .join("\n"),
            source: ctx_text::brief(&self.source, 200),
            at: own.at,
            path: own.path.display().to_string(),
            line: own.line,
            in_context: places.iter().all(|place| self.messages[*place].in_context),
        }
    }
}

pub(super) struct Judge {
    matcher: Matcher,
    /// A bit for each term that names the subject.
    distinctive: u32,
    /// How many of the messages seen so far hold each term.
    counts: [usize; 32],
    /// Hits with half of the terms, and which those are.
    halves: Vec<(u32, Hit)>,
}

impl Judge {
    pub fn new(message: &str) -> Self {
        let mut matcher = Matcher::new(&ctx_intent::key_terms(message));
        let subject = ctx_intent::subject_terms(message);
        Self {
            distinctive: subject
                .iter()
                .fold(0, |all, term| all | matcher.terms_in(term)),
            matcher,
            counts: [0; 32],
            halves: Vec::new(),
        }
    }

    pub fn terms(&self) -> usize {
        self.matcher.len()
    }

    pub fn has_no_terms(&self) -> bool {
        self.matcher.is_empty()
    }

    /// Whether `held` has the words that name the subject. A long message says more than its
    /// subject, and may lack a third of them.
    fn has_subject(&self, held: u32) -> bool {
        let all = self.distinctive.count_ones();
        let needed = if all <= SHORT_SUBJECT {
            all
        } else {
            (all * 2).div_ceil(3).min(MAX_NEEDED)
        };
        (held & self.distinctive).count_ones() >= needed
    }

    /// The exchanges that hold the subject and three fifths of all terms, best and then newest first.
    pub fn answers(&mut self, stretches: &[Stretch]) -> Vec<Hit> {
        let enough = (self.terms() * 3).div_ceil(5).clamp(1, MAX_NEEDED as usize) as u32;
        let mut found = Vec::new();
        for stretch in stretches {
            let held: Vec<_> = stretch
                .messages
                .iter()
                .map(|message| terms_together(&mut self.matcher, &message.text))
                .collect();
            for (place, own) in held.iter().enumerate().filter(|(_, own)| **own != 0) {
                self.counts
                    .iter_mut()
                    .enumerate()
                    .for_each(|(term, count)| *count += (own >> term & 1) as usize);
                let places = stretch.exchange(place);
                found.push((
                    places.iter().fold(0, |all, place| all | held[*place]),
                    *own,
                    stretch,
                    place,
                    places,
                ));
            }
        }
        found.retain(|(all, ..)| self.has_subject(*all));
        found.sort_by_key(|(all, own, stretch, place, _)| {
            Reverse((
                all.count_ones(),
                own.count_ones(),
                stretch.messages[*place].at,
            ))
        });
        let (mut hits, mut shown) = (Vec::new(), Vec::new());
        for (all, _, stretch, place, places) in found.into_iter().take(20 * MAX_HITS) {
            let is_shown = shown
                .iter()
                .any(|(known, places): &(&Stretch, Vec<usize>)| {
                    std::ptr::eq(*known, stretch) && places.contains(&place)
                });
            if !is_shown
                && shown.len() < MAX_HITS
                && all.count_ones() * 2 >= (self.terms() as u32).min(2 * enough)
            {
                let hit = stretch.hit(place, &places, Some(&mut self.matcher));
                let is_whole_subject = self.distinctive.count_ones() >= 2
                    && all & self.distinctive == self.distinctive;
                if all.count_ones() >= enough || is_whole_subject {
                    hits.push(hit);
                } else {
                    self.halves.push((all, hit));
                }
                shown.push((stretch, places));
            }
        }
        hits
    }

    /// The hits that had only half of the terms, if one of those is rare.
    pub fn half_answers(self) -> Vec<Hit> {
        let has_rare_term =
            |terms: u32| (0..32).any(|term| terms >> term & 1 == 1 && self.counts[term] <= RARE);
        self.halves
            .into_iter()
            .filter(|(terms, _)| has_rare_term(*terms))
            .map(|(_, hit)| hit)
            .collect()
    }
}
