//! Tool calls, by what they do rather than by what each agent names them.

use jiff::Timestamp;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The agent's name for the tool.
    pub tool: String,
    pub action: Action,
    /// Every text in its arguments. Only a full read keeps it.
    pub input: String,
    /// `None` if no result was recorded.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Shell(String),
    /// The paths as the agent gave them.
    Edit(Vec<String>),
    Read(String),
    /// Replaces the whole todo list.
    Plan(Vec<Todo>),
    /// Adds a todo, or changes the one with this id.
    Task {
        id: String,
        text: Option<String>,
        status: Option<TodoStatus>,
    },
    /// Starts a sub-agent with this description.
    Delegate(String),
    /// Posts to a channel or session.
    Send {
        platform: Option<String>,
        to: String,
        text: String,
    },
    /// Anything else, with its main argument.
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub status: Status,
    /// Unless the read was full, only its two ends, and only if it says more than the status does.
    pub output: String,
    pub at: Option<Timestamp>,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    Failed,
    /// It never ran: the user, a hook or the agent's own checks refused it.
    Rejected,
    Interrupted,
    /// It went on in the background, or its result does not say.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Todo {
    pub text: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    Pending,
    InProgress,
    /// Completed, cancelled or deleted.
    Closed,
}

impl Call {
    pub fn status(&self) -> Option<Status> {
        self.outcome.as_ref().map(|outcome| outcome.status)
    }

    pub fn output(&self) -> &str {
        self.outcome.as_ref().map_or("", |outcome| &outcome.output)
    }

    pub fn command(&self) -> Option<&str> {
        match &self.action {
            Action::Shell(command) => Some(command),
            _ => None,
        }
    }

    /// Whether something after a `|` or `;` decides the exit status.
    pub fn hides_status(&self) -> bool {
        self.command()
            .is_some_and(|command| command.contains(['|', ';']))
    }

    /// Whether it prints the address of a pull request or issue that it has opened.
    pub fn opens_link(&self) -> bool {
        self.command().is_some_and(|command| {
            command.contains("gh pr create") || command.contains("gh issue create")
        })
    }

    /// The files that it changed, unless it failed or has no result.
    pub fn edited(&self) -> &[String] {
        match (&self.action, self.status()) {
            (Action::Edit(paths), Some(Status::Ok | Status::Unknown)) => paths,
            _ => &[],
        }
    }

    /// The command, or the tool with its main argument.
    pub fn describe(&self) -> String {
        let subject = match &self.action {
            Action::Shell(command) => return command.clone(),
            Action::Edit(paths) => paths.join(", "),
            Action::Read(subject)
            | Action::Delegate(subject)
            | Action::Other(subject)
            | Action::Send { to: subject, .. } => subject.clone(),
            Action::Task { text, .. } => text.clone().unwrap_or_default(),
            Action::Plan(_) => String::new(),
        };
        format!("{} {subject}", self.tool).trim().to_owned()
    }

    /// The line of its output that best says why it failed.
    pub fn error_line(&self) -> Option<&str> {
        const FRAMING: [&str; 10] = [
            "node.js v",
            "exit code",
            "wall time",
            "chunk id",
            "process ",
            "original token",
            "command exited",
            "output:",
            "<untrusted",
            "</untrusted",
        ];
        const NAMED: [&str; 7] = [
            "error:",
            "error[",
            "error ts",
            "exception:",
            "panicked",
            "panic:",
            "fatal:",
        ];
        const VAGUE: [&str; 9] = [
            "fail",
            "error",
            "not found",
            "no such",
            "denied",
            "cannot",
            "conflict",
            "timed out",
            "refused",
        ];
        let weight = |line: &str| {
            let lower = line.to_lowercase();
            let located = lower
                .split(':')
                .skip(1)
                .take(2)
                .filter(|part| part.parse::<u32>().is_ok())
                .count()
                == 2
                && !lower.starts_with("at ");
            match line {
                _ if FRAMING.iter().any(|start| lower.starts_with(start)) && line.len() < 40 => 0,
                _ if !line.contains(char::is_alphabetic) => 0,
                // Python's unittest heads each report so; the cause comes below it.
                _ if line.starts_with("ERROR: test") || line.starts_with("FAIL: test") => 3,
                _ if NAMED.iter().any(|mark| lower.contains(mark)) => 5,
                _ if located || line.starts_with("--- FAIL") || line.starts_with("FAILED ") => 4,
                _ if VAGUE.iter().any(|mark| lower.contains(mark)) => 2,
                _ => 1,
            }
        };
        let lines = self
            .output()
            .split(['\n', '\r'])
            .map(str::trim)
            .enumerate()
            .map(|(n, line)| (weight(line), n, line));
        // The first error is the cause of those after it; with no error in sight, the last line says most.
        let best = lines
            .max_by_key(|(weight, n, _)| (*weight, if *weight > 1 { usize::MAX - n } else { *n }));
        best.filter(|(weight, ..)| *weight > 0)
            .map(|(.., line)| line)
    }
}
