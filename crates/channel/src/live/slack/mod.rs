//! Reads a channel or a thread through Slack's Web API.

mod api;

use std::collections::VecDeque;

use ctx_step::{Address, Chat, Message};
use ctx_text::json::Json;
use jiff::Timestamp;

use self::api::{Names, SLACK, call};
use super::http::Client;
use super::{Api, Gaps, MAX_PAGES, REPLIES, THREADS, cut_short};
use crate::platforms::{self, slack};
use crate::{Depth, Error, Reading, Result, Window};

const MAX_PAGE: usize = 200;

/// The argument that asks for the page after this one.
type Next = (&'static str, String);

/// A thread of the channel that has replies in the period.
struct Thread {
    last_reply: Timestamp,
    starter: Message,
}

struct Reader<'a> {
    client: &'a Client,
    names: Names<'a>,
    channel: String,
    window: Window,
    chat: Chat,
    depth: Depth,
    gaps: Gaps,
    has_read: bool,
    threads: Vec<Thread>,
}

/// Without a cursor, the next page is asked for by `bound`, the time of this one's last message.
fn next_page(page: &Json, bound: &'static str) -> Option<Next> {
    if let Some(cursor) = page.get("response_metadata").get("next_cursor").string() {
        return Some(("cursor", cursor));
    }
    let last = page.get("messages").items().pop()?.get("ts").string()?;
    page.get("has_more").is_true().then_some((bound, last))
}

fn endless() -> Error {
    Error::Api("Slack's pages do not end".into())
}

impl Reader<'_> {
    fn query(&self, limit: usize, next: Option<&Next>) -> Vec<Next> {
        let limit = limit.min(MAX_PAGE).to_string();
        let mut query = vec![("channel", self.channel.clone()), ("limit", limit)];
        query.extend(next.cloned());
        query
    }

    fn message(&mut self, record: &Json) -> Option<Message> {
        let message = slack::message(record, &mut |id| self.names.get(id));
        let at = slack::time(&record.get("ts").word());
        let is_wanted = slack::is_written(record) && at.is_none_or(|at| at >= self.depth.since);
        self.gaps.unreadable += usize::from(is_wanted && message.is_none());
        message
    }

    /// Reads from the newest message back. Given `oldest`, Slack would page forward from there, and
    /// a thread is listed under the time of its start, so the period is not named.
    fn history(&mut self, of_parent: bool) -> Result<()> {
        let reach = if of_parent {
            0
        } else {
            self.window.reach(&self.chat)
        };
        let (mut next, mut seen, mut is_past) = (None, 0, false);
        for _ in 0..MAX_PAGES {
            let missing = if is_past {
                0
            } else {
                self.window.missing(&self.chat, of_parent)
            };
            let wanted = missing.max(reach.saturating_sub(seen));
            if wanted == 0 {
                self.stop_early(of_parent, is_past, seen);
                return Ok(());
            }
            let query = self.query(wanted, next.as_ref());
            let reply = match call(self.client, "conversations.history", &query) {
                Ok(reply) => reply,
                // All that was wanted has been read, and only the search for old threads ends.
                Err(_) if missing == 0 => {
                    self.stop_early(of_parent, is_past, seen);
                    return Ok(());
                }
                Err(error) => return Err(error),
            };
            self.has_read = true;

            let page = reply.json();
            for record in page.get("messages").items() {
                seen += 1;
                is_past |= self.take(&record, of_parent);
            }
            match next_page(&page, "latest") {
                None => return Ok(()),
                after if after == next => break,
                after => next = after,
            }
        }
        Err(endless())
    }

    /// Takes a message of the channel's history. Returns whether it is from before the period.
    fn take(&mut self, record: &Json, of_parent: bool) -> bool {
        let is_recent =
            |key: &str| slack::time(&record.get(key).word()).filter(|at| *at >= self.depth.since);
        let (is_old, last_reply) = (is_recent("ts").is_none(), is_recent("latest_reply"));
        if is_old && last_reply.is_none() {
            self.window.note_older();
        } else if let Some(message) = self.message(record) {
            if message.replies > 0 && !of_parent {
                self.threads.push(Thread {
                    last_reply: last_reply.unwrap_or(message.at),
                    starter: message.clone(),
                });
            }
            self.window.add(message);
        }
        is_old
    }

    fn stop_early(&mut self, of_parent: bool, is_past: bool, seen: usize) {
        match (of_parent, is_past) {
            (true, _) => {}
            (false, false) => self.window.leave_more(),
            (false, true) => self.gaps.limits.push(format!(
                "a thread that began before the newest {seen} messages may have new replies; \
                `--thread` reads one"
            )),
        }
    }

    /// A channel's history leaves out what is said in its threads.
    fn channel(&mut self) -> Result<()> {
        let listed = self.history(false);
        self.threads.sort_by_key(|thread| thread.last_reply);
        for _ in 0..if self.depth.replies { THREADS } else { 0 } {
            let Some(Thread { starter, .. }) = self.threads.pop() else {
                break;
            };
            let id = starter.id.clone();
            self.window.add_starter(starter);
            self.replies(&id, REPLIES)?;
        }
        listed
    }

    fn thread(&mut self, thread: &str) -> Result<()> {
        self.replies(thread, self.window.missing(&self.chat, false))?;
        self.history(true)
    }

    /// Keeps the newest `room` replies. They come oldest first, so all have to be fetched.
    fn replies(&mut self, thread: &str, room: usize) -> Result<()> {
        let mut records = Replies::default();
        let fetched = self.fetch_replies(thread, room, &mut records);
        self.has_read |= fetched.is_ok() || records.root.is_some();
        if records.has_dropped {
            self.window.leave_more();
        }
        for record in records.root.iter().chain(&records.newest) {
            if let Some(message) = self.message(&Json::Raw(record).open()) {
                self.window.add(message);
            }
        }
        match fetched {
            Err(error) if self.has_read => Err(Error::Api(
                format!("the newest replies in thread {thread} were not reached. {error}").into(),
            )),
            fetched => fetched,
        }
    }

    fn fetch_replies(&self, thread: &str, room: usize, records: &mut Replies) -> Result<()> {
        let since = self.depth.since.as_second();
        let mut next = (since > 0).then(|| ("oldest", since.to_string()));
        let start = next.clone();
        for _ in 0..MAX_PAGES {
            let mut query = self.query(MAX_PAGE, next.as_ref());
            query.push(("ts", thread.to_owned()));
            // A cursor only holds for the bounds that it was given with.
            query.extend(
                start
                    .clone()
                    .filter(|_| matches!(next, Some(("cursor", _)))),
            );
            let reply = call(self.client, "conversations.replies", &query)?;
            let page = reply.json();
            for record in page.get("messages").raw_items() {
                records.add(record, thread, room);
            }
            match next_page(&page, "oldest") {
                None => return Ok(()),
                after if after == next => break,
                after => next = after,
            }
        }
        Err(endless())
    }
}

/// The records of a thread's first message and of its newest replies.
#[derive(Default)]
struct Replies {
    root: Option<String>,
    newest: VecDeque<String>,
    has_dropped: bool,
}

impl Replies {
    fn add(&mut self, record: &str, thread: &str, room: usize) {
        if Json::Raw(record).get("ts").is(thread) {
            self.root = Some(record.to_owned());
            return;
        }
        self.newest.push_back(record.to_owned());
        if self.newest.len() > room {
            self.newest.pop_front();
            self.has_dropped = true;
        }
    }
}

/// The chat at `address`. One whose kind cannot be learnt counts as private, with a warning.
fn chat_at(client: &Client, address: &Address, warnings: &mut Vec<String>) -> Result<Chat> {
    match call(
        client,
        "conversations.info",
        &[("channel", address.id.clone())],
    ) {
        Ok(reply) => {
            let channel = reply.json().get("channel").open();
            let flags = ["is_im", "is_mpim", "is_private"];
            let is_private = flags.iter().any(|flag| channel.get(flag).is_true());
            let name = channel.get("name").string().map(|name| format!("#{name}"));
            Ok(platforms::chat(
                Some(address.clone()),
                name,
                channel.exists() && !is_private,
            ))
        }
        // The next call would only wait as long again.
        Err(error @ Error::TimedOut(_)) => Err(error),
        Err(error) => {
            warnings.push(format!(
                "the chat counts as private, since its kind is not known. {error}"
            ));
            Ok(platforms::chat(Some(address.clone()), None, false))
        }
    }
}

pub(super) fn read(api: &Api, address: &Address, depth: Depth) -> Result<Reading> {
    let client = &Client::new(&SLACK, api)?;
    if !address.id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Err(Error::Api(
            format!(
                "Slack needs a channel's id, like C0123ABC, and not `{}`",
                address.id
            )
            .into(),
        ));
    }
    // Session keys are lower-cased.
    let address = Address {
        id: address.id.to_uppercase(),
        ..address.clone()
    };
    let mut warnings = Vec::new();
    let mut reader = Reader {
        client,
        names: Names::new(client),
        channel: address.id.clone(),
        window: Window::new(depth, address.thread.clone()),
        chat: chat_at(client, &address, &mut warnings)?,
        depth,
        gaps: Gaps::default(),
        has_read: false,
        threads: Vec::new(),
    };
    let read = match &address.thread {
        Some(thread) => reader.thread(thread),
        None => reader.channel(),
    };
    match read {
        Err(error) if !reader.has_read => return Err(error),
        Err(error) => reader.gaps.fault(cut_short(error)),
        Ok(()) => {}
    }

    let unread: Vec<_> = reader
        .threads
        .iter()
        .map(|it| it.starter.id.as_str())
        .collect();
    reader.gaps.leave_threads(&unread);
    let unnamed = reader.names.failure;
    warnings.extend(unnamed.map(|error| format!("ids stand in for some names. {error}")));
    let reading = reader.gaps.added_to(reader.window.finish(reader.chat));
    Ok(Reading {
        warnings,
        ..reading
    })
}
