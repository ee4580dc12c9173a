//! Finds rewinds in formats whose records name their parent.
//!
//! A request that hangs where an earlier request hangs replaces that request and all that followed
//! it. Other forks come from parallel calls, and abandon nothing. A second terminal on the session
//! looks the same as a rewind, until the first one goes on.

use std::ops::Range;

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
    /// The lines that the latest rewinds abandoned.
    abandoned: Recent<Range<usize>, 32>,
    /// Later records that hang from an abandoned one and say nothing, each with that one's line.
    stragglers: Recent<(Key, usize), 32>,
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
    pub(super) fn replaced_by_child_of(&self, parent: Key) -> Option<usize> {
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
    pub(super) fn line_after(&self, node: Key) -> Option<usize> {
        let next = self.line_of(node).map(|line| line + 1);
        next.or(self.anchor(node))
    }

    pub(super) fn knows(&self, node: Key) -> bool {
        self.line_of(node).is_some()
    }

    fn line_of(&self, node: Key) -> Option<usize> {
        let known = self.nodes.find(|(key, _)| *key == node);
        known.map(|(_, line)| *line)
    }

    /// The abandoned line that `node` is, or hangs from.
    fn abandoned_line(&self, node: Key) -> Option<usize> {
        self.abandoned.newest_first().next()?;
        let straggler = self.stragglers.find(|(key, _)| *key == node);
        let line = straggler.map(|(_, line)| *line).or(self.line_of(node))?;
        self.abandoned.find(|lines| lines.contains(&line))?;
        Some(line)
    }

    /// Notes a message below `parent`. Returns the abandoned line that it goes on from, if it does.
    pub(super) fn rejoin(&mut self, parent: Key) -> Option<usize> {
        let line = self.abandoned_line(parent)?;
        self.abandoned.retain(|lines| !lines.contains(&line));
        Some(line)
    }

    pub(super) fn add(&mut self, id: Key, parent: Option<Key>, line: usize, yielded: Yield) {
        if let Some(from) = parent.and_then(|parent| self.abandoned_line(parent)) {
            self.stragglers.add((id, from));
        }
        self.nodes.add((id, line));
        if yielded == Yield::Nothing {
            let replaced = parent.and_then(|parent| self.replaced_by_child_of(parent));
            self.detour = replaced.map(|line| (id, line));
            self.tips.add(id);
            return;
        }

        // The tips of another terminal's branch are still there to go on from.
        let is_beside_the_tips =
            |parent: Key| self.tips.find(|tip| *tip == parent).is_none() && self.knows(parent);
        let follows_tips = yielded == Yield::Request && !parent.is_some_and(is_beside_the_tips);
        while let Some(tip) = self.tips.take_oldest() {
            if follows_tips && Some(tip) != parent {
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
    pub(super) fn abandon(&mut self, lines: Range<usize>) {
        self.abandoned.add(lines);
        self.tips = Recent::default();
    }
}
