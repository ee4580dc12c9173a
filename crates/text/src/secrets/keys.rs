//! The body of a private key whose lines have something before them, as in a log or a diff.
//!
//! The patterns in `kinds` know a key that stands by itself. This goes line by line from a key's
//! first or last line, and so needs to know nothing of what a program puts before each line.

use std::ops::Range;

use super::{Secret, range_in};

/// A line of a key's body is at least this long, unless it is the last.
const SHORTEST_LINE: usize = 40;
/// The body of the largest keys in use has about half as many lines.
const MAX_LINES: usize = 400;
/// An encrypted key has this many lines of headers, with the blank one after them.
const HEADER_LINES: usize = 3;

/// The stretch of Base64 that `line` ends with, as a range of `text`.
fn body_of(line: &str, text: &str) -> Range<usize> {
    let line = line.trim_end_matches([' ', '\r', '"', '\'', ',']);
    let before = line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
    range_in(text, &line[before.len()..])
}

/// Adds the lines of a body among `lines`, which lead away from the key's first or last line.
fn follow<'a>(lines: impl Iterator<Item = &'a str>, text: &str, secrets: &mut Vec<Secret>) {
    let bodies = lines.take(MAX_LINES).map(|line| body_of(line, text));
    let mut has_begun = false;
    for (place, range) in bodies.enumerate() {
        let is_full = range.len() >= SHORTEST_LINE;
        if is_full || text[range.clone()].ends_with('=') {
            let kind = "private key";
            secrets.push(Secret { kind, range });
        }
        if !is_full && (has_begun || place >= HEADER_LINES) {
            return;
        }
        has_begun |= is_full;
    }
}

/// Adds the bodies of the keys in `text`.
pub(super) fn find(text: &str, secrets: &mut Vec<Secret>) {
    let lines: Vec<_> = text.lines().collect();
    for (place, line) in lines.iter().enumerate() {
        let is_edge = |edge: &str| line.contains(edge) && line.contains("PRIVATE KEY");
        if is_edge("-----END ") {
            follow(lines[..place].iter().rev().copied(), text, secrets);
        } else if is_edge("-----BEGIN ") || line.contains("Private-Lines: ") {
            follow(lines[place + 1..].iter().copied(), text, secrets);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::redact;

    #[test]
    fn a_body_is_hidden_whatever_stands_before_its_lines() {
        let body = "q7Zk2mVb".repeat(8);
        for lead in ["web-1  | ", "-", "keys/id_rsa-4-"] {
            for (first, last) in [
                ("-----BEGIN RSA PRIVATE KEY-----", ""),
                ("", "-----END RSA PRIVATE KEY-----"),
                ("Private-Lines: 2", ""),
            ] {
                let text = [first, &body, &body, last]
                    .map(|line| format!("{lead}{line}\n"))
                    .concat();
                assert!(!redact(&text).contains("q7Zk"), "{text}");
            }
        }
    }
}
