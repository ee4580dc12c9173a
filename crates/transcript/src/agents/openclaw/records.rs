//! The records that OpenClaw, Clawdbot and pi write.

use ctx_event::{Address, Chat, ChatKind, Ending, Kind, Sender, Status};
use ctx_text::json::Json;

use super::envelope;
use crate::agents::Decoder;
use crate::builder::Builder;
use crate::tools;

/// Replies that mean "say nothing".
pub(super) const SILENCE: [&str; 4] = ["NO_REPLY", "ANNOUNCE_SKIP", "REPLY_SKIP", "HEARTBEAT_OK"];

pub(super) struct Records;

impl Decoder for Records {
    fn record(&mut self, record: &Json, out: &mut Builder) {
        out.set_time(&record.get("timestamp"));
        let (id, first) = (record.get("id").word(), out.events.len());
        if !out.is_new(&id) {
            return;
        }
        let message = record.get("message");
        match (&*record.get("type").word(), &*message.get("role").word()) {
            ("session", _) => {
                if !id.is_empty() {
                    out.about.id = id.to_string();
                }
                out.set_folder(&record.get("cwd"));
            }
            ("compaction", _) => out.push(Kind::Compaction {
                summary: record.get("summary").text(),
            }),
            ("reset", _) => out.push(Kind::Reset),
            ("message", "user") => user(&message, out),
            ("message", "assistant") => assistant(&message, out),
            ("message", "toolResult") => result(&message, out),
            _ => {}
        }
        out.link(&id, &record.get("parentId").word(), first);
    }
}

fn user(message: &Json, out: &mut Builder) {
    let (text, provenance) = (
        message.get("content").text(),
        message.get("provenance").open(),
    );
    let opened = envelope::open(&text);
    if out.about.chat.is_none() {
        out.about.chat = opened.chat();
    }
    opened
        .context
        .iter()
        .for_each(|(from, text)| out.post(from, text));
    if let Some(from) = opened.machine.as_deref() {
        return out.post(from, &opened.text);
    }
    if provenance
        .get("kind")
        .str()
        .is_some_and(|kind| kind != "external_user")
    {
        return out.post("another session", &opened.text);
    }
    let meta = message.get("__openclaw").open();
    let sender = meta.get("senderId").string().map(|id| Sender {
        name: meta
            .get("senderName")
            .string()
            .unwrap_or_else(|| id.clone()),
        id,
    });
    out.user(&opened.text, sender.or(opened.sender));
}

impl envelope::Envelope {
    /// The chat that the envelope names. Most do not name their platform, which the shape of the id then tells.
    pub fn chat(&self) -> Option<Chat> {
        let target = self.target.as_deref()?;
        let id = target.rsplit(':').next().unwrap_or(target);
        let platform = match target.split_once(':').map(|(prefix, _)| prefix) {
            _ if self.platform.is_some() => self.platform.as_deref()?,
            Some("channel" | "user") if id.bytes().all(|byte| byte.is_ascii_digit()) => "discord",
            Some("channel" | "user") => "slack",
            Some("group") | None => "signal",
            Some(platform) => platform,
        };
        let mut address = Address::new(platform, target);
        address.thread = address.thread.or(self.thread.clone());
        let kind = if self.is_group {
            ChatKind::Group
        } else {
            ChatKind::AllDirect
        };
        Some(Chat {
            kind,
            address: self.is_group.then_some(address),
            name: self.name.clone(),
            key: None,
        })
    }
}

fn assistant(message: &Json, out: &mut Builder) {
    let (content, stop) = (message.get("content"), message.get("stopReason").word());
    let text = content.text();
    let text = text
        .trim()
        .trim_start_matches("[[reply_to_current]]")
        .trim();
    if message.get("model").is("delivery-mirror") {
        // A mirror records what was posted to the channel, which is often just the reply before it.
        if out.events.iter().rev().find_map(ctx_event::Event::text) != Some(text) {
            out.post(
                if message.get("idempotencyKey").word().contains("cron") {
                    "cron job"
                } else {
                    "another session"
                },
                text,
            );
        }
        return;
    }
    if SILENCE.contains(&text) {
        out.push(Kind::TurnEnd(Ending::Finished));
    } else {
        out.assistant(text, matches!(&*stop, "stop" | ""));
    }
    for call in content
        .items()
        .iter()
        .filter(|part| part.get("type").is("toolCall"))
    {
        let (name, arguments) = (call.get("name"), call.get("arguments"));
        let (name, arguments) = if name.is("tool_call") {
            (arguments.get("id"), arguments.get("args"))
        } else {
            (name, arguments)
        };
        out.call(&call.get("id").word(), &name.word(), &arguments);
    }
    match &*stop {
        "aborted" => out.push(Kind::TurnEnd(Ending::Interrupted)),
        "error" => out.push(Kind::TurnEnd(Ending::Failed(
            message.get("errorMessage").text(),
        ))),
        _ => {}
    }
}

fn result(message: &Json, out: &mut Builder) {
    let (content, details) = (message.get("content"), message.get("details").open());
    // A wrapped tool's own result lies one level down.
    let details = Some(details.get("result").get("details").open())
        .filter(Json::exists)
        .unwrap_or(details);
    let status = match (
        &*details.get("status").word(),
        details.get("exitCode").int(),
    ) {
        _ if message.get("isError").is_true() => match content.text() {
            text if text.trim_end().ends_with("aborted") => Status::Interrupted,
            text if text.starts_with("Skipped due to") => Status::Rejected,
            _ => Status::Failed,
        },
        (_, Some(code)) => tools::exit_status(code),
        ("error" | "failed" | "timeout" | "forbidden", _) => Status::Failed,
        ("running", _) => Status::Unknown,
        _ => Status::Ok,
    };
    out.result(&message.get("toolCallId").word(), status, || content.text());
}
