//! A list that forgets its oldest items, so that a decoder's state stays small.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// The last `N` items that were added.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recent<T, const N: usize>(VecDeque<T>);

impl<T, const N: usize> Default for Recent<T, N> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const N: usize> Recent<T, N> {
    pub(crate) fn add(&mut self, item: T) {
        if self.0.len() == N {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    pub(crate) fn newest_first(&self) -> impl Iterator<Item = &T> {
        self.0.iter().rev()
    }

    /// The newest item that is `wanted`.
    pub(crate) fn find(&self, wanted: impl Fn(&T) -> bool) -> Option<&T> {
        self.0.iter().rfind(|item| wanted(item))
    }

    /// Removes and returns the newest item that is `wanted`.
    pub(crate) fn take(&mut self, wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.0.remove(self.0.iter().rposition(wanted)?)
    }

    pub(crate) fn take_oldest(&mut self) -> Option<T> {
        self.0.pop_front()
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T: PartialEq, const N: usize> Recent<T, N> {
    /// Adds `item` unless it is there. Returns whether it was new.
    pub(crate) fn insert(&mut self, item: T) -> bool {
        let is_new = self.find(|known| *known == item).is_none();
        if is_new {
            self.add(item);
        }
        is_new
    }
}
