//! What an agent is told at each moment of its session.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use ctx_hook::wire::{Moment, Payload};
use ctx_hook::{Marks, Target};
use ctx_intent::Trigger;
use ctx_recover::{Asked, BUDGET, Choice, Context, Project, Readback, Wanted};
use ctx_store::settings::Start;
use ctx_text::time::Clock;

use crate::app::App;

const OUT_OF_TIME: &str = "The context was compacted, and recovering it took too long. `ctx remember` shows where the work stood.";
/// The name in a session's marks for its whole readback.
pub const READBACK: &str = "readback";
const RECALL_BUDGET: usize = 4_000;

pub struct Hook<'a> {
    pub app: &'a App,
    /// `None` for a host that takes plain text.
    pub target: Option<Target>,
    pub payload: &'a Payload,
    pub deadline: Instant,
    /// Takes what to say if time runs out.
    pub so_far: &'a dyn Fn(&str),
    pub marks: Marks,
}

/// The project and the clock, which a quiet prompt never needs.
pub struct Scene {
    pub project: Project,
    clock: Clock,
}

impl Scene {
    pub fn budget(&self) -> usize {
        self.project
            .settings
            .budget
            .map_or(BUDGET, |budget| budget.min(BUDGET))
    }
}

impl<'a> Hook<'a> {
    pub fn answer(&mut self) -> Result<Option<String>> {
        // Gemini drops what a hook says on these two, so it is said with the next prompt.
        let drops_text = self.target == Some(Target::Gemini);
        match self.payload.moment() {
            Moment::Prompt(prompt) if self.target == Some(Target::Openclaw) => {
                super::chat::prompt(self, prompt)
            }
            moment @ (Moment::Resume | Moment::Start { cleared: true }) if drops_text => {
                self.marks.deferred_resume = Some(moment == Moment::Resume);
                Ok(None)
            }
            Moment::Start { .. } => self.start(),
            Moment::Resume => self.resume(),
            Moment::Compacted => {
                // Claude Code calls before it writes the compaction down.
                self.marks.announced =
                    !self.has_new_compaction() && self.target != Some(Target::Codex);
                self.compacted()
            }
            Moment::Prompt(_) | Moment::AfterTool
                if self.has_new_compaction() && !std::mem::take(&mut self.marks.announced) =>
            {
                self.compacted()
            }
            Moment::Prompt(prompt) => {
                match (self.prompt(prompt)?, self.marks.deferred_resume.take()) {
                    (None, Some(true)) => self.resume(),
                    (None, Some(false)) => self.start(),
                    (text, _) => Ok(text),
                }
            }
            Moment::AfterTool | Moment::Other => Ok(None),
        }
    }

    pub fn scene(&self) -> Result<Scene> {
        let folder = self
            .payload
            .cwd
            .as_deref()
            .filter(|folder| folder.is_dir())
            .unwrap_or(Path::new("."));
        Ok(Scene {
            project: self.app.project_at(folder)?,
            clock: self.app.clock()?,
        })
    }

    pub fn context<'s>(&self, scene: &'s Scene) -> Context<'s>
    where
        'a: 's,
    {
        Context {
            deadline: Some(self.deadline),
            ..self.app.context(&scene.project, &scene.clock)
        }
    }

    fn own(&self) -> Wanted {
        let id = self.payload.session_id.clone();
        if id.is_none() && self.payload.transcript_path.is_none() {
            Wanted::Newest
        } else {
            Wanted::Own {
                id: id.unwrap_or_default(),
                path: self.payload.transcript_path.clone(),
            }
        }
    }

    fn gather(&self, scene: &Scene, wanted: &Wanted) -> Result<Readback> {
        let context = self.context(scene);
        Ok(Readback::gather(context, || {
            ctx_recover::choose(context, wanted)
        })?)
    }

    fn has_new_compaction(&mut self) -> bool {
        let found = self
            .payload
            .transcript_path
            .as_ref()
            .and_then(|path| ctx_transcript::compacted_since(path, self.marks.searched));
        self.marks.searched = found.map(|(_, searched)| searched).or(self.marks.searched);
        found.is_some_and(|(compacted, _)| compacted)
    }

    fn compacted(&mut self) -> Result<Option<String>> {
        (self.so_far)(OUT_OF_TIME);
        self.marks.forget_told();
        self.marks.tell(READBACK);
        let scene = self.scene()?;
        let readback = self.gather(&scene, &self.own())?;
        Ok(readback.has_news().then(|| readback.render(scene.budget())))
    }

    fn start(&mut self) -> Result<Option<String>> {
        self.app.journal().forget_old_sessions();
        self.marks.forget_told();
        let scene = self.scene()?;
        let render = match scene.project.settings.start {
            Start::Off => return Ok(None),
            Start::Short => Readback::render_short,
            Start::Full => {
                self.marks.tell(READBACK);
                Readback::render
            }
        };
        let readback = self
            .gather(
                &scene,
                &Wanted::Before {
                    id: self.payload.session_id.clone().unwrap_or_default(),
                },
            )?
            .without_settled_session();
        Ok(readback
            .has_news()
            .then(|| render(&readback, scene.budget())))
    }

    fn resume(&mut self) -> Result<Option<String>> {
        let scene = self.scene()?;
        let context = self.context(&scene);
        Ok(ctx_recover::meanwhile(
            context,
            &ctx_recover::choose(context, &self.own())?,
        ))
    }

    fn prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        let prompt = ctx_text::marker::strip(prompt);
        if prompt.starts_with("<task-notification") {
            return Ok(None);
        }
        // Only a session's first prompt is held against the active changes: after that, its context has the work.
        let is_first = self.marks.tell("a first prompt");
        let takes_up = || {
            self.scene()
                .is_ok_and(|scene| ctx_workflow::is_taken_up(&scene.project.changes(), &prompt))
        };
        let Some(trigger) = ctx_intent::trigger(&prompt)
            .or_else(|| (is_first && takes_up()).then_some(Trigger::Continuation))
        else {
            return Ok(None);
        };
        let scene = self.scene()?;
        let choice = ctx_recover::choose(self.context(&scene), &self.own())?;
        let holds_work = choice.is_own();
        self.triggered(
            &scene,
            trigger,
            &prompt,
            &Asked::InSession(self.own()),
            holds_work,
            || Ok(choice),
        )
    }

    /// Answers a prompt that implies missing context, with whatever the session has not seen or been told.
    /// `holds_work` says that its context has work of its own.
    pub fn triggered(
        &mut self,
        scene: &Scene,
        trigger: Trigger,
        prompt: &str,
        asked: &Asked,
        holds_work: bool,
        choice: impl FnOnce() -> ctx_recover::Result<Choice>,
    ) -> Result<Option<String>> {
        let context = self.context(scene);
        if trigger == Trigger::Reference && !ctx_intent::key_terms(prompt).is_empty() {
            let mut recall = ctx_recover::recall(context, prompt, asked, None)?;
            if recall.is_about_its_terms() {
                let is_known = recall.hits.iter().any(|hit| hit.in_context);
                recall
                    .hits
                    .retain(|hit| !is_known && self.marks.tell(&hit.text));
                return Ok((!recall.hits.is_empty())
                    .then(|| recall.render(RECALL_BUDGET.min(scene.budget()))));
            }
        }
        if (holds_work && trigger != Trigger::Lost) || !self.marks.tell(READBACK) {
            return Ok(None);
        }
        let readback = Readback::gather(context, choice)?;
        Ok(readback.has_news().then(|| readback.render(scene.budget())))
    }
}
