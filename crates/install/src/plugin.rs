//! Whole files of ours, which are skills and plugins, and the entry that makes a gateway load one.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstArray, CstNode};
use jsonc_parser::json;

use crate::json_settings::{Settings, prune, string};
use crate::{Change, Plan, Result, change};

/// A file without this is the user's, and is neither replaced nor removed.
pub(crate) const MARK: &str = "Installed by `ctx ";
/// The name of our package in a gateway's settings.
const NAME: &str = "ctx";

/// Plans to write `text` to `path`, or with `None` to remove it.
pub(crate) fn set_file(path: &Path, text: Option<&str>, plan: &mut Plan) -> Result<()> {
    let mut is_theirs = false;
    plan.edit(path, |old| {
        is_theirs = old.is_some_and(|old| !old.contains(MARK));
        Ok(if is_theirs { old } else { text }.map(str::to_owned))
    })?;
    if let Some(Change::Edit {
        path: edited,
        new: Some(text),
        executable,
        ..
    }) = plan.changes.last_mut()
        && edited == path
    {
        *executable = text.starts_with("#!");
    }
    if is_theirs && text.is_some_and(|text| text.starts_with("#!")) && !calls_hook(path)? {
        return Err(crate::Error::left_alone(
            path,
            "is a hook of your own, and the agent runs only one for this event",
        ));
    }
    if is_theirs {
        let path = path.display();
        let note = format!("{path} has your own changes, so it was left as it is.");
        plan.notes.push(note);
    }
    Ok(())
}

/// Whether the script or plugin at `path` calls our hook.
pub(crate) fn calls_hook(path: &Path) -> Result<bool> {
    Ok(change::holds(path, r#""hook", "run""#)? || change::holds(path, " hook run ")?)
}

/// The source of a script or plugin, made to run `program` as the hook of `agent`. A fork of
/// opencode takes opencode's plugin.
pub(crate) fn running(source: &str, program: &str, agent: &str) -> String {
    let quoted = serde_json::Value::from(program);
    source
        .replace(
            "const PROGRAM = \"ctx\";",
            &format!("const PROGRAM = {quoted};"),
        )
        .replace(
            "\nPROGRAM=ctx\n",
            &format!("\nPROGRAM={}\n", ctx_text::shell::program_word(program)),
        )
        .replace(
            "$PROGRAM = 'ctx'",
            &format!("$PROGRAM = '{}'", program.replace('\'', "''")),
        )
        .replace(r#""run", "opencode""#, &format!(r#""run", "{agent}""#))
}

/// Our package, as a gateway's settings name it.
pub(crate) struct Package {
    pub settings: PathBuf,
    pub folder: String,
    /// The gateway wants leave to show us the conversation. One that does not know that key
    /// refuses to start with it.
    pub needs_access: bool,
}

impl Package {
    pub(crate) fn enable(&self, plan: &mut Plan) -> Result<()> {
        plan.edit(&self.settings, |text| self.added_to(text).map(Some))
    }

    pub(crate) fn disable(&self, plan: &mut Plan) -> Result<()> {
        plan.edit(&self.settings, |text| {
            text.map(|text| self.removed_from(text)).transpose()
        })
    }

    fn added_to(&self, text: Option<&str>) -> Result<String> {
        let settings = Settings::parse(&self.settings, text, true)?;
        let plugins = settings.object(&settings.top, "plugins")?;
        let load = settings.object(&plugins, "load")?;
        add_once(&settings.array(&load, "paths")?, &self.folder);
        // An empty list allows every plugin, and would no longer do so with our name in it.
        if let Some(allowed) = plugins.array_value("allow")
            && !allowed.elements().is_empty()
        {
            add_once(&allowed, NAME);
        }

        let entry = settings.object(&settings.object(&plugins, "entries")?, NAME)?;
        if entry.get("enabled").is_none() {
            entry.append("enabled", json!(true));
        }
        if self.needs_access && entry.get("hooks").is_none() {
            entry.append("hooks", json!({ "allowConversationAccess": true }));
        }
        Ok(settings.text())
    }

    fn removed_from(&self, text: &str) -> Result<String> {
        let settings = Settings::parse(&self.settings, Some(text), true)?;
        let Some(plugins) = settings.top.object_value("plugins") else {
            return Ok(text.to_owned());
        };
        let entries = plugins.object_value("entries");
        let Some(entry) = entries.and_then(|entries| entries.get(NAME)) else {
            return Ok(text.to_owned());
        };

        entry.remove();
        if let Some(allowed) = plugins.array_value("allow") {
            remove_all(&allowed, NAME);
        }
        if let Some(load) = plugins.object_value("load") {
            if let Some(paths) = load.array_value("paths") {
                remove_all(&paths, &self.folder);
            }
            prune(&load, "paths");
        }
        prune(&plugins, "load");
        prune(&plugins, "entries");
        prune(&settings.top, "plugins");
        Ok(settings.text())
    }
}

fn occurrences(list: &CstArray, item: &str) -> Vec<CstNode> {
    let mut elements = list.elements();
    elements.retain(|element| string(element).as_deref() == Some(item));
    elements
}

fn add_once(list: &CstArray, item: &str) {
    if occurrences(list, item).is_empty() {
        list.append(json!(item));
    }
}

fn remove_all(list: &CstArray, item: &str) {
    for element in occurrences(list, item) {
        element.remove();
    }
}
