//! Decodes Cursor's transcripts, which hold calls and never their results.

use ctx_step::{Ending, What};
use ctx_text::Clean;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::{Decoder, Out, blocks};
use crate::tags;
use crate::todos::Merged;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Transcript {
    /// The calls of the last message. Only the next one shows that they have ended.
    open: Vec<String>,
    todos: Merged,
    /// The plan that waits for the Build button.
    proposed: Option<Clean>,
}

impl Decoder for Transcript {
    fn record(&mut self, row: &Json, out: &mut Out) {
        let (role, status) = (row.get("role"), row.get("status"));
        let has_gone_on = role.is("assistant") || status.is("success");
        for id in std::mem::take(&mut self.open) {
            if has_gone_on {
                out.ended(&id, "");
            }
        }

        let content = row.get("message").get("content").open();
        if role.is("user") {
            let text = content.text();
            blocks::request(&content, typed(&text), out);
            if let Some(plan) = self.proposed.take_if(|_| text.contains(super::BUILD)) {
                out.tell(What::Plan {
                    text: &plan,
                    path: None,
                });
            }
        } else if role.is("assistant") {
            self.assistant(&content, out);
        } else if row.get("type").is("turn_ended") {
            out.end_turn(match &*status.word() {
                "success" => Ending::Finished,
                "error" => Ending::Failed(row.get("error").text()),
                _ => Ending::Interrupted,
            });
        }
    }
}

impl Transcript {
    fn assistant(&mut self, content: &Json, out: &mut Out) {
        let calls = blocks::of_type(content, "tool_use");
        // Cursor puts this word in place of the model's thoughts.
        out.reply(&content.text().replace("[REDACTED]", ""), calls.is_empty());
        for (n, call) in calls.iter().enumerate() {
            let id = format!("{}.{n}", out.memory.cite.line);
            let (name, input) = (call.get("name").word(), call.get("input").open());
            out.call(&id, &name, &input);
            self.open.push(id);
            if name == "TodoWrite" {
                out.tell(What::Todos(&self.todos.apply(&input)));
            } else if name == "CreatePlan" {
                self.proposed = input.get("plan").str().map(|plan| Clean::new(&plan));
            }
        }
    }
}

/// The user's own words. A message of tags alone is the host's.
fn typed(text: &str) -> &str {
    match tags::content(text, "user_query") {
        Some(query) => query,
        None if text.starts_with('<') => "",
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::SPEC;
    use crate::agents::table::check;

    fn called(name: &str, input: Value) -> Value {
        let call = json!({"type": "tool_use", "name": name, "input": input});
        json!({"role": "assistant", "message": {"content": [call]}})
    }

    #[test]
    fn a_call_ends_with_no_outcome_and_a_todo_is_merged_in() {
        let todos = json!([{"id": "a", "content": "Tax"}, {"id": "b", "content": "Tip"}]);
        let change = json!({"merge": true, "todos": [{"id": "a", "status": "completed"}]});
        check(
            &SPEC,
            &[(
                "two calls",
                vec![
                    called("TodoWrite", json!({"todos": todos})),
                    called("TodoWrite", change),
                ],
                &[
                    "1 call 1.0 TodoWrite",
                    "1 todos Tax Pending, Tip Pending",
                    "2 ended 1.0",
                    "2 call 2.0 TodoWrite",
                    "2 todos Tax Closed, Tip Pending",
                ],
            )],
        );
    }
}
