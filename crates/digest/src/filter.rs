//! The one filter that steps pass before any fold: age, privacy, asker and rewinds.
//!
//! Some of its decisions rest on later steps. So a go through the steps may turn out stale, and the
//! caller then throws its fold away and goes through them [again](Filter::again).

use std::collections::BTreeMap;

use ctx_step::{Chat, ChatKind, PRIVATE_DEPTH, Rewinds, Step, What};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a reader asks for, and may see.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Limits {
    /// Older steps are left out.
    pub since: Option<Timestamp>,
    /// Of a session that mixes everyone's direct messages, the id of the sender whose turns are
    /// kept. Without it, they are those of the last sender.
    pub asker: Option<String>,
    /// A private chat may be read past its latest [`PRIVATE_DEPTH`] messages.
    pub allow_private: bool,
    /// What the user took back passes too, for a reader that marks it.
    pub keeps_rewound: bool,
}

/// Whose turn a step is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Owner {
    /// No request has come yet, or the chat's senders are not told apart.
    #[default]
    Nobody,
    Unnamed,
    Sender(String),
}

/// What one go has counted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Census {
    messages: BTreeMap<Owner, usize>,
    last: Owner,
}

impl Census {
    fn messages_of(&self, owner: &Owner) -> usize {
        self.messages.get(owner).copied().unwrap_or(0)
    }
}

/// Decides which steps of a session reach a fold. It can be saved with that fold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Filter {
    limits: Limits,
    /// The session holds everyone's direct messages.
    is_mixed: bool,
    /// Only the latest messages may be read.
    is_shallow: bool,
    rewinds: Rewinds,
    has_new_rewind: bool,
    so_far: Census,
    /// The census of an earlier go, which knew every rewind.
    whole: Option<Census>,
    has_older: bool,
}

impl Filter {
    /// The filter of a session that serves `chat`, if any.
    pub fn new(limits: Limits, chat: Option<&Chat>) -> Self {
        Self {
            is_mixed: chat.is_some_and(|chat| chat.kind == ChatKind::AllDirect),
            is_shallow: chat.is_some_and(Chat::is_private) && !limits.allow_private,
            limits,
            ..Self::default()
        }
    }

    /// Takes note of `step`, and returns whether the fold gets it.
    pub fn admits(&mut self, step: &Step) -> bool {
        self.follow_rewinds(step);
        if self.has_new_rewind {
            return false;
        }
        // A rewind takes back words, and leaves the agent where it is.
        if matches!(step.what, What::Moved(_) | What::Branch(_)) {
            return true;
        }
        // A title stands for the whole session, and so may tell of messages that are withheld.
        if matches!(step.what, What::Title { .. }) {
            return !self.is_guarded();
        }
        if !self.limits.keeps_rewound && self.is_rewound(step.cite.line) {
            return false;
        }
        let age = step.at.zip(self.limits.since);
        if age.is_some_and(|(at, since)| at < since) {
            self.has_older = true;
            return false;
        }
        !self.is_guarded() || self.may_be_seen(&step.what)
    }

    fn follow_rewinds(&mut self, step: &Step) {
        let mut is_news = self.rewinds.follow(step);
        if self.limits.keeps_rewound {
            return;
        }
        if let What::Continues { afresh: true, .. } = step.what {
            is_news |= self.rewinds.add(1..step.cite.line);
        }
        self.has_new_rewind |= is_news;
    }

    fn is_guarded(&self) -> bool {
        self.is_mixed || self.is_shallow
    }

    fn may_be_seen(&mut self, what: &What) -> bool {
        if self.is_mixed
            && let What::Request { sender, .. } = what
        {
            self.so_far.last = sender.map_or(Owner::Unnamed, |it| Owner::Sender(it.id.clone()));
        }
        let is_message = what.text().is_some();
        if is_message {
            let owner = self.so_far.last.clone();
            *self.so_far.messages.entry(owner).or_default() += 1;
        }
        let Some(asker) = self.asker() else {
            return false;
        };
        let hidden = self.hidden_messages();
        let is_recent = self.so_far.messages_of(&asker) >= hidden + usize::from(is_message);
        match what {
            // A summary tells of everyone's messages, and of those past the limit.
            What::Summary(_) => false,
            What::Compaction | What::Reset => is_recent,
            _ => is_recent && self.so_far.last == asker,
        }
    }

    /// Whose turns are kept. `None` until a whole go has been counted.
    fn asker(&self) -> Option<Owner> {
        let whole = self.whole.as_ref()?;
        Some(match &self.limits.asker {
            Some(id) if self.is_mixed => Owner::Sender(id.clone()),
            _ => whole.last.clone(),
        })
    }

    /// How many of the asker's messages lie before the latest ones of a private chat.
    pub fn hidden_messages(&self) -> usize {
        match (&self.whole, self.asker()) {
            (Some(whole), Some(asker)) if self.is_shallow => {
                whole.messages_of(&asker).saturating_sub(PRIVATE_DEPTH)
            }
            _ => 0,
        }
    }

    /// Whether what it has admitted in this go is not what stands.
    pub fn is_stale(&self) -> bool {
        self.has_new_rewind || (self.is_guarded() && self.whole.is_none())
    }

    /// The filter for another go from the start, with what this one has learnt.
    #[must_use]
    pub fn again(self) -> Self {
        Self {
            whole: (!self.has_new_rewind).then_some(self.so_far),
            so_far: Census::default(),
            has_new_rewind: false,
            has_older: false,
            ..self
        }
    }

    /// The filter for a go through a later part, whose lines are not counted from the start and
    /// whose rewinds are those that `earlier_try` met.
    #[must_use]
    pub fn with_rewinds_of(self, earlier_try: Self) -> Self {
        Self {
            rewinds: earlier_try.rewinds,
            ..self
        }
    }

    /// Whether the user took `line` back.
    pub fn is_rewound(&self, line: usize) -> bool {
        self.rewinds.abandon(line)
    }

    /// Whether steps were left out for their age.
    pub fn has_older(&self) -> bool {
        self.has_older
    }
}

#[cfg(test)]
mod tests {
    use ctx_step::{Cite, Sender};

    use super::*;

    /// The lines that pass, of a chat of this `kind` whose steps are one to a line.
    fn admitted(kind: ChatKind, limits: Limits, steps: &[What]) -> Vec<usize> {
        let chat = Chat {
            kind,
            address: None,
            name: None,
            key: None,
        };
        let mut filter = Filter::new(limits, Some(&chat));
        loop {
            let mut lines = Vec::new();
            for (line, what) in (1..).zip(steps) {
                let step = Step {
                    cite: Cite::of_line(line),
                    at: None,
                    what: what.clone(),
                };
                lines.extend(filter.admits(&step).then_some(line));
            }
            if !filter.is_stale() {
                return lines;
            }
            filter = filter.again();
        }
    }

    fn from(sender: &Sender) -> What<'_> {
        What::Request {
            text: "Hello.",
            sender: Some(sender),
        }
    }

    const REPLY: What = What::Reply {
        text: "Hello.",
        closes: true,
    };

    #[test]
    fn a_mixed_session_gives_one_senders_turns_and_no_summary() {
        let [ann, bob] = ["ann", "bob"].map(|name| Sender {
            id: name.to_owned(),
            name: name.to_owned(),
        });
        let summary = What::Summary("Both spoke.");
        let steps = [
            from(&ann),
            REPLY,
            from(&bob),
            REPLY,
            What::Compaction,
            summary,
        ];
        let of_last = admitted(ChatKind::AllDirect, Limits::default(), &steps);
        assert_eq!(of_last, [3, 4, 5]);
        let limits = Limits {
            asker: Some("ann".to_owned()),
            ..Limits::default()
        };
        assert_eq!(admitted(ChatKind::AllDirect, limits, &steps), [1, 2, 5]);
    }

    #[test]
    fn a_private_chat_gives_the_latest_messages_that_stand() {
        let mut steps = vec![REPLY; 60];
        steps.push(What::Rewind { to: 56 });
        let expected: Vec<_> = (6..=55).chain([61]).collect();
        assert_eq!(
            admitted(ChatKind::Private, Limits::default(), &steps),
            expected
        );
        assert_eq!(
            admitted(ChatKind::Group, Limits::default(), &steps).len(),
            56
        );
    }
}
