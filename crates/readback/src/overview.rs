//! Answers "what was I in the middle of?", for one project or for the whole machine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ctx_store::Backlog;
use ctx_store::personal::Personal;
use ctx_text::shell::Suggestion;
use foldhash::HashMap;
use jiff::SignedDuration;

use crate::open::{Examiner, OpenSession, Rest};

use ctx_sessions::choice::{Candidate, Closings, Reach, Stray, Survey};
use ctx_sessions::manage::Dismissal;
use ctx_sessions::{Context, Project, State};

/// Work from within this time comes before all older work.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// This many sessions fit on one screen.
const DESCRIBED: usize = 6;
/// To count the rest, git is asked about no more than this many sessions.
pub(crate) const MAX_COUNTED: usize = 300;

/// A worktree that holds open or uncommitted work.
#[derive(Debug)]
pub(crate) struct Worktree {
    pub root: PathBuf,
    /// Its root, with `~` for the home folder, or only its name if the user is in it.
    pub name: String,
    /// What is checked out there.
    pub branch: Option<String>,
    /// How many of its files are uncommitted.
    pub uncommitted: usize,
}

/// An active change, or a closeout that waits to be folded.
#[derive(Debug)]
pub(crate) struct Waiting {
    pub name: String,
    /// The phase of a change.
    pub phase: Option<String>,
    /// The root of its project.
    pub project: String,
    /// The command that continues it.
    pub command: Suggestion,
}

/// All that waits for the user.
#[derive(Debug, Default)]
pub struct Overview {
    /// The most pressing first.
    pub(crate) sessions: Vec<OpenSession>,
    /// The sessions that come after those, until [`Overview::describe_all`]. There may be thousands.
    pub(crate) undescribed: Rest,
    /// Those of the described sessions in their order, and then the others with uncommitted files.
    pub(crate) worktrees: Vec<Worktree>,
    pub(crate) changes: Vec<Waiting>,
    pub(crate) closeouts: Vec<Waiting>,
    pub(crate) possible_sessions: Vec<Stray>,
    /// What could not be read.
    pub warnings: Vec<String>,
    /// It covers every project.
    pub(crate) is_of_machine: bool,
}

impl Overview {
    /// What waits in this project. `progress` is told how many bytes of how many have been read.
    pub fn of_project(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let mut survey = Survey::of_project(context, Reach::All, progress);
        let mut overview = Self {
            possible_sessions: ctx_sessions::choice::search_strays(context, &mut survey, None),
            warnings: survey.warnings,
            ..Self::default()
        };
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
        overview
            .undescribed
            .candidates
            .reserve(survey.candidates.len());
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
    pub fn describe_all(&mut self, context: Context) {
        let mut examiner = Examiner::new(context, self.is_of_machine);
        let rest = examiner.take(&mut self.undescribed, usize::MAX);
        self.sessions.extend(rest);
    }

    /// The sessions that have been described, as they would be dismissed.
    pub fn dismissals(&self) -> Vec<Dismissal> {
        let dismissal = |session: &OpenSession| Dismissal {
            id: session.id.clone(),
            ended: session.row.ended,
        };
        self.sessions.iter().map(dismissal).collect()
    }

    fn add_worktrees(&mut self, context: Context, examiner: &mut Examiner) {
        let mut roots: Vec<_> = self.sessions.iter().map(|it| it.root.clone()).collect();
        let with_sessions = roots.len();
        // Of this worktree, `git status` tells. It is the others that get forgotten.
        if let Some(repo) = context.project.repo() {
            roots.extend(repo.other_worktrees());
        }
        for (place, root) in roots.into_iter().enumerate() {
            if self.worktrees.iter().any(|known| known.root == root) {
                continue;
            }
            let (branch, uncommitted) = examiner.worktree(&root).unwrap_or_default();
            let name = match root.strip_prefix(context.homes.home()) {
                _ if root == context.project.root && !self.is_of_machine => context.project.name(),
                Ok(inside) => format!("~/{}", inside.display()),
                Err(_) => root.display().to_string(),
            };
            if place < with_sessions || uncommitted > 0 {
                self.worktrees.push(Worktree {
                    root,
                    name,
                    branch,
                    uncommitted,
                });
            }
        }
    }

    fn add_sessions(
        &mut self,
        context: Context,
        project: Option<&Project>,
        mut candidates: Vec<Candidate>,
    ) {
        Closings::mark_in(project, context, &mut candidates);
        candidates.retain(|it| it.may_be_open() && it.may_be_offered());
        self.undescribed.candidates.extend(candidates);
    }

    fn add(&mut self, context: Context, project: &Project, candidates: Vec<Candidate>) {
        self.add_sessions(context, Some(project), candidates);

        let root = project.root.display().to_string();
        let ctx = if project.root == context.project.root {
            Suggestion::new("ctx")
        } else {
            Suggestion::new("ctx -C").word(&root)
        };
        let mut problems = Vec::new();
        for change in crate::changes::read_active(project, &mut problems) {
            let name = change.entry.name.clone();
            self.changes.push(Waiting {
                command: ctx
                    .clone()
                    .then("state check")
                    .word(&name)
                    .then("--recover"),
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
                    command: ctx.clone().then("handover write"),
                })),
            Err(problem) => problems.push(problem),
        }
        self.warnings
            .extend(problems.iter().map(ToString::to_string));
    }

    /// Recent work comes first, and in it what was cut off, then what fails, then the newest.
    fn finish(mut self, context: Context) -> Self {
        self.undescribed.candidates.sort_by_cached_key(|session| {
            let is_recent = context.clock.age(session.ended()) <= RECENT;

            Reverse((
                is_recent,
                is_recent && session.state(context.clock) == State::Interrupted,
                is_recent && session.outline.has_failure,
                session.ended(),
            ))
        });
        let mut examiner = Examiner::new(context, self.is_of_machine);
        self.sessions = examiner.take(&mut self.undescribed, DESCRIBED);
        examiner.sift(&mut self.undescribed, MAX_COUNTED);
        self.add_worktrees(context, &mut examiner);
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

/// The root of the project that `folder` belongs to.
pub(crate) fn root_of<'a>(folder: &'a Path, personal: &'a Personal) -> &'a Path {
    let root = personal.adopter_of(folder);
    root.or_else(|| ctx_repo::root_of(folder)).unwrap_or(folder)
}

/// Groups sessions by the root of their worktree, and keeps their order.
pub(crate) fn by_root(
    candidates: Vec<Candidate>,
    personal: &Personal,
) -> BTreeMap<OsString, Vec<Candidate>> {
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
        let root = root_of(Path::new(folder), personal).as_os_str().to_owned();
        roots.insert(folder.to_owned(), root.clone());
        groups.entry(root).or_default().push(candidate);
    }
    groups.into_iter().collect()
}
