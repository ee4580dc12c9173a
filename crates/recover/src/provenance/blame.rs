//! The lines of a file, each with its commit and the session behind it.

use std::ops::RangeInclusive;
use std::path::Path;

use ctx_digest::trail::LineKey;
use ctx_repo::log::Logged;
use ctx_text::time::Clock;
use ctx_text::{Clean, marker};
use serde::Serialize;

use super::Error;
use super::evidence::{Change, Evidence};
use super::links::{self, Link, Linked};
use super::log::{SHALLOW, heading};
use crate::Context;

const MAX_LINE: usize = 200;

#[derive(Debug, Serialize)]
struct Line {
    line: usize,
    /// `None` if the line is not committed.
    commit: Option<String>,
    session: Option<Link>,
    text: Clean,
    #[serde(skip)]
    origin: usize,
}

/// What `ctx blame` prints.
#[derive(Debug, Serialize)]
pub struct Blame {
    path: String,
    lines: Vec<Line>,
    /// What could not be read.
    pub warnings: Vec<String>,
    /// The heading of each origin of a line.
    #[serde(skip)]
    headings: Vec<String>,
}

/// Stands for the commit that the lines of the worktree would go into.
fn uncommitted(clock: &Clock) -> Logged {
    Logged {
        id: String::new(),
        subject: String::new(),
        author: String::new(),
        authored: clock.now,
        committed: clock.now,
        is_anothers: false,
        is_cut_off: false,
    }
}

/// The session that wrote a line. A squashed commit holds the work of several, and a person may
/// have added lines of their own, so a telling line that no edit holds goes only to a session that
/// made the commit or whose lines are not recorded.
fn link_of<'a>(
    key: Option<LineKey>,
    linked: &'a [Linked],
    before: Option<&'a Link>,
) -> Option<&'a Link> {
    let Some(key) = key else {
        return before.or(linked.first().map(|it| &it.link));
    };
    let writer = linked.iter().find_map(|it| it.lines.get(&key));
    let is_answerable = |it: &&Linked| it.link.evidence > Evidence::Lines || it.lines.is_empty();
    writer.or(linked.first().filter(is_answerable).map(|it| &it.link))
}

impl Blame {
    /// For the lines in `range` of the file at `path`.
    pub fn gather(
        context: Context,
        path: &Path,
        range: RangeInclusive<u32>,
    ) -> Result<Self, Error> {
        if context.project.folder.join(path).is_dir() {
            return Err(Error::Folder(path.display().to_string()));
        }
        let path = super::from_root(context.project, path)?;
        // The whole file is evidence for any of its lines, and must be redacted as a whole.
        let blamed = super::repo(context.project)?.blame(&path)?;
        let range = *range.start() as usize..=*range.end() as usize;
        if *range.start() > blamed.lines.len().max(1) {
            return Err(Error::Range {
                path,
                lines: blamed.lines.len(),
            });
        }
        let mut changes: Vec<_> = blamed
            .origins
            .into_iter()
            .map(|(commit, path)| Change {
                commit: commit.unwrap_or_else(|| uncommitted(context.clock)),
                files: vec![(path, Vec::new())],
            })
            .collect();
        for line in &blamed.lines {
            changes[line.origin].files[0]
                .1
                .extend(LineKey::of(&line.text));
        }
        let is_shallow = changes.iter().any(|it| it.commit.is_cut_off);
        let mut warnings = Vec::from_iter(is_shallow.then(|| SHALLOW.to_owned()));
        let mut links = links::find(context, &mut changes, true, &mut warnings);
        // What is not committed may have been typed a moment ago, so only its lines are evidence.
        for (_, linked) in changes
            .iter()
            .zip(&mut links)
            .filter(|(it, _)| it.commit.id.is_empty())
        {
            linked.retain(|it| it.link.evidence == Evidence::Lines);
        }

        let texts = redacted(blamed.lines.iter().map(|line| line.text.as_slice()));
        let (mut lines, mut before) = (Vec::new(), None);
        for (line, text) in blamed.lines.iter().zip(texts) {
            let neighbour = before
                .filter(|(origin, _)| *origin == line.origin)
                .map(|(_, link)| link);
            let link = link_of(LineKey::of(&line.text), &links[line.origin], neighbour);
            before = link.map(|link| (line.origin, link));
            lines.push(Line {
                line: line.number,
                commit: Some(changes[line.origin].commit.id.clone()).filter(|id| !id.is_empty()),
                session: link.cloned(),
                text,
                origin: line.origin,
            });
        }
        lines.retain(|it| range.contains(&it.line));
        let headings = changes
            .iter()
            .map(|it| heading_of(&it.commit, context.clock))
            .collect();
        Ok(Self {
            path,
            lines,
            warnings,
            headings,
        })
    }

    /// As Markdown: each run of lines under its commit and request.
    pub fn render(&self) -> String {
        if self.lines.is_empty() {
            return format!("{} is empty.\n", ctx_text::inline(&self.path));
        }
        let mut text = format!("{}\n{}\n", marker::HEADING, marker::NOTICE);
        for run in self
            .lines
            .chunk_by(|a, b| a.origin == b.origin && a.session == b.session)
        {
            text += &format!("\n- {}\n", self.headings[run[0].origin]);
            text.extend(run[0].session.iter().map(Link::render));
            for line in run {
                text += &format!(
                    "    {:>5}  {}\n",
                    line.line,
                    ctx_text::inline(line.text.start(MAX_LINE))
                );
            }
        }
        let linked = self.lines.iter().filter(|it| it.session.is_some()).count();
        let all = ctx_text::count(self.lines.len(), "line");
        text + &format!(
            "\n{} a session was found for {linked} of {all}.\n",
            marker::CLOSING
        )
    }
}

fn heading_of(commit: &Logged, clock: &Clock) -> String {
    if commit.id.is_empty() {
        return "Not committed yet".to_owned();
    }
    let (author, subject) = (Clean::new(&commit.author), Clean::new(&commit.subject));
    heading(&commit.id, commit.authored, &author, &subject, clock)
}

/// Each line, redacted. A secret such as a private key spans lines, so they pass the gate together,
/// and a line that is not found again in the result is withheld.
fn redacted<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<Clean> {
    let lines: Vec<_> = lines.map(String::from_utf8_lossy).collect();
    let whole = Clean::new(&lines.join("\n"));
    let cleaned: Vec<_> = whole.split('\n').collect();
    if cleaned.len() == lines.len() {
        return cleaned.into_iter().map(|line| whole.part(line)).collect();
    }
    let left: foldhash::HashSet<_> = cleaned.into_iter().collect();
    let shown = |line: &str| {
        Clean::new(if left.contains(line) {
            line
        } else {
            ctx_text::secrets::REDACTED
        })
    };
    lines.iter().map(|line| shown(line)).collect()
}
