//! Tells whether an original still holds all that its copy does.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use ctx_step::{Step, What};
use foldhash::HashMap;

use super::stored::Header;
use crate::decode::Key;
use crate::reader::Reader;
use crate::{Result, Source};

/// How an original stands to its copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// It holds all that the copy does, and perhaps more.
    Intact,
    /// It holds nothing.
    Emptied,
    /// It holds only a part of the copy.
    Shrunk,
    /// Each holds something that the other lacks.
    Rewritten,
}

/// How often each text occurs in a session. Places, times and ids are left out, because agents
/// change them when they write a session anew.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Contents(HashMap<Key, usize>);

impl Contents {
    /// Those of an original, or of as much of a copy as can be read.
    pub(super) fn of(source: &Source) -> Result<Self> {
        let mut contents = Self::default();
        let mut reader = Reader::new(source)?;
        while reader.advance(u64::MAX, &mut |step| contents.add(step))? {}
        reader.finish(&mut |step| contents.add(step));
        Ok(contents)
    }

    fn add(&mut self, step: Step) {
        let text = match step.what {
            What::Request { text, .. }
            | What::Reply { text, .. }
            | What::Post { text, .. }
            | What::Plan { text, .. }
            | What::Answer { answer: text, .. }
            | What::Goal(Some(text))
            | What::Summary(text) => ctx_text::clean(text).into_owned(),
            What::Call(call) => format!("{} {}", call.tool, super::store::whole(call.input)),
            What::Result { output, .. } | What::Ended { output, .. } => super::store::whole(output),
            _ => return,
        };
        if !text.is_empty() {
            *self.0.entry(Key::of(text)).or_default() += 1;
        }
    }

    fn holds(&self, other: &Self) -> bool {
        let is_here = |(text, count)| self.0.get(text) >= Some(count);
        other.0.iter().all(is_here)
    }

    /// How the session with these contents stands to its `copy`.
    pub(super) fn change_from(&self, copy: &Self) -> Change {
        if self.holds(copy) {
            Change::Intact
        } else if self.0.is_empty() {
            Change::Emptied
        } else if copy.holds(self) {
            Change::Shrunk
        } else {
            Change::Rewritten
        }
    }
}

/// A hash of both ends of the first `size` bytes of a file.
pub(super) fn ends(path: &Path, size: u64) -> Option<String> {
    const END: u64 = 8 << 10;
    let length = END.min(size);
    let mut file = ctx_files::open(path).ok()?;
    let mut bytes = vec![0; 2 * length as usize];
    let (head, tail) = bytes.split_at_mut(length as usize);
    file.read_exact(head).ok()?;
    file.seek(SeekFrom::Start(size - length)).ok()?;
    file.read_exact(tail).ok()?;
    Some(ctx_text::sha256(&String::from_utf8_lossy(&bytes)))
}

impl Header {
    /// Whether `original` has the size and time that it had when it was kept.
    pub(super) fn is_as_kept(&self, original: &Source) -> bool {
        self.size == original.size && self.modified == original.modified
    }

    /// Whether `original` is known, without being decoded, to have at most been added to.
    pub(super) fn is_start_of(&self, original: &Source) -> bool {
        let has_same_ends = || self.ends.is_some() && ends(&original.path, self.size) == self.ends;
        self.is_as_kept(original) || (original.size > self.size && has_same_ends())
    }
}
