//! Decodes the messages of a session of Cline 3.

use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{Action, Status};
use ctx_text::json::Json;

use super::MESSAGES;
use crate::decode::{Key, Out, blocks};
use crate::{Source, document, tags, tools};

/// The last compaction, which is kept in a file of its own.
struct Compaction {
    /// How many messages came before it.
    after: usize,
    summary: String,
}

fn compaction(messages: &Path) -> Option<Compaction> {
    let path =
        PathBuf::from(messages.to_str()?.strip_suffix(MESSAGES)?.to_owned() + ".compaction.json");
    document::peek(&path, |file| {
        let kept = file.get("messages").items();
        let summary = kept
            .iter()
            .find_map(|it| it.get("metadata").get("summary").string());
        Some(Compaction {
            after: file.get("source_message_count").int()?.try_into().ok()?,
            summary: summary.unwrap_or_default(),
        })
    })
}

pub(super) fn compaction_number(messages: &Path) -> u64 {
    compaction(messages).map_or(0, |it| Key::of((it.after, it.summary)).number())
}

pub(super) fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    let compaction = compaction(&source.path);
    document::read(&source.path, out, |file, out| {
        out.check_version(&file.get("version"), &["1"]);
        let messages = document::messages(&file.get("messages"), out);
        let mut question = String::new();
        for (n, message) in messages.iter().enumerate() {
            out.next_row(message.get("ts").time());
            let content = message.get("content").open();
            if message.get("role").is("assistant") {
                assistant(&content, &mut question, out);
            } else if !message.get("metadata").get("displayRole").is("system") {
                user(&content, &question, out);
            }
            if let Some(it) = &compaction
                && it.after.min(messages.len()) == n + 1
            {
                out.summary(&it.summary);
            }
        }
    })
}

/// The id of one of the several commands or files of the call `id`.
fn part_id(id: &str, n: usize) -> String {
    format!("{id}#{n}")
}

fn assistant(content: &Json, question: &mut String, out: &mut Out) {
    let calls = blocks::of_type(content, "tool_use");
    out.reply(&content.text(), calls.is_empty());
    for call in calls {
        let (id, name) = (call.get("id").word(), call.get("name").word());
        let input = call.get("input").open();
        let actions: Vec<_> = match &*name {
            "run_commands" => listed(&input, &["commands"]).iter().map(command).collect(),
            "read_files" => listed(&input, &["files", "file_paths"])
                .iter()
                .map(file)
                .collect(),
            "submit_and_exit" => return out.reply(&input.get("summary").word(), true),
            "ask_question" => {
                *question = input.get("question").text();
                return out.reply(question, true);
            }
            _ => {
                out.call(&id, &name, &input);
                continue;
            }
        };
        for (n, action) in actions.iter().enumerate() {
            out.action(&part_id(&id, n), &name, action, None);
        }
    }
}

/// The items of the list under one of `keys`. Models also give one item by itself.
fn listed<'a>(input: &Json<'a>, keys: &[&str]) -> Vec<Json<'a>> {
    match input.any(keys).open() {
        list @ Json::Array(_) => list.items(),
        Json::Missing => vec![input.clone()],
        one => vec![one],
    }
}

fn command(item: &Json) -> Action {
    let mut words = vec![item.str().unwrap_or_else(|| item.get("command").word())];
    words.extend(item.get("args").parts());
    tools::shell(words.join(" "))
}

fn file(item: &Json) -> Action {
    Action::Read(item.string().unwrap_or_else(|| item.get("path").text()))
}

fn user(content: &Json, question: &str, out: &mut Out) {
    for block in blocks::of_type(content, "tool_result") {
        match &*block.get("name").word() {
            "ask_question" => out.answer(question, &block.get("content").text()),
            "submit_and_exit" => {}
            _ => result(&block, out),
        }
    }
    let text = content.text();
    let typed = match tags::content(&text, "user_input") {
        Some(typed) => typed,
        None if text.starts_with("<hook_context") || text.starts_with("[SYSTEM]") => "",
        None => tags::content(&text, "user_command").unwrap_or(&text),
    };
    blocks::request(content, &tags::without_blocks(typed, &["mode_notice"]), out);
}

fn result(block: &Json, out: &mut Out) {
    let (id, content) = (block.get("tool_use_id").word(), block.get("content").open());
    let text = content.text();
    let has_parts = out.tool_of(&id).is_none();
    if block.get("is_error").is_true() {
        let id = if has_parts {
            part_id(&id, 0)
        } else {
            id.into_owned()
        };
        return out.result(&id, Status::Rejected, || text.clone());
    }
    if has_parts {
        for (n, part) in content.items().iter().enumerate() {
            outcome(&part_id(&id, n), part, out);
        }
    } else if let Some(report) = Json::parse(&text, &[]).filter(|it| it.get("success").exists()) {
        outcome(&id, &report, out);
    } else {
        out.returned(&id, None, &text);
    }
}

fn outcome(id: &str, report: &Json, out: &mut Out) {
    let error = report.get("error").word();
    let status = match tools::number_after(&error, "exited with code") {
        _ if report.get("success").is_true() => Status::Ok,
        Some(code) => tools::exit_status(code),
        None if error.contains("timed out") || error.contains("abort") => Status::Interrupted,
        None => Status::Failed,
    };
    out.result(id, status, || {
        report.get("result").string().unwrap_or(error.to_string())
    });
}
