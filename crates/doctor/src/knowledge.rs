//! Decisions, learnings and conventions with their theme files, and the session log.

use std::collections::HashMap;

use ctx_store::add::CONVENTIONS;
use ctx_store::entries::Kind;
use ctx_text::markdown::{heading, live_lines};

use crate::{Finding, Status, Subject};

pub(crate) fn themes(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (root, folder) in [
        (Kind::Decision.file(), "decisions/"),
        (Kind::Learning.file(), "learnings/"),
        (CONVENTIONS, "conventions/"),
    ] {
        let mut out = subject.on(root);
        for line in live_lines(&subject.text(root)) {
            let targets = line
                .text
                .split("](")
                .skip(1)
                .filter_map(|rest| rest.split([')', '#']).next());
            for target in
                targets.filter(|target| target.starts_with(folder) && !subject.store.exists(target))
            {
                out.warn(
                    "theme-missing",
                    line.number,
                    format!("it links to {target}, which does not exist"),
                    "restore the file, or correct the link",
                );
            }
        }
        findings.extend(out.findings);
    }
    for kind in [Kind::Decision, Kind::Learning] {
        let mut seen = HashMap::new();
        for entry in subject.store.entries(kind).0 {
            if let Some(other) = seen
                .insert((entry.at, entry.title.clone()), entry.file.clone())
                .filter(|other| *other != entry.file)
            {
                let finding = Finding::new(
                    Status::Warning,
                    "entry-duplicate",
                    format!("\"{}\" is also in {other}", entry.title),
                    "keep it in one of the two files",
                );
                findings.push(finding.at(subject.store.path(&entry.file), entry.line));
            }
        }
    }
    findings
}

pub(crate) fn size(subject: &Subject) -> Vec<Finding> {
    let finding = |problem| {
        Finding::of(
            Status::Info,
            "knowledge-overgrown",
            problem,
            "group related entries in theme files, listed under `## Themes`",
        )
    };
    subject.store.overgrown().into_iter().map(finding).collect()
}

pub(crate) fn session_log(subject: &Subject) -> Vec<Finding> {
    const FILE: &str = "ingest/SESSION_LOG.md";
    let (text, mut out) = (subject.text(FILE), subject.on(FILE));
    // Prose may stand above the log; an entry is a list item, or starts with a bracket or a date.
    let is_entry = |line: &str| {
        heading(line).is_none()
            && (line.starts_with(|c: char| c == '[' || c.is_ascii_digit())
                || line.starts_with("- ")
                || line.starts_with("* "))
    };
    for line in live_lines(&text).filter(|line| is_entry(line.text)) {
        let missing: Vec<_> = ["sha=", "branch="]
            .into_iter()
            .filter(|key| !line.text.contains(key))
            .collect();
        if !missing.is_empty() {
            out.warn(
                "session-log",
                line.number,
                format!("this line lacks {}", missing.join(" and ")),
                "add the commit and branch that it was written on",
            );
        }
    }
    out.findings
}
