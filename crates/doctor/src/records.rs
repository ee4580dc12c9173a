//! Handovers, and the closeouts that wait for one.

use ctx_store::closeout::{Closeout, WAITING};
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
        let path = || subject.store.path(&format!("{}/{}", handover::FOLDER, handover.name));
        let texts = [("Summary", &handover.texts.summary), ("Next session", &handover.texts.next)];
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
            let message = format!("it is dated in the future ({}), so it is no cursor", handover.at);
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
    let backlog = match subject.store.history().and_then(|history| Backlog::read(&history, subject.now)) {
        Ok(backlog) => backlog,
        Err(problem) => return vec![unreadable(problem)],
    };
    let path = |closeout: &Closeout| subject.store.path(&format!("{WAITING}/{}", closeout.name));
    let lists = [
        (&backlog.unfolded, Info, "closeout-unfolded", "not folded yet", "the next `ctx handover write` folds it"),
        (
            &backlog.stranded,
            Warning,
            "closeout-stranded",
            "stranded: older than the last handover, and listed in none",
            "add --fold-all to the next `ctx handover write`",
        ),
        (
            &backlog.interrupted,
            Warning,
            "fold-interrupted",
            "an interrupted fold: a handover lists it, but it is not archived",
            "the next `ctx handover write` moves it",
        ),
        (
            &backlog.copies,
            Warning,
            "closeout-copy",
            "a copy of another closeout, so it is not folded again",
            "the next `ctx handover write` clears it once the other is archived",
        ),
    ];
    let waiting = lists.into_iter().flat_map(|(list, status, name, message, fix)| {
        list.iter().map(move |closeout| Finding::new(status, name, message, fix).at(path(closeout), 1))
    });
    let malformed = |problem: &Problem| {
        let problem = Problem { cause: format!("malformed: {}", problem.cause), ..problem.clone() };
        Finding::of(
            Warning,
            "closeout-malformed",
            problem,
            "mend its front matter (sha, branch, mode, generated-at); the next handover then folds it",
        )
    };
    backlog.malformed.iter().map(malformed).chain(waiting).collect()
}
