//! The tool calls that older releases of Cline and Roo Code write as tags in a reply's text.

use crate::tags;

const TOOLS: &[&str] = &[
    "execute_command",
    "read_file",
    "write_to_file",
    "replace_in_file",
    "apply_diff",
    "apply_patch",
    "insert_content",
    "search_and_replace",
    "edit_file",
    "search_files",
    "list_files",
    "list_code_definition_names",
    "browser_action",
    "use_mcp_tool",
    "access_mcp_resource",
    "web_fetch",
    "update_todo_list",
    "new_task",
    "switch_mode",
    "ask_followup_question",
    "plan_mode_respond",
    "attempt_completion",
    "summarize_task",
    "condense",
];

/// The words of `reply` before its call, and the tool and content of that call. The agent runs only
/// the first.
pub(super) fn split(reply: &str) -> (&str, Option<(&'static str, &str)>) {
    let starts = TOOLS
        .iter()
        .filter_map(|tool| Some((reply.find(&format!("<{tool}>"))?, *tool)));
    let call = starts
        .min()
        .and_then(|(at, tool)| Some((at, tool, tags::content(&reply[at..], tool)?)));
    match call {
        Some((at, tool, content)) => (&reply[..at], Some((tool, content))),
        None => (reply, None),
    }
}
