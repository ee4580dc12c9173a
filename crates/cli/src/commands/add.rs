use anyhow::Result;
use ctx_store::entries::Kind;
use ctx_store::{add, tasks};
use serde_json::json;

use crate::app::App;

/// Add a task, decision, learning or convention to .context/
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add an open task to TASKS.md
    #[command(
        after_help = "Example:\n  ctx add task \"Cap the retry delay\" --priority high --section \"Phase 1\""
    )]
    Task {
        /// What is to be done, or `-` to read it from standard input
        text: String,
        /// How urgent it is
        #[arg(long, value_parser = ["high", "medium", "low"])]
        priority: Option<String>,
        /// The heading to put it under, which is added if it is new
        #[arg(long, value_name = "NAME")]
        section: Option<String>,
    },
    /// Add a decision to DECISIONS.md
    #[command(
        after_help = "Example:\n  ctx add decision \"Keep dead letters for a week\" --rationale \"That covers one on-call shift.\""
    )]
    Decision {
        /// What was decided, or `-` to read it from standard input
        text: String,
        /// What led to it
        #[arg(long, value_name = "TEXT")]
        context: Option<String>,
        /// Why this choice
        #[arg(long, value_name = "TEXT")]
        rationale: Option<String>,
        /// What follows from it
        #[arg(long, value_name = "TEXT", alias = "consequences")]
        consequence: Option<String>,
        /// Words from the title of the decision that this one replaces
        #[arg(long, value_name = "WORDS")]
        supersedes: Option<String>,
    },
    /// Add a learning to LEARNINGS.md
    #[command(
        after_help = "Example:\n  ctx add learning \"Acks can be lost\" --lesson \"Delivery is at least once.\""
    )]
    Learning {
        /// Its title, or `-` to read it from standard input
        text: String,
        /// What happened
        #[arg(long, value_name = "TEXT")]
        context: Option<String>,
        /// What it showed
        #[arg(long, value_name = "TEXT")]
        lesson: Option<String>,
        /// What to do from now on
        #[arg(long, value_name = "TEXT")]
        application: Option<String>,
    },
    /// Add a convention to CONVENTIONS.md
    #[command(
        after_help = "Example:\n  ctx add convention \"Name queues after their verb\" --section Naming"
    )]
    Convention {
        /// The rule, or `-` to read it from standard input
        text: String,
        /// The heading to put it under, which is added if it is new
        #[arg(long, value_name = "NAME")]
        section: Option<String>,
    },
}

pub(super) fn run(app: &App, mut command: Command) -> Result<()> {
    let (Command::Task { text, .. }
    | Command::Decision { text, .. }
    | Command::Learning { text, .. }
    | Command::Convention { text, .. }) = &mut command;
    crate::args::fill_from_stdin([text])?;
    let project = app.project()?;
    let writer = project.store.lock()?;
    let origin = app.origin(&project, None)?;
    let mut superseded = None;
    let file = match &command {
        Command::Task {
            text,
            priority,
            section,
        } => {
            writer.add_task(
                text,
                priority.as_deref(),
                section.as_deref(),
                app.homes.own_session(),
                &origin,
            )?;
            tasks::FILE
        }
        Command::Decision {
            text,
            context,
            rationale,
            consequence,
            supersedes,
        } => {
            let old = supersedes
                .as_ref()
                .map(|words| project.store.decision_named(words))
                .transpose()?;
            let parts = [
                ("Status", Some("Accepted")),
                ("Context", context.as_deref()),
                ("Decision", Some(text)),
                ("Rationale", rationale.as_deref()),
                ("Consequence", consequence.as_deref()),
                ("Supersedes", old.as_ref().map(|old| old.title.as_str())),
            ];
            writer.add_entry(Kind::Decision, text, &parts, &origin)?;
            if let Some(old) = old {
                writer.supersede(&old, text, &origin)?;
                superseded = Some(old.title);
            }
            Kind::Decision.file()
        }
        Command::Learning {
            text,
            context,
            lesson,
            application,
        } => {
            let parts = [
                ("Context", context.as_deref()),
                ("Lesson", lesson.as_deref()),
                ("Application", application.as_deref()),
            ];
            writer.add_entry(Kind::Learning, text, &parts, &origin)?;
            Kind::Learning.file()
        }
        Command::Convention { text, section } => {
            writer.add_convention(text, section.as_deref())?;
            add::CONVENTIONS
        }
    };
    let path = project.store.path(file).display().to_string();
    let result = json!({ "path": path, "superseded": superseded });
    app.ui.result(&result, || match &superseded {
        Some(title) => format!(
            "added to {path}; it supersedes \"{}\"\n",
            ctx_text::brief(title, 200)
        ),
        None => format!("added to {path}\n"),
    })
}
