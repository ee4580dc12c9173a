//! What an agent is told at each event of its session.
//!
//! [`answer`] takes a host's event and the session's marks, and gives the text to inject, if any. A
//! hook says nothing that the agent's context already holds, and nothing to a sub-agent or a script
//! that was meant for the user's session. Nothing here uses the network or waits for a lock.

mod carry;
mod chat;
mod checkpoint;
pub mod compaction;
mod journal;
mod moments;
mod prompt;
mod shell;
pub mod wire;

use std::cell::OnceCell;
use std::path::Path;
use std::time::Instant;

pub use crate::journal::{Claim, Journal, Marks};
use crate::wire::{Moment, Payload};
use ctx_install::host::Host;
use ctx_readback::{BUDGET, Readback, Told};
use ctx_sessions::{Context, Project, Result};
use ctx_text::time::Clock;
use ctx_transcript::Homes;
use ctx_transcript::spec::{Dialect, Spec};

pub use crate::carry::{announce_carried_work, carrying_prompt};
pub use crate::shell::on_entering;

/// What the policy needs of the process that it runs in. A quiet prompt needs none of the costly
/// parts.
pub trait Surroundings {
    /// The user's home folder and variables.
    fn homes(&self) -> &Homes;
    /// What hooks remember between runs.
    fn journal(&self) -> Journal;
    /// The present time and the user's zone.
    fn clock(&self) -> Clock;
    /// Opens the project of `folder`.
    fn project(&self, folder: &Path) -> Result<Project>;
    /// Whether `host` runs our hook for both `project` and the user.
    fn is_installed_twice(&self, host: Host, project: &Project) -> bool;
    /// Whether the user's own settings turn the automatic checkpoint on.
    fn wants_checkpoint(&self) -> bool;
}

/// One call of a hook.
pub struct Event<'a> {
    /// `None` for a host that takes plain text.
    pub agent: Option<&'static Spec>,
    /// Tells the installed hooks apart that one event may reach: a plugin's, another agent's, its own.
    pub route: &'a str,
    /// What the host sent.
    pub payload: &'a Payload,
    /// What is not read by then is left out.
    pub deadline: Instant,
    /// Takes what to say if time runs out.
    pub so_far: &'a dyn Fn(&str),
}

/// What the agent is to be given, if anything.
pub fn answer(event: Event, surroundings: &dyn Surroundings) -> Result<Option<Told>> {
    // A sub-agent's events carry its parent's id, and must leave the parent's marks alone.
    if event.payload.is_from_subagent() {
        tracing::debug!("the event is a sub-agent's");
        return Ok(None);
    }
    let shared = Shared {
        event,
        surroundings,
        journal: surroundings.journal(),
        scene: OnceCell::new(),
    };
    let marks = shared
        .session_name()
        .map(|name| shared.journal.marks(&name));
    let mut hook = Hook {
        shared: &shared,
        saved: marks.clone().unwrap_or_default(),
        marks: marks.unwrap_or_default(),
        notice: None,
    };
    let text = hook.answer()?;
    hook.save_marks();
    let notice = hook.notice;
    let told = text.map(|text| Told { text, notice });
    Ok(told.filter(|_| !shared.is_answered_already()))
}

/// The project and the clock.
struct Scene {
    project: Project,
    clock: Clock,
}

/// What stays the same while one event is answered.
struct Shared<'a> {
    event: Event<'a>,
    surroundings: &'a dyn Surroundings,
    journal: Journal,
    scene: OnceCell<Scene>,
}

impl Shared<'_> {
    fn host_name(&self) -> &'static str {
        self.event.agent.map_or("plain", |spec| spec.agent.id)
    }

    fn dialect(&self) -> &'static Dialect {
        self.event
            .agent
            .map_or(&Dialect::USUAL, |spec| &spec.dialect)
    }

    /// The name under which the session's marks are kept.
    fn session_name(&self) -> Option<String> {
        let payload = self.event.payload;
        let id = payload
            .session_key
            .as_ref()
            .or(payload.session_id.as_ref())?;
        let sender = payload.sender_id.as_deref().unwrap_or_default();
        Some(format!("{} {id} {sender}", self.host_name()))
    }

    /// The agent's folder may have been deleted under it, and then the nearest one above serves.
    fn context(&self) -> Result<Context<'_>> {
        let scene = match self.scene.get() {
            Some(scene) => scene,
            None => {
                let named = self
                    .event
                    .payload
                    .cwd
                    .iter()
                    .flat_map(|folder| folder.ancestors());
                let mut named = named.filter(|folder| folder.parent().is_some());
                let folder = named
                    .find(|folder| folder.is_dir())
                    .unwrap_or(Path::new("."));
                let project = self.surroundings.project(folder)?;
                let clock = self.surroundings.clock();
                self.scene.get_or_init(|| Scene { project, clock })
            }
        };
        Ok(context(
            &scene.project,
            self.surroundings.homes(),
            &scene.clock,
            self.event.deadline,
        ))
    }

    /// One event may reach us twice: by two routes, or through both the project's settings and the
    /// user's.
    fn is_answered_already(&self) -> bool {
        let (Some(spec), payload) = (self.event.agent, self.event.payload) else {
            return false;
        };
        let (id, moment) = (&payload.session_id, payload.moment());
        // Some hosts write each hook's run to the transcript, and a session starts only once.
        let transcript = payload.transcript_path.as_ref();
        let transcript = transcript.filter(|_| !matches!(moment, Moment::Start { .. }));
        let length = transcript.and_then(|path| Some(path.metadata().ok()?.len()));
        let event = format!("{} {id:?} {moment:?} {length:?}", spec.agent.id);

        let is_installed_twice = |context: Context| {
            let host = Host::named(spec.agent.id);
            host.is_some_and(|host| self.surroundings.is_installed_twice(host, context.project))
        };
        match self.journal.claim_for(&event, self.event.route) {
            Claim::First => false,
            Claim::Repeated => self.context().is_ok_and(is_installed_twice),
            Claim::TakenByAnotherRoute => true,
        }
    }
}

/// A hook never reads a private chat further than anybody may, and has no access to platforms.
fn context<'a>(
    project: &'a Project,
    homes: &'a Homes,
    clock: &'a Clock,
    deadline: Instant,
) -> Context<'a> {
    Context {
        project,
        homes,
        clock,
        since: None,
        allow_private: false,
        access: None,
        deadline: Some(deadline),
    }
}

/// The user's budget, within what every host accepts.
fn budget(context: Context) -> usize {
    context
        .project
        .settings
        .budget
        .map_or(BUDGET, |budget| budget.min(BUDGET))
}

/// The name, in a session's marks, for its whole readback.
const READBACK: &str = "readback";

struct Hook<'a> {
    shared: &'a Shared<'a>,
    marks: Marks,
    saved: Marks,
    /// The line for the person, if the answer is a readback.
    notice: Option<String>,
}

impl Hook<'_> {
    /// The whole readback, if it has news. It fills the user's budget, or else the usual one in the
    /// unit that the host counts.
    fn render(&mut self, context: Context, readback: &Readback) -> Option<String> {
        /// For our tags, and for what the host adds.
        const RESERVE: usize = 500;
        let dialect = self.shared.dialect();
        let host = match dialect.own_variable {
            Some(name) if context.homes.variable(name).is_none() => {
                ctx_text::Limit::Bytes(dialect.limit.most())
            }
            _ => dialect.limit,
        };
        let (limit, most) = match context.project.settings.budget {
            None => (host.with(BUDGET), usize::MAX),
            Some(bytes) => (host.with(host.most() - RESERVE), bytes),
        };
        let write = |bytes: usize| Told::from(readback.document(bytes.min(most)));
        readback
            .has_news()
            .then(|| self.tell(context, limit.fill(write)))
    }

    /// The briefing, if it has news.
    fn brief(&mut self, context: Context, readback: &Readback) -> Option<String> {
        let has_news = readback.has_news();
        has_news.then(|| self.tell(context, readback.briefing(budget(context)).into()))
    }

    /// Keeps the line for the person, and returns the text for the agent.
    fn tell(&mut self, context: Context, told: Told) -> String {
        if !context.project.settings.is_quiet {
            self.notice = told.notice;
        }
        told.text
    }

    fn save_marks(&mut self) {
        if self.marks != self.saved
            && let Some(name) = self.shared.session_name()
        {
            self.shared.journal.save_marks(&name, &self.marks);
            self.saved = self.marks.clone();
        }
    }
}
