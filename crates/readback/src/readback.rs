//! Gathers the facts of a readback.

use ctx_store::notes;
use ctx_text::count;
use ctx_text::time::Clock;
use ctx_transcript::openclaw;
use jiff::SignedDuration;

use crate::git::PendingStatus;
use crate::open::{Examiner, OpenSession, Rest};
use crate::records::Records;
use crate::render::MAX_OTHERS;
use crate::repository::Repository;
use crate::session::Session;
use ctx_sessions::choice::{Choice, Reach, Standing, Stray, Survey};
use ctx_sessions::roots::Place;
use ctx_sessions::sources::{Extent, SourceNote, transcript_note};
use ctx_sessions::{Context, Project, Result};

/// A new session is not told of one that is older than this.
const STALE: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Sessions that are too old to be chosen are read to count the open ones, up to this many bytes for
/// the text and for the JSON.
const OLDER_FOR_TEXT: u64 = 4 << 20;
const OLDER_FOR_JSON: u64 = 512 << 20;
/// To count the other sessions, git is asked about no more than this many beside those described.
const MAX_COUNTED: usize = 16;

/// All that is known of where the work stood.
#[derive(Debug)]
pub struct Readback {
    pub(crate) session: Option<Session>,
    /// The project's other sessions with open work.
    pub(crate) other_sessions: Vec<OpenSession>,
    /// The rest of the sessions with open work, which the text only counts. They are kept so
    /// that a hook need not free them.
    pub(crate) undescribed_sessions: Rest,
    /// The size of the sessions that were too old to be looked at.
    older_bytes: u64,
    /// Sessions that may be this project's, from a folder that is gone.
    pub(crate) possible_sessions: Vec<Stray>,
    pub(crate) repository: Option<Repository>,
    pub(crate) records: Records,
    pub(crate) changes: Vec<ctx_workflow::Recovery>,
    pub(crate) sources: Vec<SourceNote>,
    /// What could not be read.
    pub warnings: Vec<String>,
    pub(crate) next_step: String,
    pub(crate) standing: Standing,
    pub(crate) clock: Clock,
    /// It was asked for a channel.
    pub(crate) is_of_channel: bool,
}

/// How much is gathered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// Git's status is read at once, beside the transcript.
    Full,
    /// Git's status is read only if a promise, a failure or a change has to be checked against it.
    /// Other sessions are taken as their outlines give them.
    Short,
}

impl Readback {
    /// `choose` finds the session, while git's status is read beside it.
    pub fn gather(context: Context, choose: impl FnOnce() -> Result<Choice>) -> Result<Self> {
        Self::gather_with(context, Detail::Full, choose)
    }

    /// Gathers only what [`Readback::render_short`] shows.
    pub fn gather_short(context: Context, choose: impl FnOnce() -> Result<Choice>) -> Result<Self> {
        Self::gather_with(context, Detail::Short, choose)
    }

    fn gather_with(
        context: Context,
        detail: Detail,
        choose: impl FnOnce() -> Result<Choice>,
    ) -> Result<Self> {
        let project = context.project;
        let start_status = || PendingStatus::of_project(project);
        let status = (detail == Detail::Full).then(start_status);
        let mut choice = choose()?;
        let mut records = Records::read(context);
        let left_there = handover_of_worktree(context, &choice.place);
        let is_of_this_worktree = left_there.is_none();
        records.handover = left_there.or(records.handover.take());
        let changes = crate::changes::read_active(project, &mut records.problems);
        let needs_status = || {
            let digest = choice.chosen.as_ref().map(|chosen| &chosen.digest);
            !changes.is_empty() || digest.is_some_and(|digest| digest.has_claims_for_git())
        };
        let status = status.unwrap_or_else(|| needs_status().then(start_status).flatten());

        let chosen = choice.chosen.as_ref();
        let started = chosen.and_then(|chosen| chosen.digest.started);
        let git = status.map(|status| status.into_git(started, context.deadline));
        let (git, why_no_status) = match git.transpose() {
            Ok(git) => (git, None),
            Err(why) => (None, Some(why)),
        };
        let git_note = git_note(project, why_no_status.as_ref());
        let repo = project.repo().filter(|_| git_note.state != Extent::Missing);

        let session = chosen.map(|chosen| Session::new(context, &choice, chosen, git.as_ref()));
        // An automatic checkpoint is drafted from a session, and says less than the session itself.
        records.handover.take_if(|handover| {
            let from = &handover.provenance;
            let is_of_session = |it: &Session| from.session.as_ref() == Some(&it.id);
            from.is_automatic && session.as_ref().is_some_and(is_of_session)
        });
        let handover = records.handover.as_ref().filter(|_| is_of_this_worktree);
        let repository = repo
            .map(|repo| Repository::new(project, repo, git.as_ref(), session.as_ref(), handover));
        let source = chosen.and_then(|chosen| chosen.source.as_ref());
        let source = source.filter(|_| choice.place == Place::Here);
        let changes = crate::changes::recover_all(project, &changes, source, git.as_ref());
        focus_records(context, &mut records, session.as_ref(), repository.as_ref());

        let mut sources = vec![transcript_note(context, &choice)];
        sources.extend(
            choice
                .channel
                .as_ref()
                .and_then(|channel| channel.note.clone()),
        );
        sources.extend([git_note, store_note(project, &records)]);
        if records.notes_read > 0 {
            let notes = count(records.notes_read, "note");
            sources.push(SourceNote::new("memory", Extent::Whole, notes));
        }
        choice
            .warnings
            .extend(project.personal().problem().map(ToString::to_string));

        let mut readback = Self {
            session,
            other_sessions: Vec::new(),
            undescribed_sessions: Rest {
                candidates: choice.others,
                is_in_doubt: false,
            },
            older_bytes: choice.older_bytes,
            possible_sessions: choice.strays,
            repository,
            records,
            changes,
            sources,
            standing: choice.standing,
            is_of_channel: choice.channel.is_some(),
            warnings: choice.warnings,
            next_step: String::new(),
            clock: context.clock.clone(),
        };
        readback.describe_others(context, detail);
        readback.next_step = readback.next_step();
        Ok(readback)
    }

    fn describe_others(&mut self, context: Context, detail: Detail) {
        let has_time = detail == Detail::Full && context.deadline.is_none();
        if has_time {
            self.add_older(context, OLDER_FOR_TEXT);
        }
        let mut examiner = Examiner::new(context, false);
        let rest = &mut self.undescribed_sessions;
        self.other_sessions = if has_time {
            examiner.take(rest, MAX_OTHERS)
        } else {
            examiner.glance(rest, MAX_OTHERS)
        };
        rest.is_in_doubt = self.older_bytes > 0;
        if !rest.is_in_doubt {
            examiner.sift(rest, if has_time { MAX_COUNTED } else { 0 });
        }
    }

    /// Adds the older sessions that may be open, as `ctx status` has them, if they hold no more than
    /// `most` bytes.
    fn add_older(&mut self, context: Context, most: u64) {
        if !(1..=most).contains(&self.older_bytes) {
            return;
        }
        let own = self.session.as_ref().map(|session| session.id.as_str());
        let all = Survey::take(context, Reach::All, own).candidates;
        let mut open = ctx_sessions::choice::open_work(context, all);
        let described = &self.other_sessions;
        open.retain(|it| described.iter().all(|known| known.id != it.source.about.id));
        self.undescribed_sessions.candidates = open;
        self.older_bytes = 0;
    }

    /// Describes the other sessions that the text only counts.
    pub fn describe_all(&mut self, context: Context) {
        self.add_older(context, OLDER_FOR_JSON);
        let rest = Examiner::new(context, false).take(&mut self.undescribed_sessions, usize::MAX);
        self.other_sessions.extend(rest);
    }

    /// Whether a handover has closed the session.
    pub(crate) fn is_handed_over(&self) -> bool {
        self.standing == Standing::HandedOver
    }

    /// Leaves out a session that is over a week old, was handed over, dismissed or merged, as a new
    /// session's hook does.
    #[must_use]
    pub fn without_settled_session(mut self) -> Self {
        let Some(session) = &self.session else {
            return self;
        };
        let why = match self.standing {
            _ if session.ended.is_some_and(|end| self.clock.age(end) > STALE) => "over a week old",
            Standing::HandedOver => "handed over",
            Standing::Dismissed => "dismissed",
            Standing::Merged => "its branch was merged",
            Standing::Open | Standing::TakenUp => return self,
        };
        self.session = None;
        self.sources[0] = SourceNote::new("transcript", Extent::Missing, why);
        self.next_step = self.next_step();
        self
    }

    /// Whether there is a session, a handover, a saved note, a closeout or a change to tell of.
    pub fn has_news(&self) -> bool {
        let is_recent = |other: &OpenSession| self.clock.age(other.row.ended) <= STALE;
        self.session.is_some()
            || self.other_sessions.iter().any(is_recent)
            || !self.possible_sessions.is_empty()
            || self.records.handover.is_some()
            || self.records.has_saved_note
            || self.records.has_open_work()
            || !self.changes.is_empty()
    }
}

/// The latest handover of the other worktree that a session ran in.
fn handover_of_worktree(context: Context, place: &Place) -> Option<ctx_store::handover::Handover> {
    let Place::Worktree(root) = place else {
        return None;
    };
    let project = Project::discover(root, context.homes.home(), None).ok()?;
    let history = project.store.history().ok()?;
    project
        .latest_handover(&history, context.clock.now)
        .cloned()
}

/// `status_error` says why the status is not known.
fn git_note(project: &Project, status_error: Option<&String>) -> SourceNote {
    match project.git() {
        None => SourceNote::new("git", Extent::Missing, "not a repository"),
        Some(Err(error)) => SourceNote::new("git", Extent::Missing, error),
        Some(Ok(repo)) => match (repo.head(), status_error) {
            (Err(error), _) => SourceNote::new("git", Extent::Missing, error),
            (Ok(_), Some(why)) => SourceNote::new("git", Extent::Partial, why),
            (Ok(_), None) => SourceNote::whole("git"),
        },
    }
}

fn store_note(project: &Project, records: &Records) -> SourceNote {
    match records.problems.len() + records.closeouts.malformed.len() {
        0 if project.store.exists("") => SourceNote::whole(".context"),
        0 => SourceNote::new(".context", Extent::Missing, "none in this project"),
        unread => {
            let files = count(unread, "file");
            SourceNote::new(".context", Extent::Partial, format!("{files} unreadable"))
        }
    }
}

/// Narrows the records, and today's notes, down to what bears on the session.
fn focus_records(
    context: Context,
    records: &mut Records,
    session: Option<&Session>,
    repository: Option<&Repository>,
) {
    let today = context.clock.today();
    let mut notes = context.project.store.current_notes(today);
    if session.is_some_and(|session| session.channel.is_some())
        && let Some(workspace) = openclaw::workspaces(context.homes).first()
    {
        notes.extend(notes::current_in(workspace, today));
    }
    if notes.is_empty() && records.entries.is_empty() && records.conventions.is_empty() {
        return;
    }
    let id = session.map(Session::short_id);
    records.focus(&key_terms(session, repository), &notes, id.as_deref());
}

/// The words of the session's branch, pull requests, files and last request.
fn key_terms(session: Option<&Session>, repository: Option<&Repository>) -> Vec<String> {
    let branch = repository.and_then(|repository| repository.branch.as_deref());
    let mut texts: Vec<&str> = branch.into_iter().collect();
    texts.retain(|branch| !["main", "master"].contains(branch));
    let mut terms = Vec::new();
    if let Some(session) = session {
        for edit in session.files_edited.iter().take(10) {
            let name = edit.path.rsplit('/').next().unwrap_or_default();
            texts.extend(name.split('.').next());
        }
        let behind = session.turn.request_behind.iter().map(|quote| &quote.text);
        for request in behind.chain(
            session
                .turn
                .last_request
                .iter()
                .map(|last| &last.quote.text),
        ) {
            texts.push(&request[..request.floor_char_boundary(300)]);
        }
        terms.extend(
            session
                .references
                .pull_requests
                .iter()
                .map(|number| format!("#{number}")),
        );
    }
    let words = ctx_intent::key_terms(&texts.join(" "));
    terms.extend(words.into_iter().filter(|term| term.len() > 3));
    terms
}
