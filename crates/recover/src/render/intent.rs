//! The goal, the approved plan, and the rules that the project and the user have laid down.

use ctx_text::brief;

use super::{Renderer, by_place, cite};
use crate::layout::Need;
use crate::session::{Excerpt, Plan, Quote, Role, Session};

/// A plan's steps are given for this many requests after its approval, and then only its title.
const PLAN_TURNS: usize = 6;
/// This many of the requests before the last are quoted.
const RECENT_REQUESTS: usize = 2;
const MAX_RULES: usize = 8;
const MAX_ANSWERS: usize = 8;

impl Renderer<'_> {
    pub(super) fn goal_and_plan(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("### Goal and plan", "goal line");
        let goal = session
            .goal
            .as_ref()
            .filter(|goal| !is_quoted_above(session, goal));
        // The request that stands for a plan says no more than the plan's own line.
        let stands_for_plan = |quote: &Quote| {
            let plan = session.plan.as_ref();
            plan.is_some_and(|plan| plan.line.is_some() && plan.line == quote.line)
        };
        if let Some(goal) = goal.filter(|goal| !stands_for_plan(goal)) {
            let form = |max| format!("> {}{}", goal.text.brief(max), cite(goal.line));
            self.page
                .forms([(Need::High, form(240)), (Need::Low, form(500))]);
        }
        if let Some(plan) = &session.plan {
            self.plan(plan);
        }

        let is_goal = |excerpt: &Excerpt| {
            session
                .goal
                .as_ref()
                .is_some_and(|goal| goal.text == excerpt.quote.text)
        };
        for excerpt in session
            .earlier
            .iter()
            .filter(|excerpt| excerpt.kind == Role::Request)
        {
            let (quote, is_recent) = (&excerpt.quote, excerpt.rank < RECENT_REQUESTS);
            if (is_recent || excerpt.is_opening) && !is_goal(excerpt) && !stands_for_plan(quote) {
                let line = format!(
                    "- Asked earlier: \"{}\"{}",
                    quote.text.brief(260),
                    cite(quote.line)
                );
                self.page
                    .line(by_place(excerpt.rank, &[Need::Medium, Need::Low]), line);
            }
        }
    }

    fn plan(&mut self, plan: &Plan) {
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
        let name = format!("Approved plan{title}{places}");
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
            format!("{name}: {}", steps.join(" · "))
        };
        let need = if plan.age <= 2 { Need::High } else { Need::Low };
        self.page.forms([
            (Need::High, name.clone()),
            (need, form(64)),
            (Need::Low, form(200)),
        ]);
    }

    pub(super) fn rules(&mut self) {
        self.page.section("### Rules and decisions", "rule");
        let records = &self.readback.records;
        for (place, rule) in records.constitution.iter().enumerate() {
            let need = if place < 6 { Need::High } else { Need::Low };
            self.page.line(
                need,
                format!("- CONSTITUTION.md: {}", brief(&rule.text, 300)),
            );
        }
        if let Some(session) = self.session {
            self.users_rules(session);
            self.answers(session);
        }
        for convention in &records.conventions {
            let (file, text) = (brief(&convention.file, 80), brief(&convention.text, 300));
            self.page.line(Need::Medium, format!("- {file}: {text}"));
        }
    }

    fn users_rules(&mut self, session: &Session) {
        let is_rule = |excerpt: &&Excerpt| matches!(excerpt.kind, Role::Rule | Role::Correction);
        for rule in session
            .earlier
            .iter()
            .filter(is_rule)
            .filter(|rule| rule.rank < MAX_RULES)
        {
            let quote = &rule.quote;
            let need = match (rule.kind, rule.rank) {
                (Role::Rule, 0..4) => Need::High,
                (Role::Rule, _) => Need::Medium,
                _ => Need::Low,
            };
            // A whole short message that is quoted above anyway is not repeated.
            let is_whole_goal = session
                .goal
                .as_ref()
                .is_some_and(|goal| goal.text == quote.text);
            if !is_whole_goal && !is_quoted_above(session, quote) {
                self.page.line(
                    need,
                    format!("- The user: \"{}\"{}", quote.text, cite(quote.line)),
                );
            }
        }
    }

    fn answers(&mut self, session: &Session) {
        let skipped = session.answers.len().saturating_sub(MAX_ANSWERS);
        for (place, given) in session.answers.iter().enumerate().skip(skipped) {
            let form = |question: usize, answer: usize| {
                let (question, answer) =
                    (given.question.brief(question), given.answer.brief(answer));
                format!(
                    "- Asked \"{question}\", the user chose \"{answer}\"{}",
                    cite(given.line)
                )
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

/// Whether the section on the last request has these words already.
fn is_quoted_above(session: &Session, quote: &Quote) -> bool {
    let start = &quote.text[..quote.text.floor_char_boundary(200)];
    let last = session
        .turn
        .last_request
        .iter()
        .map(|request| &request.text);
    let mut shown = last.chain(
        session
            .turn
            .request_behind
            .iter()
            .map(|behind| &behind.text),
    );
    shown.any(|text| text[..text.floor_char_boundary(450)].contains(start))
}
