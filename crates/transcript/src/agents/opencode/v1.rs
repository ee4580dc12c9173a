//! The tables of opencode 1, in which a message has its parts in rows of their own.

use ctx_step::{Ending, IMAGE_ONLY, Status, What};
use ctx_text::json::Json;
use rusqlite::Connection;

use super::reverted_message;
use crate::decode::Out;
use crate::tools::{self, Tool};
use crate::{database, tags};

/// What is known of a message only once its last part has been read.
#[derive(Default)]
struct Message {
    id: String,
    error: Option<Ending>,
    has_image: bool,
    /// How many steps came before it.
    told_before: usize,
}

impl Message {
    fn close(self, out: &mut Out) {
        if self.has_image && out.memory.told == self.told_before {
            out.user(IMAGE_ONLY, None);
        }
        if let Some(ending) = self.error {
            out.end_turn(ending);
        }
    }
}

pub(super) fn read(db: &Connection, out: &mut Out) -> rusqlite::Result<()> {
    let session = out.about().id.clone();
    let reverted = reverted_message(db, "session", &session)?;
    let mut query = db.prepare(
        "SELECT m.id, m.data, p.data, coalesce(p.time_created, m.time_created)
         FROM message m LEFT JOIN part p ON p.message_id = m.id
         WHERE m.session_id = ?1 ORDER BY m.time_created, m.id, p.id",
    )?;
    let mut rows = query.query([&session])?;
    let (mut current, mut undone_from) = (Message::default(), None);
    while let Some(row) = rows.next()? {
        let id = database::text(row, 0).unwrap_or_default();
        if id != current.id {
            std::mem::take(&mut current).close(out);
            current.told_before = out.memory.told;
            current.id = id;
        }
        out.next_row(database::time(row, 3));
        if reverted.as_ref() == Some(&current.id) {
            undone_from.get_or_insert(out.memory.cite.line);
        }

        let [message, part] = [1, 2].map(|column| database::text(row, column));
        let message = Json::parse(message.as_deref().unwrap_or("{}"), &[]);
        let part = Json::parse(part.as_deref().unwrap_or("{}"), &[&["state"]]);
        let (Some(message), Some(part)) = (message, part) else {
            out.damaged();
            continue;
        };
        decode(&message, &part, out);
        current.error = ending(&message.get("error"));
        current.has_image |= part.get("type").is("file") && message.get("role").is("user");
    }
    current.close(out);

    if let Some(line) = undone_from {
        out.memory.cite.line += 1;
        out.rewind(line);
    }
    Ok(())
}

fn ending(error: &Json) -> Option<Ending> {
    let name = error.get("name").str()?;
    if name.contains("Aborted") {
        return Some(Ending::Interrupted);
    }
    let message = error.get("data").get("message").string();
    Some(Ending::Failed(message.unwrap_or(name.into_owned())))
}

fn decode(message: &Json, part: &Json, out: &mut Out) {
    let text = || part.get("text").word();
    match &*part.get("type").word() {
        "text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {}
        "text" if message.get("role").is("user") => out.user(&text(), None),
        "text" if message.get("summary").is_true() => out.tell(What::Summary(&text())),
        "text" => out.reply(&text(), message.get("finish").is("stop")),
        "compaction" => out.tell(What::Compaction),
        "tool" => tool(part, out),
        _ => {}
    }
}

/// Yields a call and its result. Version 2 keeps them in much the same way.
pub(super) fn tool(part: &Json, out: &mut Out) {
    let (id, state) = (part.any(&["callID", "id"]).word(), part.get("state").open());
    out.call(
        &id,
        &part.any(&["tool", "name"]).word(),
        &state.get("input"),
    );

    let (error, metadata) = (state.get("error"), state.get("metadata").open());
    let error = error.str().unwrap_or_else(|| error.get("message").word());
    let status = match (&*state.get("status").word(), metadata.get("exit")) {
        // A time-out and Esc both leave a null.
        ("completed", Json::Raw("null")) => Status::Interrupted,
        ("completed", exit) => exit.int().map_or(Status::Ok, tools::exit_status),
        ("error", _) if error.contains("abort") || error.contains("interrupted") => {
            Status::Interrupted
        }
        ("error", _) if error.contains("rejected") => Status::Rejected,
        ("error", _) => Status::Failed,
        _ => return,
    };
    out.result(&id, status, || {
        let output = match &*error {
            "" => state.any(&["output", "content"]).text(),
            error => error.to_owned(),
        };
        tags::content(&output, "task_result")
            .unwrap_or(&output)
            .to_owned()
    });

    if out.tool_of(&id) == Some(Tool::Ask) {
        let questions = state.get("input").get("questions").items();
        for (asked, answer) in questions.iter().zip(metadata.get("answers").items()) {
            out.tell(What::Answer {
                question: &asked.get("question").word(),
                answer: &answer.parts().join(", "),
            });
        }
    }
}
