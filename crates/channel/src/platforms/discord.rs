//! Discord's messages, from the API and from DiscordChatExporter, which renames some fields and spells out types.

use ctx_step::{Address, Chat, Message, Speaker};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::{files, first_text, replace_tags, saying};

/// An id holds the milliseconds since this time, above its lowest 22 bits.
const EPOCH: i64 = 1_420_070_400_000;

/// Looks up what a mention of a channel or a role shows.
pub(crate) type Names<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(crate) fn time_of_id(id: i64) -> Option<Timestamp> {
    Timestamp::from_millisecond((id >> 22) + EPOCH).ok()
}

pub(crate) fn time(record: &Json) -> Option<Timestamp> {
    let written = record.get("timestamp").time();
    written.or_else(|| time_of_id(record.get("id").int()?))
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
            "ContextMenuCommand",
        ]
        .contains(&kind.as_str())
    })
}

/// `text` with names for its mentions, and with its times and emoji as they are read.
fn plain(text: &str, record: &Json, names: Names) -> String {
    let named = |list: &str, id: &str| {
        name(
            record
                .get(list)
                .items()
                .iter()
                .find(|it| it.get("id").is(id))?,
        )
    };
    replace_tags(text, |tag| match tag.split_once(':') {
        Some(("t", time)) => {
            let seconds = time.split(':').next()?.parse().ok()?;
            Some(Timestamp::from_second(seconds).ok()?.to_string())
        }
        Some(("" | "a", emoji)) => Some(format!(":{}:", emoji.split_once(':')?.0)),
        _ if tag.starts_with('#') || tag.starts_with("@&") => names(tag),
        _ => Some(format!(
            "@{}",
            named("mentions", tag.strip_prefix('@')?.trim_start_matches('!'))?
        )),
    })
}

/// The texts of the components that take the place of a message's content.
fn component_texts(holder: &Json, depth: usize) -> Vec<String> {
    let mut texts = Vec::new();
    for component in holder
        .get("components")
        .items()
        .iter()
        .filter(|_| depth > 0)
    {
        texts.extend(component.get("content").string());
        if component.any(&["items", "file"]).exists() {
            texts.push("[media]".to_owned());
        }
        texts.extend(component_texts(component, depth - 1));
    }
    texts
}

fn parts(record: &Json, names: Names) -> Vec<String> {
    let content = record.get("content").text();
    let mut texts = vec![content.clone()];
    texts.extend(component_texts(record, 4));
    for embed in record.get("embeds").items() {
        // An embed whose address is in the text is a preview of that link.
        if embed
            .get("url")
            .string()
            .is_some_and(|url| content.contains(&url))
        {
            continue;
        }
        texts.extend(["title", "description", "url"].map(|key| embed.get(key).text()));
        for field in embed.get("fields").items() {
            texts.push(format!(
                "{}: {}",
                field.get("name").word(),
                field.get("value").word()
            ));
        }
    }
    let mut parts: Vec<_> = texts
        .iter()
        .map(|text| plain(text, record, names))
        .collect();
    parts.push(record.get("poll").get("question").get("text").text());
    parts.extend(files(&record.get("attachments"), &["filename", "fileName"]));
    for sticker in record.any(&["sticker_items", "stickers"]).items() {
        parts.push(format!("[sticker: {}]", sticker.get("name").word()));
    }
    parts
}

/// The messages that `record` forwards, in the API's form or the exporter's.
fn forwarded<'a>(record: &Json<'a>) -> Vec<Json<'a>> {
    let copies = record.get("message_snapshots").items().into_iter();
    let all = copies
        .map(|copy| copy.get("message"))
        .chain([record.get("forwardedMessage")]);
    all.filter(Json::exists).map(|copy| copy.open()).collect()
}

/// The mention that Discord shows above a reply to a bot's message, and that calls the bot.
fn bot_replied_to(record: &Json) -> Option<String> {
    let author = record.get("referenced_message").get("author").open();
    let is_called = author.get("bot").is_true() && record.get("content").string().is_some();
    Some(format!("@{}", name(&author).filter(|_| is_called)?))
}

pub(crate) fn message(record: &Json, thread: Option<&str>, names: Names) -> Option<Message> {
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
    let mut all = parts(record, names);
    if let Some(mention) =
        bot_replied_to(record).filter(|it| speaker == Speaker::Person && !all[0].contains(it))
    {
        all[0] = format!("{mention} {}", all[0]);
    }
    for copy in forwarded(record) {
        let words = parts(&copy, names).join("\n");
        all.extend((!words.trim().is_empty()).then(|| format!("[forwarded] {}", words.trim())));
    }
    saying(message, all)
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
