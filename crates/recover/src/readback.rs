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
use crate::{Context, Result};

/// A new session is not told of one that is older than this.
const STALE: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Extent {
    Whole,
    Partial,
    Missing,
}

/// How much of one source a readback rests on.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SourceNote {
    pub name: &'static str,
    pub state: Extent,
    pub detail: Option<String>,
}

impl SourceNote {
    pub fn new(name: &'static str, state: Extent, detail: impl ToString) -> Self {
        Self { name, state, detail: Some(ctx_text::brief(&detail.to_string(), 400)) }
    }
}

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
}

impl Readback {
    /// `choose` finds the session, while git's status is read beside it.
    pub fn gather(context: Context, choose: impl FnOnce() -> Result<Choice>) -> Result<Self> {
        let project = context.project;
        let status = project.repo().map(|repo| PendingStatus::start(repo, project.record_folders()));
        let choice = choose()?;
        let mut records = Records::read(context, project.head().branch.as_deref());
        let conversation = choice.conversation.as_ref();
        let start = choice.earlier.last().or(conversation).and_then(Conversation::started);
        let status = status.map(|status| status.wait(context.deadline));
        let git_note = match (project.git(), &status) {
            (None, _) => SourceNote::new("git", Extent::Missing, "not a repository"),
            (Some(Err(error)), _) => SourceNote::new("git", Extent::Missing, error),
            (_, Some(Err(why))) => SourceNote::new("git", Extent::Partial, why),
            _ => SourceNote { name: "git", state: Extent::Whole, detail: None },
        };
        let git = project
            .repo()
            .zip(status.and_then(std::result::Result::ok))
            .map(|(repo, dirty)| Git::new(repo, dirty, start));
        let session = conversation.map(|conversation| Session::new(context, &choice, conversation, git.as_ref()));
        let repository = project
            .repo()
            .map(|repo| Repository::new(project, repo, git.as_ref(), session.as_ref(), records.handover.as_ref()));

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
            1.. => SourceNote::new(".context", Extent::Partial, format!("{} unreadable", count(unread, "file"))),
            0 if project.store.exists("") => SourceNote { name: ".context", state: Extent::Whole, detail: None },
            0 => SourceNote::new(".context", Extent::Missing, "none in this project"),
        };
        let channel_note = choice.channel.as_ref().and_then(|channel| channel.note.clone());
        let mut sources: Vec<_> =
            [Some(transcript_note(context, &choice)), channel_note, Some(git_note), Some(store_note)]
                .into_iter()
                .flatten()
                .collect();
        sources.extend(
            (records.notes_read > 0)
                .then(|| SourceNote::new("memory", Extent::Whole, count(records.notes_read, "note"))),
        );
        let mut readback = Self {
            session,
            repository,
            records,
            changes,
            sources,
            warnings: choice.warnings,
            next_step: String::new(),
            clock: context.clock.clone(),
        };
        readback.next_step = readback.next_step();
        Ok(readback)
    }

    /// Whether the handover was written after the session's last request and edit.
    pub(crate) fn is_handed_over(&self) -> bool {
        let (Some(session), Some(handover)) = (&self.session, &self.records.handover) else { return false };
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
        let is_stale =
            self.session.as_ref().and_then(|session| session.ended).is_some_and(|end| self.clock.age(end) > STALE);
        if is_stale || self.is_handed_over() {
            self.session = None;
            self.sources[0] = SourceNote::new(
                "transcript",
                Extent::Missing,
                if is_stale { "over a week old" } else { "handed over" },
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

    /// Whether a turn was cut off, or left a failure, a todo or a promise behind, or a closeout waits.
    pub fn has_unfinished_work(&self) -> bool {
        let is_open = |session: &Session| session.turn.state != State::Finished || open_work(session).is_some();
        self.session.as_ref().is_some_and(is_open) || self.records.has_open_work() || !self.changes.is_empty()
    }

    /// It describes and asks. History is never turned into an order.
    fn next_step(&self) -> String {
        let session = self.session.as_ref().filter(|session| session.is_own || !self.is_handed_over());
        let asked = |session: &Session| {
            session
                .turn
                .last_reply
                .as_ref()
                .is_some_and(|reply| reply.text.trim_end_matches(['*', ' ']).ends_with(['?', '？']))
        };
        match (session, session.map(|session| session.turn.state)) {
            (Some(session), Some(State::Running)) if session.is_own => {
                "the last request is still in progress.".to_owned()
            }
            (_, Some(State::Running)) => {
                "that session may still be running. If it has died, continue, retry or clarify its last request."
                    .to_owned()
            }
            (_, Some(State::Interrupted)) => {
                "the last request did not complete. Continue, retry or clarify?".to_owned()
            }
            (Some(session), _) if let Some(open) = open_work(session) => {
                format!("the last turn ended, but {open}. Take that up, or ask the user?")
            }
            (Some(session), _) if asked(session) => {
                "the last reply asked the user a question, which has no answer yet.".to_owned()
            }
            _ if let [only] = &self.changes[..] => {
                format!("the change {} is in {}. Resume it with its recovery action?", only.change, only.phase)
            }
            _ if !self.changes.is_empty() => "ask the user which change to resume.".to_owned(),
            _ if !self.records.kb.open_passes.is_empty() => {
                "a pass has no closeout. Run it again, or record that with `ctx handover write`?".to_owned()
            }
            _ if !self.records.closeouts.unfolded.is_empty() => {
                "closeouts are waiting. Go on from the last hint, or fold them with `ctx handover write`.".to_owned()
            }
            (Some(_), _) => "the last turn ended and nothing is known to be pending.".to_owned(),
            _ if self.records.handover.is_some() => "the handover names one; confirm it with the user.".to_owned(),
            _ if !self.records.tasks.is_empty() => "ask the user which open task to take up.".to_owned(),
            _ => "there is nothing to recover; ask the user what to work on.".to_owned(),
        }
    }
}

fn open_work(session: &Session) -> Option<String> {
    let counts = [
        (session.failing.len(), "failing command"),
        (session.todos.len(), "todo"),
        (session.broken_promises().count(), "promise"),
    ];
    let parts: Vec<_> = counts.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
    (!parts.is_empty()).then(|| format!("work is open ({})", parts.join(", ")))
}

fn transcript_note(context: Context, choice: &Choice) -> SourceNote {
    let Some(Conversation { coverage, .. }) = choice.conversation.as_ref().filter(|_| choice.absence.is_none()) else {
        let shown = |place: &std::path::PathBuf| {
            place
                .strip_prefix(context.homes.home())
                .map_or_else(|_| place.display().to_string(), |rest| format!("~/{}", rest.display()))
        };
        let places: Vec<_> = choice.looked.iter().map(shown).collect();
        let agents: Vec<_> = ctx_transcript::agent_ids().collect();
        return SourceNote::new(
            "transcript",
            Extent::Missing,
            match places.is_empty() {
                _ if let Some(absence) = &choice.absence => absence.clone(),
                _ if !choice.warnings.is_empty() => "none could be read".to_owned(),
                true => format!("looked for the data of {} and found none", agents.join(", ")),
                false => format!("no session of this project in {}", places.join(", ")),
            },
        );
    };
    let damaged = (coverage.damaged > 0).then(|| format!("{} skipped", count(coverage.damaged, "damaged line")));
    let gaps: Vec<_> = coverage.cut.iter().cloned().chain(damaged).collect();
    if gaps.is_empty() {
        SourceNote { name: "transcript", state: Extent::Whole, detail: None }
    } else {
        SourceNote::new("transcript", Extent::Partial, gaps.join("; "))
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
        let stems =
            session.files_edited.iter().take(10).filter_map(|edit| edit.path.rsplit('/').next()?.split('.').next());
        let requests = session
            .turn
            .request_behind
            .iter()
            .map(|quote| &quote.text)
            .chain(session.turn.last_request.iter().map(|request| &request.text));
        text.extend(
            stems
                .chain(requests.map(|request| &request[..request.floor_char_boundary(300)]))
                .flat_map(|words| [" ", words]),
        );
        terms.extend(session.references.pull_requests.iter().map(|number| format!("#{number}")));
    }
    terms.extend(ctx_intent::key_terms(&text).into_iter().filter(|term| term.len() > 3));
    terms
}
