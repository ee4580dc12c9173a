//! Reads `TASKS.md`, and ticks its tasks.

use std::collections::HashMap;
use std::ops::Range;

use ctx_text::Complaint;
use ctx_text::markdown;

use crate::matching::{self, Named};
use crate::{Error, Origin, Problem, Result, Store, Writer};

/// The file, from `.context/`, that holds the project's tasks as check boxes.
pub const FILE: &str = "TASKS.md";

/// A task that is neither done nor skipped.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Task {
    /// Without its tags.
    pub text: String,
    /// The line of its check box, counted from 1.
    pub line: usize,
    /// The value of its `#priority` tag, in lower case.
    pub priority: Option<String>,
    /// Whether its box or one of its tags says that it has been started.
    pub in_progress: bool,
    /// Whether it has a `#blocked` tag.
    pub blocked: bool,
}

const TAGS: [&str; 9] = [
    "priority",
    "session",
    "branch",
    "commit",
    "added",
    "started",
    "done",
    "in-progress",
    "blocked",
];

fn tag(word: &str) -> Option<(String, &str)> {
    let word = word.trim_matches('`').strip_prefix('#')?;
    let (name, value) = word.split_once(':').unwrap_or((word, ""));
    Some((name.to_lowercase(), value)).filter(|(name, _)| TAGS.contains(&name.as_str()))
}

/// What a task's box says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is still to be done.
    Open,
    /// It has been done.
    Done,
    /// It was dropped.
    Skipped,
}

impl Status {
    /// Only a tick or a dash closes a task. People give other marks meanings of their own.
    fn of_mark(mark: char) -> Self {
        match mark {
            // The second and third are the Cyrillic letter.
            'x' | 'х' | 'Х' | '×' | '✓' | '✔' | '√' | '☑' | '✅' => Self::Done,
            '-' | '–' | '—' => Self::Skipped,
            _ => Self::Open,
        }
    }
}

/// A task in any state.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Listed {
    /// Its words and tags.
    #[serde(flatten)]
    pub task: Task,
    /// What its box says.
    pub status: Status,
    /// The bytes of its lines.
    #[serde(skip)]
    pub range: Range<usize>,
    /// What it has in common with a copy that a merge has made of it: its first line but for the tags
    /// of progress, and the line of its heading or parent unless an `#added` tag dates it.
    #[serde(skip)]
    pub identity: (String, usize),
    /// It has an `#added` tag.
    #[serde(skip)]
    pub is_dated: bool,
    /// It has a `#done` tag, which an open task keeps if it was reopened.
    #[serde(skip)]
    pub was_completed: bool,
}

impl Listed {
    /// Whether `self` is what became of its copy `other`, rather than perhaps another task of the same
    /// words, or one that was reopened.
    pub fn replaces(&self, other: &Self) -> bool {
        self.is_dated
            && self.status != Status::Open
            && other.status == Status::Open
            && !other.was_completed
    }
}

impl Named for Listed {
    fn name(&self) -> String {
        self.task.text.clone()
    }

    fn with_details(&self) -> String {
        format!("{} (line {})", self.task.text, self.task.line)
    }
}

fn listed(item: markdown::Item, first_line: &str, line_above: usize) -> Option<Listed> {
    const OF_PROGRESS: [&str; 4] = ["done", "started", "in-progress", "blocked"];
    let (mark, text) = markdown::check_box(&item.text)?;
    let value = |wanted: &str| {
        let mut tags = text.split_whitespace().filter_map(tag);
        tags.find(|(name, _)| name == wanted)
            .map(|(_, value)| value.to_lowercase())
    };
    let words: Vec<_> = text
        .split_whitespace()
        .filter(|word| tag(word).is_none())
        .collect();
    let lasting = markdown::check_box(first_line)?.1.split_whitespace();
    let lasting: Vec<_> = lasting
        .filter(|word| tag(word).is_none_or(|(name, _)| !OF_PROGRESS.contains(&name.as_str())))
        .collect();
    let status = Status::of_mark(mark);
    let is_dated = value("added").is_some();
    let is_started = matches!(mark, '/' | '~' | '>')
        || value("in-progress").is_some()
        || value("started").is_some();
    (!words.is_empty()).then(|| Listed {
        task: Task {
            text: words.join(" "),
            line: item.line,
            priority: value("priority"),
            in_progress: status == Status::Open && is_started,
            blocked: value("blocked").is_some(),
        },
        status,
        range: item.range.clone(),
        identity: (lasting.join(" "), if is_dated { 0 } else { line_above }),
        is_dated,
        was_completed: value("done").is_some(),
    })
}

/// Every task of the file `text`, in its order.
pub fn parse(text: &str) -> Vec<Listed> {
    let headings = markdown::live_lines(text).filter(|line| markdown::heading(line.text).is_some());
    let headings: Vec<_> = headings.map(|line| line.number).collect();
    // The indent and line of each item that may still have items below it.
    let (mut tasks, mut parents) = (Vec::new(), Vec::<(usize, usize)>::new());
    for item in markdown::items(text) {
        let first_line = text[item.range.clone()].lines().next().unwrap_or_default();
        let indent = first_line.len() - first_line.trim_start().len();
        parents.retain(|(own, _)| *own < indent);
        let heading = headings[..headings.partition_point(|line| *line < item.line)].last();
        let above = heading.max(parents.last().map(|(_, line)| line)).copied();
        parents.push((indent, item.line));
        tasks.extend(listed(item, first_line, above.unwrap_or(0)));
    }
    tasks
}

/// `tasks` without the open copies that a merge has left of tasks that are done.
fn without_stale_copies(mut tasks: Vec<Listed>) -> Vec<Listed> {
    let closed = tasks.iter().filter(|task| task.status != Status::Open);
    let closed: HashMap<_, _> = closed
        .map(|task| (task.identity.clone(), task.clone()))
        .collect();
    tasks.retain(|task| {
        !closed
            .get(&task.identity)
            .is_some_and(|it| it.replaces(task))
    });
    tasks
}

impl Store {
    /// Every task: the open ones first, among them those in progress first, and then by priority.
    pub fn all_tasks(&self) -> Result<Vec<Listed>, Problem> {
        let text = self.text(FILE)?.unwrap_or_default();
        let mut tasks =
            without_stale_copies(parse(&ctx_files::document::without_conflict_markers(&text)));
        tasks.sort_by_key(|Listed { task, status, .. }| {
            let priority = task.priority.as_deref();
            (
                *status != Status::Open,
                !task.in_progress,
                priority != Some("high"),
                priority == Some("low"),
            )
        });
        Ok(tasks)
    }

    /// The tasks that are neither done nor skipped: those in progress first, then by priority.
    pub fn open_tasks(&self) -> Result<Vec<Task>, Problem> {
        let open = self
            .all_tasks()?
            .into_iter()
            .filter(|it| it.status == Status::Open);
        Ok(open.map(|it| it.task).collect())
    }
}

/// How a user names a task.
pub enum Wanted<'a> {
    /// By its words, or some of them.
    Words(&'a str),
    /// By the line of its box.
    Line(usize),
}

impl Writer<'_> {
    /// Ticks the one open task that is `wanted`, and tags it with the time.
    pub fn complete_task(&self, wanted: &Wanted, origin: &Origin) -> Result<Task> {
        if let Some(problem) = self.store.conflict_in(FILE) {
            let cause = "has a merge conflict".to_owned();
            let hint = Some("resolve it first".to_owned());
            return Err(Problem {
                cause,
                hint,
                ..problem
            }
            .into());
        }
        let mut open = self.store.all_tasks()?;
        open.retain(|it| it.status == Status::Open);
        let task = match wanted {
            Wanted::Words(words) => matching::only(open, words, "open task")?.task,
            Wanted::Line(line) => {
                let found = open.into_iter().find(|it| it.task.line == *line);
                found
                    .ok_or_else(|| {
                        Error::Refused(
                            Complaint::new(format!("line {line} holds no open task"))
                                .hint("`ctx task list` shows them"),
                        )
                    })?
                    .task
            }
        };
        self.edit(FILE, |old, _| {
            let line = markdown::live_lines(old).find(|line| line.number == task.line);
            let ticked = line.and_then(|line| {
                let ((before, _), (_, after)) =
                    (line.text.split_once('[')?, line.text.split_once(']')?);
                let new = format!("{before}[x]{after} #done:{}", crate::add::stamp(origin));
                Some(ctx_text::spliced(
                    old,
                    vec![(line.start..line.start + line.text.len(), new)],
                ))
            });
            ticked.ok_or_else(|| Problem::new(self.store.path(FILE), "has changed meanwhile"))
        })?;
        self.allow_merges()?;
        Ok(task)
    }
}
