//! Gives a change's recovery the facts that it needs from git and the transcripts.

use ctx_digest::Tracker;
use ctx_step::What;
use ctx_store::Problem;
use ctx_transcript::{Scope, Source};
use ctx_workflow::{Change, Edits, Git, Recovery};

use crate::git::PendingStatus;
use crate::session::from_root;
use ctx_sessions::{Context, Project};

/// The ends of this many of the newest sessions are searched for who edited a file.
const SESSIONS: usize = 8;
const WINDOW: u64 = 8 << 20;

/// The edits of each request at the end of a session, newest first. A bare "continue" belongs to
/// the request before it.
fn edits(source: &Source, project: &Project) -> Vec<Edits> {
    let folder = source.about.folder.as_deref().unwrap_or(&project.root);
    let no_edits = || Edits {
        session: ctx_step::short_id(&source.about.id).to_owned(),
        text: String::new(),
        files: Vec::new(),
    };
    let mut tracker = Tracker::new(&folder.to_string_lossy());
    let mut all = Vec::new();
    let mut current = no_edits();
    let read = source.last_steps(WINDOW, &mut |step| {
        let edited = tracker.follow(&step).into_iter().flat_map(|it| it.edited);
        current
            .files
            .extend(edited.map(|path| from_root(&path, folder, &project.root)));
        match step.what {
            What::Request { text, .. } => {
                if ctx_intent::is_substantive(text) {
                    all.push(std::mem::replace(&mut current, no_edits()));
                }
                add_text(&mut current, text);
            }
            What::Call(call) => add_text(&mut current, &call.describe()),
            _ => {}
        }
    });
    if read.is_err() {
        return Vec::new();
    }
    all.push(current);
    all.retain(|edits| !edits.files.is_empty());
    all.reverse();
    all
}

fn add_text(edits: &mut Edits, text: &str) {
    edits
        .text
        .push_str(&ctx_text::Clean::new(text).start(2_000));
    edits.text.push('\n');
}

/// `active` are the project's active changes, which may include this one.
fn recovery(
    project: &Project,
    change: &Change,
    active: &[Change],
    dirty: &[String],
    edits: &[Edits],
) -> Recovery {
    let head = project.head();
    let git = Git {
        root: &project.root,
        branch: project.repo().map(|_| head.branch.as_deref()),
        dirty,
        edits,
        contains: &|id| {
            project
                .repo()?
                .holds_work_of(id, change.checkpoint_subject().as_deref())
        },
    };
    let others = active
        .iter()
        .filter(|other| other.entry.folder != change.entry.folder);
    Recovery::new(change, &others.collect::<Vec<_>>(), &git)
}

/// The active changes that can be read.
pub(crate) fn read_active(project: &Project, problems: &mut Vec<Problem>) -> Vec<Change> {
    let mut changes = Vec::new();
    for (_, change) in project.changes().active() {
        match change {
            Ok(change) => changes.push(change),
            Err(problem) => problems.push(problem.relative_to(&project.root)),
        }
    }
    changes
}

/// The recovery of each of `changes`, for a readback of the session `source`.
pub(crate) fn recover_all(
    project: &Project,
    changes: &[Change],
    source: Option<&Source>,
    git: Option<&crate::git::Git>,
) -> Vec<Recovery> {
    let dirty = git.iter().flat_map(|git| &git.dirty);
    let dirty: Vec<_> = dirty.map(|file| file.path.clone()).collect();
    let edits = match source {
        Some(source) if !changes.is_empty() && !dirty.is_empty() && !source.may_be_private() => {
            edits(source, project)
        }
        _ => Vec::new(),
    };
    changes
        .iter()
        .map(|change| recovery(project, change, changes, &dirty, &edits))
        .collect()
}

/// The whole recovery of `change`.
pub fn recover_change(context: Context, change: &Change) -> Recovery {
    let project = context.project;
    let status = PendingStatus::of_project(project).map(|status| status.wait(None));
    let dirty = status.iter().flatten().flatten();
    let dirty: Vec<_> = dirty.map(|file| file.path.clone()).collect();

    let mut all_edits = Vec::new();
    if !dirty.is_empty() {
        let scope = Scope {
            roots: vec![project.root.clone()],
            subagents: true,
            session: None,
        };
        let found = context.find(&scope);
        let open = found
            .confirmed(&scope)
            .filter(|source| !source.may_be_private());
        all_edits.extend(
            open.take(SESSIONS)
                .flat_map(|source| edits(&source, project)),
        );
    }
    let active = read_active(project, &mut Vec::new());
    let mut recovery = recovery(project, change, &active, &dirty, &all_edits);
    recovery.warnings.extend(status.and_then(Result::err));
    recovery
}
