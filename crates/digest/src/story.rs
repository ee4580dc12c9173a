//! Tells a session step by step, for the tests of this crate.

use ctx_step::{Action, Call, Cite, Lazy, Status, Step, What};

use crate::Digest;

pub(crate) struct Story {
    pub digest: Digest,
}

impl Story {
    pub(crate) fn new() -> Self {
        Self {
            digest: Digest::new("/shop"),
        }
    }

    fn step(mut self, what: What) -> Self {
        let (cite, at) = (Cite::default(), None);
        self.digest.add(Step { cite, at, what });
        self
    }

    pub(crate) fn user(self, text: &str) -> Self {
        self.step(What::Request { text, sender: None })
    }

    pub(crate) fn says(self, text: &str) -> Self {
        let closes = false;
        self.step(What::Reply { text, closes })
    }

    pub(crate) fn stopped(self) -> Self {
        self.step(What::TurnEnd(ctx_step::Ending::Interrupted))
    }

    pub(crate) fn command(self, line: &str, status: Status, output: &str) -> Self {
        let call = Call {
            id: "",
            tool: "Bash",
            action: &Action::Shell(line.to_owned()),
            folder: None,
            input: Lazy::EMPTY,
            added: Lazy::EMPTY,
            diff: Lazy::EMPTY,
        };
        self.step(What::Call(call)).step(What::Result {
            call: "",
            status,
            output: Lazy(&|_| output.to_owned()),
        })
    }

    pub(crate) fn user_runs(self, line: &str, output: &str) -> Self {
        let action = Action::Shell(line.to_owned());
        let call = Call::new("own", Call::USERS_SHELL, &action);
        self.step(What::Call(call)).step(What::Ended {
            call: "own",
            output: Lazy(&|_| output.to_owned()),
        })
    }

    pub(crate) fn starts_job(self, line: &str) -> Self {
        let call = Call {
            id: "job",
            tool: "Bash",
            action: &Action::Shell(line.to_owned()),
            folder: None,
            input: Lazy::EMPTY,
            added: Lazy::EMPTY,
            diff: Lazy::EMPTY,
        };
        let (id, job) = (call.id, "b1");
        self.step(What::Call(call)).step(What::Background {
            call: id,
            job,
            kind: ctx_step::JobKind::Command,
            until: None,
        })
    }

    pub(crate) fn job_prints(self, output: &str) -> Self {
        self.step(What::Result {
            call: "job",
            status: Status::Unknown,
            output: Lazy(&|_| output.to_owned()),
        })
    }

    pub(crate) fn runs(self, line: &str, output: &str) -> Self {
        self.command(line, Status::Ok, output)
    }

    pub(crate) fn fails(self, line: &str, output: &str) -> Self {
        self.command(line, Status::Failed, output)
    }

    /// What was done elsewhere, in words.
    pub(crate) fn acts(&self) -> String {
        let words = |act: &crate::Act| {
            let title = act.title.as_deref().unwrap_or_default();
            let text = format!("{} {} {title}", act.kind.name(), act.object);
            text.trim_end().to_owned()
        };
        let acts: Vec<_> = self.digest.elsewhere.acts.iter().map(words).collect();
        acts.join(", ")
    }

    pub(crate) fn failing(&self) -> Vec<&str> {
        let failures = self.digest.runs.failures();
        failures.map(|failure| failure.line.as_str()).collect()
    }
}
