//! Reads decisions and learnings, from their root files and theme files.

use std::cmp::Reverse;

use ctx_text::markdown::{self, Section};
use jiff::Timestamp;

use crate::{Problem, Store};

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
        let themes = self
            .list(kind.themes(), ".md")
            .map_err(|problem| problems.push(problem))
            .unwrap_or_default();
        for file in std::iter::once(kind.file().to_owned()).chain(
            themes
                .iter()
                .map(|name| format!("{}/{name}", kind.themes())),
        ) {
            let text = self
                .text(&file)
                .map_err(|problem| problems.push(problem))
                .ok()
                .flatten()
                .unwrap_or_default();
            let sections = markdown::sections(&text, 1, |level, title| {
                level == 2 || title.starts_with('[')
            });
            entries.extend(
                sections
                    .into_iter()
                    .filter_map(|section| entry(kind, &file, section)),
            );
        }
        entries.sort_by_key(|entry| Reverse(entry.at));
        (entries, problems)
    }
}

fn entry(kind: Kind, file: &str, Section { title, line, text }: Section) -> Option<Entry> {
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
        .or_else(|| paragraph(&text, &["Decision", "Application", "Context"]));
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
    (!retired && (dated.is_some() || gist.is_some())).then(|| Entry {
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
