//! The goal, the approved plan, the project's rules, and the user's answers to the agent's questions.

use ctx_text::document::Line;
use ctx_text::{brief, count, inline};

use super::{Renderer, cite, cite_with_age};
use crate::session::{Plan, Session};
use ctx_text::layout::Need;

/// A plan's steps are given for this many requests after its approval. After that it has only its
/// title, until its work is committed.
const PLAN_TURNS: usize = 6;
const MAX_ANSWERS: usize = 8;
const LONGEST_CHOICE: usize = 60;

impl Renderer<'_> {
    pub(super) fn goal_and_plan(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("Goal and plan", "goal line");
        if let Some(goal) = session.goal.as_ref().filter(|_| session.has_standing_goal) {
            let form = |max| (Line::quote(&goal.text.brief(max)) + goal.cite()).cited(goal.line);
            self.page
                .forms([(Need::High, form(240)), (Need::Medium, form(1_000))]);
        }
        if let Some(plan) = &session.plan {
            self.plan(plan, session);
        }
        self.plan_in_draft(session);
    }

    fn plan_in_draft(&mut self, session: &Session) {
        if let Some(draft) = session.plan_in_draft() {
            let (path, line) = (draft.path.brief(200), cite(draft.line));
            let text = Line::item(format!(
                "It drafted a plan, with no approval recorded: {path}{line}"
            ));
            self.page.line(Need::High, text.cited(draft.line));
        }
    }

    fn plan(&mut self, plan: &Plan, session: &Session) {
        let is_past = session.has_moved_on(plan.line, plan.age);
        let is_committed = is_past && session.has_committed_since(plan.line);
        if is_committed && plan.age > PLAN_TURNS {
            return;
        }
        let title = plan
            .title
            .as_ref()
            .map(|title| format!(" \"{title}\""))
            .unwrap_or_default();
        let places = plan.path.iter().map(ToString::to_string);
        let places: Vec<_> = places
            .chain(plan.line.map(|line| format!("L{line}")))
            .collect();
        let places = if places.is_empty() {
            String::new()
        } else {
            format!(" ({})", places.join(", "))
        };
        let name = if is_past {
            format!(
                "An earlier plan{title}, approved {} ago{places}",
                count(plan.age, "request")
            )
        } else {
            format!("Approved plan{title}{places}")
        };
        let name = Line::prose(name).cited(plan.line);
        if plan.age > PLAN_TURNS || plan.steps.is_empty() {
            return self.page.line(Need::Medium, name);
        }

        let form = |max: usize| {
            let mut steps: Vec<_> = plan
                .steps
                .iter()
                .map(|step| step.brief(max).to_string())
                .collect();
            if plan.more_steps > 0 {
                steps.push(format!("and {} more", plan.more_steps));
            }
            name.clone() + format!(": {}", steps.join(" · "))
        };
        let need = if plan.age <= 2 { Need::High } else { Need::Low };
        self.page.forms([
            (Need::High, name.clone()),
            (need, form(64)),
            (Need::Low, form(200)),
        ]);
    }

    pub(super) fn rules(&mut self) {
        self.page.section("Rules and decisions", "rule");
        let records = &self.readback.records;
        // A rule is given whole or not at all, since its end may hold an exception.
        let mut size = 0;
        for rule in &records.constitution {
            let line = Line::item(format!("CONSTITUTION.md: {}", inline(&rule.text)));
            let is_early = size < self.budget / 4;
            size += line.embedded().len();
            self.page
                .line(if is_early { Need::High } else { Need::Low }, line);
        }
        if let Some(session) = self.session {
            self.answers(session);
        }
        for convention in &records.conventions {
            let file = brief(&convention.file, 80);
            let text = inline(&convention.text);
            self.page
                .line(Need::Medium, Line::item(format!("{file}: {text}")));
        }
    }

    fn answers(&mut self, session: &Session) {
        let skipped = session.answers.len().saturating_sub(MAX_ANSWERS);
        for (place, given) in session.answers.iter().enumerate().skip(skipped) {
            // The user may type a reply of their own instead of picking one.
            let is_typed = given.answer.len() > LONGEST_CHOICE || given.answer.contains('?');
            let verb = if is_typed { "replied" } else { "chose" };
            let form = |question: usize, answer: usize| {
                let (question, answer) =
                    (given.question.brief(question), given.answer.brief(answer));
                Line::item(format!(
                    "Asked \"{question}\", the user {verb} \"{answer}\"{}",
                    cite_with_age(given.line, given.age)
                ))
                .cited(given.line)
            };
            let need = if place + 5 >= session.answers.len() {
                Need::High
            } else {
                Need::Low
            };
            self.page
                .forms([(need, form(90, 90)), (Need::Low, form(200, 400))]);
        }
    }
}
