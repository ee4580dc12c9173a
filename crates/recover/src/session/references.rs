//! The pull requests, issues, addresses and files that a session spoke of.

use ctx_event::{Event, Status};
use serde::Serialize;

use super::Edit;
use crate::shell::is_same_file;

/// Only this many of the latest events are searched, and this much of each.
const MAX_EVENTS: usize = 600;
const MAX_TEXT: usize = 4_000;

/// Each list has the latest first.
#[derive(Debug, Default, Serialize)]
pub(crate) struct References {
    pub pull_requests: Vec<u32>,
    pub issues: Vec<u32>,
    pub urls: Vec<String>,
    /// Named by the user, and not edited.
    pub files: Vec<String>,
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < 4 && !list.contains(&item) {
        list.push(item);
    }
}

fn leading_number(text: &str) -> Option<u32> {
    text[..text
        .find(|c: char| !c.is_ascii_digit())
        .unwrap_or(text.len())]
        .parse()
        .ok()
}

/// The words of `text` that look like file names.
pub(super) fn file_names(text: &str) -> impl Iterator<Item = &str> {
    const EXTENSIONS: &str = "c cc cfg conf cpp cs css csv dart env ex exs go gradle h hpp html ini ipynb java js json jsonl jsx kt lock lua md mdx mjs php proto py rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig";
    let is_file = |word: &&str| match word.rsplit_once('.') {
        Some((stem, extension)) => {
            !stem.is_empty()
                && !word.contains("//")
                && EXTENSIONS.split(' ').any(|known| known == extension)
                && !["Node.js", "Next.js", "Vue.js"].contains(word)
        }
        None => ["README", "CHANGELOG", "Makefile", "Dockerfile", "LICENSE"].contains(word),
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/~".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(is_file)
}

impl References {
    pub fn new(events: &[&Event], edits: &[Edit]) -> Self {
        let mut found = Self::default();
        for event in events.iter().rev().take(MAX_EVENTS) {
            let created = event
                .call()
                .filter(|call| call.status() == Some(Status::Ok) && call.opens_link());
            let Some(text) = event.text().or(created.map(ctx_event::Call::output)) else {
                continue;
            };
            let text = &text[..text.floor_char_boundary(MAX_TEXT)];
            found.numbers(text);
            if event.request().is_some() && text.len() < MAX_TEXT / 2 {
                let text = ctx_text::clean(text);
                let urls = text
                    .split(|c: char| c.is_whitespace() || "<>\"'`()".contains(c))
                    .filter(|word| {
                        word.starts_with("http") && word.contains("://") && word.len() < 200
                    });
                urls.for_each(|url| {
                    add(
                        &mut found.urls,
                        url.trim_end_matches(['.', ',', ';', ':', '?', '!'])
                            .to_owned(),
                    )
                });
                // A pasted stack trace names many files that nobody meant.
                let files = file_names(&text).filter(|name| {
                    text.lines().count() <= 6
                        && !edits.iter().any(|edit| is_same_file(&edit.path, name))
                });
                files.for_each(|name| add(&mut found.files, name.to_owned()));
            }
        }
        found
    }

    fn numbers(&mut self, text: &str) {
        for (at, _) in text.match_indices('#') {
            let Some(number) = leading_number(&text[at + 1..]) else {
                continue;
            };
            let word = text[..at]
                .trim_end()
                .rsplit(|c: char| !c.is_ascii_alphabetic())
                .next()
                .unwrap_or_default()
                .to_lowercase();
            match word.as_str() {
                "pr" | "mr" | "request" => add(&mut self.pull_requests, number),
                "issue" | "fixes" | "closes" => add(&mut self.issues, number),
                _ => {}
            }
        }
        for (start, _) in text.match_indices("https://") {
            let url = text[start..]
                .split(|c: char| c.is_whitespace() || "<>\"'`()*".contains(c))
                .next()
                .unwrap_or_default();
            let number = |part: &str| leading_number(url.split_once(part)?.1);
            if let Some(number) = number("/pull/").or_else(|| number("/merge_requests/")) {
                add(&mut self.pull_requests, number);
                add(
                    &mut self.urls,
                    ctx_text::brief(
                        url.split('#')
                            .next()
                            .unwrap_or(url)
                            .trim_end_matches(['.', ',']),
                        200,
                    ),
                );
            }
            number("/issues/")
                .into_iter()
                .for_each(|number| add(&mut self.issues, number));
        }
    }
}
