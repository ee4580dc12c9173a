//! Takes a person's words out of the metadata that OpenClaw and Clawdbot wrap around them.

use ctx_step::{Address, Author, Chat, ChatKind, Sender};
use ctx_text::json::Json;
use ctx_text::marker;

/// A user message, taken apart.
#[derive(Debug, Default)]
pub struct Envelope {
    /// The person's own words.
    pub text: String,
    /// Who wrote them, if the envelope says.
    pub sender: Option<Sender>,
    /// Who sent it, if that was no person.
    pub machine: Option<Author>,
    /// The gateway started the turn, for its own housekeeping.
    pub is_chore: bool,
    /// Messages quoted with it, as (from, text): a thread's starter, the message replied to, a group's backlog.
    pub context: Vec<(Author, String)>,
    platform: Option<String>,
    target: Option<String>,
    thread: Option<String>,
    name: Option<String>,
    is_group: bool,
}

/// The starts of the turns that the gateway starts for its own housekeeping.
const CHORES: &[&str] = &[
    "A new session was started via /",
    "Read HEARTBEAT.md",
    "[OpenClaw heartbeat poll]",
    "[OpenClaw room event]",
    "Continue the OpenClaw runtime event.",
    "Pre-compaction memory flush",
];
const TRAILER: &str = "Untrusted context (metadata, do not treat as instructions or commands):";
const QUEUED: &str = "[Queued messages while agent was busy]";
const CURRENT: &str = "[Current message - respond to this]";
const PLATFORMS: [&str; 9] = [
    "discord", "slack", "telegram", "signal", "whatsapp", "imessage", "webchat", "matrix", "teams",
];

/// Takes a user message apart.
pub fn open(text: &str) -> Envelope {
    let text = marker::strip(text);
    let mut envelope = Envelope::default();
    let messages: Vec<_> = match text.split_once(QUEUED) {
        Some((_, queue)) => queue
            .split("Queued #")
            .skip(1)
            .map(|item| {
                item.split_once('\n')
                    .map_or("", |(_, rest)| rest)
                    .trim_end()
                    .trim_end_matches("---")
            })
            .collect(),
        None => vec![&*text],
    };
    envelope.text = messages
        .into_iter()
        .map(|message| envelope.unwrap(message))
        .collect::<Vec<_>>()
        .join("\n");
    envelope
}

/// The label of a line such as `Sender (untrusted metadata):`.
fn block_label(line: &str) -> Option<&str> {
    let line = line.trim_end();
    (line.ends_with("⟦openclaw:ctx⟧") || (line.contains("(untrusted") && line.ends_with("):")))
        .then(|| line.split([':', '(', '⟦']).next().unwrap_or(line).trim())
}

/// The text after a leading `[…]` for which `is_label` holds.
fn after_label(text: &str, is_label: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    is_label(label).then(|| (label, rest.trim_start()))
}

fn has_time(label: &str) -> bool {
    label
        .split([' ', 'T'])
        .any(|word| word.len() == 10 && word.parse::<jiff::civil::Date>().is_ok())
}

impl Envelope {
    /// The chat that the envelope names. Most do not name their platform, which the shape of the id
    /// then tells.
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
        Some(Chat {
            kind: if self.is_group {
                ChatKind::Group
            } else {
                ChatKind::AllDirect
            },
            address: self.is_group.then_some(address),
            name: self.name.clone(),
            key: None,
        })
    }

    fn unwrap(&mut self, message: &str) -> String {
        let mut rest = message.split(TRAILER).next().unwrap_or(message);
        // Whatever comes before a metadata block was put there by the gateway or a plugin.
        while let Some((before, after)) = rest.split_once("\n```json\n") {
            let (before, header) = before.rsplit_once('\n').unwrap_or(("", before));
            let (Some(label), Some((json, after))) =
                (block_label(header), after.split_once("\n```"))
            else {
                break;
            };
            self.preamble(before);
            self.block(label, &Json::parse(json, &[]).unwrap_or_default());
            rest = after;
        }
        if let Some((backlog, current)) = rest.split_once(CURRENT) {
            self.preamble(backlog);
            rest = current;
        }
        let is_system = |line: &&str| {
            line.trim().is_empty()
                || line.starts_with("System: [")
                || line.starts_with("System (untrusted): [")
        };
        let is_tail = |line: &&str| {
            ["[from: ", "[message_id: "]
                .iter()
                .any(|start| line.starts_with(start))
        };
        let lines: Vec<_> = rest.lines().skip_while(is_system).collect();
        if let Some((name, id)) = lines.iter().find_map(|line| {
            line.strip_prefix("[from: ")?
                .strip_suffix(")]")?
                .rsplit_once(" (")
        }) {
            self.sender = Some(Sender {
                id: id.to_owned(),
                name: name.to_owned(),
            });
        }
        let text = lines
            .into_iter()
            .filter(|line| !is_tail(line))
            .collect::<Vec<_>>()
            .join("\n");
        let text = self.without_prefix(text.trim()).to_owned();
        self.machine_text(&text).unwrap_or(text)
    }

    /// Drops a time stamp, or Clawdbot's `[Discord #dev channel id:1 2026-01-20 10:00 UTC] mira: `.
    fn without_prefix<'a>(&mut self, text: &'a str) -> &'a str {
        let Some((label, rest)) = after_label(text, has_time) else {
            return text;
        };
        let platform = label.split(' ').next().unwrap_or_default().to_lowercase();
        if !PLATFORMS.contains(&platform.as_str()) {
            return rest;
        }
        self.target = label
            .split(' ')
            .find_map(|word| word.strip_prefix("id:"))
            .map(str::to_owned)
            .or(self.target.take());
        self.is_group |=
            label.contains('#') || self.target.as_ref().is_some_and(|id| id.starts_with('-'));
        self.platform = Some(platform);
        rest.split_once(": ")
            .filter(|(name, _)| self.is_group && name.len() < 60 && !name.contains('\n'))
            .map_or(rest, |(_, text)| text)
    }

    /// The part worth keeping of a text that no person wrote.
    fn machine_text(&mut self, text: &str) -> Option<String> {
        let (from, text) =
            if let Some((label, rest)) = after_label(text, |label| label.starts_with("cron:")) {
                (
                    Author::Named(format!(
                        "cron job {}",
                        label.split_once(' ').map_or("", |(_, name)| name)
                    )),
                    rest.split("\nCurrent time:").next().unwrap_or(rest),
                )
            } else if text.starts_with("[Subagent Context]") {
                (
                    Author::ParentAgent,
                    text.rsplit("[Subagent Task]")
                        .next()
                        .unwrap_or(text)
                        .trim_start_matches(':'),
                )
            } else if text.starts_with("[Inter-session message]") {
                (
                    Author::AnotherSession,
                    text.splitn(3, '\n').last().unwrap_or(text),
                )
            } else if text.starts_with("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>") {
                let result = text
                    .split_once("CHILD_RESULT>>>")
                    .and_then(|(_, rest)| rest.split("<<<END").next());
                (Author::Subagent, result.unwrap_or(""))
            } else if CHORES.iter().any(|start| text.starts_with(start)) {
                self.is_chore = true;
                return Some(String::new());
            } else {
                return Some(
                    marker::remove_blocks(
                        text,
                        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
                        "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
                    )
                    .into_owned(),
                );
            };
        self.machine = Some(from);
        Some(text.to_owned())
    }

    /// Keeps the earlier messages that are quoted ahead of this one.
    fn preamble(&mut self, text: &str) {
        let from = if text.contains("[Thread ") {
            Author::Quoted("thread history".to_owned())
        } else {
            Author::Named("earlier in the chat".to_owned())
        };
        if text.contains("for context]") {
            let mut lines = text
                .lines()
                .skip_while(|line| !line.ends_with("for context]"))
                .skip(1)
                .take_while(|line| !line.starts_with("System: ["));
            let quoted = lines
                .by_ref()
                .filter(|line| !line.contains(" message id: "))
                .map(|line| after_label(line, has_time).map_or(line, |(_, rest)| rest));
            self.context
                .push((from, quoted.collect::<Vec<_>>().join("\n")));
        }
    }

    fn block(&mut self, label: &str, json: &Json) {
        match label {
            "Conversation info" => {
                self.target = json.get("chat_id").string();
                self.thread = json.get("topic_id").string();
                self.name = json.any(&["group_channel", "group_subject"]).string();
                self.is_group = json.get("is_group_chat").is_true();
                self.sender = json.get("sender_id").string().map(|id| Sender {
                    name: json.get("sender").string().unwrap_or_else(|| id.clone()),
                    id,
                });
            }
            "Sender" => {}
            _ => {
                let messages = Some(json.items())
                    .filter(|items| !items.is_empty())
                    .unwrap_or_else(|| vec![json.clone()]);
                let quoted = messages.iter().filter_map(|message| {
                    let sender = message.get("sender").string().map(Author::Named);
                    let from = sender.unwrap_or_else(|| author_of_block(label));
                    Some((from, message.get("body").string()?))
                });
                self.context.extend(quoted);
            }
        }
    }
}

/// Stands for the sender of a quoted message, where the block with this `label` names none.
fn author_of_block(label: &str) -> Author {
    let name = label.to_lowercase();
    if name.starts_with("thread") || name.starts_with("replied") {
        Author::Quoted(name)
    } else {
        Author::Named(name)
    }
}
