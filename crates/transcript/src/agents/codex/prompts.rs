//! Tells a person's words from what Codex and its editors add to a user's message.

use ctx_text::json::Json;

use crate::tags;

/// The starts of what Codex tells the model in the user's role.
const INJECTED: &[&str] = &[
    "# AGENTS.md instructions",
    "Another language model started",
    "You were originally given instructions",
    "Warning: ",
];

/// The request in a message, without the open files and tabs that an editor lists before it.
pub(super) fn request(text: &str) -> &str {
    let text = text.trim();
    if let Some((_, request)) = text.rsplit_once("## My request for Codex:") {
        return request.trim();
    }
    match text.split_once("\n## My request:") {
        Some((_, request)) if text.starts_with('#') => request.trim(),
        _ => text,
    }
}

/// Whether a part of a message, as the model saw it, was put there by Codex.
pub(super) fn is_injected(text: &str) -> bool {
    let text = text.trim();
    (text.starts_with('<') && text.ends_with('>'))
        || INJECTED.iter().any(|start| text.starts_with(start))
}

/// Whether an event's message is one whole block of Codex's own, whose tags have an underscore.
pub(super) fn is_notice(text: &str) -> bool {
    let tag = text
        .strip_prefix('<')
        .and_then(|rest| rest.split(['>', ' ']).next());
    tag.is_some_and(|tag| tag.contains('_') && tags::after_leading(text, tag) == Some(""))
}

/// The questions and answers in a message that replies to the agent's questions.
pub(super) fn answers(text: &str) -> Vec<(String, String)> {
    let reply = tags::content(text, "send_user_message_question_reply").unwrap_or_default();
    let items = Json::parse(reply, &[]).unwrap_or_default().items();
    let pair = |item: &Json| (item.get("question").text(), item.get("answer").text());
    items.iter().map(pair).collect()
}

/// Whether a request is the approval of the plan that the agent has just proposed.
pub(super) fn approves_plan(request: &str) -> bool {
    let request = request.to_lowercase();
    let names_it = request.contains("implement") && request.contains("plan");
    let refuses = ["don't", "do not", "before", "not yet"];
    let is_assent = [
        "yes", "ok", "go", "do it", "go ahead", "proceed", "lgtm", "approved",
    ]
    .contains(&request.trim_end_matches(['.', '!']));
    is_assent || (names_it && !refuses.iter().any(|word| request.contains(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_context_is_no_part_of_the_request() {
        let text =
            "# Context from my IDE setup:\n## Open tabs:\n- a.py\n\n## My request:\nAdd tax.";
        assert_eq!(request(text), "Add tax.");
        let own = "Rename this heading:\n## My request:\nplease";
        assert_eq!(request(own), own);
    }

    #[test]
    fn markup_that_a_person_pastes_is_no_notice() {
        assert!(is_notice("<turn_aborted>\nIt was.\n</turn_aborted>"));
        assert!(!is_notice("<div class=\"a_b\">centre this</div>"));
        assert!(!is_notice("Warning: unused variable fare_total"));
    }
}
