//! Gives a change's recovery the facts that it needs from git and the transcripts.

use ctx_step::{Conversation, Event};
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
    let Ok(conversation) = source.read_last(WINDOW) else {
        return Vec::new();
    };
    let opens_work = |event: &Event| event.request().is_some_and(ctx_intent::is_substantive);
    let requests = conversation.events.chunk_by(|_, next| !opens_work(next));
    let mut edits: Vec<_> = requests
        .filter_map(|events| edits_of(events, &conversation, project))
        .collect();
    edits.reverse();
    edits
}

fn edits_of(events: &[Event], conversation: &Conversation, project: &Project) -> Option<Edits> {
    let folder = conversation
        .about
        .folder
        .as_deref()
        .unwrap_or(&project.root);
    let calls = || events.iter().filter_map(Event::call);
    let paths = calls().flat_map(|call| call.edited());
    let files: Vec<_> = paths
        .map(|path| from_root(path, folder, &project.root))
        .collect();
    if files.is_empty() {
        return None;
    }
    let requests = events.iter().filter_map(Event::request).map(str::to_owned);
    let texts = requests.chain(calls().map(|call| call.describe()));
    let texts: Vec<String> = texts
        .map(|text| ctx_text::Clean::new(&text).start(2_000).into())
        .collect();
    Some(Edits {
        session: conversation.short_id().to_owned(),
        text: texts.join("\n"),
        files,
    })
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
    let status = project
        .repo()
        .map(|repo| PendingStatus::start(repo, project.record_folders()).wait(None));
    let dirty = status.iter().flatten().flatten();
    let dirty: Vec<_> = dirty.map(|file| file.path.clone()).collect();

    let mut all_edits = Vec::new();
    if !dirty.is_empty() {
        let scope = Scope {
            roots: vec![project.root.clone()],
            subagents: true,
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
    recovery
        .warnings
        .extend(status.and_then(Result::err).map(|error| error.to_string()));
    recovery
}
