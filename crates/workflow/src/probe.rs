//! Decides whether a plain message resumes a change. Resuming wrongly costs more than asking, so doubt asks.

use ctx_store::Problem;
use serde::Serialize;

use crate::relevance::{self, Subject, Wish};
use crate::{Attribution, Change, Entry, Field, Phase, Recovery, Workspace};

/// What an agent should do about active changes when it gets a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Resume the change without asking.
    AutoResume,
    /// Put [`Probe::question`] to the user first.
    AskUser,
    /// Leave the changes alone: the message is about something else, or resuming is declined or
    /// turned off.
    OutOfScope,
    /// There is no active change to resume.
    None,
}

/// An active change that a message may mean.
#[derive(Debug, Serialize)]
pub struct Candidate {
    /// The name by which commands refer to the change.
    pub name: String,
    /// `None` if its state cannot be read.
    pub phase: Option<Phase>,
    /// Whether Comet has it as the current change.
    pub selected: bool,
}

/// The verdict on one message. Serialised, it is the JSON of `ctx resume-probe`.
#[derive(Debug, Serialize)]
pub struct Probe {
    /// What the agent should do.
    pub action: Answer,
    /// The name of the change that is meant, if exactly one may be.
    pub change: Option<String>,
    /// The phase of that change, if its state can be read.
    pub phase: Option<Phase>,
    /// A stable name for why.
    pub reason: &'static str,
    /// For `ask_user`, the one question to ask.
    pub question: Option<String>,
    /// Every change that the message may mean.
    pub candidates: Vec<Candidate>,
    /// For `auto_resume`, the command that recovers the change.
    pub next_command: Option<String>,
}

type Active = (Entry, Result<Change, Problem>);

fn wish(clauses: &[ctx_intent::Clause], active: &[Active]) -> Wish {
    let subjects: Vec<_> = active
        .iter()
        .map(|(entry, change)| Subject::new(entry, change.as_ref().ok()))
        .collect();
    relevance::wish(clauses, &subjects)
}

/// Whether `message` asks to go on with an active change. It does not look at git, so it is cheap.
pub fn is_taken_up(workspace: &Workspace, message: &str) -> bool {
    let active = workspace.active();
    workspace.resumes
        && !active.is_empty()
        && matches!(
            wish(&ctx_intent::clauses(message), &active),
            Wish::Resume(_)
        )
}

/// `recover` is called for the one change that is meant, if there is one.
pub fn probe(
    workspace: &Workspace,
    message: &str,
    recover: impl FnOnce(&Change) -> Recovery,
) -> Probe {
    let (active, clauses) = (workspace.active(), ctx_intent::clauses(message));
    let plain = |action, reason| Probe {
        action,
        change: None,
        phase: None,
        reason,
        question: None,
        candidates: Vec::new(),
        next_command: None,
    };
    let (places, is_sure) = match wish(&clauses, &active) {
        _ if !workspace.resumes => return plain(Answer::OutOfScope, "turned-off"),
        _ if active.is_empty() && workspace.problems.is_empty() => {
            return plain(Answer::None, "no-active-change");
        }
        Wish::Leave => return plain(Answer::OutOfScope, "declined"),
        Wish::Unrelated => return plain(Answer::OutOfScope, "unrelated"),
        Wish::Unsure(places) => (places, false),
        Wish::Resume(places) => (places, true),
    };
    let selected = workspace.selected();
    let candidate = |n: &usize| {
        let (entry, change) = &active[*n];
        Candidate {
            name: entry.name.clone(),
            phase: change.as_ref().ok().map(|change| change.state.phase),
            selected: selected.as_ref() == Some(&entry.name),
        }
    };
    let candidates: Vec<_> = places.iter().map(candidate).collect();
    let names = candidates
        .iter()
        .map(|candidate| candidate.name.as_str())
        .collect::<Vec<_>>()
        .join(" or ");
    let asks_for_fix = clauses.iter().any(|clause| clause.asks_for_fix);
    let doubt = match (&places[..], workspace.problems.first()) {
        (_, Some(problem)) => Some((
            "broken-settings",
            format!("Comet's settings cannot be read ({problem}). Mend them first?"),
        )),
        ([only], _) => match &active[*only].1 {
            Err(problem) => Some((
                "broken-state",
                format!("The state of {names} cannot be used ({problem}). How should I go on?"),
            )),
            Ok(_) if !is_sure => Some((
                "unclear",
                format!("Should I resume {names}, or is this separate from it?"),
            )),
            Ok(change) => decision(change, &recover(change), asks_for_fix),
        },
        _ => Some((
            "several-changes",
            format!("Which change should I resume: {names}?"),
        )),
    };
    let only = candidates.first().filter(|_| candidates.len() == 1);
    Probe {
        action: if doubt.is_some() {
            Answer::AskUser
        } else {
            Answer::AutoResume
        },
        change: only.map(|only| only.name.clone()),
        phase: only.and_then(|only| only.phase),
        reason: doubt
            .as_ref()
            .map_or("asked-to-resume", |(reason, _)| reason),
        next_command: doubt
            .is_none()
            .then(|| format!("ctx state check {} --recover", ctx_text::shell_word(&names))),
        question: doubt.map(|(_, question)| ctx_text::brief(&question, 400)),
        candidates,
    }
}

/// What the user has to decide before the change can go on.
fn decision(
    change: &Change,
    recovery: &Recovery,
    asks_for_fix: bool,
) -> Option<(&'static str, String)> {
    let name = change.name();
    let unexplained: Vec<_> = recovery
        .dirty
        .iter()
        .filter(|file| file.attribution != Attribution::ThisChange)
        .collect();
    Some(match (&recovery.expected_branch, unexplained.first()) {
        (Some(bound), _) => (
            "wrong-branch",
            format!("{name} is bound to the branch {bound}. Switch to it?"),
        ),
        (_, Some(first)) => {
            let more = if unexplained.len() > 1 {
                format!(" and {} more", unexplained.len() - 1)
            } else {
                String::new()
            };
            (
                "uncommitted-files",
                format!(
                    "Are the uncommitted edits to {}{more} part of {name}?",
                    first.path
                ),
            )
        }
        _ if let Some(problem) = &recovery.broken_checkpoint => (
            "broken-state",
            format!("The checkpoint of {name} cannot be used ({problem}). How should I go on?"),
        ),
        _ if recovery.phase == Phase::Archive => (
            "archive-pending",
            format!("{name} has passed verification. Archive it now?"),
        ),
        _ if change.state.get(Field::BuildPause).is_some() => (
            "plan-ready",
            format!("The plan for {name} is ready and the build is paused. Build it as planned?"),
        ),
        _ if change.state.is(Field::VerifyResult, "fail") && !asks_for_fix => (
            "verify-failed",
            format!("{name} failed verification. Fix what the report found?"),
        ),
        _ => return None,
    })
}
