//! Decodes Copilot's events, which its chat in VS Code writes for hooks too.

use std::path::Path;

use ctx_step::{Cite, Ending, Status, Todo, What};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::plan::Draft;
use crate::decode::{self, Decoder, Out};
use crate::spec::Format;
use crate::tools::{self, Tool};
use crate::{database, todos};

pub(in crate::agents) const FORMAT: Format = Format {
    decoder: decode::resume::<Events>,
    eager: &[&["data"]],
    compaction_marks: &["\"session.compaction_complete\""],
    ..Format::PLAIN
};

/// The start of a message that the host sends in the user's name.
pub(super) const NOTICE: &str = "<system_notification>";

pub(in crate::agents) fn is_event(row: &Json) -> bool {
    row.get("type").word().contains('.') && row.get("data").exists() && row.get("id").exists()
}

pub(in crate::agents) fn is_from_editor(row: &Json) -> bool {
    row.get("data").get("vscodeVersion").exists()
}

#[derive(Default, Serialize, Deserialize)]
struct Events {
    /// The last call that worked on the table of todos.
    todos_changed: Option<Cite>,
    /// The question that waits for its answer.
    question: Option<Clean>,
    plan: Draft,
}

impl Decoder for Events {
    fn record(&mut self, row: &Json, out: &mut Out) {
        let (kind, data) = (row.get("type").word(), row.get("data"));
        out.set_time(&row.get("timestamp"));
        if row.get("agentId").exists() || data.get("parentToolCallId").exists() {
            return subagents_edit(&kind, &data, out);
        }
        match &*kind {
            "session.start" => {
                out.check_version(&data.get("version"), &["1"]);
                if let Some(id) = data.get("sessionId").string() {
                    out.memory.about.id = id;
                }
                place(&data.get("context"), out);
            }
            "session.resume" => {
                // Jobs die with the host's process.
                out.stop_jobs(|_| true);
                place(&data.get("context"), out);
            }
            "session.context_changed" => place(&data, out),
            "user.message" => user(&data, out),
            "assistant.message" => {
                let closes = data.get("toolRequests").items().is_empty();
                out.reply(&data.get("content").text(), closes);
            }
            "tool.execution_start" => self.call(&data, out),
            "tool.execution_complete" => self.result(&data, out),
            "system.notification" => notice(&data.get("kind").open(), out),
            "session.compaction_complete" if data.get("success").is_true() => {
                out.summary(&data.get("summaryContent").word());
            }
            "session.task_complete" => out.reply(&data.get("summary").word(), true),
            "session.error" => out.end_turn(Ending::Failed(data.get("message").text())),
            "abort" => out.end_turn(Ending::Interrupted),
            _ => {}
        }
    }

    fn add_side_files(&self, path: &Path, out: &mut Out) {
        let Some(cite) = self.todos_changed else {
            return;
        };
        match stored_todos(&path.with_file_name("session.db")) {
            Ok(list) => {
                out.memory.cite = cite;
                out.tell(What::Todos(&list));
            }
            Err(error) => tracing::debug!(?path, %error, "cannot read the todos beside it"),
        }
    }
}

impl Events {
    fn call(&mut self, data: &Json, out: &mut Out) {
        let (id, name) = (data.get("toolCallId").word(), data.get("toolName").word());
        let input = data.get("arguments").open();
        out.call(&id, &name, &input);
        if name == "sql" && input.get("query").word().contains("todos") {
            self.todos_changed = Some(out.memory.cite);
        }
        match out.tool_of(&id) {
            Some(Tool::Ask) => {
                self.question = Some(Clean::new(&input.any(&["message", "question"]).word()));
            }
            Some(Tool::Edit) => self.plan.edit(&input),
            Some(Tool::Patch) => self.plan.patch(&input),
            Some(Tool::ProposePlan) => self.plan.propose(&input),
            Some(Tool::StopJob) => {
                let job = input.get("shellId").string().unwrap_or_default();
                out.end_job(&job, Status::Interrupted, String::new);
            }
            _ => {}
        }
    }

    fn result(&mut self, data: &Json, out: &mut Out) {
        let id = data.get("toolCallId").word();
        if !data.get("success").is_true() {
            return failure(&id, &data.get("error"), out);
        }
        let content = data.get("result").get("content").text();
        let output = without_hook_text(&content);
        let job = shell_id(output);
        let in_trailer = || job.and_then(|_| tools::number_at_end(output, "with exit code"));
        let code = data.get("shellExecution").get("exitCode").int();
        let code = code.or_else(in_trailer);

        match (out.tool_of(&id), job, code) {
            (Some(Tool::Shell), Some(job), None) => {
                out.background(&id, job, job);
                return out.result(&id, Status::Unknown, || output.to_owned());
            }
            (Some(Tool::PollJob), Some(job), Some(code)) => {
                out.end_job(job, tools::exit_status(code), || output.to_owned());
            }
            (Some(Tool::PollJob), None, _) => polled_agent(output, out),
            (Some(Tool::Delegate), ..) => {
                if let Some(agent) = launched_agent(output) {
                    out.background(&id, agent, agent);
                    return out.result(&id, Status::Unknown, String::new);
                }
            }
            _ => {}
        }
        out.returned(&id, code, output);

        if out.tool_of(&id) == Some(Tool::ProposePlan) {
            self.plan.decide(output, out);
        }
        if out.tool_of(&id) == Some(Tool::Ask)
            && let Some(question) = self.question.take()
        {
            let mut leads = ["User responded:", "User selected:"].into_iter();
            let answer = leads.find_map(|lead| output.strip_prefix(lead));
            out.answer(&question, answer.unwrap_or_default());
        }
    }
}

/// Decodes the host's notice that a shell or an agent has ended.
fn notice(notice: &Json, out: &mut Out) {
    if let Some(job) = notice.get("shellId").string() {
        let code = notice.get("exitCode").int();
        let status = code.map_or(Status::Interrupted, tools::exit_status);
        out.end_job(&job, status, String::new);
    }
    if notice.get("type").is("agent_completed") || notice.get("type").is("agent_idle") {
        let status = agent_status(&notice.get("status").word()).unwrap_or(Status::Ok);
        out.end_job(&notice.get("agentId").word(), status, String::new);
    }
}

fn agent_status(word: &str) -> Option<Status> {
    match word {
        "completed" | "idle" => Some(Status::Ok),
        "failed" => Some(Status::Failed),
        "cancelled" => Some(Status::Interrupted),
        _ => None,
    }
}

fn launched_agent(output: &str) -> Option<&str> {
    let rest = output.strip_prefix("Agent started in background with agent_id: ")?;
    Some(rest.split_whitespace().next()?.trim_end_matches(['.', ',']))
}

/// An agent's report follows a line such as `Agent completed. agent_id: audit, status: completed`.
fn polled_agent(output: &str, out: &mut Out) {
    let (head, report) = output.split_once('\n').unwrap_or((output, ""));
    let field = |label: &str| head.split_once(label)?.1.split(',').next();
    if let Some(agent) = field("agent_id: ")
        && let Some(status) = field("status: ").and_then(agent_status)
    {
        out.end_job(agent, status, || report.to_owned());
    }
}

fn place(context: &Json, out: &mut Out) {
    out.set_folder(&context.get("cwd").word());
    out.set_branch(&context.get("branch").word());
}

fn user(data: &Json, out: &mut Out) {
    let (text, source) = (data.get("content").text(), data.get("source"));
    let is_hosts = (source.exists() && !source.is("user"))
        || data.get("isAutopilotContinuation").is_true()
        || text.starts_with(NOTICE);
    if !is_hosts {
        out.user_or_image(&text, !data.get("attachments").items().is_empty());
    }
}

/// Of a sub-agent's rows only the edits count, as those of the session that started it.
fn subagents_edit(kind: &str, data: &Json, out: &mut Out) {
    let (id, name) = (data.get("toolCallId").word(), data.get("toolName").word());
    let is_edit = matches!(
        tools::named(super::SPEC.tools, &name),
        Tool::Edit | Tool::Patch
    );
    match kind {
        "tool.execution_start" if is_edit => out.call(&id, &name, &data.get("arguments")),
        "tool.execution_complete" if out.tool_of(&id).is_none() => {}
        "tool.execution_complete" if data.get("success").is_true() => out.returned(&id, None, ""),
        "tool.execution_complete" => failure(&id, &data.get("error"), out),
        _ => {}
    }
}

fn failure(id: &str, error: &Json, out: &mut Out) {
    let status = match &*error.get("code").word() {
        "denied" | "rejected" => Status::Rejected,
        "timeout" | "aborted" | "cancelled" => Status::Interrupted,
        // A command that runs and fails is a successful call, so this one never started.
        _ if out.tool_of(id) == Some(Tool::Shell) => Status::Rejected,
        _ => Status::Failed,
    };
    out.result(id, status, || error.get("message").text());
}

fn without_hook_text(output: &str) -> &str {
    let Some(guidance) = output.rfind("\" succeeded. Additional guidance") else {
        return output;
    };
    &output[..output[..guidance]
        .rfind("\n\nTool \"")
        .unwrap_or(output.len())]
}

/// The shell that the last line names, as in `<shellId: 0 completed with exit code 1>`.
fn shell_id(output: &str) -> Option<&str> {
    let last = output.trim_end().lines().next_back()?.strip_prefix('<')?;
    last.split_once("shellId: ")?.1.split([' ', '>']).next()
}

fn stored_todos(path: &Path) -> rusqlite::Result<Vec<Todo>> {
    let todo = |row: &rusqlite::Row| {
        Ok(Todo {
            text: database::text(row, 0).unwrap_or_default(),
            status: todos::status(&database::text(row, 1).unwrap_or_default()),
        })
    };
    let db = database::open(path)?;
    let mut query = db.prepare("SELECT title, status FROM todos ORDER BY rowid")?;
    query.query_map([], todo)?.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::SPEC;
    use crate::agents::table::check;

    fn event(kind: &str, data: Value) -> Value {
        json!({"type": kind, "data": data})
    }

    fn called(tool: &str, arguments: Value, content: &str) -> Vec<Value> {
        let start = json!({"toolCallId": "x", "toolName": tool, "arguments": arguments});
        let end = json!({"toolCallId": "x", "success": true, "result": {"content": content}});
        vec![
            event("tool.execution_start", start),
            event("tool.execution_complete", end),
        ]
    }

    #[test]
    fn a_successful_call_is_no_passing_command() {
        let ran = |output| called("bash", json!({"command": "make"}), output);
        let mut job = ran("<command with shellId: 3 moved to background>");
        job.push(event(
            "system.notification",
            json!({"kind": {"shellId": "3", "exitCode": 2}}),
        ));
        let hooked = "<shellId: 0 completed with exit code 1>\n\nTool \"bash\" succeeded. Additional guidance: a";
        check(
            &SPEC,
            &[
                (
                    "hook text follows",
                    ran(hooked),
                    &["1 call x bash", "2 result x Failed"],
                ),
                (
                    "no status",
                    ran("built with exit code 0"),
                    &["1 call x bash", "2 ended x"],
                ),
                (
                    "a job",
                    job,
                    &[
                        "1 call x bash",
                        "2 background x as 3",
                        "2 result x Unknown",
                        "3 result x Failed",
                    ],
                ),
            ],
        );
    }

    #[test]
    fn a_background_agent_is_out_until_its_notice() {
        let launch = "Agent started in background with agent_id: audit. You'll be notified.";
        let mut rows = called("task", json!({"description": "Audit"}), launch);
        let notice = json!({"type": "agent_completed", "agentId": "audit", "status": "failed"});
        rows.push(event("system.notification", json!({"kind": notice})));
        let steps = &[
            "1 call x task",
            "2 background x as audit",
            "2 result x Unknown",
            "3 result x Failed",
        ];
        check(&SPEC, &[("it fails", rows, steps)]);
    }

    #[test]
    fn a_plan_is_kept_as_it_stood_when_it_was_approved() {
        let path = "/h/session-state/1/plan.md";
        let planned = |answer| {
            let change = json!({"path": path, "old_str": "Tax", "new_str": "Tip"});
            [
                called("create", json!({"path": path, "file_text": "1. Tax"}), ""),
                called("edit", change, ""),
                called("exit_plan_mode", json!({"summary": "Short"}), answer),
            ]
            .concat()
        };
        const STEPS: [&str; 7] = [
            "1 call x create",
            "2 result x Ok",
            "3 call x edit",
            "4 result x Ok",
            "5 call x exit_plan_mode",
            "6 result x Ok",
            "6 plan 1. Tip in /h/session-state/1/plan.md",
        ];
        check(
            &SPEC,
            &[
                (
                    "approved",
                    planned("Plan approved! Exited plan mode."),
                    &STEPS,
                ),
                ("refused", planned("Plan not approved."), &STEPS[..6]),
            ],
        );
    }

    #[test]
    fn only_a_person_is_the_user() {
        let subagents =
            json!({"type": "user.message", "agentId": "a", "data": {"content": "Count."}});
        let skill = event(
            "user.message",
            json!({"content": "Body", "source": "skill-ship"}),
        );
        check(
            &SPEC,
            &[
                ("others", vec![subagents, skill], &[]),
                (
                    "an answer",
                    called(
                        "ask_user",
                        json!({"message": "Up?"}),
                        "User responded: Down",
                    ),
                    &["1 call x ask_user", "2 result x Ok", "2 answer Up? Down"],
                ),
            ],
        );
    }
}
