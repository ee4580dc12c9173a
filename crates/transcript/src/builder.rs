//! Collects the events that a reader decodes: what all agents' formats have in common.

use std::hash::{BuildHasher, Hash};

use ctx_event::{About, Action, Call, Coverage, Event, Kind, Outcome, Sender, Status};
use ctx_text::json::Json;
use foldhash::{HashMap, HashSet};
use jiff::Timestamp;

use crate::tools;

/// How much of each tool call to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// What it did and how it ended.
    Brief,
    /// Its arguments and output too.
    Full,
}

/// A brief read keeps this many bytes from each end of a command's output.
const OUTPUT_END: usize = 2_000;

pub(crate) struct Builder {
    pub about: About,
    pub events: Vec<Event>,
    pub coverage: Coverage,
    /// The time and line of the record being decoded.
    pub at: Option<Timestamp>,
    pub line: usize,
    detail: Detail,
    calls: HashMap<String, usize>,
    /// For each record of a tree, how many events there were after it.
    nodes: HashMap<u64, usize>,
    /// The events that came from records of the tree, rather than from bookkeeping such as a queue.
    linked: HashSet<usize>,
    seen: HashSet<u64>,
    withdrawn: HashSet<usize>,
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Builder {
    pub fn new(about: About, detail: Detail) -> Self {
        let (calls, nodes, linked, seen, withdrawn) = Default::default();
        Self {
            about,
            events: Vec::new(),
            coverage: Coverage::default(),
            at: None,
            line: 0,
            detail,
            calls,
            nodes,
            linked,
            seen,
            withdrawn,
        }
    }

    pub fn finish(mut self) -> (About, Vec<Event>, Coverage) {
        let mut places = 0..;
        self.events.retain(|_| {
            places
                .next()
                .is_some_and(|place| !self.withdrawn.contains(&place))
        });
        (self.about, self.events, self.coverage)
    }

    pub fn set_time(&mut self, time: &Json) {
        self.at = time.time().or(self.at);
    }

    pub fn set_folder(&mut self, folder: &Json) {
        if self.about.folder.is_none() {
            self.about.folder = folder.string().map(Into::into);
        }
    }

    pub fn push(&mut self, kind: Kind) {
        self.events.push(Event::new(self.at, self.line, kind));
    }

    /// Adds an event and returns its place.
    fn place(&mut self, kind: Kind) -> usize {
        self.push(kind);
        self.events.len() - 1
    }

    pub fn last(&mut self) -> Option<&mut Kind> {
        self.events.last_mut().map(|event| &mut event.kind)
    }

    /// Takes back an event that a later record repeats or cancels.
    pub fn withdraw(&mut self, place: usize) {
        self.withdrawn.insert(place);
    }

    /// Adds what a person typed. In a sub-agent's transcript it is the parent agent that speaks.
    pub fn user(&mut self, text: &str, sender: Option<Sender>) -> Option<usize> {
        let text = own_words(text)?;
        Some(self.place(if self.about.parent.is_some() {
            Kind::Post {
                text,
                from: "parent agent".to_owned(),
            }
        } else {
            Kind::User { text, sender }
        }))
    }

    pub fn assistant(&mut self, text: &str, closes: bool) -> Option<usize> {
        Some(self.place(Kind::Assistant {
            text: own_words(text)?,
            closes,
        }))
    }

    pub fn post(&mut self, from: &str, text: &str) {
        if let Some(text) = own_words(text) {
            self.push(Kind::Post {
                text,
                from: from.to_owned(),
            });
        }
    }

    /// Adds a call, unless one with this id is known.
    pub fn call(&mut self, id: &str, tool: &str, input: &Json) {
        if id.is_empty() || !self.calls.contains_key(id) {
            let text = if self.detail == Detail::Full {
                input.strings(6)
            } else {
                String::new()
            };
            self.add_call(
                id,
                Call {
                    tool: tool.to_owned(),
                    action: tools::action(tool, input),
                    input: text,
                    outcome: None,
                },
            );
        }
    }

    pub fn action(&mut self, id: &str, tool: &str, action: Action) {
        self.add_call(
            id,
            Call {
                tool: tool.to_owned(),
                action,
                input: String::new(),
                outcome: None,
            },
        );
    }

    fn add_call(&mut self, id: &str, call: Call) {
        let place = self.place(Kind::Call(call));
        self.calls.insert(id.to_owned(), place);
    }

    pub fn find_call(&mut self, id: &str) -> Option<&mut Call> {
        match &mut self.events.get_mut(*self.calls.get(id)?)?.kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Records how the call `id` ended. `output` is only decoded if it will be kept.
    pub fn result(&mut self, id: &str, status: Status, output: impl FnOnce() -> String) {
        if !self.calls.contains_key(id) {
            // The call lies before the part that was read.
            self.action(id, "", Action::Other(String::new()));
        }
        let (detail, at, line) = (self.detail, self.at, self.line);
        let Some(call) = self.find_call(id) else {
            return;
        };
        let mut output = match detail {
            Detail::Full => output(),
            Detail::Brief
                if status == Status::Failed || call.hides_status() || call.opens_link() =>
            {
                ends_of(output())
            }
            Detail::Brief => String::new(),
        };
        if let std::borrow::Cow::Owned(stripped) = ctx_text::marker::strip(&output) {
            output = stripped;
        }
        call.outcome = Some(Outcome {
            status,
            output,
            at,
            line,
        });
    }

    /// Whether the record `id` is new. Resumed, compacted and forked sessions write old records again.
    pub fn is_new(&mut self, id: &str) -> bool {
        id.is_empty() || self.seen.insert(hash((id, self.at)))
    }

    /// Notes a record of a tree, whose events start at `first`. A request that has the same parent as an earlier
    /// request replaces it and all that followed. Other forks come from parallel calls, and lose nothing.
    pub fn link(&mut self, id: &str, parent: &str, first: usize) {
        let is_request = |place: usize| {
            self.events
                .get(place)
                .is_some_and(|event| event.request().is_some())
        };
        let fork = self
            .nodes
            .get(&hash(parent))
            .and_then(|fork| (*fork..first).find(|place| !self.withdrawn.contains(place)));
        if let Some(fork) =
            fork.filter(|fork| is_request(first) && is_request(*fork) && self.linked.contains(fork))
        {
            self.events[fork..first]
                .iter_mut()
                .for_each(|event| event.rewound = true);
        }
        if !id.is_empty() {
            self.nodes.insert(hash(id), self.events.len());
            self.linked.extend(first..self.events.len());
        }
    }

    pub fn rewind(&mut self, first: usize) {
        self.events
            .iter_mut()
            .skip(first)
            .for_each(|event| event.rewound = true);
    }
}

fn own_words(text: &str) -> Option<String> {
    Some(ctx_text::marker::strip(text).trim().to_owned()).filter(|text| !text.is_empty())
}

/// Whole lines from both ends of `output`. Half a line could hold half a secret, which no longer looks like one.
fn ends_of(output: String) -> String {
    if output.len() <= 2 * OUTPUT_END {
        return output;
    }
    let output = ctx_text::marker::strip(&output);
    let head = &output[..output.floor_char_boundary(OUTPUT_END)];
    let tail = &output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_END))..];
    format!(
        "{}\n…\n{}",
        head.rsplit_once('\n').map_or("", |(lines, _)| lines),
        tail.split_once('\n').map_or("", |(_, lines)| lines)
    )
}
