//! Follows background work by the names that its host gives it, whatever the host and the kind.

use ctx_step::{JobKind, Status, What};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Key, Out, Recent};
use crate::tools::Tool;

/// The jobs that are out, and the agents that have been.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Jobs {
    out: Recent<Job, 128>,
    ended: Recent<Job, 64>,
    /// Agents' latest reports, since a host may record one several times.
    reports: Recent<Key, 64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Job {
    name: Key,
    call: String,
    kind: JobKind,
}

/// How a job starts.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    /// What the host's later records call it.
    pub name: &'a str,
    /// What the user is told it is called.
    pub label: &'a str,
    pub kind: JobKind,
    /// When it ends by itself.
    pub until: Option<Timestamp>,
}

impl<'a> Start<'a> {
    pub(crate) fn new(kind: JobKind, name: &'a str) -> Self {
        Self {
            name,
            label: name,
            kind,
            until: None,
        }
    }
}

impl Out<'_> {
    /// Yields that the command or sub-agent of the call `id` goes on as the job `name`.
    pub(crate) fn background(&mut self, id: &str, name: &str, label: &str) {
        let kind = match self.tool_of(id) {
            Some(Tool::Delegate) => JobKind::Agent,
            _ => JobKind::Command,
        };
        let start = Start::new(kind, name);
        self.start_job(id, Start { label, ..start });
    }

    /// Yields that the call `id` goes on in the background.
    pub(crate) fn start_job(&mut self, id: &str, start: Start) {
        if self.call_of_job(start.name).as_deref() == Some(id) {
            return;
        }
        let name = Key::of(start.name);
        self.memory.jobs.ended.retain(|job| job.name != name);
        self.memory.jobs.out.add(Job {
            name,
            call: id.to_owned(),
            kind: start.kind,
        });
        self.tell(What::Background {
            call: id,
            job: start.label,
            kind: start.kind,
            until: start.until,
        });
    }

    /// Notes the name of an agent that ran in the foreground, by which it may be sent out again.
    pub(crate) fn name_agent(&mut self, id: &str, name: &str) {
        self.memory.jobs.ended.add(Job {
            name: Key::of(name),
            call: id.to_owned(),
            kind: JobKind::Agent,
        });
    }

    /// Yields that the agent `name`, which had ended, is at work again.
    pub(crate) fn wake_agent(&mut self, name: &str) {
        let key = Key::of(name);
        if let Some(job) = self.memory.jobs.ended.take(|job| job.name == key) {
            self.start_job(&job.call, Start::new(job.kind, name));
        }
    }

    /// The id of the call that started the job `name`, unless that job has ended.
    pub(crate) fn call_of_job(&self, name: &str) -> Option<String> {
        let name = Key::of(name);
        let found = self.memory.jobs.out.find(|job| job.name == name);
        found.map(|job| job.call.clone())
    }

    /// Yields the end of the job `name`. Of an agent that has already ended, a new report is yielded.
    pub(crate) fn end_job(&mut self, name: &str, status: Status, report: impl Fn() -> String) {
        let name = Key::of(name);
        let jobs = &mut self.memory.jobs;
        if let Some(job) = jobs.out.take(|job| job.name == name) {
            return self.close_job(job, status, report);
        }
        if let Some(job) = jobs.ended.find(|job| job.name == name).cloned() {
            let text = report();
            if !text.trim().is_empty() && jobs.reports.insert(Key::of((name, text.trim()))) {
                self.result(&job.call, status, report);
            }
        }
    }

    /// Yields the end of the job that the call `id` started.
    pub(crate) fn end_job_of(&mut self, id: &str, status: Status, report: impl Fn() -> String) {
        if let Some(job) = self.memory.jobs.out.take(|job| job.call == id) {
            self.close_job(job, status, report);
        }
    }

    /// Yields that every job of the kinds that are `meant` was stopped.
    pub(crate) fn stop_jobs(&mut self, meant: impl Fn(JobKind) -> bool) {
        while let Some(job) = self.memory.jobs.out.take(|job| meant(job.kind)) {
            self.close_job(job, Status::Interrupted, String::new);
        }
    }

    fn close_job(&mut self, job: Job, status: Status, report: impl Fn() -> String) {
        self.result(&job.call, status, &report);
        if job.kind.is_delegated() {
            let jobs = &mut self.memory.jobs;
            jobs.reports.insert(Key::of((job.name, report().trim())));
            jobs.ended.add(job);
        }
    }
}
