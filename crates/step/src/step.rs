//! The steps of a session.
//!
//! A decoder yields steps in order and never changes one that it has yielded. What a later record
//! corrects is a step of its own: a result, a second statement of a call, or a rewind. Steps borrow
//! raw text from their record, so whoever keeps any of it must redact it first.

use jiff::Timestamp;

use crate::{Action, Author, Ending, JobKind, Sender, Status, Todo};

/// Stands for the text of a request that is only an image.
pub const IMAGE_ONLY: &str = "[an image]";

/// Where a step is recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cite {
    /// Which of the session's files holds it, from 0. Most sessions have only one.
    pub source: usize,
    /// Its line or row, from 1 and counted on through all of the session's files. 0 if it has none.
    pub line: usize,
    /// The byte of that file at which its record starts.
    pub offset: u64,
}

impl Cite {
    /// A line whose place in its file is not known.
    pub fn of_line(line: usize) -> Self {
        Self {
            line,
            ..Self::default()
        }
    }
}

/// A text that is decoded only if somebody reads it. Most tool output is never read.
#[derive(Clone, Copy)]
pub struct Lazy<'a>(pub &'a dyn Fn(Extent) -> String);

/// How much of a text its reader needs. It may be given more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// Its last few lines.
    End,
}

impl Lazy<'_> {
    /// No text.
    pub const EMPTY: Self = Lazy(&|_| String::new());

    /// Decodes the text.
    pub fn read(self) -> String {
        self.0(Extent::Whole)
    }

    /// Decodes at least its last few lines. They are not to be kept, since a secret may have been
    /// parted from its name.
    pub fn read_end(self) -> String {
        self.0(Extent::End)
    }
}

/// One thing that happened in a session.
#[derive(Clone)]
pub struct Step<'a> {
    /// Where it is recorded.
    pub cite: Cite,
    /// When it happened, if the format says.
    pub at: Option<Timestamp>,
    /// What happened.
    pub what: What<'a>,
}

/// The kinds of step.
#[derive(Clone)]
pub enum What<'a> {
    /// A person's own words, which start a turn.
    Request {
        /// The words, without whatever the host wrapped around them.
        text: &'a str,
        /// Who wrote them, where several people can.
        sender: Option<&'a Sender>,
    },
    /// The agent's words.
    Reply {
        /// The words.
        text: &'a str,
        /// The turn ends here, unless something follows.
        closes: bool,
    },
    /// Text from neither the user nor this agent: a scheduled job, another agent, a thread's start.
    Post {
        /// The words.
        text: &'a str,
        /// Who they are from.
        from: &'a Author,
    },
    /// A tool call. One with a known id states that call again, more exactly.
    Call(Call<'a>),
    /// A call goes on in the background. Its end is a later [`What::Result`].
    Background {
        /// The id of the call.
        call: &'a str,
        /// What the host calls the job.
        job: &'a str,
        /// What it is.
        kind: JobKind,
        /// When it ends by itself, if the host says.
        until: Option<Timestamp>,
    },
    /// An edit replaces a whole file. Its result follows.
    Overwrites {
        /// The id of the call.
        call: &'a str,
        /// What the file held before.
        former: Lazy<'a>,
    },
    /// How a call ended. After [`Status::Unknown`], another result may follow.
    Result {
        /// The id of the call.
        call: &'a str,
        /// How it ended.
        status: Status,
        /// What it printed or reported.
        output: Lazy<'a>,
    },
    /// A call came to its end, and the format does not store whether it succeeded.
    Ended {
        /// The id of the call.
        call: &'a str,
        /// What it printed, if that is stored.
        output: Lazy<'a>,
    },
    /// The whole todo list, where the host keeps it apart from the calls.
    Todos(&'a [Todo]),
    /// A plan that the agent wrote and the user approved.
    Plan {
        /// The plan, as Markdown.
        text: &'a str,
        /// The file that the host saved it to.
        path: Option<&'a str>,
    },
    /// The user answered a question that the agent asked through a tool.
    Answer {
        /// The agent's question.
        question: &'a str,
        /// What the user picked or typed.
        answer: &'a str,
    },
    /// The host put a skill into the agent's context.
    Skill {
        /// What the skill is called.
        name: &'a str,
        /// Its instructions.
        text: &'a str,
    },
    /// The host's standing goal was set, or with `None` was met or cleared.
    Goal(Option<&'a str>),
    /// The agent's working folder is now this one.
    Moved(&'a str),
    /// The checked-out branch is now this one.
    Branch(&'a str),
    /// The session has this name from now on.
    Title {
        /// The name.
        text: &'a str,
        /// The user chose it, rather than the host.
        is_users: bool,
    },
    /// The host compacted the context.
    Compaction,
    /// The model-written summary of the compaction before it.
    Summary(&'a str),
    /// The conversation was cleared.
    Reset,
    /// The turn ended.
    TurnEnd(Ending),
    /// The user went back, and abandoned every line from this one up to the step's own.
    Rewind {
        /// The first line that no longer stands.
        to: usize,
    },
    /// The conversation goes on from a line that seemed abandoned. So what was taken for a rewind
    /// was a second terminal on the same session, and the words of both stand.
    Rejoin {
        /// The line that it goes on from.
        line: usize,
    },
    /// What follows is the sequel to another session.
    Continues {
        /// That session's id.
        session: &'a str,
        /// What came before in this transcript is no part of it.
        afresh: bool,
    },
}

/// A tool call, as a step.
#[derive(Clone)]
pub struct Call<'a> {
    /// Ties it to its result.
    pub id: &'a str,
    /// The agent's name for the tool.
    pub tool: &'a str,
    /// What it does.
    pub action: &'a Action,
    /// The folder that it was told to run in, if that is not the session's.
    pub folder: Option<&'a str>,
    /// Every text in its arguments.
    pub input: Lazy<'a>,
    /// The lines that an edit puts into its files, as far as its arguments tell.
    pub added: Lazy<'a>,
    /// An edit's old and new lines, marked with `-` and `+`, as far as its arguments tell.
    pub diff: Lazy<'a>,
}

impl<'a> What<'a> {
    /// The text of a message, whoever wrote it.
    pub fn text(&self) -> Option<&'a str> {
        match *self {
            Self::Request { text, .. } | Self::Reply { text, .. } | Self::Post { text, .. } => {
                Some(text)
            }
            _ => None,
        }
    }

    /// Whether it is a request, or a task that somebody other than the user has set.
    pub fn starts_turn(&self) -> bool {
        matches!(
            self,
            Self::Request { .. }
                | Self::Post {
                    from: Author::Delegator,
                    ..
                }
        )
    }

    /// Whether it tells part of the conversation, rather than where that is held or how it branches.
    pub fn is_told(&self) -> bool {
        !matches!(
            self,
            Self::Moved(_)
                | Self::Branch(_)
                | Self::Title { .. }
                | Self::Continues { .. }
                | Self::Rewind { .. }
                | Self::Rejoin { .. }
        )
    }

    /// Who it is from, as that is shown.
    pub fn author(&self) -> &'a str {
        match *self {
            Self::Request {
                sender: Some(sender),
                ..
            } => &sender.name,
            Self::Request { .. } | Self::Answer { .. } => "user",
            Self::Post { from, .. } => from.name(),
            Self::Plan { .. } => "approved plan",
            _ => "assistant",
        }
    }
}

impl<'a> Call<'a> {
    /// The tool of a command that the user ran in the agent's prompt, as with `!make`.
    pub const USERS_SHELL: &'static str = "!";

    /// A call of which only its meaning is known, and not its arguments.
    pub fn new(id: &'a str, tool: &'a str, action: &'a Action) -> Self {
        Self {
            id,
            tool,
            action,
            folder: None,
            input: Lazy::EMPTY,
            added: Lazy::EMPTY,
            diff: Lazy::EMPTY,
        }
    }

    /// The command, or the tool with its main argument.
    pub fn describe(&self) -> String {
        let subject = match self.action {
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
}
