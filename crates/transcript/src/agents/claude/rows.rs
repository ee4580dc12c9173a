//! Decodes the rows of a Claude Code transcript.

use ctx_step::{Author, Ending, IMAGE_ONLY, Status, What};
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::driver::Driver;
use super::jobs::{self, SilentEnds};
use super::prompts::{self, Origin, Prompt};
use super::results;
use super::standing::Standing;
use crate::decode::{Decoder, Held, Key, Last, Out, Recent, announces_a_call};
use crate::voice;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Rows {
    /// What waits to be handed to the model, oldest first. An entry that is no request is `None`.
    queue: Recent<Option<Held>, 32>,
    /// Requests that left the queue in mid turn, which newer releases then record again.
    handed_over: Recent<Key, 8>,
    /// A reply has been marked as ending its turn, so one with no such mark does not.
    has_stop_reasons: bool,
    /// A row has named its parent, so one that names none starts the conversation anew.
    is_tree: bool,
    has_root: bool,
    has_compacted: bool,
    /// The session that the latest row belongs to.
    session: Option<Key>,
    /// The id of the user's own command, until its output comes.
    users_command: Option<String>,
    driver: Driver,
    standing: Standing,
    silent_ends: SilentEnds,
}

impl Decoder for Rows {
    fn record(&mut self, row: &Json, out: &mut Out) {
        let kind = row.get("type").word();
        match &*kind {
            "user" | "assistant" | "attachment" | "system" | "progress" | "queue-operation" => {}
            "relocated" => return out.set_folder(&row.get("relocatedCwd").word()),
            "custom-title" if is_of_session(row, out) => {
                return out.set_title(&row.get("customTitle").word(), true);
            }
            "ai-title" if is_of_session(row, out) => {
                return out.set_title(&row.get("aiTitle").word(), false);
            }
            // Older releases also file the titles of other sessions here.
            "summary" if out.has_node(&row.get("leafUuid").word()) => {
                return out.set_title(&row.get("summary").word(), false);
            }
            "last-prompt" if row.get("rewound").is_true() => {
                return out.rewind_to_node(&row.get("leafUuid").word());
            }
            _ => return,
        }
        out.set_time(&row.get("timestamp"));
        if out.about().folder.is_none() {
            identify(row, out);
        }
        let id = row.get("uuid").word();
        let is_anothers = row.get("isSidechain").is_true() && out.about().parent.is_none();
        // A message that outlasts a compaction is written again after it.
        let is_copy = row.get("copyOf").exists();
        if is_anothers || is_copy || !out.is_new(&id) {
            return;
        }

        self.follow_session(row, out);
        self.silent_ends.row(&kind, row, out);
        let parent = self.parent(row, &kind);
        out.node(&id, parent.as_deref(), |out| {
            out.set_folder(&row.get("cwd").word());
            match &*kind {
                "user" => self.user(row, out),
                "assistant" => self.assistant(row, out),
                "attachment" => self.attachment(&row.get("attachment").open(), out),
                "queue-operation" => self.queue(row, out),
                "system" => self.system(row, out),
                "progress" => progress(row, out),
                _ => {}
            }
        });
    }

    fn finish(&mut self, out: &mut Out) {
        self.empty_queue(out);
    }
}

/// A Stop hook that is under way shows that the reply before it ended its turn.
fn progress(row: &Json, out: &mut Out) {
    let is_in_doubt = matches!(out.last(), Last::Reply { closes: false, .. });
    if is_in_doubt && row.get("data").get("hookEvent").is("Stop") {
        out.end_turn(Ending::Finished);
    }
}

/// A file may hold rows of a session that was resumed in it. Only a file that is named by an id
/// can tell.
fn is_of_session(row: &Json, out: &Out) -> bool {
    let session = row.get("sessionId").word();
    let own = &out.about().id;
    session.len() != own.len() || *session == **own
}

fn identify(row: &Json, out: &mut Out) {
    let is_subagent = row.get("isSidechain").is_true() && row.get("agentId").exists();
    let about = &mut out.memory.about;
    match row.get("sessionId").string() {
        Some(parent) if is_subagent => about.parent = Some(parent),
        // A resumed session may start with rows of the old one, so a file named by an id keeps it.
        Some(id) if about.id.len() != id.len() => about.id = id,
        _ => {}
    }
    if is_subagent {
        out.set_folder(&row.get("cwd").word());
    }
}

impl Rows {
    /// After `/resume`, the rows of the resumed session may be added to the file of the one that was
    /// left. They hang from a row of their own file.
    fn follow_session(&mut self, row: &Json, out: &mut Out) {
        let Some(parent) = row.get("parentUuid").str() else {
            return;
        };
        let session = row.get("sessionId").word();
        let before = self.session.replace(Key::of(&session));
        let has_changed = before.is_some_and(|before| before != Key::of(&session));
        let is_foreign = !session.is_empty() && *session != out.about().id;
        if has_changed && is_foreign && !out.has_node(&parent) {
            out.continues(&session, true);
        }
    }

    /// The row's parent. The root of the tree is the empty id, so that a rewind to the very first
    /// prompt is found like any other.
    fn parent<'a>(&mut self, row: &Json<'a>, kind: &str) -> Option<std::borrow::Cow<'a, str>> {
        let parent = row.get("parentUuid");
        if let Some(id) = parent.str() {
            self.is_tree = true;
            return Some(id);
        }
        let is_root = matches!(parent, Json::Raw("null")) && kind == "user";
        let is_prompt = is_root && !row.get("isMeta").is_true();
        let is_first = is_prompt && !std::mem::replace(&mut self.has_root, true);
        let may_restart = self.is_tree && !self.has_compacted;
        (is_prompt && (is_first || may_restart)).then_some("".into())
    }

    fn user(&mut self, row: &Json, out: &mut Out) {
        out.set_branch(&row.get("gitBranch").word());
        let content = row.get("message").get("content");
        // A plugin's module wrote it, as when the module has made the compaction.
        if row.get("rowSource").is("hook") {
            if out.last() == Last::Compaction {
                out.summary(&content.text());
            }
            return;
        }
        let blocks = content.items();
        let mut has_results = false;
        for block in &blocks {
            if block.get("type").is("tool_result") {
                has_results = true;
                results::result(row, block, out);
            }
        }
        if has_results && blocks.len() == 1 {
            return;
        }

        let origin = origin_of(row);
        let is_meta = row.get("isMeta").is_true() && origin != Origin::Channel;
        let mut typed = Vec::new();
        let mut is_request = !is_meta && !has_results && origin != Origin::Machine;
        for text in content.parts() {
            if self.unattended_prompt(&text, row, out) {
                is_request = false;
                continue;
            }
            let prompt = if row.get("isCompactSummary").is_true() {
                Prompt::Summary
            } else {
                prompts::classify(&text, origin)
            };
            if is_meta || origin == Origin::Machine {
                Driver::notice(&text, out);
            }
            match prompt {
                Prompt::Typed(words) if !is_meta => typed.push(words),
                Prompt::Typed(text) => {
                    if let Some(name) = prompts::skill_name(&text) {
                        out.tell(What::Skill { name, text: &text });
                    }
                }
                Prompt::ApprovedPlan(_) if is_meta => {}
                other => {
                    is_request = false;
                    self.other_prompt(other, &text, out);
                }
            }
        }

        let mut text = typed.join("\n");
        let has_image = || blocks.iter().any(|block| block.get("type").is("image"));
        if text.trim().is_empty() && is_request && has_image() {
            IMAGE_ONLY.clone_into(&mut text);
        }
        if !text.trim().is_empty() {
            self.users_command = None;
            self.driver.prompt(row, &text, origin, out);
            self.unqueue(&text, out);
            self.empty_queue(out);
            out.user(&text, None);
        }
    }

    /// Yields `text` if a timer or the host has put it through the queue, which does not say who
    /// wrote an entry. Returns whether one did.
    fn unattended_prompt(&mut self, text: &str, row: &Json, out: &mut Out) -> bool {
        let origin = match origin_of(row) {
            Origin::Channel => return false,
            _ if row.get("isMeta").is_true() => Origin::Machine,
            origin => origin,
        };
        let Prompt::Typed(words) = prompts::classify(text, Origin::Unstated) else {
            return false;
        };
        let is_queued = |entry: &Option<Held>| {
            entry
                .as_ref()
                .is_some_and(|it| it.text == out.cleaned(words.trim()))
        };
        let from = if self.standing.is_timers(&words, origin) {
            voice::TIMER
        } else if origin == Origin::Machine && self.queue.take(is_queued).is_some() {
            voice::HOST
        } else {
            return false;
        };
        out.post_from(from, &words);
        true
    }

    fn other_prompt(&mut self, prompt: Prompt, raw: &str, out: &mut Out) {
        if matches!(prompt, Prompt::ApprovedPlan(_) | Prompt::Summary)
            && let Some(session) = prompts::named_session(raw)
            && session != out.about().id
        {
            out.continues(session, false);
        }
        match prompt {
            Prompt::FromChannel(text, sender) => {
                self.unqueue(&text, out);
                out.user(&text, sender.as_ref());
            }
            Prompt::ApprovedPlan(plan) => {
                out.user(&prompts::plan_request(&plan), None);
                out.tell(What::Plan {
                    text: &plan,
                    path: None,
                });
            }
            Prompt::FromAgent { name, text } => {
                if !jobs::team_messages(raw, out) {
                    out.post(&Author::Named(name), &text);
                }
            }
            Prompt::Command(line) => self.users_command = Some(out.users_command(&line)),
            Prompt::Printed(output) => {
                if let Some(id) = self.users_command.take() {
                    out.ended(&id, &output);
                }
            }
            Prompt::JobNotice => jobs::notices(raw, out),
            Prompt::Summary => {
                self.has_compacted = true;
                out.summary(raw);
            }
            Prompt::Interruption => match self.users_command.take() {
                Some(id) => out.result(&id, Status::Interrupted, String::new),
                None => out.end_turn(Ending::Interrupted),
            },
            Prompt::Clear => {
                self.has_compacted = true;
                out.tell(What::Reset);
            }
            Prompt::Typed(_) | Prompt::Nothing => {}
        }
    }

    fn attachment(&mut self, attachment: &Json, out: &mut Out) {
        let (mode, text) = (attachment.get("commandMode"), attachment.get("prompt"));
        if mode.is("task-notification") {
            return jobs::notices(&text.text(), out);
        }
        if attachment.get("type").is("goal_status") {
            return self.standing.goal_status(attachment, out);
        }
        if !attachment.get("type").is("queued_command") || (mode.exists() && !mode.is("prompt")) {
            return;
        }
        let text = text.text();
        if self.unattended_prompt(&text, attachment, out) {
            return;
        }
        match prompts::classify(&text, origin_of(attachment)) {
            Prompt::Typed(_) if attachment.get("isMeta").is_true() => {}
            Prompt::Typed(words) => {
                let key = Key::of(out.cleaned(words.trim()));
                if self.handed_over.take(|known| *known == key).is_none() {
                    self.unqueue(&words, out);
                    out.user(&words, None);
                }
            }
            other => self.other_prompt(other, &text, out),
        }
    }

    /// Older releases record text that is typed in mid turn only here.
    fn queue(&mut self, row: &Json, out: &mut Out) {
        let text = row.get("content").text();
        match &*row.get("operation").word() {
            "enqueue" => match prompts::classify(&text, Origin::Unstated) {
                Prompt::Typed(words) if self.standing.is_timers(&words, Origin::Machine) => {
                    self.queue.add(None);
                }
                Prompt::Typed(words) if !words.starts_with(['/', '!', '<', '{']) => {
                    self.queue.add(out.deferred(&words));
                }
                prompt => {
                    if prompt == Prompt::JobNotice {
                        jobs::notices(&text, out);
                    }
                    self.queue.add(None);
                }
            },
            // The model got it in mid turn.
            "remove" => {
                if let Some(Some(request)) = self.queue.take_oldest() {
                    self.handed_over.add(Key::of(&request.text));
                    out.deliver(&request);
                }
            }
            // A row of its own follows, which takes a request off the queue.
            "dequeue" => self.queue.retain(Option::is_some),
            // The user took it back to edit it.
            "popAll" | "popOne" => self.unqueue(&text, out),
            _ => {}
        }
    }

    /// Forgets the queued requests that `text` repeats. Several may be joined in one prompt.
    fn unqueue(&mut self, text: &str, out: &Out) {
        if self.queue.newest_first().next().is_none() {
            return;
        }
        let text = out.cleaned(text);
        let is_repeated = |request: &Held| {
            let first = request.text.lines().next().map(str::trim);
            text.lines().any(|line| Some(line.trim()) == first)
        };
        self.queue
            .retain(|entry| !entry.as_ref().is_some_and(is_repeated));
    }

    fn empty_queue(&mut self, out: &mut Out) {
        while let Some(entry) = self.queue.take_oldest() {
            if let Some(request) = entry {
                out.deliver(&request);
            }
        }
    }

    fn system(&mut self, row: &Json, out: &mut Out) {
        match &*row.get("subtype").word() {
            "compact_boundary" => {
                self.has_compacted = true;
                out.tell(What::Compaction);
            }
            "turn_duration" if matches!(out.last(), Last::Reply { closes: false, .. }) => {
                out.end_turn(Ending::Finished);
            }
            // Stop hooks run only when the model has ended its turn, with or without closing words.
            "stop_hook_summary" if !matches!(out.last(), Last::Reply { closes: true, .. }) => {
                out.end_turn(Ending::Finished);
            }
            _ => {}
        }
    }

    fn assistant(&mut self, row: &Json, out: &mut Out) {
        let message = row.get("message");
        let content = message.get("content");
        if row.get("isApiErrorMessage").is_true() {
            return out.end_turn(Ending::Failed(content.text()));
        }
        if message.get("model").is("<synthetic>") {
            return;
        }

        let text = content.text();
        let closes = match message.get("stop_reason").str().as_deref() {
            Some("tool_use" | "max_tokens" | "pause_turn") => false,
            Some(reason) => {
                self.has_stop_reasons |= reason == "end_turn";
                true
            }
            // Older releases write no stop reason.
            None => !self.has_stop_reasons && !announces_a_call(&text),
        };
        out.reply(&text, closes);

        for block in content.items() {
            if block.get("type").is("tool_use") {
                let (id, name) = (block.get("id").word(), block.get("name").word());
                self.standing.note_call(&name, &block.get("input"));
                out.call(&id, &name, &block.get("input"));
                self.silent_ends.call(&id, &block.get("input"), out);
            }
        }
    }
}

fn origin_of(row: &Json) -> Origin {
    Origin::of(row.get("origin").get("kind").str().as_deref())
}
