//! The JSON of `ctx remember` and `ctx status`, as `docs/json.md` promises it.
//!
//! These structs are frozen: a field may be added, but none is renamed or removed. The model behind
//! them is free to change.

mod session;

pub(crate) use self::session::outcome;

use ctx_sessions::choice::Stray;
use ctx_sessions::sources::SourceNote;
use ctx_store::Problem;
use ctx_store::entries::Entry;
use ctx_store::handover::Handover;
use ctx_store::kb::Summary;
use ctx_store::rules::Rule;
use ctx_store::tasks::Task;
use ctx_workflow::Recovery;
use jiff::Timestamp;
use serde::{Serialize, Serializer};

use self::session::Session;

impl Serialize for crate::Readback {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Readback::from(self).serialize(serializer)
    }
}

impl Serialize for crate::Overview {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Overview::from(self).serialize(serializer)
    }
}

fn each<'a, T, U: From<&'a T>>(items: &'a [T]) -> Vec<U> {
    items.iter().map(U::from).collect()
}

#[derive(Serialize)]
struct Readback<'a> {
    session: Option<Session<'a>>,
    other_sessions: Vec<OpenSession<'a>>,
    possible_sessions: &'a [Stray],
    repository: Option<Repository<'a>>,
    #[serde(flatten)]
    records: Records<'a>,
    changes: &'a [Recovery],
    sources: &'a [SourceNote],
    warnings: &'a [String],
    next_step: &'a str,
}

impl<'a> From<&'a crate::readback::Readback> for Readback<'a> {
    fn from(it: &'a crate::readback::Readback) -> Self {
        let mut session = it.session.as_ref().map(Session::from);
        if let Some(session) = &mut session {
            session.rivals = each(&it.other_sessions);
        }
        Self {
            session,
            other_sessions: each(&it.other_sessions),
            possible_sessions: &it.possible_sessions,
            repository: it.repository.as_ref().map(Into::into),
            records: (&it.records).into(),
            changes: &it.changes,
            sources: &it.sources,
            warnings: &it.warnings,
            next_step: &it.next_step,
        }
    }
}

#[derive(Serialize)]
struct Records<'a> {
    handover: Option<&'a Handover>,
    closeouts: Closeouts<'a>,
    kb: &'a Summary,
    knowledge_health: &'a [Problem],
    tasks: &'a [Task],
    constitution: &'a [Rule],
    conventions: &'a [Rule],
    entries: &'a [Entry],
    notes: Vec<Note<'a>>,
    problems: &'a [Problem],
}

impl<'a> From<&'a crate::records::Records> for Records<'a> {
    fn from(it: &'a crate::records::Records) -> Self {
        Self {
            handover: it.handover.as_ref(),
            closeouts: (&it.closeouts).into(),
            kb: &it.kb,
            knowledge_health: &it.knowledge_health,
            tasks: &it.tasks,
            constitution: &it.constitution,
            conventions: &it.conventions,
            entries: &it.entries,
            notes: each(&it.notes),
            problems: &it.problems,
        }
    }
}

#[derive(Serialize)]
struct Note<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> From<&'a crate::records::NoteLine> for Note<'a> {
    fn from(it: &'a crate::records::NoteLine) -> Self {
        Self {
            file: &it.file,
            text: &it.text,
        }
    }
}

#[derive(Serialize)]
struct Closeouts<'a> {
    unfolded: Vec<Pass<'a>>,
    stranded: &'a [String],
    interrupted: &'a [String],
    malformed: &'a [Problem],
}

impl<'a> From<&'a crate::records::Closeouts> for Closeouts<'a> {
    fn from(it: &'a crate::records::Closeouts) -> Self {
        Self {
            unfolded: each(&it.unfolded),
            stranded: &it.stranded,
            interrupted: &it.interrupted,
            malformed: &it.malformed,
        }
    }
}

#[derive(Serialize)]
struct Pass<'a> {
    name: &'a str,
    generated_at: Timestamp,
    mode: &'a str,
    pass_mode: Option<&'a str>,
    result: Option<&'a str>,
    changed: Option<&'a str>,
    coverage: Option<&'a str>,
    next: Option<&'a str>,
}

impl<'a> From<&'a crate::records::Pass> for Pass<'a> {
    fn from(it: &'a crate::records::Pass) -> Self {
        Self {
            name: &it.name,
            generated_at: it.generated_at,
            mode: &it.mode,
            pass_mode: it.pass_mode.as_deref(),
            result: it.result.as_deref(),
            changed: it.changed.as_deref(),
            coverage: it.coverage.as_deref(),
            next: it.next.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Repository<'a> {
    name: &'a str,
    remote: Option<&'a str>,
    branch: Option<&'a str>,
    commit: Option<&'a str>,
    operation: Option<&'static str>,
    unpushed: Option<usize>,
    stashes: usize,
    commits_since_handover: Option<&'a [ctx_repo::Commit]>,
    uncommitted: Option<Vec<Uncommitted<'a>>>,
}

impl<'a> From<&'a crate::repository::Repository> for Repository<'a> {
    fn from(it: &'a crate::repository::Repository) -> Self {
        Self {
            name: &it.name,
            remote: it.remote.as_deref(),
            branch: it.branch.as_deref(),
            commit: it.commit.as_deref(),
            operation: it.operation,
            unpushed: it.unpushed,
            stashes: it.stashes.len(),
            commits_since_handover: it.commits_since_handover.as_deref(),
            uncommitted: it.uncommitted.as_deref().map(each),
        }
    }
}

#[derive(Serialize)]
struct Uncommitted<'a> {
    path: &'a str,
    this_session: bool,
}

impl<'a> From<&'a crate::repository::Uncommitted> for Uncommitted<'a> {
    fn from(it: &'a crate::repository::Uncommitted) -> Self {
        Self {
            path: &it.path,
            this_session: it.this_session,
        }
    }
}

#[derive(Serialize)]
struct Overview<'a> {
    sessions: Vec<OpenSession<'a>>,
    changes: Vec<Waiting<'a>>,
    closeouts: Vec<Waiting<'a>>,
    possible_sessions: &'a [Stray],
    warnings: &'a [String],
}

impl<'a> From<&'a crate::overview::Overview> for Overview<'a> {
    fn from(it: &'a crate::overview::Overview) -> Self {
        Self {
            sessions: each(&it.sessions),
            changes: each(&it.changes),
            closeouts: each(&it.closeouts),
            possible_sessions: &it.possible_sessions,
            warnings: &it.warnings,
        }
    }
}

#[derive(Serialize)]
struct Waiting<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<&'a str>,
    project: &'a str,
    command: String,
}

impl<'a> From<&'a crate::overview::Waiting> for Waiting<'a> {
    fn from(it: &'a crate::overview::Waiting) -> Self {
        Self {
            name: &it.name,
            phase: it.phase.as_deref(),
            project: &it.project,
            command: it.command.armoured(),
        }
    }
}

#[derive(Serialize)]
struct OpenSession<'a> {
    agent: &'a str,
    id: &'a str,
    title: Option<&'a str>,
    needs: Vec<&'static str>,
    branch: Option<&'a str>,
    worktree: Option<&'a str>,
    folder: Option<&'a str>,
    state: &'static str,
    ended: Timestamp,
    last_request: Option<&'a str>,
    pending: Vec<String>,
    command: String,
}

impl<'a> From<&'a crate::open::OpenSession> for OpenSession<'a> {
    fn from(it: &'a crate::open::OpenSession) -> Self {
        Self {
            agent: it.row.agent,
            id: &it.id,
            title: it.row.title.as_deref(),
            needs: it.needs(),
            branch: it.row.branch.as_deref(),
            worktree: it.worktree.as_deref(),
            folder: it.folder.as_deref(),
            state: it.state.name(),
            ended: it.row.ended,
            last_request: it.last_request.as_deref(),
            pending: it
                .left
                .claims
                .iter()
                .map(|claim| claim.uncited().plain())
                .collect(),
            command: it.command.armoured(),
        }
    }
}
