//! What a tool call does. Agents name the same few tools in much the same way, so one table serves
//! them all, and a spec adds the names that are its agent's own.

use ctx_step::{Action, Status};
use ctx_text::json::Json;

use crate::todos;

/// The kinds of tool that recovery tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Tool {
    Shell,
    Edit,
    Patch,
    Read,
    /// Replaces the whole todo list.
    Todos,
    /// Adds one todo.
    AddTodo,
    ChangeTodo,
    /// Reads the todos with their states.
    ListTodos,
    Delegate,
    Send,
    /// Asks the user a question.
    Ask,
    /// Asks the user to approve a plan.
    ProposePlan,
    /// Reads the output of a background job.
    PollJob,
    StopJob,
    /// Starts a script that runs agents.
    Workflow,
    /// Starts a watch that reports events.
    Monitor,
    /// Schedules a prompt.
    Timer,
    /// Gives more work to an agent that was started before.
    WakeAgent,
    /// Ends every teammate.
    StopTeam,
    Other,
}

const SHARED: &[(&str, Tool)] = &[
    ("bash", Tool::Shell),
    ("shell", Tool::Shell),
    ("exec", Tool::Shell),
    ("powershell", Tool::Shell),
    ("edit", Tool::Edit),
    ("editfile", Tool::Edit),
    ("multiedit", Tool::Edit),
    ("write", Tool::Edit),
    ("writefile", Tool::Edit),
    ("createfile", Tool::Edit),
    ("applypatch", Tool::Patch),
    ("patch", Tool::Patch),
    ("read", Tool::Read),
    ("readfile", Tool::Read),
    ("todowrite", Tool::Todos),
    ("updateplan", Tool::Todos),
    ("task", Tool::Delegate),
    ("agent", Tool::Delegate),
];

const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "relative_path",
    "target_file",
    "pathInProject",
    "filepath",
    "targetFile",
    "relativeWorkspacePath",
    "TargetFile",
    "AbsolutePath",
];

const LIST_KEYS: &[&str] = &["todos", "plan", "todoList", "content", "checklist"];

/// The keys under which a call names the folder that it runs in.
pub(crate) const FOLDER_KEYS: &[&str] = &[
    "workdir",
    "dir_path",
    "cwd",
    "Cwd",
    "directory",
    "working_dir",
    "working_directory",
];

/// The tables hold names in lower case and without underscores.
fn is_spelled(name: &str, listed: &str) -> bool {
    let letters = name.bytes().filter(|byte| *byte != b'_');
    letters
        .map(|byte| byte.to_ascii_lowercase())
        .eq(listed.bytes())
}

/// The kind of the tool that an agent with these `own` names calls `name`.
pub(crate) fn named(own: &[(&str, Tool)], name: &str) -> Tool {
    let mut known = own.iter().chain(SHARED);
    match known.find(|(listed, _)| is_spelled(name, listed)) {
        Some((_, tool)) => *tool,
        None if is_server_edit(name) => Tool::Edit,
        // A channel plugin answers its chat with this tool.
        None if name.starts_with("mcp__") && name.ends_with("__reply") => Tool::Send,
        None => Tool::Other,
    }
}

/// Whether a tool of an MCP server changes a file, as in `mcp__morph__edit_file`. The name must say
/// both that it changes something, and that this is a file or a part of one.
fn is_server_edit(name: &str) -> bool {
    const CHANGES: &[&str] = &[
        "edit", "write", "replace", "insert", "patch", "create", "append", "apply",
    ];
    const OF_FILES: &[&str] = &[
        "file", "files", "symbol", "regex", "block", "lines", "content", "diff",
    ];
    // These change a file on a server, which is not the one on disk.
    const REMOTE: &[&str] = &["github", "gitlab", "drive", "notion", "slack", "dropbox"];

    let name = name.to_ascii_lowercase();
    let own = name.rsplit("__").next().unwrap_or(&name);
    let has = |words: &[&str]| own.split(['_', '-']).any(|word| words.contains(&word));
    let is_plain = ["edit", "write", "multiedit"].contains(&own);
    (is_plain || (has(CHANGES) && has(OF_FILES))) && !REMOTE.iter().any(|host| name.contains(host))
}

/// What a call of `tool` with the arguments `input` does.
pub(crate) fn action(tool: Tool, input: &Json) -> Action {
    let text = |keys: &[&str]| input.any(keys).string().unwrap_or_default();
    match tool {
        Tool::Shell => shell(command(&input.any(&["command", "cmd", "CommandLine"]))),
        Tool::Edit => Action::Edit(edited_files(input)),
        Tool::Patch => {
            let whole = input.string();
            let patch = whole.unwrap_or_else(|| text(&["input", "patch", "patchText"]));
            let mut files = patched_files(&patch);
            if files.is_empty() {
                files.extend(input.any(PATH_KEYS).string());
            }
            Action::Edit(files)
        }
        Tool::Read => Action::Read(text(PATH_KEYS)),
        Tool::Todos => match todos::list(&input.any(LIST_KEYS)) {
            Some(list) => Action::Plan(list),
            // Some agents read their list with the same tool.
            None => Action::Other(String::new()),
        },
        Tool::AddTodo | Tool::ChangeTodo => Action::Task {
            id: text(&["taskId", "id"]),
            text: input.any(&["subject", "title"]).string(),
            status: input.get("status").str().map(|word| todos::status(&word)),
        },
        Tool::Delegate => Action::Delegate(text(&[
            "description",
            "label",
            "task_name",
            "task",
            "prompt",
            "message",
        ])),
        Tool::Workflow => Action::Delegate(text(&["name", "description", "scriptPath"])),
        Tool::Timer => Action::Other(text(&["reason", "prompt"])),
        Tool::Send if input.any(&["message", "text"]).exists() => {
            let mut to = text(&["target", "to", "sessionKey", "chat_id"]);
            if let Some(thread) = input.get("threadId").string() {
                to = format!("{to}:thread:{thread}");
            }
            Action::Send {
                platform: input.get("channel").string(),
                to,
                text: text(&["message", "text"]),
            }
        }
        _ => Action::Other(text(&[
            "url",
            "query",
            "pattern",
            "skill",
            "description",
            "path",
        ])),
    }
}

/// The file of an edit, or those of a batch of edits.
fn edited_files(input: &Json) -> Vec<String> {
    let batch = input.get("replacements").items();
    let edits = std::iter::once(input).chain(&batch);
    let mut files: Vec<_> = edits.filter_map(|it| it.any(PATH_KEYS).string()).collect();
    files.dedup();
    files
}

/// A command line, which may be a patch in disguise.
pub(crate) fn shell(command: String) -> Action {
    if command.contains("apply_patch") {
        let files = patched_files(&command);
        if !files.is_empty() {
            return Action::Edit(files);
        }
    }
    Action::Shell(command)
}

/// A command given as a string or as an argument list, without the shell that runs it.
pub(crate) fn command(json: &Json) -> String {
    match json.parts().as_slice() {
        [_, .., flag, script] if ["-lc", "-c", "-Command", "/c"].contains(&flag.as_ref()) => {
            script.to_string()
        }
        words => words.join(" "),
    }
}

pub(crate) fn patched_files(patch: &str) -> Vec<String> {
    patch.lines().filter_map(patched_file).collect()
}

fn patched_file(line: &str) -> Option<String> {
    let (verb, path) = line.trim_start().strip_prefix("*** ")?.split_once(": ")?;
    let names_file = ["Add File", "Update File", "Delete File", "Move to"].contains(&verb);
    names_file.then(|| path.trim().to_owned())
}

/// The number that follows the first `label` in `text`.
pub(crate) fn number_after(text: &str, label: &str) -> Option<i64> {
    let rest = text.split_once(label)?.1.trim_start();
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '-');
    rest[..end.unwrap_or(rest.len())].parse().ok()
}

/// The number that follows `label` in one of the last few lines of `text`. Earlier lines are the
/// command's own output, which may say anything.
pub(crate) fn number_at_end(text: &str, label: &str) -> Option<i64> {
    let last_lines = text.trim_end().lines().rev();
    last_lines
        .take(4)
        .find_map(|line| number_after(line, label))
}

/// A run that was aborted, or ended by SIGINT, SIGKILL or SIGTERM, did not fail by itself.
pub(crate) fn exit_status(code: i64) -> Status {
    match code {
        0 => Status::Ok,
        -1 | 130 | 137 | 143 => Status::Interrupted,
        _ => Status::Failed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_servers_tool_is_an_edit_only_if_it_changes_a_local_file() {
        for (name, is_edit) in [
            ("mcp__morph__edit_file", true),
            ("mcp__serena__replace_symbol_body", true),
            ("mcp__filesystem__write_file", true),
            ("mcp__acp__Edit", true),
            ("mcp__filesystem__read_file", false),
            ("mcp__linear__create_issue", false),
            ("mcp__github__create_or_update_file", false),
        ] {
            assert_eq!(is_server_edit(name), is_edit, "{name}");
        }
    }
}
