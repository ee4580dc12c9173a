//! Gives a change's recovery the facts that it needs from git and the transcripts.

use ctx_event::{Conversation, Event};
use ctx_store::Problem;
use ctx_workflow::{Change, Edits, Git, Recovery};

use crate::{Context, Project};

/// The ends of this many of the newest sessions are searched for who edited a file.
const SESSIONS: usize = 8;
const WINDOW: u64 = 8 << 20;

/// The edits of each request of a session, newest first. A bare "continue" belongs to the request before it.
fn edits(conversation: &Conversation, project: &Project) -> Vec<Edits> {
    let folder = conversation
        .about
        .folder
        .as_deref()
        .unwrap_or(&project.root);
    let requests = conversation
        .events
        .chunk_by(|_, next| !next.request().is_some_and(ctx_intent::is_substantive));
    let of_request = |events: &[Event]| {
        let calls = || events.iter().filter_map(Event::call);
        let words = events
            .iter()
            .filter_map(Event::request)
            .map(str::to_owned)
            .chain(calls().map(|call| call.describe()));
        Edits {
            session: conversation.short_id().to_owned(),
            text: words
                .map(|text| ctx_text::shorten(&text, 2_000).into_owned())
                .collect::<Vec<_>>()
                .join("\n"),
            files: calls()
                .flat_map(|call| call.edited())
                .map(|path| crate::session::from_root(path, folder, &project.root))
                .collect(),
        }
    };
    let mut edits: Vec<_> = requests
        .map(of_request)
        .filter(|edits| !edits.files.is_empty())
        .collect();
    edits.reverse();
    edits
}

/// `others` are the project's active changes, which may include this one.
fn recovery(
    project: &Project,
    change: &Change,
    others: &[Change],
    dirty: &[String],
    edits: &[Edits],
) -> Recovery {
    let head = project.head();
    let git = Git {
        root: &project.root,
        branch: project.repo().map(|_| head.branch.as_deref()),
        dirty,
        edits,
        contains: &|id| project.repo()?.contains(id),
    };
    Recovery::new(
        change,
        &others
            .iter()
            .filter(|other| other.entry.folder != change.entry.folder)
            .collect::<Vec<_>>(),
        &git,
    )
}

/// The active changes, for a readback that has read `conversation` and `git` already.
pub(crate) fn active(
    project: &Project,
    conversation: Option<&Conversation>,
    git: Option<&crate::repository::Git>,
    problems: &mut Vec<Problem>,
) -> Vec<Recovery> {
    let read = project.changes().active().into_iter();
    let changes: Vec<_> = read
        .filter_map(|(_, change)| {
            change
                .map_err(|problem| problems.push(problem.relative_to(&project.root)))
                .ok()
        })
        .collect();
    if changes.is_empty() {
        return Vec::new();
    }
    let dirty: Vec<_> = git
        .iter()
        .flat_map(|git| &git.dirty)
        .map(|file| file.path.clone())
        .collect();
    let edits = conversation
        .map(|conversation| edits(conversation, project))
        .unwrap_or_default();
    changes
        .iter()
        .map(|change| recovery(project, change, &changes, &dirty, &edits))
        .collect()
}

/// The whole recovery of `change`.
pub fn recover_change(context: Context, change: &Change) -> Recovery {
    let project = context.project;
    let status = project
        .repo()
        .map(|repo| repo.dirty_files(&project.record_folders()));
    let dirty: Vec<_> = status
        .iter()
        .flatten()
        .flatten()
        .map(|file| file.path.clone())
        .collect();
    let mut found = Vec::new();
    if !dirty.is_empty() {
        let scope = ctx_transcript::Scope {
            roots: vec![project.root.clone()],
            subagents: true,
        };
        for source in ctx_transcript::find(context.homes, &scope)
            .confirmed(&scope)
            .filter(|source| !source.may_be_private())
            .take(SESSIONS)
        {
            found.extend(
                source
                    .read_last(WINDOW)
                    .iter()
                    .flat_map(|conversation| edits(conversation, project)),
            );
        }
    }
    let others: Vec<_> = project
        .changes()
        .active()
        .into_iter()
        .filter_map(|(_, change)| change.ok())
        .collect();
    let mut recovery = recovery(project, change, &others, &dirty, &found);
    recovery
        .warnings
        .extend(status.and_then(Result::err).map(|error| error.to_string()));
    recovery
}
