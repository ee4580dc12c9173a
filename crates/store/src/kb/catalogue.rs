//! Lists what the knowledge base holds, and looks one thing up in it.

use std::collections::HashSet;

use ctx_files::document::without_conflict_markers;
use serde::Serialize;

use super::evidence::{self, Id, citations, ids_in};
use super::ledger;
use super::records::{self, Record};
use super::topics::page_of;
use crate::matching::{self, Named};
use crate::{Error, Problem, Result, Store};

/// A topic page in a line.
#[derive(Debug, Serialize)]
pub struct Topic {
    /// The name of its folder.
    pub slug: String,
    /// What its status block says that it is about.
    pub subject: Option<String>,
    /// The band in its status block.
    pub confidence: Option<String>,
    /// How many rows of evidence it cites.
    pub citations: usize,
    /// Its file.
    pub path: String,
}

/// A row of the evidence index.
#[derive(Debug, Serialize)]
pub struct Evidence {
    /// Its id.
    pub id: String,
    /// The ids that it had before a merge.
    pub former_ids: Vec<String>,
    /// What is claimed.
    pub claim: String,
    /// The source that says so.
    pub source: String,
    /// Where in the source.
    pub locator: String,
    /// Its band, as it is written.
    pub confidence: String,
}

/// What was looked up: a topic with its text, or a source, and in any case the evidence that belongs to it.
#[derive(Debug, Default, Serialize)]
pub struct Shown {
    /// The topic, if one was named.
    pub topic: Option<Topic>,
    /// That topic's page.
    pub text: Option<String>,
    /// The source, if one was named.
    pub source: Option<ledger::Row>,
    /// The rows that the page cites, that come from the source, or that have or had the id.
    pub evidence: Vec<Evidence>,
}

enum Subject {
    Topic(Topic),
    Source(ledger::Row),
}

impl Named for Subject {
    fn name(&self) -> String {
        match self {
            Self::Topic(topic) => topic.slug.clone(),
            Self::Source(row) => row.source.clone(),
        }
    }

    fn with_details(&self) -> String {
        match self {
            Self::Topic(Topic { slug, subject, .. }) => {
                format!("{slug} (topic: {})", subject.as_ref().unwrap_or(slug))
            }
            Self::Source(row) => format!("{} (source)", row.source),
        }
    }
}

impl Store {
    /// Every topic that can be read. The others go to `problems`.
    pub fn topic_summaries(&self, problems: &mut Vec<Problem>) -> Vec<Topic> {
        let summary = |slug: String| {
            let page = self
                .page(&slug)
                .map_err(|problem| problems.push(problem))
                .ok()??;
            let field = |key| page.field(key).map(|(value, _)| value);
            Some(Topic {
                subject: field("Subject"),
                confidence: field("Confidence"),
                citations: cited_in(&page.text).len(),
                path: self.path(&page_of(&slug)).display().to_string(),
                slug,
            })
        };
        self.topics().into_iter().filter_map(summary).collect()
    }

    /// The evidence with the id `words`, or else the one topic or source that they name.
    pub fn look_up(&self, words: &str) -> Result<Shown> {
        let index = records::parse(&self.text(evidence::FILE)?.unwrap_or_default());
        let rows_that = |wanted: &dyn Fn(&Record) -> bool| {
            index
                .iter()
                .filter(|row| wanted(row))
                .map(Evidence::from)
                .collect()
        };
        let mut shown = Shown::default();
        if let Some((id, _)) =
            ids_in(words).find(|(_, spelling)| *spelling == words.trim_matches(['[', ']', ' ']))
        {
            shown.evidence = rows_that(&|row| row.all_ids().any(|own| own == id));
            if shown.evidence.is_empty() {
                return Err(Error::Refused(
                    format!("{id} is not in the evidence index").into(),
                ));
            }
            return Ok(shown);
        }

        let mut subjects: Vec<_> = self
            .topic_summaries(&mut Vec::new())
            .into_iter()
            .map(Subject::Topic)
            .collect();
        // A source is often named after the topic that it feeds, and then only its own spelling means it.
        let mut sources = self.ledger().unwrap_or_default();
        if let Some(place) = sources.iter().position(|row| {
            row.source == words && subjects.iter().all(|topic| topic.name() != words)
        }) {
            (subjects, sources) = (Vec::new(), vec![sources.swap_remove(place)]);
        } else if subjects
            .iter()
            .any(|topic| ctx_text::markdown::same_title(&topic.name(), words))
        {
            sources.clear();
        }
        subjects.extend(sources.into_iter().map(Subject::Source));
        match matching::only(subjects, words, "topic or source")? {
            Subject::Topic(topic) => {
                let page = self.text(&page_of(&topic.slug))?.unwrap_or_default();
                let cited = cited_in(&page);
                shown.evidence = rows_that(&|row| cited.contains(&row.id));
                (shown.topic, shown.text) = (
                    Some(topic),
                    Some(without_conflict_markers(&page).into_owned()),
                );
            }
            Subject::Source(source) => {
                shown.evidence = rows_that(&|row| source.is_of(&row.cell("Source")));
                shown.source = Some(source);
            }
        }
        Ok(shown)
    }
}

fn cited_in(page: &str) -> HashSet<Id> {
    citations(page).map(|(id, ..)| id).collect()
}

impl From<&Record> for Evidence {
    fn from(row: &Record) -> Self {
        let [claim, source, locator] = row.identity();
        Self {
            id: row.id.to_string(),
            former_ids: row.former_ids.iter().map(Id::to_string).collect(),
            claim,
            source,
            locator,
            confidence: row.cell("Confidence"),
        }
    }
}
