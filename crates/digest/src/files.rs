//! The files that a session edited and read.

use std::collections::BTreeMap;

use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::Mark;

/// Paths with the mark of their last use. Once there are `2 * N`, only the latest `N` are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Latest<const N: usize> {
    marks: BTreeMap<Clean, Mark>,
    has_dropped: bool,
}

impl<const N: usize> Latest<N> {
    fn add(&mut self, path: &Clean, mark: Mark) {
        if let Some(known) = self.marks.get_mut(path) {
            *known = mark;
            return;
        }
        self.marks.insert(path.clone(), mark);
        if self.marks.len() >= 2 * N {
            let kept = self.newest_first().into_iter().take(N);
            self.marks = kept.map(|(path, mark)| (path.clone(), mark)).collect();
            self.has_dropped = true;
        }
    }

    fn newest_first(&self) -> Vec<(&Clean, Mark)> {
        let mut all: Vec<_> = self
            .marks
            .iter()
            .map(|(path, mark)| (path, *mark))
            .collect();
        all.sort_by_key(|(_, mark)| std::cmp::Reverse(mark.order));
        all
    }
}

/// Paths are absolute wherever the session's folder is known. Every list has the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Files {
    edited: Latest<2_000>,
    read: Latest<60>,
    written: Latest<200>,
    discarded: Latest<200>,
}

impl Files {
    pub(crate) fn edit(&mut self, path: &Clean, mark: Mark) {
        self.edited.add(path, mark);
        self.discarded.marks.remove(path);
    }

    pub(crate) fn discard(&mut self, path: &str, mark: Mark) {
        let path = Clean::new(path);
        if self.edited.marks.contains_key(&path) {
            self.discarded.add(&path, mark);
        }
    }

    /// Whether a command has deleted or restored the file since its last edit.
    pub fn was_discarded(&self, path: &Clean) -> bool {
        self.discarded.marks.contains_key(path)
    }

    pub(crate) fn read(&mut self, path: &Clean, mark: Mark) {
        self.read.add(path, mark);
    }

    pub(crate) fn write_by_command(&mut self, path: &str, mark: Mark) {
        self.written.add(&Clean::new(path), mark);
    }

    /// The files that a tool edited.
    pub fn edited(&self) -> Vec<(&Clean, Mark)> {
        self.edited.newest_first()
    }

    /// Whether so many files were edited that the oldest are no longer listed.
    pub fn has_unlisted_edits(&self) -> bool {
        self.edited.has_dropped
    }

    /// The files that were lately read.
    pub fn lately_read(&self) -> Vec<(&Clean, Mark)> {
        self.read.newest_first()
    }

    /// The files and folders that commands named as the ones they change. Only git can say which of
    /// them really changed.
    pub fn named_by_commands(&self) -> Vec<(&Clean, Mark)> {
        self.written.newest_first()
    }
}
