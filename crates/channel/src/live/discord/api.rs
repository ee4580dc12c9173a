//! The calls of Discord's HTTP API, what its errors mean, and what it says of channels and servers.

use std::cell::OnceCell;
use std::collections::HashMap;

use ctx_text::Complaint;
use ctx_text::json::Json;

use crate::live::http::{Client, Reply, Service};
use crate::{Error, Result};

pub(super) static DISCORD: Service = Service {
    name: "Discord",
    url: "https://discord.com/api/v10",
    url_variable: "CTX_DISCORD_API_URL",
    token_variable: "DISCORD_BOT_TOKEN",
    scheme: "Bot",
};

const ADMINISTRATOR: i64 = 1 << 3;
const VIEW_CHANNEL: i64 = 1 << 10;

/// The cause of a refusal, and its remedy.
fn explain(status: u16, body: &Json) -> Complaint {
    match (status, body.get("code").int()) {
        (_, Some(50001)) => Complaint::new(
            "Missing Access (50001): the bot is not in the server or thread, or lacks View Channel \
            there",
        )
        .hint("invite it, or give its role that permission"),
        (_, Some(50013)) => Complaint::new(
            "Missing Permissions (50013): give the bot View Channel and Read Message History there",
        ),
        (_, Some(40333)) => Complaint::new(
            "Cloudflare blocked the request (40333); a proxy may have changed its User-Agent",
        ),
        (_, Some(10003)) => {
            Complaint::new("Unknown Channel (10003): no channel or thread has this id")
                .hint("copy its link again")
        }
        (_, Some(10008)) => Complaint::new(
            "Unknown Message (10008): no thread or message has this id; it may be deleted",
        ),
        (401, _) => Complaint::new(
            "Unauthorized (401): DISCORD_BOT_TOKEN is not a valid bot token, or was reset",
        )
        .hint(
            "get a \
            new one in the Developer Portal",
        ),
        _ => {
            let message = body
                .get("message")
                .string()
                .map(|it| ctx_text::brief(&it, 200));
            Complaint::new(format!(
                "HTTP {status}: {}",
                message.as_deref().unwrap_or("not the JSON of its API")
            ))
        }
    }
}

pub(super) fn call(client: &Client, path: &str, query: &[(&str, String)]) -> Result<Reply> {
    let reply = client.get(path, query)?;
    if reply.status == 200 && matches!(reply.json(), Json::Object(_) | Json::Array(_)) {
        return Ok(reply);
    }
    Err(Error::Api(
        explain(reply.status, &reply.json()).after("Discord says "),
    ))
}

/// Fails unless `id` can go into a path.
pub(super) fn check_id(id: &str) -> Result<()> {
    if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::Api(
            format!("Discord needs a channel's or thread's id, which is a number, and not `{id}`")
                .into(),
        ));
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Direct,
    Thread,
    /// It holds threads and no messages.
    Forum,
}

pub(super) struct Channel {
    pub id: String,
    pub kind: Kind,
    pub name: Option<String>,
    pub server: Option<String>,
    /// The channel that a thread is in.
    pub parent: Option<String>,
    pub last_message: Option<i64>,
    pub is_known_empty: bool,
    pub is_private_thread: bool,
    /// Whether its own rules show it to everyone, if they say.
    is_shown: Option<bool>,
}

impl Channel {
    pub(super) fn get(client: &Client, id: &str) -> Result<Self> {
        check_id(id)?;
        let reply = call(client, &format!("channels/{id}"), &[])?;
        Ok(Self::of(id.to_owned(), &reply.json()))
    }

    /// A thread in a list, unless its id is no number.
    pub(super) fn listed(channel: &Json) -> Option<Self> {
        Some(Self::of(channel.get("id").int()?.to_string(), channel))
    }

    fn of(id: String, channel: &Json) -> Self {
        let number = channel.get("type").int();
        let kind = match number {
            Some(1 | 3) | None => Kind::Direct,
            Some(10..=12) => Kind::Thread,
            Some(15 | 16) => Kind::Forum,
            Some(_) => Kind::Text,
        };
        let server = channel.get("guild_id").int().map(|id| id.to_string());
        // The role of everyone has the id of its server.
        let mut rules = channel.get("permission_overwrites").items().into_iter();
        let rule = rules
            .find(|rule| rule.get("id").string() == server)
            .unwrap_or_default();
        let sets = |key: &str| {
            rule.get(key)
                .int()
                .is_some_and(|bits| bits & VIEW_CHANNEL != 0)
        };
        Self {
            id,
            kind,
            name: channel.get("name").string(),
            parent: channel
                .get("parent_id")
                .string()
                .filter(|_| kind == Kind::Thread),
            last_message: channel.get("last_message_id").int(),
            is_known_empty: matches!(channel.get("last_message_id"), Json::Raw("null")),
            is_private_thread: number == Some(12),
            is_shown: (sets("allow") || sets("deny")).then(|| sets("allow")),
            server,
        }
    }

    /// Whether everyone in its server can read it. A thread is as open as its channel.
    pub(super) fn is_public(&self, server: &Server) -> bool {
        match self.kind {
            Kind::Direct => false,
            Kind::Thread => !self.is_private_thread,
            Kind::Text | Kind::Forum => self.is_shown.unwrap_or_else(|| server.shows_channels()),
        }
    }
}

/// The roles and channels of a server, each fetched when it is first needed.
pub(super) struct Server<'a> {
    client: &'a Client,
    id: Option<String>,
    /// The name and the permissions of each role, by its id.
    roles: OnceCell<HashMap<String, (String, i64)>>,
    channels: OnceCell<HashMap<String, (String, i64)>>,
}

impl<'a> Server<'a> {
    pub(super) fn new(client: &'a Client, id: Option<String>) -> Self {
        Self {
            client,
            id,
            roles: OnceCell::new(),
            channels: OnceCell::new(),
        }
    }

    fn list(&self, what: &str) -> Option<HashMap<String, (String, i64)>> {
        let reply = call(
            self.client,
            &format!("guilds/{}/{what}", self.id.as_ref()?),
            &[],
        )
        .ok()?;
        let entry = |item: &Json| {
            let permissions = item.get("permissions").int().unwrap_or(0);
            Some((
                item.get("id").string()?,
                (item.get("name").text(), permissions),
            ))
        };
        Some(reply.json().items().iter().filter_map(entry).collect())
    }

    fn role(&self, id: &str) -> Option<&(String, i64)> {
        self.roles
            .get_or_init(|| self.list("roles").unwrap_or_default())
            .get(id)
    }

    /// Whether everyone sees a channel that has no rule of its own. If that cannot be learnt, no.
    fn shows_channels(&self) -> bool {
        let everyone = self.id.as_ref().and_then(|id| self.role(id));
        everyone.is_some_and(|(_, permissions)| permissions & (VIEW_CHANNEL | ADMINISTRATOR) != 0)
    }

    /// What a mention such as `#1` or `@&2` shows.
    pub(super) fn shown(&self, mention: &str) -> Option<String> {
        if let Some(id) = mention.strip_prefix("@&") {
            return Some(format!("@{}", self.role(id)?.0.trim_start_matches('@')));
        }
        let id = mention.strip_prefix('#')?;
        let channels = self
            .channels
            .get_or_init(|| self.list("channels").unwrap_or_default());
        Some(format!("#{}", channels.get(id)?.0))
    }

    /// The threads of `channel` that are active or were lately archived.
    pub(super) fn threads_of(&self, channel: &Channel) -> Result<Vec<Channel>> {
        let (Some(server), mut threads) = (&self.id, Vec::new()) else {
            return Ok(Vec::new());
        };
        let active = format!("guilds/{server}/threads/active");
        for path in [
            active,
            format!("channels/{}/threads/archived/public", channel.id),
        ] {
            let reply = call(self.client, &path, &[])?;
            threads.extend(
                reply
                    .json()
                    .get("threads")
                    .items()
                    .iter()
                    .filter_map(Channel::listed),
            );
        }
        threads.retain(|thread| thread.parent.as_ref() == Some(&channel.id));
        Ok(threads)
    }
}
