//! Tells a transcript that has only grown from one that was cut, replaced or rewritten.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use crc32fast::Hasher;
use ctx_transcript::Source;
use ctx_transcript::reader::Cursor;
use serde::{Deserialize, Serialize};

const BLOCK: u64 = 16 << 10;
/// Up to this many bytes are always compared whole.
const SHORT: u64 = 4 << 20;
/// The sample of a longer file is this many blocks, spread evenly from its first byte to its last.
/// If a hook is the first to read a file that was edited between them and has also grown, the catalog
/// keeps the old words until the file grows again and a command reads it.
const SAMPLED_BLOCKS: u64 = 48;

/// The start of a file, up to where it was folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    length: u64,
    /// The checksum of all of those bytes.
    whole: u32,
    /// That of a sample of them, if they are many.
    sample: Option<u32>,
    /// The size of the whole file at the time.
    size: u64,
}

/// Goes on with `checksum` over the bytes from `start` to `end`. `None` if the file is shorter.
fn add_bytes(mut file: &File, start: u64, end: u64, checksum: u32) -> Option<u32> {
    let mut hasher = Hasher::new_with_initial(checksum);
    let mut left = end.checked_sub(start)?;
    let mut buffer = vec![0; left.min(8 * BLOCK) as usize];
    file.seek(SeekFrom::Start(start)).ok()?;
    while left > 0 {
        let chunk = &mut buffer[..left.min(8 * BLOCK) as usize];
        file.read_exact(chunk).ok()?;
        hasher.update(chunk);
        left -= chunk.len() as u64;
    }
    Some(hasher.finalize())
}

fn sample(file: &File, length: u64) -> Option<u32> {
    if length <= SHORT {
        return None;
    }
    (0..SAMPLED_BLOCKS).try_fold(0, |checksum, number| {
        let start = (length - BLOCK) * number / (SAMPLED_BLOCKS - 1);
        add_bytes(file, start, start + BLOCK, checksum)
    })
}

fn open(source: &Source) -> Option<File> {
    if !source.is_appended_to() {
        return None;
    }
    ctx_files::open(&source.path).ok()
}

impl Fingerprint {
    /// That of the first `length` bytes, which reach at least to `cursor`. Those whose checksum the
    /// cursor has are not read again. `None` for a session that is not simply appended to.
    pub fn of(source: &Source, length: u64, cursor: &Cursor) -> Option<Self> {
        let file = open(source)?;
        let read = cursor.checksum().map(|sum| (cursor.offset(), sum));
        let (start, checksum) = read.unwrap_or((0, 0));
        Some(Self {
            length,
            whole: add_bytes(&file, start, length, checksum)?,
            sample: sample(&file, length),
            size: source.size,
        })
    }

    /// Whether `source`, which has been written to since, still starts with the same bytes.
    pub fn still_fits(self, source: &Source) -> bool {
        open(source).and_then(|file| add_bytes(&file, 0, self.length, 0)) == Some(self.whole)
    }

    /// Like [`Fingerprint::still_fits`], in a time that does not depend on the file's size. A change
    /// between the sampled blocks of a long file that has grown is left for a full check to find.
    pub(super) fn seems_to_fit(self, source: &Source) -> bool {
        if self.sample.is_none() {
            return self.still_fits(source);
        }
        source.size > self.size
            && open(source).and_then(|file| sample(&file, self.length)) == self.sample
    }
}
