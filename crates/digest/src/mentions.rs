//! The pull requests, issues, addresses and files that a session spoke of.

use ctx_intent::{Numbered, file_names};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::Said;

const MAX_OF_A_KIND: usize = 4;
/// Only this much of a message is searched. The rest of a longer one is pasted.
const MAX_TEXT: usize = 4_000;

/// What was spoken of. Each list has the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentions {
    /// The numbers of pull requests.
    pub pull_requests: Vec<u32>,
    /// The numbers of a tracker's issues.
    pub issues: Vec<u32>,
    /// The addresses that the user gave, and those of pull requests.
    pub urls: Vec<Clean>,
    /// The files that the user named.
    pub files: Vec<Clean>,
    /// How many requests have come since a pull request, an issue or an address was last named.
    pub quiet_requests: usize,
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|known| *known != item);
    list.insert(0, item);
    list.truncate(MAX_OF_A_KIND);
}

fn leading_number(text: &str) -> Option<u32> {
    let end = text.find(|c: char| !c.is_ascii_digit());
    text[..end.unwrap_or(text.len())].parse().ok()
}

pub(crate) fn urls(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.match_indices("http").map(|(at, _)| &text[at..]);
    let url = |rest| {
        let ends = |c: char| c.is_whitespace() || "<>\"'`()*\\".contains(c);
        let url = str::split(rest, ends).next()?;
        let url = url.trim_end_matches(['.', ',', ';', ':', '?', '!']);
        (url.contains("://") && url.len() < 200).then_some(url)
    };
    starts.filter_map(url)
}

pub(crate) fn number_after(url: &str, part: &str) -> Option<u32> {
    leading_number(url.split_once(part)?.1)
}

fn pull_request_of(url: &str) -> Option<u32> {
    number_after(url, "/pull/").or_else(|| number_after(url, "/merge_requests/"))
}

impl Mentions {
    pub(crate) fn in_request(&mut self, request: &Said) {
        let text = &request.text;
        self.quiet_requests += 1;
        self.in_text(text);
        if text.len() >= MAX_TEXT / 2 {
            return;
        }
        // A remote's address comes with pasted output of git.
        for url in urls(text).filter(|url| !url.ends_with(".git")) {
            add(&mut self.urls, text.part(url));
            self.quiet_requests = 0;
        }
        // A pasted stack trace names many files that nobody meant.
        if text.lines().count() <= 6 {
            for name in file_names(text) {
                add(&mut self.files, text.part(name));
            }
        }
    }

    /// An agent also speaks of the issues of other projects, which it has looked up.
    pub(crate) fn in_reply(&mut self, reply: &Clean) {
        if memchr::memchr2(b'#', b'/', reply.as_bytes()).is_none() {
            return;
        }
        // A list of pull requests says nothing of which one the work is on.
        if reply
            .matches("/pull/")
            .count()
            .max(reply.matches("PR #").count())
            > MAX_OF_A_KIND
        {
            return;
        }
        let issues = self.issues.clone();
        self.in_text(reply);
        if !ctx_intent::settles_an_issue(reply) {
            self.issues = issues;
        }
    }

    fn in_text(&mut self, whole: &Clean) {
        let text = &whole[..whole.floor_char_boundary(MAX_TEXT)];
        for named in ctx_intent::numbered(text) {
            match named {
                Numbered::PullRequest(number) => add(&mut self.pull_requests, number),
                Numbered::Issue(number) => add(&mut self.issues, number),
            }
            self.quiet_requests = 0;
        }
        for url in urls(text) {
            if let Some(number) = pull_request_of(url) {
                self.quiet_requests = 0;
                add(&mut self.pull_requests, number);
                add(
                    &mut self.urls,
                    whole.part(url.split('#').next().unwrap_or(url)),
                );
            }
            if let Some(number) = number_after(url, "/issues/") {
                add(&mut self.issues, number);
            }
        }
    }
}
