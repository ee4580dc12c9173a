//! Tells the format of a file from its first bytes.

use std::io::{self, Read};

use super::stream::Stream;

const HEAD: u64 = 64 << 10;

pub(super) const EXPORT_AS: &str = "export it as JSON instead: \"Machine-readable JSON\" in Telegram Desktop, `--format \
    Json` in DiscordChatExporter, a workspace export in Slack, or for Signal the export of Signal Desktop, \
    signal-export or `signal-cli --output=json`";

/// The program that wrote an export, which decides how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Slack's workspace export, with a file for each channel and day.
    Slack,
    /// The JSON of DiscordChatExporter.
    Discord,
    /// The machine-readable JSON of Telegram Desktop, for one chat or a whole account.
    Telegram,
    /// The saved output of `signal-cli --output=json`.
    SignalCli,
    /// The export of Signal Desktop.
    SignalDesktop,
    /// A folder written by signal-export.
    SignalExport,
}

impl Format {
    /// The platform's name as it is spelled in a chat's address.
    pub fn platform(self) -> &'static str {
        match self {
            Self::Slack => "slack",
            Self::Discord => "discord",
            Self::Telegram => "telegram",
            Self::SignalCli | Self::SignalDesktop | Self::SignalExport => "signal",
        }
    }

    /// What the format is called in messages to the user.
    pub fn name(self) -> &'static str {
        match self {
            Self::Slack => "Slack export",
            Self::Discord => "DiscordChatExporter export",
            Self::Telegram => "Telegram Desktop export",
            Self::SignalCli => "signal-cli output",
            Self::SignalDesktop => "Signal Desktop export",
            Self::SignalExport => "signal-export folder",
        }
    }
}

pub(super) enum Content {
    Chat(Format),
    /// An export that cannot be read, in words.
    Unsupported(&'static str),
    Other,
}

/// The keys of the first object in `text`, as far as they are in it.
fn keys(text: &[u8]) -> Vec<String> {
    let (mut stream, mut keys) = (
        Stream::new(text.strip_prefix(b"[").unwrap_or(text)),
        Vec::new(),
    );
    if stream.enter(b'{').unwrap_or(false) {
        while let Ok(Some(key)) = stream.key() {
            keys.push(key);
            if stream.skip().is_err() {
                break;
            }
        }
    }
    keys
}

fn by_keys(text: &[u8]) -> Option<Content> {
    let keys = keys(text);
    let has = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
    Some(Content::Chat(match () {
        _ if has(&["envelope", "jsonrpc"]) => Format::SignalCli,
        _ if has(&["backupTimeMs", "chatItem", "recipient"]) => Format::SignalDesktop,
        _ if has(&["conversationId"]) && has(&["sent_at", "received_at"]) => {
            return Some(Content::Unsupported(
                "sigtop's JSON, which lacks the text of recent messages",
            ));
        }
        _ if has(&["sender"]) && has(&["body"]) && has(&["date"]) => Format::SignalExport,
        _ if text.starts_with(b"[") && has(&["ts", "client_msg_id", "user_profile", "subtype"]) => {
            Format::Slack
        }
        _ if text.starts_with(b"[") => return None,
        _ if has(&["guild"]) || (has(&["channel"]) && has(&["messages"])) => Format::Discord,
        _ if has(&["chats", "left_chats", "personal_information"]) => Format::Telegram,
        _ if has(&["about"]) && has(&["contacts", "profile_pictures", "sessions"]) => {
            Format::Telegram
        }
        _ if has(&["messages"]) && memchr::memmem::find(text, b"\"date").is_some() => {
            Format::Telegram
        }
        _ if has(&["messages"]) && has(&["type"]) && has(&["id"]) => Format::Telegram,
        _ => return None,
    }))
}

pub(super) fn identify(text: impl Read) -> io::Result<Content> {
    let mut head = Vec::new();
    text.take(HEAD).read_to_end(&mut head)?;
    let head = head.trim_ascii_start();
    if head.starts_with(b"<") {
        return Ok(Content::Unsupported("HTML"));
    } else if head.starts_with(&[0; 4]) {
        return Err(io::Error::other("it is damaged: it starts with NUL bytes"));
    }
    let lines = head
        .split(|byte| *byte == b'\n')
        .skip(1)
        .filter(|line| line.starts_with(b"{\""))
        .take(20);
    Ok(std::iter::once(head)
        .chain(lines)
        .find_map(by_keys)
        .unwrap_or(Content::Other))
}
