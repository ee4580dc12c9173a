//! History from the APIs of Slack and Discord. Telegram and Signal have none for bots.

mod discord;
mod http;
mod slack;

use std::path::PathBuf;

use ctx_step::Address;

use crate::{Depth, Reading, Result};

/// A bot token. It cannot be displayed.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// Takes it with or without the word that goes before it in a header.
    pub fn new(text: &str) -> Self {
        Self(
            text.trim()
                .trim_start_matches("Bearer ")
                .trim_start_matches("Bot ")
                .to_owned(),
        )
    }
}

/// How to reach one platform's API.
#[derive(Clone, Default)]
pub struct Api {
    /// The bot's token. Without one, a read fails with [`Error::NoToken`](crate::Error::NoToken).
    pub token: Option<Token>,
    /// In place of the platform's own base address.
    pub url: Option<String>,
}

/// The sources of chat history that the user has opened to `ctx`. A hook has none.
#[derive(Clone, Default)]
pub struct Access {
    /// The token and address for reading Slack.
    pub slack: Api,
    /// The token and address for reading Discord.
    pub discord: Api,
    /// The exports that the user has registered.
    pub exports: Vec<PathBuf>,
}

impl Access {
    /// `None` for a platform that has no history API.
    pub fn read(&self, address: &Address, depth: Depth) -> Option<Result<Reading>> {
        match address.platform.as_str() {
            "slack" => Some(slack::read(&self.slack, address, depth)),
            "discord" => Some(discord::read(&self.discord, address, depth)),
            _ => None,
        }
    }
}

/// Paging stops here, however short the pages are.
const MAX_PAGES: usize = 200;

/// The replies of this many of a channel's latest threads go with it, and this many of each.
const THREADS: usize = 5;
const REPLIES: usize = 50;

/// What a read could not reach, in the words of a [`Reading`].
#[derive(Default)]
struct Gaps {
    faults: Vec<String>,
    limits: Vec<String>,
    /// How many messages held nothing that could be read.
    unreadable: usize,
}

impl Gaps {
    fn fault(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.faults.contains(&text) {
            self.faults.push(text);
        }
    }

    /// Notes the threads whose replies were not read, the latest last.
    fn leave_threads(&mut self, ids: &[&str]) {
        if let Some(latest) = ids.last() {
            let threads = ctx_text::count(ids.len(), "thread");
            self.limits.push(format!(
                "the replies in {threads} were not read; `--thread {latest}` reads the latest"
            ));
        }
    }

    fn added_to(self, mut reading: Reading) -> Reading {
        reading.faults.extend(self.faults);
        reading.limits.extend(self.limits);
        if self.unreadable > 0 {
            let messages = ctx_text::count(self.unreadable, "message");
            reading
                .limits
                .push(format!("{messages} held nothing that ctx can read"));
        }
        reading
    }
}

fn cut_short(cause: impl std::fmt::Display) -> String {
    format!("the read was cut short: {cause}")
}
