//! What the user wants of a session: its goal, its plan, their rules and their answers.

use std::cmp::Reverse;

use ctx_digest::Said;
use ctx_text::Clean;
use serde::Serialize;

use super::{Evidence, Quote};

/// A correction holds for about this many turns, and a question that sounds like a rule for fewer.
const CORRECTION_TURNS: usize = 6;
const LIGHTEST_LASTING: i32 = 45;

#[derive(Debug, Serialize)]
pub(crate) struct Plan {
    pub title: Option<Clean>,
    pub path: Option<Clean>,
    pub steps: Vec<Clean>,
    pub line: Option<usize>,
    #[serde(skip)]
    pub more_steps: usize,
    /// How many requests have come since it was approved.
    #[serde(skip)]
    pub age: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Answer {
    pub question: Clean,
    pub answer: Clean,
    pub line: Option<usize>,
    /// How many requests have come since.
    #[serde(skip)]
    pub age: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Rule,
    Correction,
    Request,
    /// What the user picked when the agent asked, which is not their own wording.
    Choice,
}

/// Something that the user said before the last request.
#[derive(Debug, Serialize)]
pub(crate) struct Excerpt {
    #[serde(flatten)]
    pub quote: Quote,
    pub kind: Role,
    /// 0 for the excerpt of its kind that matters most.
    #[serde(skip)]
    pub rank: usize,
    /// It is the session's opening request.
    #[serde(skip)]
    pub is_opening: bool,
    /// It is a request that led to work on new files.
    #[serde(skip)]
    pub is_turning_point: bool,
}

impl Evidence<'_> {
    /// The host's standing goal, else the opening request.
    pub(super) fn goal(&self) -> Option<Quote> {
        let goal = self
            .digest
            .goal
            .as_ref()
            .or(self.digest.words.opening.as_ref());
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

    pub(super) fn answers(&self) -> Vec<Answer> {
        let answer = |given: &ctx_digest::Answer| Answer {
            question: given.question.clone(),
            answer: given.answer.text.clone(),
            line: self.line(given.answer.mark),
            age: self.digest.requests - given.answer.mark.turn,
        };
        self.digest.words.answers.iter().map(answer).collect()
    }

    /// The user's earlier words, in the order in which they were said.
    pub(super) fn excerpts(&self) -> Vec<Excerpt> {
        let (words, turn) = (&self.digest.words, &self.digest.turn);
        let is_last = |said: &Said| said.mark.turn == self.digest.requests;
        let is_behind = |said: &Said| turn.behind.as_ref().is_some_and(|it| it.mark == said.mark);
        let is_opening = |said: &Said| {
            words
                .opening
                .as_ref()
                .is_some_and(|it| it.mark == said.mark)
        };

        let mut rules: Vec<_> = words
            .rules
            .iter()
            .filter(|rule| !is_last(&rule.said))
            .collect();
        rules.retain(|rule| {
            let age = self.digest.requests - rule.said.mark.turn;
            rule.weight >= LIGHTEST_LASTING || age <= CORRECTION_TURNS
        });
        rules.sort_by_key(|rule| Reverse((rule.weight, rule.said.mark.order)));
        let mut found = Vec::new();
        for (rank, rule) in rules.into_iter().enumerate() {
            let kind = if rule.is_correction {
                Role::Correction
            } else {
                Role::Rule
            };
            found.push((rule.said.clone(), kind, rank));
        }

        let older = words.turning_points.iter().rev();
        let older = older.filter(|said| !words.recent.contains(said));
        let recent = words.recent.iter().rev().chain(older);
        let recent = recent.filter(|said| !is_opening(said));

        let requests = recent.chain(&words.opening);
        let requests = requests.filter(|said| !is_last(said) && !is_behind(said));
        found.extend(
            requests
                .enumerate()
                .map(|(rank, said)| (said.clone(), Role::Request, rank)),
        );

        for (rank, given) in words.answers.iter().rev().enumerate() {
            let text = Clean::new(&format!("{} → {}", given.question, given.answer.text));
            let mark = given.answer.mark;
            found.push((Said { text, mark }, Role::Choice, rank));
        }

        found.sort_by_key(|(said, ..)| said.mark.order);
        let excerpt = |(said, kind, rank): (Said, Role, usize)| Excerpt {
            quote: self.quote(&said),
            is_opening: kind == Role::Request && is_opening(&said),
            is_turning_point: kind == Role::Request && words.turning_points.contains(&said),
            kind,
            rank,
        };
        found.into_iter().map(excerpt).collect()
    }
}
