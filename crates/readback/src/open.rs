//! Describes the sessions with open work, by the same claims as their readbacks make.
//!
//! An outline says only that a session may have pending work. Its digest is loaded, and git is
//! asked, when the session is described, which most never are.

use std::path::{Path, PathBuf};

use ctx_digest::End;
use ctx_repo::DirtyFile;
use ctx_sessions::choice::{Candidate, Choice, Chosen};
use ctx_sessions::roots::Place;
use ctx_sessions::{Context, Project, State};
use ctx_text::Clean;
use ctx_text::shell::Suggestion;
use ctx_text::time::Clock;
use foldhash::HashMap;
use jiff::Timestamp;

use crate::git::{Git, PendingStatus};
use crate::session::{self, Claim};

/// A session that a person has left with open work.
#[derive(Debug)]
pub(crate) struct OpenSession {
    pub agent: &'static str,
    pub agent_name: &'static str,
    pub id: String,
    pub branch: Option<Clean>,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub folder: Option<String>,
    pub state: State,
    pub ended: Timestamp,
    pub last_request: Option<Clean>,
    /// The last request with content, if the last one has none.
    pub request_behind: Option<Clean>,
    pub pending: Vec<Claim>,
    /// The command that continues it.
    pub command: Suggestion,
}

impl OpenSession {
    /// Describes `candidate` with these claims.
    pub(crate) fn new(candidate: Candidate, pending: Vec<Claim>, clock: &Clock) -> Self {
        let state = candidate.state(clock);
        let ended = candidate.ended();
        let Candidate {
            source,
            outline,
            place,
            ..
        } = candidate;
        // An agent finds its session again only in the folder that it ran in.
        let has_folder = source.about.folder.as_deref().is_none_or(Path::is_dir)
            || Path::new(outline.folder.as_str()).is_dir();
        let can_resume = source.spec().resume_command().is_some()
            && !source.is_kept()
            && state != State::Running
            && has_folder;
        let command = if can_resume {
            "ctx resume"
        } else {
            "ctx remember --session"
        };
        let folder = source.about.folder.as_deref();
        Self {
            agent: source.agent().id,
            agent_name: source.agent().name,
            command: Suggestion::new(command).word(ctx_step::short_id(&source.about.id)),
            folder: folder.map(|folder| folder.to_string_lossy().into_owned()),
            id: source.about.id,
            branch: outline.branch,
            worktree: match place {
                Place::Worktree(root) => Some(root.display().to_string()),
                Place::Here | Place::Elsewhere => None,
            },
            state,
            ended,
            last_request: outline.request,
            request_behind: outline.request_behind,
            pending,
        }
    }
}

/// "3 more", or "up to 3 more" if git may yet settle some of the `undescribed`.
pub(crate) fn more(undescribed: &[Candidate]) -> String {
    let is_in_doubt = |it: &Candidate| it.outline.end == End::Finished && it.outline.needs_git;
    if undescribed.iter().any(is_in_doubt) {
        format!("up to {} more", undescribed.len())
    } else {
        format!("{} more", undescribed.len())
    }
}

/// Works out the claims of sessions. Each project is opened, and its status read, at most once.
pub(crate) struct Examiner<'a> {
    context: Context<'a>,
    /// Sessions are held against their own projects, not against the current one.
    is_of_machine: bool,
    projects: HashMap<PathBuf, Option<Project>>,
    statuses: HashMap<PathBuf, Option<Vec<DirtyFile>>>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(context: Context<'a>, is_of_machine: bool) -> Self {
        Self {
            context,
            is_of_machine,
            projects: HashMap::default(),
            statuses: HashMap::default(),
        }
    }

    /// Takes sessions from the start of `candidates` until `most` have proved to be open.
    pub(crate) fn take(
        &mut self,
        candidates: &mut Vec<Candidate>,
        most: usize,
    ) -> Vec<OpenSession> {
        let mut rest = std::mem::take(candidates).into_iter();
        let open = rest.by_ref().filter_map(|it| self.describe(it));
        let described = open.take(most).collect();
        *candidates = rest.collect();
        described
    }

    /// `None` if nothing of it is open after all.
    fn describe(&mut self, candidate: Candidate) -> Option<OpenSession> {
        let outline = &candidate.outline;
        let claims = if outline.has_pending || outline.needs_git {
            self.claims(&candidate)
        } else {
            Some(Vec::new())
        };
        let is_open = match &claims {
            Some(claims) => {
                outline.end != End::Finished || claims.iter().any(|it| it.kind.is_open_work())
            }
            None => outline.has_open_work(),
        };
        is_open.then(|| OpenSession::new(candidate, claims.unwrap_or_default(), self.context.clock))
    }

    /// `None` if the session cannot be read.
    fn claims(&mut self, candidate: &Candidate) -> Option<Vec<Claim>> {
        let context = self.context;
        let source = &candidate.source;
        let folded = context.project.catalog().digest(source, context.deadline);
        let chosen = Chosen::of_fold(folded.ok()?, source);
        let folder = chosen.about.folder.as_deref();

        let mut project = context.project;
        if self.is_of_machine
            && let Some(folder) = folder
        {
            let root = crate::overview::root_of(folder, project.personal());
            let open = || Project::discover(root, context.homes.home(), None).ok();
            let own = self.projects.entry(root.to_owned()).or_insert_with(open);
            project = own.as_ref().unwrap_or(project);
        }
        let read_status = || {
            let status = PendingStatus::start(project.repo()?, project.record_folders());
            status.wait(context.deadline).ok()
        };
        let status = self.statuses.entry(project.root.clone());
        let dirty = status.or_insert_with(read_status).clone();
        let git = project.repo().zip(dirty);
        let git = git.map(|(repo, dirty)| Git::new(repo, dirty, chosen.digest.started));

        let place = match folder {
            Some(_) => project
                .roots()
                .place_of_session(folder, &chosen.digest.folder),
            None => Place::Here,
        };
        let choice = Choice {
            place,
            ..Choice::default()
        };
        let context = Context { project, ..context };
        Some(session::claims(context, &choice, &chosen, git.as_ref()))
    }
}
