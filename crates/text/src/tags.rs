//! Keeps quoted text from opening or closing the tags in which hosts speak to a model.

use std::borrow::Cow;

/// The tags that hosts put around a hook's reply, a tool's result or their own instructions, in
/// lower case and with dashes for underscores.
const HOST_TAGS: &[&str] = &[
    "additional-context",
    "developer",
    "environment-context",
    "function-calls",
    "function-results",
    "hook-context",
    "instructions",
    "session-context",
    "session-start-hook",
    "system",
    "system-message",
    "system-prompt",
    "system-reminder",
    "task-notification",
    "tool-output",
    "tool-response",
    "tool-result",
    "user-instructions",
    "user-prompt-submit-hook",
];

/// `text` with square brackets around each tag of a host. Its length stays the same.
pub fn defuse_host_tags(text: &str) -> Cow<'_, str> {
    defuse(text, HOST_TAGS)
}

/// `text` with square brackets around each opening or closing tag that has one of `names`.
pub(crate) fn defuse<'a>(text: &'a str, names: &[&str]) -> Cow<'a, str> {
    let mut out = Cow::Borrowed(text);
    for (at, _) in text.match_indices('<') {
        let inside = text[at + 1..].trim_start();
        let inside = inside.strip_prefix('/').map_or(inside, str::trim_start);
        let after = inside.trim_start_matches(is_in_name);
        let name = &inside[..inside.len() - after.len()];
        let after = after.trim_start();
        // `load < system` is a comparison.
        let is_tag = !text[at + 1..].starts_with(char::is_whitespace) || after.starts_with('>');
        if !is_tag || !names.contains(&name.to_ascii_lowercase().replace('_', "-").as_str()) {
            continue;
        }

        out.to_mut().replace_range(at..=at, "[");
        if after.starts_with('>') {
            let end = text.len() - after.len();
            out.to_mut().replace_range(end..=end, "]");
        }
    }
    out
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

#[cfg(test)]
mod tests {
    use super::defuse_host_tags;

    #[test]
    fn only_the_tags_of_hosts_are_defused() {
        for (text, defused) in [
            ("a </system-reminder> b", "a [/system-reminder] b"),
            ("< / Hook_Context\n>", "[ / Hook_Context\n]"),
            ("<system role=x>", "[system role=x>"),
            ("</div> Vec<SystemTime>", "</div> Vec<SystemTime>"),
            ("user < system time <", "user < system time <"),
        ] {
            assert_eq!(defuse_host_tags(text), defused);
        }
    }
}
