//! The blocks that a segment's file is made of. Whatever points to a block holds its checksum, so
//! damage is an error as soon as it is read, and can neither hide a hit nor make one up.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

/// Where some bytes are, and what they sum to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Block {
    offset: usize,
    length: usize,
    checksum: u32,
}

impl Block {
    /// The block that is the whole of `bytes`.
    pub(super) fn covering(bytes: &[u8]) -> Self {
        Self {
            offset: 0,
            length: bytes.len(),
            checksum: crc32fast::hash(bytes),
        }
    }

    /// Adds `bytes` to the end of `output`.
    pub(super) fn append(output: &mut Vec<u8>, bytes: &[u8]) -> Self {
        let offset = output.len();
        output.extend_from_slice(bytes);
        Self {
            offset,
            ..Self::covering(bytes)
        }
    }
}

/// Where the bytes of a segment are.
pub(super) enum Storage {
    /// An open file can still be read after another process has merged it away. The lock keeps a
    /// seek and its read together.
    File(Mutex<File>),
    Memory(Vec<u8>),
}

impl Storage {
    pub(super) fn read(&self, block: Block) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; block.length];
        match self {
            Self::File(file) => {
                let file = file.lock().unwrap_or_else(PoisonError::into_inner);
                read_at(&*file, block.offset, &mut bytes)?;
            }
            Self::Memory(all) => read_at(io::Cursor::new(all), block.offset, &mut bytes)?,
        }
        if crc32fast::hash(&bytes) != block.checksum {
            return Err(damaged());
        }
        Ok(bytes)
    }
}

fn read_at(mut input: impl Read + Seek, offset: usize, bytes: &mut [u8]) -> io::Result<()> {
    input.seek(SeekFrom::Start(offset as u64))?;
    input.read_exact(bytes)
}

pub(super) fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

pub(super) fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the index is damaged")
}

/// Whether `error` says that stored bytes are wrong or missing.
pub(super) fn is_damage(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidData, UnexpectedEof};
    matches!(error.kind(), InvalidData | UnexpectedEof)
}
