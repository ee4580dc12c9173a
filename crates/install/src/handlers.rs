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

/// The hooks under the `hooks` key.
fn wrapped(settings: &Settings) -> Vec<Handler> {
    let hooks = settings.top.object_value("hooks");
    hooks.as_ref().map(handlers_in).unwrap_or_default()
}

/// The hooks that the agent reads. A bare file is the map of events itself.
fn handlers(settings: &Settings, is_bare: bool) -> Vec<Handler> {
    if is_bare {
        handlers_in(&settings.top)
    } else {
        wrapped(settings)
    }
}

fn handlers_in(hooks: &CstObject) -> Vec<Handler> {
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
pub(crate) fn commands(path: &Path, is_bare: bool) -> Result<Vec<String>> {
    let text = change::read(path)?.map(|(text, _)| text);
    let settings = Settings::parse(path, text.as_deref(), false)?;
    let handlers = handlers(&settings, is_bare).into_iter();
    Ok(handlers.map(|handler| handler.command).collect())
}

/// Our hook in one settings file.
#[derive(Clone)]
pub(crate) struct Hook {
    pub path: PathBuf,
    pub call: Call,
    pub events: Vec<&'static str>,
    /// The file has no `hooks` key round its events.
    pub is_bare: bool,
    /// The time-out, in the agent's own unit.
    pub timeout: u32,
    pub layout: Layout,
}

impl Hook {
    fn parse(&self, text: Option<&str>) -> Result<Settings<'_>> {
        Settings::parse(&self.path, text, false)
    }

    /// The hooks in the file, as `pick` finds them.
    fn read(&self, pick: impl FnOnce(&Settings) -> Vec<Handler>) -> Result<Vec<(String, String)>> {
        let text = change::read(&self.path)?.map(|(text, _)| text);
        let settings = self.parse(text.as_deref())?;
        let found = pick(&settings).into_iter();
        Ok(found.map(|it| (it.event, it.command)).collect())
    }

    /// The events on which the settings run our hook.
    pub(crate) fn installed_events(&self) -> Result<Vec<String>> {
        let mut ours = self.read(|settings| handlers(settings, self.is_bare))?;
        ours.retain(|(_, command)| self.call.is_made_by(command));
        Ok(ours.into_iter().map(|(event, _)| event).collect())
    }

    /// The events on which the settings run any hook. Settings that cannot be read have none.
    pub(crate) fn used_events(&self) -> Vec<String> {
        let all = self.read(|settings| handlers(settings, self.is_bare));
        all.into_iter().flatten().map(|(event, _)| event).collect()
    }

    /// Whether a bare file has our hook under a `hooks` key, where the agent never looks.
    pub(crate) fn is_misplaced(&self) -> bool {
        let is_ours = |(_, command): &(String, String)| self.call.is_ours(command);
        self.is_bare && self.read(wrapped).is_ok_and(|all| all.iter().any(is_ours))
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
        let hooks = if self.is_bare {
            self.remove_from_wrapped(settings);
            settings.top.clone()
        } else {
            settings.object(&settings.top, "hooks")?
        };
        let mut known = handlers_in(&hooks);
        known.retain(|handler| self.call.is_made_by(&handler.command));

        for event in &self.events {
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
        self.remove_from_wrapped(&settings);
        if self.is_bare {
            self.remove_from(&settings.top);
        }
        Ok(settings.text())
    }

    fn remove_from_wrapped(&self, settings: &Settings) {
        if let Some(hooks) = settings.top.object_value("hooks")
            && self.remove_from(&hooks)
        {
            prune(&settings.top, "hooks");
        }
    }

    /// Takes our hook out of a map of events, and returns whether it was there.
    fn remove_from(&self, hooks: &CstObject) -> bool {
        let mut ours = handlers_in(hooks);
        ours.retain(|it| self.call.is_ours(&it.command));
        let was_there = !ours.is_empty();
        for handler in ours {
            handler.own.remove();
            if let Some(group) = handler.group
                && objects_in(group.array_value("hooks")).is_empty()
            {
                group.remove();
            }
            prune(hooks, &handler.event);
        }
        was_there
    }
}
