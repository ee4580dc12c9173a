//! Hooks in a JSON settings file that lists commands by event.

use std::path::{Path, PathBuf};

use ctx_transcript::spec::Layout;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject};
use jsonc_parser::json;

use crate::Result;
use crate::call::Call;
use crate::change::{self, Plan};
use crate::json_settings::{Settings, prune, string};

/// One hook command in the file.
struct Handler {
    event: String,
    group: Option<CstObject>,
    own: CstObject,
    command: String,
}

fn objects_in(list: Option<CstArray>) -> Vec<CstObject> {
    let elements = list.map(|list| list.elements()).unwrap_or_default();
    elements.iter().filter_map(CstNode::as_object).collect()
}

fn handlers(settings: &Settings) -> Vec<Handler> {
    let Some(hooks) = settings.top.object_value("hooks") else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for event in hooks.properties() {
        for group in objects_in(event.array_value()) {
            let inner = group.array_value("hooks");
            let is_flat = inner.is_none();
            for own in if is_flat {
                vec![group.clone()]
            } else {
                objects_in(inner)
            } {
                let command = own.get("command");
                let command = command.and_then(|command| string(&command.value()?));
                found.push(Handler {
                    event: event.decoded_name().unwrap_or_default(),
                    group: (!is_flat).then(|| group.clone()),
                    own,
                    command: command.unwrap_or_default(),
                });
            }
        }
    }
    found
}

fn disables_all_hooks(settings: &Settings) -> bool {
    let switch = settings.top.get("disableAllHooks");
    let value = switch.and_then(|switch| switch.value());
    value.is_some_and(|value| value.to_string() == "true")
}

/// The hook commands in the settings at `path`, including those of other tools.
pub(crate) fn commands(path: &Path) -> Result<Vec<String>> {
    let text = change::read(path)?.map(|(text, _)| text);
    let settings = Settings::parse(path, text.as_deref(), false)?;
    let handlers = handlers(&settings).into_iter();
    Ok(handlers.map(|handler| handler.command).collect())
}

/// Our hook in one settings file.
#[derive(Clone)]
pub(crate) struct Hook {
    pub path: PathBuf,
    pub call: Call,
    pub events: &'static [&'static str],
    /// The time-out, in the agent's own unit.
    pub timeout: u32,
    pub layout: Layout,
}

impl Hook {
    fn parse(&self, text: Option<&str>) -> Result<Settings<'_>> {
        Settings::parse(&self.path, text, false)
    }

    /// The events on which the settings run our hook.
    pub(crate) fn installed_events(&self) -> Result<Vec<String>> {
        let text = change::read(&self.path)?.map(|(text, _)| text);
        let settings = self.parse(text.as_deref())?;
        let mut ours = handlers(&settings);
        ours.retain(|handler| self.call.is_made_by(&handler.command));
        Ok(ours.into_iter().map(|handler| handler.event).collect())
    }

    /// What is added to the list of an event.
    fn entry(&self) -> CstInputValue {
        let handler = |timeout_key: &str| {
            CstInputValue::Object(vec![
                ("type".to_owned(), "command".into()),
                ("command".to_owned(), self.call.command().into()),
                (timeout_key.to_owned(), self.timeout.into()),
            ])
        };
        match self.layout {
            Layout::Grouped => json!({ "hooks": [(handler("timeout"))] }),
            Layout::Flat { timeout_key } => handler(timeout_key),
        }
    }

    /// Adds the hook to each event that lacks it, and brings our older commands up to date.
    fn add_to(&self, settings: &Settings) -> Result<()> {
        let command = self.call.command();
        if self.layout != Layout::Grouped && settings.top.get("version").is_none() {
            settings.top.append("version", json!(1));
        }
        let hooks = settings.object(&settings.top, "hooks")?;
        let mut known = handlers(settings);
        known.retain(|handler| self.call.is_made_by(&handler.command));

        for event in self.events {
            let Some(handler) = known.iter().find(|handler| handler.event == *event) else {
                settings.array(&hooks, event)?.append(self.entry());
                continue;
            };
            if self.call.is_ours(&handler.command)
                && handler.command != command
                && let Some(property) = handler.own.get("command")
            {
                property.set_value(json!(command.clone()));
            }
        }
        Ok(())
    }

    pub(crate) fn install(&self, plan: &mut Plan) -> Result<()> {
        let mut is_off = false;
        plan.edit(&self.path, |text| {
            let settings = self.parse(text)?;
            is_off = disables_all_hooks(&settings);
            self.add_to(&settings)?;
            Ok(Some(settings.text()))
        })?;
        if is_off {
            let path = self.path.display();
            let note = format!("No hook runs while {path} sets disableAllHooks.");
            plan.notes.push(note);
        }
        Ok(())
    }

    pub(crate) fn uninstall(&self, plan: &mut Plan) -> Result<()> {
        plan.edit(&self.path, |text| match text {
            Some(text) if !self.is_whole_file(text)? => self.removed_from(text).map(Some),
            _ => Ok(None),
        })
    }

    /// Whether the file is just what an install creates, so that it can go with the hook.
    fn is_whole_file(&self, text: &str) -> Result<bool> {
        let created = self.parse(None)?;
        self.add_to(&created)?;
        Ok(!self.path.is_symlink() && created.text() == text)
    }

    fn removed_from(&self, text: &str) -> Result<String> {
        let settings = self.parse(Some(text))?;
        let mut ours = handlers(&settings);
        ours.retain(|it| self.call.is_ours(&it.command));
        let Some(hooks) = settings.top.object_value("hooks") else {
            return Ok(text.to_owned());
        };
        if ours.is_empty() {
            return Ok(text.to_owned());
        }

        for handler in ours {
            handler.own.remove();
            if let Some(group) = handler.group
                && objects_in(group.array_value("hooks")).is_empty()
            {
                group.remove();
            }
            prune(&hooks, &handler.event);
        }
        prune(&settings.top, "hooks");
        Ok(settings.text())
    }
}
