//! The format of our own `state.toml`. Comments and unknown keys are kept.

use ctx_files::{Fault, line_of};
use ctx_text::markdown::same_title;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use crate::state::Shape;
use crate::{Checkpoint, Error, Field, Result, State};

pub(crate) const FILE: &str = "state.toml";
/// The version of the file's format.
pub(crate) const FORMAT: i64 = 1;
pub(crate) const CHECKPOINT: &str = "checkpoint";
/// The key, in the checkpoint, of its commit's subject.
pub(crate) const SUBJECT: &str = "commit_subject";
/// The key of the reason for which a change was given up.
pub(crate) const ABANDONED: &str = "abandoned";

fn document(text: &str) -> Result<Document<&str>, Fault> {
    Document::parse(text).map_err(|error| {
        Fault::new(
            line_of(text, error.span().map_or(0, |span| span.start)),
            error.message(),
        )
    })
}

fn item<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table
        .iter()
        .find(|(own, _)| same_title(own, key))
        .map(|(_, item)| item)
}

fn scalar(text: &str, table: &dyn TableLike, key: &str) -> Result<Option<(String, usize)>, Fault> {
    let Some(item) = item(table, key) else {
        return Ok(None);
    };
    let line = line_of(text, item.span().map_or(0, |span| span.start));
    match item.as_value() {
        Some(Value::String(value)) => Ok(Some((value.value().trim().to_owned(), line))),
        Some(Value::Array(_) | Value::InlineTable(_)) | None => {
            Err(Fault::new(line, format!("`{key}` must be a single value")))
        }
        Some(other) => Ok(Some((other.clone().decorated("", "").to_string(), line))),
    }
}

/// The state in the text of a `state.toml`.
pub fn parse(text: &str) -> Result<State, Fault> {
    let document = document(text)?;
    if let Some((format, line)) = scalar(text, document.as_table(), "format")?
        .filter(|(format, _)| *format != FORMAT.to_string())
    {
        return Err(Fault::new(
            line,
            format!("format {format} is not one that this ctx knows; update ctx"),
        ));
    }
    State::read(|key| scalar(text, document.as_table(), key))
}

/// The keys of a `state.toml` that mean nothing, as a misspelt one does, each with its line.
pub fn unknown_keys(text: &str) -> Vec<(String, usize)> {
    let Ok(document) = document(text) else {
        return Vec::new();
    };
    let known = || {
        Field::NAMES
            .iter()
            .chain(&["format", "workflow", "phase", CHECKPOINT, ABANDONED])
    };
    let unknown = document
        .iter()
        .filter(|(key, _)| !known().any(|name| same_title(name, key)));
    unknown
        .map(|(key, item)| {
            (
                key.to_owned(),
                line_of(text, item.span().map_or(0, |span| span.start)),
            )
        })
        .collect()
}

/// The text at the end of `keys`, which lead through tables.
pub(crate) fn text_at(text: &str, keys: &[&str]) -> Option<String> {
    let document = document(text).ok()?;
    let mut found = document.as_item();
    for key in keys {
        found = item(found.as_table_like()?, key)?;
    }
    found.as_str().map(str::to_owned)
}

pub(crate) fn checkpoint(text: &str) -> Result<Option<Checkpoint>, Fault> {
    let document = document(text)?;
    let Some(table) = item(document.as_table(), CHECKPOINT).and_then(Item::as_table_like) else {
        return Ok(None);
    };
    let one = |key| scalar(text, table, key).map(|found| found.map(|(value, _)| value));
    let list = |key| match item(table, key).and_then(Item::as_array) {
        Some(items) => Ok(items
            .iter()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect()),
        None => one(key).map(Vec::from_iter),
    };
    let stage = scalar(text, table, "stage")?.map(|(stage, line)| {
        stage
            .parse()
            .map_err(|error: Error| Fault::new(line, error.to_string()))
    });
    let round = scalar(text, table, "round")?.map(|(round, line)| {
        round
            .parse()
            .map_err(|_| Fault::new(line, "`round` must be a number"))
    });
    Ok(Some(Checkpoint {
        task: one("task")?,
        stage: stage.transpose()?,
        commit: one("commit")?,
        files: list("files")?,
        red: one("red")?,
        green: one("green")?,
        reviews_passed: list("reviews_passed")?,
        unresolved: list("unresolved")?,
        round: round.transpose()?.unwrap_or(0),
        ..Checkpoint::default()
    }))
}

/// Sets or removes `key`, however the file spells it, and keeps the comment after it.
pub(crate) fn put(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    let key = table
        .iter()
        .map(|(own, _)| own)
        .find(|own| same_title(own, key))
        .unwrap_or(key)
        .to_owned();
    match (table.get_mut(&key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(&key, Item::Value(new))),
        (_, None) => drop(table.remove(&key)),
    }
}

pub(crate) fn put_state(document: &mut DocumentMut, old: Option<&State>, new: &State) {
    put(
        document.as_table_mut(),
        "workflow",
        Some(new.workflow.name().into()),
    );
    put(
        document.as_table_mut(),
        "phase",
        Some(new.phase.name().into()),
    );
    for field in Field::ALL
        .iter()
        .filter(|field| old.and_then(|old| old.get(**field)) != new.get(**field))
    {
        let value = |text: &str| match field.shape() {
            Shape::Flag => Value::from(text == "true"),
            Shape::Count => Value::from(text.parse::<i64>().unwrap_or(0)),
            _ => Value::from(text),
        };
        put(
            document.as_table_mut(),
            field.name(),
            new.get(*field).map(value),
        );
    }
}
