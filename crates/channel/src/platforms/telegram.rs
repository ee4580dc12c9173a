//! The chats of a Telegram Desktop export.

use ctx_step::{Address, Chat, Message, Speaker};
use ctx_text::json::Json;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{first_text, link, local_time, saying};

/// Reads the messages of one chat, in the order of the file.
pub(crate) struct Reader {
    pub chat: Chat,
    /// In a chat with a bot, the bot's `from_id`.
    bot: Option<String>,
    /// Each message that is in a forum's topic, with that topic, in rising order.
    topics: Vec<(u32, u32)>,
}

fn text(text: &Json) -> String {
    let piece = |piece: &Json| match piece.get("href").string() {
        Some(url) => link(&piece.get("text").word(), &url),
        None => piece
            .str()
            .unwrap_or_else(|| piece.get("text").word())
            .into_owned(),
    };
    text.string()
        .unwrap_or_else(|| text.items().iter().map(piece).collect())
}

impl Reader {
    pub(crate) fn new(header: &Json) -> Self {
        let (kind, id) = (header.get("type").word(), header.get("id").string());
        // An export has the bare number, and the Bot API a prefix that tells the kind of chat.
        let prefix = match kind.rsplit('_').next() {
            Some("supergroup" | "channel") => "-100",
            Some("group") => "-",
            _ => "",
        };
        let full = |id: &String| {
            if id.starts_with('-') {
                id.clone()
            } else {
                format!("{prefix}{id}")
            }
        };
        let name = header
            .get("name")
            .string()
            .or((kind == "saved_messages").then(|| "Saved Messages".to_owned()));
        Self {
            chat: super::chat(
                id.as_ref().map(|id| Address::new("telegram", &full(id))),
                name,
                !prefix.is_empty(),
            ),
            bot: id
                .filter(|_| kind == "bot_chat")
                .map(|id| format!("user{id}")),
            topics: Vec::new(),
        }
    }

    /// A message is in the topic that its chain of replies leads to.
    fn topic(&mut self, record: &Json) -> Option<u32> {
        let number = |key| u32::try_from(record.get(key).int()?).ok();
        let id = number("id")?;
        let topic = if record.get("action").is("topic_created") {
            id
        } else {
            self.topics[self
                .topics
                .binary_search_by_key(&number("reply_to_message_id")?, |(id, _)| *id)
                .ok()?]
            .1
        };
        if self.topics.last().is_none_or(|(last, _)| *last < id) {
            self.topics.push((id, topic));
        }
        Some(topic)
    }

    pub(crate) fn message(&mut self, record: &Json, zone: &TimeZone) -> Option<Message> {
        let thread = self.topic(record).map(|topic| topic.to_string());
        let seconds = record
            .get("date_unixtime")
            .int()
            .and_then(|seconds| Timestamp::from_second(seconds).ok());
        let author =
            first_text(record, &["from", "from_id"]).unwrap_or_else(|| "unknown".to_owned());
        // An export marks no bots, but their user names must end in "bot" and their names often do.
        let is_bot = self.bot.as_ref().map_or_else(
            || {
                ["Bot", " bot", "_bot"]
                    .iter()
                    .any(|end| author.ends_with(end))
            },
            |bot| record.get("from_id").is(bot),
        );
        let message = Message {
            author,
            at: seconds
                .or_else(|| local_time(&record.get("date"), zone))
                .filter(|_| !record.get("type").is("service"))?,
            speaker: if is_bot {
                Speaker::Agent
            } else {
                Speaker::Person
            },
            id: record.get("id").string().unwrap_or_default(),
            thread,
            ..Message::default()
        };
        let file =
            first_text(record, &["file_name", "media_type"]).map(|name| format!("[file: {name}]"));
        let media = file.or(record.get("photo").exists().then(|| "[photo]".to_owned()));
        let words = text(&record.any(&["text", "text_entities"]));
        let mut parts = vec![words, record.get("poll").get("question").text()];
        parts.extend(ctx_step::telegram::extra_lines(record));
        parts.extend(media);
        for (key, name) in [
            ("location_information", "[location]"),
            ("contact_information", "[contact]"),
        ] {
            parts.extend(record.get(key).exists().then(|| name.to_owned()));
        }
        saying(message, parts)
    }
}
