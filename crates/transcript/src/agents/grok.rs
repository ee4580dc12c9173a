//! Grok Build: `sessions/<encoded path>/<id>/updates.jsonl`, a stream of updates in which a message
//! comes in chunks.

use std::path::{Path, PathBuf};

use ctx_step::{About, Action, Agent, Cite, Ending, Status, What};
use ctx_text::Clean;
use ctx_text::json::Json;
use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::decode::{self, Decoder, Out, Recent};
use crate::discover::{entries, folder_name};
use crate::spec::{Checked, Dialect, Format, Launch, Spec};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, document, spelling, tags};

const UPDATES: &str = "updates.jsonl";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "grok",
        name: "Grok Build",
    },
    place: "`~/.grok/sessions/` (`GROK_HOME`)",
    checked: Checked::Files,
    launch: Some(Launch {
        program: "grok",
        resume: Some(&["--resume"]),
        prompt: Some(&[]),
    }),
    // It runs Claude Code's hooks, and takes no text from any of them.
    dialect: Dialect {
        translate: |payload| *payload = serde_json::json!({ "hook_event_name": "Unheard" }),
        is_borrowing: |_, payload| payload["hookEventName"].is_string(),
        ..Dialect::USUAL
    },
    find,
    format: Format {
        recognises: |row| row.get("params").get("update").exists(),
        decoder: decode::resume::<Updates>,
        eager: &[&["params"], &["update"]],
        id_in: |path| folder_name(path, 1).filter(|_| path.ends_with(UPDATES)),
        is_identified: |_| true,
        look_beside,
        ..Format::PLAIN
    },
    tools: &[
        ("runterminalcmd", Tool::Shell),
        ("runterminalcommand", Tool::Shell),
        ("searchreplace", Tool::Edit),
        ("spawnsubagent", Tool::Delegate),
        // A call may hold only the items that change, and an update with all of them follows.
        ("todowrite", Tool::Other),
    ],
    ..Spec::PLAIN
};

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let sessions = homes.folder("GROK_HOME", ".grok").join("sessions");
    if !found.look(&sessions) {
        return;
    }
    for (_, project) in entries(&sessions) {
        if scope.may_hold(project_of(&project).as_deref()) {
            found.add_files(&SPEC, entries(&project).map(|(_, it)| it.join(UPDATES)));
        }
    }
}

/// A path that is too long for a folder's name is kept in a file.
fn project_of(folder: &Path) -> Option<PathBuf> {
    let path = match ctx_files::read_text(&folder.join(".cwd")) {
        Ok(text) => text.trim().to_owned(),
        Err(_) => spelling::unescaped(&folder_name(folder, 0)?),
    };
    path.contains(['/', '\\']).then(|| path.into())
}

fn look_beside(path: &Path, about: &mut About) {
    about.folder = path.ancestors().nth(2).and_then(project_of);
    about.parent = document::peek(&path.with_file_name("summary.json"), |summary| {
        let is_subagent = summary.get("session_kind").word().starts_with("subagent");
        is_subagent.then(|| summary.get("parent_session_id").text())
    });
}

/// A message whose chunks are still coming.
#[derive(Serialize, Deserialize)]
struct Message {
    is_users: bool,
    /// A secret may be split between two chunks, so they are redacted together, when they are saved.
    #[serde(serialize_with = "redacted")]
    text: String,
    cite: Cite,
    at: Option<Timestamp>,
}

fn redacted<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    Clean::new(text).serialize(serializer)
}

#[derive(Default, Serialize, Deserialize)]
struct Updates {
    message: Option<Message>,
    /// The number and the line of each request.
    prompts: Recent<(i64, usize), 512>,
    todos: crate::todos::Merged,
}

impl Decoder for Updates {
    fn record(&mut self, row: &Json, out: &mut Out) {
        let update = row.get("params").get("update");
        let kind = update.get("sessionUpdate").word();
        if kind == "hook_execution" || kind == "agent_thought_chunk" {
            return;
        }
        let seconds = row.get("timestamp").int();
        out.memory.at = seconds
            .and_then(|it| Timestamp::from_second(it).ok())
            .or(out.memory.at);
        if kind == "user_message_chunk" || kind == "agent_message_chunk" {
            return self.chunk(kind == "user_message_chunk", &update, out);
        }

        self.finish(out);
        let id = update.get("toolCallId").word();
        match &*kind {
            "tool_call" => self.call(&id, &update, out),
            "tool_call_update" => progress(&id, &update, out),
            "plan" => out.todos(&update.get("entries")),
            "compaction_checkpoint" => out.tell(What::Compaction),
            "turn_completed" => out.end_turn(match &*update.get("stop_reason").word() {
                "end_turn" => Ending::Finished,
                "cancelled" => Ending::Interrupted,
                reason => Ending::Failed(reason.to_owned()),
            }),
            "rewind_marker" => {
                let target = update.get("target_prompt_index").int();
                if let Some((_, line)) = self.prompts.take(|(n, _)| Some(*n) == target) {
                    out.rewind(line);
                }
            }
            _ => {}
        }
    }

    fn finish(&mut self, out: &mut Out) {
        let Some(message) = self.message.take() else {
            return;
        };
        let current = (out.memory.cite, out.memory.at);
        (out.memory.cite, out.memory.at) = (message.cite, message.at);
        if message.is_users {
            out.user(
                &tags::without_blocks(&message.text, &["system-reminder"]),
                None,
            );
        } else {
            out.reply(&message.text, false);
        }
        (out.memory.cite, out.memory.at) = current;
    }
}

impl Updates {
    fn chunk(&mut self, is_users: bool, update: &Json, out: &mut Out) {
        let meta = update.get("_meta").open();
        if meta.get("hideFromScrollback").is_true() {
            return;
        }
        let number = meta.get("promptIndex").int();
        let latest = self.prompts.newest_first().next().map(|(n, _)| *n);
        let starts_prompt = number.is_some() && number != latest;
        if starts_prompt
            || self
                .message
                .as_ref()
                .is_some_and(|it| it.is_users != is_users)
        {
            self.finish(out);
        }
        if let Some(number) = number.filter(|_| self.message.is_none()) {
            self.prompts.add((number, out.memory.cite.line));
        }
        let message = self.message.get_or_insert(Message {
            is_users,
            text: String::new(),
            cite: out.memory.cite,
            at: out.memory.at,
        });
        message
            .text
            .push_str(&update.get("content").get("text").word());
    }

    fn call(&mut self, id: &str, update: &Json, out: &mut Out) {
        let name = update.get("_meta").get("x.ai/tool").get("name").str();
        let name = name.unwrap_or_else(|| update.get("title").word());
        let input = update.get("rawInput").open();
        out.call(id, &name, &input);
        if name == "todo_write" {
            out.tell(What::Todos(&self.todos.apply(&input)));
        }
    }
}

fn progress(id: &str, update: &Json, out: &mut Out) {
    let places = update.get("locations").items();
    let paths: Vec<_> = places
        .iter()
        .filter_map(|it| it.get("path").string())
        .collect();
    if update.get("kind").is("edit") && !paths.is_empty() && out.tool_of(id) != Some(Tool::Edit) {
        out.action(id, "edit", &Action::Edit(paths), None);
    }

    let raw = update.get("rawOutput").open();
    let code = raw.get("exit_code").int();
    let output = || {
        let blocks = update.get("content").items();
        let shown = blocks
            .iter()
            .find_map(|it| it.get("content").get("text").string());
        shown.unwrap_or_else(|| raw.get("output_for_prompt").text())
    };
    match &*update.get("status").word() {
        "completed" | "failed" if raw.get("timed_out").is_true() => {
            out.result(id, Status::Interrupted, output);
        }
        "completed" => out.returned(id, code, &output()),
        "failed" => out.result(
            id,
            code.filter(|it| *it != 0)
                .map_or(Status::Failed, tools::exit_status),
            output,
        ),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::SPEC;
    use crate::agents::table::check;

    fn typed(prompt: i64, text: &str) -> Value {
        let update = json!({"sessionUpdate": "user_message_chunk", "content": {"text": text}, "_meta": {"promptIndex": prompt}});
        json!({"params": {"update": update}})
    }

    #[test]
    fn chunks_are_joined_and_a_rewind_names_its_prompt() {
        let rewind = json!({"params": {"update": {"sessionUpdate": "rewind_marker", "target_prompt_index": 1}}});
        check(
            &SPEC,
            &[(
                "two prompts",
                vec![
                    typed(0, "Add "),
                    typed(0, "tax."),
                    typed(1, "Drop it."),
                    rewind,
                ],
                &["1 request Add tax.", "3 request Drop it.", "4 rewind to 3"],
            )],
        );
    }
}
