//! The parts of Markdown that records are made of: front matter, sections, list items and check boxes.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::Fault;
use crate::fields::Fields;

/// An item of a list, with the lines that it is wrapped over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// The number of its first line, from 1.
    pub line: usize,
    /// All of it on one line, with its bullet.
    pub text: String,
    /// The bytes of its lines, with the last one's line end.
    pub range: Range<usize>,
}

/// The items of every list in `text`, outside comments and code. An indented line goes on with the
/// item before it.
pub fn items(text: &str) -> Vec<Item> {
    let (mut items, mut next_line) = (Vec::<Item>::new(), 0);
    for line in live_lines(text) {
        let is_indented = line.text.starts_with([' ', '\t']);
        if list_item(line.text).is_some() || check_box(line.text).is_some() {
            items.push(Item {
                line: line.number,
                text: line.text.to_owned(),
                range: line.start..line.end,
            });
        } else if let Some(item) = items.last_mut()
            && is_indented
            && line.number == next_line
        {
            item.text.extend([" ", line.text.trim_start()]);
            item.range.end = line.end;
        } else {
            continue;
        }
        next_line = line.number + 1;
    }
    items
}

/// A line of a document.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counts from 1.
    pub number: usize,
    /// The byte offset of its start.
    pub start: usize,
    /// The byte offset of the next line.
    pub end: usize,
    /// The line without its line end or trailing white space.
    pub text: &'a str,
}

/// The lines of `text` outside code fences and HTML comments. A fence or comment that is never closed hides nothing.
pub fn live_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut hidden = hidden_ranges(text).into_iter().peekable();
    let mut end = 0;
    (1..)
        .zip(text.split_inclusive('\n'))
        .filter_map(move |(number, line)| {
            let start = end;
            end += line.len();
            while hidden.next_if(|range| range.end <= start).is_some() {}
            let first = end - line.trim_start().len();
            let is_hidden = hidden.peek().is_some_and(|range| {
                range.contains(&start) || (first < end && range.contains(&first))
            });
            (!is_hidden).then(|| Line {
                number,
                start,
                end,
                text: line.trim_end(),
            })
        })
}

/// The stretches of a message that stand outside triple backticks. People type these in mid-line and
/// leave them open, so unlike [`live_lines`] this does not go by Markdown's rules.
pub fn outside_code(message: &str) -> impl Iterator<Item = &str> {
    message.split("```").step_by(2)
}

fn hidden_ranges(text: &str) -> Vec<Range<usize>> {
    if !["```", "~~~", "<!--"]
        .iter()
        .any(|opener| text.contains(opener))
    {
        return Vec::new();
    }
    let is_closed_fence = |block: &str| {
        block
            .trim_end()
            .rsplit_once('\n')
            .is_some_and(|(_, last)| is_fence(last))
    };
    let is_comment = |block: &str| block.trim_start().starts_with("<!--") && block.contains("-->");
    let hidden = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, range)| match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                is_closed_fence(&text[range.clone()])
            }
            Event::Start(Tag::HtmlBlock) => is_comment(&text[range.clone()]),
            _ => false,
        });
    hidden.map(|(_, range)| range).collect()
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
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
    Cow::Owned(crate::spliced(text, blanked))
}

/// The level and title of a heading line.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let line = Some(line.trim_start()).filter(|trimmed| line.len() - trimmed.len() < 4)?;
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    let spaced = title.starts_with(char::is_whitespace) || level > 1;
    ((1..=6).contains(&level) && spaced)
        .then(|| (level, title.trim().trim_end_matches(" ##").trim()))
}

/// Whether two titles or labels are the same but for case, spacing and punctuation.
pub fn same_title(a: &str, b: &str) -> bool {
    let letters = |text| {
        str::chars(text)
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
    };
    letters(a).eq(letters(b))
}

/// The text of a list item.
pub fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    }?;
    rest.starts_with([' ', '\t', '\u{a0}', '['])
        .then(|| rest.trim())
}

/// The mark (a space if open) and text of a `- [ ] task` line.
pub fn check_box(line: &str) -> Option<(char, &str)> {
    let (mark, text) = list_item(line)?.strip_prefix('[')?.split_once(']')?;
    let mut marks = mark.trim().chars();
    let mark = marks.next().unwrap_or(' ').to_ascii_lowercase();
    (marks.next().is_none() && !mark.is_ascii_digit() && !text.starts_with('('))
        .then(|| (mark, text.trim()))
}

/// The label and value of a `Label: value` line, bulleted or not, bold or not.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) = list_item(line).unwrap_or(line).split_once([':', '：'])?;
    Some((
        label.trim().trim_matches(['*', '_', '`']),
        value.trim_start_matches("**").trim(),
    ))
}

/// The value of the first line of `text` with one of `labels`.
pub fn label_value<'a>(text: &'a str, labels: &[&str]) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(labelled);
    pairs
        .find(|(label, _)| labels.iter().any(|wanted| same_title(label, wanted)))
        .map(|(_, value)| value)
}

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

/// One line of `text` as a code span, whatever backticks it holds.
pub fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// `text` as a block quote, without its blank lines.
pub fn quote(text: &str) -> String {
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| format!("> {}", line.trim_end()))
        .collect();
    lines.join("\n")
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

    #[test]
    fn check_boxes_as_typed() {
        let found = ["- [ ] a", "  * [X] a", "1. [] a", "-[-] a", "- [a](link)"].map(check_box);
        assert_eq!(
            found,
            [
                Some((' ', "a")),
                Some(('x', "a")),
                Some((' ', "a")),
                Some(('-', "a")),
                None
            ]
        );
    }
}
