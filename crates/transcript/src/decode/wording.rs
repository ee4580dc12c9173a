//! Tells from its wording whether a reply ends its turn, for the formats that do not record it.

const INTENTS: &[&str] = &[
    "let me ",
    "let's ",
    "i need to ",
    "i also need to ",
    "i should ",
    "i'm going to ",
    "now i'll ",
    "i will now ",
];
/// With one of these, the next move is the user's.
const CONDITIONS: &[&str] = &["let me know", "if ", "once ", "when ", "wait", "?"];
/// A sentence that starts with one of these tells of work under way.
const UNDER_WAY: &[&str] = &[
    "adding ",
    "checking ",
    "committing ",
    "fixing ",
    "reading ",
    "running ",
    "searching ",
    "staging ",
    "updating ",
    "verifying ",
];
/// A longer sentence that starts so is likelier to explain something.
const LONGEST_UNDER_WAY: usize = 60;

/// Whether the last sentence of `reply` says what the agent does next.
pub(crate) fn announces_a_call(reply: &str) -> bool {
    let last_line = reply.lines().rfind(|line| !line.trim().is_empty());
    let last = ctx_text::sentences(last_line.unwrap_or_default()).last();
    let last = last.unwrap_or_default().to_lowercase();
    // "CI should pass" does not say "I should".
    let starts_a_word = |(at, phrase): (usize, &str)| {
        !phrase.starts_with(char::is_alphabetic) || !last[..at].ends_with(char::is_alphanumeric)
    };
    let has = |phrases: &[&str]| {
        let mut found = phrases.iter().flat_map(|phrase| last.match_indices(phrase));
        found.any(starts_a_word)
    };
    let starts = |phrases: &[&str]| {
        let opening = last.trim_start_matches("now ");
        phrases.iter().any(|phrase| opening.starts_with(phrase))
    };

    let is_under_way = starts(UNDER_WAY) && last.len() <= LONGEST_UNDER_WAY;
    let is_left_to_user =
        has(CONDITIONS) && (!starts(&["let me "]) || last.contains("let me know"));
    last.ends_with(':') || (!is_left_to_user && (has(INTENTS) || is_under_way))
}

#[cfg(test)]
mod tests {
    use super::announces_a_call;

    #[test]
    fn a_reply_that_says_what_comes_next_does_not_end_its_turn() {
        for text in [
            "I need to add the imports.",
            "Good. Let's look at the tax",
            "The tests:",
            "Staged. Verifying git status.",
            "Let me see if it builds.",
        ] {
            assert!(announces_a_call(text), "{text}");
        }
        for text in [
            "Pushed.",
            "CI should pass now.",
            "Let me know if I should go on.",
            "Do I need to add tax?",
            "I will push once you agree.",
        ] {
            assert!(!announces_a_call(text), "{text}");
        }
    }
}
