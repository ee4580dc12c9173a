//! How Codex's sub-agents begin and end, in the two generations of its tools for them.

use ctx_step::Status;
use ctx_text::json::Json;

use crate::decode::Out;
use crate::tools::Tool;

/// A sub-agent goes by its id, by its path such as `/root/callers`, or by the end of that path.
fn name_of(agent: &str) -> &str {
    agent.rsplit('/').next().unwrap_or(agent)
}

/// Decodes the output of the call `id`. Returns whether it has started a sub-agent.
pub(super) fn spawned(id: &str, output: &Json, out: &mut Out) -> bool {
    let Some(agent) = output.any(&["agent_id", "task_name"]).string() else {
        return false;
    };
    let label = match output.get("nickname").string() {
        Some(nickname) => format!("{nickname}, {agent}"),
        None => agent.clone(),
    };
    out.background(id, name_of(&agent), &label);
    out.result(id, Status::Unknown, String::new);
    true
}

/// Decodes a call that stops a sub-agent, or gives it a further task.
pub(super) fn directed(tool: Tool, arguments: &Json, out: &mut Out) {
    let agent = arguments.any(&["target", "id"]).word();
    if tool == Tool::WakeAgent {
        out.wake_agent(name_of(&agent));
    } else {
        out.end_job(name_of(&agent), Status::Interrupted, String::new);
    }
}

/// Decodes the JSON with which Codex tells the model that a sub-agent has ended.
pub(super) fn notice(notice: &str, out: &mut Out) {
    let notice = Json::parse(notice, &[]).unwrap_or_default();
    let agent = notice.any(&["agent_id", "agent_path"]).word();
    state(&agent, &notice.get("status"), out);
}

/// Decodes how `agent` stands: a word, or an object that holds its report.
pub(super) fn state(agent: &str, state: &Json, out: &mut Out) {
    for (key, status) in [("completed", Status::Ok), ("errored", Status::Failed)] {
        if state.fields().iter().any(|(own, _)| own == key) {
            out.end_job(name_of(agent), status, || state.get(key).text());
        }
    }
    if state.is("shutdown") || state.is("not_found") {
        out.end_job(name_of(agent), Status::Interrupted, String::new);
    }
}

/// Decodes a change in a sub-agent's activity. Its report comes later, if at all.
pub(super) fn activity(item: &Json, out: &mut Out) {
    let status = match &*item.get("kind").word() {
        "completed" => Status::Ok,
        "interrupted" => Status::Interrupted,
        _ => return,
    };
    out.end_job(name_of(&item.get("agent_path").word()), status, String::new);
}

/// Decodes a message from another agent, if it is a report.
pub(super) fn message(item: &Json, out: &mut Out) {
    let text = item.get("content").text();
    let Some(rest) = text.strip_prefix("Message Type: FINAL_ANSWER") else {
        return;
    };
    let report = rest.split_once("\nPayload:").map_or(rest, |it| it.1).trim();
    let status = if report.starts_with("Agent errored:") {
        Status::Failed
    } else {
        Status::Ok
    };
    let author = item.get("author").word();
    out.end_job(name_of(&author), status, || report.to_owned());
}
