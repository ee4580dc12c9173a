//! pi: a tree of records in `sessions/<folder>/<time>_<id>.jsonl`. OpenClaw shares its format.

use std::path::PathBuf;

use ctx_step::Agent;

use super::openclaw::records;
use crate::spec::{Checked, Launch, Mechanism, Spec, Wiring};
use crate::{Found, Homes, Scope, cloned, document, listing};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "pi",
        name: "pi",
    },
    session_variables: &["PI_SESSION_ID"],
    launch: Some(Launch {
        program: "pi",
        resume: Some(&["--session"]),
        prompt: Some(&[]),
    }),
    place: "`~/.pi/agent/sessions/` (`PI_CODING_AGENT_DIR`, `PI_CODING_AGENT_SESSION_DIR`, \
        the `sessionDir` setting)",
    checked: Checked::Files,
    wiring: Some(Wiring {
        project_folder: Some(".pi"),
        user_folder,
        file: "extensions/ctx.ts",
        mechanism: Mechanism::Plugin {
            source: |_| include_str!("extension.ts"),
        },
        ..Wiring::USUAL
    }),
    find,
    format: records::FORMAT,
    tools: &[("subagent", crate::tools::Tool::Delegate)],
    ..Spec::PLAIN
};

fn user_folder(homes: &Homes) -> PathBuf {
    homes.folder("PI_CODING_AGENT_DIR", ".pi/agent")
}

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let settings = document::settings(&user_folder(homes).join("settings.json"));
    let chosen = homes.variable("PI_CODING_AGENT_SESSION_DIR");
    let chosen = chosen.or(settings["sessionDir"].as_str());

    // Sessions from before the move stay where they were.
    let mut folders = vec![user_folder(homes).join("sessions")];
    let mut in_project = Vec::new();
    match chosen.map(|folder| homes.expand(folder)) {
        Some(folder) if folder.is_absolute() => folders.push(folder),
        Some(folder) => in_project.extend(scope.roots.iter().map(|root| root.join(&folder))),
        None => {}
    }
    folders.dedup();
    for folder in folders.iter().chain(&in_project) {
        if found.look(folder) {
            let mut files = listing::below(folder, 1, &|name| name.ends_with(".jsonl"));
            files.retain(|it| !in_project.contains(folder) || cloned::check(&it.path).is_ok());
            found.add(&SPEC, files);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::SPEC;
    use crate::agents::table::check;

    fn message(id: &str, parent: &str, role: &str, content: impl Into<Value>) -> Value {
        let message = json!({"role": role, "content": content.into()});
        json!({"type": "message", "id": id, "parentId": parent, "message": message})
    }

    #[test]
    fn a_branch_that_was_left_is_rewound() {
        let then = |last: Value| {
            vec![
                message("a", "0", "assistant", "Hello."),
                message("b", "a", "user", "One."),
                last,
            ]
        };
        check(
            &SPEC,
            &[
                (
                    "by a new request",
                    then(message("c", "a", "user", "Two.")),
                    &[
                        "1 reply Hello.",
                        "2 request One.",
                        "3 rewind to 2",
                        "3 request Two.",
                    ],
                ),
                (
                    "by its summary",
                    then(json!({"type": "branch_summary", "id": "c", "parentId": "a"})),
                    &["1 reply Hello.", "2 request One.", "3 rewind to 2"],
                ),
            ],
        );
    }

    #[test]
    fn the_users_own_command_is_a_call_unless_they_hid_it() {
        let ran = |is_hidden: bool| {
            let message = json!({"role": "bashExecution", "command": "make", "exitCode": 2, "excludeFromContext": is_hidden});
            vec![json!({"type": "message", "id": "a", "message": message})]
        };
        let steps = &["1 call !1 !", "1 result !1 Failed"][..];
        check(
            &SPEC,
            &[("shown", ran(false), steps), ("hidden", ran(true), &[])],
        );
    }

    #[test]
    fn only_a_persons_words_are_a_request() {
        let said = |content: Value| vec![message("a", "0", "user", content)];
        let compaction = json!({"type": "compaction", "summary": "So far."});
        check(
            &SPEC,
            &[
                (
                    "only an image",
                    said(json!([{"type": "image"}])),
                    &["1 request [an image]"],
                ),
                (
                    "a skill",
                    said(json!("<skill name=\"ship\">Push.</skill>\n\nnow")),
                    &["1 request /skill:ship now", "1 skill ship"],
                ),
                (
                    "a summary",
                    vec![compaction],
                    &["1 compaction", "1 summary So far."],
                ),
            ],
        );
    }
}
