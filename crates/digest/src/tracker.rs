//! Ties results to their calls and judges them, for readers of steps other than the digest.

use ctx_step::{Lazy, Status, Step, What};
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::calls::Work;
use crate::runs::Run;
use crate::{Calls, Mark};

/// Follows the calls of a session with the [`Calls`] and the verdicts that a digest uses, so that
/// every command agrees on how a call ended. It can be saved, and taken up once more is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracker {
    folder: Clean,
    calls: Calls,
    steps: u64,
}

/// A call whose result has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judged {
    /// The line that holds the call.
    pub line: usize,
    /// The command, or the tool with its main argument.
    pub description: Clean,
    /// How it ended. Work that failed behind a pipe has failed, whatever the line's exit status.
    /// After [`Status::Unknown`], the same call may be judged again.
    pub status: Status,
    /// The line of a failure's output that best says why.
    pub error: Option<Clean>,
    /// The files that it changed, if it is an edit that took effect.
    pub edited: Vec<Clean>,
}

impl Tracker {
    /// The tracker of a session that starts in `folder`.
    pub fn new(folder: &str) -> Self {
        Self {
            folder: Clean::new(&ctx_shell::resolve("", folder)),
            ..Self::default()
        }
    }

    /// Whether the call `id` waits for its result, so that a call with that id only restates it.
    pub fn is_open(&self, id: &str) -> bool {
        self.calls.is_open(id)
    }

    /// Takes note of `step`. If it is the result of a known call, returns how that call ended.
    pub fn follow(&mut self, step: &Step) -> Option<Judged> {
        self.steps += 1;
        let mark = Mark {
            order: self.steps,
            line: step.cite.line,
            ..Mark::default()
        };
        match step.what {
            What::Moved(folder) => self.folder = Clean::new(&ctx_shell::resolve("", folder)),
            What::Call(ref call) => self.calls.open(call, &self.folder, None, mark),
            What::Background {
                call,
                job,
                kind,
                until,
            } => self.calls.send_to_background(call, job, kind, until, mark),
            What::Result {
                call,
                status,
                output,
            } => return self.judge(call, Some(status), output, mark),
            What::Ended { call, output } => return self.judge(call, None, output, mark),
            _ => {}
        }
        None
    }

    /// `stored` is `None` for a call that ended in a way that its format does not record.
    fn judge(
        &mut self,
        id: &str,
        stored: Option<Status>,
        output: Lazy,
        mark: Mark,
    ) -> Option<Judged> {
        let call = self.calls.close(id, stored.unwrap_or(Status::Ok), output)?;
        let run = Run::new(&call, stored, output, mark, false);
        let failure = run.as_ref().and_then(Run::failure);
        let status = match failure {
            Some(_) => Status::Failed,
            None => stored.unwrap_or(Status::Unknown),
        };
        let error = match failure {
            Some(failure) => failure.error,
            None if status == Status::Failed => ctx_shell::error_line(&Clean::new(&output.read())),
            None => None,
        };
        let edited = match call.work {
            Work::Edit(paths) if matches!(status, Status::Ok | Status::Unknown) => paths,
            _ => Vec::new(),
        };
        Some(Judged {
            line: call.mark.line,
            description: call.description,
            status,
            error,
            edited,
        })
    }
}

#[cfg(test)]
mod tests {
    use ctx_step::{Action, Call, Cite};

    use super::*;

    fn judged(line: &str, status: Status, output: &str) -> Judged {
        let mut tracker = Tracker::new("/shop");
        let mut follow = |what: What| {
            tracker.follow(&Step {
                cite: Cite::default(),
                at: None,
                what,
            })
        };
        follow(What::Call(Call {
            id: "a",
            tool: "Bash",
            action: &Action::Shell(line.to_owned()),
            folder: None,
            input: Lazy::EMPTY,
            added: Lazy::EMPTY,
            diff: Lazy::EMPTY,
        }));
        let result = What::Result {
            call: "a",
            status,
            output: Lazy(&|_| output.to_owned()),
        };
        follow(result).unwrap()
    }

    #[test]
    fn a_check_that_fails_behind_a_pipe_has_failed() {
        let output = "FAILED test_tax.py::test_rate - assert 1 == 2\n1 failed in 0.1s";
        let piped = judged("pytest | tail -5", Status::Ok, output);
        assert_eq!(piped.status, Status::Failed);
        assert!(piped.error.unwrap().contains("test_rate"));
        assert_eq!(judged("cat old.log", Status::Ok, output).status, Status::Ok);
    }
}
