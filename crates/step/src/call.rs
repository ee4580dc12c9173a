//! Tool calls, by what they do rather than by what each agent names them.

use jiff::Timestamp;

/// A tool call with its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The agent's name for the tool.
    pub tool: String,
    /// What it does.
    pub action: Action,
    /// Every text in its arguments. Only a full read keeps it.
    pub input: String,
    /// `None` if no result was recorded.
    pub outcome: Option<Outcome>,
}

/// What a call does.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Action {
    /// Runs this command line.
    Shell(String),
    /// The paths as the agent gave them.
    Edit(Vec<String>),
    /// Reads this file.
    Read(String),
    /// Replaces the whole todo list.
    Plan(Vec<Todo>),
    /// Adds a todo, or changes the one with this id.
    Task {
        /// The agent's id for the todo. It is empty until the agent has given one.
        id: String,
        /// The new wording, if it is given.
        text: Option<String>,
        /// The new status, if it is given.
        status: Option<TodoStatus>,
    },
    /// Starts a sub-agent with this description.
    Delegate(String),
    /// Posts to a channel or session.
    Send {
        /// The chat platform, if the call names one.
        platform: Option<String>,
        /// The channel, person or session.
        to: String,
        /// The message.
        text: String,
    },
    /// Anything else, with its main argument.
    Other(String),
}

/// The result of a call.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// How the call ended.
    pub status: Status,
    /// Unless the read was full, only its two ends, and only if it says more than the status does.
    pub output: String,
    /// When the result was recorded.
    pub at: Option<Timestamp>,
    /// The line or row that holds the result.
    pub line: usize,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Status {
    /// It succeeded.
    Ok,
    /// It ran and failed.
    Failed,
    /// It never ran: the user, a hook or the agent's own checks refused it.
    Rejected,
    /// It was stopped before its end.
    Interrupted,
    /// It went on in the background, or its result does not say.
    Unknown,
}

/// One item of an agent's todo list.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Todo {
    /// What is to be done.
    pub text: String,
    /// How far it has got.
    pub status: TodoStatus,
}

/// How far a todo has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    /// It has not been started.
    Pending,
    /// It has been started.
    InProgress,
    /// Completed, cancelled or deleted.
    Closed,
}

impl Call {
    /// How it ended, if a result was recorded.
    pub fn status(&self) -> Option<Status> {
        self.outcome.as_ref().map(|outcome| outcome.status)
    }

    /// As much of its output as was kept.
    pub fn output(&self) -> &str {
        self.outcome.as_ref().map_or("", |outcome| &outcome.output)
    }

    /// The command line, if it runs one.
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
        ctx_shell::cause_in(self.output())
    }
}
