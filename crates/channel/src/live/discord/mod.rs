//! Reads a channel, a thread or one message through Discord's HTTP API.

mod api;

use ctx_step::{Address, Chat, Message};
use ctx_text::Complaint;
use ctx_text::json::Json;

use self::api::{Channel, DISCORD, Kind, Server, call};
use super::http::Client;
use super::{Api, Gaps, MAX_PAGES, REPLIES, THREADS, cut_short};
use crate::platforms::{self, discord};
use crate::{Depth, Error, Reading, Result, Window};

const MAX_PAGE: usize = 100;
/// The type of the message that stands in a thread for the one that it was begun from.
const STARTER: i64 = 21;
const NO_HISTORY: &str = "Discord gave no messages, as it does when the bot lacks the Read Message \
    History permission; give its role that";
const NO_CONTENT: &str = "Discord gave messages without their text, as it does when the bot lacks \
    the Message Content intent; turn that on in the Developer Portal";

/// Why a channel's messages are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It is the channel or thread that was asked for.
    Own,
    /// It is the channel around that thread.
    Parent,
    /// It is a thread in that channel.
    Replies,
}

struct Reader<'a> {
    client: &'a Client,
    server: Server<'a>,
    window: Window,
    chat: Chat,
    depth: Depth,
    gaps: Gaps,
    has_read: bool,
    /// A person's text came through without a mention of the bot, which takes the intent.
    has_intent: bool,
    /// The threads that the channel's messages name.
    threads: Vec<Channel>,
}

impl Reader<'_> {
    fn message(&self, record: &Json, thread: Option<&str>) -> Option<Message> {
        discord::message(record, thread, &|mention| self.server.shown(mention))
    }

    /// Pages come newest first.
    fn history(&mut self, channel: &Channel, purpose: Purpose) -> Result<()> {
        let (mut before, mut seen) = (None::<i64>, 0);
        for _ in 0..MAX_PAGES {
            let limit = match purpose {
                Purpose::Replies => REPLIES.saturating_sub(seen),
                _ => self.window.missing(&self.chat, purpose == Purpose::Parent),
            };
            if limit == 0 {
                if purpose != Purpose::Parent {
                    self.window.leave_more();
                }
                return Ok(());
            }
            let mut query = vec![("limit", limit.min(MAX_PAGE).to_string())];
            query.extend(before.map(|id| ("before", id.to_string())));
            let reply = call(
                self.client,
                &format!("channels/{}/messages", channel.id),
                &query,
            )?;
            let records = reply.json().items();
            (self.has_read, seen) = (true, seen + records.len());
            if records.is_empty() && before.is_none() && !channel.is_known_empty {
                self.gaps.fault(NO_HISTORY);
            }

            let blank = self.take_page(&records, channel);
            if blank > 0 && !self.has_intent && channel.kind != Kind::Direct {
                self.gaps.fault(NO_CONTENT);
                return Ok(());
            }
            self.gaps.unreadable += blank;

            let oldest = records.iter().filter_map(|it| it.get("id").int()).min();
            let is_past = records
                .iter()
                .filter_map(discord::time)
                .any(|at| at < self.depth.since);
            if is_past || oldest.is_none() || oldest == before {
                return Ok(());
            }
            before = oldest;
        }
        Err(Error::Api("Discord's pages do not end".into()))
    }

    /// Returns how many messages of the period held nothing.
    fn take_page(&mut self, records: &[Json], channel: &Channel) -> usize {
        let thread = (channel.kind == Kind::Thread).then_some(channel.id.as_str());
        let mut blank = 0;
        for record in records {
            self.has_intent |= !record.get("author").get("bot").is_true()
                && record.get("mentions").items().is_empty()
                && record.get("content").string().is_some();
            self.threads
                .extend(Channel::listed(&record.get("thread").open()));
            let message = if record.get("type").int() == Some(STARTER) {
                self.message(&record.get("referenced_message").open(), None)
            } else {
                self.message(record, thread)
            };
            let is_recent = discord::time(record).is_none_or(|at| at >= self.depth.since);
            match message {
                Some(message) => self.window.add(message),
                None => blank += usize::from(is_recent && discord::is_written(record)),
            }
        }
        blank
    }

    /// The message `id` of `channel`. A thread that was begun from a message has that message's id.
    fn one(&self, channel: &Channel, id: &str) -> Result<Option<Message>> {
        let reply = call(
            self.client,
            &format!("channels/{}/messages/{id}", channel.id),
            &[],
        )?;
        Ok(self
            .message(&reply.json(), None)
            .filter(|message| message.id == id))
    }

    /// A channel's messages leave out those of its threads.
    fn channel(&mut self, channel: &Channel) -> Result<()> {
        self.history(channel, Purpose::Own)?;
        let mut threads = std::mem::take(&mut self.threads);
        match self.server.threads_of(channel) {
            Ok(listed) => threads.extend(listed),
            Err(error) => self
                .gaps
                .limits
                .push(format!("its threads could not be listed. {error}")),
        }
        // A private thread is not for everyone who can read its channel.
        threads.retain(|thread| {
            let last = thread.last_message.and_then(discord::time_of_id);
            !thread.is_private_thread && last.is_some_and(|at| at >= self.depth.since)
        });
        threads.sort_by(|a, b| (a.last_message, &a.id).cmp(&(b.last_message, &b.id)));
        threads.dedup_by(|a, b| a.id == b.id);

        let count = if self.depth.replies { THREADS } else { 0 };
        let (unread, latest) = threads.split_at(threads.len().saturating_sub(count));
        self.gaps
            .leave_threads(&unread.iter().map(|it| it.id.as_str()).collect::<Vec<_>>());
        for thread in latest.iter().rev() {
            self.history(thread, Purpose::Replies)?;
            let began = thread.id.parse().ok().and_then(discord::time_of_id);
            if began.is_some_and(|at| at < self.depth.since)
                && let Ok(Some(starter)) = self.one(channel, &thread.id)
            {
                self.window.add_starter(starter);
            }
        }
        Ok(())
    }

    /// `linked` is a message of the thread that is read however old it is.
    fn thread(
        &mut self,
        thread: &Channel,
        parent: Result<Channel>,
        linked: Option<&str>,
    ) -> Result<()> {
        self.history(thread, Purpose::Own)?;
        if let Some(Ok(Some(message))) = linked.map(|id| self.one(thread, id)) {
            self.window.add_linked(Message {
                thread: Some(thread.id.clone()),
                ..message
            });
        }
        let parent = parent?;
        let home = if parent.kind == Kind::Forum {
            thread
        } else {
            &parent
        };
        if !self.window.has_root()
            && let Ok(Some(root)) = self.one(home, &thread.id)
        {
            self.window.add(root);
        }
        if parent.kind == Kind::Forum {
            return Ok(());
        }
        self.history(&parent, Purpose::Parent)
    }

    /// A message that began no thread, with the latest messages of its channel.
    fn lone_message(&mut self, channel: &Channel, id: &str) -> Result<()> {
        match self.one(channel, id)? {
            Some(message) => self.window.add(message),
            None => self.gaps.fault(NO_CONTENT),
        }
        self.has_read = true;
        self.history(channel, Purpose::Parent)
    }
}

/// The channel or thread that `address` leads to, and the one message in it that it names.
fn locate<'a>(client: &Client, address: &'a Address) -> Result<(Channel, Option<&'a str>)> {
    let Some(id) = &address.thread else {
        return Ok((Channel::get(client, &address.id)?, None));
    };
    api::check_id(id)?;
    match Channel::get(client, id) {
        Ok(thread) => Ok((thread, None)),
        Err(error @ Error::TimedOut(_)) => Err(error),
        Err(error) => match Channel::get(client, &address.id) {
            Ok(channel) => Ok((channel, Some(id))),
            Err(_) => Err(error),
        },
    }
}

pub(super) fn read(api: &Api, address: &Address, depth: Depth) -> Result<Reading> {
    let client = &Client::new(&DISCORD, api)?;
    let (own, message) = locate(client, address)?;
    if own.kind == Kind::Forum {
        return Err(Error::Api(
            Complaint::new(format!("{address} is a forum, which holds only threads"))
                .hint("name one with --thread"),
        ));
    }
    let parent = own.parent.as_ref().map(|id| Channel::get(client, id));
    let server = Server::new(client, own.server.clone());
    let is_public = own.is_public(&server)
        && parent
            .iter()
            .all(|it| it.as_ref().is_ok_and(|it| it.is_public(&server)));
    let prefix = if own.kind == Kind::Direct { "" } else { "#" };
    let name = own.name.as_ref().map(|name| format!("{prefix}{name}"));
    let address = Address {
        thread: own
            .parent
            .as_ref()
            .map(|_| own.id.as_str())
            .or(message)
            .map(str::to_owned),
        ..Address::new("discord", own.parent.as_ref().unwrap_or(&own.id))
    };

    let mut reader = Reader {
        client,
        server,
        window: Window::new(depth, address.thread.clone()),
        chat: platforms::chat(Some(address), name, is_public),
        depth,
        gaps: Gaps::default(),
        has_read: false,
        has_intent: false,
        threads: Vec::new(),
    };
    let read = match (parent, message) {
        (Some(parent), message) => reader.thread(&own, parent, message),
        (None, Some(id)) => reader.lone_message(&own, id),
        (None, None) => reader.channel(&own),
    };
    match read {
        Err(error) if !reader.has_read => return Err(error),
        Err(error) => reader.gaps.fault(cut_short(error)),
        Ok(()) => {}
    }
    Ok(reader.gaps.added_to(reader.window.finish(reader.chat)))
}
