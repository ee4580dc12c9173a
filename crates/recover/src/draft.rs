//! What is stored of a readback when the user asks: a handover or a note. Both stand alone without the transcript.

use ctx_store::handover::Texts;
use ctx_text::markdown::code;
use ctx_text::{brief, shorten};

use crate::render::edited;
use crate::session::{Session, State};
use crate::{Error, Readback, Result};

fn bullets(lines: impl IntoIterator<Item = String>) -> String {
    lines
        .into_iter()
        .map(|line| format!("- {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The last request and how its turn ended, with requests cut to `max` bytes.
fn request(session: &Session, max: usize) -> Vec<String> {
    let turn = &session.turn;
    let ending = match (&turn.stopped_in, turn.state) {
        (_, State::Finished) => "its turn ended".to_owned(),
        (Some(call), _) => format!("stopped during {}", code(&shorten(call, 300))),
        (None, _) => "its turn did not end".to_owned(),
    };
    let last = turn
        .last_request
        .iter()
        .map(|request| format!("Last request ({ending}): \"{}\"", brief(&request.text, max)));
    let answered = turn.answered.iter().map(|asked| {
        format!(
            "It answered the agent's: \"{}\"",
            ctx_text::one_line(&ctx_text::head_and_tail(&asked.text, max))
        )
    });
    last.chain(answered)
        .chain(
            turn.request_behind
                .iter()
                .map(|behind| format!("The request behind it: \"{}\"", brief(&behind.text, max))),
        )
        .collect()
}

fn pending(session: &Session) -> Vec<String> {
    let failing = session.failing.iter().map(|failure| {
        format!(
            "Failing: {}{}",
            code(&shorten(&failure.command, 300)),
            failure
                .error
                .as_ref()
                .map(|error| format!(" ({error})"))
                .unwrap_or_default()
        )
    });
    let todos = session
        .todos
        .iter()
        .map(|todo| format!("To do: {}", todo.text));
    failing
        .chain(todos)
        .chain(
            session
                .broken_promises()
                .map(|promise| format!("Promised, not done: \"{}\"", promise.text)),
        )
        .collect()
}

impl Readback {
    fn storable(&self, allow_private: bool) -> Result<Option<&Session>> {
        match &self.session {
            Some(session) if session.private && !allow_private => Err(Error::Private),
            session => Ok(session.as_ref()),
        }
    }

    fn key_state(&self, session: &Session, files: usize) -> Vec<String> {
        let position = self
            .repository
            .iter()
            .filter(|_| session.place == crate::choose::Place::Here)
            .map(|repository| format!("Repository: {}", repository.position()));
        let edits = (!session.files_edited.is_empty())
            .then(|| format!("Edited: {}", edited(&session.files_edited, files)));
        position
            .chain(session.worktree.iter().map(|root| {
                format!(
                    "In the worktree {}, on {}",
                    brief(root, 200),
                    brief(session.branch.as_deref().unwrap_or("its branch"), 100)
                )
            }))
            .chain(edits)
            .chain(
                session
                    .references
                    .pull_requests
                    .first()
                    .map(|number| format!("PR #{number}")),
            )
            .collect()
    }

    /// Whether the session is a chat agent's, whose notes belong in its workspace.
    pub fn is_of_chat(&self) -> bool {
        self.session
            .as_ref()
            .is_some_and(|session| session.channel.is_some())
    }

    /// A handover for the session, without a title; `None` if there is no session.
    pub fn draft_handover(&self, allow_private: bool) -> Result<Option<Texts>> {
        let Some(session) = self.storable(allow_private)? else {
            return Ok(None);
        };
        let ended = session
            .ended
            .map(|at| format!(", last active {}", at.strftime("%Y-%m-%d %H:%M UTC")))
            .unwrap_or_default();
        let reply = session.turn.last_reply.iter().map(|reply| {
            format!(
                "The agent's last words (not checked): \"{}\"",
                brief(&reply.text, 600)
            )
        });
        let milestones = session
            .timeline
            .iter()
            .map(|entry| entry.text.as_str())
            .filter(|text| !text.starts_with("context "))
            .collect::<Vec<_>>()
            .join("; ");
        let facts = request(session, 2_000)
            .into_iter()
            .chain(self.key_state(session, 30))
            .chain((!milestones.is_empty()).then(|| format!("On the way: {milestones}")));
        let unfinished = session
            .turn
            .request_behind
            .as_ref()
            .map(|behind| &behind.text)
            .or(session
                .turn
                .last_request
                .as_ref()
                .map(|request| &request.text));
        let unfinished = unfinished
            .filter(|_| session.turn.state != State::Finished)
            .map(|text| format!("Finish or retry the request \"{}\"", brief(text, 200)));
        let next = bullets(unfinished.into_iter().chain(pending(session)));
        let said = session.earlier.iter().map(|excerpt| {
            format!(
                "The user {}: \"{}\"",
                if excerpt.is_choice() { "chose" } else { "said" },
                excerpt.quote.text
            )
        });
        Ok(Some(Texts {
            summary: format!(
                "{}\n\nDrafted from {} session {}{ended}.",
                bullets(facts.chain(reply)),
                session.agent_name,
                session.short_id()
            ),
            next: if next.is_empty() {
                "Nothing is known to be pending. Ask the user what comes next.".to_owned()
            } else {
                next
            },
            highlights: bullets(said.chain(session.references.urls.iter().cloned())),
            ..Texts::default()
        }))
    }

    /// The text that `--save` appends to the day's note; `None` if there is no session.
    pub fn draft_note(&self, allow_private: bool) -> Result<Option<String>> {
        let Some(session) = self.storable(allow_private)? else {
            return Ok(None);
        };
        let lines = request(session, 400)
            .into_iter()
            .chain(self.key_state(session, 8))
            .chain(pending(session).into_iter().take(10));
        let note = format!(
            "\n## {} Recovered from {} {}\n\n{}\n",
            self.clock.show(self.clock.now),
            session.agent_name,
            session.short_id(),
            bullets(lines)
        );
        Ok(Some(ctx_text::clean(&note).into_owned()))
    }
}
