//! How Claude Code's sub-agents, teammates, workflows, monitors and timers begin and end.

use ctx_step::{Action, Author, JobKind, Status};
use ctx_text::json::Json;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::decode::{Key, Out, Recent, Start};
use crate::tags;
use crate::tools::{self, Tool};

/// The tags of a notice that a job has ended, each with the tag of the job's id.
pub(super) const NOTICES: [(&str, &str); 3] = [
    ("task-notification", "task-id"),
    ("agent-notification", "agent-id"),
    ("bash-notification", "shell-id"),
];
/// The starts of the host's complaints about a job that it no longer runs. Its id follows.
const GONE: [&str; 3] = [
    "No task found with ID: ",
    "No shell found with ID: ",
    "Task ",
];
/// A session has one wake-up at a time, and the host gives it no id.
const WAKE_UP: &str = "wake-up";
/// The host deletes a recurring timer after this long.
const TIMER_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Sees the ends of jobs that the host gives no notice of.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SilentEnds {
    /// The release that wrote the latest row.
    release: Option<Key>,
    /// The prompt of each timer that fires only once, with the id of its call.
    prompts: Recent<(Key, String), 16>,
}

impl SilentEnds {
    pub(super) fn call(&mut self, id: &str, input: &Json, out: &Out) {
        if out.tool_of(id) != Some(Tool::Timer) {
            return;
        }
        if !input.get("cron").exists() || matches!(input.get("recurring"), Json::Raw("false")) {
            let prompt = Key::of(input.get("prompt").word().trim());
            self.prompts.add((prompt, id.to_owned()));
        }
    }

    pub(super) fn row(&mut self, kind: &str, row: &Json, out: &mut Out) {
        // Jobs die with the host's process, which restores only timers.
        if self.shows_restart(kind, row) {
            out.stop_jobs(|kind| kind != JobKind::Timer);
        }
        if kind == "system" && row.get("subtype").is("agents_killed") {
            out.stop_jobs(|kind| kind == JobKind::Agent);
        }
        if kind == "user"
            && self.prompts.newest_first().next().is_some()
            && let Some(text) = row.get("message").get("content").str()
            && let Some((_, call)) = self.prompts.take(|(key, _)| *key == Key::of(text.trim()))
        {
            out.end_job_of(&call, Status::Ok, String::new);
        }
    }

    fn shows_restart(&mut self, kind: &str, row: &Json) -> bool {
        let is_resume = |hook: Json| {
            // A hook that ran in the background is recorded long after its event.
            hook.get("hookName").is("SessionStart:resume")
                && !hook.get("type").is("async_hook_response")
        };
        match kind {
            "attachment" => is_resume(row.get("attachment")),
            "user" => row.get("version").str().is_some_and(|release| {
                let release = Key::of(&*release);
                self.release
                    .replace(release)
                    .is_some_and(|it| it != release)
            }),
            _ => false,
        }
    }
}

/// Decodes the result of a call that may start a job.
pub(super) fn launch(tool: Tool, id: &str, content: &Json, details: &Json, out: &mut Out) {
    let after = |span: SignedDuration| out.memory.at?.checked_add(span).ok();
    let status = details.get("status");
    let (kind, name, until) = match tool {
        Tool::Workflow => (JobKind::Workflow, details.get("taskId").string(), None),
        Tool::Monitor => {
            let timeout = details.get("timeoutMs").int();
            let until = match timeout {
                Some(ms @ 1..) if !details.get("persistent").is_true() => {
                    after(SignedDuration::from_millis(ms))
                }
                _ => None,
            };
            (JobKind::Monitor, details.get("taskId").string(), until)
        }
        Tool::Timer => match details.get("scheduledFor").int() {
            Some(due) => {
                out.end_job(WAKE_UP, Status::Interrupted, String::new);
                let name = (due > 0).then(|| WAKE_UP.to_owned());
                (JobKind::Timer, name, Timestamp::from_millisecond(due).ok())
            }
            None => (
                JobKind::Timer,
                details.get("id").string(),
                after(TIMER_LIFE),
            ),
        },
        _ if status.is("teammate_spawned") => {
            let name = details.any(&["name", "agent_id"]).string();
            (JobKind::Teammate, name, None)
        }
        _ if details.get("isAsync").is_true() || status.is("async_launched") => {
            (JobKind::Agent, details.get("agentId").string(), None)
        }
        _ => return report(id, content, details, out),
    };
    let Some(name) = name else {
        return out.result(id, Status::Ok, || content.text());
    };
    if let Some(title) = details.get("workflowName").string() {
        out.action(id, "Workflow", &Action::Delegate(title), None);
    }
    let start = Start::new(kind, &name);
    out.start_job(id, Start { until, ..start });
    out.result(id, Status::Unknown, || content.text());
}

/// The result of a sub-agent that ran in the foreground.
fn report(id: &str, content: &Json, details: &Json, out: &mut Out) {
    if let Some(name) = details.get("agentId").str() {
        out.name_agent(id, &name);
    }
    // The host adds the agent's id and usage as a part of its own.
    let report = || {
        let mut parts = content.parts();
        parts.retain(|part| !part.starts_with("agentId: "));
        parts.join("\n")
    };
    out.result(id, Status::Ok, report);
}

/// Decodes what the result of any other call says of jobs.
pub(super) fn follow(tool: Tool, details: &Json, out: &mut Out) {
    match tool {
        Tool::PollJob => polled(details, out),
        Tool::StopJob => {
            let name = details.any(&["task_id", "shell_id", "id"]).word();
            out.end_job(&name, Status::Interrupted, String::new);
        }
        Tool::StopTeam if details.get("success").is_true() => {
            out.stop_jobs(|kind| kind == JobKind::Teammate);
        }
        Tool::WakeAgent => {
            if let Some(name) = woken(details) {
                out.wake_agent(&name);
            }
        }
        _ => {}
    }
}

/// The agent that a message has set to work.
fn woken(details: &Json) -> Option<String> {
    if let Some(target) = details.get("routing").get("target").str() {
        return Some(target.trim_start_matches('@').to_owned());
    }
    let message = details.get("message").word();
    let (name, rest) = message.strip_prefix("Agent \"")?.split_once('"')?;
    let is_resumed = details.get("success").is_true() && rest.contains("in the background");
    let id = details.get("resumedAgentId").string();
    is_resumed.then(|| id.unwrap_or_else(|| name.to_owned()))
}

/// Decodes the error of a call that asked for a job, which may say that the job is no more.
pub(super) fn missed(error: &str, out: &mut Out) {
    let error = tags::content(error, "tool_use_error").unwrap_or(error);
    let rest = GONE.iter().find_map(|lead| error.strip_prefix(lead));
    if let Some(name) = rest.and_then(|rest| rest.split_whitespace().next()) {
        out.end_job(name, Status::Interrupted, String::new);
    }
}

fn status_of(word: &str, exit_code: Option<i64>) -> Option<Status> {
    Some(match word {
        "completed" => exit_code.map_or(Status::Ok, tools::exit_status),
        "failed" => Status::Failed,
        "killed" | "stopped" => Status::Interrupted,
        _ => return None,
    })
}

fn polled(details: &Json, out: &mut Out) {
    let task = details.get("task");
    let task = if task.exists() { task } else { details.clone() }.open();
    let name = task.any(&["task_id", "shellId"]).word();
    if let Some(status) = status_of(&task.get("status").word(), task.get("exitCode").int())
        && let Some(call) = out.call_of_job(&name)
    {
        let report = || task.any(&["result", "output", "stdout"]).text();
        out.end_job_of(&call, status, report);
    }
}

/// Decodes the notices in `text`. Those that waited together come as one message.
pub(super) fn notices(text: &str, out: &mut Out) {
    for (tag, id_tag) in NOTICES {
        for block in tags::blocks(text, tag) {
            notice(block, id_tag, out);
        }
    }
}

fn notice(text: &str, id_tag: &str, out: &mut Out) {
    // A report or an event may quote any tag.
    let body = ["<result>", "<event>"].map(|tag| text.find(tag));
    let (head, body) = text.split_at(body.into_iter().flatten().min().unwrap_or(text.len()));
    let summary = tags::content(head, "summary").unwrap_or_default();
    let status = match tags::content(head, "status") {
        Some(word) => status_of(word, tools::number_after(summary, "exit code")),
        None if body.starts_with("<event>[Monitor timed out") => Some(Status::Interrupted),
        None => None,
    };
    let Some(status) = status else { return };
    let report = || match tags::content(body, "result") {
        Some(result) if status == Status::Failed => format!("{summary}\n{result}"),
        result => result.unwrap_or(summary).to_owned(),
    };
    let names = tags::blocks(head, id_tag);
    for name in names.iter().filter_map(|it| tags::content(it, id_tag)) {
        out.end_job(name, status, report);
    }
    if let Some(call) = tags::content(head, "tool-use-id") {
        out.end_job_of(call, status, report);
    }
}

/// Decodes the messages of teammates in `text`. Returns whether it has any.
pub(super) fn team_messages(text: &str, out: &mut Out) -> bool {
    const TAG: &str = "teammate-message";
    let blocks = tags::blocks(text, TAG);
    for block in &blocks {
        let from = tags::attribute(block, "teammate_id").unwrap_or_default();
        team_message(from, tags::content(block, TAG).unwrap_or_default(), out);
    }
    !blocks.is_empty()
}

/// The host sends its own signals as JSON in a teammate's name.
fn team_message(from: &str, text: &str, out: &mut Out) {
    let signal = Json::parse(text, &[]).unwrap_or_default();
    match &*signal.get("type").word() {
        "idle_notification" => match signal.get("failureReason").string() {
            Some(reason) => out.end_job(from, Status::Failed, || reason.clone()),
            None => out.end_job(from, Status::Ok, || signal.get("result").text()),
        },
        "shutdown_approved" => out.end_job(from, Status::Interrupted, String::new),
        "teammate_terminated" => {
            let message = signal.get("message").word();
            let name = message.split(" has shut down").next().unwrap_or_default();
            out.end_job(name, Status::Interrupted, String::new);
        }
        "task_assignment" | "shutdown_request" => {}
        _ => {
            out.end_job(from, Status::Ok, String::new);
            out.post(&Author::Named(format!("agent {from}")), text);
        }
    }
}
