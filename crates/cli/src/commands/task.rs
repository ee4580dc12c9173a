use anyhow::Result;
use ctx_store::tasks::{self, Listed, Status, Wanted};
use ctx_text::Complaint;
use ctx_text::brief;
use serde_json::json;

use crate::app::App;

/// List the tasks of TASKS.md, and tick them off
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the open tasks, the most pressing first
    #[command(after_help = "Example:\n  ctx task list --all")]
    List {
        /// List those that are done or skipped too
        #[arg(long)]
        all: bool,
    },
    /// Mark a task as done
    #[command(
        after_help = "Examples:\n  ctx task complete retry delay\n  ctx task complete --line 12"
    )]
    Complete {
        /// Words that only this task has
        #[arg(required_unless_present = "line")]
        words: Vec<String>,
        /// The task's line in TASKS.md, as `ctx task list` shows it
        #[arg(long, value_name = "N", conflicts_with = "words")]
        line: Option<usize>,
    },
}

pub(super) fn run(app: &App, command: Command) -> Result<()> {
    match command {
        Command::List { all } => list(app, all),
        Command::Complete { words, line } => {
            let words = words.join(" ");
            complete(app, &line.map_or(Wanted::Words(&words), Wanted::Line))
        }
    }
}

fn list(app: &App, all: bool) -> Result<()> {
    let store = app.project()?.store;
    if let Some(conflict) = store.conflict_in(tasks::FILE) {
        app.ui.warn(&conflict.to_string());
    }
    let mut tasks = store.all_tasks()?;
    tasks.retain(|task| all || task.status == Status::Open);
    app.ui.result(&json!({ "tasks": tasks }), || {
        if tasks.is_empty() {
            return "No task is open; `ctx add task` adds one.\n".to_owned();
        }
        tasks.iter().map(describe).collect()
    })
}

fn describe(Listed { task, status, .. }: &Listed) -> String {
    let mark = match status {
        Status::Open => ' ',
        Status::Done => 'x',
        Status::Skipped => '-',
    };
    let mut remarks = Vec::new();
    remarks.extend(task.in_progress.then(|| "in progress".to_owned()));
    remarks.extend(task.blocked.then(|| "blocked".to_owned()));
    remarks.extend(
        task.priority
            .as_ref()
            .map(|level| format!("{} priority", brief(level, 20))),
    );
    remarks.push(format!("line {}", task.line));
    format!(
        "- [{mark}] {} ({})\n",
        brief(&task.text, 500),
        remarks.join(", ")
    )
}

fn complete(app: &App, wanted: &Wanted) -> Result<()> {
    let project = app.project()?;
    // Even the lock would leave a folder behind in a project that has no store.
    anyhow::ensure!(
        project.store.exists(tasks::FILE),
        Complaint::new("there is no open task").hint("`ctx add task` adds one")
    );
    let writer = project.store.lock()?;
    let task = writer.complete_task(wanted, &app.origin(&project, None)?)?;
    let path = project.store.path(tasks::FILE).display().to_string();
    let result = json!({ "path": path, "text": task.text, "line": task.line });
    app.ui
        .result(&result, || format!("done: {}\n", brief(&task.text, 500)))
}
