//! The XML-like tags in which hosts wrap what they add to a prompt.

/// The first `<tag …>…</tag …>` block of `text`: its start, its content and its end.
fn block<'a>(text: &'a str, tag: &str) -> Option<(usize, &'a str, usize)> {
    let opens = |(at, _): &(usize, &str)| {
        let after = text[at + 1..].strip_prefix(tag);
        after.is_some_and(|rest| rest.starts_with(['>', ' ']))
    };
    let (start, _) = text.match_indices('<').find(opens)?;
    let inside = start + text[start..].find('>')? + 1;
    let close = inside + text[inside..].find(&format!("</{tag}"))?;
    let end = close + text[close..].find('>')? + 1;
    Some((start, &text[inside..close], end))
}

/// The content of the first block of `tag`.
pub(crate) fn content<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    block(text, tag).map(|(_, content, _)| content.trim())
}

/// Every block of `tag`, with its tags.
pub(crate) fn blocks<'a>(mut text: &'a str, tag: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    while let Some((start, _, end)) = block(text, tag) {
        found.push(&text[start..end]);
        text = &text[end..];
    }
    found
}

/// What follows a block of `tag`, if `text` starts with a whole one.
pub(crate) fn after_leading<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    if !text.strip_prefix('<')?.starts_with(tag) {
        return None;
    }
    let (start, _, end) = block(text, tag)?;
    (start == 0).then(|| text[end..].trim())
}

/// The value of an attribute of the first opening tag in `text`.
pub(crate) fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let opening = text.split_once('<')?.1.split_once('>')?.0;
    let value = opening.split_once(&format!(" {name}=\""))?.1;
    Some(value.split_once('"')?.0)
}

/// `text` without the blocks that a host has added. A host puts them on lines of their own, or at
/// either end; a block in the middle of a line is something that the user wrote about.
pub(crate) fn without_blocks(text: &str, tags: &[&str]) -> String {
    let mut text = text.trim().to_owned();
    if !text.contains("</") {
        return text;
    }
    for tag in tags {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some((start, _, end)) = block(rest, tag) {
            kept.push_str(&rest[..start]);
            let before = kept.trim_end_matches(' ');
            let starts_line = before.is_empty() || before.ends_with(['\n', '>']);
            if !starts_line && end < rest.len() {
                kept.push_str(&rest[start..end]);
            }
            rest = &rest[end..];
        }
        text = (kept + rest).trim().to_owned();
    }
    text
}

/// `text` with each block of `tag` replaced by its content.
pub(crate) fn unwrapped(text: &str, tag: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((start, content, end)) = block(rest, tag) {
        kept.push_str(&rest[..start]);
        kept.push_str(content.trim_matches('\n'));
        rest = &rest[end..];
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosts_block_goes_and_a_mention_stays() {
        for (text, kept) in [
            ("<note>x</note>Fix it.", "Fix it."),
            ("Fix it.<note>x</note>", "Fix it."),
            ("Fix\n<note>x</note>\nit.", "Fix\n\nit."),
            ("Is <note>x</note> shown?", "Is <note>x</note> shown?"),
            (
                "<note> is dropped; fix </that>",
                "<note> is dropped; fix </that>",
            ),
            ("<notes>x</notes>", "<notes>x</notes>"),
        ] {
            assert_eq!(without_blocks(text, &["note"]), kept);
        }
    }

    #[test]
    fn a_wrapper_with_attributes_gives_up_its_content() {
        let text = "see\n<paste id=\"1\">\nthis\n</paste id=\"1\">";
        assert_eq!(unwrapped(text, "paste"), "see\nthis");
        assert_eq!(attribute(text, "id"), Some("1"));
        assert_eq!(after_leading(text, "paste"), None);
        assert_eq!(after_leading("<a b>c</a> d", "a"), Some("d"));
    }
}
