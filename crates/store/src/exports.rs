//! The list of chat exports in the user's settings. The rest of that file keeps its bytes.

use std::io;
use std::path::Path;

use ctx_files as file;
use ctx_files::Encoding;
use ctx_files::{Access, Lock, PATIENCE};
use toml_edit::{Array, DocumentMut, Item};

/// The key under which the user's settings list the paths of chat exports.
pub const KEY: &str = "exports";

/// Lets `change` edit the list, and saves it if that says so. `lock` keeps two edits apart.
fn edit(settings: &Path, lock: &Path, change: impl FnOnce(&mut Array) -> bool) -> io::Result<bool> {
    lock.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let _lock = Lock::file(lock, PATIENCE)?;
    let found = file::optional(file::read(settings, file::MAX_DOCUMENT))?;
    let bytes = found.as_deref().unwrap_or_default();
    let (text, _) = Encoding::read(bytes);
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error| io::Error::other(format!("mend it first: {error}")))?;
    let key = document
        .iter()
        .map(|(key, _)| key)
        .find(|key| key.eq_ignore_ascii_case(KEY))
        .unwrap_or(KEY)
        .to_owned();
    let item = document
        .entry(&key)
        .or_insert_with(|| Item::Value(Array::new().into()));
    if let Some(only) = item.as_str() {
        *item = Item::Value(Array::from_iter([only]).into());
    }
    let changed = change(
        item.as_array_mut()
            .ok_or_else(|| io::Error::other("`exports` must be a list of paths"))?,
    );
    if changed {
        let new = ctx_files::with_line_ends_of(&text, &document.to_string());
        let new = Encoding::rewrite(bytes, &new)?;
        file::rewrite(settings, found.as_deref(), &new, Access::Private)?;
    }
    Ok(changed)
}

/// Returns false if an entry that `is_same` is there already.
pub fn add(
    settings: &Path,
    lock: &Path,
    path: &str,
    is_same: impl Fn(&str) -> bool,
) -> io::Result<bool> {
    edit(settings, lock, |list| {
        let is_new = !list
            .iter()
            .any(|entry| entry.as_str().is_some_and(&is_same));
        is_new.then(|| list.push(path)).is_some()
    })
}

/// Returns false if there was no entry that `is_same`.
pub fn remove(settings: &Path, lock: &Path, is_same: impl Fn(&str) -> bool) -> io::Result<bool> {
    edit(settings, lock, |list| {
        let before = list.len();
        list.retain(|entry| !entry.as_str().is_some_and(&is_same));
        list.len() < before
    })
}
