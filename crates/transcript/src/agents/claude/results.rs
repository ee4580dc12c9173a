//! Decodes the results of Claude Code's tools.

use ctx_step::{Action, Lazy, Status, TodoStatus, What};
use ctx_text::json::Json;

use super::jobs;
use super::prompts::{self, INTERRUPTED};
use crate::decode::{Key, Last, Out};
use crate::tools::{self, Tool};

/// The starts of results that say that the call never ran.
const REFUSED: &[&str] = &[
    "The user doesn't want",
    "Permission ",
    "Claude requested permissions",
    "PreToolUse:",
    "This command requires approval",
    "Tool use rejected",
];
/// The start of the host's own complaint about a call, such as a path that does not exist.
const INVALID: &str = "<tool_use_error>";

pub(super) fn result(row: &Json, block: &Json, out: &mut Out) {
    let (id, content) = (block.get("tool_use_id").word(), block.get("content"));
    if block.get("is_error").is_true() {
        return error(&id, &content.text(), &row.get("toolDenialKind").word(), out);
    }

    let details = row.get("toolUseResult");
    match out.tool_of(&id) {
        Some(Tool::Shell) => return command(&id, &content, &details, out),
        Some(tool @ (Tool::Delegate | Tool::Workflow | Tool::Monitor | Tool::Timer)) => {
            return jobs::launch(tool, &id, &content, &details.open(), out);
        }
        Some(Tool::Edit) => note_former_text(&id, &details.open(), out),
        Some(Tool::AddTodo) => number_todo(&id, &content, &details, out),
        Some(Tool::ListTodos) => tick_todos(&id, &details, out),
        _ => {}
    }
    out.result(&id, Status::Ok, || content.text());
    match out.tool_of(&id) {
        Some(Tool::Ask) => answers(&details, out),
        Some(Tool::ProposePlan) => approved_plan(&content.text(), &details, out),
        Some(tool) => jobs::follow(tool, &details, out),
        None => {}
    }
}

/// `Write` records what it replaced, which the agent may never have read through a tool.
fn note_former_text(id: &str, details: &Json, out: &mut Out) {
    if details.get("type").is("update") {
        out.tell(What::Overwrites {
            call: id,
            former: Lazy(&|_| details.get("originalFile").text()),
        });
    }
}

fn command(id: &str, content: &Json, details: &Json, out: &mut Out) {
    let details = details.open();
    let job = details.get("backgroundTaskId").string().or_else(|| {
        let Json::Raw(raw) = content else { return None };
        let rest = raw.strip_prefix("\"Command running in background with ID: ")?;
        Some(rest.split(['.', '"']).next()?.to_owned())
    });
    let status = match &job {
        Some(job) => {
            out.background(id, job, job);
            Status::Unknown
        }
        None if details.get("interrupted").is_true() => Status::Interrupted,
        None => Status::Ok,
    };
    out.result_in(id, status, content);
}

/// A new todo gets its id only in the result, so the call is stated again with it.
fn number_todo(call: &str, content: &Json, details: &Json, out: &mut Out) {
    let in_words = || tools::number_after(&content.text(), "#").map(|number| number.to_string());
    if let Some(id) = details.get("task").get("id").string().or_else(in_words) {
        let (text, status) = (None, None);
        out.action(call, "TaskCreate", &Action::Task { id, text, status }, None);
    }
}

/// Sub-agents share the list, and only a listing shows what they have ticked off. The call is stated
/// again for each such todo.
fn tick_todos(call: &str, details: &Json, out: &mut Out) {
    for task in details.get("tasks").items() {
        let status = crate::todos::status(&task.get("status").word());
        if let (Some(id), TodoStatus::Closed) = (task.get("id").string(), status) {
            let (text, status) = (None, Some(status));
            out.action(call, "TaskList", &Action::Task { id, text, status }, None);
        }
    }
}

fn answers(details: &Json, out: &mut Out) {
    for (question, answer) in details.get("answers").fields() {
        out.tell(What::Answer {
            question: &question,
            answer: &answer.text(),
        });
    }
}

fn approved_plan(result: &str, details: &Json, out: &mut Out) {
    let quoted = || {
        Some(
            result
                .split_once("## Approved Plan")?
                .1
                .split_once('\n')?
                .1
                .to_owned(),
        )
    };
    if let Some(plan) = details.get("plan").string().or_else(quoted) {
        out.tell(What::Plan {
            text: &plan,
            path: details.get("filePath").str().as_deref(),
        });
    }
}

fn error(id: &str, text: &str, denial: &str, out: &mut Out) {
    let was_interrupted = denial == "interrupted"
        || text.contains(INTERRUPTED)
        || text.starts_with("[Tool call interrupted");
    // An invalid command never ran, so it is not failing.
    let never_ran = REFUSED.iter().any(|start| text.starts_with(start))
        || (text.starts_with(INVALID) && matches!(out.tool_of(id), None | Some(Tool::Shell)));
    let status = if was_interrupted {
        Status::Interrupted
    } else if !denial.is_empty() || never_ran {
        Status::Rejected
    } else {
        Status::Failed
    };
    out.result(id, status, || text.to_owned());
    if matches!(out.tool_of(id), Some(Tool::PollJob | Tool::StopJob)) {
        jobs::missed(text, out);
    }

    // One answer refuses every call of a parallel batch.
    if status == Status::Rejected
        && let Some(said) = reason_for_refusal(text)
        && out.last() != Last::Request(Key::of(said.as_str()))
    {
        out.user(&said, None);
    }
}

/// What the user typed when they refused a call. For "chat about this", the host writes the words.
fn reason_for_refusal(text: &str) -> Option<String> {
    let leads = ["the user said:", "reason for the rejection:"];
    let (_, said) = leads.iter().find_map(|lead| text.split_once(lead))?;
    let said = said.split("\n\nNote: The user's next message").next()?;
    let said = prompts::without_additions(said);
    (!said.starts_with("The user wants to clarify these questions")).then_some(said)
}
