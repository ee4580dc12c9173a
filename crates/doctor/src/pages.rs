//! Topic pages and their list.

use std::collections::HashSet;

use ctx_store::kb::evidence::Band;
use ctx_store::kb::topics::{FOLDER, INDEX, Page, UNCITED, page_of};
use ctx_text::markdown::same_title;
use rayon::prelude::*;

use crate::subject::OnFile;
use crate::{Finding, Status, Subject};

const FIELDS: [&str; 4] = ["Subject", "Last verified", "Author", "Confidence"];

pub(crate) fn pages(subject: &Subject) -> Vec<Finding> {
    let check = |slug: &String| {
        let (mut out, page) = (
            subject.on(&page_of(slug)),
            Page::new(subject.text(&page_of(slug))),
        );
        status_block(&page, &mut out);
        confidence(subject, &page, &mut out);
        out.findings
    };
    subject.store.topics().par_iter().flat_map(check).collect()
}

fn status_block(page: &Page, out: &mut OnFile) {
    let fix = format!(
        "start the page with {} between two `---` lines",
        FIELDS.join(", ")
    );
    let Ok(status) = page.status.as_ref().map_err(|fault| {
        out.warn(
            "status-missing",
            fault.line,
            format!("its status block cannot be read: {}", fault.cause),
            &fix,
        );
    }) else {
        return;
    };
    for key in FIELDS
        .into_iter()
        .filter(|key| !status.text(key).is_ok_and(|value| value.is_some()))
    {
        out.warn(
            "status-missing",
            status.line(key),
            format!("its status block has no `{key}`"),
            &fix,
        );
    }
    if let Some((author, line)) = page.field("Author").filter(|(author, _)| {
        !["agent-ingested", "mixed"]
            .iter()
            .any(|known| same_title(known, author))
    }) {
        out.warn(
            "author-unknown",
            line,
            format!("its Author is `{author}`"),
            "write agent-ingested, or mixed if a person wrote part of it",
        );
    }
}

fn confidence(subject: &Subject, page: &Page, out: &mut OnFile) {
    let Some((written, line)) = page.field("Confidence") else {
        return;
    };
    let Some(band) = page.confidence() else {
        return out.warn(
            "band-unknown",
            line,
            format!("it has the unknown confidence `{written}`"),
            format!("choose {}", Band::CHOICES),
        );
    };
    match (page.uncited(), subject.bands.weakest_cited_by(&page.text)) {
        _ if band == Band::Speculative => {}
        (Some(line), _) => out.warn(
            "confidence-too-high",
            line,
            format!("it has a {UNCITED}, but its confidence is {written}"),
            "cite evidence there, or lower the confidence to speculative",
        ),
        (_, Some((weakest, id))) if weakest < band => {
            out.warn(
                "confidence-too-high",
                line,
                format!(
                    "its confidence is {written}, but it cites {id}, which is {}",
                    weakest.name()
                ),
                format!("lower it to {}", weakest.name()),
            );
        }
        (_, None) if !page.text.contains("EV-") => out.warn(
            "confidence-too-high",
            line,
            format!("its confidence is {written}, but it cites no evidence"),
            "cite evidence, or lower it to speculative",
        ),
        _ => {}
    }
}

pub(crate) fn index(subject: &Subject) -> Vec<Finding> {
    let (text, topics, mut out) = (
        subject.text(INDEX),
        subject.store.topics(),
        subject.on(INDEX),
    );
    match subject.store.reindexed(&text, "\n") {
        Err(problem) => out.warn(
            "topics-stale",
            problem.line.unwrap_or(1),
            problem.cause,
            "put both lines back, then run `ctx kb reindex`",
        ),
        Ok(fresh) if fresh != text && (!topics.is_empty() || text.contains("](topics/")) => {
            let slugs = [slugs_only_in(&fresh, &text), slugs_only_in(&text, &fresh)]
                .concat()
                .join(", ");
            let line = text
                .find("CTX:KB:TOPICS")
                .map_or(1, |at| ctx_files::line_of(&text, at));
            out.warn(
                "topics-stale",
                line,
                format!(
                    "the list of topics is stale: {}",
                    if slugs.is_empty() {
                        "it is not sorted"
                    } else {
                        &slugs
                    }
                ),
                "run `ctx kb reindex`",
            );
        }
        Ok(_) => {}
    }
    if let Some(at) = text
        .find("TODO: declare what this kb covers")
        .filter(|_| !topics.is_empty())
    {
        out.add(
            Status::Info,
            "scope-undeclared",
            ctx_files::line_of(&text, at),
            "the scope is not declared",
            "say what the knowledge base covers, and what it does not",
        );
    }
    out.findings
}

/// The slugs on those lines of `index` that `other` lacks.
fn slugs_only_in<'a>(index: &'a str, other: &str) -> Vec<&'a str> {
    let shared: HashSet<_> = other.lines().map(str::trim).collect();
    index
        .lines()
        .filter(|line| !shared.contains(line.trim()))
        .filter_map(|line| line.split('`').nth(1))
        .collect()
}

pub(crate) fn sub_pages(subject: &Subject) -> Vec<Finding> {
    let check = |name: &String| {
        let (folder, file) = name.rsplit_once('/').filter(|(folder, file)| {
            *folder != FOLDER && file.ends_with(".md") && *file != "index.md"
        })?;
        let owner = std::iter::successors(Some(folder), |folder| Some(folder.rsplit_once('/')?.0))
            .map(|folder| format!("{folder}/index.md"))
            .take_while(|index| index.starts_with(FOLDER))
            .find(|index| subject.store.exists(index));
        let text = owner
            .map(|index| subject.text(&index).replace("%20", " "))
            .unwrap_or_default();
        let is_linked = text
            .match_indices(file)
            .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-'));
        let finding = Finding::new(
            Status::Warning,
            "sub-page-unlinked",
            "its topic's index.md does not link to this sub-page",
            "add a link there",
        );
        (!is_linked).then(|| finding.at(subject.store.path(name), 1))
    };
    subject
        .store
        .walk(FOLDER)
        .par_iter()
        .filter_map(check)
        .collect()
}
