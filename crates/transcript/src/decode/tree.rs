//! Finds rewinds in formats whose records name their parent.
//!
//! A request that hangs where an earlier request hangs replaces that request and all that followed
//! it. Other forks come from parallel calls, and abandon nothing.

use serde::{Deserialize, Serialize};

use super::{Key, Recent};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tree {
    /// The latest records, each with its line.
    nodes: Recent<(Key, usize), 1024>,
    /// The records that a request hangs from, each with that request's line.
    anchors: Recent<(Key, usize), 4096>,
    /// The last record that yielded a step, and the silent ones after it.
    tips: Recent<Key, 16>,
    /// The end of a chain of silent records that starts at an anchor, and that anchor's line.
    detour: Option<(Key, usize)>,
}

/// What a record of the tree yielded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Yield {
    Nothing,
    Request,
    Other,
}

impl Tree {
    /// The line of the request that a new request below `parent` would replace.
    pub fn replaced_by_child_of(&self, parent: Key) -> Option<usize> {
        match self.detour {
            Some((end, line)) if end == parent => Some(line),
            _ if self.tips.newest_first().next() == Some(&parent) => None,
            _ => self.anchor(parent),
        }
    }

    fn anchor(&self, node: Key) -> Option<usize> {
        self.anchors
            .find(|(key, _)| *key == node)
            .map(|(_, line)| *line)
    }

    /// The first line that is abandoned by going back to just after `node`.
    pub fn line_after(&self, node: Key) -> Option<usize> {
        let recent = self.nodes.find(|(key, _)| *key == node);
        recent.map(|(_, line)| line + 1).or(self.anchor(node))
    }

    pub fn add(&mut self, id: Key, parent: Option<Key>, line: usize, yielded: Yield) {
        self.nodes.add((id, line));
        if yielded == Yield::Nothing {
            let replaced = parent.and_then(|parent| self.replaced_by_child_of(parent));
            self.detour = replaced.map(|line| (id, line));
            self.tips.add(id);
            return;
        }

        while let Some(tip) = self.tips.take_oldest() {
            if yielded == Yield::Request && Some(tip) != parent {
                self.anchors.add((tip, line));
            }
        }
        if let Some(parent) = parent
            && yielded == Yield::Request
        {
            self.anchors.add((parent, line));
        }
        self.detour = None;
        self.tips.add(id);
    }

    /// After a rewind, the records that were the tips lie on the abandoned branch.
    pub fn leave_branch(&mut self) {
        self.tips = Recent::default();
    }
}
