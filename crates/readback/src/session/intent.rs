//! What the user wants of a session: its goal, its plan, their earlier words and their answers.

use ctx_digest::{Said, Speaker};
use ctx_intent::Force;
use ctx_text::Clean;

use super::{Evidence, Quote};

/// The most of an earlier message that its excerpt has.
const MAX_EXCERPT: usize = 520;

#[derive(Debug)]
pub(crate) struct Plan {
    pub title: Option<Clean>,
    pub path: Option<Clean>,
    pub steps: Vec<Clean>,
    pub line: Option<usize>,
    pub more_steps: usize,
    /// How many requests have come since it was approved.
    pub age: usize,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub question: Clean,
    pub answer: Clean,
    pub line: Option<usize>,
    /// How many requests have come since.
    pub age: usize,
}

/// Something that the user said before the last request.
#[derive(Debug)]
pub(crate) struct Excerpt {
    pub quote: Quote,
    /// The user picked it when the agent asked, so it is not their own wording.
    pub is_choice: bool,
}

impl Excerpt {
    /// A guess from the wording. Only the JSON has it, and nothing rests on it.
    pub(crate) fn kind(&self) -> &'static str {
        if self.is_choice {
            return "choice";
        }
        let sentences = ctx_text::sentences(&self.quote.text);
        let statements = sentences.filter(|sentence| !sentence.ends_with(['?', '？']));
        match statements.filter_map(ctx_intent::force).max() {
            Some(Force::Rule) => "rule",
            Some(Force::Correction) => "correction",
            Some(Force::Wish) | None => "request",
        }
    }
}

impl Evidence<'_> {
    /// The host's standing goal, else the opening request.
    pub(super) fn goal(&self) -> Option<Quote> {
        let goal = self.digest.goal.as_ref().or(self.digest.opening.as_ref());
        goal.map(|goal| self.quote(goal))
    }

    pub(super) fn plan(&self) -> Option<Plan> {
        let plan = self.digest.plan.clone()?;
        Some(Plan {
            line: self.line(plan.mark),
            age: self.digest.requests - plan.mark.turn,
            title: plan.title,
            path: plan.path,
            steps: plan.steps,
            more_steps: plan.more_steps,
        })
    }

    pub(super) fn skills(&self) -> Vec<(Clean, Quote)> {
        let skills = self.digest.skills.iter();
        skills
            .map(|it| (it.from.clone(), self.quote(&it.said)))
            .collect()
    }

    pub(super) fn answers(&self) -> Vec<Answer> {
        let answer = |given: &ctx_digest::Answer| Answer {
            question: given.question.clone(),
            answer: given.answer.text.clone(),
            line: self.line(given.answer.mark),
            age: self.digest.requests - given.answer.mark.turn,
        };
        self.digest.answers.iter().map(answer).collect()
    }

    /// The user's earlier words, in the order in which they were said.
    pub(super) fn excerpts(&self) -> Vec<Excerpt> {
        let digest = self.digest;
        let mut found = Vec::new();
        for message in digest.dialogue.messages() {
            let Said { text, mark } = &message.said;
            if matches!(message.speaker, Speaker::User(_)) && mark.turn < digest.requests {
                found.push((text.ends(MAX_EXCERPT), *mark, false));
            }
        }
        for given in &digest.answers {
            let text = Clean::new(&format!("{} → {}", given.question, given.answer.text));
            found.push((text, given.answer.mark, true));
        }
        found.sort_by_key(|(_, mark, _)| mark.order);
        let excerpt = |(text, mark, is_choice)| Excerpt {
            quote: self.quote(&Said { text, mark }),
            is_choice,
        };
        found.into_iter().map(excerpt).collect()
    }
}
