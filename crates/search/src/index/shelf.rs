//! Where finished segments go: into the index's folder, or into memory for one search.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::block::{Block, Storage};
use super::builder::Builder;
use super::segment::Segment;
use crate::passage::Passage;

/// What the manifest records of a segment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SegmentFile {
    pub name: String,
    pub weight: usize,
    /// All of its bytes.
    pub whole: Block,
    contents: Block,
}

impl SegmentFile {
    pub(super) fn open(&self, folder: &Path) -> io::Result<Segment> {
        let file = ctx_files::open(&folder.join(&self.name))?;
        Segment::open(Storage::File(Mutex::new(file)), self.contents)
    }
}

/// Takes passages from several threads, and makes segments of them.
pub(super) struct Shelf<'a> {
    /// `None` keeps the segments in memory.
    folder: Option<&'a Path>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Builders with room left, which no thread is using.
    idle: Vec<Builder>,
    finished: Vec<(SegmentFile, Segment)>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(folder: Option<&'a Path>) -> Self {
        let state = Mutex::default();
        Self { folder, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds cleaned passages that follow each other in `source`, after `first_place` others.
    pub(super) fn add(
        &self,
        source: u64,
        first_place: u64,
        passages: Vec<Passage>,
    ) -> io::Result<()> {
        let mut builder = self.state().idle.pop().unwrap_or_default();
        for (place, passage) in (first_place..).zip(passages) {
            builder.add(source, place, passage)?;
            if builder.is_full() {
                self.shelve(std::mem::take(&mut builder))?;
            }
        }
        self.state().idle.push(builder);
        Ok(())
    }

    /// The segments that hold everything that was added.
    pub(super) fn finish(self) -> io::Result<Vec<(SegmentFile, Segment)>> {
        let idle = std::mem::take(&mut self.state().idle);
        for builder in idle.into_iter().filter(|builder| !builder.is_empty()) {
            self.shelve(builder)?;
        }
        Ok(std::mem::take(&mut self.state().finished))
    }

    fn shelve(&self, builder: Builder) -> io::Result<()> {
        let built = builder.finish()?;
        let whole = Block::covering(&built.bytes);
        let (name, storage) = match self.folder {
            Some(folder) => {
                let (name, file) = save(folder, &built.bytes)?;
                (name, Storage::File(Mutex::new(file)))
            }
            None => (String::new(), Storage::Memory(built.bytes)),
        };
        let record = SegmentFile {
            name,
            weight: built.weight,
            whole,
            contents: built.contents,
        };
        let segment = Segment::open(storage, built.contents)?;
        self.state().finished.push((record, segment));
        Ok(())
    }
}

/// Writes an owner-only file under a new name. It is not synced: if a power cut spoils it, its
/// checksums fail and the index is rebuilt.
fn save(folder: &Path, bytes: &[u8]) -> io::Result<(String, fs::File)> {
    let mut file = tempfile::NamedTempFile::with_prefix_in("segment-", folder)?;
    file.write_all(bytes)?;
    let (file, path) = file.keep()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok((name.into_owned(), file))
}
