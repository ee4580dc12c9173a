//! Tells, in a chat of several people and bots, which messages are the agent's and which are
//! requests to it. All others become posts.

use ctx_channel::Reading;
use ctx_step::{Author, Ending, Message, Owned, OwnedStep, Speaker};

use super::transcripts::Located;

/// Outside a thread, a pause this long ends an exchange with the agent.
const PAUSE: jiff::SignedDuration = jiff::SignedDuration::from_mins(30);

/// The messages of a reading, with who its agent is.
pub(super) struct Roles<'a> {
    reading: &'a Reading,
    agent: Option<String>,
    /// People here name the agent when they speak to it.
    is_called_by_name: bool,
}

/// The thread that a message is in or begins, or else the message itself.
fn thread_of(message: &Message) -> &str {
    message.thread.as_deref().unwrap_or(&message.id)
}

/// The names, in lower case, that people begin their messages with, as in "@kiln fix it".
fn called_names(messages: &[Message]) -> impl Iterator<Item = String> {
    let of_people = messages.iter().filter(|it| it.speaker == Speaker::Person);
    let names = of_people.filter_map(|it| {
        it.text
            .strip_prefix('@')?
            .split([' ', ',', ':', '\n'])
            .next()
    });
    let is_persons = |name: &String| {
        let mut people = messages.iter().filter(|it| it.speaker == Speaker::Person);
        ["here", "channel", "everyone"].contains(&name.as_str())
            || people.any(|it| it.author.to_lowercase().starts_with(name))
    };
    names
        .map(str::to_lowercase)
        .filter(move |name| !is_persons(name))
}

/// The agent's name, in lower case. Of several bots it is the one that people most often call, and
/// then the one that most often answers them. It may have been called and not have spoken yet.
fn agent_in(messages: &[Message]) -> Option<String> {
    let calls = |bot: &String| {
        let mention = format!("@{bot}");
        let of_people = messages.iter().filter(|it| it.speaker == Speaker::Person);
        of_people
            .filter(|it| it.text.to_lowercase().contains(&mention))
            .count()
    };
    let answers = |bot: &String| {
        let is_answer = |pair: &&[Message]| {
            pair[0].speaker == Speaker::Person && pair[1].author.to_lowercase() == *bot
        };
        messages.windows(2).filter(is_answer).count()
    };
    let spoken = messages
        .iter()
        .rev()
        .filter(|it| it.speaker == Speaker::Agent);
    let mut bots: Vec<_> = spoken.map(|it| it.author.to_lowercase()).collect();
    let has_spoken = !bots.is_empty();
    bots.extend(called_names(messages).filter(|name| !has_spoken || name.ends_with("bot")));
    let mut seen = std::collections::HashSet::new();
    bots.retain(|bot| seen.insert(bot.clone()));
    bots.into_iter()
        .max_by_key(|bot| (calls(bot), answers(bot)))
}

impl<'a> Roles<'a> {
    pub(super) fn of(reading: &'a Reading) -> Self {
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
        message.speaker == Speaker::Agent && self.agent == Some(message.author.to_lowercase())
    }

    fn names_agent(&self, message: &Message) -> bool {
        let text = message.text.to_lowercase();
        let is_in_text =
            |name: &String| text.starts_with(name) || text.contains(&format!("@{name}"));
        message.speaker == Speaker::Person && self.agent.as_ref().is_some_and(is_in_text)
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
        // An agent that has lately been called by somebody else reports to them.
        let is_busy = earlier.clone().any(|it| {
            self.names_agent(it)
                && it.author != message.author
                && message.at.duration_since(it.at) <= PAUSE
        });
        let is_in_its_thread =
            |it: &Message| message.thread.is_some() || thread_of(it) == message.id;
        let is_answered = !is_awaited
            && next.is_some_and(|it| self.is_agents(it) && (!is_busy || is_in_its_thread(it)));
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

    /// Whether the agent's message at `place` goes on with an older thread, while a later request
    /// elsewhere has had no answer.
    fn is_in_other_thread(&self, place: usize) -> bool {
        let (before, message) = (
            &self.reading.messages[..place],
            &self.reading.messages[place],
        );
        let is_persons = |it: &Message| it.speaker == Speaker::Person;
        let is_request = |at: &usize| is_persons(&before[*at]) && self.is_request(*at);
        let (Some(thread), Some(asked)) = (&message.thread, (0..place).rfind(is_request)) else {
            return false;
        };
        let is_in_it = |it: &Message| thread_of(it) == thread;
        let is_answer = |it: &Message| {
            self.is_agents(it)
                && (it.thread.is_none() || thread_of(it) == thread_of(&before[asked]))
        };
        !is_in_it(&before[asked])
            && before[..asked].iter().any(is_in_it)
            && !before[asked..].iter().any(is_answer)
    }

    /// The message at `place` as a step. In a thread, one of the channel around it is context.
    pub(super) fn step(&self, place: usize) -> OwnedStep {
        let (reading, message) = (self.reading, &self.reading.messages[place]);
        let post = |from: Author| OwnedStep {
            what: Owned::Post {
                text: message.text.clone(),
                from,
            },
            ..message.clone().into_step()
        };
        let has_replies = || {
            reading
                .messages
                .iter()
                .any(|it| it.thread == reading.thread)
        };
        let is_root = reading.thread.as_ref() == Some(&message.id);
        match message.speaker {
            _ if is_root && has_replies() && !self.names_agent(message) => post(Author::Quoted(
                format!("thread starter, {}", message.author),
            )),
            _ if reading.thread.is_some() && message.thread.is_none() && !is_root => {
                post(Author::Named(format!("the channel, {}", message.author)))
            }
            Speaker::Agent if !self.is_agents(message) => {
                post(Author::Named(message.author.clone()))
            }
            Speaker::Agent if reading.thread.is_none() && self.is_in_other_thread(place) => post(
                Author::Named(format!("an earlier thread, {}", message.author)),
            ),
            Speaker::Person if !is_root && !self.is_request(place) => {
                post(Author::Named(message.author.clone()))
            }
            _ => message.clone().into_step(),
        }
    }
}

/// In a group, a message that the agent met with silence and no deed was not meant for it.
pub(super) fn demote_unanswered(steps: &mut Vec<Located>) {
    let mut place = 1;
    while place < steps.len() {
        if steps[place].0.what == Owned::TurnEnd(Ending::Finished)
            && let Some(text) = steps[place - 1].0.request().map(str::to_owned)
        {
            let from = Author::Named(steps[place - 1].0.author());
            steps[place - 1].0.what = Owned::Post { text, from };
            steps.remove(place);
        } else {
            place += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The role of each of `said`, which are a minute apart: "author", or "author/thread".
    fn roles(said: &[(&str, &str)]) -> Vec<&'static str> {
        let message = |(number, (who, text)): (usize, &(&str, &str))| {
            let (author, thread) = who
                .split_once('/')
                .map_or((*who, None), |(author, thread)| (author, Some(thread)));
            Message {
                author: author.to_owned(),
                text: (*text).to_owned(),
                at: jiff::Timestamp::from_second(number as i64 * 60).unwrap(),
                speaker: if ["kilnbot", "ci"].contains(&author) {
                    Speaker::Agent
                } else {
                    Speaker::Person
                },
                id: number.to_string(),
                thread: thread.map(str::to_owned),
                ..Message::default()
            }
        };
        let reading = Reading {
            chat: ctx_transcript::openclaw::chat_of("agent:main:slack:channel:c1"),
            thread: None,
            messages: said.iter().enumerate().map(message).collect(),
            limits: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
            has_older: false,
        };
        let roles = Roles::of(&reading);
        let name = |place| match roles.step(place).what {
            Owned::Request { .. } => "request",
            Owned::Reply { .. } => "reply",
            _ => "post",
        };
        (0..said.len()).map(name).collect()
    }

    #[test]
    fn only_the_bot_that_was_called_answers_and_only_its_caller_asks() {
        let ask = ("ann", "@kilnbot fix it");
        assert_eq!(
            roles(&[ask, ("ci", "Build 12 is green")]),
            ["request", "post"]
        );
        assert_eq!(
            roles(&[("ann", "@Claw fix it"), ("bob", "lunch?")]),
            ["request", "post"]
        );
        assert_eq!(
            roles(&[
                ask,
                ("kilnbot", "On it."),
                ("bob", "lunch?"),
                ("kilnbot", "Fixed.")
            ]),
            ["request", "reply", "post", "reply"]
        );
        assert_eq!(
            roles(&[
                ask,
                ("bob", "@kilnbot rotate the logs"),
                ("kilnbot/0", "Fixed.")
            ]),
            ["request", "request", "post"]
        );
    }
}
