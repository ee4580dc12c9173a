//! Objects as git shows them in a shallow clone, whose oldest commits have no parents.
//!
//! gix's blame follows every parent that a commit names, and fails on one that the clone lacks.

use gix::bstr::ByteSlice;
use gix::objs::{Data, Find, FindHeader, Header};
use gix::{ObjectId, oid};

pub(crate) struct Grafted<'a> {
    git: &'a gix::Repository,
    cut_off: Vec<ObjectId>,
}

/// The commits whose parents a shallow clone lacks.
pub(crate) fn cut_off(git: &gix::Repository) -> Vec<ObjectId> {
    let shallow = git.shallow_commits().ok().flatten();
    shallow.map_or_else(Vec::new, |ids| ids.iter().copied().collect())
}

impl<'a> Grafted<'a> {
    pub fn new(git: &'a gix::Repository) -> Self {
        Self {
            git,
            cut_off: cut_off(git),
        }
    }
}

impl Find for Grafted<'_> {
    fn try_find<'b>(&self, id: &oid, buffer: &'b mut Vec<u8>) -> gix::Result<Option<Data<'b>>> {
        if !self.cut_off.contains(&id.to_owned()) {
            return self.git.objects.try_find(id, buffer);
        }
        let mut whole = Vec::new();
        let Some(commit) = self.git.objects.try_find(id, &mut whole)? else {
            return Ok(None);
        };
        buffer.clear();
        let lines = commit.data.lines_with_terminator();
        buffer.extend(lines.filter(|line| !line.starts_with(b"parent ")).flatten());
        Ok(Some(Data::new(buffer, commit.kind, id.kind())))
    }
}

impl FindHeader for Grafted<'_> {
    fn try_header(&self, id: &oid) -> gix::Result<Option<Header>> {
        self.git.objects.try_header(id)
    }
}
