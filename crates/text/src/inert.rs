//! Markdown from a transcript, made safe to store where a viewer will render it.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

/// Markdown that was cleaned, and then had its HTML and images escaped.
///
/// Redacting it again could remove a backtick, and so bring the HTML in a code span to life. It is
/// therefore neither a string nor `Display`, and only the code that stores it takes it apart.
#[derive(Debug, Default)]
pub struct Inert(String);

impl Inert {
    /// Cleans and escapes `markdown`, each of whose lines must be a block of its own, such as a
    /// list item. Code spans stay as they are.
    pub fn new(markdown: &str) -> Self {
        let markdown = crate::clean(markdown);
        let lines: Vec<_> = markdown.split('\n').map(escaped).collect();
        Self(lines.join("\n"))
    }

    /// The text, to be written to a file as it is.
    pub fn into_stored(self) -> String {
        self.0
    }
}

/// Escaping a tag frees the backticks within it, which then pair up anew. So the line is read again
/// until nothing is left to escape.
fn escaped(line: &str) -> String {
    let mut line = line.to_owned();
    loop {
        let spans = code_spans(&line);
        let mut edits = openers(&line);
        edits.retain(|(place, _)| !spans.iter().any(|span| span.contains(&place.start)));
        if edits.is_empty() {
            return line;
        }
        line = crate::spliced(&line, edits);
    }
}

/// Each place in `line` that could open a tag or an image, with its escape.
fn openers(line: &str) -> Vec<(Range<usize>, String)> {
    let starts_tag = |c: char| c.is_ascii_alphabetic() || "/!?".contains(c);
    let tags = line
        .match_indices('<')
        .filter(|(at, _)| line[at + 1..].starts_with(starts_tag))
        .map(|(at, _)| (at..at + 1, "&lt;".to_owned()));
    let images = line
        .match_indices("![")
        .map(|(at, _)| (at + 1..at + 2, r"\[".to_owned()));
    tags.chain(images).collect()
}

/// The code spans on which viewers agree. GitHub takes a backtick after an address for a part of
/// the address, and pairs all later ones differently.
fn code_spans(line: &str) -> Vec<Range<usize>> {
    let events = Parser::new(line).into_offset_iter();
    let spans = events.filter(|(event, _)| matches!(event, Event::Code(_)));
    spans
        .map(|(_, span)| span)
        .take_while(|span| !ends_in_address(&line[..span.start]))
        .collect()
}

fn ends_in_address(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or_default();
    word.contains("://") || word.contains("www.")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::Tag;

    use super::*;

    #[test]
    fn tags_and_images_are_escaped_outside_code() {
        for (text, stored) in [
            ("- <img src=x> <!-- a", "- &lt;img src=x> &lt;!-- a"),
            ("- ![a](b) [c](d)", r"- !\[a](b) [c](d)"),
            ("- `sort <in` if a < b", "- `sort <in` if a < b"),
            ("- <a b='`'> `<i>`", "- &lt;a b='`'> `&lt;i>`"),
            ("- http://a.b/`<i>`", "- http://a.b/`&lt;i>`"),
        ] {
            assert_eq!(Inert::new(text).into_stored(), stored);
        }
    }

    proptest! {
        #[test]
        fn nothing_live_is_left(text in r"(<b>|<a c='|'>|!|\[|\]\(u\)|`|``|\\| |\n- x|<!--|-->){0,14}") {
            let stored = Inert::new(&format!("- x{text}")).into_stored();
            for event in Parser::new(&stored) {
                let is_live = matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. })
                );
                prop_assert!(!is_live, "{stored}");
            }
        }
    }
}
