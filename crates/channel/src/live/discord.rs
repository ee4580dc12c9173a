//! Discord's HTTP API.

use ctx_event::{Address, Chat};
use ctx_text::json::Json;

use super::http::{Client, Reply, Service};
use super::{Api, MAX_PAGES, cut_short};
use crate::platforms::{self, discord};
use crate::{Depth, Error, Reading, Result, Window};

static DISCORD: Service = Service {
    name: "Discord",
    url: "https://discord.com/api/v10",
    url_variable: "CTX_DISCORD_API_URL",
    token_variable: "DISCORD_BOT_TOKEN",
    scheme: "Bot",
};
const MAX_PAGE: usize = 100;
const VIEW_CHANNEL: i64 = 1 << 10;
const NO_HISTORY: &str =
    "Discord gave no messages, as it does when the bot lacks the Read Message History permission";
const NO_CONTENT: &str = "Discord gave messages without their text, as it does when the bot lacks the Message Content \
                          intent; turn that on in the Developer Portal";

fn call(client: &Client, path: &str, query: &[(&str, String)]) -> Result<Reply> {
    let reply = client.get(path, query)?;
    let (body, status) = (reply.json(), reply.status);
    let advice = match (status, body.get("code").int()) {
        (200, _) if matches!(body, Json::Object(_) | Json::Array(_)) => None,
        (_, Some(50001)) => Some("Missing Access (50001): the bot is not a member of the server or thread, or lacks the View Channel permission".to_owned()),
        (_, Some(50013)) => Some("Missing Permissions (50013): the bot needs View Channel and Read Message History there".to_owned()),
        (_, Some(40333)) => Some("Cloudflare blocked the request (40333); a proxy may have changed its User-Agent".to_owned()),
        (_, Some(10003)) => Some("Unknown Channel (10003): no channel or thread has this id".to_owned()),
        (401, _) => Some("Unauthorized (401): DISCORD_BOT_TOKEN is not a valid bot token".to_owned()),
        _ => Some(format!("HTTP {status}: {}", body.get("message").string().map_or("not the JSON of its API".to_owned(), |text| ctx_text::brief(&text, 200)))),
    };
    advice
        .map_or(Ok(()), |advice| {
            Err(Error::Api(format!("Discord says {advice}")))
        })
        .map(|()| reply)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Direct,
    Thread,
    /// It holds threads and no messages.
    Forum,
}

struct Channel {
    id: String,
    kind: Kind,
    name: Option<String>,
    is_private: bool,
    parent: Option<String>,
    is_known_empty: bool,
}

impl Channel {
    fn get(client: &Client, id: &str) -> Result<Self> {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::Api(format!(
                "Discord needs a channel's or thread's id, which is a number, and not `{id}`"
            )));
        }
        let reply = call(client, &format!("channels/{id}"), &[])?;
        let channel = reply.json();
        let number = channel.get("type").int();
        let kind = match number {
            Some(1 | 3) | None => Kind::Direct,
            Some(10..=12) => Kind::Thread,
            Some(15 | 16) => Kind::Forum,
            Some(_) => Kind::Text,
        };
        // The role of everyone has the id of its server.
        let hides_it = |rule: &Json| {
            rule.get("id").string() == channel.get("guild_id").string()
                && rule
                    .get("deny")
                    .int()
                    .is_some_and(|denied| denied & VIEW_CHANNEL != 0)
        };
        let is_hidden = channel
            .get("permission_overwrites")
            .items()
            .iter()
            .any(hides_it);
        Ok(Self {
            id: id.to_owned(),
            kind,
            name: channel.get("name").string(),
            is_private: kind == Kind::Direct || number == Some(12) || is_hidden,
            parent: channel
                .get("parent_id")
                .string()
                .filter(|_| kind == Kind::Thread),
            is_known_empty: matches!(channel.get("last_message_id"), Json::Raw("null")),
        })
    }
}

struct Reader<'a> {
    client: &'a Client,
    window: Window,
    chat: Chat,
    depth: Depth,
    faults: Vec<String>,
    has_read: bool,
}

impl Reader<'_> {
    fn fault(&mut self, text: &str) {
        if !self.faults.iter().any(|known| known == text) {
            self.faults.push(text.to_owned());
        }
    }

    /// Pages come newest first.
    fn history(&mut self, channel: &Channel, thread: Option<&str>, of_parent: bool) -> Result<()> {
        let (mut before, mut has_intent) = (None, false);
        for _ in 0..MAX_PAGES {
            let limit = self.window.missing(&self.chat, of_parent).min(MAX_PAGE);
            if limit == 0 {
                if !of_parent {
                    self.window.leave_more();
                }
                return Ok(());
            }
            let query: Vec<_> = [("limit", limit.to_string())]
                .into_iter()
                .chain(before.map(|id: i64| ("before", id.to_string())))
                .collect();
            let reply = call(
                self.client,
                &format!("channels/{}/messages", channel.id),
                &query,
            )?;
            let records = reply.json().items();
            self.has_read = true;
            if records.is_empty() && before.is_none() && !channel.is_known_empty {
                self.fault(NO_HISTORY);
            }
            let mut is_blanked = false;
            for record in &records {
                let starter = Some(record.get("referenced_message").open())
                    .filter(|_| record.get("type").int() == Some(21));
                match starter.map_or_else(
                    || discord::message(record, thread),
                    |starter| discord::message(&starter, None),
                ) {
                    Some(message) => self.window.add(message),
                    None => {
                        is_blanked |= discord::is_written(record)
                            && record.get("components").items().is_empty();
                    }
                }
            }
            // Without the intent, a person's text only comes through if it mentions the bot.
            has_intent |= records.iter().any(|record| {
                !record.get("author").get("bot").is_true()
                    && record.get("mentions").items().is_empty()
                    && record.get("content").string().is_some()
            });
            if is_blanked && !has_intent && channel.kind != Kind::Direct {
                self.fault(NO_CONTENT);
                return Ok(());
            }
            let oldest = records
                .iter()
                .filter_map(|record| record.get("id").int())
                .min();
            let is_past = records
                .iter()
                .filter_map(discord::time)
                .any(|at| at < self.depth.since);
            if is_past || oldest.is_none() || oldest == before {
                return Ok(());
            }
            before = oldest;
        }
        Err(Error::Api("Discord's pages do not end".to_owned()))
    }

    /// A thread that was begun from a message has that message's id. Any other has no such message.
    fn root(&mut self, thread: &Channel, parent: &Channel) {
        let home = if parent.kind == Kind::Forum {
            thread
        } else {
            parent
        };
        let reply = call(
            self.client,
            &format!("channels/{}/messages/{}", home.id, thread.id),
            &[],
        )
        .ok();
        let root = reply
            .and_then(|reply| discord::message(&reply.json(), None))
            .filter(|root| root.id == thread.id);
        if let Some(root) = root {
            self.window.add(root);
        }
    }

    fn thread(&mut self, thread: &Channel, parent: Result<Channel>) -> Result<()> {
        self.history(thread, Some(&thread.id), false)?;
        let parent = parent?;
        if !self.window.has_root() {
            self.root(thread, &parent);
        }
        if parent.kind == Kind::Forum {
            Ok(())
        } else {
            self.history(&parent, None, true)
        }
    }
}

pub(super) fn read(api: &Api, address: &Address, depth: Depth) -> Result<Reading> {
    let client = &Client::new(&DISCORD, api)?;
    let own = Channel::get(client, address.thread.as_ref().unwrap_or(&address.id))?;
    if own.kind == Kind::Forum {
        return Err(Error::Api(format!(
            "{address} is a forum, which holds only threads; name one with --thread"
        )));
    }
    let parent_id = own
        .parent
        .clone()
        .or(Some(address.id.clone()).filter(|id| *id != own.id));
    let parent = parent_id.as_ref().map(|id| Channel::get(client, id));
    let is_private = own.is_private
        || parent
            .as_ref()
            .is_some_and(|parent| parent.as_ref().map_or(true, |it| it.is_private));
    let name = own.name.as_ref().map(|name| {
        if own.kind == Kind::Direct {
            name.clone()
        } else {
            format!("#{name}")
        }
    });
    let address = match &parent_id {
        Some(id) => Address {
            thread: Some(own.id.clone()),
            ..Address::new("discord", id)
        },
        None => address.without_thread(),
    };
    let window = Window::new(depth, address.thread.clone());
    let chat = platforms::chat(Some(address), name, !is_private);
    let mut reader = Reader {
        client,
        window,
        chat,
        depth,
        faults: Vec::new(),
        has_read: false,
    };
    let read = match parent {
        Some(parent) => reader.thread(&own, parent),
        None => reader.history(&own, None, false),
    };
    match read {
        Err(error) if !reader.has_read => return Err(error),
        read => reader.faults.extend(read.err().map(cut_short)),
    }
    Ok(Reading {
        faults: reader.faults,
        ..reader.window.finish(reader.chat)
    })
}
