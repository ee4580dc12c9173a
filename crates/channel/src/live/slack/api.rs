//! The calls of Slack's Web API, and what its errors mean.

use std::collections::HashMap;

use crate::live::http::{Client, Reply, Service};
use crate::platforms::slack;
use crate::{Error, Result};
use ctx_text::Complaint;

pub(super) static SLACK: Service = Service {
    name: "Slack",
    url: "https://slack.com/api",
    url_variable: "CTX_SLACK_API_URL",
    token_variable: "SLACK_BOT_TOKEN",
    scheme: "Bearer",
};

/// What an error code means for the user.
fn explain(method: &str, reply: &Reply) -> Complaint {
    let body = reply.json();
    let Some(code) = body
        .get("error")
        .string()
        .map(|code| ctx_text::brief(&code, 60))
    else {
        return format!(
            "Slack's answer to {method} (HTTP {}) is not the JSON of its API",
            reply.status
        )
        .into();
    };
    let advice = match code.as_str() {
        "not_in_channel" => {
            Complaint::new("the bot is not a member of the channel").hint("invite it with /invite")
        }
        "channel_not_found" => {
            Complaint::new("no channel has this id, or it is private and the bot is not a member")
                .hint("invite it")
        }
        "thread_not_found" => Complaint::new("the channel has no thread with this id")
            .hint("give the `ts` of its first message"),
        "missing_scope" => {
            let usual = match method {
                "users.info" => "users:read",
                "conversations.info" => "channels:read (or groups:read, im:read, mpim:read)",
                _ => "channels:history (or groups:history, im:history, mpim:history)",
            };
            let needed = body
                .get("needed")
                .string()
                .map_or(usual.to_owned(), |needed| ctx_text::brief(&needed, 200));
            Complaint::new(format!("the token lacks the scope {needed}"))
                .hint("add it to the app and reinstall that")
        }
        "invalid_auth" | "not_authed" => {
            Complaint::new("the token in SLACK_BOT_TOKEN is not valid")
                .hint("copy it again from the app's settings")
        }
        "token_revoked" | "token_expired" | "account_inactive" => {
            Complaint::new("the token in SLACK_BOT_TOKEN was revoked or has expired")
                .hint("get a new one from the app's settings")
        }
        "not_allowed_token_type" => {
            Complaint::new("this kind of token may not do that").hint("use a bot or user token")
        }
        "invalid_cursor" => {
            Complaint::new("its place in the history has expired").hint("try again")
        }
        _ => format!("{method} failed").into(),
    };
    advice.after(format!("Slack says {code}: "))
}

pub(super) fn call(client: &Client, method: &str, query: &[(&str, String)]) -> Result<Reply> {
    let reply = client.get(method, query)?;
    if reply.json().get("ok").is_true() {
        Ok(reply)
    } else {
        Err(Error::Api(explain(method, &reply)))
    }
}

/// Looks up each user once, and gives up at the first failure that is not about that user.
pub(super) struct Names<'a> {
    client: &'a Client,
    known: HashMap<String, Option<slack::User>>,
    pub failure: Option<Error>,
}

impl<'a> Names<'a> {
    pub(super) fn new(client: &'a Client) -> Self {
        Self {
            client,
            known: HashMap::new(),
            failure: None,
        }
    }

    pub(super) fn get(&mut self, id: &str) -> Option<slack::User> {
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
