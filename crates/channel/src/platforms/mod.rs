//! Each platform's messages, as its API and its exports write them.

pub(crate) mod discord;
pub(crate) mod signal;
pub(crate) mod slack;
pub(crate) mod telegram;

use ctx_step::{Address, Chat, ChatKind, Message};
use ctx_text::json::Json;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub(crate) fn chat(address: Option<Address>, name: Option<String>, is_group: bool) -> Chat {
    Chat {
        kind: if is_group {
            ChatKind::Group
        } else {
            ChatKind::Private
        },
        address,
        name,
        key: None,
    }
}

/// `message` with the `parts` that are not blank as its text; `None` if all are.
fn saying(message: Message, parts: impl IntoIterator<Item = String>) -> Option<Message> {
    let parts: Vec<_> = parts
        .into_iter()
        .filter(|part| !part.trim().is_empty())
        .collect();
    let text = ctx_text::marker::strip(&parts.join("\n")).trim().to_owned();
    (!text.is_empty()).then_some(Message { text, ..message })
}

/// The first of `keys` that holds a text which is not empty.
fn first_text(object: &Json, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object.get(key).string())
}

/// A line for each attached file, named by the first of `keys` that it has.
fn files(list: &Json, keys: &[&str]) -> Vec<String> {
    let line = |file: &Json| {
        first_text(file, keys).map_or("[file]".to_owned(), |name| format!("[file: {name}]"))
    };
    list.items().iter().map(line).collect()
}

/// A time that may be written without a zone, by a program that ran in `zone`.
fn local_time(time: &Json, zone: &TimeZone) -> Option<Timestamp> {
    let text = time.word();
    text.parse()
        .ok()
        .or_else(|| zone.to_timestamp(text.parse().ok()?).ok())
        .or_else(|| time.time())
}

/// `text` with each `<…>` replaced, or left as it is where `replacement` gives nothing.
fn replace_tags(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = text.split('<');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('>')
            .and_then(|(tag, rest)| Some((replacement(tag)?, rest)))
        {
            Some((new, rest)) => out.extend([&new, rest]),
            None => out.extend(["<", piece]),
        }
    }
    out
}

fn link(label: &str, url: &str) -> String {
    if label.is_empty() || url.ends_with(label) {
        url.to_owned()
    } else {
        format!("{label} ({url})")
    }
}
