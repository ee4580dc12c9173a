//! Pairs Codex's tool calls with their results.
//!
//! A result comes as the call's output, as a later item, or as the output of a call that polls a
//! process which has gone on in the background.

use ctx_step::{Action, Status, What};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use super::{script, subagents};
use crate::decode::{Key, Out, Recent};
use crate::tags;
use crate::tools::{self, Tool};

/// What an item must match to be the result of an open call.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Shape {
    Command(Key),
    Edit,
    Other,
}

impl Shape {
    fn of(action: &Action) -> Self {
        match action {
            Action::Shell(command) => Self::Command(Key::of(command)),
            Action::Edit(_) => Self::Edit,
            _ => Self::Other,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Calls {
    /// The calls that have no exit status yet.
    open: Recent<(String, Shape), 256>,
    /// Each call that polls a process or closes a sub-agent, with the job that it means.
    polls: Recent<(Key, String), 64>,
    /// The questions that wait for an answer, by their ids.
    questions: Recent<(Key, Clean), 16>,
    /// The user's own command that was last recorded as an item, which a message then repeats.
    users_command: Option<Key>,
}

impl Calls {
    /// Decodes a call or its output, as the model saw it. Returns whether it was a call.
    pub(super) fn model_item(&mut self, item: &Json, out: &mut Out) -> bool {
        let (id, name) = (item.get("call_id").word(), item.get("name").word());
        match &*item.get("type").word() {
            "function_call_output" | "custom_tool_call_output" => {
                self.output(&id, &item.get("output"), out);
                return false;
            }
            "custom_tool_call" if name == "exec" => {
                let code = item.get("input").word();
                if let Some(process) = script::polled_process(&code) {
                    self.polls.add((Key::of(&*id), process));
                }
                let actions = script::actions(&code);
                for (n, (tool, action)) in actions.iter().enumerate() {
                    let id = format!("{id}/{n}");
                    out.action(&id, tool, action, None);
                    self.open.add((id, Shape::of(action)));
                }
            }
            "custom_tool_call" => self.call(&id, &name, &item.get("input"), out),
            "local_shell_call" => self.call(&id, "shell", &item.get("action"), out),
            "function_call" => {
                let text = item.get("arguments").word();
                let arguments = Json::parse(&text, &[]).unwrap_or_else(|| item.get("arguments"));
                self.function_call(&id, &name, &arguments, out);
            }
            _ => return false,
        }
        true
    }

    fn function_call(&mut self, id: &str, name: &str, arguments: &Json, out: &mut Out) {
        if let Some(process) = arguments.get("session_id").string()
            && out.call_of_job(&process).is_some()
        {
            return self.polls.add((Key::of(id), process));
        }
        self.call(id, name, arguments, out);
        match out.tool_of(id) {
            Some(Tool::Ask) => {
                for asked in arguments.get("questions").items() {
                    let question = Clean::new(&asked.get("question").word()).start(1_000);
                    self.questions
                        .add((Key::of(&*asked.get("id").word()), question));
                }
            }
            Some(tool @ (Tool::StopJob | Tool::WakeAgent)) => {
                subagents::directed(tool, arguments, out);
            }
            _ => {}
        }
    }

    fn call(&mut self, id: &str, name: &str, input: &Json, out: &mut Out) {
        out.call(id, name, input);
        let shape = match out.tool_of(id) {
            Some(Tool::Shell) => Shape::of(&tools::action(Tool::Shell, &input.open())),
            Some(Tool::Patch | Tool::Edit) => Shape::Edit,
            _ => Shape::Other,
        };
        self.open.add((id.to_owned(), shape));
    }

    /// Decodes a command or a change of files that has ended.
    pub(super) fn completed_item(&mut self, item: &Json, out: &mut Out) {
        let state = item.get("status");
        let (tool, action, status, output) = match &*item.get("type").word() {
            "CommandExecution" => {
                let status = match item.get("exit_code").int() {
                    _ if state.is("declined") => Status::Rejected,
                    Some(code) => tools::exit_status(code),
                    None => Status::Unknown,
                };
                let action = tools::shell(tools::command(&item.get("command")));
                (
                    "exec_command",
                    action,
                    status,
                    item.get("aggregated_output"),
                )
            }
            "FileChange" => {
                let changes = item.get("changes").fields();
                let paths = changes.into_iter().map(|(path, _)| path.into_owned());
                let status = if state.is("completed") {
                    Status::Ok
                } else {
                    Status::Failed
                };
                (
                    "apply_patch",
                    Action::Edit(paths.collect()),
                    status,
                    item.get("stderr"),
                )
            }
            _ => return,
        };

        if let Action::Shell(line) = &action
            && item.get("source").is("user_shell")
        {
            self.users_command = Some(Key::of(line.trim()));
            let id = out.users_command(line);
            return out.result(&id, status, || output.text());
        }

        let shape = Shape::of(&action);
        let id = match self.open.take(|(_, own)| *own == shape) {
            Some((id, _)) => id,
            None => item.get("id").word().into_owned(),
        };
        let folder = item.get("cwd").str();
        let folder = folder.as_deref().map(crate::spelling::without_file_scheme);
        out.action(&id, tool, &action, folder.as_deref());
        out.result(&id, status, || output.text());
    }

    /// Decodes the message that tells the model of a command that the user ran with `!`.
    pub(super) fn users_command(&mut self, message: &str, out: &mut Out) {
        let line = tags::content(message, "command").unwrap_or_default();
        if line.is_empty() || self.users_command.take() == Some(Key::of(line)) {
            return;
        }
        let result = tags::content(message, "result").unwrap_or_default();
        let (head, printed) = result.split_once("\nOutput:").unwrap_or((result, ""));
        let id = out.users_command(line);
        match tools::number_after(head, "Exit code:") {
            Some(code) => out.result(&id, tools::exit_status(code), || printed.trim().to_owned()),
            None => out.ended(&id, printed.trim()),
        }
    }

    /// Gives the results that the script `id` printed to its commands, if there is one for each.
    fn settle_by_receipts(&mut self, id: &str, printed: &Json, out: &mut Out) -> bool {
        let key = Key::of(id);
        let is_own = |(open, shape): &&(String, Shape)| {
            let rest = open.strip_prefix(id).unwrap_or_default();
            matches!(shape, Shape::Command(_)) && rest.starts_with('/')
        };
        let own = self.open.newest_first().filter(is_own);
        let mut commands: Vec<_> = own.map(|(open, _)| open.clone()).collect();
        commands.reverse();
        let polled = self.polls.find(|(poll, _)| *poll == key);
        commands.extend(polled.and_then(|(_, process)| out.call_of_job(process)));
        if commands.is_empty() {
            return false;
        }
        let receipts = script::receipts(&printed.parts());
        if receipts.len() != commands.len() {
            return false;
        }
        self.polls.take(|(poll, _)| *poll == key);
        for (command, receipt) in commands.iter().zip(receipts) {
            if let Some(process) = &receipt.process {
                out.background(command, process, process);
            }
            let status = receipt
                .exit_code
                .map_or(Status::Unknown, tools::exit_status);
            out.result(command, status, || receipt.output.clone());
            if status != Status::Unknown {
                self.open.retain(|(open, _)| open != command);
            }
        }
        true
    }

    fn output(&mut self, id: &str, output: &Json, out: &mut Out) {
        let text = output.get("content").string();
        let text = text.unwrap_or_else(|| output.text());
        let wrapped = Json::parse(&text, &[]).unwrap_or_default();
        if self.structured_output(id, &wrapped, out) {
            return;
        }
        let head = &text[..text.floor_char_boundary(300)];
        let head = head.split("\nOutput:").next().unwrap_or(head);
        let status = status_of(head, &wrapped);
        let printed = || match wrapped.get("output").string() {
            Some(printed) => printed,
            None => text[head.len()..]
                .strip_prefix("\nOutput:\n")
                .unwrap_or(&text)
                .to_owned(),
        };

        let is_script = head.starts_with("Script ");
        if is_script && self.settle_by_receipts(id, output, out) {
            return self.settle(id, status, None, out);
        }

        // How a script ended says nothing of a process that it polled.
        let key = Key::of(id);
        let polled = self.polls.take(|(poll, _)| *poll == key);
        let call = polled
            .as_ref()
            .filter(|_| !is_script)
            .and_then(|(_, process)| out.call_of_job(process));
        let id = call.as_deref().unwrap_or(id);
        if let Some(process) = tools::number_after(head, "Process running with session ID") {
            out.background(id, &process.to_string(), &process.to_string());
        }
        // A poll that fails says that the process is gone, and not how it ended.
        let is_lost = polled.is_some() && head.starts_with("write_stdin failed");
        let status = if is_lost { Status::Interrupted } else { status };
        self.settle(id, status, Some(&printed), out);
    }

    /// Gives a result to the call `id`, or to each call of the script `id`. With nothing `printed`,
    /// the script's commands have had results of their own.
    fn settle(
        &mut self,
        id: &str,
        status: Status,
        printed: Option<&dyn Fn() -> String>,
        out: &mut Out,
    ) {
        let is_meant = |open: &str| {
            let rest = open.strip_prefix(id);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let meant = self.open.newest_first().filter(|(open, _)| is_meant(open));
        let meant: Vec<_> = meant.cloned().collect();
        for (open, shape) in meant.into_iter().rev() {
            // A script that ends well says nothing of its commands. Their own items do.
            let awaits_item = open != id && matches!(shape, Shape::Command(_));
            if awaits_item && printed.is_none() {
                continue;
            }
            let status = match status {
                Status::Interrupted => status,
                _ if awaits_item => Status::Unknown,
                _ => status,
            };
            out.result(&open, status, printed.unwrap_or(&String::new));
            if !matches!(status, Status::Unknown | Status::Interrupted) {
                self.open.retain(|(other, _)| *other != open);
            }
        }
    }

    /// Decodes the JSON with which questions and sub-agents are answered. Returns whether that
    /// was all there is to the result.
    fn structured_output(&mut self, id: &str, output: &Json, out: &mut Out) -> bool {
        match out.tool_of(id) {
            Some(Tool::Ask) => {
                for (name, given) in output.get("answers").fields() {
                    let key = Key::of(&*name);
                    let asked = self.questions.take(|(own, _)| *own == key);
                    out.tell(What::Answer {
                        question: asked.as_ref().map_or(&name, |(_, question)| question),
                        answer: &given.get("answers").parts().join(", "),
                    });
                }
            }
            Some(Tool::Delegate) => return subagents::spawned(id, output, out),
            Some(Tool::PollJob) => {
                for (agent, state) in output.get("status").fields() {
                    subagents::state(&agent, &state, out);
                }
            }
            _ => {}
        }
        false
    }
}

/// How a call ended, by the lines before its output.
fn status_of(head: &str, wrapped: &Json) -> Status {
    const EXIT_LABELS: &[&str] = &["Process exited with code", "Exit code:", "exit code:"];
    let stated = || {
        EXIT_LABELS
            .iter()
            .find_map(|label| tools::number_after(head, label))
    };
    if let Some(code) = wrapped
        .get("metadata")
        .get("exit_code")
        .int()
        .or_else(stated)
    {
        return tools::exit_status(code);
    }
    if head.contains("aborted") {
        Status::Interrupted
    } else if head.contains("rejected") {
        Status::Rejected
    } else if head.contains("failed") {
        Status::Failed
    } else if head.contains("Process running") || head.starts_with("Script running") {
        Status::Unknown
    } else {
        Status::Ok
    }
}
