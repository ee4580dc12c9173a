//! Slack's Web API.

use std::collections::{BTreeSet, HashMap, VecDeque};

use ctx_event::{Address, Chat};
use ctx_text::json::Json;
use jiff::Timestamp;

use super::http::{Client, Reply, Service};
use super::{Api, MAX_PAGES, cut_short};
use crate::platforms::{self, slack};
use crate::{Depth, Error, Reading, Result, Window};

static SLACK: Service = Service {
    name: "Slack",
    url: "https://slack.com/api",
    url_variable: "CTX_SLACK_API_URL",
    token_variable: "SLACK_BOT_TOKEN",
    scheme: "Bearer",
};
const MAX_PAGE: usize = 200;
/// The replies of this many threads go with their channel, and this many of each.
const THREADS: usize = 3;
const REPLIES: usize = 20;

/// What an error code means for the user.
fn explain(method: &str, reply: &Reply) -> String {
    let body = reply.json();
    let Some(code) = body
        .get("error")
        .string()
        .map(|code| ctx_text::brief(&code, 60))
    else {
        return format!(
            "Slack's answer to {method} (HTTP {}) is not the JSON of its API",
            reply.status
        );
    };
    let advice = match code.as_str() {
        "not_in_channel" => "the bot is not a member of the channel; invite it with /invite".to_owned(),
        "channel_not_found" => {
            "no channel has this id, or it is private and the bot is not a member; invite it".to_owned()
        }
        "thread_not_found" => "the channel has no thread with this id; give the `ts` of its first message".to_owned(),
        "missing_scope" => {
            let usual = match method {
                "users.info" => "users:read",
                "conversations.info" => "channels:read (or groups:read, im:read, mpim:read)",
                _ => "channels:history (or groups:history, im:history, mpim:history)",
            };
            let needed = body.get("needed").string().map_or(usual.to_owned(), |needed| ctx_text::brief(&needed, 200));
            format!("the token lacks the scope {needed}; add it to the app and reinstall that")
        }
        "invalid_auth" | "not_authed" => "the token in SLACK_BOT_TOKEN is not valid".to_owned(),
        "token_revoked" | "token_expired" | "account_inactive" => {
            "the token in SLACK_BOT_TOKEN was revoked or has expired; get a new one from the app's settings".to_owned()
        }
        "not_allowed_token_type" => "this kind of token may not do that; use a bot or user token".to_owned(),
        "invalid_cursor" => "its place in the history has expired; try again".to_owned(),
        _ => format!("{method} failed"),
    };
    format!("Slack says {code}: {advice}")
}

fn call(client: &Client, method: &str, query: &[(&str, String)]) -> Result<Reply> {
    let reply = client.get(method, query)?;
    if reply.json().get("ok").is_true() {
        Ok(reply)
    } else {
        Err(Error::Api(explain(method, &reply)))
    }
}

/// Looks up each user once, and gives up at the first failure that is not about that user.
struct Names<'a> {
    client: &'a Client,
    known: HashMap<String, Option<slack::User>>,
    failure: Option<Error>,
}

impl Names<'_> {
    fn get(&mut self, id: &str) -> Option<slack::User> {
        if !self.known.contains_key(id) && self.failure.is_none() {
            let user = match call(self.client, "users.info", &[("user", id.to_owned())]) {
                Ok(reply) => slack::User::read(&reply.json().get("user").open()),
                Err(error) => {
                    self.failure =
                        Some(error).filter(|error| !error.to_string().contains("user_not_"));
                    None
                }
            };
            self.known.insert(id.to_owned(), user);
        }
        self.known.get(id)?.clone()
    }
}

struct Reader<'a> {
    client: &'a Client,
    names: Names<'a>,
    window: Window,
    chat: Chat,
    depth: Depth,
    /// The arguments that every page shares.
    query: Vec<(&'static str, String)>,
    has_read: bool,
    /// The channel's threads whose replies have not been read, by the time of their last reply.
    threads: BTreeSet<(Option<Timestamp>, String)>,
}

/// The argument that asks for the page after this one, if there is one.
fn next_page(page: &Json, bound: &'static str) -> Option<(&'static str, String)> {
    let cursor = page
        .get("response_metadata")
        .get("next_cursor")
        .string()
        .map(|cursor| ("cursor", cursor));
    let last = || {
        page.get("messages")
            .items()
            .last()?
            .get("ts")
            .string()
            .filter(|_| page.get("has_more").is_true())
    };
    cursor.or_else(|| Some((bound, last()?)))
}

impl Reader<'_> {
    fn page(&self, method: &str, limit: usize, more: &[(&'static str, String)]) -> Result<Reply> {
        let shared = self
            .query
            .iter()
            .filter(|(name, _)| more.iter().all(|(other, _)| name != other));
        let query: Vec<_> = shared
            .chain(more)
            .cloned()
            .chain([("limit", limit.min(MAX_PAGE).to_string())])
            .collect();
        call(self.client, method, &query)
    }

    /// Pages come newest first, and a short one is not the last.
    fn history(&mut self, of_parent: bool) -> Result<()> {
        let mut next = None;
        for _ in 0..MAX_PAGES {
            let missing = self.window.missing(&self.chat, of_parent);
            if missing == 0 {
                if !of_parent {
                    self.window.leave_more();
                }
                return Ok(());
            }
            let reply = self.page("conversations.history", missing, next.as_slice())?;
            self.has_read = true;
            let (page, mut is_past) = (reply.json(), false);
            for record in page.get("messages").items() {
                let Some(message) = slack::message(&record, &mut |id| self.names.get(id)) else {
                    continue;
                };
                is_past |= message.at < self.depth.since;
                if message.replies > 0 && !of_parent && message.at >= self.depth.since {
                    let last = slack::time(&record.get("latest_reply").word());
                    self.threads.insert((last, message.id.clone()));
                }
                self.window.add(message);
            }
            match next_page(&page, "latest").filter(|_| !is_past) {
                None => return Ok(()),
                after if after == next => break,
                after => next = after,
            }
        }
        Err(Error::Api("Slack's pages do not end".to_owned()))
    }

    /// A channel's history leaves out what is said in its threads.
    fn channel(&mut self) -> Result<()> {
        self.history(false)?;
        for _ in 0..if self.depth.replies { THREADS } else { 0 } {
            self.threads
                .pop_last()
                .map_or(Ok(()), |(_, thread)| self.replies(&thread, REPLIES))?;
        }
        Ok(())
    }

    fn thread(&mut self, thread: &str) -> Result<()> {
        // One reply more than is wanted shows that there are more.
        self.replies(
            thread,
            self.window.missing(&self.chat, false).saturating_add(1),
        )?;
        self.history(true)
    }

    /// Replies come oldest first, so the newest are only reached by reading them all.
    fn replies(&mut self, thread: &str, room: usize) -> Result<()> {
        let (mut next, mut newest, mut root) = (None, VecDeque::new(), None);

        let mut read = || {
            for _ in 0..MAX_PAGES {
                let more: Vec<_> = next
                    .iter()
                    .cloned()
                    .chain([("ts", thread.to_owned())])
                    .collect();
                let reply = self.page("conversations.replies", MAX_PAGE, &more)?;
                let page = reply.json();
                for record in page.get("messages").raw_items() {
                    if Json::Raw(record).get("ts").is(thread) {
                        root = Some(record.to_owned());
                    } else {
                        newest.push_back(record.to_owned());
                        newest.drain(..newest.len().saturating_sub(room));
                    }
                }
                match next_page(&page, "oldest") {
                    None => return Ok(()),
                    after if after == next => break,
                    after => next = after,
                }
            }
            Err(Error::Api("Slack's pages do not end".to_owned()))
        };
        let read = read();
        self.has_read |= read.is_ok() || root.is_some() || !newest.is_empty();
        for record in root.iter().chain(&newest) {
            let message = slack::message(&Json::Raw(record).open(), &mut |id| self.names.get(id));
            if let Some(message) = message {
                self.window.add(message);
            }
        }
        read.map_err(|error| {
            if self.has_read {
                Error::Api(format!("the newest replies are missing. {error}"))
            } else {
                error
            }
        })
    }
}

pub(super) fn read(api: &Api, address: &Address, depth: Depth) -> Result<Reading> {
    let client = &Client::new(&SLACK, api)?;
    if !address.id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Err(Error::Api(format!(
            "Slack needs a channel's id, like C0123ABC, and not `{}`",
            address.id
        )));
    }
    // Session keys are lower-cased.
    let address = Address {
        id: address.id.to_uppercase(),
        ..address.clone()
    };
    let mut query = vec![("channel", address.id.clone())];
    let (info, mut warnings) = (call(client, "conversations.info", &query), Vec::new());
    let chat = match &info {
        Ok(reply) => {
            let channel = reply.json().get("channel").open();
            let is_private = ["is_im", "is_mpim", "is_private"]
                .iter()
                .any(|flag| channel.get(flag).is_true());
            let name = channel.get("name").string().map(|name| format!("#{name}"));
            platforms::chat(Some(address.clone()), name, channel.exists() && !is_private)
        }
        // The next call would only wait as long again.
        Err(Error::TimedOut(cause)) => return Err(Error::TimedOut(cause.clone())),
        Err(error) => {
            warnings.push(format!(
                "the chat counts as private, since its kind is not known. {error}"
            ));
            platforms::chat(Some(address.clone()), None, false)
        }
    };
    query.extend(
        (depth.since > Timestamp::UNIX_EPOCH)
            .then(|| ("oldest", depth.since.as_second().to_string())),
    );
    let names = Names {
        client,
        known: HashMap::new(),
        failure: None,
    };
    let window = Window::new(depth, address.thread.clone());
    let mut reader = Reader {
        client,
        names,
        window,
        chat,
        depth,
        query,
        has_read: false,
        threads: BTreeSet::new(),
    };
    let read = match &address.thread {
        Some(thread) => reader.thread(thread),
        None => reader.channel(),
    };
    let faults = match read {
        Err(error) if !reader.has_read => return Err(error),
        read => read.err().map(cut_short).into_iter().collect(),
    };
    warnings.extend(
        reader
            .names
            .failure
            .map(|error| format!("ids stand in for some names. {error}")),
    );
    let mut reading = Reading {
        faults,
        warnings,
        ..reader.window.finish(reader.chat)
    };
    reading
        .limits
        .extend(reader.threads.last().map(|(_, latest)| {
            let threads = ctx_text::count(reader.threads.len(), "thread");
            format!("the replies in {threads} were not read; `--thread {latest}` reads the latest")
        }));
    Ok(reading)
}
