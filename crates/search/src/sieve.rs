//! Tells from a transcript's raw bytes whether it may hold a text, so that most are never decoded.

use std::io::Read;

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use crate::corpus::Item;

/// Small enough to stay in the processor's cache between the read and the search.
const CHUNK: usize = 128 << 10;
/// Only this many characters of the text are looked for.
const MAX_CHARS: usize = 48;
/// The most bytes that one character can take in a file, once it is escaped twice.
const WIDEST: usize = 16;

/// Looks for one text, in any letter case.
#[derive(Clone)]
pub(crate) struct Sieve {
    /// The longest stretch of the text that no encoder escapes. It is found by its rarest letter,
    /// which is several times faster than the search for `escaped`.
    plain: AhoCorasick,
    /// The text as any JSON encoder may have escaped it, once or twice.
    escaped: Regex,
    buffer: Vec<u8>,
}

impl Sieve {
    /// `None` if no pattern can be built for `text`.
    pub(crate) fn new(text: &str) -> Option<Self> {
        // The marks of what was redacted, and line ends, are not in the file as they are in the text.
        let parts = text.split(ctx_text::secrets::REDACTED).flat_map(str::lines);
        let part: String = longest(parts).chars().take(MAX_CHARS).collect();

        let plain = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build([longest(part.split(may_be_escaped))]);
        let escaped = RegexBuilder::new(&part.chars().map(spellings).collect::<String>())
            .case_insensitive(true)
            .unicode(false)
            .build();
        Some(Self {
            plain: plain.ok()?,
            escaped: escaped.ok()?,
            buffer: Vec::new(),
        })
    }

    /// False only if `item` was read to its end and cannot hold the text.
    pub(crate) fn may_hold(&mut self, item: &Item) -> bool {
        let Item::Session(source) = item else {
            return true;
        };
        let Some(mut input) = source.raw().ok().filter(|_| !source.in_database()) else {
            return true;
        };
        self.buffer.resize(CHUNK, 0);
        let mut kept = 0;
        loop {
            let end = match input.read(&mut self.buffer[kept..]) {
                Ok(0) => return false,
                Ok(read) => kept + read,
                Err(_) => return true,
            };
            let chunk = &self.buffer[..end];
            if self.plain.is_match(chunk) && self.escaped.is_match(chunk) {
                return true;
            }
            kept = end.min(MAX_CHARS * WIDEST);
            self.buffer.copy_within(end - kept..end, 0);
        }
    }
}

fn longest<'a>(parts: impl Iterator<Item = &'a str>) -> &'a str {
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

fn may_be_escaped(c: char) -> bool {
    !c.is_ascii() || "\"/\\\t<>&'".contains(c)
}

/// A pattern for the ways in which `c` may be written in a JSON string.
fn spellings(c: char) -> String {
    match c {
        _ if !may_be_escaped(c) => regex::escape(&c.to_string()),
        '"' | '/' => format!(r"(?:\\{{0,3}}{c}|{})", by_number(c)),
        '\\' => r"\\{1,4}".to_owned(),
        '\t' => r"\\{1,2}t".to_owned(),
        _ => {
            let cases = c.to_lowercase().chain(c.to_uppercase()).chain([c]);
            let ways: Vec<_> = cases.flat_map(|c| [c.to_string(), by_number(c)]).collect();
            format!("(?:{})", ways.join("|"))
        }
    }
}

/// A pattern for the `\u` escapes of `c`.
fn by_number(c: char) -> String {
    let escape = |unit: &u16| format!(r"\\{{1,2}}u{unit:04x}");
    c.encode_utf16(&mut [0; 2]).iter().map(escape).collect()
}
