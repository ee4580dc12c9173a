//! Decides which sessions have open work, by the same claims as their readbacks make. Every command
//! that lists or counts such sessions asks here.
//!
//! An outline says only that a session may have pending work. Its digest is loaded, and git is
//! asked, when the session is examined, which most never are.

use std::path::{Path, PathBuf};

use ctx_digest::End;
use ctx_repo::DirtyFile;
use ctx_sessions::choice::{Candidate, Choice, Chosen, Merges};
use ctx_sessions::roots::Place;
use ctx_sessions::{Context, Project, Row, State};
use ctx_text::Clean;
use ctx_text::shell::Suggestion;
use foldhash::HashMap;

use crate::git::{self, Git};
use crate::session::{self, Kind, Left};

/// A session that a person has left with open work.
#[derive(Debug)]
pub(crate) struct OpenSession {
    pub row: Row,
    pub id: String,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub folder: Option<String>,
    /// The root of the worktree that it is listed under.
    pub root: PathBuf,
    pub state: State,
    pub last_request: Option<Clean>,
    /// The last request with content, if the last one has none.
    pub request_behind: Option<Clean>,
    pub left: Left,
    /// The command that continues it.
    pub command: Suggestion,
}

impl OpenSession {
    fn new(candidate: Candidate, root: PathBuf, left: Left, context: Context) -> Self {
        let state = candidate.state(context.clock);
        let Candidate {
            source,
            outline,
            place,
            ..
        } = candidate;
        // An agent finds its session again only in the folder that it ran in.
        let has_folder = source.about.folder.as_deref().is_none_or(Path::is_dir)
            || Path::new(outline.folder.as_str()).is_dir();
        let can_resume = source.resume_command(context.homes).is_some()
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
            row: Row::of(&source, &outline),
            command: Suggestion::new(command).word(ctx_step::short_id(&source.about.id)),
            folder: folder.map(|folder| folder.to_string_lossy().into_owned()),
            id: source.about.id,
            worktree: match place {
                Place::Worktree(root) => Some(root.display().to_string()),
                Place::Here | Place::Elsewhere => None,
            },
            root,
            state,
            last_request: outline.request,
            request_behind: outline.request_behind,
            left,
        }
    }

    /// What it needs, each in a word or three.
    pub(crate) fn needs(&self) -> Vec<&'static str> {
        let has = |kind| self.left.claims.iter().any(|claim| claim.kind == kind);
        let needs = [
            (self.state == State::Running, "running"),
            (self.state == State::Interrupted, "interrupted"),
            (self.left.awaits_answer, "waiting for you"),
            (has(Kind::Failure), "failing"),
            (has(Kind::Job), "job not back"),
            (has(Kind::Todo) || has(Kind::BrokenPromise), "to do"),
            (self.left.has_uncommitted_edits, "uncommitted"),
        ];
        let held = needs.into_iter().filter(|(holds, _)| *holds);
        held.map(|(_, need)| need).collect()
    }
}

/// The sessions with open work that come after those which are described.
#[derive(Debug, Default)]
pub(crate) struct Rest {
    pub candidates: Vec<Candidate>,
    /// Git has not been asked about all of them, or older sessions have not been looked at.
    pub is_in_doubt: bool,
}

impl Rest {
    /// "3 more". A number that another command might contradict is not given.
    pub(crate) fn in_words(&self) -> Option<String> {
        match self.candidates.len() {
            0 => None,
            _ if self.is_in_doubt => Some("perhaps more".to_owned()),
            number => Some(format!("{number} more")),
        }
    }
}

/// Whether only its digest, held against git, can tell that `candidate` is open.
fn rests_on_claims(candidate: &Candidate) -> bool {
    candidate.outline.end == End::Finished
}

fn may_be_merged(candidate: &Candidate) -> bool {
    let branch = candidate.outline.branch.as_deref();
    branch.is_some_and(|name| !ctx_repo::is_trunk_name(name))
}

/// Holds sessions against git. Each project is opened, and each status read, at most once.
pub(crate) struct Examiner<'a> {
    context: Context<'a>,
    /// Sessions are held against their own projects, not against the current one.
    is_of_machine: bool,
    projects: HashMap<PathBuf, Option<Project>>,
    merges: HashMap<PathBuf, Merges>,
    statuses: HashMap<PathBuf, Option<Vec<DirtyFile>>>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(context: Context<'a>, is_of_machine: bool) -> Self {
        Self {
            context,
            is_of_machine,
            projects: HashMap::default(),
            merges: HashMap::default(),
            statuses: HashMap::default(),
        }
    }

    /// Takes sessions from the start of `rest` until `most` have proved to be open.
    pub(crate) fn take(&mut self, rest: &mut Rest, most: usize) -> Vec<OpenSession> {
        let mut candidates = std::mem::take(&mut rest.candidates).into_iter();
        let open = candidates.by_ref().filter_map(|it| self.describe(it));
        let described = open.take(most).collect();
        rest.candidates = candidates.collect();
        described
    }

    /// Like [`Examiner::take`] for a briefing, which only names sessions. No more than `most` are
    /// looked at, and a digest is loaded only where git may have settled all that is pending.
    pub(crate) fn glance(&mut self, rest: &mut Rest, most: usize) -> Vec<OpenSession> {
        let mut first = most;
        let is_among_first = |it: &mut Candidate| {
            let is_taken = first > 0 && it.has_open_work();
            first -= usize::from(is_taken);
            is_taken
        };
        let taken: Vec<_> = rest.candidates.extract_if(.., is_among_first).collect();
        let mut named = Vec::new();
        for candidate in taken {
            let is_open = if candidate.outline.needs_git {
                self.is_open(&candidate)
            } else {
                !self.is_merged(&candidate)
            };
            if is_open {
                let root = self.root_of(&candidate);
                named.push(OpenSession::new(
                    candidate,
                    root,
                    Left::default(),
                    self.context,
                ));
            }
        }
        named
    }

    /// Drops what is not open after all from `rest`, if that takes asking about no more than `most`.
    pub(crate) fn sift(&mut self, rest: &mut Rest, most: usize) {
        let is_doubtful = |it: &&Candidate| rests_on_claims(it) || may_be_merged(it);
        if rest.candidates.iter().filter(is_doubtful).count() > most {
            rest.is_in_doubt = true;
        } else {
            rest.candidates.retain(|it| self.is_open(it));
        }
    }

    /// Whether a session that may be open is.
    pub(crate) fn is_open(&mut self, candidate: &Candidate) -> bool {
        !self.is_merged(candidate)
            && (!rests_on_claims(candidate)
                || has_open_work(candidate, self.left(candidate).as_ref()))
    }

    /// `None` if nothing of it is open after all.
    fn describe(&mut self, candidate: Candidate) -> Option<OpenSession> {
        if self.is_merged(&candidate) {
            return None;
        }
        let left = self.left(&candidate);
        let root = self.root_of(&candidate);
        has_open_work(&candidate, left.as_ref())
            .then(|| OpenSession::new(candidate, root, left.unwrap_or_default(), self.context))
    }

    /// The root of the worktree that it ran in.
    fn root_of(&self, candidate: &Candidate) -> PathBuf {
        let project = self.context.project;
        match (&candidate.place, &candidate.source.about.folder) {
            (Place::Worktree(root), _) => root.clone(),
            (_, Some(folder)) if self.is_of_machine => {
                crate::overview::root_of(folder, project.personal()).to_owned()
            }
            _ => project.root.clone(),
        }
    }

    /// Opens the worktree at `root`, unless it is the current one.
    fn open(&mut self, root: &Path) {
        let context = self.context;
        if root != context.project.root && !self.projects.contains_key(root) {
            let project = Project::discover(root, context.homes.home(), None).ok();
            self.projects.insert(root.to_owned(), project);
        }
    }

    fn is_merged(&mut self, candidate: &Candidate) -> bool {
        if !may_be_merged(candidate) || candidate.state(self.context.clock) == State::Running {
            return false;
        }
        let mut project = self.context.project;
        if self.is_of_machine {
            let root = self.root_of(candidate);
            self.open(&root);
            project = self
                .projects
                .get(&root)
                .and_then(Option::as_ref)
                .unwrap_or(project);
        }
        let merges = self.merges.entry(project.root.clone()).or_default();
        merges.hold(project, &candidate.outline)
    }

    /// The branch and the number of uncommitted files of the worktree at `root`, if git can tell.
    pub(crate) fn worktree(&mut self, root: &Path) -> Option<(Option<String>, usize)> {
        self.open(root);
        let project = match self.projects.get(root) {
            Some(other) => other.as_ref()?,
            None => self.context.project,
        };
        let dirty = status(&mut self.statuses, project, self.context)?;
        Some((project.head().branch, dirty.len()))
    }

    /// `None` if the session cannot be read.
    fn left(&mut self, candidate: &Candidate) -> Option<Left> {
        let context = self.context;
        let source = &candidate.source;
        let folded = context.project.catalog().digest(source, context.deadline);
        let mut chosen = Chosen::of_fold(folded.ok()?, source);
        if candidate.may_inherit {
            chosen.inherit(context, &candidate.took_up);
        }

        let root = self.root_of(candidate);
        self.open(&root);
        let own = self.projects.get(&root).and_then(Option::as_ref);
        let project = own.unwrap_or(context.project);
        let context = Context { project, ..context };
        let dirty = status(&mut self.statuses, project, context);
        let git = Git::of_project(project, dirty, chosen.digest.started);

        let folder = chosen.about.folder.as_deref();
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
        Some(session::left(context, &choice, &chosen, git.as_ref()))
    }
}

/// `left` is `None` for a session that cannot be read, of which only the outline can tell.
fn has_open_work(candidate: &Candidate, left: Option<&Left>) -> bool {
    match left {
        Some(left) => {
            !rests_on_claims(candidate) || left.claims.iter().any(|it| it.kind.is_open_work())
        }
        None => candidate.outline.has_open_work(),
    }
}

fn status<'s>(
    known: &'s mut HashMap<PathBuf, Option<Vec<DirtyFile>>>,
    project: &Project,
    context: Context,
) -> Option<&'s Vec<DirtyFile>> {
    known
        .entry(project.root.clone())
        .or_insert_with(|| git::dirty_files(project, context.deadline))
        .as_ref()
}
