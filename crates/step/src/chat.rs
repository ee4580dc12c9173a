//! Where a chat conversation takes place.

/// A channel on a chat platform, or a thread in it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Address {
    /// In lower case: `slack`.
    pub platform: String,
    /// The platform's id for the channel.
    pub id: String,
    /// The platform's id for the thread or topic.
    pub thread: Option<String>,
}

const ANY_PLATFORM: &str = "direct";

/// The `ts` of a message that a link calls `p1772618400000200`.
fn slack_time(name: &str) -> Option<String> {
    let digits = name.strip_prefix('p')?;
    let (seconds, fraction) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
    Some(format!("{seconds}.{fraction}"))
}

impl Address {
    /// Reads a delivery target such as `channel:C01`, `telegram:-100:topic:42` or `C01`.
    pub fn new(platform: &str, target: &str) -> Self {
        let platform = platform.to_lowercase();
        let (mut id, thread) = match target
            .split_once(":topic:")
            .or_else(|| target.split_once(":thread:"))
        {
            Some((id, thread)) => (id, Some(thread.to_owned())),
            None => (target, None),
        };
        for prefix in [
            platform.as_str(),
            "channel",
            "group",
            "direct",
            "dm",
            "user",
            "chat",
        ] {
            id = id
                .strip_prefix(prefix)
                .and_then(|rest| rest.strip_prefix(':'))
                .unwrap_or(id);
        }
        Self {
            id: id.to_owned(),
            platform,
            thread,
        }
    }

    /// Reads what "Copy link" gives in Slack or Discord. A link to a message names its thread.
    fn of_link(link: &str) -> Option<Self> {
        let (path, query) = link.split_once('?').unwrap_or((link, ""));
        let parts: Vec<_> = path.trim_matches('/').split('/').collect();
        let (platform, id, thread) = match parts[..] {
            [host, "archives", id, ref rest @ ..] if host.ends_with(".slack.com") => {
                let thread = query
                    .split('&')
                    .find_map(|it| it.strip_prefix("thread_ts="));
                let message = || rest.first().and_then(|name| slack_time(name));
                ("slack", id, thread.map(str::to_owned).or_else(message))
            }
            [host, "channels", _, id, ref rest @ ..] if host.ends_with("discord.com") => {
                ("discord", id, rest.last().map(|id| (*id).to_owned()))
            }
            _ => return None,
        };
        Some(Self {
            thread,
            ..Self::new(platform, id)
        })
    }

    /// A person's direct chat, on whichever platform.
    pub fn direct(sender: &str) -> Self {
        Self {
            platform: ANY_PLATFORM.to_owned(),
            id: sender.to_owned(),
            thread: None,
        }
    }

    /// Session keys are lower-cased, so ids are compared in any case.
    pub fn same_channel(&self, other: &Self) -> bool {
        (self.platform == other.platform || other.platform == ANY_PLATFORM)
            && self.id.eq_ignore_ascii_case(&other.id)
    }

    /// A Discord thread also goes by its own id, as if it were a channel.
    pub fn same_place(&self, other: &Self) -> bool {
        if self.platform == "discord" && other.platform == "discord" {
            return self.thread.as_ref().unwrap_or(&self.id)
                == other.thread.as_ref().unwrap_or(&other.id);
        }
        self.same_channel(other) && self.thread == other.thread
    }

    /// The channel that a thread is in.
    pub fn without_thread(&self) -> Self {
        Self {
            thread: None,
            ..self.clone()
        }
    }
}

impl std::str::FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_platform =
            |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic());
        match text.trim().split_once(':') {
            Some(("https" | "http", link)) => {
                Self::of_link(link).ok_or(format!("`{text}` is no link to a channel"))
            }
            Some((platform, target)) if is_platform(platform) && !target.is_empty() => {
                Ok(Self::new(platform, target))
            }
            _ => Err(format!(
                "`{text}` is not a channel; write it as platform:id, like slack:C0123"
            )),
        }
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.platform, self.id)?;
        self.thread
            .iter()
            .try_for_each(|thread| write!(f, ":thread:{thread}"))
    }
}

/// Who can read a chat, or what else its session is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ChatKind {
    /// A channel or group that several people read.
    Group,
    /// A direct message or private channel. A chat of unknown kind counts as one.
    Private,
    /// One session that holds everyone's direct messages.
    AllDirect,
    /// The session of a scheduled job.
    Cron,
    /// The session of a sub-agent.
    Subagent,
}

/// The chat that a session serves.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Chat {
    /// Who can read it.
    pub kind: ChatKind,
    /// Where it is, if that is known.
    pub address: Option<Address>,
    /// `#dev`, or the name of a cron job.
    pub name: Option<String>,
    /// The agent's own key for it.
    pub key: Option<String>,
}

impl Chat {
    /// Whether only the people in it may see what it holds.
    pub fn is_private(&self) -> bool {
        matches!(self.kind, ChatKind::Private | ChatKind::AllDirect)
    }

    /// `#dev (slack:C01)`.
    pub fn label(&self) -> String {
        match (&self.name, &self.address) {
            _ if self.kind == ChatKind::AllDirect => "direct messages".to_owned(),
            (Some(name), Some(address)) => format!("{name} ({address})"),
            (None, Some(address)) => address.to_string(),
            (name, None) => name
                .clone()
                .or(self.key.clone())
                .unwrap_or_else(|| "unknown chat".to_owned()),
        }
    }
}
