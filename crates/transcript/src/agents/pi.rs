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
