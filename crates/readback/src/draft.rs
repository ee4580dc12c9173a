//! What is stored of a readback when the user asks: a handover or a note. Both stand alone without
//! the transcript, and say how things stand rather than what to do.

use ctx_digest::Outcome;
use ctx_store::handover::{DRAFTED_FROM, Drafted};
use ctx_text::document::{Line, Role};
use ctx_text::markdown::code;
use ctx_text::{Inert, brief};

use crate::Readback;
use crate::render::edited;
use crate::session::Session;
use ctx_sessions::State;
use ctx_sessions::roots::Place;
use ctx_sessions::{Error, Result};

/// A list with each item on one line, so that no quoted text starts a block of its own.
fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    let items = lines
        .into_iter()
        .map(|line| format!("- {}", line.replace('\n', " ")));
    items.collect::<Vec<_>>().join("\n")
}

/// The last request and how its turn ended, with requests cut to `max` bytes.
fn request(session: &Session, max: usize) -> Vec<String> {
    let turn = &session.turn;
    let ending = match (&turn.stopped_in, turn.state) {
        (_, State::Finished) => "its turn ended".to_owned(),
        (Some(call), _) => format!("stopped during {}", code(&call.start(300))),
        (None, _) => "its turn did not end".to_owned(),
    };
    let mut lines = Vec::new();
    if let Some(request) = &turn.last_request {
        lines.push(format!(
            "Last request ({ending}): \"{}\"",
            request.quote.text.brief(max)
        ));
    }
    for option in &turn.options {
        lines.push(format!("That is the agent's option \"{}\"", option.text));
    }
    if let Some(asked) = turn.answered.as_ref().filter(|_| turn.options.is_empty()) {
        lines.push(format!(
            "It followed the agent's: \"{}\"",
            asked.text.ending(max)
        ));
    }
    if let Some(behind) = &turn.request_behind {
        lines.push(format!(
            "The request before it: \"{}\"",
            behind.text.brief(max)
        ));
    }
    lines
}

fn pending(session: &Session) -> Vec<String> {
    let open = session.claims.iter().filter(|it| it.kind.is_open_work());
    open.map(|claim| {
        Line {
            role: Role::Prose,
            ..claim.uncited()
        }
        .embedded()
    })
    .collect()
}

/// The goal, the plan, the commits and the last passing check.
fn progress(session: &Session) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(goal) = session.goal.as_ref().filter(|_| session.has_standing_goal) {
        lines.push(format!("Goal: \"{}\"", goal.text.brief(600)));
    }
    if let Some(plan) = &session.plan {
        let steps: Vec<_> = plan.steps.iter().map(|step| step.as_str()).collect();
        let title = plan.title.as_deref().unwrap_or("untitled");
        lines.push(format!("Approved plan \"{title}\": {}", steps.join(" · ")));
    }
    let events: Vec<_> = session.progress.iter().map(|it| it.text.as_str()).collect();
    if !events.is_empty() {
        lines.push(format!("On the way: {}", events.join("; ")));
    }
    let is_current_pass =
        |check: &&crate::session::Check| check.status == Outcome::Passed && !check.edited_since;
    if let Some(check) = session.checks.iter().find(is_current_pass) {
        lines.push(format!(
            "{} passed after the last edit",
            code(&check.command)
        ));
    }
    lines
}

fn next(session: &Session) -> String {
    let turn = &session.turn;
    let mut lines = Vec::new();
    if let Some(request) = turn
        .last_request
        .as_ref()
        .filter(|request| !request.finished)
    {
        lines.push(format!(
            "The last request did not complete: \"{}\"",
            request.quote.text.brief(200)
        ));
        if let Some(goal) = session.goal.as_ref().filter(|_| session.has_standing_goal) {
            lines.push(format!(
                "The session's goal was \"{}\"",
                goal.text.brief(200)
            ));
        }
    }
    if let Some(question) = &turn.open_question {
        lines.push(format!(
            "The agent's question has no answer yet: \"{}\"",
            question.text
        ));
    }
    lines.extend(pending(session));
    if lines.is_empty() {
        return "Nothing is known to be pending. What comes next is up to the user.".to_owned();
    }
    bullets(lines)
}

fn highlights(session: &Session) -> String {
    bullets(session.references.urls.iter().map(ToString::to_string))
}

impl Readback {
    fn storable(&self, allow_private: bool) -> Result<Option<&Session>> {
        match &self.session {
            Some(session) if session.private && !allow_private => Err(Error::Private),
            session => Ok(session.as_ref()),
        }
    }

    fn key_state(&self, session: &Session, files: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(repository) = self
            .repository
            .as_ref()
            .filter(|_| session.place == Place::Here)
        {
            lines.push(format!("Repository: {}", repository.position()));
        }
        if let Some(root) = &session.worktree {
            let branch = session.branch.as_deref().unwrap_or("its branch");
            lines.push(format!(
                "In the worktree {}, on {}",
                brief(root, 200),
                brief(branch, 100)
            ));
        }
        let edits: Vec<_> = session
            .files_edited
            .iter()
            .filter(|edit| !edit.is_aside)
            .collect();
        if !edits.is_empty() {
            lines.push(format!("Edited: {}", edited(&edits, files)));
        }
        lines.extend(
            session
                .references
                .pull_requests
                .first()
                .map(|number| format!("PR #{number}")),
        );
        lines
    }

    /// Whether the session is a chat agent's, whose notes belong in its workspace.
    pub fn is_of_chat(&self) -> bool {
        self.session
            .as_ref()
            .is_some_and(|session| session.channel.is_some())
    }

    /// The id of the session, if there is one.
    pub fn session_id(&self) -> Option<&str> {
        self.session.as_ref().map(|session| session.id.as_str())
    }

    /// The id of the session, if it ran in this worktree.
    pub fn session_id_in_project(&self) -> Option<&str> {
        let session = self.session.as_ref()?;
        (session.place == Place::Here).then_some(session.id.as_str())
    }

    /// Whether the session is a private chat.
    pub fn is_private(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.private)
    }

    /// A handover for the session, without a title; `None` if there is no session.
    pub fn draft_handover(&self, allow_private: bool) -> Result<Option<Drafted>> {
        let Some(session) = self.storable(allow_private)? else {
            return Ok(None);
        };
        let mut facts = request(session, 2_000);
        facts.extend(self.key_state(session, 30));
        facts.extend(progress(session));
        if let Some(reply) = &session.turn.last_reply {
            let words = reply.text.brief(600);
            facts.push(format!("The agent's last words (not checked): \"{words}\""));
        }
        let ended = session
            .ended
            .map(|at| at.strftime(", last active %Y-%m-%d %H:%M UTC").to_string());
        let (agent, id) = (session.agent_name, session.short_id());
        let summary = format!(
            "{}\n\n{DRAFTED_FROM}{agent} session {id}{}.",
            bullets(facts),
            ended.unwrap_or_default()
        );
        Ok(Some(Drafted {
            summary: Inert::new(&summary),
            next: Inert::new(&next(session)),
            highlights: Inert::new(&highlights(session)),
            pending: Inert::new(&bullets(pending(session))),
        }))
    }

    /// The text that `--save` appends to the day's note; `None` if there is no session.
    pub fn draft_note(&self, allow_private: bool) -> Result<Option<Inert>> {
        let Some(session) = self.storable(allow_private)? else {
            return Ok(None);
        };
        let mut lines = request(session, 400);
        lines.extend(self.key_state(session, 8));
        lines.extend(pending(session).into_iter().take(10));
        let note = format!(
            "\n## {}{RECOVERED_FROM}{} {}\n\n{}\n",
            self.clock.show(self.clock.now),
            session.agent_name,
            session.short_id(),
            bullets(lines)
        );
        Ok(Some(Inert::new(&note)))
    }
}

/// Stands between the time and the session in the heading of a saved note.
pub(crate) const RECOVERED_FROM: &str = " Recovered from ";
