//! The Telegram messages that OpenClaw has seen. It keeps them because the Bot API has no history.

use std::path::{Path, PathBuf};

use ctx_step::{Address, Chat, ChatKind, Message, Speaker};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::state_folders;
use crate::{Homes, database};

/// The most messages of one chat that are read from a cache, newest first.
const MAX_MESSAGES: i64 = 50_000;

/// What one state folder holds of a chat.
pub struct Cached {
    /// The chat, as the cached messages describe it.
    pub chat: Chat,
    /// In every topic.
    pub messages: Vec<Message>,
    /// The database that holds the cache.
    pub path: PathBuf,
}

/// The newest messages of `address` in each cache that has any. The table is internal, so one that differs gives none.
pub fn cached(homes: &Homes, address: &Address) -> Vec<Cached> {
    let paths = state_folders(homes)
        .into_iter()
        .map(|state| state.join("state/openclaw.sqlite"));
    paths
        .filter(|path| address.platform == "telegram" && path.is_file())
        .filter_map(|path| read(&path, address).ok()?)
        .collect()
}

fn read(path: &Path, address: &Address) -> rusqlite::Result<Option<Cached>> {
    let db = database::open(path)?;
    let mut query = db.prepare(
        "SELECT value_json FROM plugin_state_entries WHERE plugin_id = 'telegram' \
         AND namespace IN ('@retained.telegram.message-cache', 'telegram.message-cache') \
         AND instr(value_json, ?1) ORDER BY created_at DESC LIMIT ?2",
    )?;
    let mut rows = query.query((&address.id, MAX_MESSAGES))?;
    let mut cached: Option<Cached> = None;
    while let Some(row) = rows.next()? {
        let text = database::text(row, 0).unwrap_or_default();
        let entry = Json::parse(&text, &[&["sourceMessage"]]).unwrap_or_default();
        let chat = entry.get("sourceMessage").get("chat").open();
        if chat.get("id").string().as_ref() == Some(&address.id) {
            let is_group = ["group", "supergroup", "channel"]
                .iter()
                .any(|kind| chat.get("type").is(kind));
            let kind = if is_group {
                ChatKind::Group
            } else {
                ChatKind::Private
            };
            let chat = Chat {
                kind,
                address: Some(address.clone()),
                name: chat.get("title").string(),
                key: None,
            };
            let cached = cached.get_or_insert_with(|| Cached {
                chat,
                messages: Vec::new(),
                path: path.to_owned(),
            });
            cached.messages.extend(message(&entry));
        }
    }
    Ok(cached)
}

/// The bot's own posts are kept as the HTML that was sent.
fn without_html(html: &str) -> String {
    let mut pieces = html.split('<');
    let (mut text, mut link) = (pieces.next().unwrap_or_default().to_owned(), None);
    for (tag, after) in pieces.map(|piece| piece.split_once('>').unwrap_or(("", piece))) {
        match tag.strip_prefix("a href=\"") {
            Some(rest) => link = rest.split('"').next(),
            None if tag == "/a"
                && let Some(url) = link.take().filter(|url| !text.ends_with(url)) =>
            {
                text.extend([" (", url, ")"]);
            }
            None => {}
        }
        text.push_str(after);
    }
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ]
    .iter()
    .fold(text, |text, (entity, plain)| text.replace(entity, plain))
}

fn message(entry: &Json) -> Option<Message> {
    let source = entry.get("sourceMessage");
    let from = source.any(&["from", "sender_chat"]).open();
    let is_own = from.get("id").string().is_some_and(|id| {
        entry
            .get("botUserId")
            .string()
            .map_or(from.get("is_bot").is_true(), |bot| bot == id)
    });
    let plain = source.any(&["text", "caption"]).string();
    let plain = plain.map(|text| if is_own { without_html(&text) } else { text });
    let lines: Vec<_> = plain
        .into_iter()
        .chain(ctx_step::telegram::extra_lines(&source))
        .collect();
    let text = Some(lines.join("\n")).filter(|text| !text.is_empty())?;
    let names: Vec<_> = ["first_name", "last_name", "title"]
        .iter()
        .filter_map(|key| from.get(key).string())
        .collect();
    let topic =
        Some(source.get("message_thread_id")).filter(|_| source.get("is_topic_message").is_true());
    Some(Message {
        author: names.join(" ").trim_end_matches(" (you)").to_owned(),
        text: ctx_text::marker::strip(&text).into_owned(),
        at: Timestamp::from_second(source.get("date").int()?).ok()?,
        speaker: match from.get("is_bot").is_true() {
            _ if is_own => Speaker::Agent,
            true => Speaker::Integration,
            false => Speaker::Person,
        },
        id: source.get("message_id").string()?,
        thread: entry.get("threadId").string().or_else(|| topic?.string()),
        ..Message::default()
    })
}
