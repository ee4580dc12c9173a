//! What a tool call does. Agents name the same few tools in much the same way, so one table serves them all.

use ctx_event::{Action, Status, Todo, TodoStatus};
use ctx_text::json::Json;

const PATH_KEYS: [&str; 6] = [
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "target_file",
];

pub(crate) fn action(tool: &str, input: &Json) -> Action {
    let input = input.open();
    let text = |keys: &[&str]| input.any(keys).string().unwrap_or_default();
    match tool.to_ascii_lowercase().replace('_', "").as_str() {
        "bash" | "shell" | "shellcommand" | "exec" | "execcommand" | "runshellcommand"
        | "localshell" | "container.exec" | "powershell" => {
            shell(command(&input.any(&["command", "cmd"])))
        }
        "edit" | "multiedit" | "write" | "notebookedit" | "replace" | "writefile" => {
            Action::Edit(input.any(&PATH_KEYS).string().into_iter().collect())
        }
        "applypatch" | "patch" => Action::Edit(patched_files(
            &input
                .string()
                .unwrap_or_else(|| text(&["input", "patch", "patchText"])),
        )),
        "read" | "readfile" => Action::Read(text(&PATH_KEYS)),
        "todowrite" | "writetodos" | "updateplan" => Action::Plan(
            input
                .any(&["todos", "plan"])
                .items()
                .iter()
                .filter_map(todo)
                .collect(),
        ),
        "taskcreate" | "taskupdate" | "trackercreatetask" | "trackerupdatetask" => Action::Task {
            id: text(&["taskId", "id"]),
            text: input.any(&["subject", "title"]).string(),
            status: input.get("status").str().map(|status| todo_status(&status)),
        },
        "task" | "agent" | "invokeagent" | "spawnagent" | "sessionsspawn" => {
            Action::Delegate(text(&[
                "description",
                "label",
                "task_name",
                "task",
                "prompt",
                "message",
            ]))
        }
        "message" | "sessionssend" if input.get("message").exists() => {
            let thread = input
                .get("threadId")
                .string()
                .map(|thread| format!(":thread:{thread}"))
                .unwrap_or_default();
            Action::Send {
                platform: input.get("channel").string(),
                to: text(&["target", "to", "sessionKey"]) + &thread,
                text: text(&["message"]),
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

/// A command line, which may be a patch in disguise.
pub(crate) fn shell(command: String) -> Action {
    let files = if command.contains("apply_patch") {
        patched_files(&command)
    } else {
        Vec::new()
    };
    if files.is_empty() {
        Action::Shell(command)
    } else {
        Action::Edit(files)
    }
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
    let file = |line: &str| {
        let (verb, path) = line.trim_start().strip_prefix("*** ")?.split_once(": ")?;
        ["Add File", "Update File", "Delete File", "Move to"]
            .contains(&verb)
            .then(|| path.trim().to_owned())
    };
    patch.lines().filter_map(file).collect()
}

fn todo(item: &Json) -> Option<Todo> {
    Some(Todo {
        text: item.any(&["content", "step", "description"]).string()?,
        status: todo_status(&item.get("status").word()),
    })
}

pub(crate) fn todo_status(status: &str) -> TodoStatus {
    match status {
        "in_progress" | "inProgress" => TodoStatus::InProgress,
        "completed" | "done" | "closed" | "cancelled" | "canceled" | "deleted" => {
            TodoStatus::Closed
        }
        _ => TodoStatus::Pending,
    }
}

/// The number that follows the first `label` in `text`.
pub(crate) fn number_after(text: &str, label: &str) -> Option<i64> {
    let rest = text.split_once(label)?.1.trim_start();
    rest[..rest
        .find(|c: char| !c.is_ascii_digit() && c != '-')
        .unwrap_or(rest.len())]
        .parse()
        .ok()
}

pub(crate) fn exit_status(code: i64) -> Status {
    match code {
        0 => Status::Ok,
        -1 | 130 => Status::Interrupted,
        _ => Status::Failed,
    }
}
