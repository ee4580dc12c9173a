//! The calls that wait for a result, among them background jobs, and the latest results.

use ctx_shell::Effect;
use ctx_step::{Action, Call, Lazy, Status};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::{Deed, Mark, Said, Todos, push_within};

const MAX_OPEN: usize = 64;
const MAX_UNREAD: usize = 8;
/// A line of the conversation has this much of a command or an edit.
const MAX_DEED: usize = 200;
const MAX_DESCRIPTION: usize = 2_000;
/// A longer command line is not parsed, so no more of it is kept.
const MAX_LINE: usize = 65 << 10;
/// This much is kept of what a job prints before it ends.
const MAX_PRINTED: usize = 8_000;

/// What a call will have done once it succeeds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Work {
    Command {
        line: Clean,
        folder: Clean,
    },
    Edit(Vec<Clean>),
    Read(Clean),
    /// It changes the todo list, which was this before.
    Todos(Todos),
    Delegate(Clean),
    /// A tool of an MCP server, which may do anything.
    Server,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Open {
    id: String,
    pub description: Clean,
    pub work: Work,
    pub mark: Mark,
    /// The host's name for it, once it has gone to the background.
    pub job: Option<Clean>,
    /// What it has printed in results that did not end it.
    pub printed: Clean,
    /// The user ran it, so it is no part of the agent's turn.
    pub is_users: bool,
    /// A result came that did not say how it ended.
    is_unsettled: bool,
}

/// A command or sub-agent that went to the background and has not reported its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// The host's name for it.
    pub id: Clean,
    /// The command line, or the sub-agent's task.
    pub said: Said,
    /// It is a sub-agent rather than a command.
    pub is_agent: bool,
}

/// A result that came after the agent's last words. Decoding every output would take most of a
/// fold's time, so this only says where to find it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// The id of its call.
    pub id: String,
    /// The description of its call, and where the result is recorded.
    pub call: Said,
    /// Where a reader has to start, to understand the result's record.
    pub from: Mark,
}

impl Open {
    /// A line for a command or an edit that has ended as `stored` says.
    pub(crate) fn deed(&self, stored: Option<Status>) -> Option<Clean> {
        if !matches!(self.work, Work::Command { .. } | Work::Edit(_)) {
            return None;
        }
        let end = match stored {
            Some(Status::Unknown) => return None,
            Some(Status::Ok) | None => "",
            Some(Status::Failed) => " (failed)",
            Some(Status::Rejected) => " (refused)",
            Some(Status::Interrupted) => " (stopped)",
        };
        Some(self.description.brief(MAX_DEED).with(end))
    }
}

/// The calls of a session that still matter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calls {
    open: Vec<Open>,
    /// The latest results that the agent has not spoken of, oldest first.
    pub unread: Vec<Unread>,
    /// A sub-agent was started.
    pub has_delegated: bool,
    has_edited: bool,
}

impl Calls {
    /// The background jobs that have not reported, oldest first.
    pub fn jobs(&self) -> Vec<Job> {
        let job = |call: &Open| {
            let (text, is_agent) = match &call.work {
                Work::Delegate(task) => (task.clone(), true),
                _ => (call.description.clone(), false),
            };
            let mark = call.mark;
            Some(Job {
                id: call.job.clone()?,
                said: Said { text, mark },
                is_agent,
            })
        };
        self.open.iter().filter_map(job).collect()
    }

    /// The last call after the step `order` that has no result at all.
    pub fn unanswered_after(&self, order: u64) -> Option<Said> {
        let is_unanswered =
            |call: &&Open| call.job.is_none() && !call.is_unsettled && !call.is_users;
        let call = self.open.iter().rfind(is_unanswered)?;
        (call.mark.order > order).then(|| Said {
            text: call.description.clone(),
            mark: call.mark,
        })
    }

    /// Whether the last turn waits for a sub-agent that runs in the foreground.
    pub fn awaits_subagent(&self, turn: usize) -> bool {
        let waits = |call: &Open| call.job.is_none() && call.mark.turn == turn;
        let is_subagent = |call: &&Open| matches!(call.work, Work::Delegate(_));
        self.open.iter().filter(is_subagent).any(waits)
    }

    /// The commands of the lines that have no final result.
    pub(crate) fn open_commands(&self) -> impl Iterator<Item = (ctx_shell::Command, Mark)> {
        self.open.iter().flat_map(|call| {
            let commands = match &call.work {
                Work::Command { line, folder } => ctx_shell::parse(line, folder),
                _ => Vec::new(),
            };
            commands.into_iter().map(|command| (command, call.mark))
        })
    }

    /// Whether a call that has no result yet may be doing `deed`.
    pub fn may_be_doing(&self, deed: &Deed) -> bool {
        let may_do = |call: &Open| match &call.work {
            Work::Edit(paths) => paths.iter().any(|path| deed.is_edit_of(path)),
            Work::Delegate(_) => true,
            _ => false,
        };
        let mut commands = self.open_commands();
        self.open.iter().any(may_do) || commands.any(|(command, _)| deed.is_effect_of(&command))
    }

    pub(crate) fn has_changes(&self) -> bool {
        let mut commands = self.open_commands();
        self.has_edited || commands.any(|(command, _)| !only_looks(&command))
    }

    pub(crate) fn is_running_ctx(&self) -> bool {
        let is_our_tool = |call: &Open| {
            let tool = call.description.split(' ').next().unwrap_or_default();
            matches!(call.work, Work::Server) && tool.contains("_ctx__")
        };
        let mut commands = self.open_commands();
        self.open.iter().any(is_our_tool) || commands.any(|(command, _)| command.word(0) == "ctx")
    }

    pub(crate) fn forget_open(&mut self) {
        self.open.clear();
    }

    /// Some hosts make a job of any command that outlasts a short wait. One that only looks, and has
    /// printed, has given its answer by the end of the turn.
    pub(crate) fn forget_answered_looks(&mut self) {
        let is_answered = |call: &Open| match &call.work {
            Work::Command { line, folder } if !call.printed.trim().is_empty() => {
                let commands = ctx_shell::parse(line, folder);
                !commands.is_empty() && commands.iter().all(only_looks)
            }
            _ => false,
        };
        self.open.retain(|call| !is_answered(call));
    }

    pub(crate) fn is_open(&self, id: &str) -> bool {
        !id.is_empty() && self.place_of(id).is_some()
    }

    /// The files that the open call `id` edits.
    pub(crate) fn edited_by(&self, id: &str) -> &[Clean] {
        match self.place_of(id).map(|place| &self.open[place].work) {
            Some(Work::Edit(paths)) => paths,
            _ => &[],
        }
    }

    fn place_of(&self, id: &str) -> Option<usize> {
        self.open.iter().rposition(|call| call.id == id)
    }

    /// `todos` is the list from before the call, if the call changes it.
    pub(crate) fn open(&mut self, call: &Call, folder: &Clean, todos: Option<Todos>, mark: Mark) {
        let folder = match call.folder {
            Some(own) => &Clean::new(&ctx_shell::resolve(folder, own)),
            None => folder,
        };
        let work = todos.map_or_else(|| work_of(call, folder), Work::Todos);
        self.has_edited |= matches!(work, Work::Edit(_) | Work::Todos(_));
        self.has_delegated |= matches!(work, Work::Delegate(_));
        let description = describe(call, &work, folder);

        if self.is_open(call.id) {
            if let Some(known) = self.open.iter_mut().rfind(|known| known.id == call.id)
                && !matches!(work, Work::Todos(_))
            {
                (known.work, known.description) = (work, description);
            }
            return;
        }
        if self.open.len() == MAX_OPEN {
            let oldest = self.open.iter().position(|call| call.job.is_none());
            self.open.remove(oldest.unwrap_or(0));
        }
        self.open.push(Open {
            id: call.id.to_owned(),
            description,
            work,
            mark,
            job: None,
            printed: Clean::default(),
            is_users: call.tool == Call::USERS_SHELL,
            is_unsettled: false,
        });
    }

    pub(crate) fn send_to_background(&mut self, id: &str, job: &str) {
        if let Some(place) = self.place_of(id) {
            self.open[place].job = Some(Clean::new(job).brief(100));
        }
    }

    /// The call that a result is for. A job, and a command whose end is unknown, stay open for a
    /// later result.
    pub(crate) fn close(&mut self, id: &str, status: Status, output: Lazy) -> Option<Open> {
        let place = self.place_of(id)?;
        let call = &mut self.open[place];
        let is_command = matches!(call.work, Work::Command { .. });
        if status != Status::Unknown || (call.job.is_none() && !is_command) {
            let ended = self.open.remove(place);
            // A job whose command has since been run again to its end is no longer waited for.
            if is_command && matches!(status, Status::Ok | Status::Failed) {
                self.open.retain(|call| {
                    call.job.is_none()
                        || call.mark.order > ended.mark.order
                        || call.work != ended.work
                });
            }
            return Some(ended);
        }
        if is_command && call.job.is_some() {
            let printed = format!("{}{}\n", call.printed, output.read());
            call.printed = Clean::new(&printed).ends(MAX_PRINTED);
        }
        let is_first = !std::mem::replace(&mut call.is_unsettled, true);
        is_first.then(|| call.clone())
    }

    /// A file that was read can be read again, and an edit's result says nothing.
    pub(crate) fn note_unread(&mut self, call: &Open, status: Status, mark: Mark) {
        let is_telling = matches!(call.work, Work::Command { .. } | Work::Server | Work::Other);
        if !is_telling || !matches!(status, Status::Ok | Status::Failed) {
            return;
        }
        let unread = Unread {
            id: call.id.clone(),
            call: Said {
                text: call.description.brief(MAX_DEED),
                mark,
            },
            from: if call.job.is_some() { mark } else { call.mark },
        };
        push_within(&mut self.unread, unread, MAX_UNREAD);
    }
}

fn only_looks(command: &ctx_shell::Command) -> bool {
    matches!(command.effect, Effect::Look | Effect::Scenery)
}

fn work_of(call: &Call, folder: &Clean) -> Work {
    let resolved = |path: &String| Clean::new(&ctx_shell::resolve(folder, path));
    match call.action {
        Action::Shell(line) => Work::Command {
            line: Clean::new(line).start(MAX_LINE),
            folder: folder.clone(),
        },
        Action::Edit(paths) => Work::Edit(paths.iter().map(resolved).collect()),
        Action::Read(path) if !path.is_empty() => Work::Read(resolved(path)),
        Action::Delegate(task) => Work::Delegate(Clean::new(task).brief(200)),
        Action::Other(_) if call.tool.contains("__") || call.tool.starts_with('_') => Work::Server,
        _ => Work::Other,
    }
}

/// The command, or the tool with its main argument. Paths are given from the session's folder.
fn describe(call: &Call, work: &Work, folder: &str) -> Clean {
    let relative = |path: &Clean| {
        let inside = path
            .strip_prefix(folder)
            .and_then(|rest| rest.strip_prefix('/'));
        inside
            .filter(|_| !folder.is_empty())
            .unwrap_or(path)
            .to_owned()
    };
    let subject = match (work, call.action) {
        (Work::Command { line, .. }, _) => {
            return line
                .part(ctx_shell::without_cd(line))
                .brief(MAX_DESCRIPTION);
        }
        (Work::Edit(paths), _) => paths.iter().map(relative).collect::<Vec<_>>().join(", "),
        (Work::Read(path), _) => relative(path),
        (_, Action::Delegate(text) | Action::Other(text) | Action::Send { to: text, .. }) => {
            text.clone()
        }
        (_, Action::Task { text, .. }) => text.clone().unwrap_or_default(),
        _ => String::new(),
    };
    Clean::new(&format!("{} {subject}", call.tool)).brief(MAX_DESCRIPTION)
}

#[cfg(test)]
mod tests {
    use crate::story::Story;

    #[test]
    fn a_job_is_waited_for_until_its_command_has_been_run_again() {
        let story = Story::new().user("Go.").starts_job("make test");
        let story = story.runs("make lint", "");
        assert_eq!(story.digest.calls.jobs().len(), 1);
        assert_eq!(story.runs("make test", "").digest.calls.jobs(), []);
    }

    #[test]
    fn a_look_that_has_printed_is_not_waited_for_after_its_turn() {
        let jobs_after = |line: &str| {
            let story = Story::new().user("Go.").starts_job(line);
            let story = story.job_prints("T-1 open").user("Now add refunds.");
            story.digest.calls.jobs().len()
        };
        assert_eq!(jobs_after("tickets --offline show T-1"), 0);
        assert_eq!(jobs_after("npm run dev"), 1);
    }
}
