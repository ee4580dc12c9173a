//! The goal, the approved plan, and the rules that the project and the user have laid down.

use ctx_text::{brief, count};

use super::{Renderer, by_place, cite, cite_with_age};
use crate::layout::Need;
use crate::session::{Excerpt, Plan, Quote, Role, Session};

/// A plan's steps are given for this many requests after its approval, and then only its title.
const PLAN_TURNS: usize = 6;
/// For how many requests the last one at which the work turned is quoted, and the one before it.
const TURNING_POINT_TURNS: [usize; 2] = [6, 2];
/// A request that led to no new work is quoted for this many requests.
const LATEST_TURNS: usize = 2;
/// A request with fewer key words, such as "how about the others?", says nothing once its turn is over.
const FEWEST_KEY_WORDS: usize = 4;
/// A last request of this length needs none before it to be understood.
const SELF_EXPLAINING: usize = 100;
const MAX_RULES: usize = 8;
const MAX_ANSWERS: usize = 8;

impl Renderer<'_> {
    pub(super) fn goal_and_plan(&mut self) {
        let Some(session) = self.session else { return };
        self.page.section("### Goal and plan", "goal line");
        let goal = session
            .goal
            .as_ref()
            .filter(|goal| !is_quoted_above(session, goal) && !was_only_an_opener(goal, session));
        // The request that stands for a plan says no more than the plan's own line.
        let stands_for_plan = |quote: &Quote| {
            let plan = session.plan.as_ref();
            plan.is_some_and(|plan| plan.line.is_some() && plan.line == quote.line)
        };
        if let Some(goal) = goal.filter(|goal| !stands_for_plan(goal)) {
            let form = |max| {
                let (text, line) = (goal.text.brief(max), goal.cite());
                if session.has_standing_goal || !session.has_moved_on(goal.line, goal.age) {
                    return format!("> {text}{line}");
                }
                format!(
                    "- It began, {} ago, with: \"{text}\"{line}",
                    count(goal.age, "request")
                )
            };

            // A rule that is quoted here gets no line of its own.
            let (short, long) = (form(240), form(500));
            let mut rules = session.earlier.iter().filter(|it| it.kind == Role::Rule);
            let has_rule = rules.any(|rule| long.contains(rule.quote.text.as_str()));
            let need = if has_rule { Need::High } else { Need::Low };
            self.page.forms([(Need::High, short), (need, long)]);
        }
        if let Some(plan) = &session.plan {
            self.plan(plan, session.has_moved_on(plan.line, plan.age));
        }

        self.plan_in_draft(session);

        let mut requests = telling_requests(session);
        requests.retain(|excerpt| {
            let is_goal =
                |goal: &Quote| goal.line == excerpt.quote.line && goal.at == excerpt.quote.at;
            !session.goal.as_ref().is_some_and(is_goal) && !stands_for_plan(&excerpt.quote)
        });
        for excerpt in requests {
            let (text, line) = (excerpt.quote.text.brief(260), excerpt.quote.cite());
            let need = by_place(excerpt.rank, &[Need::Medium, Need::Low]);
            self.page
                .line(need, format!("- Asked earlier: \"{text}\"{line}"));
        }
    }

    /// A plan that is the last thing written, and has not been approved since, is the work in hand.
    fn plan_in_draft(&mut self, session: &Session) {
        let approved = session.plan.as_ref().and_then(|plan| plan.line);
        let last_edit = session.files_edited.first();
        if let Some(draft) = last_edit.filter(|edit| edit.is_plan() && edit.line > approved) {
            let (path, line) = (draft.path.brief(200), cite(draft.line));
            let text = format!("- It drafted a plan, with no approval recorded: {path}{line}");
            self.page.line(Need::High, text);
        }
    }

    fn plan(&mut self, plan: &Plan, is_past: bool) {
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
            // Words that are quoted above anyway are not repeated.
            let is_repeat = self.page.has(&quote.text, Need::Medium);
            if !is_repeat && !is_quoted_above(session, quote) {
                self.page.line(
                    need,
                    format!(
                        "- The user: \"{}\"{}",
                        quote.text,
                        if quote.message.is_some() {
                            quote.cite()
                        } else {
                            cite_with_age(quote.line, quote.age)
                        }
                    ),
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
                    cite_with_age(given.line, given.age)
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

/// The earlier requests that say what the work is about: the first, those at which it turned, and
/// the latest. In a session that edits nothing, the one before that stands in for the turns.
fn telling_requests(session: &Session) -> Vec<&Excerpt> {
    let all = session.earlier.iter();
    let mut requests: Vec<_> = all.filter(|it| it.kind == Role::Request).collect();
    let has_turned = requests
        .iter()
        .any(|it| it.is_turning_point && !it.is_opening);
    let last = session.turn.last_request.as_ref();
    let is_explained = session.turn.request_behind.is_some() && session.channel.is_none();
    let stands_alone = is_explained || last.is_some_and(|last| last.text.len() >= SELF_EXPLAINING);
    let latest = usize::from(!has_turned) + usize::from(!stands_alone);

    let goal = session.goal.as_ref();
    let lacks_goal = goal.is_some_and(|goal| was_only_an_opener(goal, session));
    let (mut turns, mut recent) = (0, 0);
    requests.reverse();
    requests.retain(|request| {
        if is_mostly_a_rule(request, session) || is_said_again(&request.quote, session) {
            return false;
        }
        let is_telling = says_what_it_is_about(&request.quote) || session.channel.is_some();
        if is_quoted_above(session, &request.quote) || !(is_telling || request.is_opening) {
            return false;
        }
        recent += 1;
        let is_turn = request.is_turning_point && !is_question(&request.quote.text);
        let age = request.quote.age;
        let limit = TURNING_POINT_TURNS.get(turns);
        let is_fresh = limit.is_some_and(|most| age <= *most) || (turns == 0 && lacks_goal);
        turns += usize::from(is_turn);
        let is_recent_turn = is_turn && is_fresh && !was_committed(&request.quote, session);
        let is_answered = age > 1 && is_question(&request.quote.text);
        let is_current = age <= LATEST_TURNS && !is_answered;
        let is_latest = recent <= latest && (is_current || session.channel.is_some());
        request.is_opening || is_latest || is_recent_turn
    });
    requests.reverse();
    requests
}

/// Whether a request opens with words of its own, and enough of them, rather than with a paste.
fn says_what_it_is_about(request: &Quote) -> bool {
    const LONGEST_WORD: usize = 80;
    let own = ctx_text::markdown::outside_code(&request.text)
        .next()
        .unwrap_or_default();
    let start = &own[..own.floor_char_boundary(260)];
    let is_pasted = start.is_ascii()
        && start
            .split_whitespace()
            .any(|word| word.len() > LONGEST_WORD && !word.starts_with("http"));
    !is_pasted && ctx_intent::key_terms(start).len() >= FEWEST_KEY_WORDS
}

/// Whether a request only wants to know something, unlike "can you add refunds?".
fn is_question(request: &str) -> bool {
    const LONGEST: usize = 300;
    const FOR_WORK: &[&str] = &[
        "can you",
        "can we",
        "could you",
        "could we",
        "let's",
        "please",
    ];
    const FOR_KNOWLEDGE: &[&str] = &["you tell me", "you explain"];
    let lower = request.to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let asks = has(FOR_KNOWLEDGE) || (lower.trim_end().ends_with('?') && !has(FOR_WORK));
    asks && request.len() <= LONGEST
}

/// Whether a session opened with a question, had its answer, and has since worked on something else.
fn was_only_an_opener(goal: &Quote, session: &Session) -> bool {
    let has_worked = session.files_edited.iter().any(|edit| !edit.is_aside);
    // "Why is the build slow?" names the fault that the later work is on.
    let asks_for_a_cause = goal.text.to_lowercase().contains("why");
    has_worked
        && !session.has_standing_goal
        && !session.has_opened_with_work
        && goal.age > LATEST_TURNS
        && is_question(&goal.text)
        && !asks_for_a_cause
}

/// Whether the last request has two thirds of the key words of a short earlier one.
fn is_said_again(request: &Quote, session: &Session) -> bool {
    let is_short = |text: &str| text.len() < SELF_EXPLAINING;
    let last = session.turn.last_request.as_ref();
    let Some(last) = last.filter(|last| is_short(&last.text) && is_short(&request.text)) else {
        return false;
    };
    let (earlier, later) = (
        ctx_intent::key_terms(&request.text),
        ctx_intent::key_terms(&last.text),
    );
    let shared = earlier.iter().filter(|term| later.contains(term)).count();
    session.channel.is_none() && 3 * shared >= 2 * earlier.len()
}

/// Whether a commit of an earlier turn has wrapped up the work that `request` asked for.
fn was_committed(request: &Quote, session: &Session) -> bool {
    let mut commits = session.commits.iter();
    commits.any(|commit| commit.line > request.line && !commit.is_of_last_turn)
}

/// Whether a rule that is shown has two thirds of the words of `request`.
fn is_mostly_a_rule(request: &Excerpt, session: &Session) -> bool {
    let text = &request.quote.text;
    session.earlier.iter().any(|rule| {
        matches!(rule.kind, Role::Rule | Role::Correction)
            && rule.rank < MAX_RULES
            && 3 * rule.quote.text.len() >= 2 * text.len()
            && text.contains(rule.quote.text.as_str())
    })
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
