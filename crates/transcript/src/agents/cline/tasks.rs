//! The task folders of Cline before version 3, which Roo Code and Kilo have taken over.
//!
//! Only the history that was sent to the model is read, since only it holds exit statuses.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ctx_step::{About, Action, Status, What};
use ctx_text::json::Json;

use super::xml;
use crate::decode::{Out, blocks};
use crate::discover::{entries, folder_name};
use crate::spec::{Document, Format, Spec};
use crate::{Found, Homes, Source, document, editors, tags, todos, tools};

const HISTORY: &str = "api_conversation_history.json";
/// The tags around what a person typed.
const TYPED: &[&str] = &["task", "user_message", "feedback", "answer"];

/// The format of the tasks whose files `is_own` accepts.
pub(in crate::agents) const fn format(is_own: fn(&Path) -> bool) -> Format {
    Format {
        id_in,
        look_beside,
        document: Some(Document::of(is_own, read)),
        ..Format::PLAIN
    }
}

pub(in crate::agents) fn is_task(path: &Path) -> bool {
    path.ends_with(HISTORY)
}

pub(in crate::agents) fn is_task_of(extension: &str, path: &Path) -> bool {
    is_task(path) && folder_name(path, 3).is_some_and(|name| name == extension)
}

pub(super) fn id_in(path: &Path) -> Option<String> {
    folder_name(path, 1).filter(|_| is_task(path))
}

pub(in crate::agents) fn find_in(spec: &'static Spec, storage: &Path, found: &mut Found) {
    let tasks = storage.join("tasks");
    if found.look(&tasks) {
        found.add_files(spec, entries(&tasks).map(|(_, task)| task.join(HISTORY)));
    }
}

pub(in crate::agents) fn find_in_editors(
    spec: &'static Spec,
    extension: &str,
    homes: &Homes,
    found: &mut Found,
) {
    for user in editors::user_folders(homes, editors::ALL) {
        find_in(spec, &user.join("globalStorage").join(extension), found);
    }
}

pub(super) fn look_beside(path: &Path, about: &mut About) {
    document::peek(&path.with_file_name("history_item.json"), |item| {
        about.parent = item.get("parentTaskId").string();
        about.folder = Some(item.get("workspace").string()?.into());
        Some(())
    });
    if about.folder.is_none() {
        about.folder = folder_in_first_message(path).or_else(|| folder_in_index(path, &about.id));
    }
}

/// The index of all tasks is large, and this is cheaper.
fn folder_in_first_message(path: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    let file = ctx_files::open(path).ok()?;
    file.take(64 << 10).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    let (_, details) = start.split_once("<environment_details>")?;
    let (_, rest) = details.split_once(" Directory (")?;
    let (escaped, _) = rest.split_once(") Files")?;
    Some(Json::Raw(&format!("\"{escaped}\"")).string()?.into())
}

fn folder_in_index(path: &Path, id: &str) -> Option<PathBuf> {
    let index = path.ancestors().nth(3)?.join("state/taskHistory.json");
    document::peek(&index, |tasks| {
        let task = tasks.items().into_iter().find(|it| it.get("id").is(id))?;
        Some(task.get("cwdOnTaskInitialization").string()?.into())
    })
}

pub(super) fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    document::read(&source.path, out, |history, out| {
        let mut task = Task::default();
        for message in document::messages(history, out) {
            out.next_row(message.get("ts").time());
            let content = message.get("content").open();
            if message.get("isSummary").is_true() {
                out.summary(content.parts().first().map_or("", |part| part));
            } else if message.get("role").is("assistant") {
                task.assistant(&content, out);
            } else if !message.get("isTruncationMarker").is_true() {
                task.user(&content, out);
            }
        }
    })
}

/// What the result of a call is.
enum Expected {
    /// The output of a command.
    Output,
    /// The answer to this question.
    Answer(String),
    /// What the user says to the end of a turn.
    Feedback,
    Other,
}

#[derive(Default)]
struct Task {
    /// The calls that wait for a result, by their ids.
    open: Vec<(String, Expected)>,
}

impl Task {
    fn assistant(&mut self, content: &Json, out: &mut Out) {
        self.open.clear();
        let text = tags::without_blocks(&content.text(), &["thinking"]);
        let (words, tagged) = xml::split(&text);
        let calls = blocks::of_type(content, "tool_use");
        out.reply(words, tagged.is_none() && calls.is_empty());

        if let Some((tool, body)) = tagged {
            let argument = |name: &str| tags::content(body, name).unwrap_or_default().to_owned();
            self.call(out.memory.cite.line.to_string(), tool, &argument, out);
        }
        for call in calls {
            let input = call.get("input").open();
            let argument = |name: &str| input.get(name).text();
            self.call(
                call.get("id").text(),
                &call.get("name").word(),
                &argument,
                out,
            );
        }
    }

    fn call(&mut self, id: String, tool: &str, argument: &dyn Fn(&str) -> String, out: &mut Out) {
        // Each tool has only one of the two names.
        let either = |one, other| argument(one) + &argument(other);
        let checklist = either("task_progress", "todos");
        if !checklist.is_empty() {
            out.tell(What::Todos(&todos::checklist(&checklist)));
        }

        let action = match tool {
            "attempt_completion" | "plan_mode_respond" => {
                out.reply(&either("result", "response"), true);
                return self.open.push((id, Expected::Feedback));
            }
            "ask_followup_question" => {
                out.reply(&argument("question"), true);
                return self.open.push((id, Expected::Answer(argument("question"))));
            }
            "summarize_task" | "condense" => return out.summary(&argument("context")),
            "execute_command" => tools::shell(argument("command")),
            "apply_patch" => Action::Edit(tools::patched_files(&either("input", "patch"))),
            "write_to_file" | "replace_in_file" | "apply_diff" | "insert_content"
            | "search_and_replace" | "search_replace" | "edit_file" | "edit" => Action::Edit(vec![
                either("path", "file_path") + &argument("absolutePath"),
            ]),
            "read_file" => Action::Read(argument("path")),
            "new_task" => Action::Delegate(either("message", "context")),
            _ => Action::Other(argument("path")),
        };
        let folder = Some(argument("cwd")).filter(|folder| !folder.is_empty());
        out.action(&id, tool, &action, folder.as_deref());
        let expected = match action {
            Action::Shell(_) => Expected::Output,
            _ => Expected::Other,
        };
        self.open.push((id, expected));
    }

    fn user(&mut self, content: &Json, out: &mut Out) {
        for block in blocks::of_type(content, "tool_result") {
            let (id, text) = (block.get("tool_use_id").word(), block.get("content").text());
            let place = self.open.iter().position(|(open, _)| *open == id);
            self.result(place, after_heading(&text).unwrap_or(&text), out);
        }
        let mut texts = content.parts().into_iter();
        while let Some(text) = texts.next() {
            match after_heading(&text) {
                Some("") => self.result(Some(0), &texts.next().unwrap_or_default(), out),
                Some(output) => self.result(Some(0), output, out),
                None if text.starts_with("<environment_details>") => {}
                None => out.user(typed(&text), None),
            }
        }
    }

    fn result(&mut self, place: Option<usize>, output: &str, out: &mut Out) {
        let Some(place) = place.filter(|place| *place < self.open.len()) else {
            return;
        };
        let (id, expected) = self.open.remove(place);
        let (heading, printed) = output.split_once("Output:").unwrap_or((output, ""));
        let status = stated_status(output);
        match (expected, status) {
            (Expected::Answer(question), _) => return out.answer(&question, typed(output)),
            (Expected::Feedback, _) => return out.user(typed(output), None),
            (Expected::Output, Some(Status::Failed)) => {
                out.result(&id, Status::Rejected, String::new);
            }
            (_, Some(status)) => out.result(&id, status, || output.to_owned()),
            (Expected::Output, None) => {
                let code =
                    tools::number_after(&heading.to_lowercase().replace(':', ""), "exit code");
                out.returned(&id, code, printed);
            }
            (Expected::Other, None) => out.result(&id, Status::Ok, || output.to_owned()),
        }
        // Any other result holds files and output, whose tags are not the user's.
        if status == Some(Status::Rejected) {
            let said = Json::parse(output, &[]).and_then(|it| it.get("feedback").string());
            out.user(said.as_deref().unwrap_or_else(|| typed(output)), None);
        }
    }
}

/// What follows a heading such as `[read_file for 'a.py'] Result:`.
fn after_heading(text: &str) -> Option<&str> {
    Some(text.strip_prefix('[')?.split_once("] Result:")?.1.trim())
}

/// What a person typed, if `text` holds any of it.
fn typed(text: &str) -> &str {
    let blocks = TYPED
        .iter()
        .filter_map(|tag| Some((text.find(&format!("<{tag}>"))?, tag)));
    let first = blocks.min().and_then(|(_, tag)| tags::content(text, tag));
    first.unwrap_or_default()
}

/// How a call ended, if the start of its result says that it did not succeed.
fn stated_status(output: &str) -> Option<Status> {
    const STARTS: &[(&str, Status)] = &[
        ("The user denied", Status::Rejected),
        ("{\"status\":\"denied\"", Status::Rejected),
        ("Skipping tool", Status::Rejected),
        ("Task was interrupted", Status::Interrupted),
        ("The tool execution failed", Status::Failed),
        ("{\"status\":\"error\"", Status::Failed),
        ("Unable to apply diff", Status::Failed),
    ];
    let stated = STARTS.iter().find(|(start, _)| output.starts_with(start));
    stated.map(|(_, status)| *status)
}
