//! Decodes Gemini CLI's log of edits to a list of messages.

use ctx_step::{Ending, IMAGE_ONLY, Status, What};
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::{self, Decoder, Key, Out, Recent};
use crate::tags;
use crate::tools::{self, Tool};

/// The starts of what Gemini records as a user's message by itself.
const NOT_TYPED: &[&str] = &[
    "<session_context>",
    "I ran the following shell command:",
    "This is the Gemini CLI.",
    "System: Please continue.",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
];
pub(super) const SUMMARY: &str = "<state_snapshot>";
pub(super) const SUMMARY_REPLY: &str = "Got it. Thanks for the additional context!";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Log {
    /// The line at which each message was first written. It is written again with every change.
    messages: Recent<(Key, usize), 4096>,
    /// The replies, calls and results that have been yielded.
    told: Recent<Key, 512>,
    requests: Recent<Key, 256>,
    /// After a compaction the kept messages are written again, under new ids.
    is_replaying: bool,
    /// Typed prompts are marked with `displayContent`.
    marks_prompts: bool,
}

impl Decoder for Log {
    fn record(&mut self, record: &Json, out: &mut Out) {
        if let Some(id) = record.get("sessionId").string() {
            out.memory.about.id = id;
            if record.get("kind").is("subagent") {
                out.memory.about.parent.get_or_insert_default();
            }
        }
        if let Some(line) = record
            .get("$rewindTo")
            .str()
            .and_then(|id| self.line_of(&id))
        {
            out.rewind(line);
        }
        // A patch only says what the model no longer sees, which is what recovery is for.
        self.is_replaying &= !record.get("$patch").exists();

        let messages = record.get("messages");
        if let Json::Raw(list) = messages {
            self.document(record, list, &messages.raw_items(), out);
        }
        for message in record.get("$set").get("messages").items() {
            self.message(&message, out);
        }
        self.message(record, out);
    }
}

impl Log {
    fn line_of(&self, id: &str) -> Option<usize> {
        let id = Key::of(id);
        let message = self.messages.find(|(key, _)| *key == id);
        message.map(|(_, line)| *line)
    }

    /// Reads the messages of a JSON document, keeping count of its lines.
    fn document(&mut self, record: &Json, list: &str, messages: &[&str], out: &mut Out) {
        if list.contains('\n') {
            let fields = record.fields();
            let before = fields.iter().take_while(|(key, _)| key != "messages");
            out.memory.cite.line += 1 + before.count();
        }
        let mut counted = 0;
        for raw in messages {
            let offset = raw.as_ptr().addr() - list.as_ptr().addr();
            out.memory.cite.line += list[counted..offset].matches('\n').count();
            counted = offset;
            self.message(&Json::Raw(raw).open(), out);
        }
    }

    fn message(&mut self, message: &Json, out: &mut Out) {
        let Some(kind) = message.get("type").str() else {
            return;
        };
        out.set_time(&message.get("timestamp"));
        let id = message.get("id").word();
        let is_new = id.is_empty() || self.line_of(&id).is_none();
        if is_new {
            self.messages.add((Key::of(&*id), out.memory.cite.line));
        }

        let content = message.get("content");
        let text = content.text();
        match &*kind {
            "user" if is_new => self.user(message, out),
            "gemini" if text == SUMMARY_REPLY => self.summary_reply(out),
            "gemini" if self.is_replaying && content.str().is_none() => {}
            "gemini" => {
                self.is_replaying = false;
                let is_filler = text.starts_with("[The previous response was interrupted");
                if !is_filler && (self.told.insert(Key::of((&id, &text))) || id.is_empty()) {
                    out.reply(&text, !decode::announces_a_call(&text));
                }
                for call in message.get("toolCalls").items() {
                    self.tool_call(&call, out);
                }
            }
            "info" if text.starts_with("Request cancelled") => out.end_turn(Ending::Interrupted),
            "error" if is_new && text.contains("API Error") => out.end_turn(Ending::Failed(text)),
            _ => {}
        }
    }

    fn user(&mut self, message: &Json, out: &mut Out) {
        let (shown, content) = (message.get("displayContent"), message.get("content"));
        let parts = content.parts();
        let raw = match parts.first() {
            Some(first) if !shown.exists() => first.to_string(),
            _ => shown.text(),
        };
        let typed = raw.split("\n--- Content from referenced files").next();
        let mut text = tags::without_blocks(typed.unwrap_or(&raw), &["hook_context"]);
        let items = content.items();
        let has = |key: &str| items.iter().any(|part| part.get(key).exists());
        if text.is_empty() && has("inlineData") && !has("functionResponse") {
            IMAGE_ONLY.clone_into(&mut text);
        }

        let is_new = self.requests.insert(Key::of(&text));
        if shown.exists() {
            self.marks_prompts = true;
            return out.user(&text, None);
        }
        if text.starts_with('<') && text.contains(SUMMARY) {
            self.is_replaying = true;
            out.tell(What::Compaction);
            return out.summary(&text);
        }
        let has_hook_text = parts
            .iter()
            .skip(1)
            .any(|part| part.starts_with("<hook_context>"));
        let is_hook_feedback = self.marks_prompts && has_hook_text;
        let is_replayed = self.is_replaying && !is_new;
        let is_added = NOT_TYPED.iter().any(|start| text.starts_with(start));
        if !is_hook_feedback && !is_replayed && !is_added {
            out.hold(&text);
        }
    }

    /// The tag of a summary comes from the model and may be missing. The canned reply to it is
    /// always there.
    fn summary_reply(&mut self, out: &mut Out) {
        self.is_replaying = true;
        if let Some(summary) = out.take_held() {
            out.tell(What::Compaction);
            out.summary(&summary.text);
        }
    }

    fn tool_call(&mut self, call: &Json, out: &mut Out) {
        let id = call.get("id").word();
        if self.told.insert(Key::of(&id)) || id.is_empty() {
            out.call(&id, &call.get("name").word(), &call.get("args"));
        }
        let state = call.get("status").word();
        let has_ended = matches!(&*state, "success" | "error" | "cancelled");
        if !has_ended || !(self.told.insert(Key::of((&id, &state))) || id.is_empty()) {
            return;
        }

        let responses = call.get("result").items();
        let response = |part: &Json| {
            let response = part.get("functionResponse").get("response");
            response.any(&["error", "output"]).text()
        };
        let output = responses
            .iter()
            .map(response)
            .collect::<Vec<_>>()
            .join("\n");
        let status = match (&*state, out.tool_of(&id)) {
            ("success", Some(Tool::Shell)) => command_status(&id, &output, out),
            ("success", _) => Status::Ok,
            ("error", _) => Status::Failed,
            _ => Status::Interrupted,
        };
        out.result(&id, status, || output.replacen("Output: ", "", 1));
        if status == Status::Ok && out.tool_of(&id) == Some(Tool::Ask) {
            answers(&call.get("args"), &output, out);
        }
    }
}

/// The result of `ask_user` has each answer under the number of its question.
fn answers(arguments: &Json, output: &str, out: &mut Out) {
    let given = Json::parse(output, &[]).unwrap_or_default().get("answers");
    for (n, asked) in arguments.get("questions").items().iter().enumerate() {
        if let Some(answer) = given.get(&n.to_string()).str() {
            out.tell(What::Answer {
                question: &asked.get("question").word(),
                answer: &answer,
            });
        }
    }
}

/// A command that fails, times out, is killed or goes to the background is still a successful
/// call. Only the lines around its output tell, and a zero exit code is not written.
fn command_status(id: &str, output: &str, out: &mut Out) -> Status {
    let trailer = |label: &str| {
        let mut last_lines = output.lines().rev().take(8);
        last_lines.find_map(|line| line.strip_prefix(label))
    };
    let first = output.lines().find(|line| !line.starts_with('<'));
    let first = first.unwrap_or_default();
    if first.starts_with("Command") && first.contains("background") {
        let process = tools::number_after(first, "PID:").map(|pid| format!("PID {pid}"));
        let job = process.unwrap_or_else(|| id.to_owned());
        out.background(id, &job, &job);
        return Status::Unknown;
    }
    let was_cancelled = first.starts_with("Command was") && first.contains("cancelled");
    let was_killed = trailer("Signal: ").is_some_and(|signal| !["(none)", "0"].contains(&signal));
    if was_cancelled || was_killed {
        return Status::Interrupted;
    }
    let code = trailer("Exit Code").and_then(|rest| tools::number_after(rest, ":"));
    code.map_or(Status::Ok, tools::exit_status)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::SPEC;
    use super::SUMMARY_REPLY;
    use crate::agents::table::check;

    fn user(id: &str, text: &str) -> Value {
        json!({"id": id, "type": "user", "content": [{"text": text}]})
    }

    fn reply(id: &str, text: &str) -> Value {
        json!({"id": id, "type": "gemini", "content": text})
    }

    fn call(name: &str, args: Value, output: &str) -> Value {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let call =
            json!({"id": "x", "name": name, "args": args, "status": "success", "result": result});
        json!({"id": "m", "type": "gemini", "content": "", "toolCalls": [call]})
    }

    fn ran(output: &str) -> Vec<Value> {
        vec![call("shell", json!({"command": "make"}), output)]
    }

    #[test]
    fn only_the_output_tells_how_a_command_ended() {
        let timed_out = "Command was automatically cancelled because it exceeded the timeout.";
        check(
            &SPEC,
            &[
                (
                    "it passed",
                    ran("Output: ok"),
                    &["1 call x shell", "1 result x Ok"],
                ),
                (
                    "it failed",
                    ran("Output: no\nExit Code: 2"),
                    &["1 call x shell", "1 result x Failed"],
                ),
                (
                    "it timed out",
                    ran(timed_out),
                    &["1 call x shell", "1 result x Interrupted"],
                ),
                (
                    "it was killed",
                    ran("Output: \nSignal: 9"),
                    &["1 call x shell", "1 result x Interrupted"],
                ),
                (
                    "it goes on",
                    ran("Command moved to background (PID: 7)."),
                    &[
                        "1 call x shell",
                        "1 background x as PID 7",
                        "1 result x Unknown",
                    ],
                ),
            ],
        );
    }

    #[test]
    fn messages_are_told_once() {
        let image = json!({"id": "a", "type": "user", "content": [{"inlineData": {}}]});
        let asked = json!({"questions": [{"question": "Up?"}]});
        check(
            &SPEC,
            &[
                (
                    "written again",
                    vec![
                        user("a", "One."),
                        user("a", "One."),
                        reply("b", "Done."),
                        reply("b", "Done."),
                    ],
                    &["1 request One.", "3 reply Done."],
                ),
                (
                    "rewound",
                    vec![user("a", "One."), json!({"$rewindTo": "a"})],
                    &["1 request One.", "2 rewind to 1"],
                ),
                (
                    "replayed after a summary",
                    vec![
                        user("a", "One."),
                        user("b", "So far."),
                        reply("c", SUMMARY_REPLY),
                        user("d", "One."),
                    ],
                    &["1 request One.", "3 compaction", "3 summary So far."],
                ),
                ("only an image", vec![image], &["1 request [an image]"]),
                (
                    "an answer",
                    vec![call("ask_user", asked, r#"{"answers":{"0":"Down"}}"#)],
                    &["1 call x ask_user", "1 result x Ok", "1 answer Up? Down"],
                ),
            ],
        );
    }
}
