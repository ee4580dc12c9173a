//! Turns the model's steps into the stored ones.

use ctx_step as model;
use ctx_step::{Lazy, What};

use super::stored::{self, Step};
use crate::reader::Summary;

/// The most of one tool's arguments or output that is kept.
const MAX_TEXT: usize = 2 << 20;

/// A tool's arguments or output, as a copy holds them.
pub(super) fn whole(text: Lazy) -> String {
    ctx_text::Clean::new(&text.read()).ends(MAX_TEXT).into()
}

pub(super) fn step(what: What) -> Step {
    let own = str::to_owned;
    match what {
        What::Request { text, sender } => Step::Request {
            text: own(text),
            sender: sender.cloned().map(person),
        },
        What::Reply { text, closes } => Step::Reply {
            text: own(text),
            closes,
        },
        What::Post { text, from } => Step::Post {
            text: own(text),
            from: own(from.name()),
        },
        What::Call(call) => Step::Call {
            id: own(call.id),
            tool: own(call.tool),
            action: action_of(call.action.clone()),
            folder: call.folder.map(own),
            input: whole(call.input),
            added: whole(if matches!(call.action, model::Action::Edit(_)) {
                call.added
            } else {
                Lazy::EMPTY
            }),
        },
        What::Background {
            call,
            job,
            kind,
            until,
        } => Step::Background {
            call: own(call),
            job: own(job),
            kind: job_kind(kind),
            until,
        },
        What::Result {
            call,
            status,
            output,
        } => Step::Result {
            call: own(call),
            status: Some(status_of(status)),
            output: whole(output),
        },
        What::Ended { call, output } => Step::Result {
            call: own(call),
            status: None,
            output: whole(output),
        },
        What::Todos(list) => Step::Todos(todos(list.to_vec())),
        What::Plan { text, path } => Step::Plan {
            text: own(text),
            path: path.map(own),
        },
        What::Answer { question, answer } => Step::Answer {
            question: own(question),
            answer: own(answer),
        },
        What::Goal(goal) => Step::Goal(goal.map(own)),
        What::Moved(folder) => Step::Moved(own(folder)),
        What::Branch(branch) => Step::Branch(own(branch)),
        What::Title { text, is_users } => Step::Title {
            text: own(text),
            is_users,
        },
        What::Compaction => Step::Compaction,
        What::Summary(text) => Step::Summary(own(text)),
        What::Reset => Step::Reset,
        What::TurnEnd(ending) => Step::TurnEnd(ending_of(ending)),
        What::Rewind { to } => Step::Rewind { to },
        What::Rejoin { line } => Step::Rejoin { line },
        What::Continues { session, afresh } => Step::Continues {
            session: own(session),
            afresh,
        },
        What::Skill { name, text } => Step::Skill {
            name: own(name),
            text: own(text),
        },
        What::Overwrites { call, former } => Step::Overwrites {
            call: own(call),
            former: whole(former),
        },
    }
}

pub(super) fn end(summary: Summary) -> Step {
    Step::End {
        about: about(summary.about),
        is_scripted: summary.is_scripted,
        may_be_scripted: summary.may_be_scripted,
        coverage: coverage(summary.coverage),
    }
}

pub(super) fn about(about: model::About) -> stored::About {
    stored::About {
        id: about.id,
        folder: about.folder,
        branch: about.branch,
        parent: about.parent,
        chat: about.chat.map(chat),
    }
}

fn chat(chat: model::Chat) -> stored::Chat {
    stored::Chat {
        kind: chat_kind(chat.kind),
        address: chat.address.map(address),
        name: chat.name,
        key: chat.key,
    }
}

fn chat_kind(kind: model::ChatKind) -> stored::ChatKind {
    match kind {
        model::ChatKind::Group => stored::ChatKind::Group,
        model::ChatKind::Private => stored::ChatKind::Private,
        model::ChatKind::AllDirect => stored::ChatKind::AllDirect,
        model::ChatKind::Cron => stored::ChatKind::Cron,
        model::ChatKind::Subagent => stored::ChatKind::Subagent,
    }
}

fn address(address: model::Address) -> stored::Address {
    stored::Address {
        platform: address.platform,
        id: address.id,
        thread: address.thread,
    }
}

fn coverage(coverage: model::Coverage) -> stored::Coverage {
    stored::Coverage {
        records: coverage.records,
        damaged: coverage.damaged,
        cut: coverage.cut.map(|gap| gap.to_string()),
    }
}

fn person(person: model::Sender) -> stored::Sender {
    stored::Sender {
        id: person.id,
        name: person.name,
    }
}

fn action_of(action: model::Action) -> stored::Action {
    match action {
        model::Action::Shell(line) => stored::Action::Shell(line),
        model::Action::Edit(paths) => stored::Action::Edit(paths),
        model::Action::Read(path) => stored::Action::Read(path),
        model::Action::Plan(list) => stored::Action::Plan(todos(list)),
        model::Action::Task { id, text, status } => stored::Action::Task {
            id,
            text,
            status: status.map(todo_status),
        },
        model::Action::Delegate(task) => stored::Action::Delegate(task),
        model::Action::Send { platform, to, text } => stored::Action::Send { platform, to, text },
        model::Action::Other(subject) => stored::Action::Other(subject),
    }
}

fn job_kind(kind: model::JobKind) -> stored::JobKind {
    match kind {
        model::JobKind::Command => stored::JobKind::Command,
        model::JobKind::Agent => stored::JobKind::Agent,
        model::JobKind::Teammate => stored::JobKind::Teammate,
        model::JobKind::Workflow => stored::JobKind::Workflow,
        model::JobKind::Monitor => stored::JobKind::Monitor,
        model::JobKind::Timer => stored::JobKind::Timer,
    }
}

fn status_of(status: model::Status) -> stored::Status {
    match status {
        model::Status::Ok => stored::Status::Ok,
        model::Status::Failed => stored::Status::Failed,
        model::Status::Rejected => stored::Status::Rejected,
        model::Status::Interrupted => stored::Status::Interrupted,
        model::Status::Unknown => stored::Status::Unknown,
    }
}

fn todos(list: Vec<model::Todo>) -> Vec<stored::Todo> {
    list.into_iter().map(todo).collect()
}

fn todo(todo: model::Todo) -> stored::Todo {
    stored::Todo {
        text: todo.text,
        status: todo_status(todo.status),
    }
}

fn todo_status(status: model::TodoStatus) -> stored::TodoStatus {
    match status {
        model::TodoStatus::Pending => stored::TodoStatus::Pending,
        model::TodoStatus::InProgress => stored::TodoStatus::InProgress,
        model::TodoStatus::Closed => stored::TodoStatus::Closed,
    }
}

fn ending_of(ending: model::Ending) -> stored::Ending {
    match ending {
        model::Ending::Finished => stored::Ending::Finished,
        model::Ending::Interrupted => stored::Ending::Interrupted,
        model::Ending::Failed(cause) => stored::Ending::Failed(cause),
    }
}
