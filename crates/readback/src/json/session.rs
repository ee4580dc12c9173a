//! The `session` of `ctx remember --json`.

use ctx_digest::{Outcome, Speaker};
use ctx_step::{JobKind, TodoStatus};
use ctx_text::Clean;
use jiff::Timestamp;
use serde::Serialize;

use super::each;
use crate::session::{self, Conversation, FileState, Verdict};

#[derive(Serialize)]
pub(super) struct Session<'a> {
    agent: &'a str,
    id: &'a str,
    title: Option<&'a str>,
    path: &'a str,
    folder: Option<&'a str>,
    worktree: Option<&'a str>,
    channel: Option<&'a str>,
    platform: Option<&'a str>,
    private: bool,
    branch: Option<&'a str>,
    started: Option<Timestamp>,
    ended: Option<Timestamp>,
    messages: usize,
    compactions: usize,
    #[serde(flatten)]
    turn: Turn<'a>,
    failing: Vec<Failure<'a>>,
    todos: Vec<Todo<'a>>,
    promises: Vec<Promise<'a>>,
    background: Vec<Job<'a>>,
    goal: Option<Quote<'a>>,
    plan: Option<Plan<'a>>,
    answers: Vec<Answer<'a>>,
    earlier: Vec<Excerpt<'a>>,
    conversation: Vec<Message<'a>>,
    checks: Vec<Check<'a>>,
    commands: Vec<Command<'a>>,
    commits: Vec<Commit<'a>>,
    elsewhere: Vec<Done<'a>>,
    files_edited: Vec<Edit<'a>>,
    files_read: Vec<Opened<'a>>,
    findings: Vec<Finding<'a>>,
    summary: Option<Quote<'a>>,
    posts: Vec<Post<'a>>,
    timeline: Vec<Quote<'a>>,
    references: References<'a>,
    pub(super) rivals: Vec<Rival<'a>>,
    continues: Option<&'a str>,
}

impl<'a> From<&'a session::Session> for Session<'a> {
    fn from(it: &'a session::Session) -> Self {
        Self {
            agent: it.agent,
            id: &it.id,
            title: it.title.as_deref(),
            path: &it.path,
            folder: it.folder.as_deref(),
            worktree: it.worktree.as_deref(),
            channel: it.channel.as_deref(),
            platform: it.platform.as_deref(),
            private: it.private,
            branch: it.branch.as_deref(),
            started: it.started,
            ended: it.ended,
            messages: it.messages,
            compactions: it.compactions,
            turn: (&it.turn).into(),
            failing: each(&it.failing),
            todos: each(&it.todos),
            promises: each(&it.promises),
            background: each(&it.background),
            goal: it.goal.as_ref().map(Into::into),
            plan: it.plan.as_ref().map(Into::into),
            answers: each(&it.answers),
            earlier: each(&it.earlier),
            conversation: conversation(&it.conversation),
            checks: each(&it.checks),
            commands: each(&it.commands),
            commits: each(&it.commits),
            elsewhere: each(&it.elsewhere),
            files_edited: each(&it.files_edited),
            files_read: each(&it.files_read),
            findings: each(&it.findings),
            summary: it.summary.as_ref().map(Into::into),
            posts: each(&it.posts),
            timeline: each(&it.timeline),
            references: (&it.references).into(),
            rivals: Vec::new(),
            continues: it.continues.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Turn<'a> {
    last_request: Option<Request<'a>>,
    state: &'static str,
    stopped_in: Option<&'a str>,
    stopped_in_line: Option<usize>,
    stopped_by: Option<&'a str>,
    last_reply: Option<Quote<'a>>,
    answered: Option<Quote<'a>>,
    options: Vec<Quote<'a>>,
    request_behind: Option<Quote<'a>>,
    open_question: Option<Quote<'a>>,
}

impl<'a> From<&'a session::Turn> for Turn<'a> {
    fn from(it: &'a session::Turn) -> Self {
        Self {
            last_request: it.last_request.as_ref().map(Into::into),
            state: it.state_name,
            stopped_in: it.stopped_in.as_deref(),
            stopped_in_line: it.stopped_in_line,
            stopped_by: it.stopped_by.as_deref(),
            last_reply: it.last_reply.as_ref().map(Into::into),
            answered: it.answered.as_ref().map(Into::into),
            options: each(&it.options),
            request_behind: it.request_behind.as_ref().map(Into::into),
            open_question: it.open_question.as_ref().map(Into::into),
        }
    }
}

#[derive(Serialize)]
struct Done<'a> {
    kind: &'static str,
    text: &'a str,
    url: Option<&'a str>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Done> for Done<'a> {
    fn from(it: &'a session::Done) -> Self {
        Self {
            kind: it.kind.name(),
            text: &it.quote.text,
            url: it.url.as_deref(),
            line: it.quote.line,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Rival<'a> {
    agent: &'a str,
    id: &'a str,
    ended: Option<Timestamp>,
}

impl<'a> From<&'a crate::open::OpenSession> for Rival<'a> {
    fn from(it: &'a crate::open::OpenSession) -> Self {
        Self {
            agent: it.row.agent,
            id: &it.id,
            ended: Some(it.row.ended),
        }
    }
}

#[derive(Serialize)]
struct References<'a> {
    pull_requests: &'a [u32],
    issues: &'a [u32],
    urls: Vec<&'a str>,
    files: Vec<&'a str>,
}

impl<'a> From<&'a session::References> for References<'a> {
    fn from(it: &'a session::References) -> Self {
        Self {
            pull_requests: &it.pull_requests,
            issues: &it.issues,
            urls: it.urls.iter().map(Clean::as_str).collect(),
            files: it.files.iter().map(Clean::as_str).collect(),
        }
    }
}

#[derive(Serialize)]
struct Post<'a> {
    from: &'a str,
    #[serde(flatten)]
    quote: Quote<'a>,
}

impl<'a> From<&'a session::Post> for Post<'a> {
    fn from(it: &'a session::Post) -> Self {
        Self {
            from: &it.from,
            quote: (&it.quote).into(),
        }
    }
}

#[derive(Serialize)]
struct Finding<'a> {
    task: &'a str,
    #[serde(flatten)]
    quote: Quote<'a>,
}

impl<'a> From<&'a session::Finding> for Finding<'a> {
    fn from(it: &'a session::Finding) -> Self {
        Self {
            task: &it.task,
            quote: (&it.quote).into(),
        }
    }
}

#[derive(Serialize)]
struct Opened<'a> {
    path: &'a str,
    line: Option<usize>,
}

impl<'a> From<&'a session::Opened> for Opened<'a> {
    fn from(it: &'a session::Opened) -> Self {
        Self {
            path: &it.path,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Edit<'a> {
    path: &'a str,
    state: &'static str,
    at: Option<Timestamp>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Edit> for Edit<'a> {
    fn from(it: &'a session::Edit) -> Self {
        Self {
            path: &it.path,
            state: file_state(it.state),
            at: it.at,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Commit<'a> {
    id: Option<&'a str>,
    subject: &'a str,
    checked: bool,
    folder: Option<&'a str>,
    at: Option<Timestamp>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Made> for Commit<'a> {
    fn from(it: &'a session::Made) -> Self {
        Self {
            id: it.id.as_deref(),
            subject: &it.subject,
            checked: it.checked,
            folder: it.folder.as_deref(),
            at: it.at,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Command<'a> {
    command: &'a str,
    runs: usize,
    line: Option<usize>,
}

impl<'a> From<&'a session::InUse> for Command<'a> {
    fn from(it: &'a session::InUse) -> Self {
        Self {
            command: &it.command,
            runs: it.runs,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Check<'a> {
    command: &'a str,
    status: &'static str,
    edited_since: bool,
    files_edited_since: usize,
    at: Option<Timestamp>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Check> for Check<'a> {
    fn from(it: &'a session::Check) -> Self {
        Self {
            command: &it.command,
            status: outcome(it.status),
            edited_since: it.edited_since,
            files_edited_since: it.files_edited_since,
            at: it.at,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Excerpt<'a> {
    #[serde(flatten)]
    quote: Quote<'a>,
    kind: &'static str,
}

impl<'a> From<&'a session::Excerpt> for Excerpt<'a> {
    fn from(it: &'a session::Excerpt) -> Self {
        Self {
            quote: (&it.quote).into(),
            kind: it.kind(),
        }
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    question: &'a str,
    answer: &'a str,
    line: Option<usize>,
}

impl<'a> From<&'a session::Answer> for Answer<'a> {
    fn from(it: &'a session::Answer) -> Self {
        Self {
            question: &it.question,
            answer: &it.answer,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Plan<'a> {
    title: Option<&'a str>,
    path: Option<&'a str>,
    steps: Vec<&'a str>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Plan> for Plan<'a> {
    fn from(it: &'a session::Plan) -> Self {
        Self {
            title: it.title.as_deref(),
            path: it.path.as_deref(),
            steps: it.steps.iter().map(Clean::as_str).collect(),
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Job<'a> {
    id: &'a str,
    kind: &'static str,
    text: &'a str,
    line: Option<usize>,
}

impl<'a> From<&'a session::Job> for Job<'a> {
    fn from(it: &'a session::Job) -> Self {
        Self {
            id: &it.id,
            kind: job_kind(it),
            text: &it.text,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Promise<'a> {
    text: &'a str,
    status: &'static str,
    evidence: Option<&'a str>,
    at: Option<Timestamp>,
    line: Option<usize>,
}

impl<'a> From<&'a session::Promise> for Promise<'a> {
    fn from(it: &'a session::Promise) -> Self {
        Self {
            text: &it.text,
            status: verdict(it.status),
            evidence: it.evidence.as_deref(),
            at: it.at,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Todo<'a> {
    text: &'a str,
    status: &'static str,
    line: Option<usize>,
}

impl<'a> From<&'a session::Todo> for Todo<'a> {
    fn from(it: &'a session::Todo) -> Self {
        Self {
            text: &it.text,
            status: todo_status(it.status),
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Failure<'a> {
    command: &'a str,
    step: Option<&'a str>,
    error: Option<&'a str>,
    at: Option<Timestamp>,
    edited_since: bool,
    line: Option<usize>,
}

impl<'a> From<&'a session::Failure> for Failure<'a> {
    fn from(it: &'a session::Failure) -> Self {
        Self {
            command: &it.command,
            step: it.step.as_deref(),
            error: it.error.as_deref(),
            at: it.at,
            edited_since: it.edited_since,
            line: it.line,
        }
    }
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(flatten)]
    quote: Quote<'a>,
    finished: bool,
    from: Option<&'a str>,
}

impl<'a> From<&'a session::Request> for Request<'a> {
    fn from(it: &'a session::Request) -> Self {
        Self {
            quote: (&it.quote).into(),
            finished: it.finished,
            from: it.from.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Quote<'a> {
    text: &'a str,
    at: Option<Timestamp>,
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
}

impl<'a> From<&'a session::Quote> for Quote<'a> {
    fn from(it: &'a session::Quote) -> Self {
        Self {
            text: &it.text,
            at: it.at,
            line: it.line,
            message: it.message.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Message<'a> {
    role: &'static str,
    from: Option<&'a str>,
    text: &'a str,
    at: Option<Timestamp>,
    line: Option<usize>,
}

/// What people and agents said, without summaries, calls and results.
fn conversation(conversation: &Conversation) -> Vec<Message<'_>> {
    let mut said = Vec::new();
    for message in &conversation.messages {
        let agent = conversation.parts[message.part].agent;
        let (role, from) = match &message.speaker {
            Speaker::User(name) => ("user", name.as_deref()),
            Speaker::Agent | Speaker::AgentAtWork | Speaker::Plan => ("agent", Some(agent)),
            Speaker::Subagent(name) | Speaker::Sender(name) => ("other", Some(name.as_str())),
            Speaker::Summary | Speaker::Result(_) | Speaker::Call => continue,
        };
        said.push(Message {
            role,
            from,
            text: &message.text,
            at: message.at,
            line: message.line,
        });
    }
    said
}

fn todo_status(status: TodoStatus) -> &'static str {
    match status {
        TodoStatus::Pending => "pending",
        TodoStatus::InProgress => "in_progress",
        TodoStatus::Closed => "closed",
    }
}

fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Done => "done",
        Verdict::NotDone => "not_done",
        Verdict::Unknown => "unknown",
    }
}

fn job_kind(job: &session::Job) -> &'static str {
    match job.kind {
        JobKind::Command => "command",
        JobKind::Agent | JobKind::Teammate => "agent",
        JobKind::Workflow => "workflow",
        JobKind::Monitor => "monitor",
        JobKind::Timer => "timer",
    }
}

pub(crate) fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "passed",
        Outcome::Failed => "failed",
        Outcome::Unknown => "unknown",
    }
}

fn file_state(state: FileState) -> &'static str {
    match state {
        FileState::Uncommitted => "uncommitted",
        FileState::Committed => "committed",
        FileState::Missing => "missing",
        FileState::Unknown => "unknown",
    }
}
