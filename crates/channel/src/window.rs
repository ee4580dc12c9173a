//! The depth rules: how much of a chat is read.

use std::collections::BTreeMap;

use ctx_step::{Chat, Gap, Message, PRIVATE_DEPTH};
use jiff::{SignedDuration, Timestamp};

const PAGE: usize = 50;
/// A chat whose first page spans less than [`BUSY`] is read on to this many.
const DEEPEST: usize = 100;
const BUSY: SignedDuration = SignedDuration::from_hours(2);
/// This many messages of its channel go with a thread.
const PARENT: usize = 30;
/// The most of one message that is shown.
const MAX_TEXT: usize = 64 << 10;

/// How much of a chat to read.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Older messages are left out, except the one that a thread hangs from.
    pub since: Timestamp,
    /// A number of messages in place of the adaptive one.
    pub limit: Option<usize>,
    /// Whether a private chat may be read past its newest [`PRIVATE_DEPTH`] messages.
    pub allow_private: bool,
    /// In a channel, also fetch the replies of its latest threads, where those take requests of their own.
    pub replies: bool,
}

/// What was read of a chat.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The chat that the messages are from.
    pub chat: Chat,
    /// The thread that was read, if it was one.
    pub thread: Option<String>,
    /// Oldest first.
    pub messages: Vec<Message>,
    /// Why messages of the period are missing. None are if this and `faults` are empty.
    pub limits: Vec<String>,
    /// What went wrong, and so cut the read short.
    pub faults: Vec<String>,
    /// What went wrong without costing a message.
    pub warnings: Vec<String>,
    /// Whether there are messages from before the period.
    pub has_older: bool,
}

/// The newest messages of those that were added, in any order.
#[derive(Clone, Debug, Default)]
struct Newest {
    /// Ids are numbers, so the shorter is the older.
    kept: BTreeMap<(Timestamp, usize, String, usize), Message>,
    added: usize,
    /// The source has more than was added.
    has_more: bool,
}

impl Newest {
    fn add(&mut self, message: Message, room: usize) {
        let key = |order| (message.at, message.id.len(), message.id.clone(), order);
        let is_copy = |(_, known): (_, &Message)| {
            known.text == message.text && known.author == message.author
        };
        if !message.id.is_empty() && self.kept.range(key(0)..=key(usize::MAX)).any(is_copy) {
            return;
        }
        self.added += 1;
        self.kept.insert(key(self.added), message);
        if self.kept.len() > room {
            self.kept.pop_first();
        }
    }

    fn is_busy(&self) -> bool {
        let mut times = self.kept.values().rev().map(|message| message.at);
        times
            .next()
            .zip(times.nth(PAGE - 2))
            .is_some_and(|(last, first)| last.duration_since(first) < BUSY)
    }

    fn last(self, count: usize) -> impl Iterator<Item = Message> {
        self.kept.into_values().rev().take(count).rev()
    }
}

/// Collects the messages of a chat, or of a thread and its channel.
#[derive(Clone, Debug)]
pub struct Window {
    depth: Depth,
    thread: Option<String>,
    own: Newest,
    parent: Newest,
    /// The message that the thread hangs from, whatever its age.
    root: Option<Message>,
    /// The messages from before the period whose threads have gone on in it.
    starters: Vec<Message>,
    has_older: bool,
}

impl Window {
    /// An empty window on a whole chat, or on the thread with the id `thread`.
    pub fn new(depth: Depth, thread: Option<String>) -> Self {
        Self {
            depth,
            thread,
            own: Newest::default(),
            parent: Newest::default(),
            root: None,
            starters: Vec::new(),
            has_older: false,
        }
    }

    /// Offers a message, in any order. It is kept only while it is among the newest that are
    /// wanted.
    pub fn add(&mut self, mut message: Message) {
        if message.text.len() > MAX_TEXT {
            message.text =
                ctx_text::head_and_tail(&ctx_text::clean(&message.text), MAX_TEXT).into_owned();
        }
        if self.thread.as_ref() == Some(&message.id) {
            self.root = Some(message);
        } else if message.at < self.depth.since {
            self.has_older = true;
        } else if self.thread.is_none() || self.thread == message.thread {
            self.own.add(message, self.depth.limit.unwrap_or(DEEPEST));
        } else if message.thread.is_none() {
            self.parent.add(message, PARENT);
        }
    }

    /// Offers the start of a thread in the chat, which is kept with its replies whatever its age.
    pub(crate) fn add_starter(&mut self, message: Message) {
        if message.at < self.depth.since {
            self.starters.push(message);
        } else {
            self.add(message);
        }
    }

    /// Adds a message that was asked for by its link, which stays however many newer ones there are.
    pub(crate) fn add_linked(&mut self, message: Message) {
        self.starters.push(message);
    }

    /// Among how many of a chat's newest messages a thread with new replies is looked for.
    pub(crate) fn reach(&self, chat: &Chat) -> usize {
        DEEPEST.min(self.allowed(chat))
    }

    fn allowed(&self, chat: &Chat) -> usize {
        if chat.is_private() && !self.depth.allow_private {
            PRIVATE_DEPTH
        } else {
            usize::MAX
        }
    }

    fn wanted(&self) -> usize {
        self.depth
            .limit
            .unwrap_or(if self.thread.is_none() && self.own.is_busy() {
                DEEPEST
            } else {
                PAGE
            })
    }

    fn parent_room(&self, chat: &Chat) -> usize {
        let taken = self.own.kept.len().min(self.wanted()) + usize::from(self.root.is_some());
        self.allowed(chat).saturating_sub(taken).min(PARENT)
    }

    /// How many more messages are wanted of the chat itself, or of the channel that it is a thread of.
    pub(crate) fn missing(&self, chat: &Chat, of_parent: bool) -> usize {
        match of_parent {
            true => self
                .parent_room(chat)
                .saturating_sub(self.parent.kept.len()),
            false => self
                .wanted()
                .min(self.allowed(chat))
                .saturating_sub(self.own.kept.len()),
        }
    }

    /// Notes that the source holds more messages of the period than were added.
    pub(crate) fn leave_more(&mut self) {
        self.own.has_more = true;
    }

    /// Notes that the source holds messages from before the period.
    pub(crate) fn note_older(&mut self) {
        self.has_older = true;
    }

    pub(crate) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    /// Applies the depth rules for `chat`, and says in the reading what they left out.
    pub fn finish(mut self, chat: Chat) -> Reading {
        let starters = std::mem::take(&mut self.starters);
        let allowed = self.allowed(&chat) - usize::from(self.root.is_some()) - starters.len();
        let (count, parent_room) = (self.wanted().min(allowed), self.parent_room(&chat));
        let limit = (self.own.has_more || self.own.added > count).then(|| match count == allowed {
            true => Gap::Private.to_string(),
            false => format!("only the newest {count} messages were read; `ctx channel read --limit N` reads more"),
        });
        let mut messages: Vec<_> = self
            .root
            .into_iter()
            .chain(starters)
            .chain(self.parent.last(parent_room))
            .chain(self.own.last(count))
            .collect();
        messages.sort_by_key(|message| message.at);
        messages.dedup_by(|next, kept| !kept.id.is_empty() && next == kept);
        Reading {
            chat,
            thread: self.thread,
            messages,
            limits: limit.into_iter().collect(),
            faults: Vec::new(),
            warnings: Vec::new(),
            has_older: self.has_older,
        }
    }
}

impl Reading {
    /// Why it is not all that was said in the period.
    pub fn gaps(&self) -> impl Iterator<Item = &String> {
        self.faults.iter().chain(&self.limits)
    }
}
