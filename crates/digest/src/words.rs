//! The user's earlier words that still matter: the opening request, rules, answers and the latest
//! requests.

use ctx_event::step::IMAGE_ONLY;
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::phrases::has_any;
use crate::retractions::{OF_TAKING_BACK, takes_back, undoes_work};
use crate::rules::{QUOTE, Rule, TYPED, rules_in};
use crate::{Mark, Said, push_within};

/// The opening request is quoted up to this length.
const OPENING: usize = 1_200;
const MAX_RULES: usize = 32;
const MAX_RECENT: usize = 6;
const MAX_TURNING_POINTS: usize = 4;
const MAX_ANSWERS: usize = 12;
/// "Let's go back" undoes what is not committed, and what was asked for within this many requests.
const UNDONE_TURNS: usize = 10;

/// What the user answered when the agent asked through a tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The agent's question.
    pub question: Clean,
    /// What the user picked or typed.
    pub answer: Said,
}

/// What the user has said in a session. Every list has the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words {
    /// The first request with content, which may be a slash command.
    pub opening: Option<Said>,
    /// The opening request led to an edit.
    pub has_opened_with_work: bool,
    /// The latest requests with content.
    pub recent: Vec<Said>,
    /// The latest requests that led to the first edit of a file. The work turned at these.
    pub turning_points: Vec<Said>,
    /// The weightiest rules that have not been taken back.
    pub rules: Vec<Rule>,
    /// The latest answers.
    pub answers: Vec<Answer>,
}

impl Words {
    /// Forgets the request that the user has just stopped, if `retyped` is a new wording of it.
    pub(crate) fn retype(&mut self, retyped: &Said) {
        let is_draft = |draft: &mut Said| {
            let first = draft.text.split_whitespace().next();
            let [words, later] = [&draft.text, &retyped.text].map(|it| ctx_intent::key_terms(it));
            let kept = words.iter().filter(|word| later.contains(word));
            draft.mark.turn + 1 == retyped.mark.turn
                && first.is_some_and(|first| retyped.text.starts_with(first))
                && 3 * retyped.text.len() >= 2 * draft.text.len()
                && 2 * kept.count() >= words.len()
        };
        if let Some(draft) = self.recent.pop_if(is_draft) {
            self.opening.take_if(|opening| opening.mark == draft.mark);
            self.turning_points.retain(|point| point.mark != draft.mark);
        }
    }

    /// `last_commit` is where the session's latest commit was reported.
    pub(crate) fn request(&mut self, request: &Said, last_commit: Option<Mark>) {
        if request.text.as_str() == IMAGE_ONLY {
            return;
        }
        let quote = |max: usize| Said {
            text: request.text.ends(max),
            mark: request.mark,
        };
        let is_opening = self.opening.is_none();
        self.opening.get_or_insert_with(|| quote(OPENING));
        push_within(&mut self.recent, quote(2 * QUOTE), MAX_RECENT);

        let prose = ctx_text::markdown::outside_code(&request.text);
        let sentences: Vec<_> = prose.flat_map(ctx_text::sentences).collect();
        for sentence in sentences.iter().filter(|sentence| takes_back(sentence)) {
            self.take_back(sentence, request.mark);
        }
        self.lift_bans(&request.text);
        if !self.rules.is_empty() && undoes_work(&request.text) {
            self.undo_designs(request.mark, last_commit);
        }
        for rule in rules_in(request, &sentences, is_opening) {
            self.keep(rule);
        }
    }

    /// Notes that the latest request with content has led to a file that was not edited before.
    pub(crate) fn new_work(&mut self) {
        let Some(request) = self.recent.last() else {
            return;
        };
        let opening = self.opening.as_ref();
        self.has_opened_with_work |= opening.is_some_and(|it| it.mark == request.mark);
        if self.turning_points.last() != Some(request) {
            push_within(
                &mut self.turning_points,
                request.clone(),
                MAX_TURNING_POINTS,
            );
        }
    }

    /// A sentence that names no subject takes back what the request before it laid down.
    fn take_back(&mut self, sentence: &str, mark: Mark) {
        let mut terms = ctx_intent::key_terms(sentence);
        terms.retain(|term| !OF_TAKING_BACK.contains(&term.as_str()));
        self.rules.retain(|rule| {
            let own = ctx_intent::key_terms(&rule.said.text);
            let shared = terms.iter().filter(|term| own.contains(term)).count();
            let is_named = shared > 0 && 2 * shared >= terms.len().min(own.len());
            let is_just_before = terms.is_empty() && rule.said.mark.turn + 1 == mark.turn;
            !is_named && !is_just_before
        });
    }

    fn undo_designs(&mut self, request: Mark, last_commit: Option<Mark>) {
        self.rules.retain(|rule| {
            let said = rule.said.mark;
            let is_committed = last_commit.is_some_and(|commit| commit.order > said.order);
            let is_settled = is_committed && request.turn - said.turn > UNDONE_TURNS;
            is_settled || !rule.is_a_design()
        });
    }

    /// "Don't commit" is over once the user asks for a commit.
    fn lift_bans(&mut self, request: &str) {
        if request.len() > TYPED {
            return;
        }
        for verb in ["commit", "push", "merge"] {
            let bans =
                |text: &str| has_any(text, &[&format!("don't {verb}"), &format!("not {verb}")]);
            if has_any(request, &[verb]) && !bans(request) {
                // A ban that says what it is of, as "don't commit the lock file" does, still holds.
                let is_bare = |text: &str| text.trim_end_matches(['.', '!']).ends_with(verb);
                self.rules
                    .retain(|rule| !bans(&rule.said.text) || !is_bare(&rule.said.text));
            }
        }
    }

    fn keep(&mut self, rule: Rule) {
        self.rules.retain(|known| !rule.restates(known));
        self.rules.push(rule);
        if self.rules.len() > MAX_RULES {
            let weights = self.rules.iter().map(|rule| rule.weight).enumerate();
            let lightest = weights.min_by_key(|(_, weight)| *weight);
            self.rules.remove(lightest.map_or(0, |(place, _)| place));
        }
    }

    pub(crate) fn answer(&mut self, question: &str, answer: &str, mark: Mark) {
        let question = Clean::new(question).brief(500);
        self.answers.retain(|known| known.question != question);
        let text = Clean::new(answer).brief(1_000);
        let answer = Said { text, mark };
        push_within(&mut self.answers, Answer { question, answer }, MAX_ANSWERS);
    }
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    #[test]
    fn a_request_that_stopped_and_retyped_is_replaced() {
        let story = Story::new()
            .user("Look at ticket AB-12 and fix it.")
            .stopped();
        let words = story.user("Look at ticket AC-12 and fix it.").digest.words;
        assert_eq!(
            words.opening.unwrap().text.as_str(),
            "Look at ticket AC-12 and fix it."
        );
        assert_eq!(words.recent.len(), 1);
    }

    #[test]
    fn a_request_that_shares_only_empty_words_is_a_new_one() {
        let opening = "can you look at the notes on the cap and fix them?";
        let story = Story::new().user(opening).stopped();
        let story = story.user("can you now review the till, and the receipts that it prints?");
        assert_eq!(story.digest.words.opening.unwrap().text.as_str(), opening);
    }
}
