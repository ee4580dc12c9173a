//! The records of signal-cli, Signal Desktop and signal-export. The account's own messages count as the agent's.

use std::collections::HashMap;

use ctx_step::{Address, Chat, Message, Speaker};
use ctx_text::json::Json;
use jiff::tz::TimeZone;

use super::{files, first_text, local_time, saying};

/// Stands in the text where somebody is mentioned.
const MENTION: char = '\u{fffc}';

fn speaker(is_own: bool) -> Speaker {
    if is_own {
        Speaker::Agent
    } else {
        Speaker::Person
    }
}

/// A record of signal-cli's JSON or JSON-RPC output, taken apart.
struct Received<'a> {
    envelope: Json<'a>,
    /// Set if the account sent it from another device.
    sent: Json<'a>,
    data: Json<'a>,
    sender: Option<String>,
    /// Its time in milliseconds, which is also its id.
    stamp: i64,
    /// The message that it edits.
    edits: Option<i64>,
}

impl<'a> Received<'a> {
    fn of(record: &Json<'a>) -> Option<Self> {
        let params = record.get("params").open();
        let holders = [record.clone(), params.get("result").open(), params];
        let envelope = holders
            .iter()
            .map(|holder| holder.get("envelope"))
            .find(Json::exists)?
            .open();
        let sent = envelope.get("syncMessage").get("sentMessage").open();
        let edits = [&envelope, &sent].map(|holder| holder.get("editMessage"));
        let edit = edits.into_iter().find(Json::exists).unwrap_or_default();
        let data = [
            edit.get("dataMessage"),
            envelope.get("dataMessage"),
            sent.clone(),
        ];
        let data = data.into_iter().find(Json::exists)?.open();
        Some(Self {
            sender: first_text(&envelope, &["sourceNumber", "source", "sourceUuid"]),
            stamp: data
                .get("timestamp")
                .int()
                .or(envelope.get("timestamp").int())?,
            edits: edit.get("targetSentTimestamp").int(),
            envelope,
            sent,
            data,
        })
    }
}

/// A message by its sender and its time. Only its sender can edit or delete it.
type Id = (Option<String>, i64);

/// The edits and deletions in signal-cli's output.
#[derive(Default)]
pub(crate) struct Revisions {
    /// The time of the first version of each edit's message.
    originals: HashMap<Id, i64>,
    /// The time of the version that stands of each changed message; `None` if it was deleted.
    latest: HashMap<Id, Option<i64>>,
}

impl Revisions {
    fn original(&self, sender: &Option<String>, stamp: i64) -> i64 {
        *self
            .originals
            .get(&(sender.clone(), stamp))
            .unwrap_or(&stamp)
    }

    pub(crate) fn note(&mut self, record: &Json) {
        let Some(Received {
            data,
            sender,
            stamp,
            edits,
            ..
        }) = Received::of(record)
        else {
            return;
        };
        if let Some(target) = data.get("remoteDelete").get("timestamp").int() {
            self.latest
                .insert((sender.clone(), self.original(&sender, target)), None);
        } else if let Some(target) = edits {
            let original = self.original(&sender, target);
            self.originals.insert((sender.clone(), stamp), original);
            let latest = self.latest.entry((sender, original)).or_insert(Some(stamp));
            *latest = latest.map(|known| known.max(stamp));
        }
    }
}

/// A message of signal-cli's output. `None` for a receipt, a reaction or the like, and for a version
/// that no longer stands. An edited message keeps the time of its first version.
pub(crate) fn received(record: &Json, revisions: &Revisions) -> Option<(Chat, Message)> {
    let Received {
        envelope,
        sent,
        data,
        sender: number,
        stamp,
        ..
    } = Received::of(record)?;
    let original = revisions.original(&number, stamp);
    let latest = revisions.latest.get(&(number.clone(), original));
    if latest.is_some_and(|latest| *latest != Some(stamp)) {
        return None;
    }

    let author = envelope
        .get("sourceName")
        .string()
        .or(number.clone())
        .unwrap_or_else(|| "unknown".to_owned());
    let group = data.get("groupInfo").open();
    let (id, name) = match group.get("groupId").string() {
        Some(id) => (Some(id), group.get("groupName").string()),
        None if sent.exists() => (
            first_text(
                &sent,
                &["destinationNumber", "destination", "destinationUuid"],
            ),
            None,
        ),
        None => (number, Some(author.clone())),
    };
    let mut text = data.get("message").text();
    for mention in data.get("mentions").items() {
        text = text.replacen(
            MENTION,
            &format!(
                "@{}",
                first_text(&mention, &["name", "number"]).unwrap_or_default()
            ),
            1,
        );
    }
    let message = Message {
        author,
        at: jiff::Timestamp::from_millisecond(original).ok()?,
        speaker: speaker(sent.exists()),
        id: original.to_string(),
        ..Message::default()
    };
    let chat = super::chat(
        id.map(|id| Address::new("signal", &id)),
        name,
        group.exists(),
    );
    Some((
        chat,
        saying(
            message,
            [text]
                .into_iter()
                .chain(files(&data.get("attachments"), &["filename"]))
                .chain(extras(&data)),
        )?,
    ))
}

/// What a message of signal-cli holds beside its text and files.
fn extras(data: &Json) -> Vec<String> {
    let is_long_text = |file: &Json| file.get("contentType").is("text/x-signal-plain");
    let is_cut = data.get("attachments").items().iter().any(is_long_text);
    let rest = is_cut
        .then(|| "[the rest of this long message is in that file, which was not read]".to_owned());
    let sticker = data.get("sticker").exists().then(|| "[sticker]".to_owned());
    let poll = data.get("pollCreate").get("question").string();
    [rest, sticker, poll].into_iter().flatten().collect()
}

/// A line of signal-export's `data.json`.
pub(crate) fn exported(record: &Json, zone: &TimeZone) -> Option<Message> {
    let author = record.get("sender").string()?;
    let at = local_time(&record.get("date"), zone)?;
    let message = Message {
        speaker: speaker(author == "Me"),
        author,
        at,
        ..Message::default()
    };
    saying(
        message,
        [record.get("body").text()]
            .into_iter()
            .chain(files(&record.get("attachments"), &["name"])),
    )
}

/// Reads Signal Desktop's `main.jsonl`, where recipients and chats come before the messages that name them.
#[derive(Default)]
pub(crate) struct Desktop {
    recipients: HashMap<String, Chat>,
    /// The recipient of each chat.
    chats: HashMap<String, String>,
}

fn recipient(record: &Json) -> Chat {
    let (contact, group) = (record.get("contact").open(), record.get("group"));
    let full_name = |source: &str| {
        let parts =
            ["GivenName", "FamilyName"].map(|part| contact.get(&format!("{source}{part}")).text());
        Some(parts.join(" ").trim().to_owned()).filter(|name| !name.is_empty())
    };
    let number = contact
        .get("e164")
        .string()
        .map(|digits| format!("+{}", digits.trim_start_matches('+')));
    let name = group.get("snapshot").get("title").get("title").string();
    let name = name
        .or_else(|| full_name("system"))
        .or_else(|| full_name("profile"))
        .or(number.clone());
    let name = name.or(record.get("self").exists().then(|| "Me".to_owned()));
    super::chat(
        number.map(|number| Address::new("signal", &number)),
        name,
        group.exists(),
    )
}

impl Desktop {
    pub(crate) fn read(&mut self, record: &Json) -> Option<(Chat, Message)> {
        let (kind, inner) = record.fields().into_iter().next()?;
        let inner = inner.open();
        let id = |key: &str| inner.get(key).string();
        match &*kind {
            "recipient" => _ = self.recipients.insert(id("id")?, recipient(&inner)),
            "chat" => _ = self.chats.insert(id("id")?, id("recipientId")?),
            "chatItem" => {
                let chat = self
                    .chats
                    .get(&id("chatId")?)
                    .and_then(|recipient| self.recipients.get(recipient));
                let author =
                    id("authorId").and_then(|author| self.recipients.get(&author)?.name.clone());
                let message = Message {
                    author: author.unwrap_or_else(|| "unknown".to_owned()),
                    at: jiff::Timestamp::from_millisecond(inner.get("dateSent").int()?).ok()?,
                    speaker: speaker(inner.get("outgoing").exists()),
                    ..Message::default()
                };
                let content = inner.get("standardMessage").open();
                let parts = [content.get("text").get("body").text()].into_iter();
                let message = saying(
                    message,
                    parts.chain(files(&content.get("attachments"), &[])),
                )?;
                return Some((
                    chat.cloned()
                        .unwrap_or_else(|| super::chat(None, id("chatId"), false)),
                    message,
                ));
            }
            _ => {}
        }
        None
    }
}
