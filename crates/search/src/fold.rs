//! Folds the steps of a session into passages.

use std::collections::HashSet;
use std::hash::BuildHasher;

use ctx_digest::Tracker;
use ctx_step::{Action, Call, Lazy, Rewinds, Status, Step, What};
use ctx_transcript::Source;
use ctx_transcript::reader::{Cursor, Reader};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::passage::{Passage, Role};

/// Passages are handed over after this many bytes of a transcript, so that memory stays flat.
const SLICE: u64 = 4 << 20;
/// No more calls than these wait for their results.
const MAX_WAITING: usize = 64;

/// How much of a session becomes passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Detail {
    /// Messages, commands, edited files and error lines.
    Brief,
    /// Summaries too, and every tool's arguments and output.
    Full,
}

/// A short stand-in for `text`, which may be stored.
pub(crate) fn hash(text: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(text)
}

/// What a call's result changes about its passage.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum CallKind {
    /// The subject that git reports is added.
    Commit,
    /// There is a passage only if the edit took effect.
    Edit,
    /// Neither has a passage, since our own searches would find themselves.
    OwnSearch,
    Other,
}

/// A call that waits for its result, and may be restated until then.
#[derive(Clone, Serialize, Deserialize)]
struct Waiting {
    id: String,
    kind: CallKind,
    line: usize,
    at: Option<Timestamp>,
    /// Empty once it has become a passage.
    text: String,
}

fn text_of(call: &Call, detail: Detail) -> String {
    match (detail, call.action) {
        (Detail::Full, _) => match call.input.read() {
            input if input.is_empty() => call.describe(),
            input => input,
        },
        (_, Action::Shell(_) | Action::Edit(_)) => call.describe(),
        // What a chat agent sends may be for a private chat, so only a channel plugin's replies count.
        (_, Action::Send { text, .. }) if call.tool.starts_with("mcp__") => text.clone(),
        _ => String::new(),
    }
}

fn kind_of(call: &Call, detail: Detail) -> CallKind {
    match call.action {
        Action::Shell(line) if line.contains("ctx search") || line.contains("ctx recall") => {
            CallKind::OwnSearch
        }
        _ if detail == Detail::Full => CallKind::Other,
        Action::Shell(line) if line.contains("git") && line.contains("commit") => CallKind::Commit,
        Action::Edit(_) => CallKind::Edit,
        _ => CallKind::Other,
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Fold {
    detail: Detail,
    tracker: Tracker,
    waiting: Vec<Waiting>,
    /// The edits of this turn. Another of the same files would only repeat a hit.
    edits: HashSet<u64>,
    rewinds: Rewinds,
    /// How many passages have been handed over.
    given: u64,
    #[serde(skip)]
    ready: Vec<Passage>,
}

impl Fold {
    fn add(&mut self, step: Step) {
        self.rewinds.follow(&step);
        if let What::Continues { afresh: true, .. } = step.what {
            self.rewinds.add(1..step.cite.line);
        }
        if matches!(step.what, What::Request { .. } | What::TurnEnd(_)) {
            self.stop_waiting();
            self.edits.clear();
        }
        let (line, at) = (step.cite.line, step.at);
        if let Some(message) = Passage::of_message(&step) {
            self.push(message);
        }
        let judged = match self.detail {
            Detail::Brief => self.tracker.follow(&step),
            Detail::Full => None,
        };
        let (call, status, output) = match step.what {
            What::Answer { question, answer } => {
                let text = format!("{question} → {answer}");
                return self.push(Passage::new(Role::User, line, at, text));
            }
            What::Summary(text) if self.detail == Detail::Full => {
                return self.push(Passage::new(Role::Other, line, at, text.to_owned()));
            }
            What::Call(ref call) => return self.wait_for(call, &step),
            What::Result {
                call,
                status,
                output,
            } => (call, status, output),
            What::Ended { call, output } => (call, Status::Unknown, output),
            _ => return,
        };
        if self.end_call(call, status, output) == Some(CallKind::OwnSearch) {
            return;
        }
        let text = match self.detail {
            Detail::Full => Some(output.read()),
            Detail::Brief => judged.and_then(|judged| judged.error).map(String::from),
        };
        self.push(Passage::new(Role::Tool, line, at, text.unwrap_or_default()));
    }

    fn push(&mut self, passage: Passage) {
        if !passage.text.is_empty() {
            self.ready.push(passage);
        }
    }

    fn wait_for(&mut self, call: &Call, step: &Step) {
        let kind = kind_of(call, self.detail);
        let text = match kind {
            CallKind::OwnSearch => String::new(),
            _ => text_of(call, self.detail),
        };
        let is_restated = |known: &&mut Waiting| !call.id.is_empty() && known.id == call.id;
        if let Some(known) = self.waiting.iter_mut().rfind(is_restated) {
            known.kind = kind;
            if self.detail == Detail::Brief || known.text.is_empty() {
                known.text = text;
            }
            return;
        }
        if self.waiting.len() == MAX_WAITING {
            self.stop_waiting();
            self.waiting.remove(0);
        }
        self.waiting.push(Waiting {
            id: call.id.to_owned(),
            kind,
            line: step.cite.line,
            at: step.at,
            text,
        });
    }

    /// Makes the passage of the call that a result is for. Returns its kind, if it is known.
    fn end_call(&mut self, id: &str, status: Status, output: Lazy) -> Option<CallKind> {
        let place = self.waiting.iter().rposition(|call| call.id == id)?;
        let call = &mut self.waiting[place];
        let mut text = std::mem::take(&mut call.text);
        match call.kind {
            CallKind::Commit => {
                let output = ctx_text::Clean::new(&output.read());
                let commit = ctx_shell::committed(&output).last();
                if let Some(commit) = commit.filter(|commit| !text.contains(commit.subject)) {
                    text.extend(["\n", commit.subject]);
                }
            }
            CallKind::Edit => {
                let took_effect = matches!(status, Status::Ok | Status::Unknown);
                if !took_effect || !self.edits.insert(hash(&text)) {
                    text.clear();
                }
            }
            CallKind::OwnSearch | CallKind::Other => {}
        }
        let kind = call.kind;
        let passage = Passage::new(Role::Tool, call.line, call.at, text);
        self.push(passage);
        if status != Status::Unknown {
            self.waiting.remove(place);
        }
        Some(kind)
    }

    /// Makes passages of the calls that have no result yet. An edit is not known to have happened.
    fn stop_waiting(&mut self) {
        for call in &mut self.waiting {
            if call.kind != CallKind::Edit && !call.text.is_empty() {
                let text = std::mem::take(&mut call.text);
                let passage = Passage::new(Role::Tool, call.line, call.at, text);
                self.ready.push(passage);
            }
        }
    }

    /// The passages that are ready, less those among the first `known` of the session.
    fn take_after(&mut self, known: u64) -> Vec<Passage> {
        let mut ready = std::mem::take(&mut self.ready);
        let old = known.saturating_sub(self.given).min(ready.len() as u64);
        self.given += ready.len() as u64;
        ready.split_off(old as usize)
    }

    /// A copy that may be stored.
    fn redacted(&self) -> Self {
        let mut copy = self.clone();
        for call in &mut copy.waiting {
            call.text = ctx_text::clean(&call.text).into_owned();
        }
        copy
    }
}

/// A fold that can be saved, and taken up once more is written.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    cursor: Cursor,
    fold: Fold,
    /// The damaged lines of the files that the session continues, which are sources of their own.
    damaged_before: usize,
}

impl Progress {
    pub(crate) fn cursor(&self) -> &Cursor {
        &self.cursor
    }
}

/// What is left when a session has been folded to its end.
pub(crate) struct Folded {
    /// How many passages the session gives for good, whatever is appended to it.
    pub settled: u64,
    /// The passages after those. A fold that goes on will give them again, perhaps in another order.
    pub unsettled: Vec<Passage>,
    pub rewinds: Rewinds,
    /// How many lines could not be read.
    pub damaged: usize,
    pub progress: Option<Progress>,
}

fn start(source: &Source, detail: Detail) -> ctx_transcript::Result<(Reader<'_>, Fold, usize)> {
    let mut reader = Reader::new(source)?;
    while !reader.is_in_own_file() {
        reader.advance(u64::MAX, &mut |_| {})?;
    }
    let folder = source.about.folder.clone().unwrap_or_default();
    let fold = Fold {
        detail,
        tracker: Tracker::new(&folder.to_string_lossy()),
        waiting: Vec::new(),
        edits: HashSet::new(),
        rewinds: Rewinds::default(),
        given: 0,
        ready: Vec::new(),
    };
    let damaged_before = reader.summary().coverage.damaged;
    Ok((reader, fold, damaged_before))
}

/// Hands `each` the settled passages of the session's own file, except for the first `known`.
/// `saved` only spares it reading those again.
pub(crate) fn fold(
    source: &Source,
    detail: Detail,
    known: u64,
    saved: Option<Progress>,
    each: &mut dyn FnMut(Vec<Passage>),
) -> ctx_transcript::Result<Folded> {
    let resumed = saved.and_then(|saved| {
        let reader = Reader::resume(source, saved.cursor)?;
        Some((reader, saved.fold, saved.damaged_before))
    });
    let (mut reader, mut fold, damaged_before) = match resumed {
        Some(resumed) => resumed,
        None => start(source, detail)?,
    };
    let mut has_more = true;
    while has_more {
        has_more = reader.advance(SLICE, &mut |step| fold.add(step))?;
        each(fold.take_after(known));
    }
    let cursor = reader.cursor().filter(|_| detail == Detail::Brief);
    let progress = cursor.map(|cursor| Progress {
        cursor,
        fold: fold.redacted(),
        damaged_before,
    });
    let (summary, _) = reader.finish(&mut |step| fold.add(step));
    fold.stop_waiting();
    Ok(Folded {
        settled: fold.given,
        unsettled: fold.ready,
        rewinds: fold.rewinds,
        damaged: summary.coverage.damaged.saturating_sub(damaged_before),
        progress,
    })
}
