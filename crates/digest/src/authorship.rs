//! Tells the lines that a session wrote from those that it found in a file and only wrote back.

use std::collections::HashMap;

use ctx_text::Clean;

use crate::trail::LineKey;

/// Past this many lines, what was seen so far is forgotten.
const MAX_KNOWN: usize = 2_000_000;

/// How a line first appeared in a session.
#[derive(Clone, Copy, PartialEq, Eq)]
enum First {
    Seen,
    Written,
}

/// The lines that a session has seen in each file or written to it.
#[derive(Default)]
pub(crate) struct Authorship {
    files: HashMap<Clean, HashMap<LineKey, First>>,
    known: usize,
}

impl Authorship {
    /// Notes that a tool showed the file at `path` as `output`.
    pub(crate) fn see(&mut self, path: &Clean, output: &str) {
        for line in output.lines() {
            // A line may itself start with a number, so both readings are noted.
            let readings = [line, without_line_number(line)];
            for key in readings
                .iter()
                .filter_map(|it| LineKey::of_any(it.as_bytes()))
            {
                self.note(path, key, First::Seen);
            }
        }
    }

    /// Notes that the session put the line `key` into the file at `path`. Returns false if it had
    /// first found that line there.
    pub(crate) fn write(&mut self, path: &Clean, key: LineKey) -> bool {
        self.note(path, key, First::Written) == First::Written
    }

    fn note(&mut self, path: &Clean, key: LineKey, how: First) -> First {
        if let Some(first) = self.files.get(path).and_then(|lines| lines.get(&key)) {
            return *first;
        }
        if self.known >= MAX_KNOWN {
            *self = Self::default();
        }
        self.known += 1;
        self.files.entry(path.clone()).or_default().insert(key, how);
        how
    }
}

/// Tools number the lines that they show as `12→`, `00012|`, `12:` or `L12:`, the first perhaps
/// after a tag. A key ignores punctuation, so only the tag and the number must go.
fn without_line_number(line: &str) -> &str {
    let tagged = line.strip_prefix('<').and_then(|rest| rest.split_once('>'));
    let line = tagged.map_or(line, |(_, rest)| rest);
    let number = line.trim_start().trim_start_matches('L');
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == number.len() {
        return line;
    }
    rest.trim_start().trim_start_matches(['→', '│'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_however_the_tool_numbers_it() {
        let path = Clean::new("/a.py");
        let key = LineKey::of_any(b"7 wonders").unwrap();
        for start in [
            "",
            "    12\t",
            "12→",
            "00012| ",
            "12 | ",
            "L12: ",
            "<content>1: ",
        ] {
            let mut authorship = Authorship::default();
            authorship.see(&path, &format!("{start}7 wonders\n"));
            assert!(!authorship.write(&path, key), "{start}");
            assert!(authorship.write(&Clean::new("/b.py"), key));
        }
    }

    #[test]
    fn reading_its_own_line_does_not_take_it_from_a_session() {
        let path = Clean::new("/a.py");
        let key = LineKey::of_any(b"x = 1").unwrap();
        let mut authorship = Authorship::default();
        assert!(authorship.write(&path, key));
        authorship.see(&path, "1\tx = 1");
        assert!(authorship.write(&path, key));
    }
}
