//! Says what was done in a period or in a range of commits, branch by branch.

mod commits;
mod print;
mod work;

use std::path::Path;

use ctx_history::Log;
use ctx_sessions::choice::{Candidate, Choice, Chosen, Closings, Merges, Reach, Standing, Survey};
use ctx_sessions::{Context, Project};
use jiff::Timestamp;
use serde::Serialize;

use self::commits::Commit;
use self::work::{Part, Period, Work};
use crate::git::{self, Git};
use crate::session::Session;

/// No report lists more commits than this of one branch.
const MAX_COMMITS: usize = 1000;

/// What `ctx report` prints.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// In the order in which it began.
    work: Vec<Work>,
    /// What could not be read.
    pub warnings: Vec<String>,
    #[serde(skip)]
    is_of_machine: bool,
}

impl Report {
    /// The commits of `range`, and the sessions behind them.
    pub fn of_range(context: Context, range: &str) -> Result<Self, ctx_history::Error> {
        let mut log = Log::gather(context, Some(range), None, MAX_COMMITS)?;
        let survey = Survey::of_project(context, Reach::All, &|_, _| {});
        let mut report = Self {
            warnings: [std::mem::take(&mut log.warnings), survey.warnings].concat(),
            ..Self::default()
        };
        if log.has_more() {
            let warning = format!("only the newest {MAX_COMMITS} commits are reported");
            report.warnings.push(warning);
        }
        let commits: Vec<_> = log.commits().iter().map(Commit::from).collect();
        let mut candidates = survey.candidates;
        candidates.retain(|it| commits.iter().any(|commit| commit.is_of(&it.source)));

        let mut work = Work::new(context.project, commits::branch_of(context.project, range));
        for part in report.read(context, candidates) {
            let period = Period::behind(&commits, &part);
            work.add(part, period);
        }
        work.commits = commits;
        if !work.commits.is_empty() {
            report.work.push(work);
        }
        Ok(report.finish())
    }

    /// All that was done in this project since the start of `context`.
    pub fn of_project(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let survey = Survey::of_project(context, Reach::All, progress);
        let mut report = Self {
            warnings: survey.warnings,
            ..Self::default()
        };
        report.add_project(context, survey.candidates);
        report.finish()
    }

    /// Like [`Report::of_project`], for every project that has a session.
    pub fn of_machine(context: Context, progress: &(dyn Fn(u64, u64) + Sync)) -> Self {
        let survey = Survey::of_machine(context, progress);
        let mut report = Self {
            warnings: survey.warnings,
            is_of_machine: true,
            ..Self::default()
        };
        let by_root = crate::overview::by_root(survey.candidates, context.project.personal());
        for (root, candidates) in by_root {
            let own = Project::discover(Path::new(&root), context.homes.home(), None)
                .map(|project| project.sharing_folders_of(context.project));
            let first = report.work.len();
            match &own {
                Ok(project) => report.add_project(Context { project, ..context }, candidates),
                Err(_) => {
                    report.add_sessions(context, candidates);
                    for work in &mut report.work[first..] {
                        work.project = root.to_string_lossy().into_owned();
                    }
                }
            }
        }
        report.finish()
    }

    fn add_project(&mut self, context: Context, candidates: Vec<Candidate>) {
        let first = self.work.len();
        self.add_sessions(context, candidates);
        let mut work = self.work.split_off(first);
        commits::add_logged(context, &mut work);
        self.work.append(&mut work);
    }

    /// Adds a piece of work for each branch that `candidates` were on.
    fn add_sessions(&mut self, context: Context, mut candidates: Vec<Candidate>) {
        let since = context.since.unwrap_or(Timestamp::MIN);
        candidates.retain(|it| it.outline.has_work && it.may_be_offered() && it.ended() >= since);
        let mut all: Vec<Work> = Vec::new();
        for part in self.read(context, candidates) {
            let branch = part.session.branch.clone();
            let place = all.iter().position(|work| work.branch == branch);
            let place = place.unwrap_or_else(|| {
                all.push(Work::new(context.project, branch));
                all.len() - 1
            });
            all[place].commits.extend(commits::made_in(&part, since));
            all[place].add(part, Period::since(since));
        }
        self.work.append(&mut all);
    }

    /// The checked facts of each of `candidates`, the oldest first.
    fn read(&mut self, context: Context, mut candidates: Vec<Candidate>) -> Vec<Part> {
        let project = context.project;
        Closings::mark(context, &mut candidates);
        let dirty = git::dirty_files(project, None);
        let mut parts = Vec::new();
        let mut merges = Merges::default();
        for mut candidate in candidates.into_iter().rev() {
            if candidate.may_be_open() && merges.hold(project, &candidate.outline) {
                candidate.standing = Standing::Merged;
            }
            let source = &candidate.source;
            let chosen = match project.catalog().digest(source, None) {
                Ok(folded) => Chosen::of_fold(folded, source),
                Err(error) => {
                    self.warnings.push(error.to_string());
                    continue;
                }
            };
            let git = Git::of_project(project, dirty.as_ref(), chosen.digest.started);
            let folder = chosen.about.folder.as_deref();
            let choice = Choice {
                place: project
                    .roots()
                    .place_of_session(folder, &chosen.digest.folder),
                ..Choice::default()
            };
            parts.push(Part {
                session: Session::new(context, &choice, &chosen, git.as_ref()),
                digest: chosen.digest,
                standing: candidate.standing,
            });
        }
        parts
    }

    fn finish(mut self) -> Self {
        // Worktrees of one repository share commits, and a fork repeats those of its origin.
        let mut listed: Vec<Commit> = Vec::new();
        for work in &mut self.work {
            work.commits.reverse();
            work.commits.sort_by_key(|commit| commit.at);
            work.commits.retain(|commit| {
                let is_new = !listed.iter().any(|other| other.is_same(commit));
                listed.push(commit.clone());
                is_new
            });
            work.finish();
        }
        self.work.retain(|work| !work.is_empty());
        self.warnings.dedup();
        self
    }
}
