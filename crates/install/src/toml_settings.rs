//! Edits a TOML settings file in place, so that comments and order survive.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::{Error, Result};

/// The parser's own message quotes the line, which may hold a credential.
pub(crate) fn parse(path: &Path, text: Option<&str>) -> Result<DocumentMut> {
    let text = text.unwrap_or_default();
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = ctx_files::line_of(text, error.span().map_or(0, |span| span.start));
        Error::left_alone(path, &format!("is not valid TOML on line {line}"))
    })
}

/// The text of `document`, with the line ends of the `old` one. `None` if nothing is left in it.
pub(crate) fn text(document: &DocumentMut, old: Option<&str>) -> Option<String> {
    let mut text = document.to_string();
    if old.is_some_and(|old| old.contains("\r\n")) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    (!text.trim().is_empty()).then_some(text)
}
