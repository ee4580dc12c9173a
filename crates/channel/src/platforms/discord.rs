//! Discord's messages, from the API and from DiscordChatExporter, which renames some fields and spells out types.

use ctx_event::{Address, Chat, Message, Speaker};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::{files, first_text, replace_tags, saying};

/// An id holds the milliseconds since this time, above its lowest 22 bits.
const EPOCH: i64 = 1_420_070_400_000;

pub(crate) fn time(record: &Json) -> Option<Timestamp> {
    record
        .get("timestamp")
        .time()
        .or_else(|| Timestamp::from_millisecond((record.get("id").int()? >> 22) + EPOCH).ok())
}

fn name(user: &Json) -> Option<String> {
    first_text(user, &["nickname", "global_name", "username", "name"])
}

/// Whether somebody wrote it, rather than Discord noting a pin, a join or the like.
pub(crate) fn is_written(record: &Json) -> bool {
    let kind = record.get("type").string();
    kind.is_none_or(|kind| {
        [
            "0",
            "19",
            "20",
            "23",
            "Default",
            "Reply",
            "ChatInputCommand",
        ]
        .contains(&kind.as_str())
    })
}

fn parts(record: &Json) -> Vec<String> {
    let mentions = record.get("mentions").items();
    let content = replace_tags(&record.get("content").text(), |tag| {
        match tag.split_once(':') {
            Some(("t", time)) => Some(
                Timestamp::from_second(time.split(':').next()?.parse().ok()?)
                    .ok()?
                    .to_string(),
            ),
            Some(("" | "a", emoji)) => Some(format!(":{}:", emoji.split_once(':')?.0)),
            _ => {
                let id = tag.strip_prefix('@')?.trim_start_matches('!');
                Some(format!(
                    "@{}",
                    name(mentions.iter().find(|user| user.get("id").is(id))?)?
                ))
            }
        }
    });
    let mut parts = vec![content];
    // An embed whose address is in the text is a preview of that link.
    for embed in record.get("embeds").items() {
        if embed
            .get("url")
            .string()
            .is_none_or(|url| !parts[0].contains(&url))
        {
            parts.extend(["title", "description", "url"].map(|key| embed.get(key).text()));
            let fields = embed.get("fields").items();
            parts.extend(fields.iter().map(|field| {
                format!(
                    "{}: {}",
                    field.get("name").word(),
                    field.get("value").word()
                )
            }));
        }
    }
    parts.push(record.get("poll").get("question").get("text").text());
    parts.extend(files(&record.get("attachments"), &["filename", "fileName"]));
    let stickers = record.any(&["sticker_items", "stickers"]).items();
    parts.extend(
        stickers
            .iter()
            .map(|sticker| format!("[sticker: {}]", sticker.get("name").word())),
    );
    parts
}

pub(crate) fn message(record: &Json, thread: Option<&str>) -> Option<Message> {
    let author = Some(record.get("author").open()).filter(|_| is_written(record))?;
    let speaker = match author.any(&["bot", "isBot"]).is_true() {
        _ if record.get("webhook_id").exists() && !record.get("application_id").exists() => {
            Speaker::Integration
        }
        true => Speaker::Agent,
        false => Speaker::Person,
    };
    let message = Message {
        author: name(&author).unwrap_or_else(|| "unknown".to_owned()),
        at: time(record)?,
        speaker,
        id: record.get("id").string().unwrap_or_default(),
        thread: thread.map(str::to_owned),
        ..Message::default()
    };
    let forwarded = record.get("message_snapshots").items();
    saying(
        message,
        parts(record).into_iter().chain(
            forwarded
                .iter()
                .flat_map(|copy| parts(&copy.get("message").open())),
        ),
    )
}

/// The chat of an export's `channel` object.
pub(crate) fn exported_chat(channel: &Json) -> Chat {
    let kind = channel.get("type").string().unwrap_or_default();
    let is_thread = kind.ends_with("Thread") || ["10", "11", "12"].contains(&kind.as_str());
    let is_direct = kind.starts_with("Direct") || ["", "1", "3"].contains(&kind.as_str());
    let address = channel.get("id").string().map(|id| {
        match channel.get("categoryId").string().filter(|_| is_thread) {
            Some(parent) => Address {
                thread: Some(id),
                ..Address::new("discord", &parent)
            },
            None => Address::new("discord", &id),
        }
    });
    let name = channel
        .get("name")
        .string()
        .map(|name| if is_direct { name } else { format!("#{name}") });
    super::chat(
        address,
        name,
        !is_direct && !kind.contains("Private") && kind != "12",
    )
}
