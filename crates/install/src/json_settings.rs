//! Edits a JSON settings file in place, so that comments, key order and indentation survive.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};

use crate::{Error, Result};

pub(crate) struct Settings<'a> {
    path: &'a Path,
    root: CstRootNode,
    pub top: CstObject,
}

impl<'a> Settings<'a> {
    /// Comments and trailing commas are accepted, and with `json5` bare keys and single quotes.
    pub(crate) fn parse(path: &'a Path, text: Option<&str>, json5: bool) -> Result<Self> {
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: json5,
            allow_single_quoted_strings: json5,
            ..ParseOptions::default()
        };
        let text = text
            .filter(|text| !text.trim().is_empty())
            .unwrap_or("{}\n");
        let root = CstRootNode::parse(text, &options)
            .map_err(|error| Error::left_alone(path, &format!("is not valid JSON: {error}")))?;
        let top = root
            .object_value_or_create()
            .ok_or_else(|| Error::left_alone(path, "does not hold a JSON object"))?;
        Ok(Self { path, root, top })
    }

    /// The object at `key`, which is added if it is missing.
    pub(crate) fn object(&self, parent: &CstObject, key: &str) -> Result<CstObject> {
        parent.object_value_or_create(key).ok_or_else(|| {
            Error::left_alone(self.path, &format!("has a `{key}` that is not an object"))
        })
    }

    pub(crate) fn array(&self, parent: &CstObject, key: &str) -> Result<CstArray> {
        parent.array_value_or_create(key).ok_or_else(|| {
            Error::left_alone(self.path, &format!("has a `{key}` that is not a list"))
        })
    }

    pub(crate) fn text(&self) -> String {
        self.root.to_string()
    }
}

pub(crate) fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

/// Removes `key` if it holds an empty object or list, with no comment in it.
pub(crate) fn prune(parent: &CstObject, key: &str) {
    let is_empty = |value: CstNode| {
        matches!(
            value
                .to_string()
                .split_whitespace()
                .collect::<String>()
                .as_str(),
            "{}" | "[]"
        )
    };
    if let Some(property) = parent
        .get(key)
        .filter(|property| property.value().is_some_and(is_empty))
    {
        property.remove();
    }
}
