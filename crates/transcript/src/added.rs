//! The lines that an edit adds and removes, whichever way its tool takes them.

use std::collections::HashSet;

use ctx_text::json::Json;

/// How deep a list of edits may lie in the arguments.
const DEPTH: usize = 4;
/// A key that starts with one of these holds the text that is replaced.
const OLD_KEYS: [&str; 5] = ["old", "search", "find", "target", "original"];
/// A key with one of these in it holds a name or a remark, and no text of a file.
const REMARK_KEYS: [&str; 5] = [
    "path",
    "file_name",
    "description",
    "instruction",
    "explanation",
];

#[derive(Default)]
struct Sides {
    old: Vec<String>,
    new: Vec<String>,
    /// Both sides in the order of the arguments, as the lines of a diff.
    marked: Vec<String>,
    /// Texts are redacted before they are marked, since a mark could hide a secret's shape.
    redacts: bool,
}

/// The lines of the new text that the replaced text lacks.
pub(crate) fn lines(input: &Json) -> String {
    let mut sides = Sides::default();
    sides.collect("", input, DEPTH);
    let old: HashSet<_> = sides.old.iter().map(|line| line.trim()).collect();
    let new = sides.new.iter().map(String::as_str);
    let added: Vec<_> = new.filter(|line| !old.contains(line.trim())).collect();
    added.join("\n")
}

/// The replaced lines marked with `-`, and the new ones with `+`. A patch is given as it is.
pub(crate) fn diff(input: &Json) -> String {
    let mut sides = Sides {
        redacts: true,
        ..Sides::default()
    };
    sides.collect("", input, DEPTH);
    sides.marked.join("\n")
}

impl Sides {
    fn add_old(&mut self, line: &str) {
        self.marked.push(format!("-{line}"));
        self.old.push(line.to_owned());
    }

    fn add_new(&mut self, line: &str) {
        self.marked.push(format!("+{line}"));
        self.new.push(line.to_owned());
    }

    fn collect(&mut self, key: &str, value: &Json, depth: usize) {
        if let Some(text) = value.str() {
            let text = if self.redacts {
                ctx_text::clean(&text)
            } else {
                (&*text).into()
            };
            return self.add(&key.to_lowercase(), &text);
        }
        if depth == 0 {
            return;
        }
        let value = value.open();
        for (key, inner) in value.fields() {
            self.collect(&key, &inner, depth - 1);
        }
        for inner in value.items() {
            self.collect(key, &inner, depth - 1);
        }
    }

    fn add(&mut self, key: &str, text: &str) {
        if REMARK_KEYS.iter().any(|remark| key.contains(remark)) {
            return;
        }
        let is_old = OLD_KEYS.iter().any(|start| key.starts_with(start));
        let is_patch = text.contains("*** Begin Patch")
            || text.starts_with("@@")
            || text.starts_with("--- a/");
        if is_old {
            text.lines().for_each(|line| self.add_old(line));
        } else if is_patch {
            self.add_patch(text);
        } else {
            self.add_blocks(text);
        }
    }

    fn add_patch(&mut self, patch: &str) {
        let marked = |mark| {
            patch
                .lines()
                .filter_map(move |line| line.strip_prefix(mark))
        };
        self.marked.push(patch.to_owned());
        self.old.extend(marked('-').map(str::to_owned));
        self.new.extend(marked('+').map(str::to_owned));
    }

    /// Plain text, in which the first half of each SEARCH/REPLACE block is old.
    fn add_blocks(&mut self, text: &str) {
        let mut is_old = false;
        for line in text.lines() {
            match line {
                "<<<<<<< SEARCH" | "------- SEARCH" => is_old = true,
                "=======" => is_old = false,
                ">>>>>>> REPLACE" | "+++++++ REPLACE" => {}
                _ if is_old => self.add_old(line),
                _ => self.add_new(line),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_lines_count() {
        for input in [
            r#"{"file_path":"a.py","old_string":"same\ngone","new_string":"same\nfresh"}"#,
            r#"{"edits":[{"oldText":"gone","newText":"fresh"}]}"#,
            r#"{"input":"*** Begin Patch\n*** Update File: a.py\n same\n-gone\n+fresh"}"#,
            r#"{"diff":"<<<<<<< SEARCH\ngone\n=======\nfresh\n>>>>>>> REPLACE"}"#,
        ] {
            assert_eq!(lines(&Json::parse(input, &[]).unwrap()), "fresh", "{input}");
        }
    }
}
