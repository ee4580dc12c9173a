//! aider: every session of a project in `.aider.chat.history.md`, in the project itself.
//!
//! It stores no ids, no times but each session's start, and neither the output nor the status of a
//! command.

use std::io;
use std::path::{Path, PathBuf};

use ctx_step::{About, Action, Agent, Ending, Status, What};
use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::decode::{Last, Out};
use crate::listing::Listed;
use crate::spec::{Checked, Document, Format, Spec};
use crate::{Found, Homes, Scope, Source, document};

const HISTORY: &str = ".aider.chat.history.md";
const START: &str = "# aider chat started at ";

pub(super) static SPEC: Spec = Spec {
    agent: Agent {
        id: "aider",
        name: "aider",
    },
    place: "`.aider.chat.history.md` in the project (`AIDER_CHAT_HISTORY_FILE`)",
    checked: Checked::Files,
    find,
    format: Format {
        is_in_project: true,
        document: Some(Document {
            sessions: Some(sessions),
            ..Document::of(|path| path.extension().is_some_and(|it| it == "md"), read)
        }),
        ..Format::PLAIN
    },
    ..Spec::PLAIN
};

fn find(homes: &Homes, scope: &Scope, found: &mut Found) {
    let name = homes.variable("AIDER_CHAT_HISTORY_FILE");
    let name = name.map_or_else(|| PathBuf::from(HISTORY), |it| homes.expand(it));
    let mut paths: Vec<_> = scope.roots.iter().map(|root| root.join(&name)).collect();
    paths.dedup();
    for path in paths {
        found.add_shared(&SPEC, &path, || sessions(&path));
    }
}

/// One session of the file.
struct Section<'a> {
    id: String,
    /// In the user's own zone.
    start: DateTime,
    /// How many lines come before it.
    offset: usize,
    lines: Vec<&'a str>,
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for (offset, line) in text.lines().enumerate() {
        let start = line
            .strip_prefix(START)
            .and_then(|it| it.trim().parse::<DateTime>().ok());
        if let Some(start) = start {
            let id = start.strftime("aider-%Y%m%d-%H%M%S").to_string();
            sections.push(Section {
                id,
                start,
                offset,
                lines: Vec::new(),
            });
        }
        if let Some(section) = sections.last_mut() {
            section.lines.push(line);
        }
    }
    sections
}

fn sessions(path: &Path) -> io::Result<Vec<Source>> {
    let text = document::text(path)?;
    let written = Listed::at(path.to_owned()).map_or(Timestamp::MIN, |file| file.modified);
    let all = sections(&text);
    let source = |(n, section): (usize, &Section)| {
        let about = About {
            id: section.id.clone(),
            folder: path.parent().map(Path::to_owned),
            ..About::default()
        };
        // Only the last session can have ended with the last write.
        let start = section
            .start
            .to_zoned_datetime(jiff::tz::TimeZone::system())
            .ok();
        let start = start.filter(|_| n + 1 < all.len()).map(|it| it.timestamp());
        let ended = start.map_or(written, |start| start.min(written));
        let size = section.lines.len() as u64;
        Source::row(&SPEC, path, about, Some(ended), size).stamped_by_itself()
    };
    Ok(all.iter().enumerate().map(source).collect())
}

fn read(source: &Source, out: &mut Out) -> io::Result<()> {
    let text = document::text(&source.path)?;
    for section in sections(&text).iter().filter(|it| it.id == source.about.id) {
        let mut session = Session::default();
        for (offset, voice, lines) in passages(&section.lines) {
            out.memory.cite.line = section.offset + offset;
            match voice {
                Voice::User => session.user(&lines.join("\n"), out),
                Voice::Model => session.model(&lines, out),
                Voice::Aider => {
                    for line in lines {
                        session.aider(line, out);
                    }
                }
            }
        }
        // Older releases write no usage, and a reply only once it is whole.
        if !session.has_usage && matches!(out.last(), Last::Reply { .. }) {
            out.end_turn(Ending::Finished);
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
    User,
    Aider,
    Model,
}

/// The runs of lines in one voice, each with how many lines come before it.
fn passages<'a>(lines: &[&'a str]) -> Vec<(usize, Voice, Vec<&'a str>)> {
    let mut passages: Vec<(usize, Voice, Vec<&str>)> = Vec::new();
    // A reply has headings and quotations too, but aider ends its own lines with two spaces. If an
    // editor has trimmed those, only code fences are known to be the reply's.
    let is_trimmed = !lines
        .iter()
        .any(|line| line.starts_with("> ") && line.ends_with("  "));
    let mut is_in_fence = false;
    for (offset, line) in lines.iter().enumerate().skip(1) {
        is_in_fence ^= line.starts_with("```");
        let may_be_marked = if is_trimmed {
            !is_in_fence
        } else {
            line.ends_with("  ")
        };
        let marked = |mark: &str| {
            line.strip_prefix(mark)
                .filter(|_| may_be_marked)
                .map(str::trim_end)
        };
        let (voice, text) = match (marked("#### "), marked("> ")) {
            (Some(text), _) => (Voice::User, text),
            (_, Some(text)) => (Voice::Aider, text),
            _ if !is_in_fence && is_usage(line, lines[offset - 1]) => {
                (Voice::Aider, line.trim_start_matches("> "))
            }
            _ => (Voice::Model, *line),
        };
        match passages.last_mut() {
            Some((_, last, texts)) if *last == voice => texts.push(text),
            _ if voice == Voice::Model && text.is_empty() => {
                passages.push((offset + 1, voice, Vec::new()));
            }
            _ => passages.push((offset, voice, vec![text])),
        }
    }
    passages
}

/// Whether `line` is part of a usage report on two lines, neither of which has both of aider's marks.
fn is_usage(line: &str, before: &str) -> bool {
    const USAGE: &str = "> Tokens: ";
    line.starts_with(USAGE) || (before.starts_with(USAGE) && line.starts_with("Cost: "))
}

#[derive(Default)]
struct Session {
    has_usage: bool,
    /// The id of the command that may still be running.
    running: Option<String>,
    /// The model has finished its reply, so the turn ends once no command runs.
    is_answered: bool,
}

impl Session {
    fn user(&mut self, text: &str, out: &mut Out) {
        out.next_row(None);
        self.end_command(out);
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let request = match word {
            "/run" | "/test" => return self.run(rest, out),
            "/git" => return self.run(&text[1..], out),
            "/clear" | "/reset" => return out.tell(What::Reset),
            "/ask" | "/code" | "/architect" | "/context" => rest,
            _ if word.starts_with('!') => return self.run(&text[1..], out),
            _ if word.starts_with('/') || text == "<blank>" => return,
            _ => text,
        };
        self.is_answered &= request.is_empty();
        out.user(request, None);
    }

    fn model(&mut self, lines: &[&str], out: &mut Out) {
        out.next_row(None);
        // An edit is written out in a fence, below the name of its file.
        let (mut words, mut is_in_fence) = (Vec::new(), false);
        for (n, line) in lines.iter().enumerate() {
            let is_fence = line.starts_with("```");
            let starts_edit = lines
                .get(n + 2)
                .is_some_and(|it| it.starts_with("<<<<<<< SEARCH"));
            if !is_fence && !is_in_fence && !starts_edit {
                words.push(*line);
            }
            is_in_fence ^= is_fence;
        }
        out.reply(&words.join("\n"), false);
    }

    fn aider(&mut self, line: &str, out: &mut Out) {
        out.next_row(None);
        let id = &out.memory.cite.line.to_string();
        if line.contains("^C") {
            if let Some(running) = self.running.take() {
                out.result(&running, Status::Interrupted, String::new);
            }
            if !out.has_turn_ended() {
                out.end_turn(Ending::Interrupted);
            }
            return;
        }
        self.end_command(out);
        if let Some(command) = line.strip_prefix("Running ") {
            return self.run(command, out);
        }
        if let Some(path) = line.strip_prefix("Applied edit to ") {
            out.action(id, "edit", &Action::Edit(vec![path.to_owned()]), None);
            out.result(id, Status::Ok, String::new);
            self.is_answered = true;
        } else if let Some(report) = commit_report(line) {
            out.action(id, "commit", &Action::Shell("git commit".to_owned()), None);
            out.result(id, Status::Ok, || report.clone());
        } else if line.starts_with("Tokens:") {
            self.is_answered = true;
            self.has_usage = true;
        } else {
            return;
        }
        self.end_turn(out);
    }

    fn run(&mut self, command: &str, out: &mut Out) {
        let id = out.memory.cite.line.to_string();
        out.action(&id, "run", &Action::Shell(command.trim().to_owned()), None);
        self.running = Some(id);
    }

    fn end_command(&mut self, out: &mut Out) {
        if let Some(id) = self.running.take() {
            out.ended(&id, "");
            self.end_turn(out);
        }
    }

    fn end_turn(&self, out: &mut Out) {
        if self.is_answered {
            out.end_turn(Ending::Finished);
        }
    }
}

/// A line such as `Commit 1a2b3c4 Add tax`, as git itself reports a commit.
fn commit_report(line: &str) -> Option<String> {
    let (id, subject) = line.strip_prefix("Commit ")?.split_once(' ')?;
    let is_id = id.len() >= 7 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| format!("[detached HEAD {id}] {subject}"))
}
