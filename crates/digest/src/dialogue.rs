//! What was said in a session, word for word and within fixed limits.

use std::collections::VecDeque;

use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::Said;

/// Each limit is what the largest readback, of 200,000 bytes, can use of that kind.
const MAX_USER_BYTES: usize = 160_000;
const MAX_PROSE_BYTES: usize = 200_000;
const MAX_CALL_BYTES: usize = 30_000;
/// What quoting a message costs beside its text, so that the number of messages is bounded too.
const OVERHEAD: usize = 16;
/// The user's long messages are cut to each of these lengths in turn before any is dropped.
const SHORTER: [usize; 3] = [8_000, 2_000, 500];
/// This many of the user's first messages outlast the later ones.
const OPENING: usize = 8;

/// Who a message is from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    /// A person, with their name where several can write.
    User(Option<Clean>),
    /// The session's agent, between its calls.
    AgentAtWork,
    /// The session's agent, at the end of a turn.
    Agent,
    /// The agent, in a plan that the user approved.
    Plan,
    /// The sub-agent with this task, in its report.
    Subagent(Clean),
    /// A scheduled job, another agent or the like, by its name.
    Sender(Clean),
    /// The host's model, in its summary at a compaction.
    Summary,
    /// The call with this description, in its result.
    Result(Clean),
    /// Nobody: the text describes a command or an edit.
    Call,
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utterance {
    /// Who it is from.
    pub speaker: Speaker,
    /// What it says.
    pub said: Said,
    /// What [`Utterance::may_bind`] gives, once that is settled.
    binds: Option<bool>,
}

impl Utterance {
    /// What `speaker` has `said`.
    pub fn new(speaker: Speaker, said: Said) -> Self {
        Self {
            speaker,
            said,
            binds: None,
        }
    }

    /// Whether it is the user's, and its start is worded like a rule or a correction.
    pub fn may_bind(&self) -> bool {
        const START: usize = 480;
        let judge = || {
            let text = self.said.text.as_str();
            let mut sentences = ctx_text::sentences(&text[..text.floor_char_boundary(START)]);
            sentences.any(|it| ctx_intent::force(it).is_some())
        };
        matches!(self.speaker, Speaker::User(_)) && self.binds.unwrap_or_else(judge)
    }

    fn cost(&self) -> usize {
        self.said.text.len() + OVERHEAD
    }
}

/// Messages of one kind, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Pool {
    messages: VecDeque<Utterance>,
    bytes: usize,
    dropped: usize,
}

impl Pool {
    fn push(&mut self, message: Utterance) {
        self.bytes += message.cost();
        self.messages.push_back(message);
    }

    /// Cuts messages to `length`, the oldest first, until the pool is within `limit`.
    fn shorten_to(&mut self, limit: usize, length: usize) {
        for message in &mut self.messages {
            if self.bytes <= limit {
                return;
            }
            if message.said.text.len() > length {
                self.bytes -= message.cost();
                message.said.text = message.said.text.ends(length);
                message.binds = None;
                self.bytes += message.cost();
            }
        }
    }

    /// Drops the oldest messages but the first `spared`, until the pool is within `limit`.
    fn drop_to(&mut self, limit: usize, spared: usize) {
        while self.bytes > limit
            && let Some(message) = self.messages.remove(spared)
        {
            self.bytes -= message.cost();
            self.dropped += 1;
        }
    }
}

/// The messages of a session. The agent's prose and calls never crowd out the user's words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialogue {
    users: Pool,
    prose: Pool,
    calls: Pool,
}

impl Dialogue {
    pub(crate) fn add(&mut self, speaker: Speaker, said: Said) {
        let message = Utterance::new(speaker, said);
        match message.speaker {
            Speaker::User(_) => self.add_users(message),
            Speaker::Call => {
                self.calls.push(message);
                self.calls.drop_to(MAX_CALL_BYTES, 0);
            }
            _ => {
                self.prose.push(message);
                self.prose.drop_to(MAX_PROSE_BYTES, 0);
            }
        }
    }

    fn add_users(&mut self, message: Utterance) {
        /// A full pool is given this much room at once, so that not every message has to search it.
        const SLACK: usize = MAX_USER_BYTES / 20;
        self.users.push(message);
        if self.users.bytes <= MAX_USER_BYTES {
            return;
        }
        for length in SHORTER {
            self.users.shorten_to(MAX_USER_BYTES - SLACK, length);
        }
        self.users.drop_to(MAX_USER_BYTES - SLACK, OPENING);
    }

    /// Judges the wording of the user's messages that are still held, so that a stored digest spares
    /// every readback that work.
    pub fn settle(&mut self) {
        for message in &mut self.users.messages {
            message.binds = Some(message.may_bind());
        }
    }

    /// Notes that the turn has ended, where the host marks that apart from the last reply.
    pub(crate) fn end_turn(&mut self) {
        if let Some(last) = self.prose.messages.back_mut()
            && last.speaker == Speaker::AgentAtWork
        {
            last.speaker = Speaker::Agent;
        }
    }

    /// Every message that is held, oldest first.
    pub fn messages(&self) -> Vec<&Utterance> {
        let pools = [&self.users, &self.prose, &self.calls];
        let mut all: Vec<_> = pools.into_iter().flat_map(|it| &it.messages).collect();
        all.sort_by_key(|message| message.said.mark.order);
        all
    }

    /// How many of the user's messages are no longer held.
    pub fn dropped_of_user(&self) -> usize {
        self.users.dropped
    }

    /// How many of the others' messages are no longer held.
    pub fn dropped_of_others(&self) -> usize {
        self.prose.dropped
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::story::Story;

    fn texts_of_user(dialogue: &Dialogue) -> Vec<&str> {
        let messages = dialogue.users.messages.iter();
        messages.map(|it| it.said.text.as_str()).collect()
    }

    #[test]
    fn the_agents_prose_pushes_out_only_its_own() {
        let mut story = Story::new().user("Price the fares.");
        for _ in 0..30 {
            story = story.says(&"Fare. ".repeat(2_000));
        }
        let dialogue = story.digest.dialogue;
        assert_eq!(texts_of_user(&dialogue), ["Price the fares."]);
        assert_eq!(dialogue.dropped_of_others(), 14);
    }

    #[test]
    fn only_the_users_rules_may_bind_whether_or_not_that_is_settled() {
        let story = Story::new().user("Never round a fare up.");
        let story = story
            .says("Never round a fare up.")
            .user("Paint the funnel.");
        let mut dialogue = story.digest.dialogue;
        let binding = |it: &Dialogue| Vec::from_iter(it.messages().iter().map(|it| it.may_bind()));
        assert_eq!(binding(&dialogue), [true, false, false]);
        dialogue.settle();
        assert_eq!(binding(&dialogue), [true, false, false]);
    }

    #[test]
    fn a_users_paste_is_cut_before_any_message_is_dropped() {
        let mut dialogue = Dialogue::default();
        let mut add = |text: String| {
            let text = Clean::new(&text);
            let mark = crate::Mark::default();
            dialogue.add(Speaker::User(None), Said { text, mark });
        };
        for n in 0..8 {
            add(format!("Log {n}: {} Why?", "tick ".repeat(6_000)));
        }
        let texts = texts_of_user(&dialogue);
        assert_eq!(texts.len(), 8);
        assert!(texts[0].starts_with("Log 0") && texts[0].ends_with("Why?"));
        assert!(texts[0].len() <= 8_000 && texts[7].len() > 30_000);
    }

    #[test]
    fn of_very_many_messages_the_first_and_the_latest_stay() {
        let mut dialogue = Dialogue::default();
        for n in 0..9_000 {
            let text = Clean::new(&format!("Berth {n}"));
            let mark = crate::Mark::default();
            dialogue.add(Speaker::User(None), Said { text, mark });
        }
        let texts = texts_of_user(&dialogue);
        assert_eq!(texts.len() + dialogue.dropped_of_user(), 9_000);
        assert!(dialogue.dropped_of_user() > 0);
        assert_eq!(texts[..2], ["Berth 0", "Berth 1"]);
        assert_eq!(texts.last(), Some(&"Berth 8999"));
    }
}
