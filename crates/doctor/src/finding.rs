//! What a check yields.

use std::path::{Path, PathBuf};

use ctx_store::Problem;
use serde::Serialize;

/// How serious a finding is, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The checks of a category found nothing.
    Ok,
    /// Something worth knowing, which never fails a run.
    Info,
    /// Something to mend, which fails a run only with `--strict`.
    Warning,
    /// Something that fails the run.
    Error,
}

/// One result of a check.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Stable, for scripts.
    pub name: &'static str,
    /// The group of checks that it comes from, such as `ledger`.
    pub category: &'static str,
    /// How serious it is.
    pub status: Status,
    /// It starts with the file and line, if there are any.
    pub message: String,
    /// From the project's root, if it is within it.
    pub file: Option<PathBuf>,
    /// The line of `file` that is at fault, counted from 1.
    pub line: Option<usize>,
    /// A safe next step.
    pub fix: Option<String>,
}

impl Finding {
    pub(crate) fn new(
        status: Status,
        name: &'static str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            name,
            category: "",
            status,
            message: message.into(),
            file: None,
            line: None,
            fix: Some(fix.into()),
        }
    }

    pub(crate) fn of(
        status: Status,
        name: &'static str,
        problem: Problem,
        fix: impl Into<String>,
    ) -> Self {
        Self::new(status, name, problem.cause, fix).at(problem.path, problem.line.unwrap_or(1))
    }

    pub(crate) fn at(self, file: PathBuf, line: usize) -> Self {
        Self {
            file: Some(file),
            line: Some(line),
            ..self
        }
    }
}

/// Completes the findings of one category; with none, it gets one that says so.
pub(crate) fn categorised(
    category: &'static str,
    mut findings: Vec<Finding>,
    root: &Path,
) -> Vec<Finding> {
    if findings.is_empty() {
        findings.push(Finding {
            fix: None,
            ..Finding::new(Status::Ok, category, "no problems", "")
        });
    }
    // Two hooks in one file may have the same fault.
    findings.dedup_by(|a, b| {
        (a.name, &a.message, &a.file, a.line) == (b.name, &b.message, &b.file, b.line)
    });
    for finding in &mut findings {
        finding.category = category;
        finding.file = finding
            .file
            .as_ref()
            .map(|file| ctx_files::path::shortened(root, file));
        let place = finding
            .file
            .as_ref()
            .map(|file| format!("{}:{}: ", file.display(), finding.line.unwrap_or(1)));
        finding.message = ctx_text::brief(&(place.unwrap_or_default() + &finding.message), 1_000);
        finding.fix = finding.fix.as_ref().map(ctx_text::inline);
    }
    findings
}

/// The findings of one run with their counts. Serialised, it is the JSON of `ctx doctor`.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Every finding, in the order of the checks.
    pub results: Vec<Finding>,
    /// How many of the findings are warnings.
    pub warnings: usize,
    /// How many of the findings are errors.
    pub errors: usize,
}

impl From<Vec<Finding>> for Report {
    fn from(results: Vec<Finding>) -> Self {
        let [warnings, errors] = [Status::Warning, Status::Error].map(|status| {
            results
                .iter()
                .filter(|finding| finding.status == status)
                .count()
        });
        Self {
            results,
            warnings,
            errors,
        }
    }
}
