//! Slack's message objects, which are the same in the API and in a workspace export.

use ctx_step::{Message, Speaker};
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
    pub(crate) fn read(user: &Json) -> Option<Self> {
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

/// The text of a layout block or of one of its elements, in Slack's own markup.
fn block_text(block: &Json, depth: usize) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return String::new();
    };
    let field = |key: &str| block.get(key).word();
    let joined = |key: &str, between: &str| {
        let texts = block
            .get(key)
            .items()
            .into_iter()
            .map(|it| block_text(&it, depth));
        texts
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(between)
    };
    match &*field("type") {
        _ if matches!(block, Json::Array(_)) => {
            let cells = block.items().into_iter().map(|it| block_text(&it, depth));
            cells.collect::<Vec<_>>().join(" | ")
        }
        "user" => format!("<@{}>", field("user_id")),
        "channel" => format!("<#{}>", field("channel_id")),
        "broadcast" => format!("<!{}>", field("range")),
        "emoji" => format!(":{}:", field("name")),
        "link" => format!("<{}|{}>", field("url"), field("text")),
        "rich_text_section" | "rich_text_preformatted" | "rich_text_quote" => {
            joined("elements", "")
        }
        "actions" => String::new(),
        "image" => format!("[image: {}]", field("alt_text")),
        _ => {
            let text = block.get("text");
            let text = text
                .string()
                .unwrap_or_else(|| block_text(&text.open(), depth));
            let mut lines = vec![
                text,
                joined("fields", "\n"),
                joined("elements", "\n"),
                joined("rows", "\n"),
            ];
            lines.retain(|line| !line.is_empty());
            lines.join("\n")
        }
    }
}

/// What people see of a message or an attachment that has blocks, in place of its `text`.
fn blocks_of(holder: &Json) -> Option<String> {
    let blocks = holder.get("blocks").items();
    // What a person types comes as such a block too, and `text` then has all of it, as Markdown.
    let is_typed = blocks.iter().all(|block| block.get("type").is("rich_text"))
        && !holder.get("bot_id").exists();
    if is_typed && holder.get("text").string().is_some() {
        return None;
    }
    let mut texts: Vec<_> = blocks.iter().map(|block| block_text(block, 8)).collect();
    texts.retain(|text| !text.is_empty());
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn attachment_text(attachment: &Json) -> String {
    let mut lines: Vec<_> = ["pretext", "title"]
        .iter()
        .filter_map(|key| attachment.get(key).string())
        .collect();
    lines.extend(blocks_of(attachment).or_else(|| attachment.get("text").string()));
    for field in attachment.get("fields").items() {
        lines.push(format!(
            "{}: {}",
            field.get("title").word(),
            field.get("value").word()
        ));
    }
    if lines.is_empty() {
        attachment.get("fallback").text()
    } else {
        lines.join("\n")
    }
}

/// Whether somebody wrote it, rather than Slack noting a join, a rename or the like.
pub(crate) fn is_written(record: &Json) -> bool {
    const NOTICES: &[&str] = &[
        "channel_",
        "group_",
        "bot_add",
        "bot_remove",
        "pinned_item",
        "unpinned_item",
        "huddle_thread",
        "tombstone",
        "message_changed",
        "message_deleted",
    ];
    let subtype = record.get("subtype").word();
    !NOTICES.iter().any(|start| subtype.starts_with(start))
}

/// `None` for a notice, and for a message with nothing in it.
pub(crate) fn message(record: &Json, users: Users) -> Option<Message> {
    let id = record.get("ts").string().filter(|_| is_written(record))?;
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

    let mut parts = vec![blocks_of(record).unwrap_or_else(|| record.get("text").text())];
    // The attachments of a person's message are previews of its links, or messages that it forwards.
    let is_own = |attachment: &&Json| {
        let is_preview = attachment
            .any(&["from_url", "original_url", "app_unfurl_url"])
            .exists();
        let is_composed = attachment.get("blocks").exists() && !is_preview;
        speaker != Speaker::Person || attachment.get("is_share").is_true() || is_composed
    };
    let attachments = record.get("attachments").items();
    parts.extend(attachments.iter().filter(is_own).map(attachment_text));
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
