//! Kimi Code: `sessions/wd_<name>_<hash>/<id>/agents/<agent>/wire.jsonl`, a log of events.

use std::path::{Path, PathBuf};

use ctx_step::{About, Agent, Ending, Status, What};
use ctx_text::Limit;
use ctx_text::json::Json;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::decode::{self, Decoder, Out, Recent};
use crate::discover::{entries, folder_name};
use crate::spec::{Checked, Dialect, Format, Launch, Mechanism, Spec, Starts, Wiring};
use crate::tools::{self, Tool};
use crate::{Found, Homes, Scope, document};

const MAIN: &str = "main";
const WIRE: &str = "wire.jsonl";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "kimi",
        name: "Kimi Code",
    },
    place: "`~/.kimi-code/sessions/` (`KIMI_CODE_HOME`)",
    checked: Checked::Client,
    launch: Some(Launch {
        program: "kimi",
        resume: Some(&["--session"]),
        prompt: None,
    }),
    wiring: Some(Wiring {
        user_folder,
        file: "config.toml",
        mechanism: Mechanism::Tables {
            events: &["SessionStart", "UserPromptSubmit", "SessionEnd"],
        },
        checked: Checked::Client,
        ..Wiring::USUAL
    }),
    dialect: Dialect {
        limit: Limit::Characters(50_000),
        translate,
        reply: |_, text| json!({ "message": text }),
        starts: Starts::Dropped,
        transcript: |homes, id| {
            let mut projects = entries(&user_folder(homes).join("sessions"));
            let wire = |project: PathBuf| project.join(id).join("agents").join(MAIN).join(WIRE);
            projects.find_map(|(_, project)| Some(wire(project)).filter(|path| path.is_file()))
        },
        ..Dialect::USUAL
    },
    find,
    format: Format {
        recognises: |row| row.get("protocol_version").exists() || row.get("agentId").is(MAIN),
        decoder: decode::resume::<Wire>,
        eager: &[&["event"]],
        compaction_marks: &["\"context.apply_compaction\""],
        id_in,
        is_identified: |_| true,
        look_beside,
        ..Format::PLAIN
    },
    tools: &[("exitplanmode", Tool::ProposePlan)],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("KIMI_CODE_HOME", ".kimi-code")
}

/// The prompt is a list of parts.
fn translate(payload: &mut Value) {
    if let Some(parts) = payload["prompt"].as_array() {
        let texts: Vec<_> = parts.iter().filter_map(|it| it["text"].as_str()).collect();
        payload["prompt"] = texts.join("\n").into();
    }
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let sessions = user_folder(homes).join("sessions");
    if !found.look(&sessions) {
        return;
    }
    for (_, session) in entries(&sessions).flat_map(|(_, project)| entries(&project)) {
        let agents = session.join("agents");
        if scope.subagents {
            found.add_files(&SPEC, entries(&agents).map(|(_, agent)| agent.join(WIRE)));
        } else {
            found.add_files(&SPEC, [agents.join(MAIN).join(WIRE)]);
        }
    }
}

fn id_in(path: &Path) -> Option<String> {
    let (agent, session) = (folder_name(path, 1)?, folder_name(path, 3)?);
    let id = if agent == MAIN {
        session
    } else {
        format!("{agent}-{session}")
    };
    path.ends_with(WIRE).then_some(id)
}

fn look_beside(path: &Path, about: &mut About) {
    let Some(session) = path.ancestors().nth(3).filter(|_| path.ends_with(WIRE)) else {
        return;
    };
    let folder = |state: &Json| state.any(&["cwd", "workDir"]).string();
    about.folder = document::peek(&session.join("state.json"), folder).map(PathBuf::from);
    about.parent = folder_name(session, 0).filter(|id| *id != about.id);
}

#[derive(Default, Serialize, Deserialize)]
struct Wire {
    /// The lines of the turns that stand, for an undo by a number of turns.
    turns: Recent<usize, 512>,
}

impl Decoder for Wire {
    fn record(&mut self, row: &Json, out: &mut Out) {
        out.set_time(&row.get("time"));
        match &*row.get("type").word() {
            "metadata" => out.check_version(&row.get("protocol_version"), &["1"]),
            "turn.prompt" | "turn.steer" => self.prompt(row, out),
            "context.append_loop_event" => step(&row.get("event"), out),
            "tools.update_store" if row.get("key").is("todo") => out.todos(&row.get("value")),
            "interaction.resolved" => {
                for (question, answer) in row.get("response").get("answers").fields() {
                    out.answer(&question, &answer.text());
                }
            }
            "turn.ended" => out.end_turn(match &*row.get("reason").word() {
                "completed" => Ending::Finished,
                "failed" => Ending::Failed(row.get("error").get("message").text()),
                _ => Ending::Interrupted,
            }),
            "context.apply_compaction" => out.summary(&row.get("summary").text()),
            "context.clear" => out.tell(What::Reset),
            "context.undo" => {
                let count = row.get("count").int().unwrap_or(0);
                if let Some(line) = (0..count).map_while(|_| self.turns.take(|_| true)).last() {
                    out.rewind(line);
                }
            }
            _ => {}
        }
    }
}

impl Wire {
    fn prompt(&mut self, row: &Json, out: &mut Out) {
        let (origin, input) = (row.get("origin").open(), row.get("input").open());
        let text = match &*origin.get("kind").word() {
            "user" => input.text(),
            "system_trigger" if out.about().parent.is_some() => input.text(),
            // The input is the skill's body, which the user did not write.
            "skill_activation" if origin.get("trigger").is("user-slash") => {
                let (name, words) = (
                    origin.get("skillName").word(),
                    origin.get("skillArgs").word(),
                );
                format!("/{name} {words}")
            }
            "task" | "background_task" => return job_notice(&origin, &input, out),
            _ => return,
        };
        if !origin.get("inTurn").is_true() {
            self.turns.add(out.memory.cite.line);
        }
        out.user_or_image(&text, !input.items().is_empty());
    }
}

fn job_notice(origin: &Json, input: &Json, out: &mut Out) {
    let status = match &*origin.get("status").word() {
        "completed" => Status::Ok,
        "failed" => Status::Failed,
        _ => Status::Interrupted,
    };
    out.end_job(&origin.get("taskId").word(), status, || input.text());
}

fn step(event: &Json, out: &mut Out) {
    let id = event.get("toolCallId").word();
    match &*event.get("type").word() {
        "content.part" => out.reply(&event.get("part").get("text").word(), false),
        "tool.call" => out.call(&id, &event.get("name").word(), &event.get("args")),
        "tool.result" => result(&id, &event.get("result").open(), out),
        _ => {}
    }
}

fn result(id: &str, result: &Json, out: &mut Out) {
    let output = result.get("output").text();
    let last_line = output.lines().next_back().unwrap_or_default();
    let may_be_job = matches!(out.tool_of(id), Some(Tool::Shell | Tool::Delegate));
    let job = output
        .strip_prefix("task_id: ")
        .and_then(|it| it.lines().next());

    let status = if !result.get("isError").is_true() {
        match job.filter(|_| may_be_job) {
            Some(job) => {
                out.background(id, job, job);
                Status::Unknown
            }
            None => Status::Ok,
        }
    } else if let Some(code) = tools::number_after(last_line, "failed with exit code:") {
        tools::exit_status(code)
    } else if output.contains("was not run because") {
        Status::Rejected
    } else if ["nterrupted", "killed by timeout", "aborted"]
        .iter()
        .any(|it| last_line.contains(it))
    {
        Status::Interrupted
    } else {
        Status::Failed
    };
    out.result(id, status, || output.clone());
    if status == Status::Ok && out.tool_of(id) == Some(Tool::ProposePlan) {
        approved_plan(&output, out);
    }
}

/// A plan that was passed with nobody's review has another heading.
fn approved_plan(output: &str, out: &mut Out) {
    if let Some((lead, text)) = output.split_once("## Approved Plan:\n") {
        let mut lines = lead.lines();
        let path = lines.find_map(|line| line.strip_prefix("Plan saved to: "));
        out.tell(What::Plan { text, path });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::SPEC;
    use crate::agents::table::check;

    fn said(kind: &str, origin: Value, text: &str) -> Value {
        json!({"type": kind, "origin": origin, "input": [{"type": "text", "text": text}]})
    }

    fn left_plan_mode(output: &str) -> Vec<Value> {
        let call = json!({"type": "tool.call", "toolCallId": "x", "name": "ExitPlanMode"});
        let end = json!({"type": "tool.result", "toolCallId": "x", "result": {"output": output}});
        let row = |event| json!({"type": "context.append_loop_event", "event": event});
        vec![row(call), row(end)]
    }

    #[test]
    fn only_a_plan_that_the_user_approved_is_kept() {
        check(
            &SPEC,
            &[
                (
                    "approved",
                    left_plan_mode("Plan saved to: /p.md\n\n## Approved Plan:\n# Fares"),
                    &[
                        "1 call x ExitPlanMode",
                        "2 result x Ok",
                        "2 plan # Fares in /p.md",
                    ],
                ),
                (
                    "not reviewed",
                    left_plan_mode("## Plan (auto-approved, not user-reviewed):\n# Fares"),
                    &["1 call x ExitPlanMode", "2 result x Ok"],
                ),
            ],
        );
    }

    #[test]
    fn an_undo_counts_turns_and_not_what_was_typed_in_one() {
        check(
            &SPEC,
            &[(
                "one turn is undone",
                vec![
                    said("turn.prompt", json!({"kind": "user"}), "One."),
                    said("turn.prompt", json!({"kind": "user"}), "Two."),
                    said(
                        "turn.steer",
                        json!({"kind": "user", "inTurn": true}),
                        "Also.",
                    ),
                    said("turn.prompt", json!({"kind": "hook_result"}), "Not typed."),
                    json!({"type": "context.undo", "count": 1}),
                ],
                &[
                    "1 request One.",
                    "2 request Two.",
                    "3 request Also.",
                    "5 rewind to 2",
                ],
            )],
        );
    }
}
