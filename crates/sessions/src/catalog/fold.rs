//! Runs a session's steps into its digest, leaving out what was rewound or is too old.

use std::time::Instant;

use ctx_digest::{Digest, Filter, Limits, Outline};
use ctx_step::{Gap, Step};
use ctx_transcript::reader::{Cursor, Reader, Summary};
use ctx_transcript::{Result, Source};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The clock is looked at after every this many bytes.
const CHUNK: u64 = 2 << 20;
/// A fold that runs out of time reads this much of the end.
const END: u64 = 4 << 20;

/// The digest of a session, and how it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folded {
    /// Its facts.
    pub digest: Digest,
    /// Whose it is, and how much of it could be read.
    pub summary: Summary,
    /// Time ran out, so its middle is missing.
    pub is_partial: bool,
    /// Steps were left out for their age.
    pub has_older: bool,
}

impl Folded {
    /// What choosing among sessions needs of it.
    pub fn outline(&self, source: &Source) -> Outline {
        let is_a_ping = self.summary.may_be_scripted && self.digest.has_left_nothing();
        Outline {
            is_scripted: self.summary.is_scripted || is_a_ping,
            is_unreadable: self.is_unreadable(source),
            ..self.digest.outline()
        }
    }

    /// Whether it gave no message, although it ought to have.
    pub fn is_unreadable(&self, source: &Source) -> bool {
        let is_of_other_version = self.summary.coverage.has_unknown_version();
        (self.digest.is_empty() || (is_of_other_version && self.digest.requests == 0))
            && !self.has_older
            && source.should_hold_messages(&self.summary.coverage)
    }
}

/// A fold that can be saved, and taken up once more is written.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    cursor: Cursor,
    pass: Pass,
}

impl Progress {
    pub(super) fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// Drops its digest if `folded` has the same, so that it is stored once. Returns whether it did.
    pub(super) fn give_up_digest_to(&mut self, folded: &Folded) -> bool {
        let is_same = !folded.is_partial && self.pass.digest == folded.digest;
        if is_same {
            self.pass.digest = Digest::default();
        }
        is_same
    }

    /// Undoes [`Progress::give_up_digest_to`].
    pub(super) fn take_digest_of(&mut self, folded: Folded) {
        self.pass.digest = folded.digest;
    }
}

/// One go through the steps. After a new rewind it only collects further ones, for the next go.
#[derive(Clone, Serialize, Deserialize)]
struct Pass {
    digest: Digest,
    filter: Filter,
}

impl Pass {
    fn add(&mut self, step: Step) {
        if self.filter.admits(&step) {
            self.digest.add(step);
        }
    }

    fn finish(mut self, reader: Reader) -> (Self, Summary) {
        let (summary, _) = reader.finish(&mut |step| self.add(step));
        (self, summary)
    }

    fn into_folded(mut self, summary: Summary, is_partial: bool) -> Folded {
        self.digest.dialogue.settle();
        Folded {
            digest: self.digest,
            summary,
            is_partial,
            has_older: self.filter.has_older(),
        }
    }
}

/// How a session is to be folded.
pub struct Fold<'a> {
    /// The session, identified.
    pub source: &'a Source,
    /// The digest that its steps are added to.
    pub start: Digest,
    /// Older steps are left out.
    pub since: Option<Timestamp>,
    /// When to stop, and read only the end of what is left.
    pub deadline: Option<Instant>,
}

impl<'a> Fold<'a> {
    /// A fold of all of `source`.
    pub fn of(source: &'a Source) -> Self {
        let folder = source
            .about
            .folder
            .as_ref()
            .map(|folder| folder.to_string_lossy());
        Self {
            source,
            start: Digest::new(&folder.unwrap_or_default()),
            since: None,
            deadline: None,
        }
    }

    fn pass(&self, filter: Filter) -> Pass {
        Pass {
            digest: self.start.clone(),
            filter,
        }
    }

    /// Privacy depends on who asks, so it has no part in a fold that the catalog may store.
    fn filter(&self) -> Filter {
        let limits = Limits {
            since: self.since,
            ..Limits::default()
        };
        Filter::new(limits, None)
    }

    /// Folds the session, from `saved` if that is given. Also returns how far it got.
    pub fn run(&self, saved: Option<Progress>) -> Result<(Folded, Option<Progress>)> {
        let (mut folded, progress) = self.source.contain(|| self.fold(saved))?;
        // Some formats record no times, and then the last write tells when the session ended.
        if !folded.digest.is_empty() {
            folded.digest.ended.get_or_insert(self.source.modified);
        }
        Ok((folded, progress))
    }

    fn fold(&self, saved: Option<Progress>) -> Result<(Folded, Option<Progress>)> {
        let resumed = saved.and_then(|Progress { cursor, pass }| {
            Some((Reader::resume(self.source, cursor)?, pass))
        });
        let (mut reader, mut pass) = match resumed {
            Some(resumed) => resumed,
            None => (Reader::new(self.source)?, self.pass(self.filter())),
        };
        // What a last line with no line end rewinds may not stand, so it is never saved.
        let mut settled = None;
        loop {
            let is_whole = self.read_in_time(&mut reader, &mut pass)?;
            pass.digest.dialogue.settle();
            let progress = reader.cursor().map(|cursor| Progress {
                cursor,
                pass: pass.clone(),
            });
            if !is_whole && let Some(progress) = progress {
                return Ok((self.start_and_end(&progress)?, settled.or(Some(progress))));
            }

            if !pass.filter.is_stale() {
                let (ended, summary) = pass.finish(reader);
                settled = settled.or(progress);
                if !ended.filter.is_stale() {
                    return Ok((ended.into_folded(summary, false), settled));
                }
                pass = ended;
            }
            tracing::debug!(path = ?self.source.path, "folding again without what was rewound");
            (reader, pass) = (Reader::new(self.source)?, self.pass(pass.filter.again()));
        }
    }

    /// Reads on until the end or the deadline. Returns whether it came to the end.
    fn read_in_time(&self, reader: &mut Reader, pass: &mut Pass) -> Result<bool> {
        while reader.advance(CHUNK, &mut |step| pass.add(step))? {
            let is_late = self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline);
            // The end is read in any case, so stopping within it would save nothing.
            if is_late && reader.bytes_left().is_none_or(|left| left > END) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What has been folded so far, and then the end of the session.
    fn start_and_end(&self, so_far: &Progress) -> Result<Folded> {
        let mut start = so_far.clone();
        if start.pass.filter.is_stale() {
            let mut reader = Reader::new(self.source)?;
            start.pass = self.pass(start.pass.filter.again());
            reader.advance(CHUNK, &mut |step| start.pass.add(step))?;
            start.cursor = reader.cursor().unwrap_or(start.cursor);
        }

        // The end's lines are not counted from the start, so it has rewinds of its own.
        let mut earlier_try = Filter::default();
        loop {
            let resumed = Reader::resume(self.source, start.cursor.clone());
            let mut reader = resumed.map_or_else(|| Reader::new(self.source), Ok)?;
            let mut pass = Pass {
                digest: start.pass.digest.clone(),
                filter: start.pass.filter.clone().with_rewinds_of(earlier_try),
            };
            let skipped = reader.skip_to_last(END)?;
            if skipped > 0 {
                pass.digest.skip_ahead();
            }
            while reader.advance(u64::MAX, &mut |step| pass.add(step))? {}

            let (ended, mut summary) = pass.finish(reader);
            if !ended.filter.is_stale() {
                summary.coverage.cut = Some(match skipped {
                    0 => Gap::RewindsUnchecked,
                    _ => Gap::MiddleSkipped(skipped.div_ceil(1 << 20)),
                });
                return Ok(ended.into_folded(summary, true));
            }
            earlier_try = ended.filter;
        }
    }
}
