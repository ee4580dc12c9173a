//! What a session did to files and repositories, and at whose request: the trail by which a commit
//! is traced back to it.
//!
//! A rewind takes back words, but what was edited or committed may stand, so a trail keeps it all.

use std::collections::BTreeMap;

use ctx_shell::{Command, Effect, Verdict};
use ctx_step::{Call, Lazy, Status, Step, What};
use ctx_text::Clean;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::authorship::Authorship;
use crate::calls::{Open, Work};
use crate::runs::Run;
use crate::{Calls, Commits, Mark};

const MAX_REQUEST: usize = 400;
const MAX_FAILURE: usize = 120;
/// Past these limits the older half is dropped.
const MAX_ITEMS: usize = 40_000;
const MAX_FILES: usize = 20_000;
const MAX_LINES_OF_AN_EDIT: usize = 2_000;
const MAX_LINES: usize = 2_000_000;
/// A line with fewer letters and digits, such as `return err`, could be anybody's.
const TELLING: usize = 10;
/// The programs whose operands are files that they show.
const READERS: [&str; 7] = ["cat", "head", "tail", "sed", "nl", "less", "bat"];

/// Stands for a line of a file, whatever a formatter does to its spaces and punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LineKey(u32);

impl LineKey {
    /// `None` for a line that is too plain to tell who wrote it.
    pub fn of(line: &[u8]) -> Option<Self> {
        Self::of_at_least(line, TELLING)
    }

    /// For a plain line too. `None` if it has no letter or digit.
    pub fn of_any(line: &[u8]) -> Option<Self> {
        Self::of_at_least(line, 1)
    }

    fn of_at_least(line: &[u8], letters: usize) -> Option<Self> {
        const FNV_START: u32 = 0x811c_9dc5;
        const FNV_PRIME: u32 = 0x0100_0193;
        let (mut hash, mut count) = (FNV_START, 0);
        for byte in line
            .iter()
            .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        {
            hash = (hash ^ u32::from(*byte)).wrapping_mul(FNV_PRIME);
            count += 1;
        }
        (count >= letters).then_some(Self(hash))
    }
}

/// Where and when something happened in a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// The line of the transcript.
    pub line: usize,
    /// The time, if the format has times.
    pub at: Option<Timestamp>,
}

/// Something that the user asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Its start, on one line.
    pub text: Clean,
    /// Where it is.
    pub moment: Moment,
    /// It asks for a change, rather than to go on, commit or push.
    pub is_cause: bool,
}

/// One edit of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// Where its call is.
    pub moment: Moment,
    /// The telling lines that it added.
    pub lines: Vec<LineKey>,
    /// The lines, plain ones too, that it only wrote back: the session had found them in the file.
    pub found: Vec<LineKey>,
}

/// What was done to one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touched {
    /// Its edits, oldest first.
    pub edits: Vec<Edit>,
    /// When it was last read.
    pub read: Option<Moment>,
}

/// A commit that a command of the session made. It may have been amended or rebased since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// Its short id, unless git was told to be quiet.
    pub id: Option<Clean>,
    /// The first line of its message.
    pub subject: Clean,
    /// The folder that it was made in.
    pub folder: Clean,
    /// Where its result is.
    pub moment: Moment,
}

/// Something else that a timeline shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Landmark {
    /// This command line failed.
    Failure(Clean),
    /// The context was compacted.
    Compaction,
    /// The user went back to this line.
    Rewind(usize),
}

/// The requests, edits and commits of one session. Each list has the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail {
    /// What the user asked for.
    pub requests: Vec<Request>,
    /// By path, which is absolute wherever the session's folder is known.
    pub files: BTreeMap<Clean, Touched>,
    /// The commits that it made.
    pub commits: Vec<Made>,
    /// Its failures, compactions and rewinds.
    pub landmarks: Vec<(Moment, Landmark)>,
}

impl Trail {
    /// The request that led to what happened at `line`.
    pub fn cause_at_line(&self, line: usize) -> Option<&Request> {
        self.cause(|request| request.moment.line <= line)
    }

    /// The request that led to what a sub-agent did at the time `at`.
    pub fn cause_at_time(&self, at: Option<Timestamp>) -> Option<&Request> {
        self.cause(|request| request.moment.at <= at)
    }

    fn cause(&self, is_before: impl Fn(&&Request) -> bool) -> Option<&Request> {
        let before = || self.requests.iter().rev().filter(&is_before);
        before().find(|it| it.is_cause).or_else(|| before().next())
    }
}

/// Folds steps into a [`Trail`].
#[derive(Default)]
pub struct Tracer {
    trail: Trail,
    folder: Clean,
    calls: Calls,
    /// What the edits that wait for a result will add, by the id of their call.
    waiting: BTreeMap<String, Vec<Written>>,
    authorship: Authorship,
    /// How many edits and lines the trail holds.
    edits: usize,
    lines: usize,
}

/// A line in the text of an edit.
#[derive(Clone, Copy)]
struct Written {
    key: LineKey,
    is_telling: bool,
}

fn lines_of(text: &str) -> Vec<Written> {
    let written = |line: &str| {
        Some(Written {
            key: LineKey::of_any(line.as_bytes())?,
            is_telling: LineKey::of(line.as_bytes()).is_some(),
        })
    };
    text.lines().filter_map(written).collect()
}

fn sorted(mut keys: Vec<LineKey>) -> Vec<LineKey> {
    keys.sort_unstable();
    keys.dedup();
    keys
}

impl Edit {
    fn size(&self) -> usize {
        self.lines.len() + self.found.len()
    }
}

fn push_or_halve<T>(list: &mut Vec<T>, item: T) {
    if list.len() >= MAX_ITEMS {
        list.drain(..MAX_ITEMS / 2);
    }
    list.push(item);
}

fn moment_of(mark: Mark) -> Moment {
    Moment {
        line: mark.line,
        at: mark.at,
    }
}

impl Tracer {
    /// For a session that starts in `folder`.
    pub fn new(folder: &str) -> Self {
        Self {
            folder: Clean::new(&ctx_shell::resolve("", folder)),
            ..Self::default()
        }
    }

    /// The trail of the steps so far.
    pub fn finish(self) -> Trail {
        self.trail
    }

    /// Folds one more step in.
    pub fn add(&mut self, step: Step) {
        let mark = Mark {
            at: step.at,
            line: step.cite.line,
            ..Mark::default()
        };
        match step.what {
            What::Moved(folder) => self.folder = Clean::new(&ctx_shell::resolve("", folder)),
            What::Request { text, .. } => {
                self.request(text, ctx_intent::asks_for_a_change(text), mark);
            }
            // A session that starts from an approved plan has no other account of its purpose.
            What::Plan { text, .. } if !self.trail.requests.iter().any(|it| it.is_cause) => {
                let title = text
                    .trim()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches(['#', ' ']);
                self.request(&format!("(approved the agent's plan) {title}"), true, mark);
            }
            What::Compaction => self.landmark(Landmark::Compaction, mark),
            What::Rewind { to } => self.landmark(Landmark::Rewind(to), mark),
            What::Rejoin { line } => self.trail.landmarks.retain(|(moment, landmark)| {
                !matches!(landmark, Landmark::Rewind(to) if (*to..moment.line).contains(&line))
            }),
            What::Call(call) => self.call(&call, mark),
            What::Overwrites { call, former } => {
                for path in self.calls.edited_by(call) {
                    self.authorship.see(path, &former.read());
                }
            }
            What::Result {
                call,
                status,
                output,
            } => self.result(call, Some(status), output, mark),
            What::Ended { call, output } => self.result(call, None, output, mark),
            _ => {}
        }
    }

    fn request(&mut self, text: &str, is_cause: bool, mark: Mark) {
        let request = Request {
            text: Clean::new(text).brief(MAX_REQUEST),
            moment: moment_of(mark),
            is_cause,
        };
        push_or_halve(&mut self.trail.requests, request);
    }

    fn landmark(&mut self, landmark: Landmark, mark: Mark) {
        push_or_halve(&mut self.trail.landmarks, (moment_of(mark), landmark));
    }

    fn call(&mut self, call: &Call, mark: Mark) {
        self.calls.open(call, &self.folder, None, mark);
        if matches!(call.action, ctx_step::Action::Edit(_)) {
            self.waiting.retain(|id, _| self.calls.is_open(id));
            let added = self.waiting.entry(call.id.to_owned()).or_default();
            added.extend(lines_of(&call.added.read()));
        }
    }

    fn result(&mut self, id: &str, stored: Option<Status>, output: Lazy, mark: Mark) {
        let status = stored.unwrap_or(Status::Ok);
        let Some(call) = self.calls.close(id, status, output) else {
            return;
        };
        let added = self.waiting.remove(id).unwrap_or_default();
        let has_effect = matches!(status, Status::Ok | Status::Unknown);
        match &call.work {
            Work::Edit(paths) if has_effect => {
                for path in paths {
                    self.edit(path, &added, call.mark);
                }
            }
            Work::Read(path) if has_effect => self.read(path, &output.read(), call.mark),
            Work::Command { line, .. } => {
                if let Some(run) = Run::new(&call, stored, output, mark, false) {
                    self.run(&run, line, output, &call);
                }
            }
            _ => {}
        }
    }

    fn run(&mut self, run: &Run, line: &str, output: Lazy, call: &Open) {
        for (command, _) in run.commands_that_ran() {
            for path in &command.writes {
                // The text of a here-document is part of the command line.
                let added = if command.has_input {
                    lines_of(line)
                } else {
                    Vec::new()
                };
                self.edit(&Clean::new(path), &added, call.mark);
            }
        }
        // The output may show what the same line wrote, so it is looked at after the edits.
        for (command, _) in run.commands_that_ran() {
            for path in files_shown_by(command) {
                self.read(&Clean::new(&path), &output.read(), call.mark);
            }
        }
        let is_failure = |(command, verdict): (&Command, Verdict)| {
            verdict == Verdict::Failed && !matches!(command.effect, Effect::Look | Effect::Scenery)
        };
        if run.commands().any(is_failure) {
            self.landmark(Landmark::Failure(run.line.brief(MAX_FAILURE)), run.mark);
        }
        let mut commits = Commits::default();
        commits.add(run);
        for commit in commits.made {
            let made = Made {
                id: commit.id,
                subject: commit.subject.text,
                folder: commit.folder,
                moment: moment_of(run.mark),
            };
            push_or_halve(&mut self.trail.commits, made);
        }
    }

    fn read(&mut self, path: &Clean, output: &str, mark: Mark) {
        self.authorship.see(path, output);
        if self.trail.files.len() < MAX_FILES || self.trail.files.contains_key(path) {
            self.trail.files.entry(path.clone()).or_default().read = Some(moment_of(mark));
        }
    }

    fn edit(&mut self, path: &Clean, written: &[Written], mark: Mark) {
        if self.edits >= MAX_ITEMS || self.lines >= MAX_LINES {
            self.drop_older_edits();
        }
        let mut lines = Vec::new();
        let mut found = Vec::new();
        for line in written {
            if !self.authorship.write(path, line.key) {
                found.push(line.key);
            } else if line.is_telling && lines.len() < MAX_LINES_OF_AN_EDIT {
                lines.push(line.key);
            }
        }
        let edit = Edit {
            moment: moment_of(mark),
            lines: sorted(lines),
            found: sorted(found),
        };
        self.edits += 1;
        self.lines += edit.size();
        let touched = self.trail.files.entry(path.clone()).or_default();
        touched.edits.push(edit);
    }

    fn drop_older_edits(&mut self) {
        let edits = self.trail.files.values().flat_map(|file| &file.edits);
        let mut places: Vec<_> = edits.map(|edit| edit.moment.line).collect();
        places.sort_unstable();
        let middle = places.get(places.len() / 2).copied().unwrap_or_default();
        (self.edits, self.lines) = (0, 0);
        self.trail.files.retain(|_, file| {
            file.edits.retain(|edit| edit.moment.line > middle);
            self.edits += file.edits.len();
            self.lines += file.edits.iter().map(Edit::size).sum::<usize>();
            !file.edits.is_empty() || file.read.is_some()
        });
    }
}

/// The operands of a program such as `cat` that look like files.
fn files_shown_by(command: &Command) -> impl Iterator<Item = String> {
    let is_reader = READERS.contains(&command.word(0)) && command.writes.is_empty();
    let is_file = |word: &&String| {
        let is_pattern = word.contains([',', '$', '*']);
        !word.starts_with('-') && word.contains(char::is_alphabetic) && !is_pattern
    };
    let operands = command.words.iter().skip(1).filter(move |_| is_reader);
    operands
        .filter(is_file)
        .map(|word| ctx_shell::resolve(&command.folder, word))
}
