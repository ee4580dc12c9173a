//! Roo Code: a folder for each task in an editor's storage, as older releases of Cline have.

use ctx_step::Agent;

use super::cline::tasks;
use crate::spec::Spec;
use crate::{Found, Homes, Scope, document, editors};

pub(super) const EXTENSION: &str = "rooveterinaryinc.roo-cline";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "roo",
        name: "Roo Code",
    },
    place: "its tasks in an editor's `User/globalStorage/` (the `customStoragePath` setting), and `~/.vscode-mock/global-storage/`",
    find,
    format: tasks::format(tasks::is_task),
    ..Spec::PLAIN
};

fn find(homes: &Homes, _: &Scope, found: &mut Found) {
    let command_lines = homes.home().join(".vscode-mock/global-storage");
    tasks::find_in(&SPEC, &command_lines, found);
    for user in editors::user_folders(homes, editors::ALL) {
        let storage = user.join("globalStorage").join(EXTENSION);
        if !storage.is_dir() {
            continue;
        }
        tasks::find_in(&SPEC, &storage, found);
        let settings = document::settings(&user.join("settings.json"));
        let moved = settings["roo-cline.customStoragePath"].as_str();
        if let Some(folder) = moved
            .map(|it| homes.expand(it))
            .filter(|it| it.is_absolute())
        {
            tasks::find_in(&SPEC, &folder, found);
        }
    }
}
