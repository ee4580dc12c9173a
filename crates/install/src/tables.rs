//! Hooks in a TOML settings file that has a `[[hooks]]` table for each.

use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use crate::call::Call;
use crate::{Error, Plan, Result, change, toml_settings};

const KEY: &str = "hooks";
const TIMEOUT_SECONDS: i64 = 10;

fn field<'a>(table: &'a Table, key: &str) -> &'a str {
    table.get(key).and_then(Item::as_str).unwrap_or_default()
}

/// The hooks of `settings`, whether they are written as tables or as one list.
fn hooks_in(settings: &DocumentMut, path: &Path) -> Result<ArrayOfTables> {
    match settings.get(KEY).cloned() {
        Some(list) if list.as_array().is_none_or(|list| !list.is_empty()) => list
            .into_array_of_tables()
            .map_err(|_| Error::left_alone(path, "has a `hooks` that is not a list of tables")),
        _ => Ok(ArrayOfTables::new()),
    }
}

/// The hook commands in the settings at `path`, including those of other tools.
pub(crate) fn commands(path: &Path) -> Result<Vec<String>> {
    let text = change::read(path)?.map(|(text, _)| text);
    let hooks = hooks_in(&toml_settings::parse(path, text.as_deref())?, path)?;
    Ok(hooks
        .iter()
        .map(|it| field(it, "command").to_owned())
        .collect())
}

/// Our hook in one settings file.
pub(crate) struct Tables {
    pub path: PathBuf,
    pub call: Call,
    pub events: &'static [&'static str],
}

impl Tables {
    pub(crate) fn is_installed(&self) -> Result<bool> {
        Ok(commands(&self.path)?
            .iter()
            .any(|it| self.call.is_made_by(it)))
    }

    pub(crate) fn install(&self, plan: &mut Plan) -> Result<()> {
        self.edit(plan, |hooks| {
            let command = self.call.command();
            for hook in hooks.iter_mut() {
                if self.call.is_ours(field(hook, "command")) && field(hook, "command") != command {
                    hook["command"] = value(&command);
                }
            }
            for event in self.events {
                let is_it = |hook: &Table| {
                    field(hook, "event") == *event && self.call.is_made_by(field(hook, "command"))
                };
                // The agent refuses a file in which a hook has any other key.
                if !hooks.iter().any(is_it) {
                    hooks.push(Table::from_iter([
                        ("event", value(*event)),
                        ("command", value(&command)),
                        ("timeout", value(TIMEOUT_SECONDS)),
                    ]));
                }
            }
        })
    }

    pub(crate) fn uninstall(&self, plan: &mut Plan) -> Result<()> {
        self.edit(plan, |hooks| {
            hooks.retain(|hook| !self.call.is_ours(field(hook, "command")));
        })
    }

    /// Puts ours among `hooks` into a `list` that is written inline, and leaves its others as they are.
    fn put_into_list(&self, hooks: ArrayOfTables, list: &mut Array) {
        let command =
            |hook: &Value| Some(hook.as_inline_table()?.get("command")?.as_str()?.to_owned());
        list.retain(|hook| !command(hook).is_some_and(|it| self.call.is_ours(&it)));
        for hook in hooks {
            if self.call.is_ours(field(&hook, "command")) {
                list.push(hook.into_inline_table());
            }
        }
    }

    fn edit(&self, plan: &mut Plan, change: impl FnOnce(&mut ArrayOfTables)) -> Result<()> {
        plan.edit(&self.path, |old| {
            let mut settings = toml_settings::parse(&self.path, old)?;
            let mut hooks = hooks_in(&settings, &self.path)?;
            let shown =
                |hooks: &ArrayOfTables| hooks.iter().map(Table::to_string).collect::<Vec<_>>();
            let before = shown(&hooks);
            change(&mut hooks);
            if shown(&hooks) == before {
                return Ok(old.map(str::to_owned));
            }
            let list = settings.get_mut(KEY).and_then(Item::as_array_mut);
            if let Some(list) = list.filter(|list| !list.is_empty()) {
                self.put_into_list(hooks, list);
            } else {
                settings.remove(KEY);
                settings.insert(KEY, Item::ArrayOfTables(hooks));
            }
            Ok(toml_settings::text(&settings, old))
        })
    }
}
