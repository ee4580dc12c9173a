//! Chooses the earlier requests that are worth quoting.

use crate::session::{Excerpt, Quote, Role, Session};

/// For how many requests the last one at which the work turned is quoted, and the one before it.
const TURNING_POINT_TURNS: [usize; 2] = [6, 2];
/// A request that led to no new work is quoted for this many requests.
const LATEST_TURNS: usize = 2;
/// A request with fewer key words, such as "how about the others?", says nothing once its turn is over.
const FEWEST_KEY_WORDS: usize = 4;
/// A last request of this length needs none before it to be understood.
const SELF_EXPLAINING: usize = 100;
/// This many of the user's rules get a line.
pub(super) const MAX_RULES: usize = 8;

/// The earlier requests that say what the work is about: the first, those at which it turned, and
/// the latest. In a session that edits nothing, the one before that stands in for the turns.
pub(super) fn telling_requests(session: &Session) -> Vec<&Excerpt> {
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
        let is_fresh = limit.is_some_and(|most| age <= *most)
            || (turns == 0 && lacks_goal)
            || changes_course(&request.quote.text);
        turns += usize::from(is_turn);
        let is_committed = session.has_committed_since(request.quote.line);
        let is_recent_turn = is_turn && is_fresh && !is_committed;
        let is_answered = age > 1 && is_question(&request.quote.text);
        let is_current = age <= LATEST_TURNS && !is_answered && !is_committed;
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

/// Whether a request overrules what was asked before, which would mislead if it were quoted alone.
fn changes_course(request: &str) -> bool {
    const OPENERS: &[&str] = &[
        "actually",
        "thinking again",
        "on second thought",
        "instead",
        "scratch that",
    ];
    let start = request[..request.floor_char_boundary(20)].to_lowercase();
    OPENERS.iter().any(|opener| start.starts_with(opener))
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
pub(super) fn was_only_an_opener(goal: &Quote, session: &Session) -> bool {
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
pub(super) fn is_quoted_above(session: &Session, quote: &Quote) -> bool {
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
