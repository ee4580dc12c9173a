use anyhow::Result;
use serde_json::json;

use crate::app::App;

pub(super) fn run(app: &App) -> Result<()> {
    let store = app.project()?.store;
    let created = store.lock()?.init()?;
    let folder = store.path("");
    app.ui.result(
        &json!({ "path": folder.to_string_lossy(), "created": created }),
        || match created.as_slice() {
            [] => format!("{} is already set up\n", folder.display()),
            names => format!(
                "created in {}: {}\n`ctx setup` makes recovery automatic.\n",
                folder.display(),
                names.join(", ")
            ),
        },
    )
}
