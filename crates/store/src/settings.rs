//! The user's settings, with the project's on top. A bad key is reported and keeps its default.

use std::collections::BTreeMap;
use std::path::Path;

use ctx_files as file;
use ctx_files::fields::Fields;
use ctx_files::{Fault, line_of};
use toml::{Spanned, Value};

use crate::fold::Fold;
use crate::{Problem, Store};

/// The name of the settings file in `.context/`.
pub const FILE: &str = "config.toml";

const CHECKPOINT: &str = "checkpoint";

/// The smallest budget that still holds a request and the sources.
pub const MIN_BUDGET: usize = 500;

/// An agent has nothing else after a compaction, so it gets at least this much.
const MIN_COMPACT_BUDGET: usize = 4_000;

/// What a hook tells a new session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// A new session is told nothing.
    Off,
    /// A new session is told that there is work to take up, and how to get the rest.
    #[default]
    Short,
    /// A new session gets the whole readback.
    Full,
}

/// The settings in force in one project.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Which closeouts a handover folds when no flag says otherwise.
    pub fold: Fold,
    /// How much a hook tells a new session.
    pub start: Start,
    /// The most bytes that a readback may take, in place of the default.
    pub budget: Option<usize>,
    /// The most bytes of a compaction that `ctx` makes, in place of the default.
    pub compact_budget: Option<usize>,
    /// The person is shown no line when an agent is given a readback.
    pub is_quiet: bool,
    /// More texts to refuse as a summary or next step.
    pub placeholders: Vec<String>,
    /// A program and its arguments; empty if there is none.
    pub semantic_search: Vec<String>,
    /// The paths of chat exports, as they are written.
    pub exports: Vec<String>,
    /// The files and keys that could not be used.
    pub problems: Vec<Problem>,
}

/// A cloned repository is not trusted, so its settings may name no command and no path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    User,
    Project,
}

impl Settings {
    /// Reads the user's file, then the project's, then the placeholders in the Go `ctx`'s `.ctxrc`.
    pub fn load(user_file: Option<&Path>, store: &Store) -> Self {
        let mut settings = Self::default();
        if let Some(path) = user_file {
            settings.merge(
                path,
                file::optional(file::read_text(path)).map_err(|error| Problem::new(path, error)),
                Owner::User,
            );
        }
        settings.merge(&store.path(FILE), store.text(FILE), Owner::Project);
        settings.merge_go_placeholders(store.project());
        settings
    }

    fn merge(&mut self, path: &Path, text: Result<Option<String>, Problem>, owner: Owner) {
        let Ok(Some(text)) = text.map_err(|problem| self.problems.push(problem)) else {
            return;
        };
        let (text, table, mut faults) = parse(&text);
        for (key, value) in table {
            let refusal = self
                .set(
                    &key.get_ref().to_lowercase().replace('-', "_"),
                    &value,
                    owner,
                )
                .err();
            faults.extend(refusal.map(|cause| {
                Fault::new(line_of(&text, key.span().start), format!("`{key}` {cause}"))
            }));
        }
        self.problems
            .extend(faults.into_iter().map(|fault| Problem::at(path, fault)));
    }

    fn set(&mut self, key: &str, value: &Value, owner: Owner) -> Result<(), String> {
        match key {
            "fold" => {
                self.fold = choice(value, &[("unfolded", Fold::Unfolded), ("all", Fold::All)])?;
            }
            "start" => {
                self.start = choice(
                    value,
                    &[
                        ("off", Start::Off),
                        ("short", Start::Short),
                        ("full", Start::Full),
                    ],
                )?;
            }
            "budget" => self.budget = Some(budget(value, MIN_BUDGET)?),
            "compact_budget" => self.compact_budget = Some(budget(value, MIN_COMPACT_BUDGET)?),
            "quiet" => self.is_quiet = switch(value)?,
            "placeholders" => self.placeholders.extend(texts(value)?),
            crate::exports::KEY if owner == Owner::Project => {
                return Err("names paths, which only your own settings may".to_owned());
            }
            crate::exports::KEY => self.exports = texts(value)?,
            "semantic_search" if owner == Owner::Project => {
                return Err("names a command, which only your own settings may".to_owned());
            }
            "semantic_search" => {
                self.semantic_search = value.as_str().map_or_else(
                    || texts(value),
                    |line| Ok(line.split_whitespace().map(str::to_owned).collect()),
                )?;
            }
            CHECKPOINT if owner == Owner::Project => {
                return Err("stores your conversation, which only your own settings may".to_owned());
            }
            CHECKPOINT => drop(switch(value)?),
            _ => {
                return Err(
                    "is not a setting; there are fold, start, budget, compact_budget, quiet, placeholders, checkpoint, semantic_search and exports"
                        .to_owned(),
                );
            }
        }
        Ok(())
    }

    /// The one key of the Go `ctx`'s settings that matters here.
    fn merge_go_placeholders(&mut self, project: &Path) {
        let path = project.join(".ctxrc");
        let Ok(text) = file::read_text_inside(project, &path) else {
            return;
        };
        match Fields::parse(&text, 1).and_then(|fields| fields.list("placeholders")) {
            Ok(placeholders) => self.placeholders.extend(placeholders),
            Err(fault) => self.problems.push(Problem::at(path, fault)),
        }
    }
}

/// Whether the user's own settings turn the automatic checkpoint on.
pub fn wants_checkpoint(user_file: &Path) -> bool {
    let text = file::read_text(user_file).unwrap_or_default();
    let (_, table, _) = parse(&text);
    let mut keys = table.iter();
    keys.any(|(key, value)| {
        key.get_ref().eq_ignore_ascii_case(CHECKPOINT) && switch(value) == Ok(true)
    })
}

fn budget(value: &Value, least: usize) -> Result<usize, String> {
    let number = value
        .as_integer()
        .and_then(|number| usize::try_from(number).ok())
        .or_else(|| value.as_str()?.trim().parse().ok());
    let bytes = number.filter(|bytes| *bytes >= least);
    bytes.ok_or(format!("must be a number of bytes, {least} or more"))
}

fn switch(value: &Value) -> Result<bool, String> {
    let in_words = || ctx_files::fields::flag(value.as_str()?).ok();
    value
        .as_bool()
        .or_else(in_words)
        .ok_or_else(|| "must be true or false".to_owned())
}

/// The keys that can be read, the text that they are placed in, and the first fault. A line that is not TOML is left out.
fn parse(text: &str) -> (String, BTreeMap<Spanned<String>, Value>, Vec<Fault>) {
    const MAX_BAD_LINES: usize = 20;
    let mut lines: Vec<_> = text
        .lines()
        .map(|line| line.replace('\u{a0}', " "))
        .collect();
    let mut first = None;
    for _ in 0..MAX_BAD_LINES {
        let text = lines.join("\n");
        let error = match toml::from_str(&text) {
            Ok(table) => return (text, table, Vec::from_iter(first)),
            Err(error) => error,
        };
        let number = line_of(&text, error.span().map_or(0, |span| span.start));
        let line = lines
            .get_mut(number - 1)
            .map(std::mem::take)
            .unwrap_or_default();
        let is_bare = line.split_once('=').is_some_and(|(_, value)| {
            value
                .trim()
                .starts_with(|c: char| c.is_alphabetic() || "“‘".contains(c))
        });
        first.get_or_insert(Fault::new(
            number,
            if is_bare {
                "a text must be in straight double quotes"
            } else {
                error.message()
            },
        ));
    }
    (String::new(), BTreeMap::new(), Vec::from_iter(first))
}

fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| {
        value
            .as_str()
            .is_some_and(|text| text.trim().eq_ignore_ascii_case(name))
    });
    chosen.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices
            .iter()
            .map(|(name, _)| format!("\"{name}\""))
            .collect();
        format!("must be one of {}", names.join(", "))
    })
}

fn texts(value: &Value) -> Result<Vec<String>, String> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items
        .iter()
        .map(|item| {
            item.as_str()
                .map(str::to_owned)
                .ok_or_else(|| "must be a list of texts".to_owned())
        })
        .collect()
}
