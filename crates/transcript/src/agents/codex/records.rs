//! The three generations of rollout records: bare items, an envelope with events, and an envelope
//! with items.
//!
//! Most things are written twice, as what the model saw (`response_item`) and as what happened
//! (`event_msg`).

use ctx_step::{Ending, IMAGE_ONLY, What};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::calls::Calls;
use super::{prompts, subagents};
use crate::decode::{Decoder, Key, Last, Out, Recent};
use crate::tags;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Records {
    /// Once an event has carried a request, the model's view of requests is no longer needed.
    has_user_events: bool,
    /// Turns end with a record of their own.
    has_turns: bool,
    /// A reply or call came in this turn. `/compact` and `!` lines get turns with neither.
    has_work: bool,
    has_header: bool,
    /// Another thread started this one in the app, and it is a person's once they type in it.
    awaits_a_person: bool,
    /// The lines of the requests that stand, for a rollback by a number of turns.
    requests: Recent<usize, 512>,
    /// The plan that waits for the user's word.
    proposed: Option<Clean>,
    goal: Option<Key>,
    /// The agent is setting the goal through its own tool, so the words are not the user's.
    sets_own_goal: bool,
    calls: Calls,
}

impl Decoder for Records {
    fn record(&mut self, record: &Json, out: &mut Out) {
        out.set_time(&record.get("timestamp"));
        let payload = record.get("payload");
        match &*record.get("type").word() {
            "session_meta" => self.header(&payload, out),
            "" if record.get("id").exists() => self.header(record, out),
            "turn_context" => out.set_folder(&payload.get("cwd").word()),
            "compacted" => {
                out.tell(What::Compaction);
                out.tell(What::Summary(&payload.get("message").text()));
            }
            "event_msg" => self.event(&payload, out),
            "response_item" if record.get("metadata").get("compaction_output").is_true() => {}
            "response_item" => self.model_item(&payload, out),
            _ => self.model_item(record, out),
        }
    }

    fn add_side_files(&self, path: &std::path::Path, out: &mut Out) {
        if let Some(name) = super::thread_name(path, &out.about().id) {
            out.set_title(&name, false);
        }
    }
}

impl Records {
    /// A fork repeats its parent's header after its own.
    fn header(&mut self, header: &Json, out: &mut Out) {
        if std::mem::replace(&mut self.has_header, true) {
            return;
        }
        let about = &mut out.memory.about;
        // The header of an earlier file may be that of the thread that this one was forked from.
        if let Some(id) = header.get("id").string()
            && !out.memory.is_identified
        {
            about.id = id;
        }
        let spawn = header.get("source").get("subagent");
        let is_delegated = spawn.exists() || header.get("thread_source").is("subagent");
        if is_delegated {
            let spawner = || spawn.get("thread_spawn").get("parent_thread_id").string();
            let parent = header.get("parent_thread_id").string().or_else(spawner);
            about.parent = parent.or_else(|| spawn.exists().then(String::new));
        }
        self.awaits_a_person = is_delegated && about.parent.is_none();
        out.memory.is_scripted = self.awaits_a_person
            || header.get("source").is("exec")
            || header.get("thread_source").is("automation");
        out.set_folder(&header.get("cwd").word());
        out.set_branch(&header.get("git").get("branch").word());
    }

    fn event(&mut self, event: &Json, out: &mut Out) {
        match &*event.get("type").word() {
            "user_message" if event.get("kind").str().is_none_or(|kind| kind == "plain") => {
                let has_items = |key: &&str| !event.get(key).items().is_empty();
                let has_image = ["images", "local_images"].iter().any(has_items);
                self.user(&event.get("message").text(), has_image, out);
            }
            "agent_message" => self.reply(&event.get("message").text(), event, out),
            "task_started" | "turn_started" => (self.has_turns, self.has_work) = (true, false),
            "task_complete" | "turn_complete" if event.get("error").exists() => {
                out.end_turn(Ending::Failed(event.get("error").get("message").text()));
            }
            "task_complete" | "turn_complete" if self.has_work => out.end_turn(Ending::Finished),
            "turn_aborted" => out.end_turn(Ending::Interrupted),
            "error" => {
                self.has_work = false;
                out.end_turn(Ending::Failed(event.get("message").text()));
            }
            "thread_rolled_back" => self.roll_back(event.get("num_turns").int().unwrap_or(0), out),
            "thread_goal_updated" | "thread_goal_cleared" => self.goal(&event.get("goal"), out),
            "sub_agent_activity" => subagents::activity(event, out),
            "item_completed" => self.item(&event.get("item"), out),
            _ => {}
        }
    }

    fn roll_back(&mut self, turns: i64, out: &mut Out) {
        let undone = (0..turns).map_while(|_| self.requests.take(|_| true));
        if let Some(line) = undone.last() {
            self.proposed = None;
            out.rewind(line);
        }
    }

    fn goal(&mut self, goal: &Json, out: &mut Out) {
        let is_open = !goal.get("status").is("complete") && !goal.get("status").is("completed");
        let objective = goal.get("objective").str().filter(|_| is_open);
        let key = objective.as_deref().map(Key::of);
        if std::mem::replace(&mut self.goal, key) == key {
            return;
        }
        if let Some(objective) = &objective
            && !std::mem::take(&mut self.sets_own_goal)
        {
            self.request(&format!("/goal {objective}"), out);
        }
        out.tell(What::Goal(objective.as_deref()));
    }

    fn user(&mut self, text: &str, has_image: bool, out: &mut Out) {
        self.has_user_events = true;
        // The model's view of this same message came first.
        if out.take_held().is_some() {
            self.requests.take(|_| true);
        }

        let text = prompts::request(text);
        if out.is_marked(text) {
            self.requests.add(out.memory.cite.line);
            out.user(text, None);
        } else if prompts::is_notice(text) {
            for (question, answer) in &prompts::answers(text) {
                out.tell(What::Answer { question, answer });
            }
        } else if text.is_empty() && has_image {
            self.request(IMAGE_ONLY, out);
        } else if !text.is_empty() {
            self.request(text, out);
        }
    }

    fn request(&mut self, text: &str, out: &mut Out) {
        if std::mem::take(&mut self.awaits_a_person) {
            out.memory.is_scripted = false;
        }
        self.requests.add(out.memory.cite.line);
        out.user(text, None);
        if let Some(plan) = self.proposed.take_if(|_| prompts::approves_plan(text)) {
            out.tell(What::Plan {
                text: &plan,
                path: None,
            });
        }
    }

    fn reply(&mut self, text: &str, message: &Json, out: &mut Out) {
        self.has_work = true;
        let key = Key::of(text.trim());
        if matches!(out.last(), Last::Reply { text, .. } if text == key) {
            return;
        }
        if let Some(plan) = tags::content(text, "proposed_plan") {
            self.proposed = Some(Clean::new(plan));
        }
        let phase = message.get("phase");
        let closes = phase.is("final_answer") || (!self.has_turns && !phase.is("commentary"));
        out.reply(text, closes);
    }

    fn item(&mut self, item: &Json, out: &mut Out) {
        let content = item.get("content");
        match &*item.get("type").word() {
            "UserMessage" => {
                let is_image =
                    |part: &Json| part.get("type").word().to_lowercase().contains("image");
                self.user(&content.text(), content.items().iter().any(is_image), out);
            }
            "AgentMessage" => self.reply(&content.text(), item, out),
            "SubAgentActivity" => subagents::activity(item, out),
            "Plan" => self.proposed = Some(Clean::new(&item.get("text").word())),
            _ => self.calls.completed_item(item, out),
        }
    }

    fn model_item(&mut self, item: &Json, out: &mut Out) {
        // The app hands in another thread's task as the output of a call that was never made.
        let is_handed_in =
            item.get("type").is("function_call_output") && item.get("call_id").word().is_empty();
        if is_handed_in && out.is_marked(&item.get("output").text()) {
            out.user(&item.get("output").text(), None);
        } else if item.get("type").is("agent_message") {
            subagents::message(item, out);
        } else if !item.get("type").is("message") {
            self.sets_own_goal |= item.get("name").is("create_goal");
            self.has_work |= self.calls.model_item(item, out);
        } else if item.get("role").is("assistant") {
            self.reply(&item.get("content").text(), item, out);
        } else if item.get("role").is("user") {
            self.model_user(item, out);
        }
    }

    fn model_user(&mut self, item: &Json, out: &mut Out) {
        let parts = item.get("content").parts();
        for part in &parts {
            if let Some(notice) = tags::content(part, "subagent_notification") {
                subagents::notice(notice, out);
            } else if part.starts_with("<user_shell_command>") {
                self.calls.users_command(part, out);
            } else if tags::after_leading(part, "skill").is_some()
                && let Some(name) = tags::content(part, "name")
                && let Some(text) = tags::content(part, "skill")
            {
                out.tell(What::Skill { name, text });
            }
        }
        if self.has_user_events {
            return;
        }

        if out.about().folder.is_none() {
            let folder = |part| tags::content(tags::content(part, "environment_context")?, "cwd");
            let named = parts.iter().find_map(|part| folder(part));
            out.set_folder(named.unwrap_or_default());
        }
        let metadata = item.get("internal_chat_message_metadata_passthrough");
        let kinds = metadata.get("content_item_kinds");
        if kinds.exists() && !kinds.parts().iter().any(|kind| kind == "user.text") {
            return;
        }
        let typed = parts
            .iter()
            .filter(|part| !prompts::is_injected(part) || out.is_marked(part));
        let typed: Vec<_> = typed.map(|part| prompts::request(part)).collect();
        if !typed.is_empty() {
            self.requests.add(out.memory.cite.line);
            out.hold(&typed.join("\n"));
        }
    }
}
