//! The calls that wait for a result, among them background jobs, and the latest results.

use ctx_shell::{Dialect, Effect};
use ctx_step::{Action, Call, JobKind, Lazy, Status};
use ctx_text::Clean;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Deed, Mark, Said, Todos, push_within};

const MAX_OPEN: usize = 64;
const MAX_ENDED_AGENTS: usize = 32;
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
        dialect: Dialect,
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
    /// What it is known as, once it has gone to the background.
    pub job: Option<Job>,
    /// What it has printed in results that did not end it.
    pub printed: Clean,
    /// The user ran it, so it is no part of the agent's turn.
    pub is_users: bool,
    /// A result came that did not say how it ended.
    is_unsettled: bool,
}

/// Work that went to the background and has not reported its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The host's name for it.
    pub id: Clean,
    /// The command line or the task, and where it was last sent out.
    pub said: Said,
    /// What it is.
    pub kind: JobKind,
    /// When it ends by itself.
    until: Option<Timestamp>,
}

impl Job {
    /// Whether its time has run out by `now`.
    pub fn has_lapsed(&self, now: Timestamp) -> bool {
        self.until.is_some_and(|until| until <= now)
    }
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
    pub(crate) fn is_awaited_job(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.kind.is_awaited())
    }

    /// The command line, or the main argument without its tool.
    fn subject(&self) -> Clean {
        match (&self.work, self.description.split_once(' ')) {
            (Work::Delegate(task), _) => task.clone(),
            (Work::Other, Some((_, argument))) => self.description.part(argument),
            _ => self.description.clone(),
        }
    }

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
    /// The latest agents that have ended. They may report late, or be sent out again.
    ended_agents: Vec<Open>,
    /// The latest results that the agent has not spoken of, oldest first.
    pub unread: Vec<Unread>,
    /// A sub-agent was started.
    pub has_delegated: bool,
    has_edited: bool,
}

impl Calls {
    /// The background jobs that have not reported, oldest first.
    pub fn jobs(&self) -> Vec<Job> {
        self.open
            .iter()
            .filter_map(|call| call.job.clone())
            .collect()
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

    /// The first call after the step `order` that waits for a sub-agent in the foreground.
    pub(crate) fn delegation_after(&self, order: u64) -> Option<Mark> {
        let waits = |call: &&Open| {
            matches!(call.work, Work::Delegate(_)) && call.job.is_none() && call.mark.order > order
        };
        self.open.iter().find(waits).map(|call| call.mark)
    }

    /// The task of the agent that the call `id` started, if that agent has ended.
    pub(crate) fn ended_task(&self, id: &str) -> Option<Clean> {
        let call = self.ended_agents.iter().rfind(|call| call.id == id)?;
        (!id.is_empty()).then(|| call.subject())
    }

    /// The commands of the lines that have no final result.
    pub(crate) fn open_commands(&self) -> impl Iterator<Item = (ctx_shell::Command, Mark)> {
        self.open.iter().flat_map(|call| {
            let commands = match &call.work {
                Work::Command {
                    line,
                    folder,
                    dialect,
                } => ctx_shell::parse_as(line, folder, *dialect),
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
            Work::Command {
                line,
                folder,
                dialect,
            } if !call.printed.trim().is_empty() => {
                let commands = ctx_shell::parse_as(line, folder, *dialect);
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

    /// Follows a [`ctx_step::What::Background`] that is recorded at `mark`.
    pub(crate) fn send_to_background(
        &mut self,
        id: &str,
        job: &str,
        kind: JobKind,
        until: Option<Timestamp>,
        mark: Mark,
    ) {
        if self.place_of(id).is_none()
            && let Some(place) = self.ended_agents.iter().rposition(|call| call.id == id)
        {
            let agent = self.ended_agents.remove(place);
            push_within(&mut self.open, Open { mark, ..agent }, MAX_OPEN);
        }
        let Some(place) = self.place_of(id) else {
            return;
        };
        let call = &mut self.open[place];
        // An older kept copy does not store the kind.
        let is_agent = kind == JobKind::Command && matches!(call.work, Work::Delegate(_));
        call.job = Some(Job {
            id: Clean::new(job).brief(100),
            said: Said {
                text: call.subject(),
                mark: call.mark,
            },
            kind: if is_agent { JobKind::Agent } else { kind },
            until,
        });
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
            if matches!(ended.work, Work::Delegate(_)) {
                push_within(&mut self.ended_agents, ended.clone(), MAX_ENDED_AGENTS);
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
        let is_only_in_place = call.job.is_some() && !call.is_awaited_job();
        if !is_telling || is_only_in_place || !matches!(status, Status::Ok | Status::Failed) {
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
            dialect: Dialect::of(call.tool, folder, line),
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
