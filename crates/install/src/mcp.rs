//! Registers our MCP server in an agent's settings.

use std::path::{Path, PathBuf};

use ctx_transcript::spec::{Registry, Spec};
use jsonc_parser::cst::CstInputValue;
use serde_json::{Value, json};
use toml_edit::{Item, Table};

use crate::host::Agent;
use crate::json_settings::{Settings, prune};
use crate::site::Site;
use crate::{Error, Level, Plan, Result, call, toml_settings};

/// The name of our entry.
const NAME: &str = "ctx";
/// The key of the variables that the agent passes on to the server.
const PASSED: &str = "env_vars";

/// Our server in one agent's list of servers.
pub struct Server {
    registry: &'static Registry,
    path: PathBuf,
    program: String,
}

/// Whether this machine or project uses the agent of `spec`, and we can edit its list.
pub fn is_present(spec: &'static Spec, site: &Site) -> bool {
    let Some(registry) = &spec.registry else {
        return false;
    };
    match Agent::of(spec) {
        Some(agent) => agent.is_present(site),
        None => (registry.user_file)(&site.homes)
            .parent()
            .is_some_and(Path::is_dir),
    }
}

/// Whether the project's own settings for the agent of `spec` have our server.
pub fn is_in_project(spec: &'static Spec, site: &Site) -> bool {
    let would_remove = |registry| {
        let mut plan = Plan::default();
        Server::new(registry, Level::Project, site)?.plan(false, &mut plan)?;
        Result::Ok(!plan.changes.is_empty())
    };
    let registry = spec.registry.as_ref();
    registry.is_some_and(|it| would_remove(it).unwrap_or(false))
}

/// What to paste into the settings of an agent whose list we do not edit.
pub fn entry_to_paste(site: &Site) -> Value {
    let entry = Registry::usual_entry(&site.program_at(Level::User));
    json!({ "mcpServers": { NAME: entry } })
}

impl Server {
    /// Our server in `registry` at `level`.
    pub fn new(registry: &'static Registry, level: Level, site: &Site) -> Result<Self> {
        let path = match level {
            Level::Project => site.project.join(registry.project_file),
            Level::User => (registry.user_file)(&site.homes),
        };
        let commented = path.with_extension("jsonc");
        let path = if commented.exists() && !path.exists() {
            commented
        } else {
            path
        };
        site.check_links(level, &path)?;
        let program = site.program_at(level);
        Ok(Self {
            registry,
            path,
            program,
        })
    }

    /// Plans to add the server or, without `is_wanted`, to remove it.
    pub fn plan(&self, is_wanted: bool, plan: &mut Plan) -> Result<()> {
        plan.edit(&self.path, |old| {
            if self.path.extension().is_some_and(|it| it == "toml") {
                self.edited_toml(old, is_wanted)
            } else {
                self.edited_json(old, is_wanted)
            }
        })
    }

    /// Whether an entry that runs `program` already is as it should be. `None` stands for no entry.
    fn is_settled(&self, program: Option<&str>, is_wanted: bool) -> Result<bool> {
        match program {
            Some(program) if program == self.program => Ok(is_wanted),
            Some(program) if call::is_ctx(program) => Ok(false),
            Some(_) if is_wanted => Err(Error::left_alone(
                &self.path,
                "has another server called ctx",
            )),
            Some(_) | None => Ok(!is_wanted),
        }
    }

    fn edited_json(&self, old: Option<&str>, is_wanted: bool) -> Result<Option<String>> {
        let settings = Settings::parse(&self.path, old, false)?;
        let servers = settings.object(&settings.top, self.registry.key)?;
        let known = servers.get(NAME);
        let entry = known.as_ref().and_then(|it| it.value()?.to_serde_value());
        let program = entry.as_ref().map(|it| {
            let command = &it["command"];
            command.as_str().or(command[0].as_str()).unwrap_or_default()
        });
        if self.is_settled(program, is_wanted)? {
            return Ok(old.map(str::to_owned));
        }

        let wanted = (self.registry.entry)(&self.program);
        match known {
            None => drop(servers.append(NAME, to_json(&wanted))),
            // The user may have added to the entry, so only the program changes.
            Some(known) if is_wanted => {
                if let Some(command) = known.object_value().and_then(|it| it.get("command")) {
                    command.set_value(to_json(&wanted["command"]));
                }
            }
            Some(known) => {
                known.remove();
                prune(&settings.top, self.registry.key);
            }
        }
        let is_empty = settings.text().split_whitespace().collect::<String>() == "{}";
        Ok((!is_empty || self.path.is_symlink()).then(|| settings.text()))
    }

    fn edited_toml(&self, old: Option<&str>, is_wanted: bool) -> Result<Option<String>> {
        let mut settings = toml_settings::parse(&self.path, old)?;
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let servers = settings
            .entry(self.registry.key)
            .or_insert(Item::Table(implicit));
        let servers = servers.as_table_like_mut().ok_or_else(|| {
            Error::left_alone(
                &self.path,
                &format!("has a `{}` that is not a table", self.registry.key),
            )
        })?;
        let command = |entry: &'_ Item| {
            entry
                .get("command")
                .and_then(Item::as_str)
                .unwrap_or_default()
                .to_owned()
        };
        let missing = self.variables_missing_from(servers.get(NAME));
        if self.is_settled(servers.get(NAME).map(command).as_deref(), is_wanted)?
            && (!is_wanted || missing.is_empty())
        {
            return Ok(old.map(str::to_owned));
        }

        let program = toml_edit::value(&self.program);
        match servers.get_mut(NAME) {
            Some(known) if is_wanted => known["command"] = program,
            Some(_) => drop(servers.remove(NAME)),
            None => {
                let arguments = toml_edit::value(toml_edit::Array::from_iter(["mcp"]));
                let entry = Table::from_iter([("command", program), ("args", arguments)]);
                servers.insert(NAME, Item::Table(entry));
            }
        }
        if let Some(entry) = servers.get_mut(NAME)
            && !missing.is_empty()
        {
            let passed = entry[PASSED].or_insert(toml_edit::value(toml_edit::Array::new()));
            if let Some(passed) = passed.as_array_mut() {
                passed.extend(missing);
            }
        }
        Ok(toml_settings::text(&settings, old))
    }

    /// The variables that the server needs, and that `entry` neither passes on nor sets.
    fn variables_missing_from(&self, entry: Option<&Item>) -> Vec<String> {
        let passed = entry.and_then(|it| it.get(PASSED)?.as_array());
        let set = entry.and_then(|it| it.get("env"));
        let is_given = |name: &str| {
            passed
                .into_iter()
                .flatten()
                .any(|it| it.as_str() == Some(name))
                || set.is_some_and(|it| it.get(name).is_some())
        };
        let wanted = (self.registry.entry)(&self.program);
        let names = wanted[PASSED].as_array().into_iter().flatten();
        let missing = names.filter_map(Value::as_str).filter(|it| !is_given(it));
        missing.map(str::to_owned).collect()
    }

    /// A variable that is set here, and that an installed entry keeps from the server.
    pub fn withheld_variable(&self, site: &Site) -> Option<String> {
        let (text, _) = crate::change::read(&self.path).ok()??;
        let settings = toml_settings::parse(&self.path, Some(&text)).ok()?;
        let entry = settings.get(self.registry.key)?.get(NAME)?;
        if !call::is_ctx(entry.get("command")?.as_str()?) {
            return None;
        }
        let mut missing = self.variables_missing_from(Some(entry)).into_iter();
        missing.find(|name| site.homes.variable(name).is_some())
    }

    /// The file that lists the server.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// An entry, which holds only strings, lists and objects.
fn to_json(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_json).collect()),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| (key.clone(), to_json(value));
            CstInputValue::Object(fields.iter().map(field).collect())
        }
        other => other.as_str().unwrap_or_default().into(),
    }
}
