//! What no file of the store may hold, and the project's settings.

use ctx_files::document::is_conflict_marker;
use ctx_files::line_of;
use ctx_store::Problem;
use ctx_store::settings::Settings;
use ctx_text::markdown::live_lines;
use ctx_text::secrets;
use rayon::prelude::*;

use crate::Status::{Error, Info, Warning};
use crate::records::unreadable;
use crate::{Finding, Subject};

/// The name of the finding that a file holds a secret.
pub(crate) const SECRET: &str = "secret";

/// The most findings of one kind in one file.
const MAX_PER_FILE: usize = 20;
const NOT_A_SECRET: &str = "not-a-secret";

pub(crate) fn contents(subject: &Subject) -> Vec<Finding> {
    let names = subject
        .store
        .walk("")
        .into_par_iter()
        .filter(|name| subject.store.is_snapshot() || !name.starts_with("state/"));
    let check = |name: String| {
        let text = match subject.store.text(&name) {
            Ok(text) => text.unwrap_or_default(),
            Err(problem) => return vec![unreadable(problem)],
        };
        let mut out = subject.on(&name);
        let is_allowed = |at: usize| {
            text[at..]
                .lines()
                .next()
                .is_some_and(|rest| rest.contains(NOT_A_SECRET))
        };
        for secret in secrets::find(&text)
            .into_iter()
            .filter(|secret| !is_allowed(secret.range.start))
            .take(MAX_PER_FILE)
        {
            let fix = format!(
                "replace it with {}, and revoke it if it was ever pushed; if the user says it is none, end its line with <!-- {NOT_A_SECRET} -->",
                secrets::REDACTED
            );
            out.add(
                Error,
                SECRET,
                line_of(&text, secret.range.start),
                format!("holds a secret ({})", secret.kind),
                fix,
            );
        }
        if let Some(line) = text
            .lines()
            .any(is_conflict_marker)
            .then(|| live_lines(&text).find(|line| is_conflict_marker(line.text)))
            .flatten()
        {
            out.add(
                Error,
                "merge-conflict",
                line.number,
                "has a merge conflict marker",
                "keep what holds from both sides, and take the markers out",
            );
        } else if let Some(n) = text
            .lines()
            .position(is_conflict_marker)
            .filter(|_| text.contains("\n=======\n"))
        {
            out.warn(
                "merge-conflict",
                n + 1,
                "has merge conflict markers in a code block or comment",
                "resolve the conflict, or indent the markers if they are an example",
            );
        }
        if name
            .rsplit('/')
            .next()
            .is_some_and(|file| file.starts_with(ctx_files::TEMPORARY_PREFIX))
        {
            out.add(
                Info,
                "temporary-file",
                1,
                "left by a writer that was killed, or is still at work",
                "look at it; nothing reads it",
            );
        }
        out.findings
    };
    names.flat_map(check).collect()
}

pub(crate) fn bad_setting(problem: Problem) -> Finding {
    Finding::of(
        Warning,
        "bad-setting",
        problem,
        "correct it; until then its default holds",
    )
}

pub(crate) fn settings(subject: &Subject) -> Vec<Finding> {
    Settings::load(None, subject.store)
        .problems
        .into_iter()
        .map(bad_setting)
        .collect()
}
