//! What was said in a session and in those that it continues.

use ctx_digest::{Digest, Said, Speaker, Utterance};
use ctx_step::{Status, What};
use ctx_text::Clean;
use foldhash::{HashSet, HashSetExt};
use jiff::Timestamp;

use ctx_sessions::choice::Chosen;

/// The most of one result that is read back.
const MAX_RESULT: usize = 20_000;
/// A shorter message, such as "yes", means something new each time that it is said.
const SHORTEST_REPEAT: usize = 60;

/// One of the sessions that a conversation runs through.
#[derive(Debug)]
pub(crate) struct Part {
    pub agent: &'static str,
    pub id: String,
}

#[derive(Debug)]
pub(crate) struct Message {
    pub speaker: Speaker,
    pub text: Clean,
    /// It is the user's, and worded like a rule or a correction.
    pub may_bind: bool,
    pub at: Option<Timestamp>,
    /// Only a message of the last part has one.
    pub line: Option<usize>,
    /// The place of its session among the parts.
    pub part: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Conversation {
    /// Oldest first.
    pub messages: Vec<Message>,
    /// Oldest first. The last is the session that is recovered.
    pub parts: Vec<Part>,
    /// How many of the user's messages, and of all others, were too old to be kept.
    pub dropped_of_user: usize,
    pub dropped_of_others: usize,
}

impl Conversation {
    /// `earlier` are the sessions that `chosen` continues, oldest first. A reader that `is_own`
    /// holds the last summary already.
    pub(crate) fn of(chosen: &Chosen, earlier: &[Chosen], is_own: bool) -> Self {
        let mut conversation = Self::default();
        for session in earlier {
            conversation.add_part(session, Vec::from_iter(summary(&session.digest)));
        }
        for message in &mut conversation.messages {
            message.line = None;
        }
        let mut more = unread_results(chosen);
        if !is_own {
            more.extend(summary(&chosen.digest));
        }
        conversation.add_part(chosen, more);
        conversation.drop_repeats();
        conversation
    }

    fn add_part(&mut self, session: &Chosen, more: Vec<Utterance>) {
        let digest = &session.digest;
        let mut all = digest.dialogue.messages();
        all.extend(&more);
        all.sort_by_key(|message| message.said.mark.order);
        let part = self.parts.len();
        self.messages.extend(all.into_iter().map(|message| Message {
            speaker: message.speaker.clone(),
            text: message.said.text.clone(),
            may_bind: message.may_bind(),
            at: message.said.mark.at,
            line: digest.line(message.said.mark),
            part,
        }));
        self.parts.push(Part {
            agent: session.agent.name,
            id: session.about.id.clone(),
        });
        self.dropped_of_user += digest.dialogue.dropped_of_user();
        self.dropped_of_others += digest.dialogue.dropped_of_others();
    }

    /// Keeps the last of a message that was sent again, or copied into the next session.
    fn drop_repeats(&mut self) {
        let mut seen = HashSet::with_capacity(self.messages.len());
        let mut is_kept = Vec::new();
        for message in self.messages.iter().rev() {
            let is_long = message.text.len() >= SHORTEST_REPEAT;
            let is_users = matches!(message.speaker, Speaker::User(_));
            let text = message.text.as_str();
            is_kept.push(match message.at {
                _ if message.speaker == Speaker::Call => true,
                _ if is_long => seen.insert((text, is_users, None)),
                Some(at) => seen.insert((text, is_users, Some(at))),
                None => true,
            });
        }
        self.messages.retain(|_| is_kept.pop().unwrap_or(true));
    }
}

/// The last summary, without what Claude Code puts around it: the model's analysis before it, and
/// orders to go on after it.
fn summary(digest: &Digest) -> Option<Utterance> {
    const ORDERS: [&str; 3] = [
        "\nIf you need specific details",
        "\nPlease continue",
        "\nContinue the conversation",
    ];
    let Said { text, mark } = digest.summary.as_ref()?;
    let body = text.rsplit("\nSummary:\n").next()?;
    let end = ORDERS.iter().filter_map(|order| body.rfind(order)).min();
    let text = text.part(&body[..end.unwrap_or(body.len())]);
    Some(Utterance::new(Speaker::Summary, Said { text, mark: *mark }))
}

/// Reads the results that came after the agent's last words from the transcript's end.
fn unread_results(chosen: &Chosen) -> Vec<Utterance> {
    let digest = &chosen.digest;
    let unread = &digest.calls.unread;
    let starts = unread.iter().filter_map(|it| digest.cite(it.from));
    let start = starts.min_by_key(|cite| cite.line);
    let (Some(source), Some(start), None) = (&chosen.source, start, &chosen.about.chat) else {
        return Vec::new();
    };
    let mut results = Vec::new();
    let read = source.steps_from(start, &mut |step| {
        let (What::Result { call, output, .. } | What::Ended { call, output }) = step.what else {
            return;
        };
        let line = Some(step.cite.line);
        let mut wanted = unread.iter();
        let Some(it) = wanted.find(|it| it.id == call && digest.line(it.call.mark) == line) else {
            return;
        };
        let has_failed = matches!(
            step.what,
            What::Result {
                status: Status::Failed,
                ..
            }
        );
        let output = output.read();
        let text = match ctx_shell::after_passes(&output) {
            Some(rest) if has_failed => format!("(what passed is left out)\n{rest}"),
            _ => output,
        };
        let text = Clean::new(text.trim()).ends(MAX_RESULT);
        if !text.is_empty() {
            let mark = it.call.mark;
            results.push(Utterance::new(
                Speaker::Result(it.call.text.clone()),
                Said { text, mark },
            ));
        }
    });
    if let Err(error) = read {
        tracing::debug!(%error, "cannot read the last results again");
    }
    results
}
