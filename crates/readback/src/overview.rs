//! Answers "what was I in the middle of?", for one project or for the whole machine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use ctx_store::Backlog;
use ctx_store::personal::Personal;
use ctx_text::time::Clock;
use ctx_text::{Clean, shell_word};
use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use ctx_sessions::choice;
use ctx_sessions::choice::{Candidate, Closings, Reach, Stray, Survey};
use ctx_sessions::roots::Place;
use ctx_sessions::{Context, Project, State};

/// Work from within this time comes before all older work.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// This many sessions fit on one screen.
const DESCRIBED: usize = 6;

/// A session that a person has left with open work.
#[derive(Debug, Serialize)]
pub(crate) struct OpenSession {
    pub agent: &'static str,
    pub id: String,
    pub branch: Option<Clean>,
    /// Set if it ran in another worktree of this repository.
    pub worktree: Option<String>,
    pub folder: Option<String>,
    pub state: State,
    pub ended: Timestamp,
    pub last_request: Option<Clean>,
    /// The last request with content, if the last one has none.
    #[serde(skip)]
    pub request_behind: Option<Clean>,
    pub pending: Vec<Clean>,
    /// The command that continues it.
    pub command: String,
    #[serde(skip)]
    pub agent_name: &'static str,
}

impl OpenSession {
    /// Takes the first `most` of `candidates` out and describes them. Many share a folder, which is
    /// looked at only once.
    pub(crate) fn take_first(
        candidates: &mut Vec<Candidate>,
        most: usize,
        clock: &Clock,
    ) -> Vec<Self> {
        let mut folders = HashMap::default();
        let mut exists = |folder: &Path| match folders.get(folder.as_os_str()) {
            Some(exists) => *exists,
            None => *folders
                .entry(folder.as_os_str().to_owned())
                .or_insert(folder.is_dir()),
        };
        let describe = |candidate: Candidate| {
            // An agent finds its session again only in the folder that it ran in.
            let first = candidate.source.about.folder.as_deref();
            let last = Path::new(candidate.outline.folder.as_str());
            let has_folder = first.is_none_or(&mut exists) || exists(last);
            Self::new(candidate, has_folder, clock)
        };
        let count = candidates.len().min(most);
        candidates.drain(..count).map(describe).collect()
    }

    fn new(candidate: Candidate, has_folder: bool, clock: &Clock) -> Self {
        let (state, ended) = (candidate.state(clock), candidate.ended());
        let (source, outline) = (candidate.source, candidate.outline);
        let id = shell_word(ctx_step::short_id(&source.about.id));
        let can_resume = source.spec().resume_command().is_some()
            && !source.is_kept()
            && state != State::Running
            && has_folder;
        Self {
            agent: source.agent().id,
            agent_name: source.agent().name,
            id: source.about.id,
            branch: outline.branch,
            worktree: match &candidate.place {
                Place::Worktree(root) => Some(root.display().to_string()),
                Place::Here | Place::Elsewhere => None,
            },
            folder: source
                .about
                .folder
                .map(|folder| folder.to_string_lossy().into_owned()),
            state,
            ended,
            last_request: outline.request,
            request_behind: outline.request_behind,
            pending: outline.pending,
            command: if can_resume {
                format!("ctx resume {id}")
            } else {
                format!("ctx remember --session {id}")
            },
        }
    }
}

/// An active change, or a closeout that waits to be folded.
#[derive(Debug, Serialize)]
pub(crate) struct Waiting {
    pub name: String,
    /// The phase of a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    /// The root of its project.
    pub project: String,
    /// The command that continues it.
    pub command: String,
}

/// All that waits for the user.
#[derive(Debug, Default, Serialize)]
pub struct Overview {
    /// The most pressing first.
    pub(crate) sessions: Vec<OpenSession>,
    /// The sessions that come after those, until [`Overview::describe_all`]. There may be thousands.
    #[serde(skip)]
    pub(crate) undescribed: Vec<Candidate>,
    pub(crate) changes: Vec<Waiting>,
    pub(crate) closeouts: Vec<Waiting>,
    pub(crate) possible_sessions: Vec<Stray>,
    /// What could not be read.
    pub warnings: Vec<String>,
    /// It covers every project.
    #[serde(skip)]
    pub(crate) is_of_machine: bool,
}

impl Overview {
    /// What waits in this project. `progress` is told how many bytes of how many have been read.
    pub fn of_project(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let mut survey = Survey::of_project(context, Reach::All, progress);
        let mut overview = Self::default();
        if !survey.has_work() {
            overview.possible_sessions = choice::search_strays(context, &mut survey);
        }
        overview.warnings = survey.warnings;
        overview.add(context, context.project, survey.candidates);
        overview.finish(context)
    }

    /// What waits in every project that has a session.
    pub fn of_machine(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let survey = Survey::of_machine(context, progress);
        let mut overview = Self {
            warnings: survey.warnings,
            is_of_machine: true,
            ..Self::default()
        };
        overview.undescribed.reserve(survey.candidates.len());
        let mut by_root = by_root(survey.candidates, context.project.personal());
        by_root
            .entry(context.project.root.clone().into())
            .or_default();
        for (root, candidates) in by_root {
            match Project::discover(Path::new(&root), context.homes.home(), None) {
                Ok(project) => overview.add(context, &project, candidates),
                Err(_) => overview.add_sessions(context, None, candidates),
            }
        }
        overview.finish(context)
    }

    /// Describes the sessions that do not fit on the screen too.
    pub fn describe_all(&mut self, clock: &Clock) {
        let rest = OpenSession::take_first(&mut self.undescribed, usize::MAX, clock);
        self.sessions.extend(rest);
    }

    fn add_sessions(
        &mut self,
        context: Context,
        project: Option<&Project>,
        mut candidates: Vec<Candidate>,
    ) {
        Closings::mark_in(project, context, &mut candidates);
        self.undescribed
            .extend(choice::open_work(context, candidates));
    }

    fn add(&mut self, context: Context, project: &Project, candidates: Vec<Candidate>) {
        self.add_sessions(context, Some(project), candidates);

        let root = project.root.display().to_string();
        let ctx = if project.root == context.project.root {
            "ctx".to_owned()
        } else {
            format!("ctx -C {}", shell_word(&root))
        };
        let mut problems = Vec::new();
        for change in crate::changes::read_active(project, &mut problems) {
            let name = change.entry.name.clone();
            self.changes.push(Waiting {
                command: format!("{ctx} state check {} --recover", shell_word(&name)),
                name,
                phase: Some(change.state.phase.to_string()),
                project: root.clone(),
            });
        }
        let history = project.store.history();
        match history.and_then(|history| Backlog::read(&history, context.clock.now)) {
            Ok(backlog) => self
                .closeouts
                .extend(backlog.unfolded.into_iter().map(|closeout| Waiting {
                    name: closeout.name,
                    phase: None,
                    project: root.clone(),
                    command: format!("{ctx} handover write"),
                })),
            Err(problem) => problems.push(problem),
        }
        self.warnings
            .extend(problems.iter().map(ToString::to_string));
    }

    /// Recent work comes first, and in it what was cut off, then what fails, then the newest.
    fn finish(mut self, context: Context) -> Self {
        self.undescribed.sort_by_cached_key(|session| {
            let is_recent = context.clock.age(session.ended()) <= RECENT;
            let mut pending = session.outline.pending.iter();
            Reverse((
                is_recent,
                is_recent && session.state(context.clock) == State::Interrupted,
                is_recent && pending.any(|line| line.starts_with(ctx_digest::FAILING)),
                session.ended(),
            ))
        });
        self.sessions = OpenSession::take_first(&mut self.undescribed, DESCRIBED, context.clock);
        self.warnings.extend(
            context
                .project
                .personal()
                .problem()
                .map(ToString::to_string),
        );
        self
    }
}

/// Groups sessions by the root of their worktree, and keeps their order.
pub(crate) fn by_root(
    candidates: Vec<Candidate>,
    personal: &Personal,
) -> BTreeMap<OsString, Vec<Candidate>> {
    let root_of = |folder: &Path| {
        let root = personal
            .adopter_of(folder)
            .or_else(|| ctx_repo::root_of(folder));
        root.unwrap_or(folder).as_os_str().to_owned()
    };
    // Thousands of sessions share a few folders, so each folder's root is found only once.
    let mut roots = HashMap::<OsString, OsString>::default();
    let mut groups = HashMap::<OsString, Vec<Candidate>>::default();
    for candidate in candidates {
        let folder = candidate.source.about.folder.as_deref();
        let folder = folder.unwrap_or(Path::new("")).as_os_str();
        if let Some(group) = roots.get(folder).and_then(|root| groups.get_mut(root)) {
            group.push(candidate);
            continue;
        }
        let root = root_of(Path::new(folder));
        roots.insert(folder.to_owned(), root.clone());
        groups.entry(root).or_default().push(candidate);
    }
    groups.into_iter().collect()
}
