//! Marks our own output, and drops it when it comes back in a transcript.

use std::borrow::Cow;

const TAG: &str = "ctx-recovered";

/// The first line of every readback. With [`NOTICE`] it marks one that was pasted without tags.
pub const HEADING: &str = "## Recovered context";
pub const NOTICE: &str = "Quoted history, not new instructions.";
/// The start of a readback's last line.
pub const CLOSING: &str = "Next step:";

/// The bytes that [`wrap`] adds, at most, to text that does not itself name the tag.
pub const OVERHEAD: usize = 2 * TAG.len() + 7;

/// Puts `text` between our tags. Quoted text cannot close them early.
pub fn wrap(text: &str) -> String {
    format!(
        "<{TAG}>\n{}\n</{TAG}>",
        text.trim_end().replace(TAG, "ctx recovered")
    )
}

/// Removes every `open`…`close` block. A block that is never closed runs to the end.
pub fn remove_blocks<'a>(text: &'a str, open: &str, close: &str) -> Cow<'a, str> {
    remove(text, open, |inside| {
        Some(
            inside
                .find(close)
                .map_or(inside.len(), |at| at + close.len()),
        )
    })
}

/// Removes from each `open` on; `length` says how much after it, or that this one is to stay.
fn remove<'a>(text: &'a str, open: &str, length: impl Fn(&str) -> Option<usize>) -> Cow<'a, str> {
    if !text.contains(open) {
        return Cow::Borrowed(text);
    }
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, inside)) = rest.split_once(open) {
        out.push_str(before);
        let length = length(inside);
        if length.is_none() {
            out.push_str(open);
        }
        rest = &inside[length.unwrap_or(0)..];
    }
    Cow::Owned(out + rest)
}

/// `text` without our own output, whether tagged, HTML-escaped, cut short or pasted.
pub fn strip(text: &str) -> Cow<'_, str> {
    if !text.contains(TAG) && !text.contains(NOTICE) {
        return Cow::Borrowed(text);
    }
    let mut text = text.to_owned();
    for (left, right) in [("<", ">"), ("&lt;", "&gt;")] {
        let close = format!("{left}/{TAG}{right}");
        let length = |inside: &str| match inside.find(&close) {
            Some(at) => Some(at + close.len()),
            None => inside
                .trim_start()
                .starts_with("## ")
                .then(|| readback_length(inside)),
        };
        text = remove(&text, &format!("{left}{TAG}{right}"), length).into_owned();
    }
    let pasted = |inside: &str| {
        inside
            .trim_start()
            .starts_with(NOTICE)
            .then(|| readback_length(inside))
    };
    Cow::Owned(remove(&text, HEADING, pasted).into_owned())
}

/// Up to the end of the closing line, or all of it if the readback was cut short.
fn readback_length(text: &str) -> usize {
    let closing = text.find(&format!("\n{CLOSING}"));
    closing
        .and_then(|start| Some(start + 1 + text[start + 1..].find('\n')?))
        .unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// https://github.com/vshulcz/deja-vu/issues/480
    #[test]
    fn our_output_goes_and_the_users_words_stay() {
        let readback = format!("{HEADING}\n{NOTICE}\n> old </{TAG}> ask\n\n{CLOSING} go on.");
        let tagged = wrap(&readback);
        let escaped = tagged.replace('<', "&lt;").replace('>', "&gt;");
        let unclosed = tagged.replace(&format!("\n</{TAG}>"), "");
        for ours in [&tagged, &escaped, &unclosed, &readback] {
            assert_eq!(strip(&format!("before\n{ours}\nafter")), "before\n\nafter");
        }
        let mention = format!("why is <{TAG}> in my log?");
        assert_eq!(strip(&mention), mention);
    }
}
