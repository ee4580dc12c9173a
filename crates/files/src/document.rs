//! A Markdown file: its front matter, its sections and the merge conflicts that it may hold.

use std::borrow::Cow;

use ctx_text::markdown::{Line, heading, is_fence, live_lines};

use crate::Fault;
use crate::fields::Fields;

/// Front matter and what follows it.
pub struct Document<'a> {
    /// The fields between the two `---` lines.
    pub fields: Fields,
    /// Everything after the front matter.
    pub body: &'a str,
    /// The line on which `body` starts.
    pub body_line: usize,
}

impl<'a> Document<'a> {
    /// Blank lines, comments and a title may come before the front matter.
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        let is_rule = |line: &str| line.len() >= 3 && line.bytes().all(|byte| byte == b'-');
        let opening = live_lines(text).find(|line| {
            !line.text.is_empty() && heading(line.text).is_none_or(|(level, _)| level > 1)
        });
        let Some(opening) = opening else {
            return Err(Fault::new(1, "the file is empty"));
        };
        if !is_rule(opening.text.trim()) {
            return Err(Fault::new(
                opening.number,
                "no front matter: expected `---`",
            ));
        }
        let mut end = opening.end;
        for (number, line) in (opening.number + 1..).zip(text[opening.end..].split_inclusive('\n'))
        {
            let indent = |line: &str| line.len() - line.trim_start().len();
            if (is_rule(line.trim()) || line.trim() == "...")
                && indent(line) <= indent(opening.text)
            {
                let fields = Fields::parse(&text[opening.end..end], opening.number + 1)?;
                return Ok(Self {
                    fields,
                    body: &text[end + line.len()..],
                    body_line: number + 1,
                });
            }
            end += line.len();
        }
        Err(Fault::new(
            opening.number,
            "the front matter is never closed with `---`",
        ))
    }
}

/// A heading and the text below it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// The heading's text, without its `#` marks.
    pub title: String,
    /// The heading's line in the file, counted from 1.
    pub line: usize,
    /// What stands between this heading and the next that splits, trimmed.
    pub text: String,
}

/// Splits `text`, which starts at `first_line`, at each heading for which `splits(level, title)` holds.
pub fn sections(
    text: &str,
    first_line: usize,
    splits: impl Fn(usize, &str) -> bool,
) -> Vec<Section> {
    let text = &*without_conflict_markers(text);
    let starts: Vec<_> = live_lines(text)
        .filter_map(|line| {
            heading(line.text)
                .filter(|(level, title)| splits(*level, title))
                .map(|(_, title)| (line, title))
        })
        .collect();
    let ends = starts
        .iter()
        .skip(1)
        .map(|(line, _)| line.start)
        .chain([text.len()]);
    let section = |((line, title), end): (&(Line, &str), usize)| Section {
        title: (*title).to_owned(),
        line: first_line + line.number - 1,
        text: unescape(text[line.end..end].trim()),
    };
    starts.iter().zip(ends).map(section).collect()
}

/// Whether a line, but for leading backslashes, could open a heading, fence, comment or merge conflict.
fn is_structure(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('\\');
    heading(line).is_some()
        || is_fence(line)
        || ["<!--", "<<<<<<<", ">>>>>>>"]
            .iter()
            .any(|mark| line.starts_with(mark))
}

/// `text`, made safe as the body of a section. It stays verbatim unless it holds a heading for which `splits` holds,
/// a conflict marker, or an open fence or comment; then such lines get a backslash, which [`sections`] takes off again.
pub fn embed(text: &str, splits: impl Fn(usize, &str) -> bool) -> String {
    let breaks_out = |line: &str| {
        heading(line).map_or_else(|| is_structure(line), |(level, title)| splits(level, title))
    };
    let is_escaped = |line: &str| line.trim_start().starts_with('\\') && is_structure(line);
    if !live_lines(text).any(|line| breaks_out(line.text)) && !text.lines().any(is_escaped) {
        return text.to_owned();
    }
    let escape = |line: &str| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        if is_structure(line) {
            format!("{indent}\\{rest}")
        } else {
            line.to_owned()
        }
    };
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

fn unescape(text: &str) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with('\\') && is_structure(line) {
            line.replacen('\\', "", 1)
        } else {
            line.to_owned()
        }
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Whether `line` opens or closes a merge conflict.
pub fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", ">>>>>>>"].iter().any(|mark| {
        line.strip_prefix(mark)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    })
}

/// `text` with the markers of its merge conflicts, and the common ancestor between them, as blank
/// lines. Both sides stay, each on the lines that it had.
pub fn without_conflict_markers(text: &str) -> Cow<'_, str> {
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return Cow::Borrowed(text);
    }
    let (mut is_open, mut is_ancestor, mut blanked) = (false, false, Vec::new());
    for line in live_lines(text) {
        let is_marker = is_conflict_marker(line.text);
        let is_divider = is_open && line.text == "=======";
        if is_marker {
            is_open = line.text.starts_with('<');
        }
        is_ancestor = is_open && !is_divider && (is_ancestor || line.text.starts_with("|||||||"));
        if is_marker || is_divider || is_ancestor {
            blanked.push((line.start..line.start + line.text.len(), String::new()));
        }
    }
    Cow::Owned(ctx_text::spliced(text, blanked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_in_comments_and_fences_are_not_live() {
        let text = "<!-- sample\n## Old\n-->\n## New\n```\n## Code\n```\n~~~ never closed\n## Last";
        let titles: Vec<_> = sections(text, 1, |_, _| true)
            .into_iter()
            .map(|section| (section.title, section.line))
            .collect();
        assert_eq!(titles, [("New".to_owned(), 4), ("Last".to_owned(), 9)]);
    }

    #[test]
    fn embedded_text_cannot_leave_its_section() {
        let splits = |_, title: &str| ["A", "B"].contains(&title);
        for text in [
            "x\n## B\ny",
            "```\nopen",
            "<!-- open",
            "\\## B",
            "## Other",
            "```\n## B\n```",
        ] {
            let document = format!(
                "## A\n\n{}\n\n## B\n\n```\nb\n``` \n-->\n",
                embed(text, splits)
            );
            let found = sections(&document, 1, splits);
            assert_eq!((found.len(), found[0].text.as_str()), (2, text));
        }
        assert_eq!(embed("## Other", splits), "## Other");
    }

    #[test]
    fn a_conflict_leaves_both_sides_on_their_lines() {
        let text = "a\n=======\n<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> other\n";
        assert_eq!(
            without_conflict_markers(text),
            "a\n=======\n\nb\n\n\n\nd\n\n"
        );
    }

    #[test]
    fn front_matter_may_follow_a_comment() {
        let document = Document::parse("\n<!-- c -->\n--- \na: 1\n---\nbody").unwrap();
        assert_eq!(
            (document.fields.line("a"), document.body, document.body_line),
            (4, "body", 6)
        );
        assert_eq!(
            Document::parse("---\na: 1\n").err().map(|fault| fault.line),
            Some(1)
        );
    }
}
