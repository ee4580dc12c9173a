//! Tool calls, by what they do rather than by what each agent names them.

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
