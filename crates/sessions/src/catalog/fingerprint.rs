//! Tells a transcript that has only grown from one that was cut, replaced or rewritten.

use std::hash::{BuildHasher, Hasher};
use std::io::{Read, Seek, SeekFrom};

use ctx_transcript::Source;
use serde::{Deserialize, Serialize};

const BLOCK: u64 = 16 << 10;
/// A file of up to this many blocks is hashed whole.
const MAX_BLOCKS: u64 = 256;
/// Of a longer file, this many blocks are hashed, spread evenly from its first byte to its last. A
/// change that keeps its length and falls between them goes unseen, if the file also grows before it
/// is read again.
const SAMPLED_BLOCKS: u64 = 48;

/// The start of a file, up to where it was folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    length: u64,
    hash: u64,
    /// The size of the whole file at the time.
    size: u64,
}

impl Fingerprint {
    /// That of the first `length` bytes. `None` for a session that is not simply appended to.
    pub(super) fn of(source: &Source, length: u64) -> Option<Self> {
        if !source.is_appended_to() {
            return None;
        }
        let mut file = ctx_files::open(&source.path).ok()?;
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        let mut block = vec![0; BLOCK.min(length) as usize];
        let blocks = match length.div_ceil(BLOCK) {
            all @ ..=MAX_BLOCKS => all,
            _ => SAMPLED_BLOCKS,
        };
        let last_start = length.saturating_sub(BLOCK);
        for number in 0..blocks {
            let start = last_start * number / (blocks - 1).max(1);
            file.seek(SeekFrom::Start(start)).ok()?;
            file.read_exact(&mut block).ok()?;
            hasher.write(&block);
        }
        Some(Self {
            length,
            hash: hasher.finish(),
            size: source.size,
        })
    }

    /// Whether `source`, which has been written to since, still starts with the same bytes.
    pub(super) fn still_fits(self, source: &Source) -> bool {
        let is_hashed_whole = self.length <= BLOCK * MAX_BLOCKS;
        (is_hashed_whole || source.size > self.size)
            && Self::of(source, self.length).is_some_and(|now| now.hash == self.hash)
    }
}
