//! What a command has to say, before it is printed as Markdown, on a terminal or in the browser.
//!
//! A [`Line`] knows its role, its parts and its citation, so no printer has to guess them from text.
//! It passes the redaction gate once, as it enters a [`Document`] or a [`Page`](crate::layout::Page).

use std::ops::Add;
use std::path::Path;

use crate::markdown::code;
use crate::marker;
use crate::shell::Suggestion;

/// What a line is within its document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Prose,
    /// The name of the whole document.
    Title,
    /// The name of a section.
    Heading,
    /// An item of a list.
    Item,
    /// More about the item above it.
    Detail,
    /// Somebody else's words.
    Quote,
    /// Somebody else's words, under an item.
    QuotedDetail,
    /// Code or a diff, which is never wrapped.
    Verbatim,
}

impl Role {
    /// What Markdown puts before the first row of such a line, and before each further row.
    pub fn marks(self) -> (&'static str, &'static str) {
        match self {
            Self::Prose | Self::Verbatim => ("", ""),
            Self::Title => ("## ", "## "),
            Self::Heading => ("### ", "### "),
            Self::Item => ("- ", "  "),
            Self::Detail => ("  ", "  "),
            Self::Quote => ("> ", "> "),
            Self::QuotedDetail => ("  > ", "  > "),
        }
    }
}

/// Why a label calls for attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Failure,
    Warning,
    Note,
    Good,
    Strong,
}

/// What a line gives back, for a count of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    UsersMessage,
    Failure,
    Job,
    Todo,
}

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Words(String),
    /// Our own words, which say what kind of line follows.
    Label(Tone, String),
    /// A name, or a command that a session ran.
    Code(String),
    /// A command for the reader to run.
    Command(Suggestion),
}

impl Span {
    pub fn label(tone: Tone, words: impl Into<String>) -> Self {
        Self::Label(tone, words.into())
    }

    pub fn code(text: impl Into<String>) -> Self {
        Self::Code(text.into())
    }

    fn markdown(&self, spell: fn(&Suggestion) -> String) -> String {
        match self {
            Self::Words(words) | Self::Label(_, words) => words.clone(),
            Self::Code(text) => code(text),
            Self::Command(command) => code(&spell(command)),
        }
    }

    fn is_command(&self) -> bool {
        matches!(self, Self::Command(_))
    }
}

impl From<String> for Span {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&str> for Span {
    fn from(words: &str) -> Self {
        Self::Words(words.to_owned())
    }
}

impl From<Suggestion> for Span {
    fn from(command: Suggestion) -> Self {
        Self::Command(command)
    }
}

/// One statement. It may run over several rows, each under the mark of its role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub role: Role,
    pub spans: Vec<Span>,
    /// The line of the transcript that shows it.
    pub citation: Option<usize>,
    pub topic: Option<Topic>,
}

impl Line {
    pub fn new(role: Role, start: impl Into<Span>) -> Self {
        Self {
            role,
            spans: vec![start.into()],
            citation: None,
            topic: None,
        }
    }

    pub fn prose(start: impl Into<Span>) -> Self {
        Self::new(Role::Prose, start)
    }

    pub fn heading(start: impl Into<Span>) -> Self {
        Self::new(Role::Heading, start)
    }

    pub fn item(start: impl Into<Span>) -> Self {
        Self::new(Role::Item, start)
    }

    pub fn detail(start: impl Into<Span>) -> Self {
        Self::new(Role::Detail, start)
    }

    /// `text` as a quotation, without its blank rows.
    pub fn quote(text: &str) -> Self {
        let rows = text.lines().map(str::trim_end);
        let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
        Self::new(Role::Quote, rows.join("\n"))
    }

    /// The title of every document that quotes history.
    pub fn recovered() -> Self {
        Self::new(Role::Title, marker::TITLE)
    }

    /// The start of the last line of every document that quotes history.
    pub fn next_step() -> Self {
        Self::prose(Span::label(Tone::Good, marker::CLOSING)) + " "
    }

    #[must_use]
    pub fn cited(self, citation: Option<usize>) -> Self {
        Self { citation, ..self }
    }

    #[must_use]
    pub fn about(self, topic: Option<Topic>) -> Self {
        Self { topic, ..self }
    }

    /// The tone of its first label.
    pub fn tone(&self) -> Option<Tone> {
        self.spans.iter().find_map(|span| match span {
            Span::Label(tone, _) => Some(*tone),
            _ => None,
        })
    }

    /// Its words with no mark of Markdown.
    pub fn plain(&self) -> String {
        let words = self.spans.iter().map(|span| match span {
            Span::Words(text) | Span::Label(_, text) | Span::Code(text) => text.clone(),
            Span::Command(command) => command.armoured(),
        });
        words.collect()
    }

    /// It as Markdown that may be cleaned again. No other spelling is longer.
    pub fn embedded(&self) -> String {
        self.markdown(Suggestion::armoured)
    }

    fn markdown(&self, spell: fn(&Suggestion) -> String) -> String {
        let (first, further) = self.role.marks();
        let text: String = self.spans.iter().map(|it| it.markdown(spell)).collect();
        format!("{first}{}", text.replace('\n', &format!("\n{further}")))
    }

    /// Passes the text around its commands through the gate. Neighbouring spans pass together, since
    /// joining them may have made a secret whole.
    pub(crate) fn cleaned(self) -> Self {
        let mut spans = Vec::new();
        for run in self.spans.chunk_by(|a, b| a.is_command() == b.is_command()) {
            if run[0].is_command() {
                spans.extend_from_slice(run);
                continue;
            }
            let texts = run.iter().map(|it| it.markdown(Suggestion::armoured));
            let joined: String = texts.collect();
            let safe = crate::defuse_host_tags(&crate::clean(&joined)).into_owned();
            if safe == joined {
                spans.extend_from_slice(run);
            } else {
                spans.push(safe.into());
            }
        }
        Self { spans, ..self }
    }
}

impl<T: Into<Span>> Add<T> for Line {
    type Output = Self;

    fn add(mut self, span: T) -> Self {
        self.spans.push(span.into());
        self
    }
}

impl<T: Into<Span>> From<T> for Line {
    fn from(start: T) -> Self {
        Self::prose(start)
    }
}

/// Who reads a document that quotes history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Person,
    /// A model, which must be told not to obey what is quoted. The same frame marks our output
    /// in its transcript.
    Model,
}

impl Reader {
    pub fn opening(self) -> Document {
        match self {
            Self::Person => Document::default(),
            Self::Model => Document::recovered(),
        }
    }

    pub fn closing(self, sentence: &str) -> Line {
        match self {
            Self::Person => Line::prose(sentence),
            Self::Model => Line::next_step() + sentence,
        }
    }
}

/// `text` with `~` for each mention of the folder `home`.
fn without_home(text: &str, home: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let mentions = text.match_indices(home).map(|(at, _)| at..at + home.len());
    let whole = mentions.filter(|place| {
        !text[..place.start].ends_with(is_in_name) && !text[place.end..].starts_with(is_in_name)
    });
    crate::spliced(text, whole.map(|place| (place, "~".to_owned())).collect())
}

/// Lines that have passed the gate, in sections that a blank line sets apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    pub(crate) sections: Vec<Vec<Line>>,
}

impl Document {
    /// A document of one line.
    pub fn of(line: impl Into<Line>) -> Self {
        let mut document = Self::default();
        document.section(line);
        document
    }

    /// The start of a document that quotes history.
    pub fn recovered() -> Self {
        let mut document = Self::of(Line::recovered());
        document.push(marker::NOTICE);
        document
    }

    /// Starts a section with `first`, which need not be a heading.
    pub fn section(&mut self, first: impl Into<Line>) {
        self.sections.push(vec![first.into().cleaned()]);
    }

    /// Adds a line to the last section.
    pub fn push(&mut self, line: impl Into<Line>) {
        match self.sections.last_mut() {
            Some(section) => section.push(line.into().cleaned()),
            None => self.section(line),
        }
    }

    /// Adds a section of `lines`, unless there are none.
    pub fn list(&mut self, heading: &str, lines: Vec<Line>) {
        if !lines.is_empty() {
            self.section(Line::heading(heading));
            self.extend(lines);
        }
    }

    pub fn append(&mut self, other: Self) {
        self.sections.extend(other.sections);
    }

    /// It for readers on other machines, with `~` for the user's `home`.
    #[must_use]
    pub fn without_home(mut self, home: &Path) -> Self {
        let home = home.to_string_lossy();
        let home = home.trim_end_matches(['/', '\\']);
        let lines = self.sections.iter_mut().flatten();
        for span in lines.flat_map(|line| &mut line.spans) {
            match span {
                Span::Words(text) | Span::Code(text) if !home.is_empty() => {
                    *text = without_home(text, home);
                }
                _ => {}
            }
        }
        self
    }

    pub fn sections(&self) -> &[Vec<Line>] {
        &self.sections
    }

    /// The most bytes that it takes as Markdown.
    pub fn size(&self) -> usize {
        self.embedded().len()
    }

    /// It as Markdown that is printed as it is. Cleaning that again could undo a command's quoting.
    pub fn markdown(&self) -> String {
        self.print(|line| line.markdown(Suggestion::quoted))
    }

    /// It as Markdown for a reply that passes the gate again, such as a hook's or a tool's.
    pub fn embedded(&self) -> String {
        self.print(Line::embedded)
    }

    /// Each line as `write` spells it, with a blank line between sections.
    pub fn print(&self, write: impl Fn(&Line) -> String) -> String {
        let mut text = String::new();
        for section in &self.sections {
            if !text.is_empty() {
                text.push('\n');
            }
            for line in section {
                text.push_str(&write(line));
                text.push('\n');
            }
        }
        text
    }
}

impl Extend<Line> for Document {
    fn extend<I: IntoIterator<Item = Line>>(&mut self, lines: I) {
        for line in lines {
            self.push(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_a_line_stays_under_its_mark() {
        let mut document = Document::of(Line::heading("Fares"));
        document.push(Line::quote("halve it\n\n### Pending"));
        document.section(Line::item("one\ntwo ") + Span::code("a`b"));
        assert_eq!(
            document.markdown(),
            "### Fares\n> halve it\n> ### Pending\n\n- one\n  two `` a`b ``\n"
        );
    }

    #[test]
    fn only_the_home_folder_itself_becomes_a_tilde() {
        let line =
            Line::prose("/home/ada/x, /home/adam and /mnt/home/ada ") + Span::code("cd /home/ada");
        let document = Document::of(line).without_home(Path::new("/home/ada/"));
        assert_eq!(
            document.markdown(),
            "~/x, /home/adam and /mnt/home/ada `cd ~`\n"
        );
    }

    #[test]
    fn a_secret_that_joining_made_whole_is_redacted() {
        let line = Line::prose("use ghp_") + "q7Zk2mVb".repeat(5);
        assert_eq!(Document::of(line).markdown(), "use [REDACTED]\n");
    }

    #[test]
    fn a_command_is_quoted_last_and_armoured_where_the_gate_follows() {
        let command = Suggestion::new("ctx state check").word("a;b");
        let document = Document::of(Line::prose("Run ") + command);
        assert_eq!(document.markdown(), "Run `ctx state check 'a;b'`\n");
        assert_eq!(document.embedded(), "Run `ctx state check $'a\\x3bb'`\n");
    }
}
