//! Whole files of ours: skills, and the plugins for opencode and OpenClaw.

use std::path::Path;

use jsonc_parser::json;

use crate::json_settings::{Settings, prune, string};
use crate::{Plan, Result};

/// A file without this is the user's, and is neither replaced nor removed.
const MARK: &str = "Installed by `ctx hook install`";

/// Plans to write `text` to `path`, or with `None` to remove it.
pub(crate) fn set_file(path: &Path, text: Option<&str>, plan: &mut Plan) -> Result<()> {
    let mut is_theirs = false;
    plan.edit(path, |old| {
        is_theirs = old.is_some_and(|old| !old.contains(MARK));
        Ok(if is_theirs { old } else { text }.map(str::to_owned))
    })?;
    plan.notes.extend(is_theirs.then(|| {
        format!(
            "{} has your own changes, so it was left as it is.",
            path.display()
        )
    }));
    Ok(())
}

/// The source of a plugin, made to run `program`.
pub(crate) fn running(source: &str, program: &str) -> String {
    source.replace(
        "const PROGRAM = \"ctx\";",
        &format!("const PROGRAM = {};", serde_json::Value::from(program)),
    )
}

/// Switches the plugin in `folder` on in OpenClaw's settings. Only releases that keep sessions in SQLite know the
/// key that `needs_access` adds, and the gateway does not start with a key that it does not know.
pub(crate) fn enable(path: &Path, folder: &str, needs_access: bool, plan: &mut Plan) -> Result<()> {
    plan.edit(path, |text| {
        let settings = Settings::parse(path, text, true)?;
        let plugins = settings.object(&settings.top, "plugins")?;
        let lists = [
            Some((
                settings.array(&settings.object(&plugins, "load")?, "paths")?,
                folder,
            )),
            plugins
                .array_value("allow")
                .filter(|list| !list.elements().is_empty())
                .map(|list| (list, "ctx")),
        ];
        for (list, item) in lists.into_iter().flatten().filter(|(list, item)| {
            !list
                .elements()
                .iter()
                .any(|known| string(known).as_deref() == Some(item))
        }) {
            list.append(json!(item));
        }
        let entry = settings.object(&settings.object(&plugins, "entries")?, "ctx")?;
        for (key, value) in [
            ("enabled", json!(true)),
            ("hooks", json!({ "allowConversationAccess": true })),
        ]
        .into_iter()
        .take(1 + usize::from(needs_access))
        {
            if entry.get(key).is_none() {
                entry.append(key, value);
            }
        }
        Ok(Some(settings.text()))
    })
}

pub(crate) fn disable(path: &Path, folder: &str, plan: &mut Plan) -> Result<()> {
    plan.edit(path, |text| {
        let Some(text) = text else { return Ok(None) };
        let settings = Settings::parse(path, Some(text), true)?;
        let Some(plugins) = settings.top.object_value("plugins") else {
            return Ok(Some(text.to_owned()));
        };
        let Some(entry) = plugins
            .object_value("entries")
            .and_then(|entries| entries.get("ctx"))
        else {
            return Ok(Some(text.to_owned()));
        };
        entry.remove();
        let load = plugins.object_value("load");
        for (list, item) in [
            (
                load.as_ref().and_then(|load| load.array_value("paths")),
                folder,
            ),
            (plugins.array_value("allow"), "ctx"),
        ] {
            list.iter()
                .flat_map(|list| list.elements())
                .filter(|known| string(known).as_deref() == Some(item))
                .for_each(|known| known.remove());
        }
        load.iter().for_each(|load| prune(load, "paths"));
        ["load", "entries"]
            .iter()
            .for_each(|key| prune(&plugins, key));
        prune(&settings.top, "plugins");
        Ok(Some(settings.text()))
    })
}
