//! pi: a tree of records in `sessions/<folder>/<time>_<id>.jsonl`. OpenClaw shares its format.

use ctx_event::Agent;

use super::openclaw::records;
use crate::spec::{Launch, Spec};
use crate::{Found, Homes, Scope, Source, discover};

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "pi",
        name: "pi",
    },
    session_variables: &["PI_SESSION_ID"],
    launch: Some(Launch {
        program: "pi",
        resume: &["--session"],
        prompt: &[],
    }),
    wiring: None,
    serves_chats: false,
    find,
    format: records::FORMAT,
    tools: &[("subagent", crate::tools::Tool::Delegate)],
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let sessions = match homes.variable("PI_CODING_AGENT_SESSION_DIR") {
        Some(folder) => homes.expand(folder),
        None => homes
            .folder("PI_CODING_AGENT_DIR", ".pi/agent")
            .join("sessions"),
    };
    if found.look(&sessions) {
        let paths = discover::files(&sessions, 2, |name| name.ends_with(".jsonl"));
        found.sources.extend(Source::files(&SPEC, paths));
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
                    &["1 request /skill:ship now"],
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
