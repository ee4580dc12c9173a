//! Decodes the document of a chat in VS Code, in which each request holds its whole response.

use std::io;

use ctx_step::{Action, Ending, Status};
use ctx_text::json::Json;

use super::edit_log;
use crate::decode::Out;
use crate::{Source, document, path_of_uri, tools};

pub(super) fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    if source.is_one_document() {
        return document::read(&source.path, out, chat);
    }
    let log = document::text(&source.path)?;
    let (replayed, damaged) = edit_log::replay(&log);
    out.memory.coverage.damaged += damaged;
    chat(&replayed.open(), out);
    Ok(())
}

fn chat(chat: &Json, out: &mut Out) {
    out.check_version(&chat.get("version"), &["1", "2", "3"]);
    for request in document::messages(&chat.get("requests"), out) {
        let is_taken_back =
            request.get("isHidden").is_true() || request.get("shouldBeRemovedOnSend").exists();
        if !is_taken_back {
            turn(&request, out);
        }
    }
}

fn turn(request: &Json, out: &mut Out) {
    out.next_row(request.get("timestamp").time());
    let is_typed =
        !request.get("isSystemInitiated").is_true() && !request.get("confirmation").exists();
    if is_typed {
        let message = request.get("message");
        out.user(
            &message.str().unwrap_or_else(|| message.get("text").word()),
            None,
        );
    }

    let metadata = request.get("result").get("metadata").open();
    let mut summaries = metadata.get("summaries").items();
    if summaries.is_empty() {
        summaries.push(metadata.get("summary"));
    }
    for summary in summaries.iter().filter_map(|it| it.get("text").str()) {
        out.next_row(None);
        out.summary(&summary);
    }

    let ending = ending(request);
    let mut words = String::new();
    for part in request.get("response").items() {
        match &*part.get("kind").word() {
            "" | "markdownContent" => words.push_str(&prose(&part)),
            "inlineReference" => words.push_str(&reference(&part)),
            kind @ ("toolInvocationSerialized" | "textEditGroup" | "notebookEditGroup") => {
                out.next_row(None);
                out.reply(&std::mem::take(&mut words), false);
                act(kind, &part, ending == Some(Ending::Finished), out);
            }
            "questionCarousel" => answers(&part, out),
            _ => {}
        }
    }
    out.next_row(request.get("modelState").get("completedAt").time());
    out.reply(&words, false);
    if let Some(ending) = ending {
        out.end_turn(ending);
    }
}

/// How the turn ended, unless it is still running or waits for the user.
fn ending(request: &Json) -> Option<Ending> {
    const COMPLETE: i64 = 1;
    const CANCELLED: i64 = 2;
    const FAILED: i64 = 3;

    let (state, result) = (
        request.get("modelState").get("value").int(),
        request.get("result"),
    );
    let error = result.get("errorDetails").get("message").string();
    if state == Some(CANCELLED) || request.get("isCanceled").is_true() {
        Some(Ending::Interrupted)
    } else if state == Some(FAILED) || error.is_some() {
        Some(Ending::Failed(error.unwrap_or_default()))
    } else {
        let is_complete = state == Some(COMPLETE) || (state.is_none() && result.exists());
        is_complete.then_some(Ending::Finished)
    }
}

/// The words of a part, unless it is only the fence that the editor puts around an edit.
fn prose(part: &Json) -> String {
    let value = part.any(&["value", "content"]);
    let text = value.str().unwrap_or_else(|| value.get("value").word());
    let is_fence = text.contains("```") && text.trim().chars().all(|c| c == '`');
    if is_fence {
        String::new()
    } else {
        text.into_owned()
    }
}

/// The name of the file or symbol that a reply links to.
fn reference(part: &Json) -> String {
    let target = part.get("inlineReference").open();
    let name = part.get("name").str().or(target.get("name").str());
    let path = target
        .get("path")
        .str()
        .or(target.get("uri").get("path").str());
    let name = name.or(path).unwrap_or_default();
    name.rsplit('/').next().unwrap_or_default().to_owned()
}

fn act(kind: &str, part: &Json, has_turn_ended: bool, out: &mut Out) {
    let id = &out.memory.cite.line.to_string();
    if kind != "toolInvocationSerialized" {
        let path = part.get("uri").any(&["fsPath", "path"]).string();
        out.action(id, "edit", &Action::Edit(path.into_iter().collect()), None);
        return out.result(id, Status::Ok, String::new);
    }

    let (name, details) = (
        part.get("toolId").word(),
        part.get("toolSpecificData").open(),
    );
    let action = match &*details.get("kind").word() {
        "todoList" => return out.todos(&details.get("todoList")),
        "terminal" => tools::shell(command(&details)),
        "subagent" => Action::Delegate(details.any(&["description", "prompt"]).text()),
        _ if name.ends_with("readFile") => Action::Read(file_named_by(part).unwrap_or_default()),
        _ => Action::Other(String::new()),
    };
    let folder = details.get("cwd").get("path").str();
    out.action(id, &name, &action, folder.as_deref());

    let output = match details.get("result").str() {
        Some(report) => report,
        None => details.get("terminalCommandOutput").get("text").word(),
    };
    match details.get("terminalCommandState").get("exitCode").int() {
        _ if was_refused(part) => out.result(id, Status::Rejected, String::new),
        Some(code) => out.result(id, tools::exit_status(code), || output.to_string()),
        None if has_turn_ended || !matches!(action, Action::Shell(_)) => out.ended(id, &output),
        None => {}
    }
}

fn command(details: &Json) -> String {
    let line = details.get("commandLine");
    let line = line.any(&["userEdited", "toolEdited", "original"]).string();
    line.unwrap_or_else(|| details.get("command").text())
}

fn file_named_by(part: &Json) -> Option<String> {
    let (uri, _) = part.get("invocationMessage").get("uris").fields().pop()?;
    let path = path_of_uri(uri.split('#').next()?)?;
    Some(path.to_string_lossy().into_owned())
}

fn was_refused(part: &Json) -> bool {
    const DENIED: i64 = 0;
    const SKIPPED: i64 = 5;
    let confirmation = part.get("isConfirmed");
    matches!(confirmation, Json::Raw("false"))
        || matches!(confirmation.get("type").int(), Some(DENIED | SKIPPED))
}

fn answers(part: &Json, out: &mut Out) {
    let given = part.get("data").open();
    for question in part.get("questions").items() {
        let answer = given.get(&question.get("id").word()).strings(2);
        out.answer(&question.any(&["message", "title"]).text(), &answer);
    }
}
