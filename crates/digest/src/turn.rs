//! The last request, and what became of its turn.

use ctx_event::{Ending, Status};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::calls::Open;
use crate::phrases::has_any;
use crate::{Mark, Said, options};

/// The most of an earlier request that is kept.
const MAX_BEHIND: usize = 4_000;

/// How the last turn stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// Nothing has ended it. The session is still running, or was killed.
    #[default]
    Open,
    /// It ended normally, which does not say that the work is done.
    Finished,
    /// The user stopped it.
    Interrupted,
    /// This error stopped it, such as a usage limit.
    Failed(Clean),
}

/// The last turn of a session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The last request.
    pub request: Option<Said>,
    /// Who made it, where several people can.
    pub from: Option<Clean>,
    /// What the agent had said last, if the request means nothing without that.
    pub answered: Option<Said>,
    /// The agent's options that the request picks.
    pub picked: Vec<Said>,
    /// The last request with content, if this one has none.
    pub behind: Option<Said>,
    /// What the agent concluded in the turn before, which a follow-up is usually about.
    pub conclusion_before: Option<Said>,
    /// The call that the user stopped or refused just before the request.
    pub cut_off_before: Option<Said>,
    /// The agent's last words in this turn.
    pub reply: Option<Said>,
    /// Its last words in this turn that were more than narration.
    pub finding: Option<Said>,
    /// Calls have followed the last words, so they were said on the way.
    pub has_gone_on: bool,
    /// How the turn stands.
    pub end: End,
    /// The call that was interrupted or refused, if the agent has said nothing since.
    pub cut_off: Option<Said>,
    /// Where a background job reported after the turn had ended, which sets the agent to work again.
    pub woken: Option<Mark>,
    /// The line of the last result.
    result_line: usize,
    last_substantive: Option<Said>,
    last_request_was_substantive: bool,
}

impl Turn {
    pub(crate) fn start(&mut self, request: Said, from: Option<Clean>, is_substantive: bool) {
        let answers_tersely = is_terse(&request.text) && self.open_question().is_some();
        let before = std::mem::take(self);
        let mut last_substantive = before.last_substantive;
        if before.last_request_was_substantive {
            last_substantive = before.request.map(|said| Said {
                text: said.text.ends(MAX_BEHIND),
                mark: said.mark,
            });
        }

        let text = request.text.as_str();
        let offered = before.reply.as_ref();
        let picked = offered.map_or(Vec::new(), |reply| options::picked(text, reply));
        // Options belong to the request that they were offered for, and to none before it.
        if !picked.is_empty() && !before.last_request_was_substantive {
            last_substantive = None;
        }
        let is_answer =
            ctx_intent::is_bare(text) || refers_back(text) || !picked.is_empty() || answers_tersely;
        let stands_alone = is_substantive && !is_answer;
        let has_own_subject = || picked.is_empty() && asks_about_something(text);
        let is_worth_recalling = stands_alone || (is_substantive && has_own_subject());
        let has_concluded = before.end == End::Finished && before.finding == before.reply;
        // A host also refuses calls, as when a file is missing. The user's reason comes with theirs.
        let was_the_users =
            before.end == End::Interrupted || before.result_line == request.mark.line;
        *self = Self {
            conclusion_before: before.finding.filter(|_| has_concluded && !is_answer),
            cut_off_before: before.cut_off.filter(|_| was_the_users),
            answered: before.reply.filter(|_| is_answer),
            behind: last_substantive.clone().filter(|_| !stands_alone),
            request: Some(request),
            from,
            picked,
            last_substantive,
            last_request_was_substantive: is_worth_recalling,
            ..Self::default()
        };
    }

    pub(crate) fn reply(&mut self, reply: Said, closes: bool) {
        if !is_narration(&reply.text) || has_second_thoughts(&reply.text) {
            self.finding = Some(reply.clone());
        }
        self.end = if closes { End::Finished } else { End::Open };
        (self.reply, self.cut_off, self.has_gone_on) = (Some(reply), None, false);
    }

    pub(crate) fn call(&mut self) {
        (self.end, self.has_gone_on) = (End::Open, true);
    }

    pub(crate) fn result(&mut self, call: &Open, status: Status, mark: Mark) {
        self.result_line = mark.line;
        self.cut_off = match status {
            Status::Interrupted | Status::Rejected => Some(Said {
                text: call.description.clone(),
                mark: call.mark,
            }),
            _ => None,
        };
    }

    pub(crate) fn job_reports(&mut self, mark: Mark) {
        if self.end == End::Finished {
            self.woken.get_or_insert(mark);
        }
    }

    pub(crate) fn end_with(&mut self, ending: Ending) {
        self.end = match ending {
            Ending::Finished => End::Finished,
            Ending::Interrupted => End::Interrupted,
            Ending::Failed(error) => End::Failed(Clean::new(&error).brief(160)),
        };
    }

    /// The question that the agent's last words put to the user, if the turn ended on one.
    pub fn open_question(&self) -> Option<Said> {
        let reply = self.reply.as_ref().filter(|_| self.end == End::Finished)?;
        let paragraph = reply.text.trim_end().rsplit("\n\n").next()?;
        let is_question = |sentence: &&str| {
            let sentence = sentence.trim_end_matches(['*', ' ', ')']);
            sentence.ends_with(['?', '？'])
        };
        let question = ctx_text::sentences(paragraph).filter(is_question).last()?;
        Some(Said {
            text: reply.text.part(question).brief(400),
            mark: reply.mark,
        })
    }
}

/// Whether a reply says little but what comes next, as "Good catch. Let me run the tests." does.
fn is_narration(reply: &str) -> bool {
    const SHORTEST_FINDING: usize = 72;
    const LONGEST_NARRATION: usize = 300;
    const OPENERS: &[&str] = &["Let me ", "Now let me ", "Now I'll ", "I'll "];
    let announces = |sentence: &&str| {
        let leads_to_a_call = sentence.ends_with(':') && reply.trim_end().ends_with(sentence);
        leads_to_a_call || OPENERS.iter().any(|opener| sentence.starts_with(opener))
    };
    let found = || ctx_text::sentences(reply).filter(|sentence| !announces(sentence));
    reply.len() <= LONGEST_NARRATION && found().map(str::len).sum::<usize>() < SHORTEST_FINDING
}

/// Whether a reply, however short, may take back what the agent said before it.
fn has_second_thoughts(reply: &str) -> bool {
    const SIGNS: &[&str] = &["wait,", "actually", "hmm", "but", "still", "however"];
    let mut sentences = ctx_text::sentences(reply);
    sentences.next().is_some_and(|first| has_any(first, SIGNS))
}

/// Whether `text` has too few words to be understood by itself, as "all four" has.
fn is_terse(text: &str) -> bool {
    const FEW_WORDS: usize = 3;
    text.len() <= 24 && !text.starts_with('/') && text.split_whitespace().count() <= FEW_WORDS
}

/// Whether `text` is a question that names its subject: "what should we do about the cap?".
fn asks_about_something(text: &str) -> bool {
    text.ends_with('?') && !is_terse(text) && !ctx_intent::subject_terms(text).is_empty()
}

/// Whether `text` is short, and opens with an answer or points at something that it does not name:
/// "yes, the second", "did this happen?".
fn refers_back(text: &str) -> bool {
    const SHORT: usize = 60;
    let opens_with_answer = || {
        let start = text.split_once(',').map(|(start, _)| start);
        start.is_some_and(ctx_intent::is_bare)
    };
    text.len() <= SHORT && (ctx_intent::trigger(text).is_some() || opens_with_answer())
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    #[test]
    fn a_picked_option_is_not_put_down_to_a_request_from_before_its_list() {
        let offer = "Two are left:\n\n1. Name the fare.\n2. Test the till.\n\nWhich one?";
        let story = Story::new().user("commit this").says("Committed.");
        let story = story.user("let's get back to the review").says(offer);
        let turn = story.user("do 1 and 2").digest.turn;
        assert_eq!((turn.picked.len(), turn.behind), (2, None));
    }
}
