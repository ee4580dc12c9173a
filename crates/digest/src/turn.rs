//! The last request, and what became of its turn.

use ctx_intent::{asks_about_something, is_terse, refers_back};
use ctx_step::{Ending, Status};
use ctx_text::Clean;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::calls::Open;
use crate::{Mark, Said};

/// The most of an earlier request that is kept.
const MAX_BEHIND: usize = 4_000;
/// A turn that has been silent for longer has died, so a request after that does not join it.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(5);
/// A request of at most this many bytes, after a turn that did not end, is about that turn.
const RETRY: usize = 40;
/// A list of options can still be picked from for this many requests after the last pick.
const OFFER_TURNS: usize = 3;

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
    /// The request whose work this one is about, if it has no subject of its own or is a remark.
    pub behind: Option<Said>,
    /// The request was typed while the agent worked on the one behind it.
    pub is_remark: bool,
    /// The call that the user stopped or refused just before the request.
    pub cut_off_before: Option<Said>,
    /// The agent's last words in this turn.
    pub reply: Option<Said>,
    /// Calls have followed the last words, so they were said on the way.
    pub has_gone_on: bool,
    /// How the turn stands.
    pub end: End,
    /// The call that was interrupted or refused, if the agent has said nothing since.
    pub cut_off: Option<Said>,
    /// Where a background job reported after the turn had ended, which sets the agent to work again.
    pub woken: Option<Mark>,
    /// The sender of the last post that came after the turn had ended, which does so too.
    pub prompted_by: Option<Clean>,
    /// The line of the last result.
    result_line: usize,
    last_substantive: Option<Said>,
    last_request_was_substantive: bool,
    /// The reply that the user last picked from, and the number of the request that did.
    offer: Option<(Said, usize)>,
}

impl Turn {
    /// `silence` is the time since the step before the request.
    pub(crate) fn start(
        &mut self,
        request: Said,
        from: Option<Clean>,
        is_substantive: bool,
        silence: Option<SignedDuration>,
    ) {
        let text = request.text.as_str();
        let answers_tersely = is_terse(text) && self.open_question().is_some();
        let is_remark = self.is_at_work() && silence.is_none_or(|it| it <= LONGEST_SILENCE);
        let mut before = std::mem::take(self);
        let mut picked = before.pick(&request);
        let is_retry = before.end != End::Finished && text.len() <= RETRY && picked.is_empty();
        let task = if is_remark || is_retry {
            before.task()
        } else {
            None
        };

        let mut last_substantive = before.last_substantive;
        if before.last_request_was_substantive {
            last_substantive = before.request.map(|said| said.ends(MAX_BEHIND));
        } else if !picked.is_empty() && before.picked.is_empty() {
            // Options belong to the request that they were offered for, and to none before it.
            last_substantive = None;
        }
        let is_bare = ctx_intent::is_bare(text);
        let is_answer = is_bare || refers_back(text) || !picked.is_empty() || answers_tersely;
        let stands_alone = is_substantive && !is_answer;
        let has_own_subject = picked.is_empty() && asks_about_something(text);
        if is_retry && (is_bare || !is_substantive) {
            picked = before.picked;
        }
        // A host also refuses calls, as when a file is missing. The user's reason comes with theirs.
        let was_the_users =
            before.end == End::Interrupted || before.result_line == request.mark.line;
        *self = Self {
            cut_off_before: if was_the_users { before.cut_off } else { None },
            answered: if is_answer { before.reply } else { None },
            behind: if stands_alone {
                task
            } else {
                task.or(last_substantive.clone())
            },
            is_remark,
            request: Some(request),
            from,
            picked,
            last_substantive,
            last_request_was_substantive: stands_alone || (is_substantive && has_own_subject),
            offer: before.offer,
            ..Self::default()
        };
    }

    /// Whether the agent is between its calls, where a host hands it what the user types meanwhile.
    fn is_at_work(&self) -> bool {
        let has_worked = self.has_gone_on || (self.is_remark && self.reply.is_none());
        self.end == End::Open && self.request.is_some() && has_worked
    }

    /// The request that the turn works on.
    fn task(&self) -> Option<Said> {
        let own = self.request.as_ref();
        let is_own_task = self.last_request_was_substantive && !self.is_remark;
        let is_repeat = own.is_some_and(|it| it.text.len() <= RETRY) && self.reply.is_none();
        let has_own_work = is_own_task && (self.has_gone_on || !is_repeat);
        let task = if has_own_work {
            own
        } else if self.last_request_was_substantive {
            self.behind.as_ref().or(own)
        } else {
            self.behind.as_ref()
        };
        task.map(|said| said.ends(MAX_BEHIND))
    }

    /// The options that the next `request` picks: from the last reply, or from a list that the
    /// user is working through, as with "fix 1" and then "fix 5".
    fn pick(&mut self, request: &Said) -> Vec<Said> {
        let now = request.mark.turn;
        let earlier = self.offer.take();
        let earlier = earlier.filter(|(_, turn)| now - turn <= OFFER_TURNS);
        let offers = self
            .reply
            .iter()
            .chain(earlier.iter().map(|(said, _)| said));
        for offer in offers {
            let picked = picked(&request.text, offer);
            if !picked.is_empty() {
                self.offer = Some((offer.clone(), now));
                return picked;
            }
        }
        self.offer = earlier;
        Vec::new()
    }

    pub(crate) fn reply(&mut self, reply: Said, closes: bool) {
        self.end = if closes { End::Finished } else { End::Open };
        self.reply = Some(reply);
        self.cut_off = None;
        self.has_gone_on = false;
    }

    pub(crate) fn call(&mut self) {
        self.end = End::Open;
        self.has_gone_on = true;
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

    pub(crate) fn post(&mut self, from: &str) {
        if self.end == End::Finished {
            self.prompted_by = Some(Clean::new(from).brief(60));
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
        if self.end != End::Finished {
            return None;
        }
        let reply = self.reply.as_ref()?;
        let question = ctx_intent::closing_question(&reply.text)?;
        Some(Said {
            text: reply.text.part(question).brief(400),
            mark: reply.mark,
        })
    }
}

/// The options in `reply` that `request` picks.
fn picked(request: &str, reply: &Said) -> Vec<Said> {
    ctx_intent::picked_options(request, &reply.text)
        .into_iter()
        .map(|option| Said {
            // The emphasis may have opened before the label.
            text: Clean::new(&option.replace("**", "")).brief(300),
            mark: reply.mark,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    fn behind(story: Story) -> Option<String> {
        story.digest.turn.behind.map(|said| said.text.into())
    }

    #[test]
    fn remarks_in_mid_turn_keep_the_task_of_the_turn() {
        let story = Story::new().user("Port every till.").runs("make", "");
        let story = story.user("Which compiler is it that you build with here?");
        let story = story.says("GCC.").runs("make", "");
        let story = story.user("Use the verbose flag when you get to the tests.");
        assert!(story.digest.turn.is_remark);
        assert_eq!(behind(story).unwrap(), "Port every till.");
    }

    #[test]
    fn a_short_request_after_a_turn_that_did_not_end_is_about_that_turn() {
        let story = Story::new().user("Portiere alle Kassen auf die neue API.");
        let story = story.stopped().user("Versuch es noch einmal.");
        let story = story.stopped().user("Und noch einmal bitte.");
        assert!(!story.digest.turn.is_remark);
        assert!(behind(story).unwrap().starts_with("Portiere"));
    }

    #[test]
    fn a_list_that_is_worked_through_can_be_picked_from_again() {
        let list = "1. The fare is wrong.\n2. The till is slow.\n3. The bell rings twice.";
        let story = Story::new().user("Review the till.").says(list);
        let story = story.user("fix 1").says("Fixed.").user("now fix 3");
        let picked = &story.digest.turn.picked[0];
        assert_eq!(picked.text.as_str(), "The bell rings twice.");
    }

    #[test]
    fn a_picked_option_is_not_put_down_to_a_request_from_before_its_list() {
        let offer = "Two are left:\n\n1. Name the fare.\n2. Test the till.\n\nWhich one?";
        let story = Story::new().user("commit this").says("Committed.");
        let story = story.user("let's get back to the review").says(offer);
        let turn = story.user("do 1 and 2").digest.turn;
        assert_eq!((turn.picked.len(), turn.behind), (2, None));
    }
}
