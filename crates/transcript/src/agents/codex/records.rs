//! The three generations of rollout records: bare items, an envelope with events, and an envelope with items.
//!
//! Most things are written twice, as what the model saw (`response_item`) and as what happened (`event_msg`).

use std::collections::HashMap;

use ctx_event::{Action, Ending, Kind, Status};
use ctx_text::json::Json;

use super::script;
use crate::agents::{Decoder, tagged};
use crate::builder::Builder;
use crate::tools;

#[derive(Default)]
pub(super) struct Records {
    /// Once an event has carried a request, the model's view of user messages is no longer needed.
    has_user_events: bool,
    /// Whether turns end with a record of their own.
    has_turns: bool,
    /// Whether a reply or call came in this turn. `/compact` and `!` lines get turns with neither.
    has_work: bool,
    has_header: bool,
    /// The last request taken from the model's view, which its event will repeat.
    unconfirmed: Option<usize>,
    /// The ids of calls that have no exit status yet.
    open: Vec<String>,
    /// The call behind each process that went on in the background, and behind each call that polls one.
    processes: HashMap<i64, String>,
    polls: HashMap<String, String>,
}

impl Decoder for Records {
    fn record(&mut self, record: &Json, out: &mut Builder) {
        out.set_time(&record.get("timestamp"));
        let payload = record.get("payload");
        match &*record.get("type").word() {
            "session_meta" => self.header(&payload, out),
            "" if record.get("id").exists() => self.header(record, out),
            "turn_context" => out.set_folder(&payload.get("cwd")),
            "compacted" => out.push(Kind::Compaction {
                summary: payload.get("message").text(),
            }),
            "event_msg" => self.event(&payload, out),
            "response_item" if record.get("metadata").get("compaction_output").is_true() => {}
            "response_item" => self.model_item(&payload, out),
            _ => self.model_item(record, out),
        }
    }
}

/// The request in a user message, without what an editor puts before it.
fn request(text: &str) -> &str {
    text.rsplit_once("## My request for Codex:")
        .map_or(text, |(_, request)| request)
}

fn is_injected(text: &str) -> bool {
    const STARTS: [&str; 4] = [
        "# AGENTS.md instructions",
        "Another language model started",
        "You were originally given instructions",
        "Warning: ",
    ];
    let text = text.trim();
    (text.starts_with('<') && text.ends_with('>'))
        || STARTS.iter().any(|start| text.starts_with(start))
}

impl Records {
    /// A fork repeats its parent's header after its own.
    fn header(&mut self, header: &Json, out: &mut Builder) {
        if !std::mem::replace(&mut self.has_header, true) {
            out.about.id = header
                .get("id")
                .string()
                .unwrap_or(std::mem::take(&mut out.about.id));
            out.about.branch = header.get("git").get("branch").string();
            let spawn = header.get("source").get("subagent");
            let is_subagent = spawn.exists() || header.get("thread_source").is("subagent");
            let parent = header
                .get("parent_thread_id")
                .string()
                .or_else(|| spawn.get("thread_spawn").get("parent_thread_id").string());
            out.about.parent = is_subagent.then(|| parent.unwrap_or_default());
            out.set_folder(&header.get("cwd"));
        }
    }

    fn event(&mut self, event: &Json, out: &mut Builder) {
        match &*event.get("type").word() {
            "user_message" if event.get("kind").str().is_none_or(|kind| kind == "plain") => {
                self.user(&event.get("message").text(), out)
            }
            "agent_message" => self.reply(&event.get("message").text(), event, out),
            "task_started" | "turn_started" => (self.has_turns, self.has_work) = (true, false),
            "task_complete" | "turn_complete" if event.get("error").exists() => out.push(
                Kind::TurnEnd(Ending::Failed(event.get("error").get("message").text())),
            ),
            "task_complete" | "turn_complete" if self.has_work => {
                out.push(Kind::TurnEnd(Ending::Finished))
            }
            "turn_aborted" => out.push(Kind::TurnEnd(Ending::Interrupted)),
            "error" => {
                self.has_work = false;
                out.push(Kind::TurnEnd(Ending::Failed(event.get("message").text())));
            }
            "thread_rolled_back" => {
                let turns = event
                    .get("num_turns")
                    .int()
                    .and_then(|turns| usize::try_from(turns).ok())
                    .unwrap_or(0);
                let requests = out
                    .events
                    .iter()
                    .enumerate()
                    .rev()
                    .filter(|(_, event)| event.request().is_some() && !event.rewound);
                requests
                    .take(turns)
                    .last()
                    .map(|(place, _)| place)
                    .into_iter()
                    .for_each(|place| out.rewind(place));
            }
            "item_completed" => self.item(&event.get("item"), out),
            _ => {}
        }
    }

    fn user(&mut self, text: &str, out: &mut Builder) {
        self.has_user_events = true;
        let text = request(text).trim();
        self.unconfirmed
            .take()
            .filter(|place| place + 1 == out.events.len())
            .into_iter()
            .for_each(|place| out.withdraw(place));
        if !is_injected(text) || !text.contains('_') {
            out.user(text, None);
        }
    }

    fn reply(&mut self, text: &str, message: &Json, out: &mut Builder) {
        self.has_work = true;
        if out.events.last().and_then(ctx_event::Event::reply) != Some(text.trim()) {
            let phase = message.get("phase");
            out.assistant(
                text,
                phase.is("final_answer") || (!self.has_turns && !phase.is("commentary")),
            );
        }
    }

    fn item(&mut self, item: &Json, out: &mut Builder) {
        let (action, status, output) = match &*item.get("type").word() {
            "UserMessage" => return self.user(&item.get("content").text(), out),
            "AgentMessage" => return self.reply(&item.get("content").text(), item, out),
            "CommandExecution" if !item.get("source").is("user_shell") => {
                let status = if item.get("status").is("declined") {
                    Some(Status::Rejected)
                } else {
                    item.get("exit_code").int().map(tools::exit_status)
                };
                (
                    tools::shell(tools::command(&item.get("command"))),
                    status.unwrap_or(Status::Unknown),
                    item.get("aggregated_output"),
                )
            }
            "FileChange" => {
                let paths = item
                    .get("changes")
                    .fields()
                    .into_iter()
                    .map(|(path, _)| path.into_owned())
                    .collect();
                (
                    Action::Edit(paths),
                    if item.get("status").is("completed") {
                        Status::Ok
                    } else {
                        Status::Failed
                    },
                    item.get("stderr"),
                )
            }
            _ => return,
        };
        let is_same = |own: &Action| {
            *own == action || matches!((own, &action), (Action::Edit(_), Action::Edit(_)))
        };
        let id = match self
            .open
            .iter()
            .rposition(|id| out.find_call(id).is_some_and(|call| is_same(&call.action)))
        {
            Some(place) => self.open.remove(place),
            None => item.get("id").word().into_owned(),
        };
        match out.find_call(&id) {
            Some(call) => call.action = action,
            None => out.action(
                &id,
                if matches!(action, Action::Edit(_)) {
                    "apply_patch"
                } else {
                    "exec_command"
                },
                action,
            ),
        }
        out.result(&id, status, || output.text());
    }

    fn model_item(&mut self, item: &Json, out: &mut Builder) {
        let (id, name) = (item.get("call_id").word(), item.get("name").word());
        match &*item.get("type").word() {
            "message" if item.get("role").is("assistant") => {
                return self.reply(&item.get("content").text(), item, out);
            }
            "message" if item.get("role").is("user") => return self.model_user(item, out),
            "function_call_output" | "custom_tool_call_output" => {
                return self.output(&id, &item.get("output"), out);
            }
            "custom_tool_call" if name == "exec" => {
                for (n, (tool, action)) in script::actions(&item.get("input").word())
                    .into_iter()
                    .enumerate()
                {
                    self.open.push(format!("{id}/{n}"));
                    out.action(&format!("{id}/{n}"), tool, action);
                }
                self.has_work = true;
                return;
            }
            "custom_tool_call" => out.call(&id, &name, &item.get("input")),
            "local_shell_call" => out.call(&id, "shell", &item.get("action")),
            "function_call" => {
                let text = item.get("arguments").word();
                let arguments = Json::parse(&text, &[]).unwrap_or_else(|| item.get("arguments"));
                if let Some(call) = arguments
                    .get("session_id")
                    .int()
                    .and_then(|process| self.processes.get(&process))
                {
                    self.polls.insert(id.into_owned(), call.clone());
                    return;
                }
                out.call(&id, &name, &arguments);
            }
            _ => return,
        }
        self.has_work = true;
        self.open.push(id.into_owned());
        // Calls that never get a result must not make every later look-up slower.
        self.open.drain(..self.open.len().saturating_sub(256));
    }

    fn model_user(&mut self, item: &Json, out: &mut Builder) {
        if self.has_user_events {
            return;
        }
        let parts = item.get("content").parts();
        if out.about.folder.is_none() {
            out.about.folder = parts
                .iter()
                .find_map(|part| tagged(tagged(part, "environment_context")?, "cwd"))
                .map(Into::into);
        }
        let kinds = item
            .get("internal_chat_message_metadata_passthrough")
            .get("content_item_kinds");
        if !kinds.exists() || kinds.parts().iter().any(|kind| kind == "user.text") {
            let typed: Vec<_> = parts
                .iter()
                .filter(|part| !is_injected(part))
                .map(|part| request(part))
                .collect();
            self.unconfirmed = out.user(&typed.join("\n"), None);
        }
    }

    fn output(&mut self, id: &str, output: &Json, out: &mut Builder) {
        let text = output
            .get("content")
            .string()
            .unwrap_or_else(|| output.text());
        let wrapped = Json::parse(&text, &[]).unwrap_or_default();
        let head = &text[..text.floor_char_boundary(300)];
        let head = head.split("\nOutput:").next().unwrap_or(head);
        let code = || {
            ["Process exited with code", "Exit code:", "exit code:"]
                .iter()
                .find_map(|label| tools::number_after(head, label))
        };
        let process = tools::number_after(head, "Process running with session ID");
        let status = match wrapped.get("metadata").get("exit_code").int().or_else(code) {
            Some(code) => tools::exit_status(code),
            None if head.contains("aborted") => Status::Interrupted,
            None if head.contains("rejected") => Status::Rejected,
            None if head.contains("failed") => Status::Failed,
            None if process.is_some() || head.starts_with("Script running") => Status::Unknown,
            None => Status::Ok,
        };
        let text = wrapped
            .get("output")
            .string()
            .unwrap_or_else(|| text.clone());
        let id = self.polls.remove(id).unwrap_or_else(|| id.to_owned());
        self.processes
            .extend(process.map(|process| (process, id.clone())));
        let in_script = format!("{id}/");
        for open in self
            .open
            .clone()
            .into_iter()
            .filter(|open| *open == id || open.starts_with(&in_script))
        {
            // A script that ends well says nothing of its commands; their own items do, perhaps later.
            let awaits_item = open != id
                && out
                    .find_call(&open)
                    .is_some_and(|call| call.command().is_some());
            let status = if awaits_item && status != Status::Interrupted {
                Status::Unknown
            } else {
                status
            };
            out.result(&open, status, || text.clone());
            if !matches!(status, Status::Unknown | Status::Interrupted) {
                self.open.retain(|other| *other != open);
            }
        }
    }
}
