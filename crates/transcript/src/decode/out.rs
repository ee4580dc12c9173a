//! Yields a decoder's steps, and keeps the state that all formats need.

use std::borrow::Cow;
use std::path::Path;

use ctx_step::{
    About, Action, Author, Call, Cite, Coverage, Ending, Extent, Gap, IMAGE_ONLY, Lazy, Sender,
    Status, Step, What,
};
use ctx_text::json::Json;
use ctx_text::{Clean, marker};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::asked::Asked;
use super::jobs::Jobs;
use super::tree::{Tree, Yield};
use super::{Key, Recent};
use crate::spec::Spec;
use crate::tools::{self, Tool};
use crate::voice::{self, Voice};

/// The kind of the last step that told part of the conversation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Last {
    #[default]
    Nothing,
    Request(Key),
    Reply {
        text: Key,
        closes: bool,
    },
    Compaction,
    Finish,
    Other,
}

/// A request that is not yielded yet, because the next record may say what it really is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Held {
    pub text: Clean,
    cite: Cite,
    at: Option<Timestamp>,
}

/// The part of a decoder's state that does not depend on the format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub about: About,
    /// `about` is known from the head of the session's own file.
    pub is_identified: bool,
    /// A script started the session, with nobody at the terminal.
    pub is_scripted: bool,
    /// See [`crate::reader::Summary::may_be_scripted`].
    pub may_be_scripted: bool,
    pub coverage: Coverage,
    /// The place and time of the record being decoded.
    pub cite: Cite,
    pub at: Option<Timestamp>,
    /// How many steps have told part of the conversation.
    pub told: usize,
    pub asked: Asked,
    /// The last record of a kept copy has been read.
    pub is_copy_whole: bool,
    newest: Option<Timestamp>,
    seen: Recent<Key, 8192>,
    tree: Tree,
    /// The id and parent of the record being decoded, and what it has yielded so far.
    #[serde(skip)]
    node: Option<(Key, Option<Key>, Yield)>,
    folder: Key,
    branch: Key,
    title: Key,
    last: Last,
    last_text: Key,
    held: Option<Held>,
    /// A request or a delegated task has been yielded.
    has_task: bool,
    tools: Recent<(Key, Tool), 256>,
    pub(super) jobs: Jobs,
}

pub(crate) struct Out<'a> {
    pub memory: &'a mut Memory,
    /// The file that is being read, where outputs may be saved beside it.
    pub transcript: Option<&'a Path>,
    spec: &'static Spec,
    sink: &'a mut dyn FnMut(Step),
}

impl<'a> Out<'a> {
    pub(crate) fn new(
        spec: &'static Spec,
        memory: &'a mut Memory,
        sink: &'a mut dyn FnMut(Step),
    ) -> Self {
        Self {
            memory,
            transcript: None,
            spec,
            sink,
        }
    }

    pub(crate) fn about(&self) -> &About {
        &self.memory.about
    }

    pub(crate) fn last(&self) -> Last {
        self.memory.last
    }

    /// Whether the last step brought a turn to its normal end.
    pub(crate) fn has_turn_ended(&self) -> bool {
        matches!(self.last(), Last::Finish | Last::Reply { closes: true, .. })
    }

    /// Whether the last message, whoever wrote it, had this text.
    pub(crate) fn has_just_said(&self, text: &str) -> bool {
        self.memory.last_text == Key::of(text.trim())
    }

    pub(crate) fn set_time(&mut self, time: &Json) {
        self.memory.at = time.time().or(self.memory.at);
    }

    /// Goes on to the next row of a database, or the next message of a document.
    pub(crate) fn next_row(&mut self, at: Option<Timestamp>) {
        self.memory.cite.line += 1;
        self.memory.coverage.records += 1;
        self.memory.at = at.or(self.memory.at);
    }

    /// Counts a record that cannot be read.
    pub(crate) fn damaged(&mut self) {
        self.memory.coverage.damaged += 1;
    }

    /// Notes a `version` of the format that is not among the `known`, nor a minor one of them.
    pub(crate) fn check_version(&mut self, version: &Json, known: &[&str]) {
        let Some(version) = version.string() else {
            return;
        };
        let is_it = |known: &&str| version == *known || version.starts_with(&format!("{known}."));
        if !known.iter().any(is_it) {
            self.memory.coverage.cut = Some(Gap::UnknownVersion {
                version: ctx_text::brief(&version, 20),
                agent: self.spec.agent.name.to_owned(),
            });
        }
    }

    /// The first folder is where the session started.
    pub(crate) fn set_folder(&mut self, folder: &str) {
        let key = Key::of(folder);
        if folder.is_empty() || std::mem::replace(&mut self.memory.folder, key) == key {
            return;
        }
        self.memory.about.folder.get_or_insert(folder.into());
        self.send(What::Moved(folder));
    }

    pub(crate) fn set_branch(&mut self, branch: &str) {
        let key = Key::of(branch);
        if branch.is_empty() || std::mem::replace(&mut self.memory.branch, key) == key {
            return;
        }
        self.memory.about.branch = Some(Clean::new(branch).into());
        self.send(What::Branch(branch));
    }

    /// Yields the session's name, unless it is empty or the last one again.
    pub(crate) fn set_title(&mut self, text: &str, is_users: bool) {
        let text = text.trim();
        let key = Key::of((text, is_users));
        if !text.is_empty() && std::mem::replace(&mut self.memory.title, key) != key {
            self.send(What::Title { text, is_users });
        }
    }

    fn send(&mut self, what: What) {
        let (cite, at) = (self.memory.cite, self.memory.at);
        self.memory.asked.pass(Step { cite, at, what }, self.sink);
    }

    /// Yields a step of the conversation, after any request that was held back.
    pub(crate) fn tell(&mut self, what: What) {
        self.release();
        if let Some((_, parent, yielded @ Yield::Nothing)) = &mut self.memory.node {
            let is_request = matches!(what, What::Request { .. });
            *yielded = if is_request {
                Yield::Request
            } else {
                Yield::Other
            };
            if let Some(parent) = *parent {
                self.follow_branch(parent, &what);
            }
        }

        self.memory.told += 1;
        self.memory.last = match what {
            What::Request { text, .. } => Last::Request(Key::of(text)),
            What::Reply { text, closes } => Last::Reply {
                text: Key::of(text),
                closes,
            },
            What::Compaction => Last::Compaction,
            What::TurnEnd(Ending::Finished) => Last::Finish,
            What::Result { .. }
            | What::Ended { .. }
            | What::Overwrites { .. }
            | What::Background { .. }
            | What::Todos(_) => self.memory.last,
            _ => Last::Other,
        };
        if let What::Request { text, .. } | What::Reply { text, .. } | What::Post { text, .. } =
            what
        {
            self.memory.last_text = Key::of(text);
        }
        self.send(what);
    }

    /// Yields what it means for earlier lines that `what` hangs from the record `parent`.
    fn follow_branch(&mut self, parent: Key, what: &What) {
        // A result may come late, from a call that a rewind cut off.
        let goes_on = matches!(
            what,
            What::Request { .. } | What::Reply { .. } | What::Call(_)
        );
        if goes_on && let Some(line) = self.memory.tree.rejoin(parent) {
            self.send(What::Rejoin { line });
        }
        if matches!(what, What::Request { .. })
            && let Some(line) = self.memory.tree.replaced_by_child_of(parent)
        {
            self.rewind(line);
        }
    }

    /// Whether the record `id` of a tree is among the latest of this transcript.
    pub(crate) fn has_node(&self, id: &str) -> bool {
        self.memory.tree.knows(Key::of(id))
    }

    /// Yields that what follows is the sequel to `session`.
    pub(crate) fn continues(&mut self, session: &str, afresh: bool) {
        self.release();
        self.send(What::Continues { session, afresh });
    }

    fn note_carried_work(&mut self, prompt: &str) {
        if let Some(session) = marker::carried_session(prompt) {
            self.continues(session, false);
        }
    }

    /// Yields a message in the user's seat under its real author. In a sub-agent's transcript it is
    /// the parent agent that speaks.
    pub(crate) fn user(&mut self, text: &str, sender: Option<&Sender>) {
        if self.about().parent.is_some() {
            return self.post(&Author::ParentAgent, text);
        }
        self.note_carried_work(text);
        let Some(text) = own_words(text) else {
            return;
        };
        // A chat platform has already said who wrote.
        let voice = if self.spec.serves_chats || sender.is_some() {
            Voice::Person(&text)
        } else {
            voice::of(&text, self.spec.marks)
        };
        match voice {
            Voice::Person(text) => {
                self.memory.has_task = true;
                self.tell(What::Request { text, sender });
            }
            Voice::Unknown { tag, words } if self.memory.has_task => self.post_from(tag, words),
            // Whoever opens a session sets its task.
            Voice::Task(words) | Voice::Unknown { words, .. } => {
                self.memory.has_task = true;
                self.post(&Author::Delegator, words);
            }
            Voice::Other { from, words } => self.post_from(from, words),
            Voice::Nobody => {}
        }
    }

    /// Whether `text` has one of the marks by which this host names a message's author.
    pub(crate) fn is_marked(&self, text: &str) -> bool {
        voice::marked(text.trim(), self.spec.marks).is_some()
    }

    pub(crate) fn post_from(&mut self, name: &str, text: &str) {
        self.post(&Author::Named(name.to_owned()), text);
    }

    /// Like [`Out::user`], for a message that may be only an image.
    pub(crate) fn user_or_image(&mut self, text: &str, has_image: bool) {
        let is_image_only = has_image && text.trim().is_empty();
        self.user(if is_image_only { IMAGE_ONLY } else { text }, None);
    }

    /// Yields the user's answer to a question, unless it is empty.
    pub(crate) fn answer(&mut self, question: &str, answer: &str) {
        let answer = answer.trim();
        if !answer.is_empty() {
            self.tell(What::Answer { question, answer });
        }
    }

    /// Yields the whole todo list, which is a list of items or a checklist.
    pub(crate) fn todos(&mut self, list: &Json) {
        if let Some(list) = crate::todos::list(list) {
            self.tell(What::Todos(&list));
        }
    }

    pub(crate) fn reply(&mut self, text: &str, closes: bool) {
        if let Some(text) = own_words(text) {
            self.tell(What::Reply {
                text: &text,
                closes,
            });
        }
    }

    pub(crate) fn post(&mut self, from: &Author, text: &str) {
        if let Some(text) = own_words(text) {
            self.tell(What::Post { text: &text, from });
        }
    }

    pub(crate) fn end_turn(&mut self, ending: Ending) {
        self.tell(What::TurnEnd(ending));
    }

    /// Yields the summary of a compaction, and the compaction too unless that was the last step.
    pub(crate) fn summary(&mut self, text: &str) {
        if self.last() != Last::Compaction {
            self.tell(What::Compaction);
        }
        // A compaction that we made holds only what the transcript does.
        self.tell(What::Summary(&marker::strip(text)));
    }

    /// The user's words `text`, as a decoder's state may hold them.
    pub(crate) fn cleaned(&self, text: &str) -> Clean {
        Clean::new(&self.memory.asked.open().hide_in(text))
    }

    /// A request with the place of the current record, to be yielded later.
    pub(crate) fn deferred(&self, text: &str) -> Option<Held> {
        Some(Held {
            text: self.cleaned(&own_words(text)?),
            cite: self.memory.cite,
            at: self.memory.at,
        })
    }

    /// Yields a deferred request under its own place and time.
    pub(crate) fn deliver(&mut self, request: &Held) {
        let memory = &mut *self.memory;
        let current = (memory.cite, memory.at, memory.node.take());
        (memory.cite, memory.at) = (request.cite, request.at);
        self.user(&request.text, None);
        (self.memory.cite, self.memory.at, self.memory.node) = current;
    }

    /// Holds a request back until the next step, or until [`Out::take_held`] claims it.
    pub(crate) fn hold(&mut self, text: &str) {
        self.release();
        self.note_carried_work(text);
        self.memory.held = self.deferred(text);
    }

    pub(crate) fn take_held(&mut self) -> Option<Held> {
        self.memory.held.take()
    }

    pub(crate) fn release(&mut self) {
        if let Some(request) = self.take_held() {
            self.deliver(&request);
        }
    }

    /// Yields a call of the tool that the agent names `name`. Its `input` may be an object that is
    /// encoded as a string.
    pub(crate) fn call(&mut self, id: &str, name: &str, input: &Json) {
        let encoded = input.str().filter(|text| text.starts_with('{'));
        let decoded = encoded.as_deref().and_then(|text| Json::parse(text, &[]));
        let input = decoded.unwrap_or_else(|| input.open());
        let tool = tools::named(self.spec.tools, name);
        self.memory.tools.add((Key::of(id), tool));
        let folder = input.any(tools::FOLDER_KEYS).str();
        self.tell(What::Call(Call {
            id,
            tool: name,
            action: &tools::action(tool, &input),
            folder: folder.as_deref(),
            input: Lazy(&|_| input.strings(6)),
            added: Lazy(&|_| crate::added::lines(&input)),
            diff: Lazy(&|_| crate::added::diff(&input)),
        }));
    }

    /// Yields a call whose meaning the decoder has worked out by itself.
    pub(crate) fn action(&mut self, id: &str, name: &str, action: &Action, folder: Option<&str>) {
        self.tell(What::Call(Call {
            folder,
            ..Call::new(id, name, action)
        }));
    }

    /// Yields a command that the user ran in the agent's prompt. Returns the id for its result.
    pub(crate) fn users_command(&mut self, line: &str) -> String {
        let id = format!("!{}", self.memory.cite.line);
        let action = Action::Shell(line.to_owned());
        self.action(&id, Call::USERS_SHELL, &action, None);
        id
    }

    /// The tool of the recent call `id`.
    pub(crate) fn tool_of(&self, id: &str) -> Option<Tool> {
        let id = Key::of(id);
        let call = self.memory.tools.find(|(key, _)| *key == id);
        call.map(|(_, tool)| *tool)
    }

    /// Yields how the call `id` ended. `output` is decoded only if somebody reads it.
    pub(crate) fn result(&mut self, id: &str, status: Status, output: impl Fn() -> String) {
        self.result_by_extent(id, status, |_| output());
    }

    /// Yields that the call `id` ended, where the format does not store how.
    pub(crate) fn ended(&mut self, id: &str, output: &str) {
        self.tell(What::Ended {
            call: id,
            output: Lazy(&|_| marker::strip(output).into_owned()),
        });
    }

    /// Yields the end of a call that reported no error. For a command that proves nothing, so there
    /// only the exit `code` counts.
    pub(crate) fn returned(&mut self, id: &str, code: Option<i64>, output: &str) {
        match (self.tool_of(id), code) {
            (Some(Tool::Shell) | None, Some(code)) => {
                self.result(id, tools::exit_status(code), || output.to_owned());
            }
            (Some(Tool::Shell) | None, None) => self.ended(id, output),
            _ => self.result(id, Status::Ok, || output.to_owned()),
        }
    }

    /// Like [`Out::result`], for an output whose end can be decoded by itself.
    pub(crate) fn result_in(&mut self, id: &str, status: Status, output: &Json) {
        self.result_by_extent(id, status, |extent| match extent {
            Extent::Whole => output.text(),
            Extent::End => output.end_of_text(),
        });
    }

    fn result_by_extent(&mut self, id: &str, status: Status, output: impl Fn(Extent) -> String) {
        let saved = self.spec.format.saved_outputs.as_ref().zip(self.transcript);
        let without_our_own = |extent| {
            let mut text = output(extent);
            if let Some((saved, transcript)) = saved
                && (saved.is_preview)(&text)
            {
                text = (saved.read)(transcript, &output(Extent::Whole)).unwrap_or(text);
            }
            match marker::strip(&text) {
                Cow::Owned(stripped) => stripped,
                Cow::Borrowed(_) => text,
            }
        };
        self.tell(What::Result {
            call: id,
            status,
            output: Lazy(&without_our_own),
        });
    }

    /// Whether the record `id` is new. Resumed, compacted and forked sessions write old records
    /// again, with their old times.
    pub(crate) fn is_new(&mut self, id: &str) -> bool {
        if id.is_empty() {
            return true;
        }
        let memory = &mut *self.memory;
        let key = Key::of((id, memory.at));
        if memory.at <= memory.newest {
            return memory.seen.insert(key);
        }
        memory.newest = memory.at;
        memory.seen.add(key);
        true
    }

    /// Decodes a record of a tree with `decode`, and yields a rewind first if the record is one.
    pub(crate) fn node(&mut self, id: &str, parent: Option<&str>, decode: impl FnOnce(&mut Self)) {
        if id.is_empty() {
            return decode(self);
        }
        self.memory.node = Some((Key::of(id), parent.map(Key::of), Yield::Nothing));
        decode(self);
        if let Some((id, parent, yielded)) = self.memory.node.take() {
            let line = self.memory.cite.line;
            self.memory.tree.add(id, parent, line, yielded);
        }
    }

    /// Abandons whatever follows the record `id` of a tree.
    pub(crate) fn rewind_to_node(&mut self, id: &str) {
        if let Some(line) = self.memory.tree.line_after(Key::of(id)) {
            self.rewind(line);
        }
    }

    /// Abandons everything from `line` up to the current record.
    pub(crate) fn rewind(&mut self, line: usize) {
        self.release();
        if line < self.memory.cite.line {
            self.memory.tree.abandon(line..self.memory.cite.line);
            self.send(What::Rewind { to: line });
        }
    }
}

/// `text` without our own readbacks, unless nothing else is in it.
fn own_words(text: &str) -> Option<Cow<'_, str>> {
    let words = match marker::strip(text) {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim()),
        Cow::Owned(text) => Cow::Owned(text.trim().to_owned()),
    };
    (!words.is_empty()).then_some(words)
}
