//! Gathers the facts of a readback. Serialised, they are the JSON of `ctx remember`.

use ctx_event::Conversation;
use ctx_store::notes;
use ctx_text::count;
use ctx_text::time::Clock;
use ctx_transcript::openclaw;
use jiff::SignedDuration;
use serde::Serialize;

use crate::choose::Choice;
use crate::records::Records;
use crate::repository::{Git, PendingStatus, Repository};
use crate::session::{Session, State};
use crate::sources::{Extent, SourceNote, transcript_note};
use crate::{Context, Result};

/// A new session is not told of one that is older than this.
const STALE: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Serialize)]
pub struct Readback {
    pub(crate) session: Option<Session>,
    pub(crate) repository: Option<Repository>,
    #[serde(flatten)]
    pub(crate) records: Records,
    pub(crate) changes: Vec<ctx_workflow::Recovery>,
    pub(crate) sources: Vec<SourceNote>,
    pub warnings: Vec<String>,
    pub(crate) next_step: String,
    #[serde(skip)]
    pub(crate) clock: Clock,
    /// It was asked for a channel.
    #[serde(skip)]
    pub(crate) is_of_channel: bool,
}

impl Readback {
    /// `choose` finds the session, while git and the store are read beside it.
    pub fn gather(context: Context, choose: impl FnOnce() -> Result<Choice>) -> Result<Self> {
        let project = context.project;
        std::thread::spawn(|| (ctx_text::prepare(), ctx_intent::prepare()));
        let (choice, (status, mut records)) = crate::beside(choose, || {
            let status = project
                .repo()
                .map(|repo| PendingStatus::start(repo, project.record_folders()));
            (status, Records::read(context))
        });
        let choice = choice?;
        let conversation = choice.conversation.as_ref();
        let start = choice
            .earlier
            .last()
            .or(conversation)
            .and_then(Conversation::started);
        let status = status.map(|status| status.wait(context.deadline));
        let head_error = project.repo().and_then(|repo| repo.head().err());
        let git_note = match (project.git(), &status) {
            _ if let Some(error) = &head_error => SourceNote::new("git", Extent::Missing, error),
            (None, _) => SourceNote::new("git", Extent::Missing, "not a repository"),
            (Some(Err(error)), _) => SourceNote::new("git", Extent::Missing, error),
            (_, Some(Err(why))) => SourceNote::new("git", Extent::Partial, why),
            _ => SourceNote {
                name: "git",
                state: Extent::Whole,
                detail: None,
            },
        };
        let git = project
            .repo()
            .zip(status.and_then(std::result::Result::ok))
            .map(|(repo, dirty)| Git::new(repo, dirty, start));
        let session = conversation
            .map(|conversation| Session::new(context, &choice, conversation, git.as_ref()));
        let repository = project.repo().filter(|_| head_error.is_none()).map(|repo| {
            Repository::new(
                project,
                repo,
                git.as_ref(),
                session.as_ref(),
                records.handover.as_ref(),
            )
        });

        let mut notes = project.store.current_notes(context.clock.today());
        if conversation.is_some_and(|conversation| conversation.about.chat.is_some()) {
            notes.extend(
                openclaw::workspaces(context.homes)
                    .iter()
                    .take(1)
                    .flat_map(|workspace| notes::current_in(workspace, context.clock.today())),
            );
        }
        records.focus(
            &key_terms(session.as_ref(), repository.as_ref()),
            &notes,
            session.as_ref().map(Session::short_id).as_deref(),
        );
        let changes = crate::changes::active(
            project,
            conversation.filter(|_| choice.place == crate::choose::Place::Here),
            git.as_ref(),
            &mut records.problems,
        );

        let unread = records.problems.len() + records.closeouts.malformed.len();
        let store_note = match unread {
            1.. => SourceNote::new(
                ".context",
                Extent::Partial,
                format!("{} unreadable", count(unread, "file")),
            ),
            0 if project.store.exists("") => SourceNote {
                name: ".context",
                state: Extent::Whole,
                detail: None,
            },
            0 => SourceNote::new(".context", Extent::Missing, "none in this project"),
        };
        let channel_note = choice
            .channel
            .as_ref()
            .and_then(|channel| channel.note.clone());
        let mut sources: Vec<_> = [
            Some(transcript_note(context, &choice)),
            channel_note,
            Some(git_note),
            Some(store_note),
        ]
        .into_iter()
        .flatten()
        .collect();
        sources.extend(
            (records.notes_read > 0).then(|| {
                SourceNote::new("memory", Extent::Whole, count(records.notes_read, "note"))
            }),
        );
        let mut readback = Self {
            session,
            repository,
            records,
            changes,
            sources,
            is_of_channel: choice.channel.is_some(),
            warnings: choice.warnings,
            next_step: String::new(),
            clock: context.clock.clone(),
        };
        readback.next_step = readback.next_step();
        Ok(readback)
    }

    /// Whether the handover was written after the session's last request and edit.
    pub(crate) fn is_handed_over(&self) -> bool {
        let (Some(session), Some(handover)) = (&self.session, &self.records.handover) else {
            return false;
        };
        let other_branch = session
            .branch
            .as_ref()
            .zip(handover.branch.as_ref())
            .is_some_and(|(own, theirs)| own != theirs && theirs != "detached");
        // A checkpoint closes no turn that died, unless it was drafted from it.
        let may_close = handover.fold
            || session.turn.state == State::Finished
            || handover.texts.summary.contains(&session.short_id());
        let last = session.last_worked().filter(|_| may_close);
        !other_branch
            && session.channel.is_none()
            && handover.at <= self.clock.now
            && last.is_some_and(|at| handover.at.as_second() >= at.as_second())
    }

    /// Leaves out a session that is over a week old or was handed over, as a new session's hook does.
    pub fn without_settled_session(mut self) -> Self {
        let is_stale = self
            .session
            .as_ref()
            .and_then(|session| session.ended)
            .is_some_and(|end| self.clock.age(end) > STALE);
        if is_stale || self.is_handed_over() {
            self.session = None;
            self.sources[0] = SourceNote::new(
                "transcript",
                Extent::Missing,
                if is_stale {
                    "over a week old"
                } else {
                    "handed over"
                },
            );
            self.next_step = self.next_step();
        }
        self
    }

    /// Whether there is a session, a handover or a closeout to tell of.
    pub fn has_news(&self) -> bool {
        self.session.is_some()
            || self.records.handover.is_some()
            || self.records.has_open_work()
            || !self.changes.is_empty()
    }
}

/// The words of the session's branch, pull requests, files and last request.
fn key_terms(session: Option<&Session>, repository: Option<&Repository>) -> Vec<String> {
    let mut text = repository
        .and_then(|repository| repository.branch.clone())
        .filter(|branch| !["main", "master"].contains(&branch.as_str()))
        .unwrap_or_default();
    let mut terms = Vec::new();
    if let Some(session) = session {
        let stems = session
            .files_edited
            .iter()
            .take(10)
            .filter_map(|edit| edit.path.rsplit('/').next()?.split('.').next());
        let requests = session
            .turn
            .request_behind
            .iter()
            .map(|quote| &quote.text)
            .chain(
                session
                    .turn
                    .last_request
                    .iter()
                    .map(|request| &request.text),
            );
        text.extend(
            stems
                .chain(requests.map(|request| &request[..request.floor_char_boundary(300)]))
                .flat_map(|words| [" ", words]),
        );
        terms.extend(
            session
                .references
                .pull_requests
                .iter()
                .map(|number| format!("#{number}")),
        );
    }
    terms.extend(
        ctx_intent::key_terms(&text)
            .into_iter()
            .filter(|term| term.len() > 3),
    );
    terms
}
