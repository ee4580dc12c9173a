//! Reads the JSON files that agents rewrite whole.

use std::io;
use std::path::Path;

use ctx_text::json::Json;

use crate::decode::Out;

/// A larger document is refused, since it has to fit into memory.
const MAX_BYTES: u64 = 512 << 20;

/// The text of the document at `path`.
pub(crate) fn text(path: &Path) -> io::Result<String> {
    Ok(ctx_files::decode(&ctx_files::read(path, MAX_BYTES)?))
}

/// What `pick` finds in the JSON file at `path`, if that can be read.
pub(crate) fn peek<T>(path: &Path, pick: impl FnOnce(&Json) -> Option<T>) -> Option<T> {
    pick(&Json::parse(&text(path).ok()?, &[])?)
}

/// The settings at `path`, which may have comments. They are null if they cannot be read.
pub(crate) fn settings(path: &Path) -> serde_json::Value {
    let text = ctx_files::read_text(path).unwrap_or_default();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default()
}

/// Hands the document at `path` to `decode`. One that is cut short counts as damage.
pub(crate) fn read(
    path: &Path,
    out: &mut Out,
    decode: impl FnOnce(&Json, &mut Out),
) -> io::Result<()> {
    match Json::parse(&text(path)?, &[]) {
        Some(document) => decode(&document, out),
        None => out.damaged(),
    }
    Ok(())
}

/// The items of a document's list of messages. Anything but a list counts as damage.
pub(crate) fn messages<'a>(list: &Json<'a>, out: &mut Out) -> Vec<Json<'a>> {
    let list = list.open();
    if !matches!(list, Json::Array(_)) {
        out.damaged();
    }
    list.items()
}
