//! The tables of opencode 2, in which each message is one row.

use ctx_step::{Ending, Status, What};
use ctx_text::json::Json;
use rusqlite::Connection;

use super::{reverted_message, v1};
use crate::decode::Out;
use crate::{database, tools};

pub(super) fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let session = out.about().id.clone();
    let reverted = reverted_message(db, "session_v2", &session)?;
    let mut query = db.prepare(
        "SELECT id, type, data, time_created FROM session_message
         WHERE session_id = ?1 ORDER BY seq",
    )?;
    let (mut rows, mut undone_from) = (query.query([&session])?, None);
    while let Some(row) = rows.next()? {
        out.next_row(database::time(row, 3));
        let [id, kind, data] = [0, 1, 2].map(|it| database::text(row, it).unwrap_or_default());
        if reverted.as_ref() == Some(&id) {
            undone_from = Some(out.memory.cite.line);
        }
        match Json::parse(&data, &[]) {
            Some(message) => decode(&id, &kind, &message, out),
            None => out.damaged(),
        }
    }
    if let Some(line) = undone_from {
        out.memory.cite.line += 1;
        out.rewind(line);
    }
    Ok(())
}

fn decode(id: &str, kind: &str, message: &Json, out: &mut Out) {
    match kind {
        "user" => {
            let has_files = !message.get("files").items().is_empty();
            out.user_or_image(&message.get("text").word(), has_files);
        }
        "assistant" => assistant(message, out),
        "shell" => shell(id, message, out),
        "compaction" if message.get("status").is("completed") => {
            out.tell(What::Compaction);
            out.summary(&message.get("summary").word());
        }
        "idle" if message.get("outcome").is("succeeded") => out.end_turn(Ending::Finished),
        "idle" if message.get("outcome").is("interrupted") => out.end_turn(Ending::Interrupted),
        "location-switched" => out.set_folder(&message.get("location").get("directory").word()),
        _ => {}
    }
}

fn assistant(message: &Json, out: &mut Out) {
    for part in message.get("content").items() {
        match &*part.get("type").word() {
            "text" => out.reply(&part.get("text").word(), message.get("finish").is("stop")),
            "tool" => v1::tool(&part, out),
            _ => {}
        }
    }
    let error = message.get("error");
    if error.get("type").is("aborted") {
        out.end_turn(Ending::Interrupted);
    } else if error.exists() {
        out.end_turn(Ending::Failed(error.get("message").text()));
    }
}

/// A command that the user ran from the prompt, which leaves no turn open.
fn shell(id: &str, message: &Json, out: &mut Out) {
    let had_ended = out.has_turn_ended();
    out.call(id, "shell", message);
    let output = message.get("output");
    let output = output.str().unwrap_or_else(|| output.get("output").word());
    let status = match message.get("exit").int() {
        Some(code) => tools::exit_status(code),
        None if message.get("status").is("running") => return,
        None => Status::Interrupted,
    };
    out.result(id, status, || output.to_string());
    if had_ended {
        out.end_turn(Ending::Finished);
    }
}
