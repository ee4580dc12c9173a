//! Where things stand, as the closing line of a readback says it. It describes and asks, since
//! history is never turned into an order.

use ctx_digest::{ActKind, Outcome};
use ctx_text::count;
use ctx_text::markdown::code;

use crate::Readback;
use crate::session::{Edit, FileState, Made, Promise, Session, Verdict};
use ctx_sessions::State;

impl Readback {
    /// One line for a shell, if a turn was cut off or left a failure, a todo or a promise behind, or
    /// a closeout or a change waits.
    pub fn reminder(&self) -> Option<String> {
        let is_open = |session: &&Session| {
            session.turn.state != State::Finished || !open_work(session).is_empty()
        };
        let own = self.session.as_ref().filter(is_open);
        let own = own.map(|it| (&it.name, it.turn.state, it.ended));
        let others = self.other_sessions.iter();
        let mut open = own
            .into_iter()
            .chain(others.map(|it| (&it.row.name, it.state, Some(it.row.ended))));
        let news = if let Some((name, state, ended)) = open.next() {
            let state = match state {
                State::Running => "is running",
                State::Interrupted => "was interrupted",
                State::Finished => "left open work",
            };
            let ago = ended.map(|at| format!(", {}", self.clock.ago(at)));
            format!("\"{}\" {state}{}", name.brief(40), ago.unwrap_or_default())
        } else if let Some(change) = self.changes.first() {
            format!("the change {} is in {}", change.change, change.phase)
        } else if self.records.has_open_work() {
            "a knowledge pass has not been handed over".to_owned()
        } else {
            return None;
        };
        Some(format!("ctx: {news}; see `ctx status`"))
    }

    pub(crate) fn next_step(&self) -> String {
        if self.session.is_some() && self.standing == ctx_sessions::choice::Standing::Merged {
            let merged = "the session's branch has since been merged, so what it left open may be \
                settled. What does the user want next?";
            return self.of_records().unwrap_or_else(|| merged.to_owned());
        }
        let session = self.session.as_ref();
        let session = session.filter(|session| session.is_own || !self.is_handed_over());
        session
            .and_then(of_open_session)
            .or_else(|| self.of_records())
            .or_else(|| session.map(of_finished_session))
            .unwrap_or_else(|| self.without_session().to_owned())
    }

    fn of_records(&self) -> Option<String> {
        let text = match &self.changes[..] {
            _ if self.is_of_channel && self.session.is_none() => {
                "nothing of this chat was recovered, for the reason under Sources. Mend that, or \
                ask the user?"
            }
            [only] => {
                let (change, phase) = (&only.change, &only.phase);
                return Some(format!(
                    "the change {change} is in {phase}. Resume it with its recovery action?"
                ));
            }
            [_, ..] => "several changes are active. Which one does the user want to resume?",
            [] if !self.records.kb.open_passes.is_empty() => {
                "a pass has no closeout. Run it again, or record that with `ctx handover write`?"
            }
            [] if !self.records.closeouts.unfolded.is_empty() => {
                "closeouts are waiting. Go on from the last hint, or fold them with \
                `ctx handover write`?"
            }
            [] => return None,
        };
        Some(text.to_owned())
    }

    fn without_session(&self) -> &'static str {
        if self.records.handover.is_some() {
            "the handover names one. Does the user still want it?"
        } else if !self.other_sessions.is_empty() {
            "the sessions named above have open work. Does the user want one of them?"
        } else if !self.possible_sessions.is_empty() {
            "a session named above may be this project's. Does the user want it?"
        } else if !self.records.notes.is_empty() {
            "no session was recovered, but a note above says where work stood. Go on from it, or ask the user?"
        } else if !self.records.tasks.is_empty() {
            "no session was recovered, and tasks are open. Which one does the user want?"
        } else {
            "there is nothing to recover. What does the user want to work on?"
        }
    }
}

/// `None` if its turn ended and left nothing open.
fn of_open_session(session: &Session) -> Option<String> {
    let open = open_work(session).join(", ");
    let also = progress(session, &open);
    let request = match session.turn.last_request.as_ref().map(|it| &it.quote) {
        _ if session.turn.is_remark => "the task in hand".to_owned(),
        _ if session.turn.was_woken => match &session.turn.prompted_by {
            Some(from) => format!("the work after a message from {from}"),
            None => "the work after a job's report".to_owned(),
        },
        Some(request) if request.text.len() <= 60 => format!("\"{}\"", request.text.brief(60)),
        _ => "the last request".to_owned(),
    };
    Some(match session.turn.state {
        _ if session.turn.is_unknown() => {
            format!(
                "the answer to {request} may be in what was not read. Read on, or ask the user?"
            )
        }
        State::Running if session.is_own => {
            format!("{request} is still in progress{also}. Go on with it, or clarify?")
        }
        State::Running => format!(
            "that session may still be running{also}. If it has died, continue, retry or clarify?"
        ),
        State::Interrupted if session.turn.was_stopped_by_user() => {
            format!(
                "the user stopped the turn, so {request} did not complete{also}. What do they want instead?"
            )
        }
        State::Interrupted if session.turn.was_woken || session.turn.is_remark => {
            format!("{request} did not complete{also}. Continue, retry or clarify?")
        }
        State::Interrupted => {
            format!("the turn for {request} did not complete{also}. Continue, retry or clarify?")
        }
        State::Finished if session.turn.open_question.is_some() => {
            format!("the agent's question has no answer yet{also}. What does the user say?")
        }
        State::Finished if open.is_empty() => return None,
        State::Finished => {
            format!("the last turn ended, but {open}. Take that up, or ask the user?")
        }
    })
}

/// What follows the state of a turn: the `open` work, and how far the edits have got.
fn progress(session: &Session, open: &str) -> String {
    let has_written = session.files_edited.iter().any(|edit| edit.is_of_last_turn);
    let is_untouched = session.turn.state != State::Finished
        && session.channel.is_none()
        && !has_written
        && !session.has_new_changes();
    // A failure says enough of the checks.
    let edits = state_of_edits(session).filter(|_| session.failing.is_empty());
    match (open, edits) {
        ("", Some(edits)) if is_untouched => {
            format!(", with no new edit recorded. Before that, {edits}")
        }
        ("", None) if is_untouched => ", with no new edit recorded".to_owned(),
        ("", Some(edits)) => format!(", and {edits}"),
        ("", None) => String::new(),
        (open, Some(edits)) => format!("; {open}, and {edits}"),
        (open, None) => format!(", and {open}"),
    }
}

fn of_finished_session(session: &Session) -> String {
    let is_in_doubt = |promise: &Promise| promise.deferred && promise.status == Verdict::Unknown;
    let state = if session.channel.is_some() && session.promises.iter().any(is_in_doubt) {
        "nothing shows whether what was promised has been done".to_owned()
    } else {
        state_of_edits(session).unwrap_or_else(|| "nothing is known to be pending".to_owned())
    };
    format!("the last turn ended, and {state}. What does the user want next?")
}

/// How far the session's edits have got: whether they were checked, and whether committed.
fn state_of_edits(session: &Session) -> Option<String> {
    let mut edits = session.files_edited.iter().filter(|edit| !edit.is_aside);
    let is_uncommitted = |edit: &&Edit| edit.state == FileState::Uncommitted;
    let uncommitted = edits.clone().filter(is_uncommitted).count();
    let last_edit = edits.next()?;
    let is_after_edit = |commit: &&Made| commit.line > last_edit.line;
    let commit = match session.commits.last().filter(is_after_edit) {
        _ if uncommitted > 0 => Some(format!(
            "{} uncommitted",
            subject(uncommitted, "edited file")
        )),
        Some(commit) => {
            let steps = steps_from(commit, session);
            return Some(format!("{steps} followed its last edit"));
        }
        None if last_edit.state == FileState::Committed => {
            return Some("its edits are committed".to_owned());
        }
        None => None,
    };

    let mut ended = session
        .checks
        .iter()
        .filter(|check| check.status != Outcome::Unknown && !check.is_formatter);
    let latest_test = ended
        .clone()
        .find(|check| check.is_test && !check.edited_since);
    let check = latest_test.or(ended.next()).and_then(|check| {
        let command = code(&check.command.brief(60));
        if check.edited_since {
            return Some(format!("{command} has no result since the last edit"));
        }
        (check.status == Outcome::Passed).then(|| format!("{command} passed after the last edit"))
    });
    let unchecked =
        || has_unchecked_edits(session).then(|| "no check of its edits is recorded".to_owned());
    let check = check.or_else(unchecked);
    let clauses: Vec<_> = commit.into_iter().chain(check).collect();
    (!clauses.is_empty()).then(|| clauses.join(" and "))
}

/// How far the work has gone from its last `commit` on.
fn steps_from(commit: &Made, session: &Session) -> &'static str {
    let acts = session.elsewhere.iter();
    let mut later = acts.filter(|it| it.quote.line >= commit.line);
    let has_pushed = later.clone().any(|it| it.kind == ActKind::Pushed);
    let has_merged = later.clone().any(|it| it.kind == ActKind::Merged);
    let has_opened = later.any(|it| it.kind == ActKind::Opened);
    match (has_pushed, has_opened) {
        _ if has_merged => "a commit and a merge",
        (true, true) => "a commit, a push and a pull request",
        (true, false) => "a commit and a push",
        (false, _) => "a commit",
    }
}

/// Whether a turn that did not end has edited files, with no command or sub-agent that may have
/// checked them.
fn has_unchecked_edits(session: &Session) -> bool {
    session.turn.state != State::Finished
        && session.has_new_changes()
        && session.checks.is_empty()
        && session.findings.is_empty()
        && session.commands.iter().all(|used| used.age > 0)
}

/// "1 todo is", "2 todos are".
fn subject(number: usize, noun: &str) -> String {
    format!(
        "{} {}",
        count(number, noun),
        if number == 1 { "is" } else { "are" }
    )
}

/// A clause for each kind of open work.
fn open_work(session: &Session) -> Vec<String> {
    let mut clauses = Vec::new();
    match &session.failing[..] {
        [] => {}
        [only] => {
            let command = only.step.as_ref().unwrap_or(&only.command).brief(60);
            let verb = if only.is_conflict {
                "stopped at a conflict and is not concluded"
            } else if only.edited_since || only.has_later_pass {
                "failed when it last ran"
            } else {
                "is failing"
            };
            clauses.push(format!("{} {verb}", code(&command)));
        }
        several => clauses.push(format!(
            "{} failed when they last ran",
            count(several.len(), "command")
        )),
    }
    let todos = if session.todos.iter().all(|todo| todo.may_be_outdated) {
        "not ticked off, though perhaps done"
    } else if session.todos.iter().any(|todo| todo.files_edited_since > 0) {
        "not ticked off"
    } else {
        "open"
    };
    for (number, noun, state) in [
        (session.todos.len(), "todo", todos),
        (session.broken_promises().count(), "promise", "not kept"),
        (
            session
                .background
                .iter()
                .filter(|job| job.kind.is_awaited())
                .count(),
            "background job",
            "without a result",
        ),
    ] {
        if number > 0 {
            clauses.push(format!("{} {state}", subject(number, noun)));
        }
    }
    clauses
}
