//! Decides who wrote a message that stands in the user's seat.
//!
//! Hosts, plugins, timers and the apps that drive an agent all write there. Every decoder's requests
//! pass through [`of`], and a [`Spec`](crate::spec::Spec) lists the marks that are its host's own.

use crate::tags;

/// How a host marks a message that no person typed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    /// A notice of the host's starts with these words.
    Notice(&'static str),
    /// A command to the host, which the model never sees.
    Command(&'static str),
    /// A button sends these words at the start of a line. What comes before them is a title.
    Button(&'static str),
    /// A plugin's message has a line that starts in this way.
    Plugin(&'static str),
    /// A timer's message is a block of `tag`, with its prompt in a block of `words`.
    Timer {
        tag: &'static str,
        words: &'static str,
    },
    /// Another thread hands over a task in a block of `tag`, with the task in a block of `words`.
    Task {
        tag: &'static str,
        words: &'static str,
    },
}

/// The author of a message, with the words that are theirs.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Voice<'a> {
    Person(&'a str),
    /// A task that another agent or an app has set.
    Task(&'a str),
    /// An envelope that we do not know, by its tag.
    Unknown {
        tag: &'a str,
        words: &'a str,
    },
    Other {
        from: &'static str,
        words: &'a str,
    },
    Nobody,
}

/// Stands for the author of a timer's prompt.
pub(crate) const TIMER: &str = "a timer";
/// Stands for the author of a host's own prompt.
pub(crate) const HOST: &str = "the host";

/// A tag of several words, one of them among these, holds what a program adds to a prompt.
const ADDITIONS: &[&str] = &[
    "system", "reminder", "preamble", "hook", "ide", "harness", "injected",
];
/// So does a tag that names one of these surroundings, and then what is told of it.
const SURROUNDINGS: &[&str] = &["app", "host", "session", "workspace", "environment"];
const TOLD: &[&str] = &["context", "instruction", "instructions", "info", "details"];
/// A last word that makes such a tag a person's label for what they paste, as in `system_log`.
const PASTED: &[&str] = &["log", "logs", "output", "error", "errors", "code", "trace"];
/// A block with one of these is a web page's or a document's.
const MARKUP: &[&str] = &[
    " class=", " style=", " xmlns", " :", " @", " [", " (", " v-", "={",
];
const ELEMENTS: &[&str] = &["</div>", "</span>", "</p>", "</button>", "</a>", "</li>"];

/// Who wrote `text`, in a host that has these `marks`.
pub(crate) fn of<'a>(text: &'a str, marks: &[Mark]) -> Voice<'a> {
    let text = text.trim();
    if let Some(voice) = marked(text, marks) {
        return voice;
    }
    let words = without_additions(text);
    if words.is_empty() {
        return Voice::Nobody;
    }
    match envelope(words) {
        Some(first) if is_all_envelopes(first.rest) => Voice::Unknown {
            tag: first.tag,
            words: if first.rest.is_empty() {
                first.content
            } else {
                words
            },
        },
        _ => Voice::Person(after_events(words)),
    }
}

/// The author of `text`, if it has one of the `marks`.
pub(crate) fn marked<'a>(text: &'a str, marks: &[Mark]) -> Option<Voice<'a>> {
    marks.iter().find_map(|mark| mark.read(text))
}

impl Mark {
    fn read(self, text: &str) -> Option<Voice<'_>> {
        let (from, words) = match self {
            Self::Command(name) => {
                return (text.split_whitespace().next() == Some(name)).then_some(Voice::Nobody);
            }
            Self::Task { tag, words } => return inner(text, tag, words).map(Voice::Task),
            Self::Timer { tag, words } => (TIMER, inner(text, tag, words)?),
            Self::Notice(start) => (
                HOST,
                text.strip_prefix(start).map(|_| &text[..start.len()])?,
            ),
            Self::Button(words) => ("a button", &text[..line_with(text, words)? + words.len()]),
            Self::Plugin(start) => match line_with(text, start)? {
                0 => ("a plugin", text),
                end => ("a plugin", &text[..end]),
            },
        };
        Some(Voice::Other { from, words })
    }
}

/// Where the first line that starts with `start` is.
fn line_with(text: &str, start: &str) -> Option<usize> {
    let mut places = text.match_indices(start).map(|(at, _)| at);
    places.find(|at| *at == 0 || text[..*at].ends_with('\n'))
}

/// The block of `words`, or else the content, of a message that starts with a block of `tag`.
fn inner<'a>(text: &'a str, tag: &str, words: &str) -> Option<&'a str> {
    let block = leading_block(text).filter(|block| block.tag == tag && !block.is_spoken_of())?;
    Some(tags::content(block.content, words).unwrap_or(block.content))
}

/// A block at the start of a text.
struct Block<'a> {
    tag: &'a str,
    attributes: &'a str,
    content: &'a str,
    /// What follows it, untrimmed.
    rest: &'a str,
}

impl Block<'_> {
    /// Whether a sentence goes on after it.
    fn is_spoken_of(&self) -> bool {
        let line = self.rest.lines().next().unwrap_or_default();
        line.starts_with(' ') && line.trim().starts_with(|c: char| c != '<')
    }

    fn is_addition(&self) -> bool {
        let words: Vec<_> = self.tag.split(['-', '_']).collect();
        match words[..] {
            [.., last] if PASTED.contains(&last) => false,
            [first, .., last] if SURROUNDINGS.contains(&first) && TOLD.contains(&last) => true,
            _ => words.iter().any(|word| ADDITIONS.contains(word)),
        }
    }

    fn is_event(&self) -> bool {
        self.tag.ends_with("event") || self.tag.ends_with("notification")
    }
}

fn leading_block(text: &str) -> Option<Block<'_>> {
    let (opening, inside) = text.strip_prefix('<')?.split_once('>')?;
    let (tag, attributes) =
        opening.split_at(opening.find(char::is_whitespace).unwrap_or(opening.len()));
    let (content, rest) = inside.split_once(&format!("</{tag}>"))?;
    Some(Block {
        tag,
        attributes,
        content: content.trim(),
        rest,
    })
}

/// The block at the start of `text`, if it is a program's. Programs name their tags with several
/// words, which HTML does not, and neither do most people who structure a prompt.
fn envelope(text: &str) -> Option<Block<'_>> {
    let block = leading_block(text)?;
    let is_markup = MARKUP.iter().any(|sign| block.attributes.contains(sign))
        || ELEMENTS.iter().any(|end| block.content.contains(end));
    let is_a_programs = block.tag.contains(['-', '_']) && !block.is_spoken_of();
    (is_a_programs && (!is_markup || block.tag.starts_with("system"))).then_some(block)
}

fn is_all_envelopes(mut text: &str) -> bool {
    while let Some(block) = envelope(text.trim_start()) {
        text = block.rest;
    }
    text.trim().is_empty()
}

/// `text` without the blocks that a program has put before or after a person's words.
fn without_additions(mut text: &str) -> &str {
    while let Some(block) = envelope(text).filter(Block::is_addition) {
        text = block.rest.trim_start();
    }
    while let Some(start) = trailing_addition(text) {
        text = text[..start].trim_end();
    }
    text
}

/// A host may join the events that waited in its queue to what a person types next.
fn after_events(mut text: &str) -> &str {
    while let Some(block) = envelope(text).filter(Block::is_event) {
        text = block.rest.trim_start();
    }
    text
}

/// Where the addition that ends `text` starts.
fn trailing_addition(text: &str) -> Option<usize> {
    let (_, tag) = text.strip_suffix('>')?.rsplit_once("</")?;
    let start = text.rfind(&format!("\n<{tag}"))? + 1;
    let block = envelope(&text[start..])?;
    // After a colon it is what the person is showing.
    let is_shown = text[..start].trim_end().ends_with([':', '：']);
    (block.is_addition() && block.rest.is_empty() && !is_shown).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_program_adds_is_no_part_of_a_request() {
        for text in [
            "<system_instruction>\nBe brief.\n</system_instruction>\n\nAdd tax.",
            "<workspace-info>a</workspace-info>\n<system_note>b</system_note>Add tax.",
            "<build-event>It failed.</build-event>\nAdd tax.",
            "Add tax.\n<system-instruction>Name the branch.</system-instruction>",
        ] {
            assert_eq!(of(text, &[]), Voice::Person("Add tax."), "{text}");
        }
        assert_eq!(
            of("<system-reminder>a</system-reminder>", &[]),
            Voice::Nobody
        );
    }

    #[test]
    fn an_unknown_envelope_is_no_persons() {
        let expected = Voice::Unknown {
            tag: "build-event",
            words: "It failed.",
        };
        assert_eq!(of("<build-event>It failed.</build-event>", &[]), expected);
    }

    #[test]
    fn a_person_may_paste_markup() {
        for text in [
            "<div>Fares</div>",
            "<task>Add tax.</task>",
            "<fare-card class=\"wide\">Fares</fare-card>",
            "<app-root><div>Fares</div></app-root>\nCentre this.",
            "<app-header>Fares</app-header>\nWhy is this blank?",
            "<system_log>\nDisk full\n</system_log>\nWhy?",
            "<system_note>x</system_note> is shown twice",
            "Parse this:\n<system_note>x</system_note>",
        ] {
            assert_eq!(of(text, &[]), Voice::Person(text));
        }
    }

    #[test]
    fn a_hosts_marks_name_the_author() {
        let marks = [
            Mark::Button("Build it."),
            Mark::Command("/compact"),
            Mark::Task {
                tag: "job",
                words: "input",
            },
        ];
        let button = Voice::Other {
            from: "a button",
            words: "Fares\nBuild it.",
        };
        for (text, expected) in [
            ("Fares\nBuild it. Never stop.", button),
            ("Good. Build it.", Voice::Person("Good. Build it.")),
            ("/compact", Voice::Nobody),
            (
                "<job><input>Add tax.</input></job>",
                Voice::Task("Add tax."),
            ),
        ] {
            assert_eq!(of(text, &marks), expected);
        }
    }
}
