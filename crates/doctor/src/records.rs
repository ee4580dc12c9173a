//! Handovers, and the closeouts that wait for one.

use std::collections::HashSet;

use ctx_store::closeout::{Closeout, SUFFIX, WAITING};
use ctx_store::fold::Fold;
use ctx_store::settings::Settings;
use ctx_store::{Backlog, Problem, handover};

use crate::Status::{Info, Warning};
use crate::{Finding, Subject};

pub(crate) fn unreadable(problem: Problem) -> Finding {
    Finding::of(
        Warning,
        "unreadable-file",
        problem,
        "make it a regular file or folder within the project that you can read",
    )
}

pub(crate) fn handovers(subject: &Subject) -> Vec<Finding> {
    let history = match subject.store.history() {
        Ok(history) => history,
        Err(problem) => return vec![unreadable(problem)],
    };
    let mut findings = Vec::new();
    for handover in history.all() {
        let path = || {
            subject
                .store
                .path(&format!("{}/{}", handover::FOLDER, handover.name))
        };
        let texts = [
            ("Summary", &handover.texts.summary),
            ("Next session", &handover.texts.next),
        ];
        if let Some((title, _)) = texts.iter().find(|(_, text)| text.is_empty()) {
            findings.push(
                Finding::new(
                    Warning,
                    "handover-malformed",
                    format!("its `## {title}` is missing or empty"),
                    "add the section",
                )
                .at(path(), 1),
            );
        }
        if handover.at > subject.now {
            let message = format!(
                "it is dated in the future ({}), so it is no cursor",
                handover.at
            );
            findings.push(
                Finding::new(
                    Warning,
                    "handover-in-future",
                    message,
                    "check this machine's clock, or correct `generated-at`",
                )
                .at(path(), 1),
            );
        }
    }
    let malformed = |problem| {
        Finding::of(
            Warning,
            "handover-malformed",
            problem,
            "give it front matter with a `generated-at` time; until then it is ignored",
        )
    };
    findings.extend(history.problems().into_iter().map(malformed));
    findings
}

pub(crate) fn closeouts(subject: &Subject) -> Vec<Finding> {
    let backlog = match subject
        .store
        .history()
        .and_then(|history| Backlog::read(&history, subject.now))
    {
        Ok(backlog) => backlog,
        Err(problem) => return vec![unreadable(problem)],
    };
    let path = |closeout: &Closeout| subject.store.path(&format!("{WAITING}/{}", closeout.name));
    let folds_all = Settings::load(None, subject.store).fold == Fold::All;
    let (stranded, remedy) = match folds_all {
        true => (Info, "the next `ctx handover write` folds it"),
        false => (
            Warning,
            "add --fold-all to the next `ctx handover write`, or set `fold = \"all\"` in .context/config.toml",
        ),
    };
    let lists = [
        (
            &backlog.unfolded,
            Info,
            "closeout-unfolded",
            "not folded yet",
            "the next `ctx handover write` folds it",
        ),
        (
            &backlog.stranded,
            stranded,
            "closeout-stranded",
            "stranded: older than the last handover, and listed in none",
            remedy,
        ),
        (
            &backlog.interrupted,
            Warning,
            "fold-interrupted",
            "an interrupted fold: a handover lists it, but it is not archived",
            "run `ctx doctor --fix`",
        ),
        (
            &backlog.copies,
            Warning,
            "closeout-copy",
            "a copy of another closeout, so it is not folded again",
            "once the other is archived, `ctx doctor --fix` or the next handover clears it",
        ),
    ];
    let waiting = lists
        .into_iter()
        .flat_map(|(list, status, name, message, fix)| {
            list.iter()
                .map(move |closeout| Finding::new(status, name, message, fix).at(path(closeout), 1))
        });
    let malformed = |problem: &Problem| {
        let problem = Problem {
            cause: format!("malformed: {}", problem.cause),
            ..problem.clone()
        };
        Finding::of(
            Warning,
            "closeout-malformed",
            problem,
            "mend its front matter (sha, branch, mode, generated-at); the next handover then folds it",
        )
    };
    backlog
        .malformed
        .iter()
        .map(malformed)
        .chain(waiting)
        .collect()
}

/// Handovers that git ignores stay in one checkout, and with them the fold's cursor.
pub(crate) fn ignored(subject: &Subject) -> Vec<Finding> {
    let Some((repo, folder)) = subject.repo.zip(subject.git_path(handover::FOLDER)) else {
        return Vec::new();
    };
    let ignores = |name: &str| {
        subject
            .git_path(name)
            .is_some_and(|path| repo.ignores(&path).unwrap_or(false))
    };
    if !subject.store.exists(handover::FOLDER)
        || !ignores(&format!("{}/20260101T000000Z-any.md", handover::FOLDER))
    {
        return Vec::new();
    }
    let own = ctx_files::read_text_inside(repo.root(), &repo.root().join(".gitignore"))
        .unwrap_or_default();
    let rule = ["handovers", ".context"].iter().find_map(|word| {
        own.lines()
            .position(|line| line.contains(word) && !line.starts_with(['#', '!']))
    });
    // Whoever ignores the whole store has chosen to keep it local.
    let status = if ignores(ctx_store::tasks::FILE) {
        Info
    } else {
        Warning
    };
    let finding = Finding::new(
        status,
        "handovers-ignored",
        format!("git ignores {folder}, so other checkouts get no handovers"),
        "take that rule out of .gitignore",
    );
    vec![finding.at(repo.root().join(".gitignore"), rule.map_or(1, |n| n + 1))]
}

/// Files among the waiting closeouts that the fold does not see.
pub(crate) fn misnamed(subject: &Subject) -> Vec<Finding> {
    let known: HashSet<_> = subject.closeouts.iter().map(|(name, _)| name).collect();
    let is_misnamed = |name: &String| {
        let file = name[WAITING.len() + 1..].to_lowercase();
        !file.starts_with('.') && file != "readme.md" && !known.contains(name)
    };
    let fix = format!(
        "if it is a closeout, put it directly in {WAITING}/ under a name that ends in {SUFFIX}"
    );
    let finding = |name: String| {
        Finding::new(
            Warning,
            "closeout-misnamed",
            "it is not named as a closeout, so it is never folded",
            &fix,
        )
        .at(subject.store.path(&name), 1)
    };
    subject
        .store
        .walk(WAITING)
        .into_iter()
        .filter(is_misnamed)
        .map(finding)
        .collect()
}

/// Passes whose books are not closed.
pub(crate) fn passes(subject: &Subject) -> Vec<Finding> {
    let mut out = subject.on(ctx_store::kb::passes::FILE);
    match subject.store.open_passes() {
        Err(problem) => return vec![unreadable(problem)],
        Ok(passes) => {
            for pass in passes {
                out.add(
                    Info,
                    "pass-open",
                    1,
                    pass.describe(&format!("at {}", pass.at)),
                    "run it again, or record that with `ctx handover write`",
                );
            }
        }
    }
    if subject.store.has_unfinished_closeout() {
        out.warn(
            "closeout-interrupted",
            1,
            "a closeout was written, but its writer died before it advanced the ledger",
            "run `ctx doctor --fix`",
        );
    }
    out.findings
}
