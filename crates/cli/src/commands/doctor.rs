use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use ctx_doctor::{Report, Status, Subject};

use crate::app::App;

/// Check .context/ for records that are broken, stranded or hold a secret
///
/// It exits 1 if it finds an error.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ctx doctor\n  ctx doctor --staged      as the pre-commit hook runs it")]
pub struct Args {
    /// Check the staged bytes, and fail only for what is being committed
    #[arg(long)]
    staged: bool,
    /// Fail for warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(app: &App, args: &Args) -> Result<ExitCode> {
    let (project, now) = (app.project()?, app.now()?);
    // Git gives its hooks this variable.
    if args.staged && app.homes.variable("GIT_INDEX_FILE").is_some() {
        app.journal().record_run("git", now);
    }
    let report = Report::from(match project.git() {
        Some(Ok(repo)) if args.staged => {
            ctx_doctor::check_staged(repo, app.homes.variable("GIT_INDEX_FILE").map(Path::new), now)?
        }
        Some(Err(error)) if args.staged => bail!("{error}"),
        None if args.staged => bail!("--staged needs a git repository; run `ctx doctor` without it"),
        _ => ctx_doctor::check(&Subject { store: &project.store, repo: project.repo().map(AsRef::as_ref), now }),
    });
    // A pre-commit hook with nothing to say says nothing.
    let is_quiet = args.staged && report.warnings + report.errors == 0;
    let printed = app.ui.result(&report, || if is_quiet { String::new() } else { render(&report) });
    if report.errors > 0 || (args.strict && report.warnings > 0) {
        Ok(ExitCode::FAILURE)
    } else {
        printed.map(|()| ExitCode::SUCCESS)
    }
}

fn render(report: &Report) -> String {
    let mut out = String::new();
    let findings: Vec<_> = report.results.iter().filter(|finding| finding.status != Status::Ok).collect();
    for category in findings.chunk_by(|a, b| a.category == b.category) {
        let _ = writeln!(out, "## {}", category[0].category);
        for (n, finding) in category.iter().enumerate() {
            let _ = writeln!(
                out,
                "- {}: {} [{}]",
                format!("{:?}", finding.status).to_lowercase(),
                finding.message,
                finding.name
            );
            if let Some(fix) =
                finding.fix.as_ref().filter(|_| category.get(n + 1).is_none_or(|next| next.fix != finding.fix))
            {
                let _ = writeln!(out, "  Fix: {fix}");
            }
        }
        out.push('\n');
    }
    format!("{out}Summary: {} warnings, {} errors\n", report.warnings, report.errors)
}
