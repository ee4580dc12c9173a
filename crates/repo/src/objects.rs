//! The objects that gix's blame reads, and what kept it from reading one.
//!
//! That blame follows every parent that a commit names, even one that a shallow clone lacks, and
//! holds every version of the file in memory until it ends.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use gix::bstr::ByteSlice;
use gix::objs::{Data, Find, FindHeader, Header, Kind};
use gix::{ObjectId, oid};

/// The largest version of a file that is blamed.
pub(crate) const MAX_VERSION: u64 = 16 << 20;
/// The most that the versions which one blame compares may hold together.
const MAX_VERSIONS: u64 = 512 << 20;

/// Why an object was not given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Missing,
    TooLarge,
}

pub(crate) struct Objects<'a> {
    git: &'a gix::Repository,
    cut_off: Vec<ObjectId>,
    blobs: RefCell<HashSet<ObjectId>>,
    bytes: Cell<u64>,
    obstacle: Cell<Option<Obstacle>>,
}

/// The commits whose parents a shallow clone lacks.
pub(crate) fn cut_off(git: &gix::Repository) -> Vec<ObjectId> {
    let shallow = git.shallow_commits().ok().flatten();
    shallow.map_or_else(Vec::new, |ids| ids.iter().copied().collect())
}

impl<'a> Objects<'a> {
    pub(crate) fn new(git: &'a gix::Repository) -> Self {
        Self {
            git,
            cut_off: cut_off(git),
            blobs: RefCell::default(),
            bytes: Cell::new(0),
            obstacle: Cell::new(None),
        }
    }

    pub(crate) fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle.get()
    }

    fn refuse<T>(&self, obstacle: Obstacle) -> gix::Result<Option<T>> {
        self.obstacle.set(Some(obstacle));
        Ok(None)
    }

    fn without_parents<'b>(
        &self,
        id: &oid,
        buffer: &'b mut Vec<u8>,
    ) -> gix::Result<Option<Data<'b>>> {
        let mut whole = Vec::new();
        let Some(commit) = self.git.objects.try_find(id, &mut whole)? else {
            return self.refuse(Obstacle::Missing);
        };
        buffer.clear();
        let lines = commit.data.lines_with_terminator();
        buffer.extend(lines.filter(|line| !line.starts_with(b"parent ")).flatten());
        Ok(Some(Data::new(buffer, commit.kind, id.kind())))
    }
}

impl Find for Objects<'_> {
    fn try_find<'b>(&self, id: &oid, buffer: &'b mut Vec<u8>) -> gix::Result<Option<Data<'b>>> {
        if self.cut_off.contains(&id.to_owned()) {
            return self.without_parents(id, buffer);
        }
        match self.git.objects.try_find(id, buffer)? {
            None => self.refuse(Obstacle::Missing),
            found => Ok(found),
        }
    }
}

/// A diff asks for the header of each blob before it reads that.
impl FindHeader for Objects<'_> {
    fn try_header(&self, id: &oid) -> gix::Result<Option<Header>> {
        let Some(header) = self.git.objects.try_header(id)? else {
            return self.refuse(Obstacle::Missing);
        };
        if header.kind == Kind::Blob && self.blobs.borrow_mut().insert(id.to_owned()) {
            self.bytes.set(self.bytes.get().saturating_add(header.size));
        }
        if header.size > MAX_VERSION || self.bytes.get() > MAX_VERSIONS {
            return self.refuse(Obstacle::TooLarge);
        }
        Ok(Some(header))
    }
}
