//! Decides whether a stretch of conversation answers a message, by the key terms that they share.

use std::cell::RefCell;
use std::cmp::Reverse;

use crate::Matcher;

use super::Hit;
use super::stretch::{MAX_MESSAGE, Stretch};

pub(super) const MAX_HITS: usize = 5;
/// A term that more messages hold than this is too common to carry a half answer.
const RARE: usize = 4;
/// An answer has every word of a subject of up to this many.
const SHORT_SUBJECT: u32 = 3;
/// However long a message is, an answer needs no more of its terms.
const MAX_NEEDED: u32 = 6;

/// How many messages hold each term.
#[derive(Default)]
pub(super) struct Counts([usize; 32]);

impl Counts {
    /// Counts a message that holds `terms`.
    pub(super) fn add(&mut self, terms: u32) {
        for (term, count) in self.0.iter_mut().enumerate() {
            *count += (terms >> term & 1) as usize;
        }
    }
}

/// The most terms that `text` holds within a few sentences. A long report has many words by chance.
fn terms_together(matcher: &Matcher, text: &str) -> u32 {
    const SENTENCES: usize = 5;
    if text.len() <= MAX_MESSAGE {
        return matcher.terms_in(text);
    }
    let held: Vec<_> = ctx_text::sentences(text)
        .map(|it| matcher.terms_in(it))
        .collect();
    let together = held
        .windows(held.len().clamp(1, SENTENCES))
        .map(|near| near.iter().fold(0, |all, terms| all | terms));
    together
        .max_by_key(|terms| terms.count_ones())
        .unwrap_or_default()
}

pub(super) struct Judge {
    matcher: Matcher,
    /// A bit for each term that names the subject.
    distinctive: u32,
    /// How many of the messages seen so far hold each term.
    counts: Counts,
    /// Hits with half of the terms, and which those are.
    halves: Vec<(u32, Hit)>,
    /// The terms of each text that has been judged, by its hash. Forks hold copies of a message.
    judged: RefCell<foldhash::HashMap<u64, u32>>,
}

impl Judge {
    pub(super) fn new(message: &str) -> Self {
        let matcher = Matcher::new(&ctx_intent::key_terms(message));
        let subject = ctx_intent::subject_terms(message);
        Self {
            distinctive: subject
                .iter()
                .fold(0, |all, term| all | matcher.terms_in(term)),
            matcher,
            counts: Counts::default(),
            halves: Vec::new(),
            judged: RefCell::default(),
        }
    }

    pub(super) fn terms(&self) -> usize {
        self.matcher.len()
    }

    pub(super) fn has_no_terms(&self) -> bool {
        self.matcher.is_empty()
    }

    pub(super) fn stems(&self) -> &[String] {
        self.matcher.stems()
    }

    pub(super) fn terms_together(&self, text: &str) -> u32 {
        let mut judged = self.judged.borrow_mut();
        let known = judged.entry(crate::fold::hash(text));
        *known.or_insert_with(|| terms_together(&self.matcher, text))
    }

    /// Takes note of messages that it will not be shown.
    pub(super) fn pass_over(&mut self, others: &Counts) {
        for (count, more) in self.counts.0.iter_mut().zip(others.0) {
            *count += more;
        }
    }

    /// How many terms make a whole answer.
    fn enough(&self) -> u32 {
        (self.terms() * 3).div_ceil(5).clamp(1, MAX_NEEDED as usize) as u32
    }

    /// Whether an exchange that has the terms `held` is at least half an answer.
    pub(super) fn may_answer(&self, held: u32) -> bool {
        let halves = (self.terms() as u32).min(2 * self.enough());
        self.has_subject(held) && held.count_ones() * 2 >= halves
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
    pub(super) fn answers(&mut self, stretches: &[Stretch]) -> Vec<Hit> {
        let enough = self.enough();
        let mut found = Vec::new();
        for stretch in stretches {
            let held: Vec<_> = stretch
                .messages
                .iter()
                .map(|message| self.terms_together(&message.text))
                .collect();
            for (place, own) in held.iter().enumerate().filter(|(_, own)| **own != 0) {
                self.counts.add(*own);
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
        found.retain(|(all, ..)| self.may_answer(*all));
        found.sort_by_key(|(all, own, stretch, place, _)| {
            Reverse((
                all.count_ones(),
                own.count_ones(),
                stretch.messages[*place].at,
            ))
        });
        let (mut hits, mut shown) = (Vec::new(), Vec::new());
        // The copies in forks and resumed sessions must not take the places of other hits.
        let mut texts = std::collections::HashSet::new();
        for (all, _, stretch, place, places) in found.into_iter().take(20 * MAX_HITS) {
            let is_shown = shown
                .iter()
                .any(|(known, places): &(&Stretch, Vec<usize>)| {
                    std::ptr::eq(*known, stretch) && places.contains(&place)
                });
            if !is_shown && shown.len() < MAX_HITS {
                let hit = stretch.hit(place, &places, Some(&self.matcher));
                if !texts.insert(hit.text.clone()) {
                    continue;
                }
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
    pub(super) fn half_answers(self) -> Vec<Hit> {
        let has_rare_term =
            |terms: u32| (0..32).any(|term| terms >> term & 1 == 1 && self.counts.0[term] <= RARE);
        self.halves
            .into_iter()
            .filter(|(terms, _)| has_rare_term(*terms))
            .map(|(_, hit)| hit)
            .collect()
    }
}
