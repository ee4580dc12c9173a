//! Reads decisions and learnings, from their root files and theme files.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::HashSet;

use ctx_files::document::Section;
use ctx_text::Complaint;
use ctx_text::markdown;
use jiff::Timestamp;

use crate::matching::{self, Named};
use crate::{Origin, Problem, Result, Store, Writer, merging, statements};

/// Headings that organise a file or an entry, and are no entry themselves.
const STRUCTURE: [&str; 13] = [
    "Themes",
    "Index",
    "Contents",
    "Table of contents",
    "Quick reference",
    "Status",
    "Context",
    "Decision",
    "Rationale",
    "Consequence",
    "Consequences",
    "Lesson",
    "Application",
];

/// Which of the two logs of project knowledge an entry belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A choice that was made, with its rationale.
    Decision,
    /// Something that was found out, with its lesson.
    Learning,
}

impl Kind {
    /// The root file, from `.context/`, to which new entries of this kind are added.
    pub fn file(self) -> &'static str {
        match self {
            Self::Decision => "DECISIONS.md",
            Self::Learning => "LEARNINGS.md",
        }
    }

    /// The word that the title of its root file holds.
    fn subject(self) -> &'static str {
        match self {
            Self::Decision => "decision",
            Self::Learning => "learning",
        }
    }

    /// The folder of its theme files.
    pub(crate) fn themes(self) -> &'static str {
        match self {
            Self::Decision => "decisions",
            Self::Learning => "learnings",
        }
    }
}

/// A decision or learning that has not been superseded.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Entry {
    /// Whether it is a decision or a learning.
    pub kind: Kind,
    /// Its heading, without the date.
    pub title: String,
    /// The rationale of a decision, or the lesson of a learning.
    pub gist: Option<String>,
    /// The date in its heading, if there is one.
    pub at: Option<Timestamp>,
    /// From `.context/`.
    pub file: String,
    /// The line of its heading, counted from 1.
    pub line: usize,
    /// Everything below its heading.
    #[serde(skip)]
    pub text: String,
}

impl Store {
    /// The entries that still hold, newest first, and the files that could not be read.
    pub fn entries(&self, kind: Kind) -> (Vec<Entry>, Vec<Problem>) {
        let (mut entries, mut problems) = (Vec::new(), Vec::new());
        let mut retired = HashSet::new();
        for file in self.entry_files(kind, &mut problems) {
            let text = self.text(&file).map_err(|problem| problems.push(problem));
            let text = text.ok().flatten().unwrap_or_default();
            let sections = sections(&text);
            let mut own = listed_entries(kind, &file, &text, sections.first());
            for section in sections {
                let heading = section.title.clone();
                match entry(kind, &file, section) {
                    Some(entry) => own.push((heading, entry)),
                    None => drop(retired.insert(heading)),
                }
            }

            // An undated entry ranks just after the dated one above it, or else the file's first.
            let mut age = own.iter().find_map(|(_, entry)| entry.at);
            for (heading, entry) in own {
                age = entry.at.or(age);
                entries.push((age, heading, entry));
            }
        }
        // A merge may have doubled an entry that one side had retired.
        entries.retain(|(_, heading, _)| !is_stamped(heading) || !retired.contains(heading));
        entries.sort_by_key(|(age, _, entry)| (Reverse(*age), entry.at.is_none()));
        let entries = entries.into_iter().map(|(.., entry)| entry).collect();
        (entries, problems)
    }

    /// The root file of `kind`, and then its theme files.
    pub fn entry_files(&self, kind: Kind, problems: &mut Vec<Problem>) -> Vec<String> {
        let themes = self.list(kind.themes(), ".md");
        let themes = themes
            .map_err(|problem| problems.push(problem))
            .unwrap_or_default();
        let themes = themes
            .iter()
            .map(|name| format!("{}/{name}", kind.themes()));
        std::iter::once(kind.file().to_owned())
            .chain(themes)
            .collect()
    }

    /// The one decision that still holds and that `words` name.
    pub fn decision_named(&self, words: &str) -> Result<Entry> {
        let (entries, problems) = self.entries(Kind::Decision);
        match problems.into_iter().next() {
            Some(problem) => Err(problem.into()),
            None => matching::only(entries, words, "standing decision"),
        }
    }
}

impl Named for Entry {
    fn name(&self) -> String {
        self.title.clone()
    }

    fn with_details(&self) -> String {
        match self.at {
            Some(at) => format!("{} {}", at.strftime("%Y-%m-%d-%H%M%S"), self.title),
            None => self.title.clone(),
        }
    }
}

impl Writer<'_> {
    /// Marks `old` as superseded by the decision `title`. The mark is only added, at the entry's
    /// end, so that it merges with whatever another branch does.
    pub fn supersede(&self, old: &Entry, title: &str, origin: &Origin) -> Result<()> {
        let (stamp, title) = (
            crate::add::stamp(origin),
            crate::add::line("the title", title)?,
        );
        self.edit(&old.file, |text, newline| {
            let is_old = |section: &Section| {
                entry(old.kind, &old.file, section.clone()).is_some_and(|it| {
                    (&it.title, it.at, &it.text) == (&old.title, old.at, &old.text)
                })
            };
            let sections = sections(text);
            let Some(place) = sections.iter().rposition(is_old) else {
                let cause =
                    Complaint::new(format!("line {} is not the decision's heading", old.line))
                        .hint("give it one, and try again");
                return Err(Problem::of(self.store.path(&old.file), cause).into());
            };
            let next = sections.get(place + 1).map_or(usize::MAX, |next| next.line);
            let own = text
                .split_inclusive('\n')
                .take(next - 1)
                .collect::<String>();
            let end = own.trim_end().trim_end_matches("---").trim_end().len();
            let mark = format!("{newline}{newline}~~Superseded by [{stamp}] {title}~~");
            Ok(ctx_text::spliced(text, vec![(end..end, mark)]))
        })
    }
}

/// Whether a heading of this level and title starts an entry.
pub fn starts_entry(level: usize, title: &str) -> bool {
    level == 2 || title.starts_with('[')
}

/// The sections of `text` that may be entries. A deeper heading is one too, unless it is inside one.
fn sections(text: &str) -> Vec<Section> {
    let open_level = Cell::new(usize::MAX);
    ctx_files::document::sections(text, 1, |level, title| {
        let starts = starts_entry(level, title) || (2..=open_level.get()).contains(&level);
        if starts {
            open_level.set(level);
        }
        starts
    })
}

/// The entries that were typed as list items before the `first` section, each with no heading.
fn listed_entries(
    kind: Kind,
    file: &str,
    text: &str,
    first: Option<&Section>,
) -> Vec<(String, Entry)> {
    let lines = first.map_or(usize::MAX, |first| first.line - 1);
    let start: String = text.split_inclusive('\n').take(lines).collect();
    let mut entries = Vec::new();
    for statement in statements::read(&start, kind.subject()) {
        let is_contents = statement.text.contains("](#");
        if statement.is_item && !is_contents && !statement.text.starts_with("~~") {
            let entry = Entry {
                kind,
                title: statement.text,
                gist: None,
                at: None,
                file: file.to_owned(),
                line: statement.line,
                text: String::new(),
            };
            entries.push((String::new(), entry));
        }
    }
    entries
}

/// Whether `title` starts with a stamp to the second, as that of an entry from `ctx add` does.
pub fn is_stamped(title: &str) -> bool {
    title.starts_with('[') && title.find(']') == Some("[2026-03-04-100000".len())
}

fn entry(kind: Kind, file: &str, Section { title, line, text }: Section) -> Option<Entry> {
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !merging::is_seal(line))
        .collect();
    let text = lines.join("\n");
    let bracketed = title
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'));
    let dated = bracketed
        .or_else(|| title.split_once(' '))
        .and_then(|(stamp, rest)| {
            Some((
                ctx_text::time::parse(stamp.trim_end_matches(':')).ok()?.at,
                rest,
            ))
        });
    let gist = paragraph(&text, &["Rationale", "Lesson"])
        .or_else(|| paragraph(&text, &["Decision", "Application", "Context"]))
        .or_else(|| unlabelled_words(kind, &text));
    let status = markdown::label_value(&text, &["Status"])
        .unwrap_or_default()
        .to_lowercase();
    let retired = title.starts_with("~~")
        || ["superseded", "deprecated", "rejected"]
            .iter()
            .any(|word| status.trim_start_matches(['~', '*', '_']).starts_with(word))
        || text
            .lines()
            .any(|line| line.trim_start().to_lowercase().starts_with("~~superseded"));
    let is_structure = STRUCTURE
        .iter()
        .any(|known| markdown::same_title(known, &title));
    (!retired && !is_structure).then(|| Entry {
        kind,
        title: dated
            .map_or(title.as_str(), |(_, rest)| {
                rest.trim_start_matches([' ', ':', '-', '—'])
            })
            .to_owned(),
        gist,
        at: dated.map(|(at, _)| at),
        file: file.to_owned(),
        line,
        text,
    })
}

/// What an entry with no labelled paragraphs says below its heading.
fn unlabelled_words(kind: Kind, text: &str) -> Option<String> {
    let statements = statements::read(text, kind.subject()).into_iter();
    let mut words: Vec<_> = statements.map(|statement| statement.text).collect();
    words.retain(|words| markdown::label_value(words, &["Status"]).is_none());
    (!words.is_empty()).then(|| words.join(" "))
}

/// The text after the first of `labels`, up to the next blank line or label.
fn paragraph(text: &str, labels: &[&str]) -> Option<String> {
    let mut lines = text.lines();
    let first = lines.find_map(|line| markdown::label_value(line, labels))?;
    let rest = lines
        .skip_while(|line| first.is_empty() && line.trim().is_empty())
        .take_while(|line| !line.trim().is_empty() && !line.starts_with("**"));
    Some(ctx_text::one_line(
        &std::iter::once(first)
            .chain(rest)
            .collect::<Vec<_>>()
            .join(" "),
    ))
    .filter(|text| !text.is_empty())
}
