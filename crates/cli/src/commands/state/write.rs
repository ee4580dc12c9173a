use anyhow::{Context, Result};
use ctx_workflow::{Editor, Progress};

use crate::app::App;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start a change in the open phase
    #[command(
        after_help = "Examples:\n  ctx state init add-refunds\n  ctx state init fix-rounding hotfix"
    )]
    Init {
        /// Lower-case words joined by dashes
        change: String,
        /// full (the default), or hotfix or tweak, which have no design phase
        #[arg(value_name = "WORKFLOW")]
        kind: Option<String>,
        /// The same as WORKFLOW
        #[arg(long, conflicts_with = "kind")]
        workflow: Option<String>,
    },
    /// Set fields of a change; `null` clears one
    ///
    /// The fields: approach, handoff_context, design_doc, plan, build_pause, isolation, build_mode, direct_override,
    /// subagent_dispatch, tdd_mode, review_mode, verify_mode, verification_report, branch_status and base_ref.
    #[command(
        after_help = "Examples:\n  ctx state set add-refunds design_doc docs/refunds.md\n  ctx state set add-refunds isolation=branch build_mode=executing-plans"
    )]
    Set {
        /// The change's name
        change: String,
        /// Each field with its value, as two words or as FIELD=VALUE
        #[arg(required = true, value_name = "FIELD VALUE")]
        values: Vec<String>,
    },
    /// Move a change on, if it has what that needs
    #[command(after_help = "Example:\n  ctx state transition add-refunds open-complete")]
    Transition {
        /// The change's name
        change: String,
        /// open-complete, design-complete, build-complete, verify-pass, verify-fail, archive-confirm, archived, archive-reopen or preset-escalate
        event: String,
    },
    Checkpoint(Box<Checkpoint>),
    /// Give a change up, and move its files to the archive
    #[command(
        after_help = "Example:\n  ctx state abandon add-refunds --reason \"The provider refunds by itself.\""
    )]
    Abandon {
        /// The change's name
        change: String,
        /// Why it is given up
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

/// Record how far a sub-agent build has got with its task
///
/// What is not given stays as it was. A checkpoint for another task starts afresh.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ctx state checkpoint add-refunds --stage task-review --commit 4be91c7 --green \"3 tests pass\""
)]
pub(crate) struct Checkpoint {
    /// The change's name
    change: String,
    /// The task's number or words [default: the first unticked one]
    #[arg(long)]
    task: Option<String>,
    /// implementing, task-review, checkoff, done or blocked
    #[arg(long)]
    stage: Option<String>,
    /// The commit that implements it
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// A file that it changed; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// How the test failed before
    #[arg(long, value_name = "TEXT")]
    red: Option<String>,
    /// How it passed after
    #[arg(long, value_name = "TEXT")]
    green: Option<String>,
    /// A review that it has passed; may be repeated
    #[arg(long, value_name = "REVIEW")]
    passed: Vec<String>,
    /// The feedback that is still open, or `none`; may be repeated
    #[arg(long, value_name = "TEXT")]
    feedback: Vec<String>,
    /// The round of review and fixes, from 0
    #[arg(long, value_name = "N")]
    round: Option<u32>,
}

fn pairs(words: Vec<String>) -> Result<Vec<(String, String)>> {
    let (mut words, mut pairs) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        pairs.push(match word.split_once('=') {
            Some((field, value)) => (field.to_owned(), value.to_owned()),
            None => (
                word.clone(),
                words
                    .next()
                    .with_context(|| format!("{word} has no value"))?,
            ),
        });
    }
    Ok(pairs)
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    let (project, clock) = (app.project()?, app.clock()?);
    let (workspace, mut note) = (project.changes(), "");
    if let Command::Set { change, .. }
    | Command::Transition { change, .. }
    | Command::Abandon { change, .. } = &command
    {
        // Even the lock would leave a folder behind in a project that is only Comet's.
        workspace.find_own(change)?;
    } else if let Command::Checkpoint(args) = &command {
        workspace.find_own(&args.change)?;
    }
    let writer = project.store.lock()?;
    let editor = Editor {
        writer: &writer,
        workspace: &workspace,
        origin: &app.origin(&project, None)?,
    };
    let change = match command {
        Command::Init {
            change,
            kind,
            workflow,
        } => editor.init(
            &change,
            kind.or(workflow).as_deref().unwrap_or("full").parse()?,
        )?,
        Command::Set { change, values } => editor.set(&change, &pairs(values)?)?,
        Command::Abandon { change, reason } => editor.abandon(&change, &reason)?,
        Command::Transition { change, event } => {
            let (change, moved) = editor.transition(&change, event.parse()?)?;
            note = if moved {
                ""
            } else {
                "It was archived already; nothing changed.\n"
            };
            change
        }
        Command::Checkpoint(args) => {
            let Checkpoint {
                change,
                task,
                stage,
                commit,
                files,
                red,
                green,
                passed,
                feedback,
                round,
            } = *args;
            let stage = stage.as_deref().map(str::parse).transpose()?;
            editor.checkpoint(
                &change,
                &Progress {
                    task,
                    stage,
                    commit,
                    files,
                    red,
                    green,
                    reviews_passed: passed,
                    unresolved: feedback,
                    round,
                },
            )?
        }
    };
    drop(writer);
    let recovery = ctx_readback::recover_change(app.context(&project, &clock), &change);
    app.ui.result(&recovery, || {
        format!(
            "{note}{}\nNext: {}\n",
            recovery.headline(),
            recovery.instruction
        )
    })
}
