//! What a coding agent is told at each moment of its session.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use ctx_hook::Target;
use ctx_hook::wire::{Moment, Payload};
use ctx_recover::{BUDGET, Context, Project, Readback, Wanted};
use ctx_store::settings::Start;

use crate::app::App;

const OUT_OF_TIME: &str = "## Recovered context\nThe context was compacted, and recovering it took too long. `ctx remember` shows where the work stood.";

pub struct Hook<'a> {
    pub app: &'a App,
    pub target: Target,
    pub payload: &'a Payload,
    pub deadline: Instant,
    /// Takes what to say if time runs out.
    pub so_far: &'a dyn Fn(&str),
}

impl Hook<'_> {
    pub fn answer(&self) -> Result<Option<String>> {
        let _ = self.target;
        match self.payload.moment() {
            Moment::Compacted => self.compacted(&self.project()?),
            Moment::Start { .. } => self.start(&self.project()?),
            _ => Ok(None),
        }
    }

    fn project(&self) -> Result<Project> {
        self.app.project_at(self.payload.cwd.as_deref().filter(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
    }

    fn id(&self) -> String {
        self.payload.session_id.clone().unwrap_or_default()
    }

    fn gather(&self, project: &Project, wanted: &Wanted) -> Result<Readback> {
        let clock = self.app.clock()?;
        let context = Context { deadline: Some(self.deadline), ..self.app.context(project, &clock) };
        Ok(Readback::gather(context, || ctx_recover::choose(context, wanted))?)
    }

    fn compacted(&self, project: &Project) -> Result<Option<String>> {
        (self.so_far)(OUT_OF_TIME);
        let readback =
            self.gather(project, &Wanted::Own { id: self.id(), path: self.payload.transcript_path.clone() })?;
        Ok(readback.has_news().then(|| readback.render(budget(project))))
    }

    fn start(&self, project: &Project) -> Result<Option<String>> {
        if project.settings.start == Start::Off {
            return Ok(None);
        }
        let readback = self.gather(project, &Wanted::Before { id: self.id() })?.without_settled_session();
        let render = if project.settings.start == Start::Full { Readback::render } else { Readback::render_short };
        Ok(readback.has_news().then(|| render(&readback, budget(project))))
    }
}

fn budget(project: &Project) -> usize {
    project.settings.budget.map_or(BUDGET, |budget| budget.min(BUDGET))
}
