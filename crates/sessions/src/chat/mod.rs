//! A channel's conversation, from a chat agent's transcripts and from the platform's own record of it.

mod copies;
mod outside;
mod roles;
mod transcripts;

use std::path::PathBuf;

use ctx_channel::{Depth, Export, Reading, Window};
use ctx_step::{Address, Chat, Message};
use jiff::{SignedDuration, Timestamp};

use self::copies::Copies;
use self::outside::Outside;
pub use self::outside::platform_name;
use self::roles::Roles;
pub use self::transcripts::{Chats, History};
use crate::choice::Choice;
use crate::roots::Place;
use crate::sources::SourceNote;
use crate::{Context, Result};

/// A channel is read back this far, unless it is told otherwise.
const DEFAULT_AGE: SignedDuration = SignedDuration::from_hours(24);

/// A chat to work from.
#[derive(Clone, Debug)]
pub enum Channel {
    /// A channel or thread on a platform.
    At(Address),
    /// With no `chat`, every chat in the export.
    Export {
        /// The file or folder of the export.
        path: PathBuf,
        /// The name or id of one chat in it.
        chat: Option<String>,
        /// A thread or topic in that chat.
        thread: Option<String>,
    },
}

impl std::fmt::Display for Channel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::At(address) => address.fmt(f),
            Self::Export { path, chat, .. } => {
                write!(f, "{}", path.display())?;
                chat.iter().try_for_each(|chat| write!(f, "#{chat}"))
            }
        }
    }
}

impl Channel {
    fn is_thread(&self) -> bool {
        match self {
            Self::At(address) => address.thread.is_some(),
            Self::Export { thread, .. } => thread.is_some(),
        }
    }
}

fn start_of_period(context: Context) -> Timestamp {
    let a_day_ago = context.clock.now.checked_sub(DEFAULT_AGE);
    context.since.or(a_day_ago.ok()).unwrap_or(Timestamp::MIN)
}

/// How much of `channel` is read. A thread that is asked for is wanted whatever its age.
fn depth_of(context: Context, channel: &Channel, limit: Option<usize>) -> Depth {
    let has_any_age = channel.is_thread() && context.since.is_none();
    Depth {
        since: if has_any_age {
            Timestamp::MIN
        } else {
            start_of_period(context)
        },
        limit,
        allow_private: context.allow_private,
        replies: true,
    }
}

/// What both records hold of a channel, before they are put together.
pub struct Records {
    pub history: History,
    pub outside: Outside,
}

impl Records {
    pub fn read(context: Context, chats: &Chats, channel: &Channel, depth: Depth) -> Result<Self> {
        match channel {
            Channel::At(address) => {
                let address = &chats.named(address);
                let history = chats.history(address, depth.since, depth.allow_private);
                Ok(Self {
                    outside: Outside::at(context, address, depth),
                    history,
                })
            }
            Channel::Export { path, chat, thread } => {
                let outside = Outside::of_export(
                    &Export::at(path, &context.clock.zone)?,
                    chat.as_deref(),
                    thread.as_deref(),
                    depth,
                )?;
                Ok(Self {
                    history: History::empty(None),
                    outside,
                })
            }
        }
    }

    /// Reads `channel` as far as `depth` goes. What surrounds a thread keeps to the usual period.
    fn latest(context: Context, chats: &Chats, channel: &Channel, depth: Depth) -> Result<Self> {
        let mut records = Self::read(context, chats, channel, depth)?;
        if let Some(Reading {
            thread: Some(id),
            messages,
            ..
        }) = &mut records.outside.reading
        {
            let since = start_of_period(context);
            messages.retain(|it| it.thread.is_some() || it.id == *id || it.at >= since);
        }
        Ok(records)
    }

    /// The agent's own sessions say best whether a chat is a group, and the platform what it is called.
    fn chat(&self) -> Chat {
        let own = &self.history.chat;
        let Some(Reading { chat, .. }) = &self.outside.reading else {
            return own.clone();
        };
        Chat {
            kind: if own.is_private() {
                chat.kind
            } else {
                own.kind
            },
            name: chat.name.clone().or(own.name.clone()),
            ..chat.clone()
        }
    }

    /// The transcripts' steps, with the platform's messages that they lack.
    pub fn merge(&mut self, allow_private: bool) {
        self.history.chat = self.chat();
        if !self.history.chat.is_private() {
            roles::demote_unanswered(&mut self.history.steps);
        }
        let Some(reading) = &self.outside.reading else {
            return;
        };
        let steps = &mut self.history.steps;
        let mut known = Copies::new(
            steps
                .iter()
                .filter_map(|(step, _)| step.at.zip(step.text())),
        );
        let roles = Roles::of(reading);
        for (place, message) in reading.messages.iter().enumerate() {
            if !known.holds(message) {
                steps.push((roles.step(place), self.outside.path.clone()));
            }
        }
        steps.sort_by_key(|(step, _)| step.at);
        self.history.guard(allow_private);
    }
}

/// The latest messages of a channel, and where they are from.
pub struct Latest {
    /// The messages, and what limits them.
    pub reading: Reading,
    /// Where they came from, in words.
    pub sources: Vec<String>,
    /// Why the platform could not be read, if it could not.
    pub failure: Option<String>,
}

/// Reads the platform if it can, and else everything on this machine that knows of the channel.
pub fn read_channel(context: Context, channel: &Channel, limit: Option<usize>) -> Result<Latest> {
    let depth = depth_of(context, channel, limit);
    let records = Records::latest(context, &Chats::read(context), channel, depth)?;
    let (chat, Records { history, outside }) = (records.chat(), records);
    let Outside {
        reading,
        mut sources,
        failure,
        is_enough,
        ..
    } = outside;
    let known = match reading {
        Some(reading) if is_enough => {
            return Ok(Latest {
                reading,
                sources,
                failure,
            });
        }
        reading => reading,
    };
    let thread = chat
        .address
        .as_ref()
        .and_then(|address| address.thread.clone());
    let messages = known.iter().flat_map(|known| &known.messages);
    let mut copies = Copies::new(
        messages
            .clone()
            .map(|message| (message.at, message.text.as_str())),
    );
    let mut window = Window::new(depth, thread.clone());
    messages.for_each(|message| window.add(message.clone()));
    for message in history
        .steps
        .iter()
        .filter_map(|(step, _)| Message::of_step(step))
    {
        if !copies.holds(&message) {
            window.add(Message {
                thread: thread.clone(),
                ..message
            });
        }
    }
    sources.extend((!history.steps.is_empty()).then(|| "the agent's transcripts".to_owned()));
    let mut reading = window.finish(chat);
    reading
        .limits
        .extend(history.coverage.cut.map(|gap| gap.to_string()));
    if history.coverage.damaged > 0 {
        let lines = ctx_text::count(history.coverage.damaged, "damaged line");
        reading
            .limits
            .push(format!("{lines} of the transcripts could not be read"));
    }
    if let Some(known) = known {
        reading.limits.extend(known.limits);
        (reading.faults, reading.warnings) = (known.faults, known.warnings);
        reading.has_older |= known.has_older;
    }
    reading.limits.sort();
    reading.limits.dedup();
    Ok(Latest {
        reading,
        sources,
        failure,
    })
}

/// The chats that a chat agent on this machine has sessions in, newest first.
pub fn known_chats(context: Context) -> Vec<Chat> {
    let mut seen = std::collections::HashSet::new();
    let chats = Chats::read(context)
        .sessions
        .into_iter()
        .filter_map(|source| source.about.chat);
    chats
        .filter(|chat| {
            chat.address
                .as_ref()
                .is_some_and(|address| seen.insert(address.to_string().to_lowercase()))
        })
        .collect()
}

/// The conversation of a channel, as the session to recover.
pub fn choose_channel(context: Context, channel: &Channel) -> Result<Choice> {
    let (chats, depth) = (Chats::read(context), depth_of(context, channel, None));
    let since = depth.since;
    let mut records = Records::latest(context, &chats, channel, depth)?;
    let transcribed = records
        .history
        .steps
        .iter()
        .any(|(step, _)| step.text().is_some() && step.at.is_none_or(|at| at >= since));
    records.history.keep_since(since, context.clock);
    records.merge(context.allow_private);
    let Records { history, outside } = records;
    let chosen = history.into_chosen();
    let folder = chosen
        .about
        .folder
        .as_ref()
        .and_then(|folder| ctx_files::path::real(folder).ok());
    let period = match since == Timestamp::MIN {
        true => String::new(),
        false => format!(
            " since {}; --since reaches further back",
            context.clock.show(since)
        ),
    };
    let absence = match chosen.digest.messages {
        0 if outside.has_failed() => format!("no message of {channel} could be read"),
        0 => format!("nothing was said in {channel}{period}"),
        _ => "the agent has none of this chat".to_owned(),
    };
    let mut warnings = chats.warnings;
    warnings.extend(outside.warnings());
    Ok(Choice {
        absence: Some(absence)
            .filter(|_| !transcribed && (!chats.looked.is_empty() || outside.reading.is_some())),
        channel: Some(ChannelChoice {
            note: outside.note(),
            handle: (!transcribed).then(|| channel.to_string()),
            platform: outside.platform,
            reading: outside.reading,
        }),
        chosen: (chosen.digest.messages > 0).then_some(chosen),
        place: if folder.as_ref() == Some(&context.project.root) {
            Place::Here
        } else {
            Place::Elsewhere
        },
        warnings,
        ..Choice::default()
    })
}

/// What a readback says of the platform's side of a channel.
#[derive(Debug)]
pub struct ChannelChoice {
    pub note: Option<SourceNote>,
    /// What `ctx channel read` finds it by. Set if there is no transcript.
    pub handle: Option<String>,
    pub platform: String,
    reading: Option<Reading>,
}

impl ChannelChoice {
    fn message_at(&self, at: Timestamp) -> Option<&Message> {
        self.reading
            .as_ref()?
            .messages
            .iter()
            .rfind(|it| it.at == at)
    }

    /// The platform's id for the message that was sent `at` this time.
    pub fn id_at(&self, at: Timestamp) -> Option<String> {
        let id = ctx_text::brief(&self.message_at(at)?.id, 40);
        (!id.is_empty()).then_some(id)
    }

    /// Whether the answer to the request that was sent `at` this time may be among what was not read.
    pub fn may_hide_answer(&self, at: Timestamp) -> bool {
        let (Some(reading), Some(request)) = (&self.reading, self.message_at(at)) else {
            return false;
        };
        let replies = reading
            .messages
            .iter()
            .filter(|it| it.thread.as_ref() == Some(&request.id));
        let has_unread_replies = replies.count() < request.replies;
        // A lone message may have been answered in its channel, of which only the end was read.
        let is_lone = reading.thread.as_ref() == Some(&request.id) && request.replies == 0;
        has_unread_replies || is_lone || !reading.faults.is_empty()
    }
}
