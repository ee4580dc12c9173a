//! Slack's message objects, which are the same in the API and in a workspace export.

use ctx_event::{Message, Speaker};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::{files, first_text, link, replace_tags, saying};

#[derive(Clone, Debug)]
pub(crate) struct User {
    name: String,
    is_bot: bool,
}

/// Looks a user up by id.
pub(crate) type Users<'a> = &'a mut dyn FnMut(&str) -> Option<User>;

impl User {
    pub fn read(user: &Json) -> Option<Self> {
        let name = first_text(&user.get("profile").open(), &["display_name", "real_name"])
            .or_else(|| first_text(user, &["display_name", "real_name", "name"]))?;
        Some(Self {
            name,
            is_bot: user.get("is_bot").is_true(),
        })
    }
}

/// A `ts` is seconds and a fraction, with more digits than a float holds.
pub(crate) fn time(ts: &str) -> Option<Timestamp> {
    let (seconds, fraction) = ts.split_once('.').unwrap_or((ts, ""));
    Timestamp::new(
        seconds.parse().ok()?,
        format!("{fraction:0<9}").get(..9)?.parse().ok()?,
    )
    .ok()
}

/// Names in place of ids, and links as they would be typed.
fn plain(text: &str, users: Users) -> String {
    let text = replace_tags(text, |tag| {
        let (target, label) = tag.split_once('|').unwrap_or((tag, ""));
        let shown = |id: &str| {
            if label.is_empty() { id } else { label }
                .trim_start_matches('@')
                .to_owned()
        };
        Some(match target.split_at_checked(1)? {
            ("@", id) => format!("@{}", users(id).map_or_else(|| shown(id), |user| user.name)),
            ("#", id) => format!("#{}", shown(id)),
            ("!", word) if word.starts_with("date") => shown(word),
            ("!", word) => format!("@{}", shown(word)),
            _ if target.contains(':') => link(label, target.trim_start_matches("mailto:")),
            _ => return None,
        })
    });
    text.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

/// The texts of layout blocks, which a bot may post with no plain text beside them.
fn block_texts(block: &Json, depth: usize) -> Vec<String> {
    let inner = |key: &str| match block.get(key) {
        text if text.str().is_some() => vec![text.text()],
        object if object.get("type").exists() => block_texts(&object.open(), depth - 1),
        list => list
            .items()
            .iter()
            .flat_map(|item| block_texts(item, depth - 1))
            .collect(),
    };
    if depth == 0 {
        Vec::new()
    } else {
        ["text", "url", "fields", "elements"]
            .into_iter()
            .flat_map(inner)
            .collect()
    }
}

/// `None` for a join, a rename or the like, and for a message with nothing in it.
pub(crate) fn message(record: &Json, users: Users) -> Option<Message> {
    let subtype = record.get("subtype").word();
    let is_notice = subtype.starts_with("channel_")
        || subtype.starts_with("group_")
        || [
            "bot_add",
            "bot_remove",
            "pinned_item",
            "tombstone",
            "message_changed",
            "message_deleted",
        ]
        .contains(&&*subtype);
    let id = record.get("ts").string().filter(|_| !is_notice)?;
    let user_id = record.get("user").string();
    let user =
        User::read(&record.get("user_profile").open()).or_else(|| users(user_id.as_deref()?));
    let speaker = match &user_id {
        None => Speaker::Integration,
        Some(_)
            if record.get("bot_id").exists() || user.as_ref().is_some_and(|user| user.is_bot) =>
        {
            Speaker::Agent
        }
        Some(_) => Speaker::Person,
    };
    let author = user
        .map(|user| user.name)
        .or_else(|| record.get("username").string())
        .or_else(|| record.get("bot_profile").get("name").string())
        .or(user_id);

    let mut parts: Vec<_> = record.get("text").string().into_iter().collect();
    if parts.is_empty() {
        parts.extend(
            record
                .get("blocks")
                .items()
                .iter()
                .flat_map(|block| block_texts(block, 6)),
        );
    }
    // The attachments of a person's message are previews of its links, or messages that it forwards.
    let is_own =
        |attachment: &&Json| speaker != Speaker::Person || attachment.get("is_share").is_true();
    for attachment in record.get("attachments").items().iter().filter(is_own) {
        let texts: Vec<_> = ["pretext", "title", "text"]
            .iter()
            .filter_map(|key| attachment.get(key).string())
            .collect();
        parts.push(if texts.is_empty() {
            attachment.get("fallback").text()
        } else {
            texts.join("\n")
        });
    }
    let message = Message {
        author: author.unwrap_or_else(|| "bot".to_owned()),
        at: time(&id)?,
        speaker,
        replies: record
            .get("reply_count")
            .int()
            .and_then(|count| count.try_into().ok())
            .unwrap_or(0),
        thread: record
            .get("thread_ts")
            .string()
            .filter(|thread| *thread != id),
        id,
        ..Message::default()
    };
    saying(
        message,
        parts
            .iter()
            .map(|part| plain(part, users))
            .chain(files(&record.get("files"), &["name", "title"])),
    )
}
