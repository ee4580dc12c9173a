//! Hooks in a JSON settings file that lists commands by event.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstArray, CstNode, CstObject};
use jsonc_parser::json;

use crate::change::{self, Plan};
use crate::json_settings::{Settings, prune, string};
use crate::{Result, call};

/// A missing program exits 127, and another of the same name may exit 2. Either would block the
/// prompt.
const NEVER_FAIL: &str = " || exit 0";

/// One hook command in the file.
struct Handler {
    event: String,
    group: CstObject,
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
            for own in objects_in(group.array_value("hooks")) {
                let command = own.get("command");
                let command = command.and_then(|command| string(&command.value()?));
                found.push(Handler {
                    event: event.decoded_name().unwrap_or_default(),
                    group: group.clone(),
                    own,
                    command: command.unwrap_or_default(),
                });
            }
        }
    }
    found
}

/// What follows the program in the hook command of `agent`.
fn arguments(agent: &str) -> String {
    format!(" hook run {agent}")
}

/// Whether `command` is one that we install. One that a user has joined with another tool's is
/// theirs.
fn is_ours(command: &str, agent: &str) -> bool {
    let call = command.trim_end_matches(NEVER_FAIL);
    let Some(program) = call.strip_suffix(&arguments(agent)) else {
        return false;
    };
    call::is_only_ctx(program)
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
    pub agent: &'static str,
    /// The program to run, as one word of a shell.
    pub program: String,
    pub events: &'static [&'static str],
    /// The time-out, in the agent's own unit.
    pub timeout: u32,
}

impl Hook {
    fn parse(&self, text: Option<&str>) -> Result<Settings<'_>> {
        Settings::parse(&self.path, text, false)
    }

    fn command(&self) -> String {
        format!("{}{}{NEVER_FAIL}", self.program, arguments(self.agent))
    }

    /// Whether `handler` runs our hook. This program may have been given another name.
    fn is_run_by(&self, handler: &Handler) -> bool {
        handler.command == self.command()
            || call::runs_ctx(&handler.command, &arguments(self.agent))
    }

    /// The events on which the settings run our hook.
    pub fn installed_events(&self) -> Result<Vec<String>> {
        let text = change::read(&self.path)?.map(|(text, _)| text);
        let settings = self.parse(text.as_deref())?;
        let mut ours = handlers(&settings);
        ours.retain(|handler| self.is_run_by(handler));
        Ok(ours.into_iter().map(|handler| handler.event).collect())
    }

    /// Adds the hook to each event that lacks it, and brings our older commands up to date.
    fn add_to(&self, settings: &Settings) -> Result<()> {
        let command = self.command();
        let hooks = settings.object(&settings.top, "hooks")?;
        let mut known = handlers(settings);
        known.retain(|handler| self.is_run_by(handler));

        for event in self.events {
            let Some(handler) = known.iter().find(|handler| handler.event == *event) else {
                let own = json!({
                    "type": "command",
                    "command": (command.clone()),
                    "timeout": (self.timeout)
                });
                let groups = settings.array(&hooks, event)?;
                groups.append(json!({ "hooks": [own] }));
                continue;
            };
            if is_ours(&handler.command, self.agent)
                && handler.command != command
                && let Some(property) = handler.own.get("command")
            {
                property.set_value(json!(command.clone()));
            }
        }
        Ok(())
    }

    pub fn install(&self, plan: &mut Plan) -> Result<()> {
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

    pub fn uninstall(&self, plan: &mut Plan) -> Result<()> {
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
        ours.retain(|it| it.command == self.command() || is_ours(&it.command, self.agent));
        let Some(hooks) = settings.top.object_value("hooks") else {
            return Ok(text.to_owned());
        };
        if ours.is_empty() {
            return Ok(text.to_owned());
        }

        for handler in ours {
            handler.own.remove();
            let rest = handler.group.array_value("hooks");
            if rest.is_some_and(|rest| rest.elements().is_empty()) {
                handler.group.remove();
            }
            prune(&hooks, &handler.event);
        }
        prune(&settings.top, "hooks");
        Ok(settings.text())
    }
}

#[cfg(test)]
mod tests {
    use super::is_ours;

    #[test]
    fn a_command_is_ours_only_if_it_runs_nothing_else() {
        for (command, expected) in [
            ("ctx hook run acme || exit 0", true),
            ("ctx hook run acme", true),
            ("'/my tools/ctx.exe' hook run acme || exit 0", true),
            ("ctx hook run other || exit 0", false),
            ("lint && ctx hook run acme", false),
            ("ctx hook run acme | tee log", false),
            ("/opt/kubectx hook run acme", false),
            ("nice /bin/ctx hook run acme", false),
            ("other hook run acme", false),
        ] {
            assert_eq!(is_ours(command, "acme"), expected, "{command}");
        }
    }
}
