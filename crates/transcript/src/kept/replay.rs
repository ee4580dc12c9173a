//! Turns the stored steps of a copy back into the model's.

use ctx_step as model;
use ctx_step::{Call, Cite, Lazy, What};

use super::stored::{self, Record, Step};
use crate::decode::Memory;

/// Yields the step on one `line` of a copy, other than its header.
pub(crate) fn line(line: &[u8], memory: &mut Memory, sink: &mut dyn FnMut(model::Step)) {
    let Ok(Record { line, at, step }) = serde_json::from_slice(line) else {
        memory.coverage.damaged += 1;
        return;
    };
    if let Step::End {
        about: last,
        is_scripted,
        may_be_scripted,
        coverage: read,
    } = step
    {
        let damaged = memory.coverage.damaged;
        // An earlier version has an id and a parent that its records do not know.
        memory.about = model::About {
            id: std::mem::take(&mut memory.about.id),
            parent: memory.about.parent.take(),
            ..about(last)
        };
        memory.is_scripted = is_scripted;
        memory.may_be_scripted = may_be_scripted;
        memory.coverage = coverage(read);
        memory.coverage.damaged += damaged;
        memory.is_copy_whole = true;
        return;
    }
    let cite = Cite {
        line,
        ..Cite::default()
    };
    // The copy may be older than the rule that hides an answer.
    tell(step, &mut |what| {
        memory.asked.pass(model::Step { cite, at, what }, sink);
    });
}

/// Notes a copy that was read to its end and had no last record.
pub(crate) fn finish(memory: &mut Memory) {
    if !memory.is_copy_whole {
        memory.coverage.cut = Some(model::Gap::CopyCutShort);
        memory.coverage.damaged = memory.coverage.damaged.max(1);
    }
}

fn tell(step: Step, tell: &mut dyn FnMut(What)) {
    match step {
        Step::Request { text, sender } => tell(What::Request {
            text: &text,
            sender: sender.map(person).as_ref(),
        }),
        Step::Reply { text, closes } => tell(What::Reply {
            text: &text,
            closes,
        }),
        Step::Post { text, from } => tell(What::Post {
            text: &text,
            from: &author(from),
        }),
        Step::Call {
            id,
            tool,
            action,
            folder,
            input,
            added,
        } => tell(What::Call(Call {
            id: &id,
            tool: &tool,
            action: &action_of(action),
            folder: folder.as_deref(),
            input: Lazy(&|_| input.clone()),
            added: Lazy(&|_| added.clone()),
            diff: Lazy::EMPTY,
        })),
        Step::Background {
            call,
            job,
            kind,
            until,
        } => tell(What::Background {
            call: &call,
            job: &job,
            kind: job_kind(kind),
            until,
        }),
        Step::Result {
            call,
            status,
            output,
        } => {
            let call = &call;
            let output = Lazy(&|_| output.clone());
            tell(match status.map(status_of) {
                Some(status) => What::Result {
                    call,
                    status,
                    output,
                },
                None => What::Ended { call, output },
            });
        }
        Step::Todos(list) => tell(What::Todos(&todos(list))),
        Step::Plan { text, path } => tell(What::Plan {
            text: &text,
            path: path.as_deref(),
        }),
        Step::Answer { question, answer } => tell(What::Answer {
            question: &question,
            answer: &answer,
        }),
        Step::Goal(goal) => tell(What::Goal(goal.as_deref())),
        Step::Moved(folder) => tell(What::Moved(&folder)),
        Step::Branch(branch) => tell(What::Branch(&branch)),
        Step::Title { text, is_users } => tell(What::Title {
            text: &text,
            is_users,
        }),
        Step::Compaction => tell(What::Compaction),
        Step::Summary(text) => tell(What::Summary(&text)),
        Step::Reset => tell(What::Reset),
        Step::TurnEnd(ending) => tell(What::TurnEnd(ending_of(ending))),
        Step::Rewind { to } => tell(What::Rewind { to }),
        Step::Rejoin { line } => tell(What::Rejoin { line }),
        Step::Continues { session, afresh } => tell(What::Continues {
            session: &session,
            afresh,
        }),
        Step::Skill { name, text } => tell(What::Skill {
            name: &name,
            text: &text,
        }),
        Step::Overwrites { call, former } => tell(What::Overwrites {
            call: &call,
            former: Lazy(&|_| former.clone()),
        }),
        Step::End { .. } => {}
    }
}

/// A copy stores the author of a post as a word.
fn author(stored: String) -> model::Author {
    match stored.as_str() {
        "another session" => model::Author::AnotherSession,
        "sub-agent" => model::Author::Subagent,
        "parent agent" => model::Author::ParentAgent,
        "another agent or app" => model::Author::Delegator,
        _ if stored.starts_with("thread") || stored.starts_with("replied") => {
            model::Author::Quoted(stored)
        }
        _ => model::Author::Named(stored),
    }
}

pub(super) fn about(about: stored::About) -> model::About {
    model::About {
        id: about.id,
        folder: about.folder,
        branch: about.branch,
        parent: about.parent,
        chat: about.chat.map(chat),
    }
}

fn chat(chat: stored::Chat) -> model::Chat {
    model::Chat {
        kind: chat_kind(chat.kind),
        address: chat.address.map(address),
        name: chat.name,
        key: chat.key,
    }
}

fn chat_kind(kind: stored::ChatKind) -> model::ChatKind {
    match kind {
        stored::ChatKind::Group => model::ChatKind::Group,
        stored::ChatKind::Private => model::ChatKind::Private,
        stored::ChatKind::AllDirect => model::ChatKind::AllDirect,
        stored::ChatKind::Cron => model::ChatKind::Cron,
        stored::ChatKind::Subagent => model::ChatKind::Subagent,
    }
}

fn address(address: stored::Address) -> model::Address {
    model::Address {
        platform: address.platform,
        id: address.id,
        thread: address.thread,
    }
}

fn coverage(coverage: stored::Coverage) -> model::Coverage {
    model::Coverage {
        records: coverage.records,
        damaged: coverage.damaged,
        cut: coverage.cut.map(model::Gap::Recorded),
    }
}

fn person(person: stored::Sender) -> model::Sender {
    model::Sender {
        id: person.id,
        name: person.name,
    }
}

fn action_of(action: stored::Action) -> model::Action {
    match action {
        stored::Action::Shell(line) => model::Action::Shell(line),
        stored::Action::Edit(paths) => model::Action::Edit(paths),
        stored::Action::Read(path) => model::Action::Read(path),
        stored::Action::Plan(list) => model::Action::Plan(todos(list)),
        stored::Action::Task { id, text, status } => model::Action::Task {
            id,
            text,
            status: status.map(todo_status),
        },
        stored::Action::Delegate(task) => model::Action::Delegate(task),
        stored::Action::Send { platform, to, text } => model::Action::Send { platform, to, text },
        stored::Action::Other(subject) => model::Action::Other(subject),
    }
}

fn job_kind(kind: stored::JobKind) -> model::JobKind {
    match kind {
        stored::JobKind::Command => model::JobKind::Command,
        stored::JobKind::Agent => model::JobKind::Agent,
        stored::JobKind::Teammate => model::JobKind::Teammate,
        stored::JobKind::Workflow => model::JobKind::Workflow,
        stored::JobKind::Monitor => model::JobKind::Monitor,
        stored::JobKind::Timer => model::JobKind::Timer,
    }
}

fn status_of(status: stored::Status) -> model::Status {
    match status {
        stored::Status::Ok => model::Status::Ok,
        stored::Status::Failed => model::Status::Failed,
        stored::Status::Rejected => model::Status::Rejected,
        stored::Status::Interrupted => model::Status::Interrupted,
        stored::Status::Unknown => model::Status::Unknown,
    }
}

fn todos(list: Vec<stored::Todo>) -> Vec<model::Todo> {
    list.into_iter().map(todo).collect()
}

fn todo(todo: stored::Todo) -> model::Todo {
    model::Todo {
        text: todo.text,
        status: todo_status(todo.status),
    }
}

fn todo_status(status: stored::TodoStatus) -> model::TodoStatus {
    match status {
        stored::TodoStatus::Pending => model::TodoStatus::Pending,
        stored::TodoStatus::InProgress => model::TodoStatus::InProgress,
        stored::TodoStatus::Closed => model::TodoStatus::Closed,
    }
}

fn ending_of(ending: stored::Ending) -> model::Ending {
    match ending {
        stored::Ending::Finished => model::Ending::Finished,
        stored::Ending::Interrupted => model::Ending::Interrupted,
        stored::Ending::Failed(cause) => model::Ending::Failed(cause),
    }
}
