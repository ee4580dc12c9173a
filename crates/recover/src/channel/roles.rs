//! Tells, in a chat of several people and bots, which messages are the agent's and which are
//! requests to it. All others become posts.

use ctx_channel::Reading;
use ctx_event::{Ending, Event, Kind, Message, Speaker};

use super::transcripts::Located;

/// Outside a thread, a pause this long ends an exchange with the agent.
const PAUSE: jiff::SignedDuration = jiff::SignedDuration::from_mins(30);

/// The messages of a reading, with who its agent is.
pub(super) struct Roles<'a> {
    reading: &'a Reading,
    agent: Option<&'a str>,
    /// People here name the agent when they speak to it.
    is_called_by_name: bool,
}

/// The thread that a message is in or begins, or else the message itself.
fn thread_of(message: &Message) -> &str {
    message.thread.as_deref().unwrap_or(&message.id)
}

/// Of several bots in a chat, the agent is the one that most often answers a person.
fn agent_in(messages: &[Message]) -> Option<&str> {
    let answers = |bot: &&str| {
        let is_answer =
            |pair: &&[Message]| pair[0].speaker == Speaker::Person && pair[1].author == *bot;
        messages.windows(2).filter(is_answer).count()
    };
    let bots = messages.iter().filter(|it| it.speaker == Speaker::Agent);
    bots.map(|it| it.author.as_str()).rev().max_by_key(answers)
}

impl<'a> Roles<'a> {
    pub fn of(reading: &'a Reading) -> Self {
        let mut roles = Self {
            reading,
            agent: agent_in(&reading.messages),
            is_called_by_name: false,
        };
        let mut people = reading
            .messages
            .iter()
            .filter(|it| it.speaker == Speaker::Person);
        let first = people.next().map(|it| &it.author);
        let is_shared = !reading.chat.is_private() || people.any(|it| Some(&it.author) != first);
        roles.is_called_by_name =
            is_shared && reading.messages.iter().any(|it| roles.names_agent(it));
        roles
    }

    fn is_agents(&self, message: &Message) -> bool {
        message.speaker == Speaker::Agent && self.agent == Some(&message.author)
    }

    /// Where the agent has said nothing yet, a mention of any name that ends in "bot" counts.
    fn names_agent(&self, message: &Message) -> bool {
        let text = message.text.to_lowercase();
        let is_named = match self.agent.map(str::to_lowercase) {
            Some(name) => text.starts_with(&name) || text.contains(&format!("@{name}")),
            None => {
                let mut words = text
                    .split_whitespace()
                    .map(|it| it.trim_end_matches([',', ':']));
                words.any(|word| word.starts_with('@') && word.ends_with("bot"))
            }
        };
        is_named && message.speaker == Speaker::Person
    }

    /// Whether the person's message at `place` is meant for the agent.
    fn is_request(&self, place: usize) -> bool {
        let (before, rest) = self.reading.messages.split_at(place);
        let (message, after) = (&rest[0], &rest[1..]);
        if !self.is_called_by_name || self.names_agent(message) {
            return true;
        }
        if message.text.starts_with('@') {
            return false;
        }
        let is_beside = |other: &&Message| {
            other.thread == message.thread || Some(&other.id) == message.thread.as_ref()
        };
        let has_asked = |other: &Message| other.author == message.author && self.names_agent(other);
        let mut earlier = before.iter().rev().filter(is_beside);

        // The agent's answer shows that a message was for it, unless it still owed one.
        let is_awaited = earlier
            .clone()
            .take_while(|it| !self.is_agents(it))
            .any(|it| self.names_agent(it));
        let next = after
            .iter()
            .find(|it| is_beside(it) || thread_of(it) == message.id);
        let is_answered = next.is_some_and(|it| self.is_agents(it)) && !is_awaited;
        // Whoever has called the agent goes on talking to it, until a pause or another speaker.
        let goes_on = if message.thread.is_some() {
            earlier.any(has_asked)
        } else {
            let is_soon = |last: &Message| message.at.duration_since(last.at) <= PAUSE;
            let follows_soon = earlier.clone().next().is_some_and(is_soon);
            let mut exchange = earlier
                .take_while(|it| it.author == message.author || it.speaker != Speaker::Person);
            follows_soon && exchange.any(has_asked)
        };
        is_answered || goes_on
    }

    /// The message at `place` as an event. In a thread, one of the channel around it is context.
    pub fn event(&self, place: usize) -> Event {
        let (reading, message) = (self.reading, &self.reading.messages[place]);
        let post = |author: String| Message {
            author,
            speaker: Speaker::Integration,
            ..message.clone()
        };
        let has_replies = || {
            reading
                .messages
                .iter()
                .any(|it| it.thread == reading.thread)
        };
        let is_root = reading.thread.as_ref() == Some(&message.id);
        let shown = match message.speaker {
            _ if is_root && has_replies() && !self.names_agent(message) => {
                post(format!("thread starter, {}", message.author))
            }
            _ if reading.thread.is_some() && message.thread.is_none() && !is_root => {
                post(format!("the channel, {}", message.author))
            }
            Speaker::Agent if !self.is_agents(message) => post(message.author.clone()),
            Speaker::Person if !is_root && !self.is_request(place) => post(message.author.clone()),
            _ => message.clone(),
        };
        shown.into_event()
    }
}

/// In a group, a message that the agent met with silence and no deed was not meant for it.
pub(super) fn demote_unanswered(events: &mut Vec<Located>) {
    let mut place = 1;
    while place < events.len() {
        if events[place].0.kind == Kind::TurnEnd(Ending::Finished)
            && let Some(text) = events[place - 1].0.request().map(str::to_owned)
        {
            let from = events[place - 1].0.author().to_owned();
            events[place - 1].0.kind = Kind::Post { text, from };
            events.remove(place);
        } else {
            place += 1;
        }
    }
}
