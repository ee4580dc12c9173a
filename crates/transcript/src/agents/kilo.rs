//! Kilo: a fork of opencode, with its database and its plugins. Its editor extension once kept
//! tasks as Roo Code does.

use ctx_step::Agent;

use super::cline::tasks;
use super::opencode;
use crate::spec::{Checked, Format, Launch, Spec, Wiring};

const EXTENSION: &str = "kilocode.kilo-code";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "kilo",
        name: "Kilo",
    },
    place: "`~/.local/share/kilo/` (`XDG_DATA_HOME`, `KILO_DB`), and its older tasks in an editor",
    checked: Checked::Files,
    launch: Some(Launch {
        program: "kilo",
        resume: Some(&["--session"]),
        prompt: Some(&["--prompt"]),
    }),
    wiring: Some(Wiring {
        project_folder: Some(".kilo"),
        user_folder: |homes| homes.config().join("kilo"),
        ..opencode::WIRING
    }),
    find: |homes, _, found| {
        opencode::find(&SPEC, "KILO_DB", homes, found);
        tasks::find_in_editors(&SPEC, EXTENSION, homes, found);
    },
    format: Format {
        database: opencode::FORMAT.database,
        ..tasks::format(|path| tasks::is_task_of(EXTENSION, path))
    },
    tools: opencode::TOOLS,
    ..Spec::PLAIN
};
