//! Redacts, sanitises and shortens text, and reads its lines and times as people type them.
//!
//! [`clean`] is the one gate that text passes before it is printed, stored or indexed. It must run before
//! anything cuts the text, because half a token no longer looks like a secret; [`brief`] and [`Clean`]
//! do both in order. [`shorten()`] and [`head_and_tail`] only cut, so their callers must clean first.
//! It must also run before anything quotes or escapes the text; [`shell`] and [`Inert`] see to that.

mod clean;
mod complaint;
pub mod document;
mod escapes;
mod inert;
pub mod json;
pub mod layout;
mod limit;
pub mod markdown;
pub mod marker;
pub mod secrets;
pub mod shell;
mod shorten;
mod tags;
pub mod time;

use std::borrow::Cow;

pub use clean::Clean;
pub use complaint::Complaint;
pub use inert::Inert;
pub use limit::Limit;
pub use shell::shell_word;
pub use shorten::{count, head_and_tail, one_line, sentences, shorten};
pub use tags::defuse_host_tags;

/// Strips terminal escapes and replaces secrets with `[REDACTED]`.
pub fn clean(text: &str) -> Cow<'_, str> {
    match escapes::strip(text) {
        Cow::Borrowed(text) => secrets::redact(text),
        Cow::Owned(text) => Cow::Owned(secrets::redact(&text).into_owned()),
    }
}

/// Passes every string in `value` through the gate.
pub fn clean_strings(value: &mut serde_json::Value) {
    use serde_json::Value;
    match value {
        Value::String(text) => *text = clean(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(clean_strings),
        Value::Object(fields) => fields.values_mut().for_each(clean_strings),
        _ => {}
    }
}

/// Cleans `text` and puts it on one line of at most `max` bytes.
pub fn brief(text: &str, max: usize) -> String {
    shorten(&one_line(&clean(text)), max).into_owned()
}

/// `text`, cleaned and with spaces for its line ends, so that no part of it starts a line. For
/// names and paths, whose other spaces matter.
pub fn inline(text: impl std::fmt::Display) -> String {
    clean(&text.to_string()).replace('\n', " ")
}

/// The SHA-256 of `text`, as 64 hexadecimal digits.
pub fn sha256(text: &str) -> String {
    <sha2::Sha256 as sha2::Digest>::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// `text` with each range replaced. A range that overlaps an earlier one is left out.
pub fn spliced(text: &str, mut edits: Vec<(std::ops::Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            out.push_str(&text[copied..range.start]);
            out.push_str(&replacement);
            copied = range.end;
        }
    }
    out + &text[copied..]
}
