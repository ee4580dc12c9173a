use std::path::PathBuf;

use anyhow::Result;
use ctx_text::count;
use serde_json::json;

use crate::app::App;

/// Make the sessions of a folder that this project used to have its own
///
/// Use it after the project has been renamed or moved. No transcript is changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ctx session adopt ~/work/old-name")]
pub(crate) struct Args {
    /// The folder that the project had, which need not exist any more
    #[arg(value_name = "OLD_FOLDER")]
    old_folder: PathBuf,
    /// Take the adoption back
    #[arg(long)]
    undo: bool,
}

pub(super) fn run(app: &App, args: &Args) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let given = app.homes.expand(&args.old_folder.to_string_lossy());
    // A container's path has a root but, on Windows, no drive, and must not be given one.
    let whole = if given.has_root() {
        given
    } else {
        std::path::absolute(given)?
    };
    let folder = ctx_sessions::manage::folder_named(&whole);
    let context = app.context(&project, &clock);
    if args.undo {
        let changed = ctx_sessions::manage::disown(context, &folder)?;
        let folder = folder.to_string_lossy();
        let result = json!({ "folder": folder, "changed": changed });
        let verb = if changed { "is no longer" } else { "was not" };
        return app.ui.result(&result, || {
            format!("{folder} {verb} adopted by this project\n")
        });
    }

    let sessions = ctx_sessions::manage::adopt(context, &folder)?;
    let (folder, root) = (folder.to_string_lossy(), project.root.to_string_lossy());
    let result = json!({ "folder": folder, "project": root, "sessions": sessions });
    app.ui.result(&result, || {
        format!("adopted {} from {folder}\n", count(sessions, "session"))
    })
}
