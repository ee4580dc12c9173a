//! The records that OpenClaw, Clawdbot and pi write.

use ctx_step::{Author, Ending, IMAGE_ONLY, Sender, Status, What};
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::envelope;
use crate::decode::{self, Decoder, Out};
use crate::spec::Format;
use crate::{tags, tools};

/// Replies that mean "say nothing".
pub(super) const SILENCE: [&str; 4] = ["NO_REPLY", "ANNOUNCE_SKIP", "REPLY_SKIP", "HEARTBEAT_OK"];

pub(in crate::agents) const FORMAT: Format = Format {
    recognises: |record| {
        let kind = record.get("type");
        kind.is("session") || (kind.is("message") && record.get("message").exists())
    },
    decoder: decode::resume::<Records>,
    eager: &[&["message"], &["content"], &["*"]],
    ..Format::PLAIN
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Records {
    turn: Turn,
    /// The line of the first message, to which a rewind with no target goes back.
    first_line: Option<usize>,
}

/// Who started the turn under way.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Turn {
    #[default]
    Persons,
    /// A scheduled job or another session, whose news the agent may pass on as its answer.
    Machines,
    /// A heartbeat, a memory flush or a runtime event, which says nothing of a person's request.
    Chore,
}

impl Decoder for Records {
    fn record(&mut self, record: &Json, out: &mut Out) {
        out.set_time(&record.get("timestamp"));
        let (id, parent) = (record.get("id").word(), record.get("parentId").str());
        if !out.is_new(&id) {
            return;
        }
        let message = record.get("message");
        let (kind, role) = (record.get("type").word(), message.get("role").word());
        if kind == "message" {
            self.first_line.get_or_insert(out.memory.cite.line);
        }
        out.node(&id, parent.as_deref(), |out| match (&*kind, &*role) {
            ("session", _) => {
                if !id.is_empty() {
                    out.memory.about.id = id.to_string();
                }
                out.set_folder(&record.get("cwd").word());
            }
            ("compaction", _) => {
                out.tell(What::Compaction);
                out.summary(&record.get("summary").text());
            }
            // The user left a branch through `/tree`, and had it summed up.
            ("branch_summary", _) => out.rewind_to_node(parent.as_deref().unwrap_or_default()),
            ("session_info", _) => out.set_title(&record.get("name").word(), true),
            ("reset", _) => out.tell(What::Reset),
            ("leaf", _) => match (record.get("targetId"), self.first_line) {
                (Json::Raw("null"), Some(line)) => out.rewind(line),
                (target, _) => out.rewind_to_node(&target.word()),
            },
            ("message", "user") => self.turn = user(&message, out),
            ("message", "bashExecution") => users_command(&message, out),
            ("message", _) if self.turn == Turn::Chore => self.turn = chore(&message, out),
            ("message", "assistant") => assistant(&message, self.turn, out),
            ("message", "toolResult") => result(&message, out),
            _ => {}
        });
    }
}

/// `/skill:name words` is recorded with the skill's whole text in place of the command.
fn without_skill_body(text: &str) -> Option<String> {
    let words = tags::after_leading(text, "skill")?;
    Some(format!("/skill:{} {words}", tags::attribute(text, "name")?))
}

/// A command that the user ran with `!`. With `!!` they kept it from the agent.
fn users_command(message: &Json, out: &mut Out) {
    if message.get("excludeFromContext").is_true() {
        return;
    }
    let id = out.users_command(&message.get("command").word());
    let code = message.get("exitCode").int();
    let status = code.map_or(Status::Interrupted, crate::tools::exit_status);
    out.result_in(&id, status, &message.get("output"));
}

fn user(message: &Json, out: &mut Out) -> Turn {
    let content = message.get("content");
    let opened = envelope::open(&content.text());
    if out.about().chat.is_none() {
        out.memory.about.chat = opened.chat();
    }
    for (from, text) in &opened.context {
        out.post(from, text);
    }
    let provenance = message.get("provenance").get("kind");
    if opened.is_chore || provenance.is("internal_system") {
        return Turn::Chore;
    }
    if opened.machine.is_some() || (provenance.exists() && !provenance.is("external_user")) {
        out.post(
            &opened.machine.unwrap_or(Author::AnotherSession),
            &opened.text,
        );
        return Turn::Machines;
    }

    let meta = message.get("__openclaw").open();
    let sender = meta.get("senderId").string().map(|id| Sender {
        name: meta.get("senderName").string().unwrap_or(id.clone()),
        id,
    });
    let mut text = without_skill_body(&opened.text).unwrap_or_else(|| opened.text.clone());
    if text.is_empty()
        && content
            .items()
            .iter()
            .any(|part| part.get("type").is("image"))
    {
        IMAGE_ONLY.clone_into(&mut text);
    }
    out.user(&text, sender.or(opened.sender).as_ref());
    if tags::after_leading(&opened.text, "skill").is_some()
        && let Some(name) = tags::attribute(&opened.text, "name")
        && let Some(text) = tags::content(&opened.text, "skill")
    {
        out.tell(What::Skill { name, text });
    }
    Turn::Persons
}

fn words_of(message: &Json) -> String {
    let text = message.get("content").text();
    text.trim()
        .trim_start_matches("[[reply_to_current]]")
        .trim()
        .to_owned()
}

/// Only what a chore ends by saying reaches the chat. Returns whose turn it is after `message`.
fn chore(message: &Json, out: &mut Out) -> Turn {
    if !message.get("role").is("assistant") || message.get("stopReason").is("toolUse") {
        return Turn::Chore;
    }
    let text = words_of(message);
    if !SILENCE.iter().any(|token| text.contains(token)) {
        out.post(&Author::Named("the agent, unasked".to_owned()), &text);
    }
    Turn::Machines
}

fn assistant(message: &Json, turn: Turn, out: &mut Out) {
    let (content, stop) = (message.get("content"), message.get("stopReason").word());
    let text = &*words_of(message);
    if message.get("model").is("delivery-mirror") {
        return mirror(message, text, out);
    }

    if !SILENCE.contains(&text) {
        out.reply(text, matches!(&*stop, "stop" | ""));
    } else if turn == Turn::Persons {
        out.end_turn(Ending::Finished);
    }
    for part in content.items() {
        if part.get("type").is("toolCall") {
            call(&part, out);
        }
    }
    match &*stop {
        "aborted" => out.end_turn(Ending::Interrupted),
        "error" => out.end_turn(Ending::Failed(message.get("errorMessage").text())),
        _ => {}
    }
}

/// A mirror records what was posted to the channel, which is often just the reply before it.
fn mirror(message: &Json, text: &str, out: &mut Out) {
    if out.has_just_said(text) {
        return;
    }
    let is_scheduled = message.get("idempotencyKey").word().contains("cron");
    let from = if is_scheduled {
        Author::Named("cron job".to_owned())
    } else {
        Author::AnotherSession
    };
    out.post(&from, text);
}

/// `tool_call` is a tool that calls the one that its arguments name.
fn call(call: &Json, out: &mut Out) {
    let (mut name, mut arguments) = (call.get("name"), call.get("arguments"));
    if name.is("tool_call") {
        (name, arguments) = (arguments.get("id"), arguments.get("args"));
    }
    out.call(&call.get("id").word(), &name.word(), &arguments);
}

fn result(message: &Json, out: &mut Out) {
    let (content, details) = (message.get("content"), message.get("details").open());
    // A wrapped tool's own result lies one level down.
    let inner = details.get("result").get("details").open();
    let details = if inner.exists() { inner } else { details };

    let status = match (
        &*details.get("status").word(),
        details.get("exitCode").int(),
    ) {
        _ if message.get("isError").is_true() => error_status(&content.text()),
        (_, Some(code)) => tools::exit_status(code),
        ("error" | "failed" | "timeout" | "forbidden", _) => Status::Failed,
        ("running" | "accepted", _) => Status::Unknown,
        _ => Status::Ok,
    };
    out.result(&message.get("toolCallId").word(), status, || content.text());
}

fn error_status(text: &str) -> Status {
    if text.trim_end().ends_with("aborted") {
        Status::Interrupted
    } else if text.starts_with("Skipped due to") {
        Status::Rejected
    } else {
        Status::Failed
    }
}
