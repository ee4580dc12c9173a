//! Tells from its wording whether a reply ends its turn, for the formats that do not record it.

use crate::message::Message;
use crate::phrases::List;

/// A longer sentence that starts as "Running …" does is likelier to explain something.
const LONGEST_UNDER_WAY: usize = 60;

/// Whether the last sentence of `reply` says what the agent does next.
pub fn announces_a_call(reply: &str) -> bool {
    let last_line = reply.lines().rfind(|line| !line.trim().is_empty());
    let last = ctx_text::sentences(last_line.unwrap_or_default()).last();
    let last = last.unwrap_or_default();
    let message = Message::as_typed(last);
    // An item of a list or a title in bold may sum up work that is done.
    let is_prose = last.starts_with(char::is_alphabetic);

    let is_under_way = is_prose && last.len() <= LONGEST_UNDER_WAY && List::UnderWay.is_in(last);
    let announces = is_under_way || message.has(List::Announcement);
    last.ends_with(':') || (announces && !is_left_to_user(last, &message))
}

fn is_left_to_user(sentence: &str, message: &Message) -> bool {
    let is_own_to_settle = List::LetMe.is_in(sentence) && !message.has(List::LetMeKnow);
    (sentence.contains('?') || message.has(List::Condition)) && !is_own_to_settle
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
