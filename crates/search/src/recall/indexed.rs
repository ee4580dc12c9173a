//! Finds, through the index, the exchanges of other sessions that may answer a message.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::io;

use ctx_transcript::Source;
use foldhash::HashMap;
use jiff::Timestamp;

use super::judge::{Counts, Judge, MAX_HITS};
use super::stretch::{self, Message, Part, Stretch};
use crate::corpus::{Corpus, Item};
use crate::index::{Entry, Index, Number, Rows, Segment, View};

/// Reading stops once this many messages have proved as good as the index promised. Up to three of
/// them are one exchange, and the rest cannot rank higher.
const ENOUGH: usize = 4 * MAX_HITS;
/// It also stops after this many, should they all be long texts that hold the terms far apart.
const MAX_TRIED: usize = 1_000;

/// The part of some sessions that a judge has to see.
#[derive(Default)]
pub(super) struct Candidates {
    pub stretches: Vec<Stretch>,
    /// How many of the other messages hold each term.
    pub passed_over: Counts,
    pub warnings: Vec<String>,
}

/// What the index tells of a message without unpacking its text.
struct Indexed {
    /// How many passages of its session come before it.
    place: u64,
    segment: usize,
    number: Number,
    part: Part,
    at: Option<Timestamp>,
    /// How many terms it has in all.
    length: u16,
    /// A bit for each term that it holds.
    terms: u32,
}

struct Session<'a> {
    source: &'a Source,
    entry: &'a Entry,
    messages: Vec<Indexed>,
    /// The messages that have been unpacked, by their places in `messages`.
    read: BTreeMap<usize, Message>,
}

/// Brings `index` up to date with `sources`, and takes from it what `judge` has to see.
pub(super) fn candidates(
    index: Index,
    sources: Vec<Source>,
    judge: &Judge,
) -> crate::Result<Candidates> {
    let corpus = Corpus {
        items: sources.into_iter().map(Item::Session).collect(),
        is_selection: true,
        ..Corpus::default()
    };
    let (mut candidates, warnings) = index.read(&corpus, &|_, _| {}, |view| {
        Sifter::new(view, &corpus, judge.stems())?.sift(judge)
    })?;
    candidates.warnings = warnings;
    Ok(candidates)
}

struct Sifter<'a> {
    segments: Vec<(&'a Segment, Rows)>,
    sessions: Vec<Session<'a>>,
}

impl<'a> Sifter<'a> {
    fn new(view: &'a View, corpus: &'a Corpus, stems: &[String]) -> io::Result<Self> {
        let mut sessions = Vec::new();
        for item in &corpus.items {
            if let Item::Session(source) = item
                && let Some(entry) = view.manifest.entries.get(&*item.key())
            {
                sessions.push(Session {
                    source,
                    entry,
                    messages: Vec::new(),
                    read: BTreeMap::new(),
                });
            }
        }
        let places: HashMap<u64, usize> = sessions.iter().map(|it| it.entry.id).zip(0..).collect();
        let mut sifter = Self {
            segments: Vec::new(),
            sessions,
        };
        for segment in &view.segments {
            let mut runs = segment.runs().iter();
            if runs.any(|run| places.contains_key(&run.source)) {
                sifter.add_segment(segment, &places, stems)?;
            }
        }
        for session in &mut sifter.sessions {
            session.messages.sort_by_key(|message| message.place);
        }
        Ok(sifter)
    }

    /// `places` tells where the session with each id is in `self.sessions`.
    fn add_segment(
        &mut self,
        segment: &'a Segment,
        places: &HashMap<u64, usize>,
        stems: &[String],
    ) -> io::Result<()> {
        let rows = segment.rows()?;
        let mut terms = vec![0_u32; rows.len()];
        for (bit, stem) in stems.iter().enumerate() {
            for number in segment.postings(stem)?.passages() {
                terms[number as usize] |= 1 << bit;
            }
        }
        for run in segment.runs() {
            let Some(&session) = places.get(&run.source) else {
                continue;
            };
            for number in run.numbers.clone() {
                let row = rows.get(number);
                if row.is_message() {
                    self.sessions[session].messages.push(Indexed {
                        place: run.place(number),
                        segment: self.segments.len(),
                        number,
                        part: Part::of(row.role()),
                        at: row.at(),
                        length: row.length(),
                        terms: terms[number as usize],
                    });
                }
            }
        }
        self.segments.push((segment, rows));
        Ok(())
    }

    /// The session and place of each message whose exchange holds the subject, with the terms of
    /// that exchange. They are in the order in which the judge would rank them.
    fn promising(&self, judge: &Judge) -> Vec<(usize, usize, u32)> {
        let mut found = Vec::new();
        for (number, session) in self.sessions.iter().enumerate() {
            for (place, message) in session.messages.iter().enumerate() {
                if message.terms == 0 {
                    continue;
                }
                let exchange = session.exchange(place).into_iter();
                let terms = exchange.fold(0, |all, place| all | session.messages[place].terms);
                if judge.may_answer(terms) {
                    found.push((number, place, terms));
                }
            }
        }
        found.sort_by_key(|&(session, place, terms)| {
            let message = &self.sessions[session].messages[place];
            Reverse((terms.count_ones(), message.terms.count_ones(), message.at))
        });
        found
    }

    fn sift(mut self, judge: &Judge) -> io::Result<Candidates> {
        // Forks and resumed sessions hold copies of a message, which make only one hit. Once one
        // has proved a copy, no more that look the same in the index are unpacked.
        let mut proved = Vec::new();
        let mut copied = Vec::new();
        for (session, place, promised) in self.promising(judge).into_iter().take(MAX_TRIED) {
            let session = &mut self.sessions[session];
            let likeness = session.likeness(place);
            if copied.contains(&likeness) {
                continue;
            }
            let mut held = 0;
            for place in session.exchange(place) {
                session.unpack(place, &self.segments)?;
                let message = &session.read[&place];
                if session.messages[place].terms != 0 && session.stands(message) {
                    held |= judge.terms_together(&message.text);
                }
            }
            let text = crate::fold::hash(&session.read[&place].text);
            if held == promised && proved.contains(&text) {
                copied.extend(session.messages[place].at.map(|_| likeness));
            } else if held == promised {
                proved.push(text);
            }
            if proved.len() == ENOUGH {
                break;
            }
        }
        let mut candidates = Candidates::default();
        for session in self.sessions {
            session.hand_over(&mut candidates);
        }
        Ok(candidates)
    }
}

impl Session<'_> {
    /// The index does not tell authors apart, so any request may be answered by the next.
    fn exchange(&self, place: usize) -> Vec<usize> {
        stretch::exchange(place, |place| Some(self.messages.get(place)?.part), true)
    }

    /// All that the index tells of the exchange at `place`, which a copy of it shares.
    fn likeness(&self, place: usize) -> Vec<(bool, Option<Timestamp>, u16, u32)> {
        let facts = |other: usize| {
            let message = &self.messages[other];
            (other == place, message.at, message.length, message.terms)
        };
        self.exchange(place).into_iter().map(facts).collect()
    }

    fn stands(&self, message: &Message) -> bool {
        !self.entry.rewinds.abandon(message.line)
    }

    fn unpack(&mut self, place: usize, segments: &[(&Segment, Rows)]) -> io::Result<()> {
        if let Slot::Vacant(slot) = self.read.entry(place) {
            let message = &self.messages[place];
            let (segment, rows) = &segments[message.segment];
            let passage = segment.passage(rows, message.number)?;
            slot.insert(Message::of(passage, &self.source.path));
        }
        Ok(())
    }

    /// Makes a stretch of each run of exchanges that was read, and counts the terms of the rest.
    fn hand_over(mut self, candidates: &mut Candidates) {
        for (place, message) in self.messages.iter().enumerate() {
            if message.terms != 0 && !self.read.contains_key(&place) {
                candidates.passed_over.add(message.terms);
            }
        }
        let mut next = None;
        for (place, message) in std::mem::take(&mut self.read) {
            if !self.stands(&message) {
                continue;
            }
            let goes_on = next.is_some_and(|next| next == place || message.part == Part::Reply);
            match candidates.stretches.last_mut() {
                Some(stretch) if goes_on => stretch.messages.push(message),
                _ => candidates.stretches.push(Stretch {
                    source: stretch::name_of(self.source),
                    messages: vec![message],
                }),
            }
            next = Some(place + 1);
        }
    }
}
