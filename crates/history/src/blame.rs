//! The lines of a file, each with its commit and the session behind it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use ctx_digest::trail::LineKey;
use ctx_repo::log::Logged;
use ctx_text::Clean;
use ctx_text::document::{self, Document, Reader, Role};
use ctx_text::time::Clock;
use serde::Serialize;

use super::Error;
use super::evidence::{Change, Evidence};
use super::links::{self, Link, Linked, Quoted};
use super::log::{SHALLOW, heading};
use ctx_sessions::Context;

const MAX_LINE: usize = 200;
/// The most lines that are given at once.
const MAX_SHOWN: usize = 50_000;
const NO_RENAMES: &str = "renames were not followed, since a file that this one may have come from is too large, or missing as in a partial clone; its oldest lines may be older than shown";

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

/// The session that wrote a telling line. A squashed commit holds the work of several, and a person
/// may have added lines of their own, so a line that no edit holds goes only to a session that made
/// the commit or whose lines are not recorded, and not even then if it was found in the file.
fn writer_of(key: LineKey, linked: &[Linked]) -> Option<&Link> {
    if let Some(writer) = linked.iter().find_map(|it| it.lines.get(&key)) {
        return Some(writer);
    }
    let first = linked.first()?;
    let is_answerable = first.link.evidence > Evidence::Lines || first.lines.is_empty();
    (is_answerable && !was_found(key, linked)).then_some(&first.link)
}

fn was_found(key: LineKey, linked: &[Linked]) -> bool {
    linked.iter().any(|it| it.found.contains(&key))
}

/// The session behind each of `lines`, which follow each other and have one origin.
///
/// A plain line goes with the line above it. One that a session found in the file is that session's
/// only in the midst of its own lines, since new code repeats lines such as `else:`.
fn links_of_run<'a>(lines: &[&[u8]], linked: &'a [Linked]) -> Vec<Option<&'a Link>> {
    let writer = |line: &&[u8]| LineKey::of(line).map(|key| writer_of(key, linked));
    let mut writers_below = lines.iter().filter_map(writer).peekable();
    let unless_found = linked.first().filter(|it| it.found.is_empty());
    let mut above = unless_found.map(|it| &it.link);
    let mut links = Vec::with_capacity(lines.len());
    for line in lines {
        if LineKey::of(line).is_some() {
            above = writers_below.next().flatten();
        } else if let Some(key) = LineKey::of_any(line) {
            let below = writers_below.peek().copied().flatten();
            above = match was_found(key, linked) {
                true => below.and(above),
                false => above.or(linked.first().map(|it| &it.link)),
            };
        }
        links.push(above);
    }
    links
}

/// The change that each origin made to the file.
fn changes_of(blamed: &ctx_repo::Blame, clock: &Clock) -> Vec<Change> {
    let mut keys = vec![Vec::new(); blamed.origins.len()];
    for (line, origin) in blamed.lines().zip(&blamed.origin_of_line) {
        keys[*origin].extend(LineKey::of(line));
    }
    let change = |((commit, path), keys): (&(Option<Logged>, String), _)| Change {
        commit: commit.clone().unwrap_or_else(|| uncommitted(clock)),
        files: vec![(path.clone(), keys)],
        is_incomplete: false,
    };
    blamed.origins.iter().zip(keys).map(change).collect()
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
        let texts: Vec<_> = blamed.lines().collect();
        let first = (*range.start() as usize).max(1);
        if first > texts.len().max(1) {
            return Err(Error::Range {
                path,
                lines: texts.len(),
            });
        }
        let mut changes = changes_of(&blamed, context.clock);
        let is_shallow = changes.iter().any(|it| it.commit.is_cut_off);
        let mut warnings = Vec::from_iter(is_shallow.then(|| SHALLOW.to_owned()));
        warnings.extend(blamed.ignores_renames.then(|| NO_RENAMES.to_owned()));
        let mut last = texts.len().min(*range.end() as usize);
        if last >= first + MAX_SHOWN {
            last = first + MAX_SHOWN - 1;
            warnings.push(format!(
                "only {MAX_SHOWN} lines are given at once; the range `{},` gives the next",
                last + 1
            ));
        }
        let mut links = links::find(context, &mut changes, true, &mut warnings);
        // What is not committed may have been typed a moment ago, so only its lines are evidence.
        for (_, linked) in changes
            .iter()
            .zip(&mut links)
            .filter(|(it, _)| it.commit.id.is_empty())
        {
            linked.retain(|it| it.link.evidence == Evidence::Lines);
        }

        let mut sessions = Vec::with_capacity(texts.len());
        for run in blamed.origin_of_line.chunk_by(|a, b| a == b) {
            let lines = &texts[sessions.len()..][..run.len()];
            sessions.extend(links_of_run(lines, &links[run[0]]));
        }
        let shown = first - 1..last;
        let line = |(place, text): (usize, Clean)| {
            let origin = blamed.origin_of_line[place];
            Line {
                line: place + 1,
                commit: Some(changes[origin].commit.id.clone()).filter(|id| !id.is_empty()),
                session: sessions[place].cloned(),
                text,
                origin,
            }
        };
        let lines = shown
            .clone()
            .zip(redacted(&texts, shown))
            .map(line)
            .collect();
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
    pub fn document(&self, reader: Reader) -> Document {
        if self.lines.is_empty() {
            return Document::of(format!("{} is empty.", ctx_text::inline(&self.path)));
        }
        let mut out = reader.opening();
        let mut quoted = Quoted::default();
        for run in self
            .lines
            .chunk_by(|a, b| a.origin == b.origin && a.session == b.session)
        {
            out.section(document::Line::item(self.headings[run[0].origin].as_str()));
            out.extend(run[0].session.iter().flat_map(|link| quoted.lines_of(link)));
            for line in run {
                let text = ctx_text::inline(line.text.start(MAX_LINE));
                out.push(document::Line::new(
                    Role::Verbatim,
                    format!("    {:>5}  {text}", line.line),
                ));
            }
        }
        let linked = self.lines.iter().filter(|it| it.session.is_some()).count();
        let all = ctx_text::count(self.lines.len(), "line");
        out.section(reader.closing(&format!("{linked} of {all} can be traced to a session.")));
        out
    }
}

fn heading_of(commit: &Logged, clock: &Clock) -> String {
    if commit.id.is_empty() {
        return "Not committed yet".to_owned();
    }
    let (author, subject) = (Clean::new(&commit.author), Clean::new(&commit.subject));
    heading(&commit.id, commit.authored, &author, &subject, clock)
}

/// The `shown` ones of `lines`, redacted. A secret such as a private key spans lines, so they all
/// pass the gate together, and a line that is not found again in the result is withheld.
fn redacted(lines: &[&[u8]], shown: Range<usize>) -> Vec<Clean> {
    let whole = Clean::new(&String::from_utf8_lossy(&lines.join(&b'\n')));
    let cleaned: Vec<_> = whole.split('\n').collect();
    if cleaned.len() == lines.len() {
        return shown.map(|place| whole.part(cleaned[place])).collect();
    }
    let left: foldhash::HashSet<_> = cleaned.into_iter().collect();
    let text_of = |place: usize| match left.get(&*String::from_utf8_lossy(lines[place])) {
        Some(line) => whole.part(line),
        None => Clean::new(ctx_text::secrets::REDACTED),
    };
    shown.map(text_of).collect()
}
