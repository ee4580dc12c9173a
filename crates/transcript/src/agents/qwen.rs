//! Qwen Code: `projects/<folder>/chats/<id>.jsonl`, a chain of rows like Claude Code's that holds
//! messages like Gemini's.

use std::path::{Path, PathBuf};

use ctx_step::{About, Agent, Ending, Status, What};
use ctx_text::Clean;
use ctx_text::Limit;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};

use crate::decode::{self, Decoder, Out};
use crate::discover::folder_name;
use crate::spec::{Checked, Dialect, Format, Launch, Layout, Mechanism, Spec, Wiring};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, listing};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "qwen",
        name: "Qwen Code",
    },
    place: "`~/.qwen/projects/` (`QWEN_RUNTIME_DIR`, `QWEN_HOME`)",
    checked: Checked::Client,
    session_variables: &["QWEN_CODE_SESSION_ID"],
    launch: Some(Launch {
        program: "qwen",
        resume: Some(&["--resume"]),
        prompt: Some(&["--prompt-interactive"]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".qwen"),
        user_folder,
        // Releases differ in whether they count the time-out in seconds or in milliseconds.
        mechanism: Mechanism::Settings {
            events: &["SessionStart", "UserPromptSubmit", "SessionEnd"],
            timeout: 10_000,
            layout: Layout::Grouped,
        },
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        limit: Limit::Characters(50_000),
        // It runs the hooks of Claude Code's plugins.
        is_borrowing: |_, payload| {
            let transcript = payload["transcript_path"].as_str().map(Path::new);
            transcript
                .and_then(Path::parent)
                .is_some_and(|it| it.ends_with("chats"))
        },
        // The prompt hook fires again after every round of tools, and then lacks this field.
        translate: |payload| payload["prompt"] = payload["submitted_prompt"].take(),
        ..Dialect::USUAL
    },
    find,
    format: Format {
        recognises: |row| {
            row.any(&["provenance", "systemPayload"]).exists()
                || row.get("message").get("parts").exists()
        },
        decoder: decode::resume::<Rows>,
        eager: &[&["message"]],
        compaction_marks: &["\"chat_compression\""],
        look_beside,
        ..Format::PLAIN
    },
    tools: &[("runshellcommand", Tool::Shell), ("replace", Tool::Edit)],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("QWEN_HOME", ".qwen")
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let base = homes.variable("QWEN_RUNTIME_DIR");
    let base = base.map_or_else(|| user_folder(homes), |it| homes.expand(it));
    let projects = base.join("projects");
    if !found.look(&projects) {
        return;
    }
    let is_transcript = |name: &str| name.ends_with(".jsonl");
    for project in scope.folders_in(&projects) {
        let files = listing::below(&project.join("chats"), 1, &is_transcript);
        found.add(&SPEC, files);
        if scope.subagents {
            let files = listing::below(&project.join("subagents"), 1, &is_transcript);
            found.add(&SPEC, files);
        }
    }
}

fn look_beside(path: &Path, about: &mut About) {
    if folder_name(path, 2).is_some_and(|name| name == "subagents") {
        about.parent = folder_name(path, 1);
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Rows {
    /// A call that the telemetry reports as failed, with its output. Its own row follows, unless
    /// the program exits first.
    reported: Option<(String, Clean)>,
}

impl Decoder for Rows {
    fn record(&mut self, row: &Json, out: &mut Out) {
        out.set_time(&row.get("timestamp"));
        let (id, parent) = (row.get("uuid").word(), row.get("parentUuid").str());
        if row.get("subtype").is("rewind") {
            match &parent {
                Some(parent) => out.rewind_to_node(parent),
                None => out.rewind(1),
            }
        }
        if row.get("subtype").is("custom_title") {
            let payload = row.get("systemPayload").open();
            let is_users = !payload.get("titleSource").is("auto");
            out.set_title(&payload.get("customTitle").word(), is_users);
        }
        if row.get("type").is("system") {
            self.note_failure(&row.get("systemPayload").get("uiEvent").open());
        } else {
            self.reported = None;
        }
        out.node(&id, parent.as_deref(), |out| {
            out.set_folder(&row.get("cwd").word());
            out.set_branch(&row.get("gitBranch").word());
            let parts = row.get("message").get("parts").open();
            match &*row.get("type").word() {
                "user" => user(row, &parts, out),
                "assistant" => assistant(&parts, out),
                "tool_result" => result(&row.get("toolCallResult").open(), &parts, out),
                "system" => system(row, out),
                _ => {}
            }
        });
    }

    fn finish(&mut self, out: &mut Out) {
        if let Some((id, output)) = self.reported.take() {
            out.result(&id, Status::Failed, || output.to_string());
        }
    }
}

impl Rows {
    fn note_failure(&mut self, event: &Json) {
        if event.get("execution_status").is("error")
            && let Some(id) = event.get("call_id").string()
        {
            self.reported = Some((
                id,
                Clean::new(without_additions(&event.get("error").word())),
            ));
        }
    }
}

fn user(row: &Json, parts: &Json, out: &mut Out) {
    let is_typed = match row.get("provenance").str() {
        Some(provenance) => provenance == "real_user" || out.about().parent.is_some(),
        None => !row.get("subtype").exists() || row.get("subtype").is("mid_turn_user_message"),
    };
    if is_typed {
        // Later parts are attached files and what hooks have said.
        let shown = row.get("systemPayload").get("displayText").str();
        let text = shown.or_else(|| parts.parts().into_iter().next());
        let has_image = parts.items().iter().any(|it| it.get("inlineData").exists());
        out.user_or_image(&text.unwrap_or_default(), has_image);
    }
}

fn assistant(parts: &Json, out: &mut Out) {
    let calls = parts
        .items()
        .into_iter()
        .map(|it| it.get("functionCall").open());
    let calls: Vec<_> = calls.filter(Json::exists).collect();
    out.reply(&parts.text(), calls.is_empty());
    for call in calls {
        out.call(
            &call.get("id").word(),
            &call.get("name").word(),
            &call.get("args"),
        );
    }
}

/// A command's result ends with its process group. What hooks have said follows that, unmarked.
fn without_additions(output: &str) -> &str {
    let last_field = output.rfind("\nProcess Group PGID: ");
    last_field.map_or(output, |start| &output[..start])
}

fn result(report: &Json, parts: &Json, out: &mut Out) {
    let response = parts
        .items()
        .first()
        .map(|it| it.get("functionResponse").open());
    let response = response.unwrap_or_default();
    let id = report
        .get("callId")
        .str()
        .unwrap_or_else(|| response.get("id").word());
    let shown = report.get("resultDisplay").open();
    let text = response.get("response").any(&["error", "output"]).text();
    let output = shown
        .get("output")
        .string()
        .unwrap_or_else(|| without_additions(&text).to_owned());
    let code = shown
        .get("exitCode")
        .int()
        .or_else(|| tools::number_at_end(&text, "Exit Code:"));

    let was_stopped = ["cancelled", "timed_out"].contains(&&*shown.get("outcome").word());
    let status = match &*report.get("status").word() {
        "cancelled" => Status::Interrupted,
        _ if was_stopped => Status::Interrupted,
        "error" if report.get("executionStatus").is("not_started") => Status::Rejected,
        "error" => code
            .filter(|code| *code != 0)
            .map_or(Status::Failed, tools::exit_status),
        _ => {
            out.returned(&id, code, &output);
            return decisions(&shown, out);
        }
    };
    out.result(&id, status, || output.clone());
    if report.get("status").is("cancelled") {
        out.end_turn(Ending::Interrupted);
    }
}

/// The answers that the user gave, and the plan that they approved.
fn decisions(shown: &Json, out: &mut Out) {
    for given in shown.get("answers").items() {
        out.answer(&given.get("question").word(), &given.get("answer").text());
    }
    if shown.get("type").is("plan_summary") && !shown.get("rejected").is_true() {
        let text = &shown.get("plan").word();
        out.tell(What::Plan { text, path: None });
    }
}

fn system(row: &Json, out: &mut Out) {
    if row.get("subtype").is("chat_compression") {
        let history = row.get("systemPayload").get("compressedHistory").items();
        let summary = history.first().map(|first| first.get("parts").text());
        let summary = summary.unwrap_or_default();
        out.summary(crate::tags::content(&summary, "state_snapshot").unwrap_or(&summary));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::SPEC;
    use crate::agents::table::check;

    fn said(id: &str, parent: Option<&str>, provenance: &str, text: &str) -> Value {
        let message = json!({"parts": [{"text": text}, {"text": "What a hook said."}]});
        json!({"uuid": id, "parentUuid": parent, "type": "user", "provenance": provenance, "message": message})
    }

    #[test]
    fn what_a_hook_adds_is_no_part_of_a_commands_output() {
        let output = "Output: 1 failed\nProcess Group PGID: 7\n\nA hook's advice.";
        assert_eq!(super::without_additions(output), "Output: 1 failed");
    }

    #[test]
    fn a_rewind_takes_a_request_back_and_a_notice_is_none() {
        let rewind = json!({"uuid": "d", "parentUuid": "a", "type": "system", "subtype": "rewind"});
        check(
            &SPEC,
            &[(
                "three messages",
                vec![
                    said("a", None, "real_user", "One."),
                    said("b", Some("a"), "real_user", "Two."),
                    said("c", Some("b"), "system", "A job has ended."),
                    rewind,
                ],
                &["1 request One.", "2 request Two.", "4 rewind to 2"],
            )],
        );
    }
}
